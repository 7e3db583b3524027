/* The nodes that share a row or a column of a picture. */
#ifndef MS_VIEW_BANDS_H
#define MS_VIEW_BANDS_H

#include <modscope/view.h>

typedef struct ms_view_members {
    const int32_t *nodes;
    int32_t count;
} ms_view_members;

ms_view_members ms_view_members_of(const ms_view_layout *layout, ms_view_span span, int32_t bin);

#endif
