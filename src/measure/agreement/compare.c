/* Gathers every measure of how two partitions agree. */
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "measure/agreement/contingency.h"
#include "measure/null_summary.h"

typedef struct owned_comparison {
    ms_comparison findings; /* first, so that the two share an address */
    ms_pool pool;
} owned_comparison;

static int by_match_and_size(const void *left, const void *right) {
    const ms_overlap *a = left;
    const ms_overlap *b = right;
    if (a->matched != b->matched)
        return b->matched - a->matched;
    if (a->nodes != b->nodes)
        return b->nodes - a->nodes;
    return a->first != b->first ? a->first - b->first : a->second - b->second;
}

static ms_status match_clusters(const ms_contingency *table, int32_t nodes, int32_t *partner,
                                owned_comparison *result, ms_context *context) {
    ms_comparison *findings = &result->findings;
    ms_overlap *overlaps = MS_TAKE(&result->pool, overlaps, table->cell_count);
    int32_t *differing = MS_TAKE(&result->pool, differing, table->rows.members);
    if (result->pool.failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_match_optimally(table, partner, context));
    for (int32_t k = 0; k < table->cell_count; k++) {
        ms_contingency_cell cell = table->cells[k];
        overlaps[k] = (ms_overlap){table->rows.label[cell.row], table->columns.label[cell.column],
                                   cell.nodes, partner[cell.row] == cell.column};
    }
    qsort(overlaps, (size_t)table->cell_count, sizeof *overlaps, by_match_and_size);
    for (int32_t i = 0; i < nodes; i++) {
        int32_t row = table->rows.of_node[i];
        if (row >= 0 && partner[row] != table->columns.of_node[i])
            differing[findings->differing_count++] = i;
    }
    findings->overlap_count = table->cell_count;
    findings->overlaps = overlaps;
    findings->differing = differing;
    return MS_OK;
}

static ms_status align(const ms_contingency *table, const ms_compare_options *options,
                       int32_t labelled, owned_comparison *result, ms_context *context) {
    ms_comparison *findings = &result->findings;
    double *shuffled = MS_TAKE(&result->pool, shuffled, options->shuffles);
    if (!shuffled)
        return MS_FAIL_MEMORY(context);
    double observed = 0;
    MS_TRY(ms_match_greedily(table, options, &observed, shuffled, context));
    for (int32_t i = 0; i < options->shuffles; i++)
        shuffled[i] /= labelled;
    findings->alignment_greedy = observed / labelled;
    findings->alignment_optimal = (double)(findings->nodes - findings->differing_count) / labelled;
    ms_null_summary null =
        ms_summarize_null(findings->alignment_greedy, shuffled, options->shuffles);
    findings->shuffles = options->shuffles;
    findings->null_alignments = shuffled;
    findings->null_mean = null.mean;
    findings->null_sd = null.sd;
    findings->p_value = null.p_value;
    return MS_OK;
}

static int32_t count_labelled(const int32_t *labels, int32_t nodes) {
    int32_t count = 0;
    for (int32_t i = 0; i < nodes; i++)
        count += labels[i] >= 0;
    return count;
}

static ms_status compare(const int32_t *first, const int32_t *second, int32_t nodes,
                         const ms_compare_options *options, ms_pool *scratch,
                         owned_comparison *result, ms_context *context) {
    ms_contingency table;
    MS_TRY(ms_contingency_build(first, second, nodes, scratch, &table, context));
    if (table.rows.members == 0)
        return MS_FAIL(context, MS_ERROR_INPUT, "no node has a cluster in both partitions");
    result->findings = (ms_comparison){.nodes = table.rows.members,
                                       .first_clusters = table.rows.count,
                                       .second_clusters = table.columns.count};
    ms_contingency_indices(&table, NULL, &result->findings);
    int32_t *partner = MS_TAKE(scratch, partner, table.rows.count);
    if (!partner)
        return MS_FAIL_MEMORY(context);
    MS_TRY(match_clusters(&table, nodes, partner, result, context));
    int32_t in_first = count_labelled(first, nodes);
    int32_t in_second = count_labelled(second, nodes);
    return align(&table, options, MS_MIN(in_first, in_second), result, context);
}

ms_status ms_compare(const int32_t *first, const int32_t *second, int32_t nodes,
                     const ms_compare_options *options, ms_comparison **comparison,
                     ms_context *context) {
    *comparison = NULL;
    if (options->shuffles < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the number of shuffles cannot be negative");
    owned_comparison *result = ms_allocate(1, sizeof *result);
    if (!result)
        return MS_FAIL_MEMORY(context);
    ms_pool scratch = {0};
    ms_status status = compare(first, second, nodes, options, &scratch, result, context);
    ms_pool_release(&scratch);
    if (status == MS_OK)
        *comparison = &result->findings;
    else
        ms_comparison_free(&result->findings);
    return status;
}

void ms_comparison_free(ms_comparison *comparison) {
    if (comparison)
        ms_pool_release(&((owned_comparison *)comparison)->pool);
    free(comparison);
}
