/* What each cluster is: its classes, markers, hubs and neighbours, and a name for it.
 * The formulas are in modscope-describe(7). A figure that cannot be had is NaN. */
#ifndef MODSCOPE_DESCRIPTION_H
#define MODSCOPE_DESCRIPTION_H

#include <modscope/base.h>

/* Throughout, a cluster is set against the other nodes that have a cluster, and the nodes that lack
 * an annotation are left out of all that is said of it. */

/* A class among the nodes of a cluster. */
typedef struct ms_enrichment {
    int32_t cluster, annotation, code; /* of the workspace's annotations, and of its classes */
    int32_t nodes;                     /* in both */
    double share;                      /* of the cluster that is in the class */
    double coverage;                   /* of the class that is in the cluster */
    double fold;                       /* the share, over that among all nodes */
    double p_value;                    /* of so many or more, by the hypergeometric law */
    double q_value;                    /* corrected for all the tests of the description */
    bool significant;                  /* that is under MS_FALSE_DISCOVERY_RATE */
} ms_enrichment;

#define MS_FALSE_DISCOVERY_RATE 0.05

/* A numeric annotation in a cluster. */
typedef struct ms_difference {
    int32_t cluster, annotation;
    int32_t nodes; /* of the cluster that have it */
    double mean_inside, mean_outside;
    double auc;              /* the chance that a node inside has more than one outside */
    double p_value, q_value; /* two-sided, by ranks */
    bool significant;
} ms_difference;

/* A feature in a cluster. */
typedef struct ms_marker {
    int32_t cluster, feature; /* of the dataset's features */
    double auc;
    double log2_fold_change; /* NaN for a feature that has negative values */
    double mean_inside, mean_outside;
    double share_inside, share_outside; /* of the nodes whose value is above 0 */
} ms_marker;

typedef struct ms_close_cluster {
    int32_t cluster;
    double share; /* of the positive weight that leaves the cluster described */
} ms_close_cluster;

enum { MS_MAX_HUBS = 5, MS_MAX_CLOSEST = 3 };

typedef struct ms_cluster_description {
    int32_t size;
    /* Every class that it holds, the most significant first. */
    const ms_enrichment *enrichments;
    int32_t enrichment_count;
    /* Every numeric annotation, by falling distance of the AUC from one half. */
    const ms_difference *differences;
    int32_t difference_count;
    /* By falling AUC. */
    const ms_marker *markers;
    int32_t marker_count;
    int32_t hubs[MS_MAX_HUBS]; /* its nodes with the most weight inside it, heaviest first */
    int32_t hub_count;
    ms_close_cluster closest[MS_MAX_CLOSEST];
    int32_t closest_count;
    const double *mixing;   /* the batch silhouette of each annotation: 1 if its classes mix */
    const char *suggestion; /* a name that no other cluster is offered, or NULL */
    int32_t suggested_by;   /* the annotation that it begins with, or -1 */
} ms_cluster_description;

/* From ms_describe, in analysis.h. It never changes, and borrows nothing. */
typedef struct ms_description {
    int32_t clusters;
    const ms_cluster_description *each;
    const double *mixing; /* of each annotation: the mean of the clusters that have one */
    int64_t tests;        /* how many the correction is for */
} ms_description;

/* All zeros is the default. */
typedef struct ms_description_options {
    int32_t markers;                /* the most to keep for each cluster; 0 is MS_DEFAULT_MARKERS */
    bool skip_markers, skip_mixing; /* the two parts that take time */
} ms_description_options;

enum { MS_DEFAULT_MARKERS = 50 };

/* How names follow their clusters. Fills `origins` with, for each of the `clusters` of `after`, the
 * label in `before` of the cluster that it continues, or -1. It continues one if they share over
 * half of the nodes that are in either, so no two continue the same. */
MS_API ms_status ms_clusters_follow(const int32_t *before, const int32_t *after, int32_t nodes,
                                    int32_t clusters, int32_t *origins, ms_context *context);

#endif
