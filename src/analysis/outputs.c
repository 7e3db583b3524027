#include "analysis/outputs.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/layers.h"
#include "io/hdf5/write_h5ad.h"

static bool is_graph(const ms_settings *settings, const char *name) {
    return settings->command == MS_COMMAND_CONVERT && strcmp(name, "output") == 0;
}

/* `format` is for `output` alone. */
static const char *format_for(const ms_settings *settings, const char *name) {
    return strcmp(name, "output") == 0 ? settings->format : NULL;
}

static ms_write_options options_for(const ms_settings *settings, const char *name, ms_pool *pool) {
    return (ms_write_options){format_for(settings, name), settings->raw_names,
                              .inputs = ms_list_inputs(settings, pool)};
}

/* Whether the table has a row for each node of one input. */
static bool is_of_nodes(const ms_settings *settings, const char *name) {
    ms_command command = settings->command;
    if (ms_settings_have_many_files(settings) || ms_asks_for_layers(&settings->load))
        return false;
    if (strcmp(name, "output") != 0)
        return strcmp(name, "memberships") == 0 || strcmp(name, "partitions") == 0;
    return command == MS_COMMAND_EXPLORE || command == MS_COMMAND_CLUSTER ||
           command == MS_COMMAND_SCORE || command == MS_COMMAND_SILHOUETTE ||
           command == MS_COMMAND_CONSENSUS;
}

static ms_h5ad_copy copy_of_input(const ms_settings *settings, const char *name,
                                  const ms_table *table) {
    const char *file = ms_settings_file(settings);
    ms_attachment input = {0};
    if (file && is_of_nodes(settings, name))
        input = ms_settings_attachment(settings, file);
    return (ms_h5ad_copy){{input.arrays ? NULL : input.name, input.bytes, input.size},
                          table,
                          .by_position = settings->load.names_file};
}

ms_status ms_settings_check_output(const ms_settings *settings, const char *name, const char *path,
                                   ms_context *context) {
    ms_pool pool = {0};
    ms_write_options options = options_for(settings, name, &pool);
    ms_h5ad_copy copy = copy_of_input(settings, name, NULL);
    ms_status status = MS_OK;
    if (pool.failed)
        status = MS_FAIL_MEMORY(context);
    else if (strcmp(name, "figure") == 0)
        status = ms_output_check(path, options.inputs, context);
    else if (strcmp(name, "history") == 0)
        status = ms_table_stream_open(path, NULL, &options, NULL, context);
    else if (is_graph(settings, name))
        status = (ms_settings_have_layers(settings) ? ms_write_layers_check : ms_write_graph_check)(
            path, &options, context);
    else if (ms_asks_for_h5ad(path, &options))
        status = ms_write_h5ad(path, &copy, &options, NULL, context);
    else
        status = ms_write_table_check(path, &options, context);
    if (status == MS_OK && !is_graph(settings, name))
        status = ms_check_layered_output(settings, name, path, options.format, context);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_settings_open_output(const ms_settings *settings, const char *path, ms_output **output,
                                  ms_context *context) {
    ms_pool pool = {0};
    const char **inputs = ms_list_inputs(settings, &pool);
    *output = NULL;
    ms_status status =
        inputs ? ms_output_open(path, inputs, output, context) : MS_FAIL_MEMORY(context);
    ms_pool_release(&pool);
    return status;
}

static ms_status export_as(ms_result *result, const char *name, const char *path,
                           const char *format, unsigned *lost, ms_context *context) {
    const ms_workspace *input = result->workspace;
    ms_write_options options = options_for(result->settings, name, ms_shared_pool(result));
    if (!options.inputs)
        return MS_FAIL_MEMORY(context);
    options.format = format;
    ms_written written = {0};
    const ms_table *table = NULL;
    if (!is_graph(result->settings, name))
        MS_TRY(ms_table_to_write(result, name, path, format, &table, context));
    options.annotations = !table || table->graph ? input->annotations : NULL;
    ms_h5ad_copy copy = copy_of_input(result->settings, name, table);
    if (!table && ms_workspace_layers(input))
        MS_TRY(ms_write_layers(path, input->graph, ms_result_node_names(result), &options, &written,
                               context));
    else if (!table)
        MS_TRY(ms_write_graph(path, input->graph, input->names, &options, &written, context));
    else if (ms_asks_for_h5ad(path, &options))
        MS_TRY(ms_write_h5ad(path, &copy, &options, &written, context));
    else
        MS_TRY(ms_write_table(path, table, &options, &written, context));
    if (written.guarded > 0)
        ms_result_note(result,
                       "guarded %" PRId64 " name%s that a spreadsheet would run as a formula "
                       "(`raw-names` turns that off)",
                       written.guarded, ms_plural(written.guarded));
    ms_result_add_notes(result, written.note);
    if (lost)
        *lost = written.lost;
    return MS_OK;
}

ms_status ms_export(ms_result *result, const char *name, const char *path, unsigned *lost,
                    ms_context *context) {
    return export_as(result, name, path, format_for(result->settings, name), lost, context);
}

ms_status ms_result_export(ms_result *result, const char *name, const char *path,
                           const char *format, ms_context *context) {
    if (strcmp(name, "allegiance") == 0 && ms_result_ensemble(result) &&
        !ms_result_table(result, name))
        MS_TRY(ms_add_allegiance(result, context));
    if (!ms_result_table(result, name) && !is_graph(result->settings, name))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "this result has no table '%s'", name);
    return export_as(result, name, path, format, NULL, context);
}

/* Files come first, since a reader that leaves the pipe early ends the process. */
static ms_status write_tables(ms_result *result, ms_context *context) {
    const char *piped = NULL;
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        char buffer[MS_VALUE_SIZE];
        const char *name = setting->name;
        if (!result->settings->given[i] ||
            !(ms_result_table(result, name) || is_graph(result->settings, name)))
            continue;
        const char *path = ms_settings_get(result->settings, name, buffer);
        if (strcmp(path, "-") == 0)
            piped = name;
        else
            MS_TRY(ms_export(result, name, path, NULL, context));
    }
    return piped ? ms_export(result, piped, "-", NULL, context) : MS_OK;
}

ms_status ms_result_write(ms_result *result, const ms_listener *listener, ms_context *context) {
    result->listener = listener;
    ms_status status = ms_result_persist(result, write_tables, context);
    result->listener = NULL;
    return status;
}
