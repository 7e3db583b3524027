/* The optimizers and studies that a workspace's settings ask for. */
#include <stdio.h>
#include <string.h>

#include "analysis/workspace.h"
#include "base/context.h"

ms_optimizer_options ms_workspace_search(const ms_workspace *workspace) {
    ms_optimizer_options options = workspace->settings->optimizer;
    options.initial = workspace->initial;
    options.initial_count = workspace->initial_count;
    options.pins = workspace->pins;
    if (workspace->settings->clusters > 0)
        options.max_clusters = workspace->settings->clusters;
    return options;
}

/* The last digits of the score are no use where a criterion has the last word. On a graph so large
 * that the choice went by its grains, evolve takes only its first step: a run of leiden. */
static void shorten(const ms_workspace *workspace, ms_optimizer_options *options) {
    enum { STEPS_IF_SETTLED = 6 };
    bool unlimited = options->steps == 0 && options->seconds == 0 && options->initial_count == 0;
    if (workspace->choice && workspace->choice->settled && unlimited &&
        strcmp(options->method, "evolve") == 0)
        options->steps = workspace->choice->grains > 0 ? 1 : STEPS_IF_SETTLED;
}

ms_status ms_workspace_optimizer(const ms_workspace *workspace, ms_optimizer **optimizer,
                                 ms_context *context) {
    *optimizer = NULL;
    if (!workspace->objective)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "this command has nothing to optimize");
    ms_optimizer_options options = ms_workspace_search(workspace);
    shorten(workspace, &options);
    return ms_optimizer_create(workspace->objective, &options, optimizer, context);
}

ms_status ms_workspace_conclude(const ms_workspace *workspace, int32_t *labels,
                                ms_context *context) {
    ms_optimizer_options options = ms_workspace_search(workspace);
    bool replaced = false, has_run = strcmp(options.method, "evolve") == 0;
    options.method = "evolve";
    shorten(workspace, &options);
    if (!has_run || workspace->choice->settled)
        MS_TRY(ms_optimize(workspace->objective, &options, labels, NULL, context));
    return ms_resolution_review(workspace->choice, labels, &replaced, context);
}

static ms_subject subject_of(const ms_workspace *workspace) {
    const ms_settings *settings = workspace->settings;
    ms_subject subject = ms_subject_defaults(workspace->graph);
    subject.transform = *ms_dataset_transform(workspace->dataset);
    if (!ms_transform_is_identity(&subject.transform))
        subject.source = ms_dataset_source(workspace->dataset);
    subject.points = workspace->points;
    subject.layer_points = workspace->layer_points;
    subject.construction = *ms_dataset_construction(workspace->dataset);
    subject.objective = settings->objective;

    const char *usual = subject.optimizer.method;
    subject.optimizer = settings->optimizer;
    if (!ms_settings_has(settings, "method"))
        subject.optimizer.method = usual;
    return subject;
}

/* Scores and tests stay at 1, where they can be compared between partitions and with a null. */
static bool seeks_clusters(const ms_settings *settings) {
    return settings->command != MS_COMMAND_SCORE && settings->command != MS_COMMAND_SIGNIFICANCE &&
           settings->command != MS_COMMAND_SWEEP && !ms_settings_merge_files(settings);
}

/* Nobody cites the modularity of a graph that was built here, so its default is the best one. */
bool ms_workspace_chooses(const ms_workspace *workspace) {
    const ms_settings *settings = workspace->settings;
    if (ms_settings_has(settings, "resolution"))
        return ms_settings_is_auto(settings, "resolution");
    return workspace->points && seeks_clusters(settings);
}

/* The stages of a choice, such as "leiden", mean nothing to the user by themselves. */
static void report_choosing(void *user, const char *part, double fraction) {
    const ms_context *caller = user;
    char stage[96];
    snprintf(stage, sizeof stage, "choosing the resolution: %s", part);
    caller->progress(caller->user, stage, fraction);
}

static bool caller_cancels(void *user) {
    const ms_context *caller = user;
    return caller->cancelled(caller->user);
}

ms_status ms_workspace_choose(const ms_workspace *workspace, const int32_t *pins, int32_t clusters,
                              ms_resolution **choice, ms_context *context) {
    ms_subject subject = subject_of(workspace);
    subject.optimizer.pins = pins;
    ms_context choosing = {context->threads, context->progress ? report_choosing : NULL,
                           context->cancelled ? caller_cancels : NULL, .user = context};
    ms_status status = ms_resolution_choose(&subject, clusters, choice, &choosing);
    if (status != MS_OK)
        context->error = choosing.error;
    return status;
}

ms_status ms_workspace_doubt(const ms_workspace *workspace, const int32_t *labels, ms_scale *better,
                             ms_context *context) {
    ms_subject subject = subject_of(workspace);
    subject.optimizer.pins = workspace->pins;
    return ms_resolution_doubt(&subject, labels, better, context);
}

ms_status ms_workspace_trust(const ms_workspace *workspace, const int32_t *labels, int32_t clusters,
                             ms_cluster_trust *each, ms_trust_basis *basis, ms_context *context) {
    ms_subject subject = subject_of(workspace);
    subject.optimizer = ms_subject_defaults(NULL).optimizer;
    subject.optimizer.seed = workspace->settings->optimizer.seed;
    subject.optimizer.max_clusters = workspace->settings->optimizer.max_clusters;
    return ms_trust_measure(&subject, labels, clusters, each, basis, context);
}

ms_status ms_workspace_study(const ms_workspace *workspace, ms_command kind,
                             const ms_study_input *input, ms_study **study, ms_context *context) {
    const ms_settings *settings = workspace->settings;
    ms_subject subject = subject_of(workspace);
    if (kind == MS_COMMAND_SIGNIFICANCE) {
        ms_significance_options options = settings->significance;
        options.labels = input->tested;
        return ms_significance_create(&subject, &options, study, context);
    }

    /* The other two keep every run, not the best of them. */
    int32_t runs = ms_settings_has(settings, "restarts") ? settings->optimizer.restarts : 0;
    subject.optimizer.restarts = 1;
    subject.optimizer.pins = input->pins;
    if (kind == MS_COMMAND_CONSENSUS) {
        const ms_ensemble *given = input->ensemble;
        ms_consensus_options options = {.runs = runs};
        if (given)
            options = (ms_consensus_options){.given = given->labels, .given_count = given->count};
        return ms_consensus_create(&subject, &options, study, context);
    }
    ms_sweep_options options = settings->sweep;
    options.runs = runs;
    options.reference = workspace->reference;
    options.silhouette = settings->silhouette;
    return ms_sweep_create(&subject, &options, study, context);
}
