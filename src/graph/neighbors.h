/* Nearest neighbours. In an exact search, of points at equal distances the one numbered first is
 * the nearer. */
#ifndef MS_GRAPH_NEIGHBORS_H
#define MS_GRAPH_NEIGHBORS_H

#include <modscope/graph.h>

#include "points/vectors.h"

#define MS_NEIGHBORS_STAGE "finding neighbours"

/* How many neighbours each of this many points gets. */
int32_t ms_construction_neighbors(const ms_construction *construction, int32_t points);
/* Fills count × k neighbours, in no order within a row. 0 < k < count. The search is exact if
 * `recall` is NULL, or if it is left 0; else it gets the share of the true neighbours found. */
ms_status ms_find_neighbors(const ms_points *points, ms_metric metric, int32_t k,
                            int32_t *neighbors, double *recall, ms_context *context);

typedef struct ms_neighbor {
    double distance;
    int32_t point;
} ms_neighbor;

/* The k nearest so far, as a heap with the furthest on top. */
typedef struct ms_nearest {
    ms_neighbor *heap;
    int32_t k;
} ms_nearest;

static inline bool ms_is_nearer(ms_neighbor left, ms_neighbor right) {
    return left.distance < right.distance ||
           (left.distance == right.distance && left.point < right.point);
}

void ms_nearest_clear(ms_nearest nearest);
/* Puts a nearer point in place of the top. */
void ms_nearest_replace(ms_nearest nearest, ms_neighbor neighbor);
void ms_nearest_store(ms_nearest nearest, int32_t *points);

static inline void ms_nearest_offer(ms_nearest nearest, double distance, int32_t point) {
    ms_neighbor neighbor = {distance, point};
    if (ms_is_nearer(neighbor, nearest.heap[0]))
        ms_nearest_replace(nearest, neighbor);
}

/* Up to this many features an exact search is as quick as an approximation. */
enum { MS_FEW_FEATURES = 8 };

/* A search among features. */
typedef struct ms_neighbor_search {
    ms_frame frame;
    bool manhattan; /* or else Euclidean */
    int32_t k;
    int32_t *neighbors;
    double *recall; /* as for ms_find_neighbors */
} ms_neighbor_search;

/* Exactly, from every pair. */
ms_status ms_neighbors_by_pairs(const ms_neighbor_search *search, ms_context *context);
/* Among the buckets near each point, unless a trial shows that all pairs would be quicker: then
 * MS_DONE. */
ms_status ms_neighbors_by_buckets(const ms_neighbor_search *search, ms_context *context);
/* Exactly, by a k-d tree. MS_DONE unless the points are many, Euclidean and of few features. */
ms_status ms_neighbors_by_tree(const ms_neighbor_search *search, ms_context *context);

#endif
