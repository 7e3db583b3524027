/* Handing results to the user. */
#include <math.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/summary.h"

ms_status cli_write_table(const app_settings *settings, const ms_table *table, const char *path,
                          ms_context *context) {
    if (!path)
        return MS_OK;
    app_note note;
    cli_clear_progress();
    MS_TRY(app_export_table(settings, table, path, &note, context));
    cli_note("%s", note.text);
    return MS_OK;
}

static ms_status add_partition(const app_workspace *workspace, const app_settings *settings,
                               const app_result *result, json_t *summary, ms_context *context) {
    if (workspace->objective)
        MS_TRY(cli_add_scores(summary, settings, result->quality, result->modularity, context));
    return cli_add(summary, context, "{si so si so ss s{sf}}", "clusters", result->clusters,
                   "effective_clusters", cli_real(result->effective_clusters), "unassigned",
                   result->unassigned, "mean_silhouette", cli_real(result->mean_silhouette),
                   "metric", app_metric_name(workspace, settings), "seconds", "silhouette",
                   result->silhouette_seconds);
}

static void note_partition(const app_workspace *workspace, const app_settings *settings,
                           const app_result *result) {
    char modularity[48] = "", quality[48] = "", silhouette[64] = "silhouette undefined";
    if (workspace->objective)
        snprintf(modularity, sizeof modularity, "modularity %.6g, ", result->modularity);
    if (settings->objective.quality != MS_QUALITY_MODULARITY)
        snprintf(quality, sizeof quality, "quality %.6g, ", result->quality);
    if (!isnan(result->mean_silhouette))
        snprintf(silhouette, sizeof silhouette, "mean silhouette %.3f (%s)",
                 result->mean_silhouette, app_metric_name(workspace, settings));
    if (result->unassigned > 0)
        cli_note("%d node%s without a cluster: left out of silhouettes%s", result->unassigned,
                 cli_plural(result->unassigned),
                 workspace->objective ? ", and alone for modularity" : "");
    cli_note("%d cluster%s (%.1f effective), %s%s%s", result->clusters,
             cli_plural(result->clusters), result->effective_clusters, quality, modularity,
             silhouette);
}

static ms_status add_reference(const app_workspace *workspace, const app_settings *settings,
                               const app_result *result, json_t *summary, ms_context *context) {
    ms_comparison *comparison = NULL;
    MS_TRY(ms_compare(result->labels, workspace->reference, workspace->nodes,
                      &(ms_compare_options){0}, &comparison, context));
    cli_note_agreement(settings->reference, comparison);
    ms_status status = cli_add(summary, context, "{so}", "reference", cli_agreement(comparison));
    ms_comparison_free(comparison);
    return status;
}

static ms_status write_partition(const app_workspace *workspace, const app_settings *settings,
                                 const app_result *result, const view_trace *trace,
                                 ms_context *context) {
    const char *path = cli_table_path(settings);
    /* Files come first, since a reader that leaves the pipe early ends the process. */
    bool piped = path && strcmp(path, "-") == 0;
    app_note note = {0};
    if (path && !piped)
        MS_TRY(app_export_result(workspace, settings, result, path, &note, context));
    if (settings->figure) {
        figure_content content = {
            .title = workspace->title,
            .source = {workspace->objective, workspace->names, result->labels, result->clusters,
                       result->silhouettes, .roles = result->roles},
            .metric = app_metric_name(workspace, settings),
            .trace = trace,
            .reference = workspace->reference,
            .classes = workspace->classes,
        };
        MS_TRY(app_export_figure(settings, &content, settings->figure, context));
    }
    cli_clear_progress();
    if (piped)
        MS_TRY(app_export_result(workspace, settings, result, path, &note, context));
    cli_note("%s", note.text);
    return MS_OK;
}

ms_status cli_deliver(const app_workspace *workspace, const app_settings *settings,
                      const cli_partition *partition, json_t *summary, ms_context *context) {
    app_result result;
    ms_status status =
        app_assess(workspace, settings, partition->labels, workspace->pins, &result, context);
    result.stability = partition->stability;
    result.given = partition->given;
    if (status == MS_OK)
        status = write_partition(workspace, settings, &result, partition->trace, context);
    if (status == MS_OK) {
        note_partition(workspace, settings, &result);
        status = add_partition(workspace, settings, &result, summary, context);
    }
    if (status == MS_OK && workspace->reference)
        status = add_reference(workspace, settings, &result, summary, context);
    app_result_release(&result);
    return status;
}
