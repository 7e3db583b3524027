/* Layered graphs: the same nodes at several times, or in several subjects.
 *
 * A layered graph is an ms_graph whose nodes are pairs: the (node, layer) that are present, layer
 * by layer, each in the order of its own graph. Labels, pins and steps are over pairs, so a label
 * means the same in every layer. Its weights are its layers', with none between them. The coupling
 * is an option of the objective. */
#ifndef MODSCOPE_LAYERS_H
#define MODSCOPE_LAYERS_H

#include <modscope/graph.h>

/* Which pairs of one node are coupled: those in consecutive layers, or all of them. */
typedef enum ms_layering { MS_LAYERS_NONE, MS_LAYERS_ORDERED, MS_LAYERS_UNORDERED } ms_layering;

typedef struct ms_layer {
    const ms_graph *graph; /* not itself layered; it may have no edges */
    /* The distinct common node of each of the graph's nodes. NULL numbers them from 0. */
    const int32_t *nodes;
    const char *name; /* NULL names it by its number, from 0 */
} ms_layer;

typedef struct ms_layers {
    ms_layering layering;
    int32_t count;
    int32_t nodes;        /* the common ones */
    const ms_layer *each; /* `count` of them, without any NULL */
    const int32_t *first; /* node i of layer s is pair first[s] + i; first[count] is all pairs */
    const int32_t *node;  /* of each pair */
    const int32_t *layer; /* of each pair */
    /* The pairs of node v, by rising layer, are copies[first_copy[v]] up to first_copy[v + 1]. */
    const int32_t *first_copy, *copies;
} ms_layers;

/* Shares the layers' graphs, which may be freed at once, and copies the rest. Layers may differ in
 * being directed, signed or bipartite; the whole is so if any layer is. A pair is isolated if no
 * chain of couplings leads from it to an edge.
 *
 * ms_graph_transform treats each layer by itself. ms_graph_induce takes pairs by rising layer, and
 * leaves out the layers that have none; the common nodes stay as they were. */
MS_API ms_status ms_graph_from_layers(const ms_layer *layers, int32_t count, int32_t nodes,
                                      ms_layering layering, ms_graph **graph, ms_context *context);

/* NULL unless the graph is layered. */
MS_API const ms_layers *ms_graph_layers(const ms_graph *graph);
/* -1 if the node is not in that layer. */
MS_API int32_t ms_layers_pair(const ms_layers *layers, int32_t node, int32_t layer);

#endif
