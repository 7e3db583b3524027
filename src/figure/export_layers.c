/* Figures of many partitions as files. */
#include <stdio.h>
#include <string.h>

#include "figure/figure.h"

figure_part figure_part_asked(const ms_settings *settings) {
    static const char *const names[] = {[FIGURE_ALL] = "",
                                        [FIGURE_RASTER] = "layers",
                                        [FIGURE_FLOWS] = "flows",
                                        [FIGURE_ALLEGIANCE] = "allegiance",
                                        [FIGURE_AGREEMENT] = "agreement"};
    char buffer[MS_VALUE_SIZE];
    const char *view = ms_settings_get(settings, "view", buffer);
    for (figure_part part = FIGURE_ALL; part < MS_COUNT(names); part++)
        if (strcmp(view, names[part]) == 0)
            return part;
    return FIGURE_HEATMAP;
}

ms_status figure_export_layers(const ms_settings *settings, const figure_layers *content,
                               const char *path, ms_context *context) {
    MS_TRY(figure_check_name(path, context));
    ms_output *output = NULL;
    MS_TRY(ms_settings_open_output(settings, path, &output, context));
    ms_status status = figure_write_layers(content, figure_format_of(path), output, context);
    return ms_output_close(output, status, context);
}

ms_status figure_export_layered(const ms_workspace *workspace, const figure_content *content,
                                figure_part part, const char *path, ms_context *context) {
    const ms_view_source *source = &content->source;
    ms_view_colouring pairs = {source->labels, source->clusters, NULL};
    ms_view_raster raster = {0};
    double score = 0;
    ms_pool pool = {0};
    ms_status status = ms_score(source->objective, source->labels, &score, context);
    if (status == MS_OK)
        status = ms_view_raster_of_layers(ms_graph_layers(workspace->graph), &pairs, &pool, &raster,
                                          context);
    raster.colours = content->colours ? content->colours : raster.colours;
    figure_label remark = figure_score_label(source->objective, score);
    figure_layers layers = {content->title,
                            "layer",
                            remark.text,
                            part,
                            &raster,
                            .names = ms_dataset_node_names(workspace->dataset),
                            .cluster_names = content->cluster_names,
                            .note = content->note};
    if (status == MS_OK)
        status = figure_export_layers(workspace->settings, &layers, path, context);
    ms_pool_release(&pool);
    return status;
}

/* The same partitions with those of a group together, and the place that each has there. */
static ms_status sort_by_group(const ms_partition_list *given, ms_pool *pool,
                               ms_partition_list *sorted, int32_t *places, ms_context *context) {
    int32_t count = given->ensemble.count;
    ms_view_entry *entries = MS_TAKE(pool, entries, count);
    const int32_t **labels = MS_TAKE(pool, labels, count);
    const char **titles = MS_TAKE(pool, titles, count), **groups = MS_TAKE(pool, groups, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++) {
        const char *group = given->groups ? given->groups[i] : NULL;
        entries[i] = (ms_view_entry){group != NULL, group, i};
    }
    ms_view_sort(entries, count);
    for (int32_t place = 0; place < count; place++) {
        places[entries[place].index] = place;
        labels[place] = given->ensemble.labels[entries[place].index];
        titles[place] = given->titles[entries[place].index];
        groups[place] = entries[place].name;
    }
    *sorted = *given;
    sorted->ensemble.labels = labels;
    sorted->titles = titles;
    sorted->groups = given->groups ? groups : NULL;
    return MS_OK;
}

static ms_status export_list(const ms_result *result, const char *path, const char **note,
                             ms_pool *pool, ms_context *context) {
    const ms_partition_list *given = ms_result_partitions(result);
    ms_partition_list list;
    ms_view_raster raster;
    int32_t *places = MS_TAKE(pool, places, given->ensemble.count);
    MS_TRY(sort_by_group(given, pool, &list, places, context));
    MS_TRY(ms_view_raster_of_list(&list, pool, &raster, context));
    figure_part part = figure_part_asked(ms_result_settings(result));
    if (part == FIGURE_AGREEMENT && !list.pairs)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`view=agreement` is for more than two partitions");
    char remark[96];
    if (list.groups)
        snprintf(remark, sizeof remark, "NMI %.3f within groups and %.3f between, p = %s",
                 ms_result_number(result, "within"), ms_result_number(result, "between"),
                 ms_view_rough(ms_result_number(result, "p_value")).text);
    else
        snprintf(remark, sizeof remark, "%sNMI %.2f", list.pairs ? "mean " : "",
                 ms_result_number(result, list.pairs ? "mean_nmi" : "nmi"));
    figure_layers content = {"compare",
                             list.words ? "layer" : "partition",
                             remark,
                             part == FIGURE_ALL && list.ensemble.count == 2 ? FIGURE_FLOWS : part,
                             &raster,
                             .names = list.names,
                             .words = list.words,
                             .groups = list.groups,
                             .pairs = list.pairs,
                             .places = places,
                             .note = note};
    return figure_export_layers(ms_result_settings(result), &content, path, context);
}

ms_status figure_export_partitions(const ms_result *result, const char *path, const char **note,
                                   ms_context *context) {
    ms_pool pool = {0};
    ms_status status = export_list(result, path, note, &pool, context);
    ms_pool_release(&pool);
    return status;
}
