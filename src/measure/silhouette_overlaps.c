/* Euclidean and Manhattan silhouettes of a sparse graph. Two rows with no column in common are as
 * far apart as their sizes alone say, so members of one group and size are counted together, and
 * only the pairs that overlap are corrected one by one. */
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/accumulator.h"
#include "measure/silhouette.h"
#include "points/distances.h"
#include "points/vectors.h"

enum { NODES_PER_JOB = 256 };

typedef struct job {
    const ms_silhouette_task *task;
    bool squared; /* Euclidean */
    double scale;
    ms_matrix table; /* the scaled rows, with their own entries */
    double *size;    /* each row's sum of squares, or of magnitudes */
    /* The distinct sizes of each group, and how many members have them. */
    int32_t *first_class;
    double *class_size, *class_count;
    ms_accumulator *by_node, *by_group; /* for each worker */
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
        for (size_t k = table->start[i]; k < kept; k++)
            all->size[i] += power(all, table->value[k]);
    }
}

static void find_classes(job *all) {
    const ms_groups *groups = &all->task->groups;
    int32_t count = 0;
    for (int32_t group = 0; group < groups->count; group++) {
        int32_t members = ms_group_size(groups, group);
        double *sizes = all->class_size + count;
        for (int32_t i = 0; i < members; i++)
            sizes[i] = all->size[groups->member[groups->start[group] + i]];
        if (all->squared) {
            ms_sort_values(sizes, (size_t)members);
            for (int32_t i = 0; i < members; i++) {
                if (i == 0 || sizes[i] != all->class_size[count - 1])
                    all->class_size[count++] = sizes[i];
                all->class_count[count - 1]++;
            }
        } else { /* with no root to take, the mean size stands for all */
            sizes[0] = ms_sum(sizes, (size_t)members) / members;
            all->class_count[count++] = members;
        }
        all->first_class[group + 1] = count;
    }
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

/* Sums by group how much nearer the overlapping rows are than their sizes say. */
static void sum_savings(const job *all, int32_t node, ms_accumulator *shared,
                        ms_accumulator *savings) {
    ms_row row = ms_matrix_row(&all->table, node);
    for (int32_t k = 0; k < row.count; k++) {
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
        double apart = all->size[node] + all->size[other];
        double rest = apart - shared->sum[other];
        double distance = rest < MS_CANCELLATION * apart ? distance_by_merging(all, node, other)
                                                         : root(all, rest);
        ms_accumulate(savings, all->task->groups.of_node[other], root(all, apart) - distance);
    }
    ms_accumulator_clear(shared);
}

MS_VECTORIZED static double sum_roots(double size, const double *sizes, const double *counts,
                                      int32_t classes) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int32_t k = 0; k < classes; k++)
        sum += counts[k] * sqrt(size + sizes[k]);
    return sum;
}

static ms_status measure_members(void *data, int64_t index, int worker, ms_context *context) {
    const job *all = data;
    const ms_groups *groups = &all->task->groups;
    ms_accumulator shared = all->by_node[worker];
    ms_accumulator savings = all->by_group[worker];
    int64_t end = MS_MIN((index + 1) * NODES_PER_JOB, groups->members);
    for (int64_t i = index * NODES_PER_JOB; i < end; i++) {
        MS_TRY(ms_check_cancelled(context));
        int32_t node = groups->member[i];
        sum_savings(all, node, &shared, &savings);
        ms_tally tally = ms_tally_empty();
        for (int32_t group = 0; group < groups->count; group++) {
            int32_t first = all->first_class[group];
            int32_t classes = all->first_class[group + 1] - first;
            const double *sizes = all->class_size + first;
            double apart =
                classes == 1 ? all->class_count[first] * root(all, all->size[node] + sizes[0])
                             : sum_roots(all->size[node], sizes, all->class_count + first, classes);
            double sum = apart - savings.sum[group];
            ms_tally_add(&tally, group == groups->of_node[node], group,
                         ms_group_size(groups, group), sum > 1e-13 * apart ? sum : 0);
        }
        ms_accumulator_clear(&savings);
        ms_tally_finish(all->task, node, &tally, all->scale);
    }
    return MS_OK;
}

ms_status ms_silhouette_by_overlaps(ms_silhouette_task *task, const ms_adjacency *rows,
                                    ms_context *context) {
    const ms_groups *groups = &task->groups;
    int32_t nodes = rows->weights->size;
    size_t entries = rows->weights->start[nodes];
    int64_t jobs = (groups->members - 1) / NODES_PER_JOB + 1;
    int workers = ms_workers(context, jobs);
    job all = {.task = task,
               .squared = task->metric == MS_METRIC_EUCLIDEAN,
               .scale = ms_unit_scale(ms_largest_magnitude(rows->weights->value, entries)),
               .table.size = nodes};
    MS_TAKE(&task->pool, all.table.start, (size_t)nodes + 1);
    MS_TAKE(&task->pool, all.table.column, entries + (size_t)nodes);
    MS_TAKE(&task->pool, all.table.value, entries + (size_t)nodes);
    MS_TAKE(&task->pool, all.size, nodes);
    MS_TAKE(&task->pool, all.first_class, (size_t)groups->count + 1);
    MS_TAKE(&task->pool, all.class_size, groups->members);
    MS_TAKE(&task->pool, all.class_count, groups->members);
    all.by_node = ms_accumulators_take(&task->pool, workers, nodes);
    all.by_group = ms_accumulators_take(&task->pool, workers, groups->count);
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    fill_table(&all, rows);
    find_classes(&all);
    all.scale *= rows->scale;
    return ms_parallel(measure_members, &all, jobs, MS_SILHOUETTE_STAGE, context);
}
