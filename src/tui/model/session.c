/* Orders in, snapshots out. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/model/level.h"
#include "tui/model/worker.h"

session *session_create(const ms_settings *settings) {
    session *self = ms_allocate(1, sizeof *self);
    if (self && ms_settings_copy(settings, &self->attempt, &(ms_context){0}) == MS_OK)
        return self;
    free(self);
    return NULL;
}

void session_free(session *self) {
    for (int depth = 0; self && self->top && depth <= self->depth; depth++)
        level_free(self->levels[depth]);
    if (self)
        ms_settings_free(self->attempt);
    free(self);
}

void session_say(session *self, const char *format, ...) {
    size_t length = strlen(self->message);
    if (length > 0 && length + 1 < sizeof self->message)
        self->message[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->message + length, sizeof self->message - length, format, arguments);
    va_end(arguments);
}

const char *session_message(const session *self) {
    return self->message;
}

ms_status session_subject(session *self, ms_workspace *workspace, const provenance *read,
                          subject **made, ms_context *context) {
    MS_TRY(subject_create(workspace, read, made, context));
    (*made)->serial = ++self->serial;
    return MS_OK;
}

static void release_snapshot(void *object) {
    snapshot *self = object;
    ms_shared_drop(self->subject);
    ms_shared_drop(self->shown);
    for (int i = 0; i < self->result_count; i++) {
        ms_shared_drop(self->results[i].partition);
        ms_shared_drop(self->results[i].provenance);
    }
    for (int i = 0; i < self->unsaved_count; i++) {
        ms_shared_drop(self->unsaved[i].subject);
        ms_shared_drop(self->unsaved[i].partition);
    }
}

static bool copy_candidates(snapshot *taken, const timeline *line, const ms_move *move) {
    ms_pool pool = {0};
    int32_t *shown_as = ms_pool_take(&pool, (size_t)line->nodes, sizeof *shown_as); /* plus 1 */
    ms_view_entry *ranks = ms_pool_take(&pool, (size_t)move->candidate_count, sizeof *ranks);
    bool copied = !pool.failed;
    if (copied) {
        for (int32_t node = 0; node < line->nodes; node++)
            if (line->labels[node] >= 0)
                shown_as[line->labels[node]] = taken->shown->labels[node] + 1;
        for (int32_t i = 0; i < move->candidate_count; i++) {
            bool chosen = move->candidates[i].cluster == move->to;
            ranks[i] = (ms_view_entry){chosen ? INFINITY : move->candidates[i].gain, NULL, i};
        }
        ms_view_sort(ranks, move->candidate_count);
        taken->candidate_count = MS_MIN(move->candidate_count, MOST_CANDIDATES);
    }
    for (int i = 0; i < taken->candidate_count; i++) {
        const ms_candidate *offer = &move->candidates[ranks[i].index];
        bool exists = offer->cluster >= 0 && offer->cluster < line->nodes;
        taken->candidates[i] =
            (candidate){exists ? shown_as[offer->cluster] - 1 : -1, offer->cluster == move->from,
                        offer->cluster == move->to, offer->gain, offer->chance};
    }
    ms_pool_release(&pool);
    return copied;
}

static bool copy_run(snapshot *taken, const level *top) {
    const timeline *line = top->run.timeline;
    journal_record now = timeline_now(line);
    taken->trace = line->trace;
    if (top->following && line->hand_over >= 0 && line->position > line->hand_over)
        taken->method = ms_method_named(RELAY_FINISHER);
    taken->step = now.step;
    taken->step.move.candidates = NULL;
    taken->step.done &= top->following;
    if (top->following && now.memberships) {
        size_t bytes = line->journal.membership_bytes;
        if (!MS_TAKE(ms_shared_pool(taken), taken->memberships, bytes))
            return false;
        memcpy(taken->memberships, now.memberships, bytes);
        taken->columns = line->columns;
    }
    bool has_move = top->following && !taken->lagging && now.step.move.node >= 0 && !now.step.done;
    return !has_move || copy_candidates(taken, line, &now.step.move);
}

ms_status session_post(session *self, bool thorough, ms_context *context) {
    level *top = self->top;
    if (thorough)
        MS_TRY(level_follow(top, context));
    snapshot *taken = ms_shared_new(sizeof *taken, release_snapshot);
    if (!taken)
        return MS_FAIL_MEMORY(context);
    taken->subject = ms_shared_hold(top->subject);
    taken->shown = ms_shared_hold(top->shown);
    taken->settings = top->settings;
    taken->depth = self->depth;
    taken->method = taken->trace.method = ms_method_named(top->settings->optimizer.method);
    taken->hands_over = level_hands_over(top);
    taken->following = top->following;
    taken->leapt = top->leapt;
    taken->lagging = !thorough && top->run.shown_flips != top->run.timeline->flips;
    taken->best = level_best_score(top);
    for (; taken->result_count < top->result_count; taken->result_count++) {
        taken->results[taken->result_count] = top->results[taken->result_count];
        ms_shared_hold(top->results[taken->result_count].partition);
        ms_shared_hold(top->results[taken->result_count].provenance);
    }
    for (int depth = 0; depth <= self->depth; depth++) {
        const level *each = self->levels[depth];
        partition *list[MOST_UNSAVED];
        taken->families[depth] = each->subject->family;
        for (int i = 0, count = level_unsaved(each, list); i < count; i++)
            taken->unsaved[taken->unsaved_count++] =
                (unsaved){ms_shared_hold(each->subject), ms_shared_hold(list[i])};
    }
    taken->shows_unsaved = level_shows_unsaved(top);
    if (top->run.timeline && !copy_run(taken, top)) {
        ms_shared_drop(taken);
        return MS_FAIL_MEMORY(context);
    }
    worker_post(context, taken);
    return MS_OK;
}

ms_status session_obey(session *self, const order *given, ms_context *context) {
    *self->message = '\0';
    bool opens = given->task == session_start || given->task == session_open ||
                 given->task == session_answer;
    if (!self->top && !opens && given->task != session_set)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "nothing is open");
    context->threads = (self->top ? self->top->settings : self->attempt)->threads;
    ms_status status = given->task(self, given, context);
    if (!self->top)
        return status;
    /* What was done before a cancellation or a failure must still reach the screen. */
    ms_context unhurried = {.threads = context->threads, .user = context->user};
    ms_status posted = session_post(self, true, &unhurried);
    const timeline *line = self->top->run.timeline;
    if (line && !line->relay && level_retire(self->top, &unhurried) != MS_OK)
        level_free_run(self->top);
    if (status != MS_OK || posted == MS_OK)
        return status;
    context->error = unhurried.error;
    return posted;
}
