/* Results, measured on the graph that is now explored. */
#include <math.h>

#include "exploration/clustering.h"

/* The last that was worked out for a clustering: a shared object. */
struct ms_appraised {
    int revision;
    const ms_clustering *carried; /* NULL if it needed no carrying */
    bool measured;
    double mean_silhouette;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void release(void *object) {
    ms_shared_drop(((struct ms_appraised *)object)->carried);
}

static ms_status work_out(const ms_clustering *listed, const ms_workspace *onto, bool differs,
                          bool silhouettes, struct ms_appraised *self, ms_context *context) {
    self->revision = onto->revision;
    if (differs && !self->carried) {
        ms_draft *carried;
        MS_TRY(ms_clustering_carry(listed, onto, &carried, context));
        self->carried = &carried->shown;
    }
    if (!silhouettes || self->measured)
        return MS_OK;
    ms_assessment *measured;
    MS_TRY(ms_assess(onto, (differs ? self->carried : listed)->labels, &measured, context));
    self->measured = true;
    self->mean_silhouette = measured->mean_silhouette;
    ms_assessment_free(measured);
    return MS_OK;
}

ms_status ms_snapshot_appraise(const ms_snapshot *snapshot, int result, bool silhouettes,
                               ms_appraisal *appraisal, ms_context *context) {
    if (result < 0 || result >= snapshot->result_count)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no such result");
    struct ms_appraised *now = ms_shared_new(sizeof *now, release);
    if (!now)
        return MS_FAIL_MEMORY(context);
    const ms_entry *entry = &snapshot->results[result];
    ms_draft *listed = ms_shared_hold(entry->clustering);
    bool differs = ms_provenance_differs(entry->provenance, ms_provenance_of(snapshot->workspace),
                                         appraisal->found_with, sizeof appraisal->found_with);
    pthread_mutex_lock(&lock);
    if (listed->appraised && listed->appraised->revision == snapshot->workspace->revision) {
        *now = *listed->appraised;
        ms_shared_hold(now->carried);
    }
    pthread_mutex_unlock(&lock);
    ms_status status =
        work_out(&listed->shown, snapshot->workspace, differs, silhouettes, now, context);
    if (status == MS_OK) {
        const ms_clustering *here = differs ? now->carried : &listed->shown;
        appraisal->score = here->score;
        appraisal->clusters = here->clusters;
        appraisal->mean_silhouette = now->measured ? now->mean_silhouette : NAN;
        appraisal->shown = ms_clustering_equals(here, snapshot->shown);
        pthread_mutex_lock(&lock);
        ms_shared_store(&listed->appraised, ms_shared_hold(now));
        pthread_mutex_unlock(&lock);
    }
    ms_shared_drop(now);
    ms_shared_drop(listed);
    return status;
}
