#include "tui/model/study.h"

#include <math.h>
#include <string.h>

#include "tui/model/worker.h"

static const double POST_SECONDS = 0.08;

static void drop_all(partition **partitions, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        ms_shared_drop(partitions[i]);
}

static void release_study(void *object) {
    study *self = object;
    ms_study_free(self->runs);
    drop_all(self->partitions, self->partition_count);
    ms_shared_drop(self->shown);
    ms_shared_drop(self->subject);
}

study *study_create(ms_command kind, const snapshot *now) {
    study *self = ms_shared_new(sizeof *self, release_study);
    if (self) {
        self->kind = kind;
        self->subject = ms_shared_hold(now->subject);
        self->shown = ms_shared_hold(now->shown);
    }
    return self;
}

bool study_is_of(const study *self, const subject *of, const partition *shown) {
    return self->subject->family == of->family &&
           provenance_same_file(self->subject->provenance, of->provenance) &&
           (self->kind == MS_COMMAND_SIGNIFICANCE ? partition_equals(self->shown, shown)
                                                  : partition_same_pins(self->shown, shown)) &&
           settings_same_study(self->kind, self->subject->workspace->settings,
                               of->workspace->settings);
}

bool study_is_current(const study *self, const snapshot *now) {
    return study_is_of(self, now->subject, now->shown);
}

bool findings_are_unsaved(const findings *self) {
    return self->complete && !atomic_load(&self->study->exported);
}

void findings_note_export(const findings *self) {
    if (self->complete)
        atomic_store(&self->study->exported, true);
}

static void release_findings(void *object) {
    findings *self = object;
    drop_all(self->partitions, self->partition_count);
    ms_shared_drop(self->study);
}

static void *copy(findings *owner, const void *items, int32_t count, size_t size) {
    void *copied = ms_pool_take(ms_shared_pool(owner), (size_t)count, size);
    return copied && items ? memcpy(copied, items, (size_t)count * size) : copied;
}

#define KEEP(owner, pointer, count) ((pointer) = copy(owner, pointer, count, sizeof *(pointer)))

static ms_status add_partition(study *self, int32_t place, const int32_t *labels, double score,
                               const char *origin, ms_context *context) {
    const partition *before =
        self->partition_count ? self->partitions[self->partition_count - 1] : self->shown;
    partition *made;
    MS_TRY(partition_derive(self->subject, self->shown, labels, before, score, &made, context));
    made->origin = origin;
    ms_shared_store(&self->partitions[place], made);
    self->partition_count = place + 1;
    return MS_OK;
}

static ms_status keep_consensus(study *self, findings *found, ms_context *context) {
    ms_consensus *kept = &found->consensus;
    *kept = *ms_study_consensus(self->runs);
    kept->ensemble.labels =
        copy(found, kept->ensemble.labels, kept->ensemble.count, sizeof(void *));
    KEEP(found, kept->scores, kept->ensemble.count);
    if (kept->ensemble.count == 0)
        return MS_OK;
    KEEP(found, kept->stability, kept->ensemble.nodes);
    MS_TRY(add_partition(self, 0, kept->labels, kept->score, "consensus", context));
    kept->labels = self->partitions[0]->labels;
    return MS_OK;
}

static ms_status keep_sweep(study *self, findings *found, ms_context *context) {
    ms_sweep *kept = &found->sweep;
    *kept = *ms_study_sweep(self->runs);
    KEEP(found, kept->plateaus, kept->plateau_count);
    ms_sweep_level *levels = copy(found, kept->levels, kept->planned, sizeof *levels);
    kept->levels = levels;
    for (int32_t i = 0; levels && i < kept->level_count; i++) {
        if (i == self->partition_count)
            MS_TRY(add_partition(self, i, levels[i].labels, levels[i].score, "sweep", context));
        levels[i].labels = self->partitions[i]->labels;
    }
    return MS_OK;
}

static ms_status keep(study *self, findings *found, ms_context *context) {
    if (self->kind == MS_COMMAND_SIGNIFICANCE) {
        found->significance = *ms_study_significance(self->runs);
        found->significance.labels = NULL;
        KEEP(found, found->significance.null_scores, found->significance.samples);
    } else {
        MS_TRY(self->kind == MS_COMMAND_SWEEP ? keep_sweep(self, found, context)
                                              : keep_consensus(self, found, context));
    }
    found->partitions = copy(found, self->partitions, self->partition_count, sizeof(void *));
    if (ms_shared_pool(found)->failed)
        return MS_FAIL_MEMORY(context);
    for (; found->partition_count < self->partition_count; found->partition_count++)
        ms_shared_hold(found->partitions[found->partition_count]);
    return MS_OK;
}

static ms_status post(study *self, bool complete, ms_context *context) {
    findings *found = ms_shared_new(sizeof *found, release_findings);
    if (!found)
        return MS_FAIL_MEMORY(context);
    found->study = ms_shared_hold(self);
    found->complete = complete;
    found->progress = ms_study_progress(self->runs);
    found->method = settings_study_method(self->subject->workspace->settings);
    ms_status status = keep(self, found, context);
    if (status == MS_OK)
        worker_post(context, found);
    else
        ms_shared_drop(found);
    return status;
}

static ms_status begin(study *self, ms_context *context) {
    ms_study_input input = {.tested = self->shown->labels, .pins = self->shown->pin_groups};
    if (!self->runs)
        MS_TRY(
            ms_workspace_study(self->subject->workspace, self->kind, &input, &self->runs, context));
    size_t most = self->kind == MS_COMMAND_SWEEP ? (size_t)ms_study_sweep(self->runs)->planned : 1;
    if (!self->partitions)
        self->partitions = ms_pool_take(ms_shared_pool(self), most, sizeof(void *));
    return self->partitions ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status study_pursue(void *job, ms_context *context) {
    study *self = job;
    MS_TRY(begin(self, context));
    ms_status status = MS_OK;
    for (double next_post = 0; status == MS_OK;) {
        if (ms_clock() >= next_post) {
            MS_TRY(post(self, false, context));
            next_post = ms_clock() + POST_SECONDS;
        }
        status = ms_study_step(self->runs, context);
    }
    if (status == MS_DONE || status == MS_CANCELLED)
        MS_TRY(post(self, status == MS_DONE, context));
    return status == MS_DONE ? MS_OK : status;
}
