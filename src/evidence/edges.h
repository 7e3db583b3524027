/* A graph as a list of edges, for the null models that rearrange them. */
#ifndef MS_EVIDENCE_EDGES_H
#define MS_EVIDENCE_EDGES_H

#include "graph/graph.h"

#include <modscope/support.h>

/* Above this density a null model treats a graph as a matrix, whose zeros are weights too. */
#define MS_DENSE_SHARE (1.0 / 3)

/* The share of the pairs of connected nodes that could be joined which are. */
double ms_edge_density(const ms_graph *graph);

bool ms_has_unequal_weights(const ms_graph *graph);

static inline bool ms_is_dense_and_weighted(const ms_graph *graph) {
    return ms_edge_density(graph) > MS_DENSE_SHARE && ms_has_unequal_weights(graph);
}

/* An undirected edge is listed once, and from side 0 if there are sides. The loops come last. */
typedef struct ms_edge_list {
    ms_edge *edges;
    size_t count, loops; /* `count` leaves out the loops */
} ms_edge_list;

/* With `zeros`, every pair of connected nodes that could be joined is listed. The pool owns the
 * edges, here and in a copy. */
ms_status ms_edge_list_build(const ms_graph *graph, bool zeros, ms_pool *pool, ms_edge_list *list,
                             ms_context *context);
/* Test the pool for failure. */
ms_edge_list ms_edge_list_copy(const ms_edge_list *list, ms_pool *pool);
/* The graph of the list, with the nodes, direction and sides of `like`. */
ms_status ms_edge_list_graph(const ms_edge_list *list, const ms_graph *like, ms_graph **graph,
                             ms_context *context);

#endif
