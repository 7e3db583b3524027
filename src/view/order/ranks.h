/* One order of all the nodes, in which groups of every size lie together. It depends on the graph
 * alone, so nodes keep their places among each other while a partition changes. */
#ifndef MS_VIEW_ORDER_RANKS_H
#define MS_VIEW_ORDER_RANKS_H

#include <modscope/partition.h>

/* Each node's place in the order. The pairs of a layered graph have that of their node, in the sum
 * of the layers. */
ms_status ms_rank_nodes(const ms_objective *objective, int32_t *ranks, ms_context *context);

#endif
