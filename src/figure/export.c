/* Figures as files. */
#include "figure/figure.h"

#include <string.h>

ms_status figure_check_name(const char *path, ms_context *context) {
    if (figure_format_of(path) == FIGURE_NONE)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "the name of a figure ends in .png, .svg or .pdf");
    return MS_OK;
}

static ms_status add_markers(const ms_workspace *workspace, figure_content *content,
                             ms_description **description, ms_pool *pool, ms_context *context) {
    enum { MARKERS_IN_ALL = 48, MOST_OF_A_CLUSTER = 6 };
    const ms_view_source *source = &content->source;
    ms_marker_map *map = MS_TAKE(pool, map, 1);
    if (!map)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_describe(workspace, source->labels, source->clusters,
                       &(ms_description_options){.skip_mixing = true}, description, context));
    content->features = ms_dataset_features(workspace->dataset);
    int32_t each =
        MS_MAX(1, MS_MIN(MARKERS_IN_ALL / MS_MAX(source->clusters, 1), MOST_OF_A_CLUSTER));
    MS_TRY(
        ms_view_markers(content->features, source->labels, *description, each, pool, map, context));
    if (map->count == 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "no feature marks a cluster, so there is no figure of markers");
    content->markers = map;
    return MS_OK;
}

static ms_status add_attributes(const ms_workspace *workspace, figure_content *content,
                                ms_pool *pool, ms_context *context) {
    const char *titles[MS_VIEW_MAX_STRIPS];
    /* The strips lie along the columns, which for memberships are not the nodes. */
    bool of_nodes = content->look.matrix != MS_VIEW_MEMBERSHIPS || !content->source.memberships;
    content->strip_count =
        of_nodes ? ms_workspace_strips(workspace, workspace->settings, titles) : 0;
    for (int i = 0; i < content->strip_count; i++)
        MS_TRY(ms_workspace_attribute(workspace, titles[i], pool, &content->strips[i], context));
    if (content->look.within != MS_VIEW_BY_KEY)
        return MS_OK;
    return ms_workspace_attribute(workspace, content->look.key, pool, &content->source.key,
                                  context);
}

static ms_status write_file(const ms_settings *settings, const figure_content *content,
                            const char *path, ms_context *context) {
    ms_output *output = NULL;
    MS_TRY(ms_settings_open_output(settings, path, &output, context));
    ms_status status = figure_write(content, figure_format_of(path), output, context);
    return ms_output_close(output, status, context);
}

ms_status figure_export(const ms_workspace *workspace, const figure_content *content,
                        const char *path, ms_context *context) {
    MS_TRY(figure_check_name(path, context));
    figure_content whole = *content;
    whole.source.common_names = ms_dataset_node_names(workspace->dataset);
    ms_description *description = NULL;
    ms_pool pool = {0};
    ms_status status = whole.look.matrix == MS_VIEW_MARKERS
                           ? add_markers(workspace, &whole, &description, &pool, context)
                           : add_attributes(workspace, &whole, &pool, context);
    whole.look = ms_view_possible(whole.look, &whole.source);
    if (status == MS_OK)
        status = write_file(workspace->settings, &whole, path, context);
    ms_description_free(description);
    ms_pool_release(&pool);
    return status;
}

ms_status figure_export_result(const ms_result *result, const char *path, const char **note,
                               ms_context *context) {
    if (ms_result_partitions(result))
        return figure_export_partitions(result, path, note, context);
    const ms_workspace *input = ms_result_workspace(result);
    const ms_assessment *measured = ms_result_assessment(result);
    if (!measured || !input->objective)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a figure needs a partition of a graph");
    figure_content content = {
        .title = input->title,
        .source = {input->objective, input->names, measured->labels, measured->clusters,
                   measured->silhouettes, .roles = measured->roles},
        .metric = input->metric,
        .trace = ms_result_trace(result),
        .cluster_names = ms_result_cluster_names(result),
        .reference = input->reference,
        .classes = input->classes,
        .note = note,
    };
    figure_part part = figure_part_asked(input->settings);
    if (ms_graph_layers(input->graph) && part != FIGURE_HEATMAP)
        return figure_export_layered(input, &content, part, path, context);
    char buffer[MS_VALUE_SIZE];
    const char *view = ms_settings_get(input->settings, "view", buffer);
    for (int matrix = 0; ms_view_matrix_name(matrix); matrix++)
        if (strcmp(ms_view_matrix_name(matrix), view) == 0)
            content.look.matrix = (ms_view_matrix)matrix;
    return figure_export(input, &content, path, context);
}
