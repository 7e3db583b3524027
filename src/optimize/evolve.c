/* Breeds a population of Leiden partitions, in batches that threads share and steps show in turn.
 * Each offspring has its own seed, so the number of threads changes nothing. */
#include <math.h>

#include "base/context.h"
#include "base/parallel.h"
#include "optimize/constrain.h"
#include "optimize/footprint.h"
#include "optimize/population.h"

/* Without a limit from the caller, stop early once this many fresh eras have ended on the best. */
enum { ENOUGH_AGREEMENTS = 3 };

typedef struct evolve {
    ms_level level;
    ms_population population;
    ms_breeder *breeders[MS_MAX_BATCH];
    ms_birth births[MS_MAX_BATCH];
    int32_t planned, shown;
    bool bred;
    int64_t work, budget; /* a budget of 0 is none */
    int64_t batch_work;   /* the most that one birth of the latest batch took */
    double deadline;
    ms_pool pool;
} evolve;

static void release(void *state) {
    evolve *self = state;
    for (int i = 0; i < MS_MAX_BATCH && self->breeders[i]; i++)
        ms_breeder_release(self->breeders[i]);
    ms_pool_release(&self->population.pool);
    ms_level_release(&self->level);
    ms_pool_release(&self->pool);
}

/* The fixed amount of work grows more slowly than the graph, down to a few passes over a huge one.
 */
static int64_t default_budget(const ms_level *level) {
    double sweep = (double)ms_level_work(level);
    return (int64_t)(5e7 + 5e8 * pow(sweep / 4e5, 0.66));
}

/* The initial labels as labels of the level, with the pins in place. Each is offered at once, so
 * that no early stop can return less. */
static ms_status import_initial(evolve *self, ms_search *search, const int32_t ***given,
                                ms_context *context) {
    ms_mover *mover = &self->breeders[0]->cycle.mover;
    MS_TAKE(&self->pool, *given, search->options.initial_count);
    for (int32_t k = 0; !self->pool.failed && k < search->options.initial_count; k++) {
        int32_t *labels = MS_TAKE(&self->pool, labels, self->level.size);
        if (!labels)
            break;
        ms_level_import(search, search->options.initial[k], labels);
        ms_constrain_pins(mover, &self->level, labels);
        ms_mover_load(mover, &self->level, labels, mover->marks);
        ms_constrain_offer(search, mover);
        (*given)[k] = labels;
    }
    return self->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status hire_breeders(evolve *self, int count, ms_context *context) {
    for (int i = 0; i < count; i++) {
        if (self->breeders[i])
            continue;
        if (!MS_TAKE(&self->pool, self->breeders[i], 1))
            return MS_FAIL_MEMORY(context);
        MS_TRY(ms_breeder_init(self->breeders[i], &self->level, context));
    }
    return MS_OK;
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    evolve *self = state;
    const ms_optimizer_options *options = &search->options;
    const int32_t **given = NULL;
    MS_TRY(ms_level_from_search(&self->level, search, context));
    MS_TRY(hire_breeders(self, 1, context));
    MS_TRY(import_initial(self, search, &given, context));
    int64_t budget = default_budget(&self->level);
    self->budget = options->steps > 0 || options->seconds > 0 ? 0 : budget;
    MS_TRY(ms_population_init(&self->population, self->level.size,
                              budget / (MS_SWEEPS_PER_PASS * ms_level_work(&self->level)), given,
                              options->initial_count, context));
    ms_breeder *breeder = self->breeders[0];
    ms_constrain_start(search, &breeder->cycle.mover, &self->level, breeder->mutant);
    ms_constrain_offer(search, &breeder->cycle.mover);
    return MS_OK;
}

/* A job's view of the caller's cancellation, with the deadline added. */
typedef struct watch {
    const ms_context *caller;
    double deadline;
} watch;

static bool must_stop(void *user) {
    const watch *limits = user;
    return (limits->caller->cancelled && limits->caller->cancelled(limits->caller->user)) ||
           (limits->deadline < INFINITY && ms_clock() > limits->deadline);
}

static ms_status breed(void *data, int64_t index, int worker, ms_context *context) {
    evolve *self = data;
    ms_birth *birth = &self->births[index];
    /* However short the time, the given partitions and one new one are finished. */
    bool owed = birth->recipe.given || (self->work == 0 && index == 0);
    watch limits = {context, owed ? INFINITY : self->deadline};
    ms_context watched = {.threads = 1, .cancelled = must_stop, .user = &limits};
    birth->child.score = -INFINITY;
    ms_status status =
        ms_breed(self->breeders[worker], &birth->recipe, &birth->child, &birth->work, &watched);
    if (status == MS_CANCELLED && ms_clock() > limits.deadline)
        return MS_OK;
    context->error = watched.error;
    return status;
}

static ms_status plan_batch(evolve *self, ms_search *search, ms_context *context) {
    /* A small first batch gives something to show, and the last one fits the budget. */
    int64_t most = self->work == 0 ? MS_MAX(2, self->population.given_count) : MS_MAX_BATCH;
    if (self->budget > 0 && self->work > 0 && self->population.given_count == 0)
        most = 2 * ((self->budget - self->work) / self->batch_work / 2 + 1);
    MS_TRY(ms_population_plan(&self->population, &search->random, self->births,
                              (int32_t)MS_MIN(most, MS_MAX_BATCH), &self->planned, context));
    self->shown = 0;
    self->bred = false;
    return MS_OK;
}

/* Those that have worked before have their memory already. */
static int count_workers(const evolve *self, const ms_search *search, const ms_context *context) {
    int equipped = 0;
    while (equipped < self->planned && self->breeders[equipped])
        equipped++;
    int fitting = ms_workers(context, self->planned, ms_multilevel_bytes(search->objective));
    return fitting >= equipped ? fitting : ms_workers(context, equipped, 0);
}

static ms_status breed_batch(evolve *self, const ms_search *search, ms_context *context) {
    int workers = count_workers(self, search, context);
    MS_TRY(hire_breeders(self, workers, context));
    self->deadline = search->deadline;
    MS_TRY(ms_parallel(breed, self, self->planned, workers, NULL, context));
    self->bred = true;
    self->batch_work = 1;
    for (int32_t i = 0; i < self->planned; i++)
        self->batch_work = MS_MAX(self->batch_work, self->births[i].work);
    return MS_OK;
}

static void show(evolve *self, ms_search *search, ms_birth *birth) {
    const ms_recipe *recipe = &birth->recipe;
    if (birth->child.score == -INFINITY)
        return;
    search->step.action = !recipe->parent ? "found" : recipe->mate ? "recombine" : "mutate";
    search->step.score = birth->child.score;
    search->step.clusters = birth->child.clusters;
    ms_level_publish(search, birth->child.labels);
    /* An offspring's clusters are connected, which the starting ones may not be. */
    if (self->work == 0)
        ms_search_insist(search, birth->child.score);
    else
        ms_search_offer(search, birth->child.score);
    self->work += birth->work;
    ms_population_admit(&self->population, birth);
    search->step.series[0] = ms_population_mean(&self->population);
    search->step.series[1] = self->population.count;
}

static ms_status step(void *state, ms_search *search, ms_context *context) {
    evolve *self = state;
    if (self->shown == self->planned)
        MS_TRY(plan_batch(self, search, context));
    if (!self->bred)
        MS_TRY(breed_batch(self, search, context));
    /* When time is up, this last step takes in all that is left of the batch. */
    bool late = search->deadline < INFINITY && ms_clock() > search->deadline;
    do
        show(self, search, &self->births[self->shown++]);
    while (late && self->shown < self->planned);
    if (self->budget > 0) {
        search->progress = (double)self->work / (double)self->budget;
        search->finished = self->population.agreements >= ENOUGH_AGREEMENTS ||
                           (search->progress >= 1 && self->shown == self->planned &&
                            !self->population.given_count);
    }
    return MS_OK;
}

const ms_method ms_method_evolve = {
    .info = {.name = "evolve",
             .summary = "recombine a population of Leiden partitions",
             .series = {{"population mean", false}, {"population", false}},
             .honours_min_size = true},
    .state_size = sizeof(evolve),
    .takes_many_initial = true,
    .start = start,
    .step = step,
    .release = release,
};
