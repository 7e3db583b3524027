/* What the heatmap of a layered graph shows: the pairs of one layer or, for the allegiance, a pair
 * for each node. */
#ifndef MS_VIEW_LAYER_ROWS_H
#define MS_VIEW_LAYER_ROWS_H

#include <modscope/view.h>

/* NULL unless its graph is layered. */
const ms_layers *ms_view_layers_of(const ms_view_source *source);

/* Sets the layout's `layer`, `nodes` and `mean_silhouette`, and lists those nodes in its `order`,
 * from the pool. Without layers they are all of the source's. */
ms_status ms_view_list_rows(const ms_view_source *source, const ms_view_look *look, ms_pool *pool,
                            ms_view_layout *layout, ms_context *context);
/* Where a row stands for a node in all layers, gives all its pairs that item. */
void ms_view_share_items(const ms_view_source *source, ms_view_layout *layout);
/* That of a row's node: in all layers, its mean. NaN if there is none. */
double ms_view_row_silhouette(const ms_view_source *source, const ms_view_layout *layout,
                              int32_t node);
/* ms_view_allegiance, for bins of the pairs that stand for their nodes. */
ms_status ms_view_bin_allegiance(const ms_view_source *source, const ms_bins *rows,
                                 const ms_bins *columns, double *cells, ms_context *context);

#endif
