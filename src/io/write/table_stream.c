/* Tables whose rows are written as they come. */
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "io/write/output.h"

struct ms_table_stream {
    const ms_writer *writer;
    ms_output *output;
    int32_t column_count;
    ms_column columns[]; /* their types and marks alone */
};

static ms_status find_streaming_writer(const char *path, const ms_write_options *options,
                                       const ms_writer **writer, ms_context *context) {
    MS_TRY(ms_find_table_writer(path, options->format, writer, context));
    if (!(*writer)->begin)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "cannot write this as %s; the formats are csv, tsv, json and npy",
                          (*writer)->name);
    bool has_target = false;
    MS_TRY(ms_output_try(path, options->inputs, &has_target, context));
    if (!has_target && strcmp((*writer)->name, "npy") == 0)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "a .npy file begins with its number of rows, so this one must be a "
                          "regular file");
    return MS_OK;
}

ms_status ms_table_stream_open(const char *path, const ms_table *table,
                               const ms_write_options *options, ms_table_stream **stream,
                               ms_context *context) {
    if (stream)
        *stream = NULL;
    const ms_writer *writer = NULL;
    MS_TRY(find_streaming_writer(path, options, &writer, context));
    if (!stream)
        return MS_OK;
    if (table->column_count < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a table needs a column");
    ms_table_stream *made =
        ms_allocate(1, sizeof *made + (size_t)table->column_count * sizeof *made->columns);
    if (!made)
        return MS_FAIL_MEMORY(context);
    made->writer = writer;
    made->column_count = table->column_count;
    for (int32_t c = 0; c < table->column_count; c++)
        made->columns[c] =
            (ms_column){.type = table->columns[c].type, .in_array = table->columns[c].in_array};
    ms_status status = ms_writer_open(writer, path, options, &made->output, context);
    if (status == MS_OK) {
        made->output->is_streamed = true;
        status = writer->begin(made->output, table);
    }
    if (status != MS_OK)
        return ms_table_stream_close(made, status, NULL, context);
    *stream = made;
    return MS_OK;
}

ms_status ms_table_stream_add(ms_table_stream *stream, const ms_table *table, ms_context *context) {
    bool same = table->column_count == stream->column_count;
    for (int32_t c = 0; same && c < table->column_count; c++)
        same = table->columns[c].type == stream->columns[c].type &&
               table->columns[c].in_array == stream->columns[c].in_array;
    if (!same)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the rows do not have the stream's columns");
    stream->output->context = context;
    MS_TRY(stream->writer->rows(stream->output, table));
    stream->output->rows += table->rows;
    return MS_OK;
}

ms_status ms_table_stream_close(ms_table_stream *stream, ms_status status, ms_written *written,
                                ms_context *context) {
    ms_output *output = stream ? stream->output : NULL;
    if (output) {
        output->context = context;
        ms_table whole = {
            .rows = output->rows, .column_count = stream->column_count, .columns = stream->columns};
        if (status == MS_OK && stream->writer->end)
            status = stream->writer->end(output, &whole);
        if (written)
            *written = output->written;
    }
    free(stream);
    return ms_output_close(output, status, context);
}
