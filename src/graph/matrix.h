/* A square matrix, dense or in compressed sparse rows, read one row at a time. */
#ifndef MS_GRAPH_MATRIX_H
#define MS_GRAPH_MATRIX_H

#include <modscope/graph.h>

typedef enum ms_storage { MS_STORAGE_BY_DENSITY, MS_STORAGE_DENSE, MS_STORAGE_SPARSE } ms_storage;

typedef struct ms_edge {
    int32_t from, to;
    double weight;
} ms_edge;

/* The arrays come from ms_allocate. Sparse rows are sorted by column and hold no zeros. A dense
 * matrix has no `start`, and its `column` counts from 0 to size - 1 for all rows to share. */
typedef struct ms_matrix {
    int32_t size;
    size_t *start;
    int32_t *column;
    double *value;
} ms_matrix;

/* One loop over a row serves both storages; a dense row includes its zeros. */
typedef struct ms_row {
    int32_t count;
    const int32_t *column;
    const double *value;
} ms_row;

static inline bool ms_matrix_is_dense(const ms_matrix *matrix) {
    return matrix->start == NULL;
}

/* Where a row begins in `value`. The row `size` gives the number of stored values. */
static inline size_t ms_matrix_offset(const ms_matrix *matrix, int32_t row) {
    return matrix->start ? matrix->start[row] : (size_t)row * (size_t)matrix->size;
}

static inline size_t ms_matrix_bytes(const ms_matrix *matrix) {
    size_t each = sizeof *matrix->value + (matrix->start ? sizeof *matrix->column : 0);
    return ms_matrix_offset(matrix, matrix->size) * each + (size_t)matrix->size * sizeof(size_t);
}

static inline ms_row ms_matrix_row(const ms_matrix *matrix, int32_t row) {
    size_t first = ms_matrix_offset(matrix, row);
    if (ms_matrix_is_dense(matrix))
        return (ms_row){matrix->size, matrix->column, matrix->value + first};
    return (ms_row){(int32_t)(matrix->start[row + 1] - first), matrix->column + first,
                    matrix->value + first};
}

/* On failure, each of these leaves its result empty and safe to release. */
/* Takes over size × size `values`, even on failure. NULL asks for zeros. */
ms_status ms_matrix_dense(int32_t size, double *values, ms_matrix *matrix, ms_context *context);
/* Zeroed arrays with room for `entries`, for the caller to fill. */
ms_status ms_matrix_sparse(int32_t size, size_t entries, ms_matrix *matrix, ms_context *context);
/* Sums repeats and drops zeros. With `mirror`, each edge also counts in the other direction. */
ms_status ms_matrix_from_edges(int32_t size, const ms_edge *edges, size_t count, bool mirror,
                               ms_matrix *matrix, ms_context *context);
ms_status ms_matrix_copy(const ms_matrix *matrix, ms_matrix *result, ms_context *context);
/* (A + Aᵀ)/2, in the storage of A. */
ms_status ms_matrix_symmetrized(const ms_matrix *matrix, ms_matrix *result, ms_context *context);
/* The rows and columns of the given distinct nodes, in the storage of the matrix. */
ms_status ms_matrix_induced(const ms_matrix *matrix, const int32_t *nodes, int32_t count,
                            ms_matrix *result, ms_context *context);
void ms_matrix_release(ms_matrix *matrix);

/* Changes the storage in place if need be, and drops any zeros from sparse rows. */
ms_status ms_matrix_store(ms_matrix *matrix, ms_storage storage, ms_context *context);
double ms_matrix_at(const ms_matrix *matrix, int32_t row, int32_t column);
size_t ms_matrix_nonzeros(const ms_matrix *matrix);
/* Gives back the room that a sparse matrix does not use. */
void ms_matrix_trim(ms_matrix *matrix);
/* Returns how many entries were not zero. A factor of 0 leaves zeros for ms_matrix_store. */
int32_t ms_matrix_scale_diagonal(ms_matrix *matrix, double factor);
/* A becomes (A + Aᵀ) · factor, or stays as it was on failure. */
ms_status ms_matrix_add_transpose(ms_matrix *matrix, double factor, ms_context *context);
void ms_transpose_square(double *values, size_t n);

typedef enum ms_symmetry {
    MS_SYMMETRIC,
    MS_NEARLY_SYMMETRIC,
    MS_UPPER_TRIANGLE,
    MS_LOWER_TRIANGLE,
    MS_ASYMMETRIC
} ms_symmetry;

/* Nearly symmetric means that no pair differs by more than `tolerance` times the largest magnitude
 * off the diagonal in either of its rows. */
ms_status ms_matrix_symmetry(const ms_matrix *matrix, double tolerance, ms_symmetry *symmetry,
                             ms_context *context);

#endif
