#include "optimize/cycle.h"

#include "base/context.h"

/* Later rounds on the way up mostly move nodes that a coarser level moves in bulk. On a dense
 * level they cost next to nothing. */
enum { ROUNDS_GOING_UP = 3 };

ms_status ms_cycle_init(ms_cycle *cycle, const ms_level *level, ms_context *context) {
    *cycle = (ms_cycle){0};
    return ms_mover_init(&cycle->mover, level, context);
}

void ms_cycle_release(ms_cycle *cycle) {
    ms_pool_release(&cycle->mover.pool);
    for (int depth = 0; depth < MS_MAX_DEPTH; depth++) {
        ms_level_release(&cycle->tiers[depth].contracted);
        ms_pool_release(&cycle->tiers[depth].pool);
    }
}

static ms_status enter_tier(ms_cycle *cycle, int depth, const ms_level *level,
                            ms_context *context) {
    ms_tier *tier = &cycle->tiers[depth];
    if (level->size > tier->room) {
        ms_pool_release(&tier->pool);
        tier->room = 0;
        if (depth > 0)
            MS_TAKE(&tier->pool, tier->labels, level->size);
        MS_TAKE(&tier->pool, tier->groups, level->size);
        MS_TAKE(&tier->pool, tier->moved, level->size);
        if (tier->pool.failed)
            return MS_FAIL_MEMORY(context);
        tier->room = level->size;
    }
    memset(tier->moved, 0, (size_t)level->size * sizeof *tier->moved);
    tier->level = level;
    tier->unsettled = false;
    cycle->depth = depth;
    return MS_OK;
}

ms_status ms_cycle_begin(ms_cycle *cycle, const ms_level *level, int32_t *labels, ms_pass pass,
                         ms_context *context) {
    MS_TRY(enter_tier(cycle, 0, level, context));
    cycle->tiers[0].labels = labels;
    cycle->pass = pass;
    cycle->phase = pass.settled ? MS_REFINE : MS_MOVE;
    cycle->in_phase = false;
    cycle->gain = 0;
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

static ms_status move(ms_cycle *cycle, ms_context *context) {
    ms_tier *tier = &cycle->tiers[cycle->depth];
    if (!cycle->in_phase) {
        ms_mover_load(&cycle->mover, tier->level, tier->labels, tier->moved);
        ms_mover_queue_all(&cycle->mover);
    }
    MS_TRY(settle(cycle, tier->level->dense ? INT32_MAX : ROUNDS_GOING_UP, context));
    tier->unsettled = !ms_mover_is_settled(&cycle->mover);
    bool top = cycle->clusters == tier->level->size || cycle->depth + 1 == MS_MAX_DEPTH;
    cycle->phase = top ? turn_back(cycle) : MS_REFINE;
    return MS_OK;
}

static ms_status refine(ms_cycle *cycle, ms_context *context) {
    ms_tier *tier = &cycle->tiers[cycle->depth];
    int32_t size = tier->level->size;
    cycle->clusters = ms_compact(tier->labels, size, size, cycle->mover.scratch);
    MS_TRY(ms_mover_refine(&cycle->mover, tier->level, tier->labels, tier->groups,
                           &tier->group_count, context));
    /* Where refinement hardly merges anything, the clusters themselves are the groups. */
    if (size - tier->group_count <= (size - cycle->clusters) / 8) {
        memcpy(tier->groups, tier->labels, (size_t)size * sizeof *tier->groups);
        tier->group_count = cycle->clusters;
    }
    cycle->phase = tier->group_count < size ? MS_CONTRACT : turn_back(cycle);
    return MS_OK;
}

static ms_status contract(ms_cycle *cycle, ms_context *context) {
    const ms_tier *tier = &cycle->tiers[cycle->depth];
    ms_tier *above = &cycle->tiers[cycle->depth + 1];
    MS_TRY(ms_mover_contract(&cycle->mover, tier->level, tier->groups, tier->group_count,
                             &above->contracted, context));
    MS_TRY(enter_tier(cycle, cycle->depth + 1, &above->contracted, context));
    for (int32_t i = 0; i < tier->level->size; i++)
        above->labels[tier->groups[i]] = tier->labels[i];
    cycle->phase = MS_MOVE;
    return MS_OK;
}

static void inherit_labels(ms_tier *tier) {
    const ms_tier *above = tier + 1;
    for (int32_t i = 0; i < tier->level->size; i++)
        tier->labels[i] = above->labels[tier->groups[i]];
}

/* If the tier was settled on the way up, only what has moved since needs another look. */
static ms_status begin_descent(ms_cycle *cycle, ms_context *context) {
    const ms_tier *above = &cycle->tiers[cycle->depth];
    ms_tier *tier = &cycle->tiers[--cycle->depth];
    inherit_labels(tier);
    bool *moved_above = cycle->mover.marks;
    for (int32_t i = 0; i < tier->level->size; i++) {
        moved_above[i] = above->moved[tier->groups[i]];
        tier->moved[i] |= moved_above[i];
    }
    ms_mover_load(&cycle->mover, tier->level, tier->labels, tier->moved);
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

ms_status ms_cycle_run(ms_cycle *cycle, const ms_level *level, int32_t *labels, ms_pass pass,
                       ms_context *context) {
    MS_TRY(ms_cycle_begin(cycle, level, labels, pass, context));
    while (cycle->phase != MS_FINISHED)
        MS_TRY(ms_cycle_step(cycle, context));
    return MS_OK;
}
