#include "measure/silhouette/postings.h"

#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "points/vectors.h"

enum { ENTRIES_PER_JOB = 1 << 15, MOST_JOBS = 64, LOOKAHEAD = 24, DENSE_SHARE = 6 };
typedef struct builder {
    const ms_silhouette_task *task;
    const ms_adjacency *rows;
    ms_postings *index;
    ms_pool *pools; /* one for each worker */
    double *shares; /* for a table: one over the size of each group */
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

/* Turns the sums into a column's list, and clears them. */
static void store_list(const builder *all, int32_t column, ms_accumulator *sums, ms_posting *list) {
    const ms_groups *groups = &all->task->groups;
    double total = 0;
    for (int32_t k = 0; k < sums->count; k++) {
        int32_t group = sums->keys[k];
        list[k] = (ms_posting){sums->sum[group] / ms_group_size(groups, group), group};
        total += sums->sum[group];
    }
    all->index->lists[column] = (ms_posting_list){list, sums->count};
    if (all->index->totals)
        all->index->totals[column] = total;
    ms_accumulator_clear(sums);
}

static bool add_lookup(ms_long_list *lookup, const ms_posting *list, int32_t count, int32_t groups,
                       ms_pool *pool) {
    if (count >= groups / DENSE_SHARE) {
        double *dense = MS_TAKE(pool, dense, groups);
        for (int32_t k = 0; dense && k < count; k++)
            dense[list[k].group] = list[k].value;
        lookup->dense = dense;
        return dense != NULL;
    }
    while (groups >> lookup->shift > 4 * count)
        lookup->shift++;
    int32_t buckets = (groups >> lookup->shift) + 1;
    int32_t *directory = MS_TAKE(pool, directory, buckets);
    for (int32_t bucket = 0, k = 0; directory && bucket < buckets; bucket++) {
        while (list[k].group >> lookup->shift < bucket)
            k++;
        directory[bucket] = k;
    }
    lookup->directory = directory;
    return directory != NULL;
}

static bool store_long_list(const builder *all, int32_t column, ms_accumulator *sums,
                            ms_pool *pool) {
    size_t count = (size_t)sums->count;
    int32_t groups = all->task->groups.count;
    ms_long_list *lookup =
        ms_pool_take(pool, 1, sizeof *lookup + (2 * count + 1) * sizeof(ms_posting));
    if (!lookup)
        return false;
    ms_posting *list = (void *)(lookup + 1);
    ms_posting *ranked = list + count + 1;
    store_list(all, column, sums, list);
    qsort(list, count, sizeof *list, by_group);
    list[count].group = INT32_MAX;
    memcpy(ranked, list, count * sizeof *list);
    qsort(ranked, count, sizeof *list, by_falling_value);
    int32_t lacking = 0;
    while (list[lacking].group == lacking)
        lacking++;
    *lookup = (ms_long_list){.ranked = ranked, .lacking = lacking < groups ? lacking : -1};
    return add_lookup(lookup, list, (int32_t)count, groups, pool);
}

/* The unused end of the latest array of short lists. */
typedef struct free_space {
    ms_pool *pool;
    ms_posting *next;
    size_t room;
} free_space;

/* `expected` is a guess at the postings still to come. */
static ms_status store_column(const builder *all, int32_t column, ms_accumulator *sums,
                              free_space *space, size_t expected, ms_context *context) {
    size_t count = (size_t)sums->count;
    if (count >= MS_LONG_LIST)
        return store_long_list(all, column, sums, space->pool) ? MS_OK : MS_FAIL_MEMORY(context);
    if (!space->next || count > space->room) {
        space->room = MS_MAX(count, expected);
        if (!MS_TAKE(space->pool, space->next, space->room))
            return MS_FAIL_MEMORY(context);
    }
    store_list(all, column, sums, space->next);
    space->next += count;
    space->room -= count;
    return MS_OK;
}

static ms_status list_columns(void *data, int64_t job, int worker, ms_context *context) {
    const builder *all = data;
    const ms_matrix *weights = all->rows->weights;
    const ms_unit_row *rows = all->index->rows;
    ms_accumulator sums = all->index->accumulators[worker];
    int32_t end = first_node(all, job + 1);
    size_t last = weights->start[end];
    free_space space = {.pool = &all->pools[worker]};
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
        size_t expected = (size_t)(end - column) + (last - weights->start[column]) / 4;
        MS_TRY(store_column(all, column, &sums, &space, expected, context));
    }
    return MS_OK;
}

static ms_status tabulate_columns(void *data, int64_t job, int worker, ms_context *context) {
    (void)worker;
    (void)context;
    const builder *all = data;
    const ms_unit_row *rows = all->index->rows;
    for (int32_t i = first_node(all, job), end = first_node(all, job + 1); i < end; i++) {
        double *means = all->index->table + (size_t)i * all->index->padded;
        ms_row column = ms_matrix_row(all->rows->weights, i);
        if (rows[i].group >= 0)
            means[rows[i].group] = all->rows->own[i] * rows[i].factor * all->shares[rows[i].group];
        for (int32_t k = 0; k < column.count; k++) {
            ms_unit_row row = rows[column.column[k]];
            if (row.group >= 0 && column.column[k] != i)
                means[row.group] += column.value[k] * row.factor * all->shares[row.group];
        }
    }
    return MS_OK;
}

/* A table is faster than lists while it has few cells for each entry of the graph. It may have more
 * if it stays in the cache. */
static bool suits_table(const ms_silhouette_task *task, size_t nodes, size_t entries) {
    enum { CELLS_PER_ENTRY = 2, CACHED_CELLS_PER_ENTRY = 4, CACHED_CELLS = 1 << 19 };
    size_t cells = nodes * (size_t)task->groups.count;
    return ms_wants_nearest_cosine(task) &&
           cells <= entries * (cells <= CACHED_CELLS ? CACHED_CELLS_PER_ENTRY : CELLS_PER_ENTRY);
}

static ms_status build_table(builder *all, ms_pool *pool, ms_context *context) {
    const ms_groups *groups = &all->task->groups;
    ms_postings *index = all->index;
    index->padded = ((size_t)groups->count + MS_TABLE_STEP - 1) / MS_TABLE_STEP * MS_TABLE_STEP;
    MS_TAKE(pool, index->table, (size_t)all->rows->weights->size * index->padded);
    MS_TAKE(pool, all->shares, groups->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t group = 0; group < groups->count; group++)
        all->shares[group] = 1.0 / ms_group_size(groups, group);
    return ms_parallel(tabulate_columns, all, index->jobs, index->workers, NULL, context);
}

static ms_status list_offsets(const builder *all, ms_context *context) {
    const ms_groups *groups = &all->task->groups;
    ms_accumulator sums = all->index->accumulators[0];
    for (int32_t i = 0; i < groups->members; i++)
        ms_accumulate(&sums, groups->of_node[groups->member[i]],
                      all->index->offsets[groups->member[i]]);
    return store_column(all, all->rows->weights->size, &sums, &(free_space){.pool = all->pools}, 0,
                        context);
}

ms_status ms_postings_build(ms_silhouette_task *task, const ms_adjacency *rows,
                            ms_postings *postings, ms_context *context) {
    size_t nodes = (size_t)rows->weights->size;
    size_t entries = rows->weights->start[nodes] + nodes;
    *postings = (ms_postings){.jobs = (int64_t)MS_MIN(entries / ENTRIES_PER_JOB + 1, MOST_JOBS)};
    builder all = {.task = task, .rows = rows, .index = postings};
    postings->workers =
        ms_workers(context, postings->jobs, ms_accumulator_bytes(task->groups.count));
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
    MS_TRY(ms_parallel(normalize_rows, &all, postings->jobs, postings->workers, NULL, context));
    if (suits_table(task, nodes, entries))
        return build_table(&all, &task->pool, context);
    MS_TRY(ms_parallel(list_columns, &all, postings->jobs, postings->workers, NULL, context));
    return postings->offsets ? list_offsets(&all, context) : MS_OK;
}

void ms_postings_release(ms_postings *postings) {
    for (int worker = 0; postings->pools && worker < postings->workers; worker++)
        ms_pool_release(&postings->pools[worker]);
}
