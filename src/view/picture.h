/* A window on the heatmap, reduced to as many cells as there is room for. */
#ifndef VIEW_PICTURE_H
#define VIEW_PICTURE_H

#include "view/layout.h"
#include "view/trace.h"

/* `count` items from `first`, divided evenly among no more bins than that. */
typedef struct view_span {
    int32_t first, count, bins;
} view_span;

/* A bin's first item. `bins` gives the end of the last. */
int32_t view_span_item(view_span span, int32_t bin);
/* An item's bin, or -1 if it lies outside. */
int32_t view_span_bin(view_span span, int32_t item);
/* The bin to draw at one of `places` even places along the span. */
int32_t view_span_at(view_span span, int place, int places);

typedef struct view_picture {
    view_span rows, columns;
    double *cells; /* rows.bins × columns.bins means */
    view_scale scale;
} view_picture;

/* Fills in a picture whose spans the caller has set, with cells from the pool. Memberships replace
 * the span of the columns with their own. */
ms_status view_paint(const view_source *source, const view_look *look, const view_layout *layout,
                     ms_pool *pool, view_picture *picture, ms_context *context);

/* The nodes of one bin. */
typedef struct view_band {
    int32_t nodes;
    /* The worst misfit if there is one, or else the strongest of the majority. */
    int32_t representative;
    double mean; /* of the silhouettes, or NaN */
    view_range spread;
} view_band;

view_band view_summarize(const view_source *source, const view_layout *layout, view_span span,
                         int32_t bin);
/* The label that most of the bin's nodes have, if there is such a majority, or else one of them. */
int32_t view_majority(const int32_t *labels, const view_layout *layout, view_span span,
                      int32_t bin);
/* Round ends for the axis of these silhouettes, which take in every mean and every highest. */
view_range view_silhouette_axis(const view_band *bands, int32_t count);

#endif
