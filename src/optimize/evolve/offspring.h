/* Making one new partition for evolve, on one thread. */
#ifndef MS_OPTIMIZE_EVOLVE_OFFSPRING_H
#define MS_OPTIMIZE_EVOLVE_OFFSPRING_H

#include "optimize/evolve/regions.h"
#include "optimize/multilevel/cycle.h"

/* A partition of the finest quotient that meets the constraints. */
typedef struct ms_member {
    int32_t *labels; /* numbered by first appearance, so equal partitions have equal labels */
    int32_t clusters;
    double score;
} ms_member;

/* What to make: a founder if there is no parent, and else the parent improved by the mate. */
typedef struct ms_recipe {
    const int32_t *given;    /* a founder's labels, or NULL to start from nothing */
    const ms_member *parent; /* or NULL */
    const ms_member *mate;   /* NULL stands for a mutation of the parent */
    int32_t sweeps;          /* of annealing, for founders and mutations */
    int32_t effort;          /* the overlays searched add up to this many halves of the graph */
    double spread;           /* the power to which multiples of the resolution are raised */
    uint64_t seed;
} ms_recipe;

/* The memory of one thread. */
typedef struct ms_breeder {
    const ms_quotient *quotient;
    ms_cycle cycle;
    double spread;                 /* the recipe's */
    ms_quotient overlay;           /* one node for each cell in which the two parents agree */
    int32_t *cells;                /* each node's cell */
    int32_t *first, *members;      /* of the parent's clusters, from ms_labels_group */
    int32_t *latest_cell;          /* of each of the mate's clusters, while cells are numbered */
    int32_t *mutant;               /* labels of the finest quotient */
    int32_t *kept, *donor, *trial; /* labels of the overlay: the best, the mate's, a new try */
    ms_regions regions;
    ms_pool pool;
} ms_breeder;

/* Release it even on failure. */
ms_status ms_breeder_init(ms_breeder *breeder, const ms_quotient *quotient, ms_context *context);
void ms_breeder_release(ms_breeder *breeder);

/* Numbers a member's labels, and fills in the rest of it. */
void ms_breeder_assess(ms_breeder *breeder, ms_member *member);
/* A recipe's spread, from a good partition. In a matrix of absolute correlations, clusters are
 * often only a fifth heavier than the null term. At 1.8 times the resolution they would fall apart
 * into single nodes, which tells nothing of their borders, and every move would weigh thousands of
 * clusters. So the multiples shrink with that contrast, once it is below 2. */
double ms_breeder_spread(ms_breeder *breeder, const ms_member *good);
/* Fills `child`, its score last, and counts the effort in `work`, as ms_cycle_work does. */
ms_status ms_breed(ms_breeder *breeder, const ms_recipe *recipe, ms_member *child, int64_t *work,
                   ms_context *context);

#endif
