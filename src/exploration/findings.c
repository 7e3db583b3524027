/* Running a study, and copying out its findings as it goes. */
#include <string.h>

#include "exploration/scope.h"

static const double POST_SECONDS = 0.08;

static void release_job(void *object) {
    ms_study_job *self = object;
    ms_study_free(self->runs);
    ms_shared_drop(self->workspace);
    ms_shared_drop(self->shown);
    ms_shared_drop(self->provenance.settings);
}

ms_study_job *ms_study_job_create(ms_command kind, ms_provenance provenance,
                                  const ms_clustering *shown) {
    ms_study_job *self = ms_shared_new(sizeof *self, release_job);
    if (self) {
        self->kind = kind;
        self->provenance = provenance;
        self->shown = ms_shared_hold(shown);
        ms_shared_hold(provenance.settings);
    }
    return self;
}

static void release_findings(void *object) {
    ms_whole_findings *self = object;
    for (int32_t i = 0; i < self->shown.partition_count; i++)
        ms_shared_drop(self->shown.partitions[i]);
    ms_shared_drop(self->job);
}

ms_whole_findings *ms_findings_create(ms_study_job *job, int32_t partitions) {
    ms_whole_findings *self = job ? ms_shared_new(sizeof *self, release_findings) : NULL;
    if (!self)
        return NULL;
    self->job = ms_shared_hold(job);
    self->shown.kind = job->kind;
    self->shown.method = ms_study_method(job->provenance.settings);
    self->shown.partitions = ms_pool_take(ms_shared_pool(self), (size_t)partitions, sizeof(void *));
    return ms_shared_result(self, self->shown.partitions ? MS_OK : MS_ERROR_MEMORY);
}

static void *copy(ms_findings *owner, const void *items, int32_t count, size_t size) {
    void *copied = ms_pool_take(ms_shared_pool(owner), (size_t)count, size);
    return copied && items ? memcpy(copied, items, (size_t)count * size) : copied;
}

#define KEEP(owner, pointer, count) ((pointer) = copy(owner, pointer, count, sizeof *(pointer)))

/* Only what a whole study gives can be repeated; but a level of a sweep is final when it appears.
 */
static ms_status add_partition(ms_whole_findings *found, const ms_clustering *before,
                               const int32_t *labels, double score, double resolution,
                               ms_context *context) {
    const ms_study_job *job = found->job;
    ms_draft *made;
    MS_TRY(ms_clustering_derive(job->workspace, job->shown, labels, before ? before : job->shown,
                                score, &made, context));
    made->shown.origin = ms_known_origin(ms_command_at((int)job->kind)->name);
    made->by_hand &= job->shown->pins > 0;
    if (found->shown.complete || job->kind == MS_COMMAND_SWEEP)
        ms_draft_set_derivation(made, (ms_derivation){job->kind, job->provenance, resolution,
                                                      MS_START_FROM_PINS, .from = job->shown});
    found->shown.partitions[found->shown.partition_count++] = &made->shown;
    return MS_OK;
}

static ms_status keep_consensus(ms_whole_findings *whole, const ms_findings *earlier,
                                ms_context *context) {
    ms_findings *found = &whole->shown;
    ms_consensus *kept = &found->consensus;
    *kept = *ms_study_consensus(whole->job->runs);
    kept->ensemble.labels =
        copy(found, kept->ensemble.labels, kept->ensemble.count, sizeof(void *));
    KEEP(found, kept->scores, kept->ensemble.count);
    if (kept->ensemble.count == 0)
        return MS_OK;
    KEEP(found, kept->stability, kept->ensemble.nodes);
    MS_TRY(add_partition(whole, earlier->partition_count ? earlier->partitions[0] : NULL,
                         kept->labels, kept->score, 0, context));
    kept->labels = found->partitions[0]->labels;
    return MS_OK;
}

/* A step may put new levels between the old, which keep their partitions. */
static ms_status keep_sweep(ms_whole_findings *whole, const ms_findings *earlier,
                            ms_context *context) {
    ms_findings *found = &whole->shown;
    ms_sweep *kept = &found->sweep;
    *kept = *ms_study_sweep(whole->job->runs);
    KEEP(found, kept->plateaus, kept->plateau_count);
    ms_sweep_level *levels = copy(found, kept->levels, kept->planned, sizeof *levels);
    kept->levels = levels;
    for (int32_t i = 0, old = 0; levels && i < kept->level_count; i++) {
        if (old < earlier->partition_count && earlier->sweep.levels[old].order == levels[i].order)
            found->partitions[found->partition_count++] =
                ms_shared_hold(earlier->partitions[old++]);
        else
            MS_TRY(add_partition(whole, i ? found->partitions[i - 1] : NULL, levels[i].labels,
                                 levels[i].score, levels[i].resolution, context));
        levels[i].labels = found->partitions[i]->labels;
    }
    return MS_OK;
}

static ms_status keep(ms_whole_findings *whole, const ms_findings *earlier, ms_context *context) {
    ms_findings *found = &whole->shown;
    if (found->kind == MS_COMMAND_SIGNIFICANCE) {
        found->significance = *ms_study_significance(whole->job->runs);
        found->significance.labels = whole->job->shown->labels;
        KEEP(found, found->significance.null_scores, found->significance.samples);
    } else {
        MS_TRY((found->kind == MS_COMMAND_SWEEP ? keep_sweep : keep_consensus)(whole, earlier,
                                                                               context));
    }
    return ms_shared_pool(found)->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

/* A call of ms_snapshot_study. */
typedef struct pursuit {
    ms_studies *studies;
    ms_whole_findings *latest;
    void (*news)(void *user);
    void *user;
} pursuit;

static ms_status post(pursuit *self, bool complete, ms_context *context) {
    ms_study_job *job = self->latest->job;
    const ms_sweep *sweep = ms_study_sweep(job->runs);
    ms_whole_findings *found = ms_findings_create(job, sweep ? sweep->level_count : 1);
    if (!found)
        return MS_FAIL_MEMORY(context);
    found->shown.complete = complete;
    found->shown.progress = ms_study_progress(job->runs);
    ms_status status = keep(found, &self->latest->shown, context);
    ms_shared_store(&self->latest, found);
    MS_TRY(status);
    if (!ms_studies_keep(self->studies, found))
        return MS_FAIL_MEMORY(context);
    if (self->news)
        self->news(self->user);
    return MS_OK;
}

static ms_status begin(pursuit *self, const ms_snapshot *snapshot, ms_command kind,
                       ms_context *context) {
    const ms_clustering *shown = snapshot->shown;
    ms_study_job *job = ms_study_job_create(kind, ms_provenance_of(snapshot->workspace), shown);
    self->latest = ms_findings_create(job, 0);
    ms_shared_drop(job);
    if (!self->latest)
        return MS_FAIL_MEMORY(context);
    job = self->latest->job;
    job->workspace = ms_shared_hold(snapshot->workspace);
    ms_study_input input = {.tested = shown->labels, .pins = ms_inside(shown)->pin_groups};
    MS_TRY(ms_workspace_study(job->workspace, kind, &input, &job->runs, context));
    ms_studies_make_room(self->studies);
    return MS_OK;
}

static ms_status pursue(pursuit *self, ms_context *context) {
    ms_status status = MS_OK;
    for (double next_post = 0; status == MS_OK;) {
        if (ms_clock() >= next_post) {
            MS_TRY(post(self, false, context));
            next_post = ms_clock() + POST_SECONDS;
        }
        status = ms_study_step(self->latest->job->runs, context);
    }
    if (status == MS_DONE || status == MS_CANCELLED)
        MS_TRY(post(self, status == MS_DONE, context));
    return status == MS_DONE ? MS_OK : status;
}

ms_status ms_snapshot_study(const ms_snapshot *snapshot, ms_command kind, void (*news)(void *user),
                            void *user, ms_context *context) {
    if (kind != MS_COMMAND_SIGNIFICANCE && kind != MS_COMMAND_CONSENSUS && kind != MS_COMMAND_SWEEP)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "that command is no study");
    const ms_findings *earlier = ms_snapshot_findings(snapshot, kind);
    pursuit self = {ms_behind(snapshot)->studies, ms_shared_hold(earlier), news, user};
    ms_shared_drop(earlier);
    ms_status status = self.latest ? MS_OK : begin(&self, snapshot, kind, context);
    if (status == MS_OK && !self.latest->shown.complete)
        status = pursue(&self, context);
    if (status != MS_OK && status != MS_CANCELLED && self.latest)
        ms_studies_abandon(self.studies, self.latest->job);
    ms_shared_drop(self.latest);
    return status;
}
