/* compare */
#include "analysis/labels.h"
#include "analysis/summary.h"
#include "base/numeric.h"

void ms_note_agreement(ms_result *self, const char *other, const ms_comparison *comparison) {
    ms_result_note(self, "against %s: ARI %.3f, NMI %.3f; %d of %d nodes differ", other,
                   comparison->ari, comparison->nmi, comparison->differing_count,
                   comparison->nodes);
}

/* A node or a cell of the contingency table, by its clusters as the two files spell them. */
typedef struct spelled {
    const char *node, *first, *second;
} spelled;

static spelled spell(const ms_result *self, int32_t first, int32_t second) {
    return (spelled){NULL, ms_names_get(self->given[0]->words, first),
                     ms_names_get(self->given[1]->words, second)};
}

static ms_status add_contingency(ms_result *self, ms_context *context) {
    const ms_overlap *cells = self->comparison->overlaps;
    int32_t count = self->comparison->overlap_count;
    spelled *rows = MS_TAKE(ms_shared_pool(self), rows, count);
    if (!rows)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++)
        rows[i] = spell(self, cells[i].first, cells[i].second);
    const ms_column columns[] = {
        MS_FIELD_COLUMN("first", TEXT, rows, first),
        MS_FIELD_COLUMN("second", TEXT, rows, second),
        MS_FIELD_COLUMN("nodes", INT32, cells, nodes),
        MS_FIELD_COLUMN("matched", BOOL, cells, matched),
    };
    return ms_result_add_table(self, "contingency", count, columns, MS_COUNT(columns), context);
}

static ms_status add_differing(ms_result *self, ms_context *context) {
    const ms_labeling *first = self->given[0], *second = self->given[1];
    const ms_names *names = first->names ? first->names : second->names;
    const int32_t *nodes = self->comparison->differing;
    int32_t count = self->comparison->differing_count;
    spelled *rows = MS_TAKE(ms_shared_pool(self), rows, count);
    if (!rows)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++) {
        rows[i] = spell(self, first->labels[nodes[i]], second->labels[nodes[i]]);
        rows[i].node = names ? ms_names_get(names, nodes[i]) : NULL;
    }
    ms_column columns[] = {
        MS_FIELD_COLUMN("node", TEXT, rows, node),
        MS_FIELD_COLUMN("first", TEXT, rows, first),
        MS_FIELD_COLUMN("second", TEXT, rows, second),
    };
    if (!names)
        columns[0] = (ms_column){"node", MS_COLUMN_INT32, .values = nodes};
    return ms_result_add_table(self, "differing", count, columns, MS_COUNT(columns), context);
}

static ms_status summarize(ms_result *self, ms_context *context) {
    const ms_comparison *found = self->comparison;
    int32_t left_out = self->given[0]->nodes - found->nodes;
    if (left_out > 0)
        ms_result_note(self, "left out %d node%s without a cluster in both", left_out,
                       ms_plural(left_out));
    ms_note_agreement(self, self->settings->operands.at[1], found);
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

ms_status ms_run_compare(ms_result *self, ms_context *context) {
    const ms_settings *settings = self->settings;
    ms_input files[2] = {ms_settings_input(settings, settings->operands.at[0]),
                         ms_settings_input(settings, settings->operands.at[1])};
    ms_labeling_options reading = {settings->column, settings->load.encoding};
    ms_labeling **pair = self->given;
    MS_TRY(ms_labeling_read_pair(files, &reading, pair, context));
    ms_result_add_notes(self, pair[0]->notes);
    ms_result_add_notes(self, pair[1]->notes);

    ms_compare_options options = {settings->shuffles, settings->optimizer.seed};
    MS_TRY(ms_compare(pair[0]->labels, pair[1]->labels, pair[0]->nodes, &options, &self->comparison,
                      context));
    MS_TRY(add_contingency(self, context));
    MS_TRY(add_differing(self, context));
    MS_TRY(summarize(self, context));
    return ms_tabulate_summary(self, context);
}
