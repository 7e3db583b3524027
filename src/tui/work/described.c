#include "tui/work/described.h"

static ms_status describe(const ms_workspace *workspace, const ms_clustering *shown,
                          bool for_mixing, ms_description **description, ms_context *context) {
    ms_description_options options = {.skip_markers = for_mixing, .skip_mixing = !for_mixing};
    return ms_describe(workspace, shown->labels, shown->clusters, &options, description, context);
}

ms_status described_compute(product *made, ms_context *context) {
    const request *asked = &made->request;
    MS_TRY(product_reserve(made, sizeof(ms_marker_map), context));
    MS_TRY(describe(asked->workspace, asked->shown, false, &made->description, context));
    return ms_view_markers(ms_dataset_features(asked->workspace->dataset), asked->shown->labels,
                           made->description, MOST_MAPPED_MARKERS, ms_shared_pool(made), made->data,
                           context);
}

ms_status mixing_compute(product *made, ms_context *context) {
    return describe(made->request.workspace, made->request.shown, true, &made->description,
                    context);
}

static ms_status take_suggestions(ms_exploration *exploration, const ms_snapshot *now,
                                  const ms_description *description, ms_pool *pool,
                                  ms_context *context) {
    const char **names = MS_TAKE(pool, names, description->clusters);
    if (!names)
        return MS_FAIL_MEMORY(context);
    bool any = false;
    for (int32_t cluster = 0; cluster < description->clusters; cluster++)
        if (!now->cluster_names || !now->cluster_names[cluster])
            any |= (names[cluster] = description->each[cluster].suggestion) != NULL;
    if (!any)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "no class or marker suggests a name for a cluster that lacks one");
    return ms_exploration_name_clusters(exploration, names, context);
}

ms_status described_name_all(ms_exploration *exploration, ms_context *context) {
    const ms_snapshot *now;
    ms_description *description = NULL;
    ms_pool pool = {0};
    MS_TRY(ms_exploration_snapshot(exploration, &now, context));
    ms_status status = describe(now->workspace, now->shown, false, &description, context);
    if (status == MS_OK)
        status = take_suggestions(exploration, now, description, &pool, context);
    ms_pool_release(&pool);
    ms_description_free(description);
    ms_shared_drop(now);
    return status;
}
