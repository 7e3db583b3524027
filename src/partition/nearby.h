/* Prices a node's moves without a look at every cluster. The clusters near a node are its own and
 * those that an edge or a coupling leads to, and they are priced one by one. The gain from any
 * other is linear in that cluster's mass, and the masses are kept in a tree. For a layered graph
 * they are the masses within the node's layer, and each layer has its tree. */
#ifndef MS_PARTITION_NEARBY_H
#define MS_PARTITION_NEARBY_H

#include "partition/mass_tree.h"
#include "partition/partition.h"

typedef struct ms_nearby {
    ms_partition *partition;
    ms_mass_forest forest;
    int32_t *trees;           /* by layer; a cluster without mass there is in none */
    int32_t *first_dimension; /* of each layer's sparse masses, and then their number */

    /* Of the latest node that was priced. Its own cluster comes first. */
    int32_t layer, count;
    ms_mass_point *points;
    double *gains;
    int32_t *place; /* by label: in those arrays, plus 1; or 0 if the cluster is not near */
    /* Any other cluster gains base + slope · mass, and so a new one gains the base. */
    double base, slope[MS_MAX_NULL_RANK];
    double magnitude; /* as from ms_partition_price */
} ms_nearby;

/* The partition need not be ready yet. */
void ms_nearby_init(ms_nearby *self, const ms_objective *objective, ms_partition *partition,
                    ms_pool *pool);
/* Builds the trees. They hold as long as the partition changes only by ms_nearby_move. */
void ms_nearby_load(ms_nearby *self);
/* As ms_partition_move. */
ms_status ms_nearby_move(ms_nearby *self, int32_t node, int32_t label, double gain,
                         ms_context *context);

void ms_nearby_price(ms_nearby *self, int32_t node);
/* These are about the node that was priced. */
ms_mass_point ms_nearby_point(const ms_nearby *self, int32_t cluster);
double ms_nearby_far_gain(const ms_nearby *self, const ms_mass_point *point);

static inline bool ms_has_mass(const ms_mass_point *point) {
    bool any = false;
    for (int r = 0; r < MS_MAX_NULL_RANK; r++)
        any |= point->mass[r] != 0;
    return any;
}

#endif
