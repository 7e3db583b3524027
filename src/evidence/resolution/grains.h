/* The grains of a large neighbour graph: its clusters at a resolution far above any that is chosen.
 * The graph of the grains gives every union of them the same modularity as the whole graph does, so
 * the many runs of a choice can be made on it. */
#ifndef MS_EVIDENCE_RESOLUTION_GRAINS_H
#define MS_EVIDENCE_RESOLUTION_GRAINS_H

#include <modscope/evidence.h>
#include <modscope/support.h>

/* It gives a few thousand grains, whatever the number of points. */
#define MS_GRAIN_RESOLUTION 128.0

typedef struct ms_grains {
    ms_graph *graph;  /* with the weight within each grain as its loop; NULL if there are none */
    int32_t *of_node; /* or -1 */
} ms_grains;

/* `wanted` is a number of clusters, or 0. */
bool ms_grains_suit(const ms_subject *subject, int32_t wanted);
/* The pool owns `of_node`, and the caller the graph. */
ms_status ms_grains_make(const ms_subject *subject, ms_pool *pool, ms_grains *grains,
                         ms_context *context);
/* Turns the grains' labels into the nodes', numbered by ms_labels_renumber. */
ms_status ms_grains_spread(const ms_grains *grains, const ms_graph *whole, int32_t *labels,
                           ms_context *context);

#endif
