/* Exact Manhattan silhouettes without any pairs. That distance is a sum over the features. Along
 * one, the summed distance to the members of a group that lie behind grows at each step by its
 * length times their number. So one walk each way through the sorted points gives all the sums, and
 * no term is negative. */
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "graph/assemble.h"
#include "measure/silhouette/task.h"
#include "points/vectors.h"

/* A walk serves as many groups as have their sums in one line of the cache. */
enum { LANES = 8, AHEAD = 16 };
/* With fewer points, or smaller groups, all pairs are quicker. */
enum { LEAST_POINTS = 4096, LEAST_MEAN_SIZE = 128 };

/* Points are numbered by their places among the members. */
typedef struct walking {
    const ms_groups *groups;
    ms_frame frame;
    size_t width, count;
    int32_t *orders; /* of the points, for each feature */
    /* For each worker. */
    uint64_t *keys;
    double *values;
    double *sums; /* LANES for each point; for each job of a round, in place of each worker */
    int32_t first_group; /* of the round */
} walking;

static const double *feature_of(const walking *all, int32_t point, size_t feature) {
    return ms_points_row(all->frame.points, all->groups->member[point]) + feature;
}

/* Keys rise as the values do. */
static uint64_t key_of(double value) {
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

static ms_status sort_feature(void *data, int64_t feature, int worker, ms_context *context) {
    const walking *all = data;
    uint64_t *keys = all->keys + (size_t)worker * all->count;
    double *points = all->values + (size_t)worker * all->count;
    for (size_t i = 0; i < all->count; i++) {
        keys[i] = key_of(*feature_of(all, (int32_t)i, (size_t)feature));
        points[i] = (double)i;
    }
    MS_TRY(ms_sort_keys(keys, points, all->count, 64, context));
    for (size_t i = 0; i < all->count; i++)
        all->orders[(size_t)feature * all->count + i] = (int32_t)points[i];
    return MS_OK;
}

/* The points in order along one feature, from either end. */
typedef struct path {
    const int32_t *points;
    const double *values;
    ptrdiff_t step;
} path;

MS_VECTORIZED static void walk_path(const walking *all, path way, int32_t first_group,
                                    double *sums) {
    const int32_t *start = all->groups->start + first_group;
    int32_t end = start[MS_MIN(LANES, all->groups->count - first_group)];
    double behind[LANES] = {0}, summed[LANES] = {0}, last = way.values[0];
    for (ptrdiff_t i = 0; i < (ptrdiff_t)all->count; i++) {
        if (i + AHEAD < (ptrdiff_t)all->count)
            __builtin_prefetch(sums + (ptrdiff_t)way.points[(i + AHEAD) * way.step] * LANES, 1);
        int32_t point = way.points[i * way.step];
        double length = fabs(way.values[i * way.step] - last) * all->frame.scale;
        last = way.values[i * way.step];
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            summed[lane] += behind[lane] * length;
            sums[(ptrdiff_t)point * LANES + lane] += summed[lane];
        }
        if (point >= start[0] && point < end)
            behind[all->groups->of_node[all->groups->member[point]] - first_group]++;
    }
}

static ms_status sum_groups(void *data, int64_t index, int worker, ms_context *context) {
    const walking *all = data;
    int32_t first_group = all->first_group + (int32_t)index * LANES;
    double *values = all->values + (size_t)worker * all->count;
    double *sums = all->sums + (size_t)index * all->count * LANES;
    memset(sums, 0, all->count * LANES * sizeof *sums);
    for (size_t feature = 0, last = all->count - 1; feature < all->width; feature++) {
        MS_TRY(ms_check_cancelled(context));
        const int32_t *order = all->orders + feature * all->count;
        for (size_t i = 0; i < all->count; i++)
            values[i] = *feature_of(all, order[i], feature);
        walk_path(all, (path){order, values, 1}, first_group, sums);
        walk_path(all, (path){order + last, values + last, -1}, first_group, sums);
    }
    return MS_OK;
}

static void add_round(const walking *all, int32_t end_group, ms_distance_sums *totals) {
    const ms_groups *groups = all->groups;
    for (size_t i = 0; i < all->count; i++)
        for (int32_t g = all->first_group; g < end_group; g++) {
            size_t lane = (size_t)(g - all->first_group), job = lane / LANES;
            ms_distance_sums_add(&totals[i], groups->of_node[groups->member[i]] == g, g,
                                 ms_group_size(groups, g),
                                 all->sums[(job * all->count + i) * LANES + lane % LANES]);
        }
}

ms_status ms_silhouette_by_sorting(ms_silhouette_task *task, const ms_points *points,
                                   ms_context *context) {
    const ms_groups *groups = &task->groups;
    if (groups->members < LEAST_POINTS || groups->count > groups->members / LEAST_MEAN_SIZE)
        return MS_DONE;
    walking all = {groups, .width = ms_points_width(points), .count = (size_t)groups->members};
    MS_TRY(ms_frame_fit(points, groups->member, groups->members, &task->pool, &all.frame, context));
    MS_TAKE(&task->pool, all.orders, all.count * all.width);
    ms_distance_sums *totals = MS_TAKE(&task->pool, totals, all.count);
    int32_t jobs = (groups->count - 1) / LANES + 1;
    int workers = ms_workers(context, MS_MAX(jobs, points->dimensions),
                             all.count * (LANES + 2) * sizeof(double));
    int32_t round = MS_MIN(workers, jobs);
    MS_TAKE(&task->pool, all.keys, (size_t)workers * all.count);
    MS_TAKE(&task->pool, all.values, (size_t)workers * all.count);
    MS_TAKE(&task->pool, all.sums, (size_t)round * all.count * LANES);
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < all.count; i++)
        totals[i] = ms_distance_sums_empty();
    MS_TRY(ms_parallel(sort_feature, &all, points->dimensions, workers, NULL, context));
    for (int32_t done = 0; done < jobs; done += round) {
        MS_TRY(ms_report(context, MS_SILHOUETTE_STAGE, (double)done / jobs));
        all.first_group = done * LANES;
        MS_TRY(ms_parallel(sum_groups, &all, MS_MIN(round, jobs - done), workers, NULL, context));
        add_round(&all, MS_MIN((done + round) * LANES, groups->count), totals);
    }
    for (size_t i = 0; i < all.count; i++)
        ms_silhouette_store(task, groups->member[i], &totals[i], all.frame.scale);
    return MS_OK;
}
