/* Rounds of local moves, greedy or at a temperature. */
#include "base/context.h"
#include "optimize/multilevel/batch.h"
#include "optimize/multilevel/visit.h"

enum {
    VISITS_PER_CHECK = 1024,
    CACHED_NODES = 20000, /* the rows of a larger quotient outgrow the cache */
    SORTED_SHARE = 32,    /* sorting its queue pays if it holds one node in this many */
    TABLE_HEADROOM = 16   /* clusters that may open before a table is given up */
};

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
        ms_visit(mover, dequeue(mover), temperature, hot, dense, rank);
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
        MS_BY_DENSE_RANK(mover->quotient, visit_at_rank, mover, most, temperature);
}

/* Makes the ring anew from the marks. Reading the rows in order, or in runs, is worth a scan of a
 * large quotient. */
static void rebuild_queue(ms_mover *mover, bool shuffled) {
    int32_t *queue = mover->queue;
    const bool *queued = mover->queued;
    int32_t count = 0;
    if (shuffled)
        ms_quotient_shuffle(mover->quotient, &mover->random, queue);
    for (int32_t i = 0, size = mover->quotient->size; i < size; i++) {
        int32_t node = queue[count] = shuffled ? queue[i] : i;
        count += queued[node];
    }
    mover->head = 0;
    mover->tail = count;
}

/* A round visits the nodes that are queued when it begins. Where nearly every move would queue
 * nearly every node, it is a full sweep: it queues none, and the next round takes them all. */
static void begin_round(ms_mover *mover, bool greedy) {
    const ms_quotient *quotient = mover->quotient;
    if (quotient->dense)
        prepare_dense_round(mover);
    if (quotient->dense || mover->full_sweep)
        ms_mover_queue_all(mover);
    int32_t visits = count_queued(mover);
    mover->in_batches = greedy && ms_batches_pay(quotient, visits);
    bool freshly_shuffled = mover->full_sweep || (mover->rounds == 0 && visits == quotient->size);
    if (mover->in_batches && !freshly_shuffled)
        rebuild_queue(mover, true); /* in order, a batch would be full of neighbours */
    else if (!quotient->dense && !mover->full_sweep && mover->rounds > 0 &&
             quotient->size > CACHED_NODES && visits > quotient->size / SORTED_SHARE)
        rebuild_queue(mover, false);
    mover->full_sweep =
        quotient->dense || (mover->rounds == 0 && mover->clusters == quotient->size);
    mover->round_left = visits;
    mover->moves_before_round = mover->moves;
    mover->rounds++;
}

bool ms_mover_is_settled(const ms_mover *mover) {
    return mover->head == mover->tail &&
           !(mover->full_sweep && mover->moves > mover->moves_before_round);
}

static ms_status finish_round(ms_mover *mover, double temperature, ms_context *context) {
    if (mover->in_batches) {
        MS_TRY(ms_move_in_batches(mover, context));
        rebuild_queue(mover, false);
        mover->in_batches = false;
    }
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
        begin_round(mover, true);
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
        begin_round(mover, false);
        MS_TRY(finish_round(mover, hot * mover->quotient->model.edge * (sweeps - sweep) / sweeps,
                            context));
    }
    begin_round(mover, true);
    return MS_OK;
}
