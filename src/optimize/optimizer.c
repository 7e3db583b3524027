/* Runs a method: its starts, its limits, and the record of each step. */
#include "optimize/optimizer.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/connect.h"
#include "optimize/options.h"

struct ms_optimizer {
    const ms_method *method;
    void *state;
    bool started;  /* the state needs releasing */
    int32_t start; /* the number of the current start, from 0 */
    bool start_over;
    bool out_of_time; /* this start was cut short, and its method can take no more steps */
    bool in_step;     /* the latest step was cancelled */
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

/* Keeps what a start has found when its time is up. */
static ms_status salvage(ms_optimizer *optimizer, bool in_set_up, ms_context *context) {
    ms_search *search = &optimizer->search;
    optimizer->out_of_time = true;
    if (in_set_up || search->step.best == -INFINITY)
        MS_TRY(ms_search_fall_back(search, context));
    if (optimizer->method->salvage)
        optimizer->method->salvage(optimizer->state, search);
    return MS_OK;
}

/* Stops the timer after the method's work, which has not failed if the timer cancelled it. */
static ms_status end_work(ms_optimizer *optimizer, ms_status status, bool in_set_up,
                          ms_context *context) {
    ms_timer *timer = &optimizer->search.timer;
    ms_timer_pause(timer, context);
    if (status == MS_CANCELLED && ms_timer_is_overdue(timer))
        return salvage(optimizer, in_set_up, context);
    return status;
}

/* Whichever method found the best partition, its clusters end up connected. */
static ms_status connect_best(ms_search *search, ms_context *context) {
    bool split = false;
    if (!search->best_connected)
        MS_TRY(ms_connect_clusters(search, search->best, &split, context));
    search->best_connected = true;
    if (!split)
        return MS_OK;
    double score = 0;
    search->all_stale = search->step.improved = true;
    MS_TRY(ms_score(search->objective, search->best, &score, context));
    search->step.best = MS_MAX(search->step.best, score);
    return MS_OK;
}

/* Decides whether this start is over, and whether the run is. */
static ms_status take_stock(ms_optimizer *optimizer, ms_context *context) {
    ms_search *search = &optimizer->search;
    double steps_used = search->limit > 0 ? (double)search->taken / (double)search->limit : 0;
    double time_used = ms_timer_used_at_pause(&search->timer);
    search->spent = MS_MIN(MS_MAX(steps_used, time_used), 1);
    /* A start takes at least one step. It goes on until a partition meets the constraints, unless
     * it is overdue. */
    bool may_stop =
        search->taken > 0 && (search->step.best > -INFINITY || ms_timer_is_overdue(&search->timer));
    if (may_stop && time_used >= 1 && !search->finished && !optimizer->out_of_time)
        MS_TRY(salvage(optimizer, false, context));
    optimizer->start_over = search->finished || (may_stop && search->spent >= 1);
    if (optimizer->start_over)
        MS_TRY(connect_best(search, context));
    int32_t restarts = search->options.restarts;
    double progress =
        optimizer->start_over ? 1 : MS_MIN(MS_MAX(search->progress, search->spent), 1);
    search->step.done = optimizer->start_over &&
                        (optimizer->start + 1 == restarts || ms_timer_has_run_out(&search->timer));
    progress = search->step.done ? 1 : (optimizer->start + progress) / restarts;
    search->step.progress = MS_MAX(search->step.progress, progress);
    return MS_OK;
}

/* Takes the timer running, and leaves it paused. */
static ms_status begin_start(ms_optimizer *optimizer, int32_t start, ms_context *context) {
    ms_search *search = &optimizer->search;
    release_state(optimizer);
    memset(optimizer->state, 0, optimizer->method->state_size);
    ms_timer_share(&search->timer, search->options.restarts - start);
    search->random = ms_random_seeded(search->options.seed, (uint64_t)start);
    search->taken = 0;
    search->progress = 0;
    search->finished = optimizer->out_of_time = false;
    search->step.action = "start";
    optimizer->started = true;
    ms_status status = optimizer->method->start(optimizer->state, search, context);
    MS_TRY(end_work(optimizer, status, true, context));
    optimizer->start = start;
    return take_stock(optimizer, context);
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
    search->step.best = -INFINITY;
    clear_step(&search->step);
    return MS_OK;
}

ms_status ms_optimizer_create_on_clock(const ms_objective *objective,
                                       const ms_optimizer_options *options, ms_clock_reader *clock,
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
    ms_timer_begin(&made->search.timer, options->seconds, clock, context);
    ms_status status = prepare(made, options, context);
    if (status == MS_OK)
        status = begin_start(made, 0, context);
    else
        ms_timer_pause(&made->search.timer, context);
    if (status == MS_OK)
        *optimizer = made;
    else
        ms_optimizer_free(made);
    return status;
}

ms_status ms_optimizer_create(const ms_objective *objective, const ms_optimizer_options *options,
                              ms_optimizer **optimizer, ms_context *context) {
    return ms_optimizer_create_on_clock(objective, options, ms_clock, optimizer, context);
}

/* Takes the timer running, and leaves it paused. */
static ms_status step_method(ms_optimizer *optimizer, ms_context *context) {
    ms_search *search = &optimizer->search;
    ms_status status =
        optimizer->out_of_time ? MS_OK : optimizer->method->step(optimizer->state, search, context);
    MS_TRY(end_work(optimizer, status, false, context));
    if (optimizer->out_of_time)
        search->step.action = "out of time";
    search->taken++;
    return take_stock(optimizer, context);
}

ms_status ms_optimizer_step(ms_optimizer *optimizer, ms_context *context) {
    ms_step *step = &optimizer->search.step;
    if (step->done)
        return MS_DONE;
    /* What a cancelled step has changed belongs to the step that completes it. */
    if (!optimizer->in_step)
        clear_step(step);
    optimizer->in_step = true;
    ms_timer_resume(&optimizer->search.timer, context);
    MS_TRY(optimizer->start_over ? begin_start(optimizer, optimizer->start + 1, context)
                                 : step_method(optimizer, context));
    optimizer->in_step = false;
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
    bool split = false;
    if (!search->best_connected)
        MS_TRY(ms_connect_clusters(search, labels, &split, context));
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
