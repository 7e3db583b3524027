/* What the operands stand for, and which settings go together. */
#include <string.h>

#include "analysis/examples.h"
#include "analysis/saved.h"
#include "base/context.h"

const char *ms_settings_file(const ms_settings *settings) {
    bool has_file = !settings->example && settings->command != MS_COMMAND_COMPARE;
    return has_file && settings->operands.count > 0 ? settings->operands.at[0] : NULL;
}

const ms_example *ms_settings_example(const ms_settings *settings) {
    int index = 0;
    while (settings->example && strcmp(ms_example_at(index)->name, settings->example) != 0)
        index++;
    return ms_settings_file(settings) ? NULL : ms_example_at(index);
}

bool ms_settings_is_attached(const ms_settings *settings, const char *name) {
    ms_attachment attached = ms_settings_attachment(settings, name);
    return attached.bytes || attached.arrays;
}

const char *ms_settings_input_file(const ms_settings *settings, const ms_setting *setting,
                                   int index) {
    char unused[MS_VALUE_SIZE];
    bool reads = setting->kind == MS_SETTING_INPUT || setting->kind == MS_SETTING_INPUTS;
    bool random = strcmp(setting->name, "init") == 0 && (size_t)index >= settings->initial.count;
    return reads && !random ? ms_settings_given(settings, setting->name, index, unused) : NULL;
}

bool ms_settings_read(const ms_settings *settings, const char *name) {
    const char *path = NULL;
    for (int i = 0; ms_setting_at(i); i++)
        for (int at = 0; (path = ms_settings_input_file(settings, ms_setting_at(i), at)); at++)
            if (strcmp(path, name) == 0)
                return true;
    path = ms_settings_file(settings);
    return path && strcmp(path, name) == 0;
}

const char *const *ms_settings_label_files(const ms_settings *settings, size_t *count) {
    size_t skipped = ms_settings_file(settings) != NULL;
    *count = settings->command == MS_COMMAND_CLUSTER ? 0 : settings->operands.count - skipped;
    return *count > 0 ? settings->operands.at + skipped : NULL;
}

static bool has_label_operands(const ms_settings *settings) {
    size_t count = 0;
    return ms_settings_label_files(settings, &count);
}

bool ms_settings_merge_files(const ms_settings *settings) {
    return settings->command == MS_COMMAND_CONSENSUS && has_label_operands(settings);
}

bool ms_settings_have_many_files(const ms_settings *settings) {
    return settings->command == MS_COMMAND_CLUSTER &&
           (settings->operands.count > 1 || settings->assignments);
}

static ms_status check_operands(const ms_settings *settings, ms_context *context) {
    const ms_command_info *info = ms_command_at((int)settings->command);
    size_t count = settings->operands.count + (settings->example != NULL);
    if (settings->example && count > 1 &&
        (info->most == 1 || settings->command == MS_COMMAND_CLUSTER))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`example` takes the place of FILE");
    bool saved = ms_settings_name_saved(settings);
    if ((settings->input || settings->accept_changes) && !saved)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` goes with one saved exploration",
                       settings->input ? "input" : "accept-changes");
    if ((count < (size_t)info->least && !saved) || count > (size_t)info->most)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s takes %s", info->name, info->operands);
    if (!ms_settings_have_many_files(settings))
        return MS_OK;
    if (settings->example)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`assignments` goes with files; use `output`");
    if (settings->history || settings->figure || settings->memberships)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`history`, `figure` and `memberships` go with a single file");
    return MS_OK;
}

static ms_status check_in_batch(const ms_settings *settings, ms_context *context) {
    const char *method = settings->optimizer.method;
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        if (!settings->given[i])
            continue;
        if ((setting->stale & MS_STALE_OPTIMIZER) && ms_settings_merge_files(settings))
            return MS_FAIL(context, MS_ERROR_ARGUMENT,
                           "`%s` does not apply when LABELS take the place of runs", setting->name);
        if (setting->method && strcmp(setting->method, method) != 0)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` goes with `method=%s`, not %s",
                           setting->name, setting->method, method);
    }
    if (!settings->output && settings->command == MS_COMMAND_CONVERT)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "convert needs `output=FILE`");
    if (settings->tests && !settings->groups)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`tests` needs `groups=FILE`");
    if (!settings->output && settings->format)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`format` needs `output=FILE`");
    if (settings->column && !has_label_operands(settings) && settings->initial.count == 0 &&
        !settings->pin && !settings->reference)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`column` picks from a file of labels, and none is given; `weight` picks "
                       "from an edge list");
    return MS_OK;
}

ms_status ms_settings_check(const ms_settings *settings, ms_context *context) {
    MS_TRY(check_operands(settings, context));
    /* The rest depends on what was saved, and is checked when that has been read. */
    if (ms_settings_name_saved(settings) && !settings->names_checksum)
        return MS_OK;
    if (ms_settings_has(settings, "neighbors") &&
        settings->load.construction.similarity != MS_SIMILARITY_KNN)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`neighbors` goes with `graph=knn`");
    if (settings->clusters > 0 && ms_settings_has(settings, "resolution") &&
        !ms_settings_is_auto(settings, "resolution"))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`clusters` chooses the resolution, so it does not go with `resolution`");
    if (settings->optimizer.random_start && settings->initial.count > 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`init` takes files or \"random\", not both");
    return settings->command == MS_COMMAND_EXPLORE ? MS_OK : check_in_batch(settings, context);
}
