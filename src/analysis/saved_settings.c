/* The settings of a saved exploration, and what a command makes of them. */
#include <string.h>

#include <modscope/figure_options.h>

#include "analysis/capture.h"
#include "analysis/examples.h"
#include "analysis/labels.h"
#include "analysis/saved.h"
#include "analysis/summary.h"

bool ms_is_saved_exploration(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, MS_SAVED_EXTENSION) == 0;
}

bool ms_settings_name_saved(const ms_settings *settings) {
    const char *file = ms_settings_file(settings);
    return file && ms_is_saved_exploration(file) && !ms_settings_have_many_files(settings);
}

/* The others are of one machine, or of one opening. */
static bool is_saved(const ms_setting *setting) {
    return ms_setting_applies(setting, MS_COMMAND_EXPLORE) &&
           (setting->stale || strcmp(setting->name, "raw-names") == 0 ||
            ms_setting_is_of_figure(setting));
}

static bool have_same_files(const ms_settings *one, const ms_settings *other) {
    size_t count = ms_settings_file_count(one);
    bool same = count > 0 && count == ms_settings_file_count(other);
    for (size_t i = 0; same && i < count; i++)
        same = strcmp(ms_settings_file_at(one, i), ms_settings_file_at(other, i)) == 0;
    return same;
}

/* One file, or null for an example, or a list of several. */
static json_t *save_files(const ms_settings *settings) {
    size_t count = ms_settings_file_count(settings);
    if (count <= 1)
        return ms_archive_put_text(ms_settings_file(settings));
    json_t *files = json_array();
    for (size_t i = 0; i < count; i++)
        files = ms_json_append(files, ms_archive_put_text(ms_settings_file_at(settings, i)));
    return files;
}

static ms_status copy_files(ms_settings *to, const ms_settings *from, ms_context *context) {
    const char *file = NULL;
    for (size_t i = 0; (file = ms_settings_file_at(from, i)); i++)
        MS_TRY(ms_settings_add_operand(to, file, context));
    return MS_OK;
}

/* What was given is a list of values. The rest is saved too, as plain text, in case a later release
 * has other defaults. */
json_t *ms_save_settings(const ms_settings *settings, const ms_settings *whole) {
    json_t *values = json_object();
    int failed = 0;
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        if (!is_saved(setting))
            continue;
        char buffer[MS_VALUE_SIZE];
        const char *text = NULL;
        json_t *value = settings->given[i]
                            ? json_array()
                            : ms_archive_put_text(ms_settings_get(settings, setting->name, buffer));
        for (int at = 0; (text = ms_settings_given(settings, setting->name, at, buffer)); at++)
            value = ms_json_append(value, ms_archive_put_text(text));
        failed |= json_object_set_new(values, setting->name, value);
    }
    if (!have_same_files(settings, whole))
        failed |= json_object_set_new(values, "FILE", save_files(settings));
    if (failed)
        json_decref(values);
    return failed ? NULL : values;
}

static ms_status restore_setting(ms_archive *archive, const char *name, const json_t *value,
                                 ms_settings *settings) {
    ms_context *context = archive->context;
    const ms_setting *setting = ms_setting_named(name);
    if (!setting || !is_saved(setting))
        return json_is_array(value) && strcmp(name, "FILE") != 0
                   ? MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no setting '%s'", name)
                   : MS_OK;
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *text = ms_archive_text(archive, json_array_get(value, i));
        MS_TRY(archive->status);
        MS_TRY(ms_settings_set(settings, name, text, context));
    }
    char buffer[MS_VALUE_SIZE];
    const char *text = json_is_array(value) ? "" : ms_archive_text(archive, value);
    if (!*text || strcmp(text, ms_settings_get(settings, name, buffer)) == 0)
        return archive->status;
    MS_TRY(ms_settings_set(settings, name, text, context));
    /* An exploration picks its method and may choose a number, and neither counts as given. */
    settings->given[setting - ms_setting_at(0)] =
        !setting->takes_auto && strcmp(name, "method") != 0;
    return MS_OK;
}

static ms_status restore_values(ms_archive *archive, json_t *values, ms_settings *settings) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(values, name, value) {
        ms_status status = restore_setting(archive, name, value, settings);
        ms_error wrong = archive->context->error;
        if (status == MS_ERROR_ARGUMENT)
            return MS_FAIL_AT(archive->context, MS_ERROR_INPUT, archive->path, 0,
                              "a newer modscope saved this, or it is damaged: %s", wrong.cause);
        MS_TRY(status);
    }
    return MS_OK;
}

static ms_status restore(ms_archive *archive, size_t index, const ms_settings *asked,
                         ms_settings **settings) {
    json_t *values = json_array_get(json_object_get(archive->document, "settings"), index);
    ms_archive_require(archive, json_is_object(values), "settings");
    MS_TRY(archive->status);
    MS_TRY(ms_settings_create(MS_COMMAND_EXPLORE, settings, archive->context));
    (*settings)->threads = asked->threads;
    MS_TRY(restore_values(archive, values, *settings));
    if (index == 0)
        return ms_restore_input(archive, asked, *settings);
    const json_t *other = json_object_get(values, "FILE");
    if (!other)
        return copy_files(*settings, asked, archive->context);
    size_t count = json_is_array(other) ? json_array_size(other) : !json_is_null(other);
    for (size_t i = 0; i < count; i++) {
        const char *file =
            ms_archive_text(archive, json_is_array(other) ? json_array_get(other, i) : other);
        MS_TRY(archive->status);
        MS_TRY(ms_settings_add_operand(*settings, file, archive->context));
    }
    return MS_OK;
}

ms_settings *ms_restore_settings(ms_archive *archive, size_t index, const ms_settings *asked) {
    ms_settings *settings = NULL;
    ms_archive_try(archive, restore(archive, index, asked, &settings));
    return ms_shared_result(settings, archive->status);
}

static ms_status copy_setting(ms_settings *to, const ms_settings *from, const char *name,
                              ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    const char *text = NULL;
    ms_settings_unset(to, name);
    for (int at = 0; (text = ms_settings_given(from, name, at, buffer)); at++)
        MS_TRY(ms_settings_set(to, name, text, context));
    return MS_OK;
}

static ms_status copy_attachments(ms_settings *to, const ms_settings *from, ms_context *context) {
    for (size_t i = 0; i < from->attachment_count; i++)
        MS_TRY(ms_settings_attach(to, &from->attachments[i], context));
    return MS_OK;
}

ms_status ms_settings_override(ms_settings *settings, const ms_settings *over,
                               ms_context *context) {
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (over->given[i] && is_saved(setting))
            MS_TRY(copy_setting(settings, over, setting->name, context));
    return copy_attachments(settings, over, context);
}

static bool is_free(const ms_settings *settings, const char *name) {
    const ms_setting *setting = ms_setting_named(name);
    return ms_setting_applies(setting, settings->command) && !ms_settings_has(settings, name) &&
           !((setting->stale & MS_STALE_OPTIMIZER) && ms_settings_merge_files(settings));
}

/* An exploration holds the settings of every method and command, and a command takes only its own.
 * The partition has taken the place of the files that it started from, and the resolution follows.
 */
static ms_status inherit(ms_settings *settings, const ms_settings *saved, ms_context *context) {
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        const char *name = setting->name;
        bool sized =
            ms_settings_has(settings, "clusters") || ms_settings_has(settings, "resolution");
        bool wanted =
            strcmp(name, "resolution") != 0 && (strcmp(name, "clusters") != 0 || !sized) &&
            strcmp(name, "init") != 0 && strcmp(name, "pin") != 0 &&
            (strcmp(name, "column") != 0 || settings->reference) &&
            (!setting->method || strcmp(setting->method, settings->optimizer.method) == 0);
        if (saved->given[i] && wanted && is_free(settings, name))
            MS_TRY(copy_setting(settings, saved, name, context));
    }
    settings->names_checksum = saved->names_checksum;
    return copy_attachments(settings, saved, context);
}

static bool takes_partition(ms_command command) {
    return command == MS_COMMAND_SCORE || command == MS_COMMAND_SILHOUETTE ||
           command == MS_COMMAND_SIGNIFICANCE || command == MS_COMMAND_DESCRIBE;
}

/* After `several` files, a partition is no operand. */
static ms_status add_labels(ms_settings *settings, bool several, const char *path,
                            ms_context *context) {
    return several && ms_setting_applies(ms_setting_named("labels"), settings->command)
               ? ms_settings_set(settings, "labels", path, context)
               : ms_settings_add_operand(settings, path, context);
}

static ms_status use_partition(ms_archive *archive, ms_settings *settings, bool several,
                               bool has_labels) {
    ms_context *context = archive->context;
    const json_t *partition = json_object_get(archive->document, "partition");
    const ms_command_info *command = ms_command_at((int)settings->command);
    bool found = ms_archive_flag(archive, partition, "found");
    bool pinned = ms_archive_flag(archive, partition, "pinned");
    MS_TRY(archive->status);
    settings->saved_by_hand = !has_labels && json_is_true(json_object_get(partition, "by_hand"));
    if (found && is_free(settings, "init"))
        MS_TRY(ms_settings_set(settings, "init", archive->path, context));
    if (pinned && is_free(settings, "pin"))
        MS_TRY(ms_settings_set(settings, "pin", archive->path, context));
    if (has_labels || !takes_partition(settings->command) || (!found && command->least == 1))
        return MS_OK;
    return add_labels(settings, several, archive->path, context);
}

/* One that was chosen for the exploration is not chosen again. */
static ms_status use_resolution(ms_archive *archive, const ms_settings *asked,
                                ms_settings *settings) {
    const json_t *whole = json_array_get(json_object_get(archive->document, "scopes"), 0);
    double resolution =
        ms_archive_real(archive, json_object_get(whole, "provenance"), "resolution");
    MS_TRY(archive->status);
    if (!is_free(asked, "resolution") || ms_settings_has(settings, "clusters"))
        return MS_OK;
    return ms_settings_set_number(settings, "resolution", resolution, archive->context);
}

static ms_status expand(ms_archive *archive, const ms_settings *asked, const ms_settings *saved,
                        ms_settings **expanded) {
    ms_context *context = archive->context;
    const char *file = ms_settings_file(saved);
    if (!file && !ms_setting_applies(ms_setting_named("example"), asked->command))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, archive->path, 0,
                          "this explores an example, which is no table of features");
    MS_TRY(ms_settings_for_file(asked, NULL, expanded, context));
    ms_settings *settings = *expanded;
    bool several = ms_settings_file_count(saved) > 1;
    MS_TRY(copy_files(settings, saved, context));
    if (!file)
        MS_TRY(ms_settings_set(settings, "example", ms_settings_example(saved)->name, context));
    for (size_t i = 1; i < asked->operands.count; i++)
        MS_TRY(add_labels(settings, several, asked->operands.at[i], context));
    ms_settings_unset(settings, "input");
    ms_settings_unset(settings, "accept-changes");
    if (!(settings->saved = ms_pool_text(ms_shared_pool(settings), archive->path)))
        return MS_FAIL_MEMORY(context);
    MS_TRY(inherit(settings, saved, context));
    MS_TRY(use_resolution(archive, asked, settings));
    MS_TRY(use_partition(archive, settings, several,
                         asked->operands.count > 1 || asked->labels.count > 0));
    return several && is_free(settings, "labels")
               ? ms_settings_set(settings, "labels", "none", context)
               : MS_OK;
}

ms_status ms_settings_expand(const ms_settings *settings, ms_settings **expanded,
                             ms_context *context) {
    bool expands = ms_settings_name_saved(settings) && !settings->names_checksum;
    *expanded = expands ? NULL : ms_shared_hold(settings);
    if (!expands)
        return MS_OK;
    ms_archive archive;
    ms_input input = ms_settings_input(settings, ms_settings_file(settings));
    ms_archive_open(&archive, &input, context);
    ms_settings *saved = ms_restore_settings(&archive, 0, settings);
    ms_status status = saved ? expand(&archive, settings, saved, expanded) : archive.status;
    ms_settings_free(saved);
    ms_archive_close(&archive);
    *expanded = ms_shared_result(*expanded, status);
    return status;
}

ms_input ms_saved_table(ms_archive *archive, uint64_t *checksum, ms_pool *pool) {
    const json_t *document = archive->document, *partition = json_object_get(document, "partition");
    *checksum = ms_archive_checksum(archive, json_object_get(document, "input"), "names_checksum");
    ms_input table = {.name = archive->path};
    table.bytes = ms_archive_bytes(archive, json_object_get(partition, "table"), &table.size, pool);
    return table;
}

ms_status ms_refuse_other_nodes(const char *path, ms_context *context) {
    return MS_FAIL_AT(context, MS_ERROR_INPUT, path, 0,
                      "this explores other nodes; export its partition to join it by name");
}

static ms_status read_labels(ms_archive *archive, const ms_names *nodes, ms_labeling **labeling) {
    uint64_t expected = 0;
    ms_input table = ms_saved_table(archive, &expected, &archive->pool);
    MS_TRY(archive->status);
    if (!nodes || ms_names_checksum(nodes) != expected)
        return ms_refuse_other_nodes(archive->path, archive->context);
    return ms_labeling_read(&table, &(ms_labeling_options){0}, nodes, labeling, archive->context);
}

ms_status ms_read_saved_labels(const ms_input *input, const ms_names *nodes, ms_labeling **labeling,
                               ms_context *context) {
    ms_archive archive;
    *labeling = NULL;
    ms_archive_open(&archive, input, context);
    ms_status status = read_labels(&archive, nodes, labeling);
    ms_archive_close(&archive);
    return status;
}
