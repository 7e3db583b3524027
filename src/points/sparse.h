/* A table that is mostly zeros, such as the counts of genes in cells. */
#ifndef MS_POINTS_SPARSE_H
#define MS_POINTS_SPARSE_H

#include <modscope/base.h>

/* Compressed rows, in single precision: such tables are the largest that are read, and their
 * sources hold no more. Start from {0}. The arrays come from malloc. */
typedef struct ms_sparse {
    int32_t rows, columns;
    size_t *start; /* rows + 1 offsets into the other two */
    int32_t *column;
    float *value;
} ms_sparse;

static inline size_t ms_sparse_entries(const ms_sparse *table) {
    return table->start ? table->start[table->rows] : 0;
}

/* Release the result of each of these, even on failure. */
/* Zeroed arrays with room for `entries`, for the caller to fill. */
ms_status ms_sparse_create(int32_t rows, int32_t columns, size_t entries, ms_sparse *table,
                           ms_context *context);
/* The columns of each row of the result rise, whatever their order in the table. */
ms_status ms_sparse_transposed(const ms_sparse *table, ms_sparse *result, ms_context *context);
/* The given rows, in the order given. */
ms_status ms_sparse_of_rows(const ms_sparse *table, const int32_t *rows, int32_t count,
                            ms_sparse *result, ms_context *context);
/* Likewise for columns. */
ms_status ms_sparse_of_columns(const ms_sparse *table, const int32_t *columns, int32_t count,
                               ms_sparse *result, ms_context *context);
void ms_sparse_release(ms_sparse *table);

/* After a failure of these two, the table is fit only to be released. */
ms_status ms_sparse_transpose(ms_sparse *table, ms_context *context);
/* Sorts each row by column, sums repeats and drops zeros. */
ms_status ms_sparse_tidy(ms_sparse *table, ms_context *context);

#endif
