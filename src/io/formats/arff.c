/* Weka's ARFF: attributes with their types, and then rows, whole or sparse. */
#include <stdlib.h>

#include "io/formats/scanner.h"
#include "io/formats/signs.h"
#include "io/formats/tables.h"
#include "io/sheet/titles.h"

#define BLANKS " \t"

typedef struct arff {
    ms_reader *reader;
    ms_scanner line;
    ms_names *titles;
    /* For each attribute. */
    bool *nominal;
    ms_names **classes; /* NULL unless it lists them */
    size_t nominal_capacity, class_capacity;
    ms_cell *cells;
    bool gave_titles, has_weights;
    bool names_ends; /* its titles are such as source and target */
} arff;

static ms_status refuse(const arff *file, const char *problem) {
    return MS_REFUSE(file->reader->context, file->line.source->line, "%s", problem);
}

static ms_status read_attribute(arff *file) {
    ms_scanner *line = &file->line;
    ms_cell title = ms_scan_word(line, BLANKS "{");
    bool has_classes = ms_scan_past(line, "") == '{';
    ms_cell type = ms_scan_word(line, has_classes ? "{,}" : BLANKS); /* or the first class */
    bool numeric = !has_classes && type.text && ms_cell_is(type, "numeric|real|integer");
    if (!type.text || !(has_classes || numeric || ms_cell_is(type, "string|date")))
        return refuse(file, "an ARFF attribute needs a name, and as its type numeric, string, date "
                            "or a list of classes; quote a name that holds blanks");
    size_t count = file->titles ? (size_t)file->titles->count : 0;
    if (!MS_RESERVE(file->nominal, file->nominal_capacity, count + 1) ||
        !ms_reserve(&file->classes, &file->class_capacity, count + 1, sizeof(ms_names *)))
        return MS_FAIL_MEMORY(file->reader->context);
    file->nominal[count] = !numeric;
    file->classes[count] = NULL;
    MS_TRY(ms_add_name(file->reader, &file->titles, title, line->source->line));
    for (ms_cell word = type; has_classes && word.text;) {
        MS_TRY(ms_add_name(file->reader, &file->classes[count], word, line->source->line));
        word = ms_scan_past(line, ",") == '}' ? (ms_cell){0} : ms_scan_word(line, ",}");
    }
    return MS_OK;
}

static ms_status read_header(arff *file) {
    for (;;) {
        MS_TRY(ms_scan_line(&file->line));
        ms_cell keyword = ms_scan_word(&file->line, BLANKS);
        if (!keyword.text || (ms_cell_is(keyword, "@data") && !file->titles))
            return refuse(file,
                          "ARFF needs lines of @attribute, and then @data; add what is missing");
        if (ms_cell_is(keyword, "@data"))
            return MS_OK;
        if (ms_cell_is(keyword, "@attribute"))
            MS_TRY(read_attribute(file));
    }
}

/* A row ends with its line, or where a comment or its weight in braces begins. */
static bool is_row_over(arff *file) {
    char next = ms_scan_past(&file->line, ",");
    file->has_weights |= next == '{';
    return !next || next == '%' || next == '{';
}

static ms_cell take_value(arff *file, size_t field, const char *separators) {
    ms_cell value = ms_scan_word(&file->line, separators);
    if (!value.text || (!value.quoted && ms_cell_is(value, "?")))
        return ms_cell_of("");
    value.quoted = file->nominal[field];
    return value;
}

static ms_cell cell_at(const ms_names *texts, int32_t index, bool quoted) {
    return (ms_cell){ms_names_get(texts, index), (uint32_t)ms_names_length(texts, index), quoted};
}

/* What it leaves out is 0, which for classes is the first. */
static ms_status read_sparse_row(arff *file) {
    ms_scanner *line = &file->line;
    for (int32_t field = 0; field < file->titles->count; field++)
        file->cells[field] = file->classes[field] ? cell_at(file->classes[field], 0, true)
                                                  : ms_cell_of(file->nominal[field] ? "" : "0");
    for (line->at++; ms_scan_past(line, ",") != '}';) {
        ms_cell index = ms_scan_word(line, BLANKS);
        uint64_t field = 0;
        if (!index.text || !ms_parse_unsigned(index.text, index.length, &field) ||
            field >= (uint64_t)file->titles->count)
            return refuse(file,
                          "a sparse row needs pairs of an attribute's number, from 0, and its "
                          "value, and then a brace; correct the row");
        file->cells[field] = take_value(file, field, ",}");
    }
    line->at++;
    return MS_OK;
}

/* Weka also takes blanks between the values. */
static ms_status read_whole_row(arff *file) {
    const ms_scanner *line = &file->line;
    const char *separators = memchr(line->at, ',', (size_t)(line->end - line->at)) ? ",%" : BLANKS;
    for (int32_t field = 0; field < file->titles->count; field++) {
        if (is_row_over(file))
            return refuse(file, "the row has fewer values than there are attributes; write ? for "
                                "one that is missing");
        file->cells[field] = take_value(file, (size_t)field, separators);
    }
    return MS_OK;
}

/* In the cells of the row. */
static ms_record list_titles(const arff *file) {
    for (int32_t field = 0; field < file->titles->count; field++)
        file->cells[field] = cell_at(file->titles, field, true);
    return (ms_record){file->cells, (size_t)file->titles->count, .line = file->line.source->line};
}

static ms_status next_record(void *state, ms_record *record) {
    arff *file = state;
    if (!file->gave_titles) {
        file->gave_titles = true;
        *record = list_titles(file);
        return MS_OK;
    }
    MS_TRY(ms_scan_line(&file->line));
    if (!file->line.at)
        return MS_OK;
    MS_TRY(*file->line.at == '{' ? read_sparse_row(file) : read_whole_row(file));
    if (!is_row_over(file))
        return refuse(file, "the row has more values than there are attributes; quote one that "
                            "holds a comma");
    *record =
        (ms_record){file->cells, (size_t)file->titles->count, .line = file->line.source->line};
    return MS_OK;
}

static ms_status present(arff *file, ms_table_use *use, void *data) {
    ms_reader *reader = file->reader;
    MS_TRY(read_header(file));
    file->cells = ms_allocate((size_t)file->titles->count, sizeof *file->cells);
    if (!file->cells)
        return MS_FAIL_MEMORY(reader->context);
    ms_record titles = list_titles(file);
    file->names_ends = ms_find_named_ends(&titles, (size_t[2]){0});
    ms_detail(reader, "ARFF");
    ms_records records = {next_record, file,          (size_t)file->titles->count,
                          true,        file->nominal, file->classes};
    MS_TRY(ms_with_records(reader, &records, use, data));
    if (file->has_weights)
        ms_note(reader, "ignored the weights of the rows");
    return MS_OK;
}

ms_status ms_with_arff(ms_reader *reader, ms_table_use *use, void *data) {
    arff file = {reader, .line = {reader->source, "%", "'\"", .escapes = true}};
    ms_status status = present(&file, use, data);
    for (int32_t field = 0; file.titles && field < file.titles->count; field++)
        ms_names_free(file.classes[field]);
    ms_names_free(file.titles);
    free(file.classes);
    free(file.nominal);
    free(file.cells);
    return status;
}

/* The rows are instances, unless the user or the titles speak of edges. */
static ms_status read_instances(ms_reader *reader, void *unused) {
    const arff *file = reader->records->state;
    const ms_load_options *given = reader->options;
    ms_load_options options = *given;
    reader->content.are_features =
        given->as == MS_AS_DETECTED && !given->ends && !given->weight && !file->names_ends;
    options.as = reader->content.are_features ? MS_AS_FEATURES : given->as;
    reader->options = &options;
    ms_status status = ms_read_as_delimited(reader, unused);
    reader->options = given;
    return status;
}

static ms_status read_arff(ms_reader *reader) {
    return ms_with_arff(reader, read_instances, NULL);
}

/* The comments at its head may be longer than the window. */
static bool matches_arff(const ms_source *source) {
    const char *at = ms_skip_comments(source->at);
    return *at ? ms_cell_is((ms_cell){at, (uint32_t)strcspn(at, BLANKS "\r\n"), false}, "@relation")
               : ms_has_extension(source, ".arff");
}

const ms_format ms_format_arff = {"arff", true, matches_arff, read_arff};
