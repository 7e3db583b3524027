#include "exploration/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/objective.h"

/* A page holds some thousands of single moves, or some of the steps that relabel every node. */
enum { LEAST_PAGE = 1 << 20, PAGE_PER_NODE = 32, MEMBERSHIPS_PER_PAGE = 512, MOST_PAGE = 32 << 20 };

static size_t label_bytes(const ms_timeline *self) {
    return (size_t)self->nodes * sizeof *self->labels;
}

void ms_timeline_free(ms_timeline *self) {
    if (!self)
        return;
    ms_relay_free(self->relay);
    ms_journal_clear(&self->journal);
    free(self->labels);
    free(self);
}

static ms_status set_up(ms_timeline *self, const int32_t *labels, ms_context *context) {
    if (!(self->labels = ms_allocate(3, label_bytes(self))))
        return MS_FAIL_MEMORY(context);
    self->first_labels = self->labels + self->nodes;
    self->best_labels = self->first_labels + self->nodes;
    MS_TRY(
        ms_relay_create(self->objective, &self->options, self->hands_over, &self->relay, context));
    memcpy(self->labels, labels ? labels : ms_optimizer_labels(self->relay->optimizer),
           label_bytes(self));
    memcpy(self->first_labels, self->labels, label_bytes(self));
    if (!ms_optimizer_memberships(self->relay->optimizer, &self->columns))
        self->columns = 0;
    size_t memberships = (size_t)self->nodes * (size_t)self->columns;
    size_t wanted = (size_t)self->nodes * PAGE_PER_NODE + memberships * MEMBERSHIPS_PER_PAGE;
    self->journal.membership_bytes = memberships;
    self->journal.page_bytes = LEAST_PAGE + MS_MIN(wanted, MOST_PAGE);
    return MS_OK;
}

ms_status ms_timeline_create(const ms_objective *objective, const ms_optimizer_options *options,
                             bool hands_over, const int32_t *labels, ms_timeline **made,
                             ms_context *context) {
    ms_timeline *self = *made = ms_allocate(1, sizeof *self);
    if (!self)
        return MS_FAIL_MEMORY(context);
    self->objective = objective;
    self->options = *options;
    self->nodes = objective->nodes;
    self->hands_over = hands_over;
    self->end = self->hand_over = -1;
    self->best_score = self->fetched_at = self->trace.best = -INFINITY;
    self->trace.method = ms_method_named(options->method);
    ms_status status = set_up(self, labels, context);
    if (status != MS_OK) {
        ms_timeline_free(self);
        *made = NULL;
    }
    return status;
}

static void flip(ms_timeline *self, const ms_journal_change *changes, size_t count) {
    for (size_t i = 0; i < count; i++)
        self->labels[changes[i].node] ^= changes[i].flip;
    self->flips += (int64_t)count;
}

MS_VECTORIZED static void quantize(const double *memberships, size_t count, uint8_t *bytes) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(int32_t)(memberships[i] * 255 + 0.499);
}

static bool record(ms_timeline *self, const ms_step *step) {
    const int32_t *after = ms_optimizer_labels(self->relay->optimizer);
    /* The labels at step 0 are the caller's, so the first step may differ anywhere. */
    int32_t first = 0, end = self->nodes;
    if (step->index > 1 && (step->move.node >= 0 || !step->changed)) {
        first = MS_MAX(step->move.node, 0);
        end = step->move.node + 1;
    }
    size_t count = 0;
    for (int32_t node = first; node < end; node++)
        count += self->labels[node] != after[node];
    ms_journal_change *changes = ms_journal_add(&self->journal, step, count), *next = changes;
    if (!changes)
        return false;
    for (int32_t node = first; node < end; node++)
        if (self->labels[node] != after[node])
            *next++ = (ms_journal_change){node, self->labels[node] ^ after[node]};
    flip(self, changes, count);
    if (self->columns)
        quantize(ms_optimizer_memberships(self->relay->optimizer, &self->columns),
                 self->journal.membership_bytes, (uint8_t *)next);
    return true;
}

/* Keeps the best partition, which is all that an optimizer is good for after a failure. */
static ms_status discard_optimizer(ms_timeline *self, ms_status status) {
    ms_context spare = {.threads = 1};
    const int32_t *labels;
    double score;
    ms_timeline_best(self, &labels, &score, &spare);
    ms_relay_free(self->relay);
    self->relay = NULL;
    return status;
}

ms_status ms_timeline_forward(ms_timeline *self, const ms_step **step, ms_context *context) {
    if (self->position < self->head) {
        ms_journal_find(&self->journal, ++self->position, &self->redone);
        flip(self, self->redone.changes, self->redone.change_count);
        *step = &self->redone.step;
        return MS_OK;
    }
    ms_status status = ms_relay_step(self->relay, context);
    if (status == MS_DONE)
        self->end = self->position;
    if (status == MS_DONE || status == MS_CANCELLED)
        return status;
    *step = &self->relay->step;
    if (status != MS_OK || !record(self, *step))
        return discard_optimizer(self, status != MS_OK ? status : MS_FAIL_MEMORY(context));
    self->head = ++self->position;
    if (self->relay->hand_over >= 0)
        self->hand_over = self->relay->hand_over;
    if (self->head > self->trace.steps)
        ms_view_trace_add(&self->trace, *step);
    if ((*step)->done)
        self->end = self->position;
    return MS_OK;
}

static ms_status rewind_run(ms_timeline *self, ms_context *context) {
    ms_relay *fresh;
    MS_TRY(ms_relay_create(self->objective, &self->options, self->hands_over, &fresh, context));
    discard_optimizer(self, MS_OK);
    self->relay = fresh;
    ms_journal_clear(&self->journal);
    memcpy(self->labels, self->first_labels, label_bytes(self));
    self->flips += self->nodes;
    self->position = self->head = 0;
    return MS_OK;
}

/* The clock and the caller are consulted only now and then among steps that take microseconds. */
static ms_status report_sometimes(const ms_step *step, const char *stage, int64_t goal,
                                  ms_context *context) {
    if (step->move.node >= 0 && step->index % 1024 != 0)
        return MS_OK;
    return ms_report(context, stage, (double)step->index / (double)goal);
}

ms_status ms_timeline_seek(ms_timeline *self, int64_t index, ms_context *context) {
    ms_journal_record undone;
    if (index < self->position && !ms_journal_find(&self->journal, MS_MAX(index, 1), &undone))
        MS_TRY(rewind_run(self, context));
    while (index < self->position && ms_journal_find(&self->journal, self->position, &undone)) {
        flip(self, undone.changes, undone.change_count);
        self->position--;
    }
    const char *stage = index <= self->trace.steps ? "replaying" : "stepping";
    while (self->position < index) {
        const ms_step *step;
        ms_status status = ms_timeline_forward(self, &step, context);
        if (status != MS_OK)
            return status == MS_DONE ? MS_OK : status;
        MS_TRY(report_sometimes(step, stage, index, context));
    }
    return MS_OK;
}

ms_journal_record ms_timeline_now(const ms_timeline *self) {
    ms_journal_record now = {.step = {.series = {NAN, NAN}, .action = "", .move.node = -1}};
    if (!ms_journal_find(&self->journal, self->position, &now) && self->relay)
        now.step.total = self->relay->step.total;
    now.step.done = self->position == self->end;
    return now;
}

ms_status ms_timeline_best(ms_timeline *self, const int32_t **labels, double *score,
                           ms_context *context) {
    double best = self->relay ? self->relay->step.best : -INFINITY;
    if (best > self->fetched_at) {
        MS_TRY(ms_relay_best(self->relay, self->best_labels, &self->best_score, context));
        self->fetched_at = best;
    }
    *labels = isfinite(self->best_score) ? self->best_labels : NULL;
    *score = self->best_score;
    return MS_OK;
}

ms_status ms_timeline_visit(const ms_timeline *self, ms_timeline_visitor *visit, void *data,
                            ms_context *context) {
    ms_journal_record held;
    int64_t steps = self->trace.steps;
    if (ms_journal_find(&self->journal, 1, &held) && self->head == steps) {
        for (int64_t index = 1; ms_journal_find(&self->journal, index, &held); index++)
            MS_TRY(visit(data, &held.step, context));
        return MS_OK;
    }
    ms_relay *again;
    ms_status status =
        ms_relay_create(self->objective, &self->options, self->hands_over, &again, context);
    for (int64_t index = 1; index <= steps && status == MS_OK; index++) {
        status = ms_relay_step(again, context);
        if (status == MS_OK)
            status = visit(data, &again->step, context);
        if (status == MS_OK)
            status = report_sometimes(&again->step, "replaying", steps, context);
    }
    ms_relay_free(again);
    return status == MS_DONE ? MS_OK : status;
}
