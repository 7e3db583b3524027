#include "graph/matrix.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"

void ms_matrix_release(ms_matrix *matrix) {
    free(matrix->start);
    free(matrix->column);
    free(matrix->value);
    *matrix = (ms_matrix){0};
}

ms_status ms_matrix_dense(int32_t size, double *values, ms_matrix *matrix, ms_context *context) {
    size_t n = (size_t)size;
    *matrix = (ms_matrix){.size = size, .column = ms_allocate(n, sizeof(int32_t))};
    matrix->value = values ? values : ms_allocate(n * n, sizeof(double));
    if (!matrix->column || !matrix->value) {
        ms_matrix_release(matrix);
        return MS_FAIL_MEMORY(context);
    }
    for (int32_t i = 0; i < size; i++)
        matrix->column[i] = i;
    return MS_OK;
}

ms_status ms_matrix_sparse(int32_t size, size_t entries, ms_matrix *matrix, ms_context *context) {
    *matrix = (ms_matrix){.size = size,
                          .start = ms_allocate((size_t)size + 1, sizeof(size_t)),
                          .column = ms_allocate(entries, sizeof(int32_t)),
                          .value = ms_allocate(entries, sizeof(double))};
    if (!matrix->start || !matrix->column || !matrix->value) {
        ms_matrix_release(matrix);
        return MS_FAIL_MEMORY(context);
    }
    return MS_OK;
}

ms_status ms_matrix_copy(const ms_matrix *matrix, ms_matrix *result, ms_context *context) {
    size_t count = ms_matrix_offset(matrix, matrix->size);
    if (ms_matrix_is_dense(matrix)) {
        MS_TRY(ms_matrix_dense(matrix->size, NULL, result, context));
    } else {
        MS_TRY(ms_matrix_sparse(matrix->size, count, result, context));
        memcpy(result->start, matrix->start, ((size_t)matrix->size + 1) * sizeof(size_t));
        memcpy(result->column, matrix->column, count * sizeof(int32_t));
    }
    memcpy(result->value, matrix->value, count * sizeof(double));
    return MS_OK;
}

static void *shrunk(void *memory, size_t bytes) {
    void *smaller = realloc(memory, bytes ? bytes : 1);
    return smaller ? smaller : memory;
}

void ms_matrix_trim(ms_matrix *matrix) {
    size_t count = matrix->start[matrix->size];
    matrix->column = shrunk(matrix->column, count * sizeof(int32_t));
    matrix->value = shrunk(matrix->value, count * sizeof(double));
}

/* Where an entry is stored, or NULL. */
static double *locate(const ms_matrix *matrix, int32_t row, int32_t column) {
    ms_row entries = ms_matrix_row(matrix, row);
    double *values = matrix->value + ms_matrix_offset(matrix, row);
    if (ms_matrix_is_dense(matrix))
        return values + column;
    if (entries.count == 0)
        return NULL;
    int32_t low = 0;
    for (int32_t span = entries.count; span > 1; span -= span / 2)
        low += entries.column[low + span / 2] <= column ? span / 2 : 0;
    return entries.column[low] == column ? values + low : NULL;
}

double ms_matrix_at(const ms_matrix *matrix, int32_t row, int32_t column) {
    const double *entry = locate(matrix, row, column);
    return entry ? *entry : 0;
}

int32_t ms_matrix_scale_diagonal(ms_matrix *matrix, double factor) {
    int32_t nonzero = 0;
    for (int32_t i = 0; i < matrix->size; i++) {
        double *entry = locate(matrix, i, i);
        if (entry && *entry != 0) {
            *entry = factor == 0 ? 0 : *entry * factor;
            nonzero++;
        }
    }
    return nonzero;
}

MS_VECTORIZED static size_t count_nonzeros(const double *values, size_t count) {
    size_t nonzero = 0;
#pragma omp simd reduction(+ : nonzero)
    for (size_t k = 0; k < count; k++)
        nonzero += values[k] != 0;
    return nonzero;
}

size_t ms_matrix_nonzeros(const ms_matrix *matrix) {
    return count_nonzeros(matrix->value, ms_matrix_offset(matrix, matrix->size));
}

/* Copies the nonzero entries into sparse rows. The two may be the same matrix. */
static void pack(const ms_matrix *source, ms_matrix *target) {
    size_t kept = 0;
    for (int32_t i = 0; i < source->size; i++) {
        ms_row row = ms_matrix_row(source, i);
        target->start[i] = kept;
        for (int32_t k = 0; k < row.count; k++)
            if (row.value[k] != 0) {
                target->column[kept] = row.column[k];
                target->value[kept++] = row.value[k];
            }
    }
    target->start[source->size] = kept;
}

ms_status ms_matrix_store(ms_matrix *matrix, ms_storage storage, ms_context *context) {
    size_t n = (size_t)matrix->size;
    size_t stored = ms_matrix_offset(matrix, matrix->size);
    size_t nonzero = ms_matrix_nonzeros(matrix);
    bool dense =
        storage == MS_STORAGE_BY_DENSITY ? nonzero > n * n / 3 : storage == MS_STORAGE_DENSE;
    if (dense == ms_matrix_is_dense(matrix)) {
        if (!dense && nonzero < stored) {
            pack(matrix, matrix);
            ms_matrix_trim(matrix);
        }
        return MS_OK;
    }
    ms_matrix other;
    if (dense) {
        MS_TRY(ms_matrix_dense(matrix->size, NULL, &other, context));
        for (int32_t i = 0; i < matrix->size; i++) {
            ms_row row = ms_matrix_row(matrix, i);
            for (int32_t k = 0; k < row.count; k++)
                other.value[(size_t)i * n + (size_t)row.column[k]] = row.value[k];
        }
    } else {
        MS_TRY(ms_matrix_sparse(matrix->size, nonzero, &other, context));
        pack(matrix, &other);
    }
    ms_matrix_release(matrix);
    *matrix = other;
    return MS_OK;
}

static ms_status induce_sparse(const ms_matrix *matrix, const int32_t *nodes, int32_t count,
                               ms_matrix *result, ms_context *context) {
    size_t most = 0;
    for (int32_t i = 0; i < count; i++)
        most += (size_t)ms_matrix_row(matrix, nodes[i]).count;
    ms_pool pool = {0};
    int32_t *place = MS_TAKE(&pool, place, matrix->size); /* from 1; 0 for a node left out */
    ms_edge *edges = MS_TAKE(&pool, edges, most);
    if (pool.failed) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    for (int32_t i = 0; i < count; i++)
        place[nodes[i]] = i + 1;
    size_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        ms_row row = ms_matrix_row(matrix, nodes[i]);
        for (int32_t k = 0; k < row.count; k++)
            if (place[row.column[k]])
                edges[kept++] = (ms_edge){i, place[row.column[k]] - 1, row.value[k]};
    }
    ms_status status = ms_matrix_from_edges(count, edges, kept, false, result, context);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_matrix_induced(const ms_matrix *matrix, const int32_t *nodes, int32_t count,
                            ms_matrix *result, ms_context *context) {
    *result = (ms_matrix){0};
    if (!ms_matrix_is_dense(matrix))
        return induce_sparse(matrix, nodes, count, result, context);
    MS_TRY(ms_matrix_dense(count, NULL, result, context));
    double *value = result->value;
    for (int32_t i = 0; i < count; i++) {
        ms_row row = ms_matrix_row(matrix, nodes[i]);
        for (int32_t j = 0; j < count; j++)
            *value++ = row.value[nodes[j]];
    }
    return MS_OK;
}
