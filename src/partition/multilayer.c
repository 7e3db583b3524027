#include "partition/multilayer.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "graph/layers.h"

/* A row has two adjacent pairs, or else a loop. */
enum { MOST_COUPLING_ENTRIES = 2 };
/* In heaviest weights. The margin keeps a round million within it. */
static const double MOST_COUPLING = 1.001e6;

void ms_multilayer_release(ms_objective *objective) {
    ms_multilayer *self = objective->multilayer;
    for (int32_t s = 0; self->parts && s < self->layers->count; s++)
        ms_objective_free(self->parts[s]);
    ms_pool_release(&self->masses.pool);
    ms_pool_release(&self->pool);
    free(self);
}

/* Returns the heaviest of the layers' weights, as they count in the whole. */
static double share_score(ms_objective *objective) {
    ms_multilayer *self = objective->multilayer;
    const ms_layers *layers = self->layers;
    long double coupling = objective->options.coupling;
    long double total = 0;
    for (int32_t pair = 0; pair < objective->nodes; pair++)
        total += objective->graph->live[pair] ? ms_layers_partners(layers, pair) : 0;
    bool coupled = total > 0;
    total *= coupling;
    for (int32_t s = 0; s < layers->count; s++)
        total += self->parts[s] ? self->parts[s]->strength : 0;
    objective->strength = total;
    self->tie = coupled ? (double)(coupling / total) : 0;
    double heaviest = 0;
    for (int32_t s = 0; s < layers->count; s++) {
        if (!self->parts[s])
            continue;
        self->shares[s] = (double)(self->parts[s]->strength / total);
        heaviest = fmax(heaviest, self->shares[s] * self->parts[s]->heaviest);
    }
    return heaviest;
}

/* Writes a layer's null term as a sum of squares. Where it multiplies out by in,
 * out_i·in_j + in_i·out_j = ((out + in)_i·(out + in)_j − (out − in)_i·(out − in)_j) / 2. */
static void diagonalize(const ms_objective *part, double share, double *coefficients) {
    for (int r = 0; r < part->rank; r++)
        coefficients[r] = share * (part->two_sided ? (r % 2 ? -0.5 : 0.5) * part->coupling[r][r ^ 1]
                                                   : part->coupling[r][r]);
}

static double diagonal_mass(const ms_objective *part, int32_t node, int r) {
    const double *mass = ms_objective_mass(part, node);
    if (!part->two_sided)
        return mass[r];
    return r % 2 ? mass[r - 1] - mass[r] : mass[r] + mass[r + 1];
}

static bool couples_by_mass(const ms_multilayer *self) {
    return self->layers->layering == MS_LAYERS_UNORDERED && self->tie > 0;
}

static ms_status fill_masses(const ms_objective *objective, ms_context *context) {
    ms_multilayer *self = objective->multilayer;
    const ms_layers *layers = self->layers;
    size_t most = (size_t)objective->nodes;
    for (int32_t s = 0; s < layers->count; s++)
        if (self->parts[s]) {
            self->layer_dimensions += self->parts[s]->rank;
            most += (size_t)self->parts[s]->rank * (size_t)self->parts[s]->nodes;
        }
    int32_t dimensions = self->layer_dimensions + (couples_by_mass(self) ? layers->nodes : 0);
    if (!MS_TAKE(&self->pool, self->coefficients, dimensions))
        return MS_FAIL_MEMORY(context);
    MS_TRY(ms_masses_reserve(&self->masses, objective->nodes, dimensions, most, context));
    for (int32_t d = self->layer_dimensions; d < dimensions; d++)
        self->coefficients[d] = -self->tie;
    size_t at = 0;
    for (int32_t s = 0, first = 0; s < layers->count; s++) {
        const ms_objective *part = self->parts[s];
        if (part)
            diagonalize(part, self->shares[s], self->coefficients + first);
        for (int32_t pair = layers->first[s]; pair < layers->first[s + 1]; pair++) {
            for (int r = 0; part && r < part->rank; r++) {
                double amount = diagonal_mass(part, pair - layers->first[s], r);
                if (amount != 0)
                    self->masses.entries[at++] = (ms_mass){first + r, amount};
            }
            if (couples_by_mass(self) && objective->graph->live[pair])
                self->masses.entries[at++] =
                    (ms_mass){self->layer_dimensions + layers->node[pair], 1};
            self->masses.start[pair + 1] = at;
        }
        first += part ? part->rank : 0;
    }
    ms_masses_index(&self->masses);
    return MS_OK;
}

ms_status ms_multilayer_build(ms_objective *objective, ms_context *context) {
    const ms_layers *layers = objective->graph->layers;
    objective->weights = objective->graph->weights;
    objective->scale = objective->negative_scale = 1;
    ms_multilayer *self = objective->multilayer = ms_allocate(1, sizeof *self);
    objective->mass = ms_allocate(0, sizeof *objective->mass);
    if (!self)
        return MS_FAIL_MEMORY(context);
    self->layers = layers;
    self->parts = ms_pool_take(&self->pool, (size_t)layers->count, sizeof(ms_objective *));
    MS_TAKE(&self->pool, self->shares, layers->count);
    if (self->pool.failed || !objective->mass)
        return MS_FAIL_MEMORY(context);
    for (int32_t s = 0; s < layers->count; s++) {
        const ms_graph *graph = layers->each[s].graph;
        self->widest_row = MS_MAX(self->widest_row, graph->info.nodes + MOST_COUPLING_ENTRIES);
        if (graph->info.edges > 0)
            MS_TRY(ms_objective_create_lean(graph, &objective->options, &self->parts[s], context));
    }
    double heaviest = share_score(objective);
    if (self->tie > MOST_COUPLING * heaviest)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "`coupling=%g` is over a million times the heaviest weight, so the weights "
                       "would be lost in rounding; far less gives all layers one partition",
                       objective->options.coupling);
    objective->heaviest = fmax(heaviest, self->tie);
    return fill_masses(objective, context);
}

void ms_row_buffer_init(ms_row_buffer *buffer, const ms_objective *objective, ms_pool *pool) {
    *buffer = (ms_row_buffer){0};
    if (objective->multilayer) {
        MS_TAKE(pool, buffer->column, objective->multilayer->widest_row);
        MS_TAKE(pool, buffer->value, objective->multilayer->widest_row);
    } else if (ms_objective_has_two_scales(objective)) {
        MS_TAKE(pool, buffer->value, objective->nodes);
    }
}

MS_VECTORIZED static void rescale_negatives(ms_row row, double factor, double *rescaled) {
#pragma omp simd
    for (int32_t k = 0; k < row.count; k++)
        rescaled[k] = row.value[k] * (row.value[k] < 0 ? factor : 1);
}

ms_row ms_rescaled_row(const ms_objective *objective, int32_t node, double *room) {
    ms_row row = ms_matrix_row(&objective->weights, node);
    rescale_negatives(row, objective->negative_scale / objective->scale, room);
    return (ms_row){row.count, row.column, room};
}

MS_VECTORIZED static void place_row(ms_row row, int32_t offset, double positive, double negative,
                                    ms_row_buffer buffer) {
#pragma omp simd
    for (int32_t k = 0; k < row.count; k++) {
        buffer.column[k] = row.column[k] + offset;
        buffer.value[k] = row.value[k] * (row.value[k] < 0 ? negative : positive);
    }
}

ms_row ms_multilayer_row(const ms_objective *objective, int32_t pair, ms_row_buffer buffer) {
    const ms_multilayer *self = objective->multilayer;
    int32_t layer = self->layers->layer[pair];
    const ms_objective *part = self->parts[layer];
    int32_t count = 0;
    if (part) {
        int32_t offset = self->layers->first[layer];
        ms_row row = ms_matrix_row(&part->weights, pair - offset);
        place_row(row, offset, self->shares[layer] * part->scale,
                  self->shares[layer] * part->negative_scale, buffer);
        count = row.count;
    }
    if (self->tie > 0 && objective->graph->live[pair]) {
        for (int k = ms_layers_adjacent(self->layers, pair, buffer.column + count); k > 0; k--)
            buffer.value[count++] = self->tie;
        /* Its mass couples a pair to itself as well, and this loop takes that back. */
        if (couples_by_mass(self)) {
            buffer.column[count] = pair;
            buffer.value[count++] = -self->tie;
        }
    }
    return (ms_row){count, buffer.column, buffer.value};
}

size_t ms_objective_entries(const ms_objective *objective) {
    const ms_multilayer *self = objective->multilayer;
    if (!self)
        return ms_matrix_offset(&objective->weights, objective->nodes);
    size_t entries = MOST_COUPLING_ENTRIES * (size_t)objective->nodes;
    for (int32_t s = 0; s < self->layers->count; s++)
        if (self->parts[s])
            entries += ms_matrix_offset(&self->parts[s]->weights, self->parts[s]->nodes);
    return entries;
}

size_t ms_objective_bytes(const ms_objective *objective) {
    size_t layered = objective->multilayer ? ms_objective_entries(objective) : 0;
    return ms_matrix_bytes(&objective->weights) + layered * (sizeof(double) + sizeof(int32_t));
}
