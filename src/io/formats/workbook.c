#include "io/formats/workbook.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/formats/tables.h"

#define FOLDER "xl/"

enum { MAX_SHEETS = 4096, PATH_SIZE = 256 };

/* What the workbook says of its members. */
typedef struct contents {
    ms_workbook *book;
    ms_names *ids, *paths; /* of the worksheets */
    char strings[PATH_SIZE], styles[PATH_SIZE];
    ms_names *titles; /* of the sheets on offer: those that are shown and have cells */
    int32_t sheets, tables;
    int32_t usual, usual_title; /* the first table, or else the first on offer */
    int32_t named;              /* the worksheet that `variable` names, or -1 */
} contents;

/* Real sheets expand about 10 times, since each cell says where it is. */
static bool expands_too_far(const ms_workbook *book, const zip_stat_t *next) {
    enum { SMALL = 16 << 20, MOST_TIMES = 100 };
    const ms_source *file = book->reader->source;
    double bytes = (double)book->parsed + (double)next->size;
    return bytes > SMALL && bytes > MOST_TIMES * (double)MS_MAX(file->size, file->pulled);
}

ms_status ms_workbook_parse(ms_workbook *book, const char *path, ms_xml_stream *stream) {
    ms_context *context = book->reader->context;
    zip_stat_t facts;
    if (zip_stat(book->archive, path, ZIP_FL_NOCASE, &facts) != 0)
        return MS_REFUSE(
            context, 0,
            "this is no .xlsx workbook, since it lacks %.100s; save it as one, or as CSV", path);
    if (expands_too_far(book, &facts))
        return MS_REFUSE(context, 0,
                         "the workbook's %.100s expands past the limit; save the sheet as CSV",
                         path);
    ms_source member;
    ms_status status = ms_zip_member(book->reader, book->archive, &facts, &member);
    if (status == MS_OK)
        status = ms_source_fill(&member, 1);
    if (status == MS_OK)
        status = ms_xml_parse(stream, &member);
    book->parsed += member.pulled;
    ms_source_close(&member);
    if (status == MS_ERROR_INPUT)
        context->error.line = 0; /* a line of the XML would be taken for a row */
    return status == MS_DONE ? MS_OK : status;
}

static ms_status list_member(void *user, const char *element, const char **attributes) {
    contents *found = user;
    const ms_reader *reader = found->book->reader;
    const char *type = ms_xml_attribute(attributes, "Type");
    const char *target = ms_xml_attribute(attributes, "Target");
    char path[PATH_SIZE];
    (void)element;
    snprintf(path, sizeof path, "%s%s", *target == '/' ? "" : FOLDER, target + (*target == '/'));
    if (ms_ends_with(type, "/sharedStrings"))
        memcpy(found->strings, path, sizeof path);
    if (ms_ends_with(type, "/styles"))
        memcpy(found->styles, path, sizeof path);
    if (!ms_ends_with(type, "/worksheet"))
        return MS_OK;
    MS_TRY(ms_add_name(reader, &found->ids, ms_cell_of(ms_xml_attribute(attributes, "Id")), 0));
    return ms_add_name(reader, &found->paths, ms_cell_of(path), 0);
}

/* A sheet gives its member's id as r:id, under any prefix. Charts have no worksheet. */
static int32_t find_worksheet(const contents *found, const char **attributes) {
    for (; found->ids && *attributes; attributes += 2)
        if (strcmp(ms_xml_local_name(attributes[0]), "id") == 0)
            return ms_names_find(found->ids, attributes[1]);
    return -1;
}

static ms_status list_sheet(void *user, const char *element, const char **attributes) {
    contents *found = user;
    ms_reader *reader = found->book->reader;
    if (strcmp(element, "workbookPr") == 0)
        found->book->counts_from_1904 |= ms_xml_says(attributes, "date1904", "1|true");
    int32_t sheet = strcmp(element, "sheet") == 0 ? find_worksheet(found, attributes) : -1;
    if (sheet < 0)
        return MS_OK;
    if (++found->sheets > MAX_SHEETS)
        return MS_REFUSE(reader->context, 0,
                         "the workbook has more sheets than the limit of %d; save one as CSV",
                         MAX_SHEETS);
    const char *title = ms_xml_attribute(attributes, "name");
    if (reader->options->variable && strcmp(title, reader->options->variable) == 0)
        found->named = sheet;
    ms_sheet_kind kind = MS_SHEET_EMPTY;
    if (!ms_xml_says(attributes, "state", "hidden|veryhidden"))
        MS_TRY(ms_workbook_survey(found->book, ms_names_get(found->paths, sheet), &kind));
    if (kind == MS_SHEET_EMPTY)
        return MS_OK;
    if (!found->titles || (kind == MS_SHEET_TABLE && found->tables == 0)) {
        found->usual = sheet;
        found->usual_title = found->titles ? found->titles->count : 0;
    }
    found->tables += kind == MS_SHEET_TABLE;
    MS_TRY(ms_preview_add_variable(reader, title));
    return ms_add_name(reader, &found->titles, ms_cell_of(title), 0);
}

static ms_status list_contents(contents *found) {
    ms_workbook *book = found->book;
    MS_TRY(ms_workbook_parse(book, FOLDER "_rels/workbook.xml.rels",
                             &(ms_xml_stream){.start = list_member, .user = found}));
    if (found->ids && ms_names_index(found->ids, NULL) < 0)
        return MS_FAIL_MEMORY(book->reader->context);
    return ms_workbook_parse(book, FOLDER "workbook.xml",
                             &(ms_xml_stream){.start = list_sheet, .user = found});
}

static ms_status load_sheet(contents *found, bool may_ask) {
    ms_workbook *book = found->book;
    ms_reader *reader = book->reader;
    const char *given = reader->options->variable;
    MS_TRY(list_contents(found));
    reader->took_variable = true;
    if (!found->titles)
        return MS_REFUSE(reader->context, 0,
                         "every sheet of the workbook is empty or hidden; fill one, or show it");
    if (given ? found->named < 0 : may_ask && found->tables > 1)
        return ms_ask_for_variable(reader, "sheets", found->titles);
    const char *title = given ? given : ms_names_get(found->titles, found->usual_title);
    ms_detail(reader, "Excel workbook, sheet %.60s", title);
    if (!given && found->titles->count > 1)
        ms_note(reader, "read only %.60s of the sheets %s", title,
                ms_list_names(found->titles, (char[MS_LIST_SIZE]){0}));
    if (*found->strings)
        MS_TRY(ms_workbook_read_strings(book, found->strings));
    if (*found->styles)
        MS_TRY(ms_workbook_read_styles(book, found->styles));
    return ms_workbook_read_cells(book,
                                  ms_names_get(found->paths, given ? found->named : found->usual));
}

/* The least rectangle around the cells, given row by row. */
typedef struct table {
    const ms_workbook *book;
    int32_t row, left;
    size_t width;
    size_t next; /* among the cells */
    ms_cell *cells;
} table;

static ms_status next_row(void *state, ms_record *record) {
    table *rows = state;
    const ms_workbook *book = rows->book;
    if (rows->next == book->cell_count)
        return MS_OK;
    for (size_t field = 0; field < rows->width; field++)
        rows->cells[field] = ms_cell_of("");
    for (; rows->next < book->cell_count && book->cells[rows->next].row == rows->row;
         rows->next++) {
        ms_sheet_cell cell = book->cells[rows->next];
        rows->cells[cell.column - rows->left] = ms_cell_of(ms_names_get(book->texts, cell.text));
    }
    *record = (ms_record){rows->cells, rows->width, .line = ++rows->row};
    return MS_OK;
}

/* A few cells far apart, or one long string in every cell, make a huge table of a small file. */
static bool spreads_too_far(const table *rows) {
    enum { SMALL = 256 << 20, MOST_BYTES_A_CELL = 1000 };
    const ms_workbook *book = rows->book;
    double bytes = (double)rows->width * (book->cells[book->cell_count - 1].row + 1 - rows->row);
    for (size_t k = 0; k < book->cell_count; k++)
        bytes += (double)ms_names_length(book->texts, book->cells[k].text);
    return bytes > SMALL && bytes > MOST_BYTES_A_CELL * (double)book->cell_count;
}

static ms_status present(const ms_workbook *book, ms_table_use *use, void *data) {
    ms_reader *reader = book->reader;
    if (book->cell_count == 0)
        return MS_REFUSE(reader->context, 0,
                         "the sheet is empty; choose another with `variable=NAME`");
    table rows = {book, book->cells->row, .left = book->cells->column};
    int32_t right = 0;
    for (size_t k = 0; k < book->cell_count; k++) {
        rows.left = MS_MIN(rows.left, book->cells[k].column);
        right = MS_MAX(right, book->cells[k].column);
    }
    rows.width = (size_t)(right - rows.left) + 1;
    if (spreads_too_far(&rows))
        return MS_REFUSE(reader->context, 0,
                         "the sheet's few cells make a table that is past the limit; delete those "
                         "that lie far from the rest, or save it as CSV");
    rows.cells = ms_allocate(rows.width, sizeof *rows.cells);
    ms_records records = {next_row, &rows, .width = rows.width};
    ms_status status =
        rows.cells ? ms_with_records(reader, &records, use, data) : MS_FAIL_MEMORY(reader->context);
    free(rows.cells);
    return status;
}

ms_status ms_with_workbook(ms_reader *reader, bool may_ask, ms_table_use *use, void *data) {
    ms_workbook book = {.reader = reader};
    MS_TRY(ms_zip_open(reader, &book.archive));
    contents found = {&book, .named = -1};
    book.texts = ms_names_new();
    ms_status status = book.texts ? load_sheet(&found, may_ask) : MS_FAIL_MEMORY(reader->context);
    zip_discard(book.archive);
    ms_names_free(found.ids);
    ms_names_free(found.paths);
    ms_names_free(found.titles);
    if (status == MS_OK)
        status = present(&book, use, data);
    ms_names_free(book.texts);
    free(book.is_date);
    free(book.cells);
    return status;
}

static ms_status read_workbook(ms_reader *reader) {
    return ms_with_workbook(reader, true, ms_read_as_delimited, NULL);
}

/* Writers put the members in any order. */
static bool matches_workbook(const ms_source *source) {
    static const char *const members[] = {"[Content_Types].xml", "_rels/", FOLDER "worksheets/",
                                          "docProps/app.xml"};
    for (size_t i = 0; ms_source_begins(source, "PK\x03\x04", 4) && i < MS_COUNT(members); i++)
        if (memmem(source->at, ms_source_held(source), members[i], strlen(members[i])))
            return true;
    return false;
}

const ms_format ms_format_workbook = {"xlsx", false, matches_workbook, read_workbook};
