/* A choice on its own: a shared object that keeps the sweep which made it. */
#include <stdio.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/subset.h"
#include "evidence/sweep.h"
#include "graph/graph.h"

typedef struct whole_choice {
    ms_resolution shown; /* first, so that a pointer to it is one to the whole */
    ms_study *search;
    const ms_judge *judge; /* of the whole graph: the search's, or after a sample its own */
    ms_judge own_judge;
    ms_subset sample;
    ms_pool pool;
} whole_choice;

static void drop_search(whole_choice *self) {
    ms_study_free(self->search);
    self->search = NULL;
    ms_subset_release(&self->sample);
}

static void release(void *object) {
    whole_choice *self = object;
    drop_search(self);
    ms_judge_release(&self->own_judge);
    ms_pool_release(&self->pool);
}

static ms_status sweep(whole_choice *self, const ms_subject *subject, int32_t clusters,
                       ms_context *context) {
    MS_TRY(ms_sweep_create_bare(subject, clusters, &self->search, context));
    MS_TRY(ms_study_run(self->search, context));
    self->shown = *ms_study_sweep(self->search)->choice;
    self->judge = ms_sweep_judge(self->search);
    return MS_OK;
}

static ms_status sweep_sample(whole_choice *self, const ms_subject *subject, int32_t clusters,
                              int32_t count, ms_context *context) {
    drop_search(self);
    MS_TRY(ms_subset_draw(&self->sample, subject, count, context));
    return sweep(self, &self->sample.subject, clusters, context);
}

/* Makes the sample's choice one of the whole graph. */
static ms_status extend(whole_choice *self, const ms_subject *subject, int32_t clusters,
                        ms_context *context) {
    ms_resolution *choice = &self->shown;
    int32_t *labels = MS_TAKE(&self->pool, labels, subject->graph->info.nodes);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_subset_extend(&self->sample, choice, subject, labels, context));
    choice->labels = labels;
    choice->sampled = self->sample.count;
    size_t length = strlen(choice->account);
    snprintf(choice->account + length, sizeof choice->account - length,
             " (in a sample of %d nodes; `exact` searches all)", choice->sampled);
    drop_search(self);
    self->judge = &self->own_judge;
    MS_TRY(ms_judge_init(&self->own_judge, subject, clusters, false, &self->pool, context));
    return ms_judge_rate(self->judge, labels, choice->clusters, &choice->criterion, context);
}

static ms_status search(whole_choice *self, const ms_subject *subject, int32_t clusters,
                        int32_t count, ms_context *context) {
    if (clusters < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the number of clusters must not be negative");
    ms_subject quick = *subject;
    quick.optimizer = ms_constraints_of(&subject->optimizer, "leiden");
    if (count == 0)
        return sweep(self, &quick, clusters, context);
    MS_TRY(sweep_sample(self, &quick, clusters, count, context));
    if (ms_subset_is_thin(&self->sample, &self->shown))
        MS_TRY(sweep_sample(self, &quick, clusters, 2 * count, context));
    return extend(self, &quick, clusters, context);
}

ms_status ms_resolution_choose_among(const ms_subject *subject, int32_t clusters, int32_t count,
                                     ms_resolution **choice, ms_context *context) {
    whole_choice *self = ms_shared_new(sizeof *self, release);
    ms_status status =
        self ? search(self, subject, clusters, count, context) : MS_FAIL_MEMORY(context);
    *choice = ms_shared_result(self, status);
    return status;
}

ms_status ms_resolution_choose(const ms_subject *subject, int32_t clusters, ms_resolution **choice,
                               ms_context *context) {
    return ms_resolution_choose_among(subject, clusters, ms_subset_size(subject, clusters), choice,
                                      context);
}

void ms_resolution_free(ms_resolution *choice) {
    ms_shared_drop(choice);
}

static ms_status accepts(const ms_judge *judge, const ms_resolution *choice, const int32_t *labels,
                         bool *accepted, ms_context *context) {
    int32_t clusters = ms_count_clusters(judge->subject.graph, labels);
    if (choice->no_clusters) {
        *accepted = clusters == 1;
        return MS_OK;
    }
    if (judge->criterion->accepts)
        return judge->criterion->accepts(judge, choice, labels, clusters, accepted, context);
    double merit = 0;
    MS_TRY(ms_judge_rate(judge, labels, clusters, &merit, context));
    *accepted = merit >= choice->criterion;
    return MS_OK;
}

ms_status ms_resolution_review(const ms_resolution *choice, int32_t *labels, bool *replaced,
                               ms_context *context) {
    const ms_judge *judge = ((const whole_choice *)choice)->judge;
    size_t size = (size_t)judge->subject.graph->info.nodes * sizeof *labels;
    bool accepted = memcmp(labels, choice->labels, size) == 0;
    if (!accepted)
        MS_TRY(accepts(judge, choice, labels, &accepted, context));
    *replaced = !accepted;
    if (*replaced)
        memcpy(labels, choice->labels, size);
    return MS_OK;
}
