/* describe */
#include <math.h>
#include <string.h>

#include "analysis/commands/description.h"
#include "analysis/summary.h"
#include "base/numeric.h"

typedef struct description {
    int32_t *labels; /* numbered by ms_labels_renumber */
    int32_t clusters, distinct;
    ms_cluster_trust *trust;
    ms_trust_basis basis;
    const char **words; /* what LABELS calls each cluster, or NULL */
    ms_described described;
} description;

static void note_trust(ms_result *self, const description *found) {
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
    const ms_labeling *given = self->given;
    const int32_t *labels = found->labels;
    const char **words = given ? MS_TAKE(ms_shared_pool(self), words, found->clusters) : NULL;
    for (int32_t node = 0; words && node < given->nodes; node++)
        if (labels[node] >= 0)
            words[labels[node]] = ms_names_get(given->words, given->labels[node]);
    return words;
}

static void note_annotations(ms_result *self, const ms_description *found) {
    const ms_annotation *annotation = NULL;
    for (int32_t i = 0; (annotation = ms_annotations_get(self->workspace->annotations, i)); i++)
        if (ms_annotation_is_identifier(annotation))
            ms_result_note(self, "%.200s is not tested, as it has nearly a class for each node",
                           annotation->title);
        else if (!isnan(found->mixing[i]))
            ms_result_note(self,
                           "mixing of %.200s within clusters: %.3f (batch silhouette; 1 is even)",
                           annotation->title, found->mixing[i]);
    if (found->tests > 0)
        ms_result_note(self, "q is the false discovery rate over all %lld test%s",
                       (long long)found->tests, ms_plural(found->tests));
}

/* Labels that are words are names, and so are kept before any suggestion. */
static ms_status name_clusters(ms_result *self, description *found, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    MS_TRY(ms_inherit_names(self, &(ms_assignment){0}, found->labels, found->clusters, context));
    found->words = given_words(self, found);
    const char **given = MS_TAKE(pool, given, found->clusters);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < found->clusters; cluster++) {
        const char *word = found->words ? found->words[cluster] : "";
        given[cluster] = self->cluster_names ? self->cluster_names[cluster] : NULL;
        if (!given[cluster] && word[strspn(word, "0123456789.-")])
            given[cluster] = word;
    }
    found->described.names = ms_complete_names(pool, given, self->description);
    for (int32_t cluster = 0; found->described.names && cluster < found->clusters; cluster++)
        if (found->described.names[cluster])
            self->cluster_names = found->described.names;
    return found->described.names ? MS_OK : MS_FAIL_MEMORY(context);
}

static ms_status tabulate(ms_result *self, const description *found, ms_context *context) {
    const ms_cluster_trust *trust = found->trust;
    const ms_described *described = &found->described;
    ms_pool *pool = ms_shared_pool(self);
    int32_t *numbers = MS_TAKE(pool, numbers, found->clusters);
    if (!numbers)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < found->clusters; cluster++)
        numbers[cluster] = cluster;
    const ms_column of_trust[] = {
        MS_FIELD_COLUMN(MS_TITLE_CONDUCTANCE, REAL, trust, conductance),
        MS_FIELD_COLUMN(MS_TITLE_STABILITY, REAL, trust, stability),
        MS_FIELD_COLUMN(MS_TITLE_NEAREST, INT32, trust, nearest),
        MS_FIELD_COLUMN(MS_TITLE_SEPARATION, REAL, trust, separation),
        MS_FIELD_COLUMN(MS_TITLE_DISTINCT, BOOL, trust, distinct),
    };
    const ms_column of_contents[] = {
        {"given", MS_COLUMN_TEXT, .values = found->words},
        {"enriched", MS_COLUMN_TEXT,
         .values = self->workspace->annotations ? ms_cluster_lists(pool, described, ms_list_classes)
                                                : NULL},
        {"markers", MS_COLUMN_TEXT,
         .values = described->features ? ms_cluster_lists(pool, described, ms_list_markers) : NULL},
        {"hubs", MS_COLUMN_TEXT, .values = ms_cluster_lists(pool, described, ms_list_hubs)},
        {"closest", MS_COLUMN_TEXT, .values = ms_cluster_lists(pool, described, ms_list_closest)},
    };
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    enum { LEADING = 3 };
    ms_column columns[LEADING + MS_COUNT(of_trust) + MS_COUNT(of_contents)] = {
        {"cluster", MS_COLUMN_INT32, .values = numbers},
        {"name", MS_COLUMN_TEXT, .values = described->names},
        MS_FIELD_COLUMN("size", INT32, self->description->each, size),
    };
    size_t count = LEADING;
    for (size_t i = 0; described->trust && i < MS_COUNT(of_trust); i++)
        columns[count++] = of_trust[i];
    for (size_t i = 0; i < MS_COUNT(of_contents); i++)
        if (of_contents[i].values)
            columns[count++] = of_contents[i];
    MS_TRY(ms_result_add_table(self, "output", found->clusters, columns, count, context));
    MS_TRY(ms_add_markers(self, described, context));
    return self->workspace->annotations ? ms_add_annotation_tables(self, described, context)
                                        : MS_OK;
}

static ms_status summarize_tests(ms_result *self, const ms_description *found,
                                 ms_context *context) {
    MS_TRY(ms_summarize(self, context, "{sI s{}}", "tests", (json_int_t)found->tests, "mixing"));
    const ms_annotation *annotation = NULL;
    for (int32_t i = 0; (annotation = ms_annotations_get(self->workspace->annotations, i)); i++) {
        char title[1024];
        if (!isnan(found->mixing[i]))
            MS_TRY(ms_summarize(self, context, "{s{sf}}", "mixing",
                                ms_escape(annotation->title, title, sizeof title),
                                found->mixing[i]));
    }
    return MS_OK;
}

static ms_status summarize(ms_result *self, const description *found, ms_context *context) {
    double quality = 0, modularity = 0;
    MS_TRY(ms_score(self->workspace->objective, found->labels, &quality, context));
    MS_TRY(ms_workspace_modularity(self->workspace, found->labels, quality, &modularity, context));
    MS_TRY(ms_summarize_scores(self, quality, modularity, context));
    MS_TRY(ms_summarize(self, context, "{si}", "clusters", found->clusters));
    ms_null null = found->basis.null;
    if (found->described.trust)
        MS_TRY(ms_summarize(self, context, "{si si ss?}", "distinct_clusters", found->distinct,
                            "resamples", found->basis.resamples, "null",
                            null == MS_NULL_AUTOMATIC ? NULL : ms_null_at((int)null)->name));
    if (self->workspace->annotations)
        MS_TRY(summarize_tests(self, self->description, context));
    return ms_summarize(self, context, "{so}", "description",
                        ms_json_rows(ms_result_table(self, "output")));
}

static ms_status take_partition(ms_result *self, description *found, ms_context *context) {
    const ms_workspace *input = self->workspace;
    size_t count = 0;
    const char *const *files = ms_settings_label_files(self->settings, &count);
    if (files) {
        MS_TRY(ms_read_given(self, *files, context));
        if (!MS_TAKE(ms_shared_pool(self), found->labels, input->nodes))
            return MS_FAIL_MEMORY(context);
        memcpy(found->labels, self->given->labels, (size_t)input->nodes * sizeof(int32_t));
    } else {
        MS_TRY(ms_find_partition(self, &found->labels, context));
    }
    return ms_labels_renumber(found->labels, input->nodes, input->graph, &found->clusters, context);
}

static ms_status measure_trust(ms_result *self, description *found, ms_context *context) {
    if (!MS_TAKE(ms_shared_pool(self), found->trust, found->clusters + 1))
        return MS_FAIL_MEMORY(context);
    if (self->settings->skip_trust)
        return MS_OK;
    MS_TRY(ms_workspace_trust(self->workspace, found->labels, found->clusters, found->trust,
                              &found->basis, context));
    for (int32_t cluster = 0; cluster < found->clusters; cluster++)
        found->distinct += found->trust[cluster].distinct;
    found->described.trust = found->trust;
    return MS_OK;
}

ms_status ms_run_describe(ms_result *self, ms_context *context) {
    description found = {0};
    MS_TRY(take_partition(self, &found, context));
    self->labels = found.labels;
    MS_TRY(ms_result_describe(self, found.labels, found.clusters, (ms_description_options){0},
                              &found.described, context));
    MS_TRY(name_clusters(self, &found, context));
    MS_TRY(measure_trust(self, &found, context));
    MS_TRY(tabulate(self, &found, context));
    ms_note_clusters(self, &found.described);
    note_annotations(self, self->description);
    if (found.described.trust)
        note_trust(self, &found);
    MS_TRY(summarize(self, &found, context));
    return self->workspace->reference ? ms_add_reference(self, context) : MS_OK;
}
