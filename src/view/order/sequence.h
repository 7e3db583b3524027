/* The order of the clusters. */
#ifndef MS_VIEW_ORDER_SEQUENCE_H
#define MS_VIEW_ORDER_SEQUENCE_H

#include <modscope/view.h>

/* Sets `clusters` and `sequence` to those that the layout's nodes have. They go by the dendrogram
 * if there are `ranks`, and otherwise by their numbers. Neighbours differ in colour. */
ms_status ms_sequence_clusters(const ms_view_source *source, const int32_t *ranks,
                               ms_view_layout *layout, ms_context *context);

#endif
