/* What the operands stand for, and which settings go together. */
#include <string.h>

#include <modscope/figure_options.h>

#include <modscope/workspace_map.h>

#include "analysis/examples.h"
#include "analysis/saved.h"
#include "base/context.h"
#include "dataset/layers/times.h"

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
    for (size_t i = 0; (path = ms_settings_file_at(settings, i)); i++)
        if (strcmp(path, name) == 0)
            return true;
    return false;
}

static bool has_label_operands(const ms_settings *settings) {
    size_t count = 0;
    return ms_settings_label_files(settings, &count);
}

bool ms_settings_merge_files(const ms_settings *settings) {
    return settings->command == MS_COMMAND_CONSENSUS && has_label_operands(settings);
}

/* A partition for all the inputs, or of many files one for each. */
static ms_status check_labels(const ms_settings *settings, ms_context *context) {
    size_t files = ms_settings_file_count(settings), labels = 0;
    ms_settings_label_files(settings, &labels);
    const char *command = ms_command_at((int)settings->command)->name;
    if (settings->command == MS_COMMAND_SCORE && labels == 0 && !ms_settings_name_saved(settings))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "score takes FILE... LABELS");
    if (settings->command == MS_COMMAND_CONSENSUS || settings->command == MS_COMMAND_COMPARE ||
        labels <= 1 || (labels == files && ms_settings_have_many_files(settings)))
        return MS_OK;
    return MS_FAIL(context, MS_ERROR_ARGUMENT,
                   "%s takes one partition, or with `labels` one for each of many files", command);
}

static ms_status check_layers(const ms_settings *settings, ms_context *context) {
    const ms_load_options *load = &settings->load;
    bool layered = ms_settings_have_layers(settings), many = ms_settings_have_many_files(settings);
    ms_windows windows = {0};
    if (load->windows)
        MS_TRY(ms_parse_windows(load->windows, &windows, context));
    const char *fault = NULL;
    if (ms_settings_file_count(settings) > 1 && !many && !ms_asks_for_layers(load))
        fault = "several files need `layers=ordered`, `layers=unordered` or `average` here";
    else if (settings->assignments && !many)
        fault = "`assignments` is for files that are treated one by one; use `output`";
    else if (!ms_settings_is_auto(settings, "coupling") && !layered)
        fault = "`coupling` needs `layers` or `windows`, without `average`";
    else if (settings->per_layer && !layered)
        fault = "`per-layer` needs `layers` or `windows`, without `average`";
    else if ((settings->allegiance || settings->group_partition) && !layered && !many)
        fault = "`allegiance` and `group-partition` need `layers`, `windows` or many files, "
                "without `average`";
    else if (layered && settings->command == MS_COMMAND_DESCRIBE)
        fault = "describe would count each node once in every layer; describe their mean with "
                "`average`, and give it the `group-partition` of a run over the layers as LABELS";
    else if (layered && settings->command == MS_COMMAND_SIGNIFICANCE &&
             windows.step < windows.length)
        fault = "windows that overlap resemble each other even in noise, and would beat the null; "
                "give `windows` without a step";
    return fault ? MS_FAIL(context, MS_ERROR_ARGUMENT, "%s", fault) : MS_OK;
}

static bool is_view(const ms_settings *settings, const char *name) {
    return settings->view && strcmp(settings->view, name) == 0;
}

static ms_status check_view(const ms_settings *settings, ms_context *context) {
    bool of_many = is_view(settings, "layers") || is_view(settings, "flows") ||
                   is_view(settings, "allegiance");
    bool compares = settings->command == MS_COMMAND_COMPARE;
    const char *need = NULL;
    bool of_two = is_view(settings, "comparison");
    if (compares && settings->view && !of_many && !of_two && !is_view(settings, "agreement"))
        need = "a graph; compare draws comparison, layers, flows, allegiance or agreement";
    else if (!compares && of_two && !settings->reference)
        need = "a `reference` to compare with";
    else if (!compares && is_view(settings, "agreement"))
        need = "the command compare";
    else if (!compares && of_many && !ms_settings_have_layers(settings))
        need = "`layers` or `windows`, without `average`";
    return need ? MS_FAIL(context, MS_ERROR_ARGUMENT, "`view=%s` needs %s", settings->view, need)
                : MS_OK;
}

/* An exploration, saved or not, keeps them for when the map is shown. */
static ms_status check_map_is_drawn(const ms_settings *settings, ms_context *context) {
    const ms_setting *setting;
    if (!settings->figure || is_view(settings, "map") || settings->saved)
        return MS_OK;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (settings->given[i] && ms_setting_is_of_map(setting))
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` is for the figure of `view=map`",
                           setting->name);
    return MS_OK;
}

ms_status ms_settings_check_figure(const ms_settings *settings, ms_context *context) {
    MS_TRY(check_map_is_drawn(settings, context));
    MS_TRY(check_view(settings, context));
    MS_TRY(ms_settings_figure(settings, &(ms_figure_options){0}, context));
    return ms_settings_look(settings, &(ms_view_look){0}, context);
}

static ms_status check_operands(const ms_settings *settings, ms_context *context) {
    const ms_command_info *info = ms_command_at((int)settings->command);
    size_t count = settings->operands.count + (settings->example != NULL);
    bool takes_labels = settings->labels.count == 0 &&
                        ms_setting_applies(ms_setting_named("labels"), settings->command);
    if (settings->example && count > 1 && !takes_labels)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`example` takes the place of FILE");
    bool saved = ms_settings_name_saved(settings);
    if ((settings->input || settings->accept_changes) && !saved)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` goes with one saved exploration",
                       settings->input ? "input" : "accept-changes");
    if ((count + (count > 0 && settings->labels.count > 0) < (size_t)info->least && !saved) ||
        count > (size_t)info->most)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s takes %s", info->name, info->operands);
    MS_TRY(check_labels(settings, context));
    if (!ms_settings_have_many_files(settings))
        return MS_OK;
    if (settings->example)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`assignments` goes with files; use `output`");
    if (settings->nulls)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`nulls` goes with a single file");
    if (settings->history || settings->figure || settings->memberships)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`history`, `figure` and `memberships` go with a single file");
    if (settings->markers || settings->top_markers > 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`markers` goes with a single file");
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
    MS_TRY(check_layers(settings, context));
    MS_TRY(ms_settings_check_figure(settings, context));
    if (ms_settings_has(settings, "neighbors") &&
        settings->load.construction.similarity != MS_SIMILARITY_KNN)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`neighbors` goes with `graph=knn`");
    if (settings->clusters > 0 && ms_settings_has(settings, "resolution") &&
        !ms_settings_is_auto(settings, "resolution"))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`clusters` chooses the resolution, so it does not go with `resolution`");
    if (settings->load.counts && settings->load.no_counts)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`counts` does not go with `no-counts`");
    if (settings->optimizer.random_start && settings->initial.count > 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`init` takes files or \"random\", not both");
    return settings->command == MS_COMMAND_EXPLORE ? MS_OK : check_in_batch(settings, context);
}
