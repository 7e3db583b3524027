/* Making one new partition for evolve, on one thread. */
#ifndef MS_OPTIMIZE_OFFSPRING_H
#define MS_OPTIMIZE_OFFSPRING_H

#include "optimize/cycle.h"

/* A partition of the first level that meets the constraints. */
typedef struct ms_member {
    int32_t *labels; /* numbered by first appearance, so equal partitions have equal labels */
    int32_t clusters;
    double score;
} ms_member;

/* One thread's scratch space. */
typedef struct ms_breeder {
    const ms_level *level;
    ms_cycle cycle;
    ms_level overlay;
    int32_t *cells; /* each node's node in the overlay */
    int32_t *mate;  /* a second parent made on the spot */
    int32_t *kept, *donor, *trial;
    ms_pool pool;
} ms_breeder;

/* Release it even on failure. */
ms_status ms_breeder_init(ms_breeder *breeder, const ms_level *level, ms_context *context);
void ms_breeder_release(ms_breeder *breeder);

/* These fill `child`, and draw their random numbers from breeder->cycle.mover.random. */

/* A member from nothing, or improved from the given labels. */
ms_status ms_breed_founder(ms_breeder *breeder, const int32_t *labels, ms_member *child,
                           ms_context *context);
/* The parent, improved with what the mate knows. A NULL mate is a mutation of the parent. */
ms_status ms_breed_child(ms_breeder *breeder, const ms_member *parent, const ms_member *mate,
                         ms_member *child, ms_context *context);

#endif
