/* Loading a partition into a mover, scoring it, and filling the queue. */
#include "optimize/mover.h"

#include <math.h>

#include "base/context.h"

ms_status ms_mover_init(ms_mover *mover, const ms_level *level, ms_context *context) {
    size_t room = (size_t)level->size + 2;
    *mover = (ms_mover){0};
    MS_TAKE(&mover->pool, mover->slots, room * (size_t)(level->model.rank + 1));
    MS_TAKE(&mover->pool, mover->touched, room);
    MS_TAKE(&mover->pool, mover->members, room);
    MS_TAKE(&mover->pool, mover->vacant, room);
    MS_TAKE(&mover->pool, mover->queue, room);
    MS_TAKE(&mover->pool, mover->queued, room);
    MS_TAKE(&mover->pool, mover->scratch, room);
    MS_TAKE(&mover->pool, mover->first, room);
    MS_TAKE(&mover->pool, mover->list, room);
    MS_TAKE(&mover->pool, mover->marks, room);
    if (level->dense || level->model.attracts) {
        size_t widest = level->dense ? room : MS_MIN(room, MS_WHOLE_ROWS);
        MS_TAKE(&mover->pool, mover->table, widest * MS_MIN(room, MS_TABLE_CLUSTERS));
    }
    return mover->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

MS_INLINE int add_masses(ms_mover *mover, int rank) {
    const ms_level *level = mover->level;
    for (int32_t i = 0; i < level->size; i++) {
        double *mass = ms_mover_mass(mover, mover->labels[i], rank);
        for (int r = 0; r < rank; r++)
            mass[r] += level->mass[(size_t)i * (size_t)rank + (size_t)r];
        mover->members[mover->labels[i]] += level->members[i];
    }
    return rank;
}

void ms_mover_load(ms_mover *mover, const ms_level *level, int32_t *labels, bool *moved) {
    size_t size = (size_t)level->size;
    mover->level = level;
    mover->labels = labels;
    mover->moved = moved;
    mover->gain = 0;
    mover->moves = 0;
    mover->work += MS_CALL_WORK + 2 * (int64_t)size;
    mover->rounds = mover->round_left = 0;
    mover->blind = false;
    mover->head = mover->tail = 0;
    mover->tabulated = false;
    memset(mover->slots, 0, size * (size_t)(level->model.rank + 1) * sizeof *mover->slots);
    memset(mover->members, 0, size * sizeof *mover->members);
    memset(mover->queued, 0, size * sizeof *mover->queued);
    MS_BY_RANK(level, add_masses, mover);
    int32_t vacant = 0;
    for (int32_t c = level->size - 1; c >= 0; c--) {
        mover->vacant[vacant] = c;
        vacant += mover->members[c] == 0;
    }
    mover->vacant_count = vacant;
    mover->clusters = level->size - vacant;
    for (mover->limit = level->size; mover->members[mover->limit - 1] == 0;)
        mover->limit--;
}

MS_VECTORIZED static double weight_within(const ms_level *level, const int32_t *labels,
                                          int32_t node) {
    ms_arcs arcs = ms_level_arcs(level, node);
    int32_t own = labels[node];
    if (level->dense) {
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
    const ms_level *level = mover->level;
    int rank = level->model.rank;
    int32_t label = mover->labels[node];
    double pull[MS_MAX_RANK] = {0};
    ms_mover_pull(level, level->mass + (size_t)node * (size_t)rank, rank, pull);
    double null = ms_mover_null(pull, ms_mover_mass(mover, label, rank), rank);
    bool alone = mover->members[label] == level->members[node];
    return (alone ? 0 : weight_within(level, mover->labels, node)) - null;
}

double ms_mover_score(const ms_mover *mover) {
    double score = mover->level->inside;
    for (int32_t i = 0; i < mover->level->size; i++)
        score += ms_mover_node_term(mover, i);
    return score * mover->level->model.unit;
}

bool ms_mover_is_feasible(const ms_mover *mover) {
    const ms_model *model = &mover->level->model;
    for (int32_t c = 0; model->min_size > 1 && c < mover->limit; c++)
        if (mover->members[c] > 0 && mover->members[c] < model->min_size)
            return false;
    return mover->clusters <= model->max_clusters;
}

void ms_mover_shuffle(ms_mover *mover, int32_t size, int32_t *order) {
    /* Runs keep reads of the rows in sequence, which matters once they outgrow the cache. */
    int32_t run = MS_MIN(size / 512 + 1, 64);
    int32_t runs = (size - 1) / run + 1;
    int32_t *starts = run == 1 ? order : mover->scratch;
    for (int32_t k = 0; k < runs; k++)
        starts[k] = k * run;
    ms_random_shuffle(&mover->random, starts, runs);
    for (int32_t k = 0; run > 1 && k < runs; k++) {
        int32_t count = MS_MIN(run, size - starts[k]);
        int32_t turn = ms_random_below(&mover->random, count);
        for (int32_t i = 0; i < count; i++)
            *order++ = starts[k] + (i + turn < count ? i + turn : i + turn - count);
    }
}

void ms_mover_queue_all(ms_mover *mover) {
    int32_t size = mover->level->size;
    ms_mover_shuffle(mover, size, mover->queue);
    memset(mover->queued, true, (size_t)size * sizeof *mover->queued);
    mover->head = 0;
    mover->tail = size;
}

void ms_mover_queue_around(ms_mover *mover, const bool *marked) {
    const ms_level *level = mover->level;
    size_t reach = 0;
    for (int32_t i = 0; i < level->size; i++)
        if (marked[i])
            reach += 1 + (size_t)ms_level_arcs(level, i).count;
    if (reach > (level->dense ? 0 : level->start[level->size] / 4)) {
        ms_mover_queue_all(mover);
        return;
    }
    for (int32_t i = 0; reach > 0 && i < level->size; i++) {
        if (!marked[i])
            continue;
        ms_arcs arcs = ms_level_arcs(level, i);
        ms_mover_enqueue(mover, i, true);
        for (int32_t k = 0; k < arcs.count; k++)
            ms_mover_enqueue(mover, arcs.node[k], true);
    }
}
