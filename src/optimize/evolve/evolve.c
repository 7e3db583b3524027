/* Breeds a population of Leiden partitions, in batches that threads share and steps show in turn.
 * Each offspring has its own seed, so the number of threads changes nothing.
 *
 * The best partition of a search never falls, so evolve is no worse than any run that it contains.
 * Its first step contains leiden's run. And where its work is fixed, it contains its own run
 * without initial partitions: they wait until that is over. */
#include <math.h>

#include "base/context.h"
#include "base/parallel.h"
#include "optimize/evolve/population.h"
#include "optimize/evolve/tuning.h"
#include "optimize/footprint.h"
#include "optimize/methods/leiden.h"
#include "optimize/multilevel/constrain.h"

typedef struct evolve {
    ms_quotient quotient;
    ms_leiden leiden;
    ms_member leiden_result; /* from nothing; it has no clusters until the first step is over */
    int32_t *spare;          /* for leiden, on coupled layers */
    bool leiden_competed;
    bool disputed; /* some offspring has differed from leiden's partition */

    int32_t **initial;
    bool initial_waiting; /* they have yet to join the population */
    bool extended;        /* the run without them is over */
    ms_population population;
    ms_breeder *breeders[MS_MAX_BATCH];
    ms_offspring batch[MS_MAX_BATCH];
    int32_t planned, shown;
    bool bred;
    int64_t work, budget; /* a budget of 0 is none */
    int64_t batch_work;   /* the most that one offspring of the latest batch took */
    ms_pool pool;
} evolve;

static void release(void *state) {
    evolve *self = state;
    for (int i = 0; i < MS_MAX_BATCH && self->breeders[i]; i++)
        ms_breeder_release(self->breeders[i]);
    ms_pool_release(&self->population.pool);
    ms_quotient_release(&self->quotient);
    ms_pool_release(&self->pool);
}

static int64_t default_budget(const ms_quotient *quotient) {
    double scale = (double)ms_quotient_work(quotient) / MS_TUNING.budget.typical_sweep;
    double budget =
        MS_TUNING.budget.least + MS_TUNING.budget.typical * pow(scale, MS_TUNING.budget.growth);
    return (int64_t)(budget * (quotient->pairs ? MS_TUNING.layers.budget_share : 1));
}

/* The initial labels as labels of the quotient, with the pins in place. Each is offered at once, so
 * that no early stop can return less. */
static ms_status import_initial(evolve *self, ms_search *search, ms_context *context) {
    ms_mover *mover = &self->breeders[0]->cycle.mover;
    MS_TAKE(&self->pool, self->initial, search->options.initial_count);
    for (int32_t k = 0; !self->pool.failed && k < search->options.initial_count; k++) {
        int32_t *labels = MS_TAKE(&self->pool, self->initial[k], self->quotient.size);
        if (!labels)
            break;
        MS_TRY(ms_constrain_import(search, &self->quotient, search->options.initial[k], labels,
                                   context));
        ms_mover_load(mover, &self->quotient, labels, NULL);
        ms_constrain_offer(search, mover);
    }
    return self->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status prepare_breeders(evolve *self, int count, ms_context *context) {
    for (int i = 0; i < count; i++) {
        if (self->breeders[i])
            continue;
        if (!MS_TAKE(&self->pool, self->breeders[i], 1))
            return MS_FAIL_MEMORY(context);
        MS_TRY(ms_breeder_init(self->breeders[i], &self->quotient, context));
    }
    return MS_OK;
}

static void renew_leiden(evolve *self, int32_t *labels) {
    ms_breeder *breeder = self->breeders[0];
    self->leiden = (ms_leiden){.quotient = &self->quotient, .cycle = &breeder->cycle};
    self->leiden.labels = labels;
    self->leiden.spare = labels == self->leiden_result.labels ? self->spare : NULL;
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    evolve *self = state;
    const ms_optimizer_options *options = &search->options;
    MS_TRY(ms_quotient_from_search(&self->quotient, search, context));
    MS_TRY(prepare_breeders(self, 1, context));
    MS_TRY(import_initial(self, search, context));
    int64_t budget = default_budget(&self->quotient);
    self->budget = options->steps > 0 || options->seconds > 0 ? 0 : budget;
    MS_TRY(ms_population_init(&self->population, self->quotient.size,
                              budget / (MS_SWEEPS_PER_PASS * ms_quotient_work(&self->quotient)),
                              options->initial_count, context));
    self->initial_waiting = self->budget > 0 && options->initial_count > 0;
    if (self->budget == 0)
        ms_population_add_founders(&self->population, self->initial, options->initial_count);
    int32_t *apart = MS_TAKE(&self->pool, self->leiden_result.labels, self->quotient.size);
    MS_TAKE(&self->pool, self->spare, self->quotient.pairs ? self->quotient.size : 0);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    ms_quotient_separate(&self->quotient, apart);
    renew_leiden(self, options->initial_count > 0 ? self->initial[0] : apart);
    return ms_leiden_begin(&self->leiden, search, context);
}

/* Runs leiden from the first initial partition, if there is one, and then from nothing. */
static ms_status run_leiden(evolve *self, ms_search *search, ms_context *context) {
    ms_member *result = &self->leiden_result;
    for (;;) {
        while (!self->leiden.finished)
            MS_TRY(ms_leiden_step(&self->leiden, search, context));
        if (self->leiden.labels == result->labels)
            break;
        renew_leiden(self, result->labels);
        MS_TRY(ms_leiden_begin(&self->leiden, search, context));
    }
    ms_breeder_assess(self->breeders[0], result);
    self->population.spread = ms_breeder_spread(self->breeders[0], result);
    if (self->population.spread < 1)
        self->budget = (int64_t)((double)self->budget * MS_TUNING.dense.budget_share);
    search->step.action = "leiden";
    search->step.series[0] = search->step.series[1] = NAN;
    return MS_OK;
}

static ms_status breed(void *data, int64_t index, int worker, ms_context *context) {
    evolve *self = data;
    ms_offspring *offspring = &self->batch[index];
    return ms_breed(self->breeders[worker], &offspring->recipe, &offspring->child, &offspring->work,
                    context);
}

static ms_status plan_batch(evolve *self, ms_search *search, ms_context *context) {
    ms_population *population = &self->population;
    if (self->extended && self->initial_waiting) {
        ms_population_recall_elite(population);
        ms_population_add_founders(population, self->initial, search->options.initial_count);
        self->initial_waiting = false;
    }
    /* A small first batch gives something to show, and the last one fits the budget. */
    int64_t most = self->work == 0 ? MS_MAX(2, population->given_count) : MS_MAX_BATCH;
    if (self->budget > 0 && self->work > 0 && !self->extended)
        most = 2 * ((self->budget - self->work) / self->batch_work / 2 + 1);
    MS_TRY(ms_population_plan(population, &search->random, self->batch,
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
    MS_TRY(prepare_breeders(self, workers, context));
    /* A cancelled batch is made again, so the scores tell which offspring are whole. */
    for (int32_t i = 0; i < self->planned; i++)
        self->batch[i].child.score = -INFINITY;
    MS_TRY(ms_parallel(breed, self, self->planned, workers, NULL, context));
    self->bred = true;
    self->batch_work = 1;
    for (int32_t i = 0; i < self->planned; i++)
        self->batch_work = MS_MAX(self->batch_work, self->batch[i].work);
    return MS_OK;
}

static void publish(ms_search *search, const ms_offspring *offspring) {
    const ms_recipe *recipe = &offspring->recipe;
    search->step.action = !recipe->parent ? "found" : recipe->mate ? "recombine" : "mutate";
    search->step.score = offspring->child.score;
    search->step.clusters = offspring->child.clusters;
    ms_quotient_publish(search, offspring->child.labels);
    ms_search_offer(search, offspring->child.score);
    ms_search_note_connected(search);
}

static void admit(evolve *self, ms_search *search, ms_offspring *offspring) {
    ms_population *population = &self->population;
    self->work += offspring->work;
    self->disputed = self->disputed || memcmp(offspring->child.labels, self->leiden_result.labels,
                                              (size_t)self->quotient.size * sizeof(int32_t)) != 0;
    ms_population_admit(population, offspring);
    /* leiden's partition competes for a place once the first founders are in. */
    if (!self->leiden_competed && population->count == population->capacity) {
        ms_population_replace_worst(population, &self->leiden_result);
        self->leiden_competed = true;
    }
    search->step.series[0] = ms_population_mean(population);
    search->step.series[1] = population->count;
}

/* Founders start from nothing, each at a resolution and a temperature of its own. If all end on
 * leiden's very partition, there is nothing to recombine. On a small graph that can be chance, and
 * more tries are cheap, so the least budget is always spent. */
static bool is_unanimous(const evolve *self) {
    return !self->disputed && self->shown == self->planned &&
           (double)self->work >= MS_TUNING.budget.least;
}

static bool has_nothing_to_find(const evolve *self) {
    return is_unanimous(self) || self->population.agreements >= MS_TUNING.budget.enough_agreements;
}

/* Decides whether the fixed amount of work is done. */
static void check_budget(evolve *self, ms_search *search, const ms_offspring *latest) {
    bool spent = self->work >= self->budget && self->shown == self->planned;
    if (self->extended) {
        search->finished = spent && !self->initial_waiting && latest->recipe.parent;
    } else if (spent || has_nothing_to_find(self)) {
        search->finished = !self->initial_waiting;
        self->extended = true;
        self->budget = (int64_t)((double)self->work * (1 + MS_TUNING.budget.extension));
    }
    bool will_extend = self->initial_waiting && !self->extended;
    search->progress = (double)self->work /
                       ((double)self->budget * (will_extend ? 1 + MS_TUNING.budget.extension : 1));
}

static ms_status step(void *state, ms_search *search, ms_context *context) {
    evolve *self = state;
    if (self->leiden_result.clusters == 0)
        return run_leiden(self, search, context);
    if (self->shown == self->planned)
        MS_TRY(plan_batch(self, search, context));
    if (!self->bred)
        MS_TRY(breed_batch(self, search, context));
    ms_offspring *offspring = &self->batch[self->shown++];
    publish(search, offspring);
    admit(self, search, offspring);
    if (self->budget > 0)
        check_budget(self, search, offspring);
    return MS_OK;
}

/* Takes in the offspring that were made, but not yet shown. */
static void salvage(void *state, ms_search *search) {
    evolve *self = state;
    ms_leiden_salvage(&self->leiden, search);
    for (int32_t i = self->shown; i < self->planned; i++)
        if (self->batch[i].child.score > search->step.best)
            publish(search, &self->batch[i]);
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
    .salvage = salvage,
    .release = release,
};
