/* What happens around every command. */
#include <stdlib.h>

#include "analysis/annotated.h"
#include "analysis/commands/description.h"
#include "analysis/outputs.h"
#include "analysis/saved.h"
#include "analysis/summary.h"

/* Its graph is all that `convert` needs. */
static ms_command_work *const work_of[MS_COMMANDS] = {
    [MS_COMMAND_CLUSTER] = ms_run_cluster,     [MS_COMMAND_SCORE] = ms_run_score,
    [MS_COMMAND_SILHOUETTE] = ms_run_score,    [MS_COMMAND_INFO] = ms_run_info,
    [MS_COMMAND_COMPARE] = ms_run_compare,     [MS_COMMAND_SIGNIFICANCE] = ms_run_significance,
    [MS_COMMAND_CONSENSUS] = ms_run_consensus, [MS_COMMAND_SWEEP] = ms_run_sweep,
    [MS_COMMAND_DESCRIBE] = ms_run_describe,
};

static ms_status open_input(ms_result *self, ms_context *context) {
    MS_TRY(ms_workspace_open(self->settings, &self->workspace, context));
    if (self->workspace->credit)
        ms_result_note(self, "%s: %s", self->workspace->title, self->workspace->credit);
    ms_result_add_notes(self, self->workspace->notes);
    MS_TRY(ms_check_describable(self->workspace, context));
    MS_TRY(ms_summarize_input(self, context));
    MS_TRY(ms_summarize_annotations(self, context));
    if (!self->workspace->choice)
        return MS_OK;
    bool is_approximate =
        self->workspace->choice->sampled > 0 || self->workspace->choice->grains > 0;
    if (is_approximate && json_array_append_new(json_object_get(self->summary, "approximate"),
                                                json_string("resolution")) != 0)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_summarize_choice(self, self->workspace->choice, context));
    return ms_summarize(self, context, "{s{sf}}", "seconds", "choose",
                        self->workspace->choice_seconds);
}

static ms_status run(ms_result *self, ms_context *context) {
    ms_command command = self->settings->command;
    if (ms_settings_have_many_files(self->settings)) {
        MS_TRY(ms_run_many(self, context));
    } else {
        if (command != MS_COMMAND_COMPARE)
            MS_TRY(open_input(self, context));
        if (work_of[command])
            MS_TRY(work_of[command](self, context));
    }
    char *recipe = ms_settings_recipe(self->settings);
    ms_status status = ms_summarize(self, context, "{ss so}", "version", ms_version(), "command",
                                    recipe ? ms_json_text(recipe) : NULL);
    free(recipe);
    return status;
}

ms_status ms_run_command(const ms_settings *settings, const ms_listener *listener,
                         ms_result **result, ms_context *context) {
    ms_settings *expanded = NULL;
    MS_TRY(ms_settings_expand(settings, &expanded, context));
    ms_status status = ms_result_create(expanded, listener, result, context);
    ms_settings_free(expanded);
    return ms_result_finish(result, status == MS_OK ? run(*result, context) : status, context);
}

ms_status ms_analyze(const ms_settings *settings, const ms_listener *listener, ms_result **result,
                     ms_context *context) {
    *result = NULL;
    if (settings->command == MS_COMMAND_EXPLORE)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "an exploration is no single analysis");
    ms_settings *settled = NULL, *expanded = NULL;
    MS_TRY(ms_settle_operands(settings, &settled, context));
    ms_status status = ms_settings_check(settled, context);
    if (status == MS_OK)
        status = ms_settings_expand(settled, &expanded, context);
    ms_settings_free(settled);
    if (status == MS_OK)
        status = ms_settings_check(expanded, context);
    if (status == MS_OK)
        status = ms_check_paths(expanded, listener && listener->prints, context);
    if (status == MS_OK)
        status = ms_run_command(expanded, listener, result, context);
    ms_settings_free(expanded);
    return status;
}

ms_status ms_read_given(ms_result *self, const char *path, ms_context *context) {
    ms_labeling_free(self->given);
    MS_TRY(ms_read_labels_or_annotation(self->settings, path, self->workspace->dataset,
                                        self->workspace->annotations, &self->given, context));
    ms_result_add_notes(self, self->given->notes);
    return ms_remember_names(self, self->given, context);
}

ms_status ms_run_study(ms_result *self, const ms_study_input *input, ms_context *context) {
    double start = ms_clock();
    MS_TRY(
        ms_workspace_study(self->workspace, self->settings->command, input, &self->study, context));
    MS_TRY(ms_study_run(self->study, context));
    return input->ensemble ? MS_OK : ms_summarize_run(self, ms_clock() - start, context);
}
