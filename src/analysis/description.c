/* The description of a partition of a workspace. It is a shared object. */
#include "analysis/workspace.h"
#include "measure/describe/parts.h"

static ms_status describe(ms_description *self, const ms_workspace *workspace, ms_describing *task,
                          const ms_description_options *options, ms_context *context) {
    if (!MS_TAKE(task->pool, task->each, task->clusters))
        return MS_FAIL_MEMORY(context);
    *self = (ms_description){task->clusters, .each = task->each};
    for (int32_t node = 0; node < task->nodes; node++) {
        if (task->labels[node] >= task->clusters)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "a label is not below %d", task->clusters);
        if (task->labels[node] >= 0)
            task->each[task->labels[node]].size++;
    }
    const ms_features *features = ms_dataset_features(workspace->dataset);
    const ms_settings *settings = workspace->settings;
    ms_mixing_space space = {ms_workspace_measured_points(workspace), workspace->graph,
                             settings->silhouette};
    MS_TRY(ms_describe_annotations(task, &self->tests, context));
    /* The suggestions draw on the default number, however few are kept. */
    if (features && !options->skip_markers)
        MS_TRY(ms_describe_markers(task, features, MS_MAX(options->markers, MS_DEFAULT_MARKERS),
                                   context));
    if (workspace->graph)
        MS_TRY(ms_describe_links(task, workspace->graph, context));
    MS_TRY(ms_describe_mixing(task, options->skip_mixing ? NULL : &space, &self->mixing, context));
    const ms_annotation *reference =
        settings->reference ? ms_annotations_find(task->annotations, settings->reference) : NULL;
    MS_TRY(ms_suggest_names(task, reference, features, context));
    for (int32_t cluster = 0; options->markers > 0 && cluster < task->clusters; cluster++)
        task->each[cluster].marker_count =
            MS_MIN(task->each[cluster].marker_count, options->markers);
    return MS_OK;
}

ms_status ms_describe(const ms_workspace *workspace, const int32_t *labels, int32_t clusters,
                      const ms_description_options *options, ms_description **description,
                      ms_context *context) {
    ms_description *self = ms_shared_new(sizeof *self, NULL);
    ms_describing task = {workspace->nodes, clusters, labels, workspace->annotations,
                          .pool = self ? ms_shared_pool(self) : NULL};
    ms_status status =
        self ? describe(self, workspace, &task, options, context) : MS_FAIL_MEMORY(context);
    *description = ms_shared_result(self, status);
    return status;
}

void ms_description_free(ms_description *description) {
    ms_shared_drop(description);
}
