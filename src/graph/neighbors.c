#include "graph/neighbors.h"

#include <math.h>

#include "base/context.h"
#include "graph/finder.h"
#include "points/distances.h"
#include "points/prepare.h"

/* Up to this many features the tree, which is exact, is as quick as an approximation. */
enum { FEW_FEATURES = 8 };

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

static ms_status search_all_pairs(const ms_neighbor_search *search, ms_pool *pool,
                                  ms_context *context) {
    int32_t count = search->frame.points->count;
    ms_finder *finder = NULL;
    int workers = 1;
    MS_TRY(ms_finder_create(search, NULL, pool, &finder, &workers, context));
    MS_TRY(ms_tiles_visit(count, ms_finder_compare, finder, workers, MS_NEIGHBORS_STAGE, context));
    return ms_finder_store(finder, count, context);
}

static ms_status search_features(const ms_points *points, ms_neighbor_search search, ms_pool *pool,
                                 ms_context *context) {
    MS_TRY(ms_frame_fit(points, NULL, points->count, pool, &search.frame, context));
    bool approximates = search.recall && points->dimensions > FEW_FEATURES &&
                        ms_pairs_are_many(points->count, ms_points_width(points));
    ms_status status = approximates ? ms_neighbors_by_buckets(&search, context)
                                    : ms_neighbors_by_tree(&search, context);
    return status == MS_DONE ? search_all_pairs(&search, pool, context) : status;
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

/* `all` is the heap of the first point, which those of the others follow. */
static ms_nearest nearest_of(const ms_nearest *all, int32_t point) {
    return (ms_nearest){all->heap + (size_t)point * (size_t)all->k, all->k};
}

static void offer_row(void *all, ms_tile tile, int32_t row, const double *distances) {
    for (int32_t j = 0; j < tile.columns; j++)
        if (tile.left + j > row) {
            ms_nearest_offer(nearest_of(all, row), distances[j], tile.left + j);
            ms_nearest_offer(nearest_of(all, tile.left + j), distances[j], row);
        }
}

static ms_status search_manhattan(const ms_points *points, int32_t k, int32_t *neighbors,
                                  ms_pool *pool, ms_context *context) {
    ms_nearest all = {.k = k};
    MS_TAKE(pool, all.heap, (size_t)points->count * (size_t)k);
    int32_t *members = MS_TAKE(pool, members, points->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < points->count; i++) {
        members[i] = i;
        ms_nearest_clear(nearest_of(&all, i));
    }
    ms_distance_job job = {points,    members, points->count,     MS_METRIC_MANHATTAN,
                           offer_row, &all,    MS_NEIGHBORS_STAGE};
    double scale = 0;
    MS_TRY(ms_distances_visit(&job, &scale, context));
    for (int32_t i = 0; i < points->count; i++)
        ms_nearest_store(nearest_of(&all, i), neighbors + (size_t)i * (size_t)k);
    return MS_OK;
}

ms_status ms_find_neighbors(const ms_points *points, ms_metric metric, int32_t k,
                            int32_t *neighbors, double *recall, ms_context *context) {
    ms_neighbor_search search = {.k = k, .neighbors = neighbors};
    search.recall = recall;
    ms_pool pool = {0};
    ms_status status = MS_OK;
    if (!points->dimensions)
        status = search_distances(points, k, neighbors, &pool, context);
    else if (ms_metric_is_angular(metric))
        status = search_directions(points, metric, search, &pool, context);
    else if (metric == MS_METRIC_MANHATTAN)
        status = search_manhattan(points, k, neighbors, &pool, context);
    else
        status = search_features(points, search, &pool, context);
    ms_pool_release(&pool);
    return status;
}
