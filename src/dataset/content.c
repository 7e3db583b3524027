/* Changes of a content's shape, which its meaning does not depend on. */
#include <math.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "dataset/reader.h"

ms_status ms_begin_entries(ms_reader *reader, double rows, double columns, double entries) {
    MS_TRY(ms_check_size(reader, rows, columns, 24 * (rows + columns) + 16 * entries));
    reader->content.layout = MS_ENTRIES;
    reader->content.rows = (int32_t)rows;
    reader->content.columns = (int32_t)columns;
    return MS_OK;
}

ms_status ms_transpose_grid(ms_reader *reader) {
    enum { TILE = 32 };
    ms_content *content = &reader->content;
    size_t rows = (size_t)content->rows;
    size_t columns = (size_t)content->columns;
    if (content->layout == MS_ENTRIES) {
        uint64_t *ends = content->arcs.ends;
        for (size_t k = 0; k < content->arcs.count; k++)
            ends[k] = ms_arc(ms_arc_to(ends[k]), ms_arc_from(ends[k]));
        return MS_OK;
    }
    if (rows == columns) {
        ms_transpose_square(content->values, rows);
        return MS_OK;
    }
    double *turned = ms_allocate(rows * columns, sizeof *turned);
    if (!turned)
        return MS_FAIL_MEMORY(reader->context);
    for (size_t top = 0; top < rows; top += TILE)
        for (size_t j = 0; j < columns; j++)
            for (size_t i = top; i < rows && i < top + TILE; i++)
                turned[j * rows + i] = content->values[i * columns + j];
    free(content->values);
    content->values = turned;
    content->rows = (int32_t)columns;
    content->columns = (int32_t)rows;
    return MS_OK;
}

ms_status ms_entries_to_grid(ms_reader *reader) {
    ms_content *content = &reader->content;
    size_t columns = (size_t)content->columns;
    MS_TRY(ms_check_size(reader, content->rows, content->columns,
                         8.0 * content->rows * content->columns));
    free(content->values);
    content->values = ms_allocate((size_t)content->rows * columns, sizeof *content->values);
    if (!content->values)
        return MS_FAIL_MEMORY(reader->context);
    for (size_t k = 0; k < content->arcs.count; k++) {
        size_t i = (size_t)ms_arc_from(content->arcs.ends[k]);
        size_t j = (size_t)ms_arc_to(content->arcs.ends[k]);
        content->values[i * columns + j] += ms_arc_weight(&content->arcs, k);
        if (content->one_triangle)
            content->values[j * columns + i] = content->values[i * columns + j];
    }
    ms_arcs_release(&content->arcs);
    content->layout = MS_GRID;
    content->one_triangle = false;
    return MS_OK;
}

/* Whether the n × n values, in rows `width` apart, are symmetric or have a constant diagonal. */
static bool is_like_matrix(const double *values, size_t n, size_t width) {
    bool constant_diagonal = true;
    bool symmetric = true;
    for (size_t i = 0; i < n && (constant_diagonal || symmetric); i++) {
        constant_diagonal &= values[i * width + i] == values[0] || isnan(values[i * width + i]);
        for (size_t j = 0; symmetric && j < i; j++)
            symmetric = !islessgreater(values[i * width + j], values[j * width + i]);
    }
    return constant_diagonal || symmetric;
}

ms_status ms_take_leading_ids(ms_reader *reader) {
    ms_content *content = &reader->content;
    size_t n = (size_t)MS_MIN(content->rows, content->columns);
    size_t width = (size_t)content->columns;
    bool on_top = content->rows > content->columns;
    if (content->layout != MS_GRID || abs(content->rows - content->columns) != 1 || n < 4 ||
        content->row_names || content->column_names)
        return MS_OK;
    size_t stride = on_top ? 1 : width;
    size_t skipped = on_top ? width : 1;
    for (size_t i = 0; i < n; i++)
        if (!ms_is_id(content->values[i * stride]))
            return MS_OK;
    if (!is_like_matrix(content->values + skipped, n, width))
        return MS_OK;
    content->row_names = ms_names_new();
    for (size_t i = 0; i < n; i++)
        if (!content->row_names ||
            !ms_names_append_integer(content->row_names, (uint64_t)content->values[i * stride]))
            return MS_FAIL_MEMORY(reader->context);
    MS_TRY(ms_keep_distinct_names(reader, on_top ? "the first row" : "the first column"));
    if (!content->row_names)
        return MS_OK;
    for (size_t i = 0; i < n; i++)
        memmove(content->values + i * n, content->values + skipped + i * width, n * sizeof(double));
    if (content->lines && on_top)
        memmove(content->lines, content->lines + 1, n * sizeof *content->lines);
    if (content->fields && !on_top)
        memmove(content->fields, content->fields + 1, n * sizeof *content->fields);
    content->rows = content->columns = (int32_t)n;
    return MS_OK;
}

ms_status ms_keep_distinct_names(ms_reader *reader, const char *origin) {
    ms_names **names = &reader->content.row_names;
    int32_t repeats = ms_names_index(*names, NULL);
    if (repeats < 0)
        return MS_FAIL_MEMORY(reader->context);
    if (repeats == 0 && ms_names_find(*names, "") < 0) {
        ms_detail(reader, "names from %s", origin);
    } else {
        ms_names_free(*names);
        *names = NULL;
    }
    return MS_OK;
}
