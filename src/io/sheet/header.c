/* Telling a header from a first row. */
#include <math.h>

#include "base/numeric.h"
#include "io/sheet/sheet.h"

/* NaN unless the cell is digits alone. */
static double integer_at(const ms_record *record, size_t field) {
    ms_cell cell = ms_record_at(record, field);
    uint64_t integer = 0;
    return cell.length && ms_parse_unsigned(cell.text, cell.length, &integer) ? (double)integer
                                                                              : NAN;
}

/* Distances along a line count up in their first row and column, and are no index. */
static bool begins_symmetric(const ms_sheet *sheet, const ms_record *rows, size_t field) {
    return rows + 2 < sheet->rows + sheet->row_count &&
           ms_sheet_value(sheet, rows, field + 1) == ms_sheet_value(sheet, rows + 1, field) &&
           ms_sheet_value(sheet, rows, field + 2) == ms_sheet_value(sheet, rows + 2, field) &&
           ms_sheet_value(sheet, rows + 1, field + 2) == ms_sheet_value(sheet, rows + 2, field + 1);
}

bool ms_sheet_counts(const ms_sheet *sheet, size_t field) {
    double first = integer_at(sheet->rows, field);
    for (size_t r = 0; r < sheet->row_count; r++)
        if (integer_at(&sheet->rows[r], field) != first + (double)r)
            return false;
    return first <= 1 && !begins_symmetric(sheet, sheet->rows, field);
}

static bool lists_titles(ms_sheet *sheet, const ms_record *titles, size_t field) {
    for (size_t r = 0; r < sheet->row_count; r++)
        if (!ms_cells_equal(ms_record_at(&sheet->rows[r], field),
                            ms_record_at(titles, field + 1 + r)))
            return false;
    return sheet->row_count > 1 && ms_sheet_repeats(sheet, field, MS_NO_FIELD) == 0;
}

bool ms_sheet_lists_titles(ms_sheet *sheet, size_t field) {
    return sheet->titles.cells && lists_titles(sheet, &sheet->titles, field);
}

/* What a first row holds above the columns of numbers, the first column aside. */
typedef struct top_facts {
    ms_kind corner; /* what it holds above the first column */
    size_t columns, words, numbers;
    size_t unlike;      /* digits alone, above numbers that never are */
    bool counts, rises; /* all are integers: each one more than the last; or just greater */
} top_facts;

static top_facts study_top(const ms_sheet *sheet, const ms_record *top) {
    top_facts facts = {.counts = true, .rises = true};
    double last = NAN;
    for (size_t u = 1; u < sheet->used_count; u++) {
        size_t field = sheet->used[u];
        if (ms_sheet_is_text(sheet, field))
            continue;
        ms_cell cell = ms_record_at(top, field);
        ms_kind kind = ms_cell_kind(cell, sheet->sample.commas);
        /* R quotes names that are digits, and leaves numbers bare. */
        if (kind == MS_NUMBER && cell.quoted && sheet->used_count > 3 &&
            !isnan(integer_at(top, field)) && !ms_record_at(sheet->rows, field).quoted)
            kind = MS_WORD;
        double integer = integer_at(top, field);
        facts.words += kind == MS_WORD;
        facts.numbers += kind == MS_NUMBER;
        facts.unlike += !isnan(integer) && sheet->columns[field].digits == 0;
        facts.counts &= facts.columns ? integer == last + 1 : !isnan(integer);
        facts.rises &= facts.columns ? integer > last : !isnan(integer);
        facts.columns++;
        last = integer;
    }
    size_t first = sheet->used[0];
    facts.corner = ms_cell_kind(ms_record_at(top, first), sheet->sample.commas);
    if (facts.corner == MS_NUMBER)
        facts.counts &= integer_at(top, first) + 1 == integer_at(top, first + 1);
    return facts;
}

/* Whether any cell of the first two columns is like this one, by the given test. */
static bool any_id(const ms_sheet *sheet, ms_cell cell, bool (*is_like)(ms_cell, ms_cell)) {
    for (size_t r = 0; r < sheet->row_count; r++)
        for (size_t u = 0; u < MS_MIN(sheet->used_count, 2); u++)
            if (is_like(ms_record_at(&sheet->rows[r], sheet->used[u]), cell))
                return true;
    return false;
}

/* node17 is like node1, and groupC like groupA. */
static bool shares_stem(ms_cell id, ms_cell title) {
    uint32_t stem = title.length - 1;
    return id.length > stem && memcmp(id.text, title.text, stem) == 0 &&
           (id.length == title.length || (unsigned)(id.text[stem] - '0') < 10);
}

/* Whether an id could have been written as the title is: without digits, and in lower case if the
 * title is. */
static bool shares_style(ms_cell id, ms_cell title) {
    bool capitals[2] = {false, false};
    bool digits[2] = {false, false};
    const ms_cell cells[] = {id, title};
    for (int k = 0; k < 2; k++)
        for (uint32_t i = 0; i < cells[k].length; i++) {
            capitals[k] |= (unsigned)(cells[k].text[i] - 'A') < 26 || (cells[k].text[i] & 0x80);
            digits[k] |= (unsigned)(cells[k].text[i] - '0') < 10;
        }
    return digits[1] || title.length == 0 || (!digits[0] && (capitals[1] || !capitals[0]));
}

/* With nothing but words below them, titles are known by what they say, or by being unlike ids. */
static bool has_known_titles(const ms_sheet *sheet, const ms_record *top) {
    enum { ENOUGH_ROWS = 10 };
    size_t first = sheet->used[0];
    ms_cell corner = ms_record_at(top, first);
    size_t ends[2];
    if (ms_find_named_ends(top, ends))
        return !any_id(sheet, top->cells[ends[0]], ms_cells_equal) &&
               !any_id(sheet, top->cells[ends[1]], ms_cells_equal);
    if (ms_is_name_title(corner))
        return !any_id(sheet, corner, ms_cells_equal);
    if (ms_kinds_of_record(top, sheet->sample.commas).of[MS_NUMBER] > 0)
        return false;
    if (ms_are_paired_titles(top, first))
        return !any_id(sheet, corner, shares_stem);
    return sheet->row_count >= ENOUGH_ROWS && !any_id(sheet, corner, shares_style) &&
           !any_id(sheet, ms_record_at(top, first + 1), shares_style);
}

/* An empty corner marks a header, unless it is the blank diagonal of a matrix without names. */
static bool has_empty_corner(ms_sheet *sheet, const ms_record *top, top_facts facts) {
    size_t first = sheet->used[0];
    const ms_kinds *column = &sheet->columns[first];
    if (ms_sheet_is_text(sheet, first))
        return true;
    return column->of[MS_EMPTY] == 0 &&
           (column->fractions == 0 || lists_titles(sheet, top, first)) &&
           (facts.counts || ms_record_at(sheet->rows, first + 1).length);
}

/* One word after two ids is the damaged weight of an edge, and not a title. */
static bool is_damaged_edge(const ms_sheet *sheet, const ms_record *top, top_facts facts) {
    size_t first = sheet->used[0];
    if (sheet->used_count != 3 || ms_cell_is(ms_record_at(top, first + 2), "weight"))
        return false;
    if (facts.corner == MS_NUMBER && facts.numbers == 1)
        return true;
    return facts.columns == 1 && any_id(sheet, ms_record_at(top, first), ms_cells_equal) &&
           any_id(sheet, ms_record_at(top, first + 1), ms_cells_equal);
}

static bool has_words_above_numbers(const ms_sheet *sheet, const ms_record *top, top_facts facts) {
    return facts.words > 0 && facts.words >= facts.numbers && !is_damaged_edge(sheet, top, facts);
}

/* Integers that count up as pandas' titles do, or that rise as years do above other numbers. */
static bool has_integer_titles(const ms_sheet *sheet, const ms_record *top, top_facts facts) {
    size_t first = sheet->used[0];
    if (begins_symmetric(sheet, sheet->rows - 1, facts.corner == MS_NUMBER ? first : first + 1))
        return false;
    if (facts.columns > 2)
        return facts.counts || (facts.rises && facts.unlike == facts.columns);
    /* 0,1 and 0,1,2 are also likely edges, so the rows below must speak against that. */
    if (!facts.counts || integer_at(top, first) != 0 || sheet->sample.separator == MS_BLANKS ||
        sheet->row_count < 2)
        return false;
    bool repeated = integer_at(sheet->rows, first) == 0 && integer_at(sheet->rows, first + 1) == 1;
    if (facts.unlike > 0 || sheet->columns[first].digits == 0 || repeated)
        return true;
    if (facts.columns > 0)
        ms_note(sheet->reader, "took line %lld for data; delete it if it is pandas' header",
                (long long)top->line);
    return false;
}

/* Whether an option calls a column by a word of the row that is being tried as the titles. */
static bool has_given_title(const ms_sheet *sheet) {
    const ms_load_options *options = sheet->reader->options;
    const char *const given[] = {options->ends, options->layer,
                                 options->annotated.count ? *options->annotated.texts : NULL,
                                 options->ignored.count ? *options->ignored.texts : NULL};
    for (size_t i = 0; i < MS_COUNT(given); i++) {
        const char *text = given[i] && !ms_is_none(given[i]) ? given[i] : "";
        ms_cell word = {text, (uint32_t)strcspn(text, ","), false};
        if (strspn(text, "#0123456789") < word.length &&
            ms_sheet_find_called(sheet, word) != MS_NO_FIELD)
            return true;
    }
    return false;
}

/* The rules of modscope-formats(5). The rows are those below `top`, and have been surveyed. */
static bool is_header(ms_sheet *sheet, const ms_record *top) {
    size_t first = sheet->used[0];
    top_facts facts = study_top(sheet, top);
    if (has_words_above_numbers(sheet, top, facts) || has_known_titles(sheet, top) ||
        has_given_title(sheet))
        return true;
    if (facts.corner == MS_EMPTY)
        return has_empty_corner(sheet, top, facts);
    if (facts.corner == MS_WORD && lists_titles(sheet, top, first))
        return true;
    /* One word, above a column without any, titles the only numbers or the ids beside a matrix. */
    if (facts.corner == MS_WORD && sheet->columns[first].of[MS_WORD] == 0)
        return sheet->used_count == 1 || (facts.columns == 0 && sheet->used_count > 2) ||
               (facts.rises && facts.columns > 2);
    return has_integer_titles(sheet, top, facts);
}

/* With no rows to compare it to, a header is known by its words alone. */
static bool is_lone_header(const ms_sheet *sheet, const ms_record *top) {
    ms_kinds kinds = ms_kinds_of_record(top, sheet->sample.commas);
    size_t ends[2];
    return ms_find_named_ends(top, ends) ||
           (sheet->width > 2 && kinds.of[MS_WORD] > 2 * kinds.of[MS_NUMBER] + 1);
}

/* R's write.table gives the column of row names no title at all, and quotes the others. */
static bool is_short_header(ms_sheet *sheet, const ms_record *top) {
    ms_kinds kinds = ms_kinds_of_record(top, sheet->sample.commas);
    if (!ms_sheet_is_text(sheet, 0) && !ms_sheet_is_text(sheet, 1))
        return kinds.of[MS_WORD] > 0 || top->cells->quoted;
    bool may_be_unweighted_edge =
        sheet->width == 3 && ms_sheet_is_text(sheet, 1) && !top->cells->quoted;
    bool rows_have_names = ms_sheet_repeats(sheet, 0, MS_NO_FIELD) == 0;
    return rows_have_names && !may_be_unweighted_edge &&
           (kinds.of[MS_NUMBER] == 0 || lists_titles(sheet, &sheet->titles, 0));
}

/* As the .1D files of ABIDE's regions do. */
static bool marks_every_title(const ms_record *record) {
    for (size_t i = 0; i < record->count; i++)
        if (record->cells[i].length < 2 || !ms_cell_is_marked(record->cells[i]))
            return false;
    return true;
}

/* Copies a row as the titles, moved right by `shift` fields and without a comment mark. */
static ms_status take_titles(ms_sheet *sheet, const ms_record *record, size_t shift, bool marked) {
    ms_cell *cells = MS_TAKE(&sheet->pool, cells, record->count + shift);
    if (!cells)
        return MS_FAIL_MEMORY(sheet->reader->context);
    cells[0] = ms_cell_of("");
    memcpy(cells + shift, record->cells, record->count * sizeof *cells);
    ms_cell *first = cells + shift;
    while (marked && first->length && strchr("#% ", *first->text))
        *first = (ms_cell){first->text + 1, first->length - 1, false};
    bool all_marked = marked && marks_every_title(record);
    for (size_t i = 1; all_marked && i < record->count; i++)
        first[i] = (ms_cell){first[i].text + 1, first[i].length - 1, false};
    size_t lone = marked && !first->length && strchr(" \t", sheet->sample.separator) &&
                  record->count == sheet->width + 1;
    sheet->titles = (ms_record){cells + lone, record->count + shift - lone, record->line, false};
    return MS_OK;
}

/* Titles can do no harm above these: they are neither a matrix, whose nodes they would name, nor
 * edges. */
static bool holds_measurements(ms_sheet *sheet) {
    ms_sheet_survey(sheet);
    return sheet->width > 2 && sheet->row_count > sheet->width + 1 &&
           sheet->columns[0].fractions + sheet->columns[1].fractions > 0;
}

/* NumPy and SNAP write the header as the last comment. Prose may fit a table split at blanks by
 * chance, so there it must name the ends of edges, or stand above measurements. */
static ms_status find_commented_header(ms_sheet *sheet, const ms_record *comment) {
    MS_TRY(take_titles(sheet, comment, 0, true));
    ms_kinds kinds = ms_kinds_of_record(&sheet->titles, sheet->sample.commas);
    size_t ends[2];
    bool prose = sheet->sample.separator == MS_BLANKS || sheet->width < 4;
    if (sheet->titles.count == sheet->width && sheet->width > 1 && marks_every_title(comment))
        return MS_OK;
    if (sheet->titles.count != sheet->width || kinds.of[MS_WORD] <= kinds.of[MS_NUMBER] ||
        (prose && !ms_find_named_ends(&sheet->titles, ends) &&
         !ms_are_paired_titles(&sheet->titles, 0) && !holds_measurements(sheet)))
        sheet->titles = (ms_record){0};
    return MS_OK;
}

/* Under "# source target", the first line is an edge whatever its nodes are called. */
static bool titles_begin_with_ends(const ms_sheet *sheet) {
    size_t ends[2];
    return ms_find_named_ends(&sheet->titles, ends) && ends[0] == 0 && ends[1] == 1;
}

/* More than an empty corner, as a row of units has. A comment that fits is a better header. */
static bool begins_with_gaps(const ms_sheet *sheet) {
    ms_kinds kinds = ms_kinds_of_record(sheet->rows, sheet->sample.commas);
    return kinds.of[MS_EMPTY] + kinds.of[MS_MISSING] > 1;
}

ms_status ms_sheet_find_header(ms_sheet *sheet, const ms_record *comment) {
    bool blanks = sheet->sample.separator == MS_BLANKS;
    if (comment->cells && (blanks || begins_with_gaps(sheet))) {
        MS_TRY(find_commented_header(sheet, comment));
        if (blanks ? titles_begin_with_ends(sheet) : sheet->titles.cells != NULL)
            return MS_OK;
    }
    MS_TRY(ms_sheet_find_levels(sheet));
    if (sheet->levels)
        return MS_OK;
    const ms_record *top = sheet->rows++;
    sheet->row_count--;
    ms_sheet_survey(sheet);
    size_t length = top->count;
    while (length > sheet->width && !top->cells[length - 1].length)
        length--;
    bool is_short = length + 1 == sheet->width && sheet->needed == sheet->width;
    bool is_marked = ms_cell_is_marked(top->cells[0]) && !ms_cell_is_marked(ms_record_at(top, 1));
    MS_TRY(take_titles(sheet, top, is_short, is_marked));
    bool found = false;
    if (sheet->row_count == 0) {
        found = is_lone_header(sheet, top);
    } else if (is_short) {
        found = is_short_header(sheet, top);
    } else if (length <= sheet->width) {
        ms_sheet_survey(sheet);
        found = length >= sheet->needed && is_header(sheet, &sheet->titles);
    }
    if (found)
        return MS_OK;
    sheet->titles = (ms_record){0};
    sheet->rows--;
    sheet->row_count++;
    return comment->cells ? find_commented_header(sheet, comment) : MS_OK;
}
