#include "graph/neighbors.h"

#include <math.h>

#include "base/context.h"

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

static ms_status search_features(const ms_points *points, int32_t k, int32_t *neighbors,
                                 ms_pool *pool, ms_context *context) {
    ms_neighbor_search search = {.k = k};
    search.neighbors = neighbors;
    MS_TRY(ms_frame_fit(points, NULL, points->count, pool, &search.frame, context));
    ms_status status = ms_neighbors_by_tree(&search, context);
    return status == MS_DONE ? ms_neighbors_by_tiles(&search, context) : status;
}

ms_status ms_find_neighbors(const ms_points *points, int32_t k, int32_t *neighbors,
                            ms_context *context) {
    ms_pool pool = {0};
    ms_status status = points->dimensions ? search_features(points, k, neighbors, &pool, context)
                                          : search_distances(points, k, neighbors, &pool, context);
    ms_pool_release(&pool);
    return status;
}
