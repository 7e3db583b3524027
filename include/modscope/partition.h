/* What is optimized, and the scores of hard and soft partitions.
 *
 * Labels are one int32_t for each node: any number from 0 names a cluster, and a negative one
 * means none. Isolated nodes count for nothing; a connected node without a cluster is alone.
 * Memberships are nodes × columns, each row summing to 1, or to 0 for an isolated node. */
#ifndef MODSCOPE_PARTITION_H
#define MODSCOPE_PARTITION_H

#include <modscope/base.h>
#include <modscope/layers.h>

/* Never changes once built, so threads may share it. Its graph must outlive it. */
typedef struct ms_objective ms_objective;

typedef enum ms_quality {
    MS_QUALITY_MODULARITY, /* Newman–Girvan, Leicht–Newman or Barber, as the graph is */
    MS_QUALITY_CPM         /* the constant Potts model */
} ms_quality;

/* How modularity weighs negative edges. */
typedef enum ms_signs { MS_SIGNS_RUBINOV_SPORNS, MS_SIGNS_GOMEZ } ms_signs;

typedef struct ms_objective_options {
    ms_quality quality;
    ms_signs signs;
    double resolution;
    /* For a layered graph: the weight, in the units of its edges, between coupled pairs. */
    double coupling;
} ms_objective_options;

MS_API ms_objective_options ms_objective_defaults(void);
/* Fails on a graph without edges, where modularity is undefined. */
MS_API ms_status ms_objective_create(const ms_graph *graph, const ms_objective_options *options,
                                     ms_objective **objective, ms_context *context);
MS_API void ms_objective_free(ms_objective *objective);
/* What it was made from. */
MS_API const ms_graph *ms_objective_graph(const ms_objective *objective);
MS_API const ms_objective_options *ms_objective_describe(const ms_objective *objective);

MS_API ms_status ms_score(const ms_objective *objective, const int32_t *labels, double *score,
                          ms_context *context);
/* The next two take labels below `clusters`, as ms_labels_renumber leaves them. */
/* Each cluster's term of the score. */
MS_API ms_status ms_score_clusters(const ms_objective *objective, const int32_t *labels,
                                   int32_t clusters, double *shares, ms_context *context);
/* clusters + 1 scores: with `node` moved to each cluster in turn, and last to a new one. */
MS_API ms_status ms_score_moves(const ms_objective *objective, const int32_t *labels,
                                int32_t clusters, int32_t node, double *scores,
                                ms_context *context);
MS_API ms_status ms_score_soft(const ms_objective *objective, const double *memberships,
                               int32_t columns, double *score, ms_context *context);
/* The derivative of the score of softmax(logits) by each logit. */
MS_API ms_status ms_score_gradient(const ms_objective *objective, const double *logits,
                                   int32_t columns, double *gradient, ms_context *context);

/* Numbers the clusters from 0 by falling size, then by first member, in place. With a graph, its
 * isolated nodes become -1; `graph` may be NULL. */
MS_API ms_status ms_labels_renumber(int32_t *labels, int32_t nodes, const ms_graph *graph,
                                    int32_t *clusters, ms_context *context);
/* The nodes in stable order of their labels, those without a cluster last. */
MS_API ms_status ms_labels_order(const int32_t *labels, int32_t nodes, int32_t *order,
                                 ms_context *context);
/* The exponential of the entropy of the clusters' shares of the labelled nodes. */
MS_API ms_status ms_effective_clusters(const int32_t *labels, int32_t nodes, double *count,
                                       ms_context *context);
MS_API double ms_effective_clusters_soft(const double *memberships, int32_t nodes, int32_t columns);
/* Each node's largest column, or -1 for a row of zeros. */
MS_API void ms_harden(const double *memberships, int32_t nodes, int32_t columns, int32_t *labels);

#endif
