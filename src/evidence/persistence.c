#include "evidence/persistence.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/context.h"

enum {
    ENOUGH_PAIRS = 6000, /* past this, only some of the nodes are sampled */
    LONGEST_CHAIN = 64,  /* a longer one is cut, as it meets too many clusters */
    MOST_STATES = 32
};

/* Coupled pairs of one node. Its states are the clusters that it has the most weight into; the
 * others have a field of 0, and it never stays in them. */
typedef struct chain {
    int32_t length, states;
} chain;

/* One state of one pair. */
typedef struct cell {
    double field;
    double prior; /* the cluster's share of the layer */
    double odds;  /* the factor by which the field changes that share */
} cell;

typedef struct sample {
    bool ordered;
    chain *chains;
    cell *cells; /* chain by chain, and pair by pair */
    size_t chain_count, chain_room, cell_count, cell_room;
    /* Weighted sums of the lead of a pair's own cluster over another, to the powers 0, 1 and 2. */
    double leads[3];
} sample;

typedef struct candidate {
    double weight;
    int32_t cluster;
} candidate;

typedef struct sampler {
    const ms_objective *objective;
    const int32_t *labels;
    ms_row_buffer buffer;
    ms_masses members; /* each pair's share of its layer */
    ms_tally nulls, shares;
    candidate *candidates;
    int32_t *state; /* of each cluster in the chain at hand, from 1; 0 between uses */
} sampler;

static int by_falling_weight(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->cluster - b->cluster;
}

static int32_t choose_states(sampler *self, const int32_t *pairs, int32_t length) {
    int32_t count = 0;
    for (int32_t t = 0; t < length; t++) {
        ms_row row = ms_multilayer_row(self->objective, pairs[t], self->buffer);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t cluster = self->labels[row.column[k]];
            if (row.value[k] == 0)
                continue;
            if (self->state[cluster] == 0) {
                self->candidates[count] = (candidate){0, cluster};
                self->state[cluster] = ++count;
            }
            self->candidates[self->state[cluster] - 1].weight += row.value[k];
        }
    }
    qsort(self->candidates, (size_t)count, sizeof *self->candidates, by_falling_weight);
    for (int32_t k = 0; k < count; k++)
        self->state[self->candidates[k].cluster] = k < MOST_STATES ? k + 1 : 0;
    return MS_MIN(count, MOST_STATES);
}

static void fill_cells(const sampler *self, int32_t pair, int32_t states, cell *cells) {
    const ms_multilayer *terms = self->objective->multilayer;
    ms_mass_list own = ms_masses_of(&terms->masses, pair);
    for (int32_t k = 0; k < states; k++) {
        int32_t cluster = self->candidates[k].cluster;
        cells[k] =
            (cell){.prior = ms_tally_amount(&self->shares, terms->layers->layer[pair], cluster)};
        for (const ms_mass *mass = own.begin; mass < own.end; mass++) {
            double others = ms_tally_amount(&self->nulls, mass->dimension, cluster) -
                            (cluster == self->labels[pair] ? mass->amount : 0);
            cells[k].field -= terms->coefficients[mass->dimension] * mass->amount * others;
        }
    }
    ms_row row = ms_multilayer_row(self->objective, pair, self->buffer);
    for (int32_t k = 0; k < row.count; k++)
        if (row.value[k] != 0 && row.column[k] != pair && self->state[self->labels[row.column[k]]])
            cells[self->state[self->labels[row.column[k]]] - 1].field += row.value[k];
}

static void add_leads(const cell *cells, int32_t states, int32_t own, sample *taken) {
    for (int32_t k = 0; own >= 0 && k < states; k++) {
        double weight = k == own ? 0 : cells[k].prior, lead = cells[own].field - cells[k].field;
        taken->leads[0] += weight;
        taken->leads[1] += weight * lead;
        taken->leads[2] += weight * lead * lead;
    }
}

static bool add_chain(sampler *self, const int32_t *pairs, int32_t length, sample *taken) {
    int32_t states = choose_states(self, pairs, length);
    if (!MS_RESERVE(taken->chains, taken->chain_room, taken->chain_count + 1) ||
        !MS_RESERVE(taken->cells, taken->cell_room,
                    taken->cell_count + (size_t)(length * states) + 1))
        return false;
    taken->chains[taken->chain_count++] = (chain){length, states};
    for (int32_t t = 0; t < length; t++, taken->cell_count += (size_t)states) {
        cell *cells = taken->cells + taken->cell_count;
        fill_cells(self, pairs[t], states, cells);
        add_leads(cells, states, self->state[self->labels[pairs[t]]] - 1, taken);
    }
    for (int32_t k = 0; k < states; k++)
        self->state[self->candidates[k].cluster] = 0;
    return true;
}

static bool add_node(sampler *self, int32_t node, sample *taken) {
    const ms_layers *layers = self->objective->graph->layers;
    const int32_t *end = layers->copies + layers->first_copy[node + 1];
    for (const int32_t *pairs = layers->copies + layers->first_copy[node]; pairs < end;) {
        int32_t length = 1;
        while (pairs + length < end && length < LONGEST_CHAIN &&
               (!taken->ordered || layers->layer[pairs[length]] == layers->layer[*pairs] + length))
            length++;
        if (length > 1 && self->labels[*pairs] >= 0 && !add_chain(self, pairs, length, taken))
            return false;
        pairs += length;
    }
    return true;
}

static ms_status share_layers(sampler *self, ms_context *context) {
    const ms_layers *layers = self->objective->graph->layers;
    int32_t pairs = self->objective->nodes;
    MS_TRY(ms_masses_reserve(&self->members, pairs, layers->count, (size_t)pairs, context));
    for (int32_t s = 0; s < layers->count; s++) {
        int32_t live = 0;
        for (int32_t pair = layers->first[s]; pair < layers->first[s + 1]; pair++)
            live += self->labels[pair] >= 0;
        for (int32_t pair = layers->first[s]; pair < layers->first[s + 1]; pair++) {
            self->members.entries[pair] = (ms_mass){s, 1.0 / MS_MAX(live, 1)};
            self->members.start[pair + 1] = (size_t)pair + 1;
        }
    }
    ms_masses_index(&self->members);
    return MS_OK;
}

/* One over the chance that two pairs of a layer share a cluster. */
static double count_effective_clusters(const ms_tally *shares) {
    double sum = 0, total = 0;
    for (int32_t s = 0; s < shares->masses->dimensions; s++)
        for (int32_t k = 0; k < shares->length[s]; k++) {
            const ms_sum *cluster = &ms_tally_list(shares, s)[k];
            sum += cluster->holders * cluster->amount;
            total += cluster->holders;
        }
    return total / sum;
}

static ms_status take_sample(sampler *self, sample *taken, ms_context *context) {
    const ms_objective *objective = self->objective;
    const ms_masses *masses = &objective->multilayer->masses;
    MS_TRY(share_layers(self, context));
    ms_pool *pool = &self->members.pool;
    ms_row_buffer_init(&self->buffer, objective, pool);
    ms_tally_init(&self->nulls, masses, pool);
    ms_tally_init(&self->shares, &self->members, pool);
    MS_TAKE(pool, self->candidates, objective->nodes);
    MS_TAKE(pool, self->state, objective->nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    ms_tally_load(&self->nulls, masses, self->labels);
    ms_tally_load(&self->shares, &self->members, self->labels);
    double share =
        fmin((double)ENOUGH_PAIRS / (objective->nodes - objective->graph->info.isolated), 1);
    for (int32_t node = 0; node < objective->graph->layers->nodes; node++) {
        bool is_sampled = floor((node + 1) * share) > floor(node * share);
        if (is_sampled && !add_node(self, node, taken))
            return MS_FAIL_MEMORY(context);
    }
    return MS_OK;
}

/* The fit. */

static void set_odds(sample *taken, double sharpness) {
    cell *cells = taken->cells;
    for (const chain *at = taken->chains; at < taken->chains + taken->chain_count; at++)
        for (int32_t t = 0; t < at->length; t++, cells += at->states) {
            double top = 0, rest = 1, total = 0;
            for (int32_t k = 0; k < at->states; k++)
                top = MS_MAX(top, cells[k].field);
            for (int32_t k = 0; k < at->states; k++) {
                cells[k].odds =
                    cells[k].prior > 0 ? ms_exp_negative(sharpness * (cells[k].field - top)) : 0;
                total += cells[k].prior * cells[k].odds;
                rest -= cells[k].prior;
            }
            total += MS_MAX(rest, 0) * ms_exp_negative(-sharpness * top);
            for (int32_t k = 0; k < at->states; k++)
                cells[k].odds = total > 0 ? cells[k].odds / total : 1;
        }
}

/* The forward recursion of a hidden Markov chain. A fresh draw predicts a pair just as well as
 * independent layers do, so it contributes 1 − p. */
static double ordered_ratio(const chain *at, const cell *cells, double p) {
    double belief[MOST_STATES], ratio = 1;
    for (int32_t k = 0; k < at->states; k++)
        belief[k] = cells[k].prior * cells[k].odds;
    for (int32_t t = 1; t < at->length; t++) {
        cells += at->states;
        double total = 1 - p;
        for (int32_t k = 0; k < at->states; k++)
            total += p * belief[k] * cells[k].odds;
        double scale = 1 / total;
        for (int32_t k = 0; k < at->states; k++)
            belief[k] = (p * belief[k] + (1 - p) * cells[k].prior) * cells[k].odds * scale;
        ratio *= total;
    }
    return ratio;
}

/* A sum over the node's possible homes. */
static double unordered_ratio(const chain *at, const cell *cells, double p) {
    double ratio = 0, rest = 1;
    for (int32_t k = 0; k < at->states; k++) {
        double prior = 0, product = 1;
        for (const cell *own = cells + k; own < cells + (ptrdiff_t)at->length * at->states;
             own += at->states) {
            prior += own->prior / at->length;
            product *= p * own->odds + 1 - p;
        }
        ratio += prior * product;
        rest -= prior;
    }
    return ratio + MS_MAX(rest, 0) * pow(1 - p, at->length);
}

/* The search is over the logarithm of sharpness × noise, and the log odds of persistence. */
enum { SHARPNESS, PERSISTENCE, AXES };

typedef struct search {
    sample *taken;
    double noise;
    double odds_at; /* the point on the axis of sharpness that the cells' odds are for */
} search;

static double chance_of(double log_odds) {
    return 1 / (1 + exp(-log_odds));
}

static double evidence_at(search *self, const double *point) {
    sample *taken = self->taken;
    if (point[SHARPNESS] != self->odds_at)
        set_odds(taken, exp(point[SHARPNESS]) / self->noise);
    self->odds_at = point[SHARPNESS];
    double p = chance_of(point[PERSISTENCE]), evidence = 0;
    const cell *cells = taken->cells;
    for (const chain *at = taken->chains; at < taken->chains + taken->chain_count; at++) {
        double ratio = taken->ordered ? ordered_ratio(at, cells, p) : unordered_ratio(at, cells, p);
        evidence += log(fmin(fmax(ratio, DBL_MIN), DBL_MAX));
        cells += (ptrdiff_t)at->length * at->states;
    }
    return evidence;
}

/* Where layers disagree, blurring all their odds explains that about as well as a low persistence.
 * But clusters that are plain within the layers rule it out. If leads were normal, the sharpness
 * would be twice their mean over their variance; a partition that was fitted to them overstates it,
 * so only a part of that counts. */
static double least_sharpness(const sample *taken) {
    const double trusted_share = 1.0 / 3;
    double mean = taken->leads[1] / taken->leads[0];
    double variance = taken->leads[2] / taken->leads[0] - mean * mean;
    return mean > 0 ? trusted_share * 2 * mean / fmax(variance, DBL_MIN) : 0;
}

/* A compass search: steps along either axis while that gains, and then halves the step. */
static ms_status maximize(sample *taken, double noise, ms_persistence *fit, ms_context *context) {
    static const double HIGHEST[AXES] = {4, 6};
    static const double NEGLIGIBLE_NATS = 0.05;
    enum { HALVINGS = 3 };
    search self = {taken, noise, NAN};
    double least = fmin(log(least_sharpness(taken) * noise), HIGHEST[SHARPNESS]);
    const double lowest[AXES] = {fmax(least, -1), -5};
    double point[AXES] = {fmax(least, 1.5), 1};
    double best = evidence_at(&self, point);
    for (int halvings = 0; halvings <= HALVINGS;) {
        MS_TRY(ms_check_cancelled(context));
        double before = best;
        for (int axis = 0; axis < AXES; axis++)
            for (int sign = -1; sign <= 1; sign += 2) {
                double trial[AXES] = {point[SHARPNESS], point[PERSISTENCE]};
                trial[axis] += ldexp(sign, -halvings);
                if (trial[axis] < lowest[axis] || trial[axis] > HIGHEST[axis])
                    continue;
                double evidence = evidence_at(&self, trial);
                if (evidence > best + NEGLIGIBLE_NATS) {
                    best = evidence;
                    point[axis] = trial[axis];
                    break;
                }
            }
        halvings += best == before;
    }
    fit->sharpness = exp(point[SHARPNESS]) / noise;
    fit->persistence = chance_of(point[PERSISTENCE]);
    fit->evidence = best;
    return MS_OK;
}

ms_status ms_persistence_fit(const ms_objective *uncoupled, const int32_t *labels, double noise,
                             ms_persistence *fit, ms_context *context) {
    sampler self = {.objective = uncoupled, .labels = labels};
    sample taken = {.ordered = uncoupled->graph->layers->layering == MS_LAYERS_ORDERED};
    ms_status status = take_sample(&self, &taken, context);
    if (status == MS_OK) {
        fit->clusters = count_effective_clusters(&self.shares);
        status = maximize(&taken, noise, fit, context);
    }
    ms_pool_release(&self.members.pool);
    free(taken.chains);
    free(taken.cells);
    return status;
}

ms_status ms_field_noise(const ms_objective *uncoupled, double *noise, ms_context *context) {
    ms_pool pool = {0};
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, uncoupled, &pool);
    double squares = 0;
    int32_t linked = 0;
    for (int32_t pair = 0; !pool.failed && pair < uncoupled->nodes; pair++) {
        ms_row row = ms_multilayer_row(uncoupled, pair, buffer);
        squares += ms_dot(row.value, row.value, (size_t)row.count);
        linked += row.count > 0;
    }
    *noise = sqrt(squares / linked);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    ms_pool_release(&pool);
    return status;
}
