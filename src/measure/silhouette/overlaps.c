/* Euclidean and Manhattan silhouettes of a sparse graph. Two rows with no column in common are as
 * far apart as their sizes alone say, so members of one group and size are counted together, and
 * only the pairs that overlap are corrected one by one. Nearly all rows overlap in the column of a
 * great hub, so those few columns are kept beside the size instead. */
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/accumulator.h"
#include "measure/silhouette/task.h"
#include "points/distances.h"
#include "points/vectors.h"

enum { NODES_PER_JOB = 256, MOST_HUBS = 6 };

/* What the distance between rows that do not overlap depends on. */
typedef struct profile {
    double hub[MOST_HUBS]; /* the entries in the hubs' columns */
    double size;           /* the sum of the squares, or magnitudes, of the others */
} profile;

typedef struct job {
    const ms_silhouette_task *task;
    bool squared; /* Euclidean */
    double scale;
    ms_matrix table; /* the scaled rows, with their own entries */
    int hubs;
    uint8_t *hub_number; /* of each column, from 1; 0 for most */
    profile *profiles;   /* by node */
    /* The classes of members with one profile, group by group. */
    int32_t *first_class;
    double *class_size, *class_count, *class_hub[MOST_HUBS];
    /* For each worker. */
    ms_accumulator *by_node, *by_group;
    double *distances; /* to each class */
} job;

static double power(const job *all, double value) {
    return all->squared ? value * value : fabs(value);
}

static double root(const job *all, double sum) {
    return all->squared ? sqrt(sum) : sum;
}

static void fill_table(job *all, const ms_adjacency *rows) {
    ms_matrix *table = &all->table;
    size_t kept = 0;
    for (int32_t i = 0; i < table->size; i++) {
        ms_row row = ms_matrix_row(rows->weights, i);
        bool placed = rows->own[i] == 0;
        for (int32_t k = 0; k <= row.count; k++) {
            if (!placed && (k == row.count || row.column[k] >= i)) {
                table->column[kept] = i;
                table->value[kept++] = rows->own[i] * all->scale;
                placed = true;
            }
            if (k < row.count && row.column[k] != i) {
                table->column[kept] = row.column[k];
                table->value[kept++] = row.value[k] * all->scale;
            }
        }
        table->start[i + 1] = kept;
    }
}

static void find_profiles(job *all) {
    int32_t nodes = all->table.size;
    for (int32_t i = 0; i < nodes && all->hubs < MOST_HUBS; i++)
        if (ms_matrix_row(&all->table, i).count > nodes / 4)
            all->hub_number[i] = (uint8_t)++all->hubs;
    for (int32_t i = 0; i < nodes; i++) {
        ms_row row = ms_matrix_row(&all->table, i);
        for (int32_t k = 0; k < row.count; k++)
            if (all->hub_number[row.column[k]])
                all->profiles[i].hub[all->hub_number[row.column[k]] - 1] = row.value[k];
            else
                all->profiles[i].size += power(all, row.value[k]);
    }
}

static int by_hubs(const profile *left, const profile *right) {
    for (int h = 0; h < MOST_HUBS; h++)
        if (left->hub[h] != right->hub[h])
            return left->hub[h] < right->hub[h] ? -1 : 1;
    return 0;
}

static int by_hubs_and_size(const void *first, const void *second) {
    const profile *left = first;
    const profile *right = second;
    int order = by_hubs(left, right);
    return order ? order : (left->size > right->size) - (left->size < right->size);
}

/* With no root to take, a mean size can stand for different ones. */
static void find_classes(job *all, profile *sorted) {
    const ms_groups *groups = &all->task->groups;
    int32_t last = -1;
    for (int32_t group = 0; group < groups->count; group++) {
        int32_t members = ms_group_size(groups, group);
        for (int32_t i = 0; i < members; i++)
            sorted[i] = all->profiles[groups->member[groups->start[group] + i]];
        qsort(sorted, (size_t)members, sizeof *sorted, by_hubs_and_size);
        for (const profile *next = sorted; next < sorted + members; next++) {
            last += next == sorted || by_hubs(next - 1, next) != 0 ||
                    (all->squared && next[-1].size != next->size);
            all->class_size[last] +=
                (next->size - all->class_size[last]) / ++all->class_count[last];
            for (int h = 0; h < all->hubs; h++)
                all->class_hub[h][last] = next->hub[h];
        }
        all->first_class[group + 1] = last + 1;
    }
}

static double power_apart(const job *all, const profile *left, const profile *right) {
    double sum = left->size + right->size;
    for (int h = 0; h < all->hubs; h++)
        sum += power(all, left->hub[h] - right->hub[h]);
    return sum;
}

static double distance_by_merging(const job *all, int32_t first, int32_t second) {
    ms_row left = ms_matrix_row(&all->table, first);
    ms_row right = ms_matrix_row(&all->table, second);
    double sum = 0;
    for (int32_t i = 0, j = 0; i < left.count || j < right.count;) {
        bool in_left = i < left.count && (j == right.count || left.column[i] <= right.column[j]);
        bool in_right = j < right.count && (i == left.count || right.column[j] <= left.column[i]);
        sum += power(all, (in_left ? left.value[i] : 0) - (in_right ? right.value[j] : 0));
        i += in_left;
        j += in_right;
    }
    return root(all, sum);
}

/* Sums by group how much nearer the overlapping rows are than their profiles say. */
static void sum_savings(const job *all, int32_t node, ms_accumulator *shared,
                        ms_accumulator *savings) {
    ms_row row = ms_matrix_row(&all->table, node);
    for (int32_t k = 0; k < row.count; k++) {
        if (all->hub_number[row.column[k]])
            continue;
        ms_row column = ms_matrix_row(&all->table, row.column[k]);
        double x = row.value[k];
        for (int32_t m = 0; m < column.count; m++) {
            double y = column.value[m];
            ms_accumulate(shared, column.column[m],
                          all->squared ? 2 * x * y : fabs(x) + fabs(y) - fabs(x - y));
        }
    }
    for (int32_t k = 0; k < shared->count; k++) {
        int32_t other = shared->keys[k];
        if (all->task->groups.of_node[other] < 0)
            continue;
        double apart = power_apart(all, &all->profiles[node], &all->profiles[other]);
        double rest = apart - shared->sum[other];
        double distance = rest < MS_CANCELLATION * apart ? distance_by_merging(all, node, other)
                                                         : root(all, rest);
        ms_accumulate(savings, all->task->groups.of_node[other], root(all, apart) - distance);
    }
    ms_accumulator_clear(shared);
}

/* The summed distance to each class, were there no overlaps. */
MS_VECTORIZED static void measure_classes(const job *all, profile from, double *distances) {
    int32_t classes = all->first_class[all->task->groups.count];
    bool squared = all->squared;
    const double *sizes = all->class_size;
    const double *counts = all->class_count;
#pragma omp simd
    for (int32_t k = 0; k < classes; k++)
        distances[k] = from.size + sizes[k];
    for (int h = 0; h < all->hubs; h++) {
        const double *entries = all->class_hub[h];
        double own = from.hub[h];
#pragma omp simd
        for (int32_t k = 0; k < classes; k++)
            distances[k] +=
                squared ? (own - entries[k]) * (own - entries[k]) : fabs(own - entries[k]);
    }
    if (squared) {
#pragma omp simd
        for (int32_t k = 0; k < classes; k++)
            distances[k] = sqrt(distances[k]);
    }
#pragma omp simd
    for (int32_t k = 0; k < classes; k++)
        distances[k] *= counts[k];
}

static ms_status measure_members(void *data, int64_t index, int worker, ms_context *context) {
    const job *all = data;
    const ms_groups *groups = &all->task->groups;
    ms_accumulator shared = all->by_node[worker];
    ms_accumulator savings = all->by_group[worker];
    double *distances = all->distances + (size_t)worker * (size_t)groups->members;
    int64_t end = MS_MIN((index + 1) * NODES_PER_JOB, groups->members);
    for (int64_t i = index * NODES_PER_JOB; i < end; i++) {
        MS_TRY(ms_check_cancelled(context));
        int32_t node = groups->member[i];
        sum_savings(all, node, &shared, &savings);
        measure_classes(all, all->profiles[node], distances);
        ms_distance_sums summed = ms_distance_sums_empty();
        for (int32_t group = 0; group < groups->count; group++) {
            int32_t first = all->first_class[group];
            int32_t classes = all->first_class[group + 1] - first;
            double apart =
                classes == 1 ? distances[first] : ms_sum(distances + first, (size_t)classes);
            double sum = apart - savings.sum[group];
            ms_distance_sums_add(&summed, group == groups->of_node[node], group,
                                 ms_group_size(groups, group), sum > 1e-13 * apart ? sum : 0);
        }
        ms_accumulator_clear(&savings);
        ms_silhouette_store(all->task, node, &summed, all->scale);
    }
    return MS_OK;
}

ms_status ms_silhouette_by_overlaps(ms_silhouette_task *task, const ms_adjacency *rows,
                                    ms_context *context) {
    const ms_groups *groups = &task->groups;
    int32_t nodes = rows->weights->size;
    size_t entries = rows->weights->start[nodes];
    int64_t jobs = (groups->members - 1) / NODES_PER_JOB + 1;
    job all = {.task = task,
               .squared = task->metric == MS_METRIC_EUCLIDEAN,
               .scale = ms_unit_scale(ms_largest_magnitude(rows->weights->value, entries)),
               .table.size = nodes};
    MS_TAKE(&task->pool, all.table.start, (size_t)nodes + 1);
    MS_TAKE(&task->pool, all.table.column, entries + (size_t)nodes);
    MS_TAKE(&task->pool, all.table.value, entries + (size_t)nodes);
    MS_TAKE(&task->pool, all.hub_number, nodes);
    MS_TAKE(&task->pool, all.profiles, nodes);
    profile *sorted = MS_TAKE(&task->pool, sorted, ms_group_size(groups, 0));
    for (int h = 0; h < MOST_HUBS; h++)
        MS_TAKE(&task->pool, all.class_hub[h], groups->members);
    MS_TAKE(&task->pool, all.first_class, (size_t)groups->count + 1);
    MS_TAKE(&task->pool, all.class_size, groups->members);
    MS_TAKE(&task->pool, all.class_count, groups->members);
    int workers = ms_workers(context, jobs,
                             (size_t)groups->members * sizeof *all.distances +
                                 ms_accumulator_bytes(nodes) + ms_accumulator_bytes(groups->count));
    MS_TAKE(&task->pool, all.distances, (size_t)workers * (size_t)groups->members);
    all.by_node = ms_accumulators_take(&task->pool, workers, nodes);
    all.by_group = ms_accumulators_take(&task->pool, workers, groups->count);
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    fill_table(&all, rows);
    find_profiles(&all);
    find_classes(&all, sorted);
    all.scale *= rows->scale;
    return ms_parallel(measure_members, &all, jobs, workers, MS_SILHOUETTE_STAGE, context);
}
