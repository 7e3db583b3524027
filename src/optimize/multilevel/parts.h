/* The connected parts of the clusters of a quotient, by breadth-first search. Threads share out the
 * clusters. */
#ifndef MS_OPTIMIZE_MULTILEVEL_PARTS_H
#define MS_OPTIMIZE_MULTILEVEL_PARTS_H

#include "optimize/multilevel/roster.h"

typedef struct ms_part_finder {
    int64_t work; /* as ms_quotient_work counts it */
    ms_roster roster;
    bool *open;     /* by seat: no part has claimed the node */
    int32_t *found; /* the nodes of each cluster, as they are claimed */
    int32_t *root;  /* of each node: the first of its part */
    int32_t *pin;   /* of each root: one that its part holds, or -1 */
    int32_t *root_of_pin;
    int32_t *searched_from; /* of each sparse dimension: the latest root whose search took it */
} ms_part_finder;

void ms_part_finder_init(ms_part_finder *finder, const ms_quotient *quotient, ms_pool *pool);
/* Takes labels below `clusters`, and numbers the parts from 0 to below `count`. Nodes pinned alike
 * stay in one part. The two arrays may be the same. */
ms_status ms_find_parts(ms_part_finder *finder, const ms_quotient *quotient, const int32_t *labels,
                        int32_t clusters, int32_t *parts, int32_t *count, ms_context *context);

#endif
