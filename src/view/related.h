/* An order of clusters in which related ones stand side by side. */
#ifndef MS_VIEW_RELATED_H
#define MS_VIEW_RELATED_H

#include <modscope/view.h>

/* Reorders the largest clusters, at the front of `sequence`, which must count up from 0. */
ms_status ms_view_relate(const ms_view_source *source, const ms_view_layout *layout,
                         int32_t *sequence, ms_context *context);

#endif
