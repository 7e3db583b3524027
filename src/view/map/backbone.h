/* The strongest links of a graph, and of ever coarser graphs of its groups: what a layout follows.
 */
#ifndef MS_VIEW_MAP_BACKBONE_H
#define MS_VIEW_MAP_BACKBONE_H

#include "partition/objective.h"

#include <modscope/support.h>

typedef struct ms_backbone {
    ms_matrix links; /* sparse, symmetric and positive */
    float *mass;     /* how many linked nodes of the input each node stands for */
    int32_t *group;  /* each node's in the next coarser backbone, or -1 if it has no mass */
} ms_backbone;

enum { MS_MOST_BACKBONES = 32 };

/* From the finest, whose nodes are the graph's or the common nodes of its layers. Each of those
 * gives its links a weight of 1 in all, on average. */
typedef struct ms_backbones {
    ms_backbone at[MS_MOST_BACKBONES];
    int count;
    ms_pool pool;
} ms_backbones;

/* Start from zeros, and release them even on failure. */
ms_status ms_backbones_build(const ms_objective *objective, uint64_t seed, ms_backbones *all,
                             ms_context *context);
void ms_backbones_release(ms_backbones *all);

#define MS_LAYOUT_STAGE "laying out the map"

/* From forces.c. Writes the two coordinates of each node of the finest backbone, one after the
 * other, and NaN for a node without links. */
ms_status ms_lay_out(const ms_objective *objective, uint64_t seed, double *coordinates,
                     ms_context *context);

#endif
