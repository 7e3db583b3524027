/* Turns a list of edges into sorted sparse rows. */
#include <stdlib.h>

#include "base/context.h"
#include "base/memory.h"
#include "graph/matrix.h"

/* Turns the row lengths in start[1..size] into starts, one place late: placing each entry at
 * start[row + 1]++ then leaves the array right. */
static void lengths_to_cursors(ms_matrix *matrix) {
    size_t total = 0;
    for (int32_t i = 1; i <= matrix->size; i++) {
        size_t length = matrix->start[i];
        matrix->start[i] = total;
        total += length;
    }
}

static void place(ms_matrix *matrix, int32_t row, int32_t column, double value) {
    size_t at = matrix->start[row + 1]++;
    matrix->column[at] = column;
    matrix->value[at] = value;
}

static void sum_repeats(ms_matrix *matrix) {
    size_t kept = 0;
    for (int32_t i = 0; i < matrix->size; i++) {
        size_t k = matrix->start[i];
        size_t end = matrix->start[i + 1];
        matrix->start[i] = kept;
        while (k < end) {
            int32_t column = matrix->column[k];
            double sum = 0;
            while (k < end && matrix->column[k] == column)
                sum += matrix->value[k++];
            matrix->column[kept] = column;
            matrix->value[kept] = sum;
            kept += sum != 0;
        }
    }
    matrix->start[matrix->size] = kept;
}

ms_status ms_matrix_from_edges(int32_t size, const ms_edge *edges, size_t count, bool mirror,
                               ms_matrix *matrix, ms_context *context) {
    /* Two stable counting sorts, by column and then by row. */
    *matrix = (ms_matrix){0};
    size_t entries = mirror ? 2 * count : count;
    ms_matrix columns;
    MS_TRY(ms_matrix_sparse(size, entries, &columns, context));
    ms_status status = ms_matrix_sparse(size, entries, matrix, context);
    if (status == MS_OK) {
        for (size_t k = 0; k < count; k++) {
            columns.start[edges[k].to + 1]++;
            matrix->start[edges[k].from + 1]++;
            columns.start[edges[k].from + 1] += mirror;
            matrix->start[edges[k].to + 1] += mirror;
        }
        lengths_to_cursors(&columns);
        lengths_to_cursors(matrix);
        for (size_t k = 0; k < count; k++) {
            place(&columns, edges[k].to, edges[k].from, edges[k].weight);
            if (mirror)
                place(&columns, edges[k].from, edges[k].to, edges[k].weight);
        }
        for (int32_t j = 0; j < size; j++)
            for (size_t k = columns.start[j]; k < columns.start[j + 1]; k++)
                place(matrix, columns.column[k], j, columns.value[k]);
        sum_repeats(matrix);
    }
    ms_matrix_release(&columns);
    return status;
}
