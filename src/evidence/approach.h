/* The half of a cluster that is the fewest edges away from another. */
#ifndef MS_EVIDENCE_APPROACH_H
#define MS_EVIDENCE_APPROACH_H

#include <modscope/graph.h>

#include "measure/groups.h"

typedef struct ms_approach {
    ms_members members;      /* more than half only if that many touch the other cluster */
    int64_t outward, inward; /* its edges to the other cluster, and to the rest of its own */
} ms_approach;

/* The pool owns the members. */
ms_status ms_approach_find(const ms_graph *graph, const ms_groups *groups, int32_t own,
                           int32_t other, ms_pool *pool, ms_approach *approach,
                           ms_context *context);

#endif
