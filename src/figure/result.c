/* The figure of a command's result. */
#include "figure/page.h"

bool figure_is_of_result(const ms_result *result) {
    const ms_workspace *workspace = ms_result_workspace(result);
    return ms_result_partitions(result) || (workspace && workspace->objective &&
                                            (ms_result_labels(result) || ms_result_study(result)));
}

static figure_label remark_on_many(const ms_result *result, const ms_partition_list *list) {
    if (list->groups)
        return figure_format("NMI %.3f within groups and %.3f between, p = %s",
                             ms_result_number(result, "within"),
                             ms_result_number(result, "between"),
                             ms_view_rough(ms_result_number(result, "p_value")).text);
    return figure_format("%sNMI %.2f", list->pairs ? "mean " : "",
                         ms_result_number(result, list->pairs ? "mean_nmi" : "nmi"));
}

static void take_partitions(const ms_result *result, figure_content *content) {
    const ms_partition_list *list = content->partitions = ms_result_partitions(result);
    content->kind = list->ensemble.count == 2 ? FIGURE_COMPARISON : FIGURE_LAYERS;
    for (int32_t i = 0; i < 2; i++)
        content->sides[i] =
            (figure_side){list->titles[i], list->ensemble.labels[i], ms_result_words(result, i)};
}

static void take_partition(const ms_result *result, const ms_assessment *measured,
                           figure_content *content) {
    const ms_workspace *input = content->workspace;
    const ms_study *study = ms_result_study(result);
    bool describes = ms_settings_command(content->settings) == MS_COMMAND_DESCRIBE;
    content->source =
        (ms_view_source){input->objective,   input->names,          measured->labels,
                         measured->clusters, measured->silhouettes, .roles = measured->roles};
    content->trace = ms_result_trace(result);
    content->cluster_names = ms_result_cluster_names(result);
    content->consensus = study ? ms_study_consensus(study) : NULL;
    if (ms_graph_layers(input->graph)) {
        content->kind = FIGURE_LAYERS;
    } else if (content->consensus) {
        content->kind = FIGURE_CONSENSUS;
        content->source.ensemble = &content->consensus->ensemble;
        content->look.matrix = MS_VIEW_COASSIGNMENT;
    } else if (describes && ms_dataset_features(input->dataset)) {
        content->kind = FIGURE_MARKERS;
    }
}

static ms_status export_view(figure_content *content, const char *path, figure_note *note,
                             ms_context *context) {
    char buffer[MS_VALUE_SIZE];
    figure_choose(content, ms_settings_get(content->settings, "view", buffer));
    return figure_export(content, path, note, context);
}

/* The result's own settings were checked before its work. */
static ms_status check_changes(const ms_result *result, const ms_settings *settings,
                               ms_context *context) {
    const ms_workspace *workspace = ms_result_workspace(result);
    MS_TRY(ms_settings_check_figure(settings, context));
    char buffer[MS_VALUE_SIZE];
    const char *title = NULL;
    for (int i = 0; (title = ms_settings_given(settings, "strip", i, buffer)); i++)
        if (!ms_workspace_title(workspace, title))
            return MS_FAIL(context, MS_ERROR_ARGUMENT,
                           "the result has no annotation called '%s'; it keeps its features only "
                           "if it was made with a `strip`",
                           title);
    return MS_OK;
}

ms_status figure_export_result(const ms_result *result, const ms_settings *settings,
                               const char *path, figure_note *note, ms_context *context) {
    if (!figure_is_of_result(result))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a figure needs a partition of a graph");
    if (settings != ms_result_settings(result))
        MS_TRY(check_changes(result, settings, context));
    const ms_study *study = ms_result_study(result);
    figure_content content = {.settings = settings,
                              .workspace = ms_result_workspace(result),
                              .sweep = study ? ms_study_sweep(study) : NULL,
                              .significance = study ? ms_study_significance(study) : NULL};
    ms_account edits = ms_result_edits(result);
    content.edits = edits.text;
    if (content.sweep || content.significance) {
        content.kind = content.sweep ? FIGURE_SWEEP : FIGURE_SIGNIFICANCE;
        return figure_export(&content, path, note, context);
    }
    if (ms_result_partitions(result)) {
        figure_label remark = remark_on_many(result, ms_result_partitions(result));
        content.remark = remark.text;
        take_partitions(result, &content);
        return export_view(&content, path, note, context);
    }
    /* `describe` leaves the silhouettes out. */
    const ms_assessment *measured = ms_result_assessment(result);
    ms_assessment *own = NULL;
    if (!measured)
        MS_TRY(ms_assess(content.workspace, ms_result_labels(result), &own, context));
    take_partition(result, measured ? measured : own, &content);
    ms_status status = export_view(&content, path, note, context);
    ms_assessment_free(own);
    return status;
}
