/* Where exports may go, and their passage to the library's writers. */
#include "app/export.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"

/* Every file that the settings read, ending in NULL, for free(). */
static ms_status list_inputs(const app_settings *settings, const char ***inputs,
                             ms_context *context) {
    const char *single[] = {settings->file, settings->load.names_file, settings->pin,
                            settings->reference};
    size_t most = MS_COUNT(single) + (size_t)(settings->operand_count + settings->initial_count);
    const char **next = *inputs = ms_allocate(most + 1, sizeof *next);
    if (!next)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < MS_COUNT(single); i++)
        if (single[i])
            *next++ = single[i];
    for (int i = 0; i < settings->operand_count; i++)
        *next++ = settings->operands[i];
    for (int32_t i = 0; i < settings->initial_count; i++)
        *next++ = settings->initial[i];
    return MS_OK;
}

static ms_write_options write_options(const app_settings *settings, const char *path,
                                      const char *const *inputs) {
    bool is_main = strcmp(path, settings->output ? settings->output : "-") == 0;
    return (ms_write_options){is_main ? settings->format : NULL, settings->raw_names, inputs};
}

static ms_status check_figure_name(const char *path, ms_context *context) {
    if (figure_format_of(path) == FIGURE_NONE)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "the name of a figure ends in .png, .svg or .pdf");
    return MS_OK;
}

ms_status app_check_output(const app_settings *settings, app_output kind, const char *path,
                           ms_context *context) {
    if (kind == APP_OUTPUT_FIGURE)
        MS_TRY(check_figure_name(path, context));
    const char **inputs = NULL;
    MS_TRY(list_inputs(settings, &inputs, context));
    ms_write_options options = write_options(settings, path, inputs);
    ms_status status = kind == APP_OUTPUT_TABLE   ? ms_write_table_check(path, &options, context)
                       : kind == APP_OUTPUT_GRAPH ? ms_write_graph_check(path, &options, context)
                                                  : ms_output_check(path, inputs, context);
    free(inputs);
    return status;
}

ms_status app_open_output(const app_settings *settings, const char *path, ms_output **output,
                          ms_context *context) {
    const char **inputs = NULL;
    MS_TRY(list_inputs(settings, &inputs, context));
    ms_status status = ms_output_open(path, inputs, output, context);
    free(inputs);
    return status;
}

static void describe(const ms_written *written, app_note *note) {
    int length = 0;
    note->lost = written->lost;
    if (written->guarded > 0)
        length = snprintf(note->text, sizeof note->text,
                          "guarded %" PRId64 " name%s that a spreadsheet would run as a formula "
                          "(--raw-names turns that off)%s",
                          written->guarded, written->guarded == 1 ? "" : "s",
                          *written->note ? "; " : "");
    snprintf(note->text + length, sizeof note->text - (size_t)length, "%s", written->note);
}

/* Writes the table, or without one the workspace's graph. */
static ms_status export(const app_settings *settings, const ms_table *table,
                        const app_workspace *workspace, const char *path, app_note *note,
                        ms_context *context) {
    const char **inputs = NULL;
    MS_TRY(list_inputs(settings, &inputs, context));
    ms_write_options options = write_options(settings, path, inputs);
    ms_written written = {0};
    ms_status status = workspace ? ms_write_graph(path, workspace->graph, workspace->names,
                                                  &options, &written, context)
                                 : ms_write_table(path, table, &options, &written, context);
    free(inputs);
    describe(&written, note);
    return status;
}

ms_status app_export_table(const app_settings *settings, const ms_table *table, const char *path,
                           app_note *note, ms_context *context) {
    return export(settings, table, NULL, path, note, context);
}

ms_status app_export_graph(const app_workspace *workspace, const app_settings *settings,
                           const char *path, app_note *note, ms_context *context) {
    return export(settings, NULL, workspace, path, note, context);
}

ms_status app_export_figure(const app_settings *settings, const figure_content *content,
                            const char *path, ms_context *context) {
    MS_TRY(check_figure_name(path, context));
    ms_output *output = NULL;
    MS_TRY(app_open_output(settings, path, &output, context));
    ms_status status = figure_write(content, figure_format_of(path), output, context);
    return ms_output_close(output, status, context);
}
