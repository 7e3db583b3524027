/* The edges that leave each cluster. A directed graph counts as A plus its transpose. */
#ifndef MS_MEASURE_CUTS_H
#define MS_MEASURE_CUTS_H

#include "graph/graph.h"
#include "measure/groups.h"

typedef struct ms_cut {
    double conductance; /* of the positive weights; NaN if the cluster or the rest has none */
    /* The group that gets most of its outward weight, beyond that group's share by strength; or -1
     * if no edge leads to one. */
    int32_t nearest;
    /* In standard errors for each node, how much its edges prefer it to that group, or else to all
     * other nodes; less in a sparse graph for what it leaks. NaN if there is no other group. */
    double contrast;
} ms_cut;

/* One cut for each group. `density` is the share of the possible edges that the graph has. */
ms_status ms_measure_cuts(const ms_graph *graph, double density, const ms_groups *groups,
                          ms_cut *cuts, ms_context *context);

#endif
