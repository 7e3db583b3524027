/* A scope's run, and moving through it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "exploration/scope.h"

/* At full speed, snapshots come this often, and their partitions take no more than this share. */
static const double POST_SECONDS = 0.1, POST_SHARE = 0.03;
/* A change can be seen when this share of the nodes has moved, or of the run has passed. */
static const double VISIBLE_NODES = 0.005, VISIBLE_RUN = 0.004, LONGEST_ADVANCE = 0.05;
/* Stands for a count of changes that no timeline has. */
enum { NOTHING_SHOWN = -2 };

static void free_run(ms_scope_run *freed) {
    ms_timeline_free(freed->timeline);
    ms_shared_drop(freed->workspace);
    ms_shared_drop(freed->from);
    ms_shared_drop(freed->start);
    *freed = (ms_scope_run){0};
}

void ms_scope_free_run(ms_scope *self) {
    free_run(&self->run);
    self->following = false;
}

bool ms_scope_hands_over(const ms_scope *self) {
    const ms_settings *settings = self->workspace->settings;
    return !self->method_chosen && !ms_settings_has(settings, "method") &&
           strcmp(settings->optimizer.method, MS_RELAY_FINISHER) != 0;
}

static ms_status derive(const ms_scope *self, const int32_t *labels, double score, ms_draft **made,
                        ms_context *context) {
    return ms_clustering_derive(self->workspace, self->run.start, labels, self->shown, score, made,
                                context);
}

/* `best` is NULL if the run has found none, and otherwise the list's. */
static ms_status record(ms_scope *self, ms_draft **best, ms_context *context) {
    ms_scope_run *run = &self->run;
    ms_timeline *line = run->timeline;
    const int32_t *labels = NULL;
    double score;
    *best = NULL;
    if (line && line->trace.steps > 0)
        MS_TRY(ms_timeline_best(line, &labels, &score, context));
    if (!labels)
        return MS_OK;
    MS_TRY(derive(self, labels, score, best, context));
    run->derivation.finished_by_relay =
        line->hand_over >= 0 && line->trace.best_step > line->hand_over;
    if (line->end >= 0)
        ms_draft_set_derivation(*best, run->derivation);
    ms_scope_note_best(self, &(*best)->shown);
    run->result =
        ms_scope_list(self, (ms_entry){&(*best)->shown, run->result,
                                       line->hand_over < 0 ? line->trace.method->name : MS_RELAYED,
                                       .steps = line->trace.steps, .seconds = run->seconds});
    ms_shared_drop(*best);
    return MS_OK;
}

ms_status ms_scope_record_run(ms_scope *self, ms_context *context) {
    ms_draft *best;
    return record(self, &best, context);
}

ms_status ms_scope_retire(ms_scope *self, ms_context *context) {
    MS_TRY(ms_scope_record_run(self, context));
    ms_scope_free_run(self);
    return MS_OK;
}

/* Shows the partition at the run's position, if the scope follows its run. */
static ms_status follow(ms_scope *self, ms_context *context) {
    ms_scope_run *run = &self->run;
    const ms_timeline *line = run->timeline;
    if (!self->following || ms_timeline_changes(line) == run->shown_flips)
        return MS_OK;
    ms_draft *next = NULL;
    if (line->position == line->end)
        MS_TRY(record(self, &next, context));
    if (next || line->position == 0)
        next = ms_shared_hold(next ? &next->shown : run->start);
    else
        MS_TRY(derive(self, line->labels, line->columns ? NAN : ms_timeline_now(line).step.score,
                      &next, context));
    ms_shared_store(&self->shown, next);
    run->shown_flips = ms_timeline_changes(line);
    return MS_OK;
}

/* Ends every call that moves the run. The steps before a cancellation or a failure still show. */
static ms_status settle(ms_exploration *self, ms_status status, ms_context *context) {
    ms_context unhurried = {.threads = context->threads};
    ms_status followed = follow(self->top, &unhurried);
    const ms_timeline *line = self->top->run.timeline;
    if (line && !line->relay && ms_scope_retire(self->top, &unhurried) != MS_OK)
        ms_scope_free_run(self->top);
    if (status != MS_OK || followed == MS_OK)
        return status;
    context->error = unhurried.error;
    return followed;
}

static void follow_again(ms_scope *self) {
    if (!self->following)
        ms_scope_show(self, ms_shared_hold(self->shown));
    self->following = true;
    self->run.shown_flips = NOTHING_SHOWN;
}

static ms_status create_timeline(ms_exploration *self, ms_scope_run *next, bool random,
                                 ms_context *context) {
    const ms_workspace *workspace = next->workspace;
    ms_optimizer_options options = ms_workspace_search(workspace);
    ms_derivation *derivation = &next->derivation;
    *derivation = (ms_derivation){MS_COMMAND_CLUSTER, ms_provenance_of(workspace),
                                  .relayed = ms_scope_hands_over(self->top)};
    if (random || !ms_inside(next->from)->opening) {
        options.initial = (const int32_t *const *)&next->from->labels;
        options.initial_count = !random;
        options.random_start = random;
        options.pins = ms_inside(next->from)->pin_groups;
        derivation->start = random ? MS_START_AT_RANDOM : MS_START_FROM_PARTITION;
        derivation->from = next->from;
    }
    const int32_t *labels = random ? NULL : next->from->labels;
    for (;;) {
        ms_status status = ms_timeline_create(workspace->objective, &options, derivation->relayed,
                                              labels, &next->timeline, context);
        if (status != MS_ERROR_ARGUMENT || options.initial_count == 0)
            return status;
        options.initial_count = options.initial_count > 1;
        derivation->start = options.initial_count ? MS_START_FROM_PARTITION : MS_START_FROM_PINS;
        derivation->from = next->from;
        if (options.initial_count == 0)
            ms_tell(self, MS_ADVICE_NONE, "Starting afresh: %s.", context->error.cause);
    }
}

/* The scope's workspace under another method or a later seed, neither of which counts as given. */
static ms_status vary(const ms_scope *top, const char *method, bool next_seed, ms_workspace **made,
                      ms_context *context) {
    ms_settings settings = *top->workspace->settings;
    settings.optimizer.method = method;
    settings.optimizer.seed += next_seed;
    return ms_scope_revise(top, &settings, 0, made, context);
}

static ms_status prepare_run(ms_exploration *self, bool random, ms_scope_run *next,
                             ms_context *context) {
    ms_scope *top = self->top;
    ms_workspace *reseeded = NULL;
    if (random)
        MS_TRY(vary(top, top->workspace->settings->optimizer.method, true, &reseeded, context));
    next->workspace = reseeded ? reseeded : ms_shared_hold(top->workspace);
    next->from = ms_shared_hold(top->shown);
    MS_TRY(create_timeline(self, next, random, context));
    ms_draft *drawn = NULL;
    if (random) {
        MS_TRY(ms_clustering_derive(next->workspace, next->from, next->timeline->labels, next->from,
                                    NAN, &drawn, context));
        drawn->shown.origin = "random";
        drawn->by_hand &= next->from->pins > 0;
    }
    next->start = drawn ? &drawn->shown : ms_shared_hold(next->from);
    return ms_scope_retire(top, context);
}

/* A random start takes the next seed. The old run ends only once the new one is ready. */
static ms_status begin(ms_exploration *self, bool random, ms_context *context) {
    ms_scope *top = self->top;
    ms_scope_run next = {0};
    ms_status status = prepare_run(self, random, &next, context);
    if (status != MS_OK) {
        free_run(&next);
        return status;
    }
    ms_shared_store(&top->workspace, ms_shared_hold(next.workspace));
    top->run = next;
    follow_again(top);
    return MS_OK;
}

static ms_status prepare_forward(ms_exploration *self, ms_context *context) {
    const ms_scope *top = self->top;
    if (!top->following)
        return begin(self, false, context);
    if (top->run.timeline->position == top->run.timeline->end)
        ms_tell(self, MS_ADVICE_NEW_RUN, "This run is done.");
    return MS_OK;
}

/* False, having said why, if there is nothing to go back through. */
static bool prepare_back(ms_exploration *self) {
    ms_scope *top = self->top;
    if (top->following && top->run.timeline->position > 0)
        return true;
    if (top->following || !top->run.timeline)
        ms_tell(self, top->undo.count > 1 ? MS_ADVICE_UNDO : MS_ADVICE_NONE,
                "This is the start of the run.");
    else if (ms_scope_shows_unsaved(top))
        ms_tell(self, MS_ADVICE_UNDO, "This partition was edited.");
    else
        follow_again(top);
    return false;
}

/* Unless `thorough`, only the step and the trace are new, which costs next to nothing. */
static ms_status post(ms_exploration *self, bool thorough, ms_context *context) {
    const ms_snapshot *snapshot;
    if (thorough)
        MS_TRY(follow(self->top, context));
    MS_TRY(ms_exploration_snapshot(self, &snapshot, context));
    self->observer.progress(self->observer.user, snapshot);
    ms_shared_drop(snapshot);
    return MS_OK;
}

typedef struct goal {
    int64_t step;  /* stop at this one */
    bool change;   /* or at one that changes the partition */
    int64_t flips; /* or once the timeline has counted so many */
    double share;  /* or once this much of the run has passed */
    double time;   /* or at this time */
} goal;

static const goal THE_END = {INT64_MAX, false, INT64_MAX, INFINITY, INFINITY};

static ms_status run_until(ms_exploration *self, goal until, ms_context *context) {
    ms_scope *top = self->top;
    ms_timeline *line = top->run.timeline;
    double then = ms_clock(), next_post = then + POST_SECONDS, next_thorough = 0;
    top->moved_many = false;
    for (bool reached = line->position >= until.step; !reached;) {
        const ms_step *step;
        int64_t known = line->trace.steps;
        ms_status status = ms_timeline_forward(line, &step, context);
        if (status != MS_OK)
            return status == MS_DONE ? MS_OK : status;
        top->moved_many = step->changed && step->move.node < 0 && !line->columns;
        reached = step->done || step->index >= until.step || (until.change && step->changed) ||
                  line->flips >= until.flips || step->progress >= until.share;
        /* Single moves take less time than a look at the clock. */
        if (!reached && step->move.node >= 0 && step->index % 256 != 0)
            continue;
        double now = ms_clock();
        top->run.seconds += line->trace.steps > known ? now - then : 0;
        then = now;
        reached |= now >= until.time;
        if (!reached && now >= next_post && self->observer.progress) {
            bool thorough = now >= next_thorough;
            MS_TRY(post(self, thorough, context));
            then = ms_clock();
            next_post = then + POST_SECONDS;
            next_thorough = thorough ? now + (then - now) / POST_SHARE : next_thorough;
        }
        MS_TRY(ms_check_cancelled(context));
    }
    return MS_OK;
}

ms_status ms_exploration_go_to(ms_exploration *self, int64_t step, ms_context *context) {
    ms_scope *top = self->top;
    if (!top->run.timeline)
        MS_TRY(begin(self, false, context));
    if (!top->following)
        follow_again(top);
    ms_timeline *line = top->run.timeline;
    goal until = THE_END;
    until.step = MS_MAX(step, 0);
    ms_status status = ms_timeline_seek(line, MS_MIN(until.step, line->trace.steps), context);
    return settle(self, status == MS_OK ? run_until(self, until, context) : status, context);
}

ms_status ms_exploration_step(ms_exploration *self, int64_t steps, ms_context *context) {
    if (steps == 0 || (steps < 0 && !prepare_back(self)))
        return settle(self, MS_OK, context);
    if (steps > 0)
        MS_TRY(prepare_forward(self, context));
    int64_t position = self->top->run.timeline->position;
    return ms_exploration_go_to(self, position + MS_MIN(steps, INT64_MAX - position), context);
}

ms_status ms_exploration_next_change(ms_exploration *self, bool forward, ms_context *context) {
    if (forward) {
        MS_TRY(prepare_forward(self, context));
        goal until = THE_END;
        until.change = true;
        return settle(self, run_until(self, until, context), context);
    }
    ms_timeline *line = self->top->run.timeline;
    ms_status status = MS_OK;
    for (bool more = prepare_back(self); more;) {
        status = ms_timeline_seek(line, line->position - 1, context);
        more = status == MS_OK && line->position > 0 && !ms_timeline_now(line).step.changed;
    }
    return settle(self, status, context);
}

ms_status ms_exploration_advance(ms_exploration *self, int64_t changes, ms_context *context) {
    MS_TRY(prepare_forward(self, context));
    const ms_timeline *line = self->top->run.timeline;
    goal until = THE_END;
    until.flips = line->flips + (int64_t)((double)changes * ceil(VISIBLE_NODES * line->nodes));
    until.share = ms_timeline_now(line).step.progress + (double)changes * VISIBLE_RUN;
    until.time = ms_clock() + LONGEST_ADVANCE;
    return settle(self, run_until(self, until, context), context);
}

/* Whether the run is what `cluster` would do at a resolution that it chose: the user has picked
 * neither its method nor its start. */
static bool is_left_to_the_choice(const ms_scope *self) {
    const ms_clustering *from = self->run.from;
    return self->workspace->choice && from && !self->method_chosen &&
           !ms_settings_has(self->workspace->settings, "method") &&
           self->run.derivation.start != MS_START_AT_RANDOM &&
           (ms_inside(from)->opening || (from->origin == ms_known_origin("chosen") && !from->pins));
}

static ms_status end_as_cluster_does(ms_exploration *self, ms_context *context) {
    const ms_scope *top = self->top;
    size_t size = (size_t)top->shown->nodes * sizeof(int32_t);
    int32_t *labels = ms_allocate(size, 1);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    memcpy(labels, (ms_inside(top->run.from)->opening ? top->best : top->run.from)->labels, size);
    ms_status status = ms_workspace_conclude(top->workspace, labels, context);
    if (status == MS_OK && memcmp(labels, top->shown->labels, size) != 0 &&
        (status = ms_show_chosen(self, labels, context)) == MS_OK)
        ms_tell(self, MS_ADVICE_NONE, "This is the partition that the criterion prefers.");
    free(labels);
    return status;
}

ms_status ms_exploration_finish(ms_exploration *self, ms_context *context) {
    MS_TRY(prepare_forward(self, context));
    MS_TRY(settle(self, run_until(self, THE_END, context), context));
    return is_left_to_the_choice(self->top) ? end_as_cluster_does(self, context) : MS_OK;
}

ms_status ms_exploration_choose_method(ms_exploration *self, const char *method,
                                       ms_context *context) {
    const ms_method_info *chosen = ms_method_named(method);
    ms_workspace *varied;
    if (!chosen)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no method '%s'", method);
    MS_TRY(ms_scope_retire(self->top, context));
    MS_TRY(vary(self->top, chosen->name, false, &varied, context));
    ms_shared_store(&self->top->workspace, varied);
    self->top->method_chosen = true;
    ms_tell(self, MS_ADVICE_NONE, "%s: %s.", chosen->name, chosen->summary);
    return MS_OK;
}

ms_status ms_exploration_randomize(ms_exploration *self, ms_context *context) {
    MS_TRY(begin(self, true, context));
    ms_tell(self, MS_ADVICE_NONE, "Starting again from a random partition, with seed %s.",
            ms_view_count((int64_t)self->top->workspace->settings->optimizer.seed).text);
    return settle(self, MS_OK, context);
}
