#include "exploration/studies.h"

#include <stdlib.h>
#include <string.h>

#include "exploration/scope.h"

/* Beyond so many, the oldest gives way, unless it is finished and in no file. */
enum { USUAL_MOST = 12 };

struct ms_studies {
    pthread_mutex_t lock;
    const ms_whole_findings **kept; /* the latest of each study, oldest study first */
    size_t count, capacity;
};

static void release(void *object) {
    ms_studies *self = object;
    while (self->count > 0)
        ms_shared_drop(self->kept[--self->count]);
    free(self->kept);
}

ms_studies *ms_studies_create(void) {
    ms_studies *self = ms_shared_new(sizeof *self, release);
    if (self)
        *self = (ms_studies){.lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

static bool is_unsaved(const ms_whole_findings *found) {
    return found->shown.complete && !atomic_load(&found->job->saved);
}

static int node_set_of(const ms_whole_findings *found) {
    return found->job->shown->node_set;
}

static void remove_at(ms_studies *self, size_t place) {
    ms_shared_drop(self->kept[place]);
    memmove(self->kept + place, self->kept + place + 1, (--self->count - place) * sizeof(void *));
}

bool ms_studies_keep(ms_studies *self, const ms_whole_findings *findings) {
    pthread_mutex_lock(&self->lock);
    size_t place = 0;
    while (place < self->count && self->kept[place]->job != findings->job)
        place++;
    bool kept = ms_reserve(&self->kept, &self->capacity, place + 1, sizeof(void *));
    if (kept && place == self->count)
        self->kept[self->count++] = NULL;
    if (kept)
        ms_shared_store(&self->kept[place], ms_shared_hold(findings));
    pthread_mutex_unlock(&self->lock);
    return kept;
}

void ms_studies_make_room(ms_studies *self) {
    pthread_mutex_lock(&self->lock);
    size_t place = 0;
    while (place < self->count && is_unsaved(self->kept[place]))
        place++;
    if (self->count >= USUAL_MOST && place < self->count)
        remove_at(self, place);
    pthread_mutex_unlock(&self->lock);
}

const ms_whole_findings *ms_studies_complete_at(ms_studies *self, int node_set, size_t index) {
    const ms_whole_findings *found = NULL;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->count && !found; i++)
        if (node_set_of(self->kept[i]) == node_set && self->kept[i]->shown.complete && index-- == 0)
            found = ms_shared_hold(self->kept[i]);
    pthread_mutex_unlock(&self->lock);
    return found;
}

int ms_studies_count_unsaved(ms_studies *self, int node_set) {
    int count = 0;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->count; i++)
        count += node_set_of(self->kept[i]) == node_set && is_unsaved(self->kept[i]);
    pthread_mutex_unlock(&self->lock);
    return count;
}

void ms_studies_forget(ms_studies *self, int node_set) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = self->count; i-- > 0;)
        if (node_set_of(self->kept[i]) == node_set)
            remove_at(self, i);
    pthread_mutex_unlock(&self->lock);
}

void ms_findings_note_saved(const ms_findings *findings) {
    if (findings->complete)
        atomic_store(&((const ms_whole_findings *)findings)->job->saved, true);
}

static bool is_of(ms_command kind, ms_provenance then, const ms_clustering *shown,
                  const ms_snapshot *now) {
    return shown->node_set == now->shown->node_set &&
           ms_provenance_same_study(kind, then, ms_provenance_of(now->workspace)) &&
           (kind == MS_COMMAND_SIGNIFICANCE ? ms_clustering_equals(shown, now->shown)
                                            : ms_clustering_same_pins(shown, now->shown));
}

bool ms_snapshot_same_study(const ms_snapshot *left, const ms_snapshot *right, ms_command kind) {
    return is_of(kind, ms_provenance_of(left->workspace), left->shown, right);
}

/* The latest of that kind and node set; if `current`, only one of what the snapshot shows. */
static const ms_findings *find(const ms_snapshot *snapshot, ms_command kind, bool current) {
    ms_studies *self = ms_behind(snapshot)->studies;
    const ms_findings *found = NULL;
    pthread_mutex_lock(&self->lock);
    for (size_t i = self->count; !found && i-- > 0;) {
        const ms_study_job *job = self->kept[i]->job;
        if (job->kind == kind && job->shown->node_set == snapshot->shown->node_set &&
            (!current || is_of(kind, job->provenance, job->shown, snapshot)))
            found = ms_shared_hold(self->kept[i]);
    }
    pthread_mutex_unlock(&self->lock);
    return found;
}

const ms_findings *ms_snapshot_findings(const ms_snapshot *snapshot, ms_command kind) {
    return find(snapshot, kind, true);
}

bool ms_snapshot_has_study(const ms_snapshot *snapshot, ms_command kind) {
    const ms_findings *found = find(snapshot, kind, false);
    bool has = found;
    ms_shared_drop(found);
    return has;
}

int ms_snapshot_unsaved_studies(const ms_snapshot *snapshot) {
    const ms_whole_snapshot *whole = ms_behind(snapshot);
    int count = 0;
    for (int depth = 0; depth <= snapshot->depth; depth++)
        count += ms_studies_count_unsaved(whole->studies, whole->scopes[depth]->shown->node_set);
    return count;
}

void ms_studies_abandon(ms_studies *self, const ms_study_job *job) {
    pthread_mutex_lock(&self->lock);
    for (size_t i = self->count; i-- > 0;)
        if (self->kept[i]->job == job)
            remove_at(self, i);
    pthread_mutex_unlock(&self->lock);
}
