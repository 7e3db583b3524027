#include "evidence/edges.h"

#include <string.h>

#include "base/context.h"

static double count_pairs(const ms_graph *graph) {
    double live = graph->info.nodes - graph->info.isolated;
    double on_one_side = 0;
    for (int32_t i = 0; graph->sides && i < graph->info.nodes; i++)
        on_one_side += graph->live[i] && graph->sides[i];
    double pairs = graph->sides ? on_one_side * (live - on_one_side) : live * (live - 1) / 2;
    return graph->info.directed ? 2 * pairs : pairs;
}

double ms_edge_density(const ms_graph *graph) {
    double pairs = count_pairs(graph);
    return pairs > 0 ? (double)graph->info.edges / pairs : 0;
}

bool ms_has_unequal_weights(const ms_graph *graph) {
    const double *value = graph->weights.value;
    size_t count = ms_matrix_offset(&graph->weights, graph->info.nodes);
    double first = 0;
    for (size_t k = 0; k < count; k++) {
        if (first != 0 && value[k] != 0 && value[k] != first)
            return true;
        first = first != 0 ? first : value[k];
    }
    return false;
}

static bool is_listed(const ms_graph *graph, int32_t from, int32_t to) {
    if (graph->sides)
        return graph->sides[from] != graph->sides[to] && (graph->info.directed || graph->sides[to]);
    return graph->info.directed ? from != to : from < to;
}

static void list_row(const ms_graph *graph, int32_t from, bool zeros, ms_edge_list *list) {
    ms_row row = ms_matrix_row(&graph->weights, from);
    int32_t count = zeros ? graph->info.nodes : row.count;
    for (int32_t k = 0; k < count; k++) {
        int32_t to = zeros ? k : row.column[k];
        if (!graph->live[to] || !is_listed(graph, from, to))
            continue;
        double weight = count == row.count ? row.value[k] : ms_graph_weight(graph, from, to);
        if (zeros || weight != 0)
            list->edges[list->count++] = (ms_edge){from, to, weight};
    }
}

ms_status ms_edge_list_build(const ms_graph *graph, bool zeros, ms_pool *pool, ms_edge_list *list,
                             ms_context *context) {
    *list = (ms_edge_list){0};
    size_t most = zeros ? (size_t)count_pairs(graph) : (size_t)graph->info.edges;
    if (most > INT32_MAX)
        return MS_FAIL(context, MS_ERROR_INPUT, "a null model takes at most %d edges", INT32_MAX);
    if (!MS_TAKE(pool, list->edges, most + (size_t)graph->info.nodes))
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < graph->info.nodes; i++)
        if (graph->live[i])
            list_row(graph, i, zeros, list);
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        double loop = ms_graph_weight(graph, i, i) / (graph->info.directed ? 1 : 2);
        if (loop != 0)
            list->edges[list->count + list->loops++] = (ms_edge){i, i, loop};
    }
    return MS_OK;
}

ms_edge_list ms_edge_list_copy(const ms_edge_list *list, ms_pool *pool) {
    ms_edge_list copy = *list;
    if (MS_TAKE(pool, copy.edges, list->count + list->loops))
        memcpy(copy.edges, list->edges, (list->count + list->loops) * sizeof *copy.edges);
    return copy;
}

ms_status ms_edge_list_graph(const ms_edge_list *list, const ms_graph *like, ms_graph **graph,
                             ms_context *context) {
    ms_graph_options options = {
        .directed = like->info.directed, .keep_diagonal = true, .sides = like->sides};
    size_t count = list->count + list->loops;
    if (!like->info.dense)
        return ms_graph_from_edges(like->info.nodes, list->edges, count, &options, graph, context);
    /* No pair is listed twice, so a dense matrix needs no sorting. */
    ms_matrix matrix;
    MS_TRY(ms_matrix_dense(like->info.nodes, NULL, &matrix, context));
    for (const ms_edge *edge = list->edges; edge < list->edges + count; edge++)
        matrix.value[ms_matrix_offset(&matrix, edge->from) + (size_t)edge->to] = edge->weight;
    ms_status status = options.directed ? MS_OK : ms_matrix_add_transpose(&matrix, 1, context);
    if (status == MS_OK)
        return ms_graph_adopt(&matrix, &options, graph, context);
    ms_matrix_release(&matrix);
    return status;
}
