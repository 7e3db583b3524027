#include "graph/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "graph/layers.h"
#include "points/points.h"

static void release(void *object) {
    ms_graph *graph = object;
    ms_matrix_release(&graph->weights);
    free(graph->live);
    free(graph->sides);
    free(graph->diagonal);
    ms_shared_drop(graph->layers);
}

ms_graph *ms_graph_new(void) {
    return ms_shared_new(sizeof(ms_graph), release);
}

void ms_graph_free(ms_graph *graph) {
    ms_shared_drop(graph);
}

/* Counts the loops, or moves them out of the weights. */
static ms_status settle_diagonal(ms_graph *graph, bool keep, int64_t *loops, ms_context *context) {
    ms_matrix *weights = &graph->weights;
    *loops = ms_matrix_scale_diagonal(weights, 1);
    if (keep || *loops == 0)
        return MS_OK;
    *loops = 0;
    graph->diagonal = ms_allocate((size_t)weights->size, sizeof *graph->diagonal);
    if (!graph->diagonal)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < weights->size; i++)
        graph->diagonal[i] = ms_matrix_at(weights, i, i);
    ms_matrix_scale_diagonal(weights, 0);
    return MS_OK;
}

/* Names the first weight of a row that no graph may have. */
static ms_status check_row(const ms_graph *graph, int32_t i, ms_context *context) {
    ms_row row = ms_matrix_row(&graph->weights, i);
    for (int32_t k = 0; k < row.count; k++) {
        int32_t j = row.column[k];
        if (!isfinite(row.value[k]))
            return MS_FAIL(context, MS_ERROR_INPUT,
                           "the weight from node %d to node %d is not finite", i, j);
        if (graph->sides && row.value[k] != 0 && graph->sides[i] == graph->sides[j])
            return MS_FAIL(context, MS_ERROR_INPUT,
                           "nodes %d and %d are joined, but lie on the same side", i, j);
    }
    return MS_OK;
}

MS_VECTORIZED static void sum_row(ms_row row, double *strength, double *size, bool *is_signed) {
    double sum = 0;
    double magnitudes = 0;
    double deficit = 0;
#pragma omp simd reduction(+ : sum, magnitudes, deficit)
    for (int32_t k = 0; k < row.count; k++) {
        sum += row.value[k];
        magnitudes += fabs(row.value[k]);
        deficit += fabs(row.value[k]) - row.value[k];
    }
    *strength = sum;
    *size = magnitudes;
    *is_signed |= deficit > 0;
}

/* Checks the weights, and fills in the info and the live nodes. */
static ms_status survey(ms_graph *graph, int64_t loops, ms_context *context) {
    ms_graph_info *info = &graph->info;
    for (int32_t i = 0; i < info->nodes; i++) {
        ms_row row = ms_matrix_row(&graph->weights, i);
        double strength = 0;
        double size = 0;
        sum_row(row, &strength, &size, &info->is_signed);
        if (graph->sides || !isfinite(strength))
            MS_TRY(check_row(graph, i, context));
        info->total_weight += info->directed ? strength : strength / 2;
        graph->live[i] |= size > 0;
        for (int32_t k = 0; info->directed && k < row.count; k++)
            graph->live[row.column[k]] |= row.value[k] != 0;
    }
    info->edges = (int64_t)(info->dense ? ms_matrix_nonzeros(&graph->weights)
                                        : graph->weights.start[info->nodes]);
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
    int64_t loops = 0;
    MS_TRY(settle_diagonal(graph, options->keep_diagonal, &loops, context));
    MS_TRY(ms_matrix_store(&graph->weights, options->storage, context));
    graph->info = (ms_graph_info){.nodes = graph->weights.size,
                                  .directed = options->directed,
                                  .bipartite = options->sides != NULL,
                                  .dense = ms_matrix_is_dense(&graph->weights)};
    return survey(graph, loops, context);
}

ms_status ms_graph_adopt(ms_matrix *weights, const ms_graph_options *options, ms_graph **graph,
                         ms_context *context) {
    *graph = NULL;
    ms_graph *made = ms_graph_new();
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
    MS_TRY(ms_check_members(nodes, count, graph->info.nodes, "node", context));
    if (graph->layers)
        return ms_layers_induce(graph->layers, nodes, count, subgraph, context);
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

static bool has_node(const ms_graph *graph, int32_t node) {
    return node >= 0 && node < graph->info.nodes;
}

double ms_graph_weight(const ms_graph *graph, int32_t from, int32_t to) {
    if (!has_node(graph, from) || !has_node(graph, to))
        return NAN;
    const ms_layers *layers = graph->layers;
    if (!layers)
        return ms_matrix_at(&graph->weights, from, to);
    int32_t s = layers->layer[from], first = layers->first[s];
    if (layers->layer[to] != s)
        return 0;
    return ms_matrix_at(&layers->each[s].graph->weights, from - first, to - first);
}

bool ms_graph_is_isolated(const ms_graph *graph, int32_t node) {
    return !has_node(graph, node) || !graph->live[node];
}

int ms_graph_side(const ms_graph *graph, int32_t node) {
    if (!has_node(graph, node))
        return -1;
    if (graph->layers) {
        int32_t s = graph->layers->layer[node];
        node -= graph->layers->first[s];
        graph = graph->layers->each[s].graph;
    }
    return graph->sides ? graph->sides[node] : 0;
}
