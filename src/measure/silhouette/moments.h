/* What a group's moments say of any point's mean distance to its members. */
#ifndef MS_MEASURE_SILHOUETTE_MOMENTS_H
#define MS_MEASURE_SILHOUETTE_MOMENTS_H

#include <math.h>

#include "measure/groups.h"
#include "points/vectors.h"

/* In a frame. A member's radius is its distance from the centre. */
typedef struct ms_group_moments {
    double *center;
    double spread;    /* the mean squared radius */
    double deviation; /* the standard deviation of the squared radii */
    double breadth;   /* at least the standard deviation along any direction */
    /* The outlying members first. Any first few of the rest are spread evenly over their radii. */
    int32_t *members;
    int32_t size, outlying;
} ms_group_moments;

/* One for each group. The pool owns them. */
ms_status ms_group_moments_find(const ms_frame *frame, const ms_groups *groups, ms_pool *pool,
                                ms_group_moments **moments, ms_context *context);

/* The mean distance d from a point that is `squared` from the centre is at most √(E d²). */
static inline double ms_mean_distance_most(const ms_group_moments *group, double squared) {
    return sqrt(squared + group->spread);
}

/* It is at least the distance to the centre, and by Hölder's inequality (E d²)^1.5 / √(E d⁴). */
static inline double ms_mean_distance_least(const ms_group_moments *group, double squared) {
    double mean = squared + group->spread, central = sqrt(squared);
    double variation = mean > 0 ? (group->deviation + 2 * central * group->breadth) / mean : 0;
    return MS_MAX(central, sqrt(mean / (1 + variation * variation)));
}

#endif
