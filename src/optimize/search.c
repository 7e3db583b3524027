/* The current and the best labels of a search. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/memory.h"
#include "base/numeric.h"
#include "optimize/constrain.h"
#include "optimize/method.h"

void ms_search_assign_all(ms_search *search, const int32_t *labels) {
    size_t bytes = (size_t)search->objective->nodes * sizeof *labels;
    if (memcmp(search->labels, labels, bytes) == 0)
        return;
    memcpy(search->labels, labels, bytes);
    search->step.changed = search->all_stale = true;
}

/* Scores are of order 1, and a running one drifts in its last digits. */
static const double DRIFT = 1e-13;
/* Scores from different levels also differ by the rounding of their weights. */
static const double LEVEL_DRIFT = 1e-7;

static bool keep_if_best(ms_search *search, double score, double lead) {
    if (!(score > search->step.best + lead))
        return false;
    if (search->all_stale)
        memcpy(search->best, search->labels, (size_t)search->objective->nodes * sizeof(int32_t));
    search->all_stale = false;
    while (search->stale_count > 0) {
        int32_t node = search->stale[--search->stale_count];
        search->best[node] = search->labels[node];
        search->is_stale[node] = false;
    }
    search->step.best = MS_MAX(search->step.best, score);
    search->step.improved = true;
    return true;
}

void ms_search_offer(ms_search *search, double score) {
    keep_if_best(search, score, DRIFT);
}

void ms_search_insist(ms_search *search, double score) {
    keep_if_best(search, score, -LEVEL_DRIFT);
}

void ms_search_offer_move(ms_search *search, double score, int32_t node, int32_t label) {
    if (keep_if_best(search, score, DRIFT)) {
        search->best[node] = label;
        ms_search_mark_stale(search, node);
    }
}

/* Returns the number of clusters, or a bound on it. */
static int32_t propose_labels(ms_search *search, int32_t *labels) {
    enum { MOST_RANDOM_CLUSTERS = 32 };
    const ms_optimizer_options *options = &search->options;
    int32_t clusters = 1;
    if (options->random_start && options->initial_count == 0) {
        clusters = (int32_t)MS_MIN(ceil(sqrt(search->live)), MOST_RANDOM_CLUSTERS);
        clusters = MS_MIN(clusters, options->max_clusters);
    }
    int32_t largest = 0;
    for (int32_t i = 0; i < search->objective->nodes; i++) {
        if (options->initial_count > 0)
            labels[i] = options->initial[0][i];
        else if (!search->objective->graph->live[i])
            labels[i] = -1;
        else
            labels[i] = clusters > 1 ? ms_random_below(&search->random, clusters) : 0;
        largest = MS_MAX(largest, labels[i]);
    }
    return largest + 1;
}

ms_status ms_search_seed(ms_search *search, ms_context *context) {
    const ms_optimizer_options *options = &search->options;
    int32_t *labels = ms_allocate((size_t)search->objective->nodes, sizeof *labels);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    ms_status status = MS_OK;
    if (propose_labels(search, labels) > options->max_clusters || options->pins)
        status = ms_constrain_and_publish(search, labels, context);
    else
        ms_search_assign_all(search, labels);
    free(labels);
    return status;
}
