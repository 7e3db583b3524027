/* Weka's ARFF: attributes with their types, and then rows, whole or sparse. */
#include <stdlib.h>

#include "io/formats/scanner.h"
#include "io/formats/signs.h"
#include "io/formats/tables.h"

#define BLANKS " \t"

typedef struct arff {
    ms_reader *reader;
    ms_scanner line;
    ms_names *titles;
    ms_names *omitted; /* what each attribute is in a sparse row that leaves it out */
    bool *nominal;
    size_t capacity;
    ms_cell *cells;
    bool gave_titles, has_weights;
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
    if (!MS_RESERVE(file->nominal, file->capacity, count + 1))
        return MS_FAIL_MEMORY(file->reader->context);
    file->nominal[count] = !numeric;
    MS_TRY(ms_add_name(file->reader, &file->titles, title, line->source->line));
    return ms_add_name(file->reader, &file->omitted,
                       has_classes ? type : ms_cell_of(numeric ? "0" : ""), line->source->line);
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

static ms_status read_sparse_row(arff *file) {
    ms_scanner *line = &file->line;
    for (int32_t field = 0; field < file->titles->count; field++)
        file->cells[field] =
            (ms_cell){ms_names_get(file->omitted, field),
                      (uint32_t)ms_names_length(file->omitted, field), file->nominal[field]};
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

static ms_status next_record(void *state, ms_record *record) {
    arff *file = state;
    if (!file->gave_titles) {
        for (int32_t field = 0; field < file->titles->count; field++)
            file->cells[field] = (ms_cell){ms_names_get(file->titles, field),
                                           (uint32_t)ms_names_length(file->titles, field), true};
        file->gave_titles = true;
    } else {
        MS_TRY(ms_scan_line(&file->line));
        if (!file->line.at)
            return MS_OK;
        MS_TRY(*file->line.at == '{' ? read_sparse_row(file) : read_whole_row(file));
        if (!is_row_over(file))
            return refuse(file, "the row has more values than there are attributes; quote one that "
                                "holds a comma");
    }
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
    ms_detail(reader, "ARFF");
    ms_records records = {next_record, file, (size_t)file->titles->count, true, file->nominal};
    MS_TRY(ms_with_records(reader, &records, use, data));
    if (file->has_weights)
        ms_note(reader, "ignored the weights of the rows");
    return MS_OK;
}

ms_status ms_with_arff(ms_reader *reader, ms_table_use *use, void *data) {
    arff file = {reader, .line = {reader->source, "%", "'\"", .escapes = true}};
    ms_status status = present(&file, use, data);
    ms_names_free(file.titles);
    ms_names_free(file.omitted);
    free(file.nominal);
    free(file.cells);
    return status;
}

static ms_status read_arff(ms_reader *reader) {
    return ms_with_arff(reader, ms_read_as_delimited, NULL);
}

/* The comments at its head may be longer than the window. */
static bool matches_arff(const ms_source *source) {
    const char *at = ms_skip_comments(source->at);
    return *at ? ms_cell_is((ms_cell){at, (uint32_t)strcspn(at, BLANKS "\r\n"), false}, "@relation")
               : ms_has_extension(source, ".arff");
}

const ms_format ms_format_arff = {"arff", true, matches_arff, read_arff};
