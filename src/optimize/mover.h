/* A partition of one level, and everything done to it there: local moves, annealing, refinement
 * and contraction. They share one flat table that sums a node's weight into each cluster. */
#ifndef MS_OPTIMIZE_MOVER_H
#define MS_OPTIMIZE_MOVER_H

#include "base/numeric.h"
#include "optimize/level.h"

enum { MS_TABLE_CLUSTERS = 64, MS_NOISE_COUNT = 1024, MS_CALL_WORK = 50 };

typedef union ms_slot {
    int64_t link;
    double mass;
} ms_slot;

typedef struct ms_mover {
    ms_random random;

    const ms_level *level;
    int32_t *labels; /* the caller's, each below the level's size */
    bool *moved;     /* the caller's: set for each node that moves */
    int32_t clusters;
    double gain; /* in score, since the labels were loaded */
    int64_t moves;
    int64_t work; /* as ms_level_work counts it; only the caller resets it */

    /* For each cluster, side by side for the cache: a link, which is zero between uses, and then
     * its mass. */
    ms_slot *slots;
    int32_t *touched; /* the clusters whose link is in use */
    int32_t *members; /* of each cluster, as the graph's nodes */
    int32_t *vacant, vacant_count;

    int32_t *queue; /* a ring, one longer than the level */
    int32_t head, tail;
    bool *queued;
    int32_t rounds, round_left;
    bool blind; /* moves in this round queue no neighbours */
    int64_t moves_before_round;

    /* On a dense level with few clusters, table[c × size + i] is the weight from node i into
     * cluster c, for c below `limit`. */
    double *table;
    bool tabulated;
    int32_t limit; /* above every label */

    float *noise;     /* Gumbel draws, for annealing */
    int32_t *scratch; /* for any one call, as are the next two */
    int32_t *first, *list;
    bool *marks; /* for the caller */
    ms_pool pool;
} ms_mover;

/* Makes room for this level and all contractions of it. Release the pool even on failure. */
ms_status ms_mover_init(ms_mover *mover, const ms_level *level, ms_context *context);
/* Takes up a partition, with nothing queued. */
void ms_mover_load(ms_mover *mover, const ms_level *level, int32_t *labels, bool *moved);
/* The score of the loaded partition, from scratch. */
double ms_mover_score(const ms_mover *mover);
/* A node's part of that score, in weight, without what is hidden inside the node. */
double ms_mover_node_term(const ms_mover *mover, int32_t node);
/* Whether the loaded partition has few enough clusters, each large enough. */
bool ms_mover_is_feasible(const ms_mover *mover);

/* Queues every node, in random order. */
void ms_mover_queue_all(ms_mover *mover);
/* Queues the marked nodes and their neighbours. */
void ms_mover_queue_around(ms_mover *mover, const bool *marked);
/* Moves queued nodes to their best clusters, queuing their neighbours, until none is left or the
 * rounds since loading are used up. A move
 * never breaks a constraint that held. After a cancellation, call it again to go on. */
ms_status ms_mover_settle(ms_mover *mover, int32_t most_rounds, ms_context *context);
bool ms_mover_is_settled(const ms_mover *mover);
/* Sweeps the queue with heat-bath moves while the temperature, in typical edges, falls from
 * `hot` towards 0. Nodes that are firmly placed drop out. Leaves the rest queued. */
ms_status ms_mover_anneal(ms_mover *mover, double hot, int32_t sweeps, ms_context *context);

/* The next four leave no partition loaded. Groups are numbered from 0. */

/* As ms_connect_clusters, for labels of the first level. */
ms_status ms_mover_connect(ms_mover *mover, const ms_level *level, int32_t *labels, bool *split,
                           ms_context *context);
/* Numbers the connected parts of the clusters, and returns their count. Nodes pinned alike stay in
 * one part. The two arrays may be the same. */
int32_t ms_mover_find_parts(ms_mover *mover, const ms_level *level, const int32_t *labels,
                            int32_t *parts);
/* Leiden's refinement: splits each cluster into connected groups that are worth keeping whole.
 * After a cancellation, another call gives what this one would have. */
ms_status ms_mover_refine(ms_mover *mover, const ms_level *level, const int32_t *labels,
                          int32_t *groups, int32_t *count, ms_context *context);
/* Builds the level whose nodes are the groups, none of which may mix pins. */
ms_status ms_mover_contract(ms_mover *mover, const ms_level *level, const int32_t *groups,
                            int32_t count, ms_level *coarse, ms_context *context);

/* For the files that implement the above. */

MS_INLINE ms_slot *ms_mover_slot(const ms_mover *mover, int32_t label, int rank) {
    return mover->slots + (size_t)label * (size_t)(rank + 1);
}

/* Integers, because a run of arcs into one cluster waits on each addition in turn. */
MS_INLINE void ms_mover_link(const ms_mover *mover, int32_t label, float weight, int rank) {
    ms_mover_slot(mover, label, rank)->link += (int64_t)weight;
}

MS_INLINE int64_t ms_mover_take_link(const ms_mover *mover, int32_t label, int rank) {
    int64_t link = ms_mover_slot(mover, label, rank)->link;
    ms_mover_slot(mover, label, rank)->link = 0;
    return link;
}

MS_INLINE double *ms_mover_mass(const ms_mover *mover, int32_t label, int rank) {
    return &ms_mover_slot(mover, label, rank)[1].mass;
}

/* Queues the node if it is wanted and not yet there, without a branch. */
MS_INLINE void ms_mover_enqueue(ms_mover *mover, int32_t node, bool wanted) {
    bool added = wanted & !mover->queued[node];
    mover->queue[mover->tail] = node;
    mover->queued[node] |= wanted;
    mover->tail += added;
    if (mover->tail > mover->level->size)
        mover->tail = 0;
}

MS_INLINE void ms_mover_pull(const ms_level *level, const double *mass, int rank, double *pull) {
    for (int r = 0; r < rank; r++) {
        pull[r] = level->model.coupling[r][0] * mass[0];
        for (int s = 1; s < rank; s++)
            pull[r] += level->model.coupling[r][s] * mass[s];
    }
}

MS_INLINE double ms_mover_null(const double *pull, const double *mass, int rank) {
    double sum = pull[0] * mass[0];
    for (int r = 1; r < rank; r++)
        sum += pull[r] * mass[r];
    return sum;
}

/* A cluster's worth to a node is its link less the null term. This also clears the link.
 *
 * `touched` lists a cluster once for every arc into it: testing for repeats while summing would
 * make each store wait for a load, which costs more than meeting a cleared link here. */
MS_INLINE double ms_mover_take_worth(const ms_mover *mover, int32_t label, const double *pull,
                                     bool repeats, int rank) {
    int64_t link = ms_mover_take_link(mover, label, rank);
    if (repeats)
        link |= INT64_MIN * (link == 0);
    return (double)link - ms_mover_null(pull, ms_mover_mass(mover, label, rank), rank);
}

/* Calls `function` with the level's rank as a constant last argument. */
#define MS_BY_RANK(level, function, ...)                                                           \
    ((level)->model.rank == 1   ? function(__VA_ARGS__, 1)                                         \
     : (level)->model.rank == 2 ? function(__VA_ARGS__, 2)                                         \
                                : function(__VA_ARGS__, MS_MAX_RANK))

/* Fills `order` with the level's nodes at random, but in runs of near ones on a large level. */
void ms_mover_shuffle(ms_mover *mover, int32_t size, int32_t *order);

#endif
