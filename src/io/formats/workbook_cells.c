/* The cells of a sheet, and the strings that they share, as the text that CSV would have. */
#include <stdlib.h>

#include "io/formats/workbook.h"

enum { MAX_ROWS = 1 << 20, MAX_COLUMNS = 1 << 14, LETTERS = 26 };

typedef enum cell_type { NUMBER, SHARED, BOOLEAN, TEXT } cell_type;

typedef struct collector {
    ms_xml_stream xml;
    ms_workbook *book;
    int64_t row, column; /* of the open cell, from 1 */
    cell_type type;
    bool is_date, has_formula;
    bool is_phonetic; /* within a guide to how a string is spoken */
    uint32_t length;  /* of the value, whose runs of text come one by one */
    char value[MS_MAX_NAME + MS_PADDING];
} collector;

/* A character that XML cannot hold is written as _x000D_. Returns that length, or 0. */
static size_t read_escape(const char *at, size_t left, uint32_t *point) {
    enum { DIGITS = 4, LENGTH = DIGITS + 3 };
    char digits[DIGITS + 1] = "";
    if (left < LENGTH || at[0] != '_' || at[1] != 'x' || at[LENGTH - 1] != '_')
        return 0;
    memcpy(digits, at + 2, DIGITS);
    *point = (uint32_t)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == DIGITS && *point > 0 && *point < 0x80
               ? LENGTH
               : 0;
}

static void append_text(collector *open) {
    const ms_xml_stream *xml = &open->xml;
    for (size_t at = 0; at < xml->length && open->length < MS_MAX_NAME;) {
        uint32_t point = 0;
        size_t escape = read_escape(xml->text + at, xml->length - at, &point);
        open->value[open->length++] = (char)(escape ? (int)point : xml->text[at]);
        at += escape ? escape : 1;
    }
}

static void follow_text(collector *open, const char *element) {
    if (strcmp(element, "rPh") == 0)
        open->is_phonetic = false;
    else if ((strcmp(element, "v") == 0 || strcmp(element, "t") == 0) && !open->is_phonetic)
        append_text(open);
}

static ms_status add_text(ms_workbook *book, ms_cell text) {
    if (book->texts->count == INT32_MAX - 1)
        return MS_REFUSE(book->reader->context, 0, "the sheet has too many cells; save it as CSV");
    return ms_names_append(book->texts, text.text, text.length)
               ? MS_OK
               : MS_FAIL_MEMORY(book->reader->context);
}

static ms_status start_string(void *user, const char *element, const char **attributes) {
    collector *open = user;
    (void)attributes;
    open->is_phonetic |= strcmp(element, "rPh") == 0;
    if (strcmp(element, "si") == 0)
        open->length = 0;
    return MS_OK;
}

static ms_status end_string(void *user, const char *element) {
    collector *open = user;
    follow_text(open, element);
    return strcmp(element, "si") == 0
               ? add_text(open->book, (ms_cell){open->value, open->length, false})
               : MS_OK;
}

ms_status ms_workbook_read_strings(ms_workbook *book, const char *path) {
    collector open = {.xml = {start_string, end_string, .user = &open}, .book = book};
    MS_TRY(ms_workbook_parse(book, path, &open.xml));
    book->shared = book->texts->count;
    return MS_OK;
}

static ms_status refuse_cell(const collector *open, const char *problem) {
    return MS_REFUSE(open->book->reader->context, 0,
                     "the cell in row %lld, column %lld %s; open the workbook in a spreadsheet "
                     "program, and save it",
                     (long long)open->row, (long long)open->column, problem);
}

/* A cell says where it is, as AB12, or else follows the last. */
static void begin_cell(collector *open, const char **attributes) {
    const ms_workbook *book = open->book;
    int64_t column = 0;
    for (const char *at = ms_xml_attribute(attributes, "r");
         *at >= 'A' && *at <= 'Z' && column <= MAX_COLUMNS; at++)
        column = LETTERS * column + (*at - 'A' + 1);
    open->column = column ? column : open->column + 1;
    const char *type = ms_xml_attribute(attributes, "t");
    open->type = !*type || strcmp(type, "n") == 0 ? NUMBER
                 : strcmp(type, "s") == 0         ? SHARED
                 : strcmp(type, "b") == 0         ? BOOLEAN
                                                  : TEXT;
    size_t style = strtoul(ms_xml_attribute(attributes, "s"), NULL, 10);
    open->is_date = style < book->styles && book->is_date[style];
    open->has_formula = false;
    open->length = 0;
}

static ms_status start_in_sheet(void *user, const char *element, const char **attributes) {
    collector *open = user;
    if (strcmp(element, "c") == 0) {
        begin_cell(open, attributes);
    } else if (strcmp(element, "row") == 0) {
        long row = strtol(ms_xml_attribute(attributes, "r"), NULL, 10);
        open->row = row > 0 ? MS_MIN(row, MAX_ROWS + 1) : open->row + 1;
        open->column = 0;
    }
    open->has_formula |= strcmp(element, "f") == 0;
    open->is_phonetic |= strcmp(element, "rPh") == 0;
    return MS_OK;
}

static ms_status find_text(collector *open, int32_t *text) {
    ms_workbook *book = open->book;
    ms_cell value = {open->value, open->length, false};
    uint64_t index = 0;
    if (open->type == SHARED) {
        if (!ms_parse_unsigned(value.text, value.length, &index) || index >= (uint64_t)book->shared)
            return refuse_cell(open, "has a string that the workbook lacks");
        *text = (int32_t)index;
        return MS_OK;
    }
    char date[MS_DATE_SIZE];
    double days = 0;
    if (open->type == BOOLEAN)
        value = ms_cell_of(ms_cell_is(value, "1|true") ? "TRUE" : "FALSE");
    else if (open->type == NUMBER && open->is_date &&
             ms_parse_real(value.text, value.length, '.', &days) &&
             ms_workbook_spell_date(book, days, date))
        value = ms_cell_of(date);
    *text = book->texts->count;
    return add_text(book, value);
}

static bool is_in_order(const collector *open) {
    const ms_workbook *book = open->book;
    if (open->row < 1 || open->row > MAX_ROWS || open->column > MAX_COLUMNS)
        return false;
    const ms_sheet_cell *last = book->cell_count ? &book->cells[book->cell_count - 1] : NULL;
    return !last || open->row - 1 > last->row ||
           (open->row - 1 == last->row && open->column - 1 > last->column);
}

static ms_status end_cell(collector *open) {
    ms_workbook *book = open->book;
    /* Libraries write formulas without working them out. One that gives no text has its type. */
    if (open->length == 0)
        return open->has_formula && open->type != TEXT
                   ? refuse_cell(open, "has a formula that was never calculated")
                   : MS_OK;
    if (!is_in_order(open))
        return refuse_cell(open, "is out of place");
    int32_t text = 0;
    MS_TRY(find_text(open, &text));
    if (!MS_RESERVE(book->cells, book->cell_capacity, book->cell_count + 1))
        return MS_FAIL_MEMORY(book->reader->context);
    book->cells[book->cell_count++] =
        (ms_sheet_cell){(int32_t)open->row - 1, (int32_t)open->column - 1, text};
    return MS_OK;
}

static ms_status end_in_sheet(void *user, const char *element) {
    collector *open = user;
    follow_text(open, element);
    return strcmp(element, "c") == 0 ? end_cell(open) : MS_OK;
}

ms_status ms_workbook_read_cells(ms_workbook *book, const char *path) {
    collector open = {.xml = {start_in_sheet, end_in_sheet, .user = &open}, .book = book};
    return ms_workbook_parse(book, path, &open.xml);
}

typedef struct survey {
    ms_sheet_kind kind;
    int in_row;    /* the values so far */
    int wide_rows; /* those with several */
} survey;

static ms_status survey_element(void *user, const char *element) {
    survey *seen = user;
    if (strcmp(element, "row") == 0)
        seen->in_row = 0;
    if (strcmp(element, "v") != 0 && strcmp(element, "is") != 0)
        return MS_OK;
    seen->wide_rows += ++seen->in_row == 2;
    seen->kind = seen->wide_rows > 1 ? MS_SHEET_TABLE : MS_SHEET_LINES;
    return seen->kind == MS_SHEET_TABLE ? MS_DONE : MS_OK;
}

ms_status ms_workbook_survey(ms_workbook *book, const char *path, ms_sheet_kind *kind) {
    survey seen = {MS_SHEET_EMPTY, 0, 0};
    MS_TRY(ms_workbook_parse(book, path, &(ms_xml_stream){.end = survey_element, .user = &seen}));
    *kind = seen.kind;
    return MS_OK;
}
