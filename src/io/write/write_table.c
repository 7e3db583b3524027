/* Tables of typed columns, in each format that they export to. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/escape.h"
#include "base/numeric.h"
#include "graph/names.h"
#include "io/write/output.h"

static const void *cell_of(const ms_column *column, int64_t row, size_t size) {
    return (const char *)column->values + (size_t)row * (column->stride ? column->stride : size);
}

bool ms_column_is_text(const ms_column *column) {
    return column->type == MS_COLUMN_NAMES || column->type == MS_COLUMN_TEXT;
}

const char *ms_column_text(const ms_column *column, int64_t row) {
    if (column->type == MS_COLUMN_NAMES)
        return ms_names_get(column->values, (int32_t)row);
    return *(const char *const *)cell_of(column, row, sizeof(char *));
}

static int64_t integer_of(const ms_column *column, int64_t row) {
    if (column->type == MS_COLUMN_BOOL)
        return *(const bool *)cell_of(column, row, sizeof(bool));
    if (column->type == MS_COLUMN_INT32)
        return *(const int32_t *)cell_of(column, row, sizeof(int32_t));
    return *(const int64_t *)cell_of(column, row, sizeof(int64_t));
}

double ms_column_real(const ms_column *column, int64_t row) {
    return column->type == MS_COLUMN_REAL ? *(const double *)cell_of(column, row, sizeof(double))
                                          : (double)integer_of(column, row);
}

bool ms_column_is_defined(const ms_column *column, int64_t row) {
    return ms_column_is_text(column) ? ms_column_text(column, row) != NULL
                                     : !isnan(ms_column_real(column, row));
}

void ms_put_number(ms_output *output, const ms_column *column, int64_t row) {
    if (column->type == MS_COLUMN_REAL)
        ms_put_real(output, ms_column_real(column, row));
    else
        ms_put_integer(output, integer_of(column, row));
}

ms_column ms_column_of_ids(const ms_column *names) {
    ms_column ids = *names;
    const ms_names *list = names->values;
    if (names->type == MS_COLUMN_NAMES && list->ids)
        ids.values = list->ids;
    return ids;
}

static void put_value(ms_output *output, const ms_column *column, int64_t row) {
    if (!ms_column_is_defined(column, row))
        return;
    if (ms_column_is_text(column))
        ms_put_cell(output, ms_column_text(column, row), output->separator);
    else
        ms_put_number(output, column, row);
}

static void end_cell(ms_output *output, const ms_table *table, int32_t column) {
    ms_put_char(output, (char)(column + 1 < table->column_count ? output->separator : '\n'));
}

static void put_titles(ms_output *output, const ms_table *table, int32_t first) {
    for (int32_t c = first; c < table->column_count; c++) {
        ms_put_cell(output, table->columns[c].title, output->separator);
        end_cell(output, table, c);
    }
}

static void put_row(ms_output *output, const ms_table *table, int64_t row) {
    for (int32_t c = 0; c < table->column_count; c++) {
        put_value(output, &table->columns[c], row);
        end_cell(output, table, c);
    }
}

static ms_status begin_delimited(ms_output *output, const ms_table *table) {
    put_titles(output, table, 0);
    return MS_OK;
}

static ms_status write_delimited(ms_output *output, const ms_table *table) {
    return ms_put_rows(output, table, put_row);
}

/* Gephi joins a table to its nodes by Id, and shows their Label. */
static ms_status write_gephi(ms_output *output, const ms_table *table) {
    ms_column ids = ms_column_of_ids(table->columns);
    ms_put(output, "Id,Label");
    end_cell(output, table, 0);
    put_titles(output, table, 1);
    for (int64_t row = 0; row < table->rows; row++) {
        int64_t guarded = output->written.guarded;
        put_value(output, &ids, row);
        ms_put_char(output, output->separator);
        output->written.guarded = guarded;
        put_row(output, table, row);
        MS_TRY(ms_output_progress(output, row, table->rows));
    }
    return MS_OK;
}

static int put_dumped(const char *bytes, size_t size, void *output) {
    ms_output_write(output, bytes, size);
    return 0;
}

static ms_status put_json_text(ms_output *output, const char *text) {
    size_t plain = 0;
    while (text[plain] != '"' && text[plain] != '\\' && ms_safe_length(text + plain))
        plain += ms_safe_length(text + plain);
    if (!text[plain]) {
        ms_put_char(output, '"');
        ms_output_write(output, text, plain);
        ms_put_char(output, '"');
        return MS_OK;
    }
    /* JSON spells any character in ASCII, but has no place for bytes that are not UTF-8. */
    bool is_text = ms_is_utf8(text);
    size_t size = 4 * strlen(text) + 1;
    char *shown = ms_allocate(size, 1);
    json_t *string = shown ? json_string(is_text ? text : ms_escape(text, shown, size)) : NULL;
    bool dumped = string && json_dump_callback(string, put_dumped, output,
                                               JSON_ENCODE_ANY | JSON_ENSURE_ASCII) == 0;
    if (!is_text)
        ms_note_escaped(output);
    json_decref(string);
    free(shown);
    return dumped ? MS_OK : MS_FAIL_MEMORY(output->context);
}

static ms_status put_json_field(ms_output *output, const ms_column *column, int64_t row) {
    MS_TRY(put_json_text(output, column->title));
    ms_put(output, ": ");
    if (ms_column_is_text(column) && ms_column_is_defined(column, row))
        return put_json_text(output, ms_column_text(column, row));
    if (!ms_column_is_text(column) && isfinite(ms_column_real(column, row)))
        ms_put_number(output, column, row);
    else
        ms_put(output, "null");
    return MS_OK;
}

static ms_status begin_json(ms_output *output, const ms_table *table) {
    (void)table;
    ms_put(output, "[");
    return MS_OK;
}

/* Record by record: a tree of a million of them would take a gigabyte. */
static ms_status write_json(ms_output *output, const ms_table *table) {
    for (int64_t row = 0; row < table->rows; row++) {
        ms_put(output, output->rows + row ? ",\n{" : "\n{");
        for (int32_t c = 0; c < table->column_count; c++) {
            MS_TRY(put_json_field(output, &table->columns[c], row));
            ms_put(output, c + 1 < table->column_count ? ", " : "}");
        }
        MS_TRY(ms_output_progress(output, row, table->rows));
    }
    return MS_OK;
}

static ms_status end_json(ms_output *output, const ms_table *table) {
    (void)table;
    ms_put(output, "\n]\n");
    return MS_OK;
}

typedef struct array_layout {
    bool marked; /* some column is marked in_array */
    bool real;
    int64_t width;
} array_layout;

static bool is_in_array(const ms_column *column, array_layout layout) {
    return !ms_column_is_text(column) && (column->in_array || !layout.marked);
}

static array_layout lay_out_array(const ms_table *table) {
    array_layout layout = {0};
    const ms_column *end = table->columns + table->column_count;
    for (const ms_column *column = table->columns; column < end; column++)
        layout.marked |= column->in_array;
    for (const ms_column *column = table->columns; column < end; column++) {
        layout.width += is_in_array(column, layout);
        layout.real |= is_in_array(column, layout) && column->type == MS_COLUMN_REAL;
    }
    return layout;
}

static ms_status begin_npy(ms_output *output, const ms_table *table) {
    array_layout layout = lay_out_array(table);
    if (layout.width == 0)
        return MS_FAIL(output->context, MS_ERROR_ARGUMENT, "a .npy file needs a column of numbers");
    ms_put_npy_header(output, layout.real ? "f8" : "i8", table->rows,
                      layout.width == 1 ? 0 : layout.width);
    return MS_OK;
}

static bool holds_pins(const ms_column *column, int64_t rows) {
    if (ms_column_is_text(column) || strcmp(column->title, "pinned") != 0)
        return false;
    for (int64_t row = 0; row < rows; row++)
        if (ms_column_real(column, row) > 0)
            return true;
    return false;
}

static ms_status write_npy(ms_output *output, const ms_table *table) {
    array_layout layout = lay_out_array(table);
    const ms_column *end = table->columns + table->column_count;
    for (const ms_column *column = table->columns; column < end; column++)
        if (strcmp(column->title, MS_TITLE_CLUSTER_NAME) == 0)
            ms_output_note(output, MS_LOST_PINS,
                           "a .npy file holds no names of clusters, which .csv keeps");
        else if (!is_in_array(column, layout) && holds_pins(column, table->rows))
            ms_output_note(output, MS_LOST_PINS, "a .npy file holds no pins, which .csv keeps");
    for (int64_t row = 0; row < table->rows; row++) {
        for (const ms_column *column = table->columns; column < end; column++)
            if (is_in_array(column, layout) && layout.real)
                ms_output_write(output, &(double){ms_column_real(column, row)}, sizeof(double));
            else if (is_in_array(column, layout))
                ms_output_write(output, &(int64_t){integer_of(column, row)}, sizeof(int64_t));
        MS_TRY(ms_output_progress(output, row, table->rows));
    }
    return MS_OK;
}

/* The header of a stream is written again, now that its rows are counted. */
static ms_status end_npy(ms_output *output, const ms_table *table) {
    if (!output->is_streamed)
        return MS_OK;
    ms_output_rewind(output);
    return begin_npy(output, table);
}

static const ms_writer table_writers[] = {
    {"gephi", {".gephi.csv", ".nodes.csv"}, ',', NULL, write_gephi, NULL},
    {"tsv", {".tsv", ".tab"}, '\t', begin_delimited, write_delimited, NULL},
    {"json", {".json"}, 0, begin_json, write_json, end_json},
    {"npy", {".npy"}, 0, begin_npy, write_npy, end_npy},
    {"graphml", {".graphml"}, 0, NULL, ms_write_graphml, NULL},
    {"csv", {".csv", ".txt"}, ',', begin_delimited, write_delimited, NULL}};

ms_status ms_find_table_writer(const char *path, const char *format, const ms_writer **writer,
                               ms_context *context) {
    return ms_find_writer(table_writers, MS_COUNT(table_writers), path, format, writer, context);
}

ms_status ms_write_table(const char *path, const ms_table *table, const ms_write_options *options,
                         ms_written *written, ms_context *context) {
    if (table->column_count < 1 ||
        (table->graph && ms_graph_describe(table->graph)->nodes != table->rows))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "a table needs a column, and a row for each node of its graph");
    const ms_writer *writer = NULL;
    ms_output *output = NULL;
    MS_TRY(ms_find_table_writer(path, options->format, &writer, context));
    MS_TRY(ms_writer_open(writer, path, options, &output, context));
    /* An array has no titles, and what is printed should fit a terminal. */
    bool is_printed = strcmp(path, "-") == 0 && writer->begin;
    bool annotates = writer->rows != write_npy && !is_printed;
    return ms_writer_run_annotated(writer, output, table, annotates ? options->annotations : NULL,
                                   written);
}

ms_status ms_write_table_check(const char *path, const ms_write_options *options,
                               ms_context *context) {
    const ms_writer *writer = NULL;
    MS_TRY(ms_find_table_writer(path, options->format, &writer, context));
    return ms_output_check(path, options->inputs, context);
}
