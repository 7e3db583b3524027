/* Moves one node at a time, at whichever temperature gives its choice the target entropy
 * (Lange, Rolnick and Kording 2022). */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/method.h"
#include "optimize/methods/temperature.h"
#include "partition/partition.h"

typedef struct monte_carlo {
    void *spectral;       /* the state of the opening steps, until they end */
    double opening_share; /* a guess at their share of the time */
    ms_partition partition;
    int32_t *movable, movable_count;
    double *gains, *chances;
    ms_candidate *candidates;
    ms_pool pool;
} monte_carlo;

static int64_t default_steps(const ms_search *search) {
    return MS_MAX(10000, 100 * (int64_t)search->objective->nodes);
}

static void release_spectral(monte_carlo *self) {
    if (self->spectral)
        ms_method_spectral.release(self->spectral);
    free(self->spectral);
    self->spectral = NULL;
}

static void release(void *state) {
    monte_carlo *self = state;
    release_spectral(self);
    ms_partition_release(&self->partition);
    ms_pool_release(&self->pool);
}

static void publish(const monte_carlo *self, ms_search *search) {
    search->step.score = self->partition.score;
    search->step.clusters = self->partition.clusters;
    ms_search_offer(search, self->partition.score);
}

static ms_status begin_moves(monte_carlo *self, ms_search *search, ms_context *context) {
    release_spectral(self);
    MS_TRY(ms_partition_init(&self->partition, search->objective, search->labels, context));
    search->finished = self->movable_count == 0;
    publish(self, search);
    return MS_OK;
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    monte_carlo *self = state;
    const ms_optimizer_options *options = &search->options;
    size_t room = (size_t)search->objective->nodes + 1 + MS_SOFTMAX_PADDING;
    MS_TAKE(&self->pool, self->movable, room);
    MS_TAKE(&self->pool, self->gains, room);
    MS_TAKE(&self->pool, self->chances, room);
    MS_TAKE(&self->pool, self->candidates, room);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < search->objective->nodes; i++)
        if (search->objective->graph->live[i] && !(options->pins && options->pins[i] >= 0))
            self->movable[self->movable_count++] = i;
    if (options->initial_count > 0 || options->random_start) {
        MS_TRY(ms_search_seed(search, context));
        return begin_moves(self, search, context);
    }
    /* Beside the default number of moves, spectral is slow on a dense graph and quick on a sparse.
     */
    double opening =
        (double)default_steps(search) * (ms_matrix_is_dense(&search->objective->weights) ? 2 : 0.1);
    if (options->seconds == 0)
        self->opening_share = opening / (opening + (double)search->limit);
    self->spectral = ms_allocate(1, ms_method_spectral.state_size);
    if (!self->spectral)
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_method_spectral.start(self->spectral, search, context));
    return search->finished ? begin_moves(self, search, context) : MS_OK;
}

/* Lists the places open to the node, with their gains and chances. */
static void consider(monte_carlo *self, ms_search *search, int32_t node) {
    const ms_partition *partition = &self->partition;
    ms_move *move = &search->step.move;
    double magnitude = ms_partition_price(partition, node, self->gains);
    *move = (ms_move){.node = node, .from = partition->labels[node]};
    move->offered_new =
        partition->size[move->from] > 1 && partition->clusters < search->options.max_clusters;
    move->candidate_count = partition->clusters + move->offered_new;
    move->candidates = self->candidates;
    int32_t top = 0;
    for (int32_t p = 0; p < move->candidate_count; p++) {
        self->candidates[p].cluster = partition->order[p];
        self->candidates[p].gain = self->gains[p];
        top = self->gains[p] > self->gains[top] ? p : top;
    }
    ms_search_offer_move(search, partition->score + self->gains[top], node, partition->order[top]);
    double target = search->options.entropy * (search->options.cool ? 1 - search->spent : 1);
    ms_softmax softmax = ms_softmax_at_entropy(self->gains, move->candidate_count, target,
                                               1e-11 * magnitude, self->chances);
    search->step.series[0] = softmax.temperature;
    search->step.series[1] = softmax.entropy;
}

static const ms_candidate *sample(monte_carlo *self, int32_t count, ms_random *random) {
    double left = ms_random_unit(random);
    int32_t chosen = 0;
    for (int32_t p = 0; p < count; p++) {
        self->candidates[p].chance = self->chances[p];
        chosen = left >= 0 && self->chances[p] > 0 ? p : chosen;
        left -= self->chances[p];
    }
    return &self->candidates[chosen];
}

static ms_status step(void *state, ms_search *search, ms_context *context) {
    monte_carlo *self = state;
    if (self->spectral) {
        MS_TRY(ms_method_spectral.step(self->spectral, search, context));
        search->progress *= self->opening_share;
        search->step.series[0] = search->step.series[1] = NAN;
        return search->finished ? begin_moves(self, search, context) : MS_OK;
    }
    search->progress = self->opening_share + (1 - self->opening_share) * search->spent;
    ms_move *move = &search->step.move;
    consider(self, search, self->movable[ms_random_below(&search->random, self->movable_count)]);
    const ms_candidate *chosen = sample(self, move->candidate_count, &search->random);
    move->to = chosen->cluster;
    search->step.action = move->to == move->from ? "stay" : "move";
    if (move->to != move->from) {
        MS_TRY(ms_partition_move(&self->partition, move->node, move->to, chosen->gain, context));
        ms_search_assign(search, move->node, move->to);
        publish(self, search);
    }
    return MS_OK;
}

const ms_method ms_method_monte_carlo = {
    .info = {.name = "monte-carlo",
             .summary = "move one node at a time, at a target entropy",
             .series = {{"temperature", true}, {"entropy", false}}},
    .state_size = sizeof(monte_carlo),
    .default_steps = default_steps,
    .start = start,
    .step = step,
    .release = release,
};
