#include "partition/objective.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/multilayer.h"

enum { POSITIVE, NEGATIVE, PARTS };

/* The positive weights and the negated negative ones, each times a power of two that keeps their
 * sums far from overflow and underflow. */
typedef struct parts {
    double scale;
    double heaviest; /* the largest magnitude, after scaling */
    double total[PARTS];
    double *out[PARTS], *in[PARTS]; /* row and column sums */
} parts;

ms_objective_options ms_objective_defaults(void) {
    return (ms_objective_options){.resolution = 1, .coupling = 1};
}

void ms_objective_free(ms_objective *objective) {
    if (!objective)
        return;
    if (objective->multilayer)
        ms_multilayer_release(objective);
    const ms_matrix *given = &objective->graph->weights;
    if (objective->weights.column != given->column)
        ms_matrix_release(&objective->weights);
    else if (objective->weights.value != given->value)
        free(objective->weights.value);
    free(objective->mass);
    free(objective);
}

MS_VECTORIZED static void sum_parts(const ms_graph *graph, parts *sums) {
    const ms_matrix *matrix = &graph->weights;
    int exponent = 0;
    double heaviest = ms_largest_magnitude(matrix->value, ms_matrix_offset(matrix, matrix->size));
    frexp(heaviest, &exponent);
    double scale = ldexp(1, -MS_MAX(exponent, DBL_MIN_EXP));
    sums->scale = scale;
    sums->heaviest = heaviest * scale;
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        double positive = 0;
        double negative = 0;
#pragma omp simd reduction(+ : positive, negative)
        for (int32_t k = 0; k < row.count; k++) {
            double weight = row.value[k] * scale;
            positive += weight > 0 ? weight : 0;
            negative -= weight < 0 ? weight : 0;
        }
        sums->out[POSITIVE][i] = positive;
        sums->out[NEGATIVE][i] = negative;
        sums->total[POSITIVE] += positive;
        sums->total[NEGATIVE] += negative;
        for (int32_t k = 0; graph->info.directed && k < row.count; k++)
            sums->in[row.value[k] < 0][row.column[k]] += fabs(row.value[k] * scale);
    }
}

/* The score is share[POSITIVE]·Q⁺ − share[NEGATIVE]·Q⁻. */
static void share_parts(const ms_objective_options *options, const parts *sums, double *share) {
    for (int part = 0; part < PARTS; part++)
        share[part] = sums->total[part] / (sums->total[POSITIVE] + sums->total[NEGATIVE]);
    if (options->quality == MS_QUALITY_MODULARITY && options->signs == MS_SIGNS_RUBINOV_SPORNS)
        share[POSITIVE] = 1;
}

/* The usual graph needs no copy: it is symmetric, has one sign, and is of a safe magnitude. */
MS_VECTORIZED static ms_status fill_weights(ms_objective *objective, const parts *sums,
                                            const double *share, ms_context *context) {
    const ms_matrix *given = &objective->graph->weights;
    size_t stored = ms_matrix_offset(given, given->size);
    double scale = sums->scale;
    double positive = share[POSITIVE] / MS_MAX(sums->total[POSITIVE], DBL_MIN);
    double negative = share[NEGATIVE] / MS_MAX(sums->total[NEGATIVE], DBL_MIN);
    double factor = MS_MAX(sums->total[POSITIVE] > 0 ? positive : 0, negative);
    objective->strength =
        1 / ((long double)scale * (sums->total[POSITIVE] > 0 ? positive : negative));
    objective->heaviest = MS_MIN(sums->heaviest * factor, 1);
    const ms_graph_info *info = &objective->graph->info;
    if (!info->directed && (objective->lean || !info->is_signed) && fabs(log2(scale)) < 64) {
        objective->weights = *given;
        objective->scale = scale * (sums->total[POSITIVE] > 0 ? positive : negative);
        objective->negative_scale = scale * (info->is_signed ? negative : positive);
        return MS_OK;
    }
    objective->scale = objective->negative_scale = 1;
    double *value = ms_allocate(stored, sizeof *value);
    if (!value)
        return MS_FAIL_MEMORY(context);
#pragma omp simd
    for (size_t k = 0; k < stored; k++)
        value[k] = given->value[k] * scale * (given->value[k] < 0 ? negative : positive);
    ms_matrix scaled = {given->size, given->start, given->column, value};
    if (!info->directed) {
        objective->weights = scaled;
        return MS_OK;
    }
    ms_status status = ms_matrix_symmetrized(&scaled, &objective->weights, context);
    free(value);
    return status;
}

/* N_ij = γ·out_i·in_j/S² for each part, made symmetric. In Barber's form one side has all the
 * edges out, the other has all the edges in, and each edge counts once. */
static void fill_modularity_null(ms_objective *objective, const parts *sums, const double *share) {
    const ms_graph *graph = objective->graph;
    objective->two_sided = graph->info.directed || graph->sides;
    int width = objective->two_sided ? 2 : 1;
    for (int part = 0; part * width < objective->rank; part++) {
        int first = part * width;
        int last = first + width - 1;
        double sign = part == POSITIVE ? 1 : -1;
        objective->coupling[first][last] = objective->coupling[last][first] =
            sign * share[part] * objective->options.resolution / width;
        for (int32_t i = 0; sums->total[part] > 0 && i < objective->nodes; i++) {
            double *mass = objective->mass + (size_t)i * (size_t)objective->rank + first;
            double out = sums->out[part][i] / sums->total[part];
            if (graph->info.directed) {
                mass[0] = out;
                mass[1] = sums->in[part][i] / sums->total[part];
            } else if (graph->sides) {
                mass[graph->sides[i]] = 2 * out;
            } else {
                mass[0] = out;
            }
        }
    }
}

/* N_ij = γ·ρ/S, with ρ the mean weight between two different connected nodes. Negative weights
 * cancel only so much of it: at 0 the resolution would do nothing, and below 0 it would run
 * backwards. */
static void fill_potts_null(ms_objective *objective) {
    static const double MOST_CANCELLED = 0.5;
    const ms_graph *graph = objective->graph;
    double live = graph->info.nodes - graph->info.isolated;
    double total[PARTS] = {0};
    for (int32_t i = 0; i < objective->nodes; i++) {
        ms_row row = ms_matrix_row(&objective->weights, i);
        for (int32_t k = 0; k < row.count; k++) {
            double weight = row.column[k] == i ? 0 : row.value[k];
            total[POSITIVE] += MS_MAX(weight, 0) * objective->scale;
            total[NEGATIVE] -= MS_MIN(weight, 0) * objective->negative_scale;
        }
        objective->mass[i] = graph->live[i] ? 1 / live : 0;
    }
    double between = total[POSITIVE] - MS_MIN(total[NEGATIVE], MOST_CANCELLED * total[POSITIVE]);
    if (live > 1)
        objective->coupling[0][0] = objective->options.resolution * between * live / (live - 1);
}

static ms_status build(ms_objective *objective, ms_pool *pool, ms_context *context) {
    const ms_graph_info *info = &objective->graph->info;
    bool potts = objective->options.quality == MS_QUALITY_CPM;
    objective->rank =
        potts ? 1 : (info->directed || info->bipartite ? 2 : 1) * (info->is_signed ? 2 : 1);
    objective->mass = ms_allocate((size_t)info->nodes, (size_t)objective->rank * sizeof(double));
    parts sums = {0};
    for (int part = 0; part < PARTS; part++) {
        MS_TAKE(pool, sums.out[part], info->nodes);
        MS_TAKE(pool, sums.in[part], info->directed ? info->nodes : 0);
    }
    if (pool->failed || !objective->mass)
        return MS_FAIL_MEMORY(context);
    sum_parts(objective->graph, &sums);
    double share[PARTS];
    share_parts(&objective->options, &sums, share);
    MS_TRY(fill_weights(objective, &sums, share, context));
    if (potts)
        fill_potts_null(objective);
    else
        fill_modularity_null(objective, &sums, share);
    return MS_OK;
}

static ms_status create(const ms_graph *graph, const ms_objective_options *options, bool lean,
                        ms_objective **objective, ms_context *context) {
    *objective = NULL;
    if (!(options->resolution >= 0 && options->resolution <= 1e15))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the resolution must lie between 0 and 1e15");
    if (graph->layers && !(options->coupling >= 0 && isfinite(options->coupling)))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the coupling must be a number from 0 up");
    if (graph->info.edges == 0)
        return MS_FAIL(context, MS_ERROR_INPUT, "%d node%s and no edges: modularity is undefined",
                       graph->info.nodes, graph->info.nodes == 1 ? "" : "s");
    ms_objective *made = ms_allocate(1, sizeof *made);
    if (!made)
        return MS_FAIL_MEMORY(context);
    *made = (ms_objective){
        .graph = graph, .options = *options, .nodes = graph->info.nodes, .lean = lean};
    ms_pool pool = {0};
    ms_status status =
        graph->layers ? ms_multilayer_build(made, context) : build(made, &pool, context);
    ms_pool_release(&pool);
    if (status == MS_OK)
        *objective = made;
    else
        ms_objective_free(made);
    return status;
}

ms_status ms_objective_create(const ms_graph *graph, const ms_objective_options *options,
                              ms_objective **objective, ms_context *context) {
    /* Half a gigabyte of weights. Copies of fewer cost little, and are quicker to read. */
    enum { MOST_COPIED_NODES = 8192 };
    bool huge = ms_matrix_is_dense(&graph->weights) && graph->info.nodes > MOST_COPIED_NODES;
    return create(graph, options, huge, objective, context);
}

ms_status ms_objective_create_lean(const ms_graph *graph, const ms_objective_options *options,
                                   ms_objective **objective, ms_context *context) {
    return create(graph, options, true, objective, context);
}

const ms_graph *ms_objective_graph(const ms_objective *objective) {
    return objective->graph;
}

const ms_objective_options *ms_objective_describe(const ms_objective *objective) {
    return &objective->options;
}
