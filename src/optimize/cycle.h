/* One pass of the Leiden algorithm (Traag, Waltman and van Eck 2019), a phase at a time: move
 * nodes, refine and contract until nothing merges, then move nodes again at each level on the way
 * back down. The score never falls, and constraints that held still hold. */
#ifndef MS_OPTIMIZE_CYCLE_H
#define MS_OPTIMIZE_CYCLE_H

#include "optimize/mover.h"

enum { MS_MAX_DEPTH = 40, MS_SWEEPS_PER_PASS = 8 };

typedef enum ms_phase { MS_MOVE, MS_REFINE, MS_CONTRACT, MS_DESCEND, MS_FINISHED } ms_phase;

/* All zeros is a plain pass. */
typedef struct ms_pass {
    bool settled; /* begin by refining: no single node can gain by a move */
    /* If above 0, each level on the way down is first annealed, and the score may fall. */
    int32_t sweeps;
    double temperature;
} ms_pass;

typedef struct ms_tier {
    const ms_level *level;
    ms_level contracted; /* the level, above the first tier */
    int32_t *labels;
    int32_t *groups, group_count; /* each node's node in the tier above */
    bool *moved;
    bool unsettled; /* its moves were cut short on the way up */
    int32_t room;
    ms_pool pool;
} ms_tier;

typedef struct ms_cycle {
    ms_mover mover;
    ms_tier tiers[MS_MAX_DEPTH];
    int depth;
    ms_phase phase; /* the next one */
    bool in_phase;  /* it was begun, and cancelled */
    double gain;
    int32_t clusters;
    int64_t moves; /* in the latest phase */
    ms_pass pass;
} ms_cycle;

/* Serves this level and all contractions of it. Release it even on failure. */
ms_status ms_cycle_init(ms_cycle *cycle, const ms_level *level, ms_context *context);
void ms_cycle_release(ms_cycle *cycle);

/* Begins a pass that changes `labels` in place. */
ms_status ms_cycle_begin(ms_cycle *cycle, const ms_level *level, int32_t *labels, ms_pass pass,
                         ms_context *context);
/* After a cancellation, call it again to go on. */
ms_status ms_cycle_step(ms_cycle *cycle, ms_context *context);
/* Ends moves that were cancelled where they stand, and returns whether there were any. No step may
 * follow. */
bool ms_cycle_cut_short(ms_cycle *cycle);
/* Brings the caller's labels up to date in the middle of a pass. */
void ms_cycle_project(ms_cycle *cycle);
/* A whole pass. */
ms_status ms_cycle_run(ms_cycle *cycle, const ms_level *level, int32_t *labels, ms_pass pass,
                       ms_context *context);

#endif
