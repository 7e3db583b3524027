/* Silhouettes from every pair of points. The points are taken group by group, and each meets the
 * others in that order, so one running sum a point is enough for any number of groups. */
#include "base/context.h"
#include "base/numeric.h"
#include "measure/silhouette/task.h"
#include "points/distances.h"
#include "points/vectors.h"

/* The arrays go by place among the members. */
typedef struct sums {
    const ms_groups *groups;
    int32_t *group;
    double *running; /* the distance to the members so far of the group being met */
    ms_distance_sums *totals;
} sums;

static void add_to_row(const sums *all, ms_tile tile, int32_t row, const double *distances) {
    const int32_t *start = all->groups->start;
    ms_distance_sums summed = all->totals[row];
    double sum = all->running[row];
    int32_t right = tile.left + tile.columns;
    for (int32_t from = tile.left, group = all->group[from]; from < right; group++) {
        int32_t to = MS_MIN(start[group + 1], right);
        if (to - from >= 16)
            sum += ms_sum(distances + (from - tile.left), (size_t)(to - from));
        else
            for (int32_t j = from; j < to; j++)
                sum += distances[j - tile.left];
        if (to == start[group + 1]) {
            ms_distance_sums_add(&summed, group == all->group[row], group, to - start[group], sum);
            sum = 0;
        }
        from = to;
    }
    all->running[row] = sum;
    all->totals[row] = summed;
}

static void add_to_columns(const sums *all, ms_tile tile, int32_t row, const double *distances) {
    ms_add_scaled(all->running + tile.left, 1, distances, (size_t)tile.columns);
    int32_t group = all->group[row];
    if (row + 1 < all->groups->start[group + 1])
        return;
    /* The group ends before the columns begin, so it is not their own. */
    int32_t size = ms_group_size(all->groups, group);
    for (int32_t j = tile.left; j < tile.left + tile.columns; j++) {
        ms_distance_sums_add(&all->totals[j], false, group, size, all->running[j]);
        all->running[j] = 0;
    }
}

static void add_distances(void *data, ms_tile tile, int32_t row, const double *distances) {
    add_to_row(data, tile, row, distances);
    if (tile.top != tile.left)
        add_to_columns(data, tile, row, distances);
}

ms_status ms_silhouette_by_pairs(ms_silhouette_task *task, const ms_points *points,
                                 const int32_t *members, ms_context *context) {
    const ms_groups *groups = &task->groups;
    sums all = {.groups = groups};
    MS_TAKE(&task->pool, all.group, groups->members);
    MS_TAKE(&task->pool, all.running, groups->members);
    MS_TAKE(&task->pool, all.totals, groups->members);
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < groups->members; i++) {
        all.group[i] = groups->of_node[groups->member[i]];
        all.totals[i] = ms_distance_sums_empty();
    }
    ms_distance_job job = {points,        members, groups->members,    task->metric,
                           add_distances, &all,    MS_SILHOUETTE_STAGE};
    double scale = 1;
    MS_TRY(ms_distances_visit(&job, &scale, context));
    for (int32_t i = 0; i < groups->members; i++)
        ms_silhouette_store(task, groups->member[i], &all.totals[i], scale);
    return MS_OK;
}
