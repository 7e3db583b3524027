/* Local moves of single nodes, greedy or at a temperature. */
#include <math.h>

#include "base/context.h"
#include "optimize/multilevel/mover.h"

enum {
    VISITS_PER_CHECK = 1024,
    CACHED_NODES = 20000, /* the rows of a larger quotient outgrow the cache */
    SORTED_SHARE = 32,    /* sorting its queue pays if it holds one node in this many */
    TABLE_HEADROOM = 16   /* clusters that may open before a table is given up */
};

/* Sums are exact to far better than this share of their terms, so every move truly gains. */
static const double ROUNDING = 1e-11;
/* A node whose second choice lies this many temperatures behind its first has frozen. */
static const double FROZEN = 6;

static void tabulate(ms_mover *mover) {
    const ms_quotient *quotient = mover->quotient;
    size_t size = (size_t)quotient->size;
    memset(mover->table, 0, size * (size_t)mover->limit * sizeof *mover->table);
    for (int32_t i = 0; i < quotient->size; i++)
        ms_quotient_add_row(quotient, i, 1, mover->table + size * (size_t)mover->labels[i]);
    mover->tabulated = true;
    mover->work += ms_quotient_work(quotient) / 2;
}

/* Closes the gaps between the labels of a dense quotient, and tabulates them once they are few. */
static void prepare_dense_round(ms_mover *mover) {
    if (mover->limit > mover->clusters && !mover->tabulated) {
        ms_mover before = *mover;
        ms_compact(mover->labels, mover->quotient->size, mover->limit, mover->new_numbers);
        ms_mover_load(mover, mover->quotient, mover->labels, mover->moved);
        mover->gain = before.gain;
        mover->moves = before.moves;
        mover->rounds = before.rounds;
    }
    if (!mover->tabulated && mover->limit <= MS_TABLE_CLUSTERS - TABLE_HEADROOM)
        tabulate(mover);
}

/* Sets the links, and returns how many of `candidates` to look at. */
MS_INLINE int32_t gather(ms_mover *mover, int32_t node, bool dense, int rank) {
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
            /* Try one non-neighbour too, with a link too small to count but not zero. */
            mover->links.touched[count] =
                labels[ms_random_below(&mover->random, mover->quotient->size)];
            ms_links_add(&mover->links, mover->links.touched[count++], 1, rank);
        }
        return count;
    }
    if (mover->tabulated)
        for (int32_t c = 0; c < mover->limit; c++)
            ms_links_slot(&mover->links, c, rank)->link =
                (int64_t)mover->table[(size_t)c * (size_t)arcs.count + (size_t)node];
    else
        for (int32_t j = 0; j < arcs.count; j++)
            ms_links_add(&mover->links, labels[j], arcs.weight[j], rank);
    return mover->limit;
}

/* With sparse masses: completes the candidates, sets their null terms and that of the node's own
 * cluster, and returns how many there are. */
MS_INLINE int32_t gather_nulls(ms_mover *mover, int32_t node, int32_t count, bool dense) {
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

MS_INLINE int32_t open_cluster(ms_mover *mover) {
    int32_t label = mover->vacant[--mover->vacant_count];
    size_t size = (size_t)mover->quotient->size;
    mover->clusters++;
    mover->limit = MS_MAX(mover->limit, label + 1);
    mover->tabulated &= label < MS_TABLE_CLUSTERS;
    if (mover->tabulated)
        memset(mover->table + size * (size_t)label, 0, size * sizeof *mover->table);
    return label;
}

MS_INLINE void relocate(ms_mover *mover, int32_t node, int32_t to, bool dense, int rank) {
    const ms_quotient *quotient = mover->quotient;
    int32_t from = mover->labels[node];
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
    bool repels = quotient->model.repels;
    for (int32_t k = 0; k < arcs.count; k++)
        ms_mover_enqueue(mover, arcs.node[k], (mover->labels[arcs.node[k]] != to) | repels);
    if (rank == MS_SPARSE)
        ms_mover_enqueue_coupled(mover, node, to);
}

MS_INLINE bool may_leave(const ms_mover *mover, int32_t node) {
    const ms_quotient *quotient = mover->quotient;
    if (quotient->pin[node] >= 0)
        return false;
    if (quotient->model.min_size <= 1)
        return true;
    int32_t before = mover->members[mover->labels[node]];
    int32_t after = before - quotient->members[node];
    return after == 0 || after >= quotient->model.min_size || before < quotient->model.min_size;
}

MS_INLINE bool may_open(const ms_mover *mover, int32_t node) {
    const ms_quotient *quotient = mover->quotient;
    return mover->members[mover->labels[node]] > quotient->members[node] &&
           mover->clusters < quotient->model.max_clusters &&
           quotient->members[node] >= quotient->model.min_size;
}

/* With Gumbel noise on each cluster's worth, the largest is a draw from the Boltzmann law. */
MS_INLINE void visit(ms_mover *mover, int32_t node, double temperature, bool hot, bool dense,
                     int rank) {
    if (!may_leave(mover, node))
        return;
    const ms_quotient *quotient = mover->quotient;
    const double *mass = ms_quotient_mass(quotient, node, rank);
    int32_t own = mover->labels[node];
    int32_t count = gather(mover, node, dense, rank);
    if (rank == MS_SPARSE)
        count = gather_nulls(mover, node, count, dense);
    mover->work += MS_NODE_WORK + count + (dense && !mover->tabulated ? quotient->size / 4 : 0);
    double pull[MS_MAX_NULL_RANK] = {0};
    ms_quotient_pull(quotient, mass, rank, pull);
    double own_link = (double)ms_links_take(&mover->links, own, rank);
    double own_null = ms_links_get_null(&mover->links, own, pull, rank);
    double self_null =
        rank == MS_SPARSE ? ms_quotient_null(quotient, node, node) : ms_null_term(pull, mass, rank);
    double staying = own_link - own_null + self_null;
    /* The 2 exceeds the token link of a non-neighbour. */
    double margin = 2 + ROUNDING * (quotient->model.edge + fabs(own_link) + fabs(own_null));

    uint32_t draw = hot ? (uint32_t)ms_random_bits(&mover->random) : 0;
    double to_beat = staying + (hot ? temperature * mover->noise[draw % MS_NOISE_COUNT] : margin);
    double best_other = -INFINITY;
    int32_t best = own;
    uint32_t best_draw = draw;
    for (int32_t k = 0; k < count; k++) {
        int32_t label = dense ? k : mover->links.touched[k];
        double worth = ms_links_take_worth(&mover->links, label, pull, !dense, rank);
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
    double worth = to_beat - (hot ? temperature * mover->noise[best_draw % MS_NOISE_COUNT] : 0);
    if (to_beat < 0 && may_open(mover, node)) {
        best = open_cluster(mover);
        worth = 0;
    }
    if (best != own) {
        mover->gain += 2 * (worth - staying) * quotient->model.unit;
        relocate(mover, node, best, dense, rank);
    }
    if (hot && !dense)
        ms_mover_enqueue(mover, node, best_other > staying - FROZEN * temperature);
}

MS_INLINE int32_t count_queued(const ms_mover *mover) {
    int32_t count = mover->tail - mover->head;
    return count < 0 ? count + mover->quotient->size + 1 : count;
}

MS_INLINE int32_t dequeue(ms_mover *mover) {
    int32_t node = mover->queue[mover->head];
    mover->head = mover->head == mover->quotient->size ? 0 : mover->head + 1;
    mover->queued[node] = false;
    return node;
}

MS_INLINE void visit_queued(ms_mover *mover, int32_t most, double temperature, bool hot, bool dense,
                            int rank) {
    for (int32_t k = 0; k < most; k++)
        visit(mover, dequeue(mover), temperature, hot, dense, rank);
}

MS_INLINE void visit_at_rank(ms_mover *mover, int32_t most, double temperature, int rank) {
    /* A copy on the stack, which no array can alias, lets the compiler keep it in registers. */
    ms_mover local = *mover;
    bool dense = mover->quotient->dense;
    if (temperature > 0 && dense)
        visit_queued(&local, most, temperature, true, true, rank);
    else if (temperature > 0)
        visit_queued(&local, most, temperature, true, false, rank);
    else if (dense)
        visit_queued(&local, most, 0, false, true, rank);
    else
        visit_queued(&local, most, 0, false, false, rank);
    *mover = local;
}

/* Apart from the other ranks, whose loops would otherwise lose registers to its calls. */
__attribute__((noinline)) static void visit_layered(ms_mover *mover, int32_t most,
                                                    double temperature) {
    visit_at_rank(mover, most, temperature, MS_SPARSE);
}

/* Visits `most` queued nodes. */
static void visit_some(ms_mover *mover, int32_t most, double temperature) {
    if (mover->quotient->model.rank == MS_SPARSE)
        visit_layered(mover, most, temperature);
    else
        MS_BY_RANK(mover->quotient, visit_at_rank, mover, most, temperature);
}

/* Reading the rows in order is worth a scan of a large quotient. */
static void sort_queue(ms_mover *mover) {
    int32_t count = 0;
    for (int32_t i = 0; i < mover->quotient->size; i++) {
        mover->queue[count] = i;
        count += mover->queued[i];
    }
    mover->head = 0;
    mover->tail = count;
}

/* A round visits the nodes that are queued when it begins. Where nearly every move would queue
 * nearly every node, it is a full sweep: it queues none, and the next round takes them all. */
static void begin_round(ms_mover *mover) {
    const ms_quotient *quotient = mover->quotient;
    if (quotient->dense)
        prepare_dense_round(mover);
    if (quotient->dense || mover->full_sweep)
        ms_mover_queue_all(mover);
    else if (mover->rounds > 0 && quotient->size > CACHED_NODES &&
             count_queued(mover) > quotient->size / SORTED_SHARE)
        sort_queue(mover);
    mover->full_sweep =
        quotient->dense || (mover->rounds == 0 && mover->clusters == quotient->size);
    mover->round_left = count_queued(mover);
    mover->moves_before_round = mover->moves;
    mover->rounds++;
}

bool ms_mover_is_settled(const ms_mover *mover) {
    return mover->head == mover->tail &&
           !(mover->full_sweep && mover->moves > mover->moves_before_round);
}

static ms_status finish_round(ms_mover *mover, double temperature, ms_context *context) {
    while (mover->round_left > 0) {
        MS_TRY(ms_check_cancelled(context));
        int32_t visits = MS_MIN(mover->round_left, VISITS_PER_CHECK);
        visit_some(mover, visits, temperature);
        mover->round_left -= visits;
    }
    return MS_OK;
}

ms_status ms_mover_settle(ms_mover *mover, int32_t most_rounds, ms_context *context) {
    for (;;) {
        MS_TRY(finish_round(mover, 0, context));
        if (ms_mover_is_settled(mover) || mover->rounds == most_rounds)
            return MS_OK;
        begin_round(mover);
    }
}

static ms_status prepare_noise(ms_mover *mover, ms_context *context) {
    if (mover->noise)
        return MS_OK;
    if (!MS_TAKE(&mover->pool, mover->noise, MS_NOISE_COUNT))
        return MS_FAIL_MEMORY(context);
    ms_random random = ms_random_seeded(0, 0);
    for (int k = 0; k < MS_NOISE_COUNT; k++)
        mover->noise[k] = (float)-log(-log(ms_random_unit(&random)));
    return MS_OK;
}

ms_status ms_mover_anneal(ms_mover *mover, double hot, int32_t sweeps, ms_context *context) {
    MS_TRY(prepare_noise(mover, context));
    for (int32_t sweep = 0; sweep < sweeps; sweep++) {
        begin_round(mover);
        MS_TRY(finish_round(mover, hot * mover->quotient->model.edge * (sweeps - sweep) / sweeps,
                            context));
    }
    begin_round(mover);
    return MS_OK;
}
