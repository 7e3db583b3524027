#include "optimize/multilevel/cycle.h"

#include "base/context.h"
#include "optimize/connect.h"

/* Later rounds on the way up mostly move nodes that a coarser quotient moves in bulk. On a dense
 * quotient they cost next to nothing. */
enum { ROUNDS_GOING_UP = 3 };
/* Refinement has stalled if it makes at most one in this many of the mergers that the moves made.
 */
enum { STALLED_SHARE = 8 };
/* Moves have found whole clusters if these average so many nodes. */
enum { AVALANCHE = 16 };

ms_status ms_cycle_init(ms_cycle *cycle, const ms_quotient *quotient, ms_context *context) {
    *cycle = (ms_cycle){0};
    ms_refiner_init(&cycle->refiner, quotient, &cycle->pool);
    ms_contractor_init(&cycle->contractor, quotient, &cycle->pool);
    ms_part_finder_init(&cycle->part_finder, quotient, &cycle->pool);
    MS_TAKE(&cycle->pool, cycle->new_numbers, 2 * (size_t)quotient->size);
    MS_TAKE(&cycle->pool, cycle->parts, quotient->size);
    MS_TAKE(&cycle->pool, cycle->moved_above, quotient->size);
    if (cycle->pool.failed)
        return MS_FAIL_MEMORY(context);
    return ms_mover_init(&cycle->mover, quotient, context);
}

void ms_cycle_release(ms_cycle *cycle) {
    ms_pool_release(&cycle->mover.pool);
    ms_pool_release(&cycle->pool);
    for (int depth = 0; depth < MS_MAX_DEPTH; depth++) {
        ms_quotient_release(&cycle->tiers[depth].contracted);
        ms_pool_release(&cycle->tiers[depth].pool);
    }
}

int64_t ms_cycle_work(const ms_cycle *cycle) {
    return cycle->mover.work + cycle->refiner.work + cycle->contractor.work +
           cycle->part_finder.work;
}

int32_t ms_cycle_compact(ms_cycle *cycle, int32_t *labels, int32_t count, int32_t limit) {
    return ms_compact(labels, count, limit, cycle->new_numbers);
}

ms_status ms_cycle_connect(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                           bool *split, ms_context *context) {
    const ms_model *model = &quotient->model;
    *split = false;
    if (model->repels)
        return MS_OK;
    int32_t clusters = ms_cycle_compact(cycle, labels, quotient->size, quotient->size);
    int32_t parts = 0;
    MS_TRY(ms_find_parts(&cycle->part_finder, quotient, labels, clusters, cycle->parts, &parts,
                         context));
    if (parts == clusters)
        return MS_OK;
    return ms_detach_parts(labels, cycle->parts, quotient->size, model->max_clusters,
                           model->min_size, split, context);
}

static ms_status enter_tier(ms_cycle *cycle, int depth, const ms_quotient *quotient,
                            ms_context *context) {
    ms_tier *tier = &cycle->tiers[depth];
    if (quotient->size > tier->room) {
        ms_pool_release(&tier->pool);
        tier->room = 0;
        if (depth > 0)
            MS_TAKE(&tier->pool, tier->labels, quotient->size);
        MS_TAKE(&tier->pool, tier->groups, quotient->size);
        MS_TAKE(&tier->pool, tier->moved, quotient->size);
        if (tier->pool.failed)
            return MS_FAIL_MEMORY(context);
        tier->room = quotient->size;
    }
    memset(tier->moved, 0, (size_t)quotient->size * sizeof *tier->moved);
    tier->quotient = quotient;
    tier->unsettled = false;
    cycle->depth = depth;
    return MS_OK;
}

ms_status ms_cycle_begin(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                         ms_pass pass, ms_context *context) {
    MS_TRY(enter_tier(cycle, 0, quotient, context));
    cycle->tiers[0].labels = labels;
    cycle->pass = pass;
    cycle->phase = pass.settled ? MS_REFINE : MS_MOVE;
    cycle->in_phase = false;
    cycle->gain = 0;
    if (pass.grouped) {
        ms_tier *tier = &cycle->tiers[0];
        tier->group_count = cycle->clusters =
            ms_cycle_compact(cycle, labels, quotient->size, quotient->size);
        memcpy(tier->groups, labels, (size_t)quotient->size * sizeof *labels);
        tier->unsettled = true;
        cycle->phase = MS_CONTRACT;
    }
    return MS_OK;
}

static void end_moves(ms_cycle *cycle) {
    cycle->in_phase = false;
    cycle->gain += cycle->mover.gain;
    cycle->moves = cycle->mover.moves;
    cycle->clusters = cycle->mover.clusters;
}

static ms_status settle(ms_cycle *cycle, int32_t most_rounds, ms_context *context) {
    cycle->in_phase = true;
    MS_TRY(ms_mover_settle(&cycle->mover, most_rounds, context));
    end_moves(cycle);
    return MS_OK;
}

bool ms_cycle_cut_short(ms_cycle *cycle) {
    if (!cycle->in_phase)
        return false;
    end_moves(cycle);
    return true;
}

static ms_phase turn_back(const ms_cycle *cycle) {
    return cycle->depth > 0 ? MS_DESCEND : MS_FINISHED;
}

/* In a large graph with few triangles, single nodes only pair off, many of them wrongly, and the
 * clusters appear all at once on the next tier. Going higher would merge clusters for the sake of
 * the wrong pairs, so it is quicker and better to go down and part those first. */
static bool was_grouped_blindly(const ms_cycle *cycle) {
    const ms_quotient *quotient = cycle->tiers[cycle->depth].quotient;
    double gain_below = cycle->gain - cycle->mover.gain;
    return cycle->depth > 0 && ms_quotient_is_large(quotient) && cycle->mover.gain > gain_below &&
           cycle->clusters <= quotient->size / AVALANCHE;
}

static ms_status move(ms_cycle *cycle, ms_context *context) {
    ms_tier *tier = &cycle->tiers[cycle->depth];
    if (!cycle->in_phase) {
        ms_mover_load(&cycle->mover, tier->quotient, tier->labels, tier->moved);
        ms_mover_queue_all(&cycle->mover);
    }
    MS_TRY(settle(cycle, tier->quotient->dense ? INT32_MAX : ROUNDS_GOING_UP, context));
    tier->unsettled = !ms_mover_is_settled(&cycle->mover);
    bool top = cycle->clusters == tier->quotient->size || cycle->depth + 1 == MS_MAX_DEPTH ||
               (cycle->pass.from_nothing && was_grouped_blindly(cycle));
    cycle->phase = top ? turn_back(cycle) : MS_REFINE;
    return MS_OK;
}

static ms_status refine(ms_cycle *cycle, ms_context *context) {
    ms_tier *tier = &cycle->tiers[cycle->depth];
    int32_t size = tier->quotient->size;
    cycle->clusters = ms_cycle_compact(cycle, tier->labels, size, size);
    MS_TRY(ms_refine(&cycle->refiner, tier->quotient, tier->labels, cycle->clusters,
                     &cycle->mover.random, tier->groups, &tier->group_count, context));
    /* Where refinement hardly merges anything, the clusters themselves are the groups. */
    if (size - tier->group_count <= (size - cycle->clusters) / STALLED_SHARE) {
        memcpy(tier->groups, tier->labels, (size_t)size * sizeof *tier->groups);
        tier->group_count = cycle->clusters;
    }
    cycle->phase = tier->group_count < size ? MS_CONTRACT : turn_back(cycle);
    return MS_OK;
}

static ms_status contract(ms_cycle *cycle, ms_context *context) {
    const ms_tier *tier = &cycle->tiers[cycle->depth];
    ms_tier *above = &cycle->tiers[cycle->depth + 1];
    MS_TRY(ms_contract(&cycle->contractor, tier->quotient, tier->groups, tier->group_count,
                       &above->contracted, context));
    MS_TRY(enter_tier(cycle, cycle->depth + 1, &above->contracted, context));
    for (int32_t i = 0; i < tier->quotient->size; i++)
        above->labels[tier->groups[i]] = tier->labels[i];
    cycle->phase = MS_MOVE;
    return MS_OK;
}

static void inherit_labels(ms_tier *tier) {
    const ms_tier *above = tier + 1;
    for (int32_t i = 0; i < tier->quotient->size; i++)
        tier->labels[i] = above->labels[tier->groups[i]];
}

/* If the tier was settled on the way up, only what has moved since needs another look. */
static ms_status begin_descent(ms_cycle *cycle, ms_context *context) {
    const ms_tier *above = &cycle->tiers[cycle->depth];
    ms_tier *tier = &cycle->tiers[--cycle->depth];
    inherit_labels(tier);
    bool *moved_above = cycle->moved_above;
    for (int32_t i = 0; i < tier->quotient->size; i++) {
        moved_above[i] = above->moved[tier->groups[i]];
        tier->moved[i] |= moved_above[i];
    }
    ms_mover_load(&cycle->mover, tier->quotient, tier->labels, tier->moved);
    if (cycle->pass.sweeps == 0 && !tier->unsettled) {
        ms_mover_queue_around(&cycle->mover, moved_above);
        return MS_OK;
    }
    ms_mover_queue_all(&cycle->mover);
    if (cycle->pass.sweeps == 0)
        return MS_OK;
    return ms_mover_anneal(&cycle->mover, cycle->pass.temperature, cycle->pass.sweeps, context);
}

ms_status ms_cycle_step(ms_cycle *cycle, ms_context *context) {
    cycle->moves = 0;
    switch (cycle->phase) {
    case MS_MOVE:
        return move(cycle, context);
    case MS_REFINE:
        return refine(cycle, context);
    case MS_CONTRACT:
        return contract(cycle, context);
    case MS_DESCEND:
        if (!cycle->in_phase)
            MS_TRY(begin_descent(cycle, context));
        MS_TRY(settle(cycle, INT32_MAX, context));
        cycle->phase = turn_back(cycle);
        return MS_OK;
    default:
        return MS_DONE;
    }
}

void ms_cycle_project(ms_cycle *cycle) {
    for (int depth = cycle->depth - 1; depth >= 0; depth--)
        inherit_labels(&cycle->tiers[depth]);
}

ms_status ms_cycle_run(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels, ms_pass pass,
                       ms_context *context) {
    MS_TRY(ms_cycle_begin(cycle, quotient, labels, pass, context));
    while (cycle->phase != MS_FINISHED)
        MS_TRY(ms_cycle_step(cycle, context));
    return MS_OK;
}
