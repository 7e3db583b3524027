/* Splitting clusters into their connected parts. On an unsigned graph that never lowers the score,
 * since the null term between two parts is never negative. */
#ifndef MS_OPTIMIZE_CONNECT_H
#define MS_OPTIMIZE_CONNECT_H

#include "optimize/method.h"

/* Gives each part of a cluster a label of its own, as far as the two limits allow, and says whether
 * any got one. Labels and parts are below `nodes`; nodes with a negative label are left out. */
ms_status ms_detach_parts(int32_t *labels, const int32_t *parts, int32_t nodes,
                          int32_t max_clusters, int32_t min_size, bool *split, ms_context *context);
/* Does that to labels of the search's graph, unless it is signed. Nodes pinned alike count as
 * connected. Never cancelled. */
ms_status ms_connect_clusters(const ms_search *search, int32_t *labels, bool *split,
                              ms_context *context);

#endif
