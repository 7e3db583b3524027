/* Dense and compressed matrices in an HDF5 file. */
#include "io/hdf5/cells.h"

#ifdef HAVE_HDF5
#include <stdlib.h>

#include "base/parallel.h"

static ms_status describe_sparse(ms_store *store, ms_stored_matrix *matrix) {
    const char *encoding = NULL;
    ms_item shape;
    MS_TRY(ms_item_word(store, &matrix->item, "encoding-type", &encoding));
    bool old = !*encoding;
    if (old)
        MS_TRY(ms_item_word(store, &matrix->item, "h5sparse_format", &encoding));
    MS_TRY(ms_item_attribute(store, &matrix->item, old ? "h5sparse_shape" : "shape", &shape));
    matrix->by_column = strncmp(encoding, "csc", 3) == 0;
    matrix->sparse = matrix->by_column || strncmp(encoding, "csr", 3) == 0;
    if (!matrix->sparse)
        return MS_OK;
    int64_t sizes[2] = {-1, -1};
    if (ms_item_count(&shape) == 2)
        MS_TRY(ms_item_read(store, &shape, MS_INT64, sizes));
    if (sizes[0] < 0 || sizes[1] < 0)
        return ms_item_refuse(store, &shape, "two sizes");
    matrix->rows = sizes[0];
    matrix->columns = sizes[1];
    return MS_OK;
}

ms_status ms_stored_matrix_open(ms_store *store, const ms_item *parent, const char *name,
                                ms_stored_matrix *matrix) {
    *matrix = (ms_stored_matrix){.rows = -1};
    MS_TRY(ms_item_open(store, parent, name, &matrix->item));
    if (matrix->item.kind == MS_ITEM_GROUP)
        return describe_sparse(store, matrix);
    if (ms_item_is_numeric(&matrix->item) && matrix->item.rank == 2) {
        matrix->rows = matrix->item.shape[0];
        matrix->columns = matrix->item.shape[1];
    }
    return MS_OK;
}

static ms_status check_size(ms_store *store, const ms_stored_matrix *matrix, double entries) {
    const double entry_bytes = 16; /* as it is read, and again as it is turned */
    return ms_check_size(&(ms_reader){.context = ms_store_context(store)}, (double)matrix->rows,
                         (double)matrix->columns, entry_bytes * entries);
}

static bool is_well_formed(const ms_sparse *table, size_t entries) {
    bool rises = table->start[0] == 0 && table->start[table->rows] == entries;
    for (int32_t i = 0; i < table->rows; i++)
        rises &= table->start[i] <= table->start[i + 1];
    int outside = 0;
#pragma omp simd reduction(| : outside)
    for (size_t k = 0; k < entries; k++)
        outside |= (uint32_t)table->column[k] >= (uint32_t)table->columns;
    return rises && !outside;
}

static ms_status open_vector(ms_store *store, const ms_stored_matrix *matrix, const char *name,
                             ms_item *item) {
    MS_TRY(ms_item_open(store, &matrix->item, name, item));
    return ms_item_is_numeric(item) && item->rank == 1
               ? MS_OK
               : ms_item_refuse(store, item, "a vector of numbers");
}

enum { ENTRIES_PER_JOB = 1 << 21, ENTRIES_PER_PAGE = 1024 };

typedef struct fresh_table {
    ms_sparse *table;
    size_t entries;
} fresh_table;

static ms_status touch_pages(void *data, int64_t job, int worker, ms_context *context) {
    (void)worker;
    const fresh_table *self = data;
    size_t end = MS_MIN((size_t)(job + 1) * ENTRIES_PER_JOB, self->entries);
    for (size_t k = (size_t)job * ENTRIES_PER_JOB; k < end; k += ENTRIES_PER_PAGE) {
        self->table->column[k] = 0;
        self->table->value[k] = 0;
    }
    return ms_check_cancelled(context);
}

/* The system takes longer to clear new pages than HDF5 to fill them, and threads can share that. */
static ms_status make_room(int32_t rows, int32_t columns, size_t entries, ms_sparse *table,
                           ms_context *context) {
    int64_t jobs = (int64_t)(entries / ENTRIES_PER_JOB) + 1;
    MS_TRY(ms_sparse_create(rows, columns, entries, table, context));
    return ms_parallel(touch_pages, &(fresh_table){table, entries}, jobs,
                       ms_workers(context, jobs, 0), NULL, context);
}

static ms_status read_compressed(ms_store *store, const ms_stored_matrix *matrix,
                                 ms_sparse *table) {
    ms_context *context = ms_store_context(store);
    ms_item data, indices, offsets;
    MS_TRY(open_vector(store, matrix, "data", &data));
    MS_TRY(open_vector(store, matrix, "indices", &indices));
    MS_TRY(open_vector(store, matrix, "indptr", &offsets));
    size_t entries = ms_item_count(&data);
    MS_TRY(check_size(store, matrix, (double)entries));
    int32_t rows = (int32_t)(matrix->by_column ? matrix->columns : matrix->rows);
    int32_t columns = (int32_t)(matrix->by_column ? matrix->rows : matrix->columns);
    if (ms_item_count(&indices) == entries && ms_item_count(&offsets) == (size_t)rows + 1) {
        MS_TRY(make_room(rows, columns, entries, table, context));
        MS_TRY(ms_item_read(store, &offsets, sizeof(size_t) == 8 ? MS_UINT64 : MS_UINT32,
                            table->start));
        MS_TRY(ms_item_read(store, &indices, MS_INT32, table->column));
        MS_TRY(ms_item_read(store, &data, MS_FLOAT32, table->value));
        if (is_well_formed(table, entries))
            return MS_OK;
    }
    return MS_REFUSE(context, 0,
                     "the sparse matrix %.200s is damaged: its parts do not fit its shape",
                     matrix->item.path);
}

/* A band of rows at a time, so that its zeros are never all in memory. */
static ms_status read_bands(ms_store *store, const ms_stored_matrix *matrix, int64_t band,
                            float *values, ms_sparse *table) {
    size_t width = (size_t)matrix->columns, count = 0, capacities[2] = {0};
    for (int64_t top = 0; top < matrix->rows; top += band) {
        size_t rows = (size_t)MS_MIN(band, matrix->rows - top);
        MS_TRY(check_size(store, matrix, (double)(count + rows * width)));
        MS_TRY(ms_item_read_rows(store, &matrix->item, top, (int64_t)rows, MS_FLOAT32, values));
        if (!MS_RESERVE(table->column, capacities[0], count + rows * width) ||
            !MS_RESERVE(table->value, capacities[1], count + rows * width))
            return MS_FAIL_MEMORY(ms_store_context(store));
        for (size_t i = 0; i < rows; i++) {
            for (size_t j = 0; j < width; j++) {
                table->column[count] = (int32_t)j;
                table->value[count] = values[i * width + j];
                count += values[i * width + j] != 0;
            }
            table->start[(size_t)top + i + 1] = count;
        }
    }
    return MS_OK;
}

ms_status ms_stored_matrix_entries(ms_store *store, const ms_stored_matrix *matrix,
                                   ms_sparse *table) {
    enum { BAND_CELLS = 1 << 20 };
    ms_context *context = ms_store_context(store);
    if (matrix->sparse)
        return read_compressed(store, matrix, table);
    /* Whole chunks, or HDF5 would inflate each of them again and again. */
    int64_t chunk = MS_MIN(matrix->item.band, MS_MAX(matrix->rows, 1));
    int64_t band = chunk * (BAND_CELLS / MS_MAX(chunk * matrix->columns, 1) + 1);
    MS_TRY(check_size(store, matrix, (double)band * (double)matrix->columns));
    MS_TRY(ms_sparse_create((int32_t)matrix->rows, (int32_t)matrix->columns, 0, table, context));
    float *values = ms_allocate((size_t)(band * matrix->columns), sizeof *values);
    ms_status status =
        values ? read_bands(store, matrix, band, values, table) : MS_FAIL_MEMORY(context);
    free(values);
    return status;
}

static ms_status read_arcs(ms_store *store, const ms_stored_matrix *matrix, ms_sparse *table,
                           ms_reader *reader) {
    ms_arcs *arcs = &reader->content.arcs;
    ms_item data;
    MS_TRY(read_compressed(store, matrix, table));
    MS_TRY(open_vector(store, matrix, "data", &data));
    size_t count = ms_item_count(&data);
    MS_TRY(ms_begin_entries(reader, (double)matrix->rows, (double)matrix->columns, (double)count));
    if (!ms_arcs_reserve(arcs, count, true))
        return MS_FAIL_MEMORY(reader->context);
    for (int32_t i = 0; i < table->rows; i++)
        for (size_t k = table->start[i]; k < table->start[i + 1]; k++)
            arcs->ends[k] =
                matrix->by_column ? ms_arc(table->column[k], i) : ms_arc(i, table->column[k]);
    arcs->count = count;
    return ms_item_read(store, &data, MS_FLOAT64, arcs->weights);
}

ms_status ms_stored_matrix_read(ms_store *store, const ms_stored_matrix *matrix,
                                ms_reader *reader) {
    ms_content *content = &reader->content;
    if (matrix->sparse) {
        ms_sparse table = {0};
        ms_status status = read_arcs(store, matrix, &table, reader);
        ms_sparse_release(&table);
        return status;
    }
    MS_TRY(check_size(store, matrix, (double)ms_item_count(&matrix->item)));
    content->layout = MS_GRID;
    content->rows = (int32_t)matrix->rows;
    content->columns = (int32_t)matrix->columns;
    content->values = ms_allocate(ms_item_count(&matrix->item), sizeof *content->values);
    return content->values ? ms_item_read(store, &matrix->item, MS_FLOAT64, content->values)
                           : MS_FAIL_MEMORY(reader->context);
}
#endif
