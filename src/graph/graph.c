#include "graph/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/memory.h"

void ms_graph_free(ms_graph *graph) {
    if (!graph)
        return;
    ms_matrix_release(&graph->weights);
    free(graph->live);
    free(graph->sides);
    free(graph);
}

static void clear_diagonal(ms_matrix *matrix) {
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        double *value = matrix->value + ms_matrix_offset(matrix, i);
        if (ms_matrix_is_dense(matrix))
            value[i] = 0;
        else
            for (int32_t k = 0; k < row.count; k++)
                if (row.column[k] == i)
                    value[k] = 0;
    }
}

/* Checks the weights, and fills in the info and the live nodes. */
static ms_status survey(ms_graph *graph, ms_context *context) {
    ms_graph_info *info = &graph->info;
    int64_t loops = 0;
    for (int32_t i = 0; i < info->nodes; i++) {
        ms_row row = ms_matrix_row(&graph->weights, i);
        double strength = 0;
        for (int32_t k = 0; k < row.count; k++) {
            int32_t j = row.column[k];
            if (row.value[k] == 0)
                continue;
            if (!isfinite(row.value[k]))
                return MS_FAIL(context, MS_ERROR_INPUT,
                               "the weight from node %d to node %d is not finite", i, j);
            if (graph->sides && graph->sides[i] == graph->sides[j])
                return MS_FAIL(context, MS_ERROR_INPUT,
                               "nodes %d and %d are joined, but lie on the same side", i, j);
            strength += row.value[k];
            info->is_signed |= row.value[k] < 0;
            info->edges++;
            loops += i == j;
            graph->live[i] = true;
            if (info->directed)
                graph->live[j] = true;
        }
        info->total_weight += info->directed ? strength : strength / 2;
    }
    if (!info->directed)
        info->edges = (info->edges + loops) / 2;
    for (int32_t i = 0; i < info->nodes; i++)
        info->isolated += !graph->live[i];
    return MS_OK;
}

static ms_status complete(ms_graph *graph, const ms_graph_options *options, ms_context *context) {
    size_t n = (size_t)graph->weights.size;
    graph->live = ms_allocate(n, sizeof *graph->live);
    graph->sides = options->sides ? ms_allocate(n, sizeof *graph->sides) : NULL;
    if (!graph->live || (options->sides && !graph->sides))
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; options->sides && i < n; i++)
        graph->sides[i] = options->sides[i] != 0;
    if (!options->keep_diagonal)
        clear_diagonal(&graph->weights);
    MS_TRY(ms_matrix_store(&graph->weights, options->storage, context));
    graph->info = (ms_graph_info){.nodes = graph->weights.size,
                                  .directed = options->directed,
                                  .bipartite = options->sides != NULL,
                                  .dense = ms_matrix_is_dense(&graph->weights)};
    return survey(graph, context);
}

ms_status ms_graph_adopt(ms_matrix *weights, const ms_graph_options *options, ms_graph **graph,
                         ms_context *context) {
    *graph = NULL;
    ms_graph *made = ms_allocate(1, sizeof *made);
    if (!made) {
        ms_matrix_release(weights);
        return MS_FAIL_MEMORY(context);
    }
    made->weights = *weights;
    *weights = (ms_matrix){0};
    ms_status status = complete(made, options, context);
    if (status == MS_OK)
        *graph = made;
    else
        ms_graph_free(made);
    return status;
}

ms_status ms_graph_from_matrix(int32_t nodes, const double *weights,
                               const ms_graph_options *options, ms_graph **graph,
                               ms_context *context) {
    *graph = NULL;
    if (nodes < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a graph needs at least one node");
    ms_matrix matrix;
    MS_TRY(ms_matrix_dense(nodes, NULL, &matrix, context));
    memcpy(matrix.value, weights, ms_matrix_offset(&matrix, nodes) * sizeof *weights);
    if (!options->directed) {
        ms_matrix given = matrix;
        ms_status status = ms_matrix_symmetrized(&given, &matrix, context);
        ms_matrix_release(&given);
        MS_TRY(status);
    }
    return ms_graph_adopt(&matrix, options, graph, context);
}

ms_status ms_graph_from_edges(int32_t nodes, const ms_edge *edges, size_t count,
                              const ms_graph_options *options, ms_graph **graph,
                              ms_context *context) {
    *graph = NULL;
    if (nodes < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a graph needs at least one node");
    for (size_t k = 0; k < count; k++)
        if (edges[k].from < 0 || edges[k].from >= nodes || edges[k].to < 0 || edges[k].to >= nodes)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "edge %zu has an end outside 0 to %d", k,
                           nodes - 1);
    ms_matrix matrix;
    MS_TRY(ms_matrix_from_edges(nodes, edges, count, !options->directed, &matrix, context));
    return ms_graph_adopt(&matrix, options, graph, context);
}

ms_status ms_graph_induce(const ms_graph *graph, const int32_t *nodes, int32_t count,
                          ms_graph **subgraph, ms_context *context) {
    *subgraph = NULL;
    if (count < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a graph needs at least one node");
    for (int32_t i = 0; i < count; i++)
        if (nodes[i] < 0 || nodes[i] >= graph->info.nodes)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "the graph has no node %d", nodes[i]);
    uint8_t *sides = ms_allocate((size_t)count, sizeof *sides);
    if (!sides)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; graph->sides && i < count; i++)
        sides[i] = graph->sides[nodes[i]];
    ms_graph_options options = {.directed = graph->info.directed,
                                .keep_diagonal = true,
                                .sides = graph->sides ? sides : NULL};
    ms_matrix matrix;
    ms_status status = ms_matrix_induced(&graph->weights, nodes, count, &matrix, context);
    if (status == MS_OK)
        status = ms_graph_adopt(&matrix, &options, subgraph, context);
    free(sides);
    return status;
}

const ms_graph_info *ms_graph_describe(const ms_graph *graph) {
    return &graph->info;
}

double ms_graph_weight(const ms_graph *graph, int32_t from, int32_t to) {
    return ms_matrix_at(&graph->weights, from, to);
}

bool ms_graph_is_isolated(const ms_graph *graph, int32_t node) {
    return !graph->live[node];
}
