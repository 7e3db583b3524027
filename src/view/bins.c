#include "view/bins.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/multilayer.h"

typedef struct tally {
    double nodes;
    double mass[MS_MAX_NULL_RANK];
} tally;

/* Without an objective, the masses are left at 0. */
static void tally_bins(int32_t nodes, const ms_objective *objective, const ms_bins *bins,
                       tally *tallies) {
    for (int32_t node = 0; node < nodes; node++) {
        if (bins->of_node[node] < 0)
            continue;
        tally *bin = &tallies[bins->of_node[node]];
        bin->nodes++;
        for (int r = 0; objective && r < objective->rank; r++)
            bin->mass[r] += ms_objective_mass(objective, node)[r];
    }
}

static void scatter(ms_row row, const int32_t *bin_of, double *sums) {
    for (int32_t i = 0; i < row.count; i++)
        if (bin_of[row.column[i]] >= 0)
            sums[bin_of[row.column[i]]] += row.value[i];
}

static ms_status sum_sparse(const ms_matrix *matrix, const ms_bins *rows, const ms_bins *columns,
                            double *cells, ms_context *context) {
    for (int32_t node = 0; node < matrix->size; node++) {
        if (rows->of_node[node] >= 0)
            scatter(ms_matrix_row(matrix, node), columns->of_node,
                    cells + (size_t)rows->of_node[node] * (size_t)columns->count);
        if (node % 4096 == 0)
            MS_TRY(ms_check_cancelled(context));
    }
    return MS_OK;
}

/* Whole rows add up at the speed of memory, so only each bin's total is scattered. `objective` is
 * the matrix's, or NULL. */
static ms_status sum_dense(const ms_matrix *matrix, const ms_objective *objective,
                           const ms_bins *rows, const ms_bins *columns, double *cells,
                           ms_context *context) {
    size_t size = (size_t)matrix->size;
    ms_pool pool = {0};
    ms_row_buffer buffer = {0};
    if (objective)
        ms_row_buffer_init(&buffer, objective, &pool);
    double *total = MS_TAKE(&pool, total, size);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    for (int32_t bin = 0; bin < rows->count && status == MS_OK; bin++) {
        memset(total, 0, size * sizeof *total);
        for (int32_t node = 0; node < matrix->size; node++) {
            if (rows->of_node[node] != bin)
                continue;
            ms_row row =
                objective ? ms_objective_row(objective, node, buffer) : ms_matrix_row(matrix, node);
            ms_add_scaled(total, 1, row.value, size);
        }
        scatter((ms_row){matrix->size, matrix->column, total}, columns->of_node,
                cells + (size_t)bin * (size_t)columns->count);
        status = ms_check_cancelled(context);
    }
    ms_pool_release(&pool);
    return status;
}

/* The weight that stands behind 1 in the objective's own matrix. */
static double unit_of(const ms_objective *objective) {
    for (int32_t node = 0; node < objective->nodes; node++) {
        ms_row row = ms_matrix_row(&objective->weights, node);
        for (int32_t i = 0; i < row.count; i++) {
            double out = ms_graph_weight(objective->graph, node, row.column[i]);
            double in = ms_graph_weight(objective->graph, row.column[i], node);
            if (row.value[i] > 0 && out >= 0 && in >= 0)
                return (out / 2 + in / 2) / row.value[i];
        }
    }
    return 1;
}

/* Each cell's pairs. A node without a loop is no pair with itself, or it would dim the diagonal.
 * The null model does pair it. */
static void count_pairs(const ms_graph *graph, bool with_null, const ms_bins *rows,
                        const ms_bins *columns, const tally *down, double *pairs) {
    const tally *across = down + rows->count;
    size_t width = (size_t)columns->count;
    for (size_t cell = 0; cell < (size_t)rows->count * width; cell++)
        pairs[cell] = down[cell / width].nodes * across[cell % width].nodes;
    for (int32_t node = 0; node < graph->info.nodes && !with_null; node++)
        if (rows->of_node[node] >= 0 && columns->of_node[node] >= 0 &&
            ms_matrix_at(&graph->weights, node, node) == 0)
            pairs[(size_t)rows->of_node[node] * width + (size_t)columns->of_node[node]]--;
}

/* The graph's weights, or with its objective the residual. */
static ms_status average(const ms_graph *graph, const ms_objective *objective, const ms_bins *rows,
                         const ms_bins *columns, double *cells, ms_context *context) {
    const ms_matrix *matrix = objective ? &objective->weights : &graph->weights;
    memset(cells, 0, (size_t)rows->count * (size_t)columns->count * sizeof *cells);
    MS_TRY(ms_matrix_is_dense(matrix) ? sum_dense(matrix, objective, rows, columns, cells, context)
                                      : sum_sparse(matrix, rows, columns, cells, context));
    ms_pool pool = {0};
    tally *down = MS_TAKE(&pool, down, rows->count + columns->count);
    double *pairs = MS_TAKE(&pool, pairs, (size_t)rows->count * (size_t)columns->count);
    if (!down || !pairs) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    tally *across = down + rows->count;
    tally_bins(graph->info.nodes, objective, rows, down);
    tally_bins(graph->info.nodes, objective, columns, across);
    count_pairs(graph, objective != NULL, rows, columns, down, pairs);
    double unit = objective ? unit_of(objective) : 1;
    for (int32_t row = 0; row < rows->count; row++)
        for (int32_t column = 0; column < columns->count; column++, cells++, pairs++) {
            if (objective)
                *cells -= ms_objective_null(objective, down[row].mass, across[column].mass) /
                          objective->scale;
            *cells *= unit / MS_MAX(1, *pairs);
        }
    ms_pool_release(&pool);
    return MS_OK;
}

ms_status ms_view_bin(const ms_objective *objective, int32_t layer, bool residual,
                      const ms_bins *rows, const ms_bins *columns, double *cells,
                      ms_context *context) {
    const ms_layers *layers = ms_graph_layers(objective->graph);
    if (!layers)
        return average(objective->graph, residual ? objective : NULL, rows, columns, cells,
                       context);
    const ms_graph *graph = layers->each[layer].graph;
    ms_bins down = {rows->count, rows->of_node + layers->first[layer]};
    ms_bins across = {columns->count, columns->of_node + layers->first[layer]};
    ms_objective *own = NULL;
    if (residual && graph->info.edges > 0)
        MS_TRY(ms_objective_create(graph, ms_objective_describe(objective), &own, context));
    ms_status status = average(graph, own, &down, &across, cells, context);
    ms_objective_free(own);
    return status;
}

static void sum_inner_weights(const ms_graph *graph, const int32_t *labels, double *weights) {
    for (int32_t node = 0; node < graph->info.nodes; node++) {
        ms_row row = ms_matrix_row(&graph->weights, node);
        weights[node] = 0;
        for (int32_t i = 0; i < row.count; i++)
            weights[node] += labels[row.column[i]] == labels[node] ? row.value[i] : 0;
    }
}

void ms_view_inner_weights(const ms_graph *graph, const int32_t *labels, double *weights) {
    const ms_layers *layers = ms_graph_layers(graph);
    if (!layers)
        sum_inner_weights(graph, labels, weights);
    for (int32_t layer = 0; layers && layer < layers->count; layer++)
        sum_inner_weights(layers->each[layer].graph, labels + layers->first[layer],
                          weights + layers->first[layer]);
}
