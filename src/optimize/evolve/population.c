#include "optimize/evolve/population.h"

#include <math.h>

#include "base/context.h"
#include "optimize/evolve/tuning.h"

/* Scores this close are the same but for rounding. */
static const double SAME_SCORE = 1e-11;

ms_status ms_population_init(ms_population *population, int32_t nodes, int64_t passes,
                             int32_t added, ms_context *context) {
    int32_t founders = passes < MS_TUNING.population.passes_for_four    ? 2
                       : passes < MS_TUNING.population.passes_for_eight ? 4
                                                                        : 8;
    int32_t most =
        MS_MAX(MS_MIN(MS_TUNING.population.most_members, MS_TUNING.population.most_labels / nodes),
               founders);
    *population =
        (ms_population){.nodes = nodes,
                        .capacity = founders,
                        .most = most,
                        .elite.score = -INFINITY,
                        .sweeps = (int32_t)MS_MIN(passes / MS_TUNING.epoch.passes_per_sweep,
                                                  MS_TUNING.epoch.most_first_sweeps),
                        .effort = 1,
                        .best = -INFINITY};
    MS_TAKE(&population->pool, population->members, (size_t)most + (size_t)added);
    MS_TAKE(&population->pool, population->elite.labels, nodes);
    return population->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static void exchange(ms_member *one, ms_member *other) {
    ms_member held = *one;
    *one = *other;
    *other = held;
}

/* The best member if `sign` is 1, or the worst if -1. */
static ms_member *find_extreme(ms_population *population, int sign) {
    ms_member *found = population->members;
    for (int32_t i = 1; i < population->count; i++)
        if (sign * population->members[i].score > sign * found->score)
            found = &population->members[i];
    return found;
}

void ms_population_add_founders(ms_population *population, int32_t *const *given, int32_t count) {
    population->given = given;
    population->given_count = count;
    population->capacity += count;
    population->idle = 0;
}

static void join_elite(ms_population *population) {
    population->best = MS_MAX(population->best, population->elite.score);
    population->elite_joined = true;
    exchange(&population->elite, find_extreme(population, -1));
}

void ms_population_recall_elite(ms_population *population) {
    population->capacity = population->count;
    if (!population->elite_joined && population->elite.score > population->best + SAME_SCORE)
        join_elite(population);
}

static void end_stall(ms_population *population) {
    ms_member *elite = &population->elite;
    population->idle = 0;
    if (!population->elite_joined) {
        bool agrees = fabs(population->best - elite->score) <= SAME_SCORE;
        population->agreements = agrees ? population->agreements + 1 : 0;
        if (!agrees && elite->score > -INFINITY) {
            join_elite(population);
            return;
        }
    }
    exchange(elite, find_extreme(population, 1));
    population->elite_joined = false;
    population->count = 0;
    population->best = -INFINITY;
    population->capacity = MS_MIN(2 * population->capacity, population->most);
    population->sweeps = MS_MIN(population->sweeps * 3 / 2 + 1, MS_TUNING.epoch.most_sweeps);
    population->effort = MS_MIN(2 * population->effort, MS_TUNING.epoch.most_effort);
}

/* How many offspring without a new best make a stall. */
static int32_t patience(const ms_population *population) {
    return MS_MAX(MS_TUNING.population.patience_per_member * population->count,
                  MS_TUNING.population.least_patience);
}

/* Recombination gains most while members differ, and mutation as they come to agree. */
static ms_recipe plan_child(ms_population *population, ms_random *random) {
    int32_t count = population->count;
    int32_t parent = population->turn = (population->turn + 1) % count;
    ms_recipe recipe = {.parent = &population->members[parent]};
    double rise = MS_TUNING.population.mutation_rise * population->idle / patience(population);
    if (ms_random_unit(random) >= MS_TUNING.population.mutation_chance + rise)
        recipe.mate =
            &population->members[(parent + 1 + ms_random_below(random, count - 1)) % count];
    return recipe;
}

ms_status ms_population_plan(ms_population *population, ms_random *random, ms_offspring *batch,
                             int32_t most, int32_t *count, ms_context *context) {
    if (population->idle >= patience(population))
        end_stall(population);
    int32_t places = population->capacity - population->count;
    *count = MS_MIN(most, places > 0 ? places : population->count);
    for (int32_t i = 0; i < *count; i++) {
        ms_recipe *recipe = &batch[i].recipe;
        *recipe = places > 0 ? (ms_recipe){0} : plan_child(population, random);
        recipe->given = i < population->given_count ? population->given[i] : NULL;
        recipe->sweeps = population->sweeps;
        recipe->effort = population->effort;
        recipe->spread = population->spread;
        recipe->seed = ms_random_bits(random);
        if (!batch[i].child.labels)
            MS_TAKE(&population->pool, batch[i].child.labels, population->nodes);
        if (places > 0 && !population->members[population->count + i].labels)
            MS_TAKE(&population->pool, population->members[population->count + i].labels,
                    population->nodes);
    }
    return population->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static bool has_score(const ms_population *population, double score) {
    for (int32_t i = 0; i < population->count; i++)
        if (fabs(population->members[i].score - score) <= SAME_SCORE)
            return true;
    return false;
}

void ms_population_replace_worst(ms_population *population, ms_member *newcomer) {
    ms_member *worst = find_extreme(population, -1);
    if (newcomer->score > worst->score && !has_score(population, newcomer->score)) {
        population->best = MS_MAX(population->best, newcomer->score);
        exchange(worst, newcomer);
    }
}

void ms_population_admit(ms_population *population, ms_offspring *offspring) {
    const ms_member *parent = offspring->recipe.parent;
    double score = offspring->child.score;
    population->idle = parent && score <= population->best + SAME_SCORE ? population->idle + 1 : 0;
    population->best = MS_MAX(population->best, score);
    if (offspring->recipe.given) {
        population->given++;
        population->given_count--;
    }
    if (!parent)
        exchange(&population->members[population->count++], &offspring->child);
    else if (score > parent->score && !has_score(population, score))
        exchange(&population->members[parent - population->members], &offspring->child);
}

double ms_population_mean(const ms_population *population) {
    double sum = 0;
    for (int32_t i = 0; i < population->count; i++)
        sum += population->members[i].score;
    return sum / population->count;
}
