/* Newman's fine-tuning of a split, after Kernighan and Lin. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "optimize/methods/group.h"

/* A pass looks among the nodes that are cheapest to move, and gives up this many moves after its
 * best. Both bounds keep a large group from taking quadratic time. */
enum { MOST_CANDIDATES = 512, PATIENCE = 100 };

typedef struct candidate {
    double gain;
    int32_t node;
} candidate;

typedef struct tuner {
    const ms_group *group;
    const bool *fixed;
    double *signs;
    double *field;                    /* Σ_j W_ij·s_j, without j = i */
    double balance[MS_MAX_NULL_RANK]; /* Σ_j mass_j·s_j */
    double *sparse_balance;           /* likewise, for sparse masses */
    candidate *candidates;
    double negligible;
} tuner;

/* Σ_j N_ij·s_j, without j = i. */
static double sparse_null_field(const tuner *self, int32_t node) {
    double field = 0;
    ms_mass_list own = ms_masses_of(&self->group->sparse, node);
    for (const ms_mass *mass = own.begin; mass < own.end; mass++)
        field += self->group->terms->coefficients[mass->dimension] * mass->amount *
                 (self->sparse_balance[mass->dimension] - self->signs[node] * mass->amount);
    return field;
}

/* −2·s_i·Σ_j B_ij·s_j, without j = i. */
MS_INLINE double gain_of_flip(const tuner *self, int32_t node) {
    const ms_group *group = self->group;
    double sign = self->signs[node];
    double field = self->field[node];
    for (int r = 0; r < group->rank; r++) {
        size_t at = (size_t)r * (size_t)group->size + (size_t)node;
        field -= group->pull[at] * (self->balance[r] - sign * group->mass[at]);
    }
    if (group->terms)
        field -= sparse_null_field(self, node);
    return -2 * sign * field;
}

static void add_node(tuner *self, int32_t node, double amount) {
    const ms_group *group = self->group;
    ms_row row = ms_matrix_row(&group->weights, node);
    double own = self->field[node];
    if (ms_matrix_is_dense(&group->weights))
        ms_add_scaled(self->field, amount, row.value, (size_t)row.count);
    else
        for (int32_t k = 0; k < row.count; k++)
            self->field[row.column[k]] += amount * row.value[k];
    self->field[node] = own;
    for (int r = 0; r < group->rank; r++)
        self->balance[r] += amount * group->mass[(size_t)r * (size_t)group->size + (size_t)node];
    for (ms_mass_list rest = ms_group_masses(group, node); rest.begin != rest.end; rest.begin++)
        self->sparse_balance[rest.begin->dimension] += amount * rest.begin->amount;
}

static void flip(tuner *self, int32_t node) {
    self->signs[node] = -self->signs[node];
    add_node(self, node, 2 * self->signs[node]);
}

static ms_status flip_greedily(tuner *self, ms_context *context) {
    for (bool flipped = true; flipped;) {
        MS_TRY(ms_check_cancelled(context));
        flipped = false;
        for (int32_t i = 0; i < self->group->size; i++)
            if (!self->fixed[i] && gain_of_flip(self, i) > self->negligible) {
                flip(self, i);
                flipped = true;
            }
    }
    return ms_check_cancelled(context);
}

static int by_falling_gain(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    return a->gain != b->gain ? (a->gain < b->gain) - (a->gain > b->gain) : a->node - b->node;
}

/* Moves each candidate once, best first, then goes back to the best split on the way. */
static bool run_pass(tuner *self) {
    candidate *candidates = self->candidates;
    int32_t count = 0;
    for (int32_t i = 0; i < self->group->size; i++)
        if (!self->fixed[i])
            candidates[count++] = (candidate){gain_of_flip(self, i), i};
    if (count > MOST_CANDIDATES) {
        qsort(candidates, (size_t)count, sizeof *candidates, by_falling_gain);
        count = MOST_CANDIDATES;
    }
    double total = 0;
    double best = 0;
    int32_t kept = 0;
    int32_t moved = 0;
    for (; moved < count && moved < kept + PATIENCE; moved++) {
        int32_t top = moved;
        for (int32_t k = moved; k < count; k++) {
            candidates[k].gain = gain_of_flip(self, candidates[k].node);
            top = candidates[k].gain > candidates[top].gain + self->negligible ? k : top;
        }
        candidate chosen = candidates[top];
        candidates[top] = candidates[moved];
        candidates[moved] = chosen;
        flip(self, chosen.node);
        total += chosen.gain;
        if (total > best + self->negligible) {
            best = total;
            kept = moved + 1;
        }
    }
    while (moved > kept)
        flip(self, candidates[--moved].node);
    return kept > 0;
}

ms_status ms_group_tune(const ms_group *group, const bool *fixed, double *signs,
                        ms_context *context) {
    /* On a huge group, each further pass finds only a few more nodes. */
    enum { MOST_PASSES = 16 };
    ms_pool pool = {0};
    tuner self = {.group = group, .fixed = fixed, .negligible = 1e-11 * group->magnitude};
    self.signs = signs;
    MS_TAKE(&pool, self.field, group->size);
    MS_TAKE(&pool, self.sparse_balance, group->sparse.dimensions);
    MS_TAKE(&pool, self.candidates, group->size);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    for (int32_t i = 0; status == MS_OK && i < group->size; i++)
        add_node(&self, i, signs[i]);
    for (int pass = 0; status == MS_OK && pass < MOST_PASSES; pass++) {
        if (group->size > MOST_CANDIDATES)
            status = flip_greedily(&self, context);
        if (status != MS_OK || !run_pass(&self))
            break;
        status = ms_check_cancelled(context);
    }
    ms_pool_release(&pool);
    return status;
}
