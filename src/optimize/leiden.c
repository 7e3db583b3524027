/* Two passes of the Leiden algorithm, and then a check that every cluster is connected. */
#include "base/context.h"
#include "optimize/constrain.h"
#include "optimize/cycle.h"

enum { PASSES = 2 };

typedef struct leiden {
    ms_level level;
    ms_cycle cycle;
    int32_t *labels;
    double score; /* before this pass */
    bool feasible;
    int passes; /* finished */
} leiden;

static void release(void *state) {
    leiden *self = state;
    ms_cycle_release(&self->cycle);
    ms_level_release(&self->level);
}

static void publish(const leiden *self, ms_search *search) {
    search->step.score = self->score + self->cycle.gain;
    search->step.clusters = self->cycle.clusters;
    ms_level_publish(search, self->labels);
    if (self->feasible)
        ms_search_offer(search, search->step.score);
}

/* Scores the labels that the mover has loaded, and begins a pass from them. */
static ms_status begin_afresh(leiden *self, ms_search *search, ms_context *context) {
    self->feasible = ms_constrain_offer(search, &self->cycle.mover);
    self->score = search->step.score;
    return ms_cycle_begin(&self->cycle, &self->level, self->labels, (ms_pass){0}, context);
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    leiden *self = state;
    ms_mover *mover = &self->cycle.mover;
    MS_TRY(ms_level_from_search(&self->level, search, context));
    MS_TRY(ms_cycle_init(&self->cycle, &self->level, context));
    if (!MS_TAKE(&mover->pool, self->labels, self->level.size))
        return MS_FAIL_MEMORY(context);
    mover->random = search->random;
    ms_constrain_start(search, mover, &self->level, self->labels);
    return begin_afresh(self, search, context);
}

static ms_status take_phase(leiden *self, ms_search *search, ms_context *context) {
    static const char *const actions[] = {[MS_MOVE] = "move nodes",
                                          [MS_REFINE] = "refine",
                                          [MS_CONTRACT] = "contract",
                                          [MS_DESCEND] = "expand and move nodes"};
    ms_cycle *cycle = &self->cycle;
    search->step.action = actions[cycle->phase];
    MS_TRY(ms_cycle_step(cycle, context));
    search->step.series[0] = cycle->tiers[cycle->depth].level->size;
    search->step.series[1] = (double)cycle->moves;
    if (cycle->moves > 0) {
        ms_cycle_project(cycle);
        publish(self, search);
    }
    self->passes += cycle->phase == MS_FINISHED;
    search->progress += (1 - search->progress) / 16;
    return MS_OK;
}

static ms_status finish(leiden *self, ms_search *search, ms_context *context) {
    search->step.action = "split loose parts";
    search->finished = true;
    if (!ms_mover_connect(&self->cycle.mover, &self->level, self->labels))
        return MS_OK;
    MS_TRY(begin_afresh(self, search, context));
    ms_search_insist(search, self->score);
    return MS_OK;
}

/* In a dense signed matrix, a missing cluster does not show as a group that gains by leaving, and
 * refinement finds none. Moves at a higher resolution let it form, and the next pass judges it. */
static ms_status loosen(leiden *self, ms_search *search, ms_context *context) {
    ms_mover *mover = &self->cycle.mover;
    ms_level finer = ms_level_at_resolution(&self->level, 3);
    ms_mover_load(mover, &finer, self->labels, mover->marks);
    ms_mover_queue_all(mover);
    /* Two rounds are too quick to need cancelling. */
    MS_TRY(ms_mover_settle(mover, 2, &(ms_context){0}));
    ms_mover_load(mover, &self->level, self->labels, mover->marks);
    search->step.action = "loosen";
    return begin_afresh(self, search, context);
}

static ms_status step(void *state, ms_search *search, ms_context *context) {
    leiden *self = state;
    ms_cycle *cycle = &self->cycle;
    if (cycle->phase != MS_FINISHED)
        return take_phase(self, search, context);
    if (!self->feasible) {
        search->step.action = "meet the constraints";
        self->passes = 0;
        MS_TRY(ms_constrain_sizes(&cycle->mover, &self->level, self->labels, context));
        return begin_afresh(self, search, context);
    }
    if (self->passes == PASSES)
        return finish(self, search, context);
    if (self->level.dense && self->level.model.repels)
        return loosen(self, search, context);
    self->score += cycle->gain;
    MS_TRY(ms_cycle_begin(cycle, &self->level, self->labels, (ms_pass){.settled = true}, context));
    return take_phase(self, search, context);
}

const ms_method ms_method_leiden = {
    .info = {.name = "leiden",
             .summary = "move nodes, refine the clusters, contract them, and repeat",
             .series = {{"nodes in level", true}, {"moves", false}},
             .honours_min_size = true},
    .state_size = sizeof(leiden),
    .start = start,
    .step = step,
    .release = release,
};
