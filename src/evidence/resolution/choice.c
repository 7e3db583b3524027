/* A choice on its own: a shared object that keeps the sweep which made it. */
#include "base/context.h"
#include "base/numeric.h"
#include "evidence/sweep.h"
#include "graph/graph.h"

typedef struct whole_choice {
    ms_resolution shown; /* first, so that a pointer to it is one to the whole */
    ms_study *search;
} whole_choice;

static void release(void *object) {
    ms_study_free(((whole_choice *)object)->search);
}

static ms_status search(whole_choice *self, const ms_subject *subject, int32_t clusters,
                        ms_context *context) {
    if (clusters < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the number of clusters must not be negative");
    ms_subject quick = *subject;
    quick.optimizer = ms_constraints_of(&subject->optimizer, "leiden");
    MS_TRY(ms_sweep_create_bare(&quick, clusters, &self->search, context));
    MS_TRY(ms_study_run(self->search, context));
    self->shown = *ms_study_sweep(self->search)->choice;
    return MS_OK;
}

ms_status ms_resolution_choose(const ms_subject *subject, int32_t clusters, ms_resolution **choice,
                               ms_context *context) {
    whole_choice *self = ms_shared_new(sizeof *self, release);
    ms_status status = self ? search(self, subject, clusters, context) : MS_FAIL_MEMORY(context);
    *choice = ms_shared_result(self, status);
    return status;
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
    const ms_judge *judge = ms_sweep_judge(((const whole_choice *)choice)->search);
    size_t size = (size_t)judge->subject.graph->info.nodes * sizeof *labels;
    bool accepted = memcmp(labels, choice->labels, size) == 0;
    if (!accepted)
        MS_TRY(accepts(judge, choice, labels, &accepted, context));
    *replaced = !accepted;
    if (*replaced)
        memcpy(labels, choice->labels, size);
    return MS_OK;
}
