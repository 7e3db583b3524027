#include "io/annotation_table.h"

#include <stdlib.h>

#include "base/escape.h"
#include "io/formats/tables.h"
#include "io/hdf5/format.h"
#include "io/lists.h"

/* Each reader below leaves the columns in the content's annotations, and counts its rows. */

static ms_status put(ms_reader *reader, int32_t column, int32_t row, ms_cell cell) {
    size_t guard = reader->may_be_guarded && cell.length > 1 && *cell.text == '\'' &&
                   ms_is_guarded(cell.text, cell.length);
    cell = (ms_cell){cell.text + guard, cell.length - (uint32_t)guard, false};
    return ms_builder_put_text(reader->content.annotations, column, row, cell)
               ? MS_OK
               : MS_FAIL_MEMORY(reader->context);
}

static ms_status add_list(ms_reader *reader, const char *title, ms_annotation_type type,
                          const ms_names *list, int32_t first) {
    int32_t column = ms_builder_add(&reader->content.annotations, ms_cell_of(title), type);
    if (column < 0)
        return MS_FAIL_MEMORY(reader->context);
    reader->content.rows = list->count - first;
    for (int32_t i = first; i < list->count; i++)
        MS_TRY(put(reader, column, i - first, ms_cell_of(ms_names_get(list, i))));
    return MS_OK;
}

static bool is_number(const char *text) {
    return text[strspn(text, "0123456789.e+-")] == '\0';
}

/* A word that stands out: the only one above numbers, or found once above a class that goes on. */
static bool begins_with_title(const ms_names *list) {
    const char *first = ms_names_get(list, 0);
    bool numbers = true;
    int32_t like_second = 0;
    for (int32_t i = 1; i < list->count; i++) {
        if (strcmp(ms_names_get(list, i), first) == 0)
            return false;
        numbers &= is_number(ms_names_get(list, i));
        like_second += strcmp(ms_names_get(list, i), ms_names_get(list, 1)) == 0;
    }
    return !is_number(first) && strcmp(first, "NA") != 0 && (numbers || like_second > 1);
}

/* A file of one value for each node, as labels are given. A line too many is its title. */
static ms_status add_lone_column(ms_reader *reader, const ms_names *list, int32_t nodes,
                                 bool may_have_title) {
    if (list->count == nodes + 1 || (may_have_title && begins_with_title(list)))
        return add_list(reader, ms_names_get(list, 0), MS_ANNOTATION_INFERRED, list, 1);
    const char *slash = strrchr(reader->source->name, '/');
    const char *name = slash ? slash + 1 : reader->source->name;
    char *stem = strndup(name, strcspn(name, "."));
    ms_status status = stem ? add_list(reader, stem, MS_ANNOTATION_INFERRED, list, 0)
                            : MS_FAIL_MEMORY(reader->context);
    free(stem);
    return status;
}

static bool is_node(ms_cell cell, const ms_names *nodes) {
    char name[MS_MAX_NAME + 1];
    if (cell.length > MS_MAX_NAME)
        return false;
    memcpy(name, cell.text, cell.length);
    name[cell.length] = '\0';
    return ms_names_find(nodes, name) >= 0;
}

/* Words above words tell the sheet nothing. They are titles unless one names a node, or recurs. */
static bool holds_titles(const ms_sheet *sheet, const ms_record *top, const ms_names *nodes) {
    bool is_titled = top == &sheet->titles;
    for (size_t field = 0; field < sheet->width; field++) {
        ms_cell cell = ms_record_at(top, field);
        ms_kind kind = ms_cell_kind(cell, sheet->sample.commas);
        if (kind == MS_WORD && is_node(cell, nodes) && !ms_is_name_title(cell) &&
            is_node(ms_record_at(&sheet->rows[sheet->row_count - 1], field), nodes))
            return false;
        if (!is_titled && kind == MS_NUMBER)
            return false;
        for (size_t r = 1; !is_titled && cell.length && r < sheet->row_count; r++)
            if (ms_cells_equal(cell, ms_record_at(&sheet->rows[r], field)))
                return false;
    }
    return true;
}

static ms_status put_record(ms_sheet *sheet, const ms_record *record) {
    ms_content *content = &sheet->reader->content;
    MS_TRY(ms_check_size(sheet->reader, content->rows + 1.0, (double)sheet->width, 0));
    for (size_t field = 0; field < sheet->width; field++)
        MS_TRY(put(sheet->reader, (int32_t)field, content->rows, ms_record_at(record, field)));
    content->rows++;
    return MS_OK;
}

/* An empty row stands for a node of which nothing is known, but at the end only to make up their
 * number. */
static ms_status put_rows(ms_sheet *sheet, int32_t expected) {
    ms_content *content = &sheet->reader->content;
    const ms_record *record = &sheet->splitter.record;
    int32_t filled = 0;
    sheet->keep_empty_rows = true;
    for (;;) {
        MS_TRY(ms_sheet_next(sheet));
        if (!record->line)
            break;
        if (content->rows > 0 || !ms_record_is_empty(record))
            MS_TRY(put_record(sheet, record));
        filled = ms_record_is_empty(record) ? filled : content->rows;
    }
    content->rows = MS_MIN(content->rows, MS_MAX(filled, expected));
    return MS_OK;
}

/* R gives its row names no title, and the sheet takes a lone word above the table for a heading. */
static ms_status recover_short_header(ms_sheet *sheet, const ms_names *nodes) {
    const ms_record *above = sheet->sample.records;
    bool is_short =
        !sheet->titles.cells && sheet->rows == above + 1 && sheet->width == 2 && above->count == 1;
    if (!is_short || !(above->cells->quoted || is_node(sheet->rows->cells[0], nodes)))
        return MS_OK;
    ms_cell *cells = MS_TAKE(&sheet->pool, cells, 2);
    if (!cells)
        return MS_FAIL_MEMORY(sheet->reader->context);
    cells[0] = ms_cell_of("");
    cells[1] = above->cells[0];
    sheet->titles = (ms_record){cells, 2, .line = above->line};
    return MS_OK;
}

/* The top row is read as the first, whether or not it then becomes the titles. */
static ms_status read_columns(ms_sheet *sheet, const ms_names *nodes) {
    ms_reader *reader = sheet->reader;
    ms_content *content = &reader->content;
    const bool *nominal = reader->records ? reader->records->nominal : NULL;
    MS_TRY(recover_short_header(sheet, nodes));
    const ms_record *top = sheet->titles.cells ? &sheet->titles : sheet->rows;
    bool titled = holds_titles(sheet, top, nodes);
    for (size_t field = 0; field < sheet->width; field++)
        if (ms_builder_add(&content->annotations, ms_cell_of(""),
                           nominal && nominal[field] ? MS_ANNOTATION_CLASSES
                                                     : MS_ANNOTATION_INFERRED) < 0)
            return MS_FAIL_MEMORY(reader->context);
    ms_builder_set_commas(content->annotations, sheet->sample.commas);
    if (sheet->titles.cells)
        MS_TRY(put_record(sheet, top));
    MS_TRY(put_rows(sheet, nodes->count + titled));
    if (!titled)
        return MS_OK;
    content->rows--;
    return ms_builder_raise_titles(content->annotations) ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

/* "CD4 T" is one class, although blanks divide such lines evenly. A table has numbers, quotes or a
 * column of names. */
static bool holds_phrases(ms_sheet *sheet) {
    bool phrases = sheet->sample.separator == MS_BLANKS;
    for (size_t field = 0; phrases && field < sheet->width; field++)
        phrases = ms_sheet_is_text(sheet, field) && !ms_record_at(sheet->rows, field).quoted &&
                  ms_sheet_repeats(sheet, field, MS_NO_FIELD) > 0;
    return phrases;
}

static ms_status read_sheet(ms_sheet *sheet, void *data) {
    const ms_names *nodes = *(const ms_names **)data;
    ms_reader *reader = sheet->reader;
    if (sheet->row_count == 0)
        return MS_REFUSE(reader->context, 0, "found a header, but no data rows");
    if (reader->records || (ms_sheet_is_table(sheet) && !holds_phrases(sheet)))
        return read_columns(sheet, nodes);
    ms_names **lines = &reader->attributes[MS_LABEL_ATTRIBUTE];
    MS_TRY(ms_read_lines(reader, nodes->count, lines));
    reader->may_be_guarded = false;
    return add_lone_column(reader, *lines, nodes->count, true);
}

/* A graph's own names and ids are columns like the rest, of which one may be the key. */
static ms_status read_attributes(ms_reader *reader, const ms_format *format) {
    MS_TRY(format == &ms_format_hdf5 ? ms_read_obs_alone(reader) : ms_read_format(reader, format));
    const ms_names *names = reader->content.row_names;
    if (!reader->content.annotations)
        return MS_REFUSE(reader->context, 0,
                         "this %s file says nothing of its nodes; give a table with a row for each",
                         format->name);
    reader->may_be_guarded = false;
    return names ? add_list(reader, "node", MS_ANNOTATION_CLASSES, names, 0) : MS_OK;
}

static ms_status read_table(ms_reader *reader, const ms_names *nodes) {
    const ms_format *format = NULL;
    MS_TRY(ms_detect_format(reader, &format));
    if (format == &ms_format_npy) {
        MS_TRY(ms_read_label_array(reader, &(ms_label_request){0}));
        return add_lone_column(reader, reader->attributes[MS_LABEL_ATTRIBUTE], nodes->count, false);
    }
    if (!ms_may_be_table(format))
        return read_attributes(reader, format);
    MS_TRY(ms_looks_like_json(reader->source) ? ms_read_json_table(reader)
                                              : ms_with_sheet(reader, format, read_sheet, &nodes));
    return reader->source->inner ? ms_source_drain(reader->source) : MS_OK;
}

static ms_status read_and_join(ms_reader *reader, const ms_join_target *target,
                               ms_annotations **table, ms_annotations **annotations) {
    MS_TRY(read_table(reader, target->nodes));
    MS_TRY(ms_builder_finish(reader->content.annotations, reader->content.rows, table,
                             reader->context));
    reader->notes = (ms_notes){0};
    const char *slash = strrchr(reader->source->name, '/');
    ms_join join = {slash ? slash + 1 : reader->source->name, *table, reader->content.rows, *target,
                    ms_is_name_title};
    return ms_join_table(reader, &join, annotations);
}

ms_status ms_read_annotation_table(const ms_input *input, const char *encoding,
                                   const ms_join_target *target, ms_annotations **annotations,
                                   char **notes, ms_context *context) {
    ms_source source;
    *notes = NULL;
    ms_status status = ms_source_of_input(&source, input, context);
    ms_load_options options = ms_load_defaults();
    options.encoding = encoding;
    options.weight = "none";
    options.relation = "all";
    ms_reader reader = ms_reader_of(&source, &options);
    ms_annotations *table = NULL;
    if (status == MS_OK)
        status = read_and_join(&reader, target, &table, annotations);
    if (status == MS_OK && !(*notes = ms_notes_text(&reader.notes, NULL)))
        status = MS_FAIL_MEMORY(context);
    ms_blame(source.name, status, context);
    ms_shared_drop(table);
    ms_reader_release(&reader);
    ms_source_close(&source);
    return status;
}
