/* Local moves: a partition of one quotient, whose nodes move one at a time, greedily or at a
 * temperature. */
#ifndef MS_OPTIMIZE_MULTILEVEL_MOVER_H
#define MS_OPTIMIZE_MULTILEVEL_MOVER_H

#include "optimize/multilevel/links.h"

enum {
    MS_TABLE_CLUSTERS = 64, /* the most that a dense quotient's table holds */
    MS_NOISE_COUNT = 1024,
    MS_LOAD_WORK = 50 /* the fixed part of loading a partition */
};

typedef struct ms_mover {
    ms_random random;
    int64_t work; /* as ms_quotient_work counts it */

    const ms_quotient *quotient;
    int32_t *labels; /* the caller's, each below the quotient's size */
    bool *moved;     /* set for each node that moves: the caller's, or else `unwatched` */
    bool *unwatched;
    double gain; /* in score, since the labels were loaded */
    int64_t moves;

    int32_t clusters;
    int32_t limit; /* above every label */
    ms_links links;
    int32_t *members; /* of each cluster, as the graph's nodes */
    int32_t *vacant, vacant_count;

    int32_t *queue; /* a ring, one longer than the quotient */
    int32_t head, tail;
    bool *queued;
    int32_t rounds, round_left;
    bool full_sweep; /* moves in this round queue no neighbours, and the next visits every node */
    bool in_batches; /* this round is: see batch.h */
    int64_t moves_before_round;

    /* On a dense quotient with few clusters, table[c × size + i] is the weight from node i into
     * cluster c, for c below `limit`. */
    double *table;
    bool tabulated;
    int32_t *new_numbers; /* of the labels, while the gaps between them are closed for the table */

    float *noise;    /* Gumbel draws, for annealing */
    float *lent_row; /* room for one, if the quotient has a lender */
    ms_pool pool;
} ms_mover;

/* Makes room for this quotient and all contractions of it. Release the pool even on failure. */
ms_status ms_mover_init(ms_mover *mover, const ms_quotient *quotient, ms_context *context);
/* Takes up a partition, with nothing queued. `moved` may be NULL. */
void ms_mover_load(ms_mover *mover, const ms_quotient *quotient, int32_t *labels, bool *moved);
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
 * rounds since loading are used up. A move never breaks a constraint that held. After a
 * cancellation, call it again to go on. */
ms_status ms_mover_settle(ms_mover *mover, int32_t most_rounds, ms_context *context);
bool ms_mover_is_settled(const ms_mover *mover);
/* Sweeps the queue with heat-bath moves while the temperature, in typical edges, falls from
 * `hot` towards 0. Nodes that are firmly placed drop out. Leaves the rest queued. */
ms_status ms_mover_anneal(ms_mover *mover, double hot, int32_t sweeps, ms_context *context);

/* Queues the node if it is wanted and not yet there, without a branch. */
MS_INLINE void ms_mover_enqueue(ms_mover *mover, int32_t node, bool wanted) {
    bool added = wanted & !mover->queued[node];
    mover->queue[mover->tail] = node;
    mover->queued[node] |= wanted;
    mover->tail += added;
    if (mover->tail > mover->quotient->size)
        mover->tail = 0;
}

/* Queues the nodes that unordered layers couple to this one, unless they are in `cluster`. */
MS_INLINE void ms_mover_enqueue_coupled(ms_mover *mover, int32_t node, int32_t cluster) {
    const ms_masses *masses = &mover->quotient->sparse;
    ms_mass_list ties = ms_quotient_ties(mover->quotient, node);
    for (const ms_mass *tie = ties.begin; tie < ties.end; tie++) {
        const size_t *first = masses->first_holder + tie->dimension;
        if (first[1] - first[0] > MS_MANY_COPIES)
            continue;
        for (size_t k = first[0]; k < first[1]; k++)
            ms_mover_enqueue(mover, masses->holders[k],
                             mover->labels[masses->holders[k]] != cluster);
    }
}

#endif
