/* Arithmetic on rows of features that is safe from 1e-300 to 1e300. */
#ifndef MS_POINTS_VECTORS_H
#define MS_POINTS_VECTORS_H

#include "points/points.h"

#include <modscope/support.h>

double ms_sum(const double *values, size_t count);
void ms_sort_values(double *values, size_t count);
/* What sorting would put at `rank`, in linear time. Reorders the values. */
double ms_value_of_rank(double *values, size_t count, size_t rank);
/* The power of two that brings a magnitude near 1. Multiplying by it rounds nothing. */
double ms_unit_scale(double magnitude);

/* From one row to `count` consecutive others, all of a size whose squares cannot overflow. */
void ms_squared_distances(const double *row, const double *others, size_t width, int32_t count,
                          double *distances);

/* Subtracts the mean. A constant row becomes exactly zero. */
void ms_center(double *row, size_t width);
/* Scales to length 1, after centring if asked. A row of zeros stays, and yields false. */
bool ms_normalize(double *row, size_t width, bool center);

/* Coordinates for a table of features in which its mean is 0 and no coordinate exceeds 1. */
typedef struct ms_frame {
    const ms_points *points;
    double *origin;
    double scale;
} ms_frame;

/* The frame of the given points, or of all if `members` is NULL. The pool owns it. */
ms_status ms_frame_fit(const ms_points *points, const int32_t *members, int32_t count,
                       ms_pool *pool, ms_frame *frame, ms_context *context);
/* Writes a point's coordinates, and returns its squared length. */
double ms_frame_place(const ms_frame *frame, int32_t point, double *coordinates);
/* The coordinates of several points, one after another. */
void ms_frame_place_each(const ms_frame *frame, const int32_t *points, size_t count, double *rows);
/* As ms_frame_place, less the coordinates of `center`. */
double ms_frame_offset(const ms_frame *frame, int32_t point, const double *center, double *offset);
/* The squared distances from one row of features to `count` consecutive others, at the frame's
 * scale and straight from their differences. */
void ms_frame_squared_distances(const ms_frame *frame, const double *row, const double *others,
                                int32_t count, double *distances);

static inline double ms_frame_squared_distance(const ms_frame *frame, const double *left,
                                               const double *right) {
    double distance = 0;
    ms_frame_squared_distances(frame, left, right, 1, &distance);
    return distance;
}

#endif
