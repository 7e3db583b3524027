/* compare, of more than two partitions */
#include <math.h>

#include "analysis/partitions.h"
#include "analysis/summary.h"

/* The level at which the notes call a difference significant. */
static const double SIGNIFICANT = 0.05;

/* For each pair, the text of its first partition or of its second. */
static ms_column text_column(ms_result *self, const char *title, const ms_agreement *pairs,
                             const char *const *texts, bool second) {
    int64_t count = ms_pair_count(self->partitions.ensemble.count);
    const char **cells = MS_TAKE(ms_shared_pool(self), cells, count);
    for (int64_t i = 0; cells && texts && i < count; i++)
        cells[i] = texts[second ? pairs[i].second : pairs[i].first];
    return (ms_column){title, MS_COLUMN_TEXT, .values = cells};
}

static const char *const *name_groups(ms_result *self, const ms_grouping *grouping) {
    const char **words = MS_TAKE(ms_shared_pool(self), words, grouping->partitions);
    for (int32_t i = 0; words && i < grouping->partitions; i++)
        if (grouping->group[i] >= 0)
            words[i] = ms_names_get(self->given->words, grouping->group[i]);
    return words;
}

static ms_status add_pairs(ms_result *self, const ms_agreement *pairs, ms_context *context) {
    const ms_partition_list *list = &self->partitions;
    const ms_column columns[] = {
        text_column(self, "first", pairs, list->titles, false),
        text_column(self, "second", pairs, list->titles, true),
        MS_FIELD_COLUMN("nodes", INT32, pairs, nodes),
        MS_FIELD_COLUMN("first_clusters", INT32, pairs, first_clusters),
        MS_FIELD_COLUMN("second_clusters", INT32, pairs, second_clusters),
        MS_FIELD_COLUMN("alignment_optimal", REAL, pairs, alignment_optimal),
        MS_FIELD_COLUMN("ari", REAL, pairs, ari),
        MS_FIELD_COLUMN("nmi", REAL, pairs, nmi),
        MS_FIELD_COLUMN("ami", REAL, pairs, ami),
        MS_FIELD_COLUMN("vi", REAL, pairs, vi),
        list->groups ? text_column(self, "first_group", pairs, list->groups, false)
                     : (ms_column){0},
        list->groups ? text_column(self, "second_group", pairs, list->groups, true)
                     : (ms_column){0},
    };
    if (ms_shared_pool(self)->failed)
        return MS_FAIL_MEMORY(context);
    return ms_result_add_table(self, "output", ms_pair_count(list->ensemble.count), columns,
                               MS_COUNT(columns) - (list->groups ? 0 : 2), context);
}

/* The partition with the highest mean NMI with the others. */
static int32_t find_most_typical(const double *sums, int32_t count) {
    int32_t best = 0;
    for (int32_t i = 1; i < count; i++)
        best = sums[i] > sums[best] ? i : best;
    return best;
}

static ms_status summarize_pairs(ms_result *self, const ms_agreement *pairs, ms_context *context) {
    const ms_partition_list *list = &self->partitions;
    int32_t count = list->ensemble.count;
    double *sums = MS_TAKE(ms_shared_pool(self), sums, count);
    if (!sums)
        return MS_FAIL_MEMORY(context);
    ms_agreement sum = {0};
    int64_t total = ms_pair_count(count), partial = 0;
    double measured = 0;
    for (const ms_agreement *pair = pairs; pair < pairs + total; pair++) {
        partial += pair->nodes < list->ensemble.nodes;
        if (pair->nodes == 0)
            continue;
        measured++;
        sum.ari += pair->ari;
        sum.nmi += pair->nmi;
        sum.ami += pair->ami;
        sum.vi += pair->vi;
        sums[pair->first] += pair->nmi;
        sums[pair->second] += pair->nmi;
    }
    if (measured == 0)
        return MS_FAIL(context, MS_ERROR_INPUT, "no node has a cluster in two of the partitions");
    if (partial > 0)
        ms_result_note(self, "%lld of the %lld pairs leave out nodes without a cluster in both",
                       (long long)partial, (long long)total);
    const char *typical = list->titles[find_most_typical(sums, count)];
    ms_result_note(self,
                   "%d partitions of %d nodes: mean ARI %.3f, NMI %.3f; the most typical is %s",
                   count, list->ensemble.nodes, sum.ari / measured, sum.nmi / measured, typical);
    return ms_summarize(self, context, "{si si sI so so so so so}", "partitions", count, "nodes",
                        list->ensemble.nodes, "pairs", (json_int_t)total, "mean_ari",
                        ms_json_real(sum.ari / measured), "mean_nmi",
                        ms_json_real(sum.nmi / measured), "mean_ami",
                        ms_json_real(sum.ami / measured), "mean_vi",
                        ms_json_real(sum.vi / measured), "most_typical", ms_json_text(typical));
}

/* The number of ways to deal the partitions to groups of these sizes that the overall test can tell
 * apart, which takes groups of one size for the same. */
static double count_deals(const ms_group_test *tests, int32_t groups) {
    double ways = 1;
    int32_t dealt = 0;
    for (int32_t group = 0; group < groups && isfinite(ways); group++) {
        for (int32_t i = 1; i <= tests[group].partitions; i++)
            ways *= (double)++dealt / i;
        int32_t alike = 1;
        for (int32_t earlier = 0; earlier < group; earlier++)
            alike +=
                tests[group].partitions > 0 && tests[earlier].partitions == tests[group].partitions;
        ways /= alike;
    }
    return ways;
}

static const char *verdict_of(const ms_group_test *tests, int32_t groups, int32_t shuffles) {
    if (MS_MIN(count_deals(tests, groups), 1.0 + shuffles) * SIGNIFICANT < 1)
        return "inconclusive: too few partitions or shuffles for p to reach 0.05";
    return tests[groups].p_value <= SIGNIFICANT
               ? "partitions are more alike within groups than between them"
               : "no evidence that partitions are more alike within groups than between them";
}

static ms_status add_tests(ms_result *self, const ms_group_test *tests, int32_t groups,
                           ms_context *context) {
    const char **words = MS_TAKE(ms_shared_pool(self), words, groups + 1);
    if (!words)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < groups; i++) {
        words[i] = ms_names_get(self->given->words, i);
        if (tests[i].partitions == 1)
            ms_result_note(self, "the group %s has one partition, so it is not tested", words[i]);
        if (!isnan(tests[i].p_value))
            ms_result_note(self,
                           "%s (%d): NMI %.3f within, %.3f with the rest; p %.3g, adjusted %.3g",
                           words[i], tests[i].partitions, tests[i].within, tests[i].between,
                           tests[i].p_value, tests[i].p_adjusted);
    }
    const ms_column columns[] = {
        {"group", MS_COLUMN_TEXT, .values = words},
        MS_FIELD_COLUMN("partitions", INT32, tests, partitions),
        MS_FIELD_COLUMN("within", REAL, tests, within),
        MS_FIELD_COLUMN("between", REAL, tests, between),
        MS_FIELD_COLUMN("null_mean", REAL, tests, null_mean),
        MS_FIELD_COLUMN("null_sd", REAL, tests, null_sd),
        MS_FIELD_COLUMN("p_value", REAL, tests, p_value),
        MS_FIELD_COLUMN("p_adjusted", REAL, tests, p_adjusted),
    };
    const ms_table each = {groups, MS_COUNT(columns), .columns = columns};
    MS_TRY(ms_summarize(self, context, "{so}", "groups", ms_json_rows(&each)));
    return ms_result_add_table(self, "tests", groups + 1, columns, MS_COUNT(columns), context);
}

static ms_status test_groups(ms_result *self, const ms_agreement *pairs,
                             const ms_grouping *grouping, ms_context *context) {
    ms_compare_options options = {self->settings->shuffles, self->settings->optimizer.seed};
    ms_group_test *tests = MS_TAKE(ms_shared_pool(self), tests, grouping->groups + 1);
    if (!tests)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_test_groups(pairs, grouping, &options, tests, context));
    const ms_group_test *all = &tests[grouping->groups];
    const char *verdict = verdict_of(tests, grouping->groups, options.shuffles);
    MS_TRY(ms_summarize(
        self, context, "{so so si so so so ss sI}", "within", ms_json_real(all->within), "between",
        ms_json_real(all->between), "shuffles", options.shuffles, "null_mean",
        ms_json_real(all->null_mean), "null_sd", ms_json_real(all->null_sd), "p_value",
        ms_json_real(all->p_value), "verdict", verdict, "seed", (json_int_t)options.seed));
    MS_TRY(add_tests(self, tests, grouping->groups, context));
    if (options.shuffles > 0)
        ms_result_note(
            self, "NMI %.3f within groups and %.3f between them; in %d shuffle%s, p %.3g",
            all->within, all->between, options.shuffles, ms_plural(options.shuffles), all->p_value);
    ms_result_note(self, "%s", verdict);
    return MS_OK;
}

ms_status ms_compare_many(ms_result *self, ms_context *context) {
    const ms_settings *settings = self->settings;
    ms_partition_list *list = &self->partitions;
    if (settings->contingency || settings->differing)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`contingency` and `differing` go with two partitions, and no `groups`");
    ms_grouping grouping = {0};
    if (settings->groups) {
        MS_TRY(ms_read_groups(self, &grouping, context));
        list->groups = name_groups(self, &grouping);
    }
    ms_agreement *pairs = MS_TAKE(ms_shared_pool(self), pairs, ms_pair_count(list->ensemble.count));
    if (ms_shared_pool(self)->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_compare_all(&list->ensemble, pairs, context));
    list->pairs = pairs;
    MS_TRY(add_pairs(self, pairs, context));
    MS_TRY(summarize_pairs(self, pairs, context));
    return settings->groups ? test_groups(self, pairs, &grouping, context) : MS_OK;
}
