/* The library's analyses, as a workspace and its settings ask for them. */
#include "app/labels.h"
#include "app/workspace.h"

ms_status app_read_labels(const app_workspace *workspace, const app_settings *settings,
                          const char *path, ms_labeling **labeling, ms_context *context) {
    ms_labeling_options options = app_labeling_options(settings, path);
    return ms_labeling_load(path, &options, workspace->names, labeling, context);
}

ms_optimizer_options app_optimizer_options(const app_workspace *workspace,
                                           const app_settings *settings) {
    ms_optimizer_options options = settings->optimizer;
    options.initial = workspace->initial;
    options.initial_count = workspace->initial_count;
    options.pins = workspace->pins;
    return options;
}

static ms_subject subject_of(const app_workspace *workspace, const app_settings *settings) {
    ms_subject subject = ms_subject_defaults(workspace->graph);
    subject.transform = *ms_dataset_transform(workspace->dataset);
    if (!ms_transform_is_identity(&subject.transform))
        subject.source = ms_dataset_source(workspace->dataset);
    subject.points = workspace->points;
    subject.construction = *ms_dataset_construction(workspace->dataset);
    subject.objective = settings->objective;

    const char *usual = subject.optimizer.method;
    subject.optimizer = settings->optimizer;
    if (!app_given(settings, "method"))
        subject.optimizer.method = usual;
    return subject;
}

ms_status app_study_create(const app_workspace *workspace, const app_settings *settings,
                           app_command kind, const app_study_input *input, ms_study **study,
                           ms_context *context) {
    ms_subject subject = subject_of(workspace, settings);
    if (kind == APP_SIGNIFICANCE) {
        ms_significance_options options = settings->significance;
        options.labels = input->tested;
        return ms_significance_create(&subject, &options, study, context);
    }

    /* The other two keep every run, not the best of them. */
    int32_t runs = app_given(settings, "restarts") ? settings->optimizer.restarts : 0;
    subject.optimizer.restarts = 1;
    subject.optimizer.pins = input->pins;
    const ms_ensemble *given = input->ensemble;
    if (kind == APP_CONSENSUS) {
        ms_consensus_options options = {.runs = runs};
        if (given)
            options = (ms_consensus_options){.given = given->labels, .given_count = given->count};
        return ms_consensus_create(&subject, &options, study, context);
    }
    ms_sweep_options options = settings->sweep;
    options.runs = runs;
    options.silhouette = settings->silhouette;
    return ms_sweep_create(&subject, &options, study, context);
}

ms_status app_compare(const app_settings *settings, const int32_t *first, const int32_t *second,
                      int32_t nodes, ms_comparison **comparison, ms_context *context) {
    ms_compare_options options = {settings->shuffles, settings->optimizer.seed};
    return ms_compare(first, second, nodes, &options, comparison, context);
}

ms_status app_silhouettes(const app_workspace *workspace, const app_settings *settings,
                          const int32_t *labels, ms_silhouette *silhouettes, ms_context *context) {
    const ms_silhouette_options *options = &settings->silhouette;
    if (workspace->points)
        return ms_silhouette_points(workspace->points, labels, options, silhouettes, context);
    return ms_silhouette_graph(workspace->graph, labels, options, silhouettes, context);
}

const char *app_metric_name(const app_workspace *workspace, const app_settings *settings) {
    return ms_metric_name(ms_silhouette_metric(workspace->points, settings->silhouette.metric));
}
