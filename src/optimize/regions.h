/* Partition crossover. A region is a least set of nodes that two partitions both cover with whole
 * clusters. The score is a sum over clusters, so each region can come from either partition. */
#ifndef MS_OPTIMIZE_REGIONS_H
#define MS_OPTIMIZE_REGIONS_H

#include "optimize/mover.h"

typedef struct ms_regions {
    uint32_t *root; /* scratch for twice the level's size */
    double *lead;   /* likewise for once */
    int32_t *mixed; /* likewise */
} ms_regions;

/* Gives `kept` the trial's clusters wherever they score more, and returns whether any did. If the
 * mixture would break a constraint, the better partition is taken whole. */
bool ms_regions_take_better(const ms_regions *regions, ms_mover *mover, const ms_level *level,
                            int32_t *kept, int32_t *trial);

#endif
