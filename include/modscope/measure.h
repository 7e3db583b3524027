/* Measures of a partition: silhouettes, node roles, and agreement with another. */
#ifndef MODSCOPE_MEASURE_H
#define MODSCOPE_MEASURE_H

#include <modscope/base.h>
#include <modscope/graph.h>
#include <modscope/points.h>

/* Where the outside distance b comes from. */
typedef enum ms_between { MS_BETWEEN_NEAREST, MS_BETWEEN_FURTHEST, MS_BETWEEN_ALL } ms_between;

/* All zeros is the default. */
typedef struct ms_silhouette_options {
    ms_metric metric;
    ms_between between;
} ms_silhouette_options;

/* The value is NaN for a node without a cluster, and for every node if there is one cluster. */
typedef struct ms_silhouette {
    double value, a, b;
    int32_t nearest; /* the nearest other cluster, or -1 */
} ms_silhouette;

/* Both fill one ms_silhouette for each node. */
MS_API ms_status ms_silhouette_points(const ms_points *points, const int32_t *labels,
                                      const ms_silhouette_options *options,
                                      ms_silhouette *silhouettes, ms_context *context);
MS_API ms_status ms_silhouette_graph(const ms_graph *graph, const int32_t *labels,
                                     const ms_silhouette_options *options,
                                     ms_silhouette *silhouettes, ms_context *context);
/* The mean of the values that are defined, or NaN. */
MS_API double ms_silhouette_mean(const ms_silhouette *silhouettes, int32_t nodes);

#endif
