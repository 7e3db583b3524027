/* The criterion for neighbour graphs: the partition most like the groups that valleys of density
 * separate. Those groups depend a little on the pieces that they are made of, so they are found
 * from pieces of several sizes, and each finding has a vote. */
#include <math.h>
#include <stdio.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "evidence/resolution/criterion.h"
#include "evidence/resolution/joining.h"
#include "evidence/resolution/ties.h"
#include "graph/graph.h"
#include "measure/agreement/contingency.h"

/* Depths, in standard errors. There are clusters only if some valley is as deep as the first. Once
 * that is settled, the second is enough to count, as in Fisher's protected test. */
static const double PROVES_CLUSTERS = 2.2, SEPARATES = 1.6;

/* In a graph of many edges, the little that is left to gain past this index is not worth the
 * runs. */
static const double CLOSE_ENOUGH = 0.98;

static const char STAGE[] = "looking for valleys";

enum { VOTES = 3 };

typedef struct vote {
    int32_t *labels; /* each node's group */
    int32_t pieces, groups;
    double depth; /* of the deepest valley */
    bool repeats; /* it is a copy of the coarser vote */
} vote;

typedef struct ballot {
    vote votes[VOTES];
    bool proven;                   /* by the mean of their depths */
    const int32_t *counted[VOTES]; /* the labels of those that found groups, each once */
    int32_t count;
} ballot;

static ms_status cut_pieces(const ms_judge *judge, double resolution, vote *self,
                            ms_context *context) {
    ms_subject plain = ms_subject_defaults(judge->subject.graph);
    plain.objective.resolution = resolution;
    plain.optimizer.seed = judge->subject.optimizer.seed;
    ms_trial trial = {.labels = self->labels};
    MS_TRY(ms_judge_try(judge, &plain.objective, &plain.optimizer, &trial, context));
    self->pieces = ms_count_clusters(plain.graph, self->labels);
    return MS_OK;
}

static ms_status join_pieces(const ms_subject *subject, double resolution, vote *self,
                             ms_pool *scratch, ms_context *context) {
    ms_pieces pieces;
    ms_joining joined;
    MS_TRY(ms_pieces_init(&pieces, subject, self->labels, self->pieces, scratch, context));
    MS_TRY(ms_join_pieces(&pieces, resolution, SEPARATES, &joined, context));
    self->groups = joined.count;
    self->depth = joined.depth;
    for (int32_t node = 0; node < subject->graph->info.nodes; node++)
        self->labels[node] = self->labels[node] < 0 ? -1 : joined.group[self->labels[node]];
    return MS_OK;
}

/* The vote of resolution 2^doublings. */
static ms_status cast_vote(void *data, int64_t doublings, int worker, ms_context *context) {
    (void)worker;
    const ms_judge *judge = data;
    vote *self = &((ballot *)judge->state)->votes[doublings % VOTES];
    double resolution = ldexp(1, (int)doublings);
    MS_TRY(cut_pieces(judge, resolution, self, context));
    if (self->pieces > MS_MOST_PIECES)
        return MS_OK;
    ms_pool scratch = {0};
    ms_status status = join_pieces(&judge->subject, resolution, self, &scratch, context);
    ms_pool_release(&scratch);
    return status;
}

/* Too many pieces to join leave the coarser vote to stand. At resolution 1, which has none, so many
 * are all but disconnected: they are the groups. */
static void settle_vote(vote *self, const vote *coarser, int32_t nodes) {
    self->repeats = coarser && self->pieces > MS_MOST_PIECES;
    if (self->pieces <= MS_MOST_PIECES)
        return;
    self->groups = coarser ? coarser->groups : self->pieces;
    self->depth = coarser ? coarser->depth : INFINITY;
    if (coarser)
        memcpy(self->labels, coarser->labels, (size_t)nodes * sizeof *self->labels);
}

/* If hardly any pieces were joined, some of them may hold several groups. */
static bool may_be_too_coarse(const vote *self) {
    const double joined = 0.25;
    return self->groups > (1 - joined) * self->pieces && self->pieces <= MS_MOST_PIECES / 2;
}

/* The pieces are those of resolutions 1, 2 and 4, or of the last three if it takes more. */
static ms_status prepare(ms_judge *judge, ms_context *context) {
    const int most_doublings = judge->grains.graph ? ilogb(MS_GRAIN_RESOLUTION) + 1 : 10;
    ballot *self = judge->state = MS_TAKE(judge->pool, self, 1);
    for (int i = 0; self && i < VOTES; i++)
        MS_TAKE(judge->pool, self->votes[i].labels, judge->subject.graph->info.nodes);
    if (!self || judge->pool->failed)
        return MS_FAIL_MEMORY(context);
    /* The first votes are always cast, and so can be cast together. */
    const size_t copies = 4; /* of the graph, which is about what a run takes */
    size_t bytes = copies * ms_matrix_bytes(&ms_judge_graph(judge)->weights);
    MS_TRY(ms_parallel(cast_vote, judge, VOTES, ms_workers(context, VOTES, bytes), STAGE, context));
    for (int i = 0;
         i < VOTES || (i < most_doublings && may_be_too_coarse(&self->votes[(i - 2) % VOTES]));
         i++) {
        if (i >= VOTES) {
            MS_TRY(ms_report(context, STAGE, NAN));
            MS_TRY(cast_vote(judge, i, 0, context));
        }
        settle_vote(&self->votes[i % VOTES], i ? &self->votes[(i - 1) % VOTES] : NULL,
                    judge->subject.graph->info.nodes);
    }
    double depth = 0;
    int32_t most = 0;
    for (const vote *at = self->votes; at < self->votes + VOTES; at++) {
        depth += at->depth / VOTES;
        most = MS_MAX(most, at->groups);
        if (at->groups > 1 && !at->repeats)
            self->counted[self->count++] = at->labels;
    }
    self->proven = depth > PROVES_CLUSTERS;
    judge->many = MS_MIN(judge->many, 2 * most);
    if ((double)judge->subject.graph->info.edges > MS_MANY_EDGES)
        judge->enough = CLOSE_ENOUGH;
    return MS_OK;
}

/* The mean adjusted Rand index with the votes that found groups. */
static ms_status rate(const ms_judge *judge, const int32_t *labels, int32_t clusters, double *merit,
                      ms_context *context) {
    const ballot *self = judge->state;
    *merit = !self->proven && clusters == 1;
    for (int32_t i = 0; self->proven && i < self->count; i++) {
        double ari = 0;
        MS_TRY(ms_adjusted_rand(labels, self->counted[i], judge->subject.graph->info.nodes, &ari,
                                context));
        *merit += (ari - *merit) / (i + 1);
    }
    return MS_OK;
}

/* A level that cuts no edge holds all the way down to 0. */
static bool is_wide(const ms_sweep_level *levels, const ms_plateau *plateau) {
    return plateau->first == 0 ||
           levels[plateau->last].resolution >= MS_WIDE_PLATEAU * levels[plateau->first].resolution;
}

static void name_other_scales(const ms_sweep *sweep, const ms_sweep_level *levels,
                              const ms_sweep_level *best, ms_resolution *choice) {
    for (int32_t i = 0; i < sweep->level_count && choice->scale_count < MS_MAX_SCALES; i++) {
        const ms_sweep_level *at = &levels[i];
        if (at->plateau < 0 || at->plateau == best->plateau || at->clusters == best->clusters)
            continue;
        const ms_plateau *plateau = &sweep->plateaus[at->plateau];
        if (plateau->typical == i && is_wide(levels, plateau))
            choice->scales[choice->scale_count++] = (ms_scale){at->resolution, at->clusters};
    }
}

static ms_status choose(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                        ms_resolution *choice, int32_t *labels, ms_context *context) {
    const ballot *self = judge->state;
    choice->no_clusters = !self->proven;
    if (choice->no_clusters) {
        snprintf(choice->reason, sizeof choice->reason,
                 "no valley of density divides the points, though classes may overlap without one");
        return MS_OK;
    }
    ms_voters voters = {self->counted, self->count, judge->subject.graph->info.nodes};
    const ms_sweep_level *best = NULL;
    MS_TRY(ms_safest_best(levels, sweep->level_count, voters, &best, context));
    choice->resolution = best->resolution;
    snprintf(choice->reason, sizeof choice->reason,
             "they best match the groups that valleys of density separate (ARI %.2f)",
             best->criterion);
    name_other_scales(sweep, levels, best, choice);
    if (judge->grains.graph)
        return ms_judge_resume(judge, best, judge->subject.optimizer.max_clusters, labels, context);
    memcpy(labels, best->labels, (size_t)voters.nodes * sizeof *labels);
    return MS_OK;
}

/* Votes that are made of grains favour a partition that is. So one from the whole graph, which may
 * have a rare cluster that the grains blurred, can trail a little if it scores more. */
static ms_status accepts(const ms_judge *judge, const ms_resolution *choice, const int32_t *labels,
                         int32_t clusters, bool *accepted, ms_context *context) {
    const double handicap = 0.02;
    double merit = 0;
    MS_TRY(rate(judge, labels, clusters, &merit, context));
    *accepted = merit >= choice->criterion;
    if (!judge->grains.graph || merit < choice->criterion - handicap)
        return MS_OK;
    return ms_judge_scores_no_less(judge, choice, labels, accepted, context);
}

const ms_criterion ms_criterion_separation = {"agreement with valleys", prepare, rate, choose,
                                              accepts};
