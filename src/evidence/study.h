/* What the three kinds of study share. */
#ifndef MS_EVIDENCE_STUDY_H
#define MS_EVIDENCE_STUDY_H

#include <modscope/evidence.h>
#include <modscope/support.h>

#include "base/random.h"

typedef struct ms_study_kind {
    const char *stage;
    size_t size; /* of the kind's own struct, which begins with an ms_study */
    /* Checks the options, takes memory from the study's pool, and sets `planned`. */
    ms_status (*plan)(ms_study *study, const void *options, ms_context *context);
    /* One of the independent jobs. It stores its result where the findings do not yet show it. */
    ms_status (*work)(const ms_study *study, int32_t job, ms_context *context);
    /* Brings the findings up to the first `done` jobs, or on failure leaves them as they were. */
    ms_status (*conclude)(ms_study *study, int32_t done, ms_context *context);
    /* Frees what the pool does not own, even if `plan` failed or never ran. May be NULL. */
    void (*release)(ms_study *study);
} ms_study_kind;

struct ms_study {
    const ms_study_kind *kind;
    ms_subject subject;      /* its source is never NULL */
    ms_objective *objective; /* of the subject's graph */
    int32_t done, planned;
    /* For a kind whose later jobs depend on earlier ones: those below this can be taken now, and
     * `conclude` raises it. Otherwise 0. */
    int32_t ready;
    int32_t batch;    /* jobs for each worker in the next step */
    size_t job_bytes; /* about what a job takes at its peak: one run, and whatever `plan` adds */
    ms_pool pool;
};

ms_status ms_study_create(const ms_study_kind *kind, const ms_subject *subject, const void *options,
                          ms_study **study, ms_context *context);
/* One run of the subject's optimizer, with a seed drawn from `random`. */
ms_status ms_study_optimize(const ms_study *study, const ms_objective *objective, ms_random *random,
                            int32_t *labels, double *score, ms_context *context);

/* The same on a graph that was drawn for a job, under the subject's objective. A threshold can
 * leave it no edges: then the labels are left as they are, and the score is 0. `score` may be NULL.
 */
ms_status ms_study_optimize_drawn(const ms_study *study, const ms_graph *graph, ms_random *random,
                                  int32_t *labels, double *score, ms_context *context);

static inline ms_random ms_study_random(const ms_study *study, int32_t job) {
    return ms_random_seeded(study->subject.optimizer.seed, (uint64_t)job);
}

#endif
