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
 * dimensions they are count × count distances. Checks them as the public constructors do. */
ms_status ms_points_adopt(int32_t count, int32_t dimensions, double *values, ms_points **points,
                          ms_context *context);

/* The length of a row of `values`. */
static inline size_t ms_points_width(const ms_points *points) {
    return (size_t)(points->dimensions ? points->dimensions : points->count);
}

static inline const double *ms_points_row(const ms_points *points, int32_t point) {
    return points->values + (size_t)point * ms_points_width(points);
}

#endif
