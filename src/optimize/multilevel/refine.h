/* Leiden's refinement: splits each cluster into connected groups that are worth keeping whole. */
#ifndef MS_OPTIMIZE_MULTILEVEL_REFINE_H
#define MS_OPTIMIZE_MULTILEVEL_REFINE_H

#include "optimize/multilevel/links.h"

typedef struct ms_refiner {
    int64_t work;             /* as ms_quotient_work counts it */
    ms_links links;           /* to groups */
    int32_t *order;           /* of the sweep */
    bool *joined;             /* the node is pinned, or others have joined it, so it stays */
    int32_t *first, *members; /* of each cluster of a dense quotient, from ms_labels_group */
} ms_refiner;

/* Makes room for this quotient and all contractions of it. */
void ms_refiner_init(ms_refiner *refiner, const ms_quotient *quotient, ms_pool *pool);
/* Names each node's group by one of its nodes. A cancelled call uses up no random numbers. */
ms_status ms_refine(ms_refiner *refiner, const ms_quotient *quotient, const int32_t *labels,
                    ms_random *random, int32_t *groups, ms_context *context);

#endif
