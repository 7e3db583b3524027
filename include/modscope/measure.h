/* Measures of a partition: silhouettes, node roles, and agreement with another.
 * Labels are as in partition.h, and the formulas are in modscope-evidence(7). */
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

/* The points between which the silhouettes of a graph built from them are measured, or NULL for
 * the rows of the graph. A graph of similarities holds what was clustered, signs and transforms
 * included, so its features count only for a metric that is asked for. `points` may be NULL. */
MS_API const ms_points *ms_silhouette_space(const ms_points *points,
                                            const ms_construction *construction, ms_metric metric);
/* The metric that `metric` stands for on these points, or on a graph if `points` is NULL. */
MS_API ms_metric ms_silhouette_metric(const ms_points *points, ms_metric metric);
/* Both fill one ms_silhouette for each node. */
MS_API ms_status ms_silhouette_points(const ms_points *points, const int32_t *labels,
                                      const ms_silhouette_options *options,
                                      ms_silhouette *silhouettes, ms_context *context);
MS_API ms_status ms_silhouette_graph(const ms_graph *graph, const int32_t *labels,
                                     const ms_silhouette_options *options,
                                     ms_silhouette *silhouettes, ms_context *context);
/* The mean of the values that are defined, or NaN. */
MS_API double ms_silhouette_mean(const ms_silhouette *silhouettes, int32_t nodes);

/* On a directed graph, edges in and out both count. On a signed one, participation is that of the
 * positive weights. An isolated node has strength 0, and NaN for the rest. */
typedef struct ms_role {
    double strength, participation, within_module_z;
} ms_role;

/* Fills one ms_role for each node. */
MS_API ms_status ms_node_roles(const ms_graph *graph, const int32_t *labels, ms_role *roles,
                               ms_context *context);

/* A cell of the contingency table of two partitions. */
typedef struct ms_overlap {
    int32_t first, second; /* the two clusters, by their labels */
    int32_t nodes;
    bool matched; /* the optimal alignment pairs them */
} ms_overlap;

/* All zeros asks for no shuffled null. */
typedef struct ms_compare_options {
    int32_t shuffles;
    uint64_t seed;
} ms_compare_options;

/* Only the nodes that have a cluster in both partitions count. */
typedef struct ms_comparison {
    int32_t nodes, first_clusters, second_clusters;
    /* The nodes in matched cells, over the fewer nodes that either partition gives a cluster. */
    double alignment_greedy, alignment_optimal;
    double ari, nmi, ami, vi;
    /* The greedy alignment of shuffled labels. The three figures are NaN without shuffles. */
    int32_t shuffles;
    const double *null_alignments;
    double null_mean, null_sd, p_value;
    /* The cells that are not empty: the matched ones first, then the rest, each by falling size. */
    int32_t overlap_count;
    const ms_overlap *overlaps;
    /* The nodes outside the matched cells, in order. */
    int32_t differing_count;
    const int32_t *differing;
} ms_comparison;

/* MS_ERROR_INPUT if no node has a cluster in both. */
MS_API ms_status ms_compare(const int32_t *first, const int32_t *second, int32_t nodes,
                            const ms_compare_options *options, ms_comparison **comparison,
                            ms_context *context);
MS_API void ms_comparison_free(ms_comparison *comparison);

/* Label arrays over the same nodes. */
typedef struct ms_ensemble {
    int32_t nodes, count;
    const int32_t *const *labels;
} ms_ensemble;

/* The rows, or the columns, of a heatmap. */
typedef struct ms_bins {
    int32_t count;
    const int32_t *of_node; /* each node's bin, or a negative number to leave it out */
} ms_bins;

/* Fills rows × columns cells with the share of the partitions in which a node of the row and a node
 * of the column are in one cluster, as a mean over all such pairs; NaN where a bin is empty. */
MS_API ms_status ms_coassignment(const ms_ensemble *ensemble, const ms_bins *rows,
                                 const ms_bins *columns, double *cells, ms_context *context);

#endif
