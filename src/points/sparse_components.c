/* Principal components of a sparse table X, by block Lanczos (Golub and Underwood 1977) on the
 * scatter matrix S = DX̃ᵀX̃D, where X̃ is X centred and D weighs its columns. Neither X̃ nor S is
 * formed: one pass over the entries multiplies a whole block of vectors by S. */
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "points/prepare.h"
#include "points/vectors.h"

static const char STAGE[] = "finding components";

enum {
    BLOCK = 8,       /* vectors at a time: a cache line for each column of the table */
    MOST_BANDS = 16, /* of rows, each a job. Their number depends on the table alone */
    BAND_ENTRIES = 1 << 17,
    CHECK_EVERY = 32, /* vectors between tests of convergence */
    WORK_PER_ROW = 70 /* for LAPACK */
};
/* Of an eigenvector's residual, relative to its eigenvalue. */
static const double TOLERANCE = 1e-3;

typedef struct lanczos {
    const ms_sparse *table;
    int32_t count;
    int32_t width;      /* the table's, with empty columns up to a whole number of blocks */
    int32_t size, most; /* vectors in the basis: so far, and at most */
    double *mean, *weight;
    double total;           /* the trace of S */
    double *basis, *images; /* size × width: orthonormal vectors, and S times each */
    double *projected;      /* most × most: the lower triangle of S in that basis */
    double *values;         /* the `count` largest of its eigenvalues, rising */
    double *loadings;       /* count × width, likewise, and then zeros to a whole block */
    double *factors, *sums; /* width × BLOCK: what the entries multiply; each band's result */
    double *centre;         /* the product of `mean` and `factors` */
    double *scores;         /* rows × count, falling */
    int32_t first_score;    /* the place in `values` of the block being scored */
    int bands, workers;
    ms_random random;
    ms_pool pool;
} lanczos;

static void describe_columns(lanczos *self, bool standardize) {
    const ms_sparse *table = self->table;
    double *squares = self->weight, *zeros = self->factors;
    for (int32_t j = 0; j < table->columns; j++)
        zeros[j] = table->rows;
    for (size_t k = 0; k < ms_sparse_entries(table); k++) {
        self->mean[table->column[k]] += table->value[k];
        zeros[table->column[k]]--;
    }
    for (int32_t j = 0; j < table->columns; j++) {
        self->mean[j] /= table->rows;
        squares[j] = zeros[j] * self->mean[j] * self->mean[j];
    }
    for (size_t k = 0; k < ms_sparse_entries(table); k++) {
        double deviation = table->value[k] - self->mean[table->column[k]];
        squares[table->column[k]] += deviation * deviation;
    }
    for (int32_t j = 0; j < table->columns; j++) {
        double scatter = squares[j];
        self->weight[j] = scatter == 0 ? 0 : standardize ? sqrt(table->rows / scatter) : 1;
        self->total += scatter * self->weight[j] * self->weight[j];
    }
}

static void set_factors(lanczos *self, const double *vectors) {
    size_t width = (size_t)self->width;
    memset(self->centre, 0, BLOCK * sizeof *self->centre);
    for (size_t j = 0; j < width; j++)
        for (size_t b = 0; b < BLOCK; b++) {
            self->factors[j * BLOCK + b] = self->weight[j] * vectors[b * width + j];
            self->centre[b] += self->mean[j] * self->factors[j * BLOCK + b];
        }
}

/* A number for each vector of a block. As an array, GCC would take them one at a time. */
typedef double half_line __attribute__((vector_size(BLOCK / 2 * sizeof(double)), may_alias));
typedef struct line {
    half_line low, high;
} line;

/* A row of X̃ times the factors. */
MS_INLINE void score_row(const lanczos *self, int32_t row, line *score) {
    const ms_sparse *table = self->table;
    const line *factors = (const line *)self->factors;
    half_line low = {0}, high = {0};
    for (size_t k = table->start[row], end = table->start[row + 1]; k < end; k++) {
        low += (double)table->value[k] * factors[table->column[k]].low;
        high += (double)table->value[k] * factors[table->column[k]].high;
    }
    const line *centre = (const line *)self->centre;
    *score = (line){low - centre->low, high - centre->high};
}

static int32_t band_top(const lanczos *self, int64_t band) {
    return (int32_t)(band * self->table->rows / self->bands);
}

/* Centred scores sum to 0, so Xᵀ does for X̃ᵀ. */
MS_VECTORIZED static void scatter_rows(const lanczos *self, int32_t top, int32_t bottom,
                                       line *sums) {
    const ms_sparse table = *self->table;
    for (int32_t i = top; i < bottom; i++) {
        line score;
        score_row(self, i, &score);
        for (size_t k = table.start[i], end = table.start[i + 1]; k < end; k++) {
            line *sum = &sums[table.column[k]];
            double value = table.value[k];
            sum->low += value * score.low;
            sum->high += value * score.high;
        }
    }
}

static ms_status scatter_band(void *data, int64_t band, int worker, ms_context *context) {
    (void)worker;
    const lanczos *self = data;
    double *sums = self->sums + (size_t)band * (size_t)self->width * BLOCK;
    memset(sums, 0, (size_t)self->width * BLOCK * sizeof *sums);
    scatter_rows(self, band_top(self, band), band_top(self, band + 1), (line *)sums);
    return ms_check_cancelled(context);
}

static ms_status multiply(lanczos *self, const double *vectors, double *images,
                          ms_context *context) {
    size_t width = (size_t)self->width;
    set_factors(self, vectors);
    MS_TRY(ms_parallel(scatter_band, self, self->bands, self->workers, NULL, context));
    for (size_t band = 1; band < (size_t)self->bands; band++)
        ms_add_scaled(self->sums, 1, self->sums + band * width * BLOCK, width * BLOCK);
    for (size_t b = 0; b < BLOCK; b++)
        for (size_t j = 0; j < width; j++)
            images[b * width + j] = self->weight[j] * self->sums[j * BLOCK + b];
    return MS_OK;
}

/* Makes a block orthonormal, and orthogonal to the basis. Once leaves rounding errors. */
static void orthonormalize(const lanczos *self, double *block, double *overlaps) {
    int32_t width = self->width, size = self->size;
    double reflectors[BLOCK], work[BLOCK * WORK_PER_ROW];
    for (int pass = 0; pass < 2; pass++) {
        MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, BLOCK, size, width, 1, block,
                            width, self->basis, width, 0, overlaps, self->most));
        MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, BLOCK, width, size, -1,
                            overlaps, self->most, self->basis, width, 1, block, width));
        MS_BLAS(LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, width, BLOCK, block, width, reflectors, work,
                                    MS_COUNT(work)));
        MS_BLAS(LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, width, BLOCK, BLOCK, block, width, reflectors,
                                    work, MS_COUNT(work)));
    }
}

/* The next block comes from the images of the last. A trace of noise gives it full rank when they
 * have none to add, as at the start, or once the basis spans a table of few rows. */
static ms_status extend(lanczos *self, ms_context *context) {
    const double trace = 1e-11;
    size_t width = (size_t)self->width, offset = (size_t)self->size * width, length = BLOCK * width;
    double *block = self->basis + offset, *images = self->images + offset;
    double *projected = self->projected + (size_t)self->size * (size_t)self->most;
    if (self->size > 0)
        memcpy(block, images - length, length * sizeof *block);
    double largest = ms_largest_magnitude(block, length), noise = largest > 0 ? trace * largest : 1;
    for (size_t k = 0; k < length; k++)
        block[k] += noise * (ms_random_unit(&self->random) - 0.5);
    orthonormalize(self, block, projected);
    MS_TRY(multiply(self, block, images, context));
    self->size += BLOCK;
    MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, BLOCK, self->size, self->width, 1,
                        images, self->width, self->basis, self->width, 0, projected, self->most));
    return MS_OK;
}

/* Finds the best loadings within the basis, and whether they are near enough to eigenvectors. */
static ms_status solve(lanczos *self, bool *converged, ms_pool *pool, ms_context *context) {
    enum { INDICES_PER_ROW = 10 };
    const double negligible = 1e-4; /* an eigenvalue, as a share of the largest */
    int32_t size = self->size, count = self->count, width = self->width;
    double *matrix = MS_TAKE(pool, matrix, (size_t)size * (size_t)size);
    double *vectors = MS_TAKE(pool, vectors, (size_t)count * (size_t)size);
    double *residuals = MS_TAKE(pool, residuals, (size_t)count * (size_t)width);
    double *work = MS_TAKE(pool, work, (size_t)size * WORK_PER_ROW);
    lapack_int *indices = MS_TAKE(pool, indices, (size_t)size * INDICES_PER_ROW);
    lapack_int *support = MS_TAKE(pool, support, 2 * (size_t)size);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < (size_t)size; i++)
        memcpy(matrix + i * (size_t)size, self->projected + i * (size_t)self->most,
               (i + 1) * sizeof *matrix);
    lapack_int failure = 0, found = 0;
    MS_BLAS(failure = LAPACKE_dsyevr_work(LAPACK_COL_MAJOR, 'V', 'I', 'U', size, matrix, size, 0, 0,
                                          size - count + 1, size, 0, &found, self->values, vectors,
                                          size, support, work, size * WORK_PER_ROW, indices,
                                          size * INDICES_PER_ROW));
    if (failure || found != count)
        return MS_FAIL(context, MS_ERROR_INPUT, "the principal components did not converge");
    MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, width, size, 1, vectors,
                        size, self->basis, width, 0, self->loadings, width));
    MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, width, size, 1, vectors,
                        size, self->images, width, 0, residuals, width));
    *converged = true;
    for (size_t k = 0; k < (size_t)count; k++) {
        double *residual = residuals + k * (size_t)width;
        ms_add_scaled(residual, -self->values[k], self->loadings + k * (size_t)width,
                      (size_t)width);
        *converged &= sqrt(ms_dot(residual, residual, (size_t)width)) <=
                      TOLERANCE * fmax(self->values[k], negligible * self->values[count - 1]);
    }
    return MS_OK;
}

static ms_status find_loadings(lanczos *self, ms_context *context) {
    enum { LEAST_PER_COMPONENT = 4 }; /* fewer vectors seldom do */
    int32_t next_check = LEAST_PER_COMPONENT * self->count;
    for (bool converged = false; !converged && self->size < self->most;) {
        MS_TRY(ms_report(context, STAGE, NAN));
        MS_TRY(extend(self, context));
        if (self->size < MS_MIN(next_check, self->most))
            continue;
        ms_pool pool = {0};
        ms_status status = solve(self, &converged, &pool, context);
        ms_pool_release(&pool);
        MS_TRY(status);
        next_check = self->size + CHECK_EVERY;
    }
    return MS_OK;
}

MS_VECTORIZED static void score_rows(const lanczos *self, int32_t top, int32_t bottom) {
    int32_t left = self->count - self->first_score;
    for (int32_t i = top; i < bottom; i++) {
        line packed;
        double score[BLOCK];
        score_row(self, i, &packed);
        memcpy(score, &packed, sizeof score);
        for (int32_t b = 0; b < MS_MIN(left, BLOCK); b++)
            self->scores[(size_t)i * (size_t)self->count + (size_t)(left - 1 - b)] = score[b];
    }
}

static ms_status score_band(void *data, int64_t band, int worker, ms_context *context) {
    (void)worker;
    score_rows(data, band_top(data, band), band_top(data, band + 1));
    return ms_check_cancelled(context);
}

/* Blocks that straddle no cache lines, or NULL. */
static double *take_lines(ms_pool *pool, size_t count) {
    enum { LINE = BLOCK * sizeof(double) };
    char *memory = ms_pool_take(pool, count + 1, LINE);
    return memory ? (void *)(memory + (LINE - (uintptr_t)memory % LINE)) : NULL;
}

static ms_status analyse(lanczos *self, bool standardize, ms_context *context) {
    size_t width = (size_t)self->width, most = (size_t)self->most, count = (size_t)self->count;
    MS_TRY(ms_blas_prepare(context));
    MS_TAKE(&self->pool, self->mean, width);
    MS_TAKE(&self->pool, self->weight, width);
    MS_TAKE(&self->pool, self->basis, most * width);
    MS_TAKE(&self->pool, self->images, most * width);
    MS_TAKE(&self->pool, self->projected, most * most);
    MS_TAKE(&self->pool, self->values, most);
    MS_TAKE(&self->pool, self->loadings, (count + BLOCK) * width);
    self->centre = take_lines(&self->pool, 1);
    self->factors = take_lines(&self->pool, width);
    self->sums = take_lines(&self->pool, (size_t)self->bands * width);
    if (self->pool.failed || !self->scores)
        return MS_FAIL_MEMORY(context);
    describe_columns(self, standardize);
    MS_TRY(find_loadings(self, context));
    for (double *loadings = self->loadings; loadings < self->loadings + count * width;) {
        double sign = ms_sign_of_largest(loadings, width);
        for (size_t j = 0; j < width; j++)
            *loadings++ *= sign;
    }
    for (; self->first_score < self->count; self->first_score += BLOCK) {
        set_factors(self, self->loadings + (size_t)self->first_score * width);
        MS_TRY(ms_parallel(score_band, self, self->bands, self->workers, NULL, context));
    }
    return MS_OK;
}

static int64_t whole_blocks(int64_t count) {
    return (count + BLOCK - 1) / BLOCK * BLOCK;
}

ms_status ms_take_sparse_components(const ms_sparse *table, int32_t count, bool standardize,
                                    double *explained, ms_points **result, ms_context *context) {
    /* Pure noise, the slowest case, takes about a quarter of this. What has not converged by then
     * is among components of all but equal variance. */
    enum { MOST_PER_COMPONENT = 12, MOST_BESIDES = 500 };
    *result = NULL;
    MS_TRY(ms_check_components(count, table->rows, table->columns, context));
    int64_t most = MS_MIN(table->columns, (int64_t)count * MOST_PER_COMPONENT + MOST_BESIDES);
    lanczos self = {.table = table,
                    .count = count,
                    .width = (int32_t)whole_blocks(table->columns),
                    .most = (int32_t)whole_blocks(most),
                    .scores = ms_allocate((size_t)table->rows * (size_t)count, sizeof(double)),
                    .bands = (int)MS_MIN(MOST_BANDS, ms_sparse_entries(table) / BAND_ENTRIES + 1),
                    .random = ms_random_seeded(0, 0)};
    self.workers = ms_workers(context, self.bands, 0);
    ms_status status = analyse(&self, standardize, context);
    if (status == MS_OK) {
        *explained = self.total > 0 ? ms_sum(self.values, (size_t)count) / self.total : 1;
        status = ms_points_adopt(table->rows, count, self.scores, result, context);
    } else {
        free(self.scores);
    }
    ms_pool_release(&self.pool);
    return status;
}
