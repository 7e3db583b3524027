/* describe */
#include <string.h>

#include "analysis/summary.h"
#include "base/numeric.h"

typedef struct description {
    int32_t *labels; /* numbered by ms_labels_renumber */
    int32_t clusters, distinct;
    ms_cluster_trust *trust;
    ms_trust_basis basis;
} description;

static void note(ms_result *self, const description *found) {
    static const char *const units[] = {"nodes", "entries", "observations"};
    const ms_trust_basis *basis = &found->basis;
    ms_result_note(self, "stability: over %d resamples of the %s", basis->resamples,
                   units[basis->resampled]);
    if (found->clusters < 2)
        return;
    if (basis->null == MS_NULL_AUTOMATIC) {
        ms_result_note(self, "separation is left empty: this looks like a graph of nearest "
                             "neighbours, so describe the features or distances");
        return;
    }
    const ms_null_info *null = ms_null_at((int)basis->null);
    ms_result_note(self, "%d of %d clusters distinct, against the null model %s: %s",
                   found->distinct, found->clusters, null->name, null->summary);
}

/* What the label file calls each cluster, or NULL if there is no file or no memory. */
static const char **given_words(ms_result *self, const description *found) {
    const ms_labeling *given = self->given[0];
    const int32_t *labels = found->labels;
    const char **words = given ? MS_TAKE(ms_shared_pool(self), words, found->clusters) : NULL;
    for (int32_t node = 0; words && node < given->nodes; node++)
        if (labels[node] >= 0)
            words[labels[node]] = ms_names_get(given->words, given->labels[node]);
    return words;
}

static ms_status tabulate(ms_result *self, const description *found, ms_context *context) {
    const ms_cluster_trust *trust = found->trust;
    ms_pool *pool = ms_shared_pool(self);
    const int32_t *labels = found->labels;
    int32_t count = found->clusters;
    int32_t *numbers = MS_TAKE(pool, numbers, count), *sizes = MS_TAKE(pool, sizes, count);
    const char **names = MS_TAKE(pool, names, count), **words = given_words(self, found);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < count; cluster++)
        numbers[cluster] = cluster;
    for (int32_t node = 0; node < self->workspace->nodes; node++)
        if (labels[node] >= 0)
            sizes[labels[node]]++;
    const ms_column columns[] = {
        {"cluster", MS_COLUMN_INT32, .values = numbers},
        {"name", MS_COLUMN_TEXT, .values = names},
        {"size", MS_COLUMN_INT32, .values = sizes},
        MS_FIELD_COLUMN(MS_TITLE_CONDUCTANCE, REAL, trust, conductance),
        MS_FIELD_COLUMN(MS_TITLE_STABILITY, REAL, trust, stability),
        MS_FIELD_COLUMN(MS_TITLE_NEAREST, INT32, trust, nearest),
        MS_FIELD_COLUMN(MS_TITLE_SEPARATION, REAL, trust, separation),
        MS_FIELD_COLUMN(MS_TITLE_DISTINCT, BOOL, trust, distinct),
        {"given", MS_COLUMN_TEXT, .values = words},
    };
    return ms_result_add_table(self, "output", count, columns, MS_COUNT(columns) - !words, context);
}

static ms_status summarize(ms_result *self, const description *found, ms_context *context) {
    double quality = 0, modularity = 0;
    MS_TRY(ms_score(self->workspace->objective, found->labels, &quality, context));
    MS_TRY(ms_workspace_modularity(self->workspace, found->labels, quality, &modularity, context));
    MS_TRY(ms_summarize_scores(self, quality, modularity, context));
    ms_null null = found->basis.null;
    return ms_summarize(self, context, "{si si si ss? so}", "clusters", found->clusters,
                        "distinct_clusters", found->distinct, "resamples", found->basis.resamples,
                        "null", null == MS_NULL_AUTOMATIC ? NULL : ms_null_at((int)null)->name,
                        "description", ms_json_rows(ms_result_table(self, "output")));
}

static ms_status take_partition(ms_result *self, description *found, ms_context *context) {
    const ms_workspace *input = self->workspace;
    size_t count = 0;
    const char *const *files = ms_settings_label_files(self->settings, &count);
    if (files) {
        MS_TRY(ms_read_given(self, *files, context));
        if (!MS_TAKE(ms_shared_pool(self), found->labels, input->nodes))
            return MS_FAIL_MEMORY(context);
        memcpy(found->labels, self->given[0]->labels, (size_t)input->nodes * sizeof(int32_t));
    } else {
        MS_TRY(ms_find_partition(self, &found->labels, context));
    }
    return ms_labels_renumber(found->labels, input->nodes, input->graph, &found->clusters, context);
}

ms_status ms_run_describe(ms_result *self, ms_context *context) {
    description found = {0};
    MS_TRY(take_partition(self, &found, context));
    self->labels = found.labels;
    if (!MS_TAKE(ms_shared_pool(self), found.trust, found.clusters + 1))
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_workspace_trust(self->workspace, found.labels, found.clusters, found.trust,
                              &found.basis, context));
    for (int32_t cluster = 0; cluster < found.clusters; cluster++)
        found.distinct += found.trust[cluster].distinct;
    MS_TRY(tabulate(self, &found, context));
    note(self, &found);
    return summarize(self, &found, context);
}
