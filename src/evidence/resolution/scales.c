#include "evidence/resolution/scales.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/ladder.h"
#include "evidence/resolution/nesting.h"
#include "measure/agreement/contingency.h"

/* Partitions with this ARI are much the same. */
static const double ALIKE = 0.8;

typedef struct survey {
    const ms_subject *subject;
    const ms_compressor *compressor;
    const int32_t *chosen;
    int32_t chosen_clusters;
    int32_t *labels, *sizes; /* scratch */
    double least_dust;
    bool finer; /* than the choice: what is sought */
    ms_scale best;
    double saving;
} survey;

static ms_status consider(survey *self, double resolution, const int32_t *labels,
                          ms_context *context) {
    const ms_graph *graph = self->subject->graph;
    int32_t clusters = ms_count_clusters(graph, labels);
    if (clusters == 1 || (clusters > self->chosen_clusters) != self->finer)
        return MS_OK;
    double ari = 0;
    ms_nesting added;
    MS_TRY(ms_adjusted_rand(labels, self->chosen, graph->info.nodes, &ari, context));
    MS_TRY(ms_rate_nesting(self->compressor, self->finer ? self->chosen : labels,
                           self->finer ? labels : self->chosen, &added, context));
    /* Weakly tied nodes fall out of their clusters, which saves nats but shows no scale. */
    double dust = ms_dust_share(graph, labels, self->sizes) - self->least_dust;
    double saving = (self->finer ? added.fine : added.coarse) * fdim(1, fmax(dust, 0) / MS_DUSTY);
    if (ari < ALIKE && saving > self->saving) {
        self->saving = saving;
        self->best = (ms_scale){resolution, clusters};
    }
    return ms_check_cancelled(context);
}

/* The sweep looked closely only around its choice, so this halves the gaps beside the best. */
static ms_status narrow(survey *self, const ms_sweep *sweep, ms_context *context) {
    enum { ROUNDS = 3 };
    int32_t at = 0;
    while (sweep->levels[at].resolution != self->best.resolution)
        at++;
    double lower = sweep->levels[MS_MAX(at - 1, 0)].resolution;
    double upper = sweep->levels[MS_MIN(at + 1, sweep->level_count - 1)].resolution;
    for (int trial = 0; trial < 2 * ROUNDS; trial++) {
        double best = self->best.resolution, *end = trial % 2 ? &upper : &lower;
        if (*end == best)
            continue;
        double middle = ms_round_off(sqrt(*end * best), fabs(log10(*end / best)) / 10);
        MS_TRY(ms_optimize_at(self->subject, middle, self->labels, NULL, context));
        MS_TRY(consider(self, middle, self->labels, context));
        if (self->best.resolution == best)
            *end = middle;
        else
            *(trial % 2 ? &lower : &upper) = best;
    }
    return MS_OK;
}

static ms_status seek(survey self, const ms_sweep *sweep, ms_resolution *choice,
                      ms_context *context) {
    self.least_dust = ms_dust_share(self.subject->graph, self.chosen, self.sizes);
    for (const ms_sweep_level *at = sweep->levels; at < sweep->levels + sweep->level_count; at++)
        if (!(at->agreement < ALIKE))
            MS_TRY(consider(&self, at->resolution, at->labels, context));
    if (self.saving > 0)
        MS_TRY(narrow(&self, sweep, context));
    if (ms_saving_is_clear(self.subject->graph, self.saving))
        choice->scales[choice->scale_count++] = self.best;
    return MS_OK;
}

double ms_dust_share(const ms_graph *graph, const int32_t *labels, int32_t *sizes) {
    int32_t nodes = graph->info.nodes, dust = 0;
    memset(sizes, 0, (size_t)nodes * sizeof *sizes);
    for (int32_t node = 0; node < nodes; node++)
        if (labels[node] >= 0)
            sizes[labels[node]]++;
    for (int32_t c = 0; c < nodes; c++)
        dust += sizes[c] <= 3 ? sizes[c] : 0;
    return (double)dust / (nodes - graph->info.isolated);
}

ms_status ms_name_scales(const ms_subject *subject, const ms_compressor *compressor,
                         const ms_sweep *sweep, ms_resolution *choice, ms_context *context) {
    ms_pool pool = {0};
    survey self = {subject, compressor, choice->labels,
                   .chosen_clusters = ms_count_clusters(subject->graph, choice->labels)};
    MS_TAKE(&pool, self.labels, subject->graph->info.nodes);
    MS_TAKE(&pool, self.sizes, subject->graph->info.nodes);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : seek(self, sweep, choice, context);
    self.finer = true;
    if (status == MS_OK)
        status = seek(self, sweep, choice, context);
    ms_pool_release(&pool);
    return status;
}
