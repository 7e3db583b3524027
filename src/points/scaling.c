/* Whether features are in different units, and putting them on one scale. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "points/prepare.h"
#include "points/vectors.h"

/* Spreads that differ this many times are in different units. Two or three columns may well be the
 * coordinates of something long or flat, so they must differ more. */
static const double DIFFERENT_UNITS = 10, DIFFERENT_COORDINATES = 50;
enum { MOST_COORDINATES = 3 };

typedef struct column {
    double least, most;
    double scale;           /* a power of two that keeps squares in range */
    double mean, deviation; /* both times `scale` */
} column;

static double deviation_of(const column *self) {
    return self->deviation / self->scale;
}

static column *describe_columns(const ms_points *points, ms_pool *pool) {
    size_t width = ms_points_width(points);
    column *columns = MS_TAKE(pool, columns, width);
    if (!columns)
        return NULL;
    for (size_t j = 0; j < width; j++)
        columns[j].least = columns[j].most = points->values[j];
    for (int32_t i = 0; i < points->count; i++)
        for (size_t j = 0; j < width; j++) {
            columns[j].least = MS_MIN(columns[j].least, ms_points_row(points, i)[j]);
            columns[j].most = MS_MAX(columns[j].most, ms_points_row(points, i)[j]);
        }
    for (column *at = columns; at < columns + width; at++)
        at->scale = ms_unit_scale(fmax(fabs(at->least), fabs(at->most)));
    /* Welford's updates, under which a constant column has a deviation of exactly 0. */
    for (int32_t i = 0; i < points->count; i++) {
        const double *value = ms_points_row(points, i);
        double share = 1.0 / (i + 1);
        for (column *at = columns; at < columns + width; at++) {
            double step = *value++ * at->scale - at->mean;
            at->mean += step * share;
            at->deviation += step * step * (1 - share);
        }
    }
    for (column *at = columns; at < columns + width; at++)
        at->deviation = sqrt(at->deviation / points->count);
    return columns;
}

/* The standard deviation of a Gaussian whose densest quarter is as wide as the column's. Unlike the
 * column's own, far-apart clusters and outliers hardly raise it. It is infinite if a quarter of the
 * values are equal. */
static double core_deviation(const ms_points *points, size_t feature) {
    enum { SAMPLE = 1000 };
    const double gaussian_quarter = 0.637;
    double values[SAMPLE], narrowest = INFINITY;
    int32_t count = MS_MIN(points->count, SAMPLE), quarter = (count + 3) / 4;
    for (int32_t i = 0; i < count; i++)
        values[i] = ms_points_row(points, (int32_t)((int64_t)i * points->count / count))[feature];
    ms_sort_values(values, (size_t)count);
    for (int32_t i = 0; i + quarter < count; i++)
        narrowest = fmin(narrowest, values[i + quarter] - values[i]);
    return narrowest > 0 ? narrowest / gaussian_quarter : INFINITY;
}

/* Components lie around 0, and come by falling spread. Those of part of a table, or corrected for
 * batches, do so only roughly, which is telling only if there are several. */
static bool are_components(const column *columns, size_t width) {
    enum { SEVERAL = 5 };
    const double centred = 1e-3, most_rise = 1.5;
    double narrowest = INFINITY;
    for (const column *at = columns; at < columns + width; at++) {
        bool around_zero = width >= SEVERAL ? at->least <= 0 && at->most >= 0
                                            : fabs(at->mean) <= centred * at->deviation;
        if (!around_zero || deviation_of(at) > most_rise * narrowest)
            return false;
        narrowest = fmin(narrowest, deviation_of(at));
    }
    return true;
}

/* Pixels and counts are many, and nearly all start from one value. */
static bool are_levels(const column *columns, size_t width) {
    enum { MANY = 16 };
    const double nearly_all = 0.9;
    double floor = INFINITY, sharing = 0;
    for (const column *at = columns; at < columns + width; at++)
        floor = fmin(floor, at->least);
    for (const column *at = columns; at < columns + width; at++)
        sharing += at->least == floor;
    return width >= MANY && sharing >= nearly_all * (double)width;
}

/* The lower quartile of the deviations that are not 0, so that a few all but constant columns
 * decide nothing. */
static double narrow_deviation(const column *columns, size_t width, double *deviations) {
    size_t count = 0;
    for (const column *at = columns; at < columns + width; at++)
        if (at->deviation > 0)
            deviations[count++] = deviation_of(at);
    ms_sort_values(deviations, count);
    return count ? deviations[(count - 1) / 4] : INFINITY;
}

static ms_units units_of(const ms_points *points, const column *columns, double narrow) {
    size_t width = ms_points_width(points);
    double wide = narrow * (width <= MOST_COORDINATES ? DIFFERENT_COORDINATES : DIFFERENT_UNITS);
    for (size_t j = 0; j < width; j++)
        if (deviation_of(&columns[j]) >= wide && core_deviation(points, j) >= wide)
            return are_components(columns, width) ? MS_UNITS_COMPONENTS
                   : are_levels(columns, width)   ? MS_UNITS_LEVELS
                                                  : MS_UNITS_DIFFERENT;
    return MS_UNITS_ALIKE;
}

ms_status ms_judge_units(const ms_points *points, ms_units *units, double *ratio,
                         ms_context *context) {
    size_t width = ms_points_width(points);
    ms_pool pool = {0};
    const column *columns = describe_columns(points, &pool);
    double *deviations = MS_TAKE(&pool, deviations, width);
    ms_status status = columns && deviations ? MS_OK : MS_FAIL_MEMORY(context);
    if (status == MS_OK) {
        double narrow = narrow_deviation(columns, width, deviations);
        *ratio = ms_largest_magnitude(deviations, width) / narrow;
        *units = units_of(points, columns, narrow);
    }
    ms_pool_release(&pool);
    return status;
}

ms_status ms_standardize(ms_points *points, ms_context *context) {
    ms_pool pool = {0};
    const column *columns = describe_columns(points, &pool);
    if (!columns)
        return MS_FAIL_MEMORY(context);
    double *value = points->values;
    for (int32_t i = 0; i < points->count; i++)
        for (const column *at = columns; at < columns + points->dimensions; at++, value++)
            *value = at->deviation > 0 ? (*value * at->scale - at->mean) / at->deviation : 0;
    ms_pool_release(&pool);
    return MS_OK;
}
