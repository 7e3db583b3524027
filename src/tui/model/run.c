/* A level's run, and the tasks that move through time. */
#include <math.h>
#include <string.h>

#include "base/numeric.h"
#include "tui/model/level.h"

/* At full speed, snapshots come this often, and their partitions take no more than this share. */
static const double POST_SECONDS = 0.1, POST_SHARE = 0.03;
/* A beat ends when this share of the nodes has moved, or of the run has passed, or after so long.
 */
static const double BEAT_NODES = 0.005, BEAT_RUN = 0.004, BEAT_SECONDS = 0.05;

static void free_run(run *freed) {
    timeline_free(freed->timeline);
    ms_shared_drop(freed->subject);
    ms_shared_drop(freed->from);
    ms_shared_drop(freed->start);
    *freed = (run){0};
}

void level_free_run(level *self) {
    free_run(&self->run);
    self->following = false;
}

bool level_hands_over(const level *self) {
    return !self->method_chosen && !ms_settings_has(self->settings, "method") &&
           strcmp(self->settings->optimizer.method, RELAY_FINISHER) != 0;
}

static ms_status derive(const level *self, const int32_t *labels, double score, partition **made,
                        ms_context *context) {
    return partition_derive(self->subject, self->run.start, labels, self->shown, score, made,
                            context);
}

/* `best` is NULL if the run has found none, and otherwise the list's. */
static ms_status record(level *self, partition **best, ms_context *context) {
    run *current = &self->run;
    const int32_t *labels = NULL;
    double score;
    *best = NULL;
    if (current->timeline && current->timeline->trace.steps > 0)
        MS_TRY(timeline_best(current->timeline, &labels, &score, context));
    if (!labels)
        return MS_OK;
    MS_TRY(derive(self, labels, score, best, context));
    level_note_best(self, *best);
    const ms_view_trace *trace = &current->timeline->trace;
    current->result = level_list(self, (result){.partition = *best,
                                                .number = current->result,
                                                .method = current->timeline->hand_over < 0
                                                              ? trace->method->name
                                                              : "mc + " RELAY_FINISHER,
                                                .steps = trace->steps,
                                                .seconds = current->seconds});
    ms_shared_drop(*best);
    return MS_OK;
}

ms_status level_record_run(level *self, ms_context *context) {
    partition *best;
    return record(self, &best, context);
}

ms_status level_retire(level *self, ms_context *context) {
    MS_TRY(level_record_run(self, context));
    level_free_run(self);
    return MS_OK;
}

ms_status level_follow(level *self, ms_context *context) {
    run *current = &self->run;
    const timeline *line = current->timeline;
    if (!self->following)
        return MS_OK;
    /* The end shows the best partition, so reaching or leaving it is a change too. */
    int64_t flips = line->position == line->end ? -1 : line->flips;
    if (flips == current->shown_flips)
        return MS_OK;
    partition *next = NULL;
    if (line->position == line->end)
        MS_TRY(record(self, &next, context));
    if (next || line->position == 0)
        next = ms_shared_hold(next ? next : current->start);
    else
        MS_TRY(derive(self, line->labels, line->columns ? NAN : timeline_now(line).step.score,
                      &next, context));
    ms_shared_store(&self->shown, next);
    current->shown_flips = flips;
    return MS_OK;
}

static void follow_again(level *self) {
    if (!self->following)
        level_show(self, ms_shared_hold(self->shown));
    self->following = true;
    self->run.shown_flips = -2;
}

static ms_status create_timeline(session *self, run *next, bool random, ms_context *context) {
    const level *top = self->top;
    const ms_workspace *workspace = top->subject->workspace;
    ms_optimizer_options options = ms_workspace_search(workspace);
    if (random || !next->from->opening) {
        options.initial = (const int32_t *const *)&next->from->labels;
        options.initial_count = !random;
        options.random_start = random;
        options.seed += random;
        options.pins = next->from->pin_groups;
    }
    const int32_t *labels = random ? NULL : next->from->labels;
    for (;;) {
        ms_status status = timeline_create(workspace->objective, &options, level_hands_over(top),
                                           labels, &next->timeline, context);
        if (status != MS_ERROR_ARGUMENT || options.initial_count == 0)
            return status;
        options.initial_count = options.initial_count > 1;
        if (options.initial_count == 0)
            session_say(self, "Starting afresh: %s.", context->error.cause);
    }
}

/* The level's subject under another method or a later seed, neither of which counts as given. */
static ms_status vary(const level *top, const char *method, int seeds, subject **made,
                      ms_context *context) {
    ms_settings *settings;
    MS_TRY(ms_settings_copy(top->settings, &settings, context));
    settings->optimizer.method = method;
    settings->optimizer.seed += (uint64_t)seeds;
    ms_status status = level_resettle(top, settings, made, context);
    ms_settings_free(settings);
    return status;
}

/* A random start takes the next seed. The old run ends only once the new one is ready. */
static ms_status begin(session *self, bool random, ms_context *context) {
    level *top = self->top;
    run next = {.subject = ms_shared_hold(top->subject), .from = ms_shared_hold(top->shown)};
    ms_status status = create_timeline(self, &next, random, context);
    if (status == MS_OK && random)
        status = partition_derive(top->subject, next.from, next.timeline->labels, next.from, NAN,
                                  &next.start, context);
    subject *reseeded = NULL;
    if (status == MS_OK && random)
        status = vary(top, top->settings->optimizer.method, 1, &reseeded, context);
    if (status == MS_OK)
        status = level_retire(top, context);
    if (status != MS_OK) {
        ms_shared_drop(reseeded);
        free_run(&next);
        return status;
    }
    if (random)
        next.start->origin = "random";
    else
        next.start = ms_shared_hold(next.from);
    if (reseeded)
        level_adopt(top, reseeded);
    top->run = next;
    follow_again(top);
    return MS_OK;
}

/* Going forward from a partition that is not the run's starts a new run. */
static ms_status prepare_forward(session *self, ms_context *context) {
    const level *top = self->top;
    if (!top->following)
        return begin(self, false, context);
    if (top->run.timeline->position == top->run.timeline->end)
        session_say(self, "This run is done: 1-5 carries on from here, r starts again.");
    return MS_OK;
}

/* False, having said why, if there is nothing to go back through. */
static bool prepare_back(session *self) {
    level *top = self->top;
    if (top->following && top->run.timeline->position > 0)
        return true;
    if (top->following || !top->run.timeline)
        session_say(self, "This is the start of the run.%s",
                    top->undo.count > 1 ? " u undoes." : "");
    else if (level_shows_unsaved(top))
        session_say(self, "This partition was edited: u undoes.");
    else
        follow_again(top);
    return false;
}

typedef struct goal {
    int64_t step;  /* stop at this one */
    bool change;   /* or at one that changes the partition */
    int64_t flips; /* or once the timeline has counted so many */
    double share;  /* or once this much of the run has passed */
    double time;   /* or at this time */
} goal;

static const goal THE_END = {INT64_MAX, false, INT64_MAX, INFINITY, INFINITY};

static ms_status run_until(session *self, goal until, ms_context *context) {
    level *top = self->top;
    timeline *line = top->run.timeline;
    double then = ms_clock(), next_post = then + POST_SECONDS, next_thorough = 0;
    top->leapt = false;
    for (bool reached = line->position >= until.step; !reached;) {
        const ms_step *step;
        int64_t known = line->trace.steps;
        ms_status status = timeline_forward(line, &step, context);
        if (status != MS_OK)
            return status == MS_DONE ? MS_OK : status;
        top->leapt = step->changed && step->move.node < 0 && !line->columns;
        reached = step->done || step->index >= until.step || (until.change && step->changed) ||
                  line->flips >= until.flips || step->progress >= until.share;
        /* Single moves take less time than a look at the clock. */
        if (!reached && step->move.node >= 0 && step->index % 256 != 0)
            continue;
        double now = ms_clock();
        top->run.seconds += line->trace.steps > known ? now - then : 0;
        then = now;
        reached |= now >= until.time;
        if (!reached && now >= next_post) {
            bool thorough = now >= next_thorough;
            MS_TRY(session_post(self, thorough, context));
            then = ms_clock();
            next_post = then + POST_SECONDS;
            next_thorough = thorough ? now + (then - now) / POST_SHARE : next_thorough;
        }
        MS_TRY(ms_check_cancelled(context));
    }
    return MS_OK;
}

ms_status session_step(session *self, const order *given, ms_context *context) {
    if (given->number < 0 && !prepare_back(self))
        return MS_OK;
    if (given->number > 0)
        MS_TRY(prepare_forward(self, context));
    order absolute = {.number = MS_MAX(0, self->top->run.timeline->position + given->number)};
    return session_go_to(self, &absolute, context);
}

ms_status session_go_to(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    if (!top->run.timeline)
        MS_TRY(begin(self, false, context));
    if (!top->following)
        follow_again(top);
    timeline *line = top->run.timeline;
    MS_TRY(timeline_seek(line, MS_MIN(given->number, line->trace.steps), context));
    goal until = THE_END;
    until.step = given->number;
    return run_until(self, until, context);
}

ms_status session_next_change(session *self, const order *given, ms_context *context) {
    if (given->number > 0) {
        MS_TRY(prepare_forward(self, context));
        goal until = THE_END;
        until.change = true;
        return run_until(self, until, context);
    }
    if (!prepare_back(self))
        return MS_OK;
    timeline *line = self->top->run.timeline;
    do
        MS_TRY(timeline_seek(line, line->position - 1, context));
    while (line->position > 0 && !timeline_now(line).step.changed);
    return MS_OK;
}

ms_status session_beat(session *self, const order *given, ms_context *context) {
    MS_TRY(prepare_forward(self, context));
    const timeline *line = self->top->run.timeline;
    double beats = (double)given->number;
    goal until = THE_END;
    until.flips = line->flips + (int64_t)(beats * ceil(BEAT_NODES * line->nodes));
    until.share = timeline_now(line).step.progress + beats * BEAT_RUN;
    until.time = ms_clock() + BEAT_SECONDS;
    return run_until(self, until, context);
}

ms_status session_finish(session *self, const order *given, ms_context *context) {
    (void)given;
    MS_TRY(prepare_forward(self, context));
    return run_until(self, THE_END, context);
}

ms_status session_choose_method(session *self, const order *given, ms_context *context) {
    MS_TRY(level_retire(self->top, context));
    subject *revised;
    MS_TRY(vary(self->top, given->text, 0, &revised, context));
    level_adopt(self->top, revised);
    self->top->method_chosen = true;
    session_say(self, "%s: %s.", given->text, ms_method_named(given->text)->summary);
    return MS_OK;
}

ms_status session_randomize(session *self, const order *given, ms_context *context) {
    (void)given;
    MS_TRY(begin(self, true, context));
    session_say(self, "Starting again from a random partition, with seed %s.",
                ms_view_count((int64_t)self->top->settings->optimizer.seed).text);
    return MS_OK;
}

ms_status session_show_best(session *self, const order *given, ms_context *context) {
    (void)given;
    level *top = self->top;
    MS_TRY(level_record_run(top, context));
    if (partition_equals(top->best, top->shown)) {
        session_say(self, "This is the best partition seen.");
        return MS_OK;
    }
    partition *best;
    MS_TRY(level_copy(top, top->best, "best", &best, context));
    level_show(top, best);
    session_say(self, "The best partition seen.");
    return MS_OK;
}

ms_status session_preview(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    const partition *offered = given->object;
    partition *copy;
    if (given->number != top->subject->family)
        return MS_OK;
    MS_TRY(level_copy(top, offered, offered->origin, &copy, context));
    if (top->previewing)
        ms_shared_store(&top->shown, copy);
    else
        level_show(top, copy);
    level_note_best(top, copy);
    top->previewing = true;
    return MS_OK;
}

ms_status session_adopt(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    MS_TRY(session_preview(self, given, context));
    if (top->previewing && given->text)
        level_list(top, (result){.partition = top->shown, .method = given->text, .seconds = NAN});
    top->previewing = false;
    return MS_OK;
}
