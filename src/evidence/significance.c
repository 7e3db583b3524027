/* Job 0 optimizes the graph itself, and each later job one null graph. Under the unimodal null,
 * job 0 goes on to look for a gap, and is the only one. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "evidence/gap.h"
#include "evidence/locality.h"
#include "evidence/moments.h"
#include "evidence/null.h"
#include "evidence/study.h"
#include "evidence/verdict.h"
#include "measure/null_summary.h"

enum { DEFAULT_SAMPLES = 100, MOST_SAMPLES = 100000000 };

typedef struct significance {
    ms_study study;
    ms_significance findings;
    ms_null_sampler sampler;
    ms_objective *fair;      /* of the sampler's graph, or NULL if that is the subject's */
    int32_t *labels, *given; /* found by job 0; and to test, or NULL */
    struct first_job {
        double score, tested_score, gap_p_value;
        bool looks_like_neighbors;
    } * first;
    double *scores; /* of the nulls */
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
    bool layered = study->subject.graph->layers;
    MS_TRY((layered ? ms_null_fit_layers : ms_null_fit_fairly)(
        &study->subject, options->null, &study->pool, &self->sampler, context));
    if (self->sampler.subject->graph != study->subject.graph)
        MS_TRY(ms_objective_create(self->sampler.subject->graph, &study->subject.objective,
                                   &self->fair, context));
    if (self->sampler.null == MS_NULL_UNIMODAL)
        samples = 0;
    study->planned = samples + 1;
    study->job_bytes += (layered ? ms_null_layers_bytes : ms_null_bytes)(&study->subject);
    int32_t nodes = study->subject.graph->info.nodes;
    MS_TAKE(&study->pool, self->labels, nodes);
    MS_TAKE(&study->pool, self->scores, samples);
    MS_TAKE(&study->pool, self->first, 1);
    if (options->labels)
        MS_TAKE(&study->pool, self->given, nodes);
    if (study->pool.failed)
        return MS_FAIL_MEMORY(context);
    if (options->labels)
        memcpy(self->given, options->labels, (size_t)nodes * sizeof *self->given);
    self->findings = (ms_significance){.null = self->sampler.null,
                                       .score = NAN,
                                       .tested_score = NAN,
                                       .planned = samples,
                                       .null_scores = self->scores,
                                       .null_mean = NAN,
                                       .null_sd = NAN,
                                       .z = NAN,
                                       .p_value = NAN};
    return MS_OK;
}

static ms_status seek_gap(const significance *self, ms_random *random, ms_context *context) {
    const ms_study *study = &self->study;
    const int32_t *tested = self->given ? self->given : self->labels;
    if (!self->given)
        MS_TRY(ms_study_optimize(study, study->objective, random, self->labels, NULL, context));
    self->first->tested_score = NAN;
    MS_TRY(ms_score(study->objective, tested, &self->first->score, context));
    return ms_gap_test(&study->subject, tested, random, &self->first->gap_p_value, context);
}

static ms_status score_subject(const significance *self, ms_random *random, ms_context *context) {
    const ms_study *study = &self->study;
    const ms_objective *objective = self->fair ? self->fair : study->objective;
    const int32_t *tested = self->given ? self->given : self->labels;
    double found = NAN, own = NAN;
    MS_TRY(ms_study_optimize(study, objective, random, self->labels, &found, context));
    MS_TRY(ms_score(objective, tested, &own, context));
    self->first->tested_score = self->given ? fmin(own, found) : own;
    self->first->looks_like_neighbors =
        ms_null_moves_edges(self->sampler.null) && !self->sampler.layers &&
        ms_looks_like_neighbors(self->sampler.subject->graph, self->labels);
    return ms_score(study->objective, tested, &self->first->score, context);
}

static ms_status work(const ms_study *study, int32_t job, ms_context *context) {
    const significance *self = (const significance *)study;
    ms_random random = ms_study_random(study, job);
    if (job == 0)
        return self->sampler.null == MS_NULL_UNIMODAL ? seek_gap(self, &random, context)
                                                      : score_subject(self, &random, context);
    ms_graph *graph = NULL;
    MS_TRY((self->sampler.layers ? ms_null_draw_layers : ms_null_draw)(&self->sampler, &random,
                                                                       &graph, context));
    int32_t *labels = ms_allocate((size_t)graph->info.nodes, sizeof *labels);
    ms_status status = labels ? ms_study_optimize_drawn(study, graph, &random, labels,
                                                        &self->scores[job - 1], context)
                              : MS_FAIL_MEMORY(context);
    free(labels);
    ms_graph_free(graph);
    return status;
}

static ms_circumstances circumstances(const significance *self) {
    const ms_moments *moments = self->sampler.null == MS_NULL_MOMENTS ? self->sampler.fitted : NULL;
    return (ms_circumstances){.undivided = isnan(self->first->gap_p_value),
                              .capped = self->sampler.capped,
                              .layered = self->sampler.layers,
                              .bipartite = self->study.subject.graph->info.bipartite,
                              .neighbors = self->first->looks_like_neighbors,
                              .thresholded = moments && moments->fold == MS_FOLD_CUT};
}

static ms_status conclude(ms_study *study, int32_t done, ms_context *context) {
    (void)context;
    significance *self = (significance *)study;
    ms_significance *findings = &self->findings;
    findings->score = self->first->score;
    findings->labels = self->given ? self->given : self->labels;
    findings->tested_score = self->first->tested_score;
    ms_null_summary null = ms_summarize_null(findings->tested_score, self->scores, done - 1);
    findings->samples = done - 1;
    findings->null_mean = null.mean;
    findings->null_sd = null.sd;
    findings->z = null.z;
    findings->p_value =
        findings->null == MS_NULL_UNIMODAL ? fmin(self->first->gap_p_value, 1) : null.p_value;
    if (done == study->planned)
        ms_give_verdict(findings, circumstances(self));
    return MS_OK;
}

static void release(ms_study *study) {
    significance *self = (significance *)study;
    ms_objective_free(self->fair);
    ms_null_release(&self->sampler);
}

static const ms_study_kind kind = {"null graphs", sizeof(significance), plan, work, conclude,
                                   release};

ms_status ms_significance_create(const ms_subject *subject, const ms_significance_options *options,
                                 ms_study **study, ms_context *context) {
    return ms_study_create(&kind, subject, options, study, context);
}

const ms_significance *ms_study_significance(const ms_study *study) {
    return study->kind == &kind ? &((const significance *)study)->findings : NULL;
}
