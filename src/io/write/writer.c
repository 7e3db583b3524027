/* Choosing a writer, and running it into an output. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/context.h"
#include "base/numeric.h"
#include "io/reader.h"
#include "io/write/output.h"

static bool has_ending(const ms_writer *writer, const char *path) {
    for (size_t i = 0; i < MS_COUNT(writer->endings) && writer->endings[i]; i++)
        if (ms_ends_with(path, writer->endings[i]))
            return true;
    return false;
}

static bool promises_compression(const char *path) {
    static const char *const endings[] = {".gz", ".bz2", ".xz", ".zst", ".zip"};
    for (size_t i = 0; i < MS_COUNT(endings); i++)
        if (ms_ends_with(path, endings[i]))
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
    for (size_t i = count; i-- > 0;) {
        const char *word = format ? writers[i].name : writers[i].endings[0];
        bool is_variant = i > 0 && strcmp(writers[i].name, writers[i - 1].name) == 0;
        if (!is_variant)
            snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s",
                     *known ? ", " : "", word);
    }
    if (format)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "cannot write this as %s; the formats are %s",
                       format, known);
    return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                      "cannot write this as %s; the extensions are %s", strrchr(path, '.'), known);
}

ms_status ms_find_writer(const ms_writer *writers, size_t count, const char *path,
                         const char *format, const ms_writer **writer, ms_context *context) {
    if (promises_compression(path))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "cannot write %s; write the plain file, and compress it afterwards",
                          strrchr(path, '.'));
    size_t first_named = count;
    for (size_t i = 0; i < count; i++) {
        *writer = &writers[i];
        if (format && strcasecmp(writers[i].name, format) != 0)
            continue;
        bool has_its_separator =
            format && writers[i].separator == '\t' && ms_ends_with(path, ".tsv");
        if (has_ending(&writers[i], path) || has_its_separator)
            return MS_OK;
        first_named = MS_MIN(first_named, i);
    }
    if (format ? first_named == count : has_extension(path))
        return refuse_format(writers, count, path, format, context);
    *writer = &writers[format ? first_named : count - 1];
    return MS_OK;
}

ms_status ms_writer_open(const ms_writer *writer, const char *path, const ms_write_options *options,
                         ms_output **output, ms_context *context) {
    MS_TRY(ms_output_open(path, options->inputs, output, context));
    (*output)->raw_names = options->raw_names;
    (*output)->spares_words = strcmp(writer->name, "gephi") == 0;
    (*output)->separator = writer->separator;
    (*output)->written.format = writer->name;
    if (!(*output)->is_terminal || strcmp(writer->name, "npy") != 0)
        return MS_OK;
    ms_output_close(*output, MS_CANCELLED, context);
    *output = NULL;
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "will not write .npy to a terminal");
}

ms_status ms_writer_run(const ms_writer *writer, ms_output *output, const ms_table *table,
                        ms_written *written) {
    ms_write_part *const parts[] = {writer->begin, writer->rows, writer->end};
    ms_status status = MS_OK;
    for (size_t i = 0; i < MS_COUNT(parts) && status == MS_OK; i++)
        status = parts[i] ? parts[i](output, table) : MS_OK;
    if (written)
        *written = output->written;
    return ms_output_close(output, status, output->context);
}

void ms_output_note(ms_output *output, unsigned lost, const char *clause) {
    char *note = output->written.note;
    size_t used = strlen(note);
    snprintf(note + used, sizeof output->written.note - used, "%s%s", used ? "; " : "", clause);
    output->written.lost |= lost;
}

void ms_note_escaped(ms_output *output) {
    if (!(output->written.lost & MS_LOST_NAMES))
        ms_output_note(output, MS_LOST_NAMES,
                       "wrote control characters and bytes that are not UTF-8 as \\xNN, which CSV "
                       "keeps as they are");
}
