#include "tui/work/figures.h"

#include "tui/work/layer_scene.h"

/* A figure's content, and what that points to. */
typedef struct figure_parts {
    figure_content content;
    const ms_findings *findings;
    ms_assessment *measured;
    layer_scene results;
    ms_pool pool;
} figure_parts;

static ms_status take_partition(figure_parts *self, const ms_snapshot *now, ms_context *context) {
    figure_content *content = &self->content;
    const ms_clustering *shown = now->shown;
    if (content->kind == FIGURE_CONSENSUS) {
        shown = self->findings->partitions[0];
        content->consensus = &self->findings->consensus;
        content->look.matrix = MS_VIEW_COASSIGNMENT;
    }
    if (content->kind != FIGURE_MARKERS && content->kind != FIGURE_COMPARISON)
        MS_TRY(ms_assess(now->workspace, shown->labels, &self->measured, context));
    content->source = source_of(now->workspace, shown, self->measured, now, self->findings);
    content->colours = shown->colours;
    return ms_naming_apply(now->naming, shown, &self->pool, &content->cluster_names, context);
}

/* Without layers, the raster and the flows are of the results. */
static ms_status take_results(figure_parts *self, const ms_snapshot *now, const order *given,
                              ms_context *context) {
    request asked = {.snapshot = now, .node = given->viewpoint.selected};
    self->content.raster = &self->results.raster;
    return layer_scene_arrange(&asked, &self->pool, &self->results, context);
}

static ms_status gather(figure_parts *self, const ms_snapshot *now, const order *given,
                        ms_context *context) {
    figure_kind kind = given->figure;
    ms_command study = kind == FIGURE_SWEEP          ? MS_COMMAND_SWEEP
                       : kind == FIGURE_SIGNIFICANCE ? MS_COMMAND_SIGNIFICANCE
                                                     : MS_COMMAND_CONSENSUS;
    const ms_findings *found = self->findings = ms_snapshot_findings(now, study);
    bool is_of_study = study != MS_COMMAND_CONSENSUS || kind == FIGURE_CONSENSUS;
    if (is_of_study && (!found || (kind == FIGURE_CONSENSUS && found->partition_count == 0)))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the study has nothing to draw yet");
    /* These are of the graph, whatever has been done to the partition shown. */
    if (kind == FIGURE_SWEEP || kind == FIGURE_CONSENSUS)
        self->content.edits = NULL;
    if (study != MS_COMMAND_CONSENSUS) {
        self->content.sweep = &found->sweep;
        self->content.significance = &found->significance;
        return MS_OK;
    }
    if ((kind == FIGURE_RASTER || kind == FIGURE_FLOWS) && !ms_graph_layers(now->workspace->graph))
        return take_results(self, now, given, context);
    if (given->clustering)
        self->content.sides[1] = (figure_side){given->title ? given->title : "result",
                                               .labels = given->clustering->labels};
    return take_partition(self, now, context);
}

ms_status figures_export(const ms_snapshot *now, const order *given, figure_note *note,
                         ms_context *context) {
    ms_account edits = ms_snapshot_edits(now);
    figure_parts parts = {.content = {given->figure, now->workspace->settings, now->workspace,
                                      edits.text, .look = given->viewpoint.look,
                                      .trace = &now->trace, .with_history = given->with_history}};
    ms_status status = gather(&parts, now, given, context);
    if (status == MS_OK)
        status = figure_export(&parts.content, given->text, note, context);
    ms_shared_drop(parts.findings);
    ms_assessment_free(parts.measured);
    ms_pool_release(&parts.pool);
    return status;
}
