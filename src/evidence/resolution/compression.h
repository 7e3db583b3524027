/* How far a partition compresses a graph: the log-likelihood that its clusters add to a random
 * graph of the same strengths, less the length of the partition itself, in nats.
 *
 * Only positive weights between different nodes count. They count as so many independent edges as
 * would scatter equally far about their expectations, so their unit does not matter. */
#ifndef MS_EVIDENCE_RESOLUTION_COMPRESSION_H
#define MS_EVIDENCE_RESOLUTION_COMPRESSION_H

#include "graph/graph.h"

#include <modscope/support.h>

/* One way to read the graph. A bipartite graph's edges all go out of its first side. */
typedef struct ms_edge_model {
    /* The unit of the weights, and the most that any counts as. At the lightest weight, the model
     * reads only which edges there are. */
    double most;
    double total;     /* of the weights */
    double *out, *in; /* each node's shares of that */
    double pairs;     /* the sum of out_i·in_j over i ≠ j */
    double edges;     /* how many independent ones the weights are worth */
} ms_edge_model;

/* A sparse weighted graph is read with and without its weights, and the better reading counts. */
typedef struct ms_compressor {
    const ms_graph *graph;
    bool unweighted;
    int model_count;
    ms_edge_model models[2];
} ms_compressor;

typedef struct ms_compression {
    double gain, cost; /* the saving is their difference; both are 0 for one cluster */
} ms_compression;

/* A cluster, with shares of the total weight. */
typedef struct ms_cluster_weight {
    int32_t nodes;
    double inner, expected;
    double out, in; /* of all its edges */
} ms_cluster_weight;

ms_status ms_compressor_init(ms_compressor *self, const ms_graph *graph, ms_pool *pool,
                             ms_context *context);
/* These take labels below `clusters`, and -1 for the isolated nodes alone. */
ms_status ms_compress(const ms_compressor *self, const int32_t *labels, int32_t clusters,
                      ms_compression *compression, ms_context *context);
/* Under the first model. The array is from the pool; NULL if memory runs out. */
ms_cluster_weight *ms_weigh_clusters(const ms_compressor *self, const int32_t *labels,
                                     int32_t clusters, ms_pool *pool);

/* Below half a nat for each node, clusters are faint. */
static inline bool ms_saving_is_clear(const ms_graph *graph, double saving) {
    return saving > 0.5 * (graph->info.nodes - graph->info.isolated);
}

/* The length of a partition, in nats. */
double ms_partition_cost(const ms_cluster_weight *weights, int32_t clusters);
/* The weight between clusters, over what is expected there. */
double ms_outer_density(const ms_cluster_weight *weights, int32_t clusters);
/* What a cluster adds to the log-likelihood by a density of its own in place of `outer`, less the
 * cost of stating it; 0 unless it is denser. */
double ms_own_density_gain(const ms_cluster_weight *cluster, double outer, double edges);

#endif
