/* Runs a method: its starts, its limits, and the record of each step. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/options.h"

struct ms_optimizer {
    const ms_method *method;
    void *state;
    bool started;  /* the state needs releasing */
    int32_t start; /* the number of the current start, from 0 */
    bool start_over;
    double seconds; /* spent in the steps of this start, if there is a time limit */
    ms_search search;
    ms_pool pool;
};

static void release_state(ms_optimizer *optimizer) {
    if (optimizer->started)
        optimizer->method->release(optimizer->state);
    optimizer->started = false;
}

void ms_optimizer_free(ms_optimizer *optimizer) {
    if (!optimizer)
        return;
    release_state(optimizer);
    ms_pool_release(&optimizer->pool);
    free(optimizer);
}

static void clear_step(ms_step *step) {
    step->changed = step->improved = false;
    step->move = (ms_move){.node = -1};
    for (int i = 0; i < MS_SERIES; i++)
        step->series[i] = NAN;
}

static double seconds_per_start(const ms_search *search) {
    return search->options.seconds / search->options.restarts;
}

/* Decides whether this start is over, and whether the run is. */
static void take_stock(ms_optimizer *optimizer) {
    ms_search *search = &optimizer->search;
    double spent = search->limit > 0 ? (double)search->taken / (double)search->limit : 0;
    if (search->options.seconds > 0)
        spent = MS_MAX(spent, optimizer->seconds / seconds_per_start(search));
    /* No limit ends a run before it has a partition that meets the constraints. */
    optimizer->start_over = search->finished || (spent >= 1 && search->step.best > -INFINITY);
    search->progress = optimizer->start_over ? 1 : MS_MIN(MS_MAX(search->progress, spent), 1);
    search->step.progress = (optimizer->start + search->progress) / search->options.restarts;
    search->step.done = optimizer->start_over && optimizer->start + 1 == search->options.restarts;
}

static ms_status begin_start(ms_optimizer *optimizer, int32_t start, ms_context *context) {
    ms_search *search = &optimizer->search;
    release_state(optimizer);
    memset(optimizer->state, 0, optimizer->method->state_size);
    search->random = ms_random_seeded(search->options.seed, (uint64_t)start);
    search->taken = 0;
    search->progress = 0;
    search->finished = false;
    search->step.action = "start";
    optimizer->started = true;
    MS_TRY(optimizer->method->start(optimizer->state, search, context));
    optimizer->start = start;
    optimizer->seconds = 0;
    take_stock(optimizer);
    return MS_OK;
}

static ms_status prepare(ms_optimizer *optimizer, const ms_optimizer_options *options,
                         ms_context *context) {
    ms_search *search = &optimizer->search;
    const ms_method *method = optimizer->method;
    const ms_graph_info *graph = &search->objective->graph->info;
    search->live = graph->nodes - graph->isolated;
    MS_TRY(ms_options_adopt(search, method, options, &optimizer->pool, context));
    optimizer->state = ms_pool_take(&optimizer->pool, 1, method->state_size);
    MS_TAKE(&optimizer->pool, search->labels, graph->nodes);
    MS_TAKE(&optimizer->pool, search->best, graph->nodes);
    MS_TAKE(&optimizer->pool, search->stale, graph->nodes);
    MS_TAKE(&optimizer->pool, search->is_stale, graph->nodes);
    if (optimizer->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < graph->nodes; i++)
        search->labels[i] = search->best[i] = -1;
    search->limit = options->steps;
    if (method->default_steps && options->seconds == 0) {
        if (search->limit == 0)
            search->limit = method->default_steps(search);
        /* Each start after the first takes a step of its own. */
        if (search->limit < INT64_MAX / options->restarts - 1)
            search->step.total = (search->limit + 1) * options->restarts - 1;
    }
    search->deadline = INFINITY;
    search->step.best = -INFINITY;
    clear_step(&search->step);
    return begin_start(optimizer, 0, context);
}

ms_status ms_optimizer_create(const ms_objective *objective, const ms_optimizer_options *options,
                              ms_optimizer **optimizer, ms_context *context) {
    *optimizer = NULL;
    const ms_method *method = ms_method_find(options->method);
    if (!method)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no method called %s",
                       options->method ? options->method : "NULL");
    ms_optimizer *made = ms_allocate(1, sizeof *made);
    if (!made)
        return MS_FAIL_MEMORY(context);
    made->method = method;
    made->search.objective = objective;
    ms_status status = prepare(made, options, context);
    if (status == MS_OK)
        *optimizer = made;
    else
        ms_optimizer_free(made);
    return status;
}

static ms_status step_method(ms_optimizer *optimizer, ms_context *context) {
    ms_search *search = &optimizer->search;
    bool timed = search->options.seconds > 0;
    double began = timed ? ms_clock() : 0;
    if (timed)
        search->deadline = began + seconds_per_start(search) - optimizer->seconds;
    MS_TRY(optimizer->method->step(optimizer->state, search, context));
    if (timed)
        optimizer->seconds += ms_clock() - began;
    search->taken++;
    take_stock(optimizer);
    return MS_OK;
}

ms_status ms_optimizer_step(ms_optimizer *optimizer, ms_context *context) {
    ms_step *step = &optimizer->search.step;
    if (step->done)
        return MS_DONE;
    clear_step(step);
    MS_TRY(optimizer->start_over ? begin_start(optimizer, optimizer->start + 1, context)
                                 : step_method(optimizer, context));
    step->index++;
    return MS_OK;
}

ms_status ms_optimizer_run(ms_optimizer *optimizer, ms_context *context) {
    const ms_step *step = &optimizer->search.step;
    while (!step->done) {
        /* Drawing one node takes less time than a report may. */
        if (step->move.node < 0 || step->index % 256 == 0)
            MS_TRY(ms_report(context, optimizer->method->info.name, step->progress));
        MS_TRY(ms_optimizer_step(optimizer, context));
    }
    return MS_OK;
}

const ms_step *ms_optimizer_state(const ms_optimizer *optimizer) {
    return &optimizer->search.step;
}

const int32_t *ms_optimizer_labels(const ms_optimizer *optimizer) {
    return optimizer->search.labels;
}

ms_status ms_optimizer_best(const ms_optimizer *optimizer, int32_t *labels, double *score,
                            ms_context *context) {
    const ms_search *search = &optimizer->search;
    int32_t nodes = search->objective->nodes;
    if (search->step.best == -INFINITY)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "no partition has met the constraints yet");
    memcpy(labels, search->best, (size_t)nodes * sizeof *labels);
    int32_t clusters = 0;
    MS_TRY(ms_labels_renumber(labels, nodes, NULL, &clusters, context));
    return score ? ms_score(search->objective, labels, score, context) : MS_OK;
}

const double *ms_optimizer_memberships(const ms_optimizer *optimizer, int32_t *columns) {
    *columns = 0;
    const ms_method *method = optimizer->method;
    return method->memberships ? method->memberships(optimizer->state, columns) : NULL;
}

ms_status ms_optimize(const ms_objective *objective, const ms_optimizer_options *options,
                      int32_t *labels, double *score, ms_context *context) {
    ms_optimizer *optimizer = NULL;
    MS_TRY(ms_optimizer_create(objective, options, &optimizer, context));
    ms_status status = ms_optimizer_run(optimizer, context);
    if (status == MS_OK)
        status = ms_optimizer_best(optimizer, labels, score, context);
    ms_optimizer_free(optimizer);
    return status;
}
