/* What every command that ends in one partition says of it; which is all that `score` does, and
 * `silhouette` on a workspace without a graph. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/commands/description.h"
#include "analysis/layers.h"
#include "analysis/summary.h"

static ms_status summarize(ms_result *self, ms_context *context) {
    const ms_assessment *measured = self->assessment;
    if (ms_any_estimated(measured->silhouettes, self->workspace->nodes))
        MS_TRY(ms_summarize_estimates(self, context));
    if (self->workspace->objective)
        MS_TRY(ms_summarize_scores(self, measured->quality, measured->modularity, context));
    return ms_summarize(self, context, "{si so si so ss s{sf}}", "clusters", measured->clusters,
                        "effective_clusters", ms_json_real(measured->effective_clusters),
                        "unassigned", measured->unassigned, "mean_silhouette",
                        ms_json_real(measured->mean_silhouette), "metric", self->workspace->metric,
                        "seconds", "silhouette", measured->silhouette_seconds);
}

static void note(ms_result *self) {
    const ms_assessment *measured = self->assessment;
    bool has_scores = self->workspace->objective;
    char modularity[96] = "", quality[48] = "", silhouette[64] = "silhouette undefined";
    /* At a low resolution even one cluster scores high, so nobody should cite that figure alone. */
    double resolution = self->workspace->resolution;
    if (has_scores && resolution != 1 && self->settings->objective.quality == MS_QUALITY_MODULARITY)
        snprintf(modularity, sizeof modularity, "modularity %.6g at resolution %g, ",
                 measured->modularity, resolution);
    else if (has_scores)
        snprintf(modularity, sizeof modularity, "modularity %.6g, ", measured->modularity);
    if (self->settings->objective.quality != MS_QUALITY_MODULARITY)
        snprintf(quality, sizeof quality, "quality %.6g, ", measured->quality);
    if (self->settings->silhouette.skip)
        snprintf(silhouette, sizeof silhouette, "silhouettes skipped");
    else if (!isnan(measured->mean_silhouette))
        snprintf(silhouette, sizeof silhouette, "mean silhouette %.3f (%s)",
                 measured->mean_silhouette, self->workspace->metric);
    if (measured->unassigned > 0)
        ms_result_note(self, "%d node%s without a cluster: left out of silhouettes%s",
                       measured->unassigned, ms_plural(measured->unassigned),
                       has_scores ? ", and alone for modularity" : "");
    ms_result_note(self, "%d cluster%s (%.1f effective), %s%s%s", measured->clusters,
                   ms_plural(measured->clusters), measured->effective_clusters, quality, modularity,
                   silhouette);
}

ms_status ms_add_reference(ms_result *self, ms_context *context) {
    MS_TRY(ms_compare(ms_result_labels(self), self->workspace->reference, self->workspace->nodes,
                      &(ms_compare_options){0}, &self->comparison, context));
    ms_note_agreement(self, self->settings->reference, self->comparison);
    return ms_summarize(self, context, "{so}", "reference", ms_json_agreement(self->comparison));
}

static ms_status add_layers(ms_result *self, ms_context *context) {
    int32_t steady = 0;
    for (int32_t node = 0; node < self->ensemble.nodes; node++)
        steady += self->flexibility[node] == 0;
    double mean = ms_result_number(self, "mean_flexibility");
    if (!isnan(mean))
        ms_result_note(self, "mean flexibility %.3f; %d of %d nodes never change cluster", mean,
                       steady, self->ensemble.nodes);
    return ms_add_layer_rows(self, context);
}

static ms_status assess(ms_result *self, const int32_t *labels, ms_context *context) {
    if (!self->holds_search)
        return ms_assess(self->workspace, labels, &self->assessment, context);
    bool cut_short = false;
    MS_TRY(ms_assess_regardless(self->workspace, labels, &self->assessment, &cut_short, context));
    if (!cut_short)
        return MS_OK;
    ms_result_note(self,
                   "interrupted: the silhouettes are left empty; the command score adds them");
    return ms_summarize(self, context, "{sb}", "interrupted", true);
}

/* Those of the workspace, or NULL if it has none or memory runs out. */
static const bool *pinned_nodes(ms_result *self) {
    const ms_workspace *workspace = self->workspace;
    bool *pinned = workspace->pins ? MS_TAKE(ms_shared_pool(self), pinned, workspace->nodes) : NULL;
    for (int32_t node = 0; pinned && node < workspace->nodes; node++)
        pinned[node] = workspace->pins[node] >= 0;
    return pinned;
}

ms_status ms_add_partition(ms_result *self, const ms_assignment *assignment, ms_context *context) {
    ms_assignment whole = *assignment;
    if (!whole.pinned && self->settings->command != MS_COMMAND_EXPLORE)
        whole.pinned = pinned_nodes(self);
    MS_TRY(assess(self, whole.labels, context));
    MS_TRY(ms_inherit_names(self, assignment, self->assessment->labels, self->assessment->clusters,
                            context));
    MS_TRY(ms_result_persist(self, ms_add_wanted_description, context));
    MS_TRY(ms_add_assignments(self, &whole, context));
    note(self);
    if (ms_workspace_layers(self->workspace))
        MS_TRY(ms_result_persist(self, add_layers, context));
    MS_TRY(summarize(self, context));
    return self->workspace->reference ? ms_result_persist(self, ms_add_reference, context) : MS_OK;
}

ms_status ms_run_score(ms_result *self, ms_context *context) {
    size_t count = 0;
    const char *path = *ms_settings_label_files(self->settings, &count);
    MS_TRY(ms_read_given(self, path, context));
    ms_labeling *given = self->given;
    if (!ms_is_saved_exploration(path))
        return ms_add_partition(self, &(ms_assignment){.labels = given->labels}, context);
    /* The table of a saved exploration is its export: with its pins, and no column `given`. */
    self->given = NULL;
    bool has_pins = given->pinned && memchr(given->pinned, true, (size_t)given->nodes);
    ms_assignment saved = {given->labels, .pinned = has_pins ? given->pinned : NULL};
    ms_status status = ms_add_partition(self, &saved, context);
    ms_labeling_free(given);
    return status;
}

ms_status ms_result_of(const ms_workspace *workspace, const ms_assignment *assignment,
                       ms_result **result, ms_context *context) {
    ms_status status = ms_result_create(workspace->settings, NULL, result, context);
    if (status == MS_OK) {
        (*result)->workspace = ms_workspace_hold(workspace);
        status = ms_summarize_input(*result, context);
    }
    if (status == MS_OK)
        status = ms_add_partition(*result, assignment, context);
    return ms_result_finish(result, status, context);
}
