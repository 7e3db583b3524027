/* Adam (Kingma and Ba 2015) on the logits of soft memberships. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/method.h"
#include "partition/partition.h"
#include "partition/soft.h"

enum { DEFAULT_COLUMNS = 32, DEFAULT_STEPS = 5000, CELLS_PER_CHECK = 1 << 18 };

/* How far a given label's logit starts above the others: clear, but still free to change. */
static const double GIVEN_LEAD = 4;
/* A lead that makes the other memberships, and so the row's gradient, exactly 0. */
static const double PINNED_LEAD = 1000;
/* Under a time limit, drawing starts may take this share of it. */
static const double DRAWING_SHARE = 0.1;

typedef struct gradient {
    ms_soft soft;
    double *logits;
    double *mean, *mean_square;        /* Adam's moments */
    double *drawn;                     /* a candidate for the starting logits */
    size_t updated;                    /* how many logits the step has moved, if it was cancelled */
    double steepness;                  /* the norm of the latest gradient that was followed */
    const int32_t *labels_until_ready; /* the search's, and NULL once the start is complete */
    ms_partition hard;
    int32_t *labels;
    double *gains;
    ms_pool pool;
} gradient;

static int64_t default_steps(const ms_search *search) {
    (void)search;
    return DEFAULT_STEPS;
}

static void release(void *state) {
    gradient *self = state;
    ms_partition_release(&self->hard);
    ms_pool_release(&self->pool);
}

static size_t count_cells(const gradient *self) {
    return (size_t)self->soft.objective->nodes * (size_t)self->soft.columns;
}

static ms_status evaluate(gradient *self, const double *logits, ms_context *context) {
    MS_TRY(ms_soft_set_logits(&self->soft, logits, context));
    return ms_soft_evaluate(&self->soft, context);
}

/* Favours the search's labels: those of all nodes if a partition was given, else the pinned ones.
 */
static ms_status draw_logits(const gradient *self, ms_search *search, double *logits,
                             ms_context *context) {
    const ms_optimizer_options *options = &search->options;
    bool given = options->initial_count > 0;
    size_t cells = count_cells(self);
    for (size_t k = 0; k < cells; k++) {
        if (k % CELLS_PER_CHECK == 0)
            MS_TRY(ms_check_cancelled(context));
        logits[k] = options->logits ? options->logits[k]
                                    : ms_random_normal(&search->random) * (given ? 0.1 : 1);
    }
    for (int32_t i = 0; i < search->objective->nodes; i++) {
        bool pinned = options->pins && options->pins[i] >= 0;
        if (pinned || (given && search->labels[i] >= 0))
            logits[(size_t)i * (size_t)self->soft.columns + (size_t)search->labels[i]] +=
                pinned ? PINNED_LEAD : GIVEN_LEAD;
    }
    return MS_OK;
}

static ms_status choose_logits(gradient *self, ms_search *search, ms_context *context) {
    const ms_optimizer_options *options = &search->options;
    int32_t draws = options->logits || options->initial_count > 0 ? 1 : options->starts;
    double best = -INFINITY;
    for (int32_t draw = 0; draw < draws; draw++) {
        MS_TRY(ms_report(context, "drawing starts", (double)draw / draws));
        MS_TRY(draw_logits(self, search, self->drawn, context));
        MS_TRY(evaluate(self, self->drawn, context));
        if (self->soft.score > best) {
            double *beaten = self->logits;
            self->logits = self->drawn;
            self->drawn = beaten;
            best = self->soft.score;
        }
        if (ms_timer_used(&search->timer) > DRAWING_SHARE)
            break;
    }
    if (!isfinite(best))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the logits are not finite");
    return evaluate(self, self->logits, context);
}

static int32_t count_columns(const ms_search *search) {
    int32_t columns = search->options.max_clusters;
    if (!search->limits_clusters)
        columns = MS_MIN(columns, DEFAULT_COLUMNS);
    int32_t seeded = ms_search_seed_clusters(search);
    return MS_MAX(columns, seeded);
}

static void publish(const gradient *self, ms_search *search) {
    ms_search_assign_all(search, self->labels);
    ms_search_offer(search, self->hard.score);
    search->step.score = self->soft.score;
    search->step.clusters = self->hard.clusters;
    search->step.series[1] = self->soft.entropy;
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    gradient *self = state;
    int32_t nodes = search->objective->nodes;
    MS_TRY(
        ms_soft_init(&self->soft, search->objective, count_columns(search), &self->pool, context));
    MS_TAKE(&self->pool, self->logits, count_cells(self));
    MS_TAKE(&self->pool, self->drawn, count_cells(self));
    MS_TAKE(&self->pool, self->mean, count_cells(self));
    MS_TAKE(&self->pool, self->mean_square, count_cells(self));
    MS_TAKE(&self->pool, self->labels, nodes);
    MS_TAKE(&self->pool, self->gains, (size_t)nodes + 1);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    self->labels_until_ready = search->labels;
    MS_TRY(ms_search_seed(search, context));
    MS_TRY(choose_logits(self, search, context));
    ms_harden(self->soft.memberships, nodes, self->soft.columns, self->labels);
    MS_TRY(ms_partition_init(&self->hard, search->objective, self->labels, context));
    publish(self, search);
    self->labels_until_ready = NULL;
    return MS_OK;
}

/* Moves the next logits, up to `end`. */
MS_VECTORIZED static void follow_gradient(gradient *self, const ms_optimizer_options *options,
                                          double step_number, size_t end) {
    double beta1 = options->beta1;
    double beta2 = options->beta2;
    double epsilon = options->epsilon;
    double rate = options->rate / (1 - pow(beta1, step_number));
    double unbias = 1 / (1 - pow(beta2, step_number));
    const double *slope = self->soft.gradient;
    double *mean = self->mean;
    double *mean_square = self->mean_square;
    double *logits = self->logits;
#pragma omp simd
    for (size_t k = self->updated; k < end; k++) {
        mean[k] = beta1 * mean[k] + (1 - beta1) * slope[k];
        mean_square[k] = beta2 * mean_square[k] + (1 - beta2) * slope[k] * slope[k];
        logits[k] += rate * mean[k] / (sqrt(mean_square[k] * unbias) + epsilon);
    }
    self->updated = end;
}

/* Few labels change in a step, so moving those beats scoring the hard partition afresh. */
static ms_status follow_labels(gradient *self, ms_context *context) {
    ms_partition *hard = &self->hard;
    int32_t nodes = hard->objective->nodes;
    ms_harden(self->soft.memberships, nodes, self->soft.columns, self->labels);
    for (int32_t i = 0; i < nodes; i++) {
        MS_TRY(ms_check_cancelled_at(i, context));
        int32_t label = self->labels[i];
        if (label == hard->labels[i])
            continue;
        ms_partition_price(hard, i, self->gains);
        double gain = self->gains[MS_MIN(hard->place[label], hard->clusters)];
        MS_TRY(ms_partition_move(hard, i, label, gain, context));
    }
    return MS_OK;
}

static ms_status step(void *state, ms_search *search, ms_context *context) {
    gradient *self = state;
    size_t cells = count_cells(self);
    if (self->updated == 0)
        self->steepness = sqrt(ms_dot(self->soft.gradient, self->soft.gradient, cells));
    while (self->updated < cells) {
        MS_TRY(ms_check_cancelled(context));
        follow_gradient(self, &search->options, (double)search->taken + 1,
                        MS_MIN(self->updated + CELLS_PER_CHECK, cells));
    }
    MS_TRY(evaluate(self, self->logits, context));
    MS_TRY(follow_labels(self, context));
    self->updated = 0;
    publish(self, search);
    search->step.series[0] = self->steepness;
    search->step.action = "climb";
    return MS_OK;
}

static const double *memberships(const void *state, int32_t *columns) {
    const gradient *self = state;
    *columns = self->soft.columns;
    /* If time cut the start short, they are those of the labels that the driver fell back on. So
     * large a table is written only when asked for. */
    const int32_t *labels = self->labels_until_ready;
    double *cell = self->soft.memberships;
    for (int32_t i = 0; labels && i < self->soft.objective->nodes; i++)
        for (int32_t c = 0; c < *columns; c++)
            *cell++ = labels[i] == c;
    return self->soft.memberships;
}

const ms_method ms_method_gradient = {
    .info = {.name = "gradient",
             .summary = "climb the score of soft memberships with Adam",
             .series = {{"gradient", true}, {"entropy", false}}},
    .state_size = sizeof(gradient),
    .default_steps = default_steps,
    .start = start,
    .step = step,
    .release = release,
    .memberships = memberships,
};
