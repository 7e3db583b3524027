/* The rows of a sheet as a grid of numbers, with any names beside it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "dataset/rows.h"
#include "io/sheet/roles.h"

typedef struct grid_reading {
    const ms_sheet_roles *roles;
    ms_sheet *sheet;
    ms_content *content;
    size_t name_field;
    size_t label_field; /* where a row of totals says so */
    size_t *fields;     /* those read as numbers */
    bool *filled;       /* for each of them: in the header or some row */
    size_t width;
    size_t *annotated; /* the fields of the annotations */
    int32_t annotation_count;
    bool called_total[2]; /* the first row, and the last so far */
    ms_rows rows;
    size_t line_capacity;
    size_t used, capacity;            /* of the values of a triangle */
    size_t first_length, last_length; /* of the rows of a triangle */
    size_t filled_rows;               /* up to the last that is not empty */
} grid_reading;

static ms_status choose_fields(grid_reading *grid) {
    ms_sheet *sheet = grid->sheet;
    MS_TAKE(&sheet->pool, grid->fields, sheet->width);
    MS_TAKE(&sheet->pool, grid->filled, sheet->width);
    MS_TAKE(&sheet->pool, grid->annotated, sheet->width);
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(sheet->reader->context);
    for (size_t field = 0; field < sheet->width; field++)
        if (grid->roles->of[field] == MS_ROLE_FEATURE) {
            grid->filled[grid->width] = ms_sheet_title(sheet, field).length > 0;
            grid->fields[grid->width++] = field;
        } else if (grid->roles->of[field] == MS_ROLE_ANNOTATION) {
            grid->annotated[grid->annotation_count++] = field;
            MS_TRY(ms_sheet_add_annotation(sheet, field, ms_sheet_title(sheet, field)));
        }
    return MS_OK;
}

/* A row or column that is empty and has no name is still a node, in a matrix that leaves its
 * diagonal blank. */
static bool has_blank_diagonal(const grid_reading *grid) {
    const ms_sheet *sheet = grid->sheet;
    if ((sheet->titles.cells && grid->name_field != MS_NO_FIELD) || sheet->step)
        return false;
    for (size_t r = 0; r < sheet->row_count; r++) {
        size_t place = (size_t)(sheet->rows[r].line - sheet->first_line);
        if (place < grid->width && ms_record_at(&sheet->rows[r], grid->fields[place]).length)
            return false;
    }
    return sheet->rows->line - sheet->first_line < (int64_t)grid->width;
}

static ms_status read_values(grid_reading *grid) {
    double *values = NULL;
    MS_TRY(ms_rows_next(&grid->rows, &values));
    ms_commas commas = grid->sheet->sample.commas;
    for (size_t c = 0; c < grid->width; c++) {
        ms_kind kind = ms_split_read(&grid->sheet->splitter, grid->fields[c], commas, &values[c]);
        if (kind == MS_WORD)
            return ms_sheet_refuse_word(grid->sheet, grid->fields[c],
                                        grid->roles->shape == MS_SHAPE_FEATURES ? "annotate" : NULL,
                                        NULL);
        grid->filled[c] |= kind != MS_EMPTY;
    }
    return ms_rows_keep(&grid->rows);
}

static ms_status read_ragged(grid_reading *grid, const ms_record *record) {
    const ms_sheet *sheet = grid->sheet;
    size_t names = grid->name_field != MS_NO_FIELD;
    size_t length = record->count - names;
    length -= length > 0 && record->cells[record->count - 1].length == 0;
    if (grid->content->rows == 0)
        grid->first_length = length;
    else if (length - grid->last_length != (size_t)sheet->step)
        return MS_REFUSE(sheet->reader->context, record->line,
                         "found %lld value%s in a triangle whose last row had %zu",
                         MS_PLURAL(length), grid->last_length);
    grid->last_length = length;
    if (!MS_RESERVE(grid->content->values, grid->capacity, grid->used + length + 1))
        return MS_FAIL_MEMORY(sheet->reader->context);
    double *values = grid->content->values + grid->used;
    grid->used += length;
    grid->content->rows++;
    for (size_t c = 0; c < length; c++)
        if (ms_cell_read(record->cells[c + names], sheet->sample.commas, &values[c]) == MS_WORD)
            return ms_sheet_refuse_word(sheet, c + names, NULL, NULL);
    return MS_OK;
}

static ms_status read_row(grid_reading *grid, const ms_record *record) {
    ms_reader *reader = grid->sheet->reader;
    ms_content *content = grid->content;
    size_t rows = (size_t)content->rows;
    if (!MS_RESERVE(content->lines, grid->line_capacity, rows + 1))
        return MS_FAIL_MEMORY(reader->context);
    if (grid->name_field != MS_NO_FIELD)
        MS_TRY(ms_add_name(reader, &content->row_names, ms_record_at(record, grid->name_field),
                           record->line));
    for (int32_t a = 0; a < grid->annotation_count; a++)
        if (!ms_builder_put_text(content->annotations, a, content->rows,
                                 ms_record_at(record, grid->annotated[a])))
            return MS_FAIL_MEMORY(reader->context);
    grid->called_total[rows > 0] = ms_is_total_title(ms_record_at(record, grid->label_field));
    content->lines[rows] = record->line;
    MS_TRY(grid->sheet->step ? read_ragged(grid, record) : read_values(grid));
    if (!ms_record_is_empty(record))
        grid->filled_rows = (size_t)content->rows;
    return MS_OK;
}

/* Keeps the columns that are filled, or as many as make a square of blank zeros. */
static ms_status finish_rectangle(grid_reading *grid) {
    ms_sheet *sheet = grid->sheet;
    ms_content *content = grid->content;
    MS_TRY(ms_rows_finish(&grid->rows,
                          !memchr(grid->filled, false, grid->width) && !sheet->keep_empty_rows));
    content->columns = 0;
    size_t side = grid->filled_rows;
    for (size_t c = 0; c < grid->width; c++)
        side = grid->filled[c] ? MS_MAX(side, c + 1) : side;
    size_t least = MS_MIN((size_t)content->rows, grid->width);
    if (sheet->keep_empty_rows && side <= least) {
        content->rows = (int32_t)((size_t)content->rows == grid->width ? least : side);
        for (size_t c = 0; c < grid->width; c++)
            grid->filled[c] = c < (size_t)content->rows;
        if (content->row_names)
            content->row_names->count = content->rows;
    }
    content->fields = ms_allocate(grid->width, sizeof *content->fields);
    if (!content->fields)
        return MS_FAIL_MEMORY(sheet->reader->context);
    for (size_t c = 0; c < grid->width; c++)
        if (grid->filled[c]) {
            content->fields[content->columns++] = (int32_t)grid->fields[c] + 1;
            if (sheet->titles.cells)
                MS_TRY(ms_add_name(sheet->reader, &content->column_names,
                                   ms_sheet_title(sheet, grid->fields[c]), sheet->titles.line));
        }
    double *kept = content->values;
    for (size_t r = 0; (size_t)content->columns < grid->width && r < (size_t)content->rows; r++)
        for (size_t c = 0; c < grid->width; c++)
            if (grid->filled[c])
                *kept++ = content->values[r * grid->width + c];
    return MS_OK;
}

static size_t triangular(size_t n) {
    return n * (n + 1) / 2;
}

/* A diagonal is constant, or else bounds the values as variances bound covariances. */
static bool shows_diagonal(const double *values, size_t n, bool lower) {
    bool constant = true;
    bool bounds = true;
    for (size_t i = 0; i < n; i++) {
        size_t own = lower ? triangular(i + 1) - 1 : triangular(n) - triangular(n - i);
        constant &= values[own] == values[0] || (isnan(values[own]) && isnan(values[0]));
        for (size_t j = 0; j < i; j++) {
            size_t other = lower ? triangular(j + 1) - 1 : triangular(n) - triangular(n - j);
            double value = values[lower ? triangular(i) + j : other + i - j];
            bounds &= value * value < values[own] * values[other];
        }
    }
    return constant || bounds;
}

/* Spreads the rows over a square, from the last one back, so that none is overwritten. */
static void spread(double *values, size_t n, size_t longest, bool lower) {
    size_t end = triangular(longest);
    for (size_t i = n; i-- > 0;) {
        size_t length = (lower ? i + 1 : n - i) - (n - longest);
        size_t first = lower ? 0 : n - length;
        end -= length;
        memmove(values + i * n + first, values + end, length * sizeof *values);
        for (size_t j = 0; j < n; j++)
            if (j < first || j >= first + length)
                values[i * n + j] = 0;
    }
}

static ms_status finish_triangle(grid_reading *grid) {
    ms_sheet *sheet = grid->sheet;
    ms_content *content = grid->content;
    bool lower = sheet->step > 0;
    size_t longest = lower ? grid->last_length : grid->first_length;
    if ((lower ? grid->first_length : grid->last_length) > 1)
        return MS_REFUSE(sheet->reader->context, content->lines[1],
                         "the rows differ in length, and do not make a whole triangle");
    size_t corner = sheet->titles.count && !sheet->titles.cells[0].length;
    size_t titles = sheet->titles.count - corner;
    /* The names say whether the diagonal is there, or else the values do. */
    size_t n = content->row_names ? (size_t)content->rows : titles;
    if (!content->row_names && titles != longest && titles != longest + 1)
        n = longest + !shows_diagonal(content->values, longest, lower);
    MS_TRY(ms_check_size(sheet->reader, (double)n, (double)n, 8.0 * (double)(n * n)));
    if (!MS_RESERVE(content->values, grid->capacity, n * n))
        return MS_FAIL_MEMORY(sheet->reader->context);
    spread(content->values, n, longest, lower);
    for (size_t i = 0; !content->row_names && titles == n && i < n; i++)
        MS_TRY(ms_add_name(sheet->reader, &content->column_names, sheet->titles.cells[corner + i],
                           sheet->titles.line));
    ms_detail(sheet->reader, "a triangle %s its diagonal", n == longest ? "with" : "without");
    if (n != (size_t)content->rows) {
        free(content->lines);
        content->lines = NULL;
    }
    content->rows = content->columns = (int32_t)n;
    return MS_OK;
}

/* Each row of a header of several describes the columns. */
static ms_status annotate_columns(const ms_sheet *sheet) {
    ms_content *content = &sheet->reader->content;
    bool put = true;
    for (size_t level = 0; put && level < sheet->level_count; level++) {
        const ms_record *row = &sheet->levels[level];
        char numbered[2 * MS_NUMBER_SIZE];
        snprintf(numbered, sizeof numbered, "level_%zu", level + 1);
        bool titled = content->fields[0] > 1 && row->cells[0].length;
        put = ms_builder_add(&content->column_annotations,
                             titled ? row->cells[0] : ms_cell_of(numbered),
                             MS_ANNOTATION_INFERRED) >= 0;
        for (int32_t c = 0; put && c < content->columns; c++)
            put = ms_builder_put_text(content->column_annotations, (int32_t)level, c,
                                      row->cells[content->fields[c] - 1]);
    }
    return put ? MS_OK : MS_FAIL_MEMORY(sheet->reader->context);
}

ms_status ms_sheet_read_grid(const ms_sheet_roles *roles) {
    ms_sheet *sheet = roles->sheet;
    ms_reader *reader = sheet->reader;
    grid_reading grid = {
        .roles = roles, .sheet = sheet, .content = &reader->content, .name_field = roles->name};
    grid.label_field = roles->name == MS_NO_FIELD ? sheet->used[0] : roles->name;
    MS_TRY(choose_fields(&grid));
    if (!sheet->step)
        grid.rows = ms_rows_begin(reader, grid.width, 0);
    sheet->keep_empty_rows = has_blank_diagonal(&grid);
    sheet->splitter.decimal_mark = ms_decimal_mark(sheet->sample.commas);
    for (;;) {
        MS_TRY(ms_sheet_next(sheet));
        if (!sheet->splitter.record.line)
            break;
        MS_TRY(read_row(&grid, &sheet->splitter.record));
    }
    MS_TRY(sheet->step ? finish_triangle(&grid) : finish_rectangle(&grid));
    if (grid.content->columns == 0)
        return ms_offer_readings(
            MS_REFUSE(reader->context, sheet->rows->line,
                      "found no column of numbers; for an edge list, use `as=edges`"),
            sheet->used_count > 1 ? "edges" : "", reader->context);
    MS_TRY(annotate_columns(sheet));
    MS_TRY(ms_drop_total_row(reader, grid.called_total));
    bool across = grid.content->column_names != NULL;
    if (grid.name_field == MS_NO_FIELD)
        ms_detail(reader, across ? "a header" : "no header");
    else
        ms_detail(reader, "%snames in column %zu", across ? "a header, " : "", grid.name_field + 1);
    return MS_OK;
}
