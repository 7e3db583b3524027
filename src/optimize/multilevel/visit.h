/* The visit to one node: weighing the clusters around it, and moving it to the best. */
#ifndef MS_OPTIMIZE_MULTILEVEL_VISIT_H
#define MS_OPTIMIZE_MULTILEVEL_VISIT_H

#include "optimize/multilevel/mover.h"

/* Sums are exact to far better than this share of their terms, so every move truly gains. */
static const double MS_ROUNDING = 1e-11;
/* A node whose second choice lies this many temperatures behind its first has frozen. */
static const double MS_FROZEN = 6;

/* The link to a non-neighbour: too small to count, but not zero. */
enum { MS_TOKEN_LINK = 1 };

/* Where non-neighbours can attract, a visit tries the cluster of one node at random too. */
MS_INLINE int32_t ms_draw_stranger(const ms_mover *mover, ms_random *random) {
    return mover->labels[ms_random_below(random, mover->quotient->size)];
}

/* Sets the links, and returns how many clusters to look at. */
MS_INLINE int32_t ms_gather(ms_mover *mover, int32_t node, bool dense, int rank) {
    const int32_t *labels = mover->labels;
    ms_float_row arcs = ms_quotient_row_at_rank(mover->quotient, node, rank);
    if (!dense) {
        int32_t count = rank == MS_SPARSE ? 0 : arcs.count;
        for (int32_t k = 0; k < arcs.count; k++) {
            if (rank == MS_SPARSE) {
                count = ms_links_touch(&mover->links, count, labels[arcs.node[k]],
                                       (int64_t)arcs.weight[k]);
            } else {
                mover->links.touched[k] = labels[arcs.node[k]];
                ms_links_add(&mover->links, mover->links.touched[k], arcs.weight[k], rank);
            }
        }
        if (mover->quotient->model.attracts) {
            mover->links.touched[count] = ms_draw_stranger(mover, &mover->random);
            ms_links_add(&mover->links, mover->links.touched[count++], MS_TOKEN_LINK, rank);
        }
        return count;
    }
    if (mover->tabulated) {
        for (int32_t c = 0; c < mover->limit; c++)
            ms_links_slot(&mover->links, c, rank)->link =
                (int64_t)mover->table[(size_t)c * (size_t)arcs.count + (size_t)node];
    } else {
        arcs.weight = ms_quotient_read_row(mover->quotient, node, mover->lent_row);
        for (int32_t j = 0; j < arcs.count; j++)
            ms_links_add(&mover->links, labels[j], arcs.weight[j], rank);
    }
    return mover->limit;
}

/* With sparse masses: completes the candidates, sets their null terms and that of the node's own
 * cluster, and returns how many there are. */
MS_INLINE int32_t ms_gather_nulls(ms_mover *mover, int32_t node, int32_t count, bool dense) {
    const ms_quotient *quotient = mover->quotient;
    for (int32_t c = 0; dense && c < count; c++)
        mover->links.touched[c] = c;
    if (!dense) {
        count = ms_links_nominate(mover->links, quotient, node, NULL, count);
        mover->work += ms_quotient_row(quotient, node).count;
    }
    mover->links.touched[count] = mover->labels[node];
    mover->work += ms_links_set_nulls(mover->links, quotient, node, count + 1);
    return count;
}

MS_INLINE int32_t ms_open_cluster(ms_mover *mover) {
    int32_t label = mover->vacant[--mover->vacant_count];
    size_t size = (size_t)mover->quotient->size;
    mover->clusters++;
    mover->limit = MS_MAX(mover->limit, label + 1);
    mover->tabulated &= label < MS_TABLE_CLUSTERS;
    if (mover->tabulated)
        memset(mover->table + size * (size_t)label, 0, size * sizeof *mover->table);
    return label;
}

/* `lead` is how much more the new cluster is worth to the node than its own. */
MS_INLINE void ms_relocate(ms_mover *mover, int32_t node, int32_t to, double lead, int rank) {
    const ms_quotient *quotient = mover->quotient;
    int32_t from = mover->labels[node];
    mover->gain += 2 * lead * quotient->model.unit;
    for (int r = 0; r < rank; r++) {
        double mass = ms_quotient_mass(quotient, node, rank)[r];
        ms_links_mass(&mover->links, from, rank)[r] -= mass;
        ms_links_mass(&mover->links, to, rank)[r] += mass;
    }
    if (rank == MS_SPARSE)
        ms_tally_move(mover->links.tally, node, from, to);
    mover->members[to] += quotient->members[node];
    mover->members[from] -= quotient->members[node];
    bool emptied = mover->members[from] == 0;
    mover->vacant[mover->vacant_count] = from;
    mover->vacant_count += emptied;
    mover->clusters -= emptied;
    mover->labels[node] = to;
    mover->moved[node] = true;
    mover->moves++;
}

MS_INLINE bool ms_move_wakes(const ms_mover *mover, int32_t neighbour, int32_t to) {
    return (mover->labels[neighbour] != to) | mover->quotient->model.repels;
}

/* Lets the other nodes know of a move: through the table, or by queuing them. */
MS_INLINE void ms_spread_move(ms_mover *mover, int32_t node, int32_t from, int32_t to, bool dense,
                              int rank) {
    const ms_quotient *quotient = mover->quotient;
    if (dense) {
        if (mover->tabulated) {
            mover->work += quotient->size / MS_DENSE_SPEEDUP;
            ms_quotient_add_row(quotient, node, -1,
                                mover->table + (size_t)quotient->size * (size_t)from);
            ms_quotient_add_row(quotient, node, 1,
                                mover->table + (size_t)quotient->size * (size_t)to);
        }
        return;
    }
    if (mover->full_sweep)
        return;
    ms_float_row arcs = ms_quotient_row_at_rank(quotient, node, rank);
    for (int32_t k = 0; k < arcs.count; k++)
        ms_mover_enqueue(mover, arcs.node[k], ms_move_wakes(mover, arcs.node[k], to));
    if (rank == MS_SPARSE)
        ms_mover_enqueue_coupled(mover, node, to);
}

MS_INLINE bool ms_may_leave(const ms_mover *mover, int32_t node) {
    const ms_quotient *quotient = mover->quotient;
    if (quotient->pin[node] >= 0)
        return false;
    if (quotient->model.min_size <= 1)
        return true;
    int32_t before = mover->members[mover->labels[node]];
    int32_t after = before - quotient->members[node];
    return after == 0 || after >= quotient->model.min_size || before < quotient->model.min_size;
}

MS_INLINE bool ms_may_open(const ms_mover *mover, int32_t node) {
    const ms_quotient *quotient = mover->quotient;
    return mover->members[mover->labels[node]] > quotient->members[node] &&
           mover->clusters < quotient->model.max_clusters &&
           quotient->members[node] >= quotient->model.min_size;
}

/* The node's null term with a cluster. */
MS_INLINE double ms_null_with(const ms_quotient *quotient, const ms_links *links, int32_t node,
                              int32_t slot, int rank) {
    double pull[MS_MAX_NULL_RANK] = {0};
    ms_quotient_pull(quotient, ms_quotient_mass(quotient, node, rank), rank, pull);
    return ms_links_get_null(links, slot, pull, rank);
}

/* What its own cluster is worth to a node, and by how much another must lead. */
typedef struct ms_stay {
    double worth, margin;
} ms_stay;

MS_INLINE ms_stay ms_weigh_staying(const ms_quotient *quotient, const ms_links *links, int32_t node,
                                   int32_t own, double own_link, int rank) {
    const double *mass = ms_quotient_mass(quotient, node, rank);
    double pull[MS_MAX_NULL_RANK] = {0};
    ms_quotient_pull(quotient, mass, rank, pull);
    double own_null = ms_links_get_null(links, own, pull, rank);
    double self_null =
        rank == MS_SPARSE ? ms_quotient_null(quotient, node, node) : ms_null_term(pull, mass, rank);
    return (ms_stay){own_link - own_null + self_null,
                     2 * MS_TOKEN_LINK +
                         MS_ROUNDING * (quotient->model.edge + fabs(own_link) + fabs(own_null))};
}

typedef struct ms_verdict {
    int32_t slot; /* of the best cluster, which may be the node's own */
    double worth; /* of that, if it is another */
    double own_link, staying;
    bool prefers_none; /* the node would be better off alone */
    bool frozen;       /* at a temperature: no other cluster comes near its own */
} ms_verdict;

/* Weighs the clusters whose links are set, and clears those. With Gumbel noise on each one's worth,
 * the largest is a draw from the Boltzmann law. */
MS_INLINE ms_verdict ms_choose_cluster(ms_mover *mover, const ms_links *links, int32_t node,
                                       int32_t own, int32_t count, double temperature, bool hot,
                                       bool dense, int rank) {
    const ms_quotient *quotient = mover->quotient;
    double pull[MS_MAX_NULL_RANK] = {0};
    ms_quotient_pull(quotient, ms_quotient_mass(quotient, node, rank), rank, pull);
    double own_link = (double)ms_links_take(links, own, rank);
    ms_stay stay = ms_weigh_staying(quotient, links, node, own, own_link, rank);
    uint32_t draw = hot ? (uint32_t)ms_random_bits(&mover->random) : 0;
    double to_beat =
        stay.worth + (hot ? temperature * mover->noise[draw % MS_NOISE_COUNT] : stay.margin);
    double best_other = -INFINITY;
    int32_t best = own;
    uint32_t best_draw = draw;
    for (int32_t k = 0; k < count; k++) {
        int32_t label = dense ? k : links->touched[k];
        double worth = ms_links_take_worth(links, label, pull, !dense, rank);
        if (dense && (label == own || mover->members[label] == 0))
            worth = -INFINITY;
        if (hot) {
            best_other = MS_MAX(best_other, worth);
            worth += temperature * mover->noise[++draw % MS_NOISE_COUNT];
            best_draw = (uint32_t)ms_choose(worth > to_beat, (int32_t)draw, (int32_t)best_draw);
        }
        best = ms_choose(worth > to_beat, label, best);
        to_beat = MS_MAX(worth, to_beat);
    }
    return (ms_verdict){.slot = best,
                        .worth = to_beat -
                                 (hot ? temperature * mover->noise[best_draw % MS_NOISE_COUNT] : 0),
                        .own_link = own_link,
                        .staying = stay.worth,
                        .prefers_none = to_beat < 0,
                        .frozen = best_other <= stay.worth - MS_FROZEN * temperature};
}

MS_INLINE void ms_visit(ms_mover *mover, int32_t node, double temperature, bool hot, bool dense,
                        int rank) {
    if (!ms_may_leave(mover, node))
        return;
    int32_t own = mover->labels[node];
    int32_t count = ms_gather(mover, node, dense, rank);
    if (rank == MS_SPARSE)
        count = ms_gather_nulls(mover, node, count, dense);
    mover->work +=
        MS_NODE_WORK + count + (dense && !mover->tabulated ? mover->quotient->size / 4 : 0);
    ms_verdict best =
        ms_choose_cluster(mover, &mover->links, node, own, count, temperature, hot, dense, rank);
    if (best.prefers_none && ms_may_open(mover, node)) {
        best.slot = ms_open_cluster(mover);
        best.worth = 0;
    }
    if (best.slot != own) {
        ms_relocate(mover, node, best.slot, best.worth - best.staying, rank);
        ms_spread_move(mover, node, own, best.slot, dense, rank);
    }
    if (hot && !dense)
        ms_mover_enqueue(mover, node, !best.frozen);
}

#endif
