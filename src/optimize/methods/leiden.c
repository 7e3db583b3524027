#include "optimize/methods/leiden.h"

#include <math.h>

#include "base/context.h"
#include "optimize/multilevel/align.h"
#include "optimize/multilevel/constrain.h"

enum { PASSES = 2, LOOSENING_ROUNDS = 2, LOOSENING_RESOLUTION = 3 };
/* Aligning layers opens new moves, and moves a new alignment. So they get more passes, for as long
 * as each adds this share of the score. */
enum { MOST_LAYERED_PASSES = 8 };
static const double WORTHWHILE_GAIN = 1e-3;

static void publish(const ms_leiden *self, ms_search *search) {
    ms_cycle_project(self->cycle);
    search->step.score = self->score + self->cycle->gain;
    search->step.clusters = self->cycle->clusters;
    ms_quotient_publish(search, self->labels);
    if (self->feasible)
        ms_search_offer(search, search->step.score);
}

/* Scores the labels, and begins a pass from them. */
static ms_status begin_afresh(ms_leiden *self, ms_search *search, ms_context *context) {
    ms_mover *mover = &self->cycle->mover;
    ms_mover_load(mover, self->quotient, self->labels, NULL);
    self->feasible = ms_constrain_offer(search, mover);
    self->score = search->step.score;
    ms_pass pass = {.from_nothing = self->passes == 0 && mover->clusters == self->quotient->size};
    return ms_cycle_begin(self->cycle, self->quotient, self->labels, pass, context);
}

ms_status ms_leiden_begin(ms_leiden *self, ms_search *search, ms_context *context) {
    self->cycle->mover.random = search->random;
    return begin_afresh(self, search, context);
}

static ms_status take_phase(ms_leiden *self, ms_search *search, ms_context *context) {
    static const char *const actions[] = {[MS_MOVE] = "move nodes",
                                          [MS_REFINE] = "refine",
                                          [MS_CONTRACT] = "contract",
                                          [MS_DESCEND] = "expand and move nodes"};
    ms_cycle *cycle = self->cycle;
    search->step.action = actions[cycle->phase];
    MS_TRY(ms_cycle_step(cycle, context));
    search->step.series[0] = cycle->tiers[cycle->depth].quotient->size;
    search->step.series[1] = (double)cycle->moves;
    if (cycle->moves > 0)
        publish(self, search);
    self->aligned = false;
    self->passes += cycle->phase == MS_FINISHED;
    return MS_OK;
}

static ms_status meet_constraints(ms_leiden *self, ms_search *search, ms_context *context) {
    search->step.action = "meet the constraints";
    /* A cancelled attempt leaves some clusters merged, so begin from what was last published. */
    ms_quotient_import(search, search->labels, self->labels);
    MS_TRY(ms_constrain_sizes(self->cycle, self->quotient, self->labels, context));
    self->passes = 0;
    return begin_afresh(self, search, context);
}

/* In a dense signed matrix, a missing cluster does not show as a group that gains by leaving, and
 * refinement finds none. Moves at a higher resolution let it form, and the next pass judges it. */
static ms_status loosen(ms_leiden *self, ms_search *search, ms_context *context) {
    ms_mover *mover = &self->cycle->mover;
    search->step.action = "loosen";
    if (!self->loosening) {
        self->finer = ms_quotient_at_resolution(self->quotient, LOOSENING_RESOLUTION);
        ms_mover_load(mover, &self->finer, self->labels, NULL);
        ms_mover_queue_all(mover);
    }
    self->loosening = true;
    MS_TRY(ms_mover_settle(mover, LOOSENING_ROUNDS, context));
    self->loosening = false;
    return begin_afresh(self, search, context);
}

static ms_status align(ms_leiden *self, ms_search *search, ms_context *context) {
    search->step.action = "align the layers";
    double before_pass = self->score;
    MS_TRY(ms_align_layers(self->cycle, self->quotient, self->labels, context));
    self->aligned = true;
    MS_TRY(begin_afresh(self, search, context));
    self->rising = self->score - before_pass > WORTHWHILE_GAIN * fabs(self->score);
    self->cycle->phase = MS_FINISHED; /* the next step decides on another pass */
    return MS_OK;
}

static ms_status begin_pooled(ms_leiden *self, ms_search *search, ms_context *context) {
    search->step.action = "pool the layers";
    memcpy(self->spare, self->labels, (size_t)self->quotient->size * sizeof *self->labels);
    self->spare_score = self->score;
    self->pooled = true;
    self->passes = 0;
    MS_TRY(ms_join_copies(self->cycle, self->quotient, self->labels, context));
    MS_TRY(begin_afresh(self, search, context));
    return ms_cycle_begin(self->cycle, self->quotient, self->labels, (ms_pass){.grouped = true},
                          context);
}

static ms_status resume_better(ms_leiden *self, ms_search *search, ms_context *context) {
    search->step.action = "resume the better run";
    if (self->spare_score > self->score)
        memcpy(self->labels, self->spare, (size_t)self->quotient->size * sizeof *self->labels);
    self->resumed = true;
    self->passes = PASSES - 1;
    return begin_afresh(self, search, context);
}

static ms_status finish(ms_leiden *self, ms_search *search, ms_context *context) {
    bool split = false;
    search->step.action = "split loose parts";
    MS_TRY(ms_cycle_connect(self->cycle, self->quotient, self->labels, &split, context));
    if (split)
        MS_TRY(begin_afresh(self, search, context));
    ms_search_note_connected(search);
    self->finished = true;
    return MS_OK;
}

ms_status ms_leiden_step(ms_leiden *self, ms_search *search, ms_context *context) {
    ms_cycle *cycle = self->cycle;
    if (cycle->phase != MS_FINISHED)
        return take_phase(self, search, context);
    if (self->quotient->pairs && !self->aligned)
        return align(self, search, context);
    if (!self->feasible)
        return meet_constraints(self, search, context);
    bool enough = self->passes >= (self->rising ? MOST_LAYERED_PASSES : PASSES);
    if (enough && self->quotient->pairs && self->spare && !self->resumed)
        return (self->pooled ? resume_better : begin_pooled)(self, search, context);
    if (enough)
        return finish(self, search, context);
    if (self->quotient->dense && self->quotient->model.repels)
        return loosen(self, search, context);
    self->score += cycle->gain;
    MS_TRY(ms_cycle_begin(cycle, self->quotient, self->labels, (ms_pass){.settled = !self->aligned},
                          context));
    return take_phase(self, search, context);
}

void ms_leiden_salvage(ms_leiden *self, ms_search *search) {
    if (self->cycle && !self->finished && ms_cycle_cut_short(self->cycle))
        publish(self, search);
}

/* The method. */

typedef struct state {
    ms_quotient quotient;
    ms_cycle cycle;
    ms_leiden leiden;
    ms_pool pool;
} state;

static void release(void *opaque) {
    state *self = opaque;
    ms_cycle_release(&self->cycle);
    ms_quotient_release(&self->quotient);
    ms_pool_release(&self->pool);
}

static ms_status start(void *opaque, ms_search *search, ms_context *context) {
    state *self = opaque;
    MS_TRY(ms_quotient_from_search(&self->quotient, search, context));
    MS_TRY(ms_cycle_init(&self->cycle, &self->quotient, context));
    int32_t *labels = MS_TAKE(&self->pool, labels, self->quotient.size);
    bool runs_twice = self->quotient.pairs && search->options.initial_count == 0;
    int32_t *spare = runs_twice ? MS_TAKE(&self->pool, spare, self->quotient.size) : NULL;
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    if (search->options.initial_count > 0)
        MS_TRY(ms_constrain_import(search, &self->quotient, search->options.initial[0], labels,
                                   context));
    else
        ms_quotient_separate(&self->quotient, labels);
    self->leiden = (ms_leiden){
        .quotient = &self->quotient, .cycle = &self->cycle, .labels = labels, .spare = spare};
    return ms_leiden_begin(&self->leiden, search, context);
}

static ms_status step(void *opaque, ms_search *search, ms_context *context) {
    state *self = opaque;
    MS_TRY(ms_leiden_step(&self->leiden, search, context));
    /* The work so far over the usual total, bent so that a longer run never reaches 1. */
    double usual = PASSES * MS_SWEEPS_PER_PASS * (double)ms_quotient_work(&self->quotient);
    usual *= self->leiden.spare ? 2 : 1;
    search->progress = tanh((double)ms_cycle_work(&self->cycle) / usual);
    search->finished = self->leiden.finished;
    return MS_OK;
}

static void salvage(void *opaque, ms_search *search) {
    ms_leiden_salvage(&((state *)opaque)->leiden, search);
}

const ms_method ms_method_leiden = {
    .info = {.name = "leiden",
             .summary = "move nodes, refine the clusters, contract them, and repeat",
             .series = {{"nodes in level", true}, {"moves", false}},
             .honours_min_size = true},
    .state_size = sizeof(state),
    .start = start,
    .step = step,
    .salvage = salvage,
    .release = release,
};
