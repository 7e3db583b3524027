/* Local moves of single nodes, greedy or at a temperature. */
#include <math.h>

#include "base/context.h"
#include "optimize/mover.h"

enum { VISITS_PER_CHECK = 1024, CACHED_NODES = 20000 };

/* Sums are exact to far better than this share of their terms, so every move truly gains. */
static const double ROUNDING = 1e-11;
/* A node whose second choice lies this many temperatures behind its first has frozen. */
static const double FROZEN = 6;

static void tabulate(ms_mover *mover) {
    const ms_level *level = mover->level;
    size_t size = (size_t)level->size;
    memset(mover->table, 0, size * (size_t)mover->limit * sizeof *mover->table);
    for (int32_t i = 0; i < level->size; i++)
        ms_level_add_row(level, i, 1, mover->table + size * (size_t)mover->labels[i]);
    mover->tabulated = true;
    mover->work += ms_level_work(level) / 2;
}

/* Closes the gaps between the labels of a dense level, and tabulates them once they are few. */
static void tidy(ms_mover *mover) {
    if (mover->limit > mover->clusters && !mover->tabulated) {
        ms_mover before = *mover;
        ms_compact(mover->labels, mover->level->size, mover->limit, mover->scratch);
        ms_mover_load(mover, mover->level, mover->labels, mover->moved);
        mover->gain = before.gain;
        mover->moves = before.moves;
        mover->rounds = before.rounds;
    }
    if (!mover->tabulated && mover->limit <= MS_TABLE_CLUSTERS * 3 / 4)
        tabulate(mover);
}

/* Sets the links, and returns how many of `candidates` to look at. */
MS_INLINE int32_t gather(ms_mover *mover, int32_t node, bool dense, int rank) {
    const int32_t *labels = mover->labels;
    ms_arcs arcs = ms_level_arcs(mover->level, node);
    if (!dense) {
        int32_t count = arcs.count;
        for (int32_t k = 0; k < count; k++) {
            mover->touched[k] = labels[arcs.node[k]];
            ms_mover_link(mover, mover->touched[k], arcs.weight[k], rank);
        }
        if (mover->level->model.attracts) {
            /* Try one stranger too, with a link too small to count but not zero. */
            mover->touched[count] = labels[ms_random_below(&mover->random, mover->level->size)];
            ms_mover_link(mover, mover->touched[count++], 1, rank);
        }
        return count;
    }
    if (mover->tabulated)
        for (int32_t c = 0; c < mover->limit; c++)
            ms_mover_slot(mover, c, rank)->link =
                (int64_t)mover->table[(size_t)c * (size_t)arcs.count + (size_t)node];
    else
        for (int32_t j = 0; j < arcs.count; j++)
            ms_mover_link(mover, labels[j], arcs.weight[j], rank);
    return mover->limit;
}

MS_INLINE int32_t open_cluster(ms_mover *mover) {
    int32_t label = mover->vacant[--mover->vacant_count];
    size_t size = (size_t)mover->level->size;
    mover->clusters++;
    mover->limit = MS_MAX(mover->limit, label + 1);
    mover->tabulated &= label < MS_TABLE_CLUSTERS;
    if (mover->tabulated)
        memset(mover->table + size * (size_t)label, 0, size * sizeof *mover->table);
    return label;
}

MS_INLINE void relocate(ms_mover *mover, int32_t node, int32_t to, bool dense, int rank) {
    const ms_level *level = mover->level;
    int32_t from = mover->labels[node];
    for (int r = 0; r < rank; r++) {
        double mass = level->mass[(size_t)node * (size_t)rank + (size_t)r];
        ms_mover_mass(mover, from, rank)[r] -= mass;
        ms_mover_mass(mover, to, rank)[r] += mass;
    }
    mover->members[to] += level->members[node];
    mover->members[from] -= level->members[node];
    bool emptied = mover->members[from] == 0;
    mover->vacant[mover->vacant_count] = from;
    mover->vacant_count += emptied;
    mover->clusters -= emptied;
    mover->labels[node] = to;
    mover->moved[node] = true;
    mover->moves++;
    if (dense) {
        if (mover->tabulated) {
            mover->work += level->size / MS_DENSE_SPEEDUP;
            ms_level_add_row(level, node, -1, mover->table + (size_t)level->size * (size_t)from);
            ms_level_add_row(level, node, 1, mover->table + (size_t)level->size * (size_t)to);
        }
        return;
    }
    if (mover->blind)
        return;
    ms_arcs arcs = ms_level_arcs(level, node);
    bool repels = level->model.repels;
    for (int32_t k = 0; k < arcs.count; k++)
        ms_mover_enqueue(mover, arcs.node[k], (mover->labels[arcs.node[k]] != to) | repels);
}

MS_INLINE bool may_leave(const ms_mover *mover, int32_t node) {
    const ms_level *level = mover->level;
    if (level->pin[node] >= 0)
        return false;
    if (level->model.min_size <= 1)
        return true;
    int32_t before = mover->members[mover->labels[node]];
    int32_t after = before - level->members[node];
    return after == 0 || after >= level->model.min_size || before < level->model.min_size;
}

MS_INLINE bool may_open(const ms_mover *mover, int32_t node) {
    const ms_level *level = mover->level;
    return mover->members[mover->labels[node]] > level->members[node] &&
           mover->clusters < level->model.max_clusters &&
           level->members[node] >= level->model.min_size;
}

/* With Gumbel noise on each cluster's worth, the largest is a draw from the Boltzmann law. */
MS_INLINE void visit(ms_mover *mover, int32_t node, double temperature, bool hot, bool dense,
                     int rank) {
    if (!may_leave(mover, node))
        return;
    const ms_level *level = mover->level;
    const double *mass = level->mass + (size_t)node * (size_t)rank;
    int32_t own = mover->labels[node];
    int32_t count = gather(mover, node, dense, rank);
    mover->work += MS_NODE_WORK + count + (dense && !mover->tabulated ? level->size / 4 : 0);
    double pull[MS_MAX_RANK];
    ms_mover_pull(level, mass, rank, pull);
    double own_link = (double)ms_mover_take_link(mover, own, rank);
    double own_null = ms_mover_null(pull, ms_mover_mass(mover, own, rank), rank);
    double staying = own_link - own_null + ms_mover_null(pull, mass, rank);
    double margin = 2 + ROUNDING * (level->model.edge + fabs(own_link) + fabs(own_null));

    uint32_t draw = hot ? (uint32_t)ms_random_bits(&mover->random) : 0;
    double bar = staying + (hot ? temperature * mover->noise[draw % MS_NOISE_COUNT] : margin);
    double rival = -INFINITY;
    int32_t best = own;
    uint32_t best_draw = draw;
    for (int32_t k = 0; k < count; k++) {
        int32_t label = dense ? k : mover->touched[k];
        double worth = ms_mover_take_worth(mover, label, pull, !dense, rank);
        if (dense && (label == own || mover->members[label] == 0))
            worth = -INFINITY;
        if (hot) {
            rival = MS_MAX(rival, worth);
            worth += temperature * mover->noise[++draw % MS_NOISE_COUNT];
            best_draw = (uint32_t)ms_choose(worth > bar, (int32_t)draw, (int32_t)best_draw);
        }
        best = ms_choose(worth > bar, label, best);
        bar = MS_MAX(worth, bar);
    }
    double worth = bar - (hot ? temperature * mover->noise[best_draw % MS_NOISE_COUNT] : 0);
    if (bar < 0 && may_open(mover, node)) {
        best = open_cluster(mover);
        worth = 0;
    }
    if (best != own) {
        mover->gain += 2 * (worth - staying) * level->model.unit;
        relocate(mover, node, best, dense, rank);
    }
    if (hot && !dense)
        ms_mover_enqueue(mover, node, rival > staying - FROZEN * temperature);
}

MS_INLINE int32_t count_queued(const ms_mover *mover) {
    int32_t count = mover->tail - mover->head;
    return count < 0 ? count + mover->level->size + 1 : count;
}

MS_INLINE int32_t dequeue(ms_mover *mover) {
    int32_t node = mover->queue[mover->head];
    mover->head = mover->head == mover->level->size ? 0 : mover->head + 1;
    mover->queued[node] = false;
    return node;
}

MS_INLINE int visit_queued(ms_mover *mover, int32_t most, double temperature, bool hot, bool dense,
                           int rank) {
    for (int32_t k = 0; k < most; k++)
        visit(mover, dequeue(mover), temperature, hot, dense, rank);
    return rank;
}

/* Visits `most` queued nodes. */
static void visit_some(ms_mover *mover, int32_t most, double temperature) {
    /* A copy on the stack, which no array can alias, lets the compiler keep it in registers. */
    ms_mover local = *mover;
    const ms_level *level = mover->level;
    if (temperature > 0 && level->dense)
        MS_BY_RANK(level, visit_queued, &local, most, temperature, true, true);
    else if (temperature > 0)
        MS_BY_RANK(level, visit_queued, &local, most, temperature, true, false);
    else if (level->dense)
        MS_BY_RANK(level, visit_queued, &local, most, 0, false, true);
    else
        MS_BY_RANK(level, visit_queued, &local, most, 0, false, false);
    *mover = local;
}

/* Reading the rows in order is worth a scan of a large level. */
static void sort_queue(ms_mover *mover) {
    int32_t count = 0;
    for (int32_t i = 0; i < mover->level->size; i++) {
        mover->queue[count] = i;
        count += mover->queued[i];
    }
    mover->head = 0;
    mover->tail = count;
}

/* A round visits the nodes that are queued when it begins. Where nearly every move would queue
 * nearly every node, it is blind: it queues none, and the next round takes them all. */
static void begin_round(ms_mover *mover) {
    const ms_level *level = mover->level;
    if (level->dense)
        tidy(mover);
    if (level->dense || mover->blind)
        ms_mover_queue_all(mover);
    else if (mover->rounds > 0 && level->size > CACHED_NODES &&
             count_queued(mover) > level->size / 32)
        sort_queue(mover);
    mover->blind = level->dense || (mover->rounds == 0 && mover->clusters == level->size);
    mover->round_left = count_queued(mover);
    mover->moves_before_round = mover->moves;
    mover->rounds++;
}

bool ms_mover_is_settled(const ms_mover *mover) {
    return mover->head == mover->tail &&
           !(mover->blind && mover->moves > mover->moves_before_round);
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
        MS_TRY(finish_round(mover, hot * mover->level->model.edge * (sweeps - sweep) / sweeps,
                            context));
    }
    begin_round(mover);
    return MS_OK;
}
