/* A graph that joins points to their neighbours is modular wherever the points lie. */
#ifndef MS_EVIDENCE_LOCALITY_H
#define MS_EVIDENCE_LOCALITY_H

#include "graph/graph.h"

/* Whether the graph seems to be one, given a partition that an optimizer found in it. */
bool ms_looks_like_neighbors(const ms_graph *graph, const int32_t *labels);

#endif
