#include "graph/neighbors.h"

#include <math.h>

#include "base/context.h"
#include "points/prepare.h"
#include "points/tiles.h"

/* Sorting fewer points into buckets costs about as much as it saves. */
enum { LEAST_FOR_BUCKETS = 20000 };

void ms_nearest_clear(ms_nearest nearest) {
    for (int32_t i = 0; i < nearest.k; i++)
        nearest.heap[i] = (ms_neighbor){INFINITY, INT32_MAX};
}

void ms_nearest_replace(ms_nearest nearest, ms_neighbor neighbor) {
    ms_neighbor *heap = nearest.heap;
    int64_t at = 0;
    for (int64_t child = 1; child < nearest.k; at = child, child = 2 * at + 1) {
        if (child + 1 < nearest.k)
            child += ms_is_nearer(heap[child], heap[child + 1]);
        if (!ms_is_nearer(neighbor, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = neighbor;
}

void ms_nearest_store(ms_nearest nearest, int32_t *points) {
    for (int32_t i = 0; i < nearest.k; i++)
        points[i] = nearest.heap[i].point;
}

static ms_status search_distances(const ms_points *points, int32_t k, int32_t *neighbors,
                                  ms_pool *pool, ms_context *context) {
    ms_nearest nearest = {.k = k};
    if (!MS_TAKE(pool, nearest.heap, k))
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < points->count; i++) {
        if (i % 256 == 0)
            MS_TRY(ms_report(context, MS_NEIGHBORS_STAGE, (double)i / points->count));
        const double *distances = ms_points_row(points, i);
        ms_nearest_clear(nearest);
        for (int32_t j = 0; j < points->count; j++)
            if (j != i)
                ms_nearest_offer(nearest, distances[j], j);
        ms_nearest_store(nearest, neighbors + (size_t)i * (size_t)k);
    }
    return MS_OK;
}

static ms_status search_features(const ms_points *points, ms_neighbor_search search, ms_pool *pool,
                                 ms_context *context) {
    MS_TRY(ms_frame_fit(points, NULL, points->count, pool, &search.frame, context));
    if (points->dimensions <= MS_FEW_FEATURES ||
        !ms_pairs_are_many(points->count, ms_points_width(points), 1))
        search.recall = NULL;
    ms_status status = ms_neighbors_by_tree(&search, context);
    if (status == MS_DONE && points->count >= LEAST_FOR_BUCKETS)
        status = ms_neighbors_by_buckets(&search, context);
    return status == MS_DONE ? ms_neighbors_by_pairs(&search, context) : status;
}

/* A point without a direction gets an axis of its own, at right angles to all the other points. */
static ms_status search_directions(const ms_points *points, ms_metric metric,
                                   ms_neighbor_search search, ms_pool *pool, ms_context *context) {
    ms_points directions = {.count = points->count, .dimensions = points->dimensions + 1};
    size_t width = ms_points_width(&directions);
    double *row = MS_TAKE(pool, directions.values, (size_t)points->count * width);
    if (!row)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < points->count; i++, row += width)
        row[width - 1] = !ms_direction_of(points, i, metric, row);
    return search_features(&directions, search, pool, context);
}

ms_status ms_find_neighbors(const ms_points *points, ms_metric metric, int32_t k,
                            int32_t *neighbors, double *recall, ms_context *context) {
    ms_neighbor_search search = {.manhattan = metric == MS_METRIC_MANHATTAN, .k = k};
    search.neighbors = neighbors;
    search.recall = recall;
    ms_pool pool = {0};
    ms_status status = MS_OK;
    if (!points->dimensions)
        status = search_distances(points, k, neighbors, &pool, context);
    else if (ms_metric_is_angular(metric))
        status = search_directions(points, metric, search, &pool, context);
    else
        status = search_features(points, search, &pool, context);
    ms_pool_release(&pool);
    return status;
}
