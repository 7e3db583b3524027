/* The names of a result's clusters: those that they were given, and those suggested. */
#include <string.h>

#include "analysis/commands/description.h"
#include "analysis/labels.h"

ms_status ms_remember_names(ms_result *self, const ms_labeling *given, ms_context *context) {
    if (!given->cluster_names || self->named.cluster_names)
        return MS_OK;
    ms_pool *pool = ms_shared_pool(self);
    int32_t *labels = MS_TAKE(pool, labels, given->nodes);
    const char **names = ms_copy_cluster_names(given, pool);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    memcpy(labels, given->labels, (size_t)given->nodes * sizeof *labels);
    self->named = (ms_assignment){labels, .cluster_names = names};
    return MS_OK;
}

/* The partition in which the clusters had names, if any. An exploration passes its own. */
static ms_assignment named_partition(const ms_result *self, const ms_assignment *assignment) {
    const ms_workspace *workspace = self->workspace;
    if (assignment->cluster_names || self->settings->command == MS_COMMAND_EXPLORE)
        return *assignment;
    if (self->named.cluster_names)
        return self->named;
    return (ms_assignment){workspace->initial_names ? workspace->initial[0] : NULL,
                           .cluster_names = workspace->initial_names};
}

static void note_lost(ms_result *self, const ms_assignment *before, const int32_t *origins,
                      int32_t clusters, ms_pool *pool) {
    int32_t limit = 0;
    for (int32_t node = 0; node < self->workspace->nodes; node++)
        limit = MS_MAX(limit, before->labels[node] + 1);
    bool *settled = MS_TAKE(pool, settled, limit);
    for (int32_t cluster = 0; settled && cluster < clusters; cluster++)
        if (origins[cluster] >= 0)
            settled[origins[cluster]] = true;
    for (int32_t node = 0; settled && node < self->workspace->nodes; node++) {
        int32_t label = before->labels[node];
        if (label >= 0 && !settled[label] && before->cluster_names[label])
            ms_result_note(self,
                           "the name %.200s is dropped, as no cluster continues the one named",
                           before->cluster_names[label]);
        if (label >= 0)
            settled[label] = true;
    }
}

ms_status ms_inherit_names(ms_result *self, const ms_assignment *assignment, const int32_t *labels,
                           int32_t clusters, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    ms_assignment before = named_partition(self, assignment);
    if (!before.cluster_names)
        return MS_OK;
    int32_t *origins = MS_TAKE(pool, origins, clusters);
    const char **names = MS_TAKE(pool, names, clusters);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_clusters_follow(before.labels, labels, self->workspace->nodes, clusters, origins,
                              context));
    for (int32_t cluster = 0; cluster < clusters; cluster++)
        if (origins[cluster] >= 0 && before.cluster_names[origins[cluster]]) {
            names[cluster] = ms_pool_text(pool, before.cluster_names[origins[cluster]]);
            self->cluster_names = names;
        }
    note_lost(self, &before, origins, clusters, pool);
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static bool is_taken(const char *name, const char *const *names, int32_t clusters) {
    for (int32_t cluster = 0; names && cluster < clusters; cluster++)
        if (names[cluster] && strcmp(names[cluster], name) == 0)
            return true;
    return false;
}

const char **ms_complete_names(ms_pool *pool, const char *const *given,
                               const ms_description *description) {
    const char **names = MS_TAKE(pool, names, description->clusters);
    for (int32_t cluster = 0; names && cluster < description->clusters; cluster++) {
        const char *suggestion = description->each[cluster].suggestion;
        if (given && given[cluster])
            names[cluster] = given[cluster];
        else if (suggestion && !is_taken(suggestion, given, description->clusters))
            names[cluster] = suggestion;
    }
    return names;
}

static bool wants_markers(const ms_settings *settings) {
    return settings->markers || settings->top_markers > 0;
}

ms_status ms_check_describable(const ms_workspace *workspace, ms_context *context) {
    const ms_settings *settings = workspace->settings;
    bool has_features = ms_dataset_features(workspace->dataset);
    if (wants_markers(settings) && !has_features)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, ms_settings_file(settings), 0,
                          "markers are features, and this has none; leave out `%s`, or describe "
                          "the table that it was made from, with these clusters as LABELS",
                          settings->markers ? "markers" : "top-markers");
    const char *needy = settings->enrichment                       ? "enrichment"
                        : settings->differences                    ? "differences"
                        : settings->mixing                         ? "mixing"
                        : settings->suggest_names && !has_features ? "suggest-names"
                                                                   : NULL;
    if (needy && !workspace->annotations)
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, ms_settings_file(settings), 0,
                          "`%s` needs annotations, and this has none; add some with "
                          "`annotations=FILE`",
                          needy);
    return MS_OK;
}

ms_status ms_add_wanted_description(ms_result *self, ms_context *context) {
    const ms_settings *settings = self->settings;
    const ms_assessment *measured = self->assessment;
    if (!wants_markers(settings) && !settings->suggest_names)
        return MS_OK;
    ms_described described;
    MS_TRY(ms_result_describe(self, measured->labels, measured->clusters,
                              (ms_description_options){.skip_mixing = true}, &described, context));
    if (settings->suggest_names &&
        !(self->cluster_names =
              ms_complete_names(ms_shared_pool(self), self->cluster_names, self->description)))
        return MS_FAIL_MEMORY(context);
    if (!wants_markers(settings))
        return MS_OK;
    ms_note_markers(self, &described);
    return ms_add_markers(self, &described, context);
}

const char *const *ms_result_cluster_names(const ms_result *result) {
    return result->cluster_names;
}
