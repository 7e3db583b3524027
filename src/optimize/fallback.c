/* What a search has to show when its time runs out before the method has offered anything. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/method.h"

/* For one set of labels, each below the number of nodes. */
typedef struct census {
    int32_t *size, *pin_of_cluster, *cluster_of_pin;
} census;

/* Returns the number of clusters, or 0 if the labels break a constraint. */
static int32_t count_if_feasible(const ms_search *search, const int32_t *labels, census counts) {
    const ms_optimizer_options *options = &search->options;
    size_t nodes = (size_t)search->objective->nodes;
    memset(counts.size, 0, nodes * sizeof *counts.size);
    memset(counts.pin_of_cluster, -1, nodes * sizeof *counts.pin_of_cluster);
    memset(counts.cluster_of_pin, -1, nodes * sizeof *counts.cluster_of_pin);
    int32_t clusters = 0;
    for (size_t i = 0; i < nodes; i++) {
        int32_t label = labels[i];
        int32_t pin = options->pins ? options->pins[i] : -1;
        clusters += label >= 0 && counts.size[label]++ == 0;
        if (pin < 0 || counts.cluster_of_pin[pin] == label)
            continue;
        if (counts.cluster_of_pin[pin] >= 0 || counts.pin_of_cluster[label] >= 0)
            return 0;
        counts.cluster_of_pin[pin] = label;
        counts.pin_of_cluster[label] = pin;
    }
    for (size_t c = 0; c < nodes; c++)
        if (counts.size[c] > 0 && counts.size[c] < options->min_size)
            return 0;
    return clusters <= options->max_clusters ? clusters : 0;
}

/* One cluster for each pin, filled up to the least size, and the other nodes in cluster 0. The
 * options were checked to allow that. */
static void lump(const ms_search *search, int32_t *labels, int32_t *size) {
    const int32_t *pins = search->options.pins;
    int32_t nodes = search->objective->nodes;
    int32_t pinned = 0;
    memset(size, 0, (size_t)nodes * sizeof *size);
    for (int32_t i = 0; i < nodes; i++) {
        labels[i] = pins ? pins[i] : -1;
        if (labels[i] >= 0)
            pinned += size[labels[i]]++ == 0;
    }
    int32_t filling = 0;
    for (int32_t i = 0; i < nodes; i++) {
        if (labels[i] >= 0 || !search->objective->graph->live[i])
            continue;
        while (filling < pinned && size[filling] >= search->options.min_size)
            filling++;
        labels[i] = filling < pinned ? filling : 0;
        size[labels[i]]++;
    }
}

static ms_status offer_if_feasible(ms_search *search, const int32_t *labels, census counts,
                                   ms_context *context) {
    int32_t clusters = count_if_feasible(search, labels, counts);
    if (clusters == 0)
        return MS_OK;
    MS_TRY(ms_score(search->objective, labels, &search->step.score, context));
    search->step.clusters = clusters;
    ms_search_assign_all(search, labels);
    ms_search_offer(search, search->step.score);
    return MS_OK;
}

ms_status ms_search_fall_back(ms_search *search, ms_context *context) {
    int32_t nodes = search->objective->nodes;
    ms_pool pool = {0};
    census counts;
    int32_t *labels = MS_TAKE(&pool, labels, nodes);
    MS_TAKE(&pool, counts.size, nodes);
    MS_TAKE(&pool, counts.pin_of_cluster, nodes);
    MS_TAKE(&pool, counts.cluster_of_pin, nodes);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    for (int32_t k = 0; status == MS_OK && k < search->options.initial_count; k++)
        status = offer_if_feasible(search, search->options.initial[k], counts, context);
    if (status == MS_OK && search->step.best == -INFINITY) {
        lump(search, labels, counts.size);
        status = offer_if_feasible(search, labels, counts, context);
    }
    ms_pool_release(&pool);
    return status;
}
