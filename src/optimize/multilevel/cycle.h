/* One pass of the Leiden algorithm (Traag, Waltman and van Eck 2019), a phase at a time: move
 * nodes, refine and contract until nothing merges, then move nodes again at each quotient on the
 * way back down. The score never falls, and constraints that held still hold. */
#ifndef MS_OPTIMIZE_MULTILEVEL_CYCLE_H
#define MS_OPTIMIZE_MULTILEVEL_CYCLE_H

#include "optimize/multilevel/contract.h"
#include "optimize/multilevel/mover.h"
#include "optimize/multilevel/parts.h"
#include "optimize/multilevel/refine.h"

enum { MS_MAX_DEPTH = 40, MS_SWEEPS_PER_PASS = 8 /* its usual work, in sweeps of the finest */ };

typedef enum ms_phase { MS_MOVE, MS_REFINE, MS_CONTRACT, MS_DESCEND, MS_FINISHED } ms_phase;

/* All zeros is a plain pass. */
typedef struct ms_pass {
    bool settled;      /* begin by refining: no single node can gain by a move */
    bool from_nothing; /* the nodes begin apart, and another pass follows, so it may turn back early
                        */
    bool grouped;      /* begin by contracting the clusters as they are */
    /* If above 0, each quotient on the way down is first annealed, and the score may fall. */
    int32_t sweeps;
    double temperature;
} ms_pass;

/* One quotient of the hierarchy, with its partition. */
typedef struct ms_tier {
    const ms_quotient *quotient;
    ms_quotient contracted; /* the quotient, above the first tier */
    int32_t *labels;
    int32_t *groups, group_count; /* each node's node in the tier above */
    bool *moved;
    bool unsettled; /* its moves were cut short on the way up */
    int32_t room;
    ms_pool pool;
} ms_tier;

/* All that one thread needs. Each phase has its own memory; the mover holds the random numbers. */
typedef struct ms_cycle {
    ms_mover mover;
    ms_refiner refiner;
    ms_contractor contractor;
    ms_part_finder part_finder;
    int32_t *new_numbers; /* for ms_cycle_compact */
    int32_t *parts;       /* for ms_cycle_connect */
    bool *moved_above;    /* going down: the node's group has moved */
    ms_pool pool;

    ms_tier tiers[MS_MAX_DEPTH];
    int depth;
    ms_phase phase; /* the next one */
    bool in_phase;  /* it was begun, and cancelled */
    double gain;
    int32_t clusters;
    int64_t moves; /* in the latest phase */
    ms_pass pass;
} ms_cycle;

/* Serves this quotient and all contractions of it. Release it even on failure. */
ms_status ms_cycle_init(ms_cycle *cycle, const ms_quotient *quotient, ms_context *context);
void ms_cycle_release(ms_cycle *cycle);

/* The work of all phases since the cycle was made, as ms_quotient_work counts it. */
int64_t ms_cycle_work(const ms_cycle *cycle);
/* ms_compact, for a limit of up to twice the size of the finest quotient. */
int32_t ms_cycle_compact(ms_cycle *cycle, int32_t *labels, int32_t count, int32_t limit);
/* As ms_connect_clusters, for labels of the finest quotient. */
ms_status ms_cycle_connect(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                           bool *split, ms_context *context);

/* Begins a pass that changes `labels` in place. */
ms_status ms_cycle_begin(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                         ms_pass pass, ms_context *context);
/* After a cancellation, call it again to go on. */
ms_status ms_cycle_step(ms_cycle *cycle, ms_context *context);
/* Ends moves that were cancelled where they stand, and returns whether there were any. No step may
 * follow. */
bool ms_cycle_cut_short(ms_cycle *cycle);
/* Brings the caller's labels up to date in the middle of a pass. */
void ms_cycle_project(ms_cycle *cycle);
/* A whole pass. */
ms_status ms_cycle_run(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels, ms_pass pass,
                       ms_context *context);

#endif
