#include "evidence/dwarfing.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/edges.h"
#include "points/vectors.h"

/* Log-normal weights count as a share exp(-sigma²) of their number: this is a sigma of 1.5. */
static const double LEAST_EFFECTIVE_SHARE = 0.1;
enum { EDGES_PER_CAPPED = 4 };

/* By Kish's effective sample size. */
bool ms_weights_dwarf(const ms_graph *graph) {
    const double *value = graph->weights.value;
    size_t stored = ms_matrix_offset(&graph->weights, graph->info.nodes);
    double scale = ms_unit_scale(ms_largest_magnitude(value, stored));
    double count = 0, sum = 0, squares = 0;
    for (size_t k = 0; k < stored; k++) {
        double weight = fabs(value[k]) * scale;
        count += value[k] != 0;
        sum += weight;
        squares += weight * weight;
    }
    return sum * sum < LEAST_EFFECTIVE_SHARE * count * squares;
}

static ms_status cap(const ms_graph *graph, ms_pool *pool, ms_graph **capped, ms_context *context) {
    ms_edge_list list;
    MS_TRY(ms_edge_list_build(graph, false, pool, &list, context));
    size_t count = list.count + list.loops;
    double *magnitudes = MS_TAKE(pool, magnitudes, count + 1);
    if (!magnitudes)
        return MS_FAIL_MEMORY(context);
    for (size_t k = 0; k < count; k++)
        magnitudes[k + 1] = fabs(list.edges[k].weight);
    ms_sort_values(magnitudes, count + 1);
    double most = magnitudes[count - (count + EDGES_PER_CAPPED - 2) / EDGES_PER_CAPPED];
    for (size_t k = 0; k < count; k++)
        list.edges[k].weight = fmax(-most, fmin(list.edges[k].weight, most));
    return ms_edge_list_graph(&list, graph, capped, context);
}

ms_status ms_cap_weights(const ms_graph *graph, ms_graph **capped, ms_context *context) {
    *capped = NULL;
    ms_pool pool = {0};
    ms_status status = cap(graph, &pool, capped, context);
    ms_pool_release(&pool);
    return status;
}
