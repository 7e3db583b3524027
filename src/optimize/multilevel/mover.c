/* Loading a partition into a mover, scoring it, and filling the queue. */
#include "optimize/multilevel/mover.h"

#include <math.h>

#include "base/context.h"

ms_status ms_mover_init(ms_mover *mover, const ms_quotient *quotient, ms_context *context) {
    size_t room = (size_t)quotient->size + 1;
    *mover = (ms_mover){0};
    ms_links_init(&mover->links, quotient, &mover->pool);
    MS_TAKE(&mover->pool, mover->unwatched, room);
    MS_TAKE(&mover->pool, mover->members, room);
    MS_TAKE(&mover->pool, mover->vacant, room);
    MS_TAKE(&mover->pool, mover->queue, room);
    MS_TAKE(&mover->pool, mover->queued, room);
    if (quotient->dense || quotient->model.attracts) {
        size_t widest = quotient->dense ? room : MS_MIN(room, MS_WHOLE_ROWS);
        MS_TAKE(&mover->pool, mover->new_numbers, widest);
        MS_TAKE(&mover->pool, mover->table, widest * MS_MIN(room, MS_TABLE_CLUSTERS));
    }
    if (quotient->lender)
        MS_TAKE(&mover->pool, mover->lent_row, room);
    return mover->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

MS_INLINE int add_masses(ms_mover *mover, int rank) {
    const ms_quotient *quotient = mover->quotient;
    if (rank == MS_SPARSE) {
        ms_tally_load(mover->links.tally, &quotient->sparse, mover->labels);
        mover->work += MS_MASS_WORK * (int64_t)ms_masses_count(&quotient->sparse);
    }
    for (int32_t i = 0; i < quotient->size; i++) {
        double *mass = ms_links_mass(&mover->links, mover->labels[i], rank);
        for (int r = 0; r < rank; r++)
            mass[r] += ms_quotient_mass(quotient, i, rank)[r];
        mover->members[mover->labels[i]] += quotient->members[i];
    }
    return rank;
}

void ms_mover_load(ms_mover *mover, const ms_quotient *quotient, int32_t *labels, bool *moved) {
    size_t size = (size_t)quotient->size;
    mover->quotient = quotient;
    mover->labels = labels;
    mover->moved = moved ? moved : mover->unwatched;
    mover->gain = 0;
    mover->moves = 0;
    mover->work += MS_LOAD_WORK + 2 * (int64_t)size;
    mover->rounds = mover->round_left = 0;
    mover->full_sweep = mover->in_batches = false;
    mover->head = mover->tail = 0;
    mover->tabulated = false;
    memset(mover->links.slots, 0,
           size * ms_links_width(quotient->model.rank) * sizeof *mover->links.slots);
    memset(mover->members, 0, size * sizeof *mover->members);
    memset(mover->queued, 0, size * sizeof *mover->queued);
    MS_BY_RANK(quotient, add_masses, mover);
    int32_t vacant = 0;
    for (int32_t c = quotient->size - 1; c >= 0; c--) {
        mover->vacant[vacant] = c;
        vacant += mover->members[c] == 0;
    }
    mover->vacant_count = vacant;
    mover->clusters = quotient->size - vacant;
    for (mover->limit = quotient->size; mover->members[mover->limit - 1] == 0;)
        mover->limit--;
}

MS_VECTORIZED static double weight_within(const ms_mover *mover, int32_t node) {
    const ms_quotient *quotient = mover->quotient;
    const int32_t *labels = mover->labels;
    ms_float_row arcs = ms_quotient_row(quotient, node);
    int32_t own = labels[node];
    if (quotient->dense) {
        arcs.weight = ms_quotient_read_row(quotient, node, mover->lent_row);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int32_t j = 0; j < arcs.count; j++)
            sum += arcs.weight[j] * (float)(labels[j] == own);
        return sum;
    }
    int64_t sum = 0;
    for (int32_t k = 0; k < arcs.count; k++)
        sum += (int64_t)arcs.weight[k] & -(int64_t)(labels[arcs.node[k]] == own);
    return (double)sum;
}

double ms_mover_node_term(const ms_mover *mover, int32_t node) {
    const ms_quotient *quotient = mover->quotient;
    int rank = quotient->model.rank;
    int32_t label = mover->labels[node];
    double pull[MS_MAX_NULL_RANK] = {0};
    ms_quotient_pull(quotient, ms_quotient_mass(quotient, node, rank), rank, pull);
    double null = rank == MS_SPARSE
                      ? ms_links_null(mover->links, quotient, node, label)
                      : ms_null_term(pull, ms_links_mass(&mover->links, label, rank), rank);
    bool alone = mover->members[label] == quotient->members[node];
    return (alone ? 0 : weight_within(mover, node)) - null;
}

double ms_mover_score(const ms_mover *mover) {
    double score = mover->quotient->inside;
    for (int32_t i = 0; i < mover->quotient->size; i++)
        score += ms_mover_node_term(mover, i);
    return score * mover->quotient->model.unit;
}

bool ms_mover_is_feasible(const ms_mover *mover) {
    const ms_model *model = &mover->quotient->model;
    for (int32_t c = 0; model->min_size > 1 && c < mover->limit; c++)
        if (mover->members[c] > 0 && mover->members[c] < model->min_size)
            return false;
    return mover->clusters <= model->max_clusters;
}

void ms_mover_queue_all(ms_mover *mover) {
    int32_t size = mover->quotient->size;
    ms_quotient_shuffle(mover->quotient, &mover->random, mover->queue);
    memset(mover->queued, true, (size_t)size * sizeof *mover->queued);
    mover->head = 0;
    mover->tail = size;
}

void ms_mover_queue_around(ms_mover *mover, const bool *marked) {
    const ms_quotient *quotient = mover->quotient;
    size_t reach = 0;
    for (int32_t i = 0; i < quotient->size; i++)
        if (marked[i])
            reach += 1 + (size_t)ms_quotient_row(quotient, i).count;
    /* Past a quarter of the arcs, visiting every node is about as quick. */
    if (reach > (quotient->dense ? 0 : quotient->start[quotient->size] / 4)) {
        ms_mover_queue_all(mover);
        return;
    }
    for (int32_t i = 0; reach > 0 && i < quotient->size; i++) {
        if (!marked[i])
            continue;
        ms_float_row arcs = ms_quotient_row(quotient, i);
        ms_mover_enqueue(mover, i, true);
        for (int32_t k = 0; k < arcs.count; k++)
            ms_mover_enqueue(mover, arcs.node[k], true);
        ms_mover_enqueue_coupled(mover, i, -1);
    }
}
