/* The inside of an ms_graph. */
#ifndef MS_GRAPH_GRAPH_H
#define MS_GRAPH_GRAPH_H

#include <modscope/layers.h>

#include "graph/matrix.h"

/* A shared object. */
struct ms_graph {
    ms_graph_info info;
    /* A_ij is the edge from i to j. Symmetric unless the graph is directed, bipartite or not. */
    ms_matrix weights;
    bool *live;       /* the node has an edge, in or out */
    uint8_t *sides;   /* 0 or 1 for each node of a bipartite graph, else NULL */
    double *diagonal; /* what was dropped, or NULL if nothing was */
    /* NULL unless it is layered. Then `weights` has no entries: they stay in the layers' graphs. */
    const ms_layers *layers;
};

/* Zeroed, or NULL. */
ms_graph *ms_graph_new(void);

/* All zeros is the default: undirected, without the diagonal. */
typedef struct ms_graph_options {
    bool directed;
    /* A matrix's A_ii then counts as written; an undirected loop of weight w is A_ii = 2w. */
    bool keep_diagonal;
    /* For a bipartite graph, 0 or 1 for each node (copied); otherwise NULL. */
    const uint8_t *sides;
    ms_storage storage;
} ms_graph_options;

/* Makes a graph of `weights`, which it takes over even on failure. They must be symmetric unless
 * the options say directed. Weights that are not finite are refused. */
ms_status ms_graph_adopt(ms_matrix *weights, const ms_graph_options *options, ms_graph **graph,
                         ms_context *context);
/* Repeated edges are summed. */
ms_status ms_graph_from_edges(int32_t nodes, const ms_edge *edges, size_t count,
                              const ms_graph_options *options, ms_graph **graph,
                              ms_context *context);

#endif
