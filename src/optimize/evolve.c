/* A population of Leiden partitions, improved by recombination. */
#include <math.h>

#include "base/context.h"
#include "base/parallel.h"
#include "optimize/offspring.h"
#include <stdio.h>
#include <stdlib.h>
#define KNOB(n, d) (getenv(n) ? atof(getenv(n)) : (d))

enum { MAX_BATCH = 32, MAX_POPULATION = 256 };

/* One offspring to make. Parents are places in the population, or -1. */
typedef struct order {
    int32_t parent, mate;
    const int32_t *given;
    uint64_t seed;
    ms_member child;
} order;

typedef struct evolve {
    ms_level level;
    ms_breeder *breeders[MAX_BATCH];
    ms_member members[MAX_POPULATION];
    int32_t count, capacity;
    order orders[MAX_BATCH];
    int32_t batch, ordered, merged;
    bool bred;
    int32_t turn;
    int64_t budget, idle;
    ms_member champion;
    double era_best;
    ms_pool pool;
} evolve;

static void release(void *state) {
    evolve *self = state;
    for (int i = 0; i < MAX_BATCH; i++)
        if (self->breeders[i])
            ms_breeder_release(self->breeders[i]);
    ms_level_release(&self->level);
    ms_pool_release(&self->pool);
}

static ms_status start(void *state, ms_search *search, ms_context *context) {
    evolve *self = state;
    MS_TRY(ms_level_from_search(&self->level, search, context));
    self->batch = 8;
    self->capacity = (int)KNOB("POP", 16);
    self->budget = (int64_t)KNOB("BUDGET", 100);
    for (int i = 0; i < self->batch; i++)
        MS_TAKE(&self->pool, self->orders[i].child.labels, self->level.size);
    for (int i = 0; i < self->capacity; i++)
        MS_TAKE(&self->pool, self->members[i].labels, self->level.size);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    ms_level_separate(&self->level, self->orders[0].child.labels);
    ms_level_publish(search, self->orders[0].child.labels);
    return MS_OK;
}

static void plan_batch(evolve *self, ms_search *search) {
    self->ordered = self->count < self->capacity ? MS_MIN(self->batch, self->capacity - self->count)
                                                 : MS_MIN(self->batch, self->count);
    for (int i = 0; i < self->ordered; i++) {
        order *next = &self->orders[i];
        next->seed = ms_random_bits(&search->random);
        next->parent = next->mate = -1;
        if (self->count < self->capacity)
            continue;
        next->parent = self->turn++ % self->count;
        if (ms_random_unit(&search->random) > KNOB("PM", 0.25))
            next->mate = (next->parent + 1 + ms_random_below(&search->random, self->count - 1)) %
                         self->count;
    }
    self->merged = 0;
    self->bred = false;
}

static ms_status breed(void *data, int64_t index, int worker, ms_context *context) {
    evolve *self = data;
    order *job = &self->orders[index];
    ms_breeder *breeder = self->breeders[worker];
    breeder->cycle.mover.random = ms_random_seeded(job->seed, 0);
    if (job->parent < 0)
        return ms_breed_founder(breeder, job->given, &job->child, context);
    return ms_breed_child(breeder, &self->members[job->parent],
                          job->mate < 0 ? NULL : &self->members[job->mate], &job->child, context);
}

static ms_status breed_batch(evolve *self, ms_context *context) {
    for (int i = 0; i < ms_workers(context, self->ordered); i++) {
        if (self->breeders[i])
            continue;
        if (!MS_TAKE(&self->pool, self->breeders[i], 1))
            return MS_FAIL_MEMORY(context);
        MS_TRY(ms_breeder_init(self->breeders[i], &self->level, context));
    }
    MS_TRY(ms_parallel(breed, self, self->ordered, NULL, context));
    self->bred = true;
    return MS_OK;
}

static ms_status step(void *state, ms_search *search, ms_context *context) {
    evolve *self = state;
    if (self->merged == self->ordered)
        plan_batch(self, search);
    if (!self->bred)
        MS_TRY(breed_batch(self, context));
    order *job = &self->orders[self->merged++];
    ms_level_publish(search, job->child.labels);
    ms_search_offer(search, job->child.score);
    search->step.score = job->child.score;
    search->step.clusters = job->child.clusters;
    bool fresh = true;
    for (int i = 0; i < self->count; i++)
        fresh &= fabs(self->members[i].score - job->child.score) > 1e-9;
    ms_member *place =
        job->parent < 0 ? &self->members[self->count++] : &self->members[job->parent];
    if (job->parent < 0 || (fresh && job->child.score > place->score)) {
        ms_member old = *place;
        *place = job->child;
        job->child = old;
    }
    if (getenv("V") && (search->taken + 1) % (int)(self->capacity * KNOB("V", 1)) == 0) {
        double mean = 0;
        for (int i = 0; i < self->count; i++)
            mean += self->members[i].score / self->count;
        fprintf(stderr, "%ld best %.6f mean %.6f cells %d k %d\n", search->taken + 1,
                search->step.best, mean, self->breeders[0]->overlay.size, search->step.clusters);
    }
    search->finished =
        search->options.seconds == 0 && search->limit == 0 && search->taken + 1 >= self->budget;
    return MS_OK;
}

const ms_method ms_method_evolve = {
    .info = {.name = "evolve",
             .summary = "recombine a population of Leiden partitions",
             .series = {{"population mean", false}, {"overlay nodes", true}},
             .honours_pins = true,
             .honours_min_size = true},
    .state_size = sizeof(evolve),
    .takes_many_initial = true,
    .start = start,
    .step = step,
    .release = release,
};
