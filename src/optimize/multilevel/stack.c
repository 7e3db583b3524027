/* The finest quotient of a layered graph. */
#include "base/context.h"
#include "graph/layers.h"
#include "optimize/multilevel/quotient.h"

/* The layer's connected pairs are the quotient's nodes from `first` up to `end`. */
typedef struct block {
    int32_t first, end;
} block;

typedef struct stacker {
    const ms_objective *objective;
    ms_quotient *quotient;
    int32_t *place; /* of each pair among the connected ones, and then their number */
    int32_t *pairs; /* the connected ones */
    ms_row_buffer buffer;
    size_t columns; /* how many are written */
} stacker;

/* The row of a dense layer, with no arcs beyond it, needs no columns of its own. */
static bool is_whole_block(const ms_multilayer *terms, int32_t layer) {
    const ms_objective *part = terms->parts[layer];
    return part && ms_matrix_is_dense(&part->weights) &&
           (terms->layers->layering == MS_LAYERS_UNORDERED || terms->tie == 0);
}

static void copy_whole_row(stacker *self, int32_t node, ms_row row, block span) {
    ms_quotient *quotient = self->quotient;
    float *weights = quotient->weight + quotient->start[node];
    double scale = 1 / quotient->model.unit;
    memset(weights, 0, (size_t)(span.end - span.first) * sizeof *weights);
    for (int32_t k = 0; k < row.count; k++) {
        float weight = ms_whole_weight(row.value[k] * scale);
        int32_t other = self->place[row.column[k]];
        if (weight != 0 && other != node)
            weights[other - span.first] = weight;
        else
            quotient->inside += weight;
    }
    quotient->start[node + 1] = quotient->start[node] + (size_t)(span.end - span.first);
    quotient->first_column[node] = (size_t)span.first;
}

static void copy_arcs(stacker *self, int32_t node, ms_row row) {
    ms_quotient *quotient = self->quotient;
    double scale = 1 / quotient->model.unit;
    size_t at = quotient->start[node];
    quotient->first_column[node] = self->columns;
    for (int32_t k = 0; k < row.count; k++) {
        float weight = ms_whole_weight(row.value[k] * scale);
        int32_t other = self->place[row.column[k]];
        if (weight != 0 && other != node) {
            quotient->column[self->columns++] = other;
            quotient->weight[at++] = weight;
        } else {
            quotient->inside += weight;
        }
    }
    quotient->start[node + 1] = at;
}

static ms_status copy_rows(stacker *self, ms_context *context) {
    const ms_multilayer *terms = self->objective->multilayer;
    ms_quotient *quotient = self->quotient;
    /* Whole rows share these columns. */
    for (int32_t node = 0; node < quotient->size; node++)
        quotient->column[self->columns++] = node;
    for (int32_t node = 0; node < quotient->size; node++) {
        MS_TRY(ms_check_cancelled_at(node, context));
        int32_t layer = terms->layers->layer[self->pairs[node]];
        const int32_t *first = terms->layers->first + layer;
        ms_row row = ms_multilayer_row(self->objective, self->pairs[node], self->buffer);
        if (quotient->dense)
            copy_whole_row(self, node, row, (block){0, quotient->size});
        else if (is_whole_block(terms, layer))
            copy_whole_row(self, node, row, (block){self->place[first[0]], self->place[first[1]]});
        else
            copy_arcs(self, node, row);
    }
    return MS_OK;
}

static ms_status list_pairs(const stacker *self, ms_context *context) {
    const ms_layers *layers = self->objective->graph->layers;
    ms_quotient *quotient = self->quotient;
    ms_pairs *pairs = MS_TAKE(&quotient->pool, quotient->pairs, 1);
    if (!pairs || !MS_TAKE(&quotient->pool, pairs->first, (size_t)layers->count + 1) ||
        !MS_TAKE(&quotient->pool, pairs->previous, quotient->size) ||
        !MS_TAKE(&quotient->pool, pairs->earliest, quotient->size))
        return MS_FAIL_MEMORY(context);
    for (int32_t s = 0; s <= layers->count; s++)
        pairs->first[s] = self->place[layers->first[s]];
    for (int32_t common = 0; common < layers->nodes; common++) {
        int32_t earliest = -1;
        for (int32_t k = layers->first_copy[common]; k < layers->first_copy[common + 1]; k++) {
            int32_t pair = layers->copies[k], node = self->place[pair], adjacent[2];
            if (!self->objective->graph->live[pair])
                continue;
            bool follows = ms_layers_adjacent(layers, pair, adjacent) > 0 && adjacent[0] < pair;
            pairs->previous[node] = follows ? self->place[adjacent[0]] : -1;
            pairs->earliest[node] = earliest = earliest < 0 ? node : earliest;
        }
    }
    return MS_OK;
}

static ms_status stack(stacker *self, const ms_search *search, ms_context *context) {
    const ms_objective *objective = self->objective;
    ms_quotient *quotient = self->quotient;
    MS_TRY(ms_quotient_reserve(quotient, search->live,
                               ms_quotient_needs_whole_rows(quotient, search->live),
                               ms_objective_entries(objective) + (size_t)search->live, context));
    if (!MS_TAKE(&quotient->pool, quotient->first_column, search->live))
        return MS_FAIL_MEMORY(context);
    int32_t node = 0;
    for (int32_t pair = 0; pair < objective->nodes; pair++) {
        if (objective->graph->live[pair]) {
            quotient->members[node] = 1;
            quotient->pin[node] = search->options.pins ? search->options.pins[pair] : -1;
            self->pairs[node++] = pair;
        }
        self->place[pair + 1] = node;
    }
    ms_masses *masses = &quotient->sparse;
    MS_TRY(ms_masses_select(&objective->multilayer->masses, self->pairs, node, masses, context));
    /* With the digits of a float, sums of masses are exact. */
    for (size_t k = 0; k < ms_masses_count(masses); k++)
        masses->entries[k].amount = (float)masses->entries[k].amount;
    if (objective->multilayer->tie > 0)
        MS_TRY(list_pairs(self, context));
    return copy_rows(self, context);
}

ms_status ms_quotient_stack_layers(ms_quotient *quotient, const ms_search *search,
                                   ms_context *context) {
    stacker self = {.objective = search->objective, .quotient = quotient};
    ms_pool pool = {0};
    MS_TAKE(&pool, self.place, (size_t)self.objective->nodes + 1);
    MS_TAKE(&pool, self.pairs, search->live);
    ms_row_buffer_init(&self.buffer, self.objective, &pool);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : stack(&self, search, context);
    ms_pool_release(&pool);
    return status;
}
