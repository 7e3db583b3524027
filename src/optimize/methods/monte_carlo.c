/* Moves one node at a time, at whichever temperature gives its choice the target entropy
 * (Lange, Rolnick and Kording 2022). */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/method.h"
#include "optimize/methods/shortlist.h"

/* A shortlist is tried from this many clusters on. Both ways draw alike, so the choice is only one
 * of speed, and it is reviewed now and then by the work counted. */
enum { MANY_CLUSTERS = 64, STEPS_PER_REVIEW = 1024, REVIEWS_BEFORE_RETRY = 64 };
/* In the time that one cluster takes without a shortlist. */
enum { SHORTLIST_WORK = 24, BUNDLE_WORK = 5 };

typedef struct monte_carlo {
    void *spectral;       /* the state of the opening steps, until they end */
    double opening_share; /* a guess at their share of the time */
    ms_partition partition;
    int32_t *movable, movable_count;
    double *gains, *chances;
    ms_candidate *candidates;
    ms_shortlist shortlist;
    bool shortlisting;
    int32_t until_review, until_retry;
    int64_t work_saved; /* by the shortlist, since the last review */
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

/* On a dense graph every cluster is near, and the partition has the links ready. */
static bool may_shortlist(const ms_objective *objective) {
    return objective->nodes >= MANY_CLUSTERS && !ms_matrix_is_dense(&objective->weights);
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
    if (may_shortlist(search->objective))
        ms_shortlist_init(&self->shortlist, search->objective, &self->partition, &self->pool);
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

static void report(ms_search *search, ms_softmax softmax) {
    search->step.series[0] = softmax.temperature;
    search->step.series[1] = softmax.entropy;
}

/* Each of these two offers the node's best move, lists its candidates, and draws one. */
static ms_candidate draw_from_all(monte_carlo *self, ms_search *search, double target) {
    const ms_partition *partition = &self->partition;
    ms_move *move = &search->step.move;
    double tie = MS_TIE_SHARE * ms_partition_price(partition, move->node, self->gains);
    int32_t count = move->candidate_count = partition->clusters + move->offered_new;
    move->candidates = self->candidates;
    int32_t top = 0;
    for (int32_t p = 0; p < count; p++) {
        self->candidates[p].cluster = partition->order[p];
        self->candidates[p].gain = self->gains[p];
        top = self->gains[p] > self->gains[top] ? p : top;
    }
    ms_search_offer_move(search, partition->score + self->gains[top], move->node,
                         partition->order[top]);
    report(search, ms_softmax_at_entropy((ms_scores){count, self->gains, NULL}, target, tie, 0,
                                         self->chances));
    double left = ms_random_unit(&search->random);
    int32_t chosen = 0;
    for (int32_t p = 0; p < count; p++) {
        self->candidates[p].chance = self->chances[p];
        chosen = left >= 0 && self->chances[p] > 0 ? p : chosen;
        left -= self->chances[p];
    }
    return self->candidates[chosen];
}

static ms_candidate draw_from_shortlist(monte_carlo *self, ms_search *search, double target) {
    ms_shortlist *shortlist = &self->shortlist;
    ms_move *move = &search->step.move;
    double score = self->partition.score;
    report(search, ms_shortlist_weigh(shortlist, move->node, move->offered_new, target));
    self->work_saved +=
        self->partition.clusters - SHORTLIST_WORK - (int64_t)BUNDLE_WORK * shortlist->bundle_count;
    if (shortlist->top > shortlist->tie && score + shortlist->top > search->step.best) {
        ms_candidate best = ms_shortlist_best(shortlist);
        ms_search_offer_move(search, score + best.gain, move->node, best.cluster);
    }
    return ms_shortlist_draw(shortlist, &search->random, self->candidates, move);
}

static void review_shortlist(monte_carlo *self) {
    bool many = self->partition.clusters >= MANY_CLUSTERS;
    if (self->shortlisting && self->work_saved < 0) {
        self->shortlisting = false;
        self->until_retry = many ? REVIEWS_BEFORE_RETRY : 0;
    } else if (self->until_retry > 0) {
        self->until_retry--;
    } else if (!self->shortlisting && many && may_shortlist(self->partition.objective)) {
        self->shortlisting = true;
        ms_nearby_load(&self->shortlist.nearby);
    }
    self->work_saved = 0;
    self->until_review = STEPS_PER_REVIEW;
}

static ms_status move_node(monte_carlo *self, ms_search *search, ms_context *context) {
    ms_partition *partition = &self->partition;
    int32_t node = self->movable[ms_random_below(&search->random, self->movable_count)];
    ms_move *move = &search->step.move;
    *move = (ms_move){.node = node, .from = partition->labels[node]};
    move->offered_new =
        partition->size[move->from] > 1 && partition->clusters < search->options.max_clusters;
    double target = search->options.entropy * (search->options.cool ? 1 - search->spent : 1);
    if (--self->until_review <= 0)
        review_shortlist(self);
    ms_candidate chosen = self->shortlisting ? draw_from_shortlist(self, search, target)
                                             : draw_from_all(self, search, target);
    move->to = chosen.cluster;
    search->step.action = move->to == move->from ? "stay" : "move";
    if (move->to == move->from)
        return MS_OK;
    MS_TRY(self->shortlisting
               ? ms_nearby_move(&self->shortlist.nearby, node, move->to, chosen.gain, context)
               : ms_partition_move(partition, node, move->to, chosen.gain, context));
    ms_search_assign(search, node, move->to);
    publish(self, search);
    return MS_OK;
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
    return move_node(self, search, context);
}

const ms_method ms_method_monte_carlo = {
    .info = {.name = "monte-carlo",
             .summary = "move one node at a time, at a target entropy",
             .series = {{"temperature", true}, {"entropy", false}},
             .draws_nodes = true},
    .state_size = sizeof(monte_carlo),
    .default_steps = default_steps,
    .start = start,
    .step = step,
    .release = release,
};
