/* Principal components, from the eigenvectors of XᵀX or of XXᵀ, whichever is smaller. */
#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "points/prepare.h"
#include "points/tiles.h"
#include "points/vectors.h"

static const char STAGE[] = "finding components";

typedef struct analysis {
    ms_frame frame;
    int32_t rows, width, count;
    int32_t size;     /* of the scatter matrix */
    double *scatter;  /* size × size */
    double *values;   /* the `count` largest eigenvalues, rising */
    double *vectors;  /* count × size, likewise */
    double *loadings; /* count × width, likewise, of any length */
    double *scores;   /* rows × count, likewise, in the frame */
    double total;     /* the sum of all the eigenvalues */
    ms_pool pool;
} analysis;

static ms_status find_eigenvectors(analysis *self, ms_context *context) {
    enum { WORK_PER_ROW = 70, INDICES_PER_ROW = 10 };
    int32_t size = self->size;
    double *work = MS_TAKE(&self->pool, work, (size_t)size * WORK_PER_ROW);
    lapack_int *indices = MS_TAKE(&self->pool, indices, (size_t)size * INDICES_PER_ROW);
    lapack_int *support = MS_TAKE(&self->pool, support, 2 * (size_t)size);
    MS_TAKE(&self->pool, self->values, size);
    MS_TAKE(&self->pool, self->vectors, (size_t)self->count * (size_t)size);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < (size_t)size; i++)
        self->total += self->scatter[i * (size_t)size + i];
    lapack_int failure = 0, found = 0;
    MS_BLAS(failure = LAPACKE_dsyevr_work(LAPACK_COL_MAJOR, 'V', 'I', 'L', size, self->scatter,
                                          size, 0, 0, size - self->count + 1, size, 0, &found,
                                          self->values, self->vectors, size, support, work,
                                          size * WORK_PER_ROW, indices, size * INDICES_PER_ROW));
    if (failure || found != self->count)
        return MS_FAIL(context, MS_ERROR_INPUT, "the principal components did not converge");
    return ms_check_cancelled(context);
}

/* Centres up to `most` rows from `top` into `table`, and returns how many. */
static int32_t place_rows(const analysis *self, int32_t top, int32_t most, double *table) {
    int32_t rows = MS_MIN(most, self->rows - top);
    for (int32_t i = 0; i < rows; i++)
        ms_frame_place(&self->frame, top + i, table + (size_t)i * (size_t)self->width);
    return rows;
}

/* A tall table goes through in tiles, and is never copied whole. */
static ms_status analyse_tall(analysis *self, ms_context *context) {
    int32_t width = self->width, count = self->count;
    double *tile = MS_TAKE(&self->pool, tile, (size_t)MS_TILE * (size_t)width);
    if (!tile)
        return MS_FAIL_MEMORY(context);
    for (int32_t top = 0; top < self->rows; top += MS_TILE) {
        MS_TRY(ms_report(context, STAGE, (double)top / self->rows));
        int32_t rows = place_rows(self, top, MS_TILE, tile);
        MS_BLAS(cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, width, rows, 1, tile, width, 1,
                            self->scatter, width));
    }
    MS_TRY(find_eigenvectors(self, context));
    self->loadings = self->vectors;
    for (int32_t top = 0; top < self->rows; top += MS_TILE) {
        int32_t rows = place_rows(self, top, MS_TILE, tile);
        MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, count, width, 1, tile,
                            width, self->vectors, width, 0,
                            self->scores + (size_t)top * (size_t)count, count));
    }
    return MS_OK;
}

static ms_status analyse_wide(analysis *self, ms_context *context) {
    size_t rows = (size_t)self->rows, width = (size_t)self->width, count = (size_t)self->count;
    double *table = MS_TAKE(&self->pool, table, rows * width);
    MS_TAKE(&self->pool, self->loadings, count * width);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    place_rows(self, 0, self->rows, table);
    MS_TRY(ms_gram(table, self->rows, width, self->scatter, STAGE, context));
    MS_TRY(find_eigenvectors(self, context));
    MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, self->count, self->width,
                        self->rows, 1, self->vectors, self->rows, table, self->width, 0,
                        self->loadings, self->width));
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < rows; i++)
            self->scores[i * count + k] =
                self->vectors[k * rows + i] * sqrt(fmax(self->values[k], 0));
    return MS_OK;
}

/* Loadings that differ only by rounding count as equal, so that every machine picks the first. */
double ms_sign_of_largest(const double *loadings, size_t width) {
    double nearly = ms_largest_magnitude(loadings, width) * (1 - 1e-9);
    while (fabs(*loadings) < nearly)
        loadings++;
    return *loadings < 0 ? -1 : 1;
}

static ms_status analyse(analysis *self, const ms_points *points, double *components,
                         ms_context *context) {
    size_t rows = (size_t)self->rows, width = (size_t)self->width, count = (size_t)self->count;
    MS_TRY(ms_blas_prepare(context));
    MS_TRY(ms_frame_fit(points, NULL, self->rows, &self->pool, &self->frame, context));
    MS_TAKE(&self->pool, self->scatter, (size_t)self->size * (size_t)self->size);
    MS_TAKE(&self->pool, self->scores, rows * count);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(width <= rows ? analyse_tall(self, context) : analyse_wide(self, context));
    for (size_t k = 0; k < count; k++) {
        double factor = ms_sign_of_largest(self->loadings + k * width, width) / self->frame.scale;
        for (size_t i = 0; i < rows; i++)
            components[i * count + count - 1 - k] = self->scores[i * count + k] * factor;
    }
    return MS_OK;
}

ms_status ms_check_components(int32_t count, int32_t rows, int32_t width, ms_context *context) {
    if (count < 1 || count > MS_MIN(rows, width))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`pca` must be from 1 to %d for a table of %d points by %d features",
                       MS_MIN(rows, width), rows, width);
    return MS_OK;
}

ms_status ms_take_components(const ms_points *points, int32_t count, double *explained,
                             ms_points **result, ms_context *context) {
    *result = NULL;
    analysis self = {.rows = points->count,
                     .width = points->dimensions,
                     .count = count,
                     .size = MS_MIN(points->count, points->dimensions)};
    MS_TRY(ms_check_components(count, self.rows, self.width, context));
    double *components = ms_allocate((size_t)self.rows * (size_t)count, sizeof *components);
    ms_status status =
        components ? analyse(&self, points, components, context) : MS_FAIL_MEMORY(context);
    if (status == MS_OK) {
        *explained = self.total > 0 ? ms_sum(self.values, (size_t)count) / self.total : 1;
        status = ms_points_adopt(points->count, count, components, result, context);
    } else {
        free(components);
    }
    ms_pool_release(&self.pool);
    return status;
}
