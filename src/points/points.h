/* The inside of an ms_points. */
#ifndef MS_POINTS_POINTS_H
#define MS_POINTS_POINTS_H

#include <modscope/points.h>

struct ms_points {
    int32_t count;
    int32_t dimensions; /* 0 for distances */
    double *values;     /* count × dimensions, or count × count symmetric distances */
};

/* Makes points of `values`, which come from malloc and are taken over even on failure. With 0
 * dimensions they are count × count distances. A cell that is not finite, or a negative
 * distance, is refused. The diagonal is ignored, and where d_ij and d_ji differ their mean counts.
 */
ms_status ms_points_adopt(int32_t count, int32_t dimensions, double *values, ms_points **points,
                          ms_context *context);

/* Refuses a subset of `total` things that is empty, or has a member twice or out of range. */
ms_status ms_check_members(const int32_t *members, int32_t count, int32_t total, const char *noun,
                           ms_context *context);

/* The length of a row of `values`. */
static inline size_t ms_points_width(const ms_points *points) {
    return (size_t)(points->dimensions ? points->dimensions : points->count);
}

static inline const double *ms_points_row(const ms_points *points, int32_t point) {
    return points->values + (size_t)point * ms_points_width(points);
}

#endif
