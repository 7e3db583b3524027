/* Adam (Kingma and Ba 2015) on the logits of soft memberships.
 *
 * From a random start, plain ascent hardens each neighbourhood at once around whatever column
 * happens to lead there, and a hard node has no gradient. So the climb is annealed: see anneal.h.
 */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "optimize/method.h"
#include "optimize/methods/anneal.h"
#include "partition/partition.h"

enum { DEFAULT_COLUMNS = 32, CELLS_PER_BLOCK = 1 << 16 };

/* How far a given label's logit starts above the others: clear, but still free to change. */
static const double GIVEN_LEAD = 4;
/* A lead that makes the other memberships, and so the row's gradient, exactly 0. */
static const double PINNED_LEAD = 1000;
/* The deviation of random logits that are only to break ties. */
static const double FAINT_NOISE = 0.1;
/* Under a time limit, drawing starts may take this share of it. */
static const double DRAWING_SHARE = 0.1;

/* Some rows, which one job moves. */
typedef struct block {
    int64_t steps;           /* that it has taken, so that a cancelled one is not taken twice */
    double entropy, squares; /* summed over its memberships, and over their latest gradient */
} block;

typedef struct gradient {
    const ms_search *search;
    ms_soft soft;
    ms_annealing annealing;
    bool annealed;
    double *logits;
    double *mean, *mean_square; /* Adam's moments */
    double *drawn;              /* a candidate for the starting logits */
    block *blocks;
    int32_t block_count, block_rows;
    bool in_step;                      /* the latest one was cancelled */
    const int32_t *labels_until_ready; /* the search's, and NULL once the start is complete */
    ms_partition hard;
    int32_t *labels;
    double *gains;
    ms_pool pool;
} gradient;

static int32_t count_columns(const ms_search *search) {
    int32_t columns = search->options.max_clusters;
    if (!search->limits_clusters)
        columns = MS_MIN(columns, DEFAULT_COLUMNS);
    int32_t seeded = ms_search_seed_clusters(search);
    return MS_MAX(columns, seeded);
}

/* Fewer where they are costly. A dense graph needs the fewest, since its nodes are all close. */
static int64_t default_steps(const ms_search *search) {
    const double most = 1000, least_if_dense = 200, least = 300, multiplications_in_all = 3e11;
    const ms_objective *objective = search->objective;
    double affordable = multiplications_in_all / ms_soft_work(objective, count_columns(search));
    bool dense = ms_matrix_is_dense(&objective->weights);
    return (int64_t)fmin(most, fmax(affordable, dense ? least_if_dense : least));
}

static void release(void *state) {
    gradient *self = state;
    ms_partition_release(&self->hard);
    ms_pool_release(&self->pool);
}

static size_t count_cells(const gradient *self) {
    return (size_t)self->soft.objective->nodes * (size_t)self->soft.columns;
}

static int32_t end_of_block(const gradient *self, int64_t index) {
    return (int32_t)MS_MIN((index + 1) * self->block_rows, self->soft.objective->nodes);
}

static void set_memberships(gradient *self, const double *logits, int64_t index) {
    ms_soft *soft = &self->soft;
    double entropy = 0;
    for (int32_t i = (int32_t)index * self->block_rows; i < end_of_block(self, index); i++) {
        size_t row = (size_t)i * (size_t)soft->columns;
        if (soft->objective->graph->live[i])
            entropy += ms_softmax_row(logits + row, soft->columns, soft->memberships + row);
    }
    self->blocks[index].entropy = entropy;
}

static ms_status evaluate(gradient *self, const double *logits, ms_context *context) {
    for (int32_t index = 0; index < self->block_count; index++) {
        MS_TRY(ms_check_cancelled(context));
        set_memberships(self, logits, index);
    }
    return ms_soft_evaluate(&self->soft, context);
}

static bool is_pinned(const ms_optimizer_options *options, int32_t node) {
    return options->pins && options->pins[node] >= 0;
}

/* Favours the search's labels: those of all nodes if a partition was given, else the pinned ones.
 */
static ms_status draw_logits(const gradient *self, ms_search *search, double *logits,
                             ms_context *context) {
    const ms_optimizer_options *options = &search->options;
    bool given = options->initial_count > 0;
    double noise = given || self->annealed ? FAINT_NOISE : 1;
    size_t cells = count_cells(self);
    for (size_t k = 0; k < cells; k++) {
        if (k % CELLS_PER_BLOCK == 0)
            MS_TRY(ms_check_cancelled(context));
        logits[k] =
            options->logits ? options->logits[k] : ms_random_normal(&search->random) * noise;
    }
    for (int32_t i = 0; i < search->objective->nodes; i++) {
        bool pinned = is_pinned(options, i);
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
    return draws > 1 ? evaluate(self, self->logits, context) : MS_OK;
}

static void publish(const gradient *self, ms_search *search) {
    ms_search_assign_all(search, self->labels);
    ms_search_offer(search, self->hard.score);
    search->step.score = self->soft.score;
    search->step.clusters = self->hard.clusters;
    double entropy = 0, squares = 0;
    for (int32_t index = 0; index < self->block_count; index++) {
        entropy += self->blocks[index].entropy;
        squares += self->blocks[index].squares;
    }
    search->step.series[0] = self->labels_until_ready ? NAN : sqrt(squares);
    search->step.series[1] = entropy / search->live;
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    gradient *self = state;
    int32_t nodes = search->objective->nodes;
    MS_TRY(
        ms_soft_init(&self->soft, search->objective, count_columns(search), &self->pool, context));
    self->search = search;
    self->block_rows = MS_MAX(CELLS_PER_BLOCK / self->soft.columns, 1);
    self->block_count = (nodes - 1) / self->block_rows + 1;
    MS_TAKE(&self->pool, self->blocks, self->block_count);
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
    /* Annealing would forget a start that the caller chose. */
    const ms_optimizer_options *options = &search->options;
    self->annealed = options->anneal && !options->logits && options->initial_count == 0;
    if (self->annealed)
        MS_TRY(
            ms_annealing_init(&self->annealing, &self->soft, search->limit, &self->pool, context));
    MS_TRY(choose_logits(self, search, context));
    ms_harden(self->soft.memberships, nodes, self->soft.columns, self->labels);
    MS_TRY(ms_partition_init(&self->hard, search->objective, self->labels, context));
    publish(self, search);
    self->labels_until_ready = NULL;
    return MS_OK;
}

/* Moves the logits of some nodes, and returns the squared norm of their gradient, which takes the
 * place of their field. */
MS_VECTORIZED static double follow_gradient(gradient *self, int32_t first, int32_t end) {
    const ms_optimizer_options *options = &self->search->options;
    size_t columns = (size_t)self->soft.columns;
    double step_number = (double)self->search->taken + 1;
    double beta1 = options->beta1;
    double beta2 = options->beta2;
    double epsilon = options->epsilon;
    double rate = options->rate / (1 - pow(beta1, step_number));
    double unbias = 1 / (1 - pow(beta2, step_number));
    double kept = exp(-options->rate * self->annealing.decay);
    double squares = 0;
    for (int32_t i = first; i < end; i++) {
        if (!self->soft.objective->graph->live[i] || is_pinned(options, i))
            continue;
        size_t row = (size_t)i * columns;
        double *slope = self->soft.field + row;
        double *mean = self->mean + row;
        double *mean_square = self->mean_square + row;
        double *logits = self->logits + row;
        if (self->annealed)
            ms_annealing_penalize(&self->annealing, i, slope);
        ms_softmax_backward(self->soft.memberships + row, columns, slope);
#pragma omp simd reduction(+ : squares)
        for (size_t c = 0; c < columns; c++) {
            squares += slope[c] * slope[c];
            mean[c] = beta1 * mean[c] + (1 - beta1) * slope[c];
            mean_square[c] = beta2 * mean_square[c] + (1 - beta2) * slope[c] * slope[c];
            logits[c] =
                kept * logits[c] + rate * mean[c] / (sqrt(mean_square[c] * unbias) + epsilon);
        }
    }
    return squares;
}

static ms_status move_block(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    (void)context;
    gradient *self = data;
    block *own = &self->blocks[index];
    if (own->steps > self->search->taken)
        return MS_OK;
    int32_t first = (int32_t)index * self->block_rows, end = end_of_block(self, index);
    size_t row = (size_t)first * (size_t)self->soft.columns;
    own->squares = follow_gradient(self, first, end);
    set_memberships(self, self->logits, index);
    ms_harden(self->soft.memberships + row, end - first, self->soft.columns, self->labels + first);
    own->steps++;
    return MS_OK;
}

/* Few labels change in a step, so moving those beats scoring the hard partition afresh. */
static ms_status follow_labels(gradient *self, ms_context *context) {
    ms_partition *hard = &self->hard;
    int32_t nodes = hard->objective->nodes;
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
    if (self->annealed && !self->in_step)
        ms_annealing_update(&self->annealing, search->spent);
    self->in_step = true;
    MS_TRY(ms_parallel(move_block, self, self->block_count,
                       ms_workers(context, self->block_count, 0), NULL, context));
    MS_TRY(ms_soft_evaluate(&self->soft, context));
    MS_TRY(follow_labels(self, context));
    self->in_step = false;
    publish(self, search);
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
