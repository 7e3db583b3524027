/* What the library asks of a layered graph, beyond its public form. */
#ifndef MS_GRAPH_LAYERS_H
#define MS_GRAPH_LAYERS_H

#include "graph/graph.h"

/* The pairs of the same node in the layers before and after, if the layers are ordered. Returns
 * how many there are. */
int ms_layers_adjacent(const ms_layers *layers, int32_t pair, int32_t adjacent[2]);
/* How many pairs this one is coupled to. */
int32_t ms_layers_partners(const ms_layers *layers, int32_t pair);

/* An error if the graph is layered. `what` begins a sentence, such as "a null model". */
ms_status ms_refuse_layers(const ms_graph *graph, const char *what, ms_context *context);

/* ms_graph_transform and ms_graph_induce, once their arguments are checked. */
ms_status ms_layers_transform(const ms_layers *layers, const ms_transform *transform,
                              ms_graph **result, ms_context *context);
ms_status ms_layers_induce(const ms_layers *layers, const int32_t *pairs, int32_t count,
                           ms_graph **result, ms_context *context);

#endif
