/* What is done to a table of features before its distances are taken. */
#ifndef MS_POINTS_PREPARE_H
#define MS_POINTS_PREPARE_H

#include "points/points.h"
#include "points/sparse.h"

/* From scaling.c. */

typedef enum ms_units {
    MS_UNITS_ALIKE,
    MS_UNITS_COMPONENTS, /* they differ in spread, and are meant to */
    MS_UNITS_LEVELS,     /* pixels or counts, likewise */
    MS_UNITS_DIFFERENT
} ms_units;

/* Judges whether the features are in different units. `ratio` is how many times the standard
 * deviation of the widest is that of a narrow one. */
ms_status ms_judge_units(const ms_points *points, ms_units *units, double *ratio,
                         ms_context *context);
/* Gives each feature mean 0 and variance 1, over n. A constant one becomes 0. */
ms_status ms_standardize(ms_points *points, ms_context *context);

/* From components.c. */

/* The first `count` principal components, each turned so that its largest loading is positive.
 * `explained` is their share of the variance. */
ms_status ms_take_components(const ms_points *points, int32_t count, double *explained,
                             ms_points **result, ms_context *context);

/* Refuses more components than such a table has. */
ms_status ms_check_components(int32_t count, int32_t rows, int32_t width, ms_context *context);
/* 1 or -1: what turns a component so that its largest loading is positive. */
double ms_sign_of_largest(const double *loadings, size_t width);

/* From sparse_components.c. */

/* The same of a tidy sparse table, which has a row for each point and is never filled in. With
 * `standardize`, its columns count as if they had been. */
ms_status ms_take_sparse_components(const ms_sparse *table, int32_t count, bool standardize,
                                    double *explained, ms_points **result, ms_context *context);

/* From vectors.c. */

static inline bool ms_metric_is_angular(ms_metric metric) {
    return metric == MS_METRIC_COSINE || metric == MS_METRIC_CORRELATION;
}

/* Writes a point's unit vector. Euclidean distances between those rise with an angular metric.
 * Returns false, and writes zeros, for a point that has no direction. */
bool ms_direction_of(const ms_points *points, int32_t point, ms_metric metric, double *direction);

#endif
