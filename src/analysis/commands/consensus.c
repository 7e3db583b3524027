/* consensus */
#include <string.h>

#include "analysis/labels.h"
#include "analysis/summary.h"

/* In "consensus runs/1.csv runs/2.csv" the graph was forgotten. A file of labels loads as a single
 * feature, or as a forest that joins each name to its label, so only such inputs are read again. */
static ms_status check_graph_comes_first(const ms_result *self, ms_context *context) {
    const ms_workspace *input = self->workspace;
    const char *file = ms_settings_file(self->settings);
    bool could_be_labels = input->points ? ms_points_dimensions(input->points) == 1
                                         : ms_graph_describe(input->graph)->edges < input->nodes;
    if (!could_be_labels || ms_asks_for_layers(&self->settings->load) || !file ||
        strcmp(file, "-") == 0 || self->settings->load.as)
        return MS_OK;
    ms_labeling *labeling = NULL;
    bool is_labels = ms_read_labels(self->settings, file, NULL, &labeling, context) == MS_OK &&
                     labeling->clusters <= labeling->nodes / 2;
    ms_labeling_free(labeling);
    if (!is_labels)
        return MS_OK;
    return MS_FAIL_AT(context, MS_ERROR_INPUT, file, 0,
                      "this looks like a partition, but the graph comes first and then its "
                      "partitions; if it is the graph, say what it holds with `as`");
}

static ms_status read_ensemble(ms_result *self, ms_ensemble *ensemble, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    size_t count = 0, nodes = (size_t)self->workspace->nodes;
    const char *const *paths = ms_settings_label_files(self->settings, &count);
    const int32_t **all = MS_TAKE(pool, all, count);
    *ensemble = (ms_ensemble){(int32_t)nodes, (int32_t)count, all};
    MS_TRY(check_graph_comes_first(self, context));
    for (size_t i = 0; i < count; i++) {
        int32_t *labels = MS_TAKE(pool, labels, nodes);
        if (!labels)
            return MS_FAIL_MEMORY(context);
        MS_TRY(ms_read_given(self, paths[i], context));
        all[i] = memcpy(labels, self->given->labels, nodes * sizeof *labels);
    }
    /* No one file's words name the clusters of the consensus. */
    ms_labeling_free(self->given);
    self->given = NULL;
    return MS_OK;
}

ms_status ms_run_consensus(ms_result *self, ms_context *context) {
    ms_ensemble given;
    ms_study_input input = {.pins = self->workspace->pins};
    if (ms_settings_merge_files(self->settings)) {
        MS_TRY(read_ensemble(self, &given, context));
        input.ensemble = &given;
    }
    MS_TRY(ms_run_study(self, &input, context));
    self->holds_search = true;

    const ms_consensus *found = ms_study_consensus(self->study);
    int32_t count = found->ensemble.count;
    MS_TRY(ms_add_partition(self, &(ms_assignment){found->labels, .stability = found->stability},
                            context));
    ms_result_note(self, "from %d partition%s, %d distinct; mean stability %.3f", count,
                   ms_plural(count), found->distinct, found->mean_stability);
    return ms_summarize(self, context, "{si si so}", "partitions", count, "distinct",
                        found->distinct, "mean_stability", ms_json_real(found->mean_stability));
}
