#include "io/sheet/sheet.h"

#include "base/numeric.h"
#include "io/sheet/records.h"

static size_t filled(ms_kinds kinds) {
    return kinds.of[MS_NUMBER] + kinds.of[MS_WORD] + kinds.of[MS_MISSING];
}

static ms_kinds kinds_of(const ms_sheet *sheet, const ms_record *record) {
    return ms_kinds_of_record(record, sheet->sample.commas);
}

/* Whether the first cell begins with # or % as a name does, rather than as a comment. */
static bool may_be_name(const ms_record *record, size_t width) {
    ms_cell first = record->cells[0];
    return record->count == width && first.length > 1 && !strchr(" \t#%", first.text[1]);
}

static bool is_comment(const ms_sheet *sheet, const ms_record *record) {
    return ms_cell_is_marked(record->cells[0]) &&
           !ms_cell_is(record->cells[0], "#n/a|#div/0!|#value!|#num!|#ref!|#name?") &&
           !(sheet->marks_are_names && may_be_name(record, sheet->width));
}

/* The most common length among the first rows that hold a number, or failing that, among all. */
static void find_width(ms_sheet *sheet) {
    enum { MOST_ROWS = 64 };
    const ms_record *rows[MOST_ROWS];
    size_t count = 0;
    for (int pass = 0; pass < 3 && count == 0; pass++)
        for (size_t r = 0; r < sheet->sample.count && count < MOST_ROWS; r++) {
            const ms_record *record = &sheet->sample.records[r];
            if ((pass == 2 || !ms_cell_is_marked(record->cells[0])) &&
                (pass > 0 || kinds_of(sheet, record).of[MS_NUMBER] > 0))
                rows[count++] = record;
        }
    /* Numbers in a few rows only are a title's year, or names that happen to be digits. */
    if (4 * count < MS_MIN(sheet->sample.count, MOST_ROWS) && count < 3) {
        count = 0;
        for (size_t r = sheet->sample.count; r-- > 0 && count < MOST_ROWS;)
            if (count == 0 || !ms_cell_is_marked(sheet->sample.records[r].cells[0]))
                rows[count++] = &sheet->sample.records[r];
    }
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t k = 0; k < count; k++)
            alike += rows[k]->count == rows[i]->count;
        if (alike > most) {
            most = alike;
            sheet->width = rows[i]->count;
            sheet->model_line = rows[i]->line;
        }
    }
}

/* Hashtags are names. Between blanks, where comments are common, that takes one in a later cell. */
static bool marks_are_names(const ms_sheet *sheet) {
    ms_kinds first = {0};
    bool later = false;
    for (size_t r = 0; r < sheet->sample.count; r++) {
        const ms_record *record = &sheet->sample.records[r];
        if (ms_cell_is_marked(record->cells[0]) && !may_be_name(record, sheet->width))
            continue;
        if (r > 0)
            ms_kinds_add(&first, record->cells[0], sheet->sample.commas);
        later |= record->count > 1 && ms_cell_is_marked(record->cells[1]);
    }
    return first.of[MS_WORD] > first.of[MS_NUMBER] &&
           (later || sheet->sample.separator != MS_BLANKS);
}

static bool mentions_direction(const ms_record *record) {
    for (size_t i = 0; i < record->count; i++)
        if (ms_cell_is(record->cells[i], "asym|directed") ||
            (record->cells[i].length > 10 && memcmp(record->cells[i].text, "# Directed", 10) == 0))
            return true;
    return false;
}

/* Such as "% bip unweighted". */
static ms_konect read_konect(const char *text) {
    static const char *const kinds[] = {[MS_KONECT_UNDIRECTED] = "sym",
                                        [MS_KONECT_DIRECTED] = "asym",
                                        [MS_KONECT_BIPARTITE] = "bip"};
    if (*text++ != '%')
        return MS_KONECT_NONE;
    text += strspn(text, " \t");
    ms_cell word = {text, (uint32_t)strcspn(text, " \t\r\n"), false};
    for (ms_konect kind = MS_KONECT_UNDIRECTED; kind <= MS_KONECT_BIPARTITE; kind++)
        if (ms_cell_is(word, kinds[kind]))
            return kind;
    return MS_KONECT_NONE;
}

/* A marked header may follow titles: it has a word in every cell, and no row above is as full. */
static bool is_header_below_titles(const ms_sheet *sheet, const ms_record *record, size_t above) {
    enum { MOST_TITLES = 8 };
    if (above == 0 || above > MOST_TITLES || sheet->sample.separator == MS_BLANKS ||
        record->count != sheet->width || kinds_of(sheet, record).of[MS_WORD] != sheet->width)
        return false;
    for (size_t r = 0; r < above; r++)
        if (filled(kinds_of(sheet, &sheet->sample.records[r])) + 1 >= sheet->width)
            return false;
    return true;
}

/* Takes the comments out of the sample, and keeps the last one before the table. */
static ms_record remove_comments(ms_sheet *sheet) {
    ms_sample *sample = &sheet->sample;
    ms_record last = {0};
    bool directed = false;
    size_t kept = 0;
    for (size_t r = 0; r < sample->count; r++)
        if (!is_comment(sheet, &sample->records[r]) ||
            is_header_below_titles(sheet, &sample->records[r], kept)) {
            sample->records[kept++] = sample->records[r];
        } else if (kept == 0) {
            last = sample->records[r];
            directed |= mentions_direction(&last);
        }
    sample->count = kept;
    if (directed && !sheet->konect && !sheet->reader->options->directed)
        ms_note(sheet->reader, "a comment calls the graph directed, but that takes `directed`");
    return last;
}

/* A lone word under an empty row, such as "Source: ...", ends the table. */
static bool is_footer(const ms_sheet *sheet, const ms_record *record) {
    if (!record->after_gap || sheet->width < 2)
        return false;
    ms_kinds kinds = kinds_of(sheet, record);
    for (size_t i = 0; i < sheet->sample.records[0].count && record->count > 1; i++)
        if (record->cells[0].length &&
            ms_cells_equal(sheet->sample.records[0].cells[i], record->cells[0]))
            return false;
    if (sheet->sample.separator == MS_BLANKS)
        return record->count > sheet->width + 1 && kinds.of[MS_WORD] > 2 * kinds.of[MS_NUMBER];
    return kinds.of[MS_WORD] == 1 && filled(kinds) == 1;
}

static bool resembles_header(const ms_sheet *sheet, const ms_record *record) {
    ms_kinds kinds = kinds_of(sheet, record);
    size_t words = kinds.of[MS_WORD];
    size_t ends[2];
    bool words_across = words > 1 && words == filled(kinds) && words + 1 >= sheet->width;
    return ms_find_named_ends(record, ends) ||
           (words_across && kinds_of(sheet, &sheet->rows[sheet->row_count - 1]).of[MS_NUMBER] > 0);
}

/* Whether one of the next rows is a header, and a better one than this row. */
static bool precedes_header(const ms_sheet *sheet, size_t index, ms_kinds own) {
    enum { AHEAD = 8 };
    const ms_record *rows = sheet->rows;
    bool gap = false;
    for (size_t r = index + 1; r < MS_MIN(index + AHEAD, sheet->row_count - 1); r++) {
        gap |= rows[r].after_gap && !rows[r + 1].after_gap;
        if (resembles_header(sheet, &rows[r]) &&
            (gap || filled(own) < filled(kinds_of(sheet, &rows[r])) ||
             rows[index].count != rows[r].count))
            return true;
    }
    return false;
}

/* A lone word is a title, but for that of a last column, and the first name of a triangle. */
static bool is_lone_title(const ms_sheet *sheet, const ms_record *record, ms_kinds next) {
    size_t field = 0;
    while (!record->cells[field].length)
        field++;
    bool titles_last_column = field > 0 && field + 1 >= sheet->width;
    bool begins_triangle = sheet->width > 3 && filled(next) == 2 && next.of[MS_NUMBER] == 1 &&
                           record[1].count == record->count && record[1].cells[1].length;
    return !titles_last_column && !begins_triangle;
}

/* A title is words above the table that are neither a header nor a damaged row. */
static bool is_title(const ms_sheet *sheet, size_t index) {
    const ms_record *record = &sheet->rows[index];
    ms_kinds own = kinds_of(sheet, record);
    ms_kinds next = kinds_of(sheet, record + 1);
    if (own.of[MS_WORD] == 0 || own.of[MS_NUMBER] > own.of[MS_WORD] + 1 || sheet->width < 2)
        return false;
    if (precedes_header(sheet, index, own))
        return true;
    if (filled(own) == 1)
        return is_lone_title(sheet, record, next);
    if (record->count == sheet->width || record->count + 1 == sheet->width)
        return false;
    if (record[1].after_gap || next.of[MS_WORD] == 0)
        return true;
    if (sheet->width > 4)
        return own.of[MS_NUMBER] < own.of[MS_WORD];
    /* In a narrow table, it may be an edge whose names have blanks in them. */
    ms_kind last = ms_cell_kind(record->cells[record->count - 1], sheet->sample.commas);
    return last != MS_NUMBER && next.of[MS_NUMBER] > 0;
}

/* If the rows grow or shrink by one cell each, returns the index of the first that does. */
static size_t find_triangle(ms_sheet *sheet) {
    const ms_record *rows = sheet->rows;
    size_t first = sheet->row_count - 1;
    if (sheet->row_count < 3)
        return 0;
    int step = rows[first].count > rows[first - 1].count ? 1 : -1;
    while (first > 0 && rows[first].count - rows[first - 1].count == (size_t)step &&
           kinds_of(sheet, &rows[first - 1]).of[MS_WORD] < 2)
        first--;
    if (sheet->row_count - first < 3 || kinds_of(sheet, &rows[first + 2]).of[MS_WORD] > 1)
        return 0;
    for (size_t r = 0; r < first; r++) {
        ms_kinds kinds = kinds_of(sheet, &rows[r]);
        if (kinds.of[MS_WORD] <= kinds.of[MS_NUMBER])
            return 0;
    }
    sheet->step = step;
    sheet->width = MS_MAX(rows[first].count, rows[sheet->row_count - 1].count);
    if (first > 0 && rows[first - 1].count >= sheet->width - 1)
        sheet->titles = rows[first - 1];
    return first;
}

static ms_status find_table(ms_sheet *sheet, const ms_record *comment) {
    bool titled = sheet->reader->records && sheet->reader->records->titled;
    if (titled) {
        sheet->titles = *sheet->rows++;
        sheet->row_count--;
        sheet->width = sheet->titles.count;
    }
    size_t above = titled ? 0 : find_triangle(sheet);
    size_t titles = above - (above && sheet->titles.cells);
    while (!titled && !sheet->step && above + 1 < sheet->row_count && is_title(sheet, above))
        titles = ++above;
    if (titles)
        ms_note(sheet->reader, "skipped %lld line%s above the table", MS_PLURAL(titles));
    sheet->rows += above;
    sheet->row_count -= above;
    MS_TAKE(&sheet->pool, sheet->columns, sheet->width);
    MS_TAKE(&sheet->pool, sheet->used, sheet->width);
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(sheet->reader->context);
    if (!titled && !sheet->step && !sheet->konect)
        MS_TRY(ms_sheet_find_header(sheet, comment));
    ms_sheet_survey(sheet);
    /* Empty rows just before the first may belong to a matrix that leaves its zeros blank. */
    if (sheet->titles.cells)
        sheet->first_line = sheet->titles.line + 1;
    else
        sheet->first_line = above ? sheet->rows->line : sheet->reader->source->line + 1;
    return MS_OK;
}

/* With `ends` given, a row may stop after them, so the longest says how wide the table is. */
static void widen_for_ends(ms_sheet *sheet) {
    for (size_t r = 0; sheet->reader->options->ends && r < sheet->row_count; r++)
        if (sheet->rows[r].count == sheet->width + 1 &&
            ms_cell_kind(sheet->rows[r].cells[sheet->width], sheet->sample.commas) == MS_NUMBER) {
            sheet->width++;
            return;
        }
}

ms_status ms_sheet_open(ms_reader *reader, ms_sheet *sheet) {
    *sheet = (ms_sheet){.reader = reader, .splitter.source = reader->source};
    reader->may_be_guarded = !reader->records;
    ms_sample *sample = &sheet->sample;
    MS_TRY(ms_sample_take(reader, sample));
    sheet->splitter.separator = sample->separator;
    sheet->konect = read_konect(reader->source->at);
    find_width(sheet);
    sheet->marks_are_names = marks_are_names(sheet);
    ms_record comment = remove_comments(sheet);
    if (sample->count == 0)
        return MS_REFUSE(reader->context, 0, "the file is empty, but for blank lines and comments");
    sheet->rows = sample->records;
    sheet->row_count = sample->count;
    for (size_t r = sample->count; r-- > 2 && r + 8 > sample->count;)
        if (is_footer(sheet, &sample->records[r]) &&
            kinds_of(sheet, &sample->records[r - 1]).of[MS_EMPTY] + 1 < sheet->width)
            sheet->row_count = r;
    widen_for_ends(sheet);
    return find_table(sheet, &comment);
}

void ms_sheet_close(ms_sheet *sheet) {
    ms_sample_release(&sheet->sample);
    ms_splitter_release(&sheet->splitter);
    ms_pool_release(&sheet->pool);
}

void ms_sheet_describe(ms_sheet *sheet) {
    static const char separators[] = "\t;|,: ";
    static const char *const names[] = {"tabs",   "semicolons",    "bars",
                                        "commas", "double colons", "blanks"};
    const char *found = strchr(separators, sheet->sample.separator);
    ms_reader *reader = sheet->reader;
    if (reader->records)
        return;
    reader->format = *found == '\t' ? "tsv" : *found == MS_BLANKS ? "text" : "csv";
    ms_detail(reader, "separated by %s", names[found - separators]);
    if (sheet->sample.commas)
        ms_detail(reader, sheet->sample.commas == MS_COMMAS_DECIMAL ? "decimal commas"
                                                                    : "commas between thousands");
}

static void note_skipped(const ms_sheet *sheet) {
    if (sheet->comments)
        ms_detail(sheet->reader, "%lld comment line%s", MS_PLURAL(sheet->comments));
    if (sheet->footer_line)
        ms_note(sheet->reader, "skipped the text below the table, from line %lld",
                (long long)sheet->footer_line);
}

ms_status ms_sheet_next(ms_sheet *sheet) {
    ms_record *record = &sheet->splitter.record;
    for (bool gap = false;;) {
        MS_TRY(ms_split(&sheet->splitter));
        if (!record->line) {
            note_skipped(sheet);
            return MS_OK;
        }
        record->after_gap = gap;
        if (ms_record_is_empty(record)) {
            gap = true;
            if (sheet->keep_empty_rows && record->count > 1 && record->line >= sheet->first_line)
                return MS_OK;
        } else if (is_comment(sheet, record)) {
            sheet->comments += record->line != sheet->titles.line;
        } else if (sheet->footer_line) {
            ms_kinds kinds = kinds_of(sheet, record);
            if (record->count == sheet->width && filled(kinds) > 1)
                return MS_REFUSE(sheet->reader->context, sheet->footer_line,
                                 "a line of text lies among the rows; keep one table in a file");
        } else if (record->line > sheet->rows->line && gap && is_footer(sheet, record)) {
            sheet->footer_line = record->line;
        } else if (record->line >= sheet->first_line) {
            return sheet->step || record->count == sheet->width
                       ? MS_OK
                       : ms_sheet_check_length(sheet, record);
        } else {
            gap = false;
        }
    }
}
