/* A criterion says which of a sweep's partitions is best. The sweep does the searching. */
#ifndef MS_EVIDENCE_RESOLUTION_CRITERION_H
#define MS_EVIDENCE_RESOLUTION_CRITERION_H

#include <modscope/resolution.h>
#include <modscope/support.h>

#include "evidence/resolution/grains.h"

/* Past so many edges, the runs of a choice cost enough to be worth saving. */
#define MS_MANY_EDGES 1e6

/* What each function of a criterion is given. */
typedef struct ms_judge {
    const struct ms_criterion *criterion;
    ms_subject subject;
    ms_pool *pool;  /* lasts as long as the judge */
    void *state;    /* the criterion's own, from the pool */
    int32_t wanted; /* clusters, or 0 */
    /* The search climbs no higher than this many clusters. `prepare` may lower it. */
    int32_t many;
    /* Once its range is found, the search ends at a level of this merit. `prepare` may lower it. */
    double enough;
    ms_grains grains; /* if there are any, the levels are unions of them */
} ms_judge;

/* Labels are numbered by ms_labels_renumber. All but `choose` may be NULL. After a cancellation,
 * `rate` and `choose` are called again, and must then give the same. */
typedef struct ms_criterion {
    const char *name; /* of what it measures, for the caption of a chart */
    ms_status (*prepare)(ms_judge *judge, ms_context *context);
    /* One partition's merit, where more is better. The search looks closer around the best,
     * if that is above 0. */
    ms_status (*rate)(const ms_judge *judge, const int32_t *labels, int32_t clusters, double *merit,
                      ms_context *context);
    /* Once, with all the levels by rising resolution, whose `criterion` it may rewrite. It sets the
     * choice's resolution (a level's), reason and scales, and fills `labels`: with that level's, or
     * with a partition that it makes of them. Or it sets only `no_clusters` and the reason. */
    ms_status (*choose)(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                        ms_resolution *choice, int32_t *labels, ms_context *context);
    /* Whether to take an optimizer's partition at the chosen resolution in place of the choice's.
     * Without this, it is taken if `rate` gives it no less. */
    ms_status (*accepts)(const ms_judge *judge, const ms_resolution *choice, const int32_t *labels,
                         int32_t clusters, bool *accepted, ms_context *context);
} ms_criterion;

extern const ms_criterion ms_criterion_compression;
extern const ms_criterion ms_criterion_count;
extern const ms_criterion ms_criterion_layers;
extern const ms_criterion ms_criterion_separation;

/* From graph_rule.c. The level nearest the middle of the range over which this one's partition
 * holds. At an end of it, an optimizer might as well find another. */
const ms_sweep_level *ms_centre_level(const ms_sweep *sweep, const ms_sweep_level *level);

/* From judge.c. */

/* Of labels that are numbered by ms_labels_renumber. */
int32_t ms_count_clusters(const ms_graph *graph, const int32_t *labels);
/* A method's defaults, with only the seed and the constraints of `given`. */
ms_optimizer_options ms_constraints_of(const ms_optimizer_options *given, const char *method);
/* One run of the subject's optimizer at another resolution. `score` may be NULL. */
ms_status ms_optimize_at(const ms_subject *subject, double resolution, int32_t *labels,
                         double *score, ms_context *context);

/* Whether the graph joins points to their nearest neighbours. */
bool ms_is_of_neighbors(const ms_subject *subject);

/* Picks the criterion that suits the subject, and prepares it. Release it even on failure. */
ms_status ms_judge_init(ms_judge *judge, const ms_subject *subject, int32_t wanted, bool by_grains,
                        ms_pool *pool, ms_context *context);
void ms_judge_release(ms_judge *judge);

/* A partition, numbered by ms_labels_renumber; its score, and its null term at resolution 1. */
typedef struct ms_trial {
    int32_t *labels;
    double score, expected;
} ms_trial;

/* The graph that the search runs on: that of the grains, or else the subject's. */
const ms_graph *ms_judge_graph(const ms_judge *judge);
/* One run on that graph. The labels are those of the subject's nodes. */
ms_status ms_judge_try(const ms_judge *judge, const ms_objective_options *objective,
                       const ms_optimizer_options *optimizer, ms_trial *trial, ms_context *context);
/* leiden on the subject's graph, from a level's partition and at its resolution. So single nodes
 * leave their grains. */
ms_status ms_judge_resume(const ms_judge *judge, const ms_sweep_level *level, int32_t max_clusters,
                          int32_t *labels, ms_context *context);
/* NaN if the criterion has no `rate`. */
ms_status ms_judge_rate(const ms_judge *judge, const int32_t *labels, int32_t clusters,
                        double *merit, ms_context *context);
/* Compares some labels with the choice's own, at its resolution. */
ms_status ms_judge_scores_no_less(const ms_judge *judge, const ms_resolution *choice,
                                  const int32_t *labels, bool *no_less, ms_context *context);
/* Has the criterion choose, and completes the choice, whose labels go in `labels`. */
ms_status ms_judge_choose(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                          ms_resolution *choice, int32_t *labels, ms_context *context);

#endif
