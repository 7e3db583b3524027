/* Where a few weights dwarf the rest, they decide the modularity of a graph and of its nulls alike,
 * and hide whatever clusters the other edges form. */
#ifndef MS_EVIDENCE_DWARFING_H
#define MS_EVIDENCE_DWARFING_H

#include "graph/graph.h"

/* Whether the edges count, by their weights, as only a small share of their number. */
bool ms_weights_dwarf(const ms_graph *graph);
/* The graph with its heaviest quarter of edges lowered to the magnitude of the next. */
ms_status ms_cap_weights(const ms_graph *graph, ms_graph **capped, ms_context *context);

#endif
