/* Measures of a partition: silhouettes, node roles, and agreement with another.
 * Labels are as in partition.h, and the formulas are in modscope-evidence(7). On a layered graph,
 * silhouettes and roles are those within each layer. */
#ifndef MODSCOPE_MEASURE_H
#define MODSCOPE_MEASURE_H

#include <modscope/base.h>
#include <modscope/layers.h>
#include <modscope/points.h>

/* Where the outside distance b comes from. */
typedef enum ms_between { MS_BETWEEN_NEAREST, MS_BETWEEN_FURTHEST, MS_BETWEEN_ALL } ms_between;

/* All zeros is the default. */
typedef struct ms_silhouette_options {
    ms_metric metric;
    ms_between between;
    bool exact; /* however many the points */
    bool skip;  /* leave every one undefined */
    /* How many partitions of these points are measured in all; 0 means 1. Estimates are made
     * where all of them together would take long. */
    int32_t partitions;
} ms_silhouette_options;

/* The value is NaN for a node without a cluster, and for every node if there is one cluster. */
typedef struct ms_silhouette {
    double value, a, b;
    int32_t nearest; /* the nearest other cluster, or -1 */
    bool estimated;  /* from samples of the clusters, to within 0.01 */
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
MS_API bool ms_any_estimated(const ms_silhouette *silhouettes, int32_t nodes);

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

enum { MS_MAX_PARTITIONS = 4000 };

/* Two partitions of an ensemble, with what ms_compare says of them. The measures are NaN if no node
 * has a cluster in both. */
typedef struct ms_agreement {
    int32_t first, second;
    int32_t nodes, first_clusters, second_clusters;
    double alignment_optimal, ari, nmi, ami, vi;
} ms_agreement;

static inline int64_t ms_pair_count(int32_t count) {
    return (int64_t)count * (count - 1) / 2;
}

/* Fills ms_pair_count pairs, in the order (0, 1), (0, 2), ..., (1, 2), ... */
MS_API ms_status ms_compare_all(const ms_ensemble *ensemble, ms_agreement *pairs,
                                ms_context *context);

/* Partitions of the same nodes, such as layers, subjects or checkpoints. */
typedef struct ms_partition_list {
    ms_ensemble ensemble;
    const char *const *titles; /* of each; any bytes */
    const ms_names *names;     /* of the nodes, or NULL */
    const ms_names *words;     /* of the clusters, if a label means the same in all; else NULL */
    const char *const *groups; /* of each, or NULL for one without; NULL if there are none */
    const ms_agreement *pairs; /* or NULL */
} ms_partition_list;

/* Mean NMI, over the pairs of partitions within a group and those between groups. The other figures
 * are of their difference, when the partitions are dealt to the groups at random. Each is NaN if
 * there is no such pair, or no shuffle. Overall, within and between are the means of those of the
 * groups of two or more. */
typedef struct ms_group_test {
    int32_t partitions;
    double within, between;
    double null_mean, null_sd, p_value;
    double p_adjusted; /* for one of several groups, by Holm's method; otherwise p_value */
} ms_group_test;

typedef struct ms_grouping {
    int32_t partitions, groups;
    const int32_t *group; /* of each partition, or -1 to leave it out */
} ms_grouping;

/* The test of Alexander-Bloch et al. (2012). Fills groups + 1 tests: each group against the rest,
 * and then all of them at once. MS_ERROR_INPUT if a pair has no measure. */
MS_API ms_status ms_test_groups(const ms_agreement *pairs, const ms_grouping *grouping,
                                const ms_compare_options *options, ms_group_test *tests,
                                ms_context *context);

/* The rows, or the columns, of a heatmap. */
typedef struct ms_bins {
    int32_t count;
    const int32_t *of_node; /* each node's bin, or a negative number to leave it out */
} ms_bins;

/* Fills rows × columns cells with the share of the partitions in which a node of the row and a node
 * of the column are in one cluster, as a mean over all such pairs; NaN where a bin is empty. */
MS_API ms_status ms_coassignment(const ms_ensemble *ensemble, const ms_bins *rows,
                                 const ms_bins *columns, double *cells, ms_context *context);

/* How clusters vary over layers, subjects or checkpoints. A node that is absent from one of them
 * has a negative label there. The formulas are in modscope-layers(7). */

/* The labels of a layered graph's pairs as layers × common nodes. */
MS_API void ms_spread_labels(const ms_layers *layers, const int32_t *labels, int32_t *spread);

/* Renames the clusters of independent partitions so that a label means the same in all, and fills
 * count × nodes labels. No partition is changed.
 *
 * Without a reference, each partition is matched to the votes of all the others, until no renaming
 * of one raises their agreement; the labels then count from 0 by falling total size. With one, a
 * cluster takes the label of the class that it is optimally matched with, and the clusters left
 * over are matched to each other, under labels past those of the reference. */
MS_API ms_status ms_match_labels(const ms_ensemble *ensemble, const int32_t *reference,
                                 int32_t *matched, ms_context *context);

/* Fills nodes × nodes cells with the share of the partitions in which two nodes are in one cluster,
 * of those in which both have a cluster; NaN if there are none. Labels need not be matched. */
MS_API ms_status ms_allegiance(const ms_ensemble *ensemble, double *cells, ms_context *context);

/* The rest take labels that mean the same in every partition. */

/* For each node, the share of its steps on which its cluster changes. A step joins two partitions
 * in which the node has a cluster: if `ordered` each with the next such, and otherwise every pair.
 * NaN for a node without steps. */
MS_API ms_status ms_flexibility(const ms_ensemble *ensemble, bool ordered, double *flexibility,
                                ms_context *context);

/* For each node, the cluster that it is in most often, the lowest of equals, or -1 if it never has
 * one. `shares` may be NULL, or gets the share of the node's clusters that are that one, or NaN. */
MS_API ms_status ms_group_partition(const ms_ensemble *ensemble, int32_t *group, double *shares,
                                    ms_context *context);

/* The share of the nodes with a cluster in both partitions whose labels differ, or NaN. */
MS_API double ms_label_change(const int32_t *before, const int32_t *after, int32_t nodes);

/* The nodes that go from one cluster to another. A cluster of -1 stands for having none. */
typedef struct ms_flow {
    int32_t from, to;
    int32_t nodes;
} ms_flow;

/* Lists the flows between two partitions by `from` and then `to`, and returns how many. `flows`
 * needs room for one a node. Nodes without a cluster in either are left out. */
MS_API int32_t ms_flows(const int32_t *before, const int32_t *after, int32_t nodes, ms_flow *flows);

#endif
