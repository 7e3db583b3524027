#include "io/lists.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "io/formats/array.h"
#include "io/formats/tables.h"

ms_status ms_read_lines(ms_reader *reader, int32_t expected, ms_names **list) {
    ms_splitter lines = {.source = reader->source, .separator = MS_WHOLE_LINES};
    const ms_record *record = &lines.record;
    int32_t filled = 0;
    ms_status status = MS_OK;
    while (status == MS_OK && (status = ms_split(&lines)) == MS_OK && record->line) {
        ms_cell cell = ms_record_at(record, 0);
        if (ms_cell_is_marked(cell) && (cell.length == 1 || cell.text[1] == ' '))
            continue;
        status = ms_add_name(reader, list, cell, record->line);
        filled = status == MS_OK && record->count ? (*list)->count : filled;
    }
    ms_splitter_release(&lines);
    if (status == MS_OK && filled == 0)
        return MS_REFUSE(reader->context, 0, "the file is empty");
    if (status == MS_OK)
        (*list)->count = MS_MIN((*list)->count, MS_MAX(filled, expected));
    return status;
}

static ms_status read_row(ms_reader *reader, const ms_record *record, ms_names **list) {
    for (size_t i = 0; i < record->count; i++)
        MS_TRY(ms_add_name(reader, list, record->cells[i], record->line));
    return MS_OK;
}

/* Reads each field that is not MS_NO_FIELD into its list. */
static ms_status read_columns(ms_sheet *sheet, const size_t *fields, ms_names **const *lists,
                              size_t count) {
    const ms_record *record = &sheet->splitter.record;
    if (sheet->row_count == 0)
        return MS_REFUSE(sheet->reader->context, 0, "found a header, but no data rows");
    for (;;) {
        MS_TRY(ms_sheet_next(sheet));
        if (!record->line)
            return MS_OK;
        for (size_t i = 0; i < count; i++)
            if (fields[i] != MS_NO_FIELD)
                MS_TRY(ms_add_name(sheet->reader, lists[i], ms_record_at(record, fields[i]),
                                   record->line));
    }
}

static bool is_one_row(const ms_sheet *sheet) {
    return sheet->sample.whole && sheet->sample.count == 1 && sheet->width > 2;
}

/* A blank after the comma makes it part of a name, as in "Lee, Ann". */
static bool has_prose_comma(const ms_sheet *sheet) {
    const ms_record *row = &sheet->sample.records[sheet->sample.count - 1];
    return sheet->sample.separator == ',' && row->count > 1 && !row->cells[0].quoted &&
           memcmp(row->cells[0].text + row->cells[0].length, ", ", 2) == 0;
}

/* Blanks and commas also occur within words, and then do not divide the rows evenly. */
bool ms_sheet_is_table(const ms_sheet *sheet) {
    bool doubtful = sheet->sample.separator == MS_BLANKS || has_prose_comma(sheet);
    for (size_t r = 0; doubtful && r < sheet->row_count; r++)
        if (sheet->rows[r].count != sheet->width)
            return false;
    return sheet->width > 1 && !sheet->step;
}

static ms_status read_names(ms_sheet *sheet, void *data) {
    ms_names **names = data;
    ms_reader *reader = sheet->reader;
    if (is_one_row(sheet))
        return read_row(reader, sheet->sample.records, names);
    bool counted =
        ms_sheet_is_table(sheet) && sheet->row_count && ms_sheet_counts(sheet, sheet->used[0]);
    bool prose = sheet->sample.separator == MS_BLANKS || has_prose_comma(sheet);
    if (!counted && (prose || !ms_sheet_is_table(sheet)))
        return ms_read_lines(reader, 0, names);
    size_t field = ms_sheet_find(sheet, "name|names");
    if (field == MS_NO_FIELD && sheet->row_count)
        field = ms_sheet_name_field(sheet);
    field = field == MS_NO_FIELD ? sheet->used[0] : field;
    return read_columns(sheet, &field, &names, 1);
}

ms_status ms_read_names_file(const ms_load_options *given, int32_t expected, ms_names **names,
                             ms_context *context) {
    ms_source source;
    ms_status status = MS_OK;
    if (given->names_bytes)
        source =
            ms_source_memory(given->names_file, given->names_bytes, given->names_size, context);
    else
        status = ms_source_open(&source, given->names_file, context);
    ms_load_options options = {.encoding = given->encoding};
    ms_reader reader = ms_reader_of(&source, &options);
    const ms_format *format = NULL;
    if (status == MS_OK)
        status = ms_detect_format(&reader, &format);
    if (status == MS_OK)
        status = ms_with_sheet(&reader, format, read_names, names);
    if (status == MS_OK && (*names)->count == expected + 1 &&
        (ms_is_name_title(ms_cell_of(ms_names_get(*names, 0))) ||
         ms_cell_is(ms_cell_of(ms_names_get(*names, 0)), "x|0|label|labels")))
        ms_names_drop_first(*names);
    ms_reader_release(&reader);
    ms_blame(source.name, status, context);
    ms_source_close(&source);
    return status;
}

/* A first line is a title if it never recurs, and is known as one, or is the one line too many. */
static void drop_title(ms_names *labels, ms_label_request *request) {
    const char *first = ms_names_get(labels, 0);
    bool numbers = labels->count > 1;
    for (int32_t i = 1; i < labels->count; i++) {
        const char *label = ms_names_get(labels, i);
        if (strcmp(label, first) == 0)
            return;
        numbers &= label[strspn(label, "0123456789.e+-")] == '\0';
    }
    bool word = first[strspn(first, "0123456789.e+-")] != '\0' && strcmp(first, "NA") != 0;
    bool is_title = request->expected
                        ? labels->count == request->expected + 1
                        : numbers || ms_is_label_title(ms_cell_of(first), request->column);
    if (!word || labels->count == 1 || !is_title)
        return;
    request->found = request->column && strcmp(first, request->column) == 0;
    ms_names_drop_first(labels);
}

static ms_status read_label_table(ms_sheet *sheet, ms_label_request *request) {
    ms_reader *reader = sheet->reader;
    ms_label_fields found;
    MS_TRY(ms_find_label_fields(sheet, request, &found));
    size_t layer = request->several ? ms_sheet_find(sheet, "layer") : MS_NO_FIELD;
    layer = layer == found.label ? MS_NO_FIELD : layer;
    size_t layer_name = layer == MS_NO_FIELD ? layer : ms_sheet_find(sheet, "layer_name");
    size_t cluster_name = found.label == ms_sheet_find(sheet, "cluster")
                              ? ms_sheet_find(sheet, MS_TITLE_CLUSTER_NAME)
                              : MS_NO_FIELD;
    const size_t fields[] = {found.label, found.name, found.pinned, found.gephi_label,
                             layer,       layer_name, cluster_name};
    ms_names **const lists[] = {&reader->attributes[MS_LABEL_ATTRIBUTE],
                                &reader->content.row_names,
                                &reader->attributes[MS_PIN_ATTRIBUTE],
                                &reader->content.column_names,
                                &request->clues.layers,
                                &request->clues.layer_names,
                                &request->cluster_names};
    return read_columns(sheet, fields, lists, MS_COUNT(fields));
}

/* Whether each column, or each row, is a partition, as in what `sweep` writes. */
static bool is_grid(const ms_sheet *sheet, const ms_label_request *request) {
    return request->alone && !request->column && ms_sheet_is_table(sheet) && sheet->row_count > 1 &&
           sheet->used_count > 2 && ms_sheet_find(sheet, "cluster|layer") == MS_NO_FIELD;
}

/* Words above words are titles if none is a label further down its column. */
static bool begins_with_titles(const ms_sheet *sheet) {
    for (size_t u = 0; u < sheet->used_count; u++) {
        ms_cell first = ms_record_at(sheet->rows, sheet->used[u]);
        if (ms_cell_kind(first, MS_COMMAS_UNSEEN) == MS_NUMBER)
            return false;
        for (size_t r = 1; r < sheet->row_count; r++)
            if (ms_cells_equal(first, ms_record_at(&sheet->rows[r], sheet->used[u])))
                return false;
    }
    return true;
}

/* Without titles it is an array, unless its rows have names. */
static ms_status read_label_grid(ms_sheet *sheet, ms_layer_clues *grid) {
    ms_reader *reader = sheet->reader;
    const ms_record *record = &sheet->splitter.record;
    if (!sheet->titles.cells && begins_with_titles(sheet)) {
        sheet->titles = *sheet->rows++;
        sheet->row_count--;
        sheet->first_line = sheet->rows->line;
    }
    size_t names = ms_sheet_name_field(sheet);
    if (names != MS_NO_FIELD && ms_sheet_repeats(sheet, names, MS_NO_FIELD) > 0)
        names = MS_NO_FIELD;
    if (sheet->pool.failed)
        return MS_FAIL_MEMORY(reader->context);
    grid->columns = (int32_t)sheet->used_count - (names != MS_NO_FIELD);
    grid->axis =
        sheet->titles.cells || names != MS_NO_FIELD ? MS_LABELS_IN_COLUMNS : MS_LABELS_IN_ROWS;
    for (size_t u = 0; sheet->titles.cells && u < sheet->used_count; u++)
        if (sheet->used[u] != names)
            MS_TRY(ms_add_name(reader, &grid->titles, ms_sheet_title(sheet, sheet->used[u]), 0));
    for (;; grid->rows++) {
        MS_TRY(ms_sheet_next(sheet));
        if (!record->line)
            return MS_OK;
        for (size_t u = 0; u < sheet->used_count; u++)
            MS_TRY(ms_add_name(reader,
                               sheet->used[u] == names ? &reader->content.row_names
                                                       : &reader->attributes[MS_LABEL_ATTRIBUTE],
                               ms_record_at(record, sheet->used[u]), record->line));
    }
}

static ms_status read_label_sheet(ms_sheet *sheet, void *data) {
    ms_label_request *request = data;
    ms_reader *reader = sheet->reader;
    ms_names **labels = &reader->attributes[MS_LABEL_ATTRIBUTE];
    if (is_one_row(sheet))
        return read_row(reader, sheet->sample.records, labels);
    if (is_grid(sheet, request))
        return read_label_grid(sheet, &request->clues);
    /* "cell type" is one label, and "Ann 3" a name and a label: names do not repeat. */
    if (ms_sheet_is_table(sheet) &&
        (sheet->sample.separator != MS_BLANKS || ms_sheet_find(sheet, "layer") != MS_NO_FIELD ||
         ms_sheet_repeats(sheet, sheet->used[0], MS_NO_FIELD) == 0))
        return sheet->pool.failed ? MS_FAIL_MEMORY(reader->context)
                                  : read_label_table(sheet, request);
    MS_TRY(ms_read_lines(reader, request->expected, labels));
    drop_title(*labels, request);
    return MS_OK;
}

static ms_status spell_values(ms_reader *reader, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char text[MS_NUMBER_SIZE];
        size_t length = ms_format_real(reader->content.values[i], text);
        MS_TRY(ms_add_name(reader, &reader->attributes[MS_LABEL_ATTRIBUTE],
                           (ms_cell){text, (uint32_t)length, false}, 0));
    }
    return MS_OK;
}

/* From the order of Fortran to that of C. */
static ms_status transpose_labels(ms_reader *reader, const ms_layer_clues *grid) {
    ms_names **labels = &reader->attributes[MS_LABEL_ATTRIBUTE];
    int32_t count = (*labels)->count;
    int32_t *order = ms_allocate((size_t)count, sizeof *order);
    for (int32_t i = 0; order && i < count; i++)
        order[i] = i % grid->columns * grid->rows + i / grid->columns;
    ms_names *turned = order ? ms_names_subset(*labels, order, count) : NULL;
    free(order);
    ms_names_free(*labels);
    *labels = turned;
    return turned ? MS_OK : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_read_label_array(ms_reader *reader, ms_label_request *request) {
    ms_array array;
    MS_TRY(ms_npy_read_header(reader->source, &array));
    double count = ms_array_count(&array);
    bool is_vector = array.rank > 0 && (count == (double)array.shape[0] ||
                                        count == (double)array.shape[array.rank - 1]);
    bool is_matrix = !is_vector && array.rank == 2 && count <= INT32_MAX;
    if (count == 0 || !(is_vector || (is_matrix && request->several)))
        return MS_REFUSE(reader->context, 0, "an array of labels must be a vector%s",
                         request->several ? " or a matrix" : "");
    if (array.kind == 'U' || array.kind == 'S') {
        MS_TRY(ms_npy_read_texts(reader, reader->source, &array,
                                 &reader->attributes[MS_LABEL_ATTRIBUTE]));
    } else {
        MS_TRY(ms_array_read_all(reader, reader->source, &array, &reader->content.values));
        MS_TRY(spell_values(reader, (size_t)count));
    }
    if (is_vector)
        return MS_OK;
    request->clues = (ms_layer_clues){.rows = (int32_t)array.shape[0],
                                      .columns = (int32_t)array.shape[1],
                                      .axis = MS_LABELS_IN_ROWS};
    return array.column_major ? transpose_labels(reader, &request->clues) : MS_OK;
}

/* MATLAB's toolboxes keep a partition in each column. */
static ms_status read_label_variable(ms_reader *reader, const ms_format *format,
                                     ms_layer_clues *grid) {
    const ms_content *content = &reader->content;
    MS_TRY(ms_read_format(reader, format));
    if (content->layout != MS_GRID || (double)content->rows * content->columns > INT32_MAX)
        return MS_REFUSE(reader->context, 0, "labels must be a full matrix, not a sparse one");
    *grid = (ms_layer_clues){.rows = content->rows,
                             .columns = content->columns,
                             .axis = format == &ms_format_matlab ? MS_LABELS_IN_COLUMNS
                                                                 : MS_LABELS_IN_ROWS};
    return spell_values(reader, (size_t)content->rows * (size_t)content->columns);
}

ms_status ms_read_label_texts(ms_reader *reader, ms_label_request *request) {
    const ms_format *format = NULL;
    MS_TRY(ms_detect_format(reader, &format));
    if (format == &ms_format_npy)
        return ms_read_label_array(reader, request);
    if (request->alone && (format == &ms_format_matlab || format == &ms_format_npz))
        return read_label_variable(reader, format, &request->clues);
    if (ms_has_node_attributes(format))
        return ms_read_label_attributes(reader, format, request);
    if (!ms_may_be_table(format))
        return MS_REFUSE(reader->context, 0,
                         "labels are not read from a %s file; save them as text or .npy",
                         format->name);
    if (ms_looks_like_json(reader->source))
        return ms_read_json_labels(reader, request);
    return ms_with_sheet(reader, format, read_label_sheet, request);
}
