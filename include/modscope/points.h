/* Points: rows of features, or the distances between them. */
#ifndef MODSCOPE_POINTS_H
#define MODSCOPE_POINTS_H

#include <modscope/base.h>

/* Points never change once built, so any number of threads may share them. */
typedef struct ms_points ms_points;

typedef enum ms_metric {
    MS_METRIC_DEFAULT, /* Euclidean for features, cosine for a graph, as given for distances */
    MS_METRIC_EUCLIDEAN,
    MS_METRIC_COSINE,
    MS_METRIC_CORRELATION,
    MS_METRIC_MANHATTAN,
    MS_METRIC_PRECOMPUTED
} ms_metric;

/* "euclidean", "cosine", "correlation", "manhattan" or "precomputed"; "default" for the default. */
MS_API const char *ms_metric_name(ms_metric metric);

/* Copies a count × dimensions table. A cell that is not finite is named in the error. */
MS_API ms_status ms_points_from_features(int32_t count, int32_t dimensions, const double *values,
                                         ms_points **points, ms_context *context);
/* The given distinct points, numbered in the order given. */
MS_API ms_status ms_points_subset(const ms_points *points, const int32_t *members, int32_t count,
                                  ms_points **subset, ms_context *context);
MS_API void ms_points_free(ms_points *points);

MS_API int32_t ms_points_count(const ms_points *points);
/* The number of features, or 0 when the points are given by their distances. */
MS_API int32_t ms_points_dimensions(const ms_points *points);

#endif
