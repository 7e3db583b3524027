/* The current and the best labels of a search. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/method.h"
#include "optimize/multilevel/constrain.h"

void ms_search_assign_all(ms_search *search, const int32_t *labels) {
    size_t bytes = (size_t)search->objective->nodes * sizeof *labels;
    if (memcmp(search->labels, labels, bytes) == 0)
        return;
    memcpy(search->labels, labels, bytes);
    search->step.changed = search->all_stale = true;
}

/* Scores are of order 1, and a running one drifts in its last digits. */
static const double DRIFT = 1e-13;

static bool keep_if_best(ms_search *search, double score) {
    if (!(score > search->step.best + DRIFT))
        return false;
    if (search->all_stale)
        memcpy(search->best, search->labels, (size_t)search->objective->nodes * sizeof(int32_t));
    search->all_stale = false;
    while (search->stale_count > 0) {
        int32_t node = search->stale[--search->stale_count];
        search->best[node] = search->labels[node];
        search->is_stale[node] = false;
    }
    search->step.best = score;
    search->best_connected = false;
    search->step.improved = true;
    return true;
}

void ms_search_offer(ms_search *search, double score) {
    keep_if_best(search, score);
}

void ms_search_note_connected(ms_search *search) {
    search->best_connected |= !search->all_stale && search->stale_count == 0;
}

void ms_search_offer_move(ms_search *search, double score, int32_t node, int32_t label) {
    if (keep_if_best(search, score)) {
        search->best[node] = label;
        ms_search_mark_stale(search, node);
    }
}

static int32_t count_clusters(const int32_t *labels, int32_t nodes) {
    int32_t largest = -1;
    for (int32_t i = 0; i < nodes; i++)
        largest = MS_MAX(largest, labels[i]);
    return largest + 1;
}

/* Before any constraint is met. */
static int32_t count_proposed(const ms_search *search) {
    enum { MOST_RANDOM_CLUSTERS = 32 };
    const ms_optimizer_options *options = &search->options;
    if (options->initial_count > 0)
        return count_clusters(options->initial[0], search->objective->nodes);
    if (!options->random_start)
        return 1;
    int32_t clusters = (int32_t)MS_MIN(ceil(sqrt(search->live)), MOST_RANDOM_CLUSTERS);
    return MS_MIN(clusters, options->max_clusters);
}

int32_t ms_search_seed_clusters(const ms_search *search) {
    const ms_optimizer_options *options = &search->options;
    int64_t clusters = count_proposed(search);
    if (options->pins)
        clusters += count_clusters(options->pins, search->objective->nodes);
    return (int32_t)MS_MIN(clusters, options->max_clusters);
}

static void propose_labels(ms_search *search, int32_t clusters, int32_t *labels) {
    const ms_optimizer_options *options = &search->options;
    for (int32_t i = 0; i < search->objective->nodes; i++) {
        if (options->initial_count > 0)
            labels[i] = options->initial[0][i];
        else if (!search->objective->graph->live[i])
            labels[i] = -1;
        else
            labels[i] = clusters > 1 ? ms_random_below(&search->random, clusters) : 0;
    }
}

ms_status ms_search_seed(ms_search *search, ms_context *context) {
    const ms_optimizer_options *options = &search->options;
    int32_t *labels = ms_allocate((size_t)search->objective->nodes, sizeof *labels);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    ms_status status = MS_OK;
    int32_t clusters = count_proposed(search);
    propose_labels(search, clusters, labels);
    if (clusters > options->max_clusters || options->pins)
        status = ms_constrain_and_publish(search, labels, context);
    else
        ms_search_assign_all(search, labels);
    free(labels);
    return status;
}
