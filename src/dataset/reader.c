#include "dataset/reader.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/support.h>

#include "base/escape.h"
#include "base/machine.h"

void ms_content_release(ms_content *content) {
    free(content->values);
    ms_arcs_release(&content->arcs);
    ms_sparse_release(&content->expression.table);
    ms_names_free(content->expression.names);
    ms_names_free(content->layers.names);
    free(content->layers.of_arc);
    ms_names_free(content->row_names);
    ms_names_free(content->column_names);
    ms_builder_free(content->annotations);
    ms_builder_free(content->column_annotations);
    free(content->sides);
    free(content->lines);
    free(content->fields);
    *content = (ms_content){0};
}

void ms_reader_release(ms_reader *reader) {
    ms_content_release(&reader->content);
    ms_preview_release(&reader->preview);
    for (int i = 0; i < MS_ATTRIBUTES; i++) {
        ms_names_free(reader->attributes[i]);
        reader->attributes[i] = NULL;
    }
}

ms_status ms_blame(const char *name, ms_status status, ms_context *context) {
    if (status != MS_OK && status != MS_CANCELLED && !context->error.file[0])
        snprintf(context->error.file, sizeof context->error.file, "%s", name);
    return status;
}

MS_PRINTF(4, 0)
static void append(char *text, size_t size, const char *joint, const char *format,
                   va_list arguments) {
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s", used ? joint : "");
    used = strlen(text);
    vsnprintf(text + used, size - used, format, arguments);
}

void ms_detail(ms_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(reader->notes.details, sizeof reader->notes.details, ", ", format, arguments);
    va_end(arguments);
}

/* These notes come again with the dataset, so they are not worth a failure. */
static void tell_notes(const ms_reader *reader) {
    const ms_context *context = reader->context;
    char *text = *reader->notes.told ? ms_notes_text(&reader->notes, reader->notes.told) : NULL;
    if (text)
        context->known(context->user, text);
    free(text);
}

void ms_tell_reading(ms_reader *reader, const char *format, ...) {
    if (!reader->context->known)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->notes.told, sizeof reader->notes.told, format, arguments);
    va_end(arguments);
    tell_notes(reader);
}

void ms_note(ms_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(reader->notes.changes, sizeof reader->notes.changes, "; ", format, arguments);
    va_end(arguments);
    tell_notes(reader);
}

char *ms_notes_text(const ms_notes *notes, const char *reading) {
    char first[sizeof notes->details + 256] = "";
    if (reading)
        snprintf(first, sizeof first, "read as %s (%s)", reading, notes->details);
    const char *const lines[] = {first, notes->changes};
    size_t size = 4 * (strlen(first) + strlen(notes->changes)) + 3;
    char *text = ms_allocate(size, 1);
    for (size_t i = 0, used = 0; text && i < 2; i++)
        if (*lines[i]) {
            used += strlen(ms_escape(lines[i], text + used, size - used));
            text[used++] = '\n';
        }
    return text;
}

void ms_list_word(char *list, size_t size, ms_cell word) {
    size_t used = strlen(list);
    if (used >= 5 && strcmp(list + used - 5, ", ...") == 0)
        return;
    if (used + 80 < size)
        snprintf(list + used, size - used, "%s%.*s", used ? ", " : "", MS_CELL(word));
    else
        snprintf(list + used, size - used, ", ...");
}

void ms_offer_cell(ms_context *context, const char *option, ms_cell value) {
    char text[sizeof context->error.choices[0].value];
    if (value.length >= sizeof text)
        return;
    snprintf(text, sizeof text, "%.*s", (int)value.length, value.text);
    ms_offer_choice(context, option, text);
}

ms_status ms_offer_readings(ms_status status, const char *readings, ms_context *context) {
    while (*readings) {
        size_t length = strcspn(readings, "|");
        ms_offer_cell(context, "as", (ms_cell){readings, (uint32_t)length, false});
        readings += length + (readings[length] == '|');
    }
    return status;
}

ms_status ms_offer_value(ms_status status, const char *option, const char *value,
                         ms_context *context) {
    ms_offer_choice(context, option, value);
    return status;
}

ms_status ms_ask_edges_or_features(ms_context *context) {
    return ms_offer_readings(MS_ASK(context, 0,
                                    "the whole numbers in the first two columns may be the ids of "
                                    "nodes, or features; choose with `as=edges` or `as=features`"),
                             "edges|features", context);
}

ms_status ms_check_size(const ms_reader *reader, double rows, double columns, double bytes) {
    double memory = bytes < MS_SMALL_MEMORY ? INFINITY : ms_limits_read("").memory;
    if (fmax(rows, columns) > MS_MAX_NODES)
        return MS_REFUSE(reader->context, ms_reader_line(reader),
                         "the size, %.0f by %.0f, is past the limit of %d nodes", rows, columns,
                         MS_MAX_NODES);
    if (bytes > memory)
        return MS_REFUSE(reader->context, ms_reader_line(reader),
                         "the size, %.0f by %.0f, needs %lld GB, and this machine has %lld GB",
                         rows, columns, llround(fmin(bytes / 1e9, 1e18)), llround(memory / 1e9));
    return MS_OK;
}

ms_status ms_add_name(const ms_reader *reader, ms_names **names, ms_cell cell, int64_t line) {
    if (cell.length > MS_MAX_NAME)
        return MS_REFUSE(reader->context, line, "the name %.*s... is past the limit of %d bytes",
                         MS_CELL(cell), MS_MAX_NAME);
    if (!*names)
        *names = ms_names_new();
    size_t guard = reader->may_be_guarded && cell.length > 1 && *cell.text == '\'' &&
                   ms_is_guarded(cell.text, cell.length);
    if (!*names || !ms_names_append(*names, cell.text + guard, cell.length - guard))
        return MS_FAIL_MEMORY(reader->context);
    return MS_OK;
}

bool ms_asks_for_points(const ms_load_options *options) {
    return options->points_only || options->counts || options->nodes_are_columns ||
           options->construction.neighbors || options->construction.similarity != MS_SIMILARITY_KNN;
}

bool ms_asks_for_layers(const ms_load_options *options) {
    return options->layering != MS_LAYERS_NONE || options->average || options->windows;
}
