/* Partition crossover. A region is a least set of nodes that two partitions both cover with whole
 * clusters. The score is a sum over clusters, so each region can come from either partition. */
#ifndef MS_OPTIMIZE_EVOLVE_REGIONS_H
#define MS_OPTIMIZE_EVOLVE_REGIONS_H

#include "optimize/multilevel/cycle.h"

typedef struct ms_regions {
    uint32_t *root; /* disjoint sets of the clusters of both partitions: the regions */
    double *lead;   /* of the trial, in each region */
    int32_t *mixed; /* the labels that take the better of the two in each */
} ms_regions;

void ms_regions_init(ms_regions *regions, const ms_quotient *quotient, ms_pool *pool);
/* Gives `kept` the trial's clusters wherever they score more, and returns whether any did. If the
 * mixture would break a constraint, the better partition is taken whole. */
bool ms_regions_take_better(const ms_regions *regions, ms_cycle *cycle, const ms_quotient *quotient,
                            int32_t *kept, int32_t *trial);

#endif
