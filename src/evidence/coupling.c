/* Estimates the coupling: clusters the layers at a few, fits the persistence of each partition, and
 * takes the coupling at which modularity is the log-likelihood of the best fit. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/resolution.h>

#include "base/context.h"
#include "base/parallel.h"
#include "evidence/persistence.h"
#include "graph/layers.h"
#include "optimize/footprint.h"

enum {
    /* A larger graph lends only some of its layers, but no fewer than these. */
    ENOUGH_ENTRIES = 2000000,
    FEWEST_LAYERS = 16,
    MOST_UNORDERED = 64, /* more tell no more of a node's home */
    FIRST_TRIALS = 2,
    MOST_TRIALS = 6
};

/* A ratio is a coupling over the noise of the fields; for unordered layers, times the
 * pairs that one is coupled to. Faint clusters show only in a narrow range of ratios, near
 * these. */
static const double FIRST_RATIOS[2][FIRST_TRIALS] = {{0.4, 0.8}, {0.5, 0.9}};
/* Even layers that are unrelated get this much, so that like clusters have one label. */
static const double LEAST_RATIO = 0.01;
/* Too low a ratio loses more nodes than one as much too high. */
static const double MARGIN = 1.15;
/* Ratios within this factor give much the same partition. */
static const double ALIKE = 1.25;
static const double STEP = 1.4;
/* Too high a ratio merges clusters or freezes them. That shows as less than this share of the
 * best merit. */
static const double SOUND_SHARE = 0.85;
/* Unrelated layers give evidence up to about this, so differences below it mean nothing. */
static const double CHANCE_NATS = 50;
/* Faint clusters score this much of what clusters that follow the noise do. */
static const double UNFORCED_SHARE = 0.7;

typedef struct trial {
    double ratio;
    ms_persistence fit;
    double within; /* the score in the layers alone */
    double merit;
} trial;

typedef struct estimator {
    const ms_graph *graph;
    ms_graph *part; /* some of the layers, which `graph` then is; or NULL */
    ms_objective *uncoupled;
    bool unordered;
    double noise;
    trial trials[MOST_TRIALS];
    int count;
} estimator;

/* The mean over the pairs that have any, or 0. */
static double count_partners(const ms_graph *graph) {
    double partners = 0, coupled = 0;
    for (int32_t pair = 0; pair < graph->info.nodes; pair++) {
        int32_t own = graph->live[pair] ? ms_layers_partners(graph->layers, pair) : 0;
        partners += own;
        coupled += own > 0;
    }
    return coupled > 0 ? partners / coupled : 0;
}

static double coupling_of(const estimator *self, const ms_graph *graph, double ratio) {
    double coupling = (double)(ratio * self->noise * self->uncoupled->strength);
    return self->unordered ? coupling / count_partners(graph) : coupling;
}

/* The log odds of keeping a cluster, over the sharpness. In unordered layers, the pairs that are at
 * home have to supply them between them. */
static double fitted_ratio(const estimator *self, const ms_persistence *fit) {
    double p = fit->persistence;
    double ratio = MARGIN * log1p(p * fit->clusters / (1 - p)) / (fit->sharpness * self->noise);
    double least_at_home = 0.5; /* with fewer, a majority says nothing of the home */
    return fmax(self->unordered ? ratio / fmax(p, least_at_home) : ratio, LEAST_RATIO);
}

static ms_status run_trial(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    estimator *self = data;
    trial *own = &self->trials[self->count + index];
    ms_objective_options options = ms_objective_defaults();
    options.coupling = coupling_of(self, self->graph, own->ratio);
    ms_optimizer_options search = ms_optimizer_defaults();
    search.method = "leiden";
    ms_objective *objective = NULL;
    int32_t *labels = ms_allocate((size_t)self->graph->info.nodes, sizeof *labels);
    ms_status status = labels ? ms_objective_create(self->graph, &options, &objective, context)
                              : MS_FAIL_MEMORY(context);
    if (status == MS_OK)
        status = ms_optimize(objective, &search, labels, NULL, context);
    if (status == MS_OK)
        status = ms_persistence_fit(self->uncoupled, labels, self->noise, &own->fit, context);
    if (status == MS_OK)
        status = ms_score(self->uncoupled, labels, &own->within, context);
    ms_objective_free(objective);
    free(labels);
    return status;
}

/* A partition that is forced on a layer says nothing there, so the evidence does not count that
 * against it. It shows as a score within the layers far below that of the other trials. */
static void rate_trials(estimator *self) {
    double most = 0;
    for (const trial *at = self->trials; at < self->trials + self->count; at++)
        most = fmax(most, at->within);
    for (trial *at = self->trials; at < self->trials + self->count; at++) {
        double kept = most > 0 ? fmin(fmax(at->within, 0) / (UNFORCED_SHARE * most), 1) : 1;
        at->merit = (fmax(at->fit.evidence, 0) + CHANCE_NATS) * kept * kept;
    }
}

static ms_status run_trials(estimator *self, const double *ratios, int count, ms_context *context) {
    for (int k = 0; k < count; k++)
        self->trials[self->count + k].ratio = ratios[k];
    ms_optimizer_options search = {.method = "leiden"};
    int workers = ms_workers(context, count, ms_optimizer_bytes(self->uncoupled, &search));
    MS_TRY(ms_report(context, "estimating the coupling", (double)self->count / MOST_TRIALS));
    MS_TRY(ms_parallel(run_trial, self, count, workers, NULL, context));
    self->count += count;
    rate_trials(self);
    return MS_OK;
}

static const trial *best_trial(const estimator *self) {
    const trial *best = self->trials;
    for (const trial *at = best + 1; at < self->trials + self->count; at++)
        best = at->merit > best->merit ? at : best;
    return best;
}

static bool are_alike(double ratio, double other) {
    return ratio < other * ALIKE && other < ratio * ALIKE;
}

static bool is_sound(const trial *tried, const trial *best) {
    return tried->merit >= SOUND_SHARE * best->merit;
}

/* The ratio that the best trial asks for, held halfway back from any that proved unsound. */
static double propose(const estimator *self) {
    const trial *best = best_trial(self);
    double ratio = fitted_ratio(self, &best->fit);
    for (const trial *at = self->trials; at < self->trials + self->count; at++) {
        double halfway = sqrt(at->ratio * best->ratio);
        if (!is_sound(at, best))
            ratio = at->ratio > best->ratio ? fmin(ratio, halfway) : fmax(ratio, halfway);
    }
    return ratio;
}

static bool was_tried(const estimator *self, double ratio) {
    for (const trial *at = self->trials; at < self->trials + self->count; at++)
        if (are_alike(at->ratio, ratio))
            return true;
    return false;
}

/* Clear clusters give one fit at any ratio. Where the fits differ, the clusters are faint, and
 * the ratios on either side of the best may show them better. Returns 0 if none is left to try.
 */
static double next_ratio(const estimator *self) {
    const trial *best = best_trial(self);
    bool steady = true;
    for (const trial *at = self->trials; at < self->trials + self->count; at++)
        steady &= are_alike(fitted_ratio(self, &at->fit), fitted_ratio(self, &best->fit));
    const double ratios[] = {propose(self), best->ratio * STEP, best->ratio / STEP};
    for (size_t k = 0; k < (steady ? 1 : MS_COUNT(ratios)); k++)
        if (!was_tried(self, ratios[k]))
            return ratios[k];
    return 0;
}

/* The proposal, if the trial nearest to it bears it out; else the nearest ratio that is sound.
 */
static double conclude(const estimator *self) {
    const trial *best = best_trial(self), *nearest = best, *sound = best;
    double ratio = propose(self);
    for (const trial *at = self->trials; at < self->trials + self->count; at++) {
        double distance = fabs(log(at->ratio / ratio));
        nearest = distance < fabs(log(nearest->ratio / ratio)) ? at : nearest;
        sound = distance < fabs(log(sound->ratio / ratio)) && is_sound(at, best) ? at : sound;
    }
    return nearest == sound && are_alike(sound->ratio, ratio) ? ratio : sound->ratio;
}

/* Ordered layers lend a stretch from their middle, and unordered ones an even spread. */
static ms_status take_part(estimator *self, ms_context *context) {
    const ms_layers *layers = self->graph->layers;
    double entries = 2 * (double)self->graph->info.edges + self->graph->info.nodes;
    double wanted = fmax(layers->count * (ENOUGH_ENTRIES / entries), FEWEST_LAYERS);
    if (self->unordered)
        wanted = fmin(wanted, MOST_UNORDERED);
    if (wanted >= layers->count)
        return MS_OK;
    int32_t count = (int32_t)wanted;
    ms_layer *lent = ms_allocate((size_t)count, sizeof *lent);
    if (!lent)
        return MS_FAIL_MEMORY(context);
    for (int32_t k = 0; k < count; k++)
        lent[k] = layers->each[self->unordered ? (int64_t)k * layers->count / count
                                               : (layers->count - count) / 2 + k];
    ms_status status =
        ms_graph_from_layers(lent, count, layers->nodes, layers->layering, &self->part, context);
    free(lent);
    if (status == MS_OK && count_partners(self->part) > 0)
        self->graph = self->part;
    return status;
}

/* To the digits that are shown, so that giving those repeats the result. */
static double round_for_show(double coupling) {
    char text[32];
    snprintf(text, sizeof text, "%.2g", coupling);
    return strtod(text, NULL);
}

static ms_status estimate(estimator *self, ms_coupling *choice, ms_context *context) {
    const ms_graph *whole = self->graph;
    MS_TRY(take_part(self, context));
    ms_objective_options options = ms_objective_defaults();
    options.coupling = 0;
    MS_TRY(ms_objective_create(self->graph, &options, &self->uncoupled, context));
    MS_TRY(ms_field_noise(self->uncoupled, &self->noise, context));
    MS_TRY(run_trials(self, FIRST_RATIOS[self->unordered], FIRST_TRIALS, context));
    for (double ratio = 0; self->count < MOST_TRIALS && (ratio = next_ratio(self)) > 0;)
        MS_TRY(run_trials(self, &ratio, 1, context));
    const ms_persistence *fit = &best_trial(self)->fit;
    choice->coupling = round_for_show(coupling_of(self, whole, conclude(self)));
    /* A fresh draw may give the same cluster again. */
    choice->persistence = fit->persistence + (1 - fit->persistence) / fit->clusters;
    snprintf(choice->account, sizeof choice->account, "coupling %g: about %.0f%% of nodes %s",
             choice->coupling, 100 * choice->persistence,
             self->unordered ? "are in their usual cluster in a layer"
                             : "keep their cluster from one layer to the next");
    return MS_OK;
}

ms_status ms_coupling_estimate(const ms_graph *graph, ms_coupling *choice, ms_context *context) {
    if (!graph->layers)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "only a layered graph has a coupling");
    *choice = (ms_coupling){.persistence = NAN,
                            .account = "coupling 0: no node is in two coupled layers"};
    if (count_partners(graph) == 0)
        return MS_OK;
    estimator self = {.graph = graph, .unordered = graph->layers->layering == MS_LAYERS_UNORDERED};
    ms_status status = estimate(&self, choice, context);
    ms_objective_free(self.uncoupled);
    ms_graph_free(self.part);
    return status;
}
