/* Euclidean, Manhattan or given distances between all pairs, never held at once. */
#ifndef MS_POINTS_DISTANCES_H
#define MS_POINTS_DISTANCES_H

#include "points/points.h"
#include "points/tiles.h"

/* A squared distance below this share of the two squared lengths has lost too many digits to
 * cancellation, and is worked out again from the differences. */
#define MS_CANCELLATION 1e-5

/* Receives the distances from one row of a tile to its columns, under the promises of
 * ms_tiles_visit. Points are numbered by their place among the members. */
typedef void ms_distance_sink(void *data, ms_tile tile, int32_t row, const double *distances);

typedef struct ms_distance_job {
    const ms_points *points;
    const int32_t *members;
    int32_t count;
    ms_metric metric;
    ms_distance_sink *sink;
    void *data;
    const char *stage;
} ms_distance_job;

/* The sink gets distances multiplied by *scale, which keeps their sums in range. */
ms_status ms_distances_visit(const ms_distance_job *job, double *scale, ms_context *context);

#endif
