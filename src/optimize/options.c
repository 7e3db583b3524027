#include "optimize/options.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "partition/labels.h"

ms_optimizer_options ms_optimizer_defaults(void) {
    return (ms_optimizer_options){.method = ms_method_evolve.info.name,
                                  .restarts = 1,
                                  .refine = true,
                                  .entropy = 0.15,
                                  .anneal = true,
                                  .starts = 1,
                                  .rate = 0.5,
                                  .beta1 = 0.9,
                                  .beta2 = 0.999,
                                  .epsilon = 1e-16};
}

static bool within(double value, double least, double beyond) {
    return value >= least && value < beyond;
}

static const char *find_out_of_range(const ms_optimizer_options *options) {
    if (options->steps < 0 || !within(options->seconds, 0, INFINITY))
        return "steps and seconds must not be negative";
    if (options->restarts < 1 || options->starts < 1)
        return "restarts and starts must be at least 1";
    if (options->max_clusters < 0 || options->min_size < 0 || options->initial_count < 0)
        return "counts of clusters, nodes and partitions must not be negative";
    if (!within(options->entropy, 0, INFINITY))
        return "the target entropy must not be negative";
    if (!within(options->rate, 0, 1e6) || !within(options->beta1, 0, 1) ||
        !within(options->beta2, 0, 1) || !(options->epsilon > 0))
        return "Adam needs a rate from 0 to 1e6, betas from 0 to below 1, and an epsilon above 0";
    return NULL;
}

static ms_status check(const ms_search *search, const ms_method *method,
                       const ms_optimizer_options *options, ms_context *context) {
    const char *fault = find_out_of_range(options);
    if (fault)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s", fault);
    if (options->min_size > 1 && !method->info.honours_min_size)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "%s cannot honour a minimum cluster size; leiden and evolve can",
                       method->info.name);
    if (options->initial_count > 1 && !method->takes_many_initial)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "%s starts from one partition; only evolve takes several",
                       method->info.name);
    if (options->min_size > search->live)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "no cluster can have %d nodes: the graph has %d connected ones",
                       options->min_size, search->live);
    if (options->logits && !within(options->max_clusters, 1, search->objective->nodes + 1.0))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "with logits, max_clusters gives their columns, from 1 to the nodes");
    return MS_OK;
}

static ms_status adopt_pins(ms_search *search, ms_pool *pool, ms_context *context) {
    ms_optimizer_options *options = &search->options;
    int32_t nodes = search->objective->nodes;
    int32_t *pins = MS_TAKE(pool, pins, nodes);
    int32_t *sizes = MS_TAKE(pool, sizes, nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    memcpy(pins, options->pins, (size_t)nodes * sizeof *pins);
    int32_t groups = 0;
    MS_TRY(ms_labels_renumber(pins, nodes, search->objective->graph, &groups, context));
    options->pins = groups > 0 ? pins : NULL;
    if (groups > options->max_clusters)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the pins make %d clusters, but the limit is %d",
                       groups, options->max_clusters);
    for (int32_t i = 0; i < nodes; i++)
        if (pins[i] >= 0)
            sizes[pins[i]]++;
    int64_t needed = 0;
    for (int32_t group = 0; group < groups; group++)
        needed += MS_MAX(sizes[group], options->min_size);
    if (needed > search->live)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "too few free nodes to bring each of the %d pinned clusters up to %d",
                       groups, options->min_size);
    return MS_OK;
}

static ms_status adopt_initial(ms_search *search, ms_pool *pool, ms_context *context) {
    ms_optimizer_options *options = &search->options;
    const int32_t **copies = MS_TAKE(pool, copies, options->initial_count);
    for (int32_t k = 0; copies && k < options->initial_count; k++) {
        int32_t *labels = MS_TAKE(pool, labels, search->objective->nodes);
        int32_t clusters = 0;
        if (labels)
            MS_TRY(ms_labels_complete(options->initial[k], search->objective->graph, labels,
                                      &clusters, context));
        copies[k] = labels;
    }
    options->initial = copies;
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

ms_status ms_options_adopt(ms_search *search, const ms_method *method,
                           const ms_optimizer_options *given, ms_pool *pool, ms_context *context) {
    MS_TRY(check(search, method, given, context));
    ms_optimizer_options *options = &search->options;
    int32_t nodes = search->objective->nodes;
    *options = *given;
    options->method = method->info.name;
    search->limits_clusters = given->max_clusters > 0;
    options->max_clusters = search->limits_clusters ? MS_MIN(given->max_clusters, nodes) : nodes;
    if (given->logits) {
        size_t cells = (size_t)nodes * (size_t)options->max_clusters;
        double *logits = MS_TAKE(pool, logits, cells);
        if (!logits)
            return MS_FAIL_MEMORY(context);
        options->logits = memcpy(logits, given->logits, cells * sizeof *logits);
    }
    if (given->pins)
        MS_TRY(adopt_pins(search, pool, context));
    return adopt_initial(search, pool, context);
}
