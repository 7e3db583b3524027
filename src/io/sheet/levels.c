/* A header of several rows, such as pandas writes for a MultiIndex, or people for units. */
#include "io/sheet/sheet.h"

enum { MOST_LEVELS = 6 };

/* Whether a row has words above all the columns that end in numbers, of which there are some. */
static bool has_words_across(const ms_sheet *sheet, const ms_record *row) {
    const ms_record *last = &sheet->rows[sheet->row_count - 1];
    size_t words = 0;
    for (size_t field = 1; field < sheet->width; field++) {
        if (ms_cell_kind(ms_record_at(last, field), sheet->sample.commas) != MS_NUMBER)
            continue;
        ms_kind kind = ms_cell_kind(ms_record_at(row, field), sheet->sample.commas);
        if (kind == MS_NUMBER)
            return false;
        words += kind == MS_WORD;
    }
    return words > 1;
}

/* Under its levels pandas writes the names of the index, and nothing else: how many, or 0. */
static size_t count_index_names(const ms_sheet *sheet, const ms_record *row) {
    ms_kinds kinds = ms_kinds_of_record(row, sheet->sample.commas);
    size_t words = kinds.of[MS_WORD];
    for (size_t field = 0; field < words; field++)
        if (!row->cells[field].length)
            return 0;
    return words + kinds.of[MS_EMPTY] == row->count && words + 1 < sheet->width ? words : 0;
}

/* An outer level spans several columns. */
static bool spans_columns(const ms_sheet *sheet, const ms_record *row) {
    for (size_t field = 2; field < sheet->width; field++)
        if (row->cells[field].length && ms_cells_equal(row->cells[field - 1], row->cells[field]))
            return true;
    return false;
}

/* The levels end with the last row of words, or above the row that pandas leaves empty. */
static size_t count_levels(const ms_sheet *sheet) {
    const ms_record *rows = sheet->rows;
    size_t count = 0;
    bool titled = true; /* each level so far begins with its name */
    for (size_t r = 0; r < MOST_LEVELS && r + 2 < sheet->row_count; r++) {
        if (rows[r].count != sheet->width || (r > 0 && rows[r].after_gap))
            break;
        titled &= ms_cell_kind(rows[r].cells[0], sheet->sample.commas) == MS_WORD;
        bool closed =
            rows[r + 1].line > rows[r].line + 1 || count_index_names(sheet, &rows[r + 1]) > 0;
        bool counted_below =
            ms_cell_kind(ms_record_at(&rows[r + 2], 0), sheet->sample.commas) == MS_NUMBER;
        if (has_words_across(sheet, &rows[r]) ||
            (closed && titled && counted_below && spans_columns(sheet, rows)))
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
