/* Job 0 optimizes the graph itself, and each later job one null graph. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "evidence/null.h"
#include "evidence/study.h"
#include "measure/null_summary.h"

enum { DEFAULT_SAMPLES = 100, MOST_SAMPLES = 100000000 };

typedef struct significance {
    ms_study study;
    ms_significance findings;
    ms_null_sampler sampler;
    int32_t *labels, *given; /* found by job 0; and to test, or NULL */
    double given_score;
    double *scores; /* by job */
} significance;

static ms_status plan(ms_study *study, const void *given, ms_context *context) {
    significance *self = (significance *)study;
    const ms_significance_options *options = given;
    const ms_optimizer_options *optimizer = &study->subject.optimizer;
    if (options->samples < 0 || options->samples > MOST_SAMPLES)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the number of samples must be from 1 to %d",
                       MOST_SAMPLES);
    if (optimizer->initial_count > 0 || optimizer->pins || optimizer->logits)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "significance cannot start from given labels or pins, because the null "
                       "graphs would not get the same help");
    int32_t samples = options->samples ? options->samples : DEFAULT_SAMPLES;
    study->planned = samples + 1;
    study->job_bytes += ms_null_bytes(&study->subject);
    int32_t nodes = study->subject.graph->info.nodes;
    MS_TAKE(&study->pool, self->labels, nodes);
    MS_TAKE(&study->pool, self->scores, study->planned);
    if (options->labels)
        MS_TAKE(&study->pool, self->given, nodes);
    if (study->pool.failed)
        return MS_FAIL_MEMORY(context);
    if (options->labels) {
        memcpy(self->given, options->labels, (size_t)nodes * sizeof *self->given);
        MS_TRY(ms_score(study->objective, self->given, &self->given_score, context));
    }
    MS_TRY(ms_null_fit(&study->subject, options->null, &study->pool, &self->sampler, context));
    self->findings = (ms_significance){.null = self->sampler.null,
                                       .score = NAN,
                                       .tested_score = NAN,
                                       .planned = samples,
                                       .null_scores = self->scores + 1,
                                       .null_mean = NAN,
                                       .null_sd = NAN,
                                       .z = NAN,
                                       .p_value = NAN};
    return MS_OK;
}

static ms_status score_null(const ms_study *study, const ms_graph *graph, ms_random *random,
                            double *score, ms_context *context) {
    *score = 0;
    if (graph->info.edges == 0) /* a threshold can leave nothing */
        return MS_OK;
    ms_objective *objective = NULL;
    MS_TRY(ms_objective_create(graph, &study->subject.objective, &objective, context));
    int32_t *labels = ms_allocate((size_t)graph->info.nodes, sizeof *labels);
    ms_status status = labels ? ms_study_optimize(study, objective, random, labels, score, context)
                              : MS_FAIL_MEMORY(context);
    free(labels);
    ms_objective_free(objective);
    return status;
}

static ms_status work(const ms_study *study, int32_t job, ms_context *context) {
    const significance *self = (const significance *)study;
    ms_random random = ms_study_random(study, job);
    if (job == 0)
        return ms_study_optimize(study, study->objective, &random, self->labels, self->scores,
                                 context);
    ms_graph *graph = NULL;
    MS_TRY(ms_null_draw(&self->sampler, &random, &graph, context));
    ms_status status = score_null(study, graph, &random, &self->scores[job], context);
    ms_graph_free(graph);
    return status;
}

static ms_status conclude(ms_study *study, int32_t done, ms_context *context) {
    (void)context;
    significance *self = (significance *)study;
    ms_significance *findings = &self->findings;
    findings->score = self->given ? self->given_score : self->scores[0];
    findings->labels = self->given ? self->given : self->labels;
    findings->tested_score = fmin(findings->score, self->scores[0]);
    ms_null_summary null = ms_summarize_null(findings->tested_score, self->scores + 1, done - 1);
    findings->samples = done - 1;
    findings->null_mean = null.mean;
    findings->null_sd = null.sd;
    findings->z = null.z;
    findings->p_value = null.p_value;
    return MS_OK;
}

static const ms_study_kind kind = {"null graphs", sizeof(significance), plan, work, conclude};

ms_status ms_significance_create(const ms_subject *subject, const ms_significance_options *options,
                                 ms_study **study, ms_context *context) {
    return ms_study_create(&kind, subject, options, study, context);
}

const ms_significance *ms_study_significance(const ms_study *study) {
    return study->kind == &kind ? &((const significance *)study)->findings : NULL;
}
