#include "points/sparse.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"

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

/* Each band of rows counts its entries in every column, and so knows where to put them. Values and
 * rows are put in separate passes: each then writes to half as many cache lines, and the second can
 * use the memory that the first has done with. */
typedef struct transposition {
    ms_sparse table;
    ms_sparse *result;
    int bands;
    size_t *next; /* bands × columns */
} transposition;

static int32_t band_top(const transposition *self, int64_t band) {
    return (int32_t)(band * self->table.rows / self->bands);
}

static ms_status count_band(void *data, int64_t band, int worker, ms_context *context) {
    (void)worker;
    const transposition *self = data;
    size_t *counts = self->next + band * self->table.columns;
    size_t end = self->table.start[band_top(self, band + 1)];
    for (size_t k = self->table.start[band_top(self, band)]; k < end; k++)
        counts[self->table.column[k]]++;
    return ms_check_cancelled(context);
}

static ms_status place_values(void *data, int64_t band, int worker, ms_context *context) {
    (void)worker;
    const transposition *self = data;
    const ms_sparse table = self->table;
    size_t *next = self->next + band * table.columns, end = table.start[band_top(self, band + 1)];
    float *values = self->result->value;
    for (size_t k = table.start[band_top(self, band)]; k < end; k++)
        values[next[table.column[k]]++] = table.value[k];
    return ms_check_cancelled(context);
}

/* Back over the places that the values took. */
static ms_status place_rows(void *data, int64_t band, int worker, ms_context *context) {
    (void)worker;
    const transposition *self = data;
    const ms_sparse table = self->table;
    size_t *next = self->next + band * table.columns;
    int32_t *rows = self->result->column;
    for (int32_t i = band_top(self, band + 1), top = band_top(self, band); i-- > top;)
        for (size_t k = table.start[i], end = table.start[i + 1]; k < end; k++)
            rows[--next[table.column[k]]] = i;
    return ms_check_cancelled(context);
}

static ms_status run_passes(transposition *self, ms_context *context) {
    size_t columns = (size_t)self->table.columns, place = 0;
    MS_TRY(ms_parallel(count_band, self, self->bands, self->bands, NULL, context));
    for (size_t j = 0; j < columns; j++) {
        for (size_t band = 0; band < (size_t)self->bands; band++) {
            size_t count = self->next[band * columns + j];
            self->next[band * columns + j] = place;
            place += count;
        }
        self->result->start[j + 1] = place;
    }
    MS_TRY(ms_parallel(place_values, self, self->bands, self->bands, NULL, context));
    return ms_parallel(place_rows, self, self->bands, self->bands, NULL, context);
}

/* The result takes over `column`, which may be the table's values. */
static ms_status transpose(ms_sparse table, int32_t *column, ms_sparse *result,
                           ms_context *context) {
    enum { ENTRIES_PER_BAND = 1 << 16 };
    size_t entries = ms_sparse_entries(&table), bytes = (size_t)table.columns * sizeof(size_t);
    *result = (ms_sparse){table.columns, table.rows,
                          ms_allocate((size_t)table.columns + 1, sizeof *result->start), NULL,
                          ms_allocate(entries, sizeof *result->value)};
    result->column = column;
    int bands = ms_workers(context, (int64_t)(entries / ENTRIES_PER_BAND) + 1, bytes);
    transposition self = {table, result, bands, ms_allocate((size_t)bands, bytes)};
    ms_status status = self.next && result->start && column && result->value
                           ? run_passes(&self, context)
                           : MS_FAIL_MEMORY(context);
    free(self.next);
    return status;
}

ms_status ms_sparse_transposed(const ms_sparse *table, ms_sparse *result, ms_context *context) {
    return transpose(*table, ms_allocate(ms_sparse_entries(table), sizeof(int32_t)), result,
                     context);
}

ms_status ms_sparse_transpose(ms_sparse *table, ms_context *context) {
    _Static_assert(sizeof *table->value == sizeof *table->column, "either fits the other's memory");
    ms_sparse old = *table;
    ms_status status = transpose(old, (void *)old.value, table, context);
    free(old.start);
    free(old.column);
    return status;
}

typedef struct disorder {
    int unsorted, repeats, zeros;
} disorder;

MS_VECTORIZED static disorder find_disorder(const ms_sparse *table) {
    int unsorted = 0, repeats = 0, zeros = 0;
    const int32_t *column = table->column;
    for (int32_t i = 0; i < table->rows; i++) {
        size_t first = table->start[i], end = table->start[i + 1];
        zeros |= first < end && table->value[first] == 0;
#pragma omp simd reduction(| : unsorted, repeats, zeros)
        for (size_t k = first + 1; k < end; k++) {
            unsorted |= column[k] < column[k - 1];
            repeats |= column[k] == column[k - 1];
            zeros |= table->value[k] == 0;
        }
    }
    return (disorder){unsorted, repeats, zeros};
}

ms_status ms_sparse_tidy(ms_sparse *table, ms_context *context) {
    disorder found = find_disorder(table);
    if (!found.unsorted && !found.repeats && !found.zeros)
        return MS_OK;
    for (int turn = 0; found.unsorted && turn < 2; turn++)
        MS_TRY(ms_sparse_transpose(table, context));
    size_t k = 0, kept = 0;
    for (int32_t i = 0; i < table->rows; i++) {
        for (size_t end = table->start[i + 1]; k < end;) {
            int32_t column = table->column[k];
            float sum = 0;
            while (k < end && table->column[k] == column)
                sum += table->value[k++];
            table->column[kept] = column;
            table->value[kept] = sum;
            kept += sum != 0;
        }
        table->start[i + 1] = kept;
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
