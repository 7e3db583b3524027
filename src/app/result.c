#include "app/result.h"

#include <math.h>
#include <string.h>

#include "base/context.h"

ms_status app_modularity(const app_workspace *workspace, const app_settings *settings,
                         const int32_t *labels, double quality, double *modularity,
                         ms_context *context) {
    *modularity = quality;
    if (settings->objective.quality == MS_QUALITY_MODULARITY)
        return MS_OK;
    ms_objective_options options = ms_objective_defaults();
    options.signs = settings->objective.signs;
    ms_objective *objective = NULL;
    MS_TRY(ms_objective_create(workspace->graph, &options, &objective, context));
    ms_status status = ms_score(objective, labels, modularity, context);
    ms_objective_free(objective);
    return status;
}

static ms_status assess_graph(const app_workspace *workspace, const app_settings *settings,
                              app_result *result, ms_context *context) {
    if (!MS_TAKE(&result->pool, result->roles, workspace->nodes))
        return MS_FAIL_MEMORY(context);
    result->unassigned -= ms_graph_describe(workspace->graph)->isolated;
    MS_TRY(ms_node_roles(workspace->graph, result->labels, result->roles, context));
    MS_TRY(ms_score(workspace->objective, result->labels, &result->quality, context));
    return app_modularity(workspace, settings, result->labels, result->quality, &result->modularity,
                          context);
}

ms_status app_assess(const app_workspace *workspace, const app_settings *settings,
                     const int32_t *labels, const int32_t *pins, app_result *result,
                     ms_context *context) {
    int32_t nodes = workspace->nodes;
    *result = (app_result){.quality = NAN, .modularity = NAN};
    MS_TAKE(&result->pool, result->labels, nodes);
    MS_TAKE(&result->pool, result->silhouettes, nodes);
    if (pins)
        MS_TAKE(&result->pool, result->pinned, nodes);
    if (result->pool.failed)
        return MS_FAIL_MEMORY(context);

    memcpy(result->labels, labels, (size_t)nodes * sizeof *labels);
    MS_TRY(ms_labels_renumber(result->labels, nodes, workspace->graph, &result->clusters, context));
    for (int32_t node = 0; node < nodes; node++) {
        result->unassigned += result->labels[node] < 0;
        if (pins)
            result->pinned[node] = pins[node] >= 0;
    }
    MS_TRY(ms_effective_clusters(result->labels, nodes, &result->effective_clusters, context));

    double start = ms_clock();
    MS_TRY(app_silhouettes(workspace, settings, result->labels, result->silhouettes, context));
    result->mean_silhouette = ms_silhouette_mean(result->silhouettes, nodes);
    result->silhouette_seconds = ms_clock() - start;
    return workspace->objective ? assess_graph(workspace, settings, result, context) : MS_OK;
}

void app_result_release(app_result *result) {
    ms_pool_release(&result->pool);
}
