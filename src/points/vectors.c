#include "points/vectors.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/random.h"
#include "base/rising.h"
#include "points/prepare.h"

/* Independent lanes hide the latency of addition, and fix its order on every processor. */
enum { LANES = 8 };

static inline double add_lanes(const double *lanes) {
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

MS_VECTORIZED static double sum_values(const double *values, size_t count) {
    double lanes[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += values[i + lane];
    }
    double sum = add_lanes(lanes);
    for (; i < count; i++)
        sum += values[i];
    return sum;
}

double ms_sum(const double *values, size_t count) {
    return sum_values(values, count);
}

void ms_sort_values(double *values, size_t count) {
    qsort(values, count, sizeof *values, ms_rising_doubles);
}

/* Moves the values below `limit` to the front, without branching on them, and counts them. */
static size_t partition_values(double *values, size_t count, double limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

double ms_value_of_rank(double *values, size_t count, size_t rank) {
    for (;;) {
        double pivot = values[ms_mix(count) % count];
        size_t below = partition_values(values, count, pivot);
        if (rank < below) {
            count = below;
            continue;
        }
        size_t equal = partition_values(values + below, count - below, nextafter(pivot, INFINITY));
        if (rank < below + equal || equal == 0) /* none equals infinity or NaN by that test */
            return pivot;
        values += below + equal;
        count -= below + equal;
        rank -= below + equal;
    }
}

double ms_unit_scale(double magnitude) {
    int exponent = 0;
    frexp(magnitude, &exponent);
    return ldexp(1, -MS_MAX(-1022, MS_MIN(exponent, 1022)));
}

MS_VECTORIZED static void scale_and_shift(double *row, size_t width, double scale, double shift) {
#pragma omp simd
    for (size_t j = 0; j < width; j++)
        row[j] = row[j] * scale - shift;
}

void ms_center(double *row, size_t width) {
    scale_and_shift(row, width, 1, row[0]);
    scale_and_shift(row, width, 1, ms_sum(row, width) / (double)width);
}

bool ms_normalize(double *row, size_t width, bool center) {
    double squares = ms_dot(row, row, width);
    if (!(squares > 1e-200 && squares < 1e200)) {
        scale_and_shift(row, width, ms_unit_scale(ms_largest_magnitude(row, width)), 0);
        squares = ms_dot(row, row, width);
    }
    if (center) {
        ms_center(row, width);
        squares = ms_dot(row, row, width);
    }
    if (squares > 0)
        scale_and_shift(row, width, 1 / sqrt(squares), 0);
    return squares > 0;
}

bool ms_direction_of(const ms_points *points, int32_t point, ms_metric metric, double *direction) {
    size_t width = ms_points_width(points);
    memcpy(direction, ms_points_row(points, point), width * sizeof *direction);
    return ms_normalize(direction, width, metric == MS_METRIC_CORRELATION);
}

/* Adds a share of half the difference of two rows to `sums`, and returns its largest magnitude. */
MS_VECTORIZED static double add_half_difference(double *sums, double share, const double *row,
                                                const double *first, size_t width) {
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t j = 0; j < width; j++) {
        double half = row[j] / 2 - first[j] / 2;
        sums[j] += half * share;
        largest = MS_MAX(largest, fabs(half));
    }
    return largest;
}

ms_status ms_frame_fit(const ms_points *points, const int32_t *members, int32_t count,
                       ms_pool *pool, ms_frame *frame, ms_context *context) {
    size_t width = ms_points_width(points);
    double *origin = MS_TAKE(pool, origin, width);
    if (!origin)
        return MS_FAIL_MEMORY(context);
    /* Measuring from one point keeps a constant feature exact, however large. */
    const double *first = ms_points_row(points, members ? members[0] : 0);
    double share = 1.0 / count;
    double half_range = 0;
    for (int32_t i = 0; i < count; i++) {
        const double *row = ms_points_row(points, members ? members[i] : i);
        half_range = fmax(half_range, add_half_difference(origin, share, row, first, width));
    }
    for (size_t j = 0; j < width; j++)
        origin[j] = first[j] + origin[j] + origin[j];
    if (half_range > 0x1p1021)
        return MS_FAIL(context, MS_ERROR_INPUT, "features differ by more than 4e307");
    *frame = (ms_frame){points, origin, ms_unit_scale(4 * half_range)};
    return MS_OK;
}

MS_INLINE void shift_into_frame(const ms_frame *frame, const double *row, double *coordinates) {
    size_t width = ms_points_width(frame->points);
    const double *origin = frame->origin;
    double scale = frame->scale;
#pragma omp simd
    for (size_t j = 0; j < width; j++)
        coordinates[j] = (row[j] - origin[j]) * scale;
}

/* `center` may be NULL. */
MS_VECTORIZED static double place_in_frame(const ms_frame *frame, const double *row,
                                           const double *center, double *coordinates) {
    size_t width = ms_points_width(frame->points);
    shift_into_frame(frame, row, coordinates);
    if (center)
        ms_add_scaled(coordinates, -1, center, width);
    return ms_dot(coordinates, coordinates, width);
}

double ms_frame_place(const ms_frame *frame, int32_t point, double *coordinates) {
    return place_in_frame(frame, ms_points_row(frame->points, point), NULL, coordinates);
}

/* Scattered rows are asked for ahead, or each would wait for memory. */
MS_VECTORIZED static void place_each(const ms_frame *frame, const int32_t *points, size_t count,
                                     double *rows) {
    enum { AHEAD = 8, PER_LINE = 8, MOST_FETCHED = 64 };
    size_t width = ms_points_width(frame->points);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; i + AHEAD < count && j < MS_MIN(width + PER_LINE - 1, MOST_FETCHED);
             j += PER_LINE)
            __builtin_prefetch(ms_points_row(frame->points, points[i + AHEAD]) +
                               MS_MIN(j, width - 1));
        shift_into_frame(frame, ms_points_row(frame->points, points[i]), rows + i * width);
    }
}

void ms_frame_place_each(const ms_frame *frame, const int32_t *points, size_t count, double *rows) {
    place_each(frame, points, count, rows);
}

double ms_frame_offset(const ms_frame *frame, int32_t point, const double *center, double *offset) {
    return place_in_frame(frame, ms_points_row(frame->points, point), center, offset);
}

MS_INLINE double squared_distance(const double *left, const double *right, size_t width,
                                  double scale) {
    double lanes[LANES] = {0};
    size_t j = 0;
    for (; j + LANES <= width; j += LANES) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++) {
            double difference = (left[j + lane] - right[j + lane]) * scale;
            lanes[lane] += difference * difference;
        }
    }
    double sum = j ? add_lanes(lanes) : 0;
    for (; j < width; j++) {
        double difference = (left[j] - right[j]) * scale;
        sum += difference * difference;
    }
    return sum;
}

MS_VECTORIZED static void squared_distances(const double *row, const double *others, size_t count,
                                            size_t width, double scale, double *distances) {
    for (size_t i = 0; i < count; i++)
        distances[i] = squared_distance(row, others + i * width, width, scale);
}

void ms_squared_distances(const double *row, const double *others, size_t width, int32_t count,
                          double *distances) {
    squared_distances(row, others, (size_t)count, width, 1, distances);
}

void ms_frame_squared_distances(const ms_frame *frame, const double *row, const double *others,
                                int32_t count, double *distances) {
    squared_distances(row, others, (size_t)count, ms_points_width(frame->points), frame->scale,
                      distances);
}
