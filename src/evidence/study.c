#include "evidence/study.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "optimize/footprint.h"

ms_subject ms_subject_defaults(const ms_graph *graph) {
    ms_subject subject = {
        .graph = graph, .objective = ms_objective_defaults(), .optimizer = ms_optimizer_defaults()};
    subject.optimizer.method = "leiden";
    return subject;
}

ms_status ms_study_create(const ms_study_kind *kind, const ms_subject *subject, const void *options,
                          ms_study **study, ms_context *context) {
    *study = NULL;
    if (subject->points &&
        ms_points_count(subject->points) != ms_graph_describe(subject->graph)->nodes)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the points are not the nodes of the graph");
    ms_study *made = ms_allocate(1, kind->size);
    if (!made)
        return MS_FAIL_MEMORY(context);
    *made = (ms_study){.kind = kind, .subject = *subject, .batch = 1};
    if (!subject->source) {
        made->subject.source = subject->graph;
        made->subject.transform = (ms_transform){0};
    }
    ms_status status =
        ms_objective_create(subject->graph, &subject->objective, &made->objective, context);
    if (status == MS_OK) {
        made->job_bytes = ms_optimizer_bytes(made->objective, &subject->optimizer);
        status = kind->plan(made, options, context);
    }
    if (status == MS_OK)
        *study = made;
    else
        ms_study_free(made);
    return status;
}

void ms_study_free(ms_study *study) {
    if (!study)
        return;
    if (study->kind->release)
        study->kind->release(study);
    ms_objective_free(study->objective);
    ms_pool_release(&study->pool);
    free(study);
}

ms_status ms_study_optimize(const ms_study *study, const ms_objective *objective, ms_random *random,
                            int32_t *labels, double *score, ms_context *context) {
    ms_optimizer_options options = study->subject.optimizer;
    options.seed = ms_random_bits(random);
    return ms_optimize(objective, &options, labels, score, context);
}

ms_status ms_study_optimize_drawn(const ms_study *study, const ms_graph *graph, ms_random *random,
                                  int32_t *labels, double *score, ms_context *context) {
    if (score)
        *score = 0;
    if (ms_graph_describe(graph)->edges == 0)
        return MS_OK;
    ms_objective *objective = NULL;
    MS_TRY(ms_objective_create(graph, &study->subject.objective, &objective, context));
    ms_status status = ms_study_optimize(study, objective, random, labels, score, context);
    ms_objective_free(objective);
    return status;
}

static ms_status work(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    const ms_study *study = data;
    return study->kind->work(study, study->done + (int32_t)index, context);
}

/* A job that needs more memory than was thought is tried again among fewer, to the same result. */
static ms_status advance(ms_study *study, int32_t jobs, int workers, const char *stage,
                         ms_context *context) {
    ms_status status = ms_parallel(work, study, jobs, workers, stage, context);
    while (status == MS_ERROR_MEMORY && workers > 1) {
        workers /= 2;
        study->job_bytes *= 2;
        status = ms_parallel(work, study, jobs, workers, stage, context);
    }
    MS_TRY(status);
    MS_TRY(study->kind->conclude(study, study->done + jobs, context));
    study->done += jobs;
    return MS_OK;
}

static int32_t jobs_at_hand(const ms_study *study) {
    return (study->ready ? study->ready : study->planned) - study->done;
}

ms_status ms_study_step(ms_study *study, ms_context *context) {
    const double seconds_per_step = 0.05;
    int32_t left = jobs_at_hand(study);
    if (left == 0)
        return MS_DONE;
    int workers = ms_workers(context, left, study->job_bytes);
    int64_t jobs = (int64_t)study->batch * workers;
    double began = ms_clock();
    MS_TRY(advance(study, (int32_t)MS_MIN(jobs, left), workers, NULL, context));
    if (ms_clock() - began < seconds_per_step / 2 && study->batch <= left / 2)
        study->batch *= 2;
    return MS_OK;
}

ms_status ms_study_run(ms_study *study, ms_context *context) {
    for (int32_t left = 0; (left = jobs_at_hand(study)) > 0;) {
        if (study->ready)
            MS_TRY(ms_report(context, study->kind->stage, ms_study_progress(study)));
        MS_TRY(advance(study, left, ms_workers(context, left, study->job_bytes),
                       study->ready ? NULL : study->kind->stage, context));
    }
    return MS_OK;
}

double ms_study_progress(const ms_study *study) {
    return (double)study->done / study->planned;
}
