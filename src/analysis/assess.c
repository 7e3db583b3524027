/* The measures of one partition. An assessment is a shared object. */
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "analysis/workspace.h"
#include "base/context.h"
#include "dataset/dataset.h"

/* How long a user who has asked to stop is kept waiting for the silhouettes. */
enum { GRACE_MILLISECONDS = 500 };

ms_status ms_workspace_modularity(const ms_workspace *workspace, const int32_t *labels,
                                  double quality, double *modularity, ms_context *context) {
    *modularity = quality;
    if (workspace->settings->objective.quality == MS_QUALITY_MODULARITY)
        return MS_OK;
    ms_objective_options options = ms_objective_defaults();
    options.coupling = workspace->coupling;
    options.signs = workspace->settings->objective.signs;
    ms_objective *objective = NULL;
    MS_TRY(ms_objective_create(workspace->graph, &options, &objective, context));
    ms_status status = ms_score(objective, labels, modularity, context);
    ms_objective_free(objective);
    return status;
}

/* All but the silhouettes, in time that grows only with the edges. */
static ms_status count_and_score(ms_assessment *self, const ms_workspace *workspace,
                                 const int32_t *given, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    int32_t nodes = workspace->nodes, *labels = MS_TAKE(pool, labels, nodes);
    ms_role *roles = workspace->objective ? MS_TAKE(pool, roles, nodes) : NULL;
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    *self = (ms_assessment){labels, .quality = NAN, .modularity = NAN, .roles = roles};
    memcpy(labels, given, (size_t)nodes * sizeof *labels);
    const bool *aside = workspace->dataset->meaning->aside;
    for (int32_t node = 0; aside && node < nodes; node++)
        labels[node] = aside[node] ? -1 : labels[node];
    MS_TRY(ms_labels_renumber(labels, nodes, workspace->graph, &self->clusters, context));
    for (int32_t node = 0; node < nodes; node++)
        self->unassigned += labels[node] < 0;
    MS_TRY(ms_effective_clusters(labels, nodes, &self->effective_clusters, context));
    if (!workspace->objective)
        return MS_OK;
    self->unassigned -= ms_graph_describe(workspace->graph)->isolated;
    MS_TRY(ms_node_roles(workspace->graph, labels, roles, context));
    MS_TRY(ms_score(workspace->objective, labels, &self->quality, context));
    return ms_workspace_modularity(workspace, labels, self->quality, &self->modularity, context);
}

static ms_status measure_silhouettes(const ms_workspace *workspace, const int32_t *labels,
                                     ms_silhouette *each, ms_context *context) {
    const ms_silhouette_options *options = &workspace->settings->silhouette;
    const ms_points *points = ms_workspace_measured_points(workspace);
    if (points)
        return ms_silhouette_points(points, labels, options, each, context);
    if (!workspace->layer_points ||
        !ms_silhouette_space(*workspace->layer_points, ms_dataset_construction(workspace->dataset),
                             options->metric))
        return ms_silhouette_graph(workspace->graph, labels, options, each, context);
    const ms_layers *layers = ms_graph_layers(workspace->graph);
    for (int32_t s = 0; s < layers->count; s++)
        MS_TRY(ms_silhouette_points(workspace->layer_points[s], labels + layers->first[s], options,
                                    each + layers->first[s], context));
    return MS_OK;
}

/* If it is cancelled, the silhouettes are all undefined. */
static ms_status add_silhouettes(ms_assessment *self, const ms_workspace *workspace,
                                 ms_context *context) {
    ms_silhouette *each = MS_TAKE(ms_shared_pool(self), each, workspace->nodes);
    if (!(self->silhouettes = each))
        return MS_FAIL_MEMORY(context);
    double start = ms_clock();
    ms_status status = measure_silhouettes(workspace, self->labels, each, context);
    for (int32_t node = 0; status != MS_OK && node < workspace->nodes; node++)
        each[node] = (ms_silhouette){NAN, NAN, NAN, -1, false};
    self->mean_silhouette = ms_silhouette_mean(each, workspace->nodes);
    self->silhouette_seconds = ms_clock() - start;
    return status;
}

ms_status ms_assess(const ms_workspace *workspace, const int32_t *labels,
                    ms_assessment **assessment, ms_context *context) {
    ms_assessment *self = ms_shared_new(sizeof *self, NULL);
    ms_status status =
        self ? count_and_score(self, workspace, labels, context) : MS_FAIL_MEMORY(context);
    if (status == MS_OK)
        status = add_silhouettes(self, workspace, context);
    *assessment = ms_shared_result(self, status);
    return status;
}

/* Stands between the work and the caller's context, and passes a cancellation on late. */
typedef struct grace {
    ms_context *caller;
    atomic_llong ends; /* in milliseconds; 0 until the caller cancels */
} grace;

static void pass_progress(void *user, const char *stage, double fraction) {
    const ms_context *caller = ((grace *)user)->caller;
    if (caller->progress)
        caller->progress(caller->user, stage, fraction);
}

static bool grace_is_over(void *user) {
    grace *self = user;
    if (!self->caller->cancelled || !self->caller->cancelled(self->caller->user))
        return false;
    long long now = (long long)(1000 * ms_clock()), unset = 0;
    atomic_compare_exchange_strong(&self->ends, &unset, now + GRACE_MILLISECONDS);
    return now >= self->ends;
}

ms_status ms_assess_regardless(const ms_workspace *workspace, const int32_t *labels,
                               ms_assessment **assessment, bool *cut_short, ms_context *context) {
    grace patience = {context, 0};
    ms_context patient = {context->threads, pass_progress, .user = &patience};
    ms_assessment *self = ms_shared_new(sizeof *self, NULL);
    ms_status status =
        self ? count_and_score(self, workspace, labels, &patient) : MS_FAIL_MEMORY(&patient);
    patient.cancelled = grace_is_over;
    if (status == MS_OK)
        status = add_silhouettes(self, workspace, &patient);
    *cut_short = status == MS_CANCELLED;
    if (*cut_short)
        status = MS_OK;
    if (status != MS_OK)
        context->error = patient.error;
    *assessment = ms_shared_result(self, status);
    return status;
}

void ms_assessment_free(ms_assessment *assessment) {
    ms_shared_drop(assessment);
}
