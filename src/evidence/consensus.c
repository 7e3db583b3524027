/* Each job adds one partition to the ensemble, by a run or from those given. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/study.h"
#include "evidence/vote.h"
#include "graph/graph.h"
#include "partition/labels.h"
#include "points/vectors.h"

enum { DEFAULT_RUNS = 100 };

typedef struct consensus {
    ms_study study;
    ms_consensus findings;
    bool given;
    int32_t voters; /* how many partitions the labels are the consensus of */
    int32_t *partitions;
    const int32_t **rows; /* of `partitions` */
    double *scores;
    double *fingerprints; /* equal for equal partitions */
    int32_t *labels;
    double *stability;
} consensus;

static ms_status plan(ms_study *study, const void *given, ms_context *context) {
    consensus *self = (consensus *)study;
    const ms_consensus_options *options = given;
    if (options->runs < 0 || options->given_count < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "a consensus needs at least one partition");
    self->given = options->given_count > 0;
    study->planned = self->given     ? options->given_count
                     : options->runs ? options->runs
                                     : DEFAULT_RUNS;
    size_t nodes = (size_t)study->subject.graph->info.nodes;
    MS_TAKE(&study->pool, self->partitions, (size_t)study->planned * nodes);
    MS_TAKE(&study->pool, self->rows, study->planned);
    MS_TAKE(&study->pool, self->scores, study->planned);
    MS_TAKE(&study->pool, self->fingerprints, study->planned);
    MS_TAKE(&study->pool, self->labels, nodes);
    MS_TAKE(&study->pool, self->stability, nodes);
    if (study->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (size_t run = 0; run < (size_t)study->planned; run++) {
        self->rows[run] = self->partitions + run * nodes;
        if (self->given)
            memcpy(self->partitions + run * nodes, options->given[run], nodes * sizeof(int32_t));
    }
    self->findings = (ms_consensus){.ensemble = {(int32_t)nodes, 0, self->rows},
                                    .planned = study->planned,
                                    .scores = self->scores,
                                    .score = NAN,
                                    .mean_stability = NAN};
    return MS_OK;
}

static ms_status work(const ms_study *study, int32_t job, ms_context *context) {
    const consensus *self = (const consensus *)study;
    const ms_graph *graph = study->subject.graph;
    int32_t *labels = self->partitions + (size_t)job * (size_t)graph->info.nodes;
    if (self->given) {
        int32_t clusters = 0;
        MS_TRY(ms_labels_complete(labels, graph, labels, &clusters, context));
        MS_TRY(ms_labels_renumber(labels, graph->info.nodes, graph, &clusters, context));
        MS_TRY(ms_score(study->objective, labels, &self->scores[job], context));
    } else {
        ms_random random = ms_study_random(study, job);
        MS_TRY(ms_study_optimize(study, study->objective, &random, labels, &self->scores[job],
                                 context));
    }
    uint64_t hash = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++)
        hash += ms_mix((uint64_t)i << 32 | (uint32_t)labels[i]);
    self->fingerprints[job] = (double)(hash >> 11);
    return MS_OK;
}

/* A majority can break a constraint that every run met. An optimizer's start repairs that. */
static ms_status meet_constraints(const ms_study *study, int32_t *labels, ms_context *context) {
    ms_optimizer_options options = study->subject.optimizer;
    const int32_t *start = labels;
    options.method = "leiden";
    options.initial = &start;
    options.initial_count = options.restarts = 1;
    options.seconds = 0;
    options.random_start = false;
    options.logits = NULL;
    ms_optimizer *optimizer = NULL;
    ms_status status = ms_optimizer_create(study->objective, &options, &optimizer, context);
    while (status == MS_OK && ms_optimizer_state(optimizer)->best == -INFINITY)
        status = ms_optimizer_step(optimizer, context);
    if (status == MS_OK || status == MS_DONE)
        status = ms_optimizer_best(optimizer, labels, NULL, context);
    ms_optimizer_free(optimizer);
    return status;
}

static void publish(consensus *self, const int32_t *labels, const double *stability) {
    ms_consensus *findings = &self->findings;
    const ms_graph_info *info = &self->study.subject.graph->info;
    double sum = 0;
    findings->clusters = 0;
    for (int32_t i = 0; i < info->nodes; i++) {
        self->labels[i] = labels[i];
        self->stability[i] = stability[i];
        findings->clusters = MS_MAX(findings->clusters, labels[i] + 1);
        sum += labels[i] >= 0 ? stability[i] : 0;
    }
    findings->labels = self->labels;
    findings->stability = self->stability;
    findings->mean_stability = sum / (info->nodes - info->isolated);
}

static ms_status hold_vote(consensus *self, int32_t voters, ms_pool *scratch, ms_context *context) {
    const ms_study *study = &self->study;
    ms_ensemble ensemble = {study->subject.graph->info.nodes, voters, self->rows};
    int32_t *labels = MS_TAKE(scratch, labels, ensemble.nodes);
    double *stability = MS_TAKE(scratch, stability, ensemble.nodes);
    if (scratch->failed)
        return MS_FAIL_MEMORY(context);
    int32_t best = 0;
    for (int32_t run = 1; run < voters; run++)
        best = self->scores[run] > self->scores[best] ? run : best;
    memcpy(labels, self->rows[best], (size_t)ensemble.nodes * sizeof *labels);
    MS_TRY(ms_vote(&ensemble, true, labels, stability, context));
    const ms_optimizer_options *limits = &study->subject.optimizer;
    if (limits->max_clusters > 0 || limits->min_size > 1 || limits->pins) {
        MS_TRY(meet_constraints(study, labels, context));
        MS_TRY(ms_vote(&ensemble, false, labels, stability, context));
    }
    double score = 0;
    MS_TRY(ms_score(study->objective, labels, &score, context));
    publish(self, labels, stability);
    self->findings.score = score;
    self->voters = voters;
    return MS_OK;
}

static ms_status conclude(ms_study *study, int32_t done, ms_context *context) {
    consensus *self = (consensus *)study;
    /* A vote takes time in proportion to the runs, so one after every step would be quadratic. */
    if (done == study->planned || done - self->voters > self->voters / 4) {
        ms_pool scratch = {0};
        ms_status status = hold_vote(self, done, &scratch, context);
        ms_pool_release(&scratch);
        MS_TRY(status);
    }
    ms_sort_values(self->fingerprints, (size_t)done);
    self->findings.distinct = 1;
    for (int32_t run = 1; run < done; run++)
        self->findings.distinct += self->fingerprints[run] != self->fingerprints[run - 1];
    self->findings.ensemble.count = done;
    return MS_OK;
}

static const ms_study_kind kind = {"consensus runs", sizeof(consensus), plan, work, conclude, NULL};

ms_status ms_consensus_create(const ms_subject *subject, const ms_consensus_options *options,
                              ms_study **study, ms_context *context) {
    return ms_study_create(&kind, subject, options, study, context);
}

const ms_consensus *ms_study_consensus(const ms_study *study) {
    return study->kind == &kind ? &((const consensus *)study)->findings : NULL;
}
