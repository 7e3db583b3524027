/* Graphs and distances exactly as a test writes them, with nothing inferred or refused. */
#ifndef TESTS_SUPPORT_LITERAL_H
#define TESTS_SUPPORT_LITERAL_H

#include <string.h>

#include "base/context.h"
#include "graph/graph.h"
#include "points/points.h"

/* Unless directed, the graph is (A + Aᵀ)/2. */
static inline ms_status ms_graph_from_matrix(int32_t nodes, const double *weights,
                                             const ms_graph_options *options, ms_graph **graph,
                                             ms_context *context) {
    *graph = NULL;
    if (nodes < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a graph needs at least one node");
    ms_matrix matrix;
    MS_TRY(ms_matrix_dense(nodes, NULL, &matrix, context));
    memcpy(matrix.value, weights, ms_matrix_offset(&matrix, nodes) * sizeof *weights);
    if (!options->directed)
        MS_TRY(ms_matrix_add_transpose(&matrix, 0.5, context));
    return ms_graph_adopt(&matrix, options, graph, context);
}

static inline ms_status ms_points_from_distances(int32_t count, const double *distances,
                                                 ms_points **points, ms_context *context) {
    size_t cells = (size_t)count * (size_t)count;
    double *copy = ms_allocate(cells, sizeof *copy);
    if (copy)
        memcpy(copy, distances, cells * sizeof *copy);
    return ms_points_adopt(count, 0, copy, points, context);
}

#endif
