#include "optimize/offspring.h"

#include <math.h>

#include "base/context.h"
#include "optimize/constrain.h"
#include "partition/labels.h"
#include <stdlib.h>
#define KNOB(n, d) (getenv(n) ? atof(getenv(n)) : (d))

ms_status ms_breeder_init(ms_breeder *breeder, const ms_level *level, ms_context *context) {
    *breeder = (ms_breeder){.level = level};
    MS_TRY(ms_cycle_init(&breeder->cycle, level, context));
    MS_TAKE(&breeder->pool, breeder->cells, level->size);
    MS_TAKE(&breeder->pool, breeder->mate, level->size);
    MS_TAKE(&breeder->pool, breeder->kept, level->size);
    MS_TAKE(&breeder->pool, breeder->donor, level->size);
    MS_TAKE(&breeder->pool, breeder->trial, level->size);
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

static double draw_between(ms_breeder *breeder, double low, double high) {
    return low * pow(high / low, ms_random_unit(&breeder->cycle.mover.random));
}

static double score_labels(ms_breeder *breeder, const ms_level *level, int32_t *labels) {
    ms_mover *mover = &breeder->cycle.mover;
    ms_mover_load(mover, level, labels, mover->marks);
    return ms_mover_is_feasible(mover) ? ms_mover_score(mover) : -INFINITY;
}

/* A pass at a multiple of the resolution. */
static ms_status pass_at(ms_breeder *breeder, const ms_level *level, double factor, int32_t *labels,
                         ms_context *context) {
    ms_level scaled = *level;
    for (int r = 0; r < level->model.rank; r++)
        for (int s = 0; s < level->model.rank; s++)
            scaled.model.coupling[r][s] *= factor;
    return ms_cycle_run(&breeder->cycle, &scaled, labels, false, context);
}

static ms_status anneal(ms_breeder *breeder, const ms_level *level, int32_t *labels,
                        double temperature, int32_t sweeps, ms_context *context) {
    ms_cycle *cycle = &breeder->cycle;
    cycle->temperature = temperature;
    cycle->sweeps = sweeps;
    ms_status status = ms_cycle_run(cycle, level, labels, true, context);
    cycle->sweeps = 0;
    return status;
}

/* A pass, with the constraints met first if need be. */
static ms_status climb(ms_breeder *breeder, const ms_level *level, int32_t *labels,
                       ms_context *context) {
    MS_TRY(ms_constrain_sizes(&breeder->cycle.mover, level, labels, context));
    return ms_cycle_run(&breeder->cycle, level, labels, false, context);
}

static void finish(ms_breeder *breeder, ms_member *child) {
    const ms_level *level = breeder->level;
    ms_mover *mover = &breeder->cycle.mover;
    ms_mover_connect(mover, level, child->labels);
    child->clusters = ms_compact(child->labels, level->size, level->size, mover->scratch);
    child->score = score_labels(breeder, level, child->labels);
}

ms_status ms_breed_founder(ms_breeder *breeder, const int32_t *labels, ms_member *child,
                           ms_context *context) {
    const ms_level *level = breeder->level;
    if (labels) {
        copy_labels(child->labels, labels, level);
        ms_constrain_pins(&breeder->cycle.mover, level, child->labels);
    } else {
        ms_level_separate(level, child->labels);
        MS_TRY(pass_at(breeder, level, draw_between(breeder, KNOB("F0", 0.8), KNOB("F1", 1.8)),
                       child->labels, context));
    }
    MS_TRY(climb(breeder, level, child->labels, context));
    for (int i = 0; i < KNOB("FA", 0); i++)
        MS_TRY(
            anneal(breeder, level, child->labels, KNOB("FT", 0.3), (int)KNOB("FS", 10), context));
    finish(breeder, child);
    return MS_OK;
}

/* Numbers the cells in which both partitions agree. */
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
    if (KNOB("CONN", 0) && ms_mover_connect(mover, breeder->level, breeder->cells))
        count = mover->clusters;
    return count;
}

/* Takes the trial's clusters in each region where they score more than the kept ones. A region is
 * a set of nodes that both partitions cover with whole clusters. */
static double take_better_regions(ms_breeder *breeder) {
    const ms_level *level = &breeder->overlay;
    ms_mover *mover = &breeder->cycle.mover;
    int32_t n = level->size;
    int32_t *sides[2] = {breeder->kept, breeder->trial};
    int32_t *root = malloc(8 * (size_t)n);
    double *lead = calloc(2 * (size_t)n, 8);
    for (int i = 0; i < 2 * n; i++)
        root[i] = i;
    for (int i = 0; i < n; i++) {
        int a = sides[0][i], b = n + sides[1][i];
        while (root[a] != a)
            a = root[a] = root[root[a]];
        while (root[b] != b)
            b = root[b] = root[root[b]];
        root[MS_MAX(a, b)] = MS_MIN(a, b);
    }
    for (int i = 0; i < 2 * n; i++)
        root[i] = root[root[i]];
    for (int side = 0; side < 2; side++) {
        int32_t *labels = sides[side];
        ms_mover_load(mover, level, labels, mover->marks);
        for (int i = 0; i < n; i++) {
            ms_arcs arcs = ms_level_arcs(level, i);
            double sum = 0, pull[4];
            for (int k = 0; k < arcs.count; k++)
                sum += arcs.weight[k] * (float)(labels[arcs.node[k]] == labels[i]);
            ms_mover_pull(level, level->mass + i * level->model.rank, level->model.rank, pull);
            sum -= ms_mover_null(pull, ms_mover_slot(mover, labels[i], level->model.rank) + 1,
                                 level->model.rank);
            lead[root[sides[0][i]]] += side ? sum : -sum;
        }
    }
    double gain = 0;
    for (int i = 0; i < n; i++)
        gain += lead[i] > 1e-7 ? lead[i] : 0;
    for (int i = 0; i < n; i++)
        if (lead[root[sides[0][i]]] > 1e-7)
            sides[0][i] = n + sides[1][i];
    ms_compact(sides[0], n, 2 * n, root);
    free(root);
    free(lead);
    return gain * level->model.unit;
}

static ms_status solve_overlay(ms_breeder *breeder, ms_context *context) {
    const ms_level *overlay = &breeder->overlay;
    ms_random *random = &breeder->cycle.mover.random;
    int32_t n = overlay->size;
    MS_TRY(ms_cycle_run(&breeder->cycle, overlay, breeder->kept, false, context));
    for (int i = 0; i < KNOB("TRIES", 4); i++) {
        double u = ms_random_unit(random);
        if (u < KNOB("PS", 0.5)) {
            ms_level_separate(overlay, breeder->trial);
            MS_TRY(pass_at(breeder, overlay,
                           draw_between(breeder, KNOB("S0", 0.9), KNOB("S1", 1.3)), breeder->trial,
                           context));
        } else {
            /* implant */
            int32_t *wide = malloc(8 * (size_t)n);
            uint64_t salt = ms_random_bits(random);
            double share = draw_between(breeder, KNOB("I0", 0.05), KNOB("I1", 0.5));
            int32_t sure = breeder->donor[ms_random_below(random, n)];
            for (int j = 0; j < n; j++)
                breeder->trial[j] =
                    breeder->donor[j] == sure ||
                            (double)ms_mix(salt + (uint64_t)breeder->donor[j]) * 0x1p-64 < share
                        ? n + breeder->donor[j]
                        : breeder->kept[j];
            ms_compact(breeder->trial, n, 2 * n, wide);
            free(wide);
        }
        MS_TRY(climb(breeder, overlay, breeder->trial, context));
        if (KNOB("OS", 0))
            MS_TRY(anneal(breeder, overlay, breeder->trial, KNOB("OT", 0.5), (int)KNOB("OS", 0),
                          context));
        take_better_regions(breeder);
    }
    return MS_OK;
}

ms_status ms_breed_child(ms_breeder *breeder, const ms_member *parent, const ms_member *mate,
                         ms_member *child, ms_context *context) {
    const ms_level *level = breeder->level;
    ms_mover *mover = &breeder->cycle.mover;
    const int32_t *other = mate ? mate->labels : breeder->mate;
    if (!mate) {
        copy_labels(breeder->mate, parent->labels, level);
        if (ms_random_unit(&mover->random) < KNOB("PA", 0))
            MS_TRY(anneal(breeder, level, breeder->mate,
                          draw_between(breeder, KNOB("T0", 0.1), KNOB("T1", 0.6)),
                          (int)KNOB("SW", 10), context));
        else
            MS_TRY(pass_at(breeder, level, draw_between(breeder, KNOB("M0", 0.6), KNOB("M1", 4)),
                           breeder->mate, context));
    }
    int32_t count = intersect(breeder, parent, other);
    MS_TRY(ms_mover_contract(mover, level, breeder->cells, count, &breeder->overlay, context));
    for (int32_t i = 0; i < level->size; i++) {
        breeder->kept[breeder->cells[i]] = parent->labels[i];
        breeder->donor[breeder->cells[i]] = other[i];
    }
    ms_compact(breeder->donor, count, level->size, mover->scratch);
    MS_TRY(solve_overlay(breeder, context));
    for (int32_t i = 0; i < level->size; i++)
        child->labels[i] = breeder->kept[breeder->cells[i]];
    MS_TRY(ms_cycle_run(&breeder->cycle, level, child->labels, false, context));
    finish(breeder, child);
    return MS_OK;
}
