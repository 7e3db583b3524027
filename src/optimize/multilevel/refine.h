/* Leiden's refinement: splits each cluster into connected groups that are worth keeping whole. No
 * cluster bears on another, so threads share them out. */
#ifndef MS_OPTIMIZE_MULTILEVEL_REFINE_H
#define MS_OPTIMIZE_MULTILEVEL_REFINE_H

#include "optimize/multilevel/links.h"
#include "optimize/multilevel/roster.h"

/* A node goes by a name, and a group by that of its first node. The name is the node's number, or
 * on a large quotient its seat. */
typedef struct ms_refiner {
    int64_t work;   /* as ms_quotient_work counts it */
    ms_links links; /* to groups */
    int32_t *order; /* of the sweep */
    ms_roster roster;
    int32_t *group; /* by name */
    bool *joined;   /* by name: the node is pinned, or others have joined it, so it stays */
} ms_refiner;

/* Makes room for this quotient and all contractions of it. */
void ms_refiner_init(ms_refiner *refiner, const ms_quotient *quotient, ms_pool *pool);
/* Takes labels below `clusters`, and numbers the groups from 0 to below `count`. A cancelled call
 * uses up no random numbers. */
ms_status ms_refine(ms_refiner *refiner, const ms_quotient *quotient, const int32_t *labels,
                    int32_t clusters, ms_random *random, int32_t *groups, int32_t *count,
                    ms_context *context);

#endif
