/* The features that are highest in each cluster. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "measure/describe/contrast.h"
#include "measure/describe/parts.h"

enum { VALUES_PER_JOB = 1 << 19 };

/* A cluster's best so far. It has room for twice as many as are wanted, and is pruned when full. */
typedef struct shortlist {
    ms_marker *markers;
    int64_t count;
    double least; /* no feature of a lower AUC can be among the best */
} shortlist;

typedef struct marker_worker {
    ms_contrast contrast;
    shortlist *lists;
} marker_worker;

typedef struct marker_task {
    const ms_features *features;
    int32_t *sizes;
    int32_t most;
    int64_t jobs;
    marker_worker *workers;
} marker_task;

/* A total order, so it does not matter which worker met which feature. */
static int compare_markers(const void *left, const void *right) {
    const ms_marker *a = left;
    const ms_marker *b = right;
    return a->auc != b->auc ? (a->auc < b->auc) - (a->auc > b->auc) : a->feature - b->feature;
}

static void prune(shortlist *list, int32_t most) {
    qsort(list->markers, (size_t)list->count, sizeof *list->markers, compare_markers);
    if (list->count >= most) {
        list->count = most;
        list->least = list->markers[most - 1].auc;
    }
}

static void offer(shortlist *list, int32_t most, ms_marker marker) {
    if (list->count == 2 * (int64_t)most)
        prune(list, most);
    list->markers[list->count++] = marker;
}

/* For logs this is scanpy's figure. The small term keeps it finite where one side has nothing. */
static double log2_fold_change(const ms_contrast *contrast, const ms_marker *marker, bool logs) {
    const double small = 1e-9;
    if (contrast->all.positive < contrast->all.nonzero)
        return NAN;
    if (logs)
        return log2((expm1(marker->mean_inside) + small) / (expm1(marker->mean_outside) + small));
    double least = small * contrast->all.sum / contrast->total;
    return log2((marker->mean_inside + least) / (marker->mean_outside + least));
}

static ms_marker marker_of(const marker_task *task, const ms_contrast *contrast, int32_t cluster,
                           int32_t feature) {
    double size = task->sizes[cluster];
    double positive = contrast->inside[cluster].positive;
    ms_marker marker = {cluster,
                        feature,
                        ms_contrast_auc(contrast, cluster),
                        .mean_inside = ms_contrast_mean_inside(contrast, cluster),
                        .mean_outside = ms_contrast_mean_outside(contrast, cluster),
                        .share_inside = positive / size,
                        .share_outside =
                            (contrast->all.positive - positive) / (contrast->total - size)};
    marker.log2_fold_change =
        log2_fold_change(contrast, &marker, ms_features_are_logs(task->features));
    return marker;
}

static ms_status rank_features(void *data, int64_t job, int worker, ms_context *context) {
    (void)context;
    const marker_task *task = data;
    ms_contrast contrast = task->workers[worker].contrast;
    shortlist *lists = task->workers[worker].lists;
    int64_t features = ms_features_count(task->features);
    for (int64_t k = job * features / task->jobs; k < (job + 1) * features / task->jobs; k++) {
        int32_t feature = (int32_t)k;
        int32_t count =
            ms_features_nonzeros(task->features, feature, contrast.nodes, contrast.values);
        ms_contrast_measure(&contrast, count, task->sizes);
        /* An AUC of NaN, where one side has no nodes, fails this too. */
        for (int32_t cluster = 0; cluster < contrast.clusters; cluster++)
            if (ms_contrast_auc(&contrast, cluster) >= lists[cluster].least)
                offer(&lists[cluster], task->most, marker_of(task, &contrast, cluster, feature));
    }
    return MS_OK;
}

static void take_worker(const ms_describing *all, int32_t most, ms_pool *pool,
                        marker_worker *worker) {
    worker->contrast = ms_contrast_take(pool, all->labels, all->nodes, all->clusters);
    ms_marker *room = MS_TAKE(pool, room, 2 * (size_t)most * (size_t)all->clusters);
    MS_TAKE(pool, worker->lists, all->clusters);
    for (size_t cluster = 0; !pool->failed && cluster < (size_t)all->clusters; cluster++)
        worker->lists[cluster].markers = room + 2 * (size_t)most * cluster;
}

static ms_status find_markers(const ms_describing *all, marker_task *task, ms_pool *pool,
                              ms_context *context) {
    size_t kept = (size_t)task->most * (size_t)all->clusters;
    size_t bytes = ms_contrast_bytes(all->nodes, all->clusters) + 2 * kept * sizeof(ms_marker);
    int workers = ms_workers(context, task->jobs, bytes);
    MS_TAKE(pool, task->sizes, all->clusters);
    MS_TAKE(pool, task->workers, workers);
    for (int worker = 0; !pool->failed && worker < workers; worker++)
        take_worker(all, task->most, pool, &task->workers[worker]);
    ms_marker *markers = MS_TAKE(all->pool, markers, kept);
    if (pool->failed || !markers)
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < all->clusters; cluster++)
        task->sizes[cluster] = all->each[cluster].size;
    MS_TRY(ms_parallel(rank_features, task, task->jobs, workers, "finding markers", context));
    for (int32_t cluster = 0; cluster < all->clusters; cluster++) {
        shortlist *best = &task->workers[0].lists[cluster];
        for (int worker = 1; worker < workers; worker++) {
            const shortlist *other = &task->workers[worker].lists[cluster];
            for (int64_t k = 0; k < other->count; k++)
                offer(best, task->most, other->markers[k]);
        }
        prune(best, task->most);
        all->each[cluster].markers =
            memcpy(markers, best->markers, (size_t)best->count * sizeof *markers);
        all->each[cluster].marker_count = (int32_t)best->count;
        markers += best->count;
    }
    return MS_OK;
}

ms_status ms_describe_markers(const ms_describing *task, const ms_features *features, int32_t most,
                              ms_context *context) {
    int32_t count = ms_features_count(features);
    marker_task search = {features, .most = MS_MIN(most, count),
                          .jobs = MS_MIN((int64_t)count * task->nodes / VALUES_PER_JOB + 1, count)};
    ms_pool pool = {0};
    ms_status status = find_markers(task, &search, &pool, context);
    ms_pool_release(&pool);
    return status;
}
