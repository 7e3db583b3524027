/* The order of the leaves of a dendrogram of a small graph. */
#ifndef MS_VIEW_ORDER_DENDROGRAM_H
#define MS_VIEW_ORDER_DENDROGRAM_H

#include "graph/matrix.h"

/* The time grows with the square of the number, and at worst its cube. */
enum { MS_MOST_LEAVES = 600 };

/* Lists the first `count` of `leaves`, which are rows of `links`, in their new order. */
ms_status ms_order_leaves(const ms_matrix *links, const double *strengths, int32_t *leaves,
                          int32_t count, ms_context *context);

#endif
