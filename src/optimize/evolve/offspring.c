#include "optimize/evolve/offspring.h"

#include <math.h>

#include "base/context.h"
#include "optimize/evolve/tuning.h"
#include "optimize/multilevel/align.h"
#include "optimize/multilevel/constrain.h"
#include "partition/labels.h"

ms_status ms_breeder_init(ms_breeder *breeder, const ms_quotient *quotient, ms_context *context) {
    *breeder = (ms_breeder){.quotient = quotient};
    MS_TRY(ms_cycle_init(&breeder->cycle, quotient, context));
    MS_TAKE(&breeder->pool, breeder->first, (size_t)quotient->size + 1);
    MS_TAKE(&breeder->pool, breeder->members, quotient->size);
    MS_TAKE(&breeder->pool, breeder->latest_cell, quotient->size);
    MS_TAKE(&breeder->pool, breeder->cells, quotient->size);
    MS_TAKE(&breeder->pool, breeder->mutant, quotient->size);
    MS_TAKE(&breeder->pool, breeder->kept, quotient->size);
    MS_TAKE(&breeder->pool, breeder->donor, quotient->size);
    MS_TAKE(&breeder->pool, breeder->trial, quotient->size);
    ms_regions_init(&breeder->regions, quotient, &breeder->pool);
    return breeder->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

void ms_breeder_release(ms_breeder *breeder) {
    ms_cycle_release(&breeder->cycle);
    ms_quotient_release(&breeder->overlay);
    ms_pool_release(&breeder->pool);
}

static void copy_labels(int32_t *target, const int32_t *source, const ms_quotient *quotient) {
    memcpy(target, source, (size_t)quotient->size * sizeof *target);
}

static bool happens(ms_breeder *breeder, double chance) {
    return ms_random_unit(&breeder->cycle.mover.random) < chance;
}

static double draw(ms_breeder *breeder, ms_range range) {
    return range.low * pow(range.high / range.low, ms_random_unit(&breeder->cycle.mover.random));
}

/* A pass at a multiple of the resolution, which puts the borders in other places. */
static ms_status pass_at(ms_breeder *breeder, const ms_quotient *quotient, double factor,
                         int32_t *labels, ms_pass pass, ms_context *context) {
    ms_quotient scaled = ms_quotient_at_resolution(quotient, pow(factor, breeder->spread));
    return ms_cycle_run(&breeder->cycle, &scaled, labels, pass, context);
}

/* Aligns any layers, meets the constraints, and then makes a pass. */
static ms_status climb(ms_breeder *breeder, const ms_quotient *quotient, int32_t *labels,
                       ms_pass pass, ms_context *context) {
    if (quotient->pairs)
        MS_TRY(ms_align_layers(&breeder->cycle, quotient, labels, context));
    MS_TRY(ms_constrain_sizes(&breeder->cycle, quotient, labels, context));
    return ms_cycle_run(&breeder->cycle, quotient, labels, pass, context);
}

static bool is_constrained(const ms_quotient *quotient, int32_t clusters) {
    return quotient->model.min_size > 1 || clusters + 1 >= quotient->model.max_clusters;
}

/* Constraints wall off optima that no chain of single moves reaches, so jump: send some free nodes
 * to random clusters. */
static ms_status perturb(ms_breeder *breeder, int32_t *labels, ms_context *context) {
    const ms_quotient *quotient = breeder->quotient;
    ms_mover *mover = &breeder->cycle.mover;
    int32_t clusters = ms_cycle_compact(&breeder->cycle, labels, quotient->size, quotient->size);
    int32_t choices = MS_MIN(clusters + 1, MS_MIN(quotient->model.max_clusters, quotient->size));
    double share = draw(breeder, MS_TUNING.mutation.perturbed_share);
    for (int32_t i = 0; i < quotient->size; i++)
        if (quotient->pin[i] < 0 && happens(breeder, share))
            labels[i] = ms_random_below(&mover->random, choices);
    return climb(breeder, quotient, labels, (ms_pass){0}, context);
}

static ms_status found(ms_breeder *breeder, const ms_recipe *recipe, int32_t *labels,
                       ms_context *context) {
    const ms_quotient *quotient = breeder->quotient;
    if (recipe->given) {
        copy_labels(labels, recipe->given, quotient);
        return climb(breeder, quotient, labels, (ms_pass){0}, context);
    }
    bool pooled = quotient->pairs && happens(breeder, MS_TUNING.layers.pooling_chance);
    if (pooled)
        MS_TRY(ms_join_copies(&breeder->cycle, quotient, labels, context));
    else
        ms_quotient_separate(quotient, labels);
    MS_TRY(pass_at(breeder, quotient, draw(breeder, MS_TUNING.founder.resolution), labels,
                   (ms_pass){.grouped = pooled}, context));
    if (is_constrained(quotient, breeder->cycle.clusters) &&
        happens(breeder, MS_TUNING.founder.perturbation_chance))
        MS_TRY(perturb(breeder, labels, context));
    ms_pass pass = {.sweeps = recipe->sweeps,
                    .temperature = draw(breeder, MS_TUNING.founder.temperature)};
    return climb(breeder, quotient, labels, pass, context);
}

static ms_status mutate(ms_breeder *breeder, const ms_recipe *recipe, ms_context *context) {
    const ms_quotient *quotient = breeder->quotient;
    copy_labels(breeder->mutant, recipe->parent->labels, quotient);
    if (is_constrained(quotient, recipe->parent->clusters) &&
        happens(breeder, MS_TUNING.mutation.perturbation_chance))
        return perturb(breeder, breeder->mutant, context);
    if (recipe->sweeps == 0 || happens(breeder, MS_TUNING.mutation.reclustering_chance))
        return pass_at(breeder, quotient, draw(breeder, MS_TUNING.mutation.resolution),
                       breeder->mutant, (ms_pass){0}, context);
    ms_pass pass = {.settled = true,
                    .sweeps = recipe->sweeps,
                    .temperature = draw(breeder, MS_TUNING.mutation.temperature)};
    return ms_cycle_run(&breeder->cycle, quotient, breeder->mutant, pass, context);
}

/* Numbers the connected cells in which both partitions agree, and counts them. */
static ms_status intersect(ms_breeder *breeder, const ms_member *parent, const int32_t *mate,
                           int32_t *cells, ms_context *context) {
    int32_t size = breeder->quotient->size;
    int32_t *latest = breeder->latest_cell;
    memset(latest, -1, (size_t)size * sizeof *latest);
    ms_labels_group(parent->labels, size, parent->clusters, breeder->first, breeder->members);
    int32_t count = 0;
    for (int32_t cluster = 0; cluster < parent->clusters; cluster++) {
        int32_t earliest = count;
        for (int32_t i = breeder->first[cluster]; i < breeder->first[cluster + 1]; i++) {
            int32_t node = breeder->members[i];
            if (latest[mate[node]] < earliest)
                latest[mate[node]] = count++;
            breeder->cells[node] = latest[mate[node]];
        }
    }
    return ms_find_parts(&breeder->cycle.part_finder, breeder->quotient, breeder->cells, count,
                         breeder->cells, cells, context);
}

/* The kept partition, with some of the donor's clusters laid over it. */
static ms_status transfer_clusters(ms_breeder *breeder, ms_context *context) {
    ms_random *random = &breeder->cycle.mover.random;
    int32_t size = breeder->overlay.size;
    uint64_t salt = ms_random_bits(random);
    uint64_t share = (uint64_t)(draw(breeder, MS_TUNING.overlay.transferred_share) * 0x1p64);
    int32_t certain = breeder->donor[ms_random_below(random, size)];
    for (int32_t i = 0; i < size; i++) {
        int32_t label = breeder->donor[i];
        bool chosen = label == certain || ms_mix(salt + (uint64_t)label) < share;
        breeder->trial[i] = chosen ? size + label : breeder->kept[i];
    }
    ms_cycle_compact(&breeder->cycle, breeder->trial, size, 2 * size);
    return ms_constrain_pins(&breeder->overlay, breeder->trial, context);
}

/* The overlay is small where the parents are good, so it can be searched many times over. */
static ms_status search_overlay(ms_breeder *breeder, int32_t effort, bool *improved,
                                ms_context *context) {
    const ms_quotient *overlay = &breeder->overlay;
    int64_t trials = effort * ms_quotient_work(breeder->quotient) / (2 * ms_quotient_work(overlay));
    trials = MS_MAX(1, MS_MIN(trials, MS_TUNING.overlay.most_trials));
    MS_TRY(ms_cycle_run(&breeder->cycle, overlay, breeder->kept, (ms_pass){0}, context));
    *improved = breeder->cycle.gain > 0;
    while (trials-- > 0) {
        if (happens(breeder, MS_TUNING.overlay.transfer_chance)) {
            MS_TRY(transfer_clusters(breeder, context));
        } else {
            ms_quotient_separate(overlay, breeder->trial);
            MS_TRY(pass_at(breeder, overlay, draw(breeder, MS_TUNING.overlay.resolution),
                           breeder->trial, (ms_pass){0}, context));
        }
        ms_pass pass = {.sweeps = MS_TUNING.overlay.sweeps,
                        .temperature = draw(breeder, MS_TUNING.overlay.temperature)};
        MS_TRY(climb(breeder, overlay, breeder->trial, pass, context));
        *improved |= ms_regions_take_better(&breeder->regions, &breeder->cycle, overlay,
                                            breeder->kept, breeder->trial);
    }
    return MS_OK;
}

/* Leaves `labels` alone unless it improves on the parent. */
static ms_status recombine(ms_breeder *breeder, const ms_recipe *recipe, int32_t *labels,
                           bool *improved, ms_context *context) {
    const ms_quotient *quotient = breeder->quotient;
    if (!recipe->mate)
        MS_TRY(mutate(breeder, recipe, context));
    const int32_t *mate = recipe->mate ? recipe->mate->labels : breeder->mutant;
    int32_t count = 0;
    MS_TRY(intersect(breeder, recipe->parent, mate, &count, context));
    MS_TRY(ms_contract(&breeder->cycle.contractor, quotient, breeder->cells, count,
                       &breeder->overlay, context));
    for (int32_t i = 0; i < quotient->size; i++) {
        breeder->kept[breeder->cells[i]] = recipe->parent->labels[i];
        breeder->donor[breeder->cells[i]] = mate[i];
    }
    ms_cycle_compact(&breeder->cycle, breeder->donor, count, quotient->size);
    copy_labels(breeder->trial, breeder->donor, &breeder->overlay);
    bool taken = ms_regions_take_better(&breeder->regions, &breeder->cycle, &breeder->overlay,
                                        breeder->kept, breeder->trial);
    MS_TRY(search_overlay(breeder, recipe->effort, improved, context));
    *improved |= taken;
    if (!*improved)
        return MS_OK;
    for (int32_t i = 0; i < quotient->size; i++)
        labels[i] = breeder->kept[breeder->cells[i]];
    if (quotient->pairs)
        MS_TRY(ms_align_layers(&breeder->cycle, quotient, labels, context));
    return ms_cycle_run(&breeder->cycle, quotient, labels, (ms_pass){0}, context);
}

void ms_breeder_assess(ms_breeder *breeder, ms_member *member) {
    const ms_quotient *quotient = breeder->quotient;
    ms_mover *mover = &breeder->cycle.mover;
    member->clusters =
        ms_cycle_compact(&breeder->cycle, member->labels, quotient->size, quotient->size);
    ms_mover_load(mover, quotient, member->labels, NULL);
    member->score = ms_mover_score(mover);
}

double ms_breeder_spread(ms_breeder *breeder, const ms_member *good) {
    const ms_quotient *quotient = breeder->quotient;
    if (!quotient->dense || quotient->model.repels || quotient->size < MS_TUNING.dense.least_nodes)
        return 1;
    ms_quotient without_null = ms_quotient_at_resolution(quotient, 0);
    ms_mover_load(&breeder->cycle.mover, &without_null, good->labels, NULL);
    double weight = ms_mover_score(&breeder->cycle.mover);
    double contrast = weight / (weight - good->score);
    return contrast > 0 ? fmin(fmax(log2(contrast), MS_TUNING.dense.least_spread), 1) : 1;
}

ms_status ms_breed(ms_breeder *breeder, const ms_recipe *recipe, ms_member *child, int64_t *work,
                   ms_context *context) {
    const ms_quotient *quotient = breeder->quotient;
    breeder->cycle.mover.random = ms_random_seeded(recipe->seed, 0);
    breeder->spread = recipe->spread;
    int64_t work_before = ms_cycle_work(&breeder->cycle);
    bool is_new = true;
    MS_TRY(recipe->parent ? recombine(breeder, recipe, child->labels, &is_new, context)
                          : found(breeder, recipe, child->labels, context));
    if (is_new) {
        bool split = false;
        MS_TRY(ms_cycle_connect(&breeder->cycle, quotient, child->labels, &split, context));
        ms_breeder_assess(breeder, child);
    } else {
        copy_labels(child->labels, recipe->parent->labels, quotient);
        child->clusters = recipe->parent->clusters;
        child->score = recipe->parent->score;
    }
    *work = ms_cycle_work(&breeder->cycle) - work_before;
    return MS_OK;
}
