#include "measure/postings.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "points/vectors.h"

enum { ENTRIES_PER_JOB = 1 << 15, MOST_JOBS = 64, LOOKAHEAD = 24 };

typedef struct builder {
    const ms_silhouette_task *task;
    const ms_adjacency *rows;
    ms_postings *index;
    ms_pool *pools; /* one for each worker */
} builder;

static int32_t first_node(const builder *all, int64_t job) {
    return (int32_t)(job * all->rows->weights->size / all->index->jobs);
}

static ms_status normalize_rows(void *data, int64_t job, int worker, ms_context *context) {
    (void)worker;
    (void)context;
    const builder *all = data;
    for (int32_t i = first_node(all, job), end = first_node(all, job + 1); i < end; i++) {
        ms_row row = ms_matrix_row(all->rows->weights, i);
        double own = all->rows->own[i];
        double scale =
            ms_unit_scale(own > 0 ? own : ms_largest_magnitude(row.value, (size_t)row.count));
        double sum = own * scale;
        double squares = sum * sum;
        for (int32_t k = 0; k < row.count; k++) {
            double value = row.column[k] == i ? 0 : row.value[k] * scale;
            sum += value;
            squares += value * value;
        }
        double offset = all->index->offsets ? sum / sqrt(all->rows->width) : 0;
        double spread = squares - offset * offset;
        double inverse = spread > 1e-12 * squares ? 1 / sqrt(spread) : 0;
        if (!isfinite(scale * inverse))
            inverse = 0;
        all->index->rows[i] = (ms_unit_row){scale * inverse, all->task->groups.of_node[i]};
        if (all->index->offsets)
            all->index->offsets[i] = offset * inverse;
    }
    return MS_OK;
}

static int by_group(const void *left, const void *right) {
    return ((const ms_posting *)left)->group - ((const ms_posting *)right)->group;
}

static int by_falling_value(const void *left, const void *right) {
    double first = ((const ms_posting *)left)->value;
    double second = ((const ms_posting *)right)->value;
    return first == second ? by_group(left, right) : first < second ? 1 : -1;
}

static size_t room_for(int32_t count) {
    return count < MS_LONG_LIST ? (size_t)count : 2 * (size_t)count + 1;
}

/* Turns the sums into a column's list, which needs room_for(sums->count), and clears them. */
static void store_list(const builder *all, int32_t column, ms_accumulator *sums, ms_posting *list) {
    const ms_groups *groups = &all->task->groups;
    int32_t count = sums->count;
    double total = 0;
    for (int32_t k = 0; k < count; k++) {
        int32_t group = sums->keys[k];
        list[k] = (ms_posting){sums->sum[group] / ms_group_size(groups, group), group};
        total += sums->sum[group];
    }
    ms_accumulator_clear(sums);
    all->index->lists[column] = (ms_posting_list){list, count};
    if (all->index->totals)
        all->index->totals[column] = total;
    if (count < MS_LONG_LIST)
        return;
    qsort(list, (size_t)count, sizeof *list, by_group);
    memcpy(list + count, list, (size_t)count * sizeof *list);
    qsort(list + count, (size_t)count, sizeof *list, by_falling_value);
    int32_t lacking = 0;
    while (lacking < count && list[lacking].group == lacking)
        lacking++;
    list[2 * (size_t)count] = (ms_posting){0, lacking < groups->count ? lacking : -1};
}

static ms_status list_columns(void *data, int64_t job, int worker, ms_context *context) {
    const builder *all = data;
    const ms_matrix *weights = all->rows->weights;
    const ms_unit_row *rows = all->index->rows;
    ms_accumulator sums = all->index->accumulators[worker];
    int32_t end = first_node(all, job + 1);
    size_t last = weights->start[end];
    ms_posting *free_space = NULL;
    size_t room = 0;
    for (int32_t column = first_node(all, job); column < end; column++) {
        if (rows[column].group >= 0 && all->rows->own[column] > 0)
            ms_accumulate(&sums, rows[column].group, all->rows->own[column] * rows[column].factor);
        for (size_t k = weights->start[column]; k < weights->start[column + 1]; k++) {
            if (k + LOOKAHEAD < last)
                __builtin_prefetch(&rows[weights->column[k + LOOKAHEAD]]);
            ms_unit_row row = rows[weights->column[k]];
            if (row.group >= 0 && weights->column[k] != column)
                ms_accumulate(&sums, row.group, weights->value[k] * row.factor);
        }
        size_t needed = room_for(sums.count);
        if (!free_space || needed > room) {
            /* Lists are usually much shorter than rows, so space is taken a part at a time. */
            size_t part = (size_t)(end - column) + (last - weights->start[column]) / 4;
            room = MS_MAX(needed, part);
            if (!MS_TAKE(&all->pools[worker], free_space, room))
                return MS_FAIL_MEMORY(context);
        }
        store_list(all, column, &sums, free_space);
        free_space += needed;
        room -= needed;
    }
    return MS_OK;
}

static ms_status list_offsets(const builder *all, ms_context *context) {
    const ms_groups *groups = &all->task->groups;
    ms_posting *list = MS_TAKE(&all->pools[0], list, room_for(groups->count));
    if (!list)
        return MS_FAIL_MEMORY(context);
    ms_accumulator sums = all->index->accumulators[0];
    for (int32_t i = 0; i < groups->members; i++)
        ms_accumulate(&sums, groups->of_node[groups->member[i]],
                      all->index->offsets[groups->member[i]]);
    store_list(all, all->rows->weights->size, &sums, list);
    return MS_OK;
}

ms_status ms_postings_build(ms_silhouette_task *task, const ms_adjacency *rows,
                            ms_postings *postings, ms_context *context) {
    size_t nodes = (size_t)rows->weights->size;
    size_t entries = rows->weights->start[nodes] + nodes;
    *postings = (ms_postings){.jobs = (int64_t)MS_MIN(entries / ENTRIES_PER_JOB + 1, MOST_JOBS)};
    builder all = {task, rows, postings, NULL};
    postings->workers = ms_workers(context, postings->jobs);
    all.pools = MS_TAKE(&task->pool, postings->pools, postings->workers);
    MS_TAKE(&task->pool, postings->rows, nodes);
    MS_TAKE(&task->pool, postings->lists, nodes + 1);
    if (task->metric == MS_METRIC_CORRELATION)
        MS_TAKE(&task->pool, postings->offsets, nodes);
    if (task->between == MS_BETWEEN_ALL)
        MS_TAKE(&task->pool, postings->totals, nodes + 1);
    postings->accumulators =
        ms_accumulators_take(&task->pool, postings->workers, task->groups.count);
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_parallel(normalize_rows, &all, postings->jobs, NULL, context));
    MS_TRY(ms_parallel(list_columns, &all, postings->jobs, NULL, context));
    return postings->offsets ? list_offsets(&all, context) : MS_OK;
}

void ms_postings_release(ms_postings *postings) {
    for (int worker = 0; postings->pools && worker < postings->workers; worker++)
        ms_pool_release(&postings->pools[worker]);
}

double ms_postings_find(ms_posting_list list, int32_t group) {
    const ms_posting *low = list.postings;
    if (group < list.count && low[group].group == group)
        return low[group].value;
    for (int32_t count = list.count; count > 1; count -= count / 2)
        low += low[count / 2].group <= group ? count / 2 : 0;
    return low->group == group ? low->value : 0;
}
