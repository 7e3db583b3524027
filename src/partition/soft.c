#include "partition/soft.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"

/* A tile of rows is about this many multiplications, enough to be worth a thread. */
enum { TILE_WORK = 8 << 20, MIN_TILE_ROWS = 128 };

double ms_soft_work(const ms_objective *objective, int32_t columns) {
    /* Sparse products run several times slower than dgemm, and an exponential slower still. */
    enum { PER_SPARSE_ENTRY = 8, PER_MEMBERSHIP = 64 };
    double entries = (double)ms_objective_entries(objective);
    return columns * (entries * (ms_matrix_is_dense(&objective->weights) ? 1 : PER_SPARSE_ENTRY) +
                      (double)objective->nodes * PER_MEMBERSHIP);
}

static int32_t tile_rows(const ms_soft *soft) {
    double work = ms_soft_work(soft->objective, soft->columns);
    double rows = TILE_WORK * (double)soft->objective->nodes / MS_MAX(work, TILE_WORK);
    return (int32_t)MS_MAX(rows, MIN_TILE_ROWS);
}

static int32_t count_tiles(const ms_soft *soft) {
    return (soft->objective->nodes - 1) / tile_rows(soft) + 1;
}

static size_t count_dimensions(const ms_objective *objective) {
    return (size_t)(objective->multilayer ? objective->multilayer->masses.dimensions
                                          : objective->rank);
}

ms_status ms_soft_init(ms_soft *soft, const ms_objective *objective, int32_t columns, ms_pool *pool,
                       ms_context *context) {
    if (columns < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "memberships need at least one column");
    *soft = (ms_soft){.objective = objective, .columns = columns};
    size_t cells = (size_t)objective->nodes * (size_t)columns;
    MS_TAKE(pool, soft->memberships, cells);
    MS_TAKE(pool, soft->field, cells);
    MS_TAKE(pool, soft->pull, count_dimensions(objective) * (size_t)columns);
    MS_TAKE(pool, soft->terms, objective->nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    if (!ms_matrix_is_dense(&objective->weights))
        return MS_OK;
    soft->dense = objective->weights.value;
    if (ms_objective_has_two_scales(objective)) {
        size_t nodes = (size_t)objective->nodes;
        double *rescaled = MS_TAKE(pool, rescaled, nodes * nodes);
        if (!rescaled)
            return MS_FAIL_MEMORY(context);
        for (int32_t i = 0; i < objective->nodes; i++) {
            MS_TRY(ms_check_cancelled_at(i, context));
            ms_rescaled_row(objective, i, rescaled + (size_t)i * nodes);
        }
        soft->dense = rescaled;
    }
    return ms_blas_prepare(context);
}

MS_VECTORIZED static double softmax(const double *logits, int32_t count, double *chances) {
    double top = -INFINITY;
#pragma omp simd reduction(max : top)
    for (int32_t c = 0; c < count; c++)
        top = MS_MAX(top, logits[c]);
    double total = 0;
    double shortfall = 0;
#pragma omp simd reduction(+ : total, shortfall)
    for (int32_t c = 0; c < count; c++) {
        chances[c] = ms_exp_negative(logits[c] - top);
        total += chances[c];
        shortfall += chances[c] * (top - logits[c]);
    }
    double share = 1 / total;
#pragma omp simd
    for (int32_t c = 0; c < count; c++)
        chances[c] *= share;
    return log(total) + shortfall * share;
}

double ms_softmax_row(const double *logits, int32_t count, double *chances) {
    return softmax(logits, count, chances);
}

MS_INLINE void add_scaled(double *target, double factor, const double *source, size_t count) {
#pragma omp simd
    for (size_t c = 0; c < count; c++)
        target[c] += factor * source[c];
}

/* None, unless the graph is layered. */
static ms_mass_list sparse_masses(const ms_objective *objective, int32_t node) {
    return objective->multilayer ? ms_masses_of(&objective->multilayer->masses, node)
                                 : (ms_mass_list){0};
}

/* Finishes rows of BP, whose dense part is in place. */
MS_VECTORIZED static void finish_field(ms_soft *soft, int32_t first, int32_t end,
                                       ms_row_buffer buffer) {
    const ms_objective *objective = soft->objective;
    size_t columns = (size_t)soft->columns;
    for (int32_t i = first; i < end; i++) {
        double *field = soft->field + (size_t)i * columns;
        const double *own = soft->memberships + (size_t)i * columns;
        if (!soft->dense) {
            ms_row row = ms_objective_row(objective, i, buffer);
            memset(field, 0, columns * sizeof *field);
            for (int32_t k = 0; k < row.count; k++)
                add_scaled(field, objective->scale * row.value[k],
                           soft->memberships + (size_t)row.column[k] * columns, columns);
        }
        for (size_t r = 0; r < (size_t)objective->rank; r++)
            add_scaled(field, -ms_objective_mass(objective, i)[r], soft->pull + r * columns,
                       columns);
        for (ms_mass_list rest = sparse_masses(objective, i); rest.begin != rest.end; rest.begin++)
            add_scaled(field, -rest.begin->amount,
                       soft->pull + (size_t)rest.begin->dimension * columns, columns);
        soft->terms[i] = ms_dot(own, field, columns);
    }
}

static ms_status evaluate_tile(void *data, int64_t tile, int worker, ms_context *context) {
    (void)worker;
    ms_soft *soft = data;
    const ms_matrix *weights = &soft->objective->weights;
    int32_t first = (int32_t)tile * tile_rows(soft);
    int32_t rows = MS_MIN(tile_rows(soft), weights->size - first);
    if (soft->dense)
        MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, soft->columns,
                            weights->size, soft->objective->scale,
                            soft->dense + ms_matrix_offset(weights, first), weights->size,
                            soft->memberships, soft->columns, 0,
                            soft->field + (size_t)first * (size_t)soft->columns, soft->columns));
    ms_pool pool = {0};
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, soft->objective, &pool);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (status == MS_OK)
        finish_field(soft, first, first + rows, buffer);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_soft_evaluate(ms_soft *soft, ms_context *context) {
    const ms_objective *objective = soft->objective;
    size_t columns = (size_t)soft->columns;
    memset(soft->pull, 0, count_dimensions(objective) * columns * sizeof *soft->pull);
    for (int32_t i = 0; i < objective->nodes; i++) {
        double pull[MS_MAX_NULL_RANK];
        ms_objective_pull(objective, i, pull);
        for (size_t r = 0; r < (size_t)objective->rank; r++)
            ms_add_scaled(soft->pull + r * columns, pull[r],
                          soft->memberships + (size_t)i * columns, columns);
        for (ms_mass_list rest = sparse_masses(objective, i); rest.begin != rest.end;
             rest.begin++) {
            size_t d = (size_t)rest.begin->dimension;
            ms_add_scaled(soft->pull + d * columns,
                          objective->multilayer->coefficients[d] * rest.begin->amount,
                          soft->memberships + (size_t)i * columns, columns);
        }
    }
    int32_t tiles = count_tiles(soft);
    MS_TRY(ms_parallel(evaluate_tile, soft, tiles, ms_workers(context, tiles, 0), NULL, context));
    soft->score = 0;
    for (int32_t i = 0; i < objective->nodes; i++)
        soft->score += soft->terms[i];
    return MS_OK;
}

ms_status ms_score_soft(const ms_objective *objective, const double *memberships, int32_t columns,
                        double *score, ms_context *context) {
    ms_pool pool = {0};
    ms_soft soft = {0};
    ms_status status = ms_soft_init(&soft, objective, columns, &pool, context);
    if (status == MS_OK) {
        memcpy(soft.memberships, memberships,
               (size_t)objective->nodes * (size_t)columns * sizeof *memberships);
        status = ms_soft_evaluate(&soft, context);
    }
    *score = soft.score;
    ms_pool_release(&pool);
    return status;
}

ms_status ms_score_gradient(const ms_objective *objective, const double *logits, int32_t columns,
                            double *gradient, ms_context *context) {
    ms_pool pool = {0};
    ms_soft soft;
    size_t width = (size_t)columns, cells = (size_t)objective->nodes * width;
    ms_status status = ms_soft_init(&soft, objective, columns, &pool, context);
    for (size_t row = 0; status == MS_OK && row < cells; row += width)
        if (objective->graph->live[row / width])
            ms_softmax_row(logits + row, columns, soft.memberships + row);
    soft.field = gradient;
    if (status == MS_OK)
        status = ms_soft_evaluate(&soft, context);
    for (size_t row = 0; status == MS_OK && row < cells; row += width)
        ms_softmax_backward(soft.memberships + row, width, gradient + row);
    ms_pool_release(&pool);
    return status;
}
