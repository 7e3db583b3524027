#include "optimize/offspring.h"

#include <math.h>

#include "base/context.h"
#include "optimize/constrain.h"
#include "partition/labels.h"

ms_status ms_breeder_init(ms_breeder *breeder, const ms_level *level, ms_context *context) {
    *breeder = (ms_breeder){.level = level};
    MS_TRY(ms_cycle_init(&breeder->cycle, level, context));
    MS_TAKE(&breeder->pool, breeder->cells, level->size);
    MS_TAKE(&breeder->pool, breeder->mutant, level->size);
    MS_TAKE(&breeder->pool, breeder->kept, level->size);
    MS_TAKE(&breeder->pool, breeder->donor, level->size);
    MS_TAKE(&breeder->pool, breeder->trial, level->size);
    MS_TAKE(&breeder->pool, breeder->regions.root, 2 * (size_t)level->size);
    MS_TAKE(&breeder->pool, breeder->regions.lead, level->size);
    MS_TAKE(&breeder->pool, breeder->regions.mixed, level->size);
    return breeder->pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

void ms_breeder_release(ms_breeder *breeder) {
    ms_cycle_release(&breeder->cycle);
    ms_level_release(&breeder->overlay);
    ms_pool_release(&breeder->pool);
}

static void copy_labels(int32_t *target, const int32_t *source, const ms_level *level) {
    memcpy(target, source, (size_t)level->size * sizeof *target);
}

static bool happens(ms_breeder *breeder, double chance) {
    return ms_random_unit(&breeder->cycle.mover.random) < chance;
}

/* Evenly on a log scale. */
static double draw(ms_breeder *breeder, double low, double high) {
    return low * pow(high / low, ms_random_unit(&breeder->cycle.mover.random));
}

/* A pass at a multiple of the resolution, which puts the borders in other places. */
static ms_status pass_at(ms_breeder *breeder, const ms_level *level, double factor, int32_t *labels,
                         ms_context *context) {
    ms_level scaled = ms_level_at_resolution(level, factor);
    return ms_cycle_run(&breeder->cycle, &scaled, labels, (ms_pass){0}, context);
}

/* Meets the constraints, and then makes a pass. */
static ms_status climb(ms_breeder *breeder, const ms_level *level, int32_t *labels, ms_pass pass,
                       ms_context *context) {
    MS_TRY(ms_constrain_sizes(&breeder->cycle.mover, level, labels, context));
    return ms_cycle_run(&breeder->cycle, level, labels, pass, context);
}

static bool is_constrained(const ms_level *level, int32_t clusters) {
    return level->model.min_size > 1 || clusters + 1 >= level->model.max_clusters;
}

/* Constraints wall off optima that no chain of single moves reaches, so jump: send some free nodes
 * to random clusters. */
static ms_status shake(ms_breeder *breeder, int32_t *labels, ms_context *context) {
    const ms_level *level = breeder->level;
    ms_mover *mover = &breeder->cycle.mover;
    int32_t clusters = ms_compact(labels, level->size, level->size, mover->scratch);
    int32_t choices = MS_MIN(clusters + 1, MS_MIN(level->model.max_clusters, level->size));
    double share = draw(breeder, 0.1, 1);
    for (int32_t i = 0; i < level->size; i++)
        if (level->pin[i] < 0 && happens(breeder, share))
            labels[i] = ms_random_below(&mover->random, choices);
    return climb(breeder, level, labels, (ms_pass){0}, context);
}

static ms_status found(ms_breeder *breeder, const ms_recipe *recipe, int32_t *labels,
                       ms_context *context) {
    const ms_level *level = breeder->level;
    if (recipe->given) {
        copy_labels(labels, recipe->given, level);
        return climb(breeder, level, labels, (ms_pass){0}, context);
    }
    ms_level_separate(level, labels);
    MS_TRY(pass_at(breeder, level, draw(breeder, 0.8, 1.8), labels, context));
    if (is_constrained(level, breeder->cycle.clusters) && happens(breeder, 0.3))
        MS_TRY(shake(breeder, labels, context));
    ms_pass pass = {.sweeps = recipe->sweeps, .temperature = draw(breeder, 0.35, 0.7)};
    return climb(breeder, level, labels, pass, context);
}

static ms_status mutate(ms_breeder *breeder, const ms_recipe *recipe, ms_context *context) {
    const ms_level *level = breeder->level;
    copy_labels(breeder->mutant, recipe->parent->labels, level);
    if (is_constrained(level, recipe->parent->clusters) && happens(breeder, 0.5))
        return shake(breeder, breeder->mutant, context);
    if (recipe->sweeps == 0 || happens(breeder, 0.5))
        return pass_at(breeder, level, draw(breeder, 0.4, 4), breeder->mutant, context);
    ms_pass pass = {
        .settled = true, .sweeps = recipe->sweeps, .temperature = draw(breeder, 0.2, 0.6)};
    return ms_cycle_run(&breeder->cycle, level, breeder->mutant, pass, context);
}

/* Numbers the connected cells in which both partitions agree, and returns their count. */
static int32_t intersect(ms_breeder *breeder, const ms_member *parent, const int32_t *mate) {
    ms_mover *mover = &breeder->cycle.mover;
    int32_t size = breeder->level->size;
    int32_t *latest = mover->scratch; /* the latest cell of each of the mate's clusters */
    memset(latest, -1, (size_t)size * sizeof *latest);
    ms_labels_group(parent->labels, size, parent->clusters, mover->first, mover->list);
    int32_t count = 0;
    for (int32_t cluster = 0; cluster < parent->clusters; cluster++) {
        int32_t earliest = count;
        for (int32_t i = mover->first[cluster]; i < mover->first[cluster + 1]; i++) {
            int32_t node = mover->list[i];
            if (latest[mate[node]] < earliest)
                latest[mate[node]] = count++;
            breeder->cells[node] = latest[mate[node]];
        }
    }
    return ms_mover_find_parts(mover, breeder->level, breeder->cells, breeder->cells);
}

/* The kept partition, with some of the donor's clusters laid over it. */
static void implant(ms_breeder *breeder) {
    ms_random *random = &breeder->cycle.mover.random;
    int32_t size = breeder->overlay.size;
    uint64_t salt = ms_random_bits(random);
    uint64_t share = (uint64_t)(draw(breeder, 0.05, 0.5) * 0x1p64);
    int32_t certain = breeder->donor[ms_random_below(random, size)];
    for (int32_t i = 0; i < size; i++) {
        int32_t label = breeder->donor[i];
        bool chosen = label == certain || ms_mix(salt + (uint64_t)label) < share;
        breeder->trial[i] = chosen ? size + label : breeder->kept[i];
    }
    ms_compact(breeder->trial, size, 2 * size, (int32_t *)breeder->regions.root);
    ms_constrain_pins(&breeder->cycle.mover, &breeder->overlay, breeder->trial);
}

/* The overlay is small where the parents are good, so it can be searched many times over. */
static ms_status search_overlay(ms_breeder *breeder, int32_t effort, bool *improved,
                                ms_context *context) {
    const ms_level *overlay = &breeder->overlay;
    enum { MOST_TRIALS = 40 };
    int64_t trials = effort * ms_level_work(breeder->level) / (2 * ms_level_work(overlay));
    trials = MS_MAX(1, MS_MIN(trials, MOST_TRIALS));
    MS_TRY(ms_cycle_run(&breeder->cycle, overlay, breeder->kept, (ms_pass){0}, context));
    *improved = breeder->cycle.gain > 0;
    while (trials-- > 0) {
        if (happens(breeder, 0.4)) {
            implant(breeder);
        } else {
            ms_level_separate(overlay, breeder->trial);
            MS_TRY(pass_at(breeder, overlay, draw(breeder, 0.9, 1.3), breeder->trial, context));
        }
        ms_pass pass = {.sweeps = 10, .temperature = draw(breeder, 0.7, 5)};
        MS_TRY(climb(breeder, overlay, breeder->trial, pass, context));
        *improved |= ms_regions_take_better(&breeder->regions, &breeder->cycle.mover, overlay,
                                            breeder->kept, breeder->trial);
    }
    return MS_OK;
}

/* Leaves `labels` alone unless it improves on the parent. */
static ms_status recombine(ms_breeder *breeder, const ms_recipe *recipe, int32_t *labels,
                           bool *improved, ms_context *context) {
    const ms_level *level = breeder->level;
    ms_mover *mover = &breeder->cycle.mover;
    if (!recipe->mate)
        MS_TRY(mutate(breeder, recipe, context));
    const int32_t *mate = recipe->mate ? recipe->mate->labels : breeder->mutant;
    int32_t count = intersect(breeder, recipe->parent, mate);
    MS_TRY(ms_mover_contract(mover, level, breeder->cells, count, &breeder->overlay, context));
    for (int32_t i = 0; i < level->size; i++) {
        breeder->kept[breeder->cells[i]] = recipe->parent->labels[i];
        breeder->donor[breeder->cells[i]] = mate[i];
    }
    ms_compact(breeder->donor, count, level->size, mover->scratch);
    copy_labels(breeder->trial, breeder->donor, &breeder->overlay);
    bool taken = ms_regions_take_better(&breeder->regions, mover, &breeder->overlay, breeder->kept,
                                        breeder->trial);
    MS_TRY(search_overlay(breeder, recipe->effort, improved, context));
    *improved |= taken;
    if (!*improved)
        return MS_OK;
    for (int32_t i = 0; i < level->size; i++)
        labels[i] = breeder->kept[breeder->cells[i]];
    return ms_cycle_run(&breeder->cycle, level, labels, (ms_pass){0}, context);
}

void ms_breeder_assess(ms_breeder *breeder, ms_member *member) {
    const ms_level *level = breeder->level;
    ms_mover *mover = &breeder->cycle.mover;
    member->clusters = ms_compact(member->labels, level->size, level->size, mover->scratch);
    ms_mover_load(mover, level, member->labels, mover->marks);
    member->score = ms_mover_score(mover);
}

ms_status ms_breed(ms_breeder *breeder, const ms_recipe *recipe, ms_member *child, int64_t *work,
                   ms_context *context) {
    const ms_level *level = breeder->level;
    ms_mover *mover = &breeder->cycle.mover;
    mover->random = ms_random_seeded(recipe->seed, 0);
    mover->work = 0;
    bool is_new = true;
    MS_TRY(recipe->parent ? recombine(breeder, recipe, child->labels, &is_new, context)
                          : found(breeder, recipe, child->labels, context));
    if (is_new) {
        bool split = false;
        MS_TRY(ms_mover_connect(mover, level, child->labels, &split, context));
        ms_breeder_assess(breeder, child);
    } else {
        copy_labels(child->labels, recipe->parent->labels, level);
        child->clusters = recipe->parent->clusters;
        child->score = recipe->parent->score;
    }
    *work = mover->work;
    return MS_OK;
}
