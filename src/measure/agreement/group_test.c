/* Whether partitions are more alike within groups than between them, by permutation. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/measure.h>

#include "base/context.h"
#include "base/parallel.h"
#include "base/random.h"
#include "measure/groups.h"
#include "measure/null_summary.h"

enum { SHUFFLES_PER_JOB = 64 };

/* A deal lists the partitions group by group, as `groups.member` does. */
typedef struct permutation_task {
    int32_t count;
    double *similarity; /* count × count, among those that have a group; 0 on the diagonal */
    double *totals;     /* of its rows */
    ms_groups groups;
    ms_compare_options options;
    int32_t *deals;       /* for each worker */
    ms_group_test *means; /* likewise: for each group, and for all */
    double *differences;  /* for each of those, in each shuffle */
} permutation_task;

static double mean_of(double sum, double count) {
    return count > 0 ? sum / count : NAN;
}

/* Every pair is counted in both orders. Overall, each group counts the same: pooling the pairs
 * instead would let the spread of the largest group hide a difference. */
static void find_means(const permutation_task *task, const int32_t *deal, ms_group_test *means) {
    const ms_groups *groups = &task->groups;
    double all_within = 0, all_between = 0, tested = 0;
    for (int32_t group = 0; group < groups->count; group++) {
        const int32_t *members = deal + groups->start[group];
        int32_t size = ms_group_size(groups, group);
        double within = 0, total = 0;
        for (int32_t i = 0; i < size; i++) {
            const double *row = task->similarity + (size_t)members[i] * (size_t)task->count;
            double sum = 0;
            for (int32_t j = 0; j < i; j++)
                sum += row[members[j]];
            within += 2 * sum;
            total += task->totals[members[i]];
        }
        double inner = (double)size * (size - 1), outer = (double)size * (groups->members - size);
        means[group] = (ms_group_test){size, mean_of(within, inner),
                                       .between = mean_of(total - within, outer)};
        if (size > 1) {
            all_within += means[group].within;
            all_between += means[group].between;
            tested++;
        }
    }
    means[groups->count] = (ms_group_test){groups->members, mean_of(all_within, tested),
                                           .between = mean_of(all_between, tested)};
}

static ms_status shuffle(void *data, int64_t index, int worker, ms_context *context) {
    const permutation_task *task = data;
    const ms_groups *groups = &task->groups;
    int64_t shuffles = task->options.shuffles;
    int32_t *deal = task->deals + (size_t)worker * (size_t)groups->members;
    ms_group_test *means = task->means + (size_t)worker * (size_t)(groups->count + 1);
    ms_random random = ms_random_seeded(task->options.seed, (uint64_t)index);
    memcpy(deal, groups->member, (size_t)groups->members * sizeof *deal);
    int64_t end = MS_MIN((index + 1) * SHUFFLES_PER_JOB, shuffles);
    for (int64_t at = index * SHUFFLES_PER_JOB; at < end; at++) {
        ms_random_shuffle(&random, deal, groups->members);
        find_means(task, deal, means);
        for (int32_t test = 0; test <= groups->count; test++)
            task->differences[test * shuffles + at] = means[test].within - means[test].between;
    }
    return ms_check_cancelled(context);
}

static ms_status gather(permutation_task *task, const ms_agreement *pairs, ms_context *context) {
    size_t count = (size_t)task->count;
    for (const ms_agreement *pair = pairs; pair < pairs + ms_pair_count(task->count); pair++) {
        size_t first = (size_t)pair->first, second = (size_t)pair->second;
        if (task->groups.of_node[first] < 0 || task->groups.of_node[second] < 0)
            continue;
        if (isnan(pair->nmi))
            return MS_FAIL(context, MS_ERROR_INPUT,
                           "no node has a cluster in both partitions %d and %d, counting from 0",
                           pair->first, pair->second);
        task->similarity[first * count + second] = pair->nmi;
        task->similarity[second * count + first] = pair->nmi;
        task->totals[first] += pair->nmi;
        task->totals[second] += pair->nmi;
    }
    return MS_OK;
}

/* Holm's: the largest, over the p-values up to a test's own, of p times how many are no smaller. */
static void adjust(ms_group_test *tests, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        tests[i].p_adjusted = tests[i].p_value;
    for (int32_t i = 0; i < count; i++) {
        int32_t no_smaller = 0;
        for (int32_t j = 0; j < count; j++)
            no_smaller += tests[j].p_value >= tests[i].p_value;
        for (int32_t j = 0; j < count; j++)
            if (tests[j].p_value >= tests[i].p_value)
                tests[j].p_adjusted =
                    fmax(tests[j].p_adjusted, fmin(1, no_smaller * tests[i].p_value));
    }
}

static void conclude(const permutation_task *task, int32_t group_count, ms_group_test *tests) {
    const ms_groups *groups = &task->groups;
    int32_t shuffles = task->options.shuffles;
    for (int32_t group = 0; group < group_count; group++)
        tests[group] = (ms_group_test){0, NAN, NAN, NAN, NAN, NAN, NAN};
    find_means(task, groups->member, task->means);
    for (int32_t i = 0; i <= groups->count; i++) {
        ms_group_test *test = &tests[i < groups->count ? groups->label[i] : group_count];
        *test = task->means[i];
        double observed = test->within - test->between;
        ms_null_summary null = ms_summarize_null(
            observed, task->differences + (int64_t)i * shuffles, isnan(observed) ? 0 : shuffles);
        test->null_mean = null.mean;
        test->null_sd = null.sd;
        test->p_value = test->p_adjusted = null.p_value;
    }
    adjust(tests, group_count);
}

static ms_status permute(permutation_task *task, const ms_agreement *pairs, const int32_t *group,
                         ms_pool *pool, ms_context *context) {
    MS_TRY(ms_groups_build(group, task->count, NULL, pool, &task->groups, context));
    int64_t jobs = ((int64_t)task->options.shuffles + SHUFFLES_PER_JOB - 1) / SHUFFLES_PER_JOB;
    int workers = ms_workers(context, jobs, 0);
    size_t count = (size_t)task->count, tests = (size_t)task->groups.count + 1;
    MS_TAKE(pool, task->similarity, count * count);
    MS_TAKE(pool, task->totals, count);
    MS_TAKE(pool, task->deals, (size_t)workers * count);
    MS_TAKE(pool, task->means, (size_t)workers * tests);
    MS_TAKE(pool, task->differences, tests * (size_t)task->options.shuffles);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(gather(task, pairs, context));
    return ms_parallel(shuffle, task, jobs, workers, "shuffling", context);
}

ms_status ms_test_groups(const ms_agreement *pairs, const ms_grouping *grouping,
                         const ms_compare_options *options, ms_group_test *tests,
                         ms_context *context) {
    if (options->shuffles < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the number of shuffles cannot be negative");
    ms_pool pool = {0};
    permutation_task task = {.count = grouping->partitions, .options = *options};
    ms_status status = permute(&task, pairs, grouping->group, &pool, context);
    if (status == MS_OK)
        conclude(&task, grouping->groups, tests);
    ms_pool_release(&pool);
    return status;
}
