/* How a matrix compares with its transpose, and their sum. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "graph/matrix.h"

enum { TILE = 32, AHEAD = 16 };

void ms_transpose_square(double *values, size_t n) {
    for (size_t top = 0; top < n; top += TILE)
        for (size_t left = top; left < n; left += TILE)
            for (size_t i = top; i < MS_MIN(top + TILE, n); i++)
                for (size_t j = MS_MAX(left, i); j < MS_MIN(left + TILE, n); j++) {
                    double above = values[i * n + j];
                    values[i * n + j] = values[j * n + i];
                    values[j * n + i] = above;
                }
}

static void add_dense(double *values, size_t n, double factor) {
    for (size_t top = 0; top < n; top += TILE)
        for (size_t left = top; left < n; left += TILE)
            for (size_t i = top; i < MS_MIN(top + TILE, n); i++)
                for (size_t j = MS_MAX(left, i); j < MS_MIN(left + TILE, n); j++)
                    values[i * n + j] = values[j * n + i] =
                        values[i * n + j] * factor + values[j * n + i] * factor;
}

/* Lays each column of the matrix after a gap as long as the row of the same number. */
static void spread_columns(const ms_matrix *matrix, ms_matrix *sum) {
    size_t count = matrix->start[matrix->size];
    size_t *next = sum->start + 1;
    for (size_t k = 0; k < count; k++)
        next[matrix->column[k]]++;
    size_t before = 0;
    for (int32_t i = 0; i < matrix->size; i++) {
        size_t length = next[i];
        next[i] = before + matrix->start[i + 1];
        before += length;
    }
    for (int32_t i = 0; i < matrix->size; i++)
        for (size_t k = matrix->start[i]; k < matrix->start[i + 1]; k++) {
            if (k + AHEAD + AHEAD < count) {
                __builtin_prefetch(&next[matrix->column[k + AHEAD + AHEAD]]);
                size_t soon = next[matrix->column[k + AHEAD]];
                __builtin_prefetch(&sum->column[soon], 1);
                __builtin_prefetch(&sum->value[soon], 1);
            }
            size_t at = next[matrix->column[k]]++;
            sum->column[at] = i;
            sum->value[at] = matrix->value[k];
        }
}

/* Merges each row into the gap before its column: writing never overtakes reading. */
static void merge_rows(const ms_matrix *matrix, double factor, ms_matrix *sum) {
    size_t kept = 0;
    size_t end = 0;
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        size_t other = end + (size_t)row.count;
        end = sum->start[i + 1];
        for (int32_t k = 0; k < row.count || other < end;) {
            int32_t left = k < row.count ? row.column[k] : INT32_MAX;
            int32_t right = other < end ? sum->column[other] : INT32_MAX;
            /* Which side comes next is a coin toss, so choose by index and not by a branch. */
            const double *sides[2] = {row.value + k, sum->value + other};
            double value = *sides[right < left] * factor;
            if (left == right)
                value += sum->value[other] * factor;
            k += left <= right;
            other += right <= left;
            sum->column[kept] = MS_MIN(left, right);
            sum->value[kept] = value;
            kept += value != 0;
        }
        sum->start[i + 1] = kept;
    }
}

static ms_status add_sparse(const ms_matrix *matrix, double factor, ms_matrix *sum,
                            ms_context *context) {
    size_t room = 2 * matrix->start[matrix->size];
    MS_TRY(ms_matrix_sparse(matrix->size, room, sum, context));
    ms_status status = ms_touch_pages(sum->value, room * sizeof *sum->value, context);
    if (status == MS_OK)
        status = ms_touch_pages(sum->column, room * sizeof *sum->column, context);
    if (status != MS_OK) {
        ms_matrix_release(sum);
        return status;
    }
    spread_columns(matrix, sum);
    merge_rows(matrix, factor, sum);
    ms_matrix_trim(sum);
    return MS_OK;
}

ms_status ms_matrix_add_transpose(ms_matrix *matrix, double factor, ms_context *context) {
    if (ms_matrix_is_dense(matrix)) {
        add_dense(matrix->value, (size_t)matrix->size, factor);
        return MS_OK;
    }
    ms_matrix sum;
    MS_TRY(add_sparse(matrix, factor, &sum, context));
    ms_matrix_release(matrix);
    *matrix = sum;
    return MS_OK;
}

ms_status ms_matrix_symmetrized(const ms_matrix *matrix, ms_matrix *result, ms_context *context) {
    if (!ms_matrix_is_dense(matrix))
        return add_sparse(matrix, 0.5, result, context);
    MS_TRY(ms_matrix_copy(matrix, result, context));
    return ms_matrix_add_transpose(result, 0.5, context);
}

/* Without `scale`, only equal values agree. */
static bool agree(double forth, double back, const double *scale, size_t i, size_t j) {
    return forth == back || (scale && fabs(forth - back) <= MS_MIN(scale[i], scale[j]));
}

static bool mirrors_dense(const double *values, size_t n, const double *scale) {
    for (size_t top = 0; top < n; top += TILE)
        for (size_t left = top; left < n; left += TILE)
            for (size_t i = top; i < MS_MIN(top + TILE, n); i++)
                for (size_t j = MS_MAX(left, i + 1); j < MS_MIN(left + TILE, n); j++)
                    if (!agree(values[i * n + j], values[j * n + i], scale, i, j))
                        return false;
    return true;
}

/* Rows are walked in order, so each one's entries are asked for in order: `seen` counts them. */
static bool mirrors_sparse(const ms_matrix *matrix, const double *scale, size_t *seen) {
    size_t count = matrix->start[matrix->size];
    memcpy(seen, matrix->start, (size_t)matrix->size * sizeof *seen);
    for (int32_t i = 0; i < matrix->size; i++)
        for (size_t k = seen[i]; k < matrix->start[i + 1]; k++) {
            if (k + AHEAD < count) {
                size_t soon = seen[matrix->column[k + AHEAD]];
                __builtin_prefetch(&matrix->column[soon]);
                __builtin_prefetch(&matrix->value[soon]);
            }
            size_t j = (size_t)matrix->column[k];
            double back = 0;
            if (j == (size_t)i)
                continue;
            while (j > (size_t)i && seen[j] < matrix->start[j + 1] &&
                   matrix->column[seen[j]] <= i) {
                size_t at = seen[j]++;
                if (matrix->column[at] == i)
                    back = matrix->value[at];
                else if (!agree(matrix->value[at], 0, scale, j, (size_t)matrix->column[at]))
                    return false;
            }
            if (!agree(matrix->value[k], back, scale, (size_t)i, j))
                return false;
        }
    return true;
}

static bool mirrors(const ms_matrix *matrix, const double *scale, size_t *seen) {
    return ms_matrix_is_dense(matrix) ? mirrors_dense(matrix->value, (size_t)matrix->size, scale)
                                      : mirrors_sparse(matrix, scale, seen);
}

static bool has_entries(const ms_matrix *matrix, bool above) {
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        for (int32_t k = 0; k < row.count; k++)
            if (row.value[k] != 0 && (above ? row.column[k] > i : row.column[k] < i))
                return true;
    }
    return false;
}

static void scale_rows(const ms_matrix *matrix, double tolerance, double *scale) {
    for (int32_t i = 0; i < matrix->size; i++) {
        ms_row row = ms_matrix_row(matrix, i);
        double largest = 0;
        for (int32_t k = 0; k < row.count; k++) {
            double size = row.column[k] == i ? 0 : fabs(row.value[k]);
            largest = MS_MAX(largest, size);
        }
        scale[i] = tolerance * largest;
    }
}

ms_status ms_matrix_symmetry(const ms_matrix *matrix, double tolerance, ms_symmetry *symmetry,
                             ms_context *context) {
    bool above = has_entries(matrix, true);
    if (above != has_entries(matrix, false)) {
        *symmetry = above ? MS_UPPER_TRIANGLE : MS_LOWER_TRIANGLE;
        return MS_OK;
    }
    ms_pool pool = {0};
    size_t *seen = MS_TAKE(&pool, seen, matrix->size);
    double *scale = MS_TAKE(&pool, scale, matrix->size);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    *symmetry = MS_SYMMETRIC;
    if (status == MS_OK && !mirrors(matrix, NULL, seen)) {
        scale_rows(matrix, tolerance, scale);
        *symmetry = mirrors(matrix, scale, seen) ? MS_NEARLY_SYMMETRIC : MS_ASYMMETRIC;
    }
    ms_pool_release(&pool);
    return status;
}
