/* The numbers that shape evolve's search. They were set by trial on the benchmark networks, and
 * bear on the score reached for a given work, never on correctness. */
#ifndef MS_OPTIMIZE_EVOLVE_TUNING_H
#define MS_OPTIMIZE_EVOLVE_TUNING_H

#include "base/numeric.h"

/* Drawn from evenly on a log scale, so that no one value has to suit every graph. */
typedef struct ms_range {
    double low, high;
} ms_range;

/* Work is as ms_quotient_work counts it, resolutions are multiples of the objective's, and
 * temperatures are in mean edge weights. */
typedef struct ms_tuning {
    struct {
        /* The default work is least + typical × (sweep / typical_sweep)^growth, where a sweep
         * visits the graph once. A growth below 1 gives small graphs many generations, and a huge
         * one a few passes. */
        double least, typical, typical_sweep, growth;
        int32_t enough_agreements; /* stop once this many epochs in a row end on the best score */
        double extension; /* initial partitions are bred for this share of the work before them */
    } budget;
    struct {
        /* A small budget needs a small population, or there is none left to breed it. It begins
         * with 2 members, or with 4 or 8 if the budget affords so many Leiden passes. */
        int32_t passes_for_four, passes_for_eight;
        int32_t most_members;
        int32_t most_labels; /* of all members, which bounds their memory */
        /* It has stalled after this many offspring without a new best, and so many a member. */
        int32_t least_patience, patience_per_member;
        /* The chance of mutation rises from the first, by the second, as a stall nears. */
        double mutation_chance, mutation_rise;
    } population;
    struct {
        /* Sweeps of annealing: at first one for so many affordable passes, up to a limit. Each
         * epoch has half as many again, up to another. */
        int32_t passes_per_sweep, most_first_sweeps, most_sweeps;
        int32_t most_effort; /* a recipe's effort doubles with each epoch, up to this */
    } epoch;
    struct {
        ms_range
            resolution; /* mostly higher, since the next pass merges more readily than it splits */
        ms_range temperature;
        double perturbation_chance; /* where a constraint binds */
    } founder;
    struct {
        double perturbation_chance; /* where a constraint binds */
        ms_range perturbed_share;   /* of the nodes; also for a founder */
        double reclustering_chance; /* the others are annealed */
        ms_range resolution;        /* wide, as crossover discards what does not help */
        ms_range temperature;       /* lower than a founder's, to stay near the parent */
    } mutation;
    struct {
        int32_t most_trials;
        double transfer_chance; /* a trial takes clusters from the mate; the others start afresh */
        ms_range transferred_share; /* of the mate's clusters */
        ms_range resolution;        /* of a fresh start */
        int32_t sweeps;
        ms_range temperature; /* high, since one edge of an overlay sums many of the graph's */
    } overlay;
    struct {
        /* On a dense unsigned graph of at least so many nodes, each multiple of the resolution is
         * raised to a power between this least one and 1: see ms_breeder_spread. */
        int32_t least_nodes;
        double least_spread;
        /* The share of the budget that remains where that power is below 1. Its work then goes into
         * reading whole rows, which is slower than counted once they outgrow the cache. */
        double budget_share;
    } dense;
    struct {
        /* Coupled layers repeat one another, so a search ends with less to find. */
        double budget_share;
        double pooling_chance; /* a founder starts from the sum of the layers */
    } layers;
} ms_tuning;

static const ms_tuning MS_TUNING = {
    .budget = {.least = 5e7,
               .typical = 5e8,
               .typical_sweep = 4e5,
               .growth = 0.66,
               .enough_agreements = 3,
               .extension = 0.25},
    .population = {.passes_for_four = 60,
                   .passes_for_eight = 200,
                   .most_members = 64,
                   .most_labels = 32 << 20,
                   .least_patience = 24,
                   .patience_per_member = 3,
                   .mutation_chance = 0.1,
                   .mutation_rise = 0.4},
    .epoch = {.passes_per_sweep = 8, .most_first_sweeps = 24, .most_sweeps = 256, .most_effort = 4},
    .founder = {.resolution = {0.8, 1.8}, .temperature = {0.35, 0.7}, .perturbation_chance = 0.3},
    .mutation = {.perturbation_chance = 0.5,
                 .perturbed_share = {0.1, 1},
                 .reclustering_chance = 0.5,
                 .resolution = {0.4, 4},
                 .temperature = {0.2, 0.6}},
    .overlay = {.most_trials = 40,
                .transfer_chance = 0.4,
                .transferred_share = {0.05, 0.5},
                .resolution = {0.9, 1.3},
                .sweeps = 10,
                .temperature = {0.7, 5}},
    .dense = {.least_nodes = 1000, .least_spread = 0.1, .budget_share = 0.6},
    .layers = {.budget_share = 0.2, .pooling_chance = 0.5},
};

#endif
