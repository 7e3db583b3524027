/* Which offspring evolve makes next, and which it keeps.
 *
 * The search runs in epochs. An epoch founds a population and breeds it until it stalls; then the
 * best partition of the earlier epochs joins it, until it stalls again. The next epoch has twice
 * the members and searches harder. A child can only replace its own parent, and never duplicates a
 * member, which keeps the population varied. */
#ifndef MS_OPTIMIZE_EVOLVE_POPULATION_H
#define MS_OPTIMIZE_EVOLVE_POPULATION_H

#include "optimize/evolve/offspring.h"

enum { MS_MAX_BATCH = 64 };

/* An offspring to make, and then the result. */
typedef struct ms_offspring {
    ms_recipe recipe;
    ms_member child; /* its score is -inf if it was not made */
    int64_t work;
} ms_offspring;

typedef struct ms_population {
    int32_t nodes;
    ms_member *members;
    int32_t count, capacity, most;
    ms_member elite; /* the best of the earlier epochs */
    bool elite_joined;
    int32_t sweeps, effort; /* as in a recipe */
    double spread;          /* likewise; the caller sets it */
    int32_t turn;           /* the next parent */
    int32_t idle;           /* offspring since the epoch's best rose */
    int32_t agreements;     /* epochs in a row that found the elite's score by themselves */
    double best;            /* of this epoch */
    int32_t *const *given;
    int32_t given_count; /* still to join */
    ms_pool pool;
} ms_population;

/* `passes` is how many Leiden passes the whole search can afford. Leaves room for `added` founders.
 * Release the pool even on failure. */
ms_status ms_population_init(ms_population *population, int32_t nodes, int64_t passes,
                             int32_t added, ms_context *context);
/* Has the next founders start from these labels, which outlive the population. Only between
 * batches, and only once. */
void ms_population_add_founders(ms_population *population, int32_t *const *given, int32_t count);
/* Lets the best of the earlier epochs join now, if it leads this one, and founds no more members.
 */
void ms_population_recall_elite(ms_population *population);
/* Exchanges the newcomer for the worst member, if it is better and no member has its score. */
void ms_population_replace_worst(ms_population *population, ms_member *newcomer);
/* Writes the recipes of at most `most` offspring, which do not depend on each other. */
ms_status ms_population_plan(ms_population *population, ms_random *random, ms_offspring *batch,
                             int32_t most, int32_t *count, ms_context *context);
/* May exchange the child's labels array for another. */
void ms_population_admit(ms_population *population, ms_offspring *offspring);
double ms_population_mean(const ms_population *population);

#endif
