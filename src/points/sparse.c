#include "points/sparse.h"

#include <stdlib.h>
#include <string.h>

#include <modscope/support.h>

ms_status ms_sparse_create(int32_t rows, int32_t columns, size_t entries, ms_sparse *table,
                           ms_context *context) {
    *table = (ms_sparse){rows, columns, ms_allocate((size_t)rows + 1, sizeof *table->start),
                         ms_allocate(entries, sizeof *table->column),
                         ms_allocate(entries, sizeof *table->value)};
    return table->start && table->column && table->value ? MS_OK : MS_FAIL_MEMORY(context);
}

void ms_sparse_release(ms_sparse *table) {
    free(table->start);
    free(table->column);
    free(table->value);
    *table = (ms_sparse){0};
}

ms_status ms_sparse_transposed(const ms_sparse *table, ms_sparse *result, ms_context *context) {
    size_t entries = ms_sparse_entries(table);
    MS_TRY(ms_sparse_create(table->columns, table->rows, entries, result, context));
    size_t *end = result->start;
    for (size_t k = 0; k < entries; k++)
        end[table->column[k]]++;
    for (int32_t j = 0; j < table->columns; j++)
        end[j + 1] += end[j];
    for (int32_t i = table->rows - 1; i >= 0; i--)
        for (size_t k = table->start[i]; k < table->start[i + 1]; k++) {
            size_t place = --end[table->column[k]];
            result->column[place] = i;
            result->value[place] = table->value[k];
        }
    return MS_OK;
}

ms_status ms_sparse_of_rows(const ms_sparse *table, const int32_t *rows, int32_t count,
                            ms_sparse *result, ms_context *context) {
    size_t entries = 0;
    for (int32_t i = 0; i < count; i++)
        entries += table->start[rows[i] + 1] - table->start[rows[i]];
    MS_TRY(ms_sparse_create(count, table->columns, entries, result, context));
    for (int32_t i = 0; i < count; i++) {
        size_t from = table->start[rows[i]], length = table->start[rows[i] + 1] - from;
        memcpy(result->column + result->start[i], table->column + from, length * sizeof(int32_t));
        memcpy(result->value + result->start[i], table->value + from, length * sizeof(float));
        result->start[i + 1] = result->start[i] + length;
    }
    return MS_OK;
}

ms_status ms_sparse_of_columns(const ms_sparse *table, const int32_t *columns, int32_t count,
                               ms_sparse *result, ms_context *context) {
    ms_sparse turned = {0}, chosen = {0};
    *result = (ms_sparse){0};
    ms_status status = ms_sparse_transposed(table, &turned, context);
    if (status == MS_OK)
        status = ms_sparse_of_rows(&turned, columns, count, &chosen, context);
    ms_sparse_release(&turned);
    if (status == MS_OK)
        status = ms_sparse_transposed(&chosen, result, context);
    ms_sparse_release(&chosen);
    return status;
}
