/* compare */
#include "analysis/partitions.h"
#include "analysis/summary.h"
#include "base/numeric.h"

void ms_note_agreement(ms_result *self, const char *other, const ms_comparison *comparison) {
    ms_result_note(self, "against %s: ARI %.3f, NMI %.3f; %d of %d nodes differ", other,
                   comparison->ari, comparison->nmi, comparison->differing_count,
                   comparison->nodes);
}

/* One of two partitions that are compared. That of a whole layered file is over its nodes in each
 * layer in turn. */
typedef struct side {
    const ms_labeling *file;
    const int32_t *labels;
    const char *title;
} side;

/* A node or a cell of the contingency table, by its clusters as the two files spell them. */
typedef struct spelled {
    const char *node, *layer, *first, *second;
    int32_t number; /* of the node */
} spelled;

static spelled spell(const side *pair, int32_t first, int32_t second) {
    return (spelled){.first = ms_names_get(pair[0].file->words, first),
                     .second = ms_names_get(pair[1].file->words, second)};
}

static ms_status add_contingency(ms_result *self, const side *pair, ms_context *context) {
    const ms_overlap *cells = self->comparison->overlaps;
    int32_t count = self->comparison->overlap_count;
    spelled *rows = MS_TAKE(ms_shared_pool(self), rows, count);
    if (!rows)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++)
        rows[i] = spell(pair, cells[i].first, cells[i].second);
    const ms_column columns[] = {
        MS_FIELD_COLUMN("first", TEXT, rows, first),
        MS_FIELD_COLUMN("second", TEXT, rows, second),
        MS_FIELD_COLUMN("nodes", INT32, cells, nodes),
        MS_FIELD_COLUMN("matched", BOOL, cells, matched),
    };
    return ms_result_add_table(self, "contingency", count, columns, MS_COUNT(columns), context);
}

static ms_status add_differing(ms_result *self, const side *pair, int32_t layers,
                               ms_context *context) {
    const ms_names *names = self->partitions.names;
    const int32_t *differing = self->comparison->differing;
    int32_t count = self->comparison->differing_count, nodes = pair->file->nodes;
    spelled *rows = MS_TAKE(ms_shared_pool(self), rows, count);
    if (!rows)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++) {
        rows[i] = spell(pair, pair[0].labels[differing[i]], pair[1].labels[differing[i]]);
        rows[i].number = differing[i] % nodes;
        rows[i].node = names ? ms_names_get(names, rows[i].number) : NULL;
        if (layers > 1)
            rows[i].layer = ms_names_get(pair->file->layer_names, differing[i] / nodes);
    }
    ms_column columns[] = {
        MS_FIELD_COLUMN("node", TEXT, rows, node),
        MS_FIELD_COLUMN("first", TEXT, rows, first),
        MS_FIELD_COLUMN("second", TEXT, rows, second),
        MS_FIELD_COLUMN("layer", TEXT, rows, layer),
    };
    if (!names)
        columns[0] = (ms_column)MS_FIELD_COLUMN("node", INT32, rows, number);
    return ms_result_add_table(self, "differing", count, columns, MS_COUNT(columns) - (layers == 1),
                               context);
}

static ms_status summarize(ms_result *self, const side *pair, int32_t layers, ms_context *context) {
    const ms_comparison *found = self->comparison;
    int32_t left_out = layers * pair->file->nodes - found->nodes;
    if (layers > 1)
        ms_result_note(self, "compared %d layers at once, with a node in each layer counted apart",
                       layers);
    else if (left_out > 0)
        ms_result_note(self, "left out %d node%s without a cluster in both", left_out,
                       ms_plural(left_out));
    ms_note_agreement(self, pair[1].title, found);
    if (found->shuffles > 0)
        ms_result_note(self, "greedy alignment %.3f against a mean of %.3f in %d shuffle%s: p %.3g",
                       found->alignment_greedy, found->null_mean, found->shuffles,
                       ms_plural(found->shuffles), found->p_value);
    MS_TRY(ms_summarize(self, context, "o", ms_json_agreement(found)));
    return ms_summarize(self, context, "{si si si so so sI}", "first_clusters",
                        found->first_clusters, "second_clusters", found->second_clusters,
                        "shuffles", found->shuffles, "null_mean", ms_json_real(found->null_mean),
                        "null_sd", ms_json_real(found->null_sd), "seed",
                        (json_int_t)self->settings->optimizer.seed);
}

static ms_status compare_two(ms_result *self, const side *pair, int32_t layers,
                             ms_context *context) {
    ms_compare_options options = {self->settings->shuffles, self->settings->optimizer.seed};
    MS_TRY(ms_compare(pair[0].labels, pair[1].labels, layers * pair->file->nodes, &options,
                      &self->comparison, context));
    MS_TRY(add_contingency(self, pair, context));
    MS_TRY(add_differing(self, pair, layers, context));
    MS_TRY(summarize(self, pair, layers, context));
    return ms_tabulate_summary(self, context);
}

/* Two results of the same layers, or one of them and an array of the truth. */
static bool are_two_layered(const ms_result *self) {
    ms_labeling *const *files = self->files;
    return self->file_count == 2 && files[0]->layers == files[1]->layers &&
           (files[0]->layered || files[1]->layered);
}

ms_status ms_run_compare(ms_result *self, ms_context *context) {
    MS_TRY(ms_read_operands(self, context));
    MS_TRY(ms_list_partitions(self, context));
    const ms_partition_list *list = &self->partitions;
    const ms_settings *settings = self->settings;
    if (list->ensemble.count < 2)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "compare takes two or more partitions, and %s holds one", list->titles[0]);
    if (settings->groups || (list->ensemble.count > 2 && !are_two_layered(self)))
        return ms_compare_many(self, context);
    int32_t layers = list->ensemble.count / 2;
    const side pair[] = {{self->files[0], list->ensemble.labels[0], NULL},
                         {self->files[self->file_count - 1], list->ensemble.labels[layers],
                          layers > 1 ? settings->operands.at[1] : list->titles[1]}};
    return compare_two(self, pair, layers, context);
}
