/* Pictures of many partitions of the same nodes: a raster of nodes by layers, and the flows between
 * their clusters. A layer may as well be a result, or a file of labels. */
#ifndef MODSCOPE_RASTER_H
#define MODSCOPE_RASTER_H

#include <modscope/view.h>

/* Its arrays come from the pool that it is made with, and it borrows what it is made of. */
typedef struct ms_view_raster {
    ms_ensemble ensemble; /* a label means the same in every layer */
    int32_t clusters;
    const uint8_t *colours;    /* of each cluster */
    const char *const *titles; /* of each layer; any bytes */
    bool ordered;

    /* Clusters that trade nodes are neighbours. */
    int32_t *rank; /* of each cluster, from the top */
    /* A node stands in the cluster that it is in most, on the side of the one that it leaves for.
     */
    int32_t
        rows; /* leaving out, as the last, the nodes that never have a cluster, unless none does */
    int32_t *order; /* the node of each row */
    int32_t *row;   /* of each node */
    int32_t *group; /* see ms_group_partition */
    double *flexibility;
    /* Of each layer, the share of its nodes that are in another cluster than in the layer before;
     * or if they are unordered, than in the group partition. */
    double *change;
} ms_view_raster;

/* The labels of the pairs, as a partition of the common nodes for each layer. */
MS_API ms_status ms_view_unfold(const ms_layers *layers, const int32_t *labels, ms_pool *pool,
                                ms_ensemble *ensemble, ms_context *context);

/* Of the pairs of a layered graph. Without colours, the clusters get the usual ones. */
MS_API ms_status ms_view_raster_of_layers(const ms_layers *layers, const ms_view_colouring *pairs,
                                          ms_pool *pool, ms_view_raster *raster,
                                          ms_context *context);
/* Of partitions in the order given. Unless they have `words`, their clusters are matched. */
MS_API ms_status ms_view_raster_of_list(const ms_partition_list *list, ms_pool *pool,
                                        ms_view_raster *raster, ms_context *context);
/* Gives a layer the colours of `like`, which is the same partition under other labels. */
MS_API ms_status ms_view_raster_recolour(ms_view_raster *raster, int32_t layer,
                                         const ms_view_colouring *like, ms_pool *pool,
                                         ms_context *context);
/* The labels that a layer's `change` is from, or NULL. */
MS_API const int32_t *ms_view_raster_before(const ms_view_raster *raster, int32_t layer);

/* A window on a raster, reduced to as many cells as there is room for. */
typedef struct ms_view_tiles {
    ms_view_span rows, layers;
    int32_t *labels;     /* rows.bins × layers.bins: the commonest, or -1 if most have none */
    double *flexibility; /* the mean of each bin of rows, or NaN */
    double *change;      /* the greatest of each bin of layers, or NaN */
} ms_view_tiles;

/* Fills in tiles whose spans the caller has set. */
MS_API ms_status ms_view_tile(const ms_view_raster *raster, ms_pool *pool, ms_view_tiles *tiles,
                              ms_context *context);

/* A round end, up to 1, for an axis of these shares. */
MS_API double ms_view_share_axis(const double *shares, int32_t count);
/* The least of 1, 2, 5, 10, 20, ... that is no smaller. */
MS_API int32_t ms_view_round_interval(double least);

/* As ms_coassignment, but out of the partitions in which both nodes have a cluster. */
MS_API ms_status ms_view_allegiance(const ms_ensemble *ensemble, const ms_bins *rows,
                                    const ms_bins *columns, double *cells, ms_context *context);

/* An alluvial diagram. Its stages are layers, and its heights run from 0 at the top to 1. */

/* A cluster at a stage. */
typedef struct ms_view_block {
    int32_t stage, cluster, nodes;
    double top;
} ms_view_block;

/* The nodes that go from a cluster at a stage to one at the next. */
typedef struct ms_view_ribbon {
    int32_t stage;
    ms_flow flow;
    double left, right; /* its top at either end */
} ms_view_ribbon;

typedef struct ms_view_alluvial {
    int32_t stages;
    int32_t *layers; /* of each stage */
    double unit;     /* the height of a node */
    int32_t block_count, ribbon_count;
    ms_view_block *blocks;   /* by stage, from the top */
    ms_view_ribbon *ribbons; /* likewise */
} ms_view_alluvial;

/* The stages are at most `layers.bins` layers of the span, at one interval from its first, and its
 * last. */
MS_API ms_status ms_view_flow(const ms_view_raster *raster, ms_view_span layers, ms_pool *pool,
                              ms_view_alluvial *alluvial, ms_context *context);
/* The top of a ribbon at a share of its way. It is the cubic curve that is level at both ends. */
MS_API double ms_view_ribbon_top(const ms_view_ribbon *ribbon, double share);

#endif
