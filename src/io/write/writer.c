/* Choosing a writer, and running it into an output. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/context.h"
#include "base/numeric.h"
#include "io/reader.h"
#include "io/write/output.h"

static bool is_wanted(const ms_writer *writer, const char *path, const char *format) {
    if (format)
        return strcasecmp(writer->name, format) == 0;
    for (size_t i = 0; i < MS_COUNT(writer->endings) && writer->endings[i]; i++)
        if (ms_ends_with(path, writer->endings[i]))
            return true;
    return false;
}

/* A number after the last dot, as in "gamma0.5", is no extension. */
static bool has_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') && dot[1 + strspn(dot + 1, "0123456789")] != '\0';
}

static ms_status refuse_format(const ms_writer *writers, size_t count, const char *path,
                               const char *format, ms_context *context) {
    char known[256] = "";
    for (size_t i = count; i-- > 0;)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s",
                 format ? writers[i].name : writers[i].endings[0], i ? ", " : "");
    if (format)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "cannot write this as %s; the formats are %s",
                       format, known);
    return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                      "cannot write this as %s; the extensions are %s", strrchr(path, '.'), known);
}

ms_status ms_write_with(const ms_writer *writers, size_t count, const char *path,
                        const ms_table *table, const ms_write_options *options, ms_written *written,
                        ms_context *context) {
    const ms_writer *writer = writers;
    while (writer < writers + count && !is_wanted(writer, path, options->format))
        writer++;
    if (writer == writers + count) {
        if (options->format || has_extension(path))
            return refuse_format(writers, count, path, options->format, context);
        writer--;
    }
    if (!table)
        return ms_output_check(path, options->inputs, context);
    ms_output *output = NULL;
    MS_TRY(ms_output_open(path, options->inputs, &output, context));
    output->raw_names = options->raw_names;
    ms_status status =
        output->is_terminal && strcmp(writer->name, "npy") == 0
            ? MS_FAIL(context, MS_ERROR_ARGUMENT, "will not write .npy to a terminal")
            : writer->write(output, table, writer->separator);
    if (written)
        *written = (ms_written){writer->name, output->guarded, writer->note};
    return ms_output_close(output, status, context);
}
