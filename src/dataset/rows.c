#include "dataset/rows.h"

#include <modscope/support.h>

/* An entry takes twice the room of a cell, so entries give way well before they would be larger. */
enum { WIDE = 500, SPARSE_SHARE = 5 };

ms_rows ms_rows_begin(ms_reader *reader, size_t width, size_t expected) {
    const ms_load_options *options = reader->options;
    bool matrix = (options->as == MS_AS_DETECTED || options->as == MS_AS_MATRIX) &&
                  !ms_asks_for_points(options) && (expected == 0 || expected == width);
    reader->content.layout = matrix && width >= WIDE ? MS_ENTRIES : MS_GRID;
    reader->content.rows = 0;
    reader->content.columns = (int32_t)width;
    return (ms_rows){reader, width, expected, 0};
}

ms_status ms_rows_next(ms_rows *rows, double **values) {
    ms_content *content = &rows->reader->content;
    bool dense = content->layout == MS_GRID;
    size_t count = (size_t)content->rows;
    size_t held = dense ? count * rows->width : 0;
    size_t needed = dense ? MS_MAX(count + 1, rows->expected) * rows->width : rows->width;
    if (needed > rows->capacity || count == MS_MAX_NODES)
        MS_TRY(ms_check_size(rows->reader, (double)MS_MAX(count + 1, rows->expected),
                             (double)rows->width, 8.0 * (double)needed));
    if (!MS_RESERVE(content->values, rows->capacity, MS_MAX(needed, 1)))
        return MS_FAIL_MEMORY(rows->reader->context);
    *values = content->values + held;
    return MS_OK;
}

static ms_status turn_dense(ms_rows *rows) {
    ms_content *content = &rows->reader->content;
    rows->capacity = (size_t)content->rows * rows->width;
    return ms_entries_to_grid(rows->reader);
}

ms_status ms_rows_keep(ms_rows *rows) {
    ms_content *content = &rows->reader->content;
    int32_t row = content->rows++;
    if (content->layout == MS_GRID)
        return MS_OK;
    for (int32_t j = 0; j < content->columns; j++)
        if (content->values[j] != 0 &&
            !ms_arcs_add(&content->arcs, ms_arc(row, j), content->values[j]))
            return MS_FAIL_MEMORY(rows->reader->context);
    /* The first rows may be hubs, so they are not judged alone. */
    size_t cells = (size_t)MS_MAX(content->rows, WIDE / 10) * rows->width;
    return content->arcs.count > cells / SPARSE_SHARE ? turn_dense(rows) : MS_OK;
}

ms_status ms_rows_finish(ms_rows *rows, bool may_be_sparse) {
    const ms_content *content = &rows->reader->content;
    bool stays = content->layout == MS_GRID || (may_be_sparse && content->rows == content->columns);
    return stays ? MS_OK : turn_dense(rows);
}
