/* The criterion for graphs and matrices. The best partition is the one that compresses the graph
 * most, and there are clusters at all only if the graph scores above its null graphs.
 *
 * Clusters can be real and yet too faint to compress much, and then the saving favours whatever
 * says least. They are sought where the score is furthest above chance instead. */
#include <math.h>
#include <stdio.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/chance.h"
#include "evidence/resolution/criterion.h"
#include "evidence/resolution/nesting.h"
#include "evidence/resolution/scales.h"

/* Where its runs agree by less than this ARI, leiden has not found its way. */
static const double UNSETTLED = 0.7;
/* Levels are worth comparing if their effective numbers of clusters have this ratio. */
static const double SPACING = 1.4;
enum { MOST_CANDIDATES = 16 };

typedef struct decision {
    const ms_judge *judge;
    const ms_sweep *sweep;
    ms_resolution *choice;
    int32_t *labels;
    int32_t *spare, *sizes; /* scratch */
    double least_dust;
    ms_chance chance;
    bool tested_at_1;
    ms_pool pool;
} decision;

static ms_status prepare(ms_judge *judge, ms_context *context) {
    ms_compressor *compressor = judge->state = MS_TAKE(judge->pool, compressor, 1);
    return compressor ? ms_compressor_init(compressor, judge->subject.graph, judge->pool, context)
                      : MS_FAIL_MEMORY(context);
}

static ms_status rate(const ms_judge *judge, const int32_t *labels, int32_t clusters, double *merit,
                      ms_context *context) {
    ms_compression found;
    MS_TRY(ms_compress(judge->state, labels, clusters, &found, context));
    *merit = found.gain - found.cost;
    return MS_OK;
}

/* The saving; or if there is none, how near the partition comes to paying for itself, from −1. */
static ms_status rate_faint(const ms_judge *judge, const int32_t *labels, double *merit,
                            ms_context *context) {
    int32_t clusters = ms_count_clusters(judge->subject.graph, labels);
    ms_compression found;
    MS_TRY(ms_compress(judge->state, labels, clusters, &found, context));
    *merit = clusters == 1 ? -INFINITY : found.gain - found.cost;
    if (clusters > 1 && *merit < 0)
        *merit /= found.cost;
    return MS_OK;
}

/* `similarity` is that of `other` with its neighbour on the way from `level`. */
static bool holds_still(const ms_sweep_level *level, const ms_sweep_level *other,
                        double similarity) {
    const double tolerance = 0.02;
    return similarity >= 1 - tolerance &&
           fabs(other->effective_clusters / level->effective_clusters - 1) <= tolerance;
}

const ms_sweep_level *ms_centre_level(const ms_sweep *sweep, const ms_sweep_level *level) {
    const ms_sweep_level *first = level, *last = level;
    while (first > sweep->levels && holds_still(level, first - 1, first->similarity))
        first--;
    while (last + 1 < sweep->levels + sweep->level_count &&
           holds_still(level, last + 1, last[1].similarity))
        last++;
    double middle = sqrt(first->resolution * last->resolution);
    for (; first <= last; first++)
        if (fabs(log(first->resolution / middle)) < fabs(log(level->resolution / middle)))
            level = first;
    return level;
}

static void adopt(const decision *self, double resolution, const int32_t *labels) {
    self->choice->resolution = resolution;
    memcpy(self->labels, labels, (size_t)self->judge->subject.graph->info.nodes * sizeof *labels);
}

/* How much dust a graph sheds as the resolution rises is no evidence of clusters. */
static bool crumbles(const decision *self, const int32_t *labels) {
    return ms_dust_share(self->judge->subject.graph, labels, self->sizes) >
           self->least_dust + MS_DUSTY / 2;
}

/* Below resolution 1 the search for faint clusters tends to fall into one, so such a level counts
 * only if its runs agree. */
static bool is_candidate(const decision *self, const ms_sweep_level *level) {
    return level->clusters > 1 && !(level->resolution < 1 && level->agreement < UNSETTLED) &&
           !crumbles(self, level->labels);
}

/* Levels of well spaced numbers of clusters. */
static int32_t list_candidates(const decision *self, const ms_sweep_level **candidates) {
    const ms_sweep *sweep = self->sweep;
    int32_t count = 0;
    double last = 0;
    for (const ms_sweep_level *at = sweep->levels; at < sweep->levels + sweep->level_count; at++)
        if (count < MOST_CANDIDATES && at->effective_clusters > SPACING * last &&
            is_candidate(self, at)) {
            candidates[count++] = ms_centre_level(sweep, at);
            last = at->effective_clusters;
        }
    return count;
}

/* leiden misses much of a faint structure, so evolve has a few steps at each of these levels. */
static ms_status look_closer(decision *self, const ms_sweep_level **levels, int32_t count,
                             ms_context *context) {
    enum { STEPS = 10 };
    ms_subject subject = self->judge->subject;
    subject.optimizer = ms_constraints_of(&subject.optimizer, "evolve");
    subject.optimizer.steps = STEPS;
    double best = -INFINITY;
    for (int32_t k = 0; k < count; k++) {
        MS_TRY(ms_optimize_at(&subject, levels[k]->resolution, self->spare, NULL, context));
        const int32_t *found[] = {levels[k]->labels, self->spare};
        for (size_t i = 0; i < MS_COUNT(found); i++) {
            double merit = 0;
            MS_TRY(rate_faint(self->judge, found[i], &merit, context));
            if (merit > best)
                adopt(self, levels[k]->resolution, found[i]);
            best = MS_MAX(best, merit);
        }
    }
    return MS_OK;
}

/* There, and once at resolution 1, so as not to contradict the usual test of significance. */
static ms_status test(decision *self, double resolution, bool *significant, ms_context *context) {
    if (resolution != 1)
        MS_TRY(ms_chance_test(&self->chance, resolution, significant, context));
    if (*significant || self->tested_at_1)
        return MS_OK;
    self->tested_at_1 = true;
    return ms_chance_test(&self->chance, 1, significant, context);
}

static ms_status choose_faint(decision *self, bool *significant, ms_context *context) {
    const ms_sweep_level *candidates[MOST_CANDIDATES];
    double resolutions[MOST_CANDIDATES], by_chance[MOST_CANDIDATES];
    int32_t count = list_candidates(self, candidates), best = 0;
    for (int32_t k = 0; count == 0 && k < self->sweep->level_count; k++)
        if (self->sweep->levels[k].clusters > 1)
            candidates[count++] = &self->sweep->levels[k];
    if (count == 0)
        return MS_OK;
    for (int32_t k = 0; k < count; k++)
        resolutions[k] = candidates[k]->resolution;
    MS_TRY(ms_chance_scores(&self->chance, resolutions, count, by_chance, context));
    for (int32_t k = 0; k < count; k++)
        if (candidates[k]->score - by_chance[k] > candidates[best]->score - by_chance[best])
            best = k;
    MS_TRY(test(self, resolutions[best], significant, context));
    if (!*significant)
        return MS_OK;
    snprintf(self->choice->reason, MS_REASON_SIZE,
             "they compress the graph little, but score furthest above the null model (%s)",
             ms_null_at((int)self->chance.sampler.null)->name);
    int32_t first = MS_MAX(best - 1, 0), last = MS_MIN(best + 1, count - 1);
    return look_closer(self, candidates + first, last - first + 1, context);
}

static ms_status choose_clear(decision *self, const ms_sweep_level *best, ms_context *context) {
    const ms_subject *subject = &self->judge->subject;
    adopt(self, ms_centre_level(self->sweep, best)->resolution, best->labels);
    int32_t undivided = ms_count_clusters(subject->graph, self->labels);
    const ms_optimizer_options *limits = &subject->optimizer;
    if (limits->max_clusters == 0 && limits->min_size <= 1 && !limits->pins)
        MS_TRY(ms_divide_clusters(subject, self->judge->state, self->labels, context));
    bool divided = ms_count_clusters(subject->graph, self->labels) > undivided;
    snprintf(self->choice->reason, MS_REASON_SIZE, "they compress the graph most%s",
             divided ? ", after dividing some that this resolution joins" : "");
    return ms_name_scales(subject, self->judge->state, self->sweep, self->choice, context);
}

static ms_status decide(decision *self, ms_context *context) {
    const ms_subject *subject = &self->judge->subject;
    const ms_compressor *compressor = self->judge->state;
    const ms_sweep *sweep = self->sweep;
    MS_TAKE(&self->pool, self->spare, subject->graph->info.nodes);
    MS_TAKE(&self->pool, self->sizes, subject->graph->info.nodes);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    const ms_sweep_level *best = sweep->levels;
    self->least_dust = ms_dust_share(subject->graph, best->labels, self->sizes);
    /* The entries of a dense matrix, such as correlations, are seldom independent, and then its
     * dust seems to compress it. */
    for (const ms_sweep_level *at = best; at < sweep->levels + sweep->level_count; at++)
        if (at->criterion > best->criterion &&
            !(subject->graph->info.dense && crumbles(self, at->labels)))
            best = at;
    MS_TRY(ms_chance_init(&self->chance, subject, compressor->models->edges, &self->pool, context));
    bool significant = false;
    if (ms_saving_is_clear(subject->graph, best->criterion))
        MS_TRY(test(self, ms_centre_level(sweep, best)->resolution, &significant, context));
    MS_TRY(significant ? choose_clear(self, best, context)
                       : choose_faint(self, &significant, context));
    if (significant)
        return MS_OK;
    self->choice->no_clusters = true;
    snprintf(self->choice->reason, MS_REASON_SIZE,
             "no partition scores significantly above the null model (%s)",
             ms_null_at((int)self->chance.sampler.null)->name);
    return MS_OK;
}

static ms_status choose(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                        ms_resolution *choice, int32_t *labels, ms_context *context) {
    (void)levels;
    decision self = {judge, sweep, .choice = choice};
    self.labels = labels;
    ms_status status = decide(&self, context);
    ms_pool_release(&self.pool);
    return status;
}

static ms_status accepts(const ms_judge *judge, const ms_resolution *choice, const int32_t *labels,
                         int32_t clusters, bool *accepted, ms_context *context) {
    (void)clusters;
    double chosen = 0, offered = 0;
    MS_TRY(rate_faint(judge, choice->labels, &chosen, context));
    MS_TRY(rate_faint(judge, labels, &offered, context));
    *accepted = offered >= chosen;
    return MS_OK;
}

const ms_criterion ms_criterion_compression = {"nats saved", prepare, rate, choose, accepts};
