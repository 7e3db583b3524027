/* Tables of typed columns, in each format that they export to. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/context.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/numeric.h"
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

static double real_of(const ms_column *column, int64_t row) {
    return column->type == MS_COLUMN_REAL ? *(const double *)cell_of(column, row, sizeof(double))
                                          : (double)integer_of(column, row);
}

bool ms_column_is_defined(const ms_column *column, int64_t row) {
    return ms_column_is_text(column) ? ms_column_text(column, row) != NULL
                                     : !isnan(real_of(column, row));
}

void ms_put_number(ms_output *output, const ms_column *column, int64_t row) {
    if (column->type == MS_COLUMN_REAL)
        ms_put_real(output, real_of(column, row));
    else
        ms_put_integer(output, integer_of(column, row));
}

static void put_value(ms_output *output, const ms_column *column, int64_t row, char separator) {
    if (!ms_column_is_defined(column, row))
        return;
    if (ms_column_is_text(column))
        ms_put_cell(output, ms_column_text(column, row), separator);
    else
        ms_put_number(output, column, row);
}

/* Gephi wants the name twice, as Id and as Label. */
static ms_status write_rows(ms_output *output, const ms_table *table, char separator, bool gephi) {
    for (int32_t c = 0; c < table->column_count; c++) {
        if (gephi && c == 0)
            ms_put(output, "Id,Label");
        else
            ms_put_cell(output, table->columns[c].title, separator);
        ms_put_char(output, (char)(c + 1 < table->column_count ? separator : '\n'));
    }
    for (int64_t row = 0; row < table->rows; row++) {
        if (gephi) {
            int64_t guarded = output->guarded;
            put_value(output, table->columns, row, separator);
            ms_put_char(output, separator);
            output->guarded = guarded;
        }
        for (int32_t c = 0; c < table->column_count; c++) {
            put_value(output, &table->columns[c], row, separator);
            ms_put_char(output, (char)(c + 1 < table->column_count ? separator : '\n'));
        }
        MS_TRY(ms_output_progress(output, row, table->rows));
    }
    return MS_OK;
}

static ms_status write_delimited(ms_output *output, const ms_table *table, char separator) {
    return write_rows(output, table, separator, false);
}

static ms_status write_gephi(ms_output *output, const ms_table *table, char separator) {
    return write_rows(output, table, separator, true);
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
    size_t size = 4 * strlen(text) + 1;
    char *shown = ms_allocate(size, 1);
    json_t *string = shown ? json_string(ms_escape(text, shown, size)) : NULL;
    bool dumped = string && json_dump_callback(string, put_dumped, output, JSON_ENCODE_ANY) == 0;
    json_decref(string);
    free(shown);
    return dumped ? MS_OK : MS_FAIL_MEMORY(output->context);
}

static ms_status put_json_field(ms_output *output, const ms_column *column, int64_t row) {
    MS_TRY(put_json_text(output, column->title));
    ms_put(output, ": ");
    if (ms_column_is_text(column) && ms_column_is_defined(column, row))
        return put_json_text(output, ms_column_text(column, row));
    if (!ms_column_is_text(column) && isfinite(real_of(column, row)))
        ms_put_number(output, column, row);
    else
        ms_put(output, "null");
    return MS_OK;
}

/* An array of records, streamed: a tree of a million of them would take a gigabyte. */
static ms_status write_json(ms_output *output, const ms_table *table, char separator) {
    (void)separator;
    ms_put_char(output, '[');
    for (int64_t row = 0; row < table->rows; row++) {
        ms_put(output, row ? ",\n{" : "\n{");
        for (int32_t c = 0; c < table->column_count; c++) {
            MS_TRY(put_json_field(output, &table->columns[c], row));
            ms_put(output, c + 1 < table->column_count ? ", " : "}");
        }
        MS_TRY(ms_output_progress(output, row, table->rows));
    }
    ms_put(output, "\n]\n");
    return MS_OK;
}

static bool is_in_array(const ms_column *column, bool marked) {
    return !ms_column_is_text(column) && (column->in_array || !marked);
}

static ms_status write_npy(ms_output *output, const ms_table *table, char separator) {
    (void)separator;
    const ms_column *end = table->columns + table->column_count;
    bool marked = false;
    for (const ms_column *column = table->columns; column < end; column++)
        marked |= column->in_array;
    int64_t width = 0;
    bool real = false;
    for (const ms_column *column = table->columns; column < end; column++) {
        width += is_in_array(column, marked);
        real |= is_in_array(column, marked) && column->type == MS_COLUMN_REAL;
    }
    if (width == 0)
        return MS_FAIL(output->context, MS_ERROR_ARGUMENT, "a .npy file needs a column of numbers");
    ms_put_npy_header(output, real ? "f8" : "i8", table->rows, width == 1 ? 0 : width);
    for (int64_t row = 0; row < table->rows; row++) {
        for (const ms_column *column = table->columns; column < end; column++)
            if (is_in_array(column, marked) && real)
                ms_output_write(output, &(double){real_of(column, row)}, sizeof(double));
            else if (is_in_array(column, marked))
                ms_output_write(output, &(int64_t){integer_of(column, row)}, sizeof(int64_t));
        MS_TRY(ms_output_progress(output, row, table->rows));
    }
    return MS_OK;
}

static const ms_writer table_writers[] = {
    {"gephi", {".gephi.csv", ".nodes.csv"}, ',', write_gephi, NULL},
    {"tsv", {".tsv", ".tab"}, '\t', write_delimited, NULL},
    {"json", {".json"}, 0, write_json, NULL},
    {"npy", {".npy"}, 0, write_npy, NULL},
    {"graphml", {".graphml"}, 0, ms_write_graphml, NULL},
    {"csv", {".csv", ".txt"}, ',', write_delimited, NULL}};

ms_status ms_write_table(const char *path, const ms_table *table, const ms_write_options *options,
                         ms_written *written, ms_context *context) {
    if (table->column_count < 1 ||
        (table->graph && ms_graph_describe(table->graph)->nodes != table->rows))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "a table needs a column, and a row for each node of its graph");
    return ms_write_with(table_writers, MS_COUNT(table_writers), path, table, options, written,
                         context);
}

ms_status ms_write_table_check(const char *path, const ms_write_options *options,
                               ms_context *context) {
    return ms_write_with(table_writers, MS_COUNT(table_writers), path, NULL, options, NULL,
                         context);
}
