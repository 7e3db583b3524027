/* modscope compare */
#include "app/labels.h"
#include "cli/commands.h"
#include "cli/summary.h"

void cli_note_agreement(const char *other, const ms_comparison *comparison) {
    cli_note("against %s: ARI %.3f, NMI %.3f; %d of %d nodes differ", other, comparison->ari,
             comparison->nmi, comparison->differing_count, comparison->nodes);
}

static const char *word(const ms_labeling *labeling, int32_t label) {
    return ms_names_get(labeling->words, label);
}

static ms_status write_contingency(const app_settings *settings, ms_labeling *const pair[2],
                                   const ms_comparison *comparison, ms_pool *pool,
                                   ms_context *context) {
    struct {
        const char *first, *second;
    } *rows = NULL;
    const ms_overlap *cells = comparison->overlaps;
    if (!MS_TAKE(pool, rows, comparison->overlap_count))
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < comparison->overlap_count; i++) {
        rows[i].first = word(pair[0], cells[i].first);
        rows[i].second = word(pair[1], cells[i].second);
    }
    const ms_column columns[] = {
        APP_COLUMN("first", TEXT, rows, first),
        APP_COLUMN("second", TEXT, rows, second),
        APP_COLUMN("nodes", INT32, cells, nodes),
        APP_COLUMN("matched", BOOL, cells, matched),
    };
    return cli_write_table(settings, &APP_TABLE(comparison->overlap_count, columns),
                           settings->contingency, context);
}

static ms_status write_differing(const app_settings *settings, ms_labeling *const pair[2],
                                 const ms_comparison *comparison, ms_pool *pool,
                                 ms_context *context) {
    struct {
        const char *node, *first, *second;
    } *rows = NULL;
    const ms_names *names = pair[0]->names ? pair[0]->names : pair[1]->names;
    if (!MS_TAKE(pool, rows, comparison->differing_count))
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < comparison->differing_count; i++) {
        int32_t node = comparison->differing[i];
        rows[i].node = names ? ms_names_get(names, node) : NULL;
        rows[i].first = word(pair[0], pair[0]->labels[node]);
        rows[i].second = word(pair[1], pair[1]->labels[node]);
    }
    ms_column columns[] = {
        APP_COLUMN("node", TEXT, rows, node),
        APP_COLUMN("first", TEXT, rows, first),
        APP_COLUMN("second", TEXT, rows, second),
    };
    if (!names)
        columns[0] = (ms_column){"node", MS_COLUMN_INT32, .values = comparison->differing};
    return cli_write_table(settings, &APP_TABLE(comparison->differing_count, columns),
                           settings->differing, context);
}

static ms_status report(const app_settings *settings, ms_labeling *const pair[2],
                        const ms_comparison *comparison, ms_pool *pool, json_t *summary,
                        ms_context *context) {
    if (settings->contingency)
        MS_TRY(write_contingency(settings, pair, comparison, pool, context));
    if (settings->differing)
        MS_TRY(write_differing(settings, pair, comparison, pool, context));
    MS_TRY(cli_add(summary, context, "o", cli_agreement(comparison)));
    MS_TRY(cli_add(summary, context, "{si si si so so sI}", "first_clusters",
                   comparison->first_clusters, "second_clusters", comparison->second_clusters,
                   "shuffles", comparison->shuffles, "null_mean", cli_real(comparison->null_mean),
                   "null_sd", cli_real(comparison->null_sd), "seed",
                   (json_int_t)settings->optimizer.seed));
    int32_t left_out = pair[0]->nodes - comparison->nodes;
    if (left_out > 0)
        cli_note("left out %d node%s without a cluster in both", left_out, cli_plural(left_out));
    MS_TRY(cli_write_fields(settings, summary, context));
    cli_note_agreement(settings->operands[1], comparison);
    if (comparison->shuffles > 0)
        cli_note("greedy alignment %.3f against a mean of %.3f in %d shuffle%s: p %.3g",
                 comparison->alignment_greedy, comparison->null_mean, comparison->shuffles,
                 cli_plural(comparison->shuffles), comparison->p_value);
    return MS_OK;
}

ms_status cli_compare(const app_workspace *workspace, const app_settings *settings, json_t *summary,
                      ms_context *context) {
    (void)workspace;
    char *const *paths = settings->operands;
    ms_labeling_options options = app_labeling_options(settings, paths[0]);
    ms_labeling *pair[2] = {NULL, NULL};
    MS_TRY(ms_labeling_load_pair(paths[0], paths[1], &options, pair, context));
    cli_notes(pair[0]->notes);
    cli_notes(pair[1]->notes);

    ms_comparison *comparison = NULL;
    ms_pool pool = {0};
    ms_status status = app_compare(settings, pair[0]->labels, pair[1]->labels, pair[0]->nodes,
                                   &comparison, context);
    if (status == MS_OK)
        status = report(settings, pair, comparison, &pool, summary, context);
    ms_pool_release(&pool);
    ms_comparison_free(comparison);
    ms_labeling_free(pair[0]);
    ms_labeling_free(pair[1]);
    return status;
}
