/* The colours, names and score of a figure's partition. */
#include <string.h>

#include "figure/page.h"

const char *figure_score_name(const ms_objective *objective) {
    return ms_objective_describe(objective)->quality == MS_QUALITY_CPM ? "quality" : "modularity Q";
}

figure_label figure_score_label(const ms_objective *objective, double score) {
    const ms_objective_options *options = ms_objective_describe(objective);
    figure_label label =
        figure_format("%s = %s", options->quality == MS_QUALITY_CPM ? "quality" : "Q",
                      figure_number(ms_view_fixed(score, 4)).text);
    if (options->resolution != 1)
        label = figure_format("%s at resolution %.3g", label.text, options->resolution);
    if (ms_graph_layers(ms_objective_graph(objective)))
        label = figure_format("%s with coupling %.3g", label.text, options->coupling);
    return label;
}

const char *figure_reference_title(const ms_workspace *workspace) {
    char unused[MS_VALUE_SIZE];
    const char *given = ms_settings_get(workspace->settings, "reference", unused);
    const char *title = ms_workspace_title(workspace, given), *folder_end = strrchr(given, '/');
    return title ? title : folder_end ? folder_end + 1 : *given ? given : "reference";
}

figure_label figure_cluster_label(const figure_job *job, int32_t cluster) {
    const char *const *names = job->panels & MS_PANEL_NAMES ? job->content.cluster_names : NULL;
    if (!names || !names[cluster])
        return figure_format("%d", cluster);
    /* A suggested name may end in the number already. */
    figure_label suffix = figure_format(" #%d", cluster);
    size_t length = strlen(names[cluster]), extra = strlen(suffix.text);
    if (length > extra && strcmp(names[cluster] + length - extra, suffix.text) == 0)
        length -= extra;
    return figure_format("%d: %.*s", cluster, (int)length, names[cluster]);
}

ms_status figure_describe(figure_job *job, bool with_markers) {
    const figure_content *content = &job->content;
    ms_description_free(job->description);
    job->description = NULL;
    ms_description_options options = {.skip_markers = !with_markers, .skip_mixing = true};
    return ms_describe(content->workspace, content->source.labels, content->source.clusters,
                       &options, &job->description, job->context);
}

/* Only by classes, which are quick to test, and which mean something to a reader as they stand. */
static ms_status suggest_names(figure_job *job) {
    figure_content *content = &job->content;
    const ms_workspace *workspace = content->workspace;
    if (content->cluster_names || !(job->panels & MS_PANEL_NAMES) || !workspace->annotations ||
        ms_graph_layers(workspace->graph))
        return MS_OK;
    MS_TRY(figure_describe(job, false));
    const char **names = MS_TAKE(&job->pool, names, content->source.clusters);
    if (!names)
        return MS_FAIL_MEMORY(job->context);
    for (int32_t cluster = 0; cluster < content->source.clusters; cluster++) {
        const ms_cluster_description *each = &job->description->each[cluster];
        if (each->suggestion && each->suggested_by >= 0) {
            names[cluster] = each->suggestion;
            content->cluster_names = names;
        }
    }
    if (content->cluster_names)
        figure_remark(job, "Clusters are named by the classes that they are enriched in.");
    return MS_OK;
}

ms_status figure_prepare_clusters(figure_job *job) {
    const figure_content *content = &job->content;
    ms_view_colouring *clusters = &job->clusters;
    *clusters = (ms_view_colouring){content->source.labels, content->source.clusters, NULL};
    if (!MS_TAKE(&job->pool, clusters->colours, clusters->clusters))
        return MS_FAIL_MEMORY(job->context);
    if (content->colours)
        memcpy(clusters->colours, content->colours, (size_t)clusters->clusters);
    else
        MS_TRY(ms_view_inherit_colours(NULL, clusters, content->workspace->nodes, job->context));
    return suggest_names(job);
}
