/* A header of several rows, such as pandas writes for a MultiIndex, or people for units. */
#include "io/sheet/sheet.h"

enum { MOST_LEVELS = 6 };

/* An outer level spans several columns: the first field that has the title before it, or 0. */
static size_t find_span(const ms_sheet *sheet) {
    const ms_cell *titles = sheet->rows->cells;
    for (size_t field = 2; field < sheet->width; field++)
        if (titles[field].length && ms_cells_equal(titles[field - 1], titles[field]))
            return field;
    return 0;
}

/* Whether a row has labels above all the columns that end in numbers, of which there are some.
 * Whole numbers are labels above fractions, if they divide a span. */
static bool has_labels_across(const ms_sheet *sheet, const ms_record *row, size_t span) {
    const ms_record *last = &sheet->rows[sheet->row_count - 1];
    bool divides = span && !ms_cells_equal(row->cells[span - 1], row->cells[span]);
    size_t labels = 0;
    for (size_t field = 1; field < sheet->width; field++) {
        ms_kinds below = {0};
        ms_kinds own = {0};
        ms_kinds_add(&below, ms_record_at(last, field), sheet->sample.commas);
        ms_kinds_add(&own, row->cells[field], sheet->sample.commas);
        if (!below.of[MS_NUMBER])
            continue;
        if (own.of[MS_NUMBER] && !(divides && own.digits && !below.digits))
            return false;
        labels += own.of[MS_WORD] + own.of[MS_NUMBER];
    }
    return labels > 1;
}

static bool is_dash(ms_cell cell) {
    return ms_cell_is(cell, "-");
}

/* The units below a row of titles may all be dashes. */
static bool has_only_dashes(const ms_sheet *sheet) {
    const ms_record *row = sheet->rows + 1;
    for (size_t field = 0; field < sheet->width; field++)
        if (row->cells[field].length && !is_dash(row->cells[field]))
            return false;
    return ms_kinds_of_record(sheet->rows, sheet->sample.commas).of[MS_WORD] == sheet->width;
}

/* Under its levels pandas writes the names of the index, and nothing else: how many, or 0. */
static size_t count_index_names(const ms_sheet *sheet, const ms_record *row) {
    size_t words = 0;
    while (ms_cell_kind(ms_record_at(row, words), sheet->sample.commas) == MS_WORD)
        words++;
    for (size_t field = words; field < row->count; field++)
        if (row->cells[field].length)
            return 0;
    return words + 1 < sheet->width ? words : 0;
}

/* The levels end with the last row of labels, or above the row that pandas leaves empty. */
static size_t count_levels(const ms_sheet *sheet) {
    const ms_record *rows = sheet->rows;
    size_t span = rows->count == sheet->width ? find_span(sheet) : 0;
    size_t count = 0;
    bool titled = true; /* each level so far begins with its name */
    for (size_t r = 0; r < MOST_LEVELS && r + 2 < sheet->row_count; r++) {
        if (rows[r].count != sheet->width || (r > 0 && rows[r].after_gap))
            break;
        titled &= ms_cell_kind(rows[r].cells[0], sheet->sample.commas) == MS_WORD;
        bool closed =
            rows[r + 1].line > rows[r].line + 1 || count_index_names(sheet, &rows[r + 1]) > 0;
        if ((r > 0 && has_labels_across(sheet, &rows[r], span)) || (closed && titled && span) ||
            (r == 1 && has_only_dashes(sheet)))
            count = r + 1;
        if (closed)
            break;
    }
    return count;
}

static ms_cell join_levels(ms_sheet *sheet, size_t field) {
    size_t size = MS_PADDING;
    for (size_t level = 0; level < sheet->level_count; level++)
        size += sheet->levels[level].cells[field].length + 1;
    char *text = MS_TAKE(&sheet->pool, text, size);
    uint32_t length = 0;
    for (size_t level = 0; text && level < sheet->level_count; level++) {
        ms_cell cell = sheet->levels[level].cells[field];
        if (level > 0 && is_dash(cell))
            continue;
        if (length && cell.length)
            text[length++] = '_';
        memcpy(text + length, cell.text, cell.length);
        length += cell.length;
    }
    return (ms_cell){text, length, false};
}

ms_status ms_sheet_find_levels(ms_sheet *sheet) {
    size_t count = sheet->width > 2 ? count_levels(sheet) : 0;
    if (count < 2)
        return MS_OK;
    sheet->levels = sheet->rows;
    sheet->level_count = count;
    const ms_record *index = &sheet->rows[count];
    sheet->index_levels = count_index_names(sheet, index);
    ms_cell *titles = MS_TAKE(&sheet->pool, titles, sheet->width);
    for (size_t field = 0; titles && field < sheet->width; field++)
        titles[field] =
            field < sheet->index_levels ? index->cells[field] : join_levels(sheet, field);
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(sheet->reader->context);
    size_t taken = count + (sheet->index_levels > 0);
    sheet->titles =
        (ms_record){.cells = titles, .count = sheet->width, .line = sheet->rows[taken - 1].line};
    sheet->rows += taken;
    sheet->row_count -= taken;
    ms_note(sheet->reader, "joined %zu rows of titles", count);
    return MS_OK;
}
