#include "optimize/multilevel/quotient.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"

void ms_quotient_release(ms_quotient *quotient) {
    free(quotient->column);
    free(quotient->weight);
    ms_pool_release(&quotient->sparse.pool);
    ms_pool_release(&quotient->pool);
    *quotient = (ms_quotient){0};
}

ms_status ms_quotient_reserve(ms_quotient *quotient, int32_t size, bool dense, size_t arcs,
                              ms_context *context) {
    size_t nodes = (size_t)size;
    if (size > quotient->node_room) {
        ms_pool_release(&quotient->pool);
        MS_TAKE(&quotient->pool, quotient->start, nodes + 1);
        MS_TAKE(&quotient->pool, quotient->mass, nodes * (size_t)quotient->model.rank);
        MS_TAKE(&quotient->pool, quotient->members, nodes);
        MS_TAKE(&quotient->pool, quotient->pin, nodes);
        quotient->node_room = quotient->pool.failed ? 0 : size;
    }
    /* One more than needed lets a row be written before it is known to be kept. */
    if (quotient->pool.failed ||
        !MS_RESERVE(quotient->column, quotient->column_room, (dense ? nodes : arcs) + 1) ||
        !MS_RESERVE(quotient->weight, quotient->weight_room, (dense ? nodes * nodes : arcs) + 1))
        return MS_FAIL_MEMORY(context);
    quotient->size = size;
    quotient->dense = dense;
    quotient->first_column = quotient->start;
    quotient->start[0] = 0;
    for (int32_t i = 0; dense && i < size; i++) {
        quotient->column[i] = i;
        quotient->start[i + 1] = quotient->start[i] + nodes;
    }
    return MS_OK;
}

static ms_model model_of(const ms_search *search) {
    const ms_objective *objective = search->objective;
    const ms_graph_info *graph = &objective->graph->info;
    /* The heaviest edge becomes a power of two, which keeps an unweighted graph exact. No sum
     * reaches 2^61. */
    int exponent = 0;
    double fraction = frexp(objective->heaviest, &exponent);
    ms_model model = {.rank = objective->rank,
                      .unit = ldexp(fraction, -58),
                      .repels = graph->is_signed,
                      .pinned = search->options.pins != NULL,
                      .max_clusters = search->options.max_clusters,
                      .min_size = search->options.min_size};
    model.attracts = model.max_clusters < search->live || model.min_size > 1;
    model.edge = 0.5 / (double)graph->edges / model.unit;
    for (int r = 0; r < model.rank; r++)
        for (int s = 0; s < model.rank; s++) {
            /* Rounded like the weights, so that ties fall alike however the graph is scaled. */
            double coupling = objective->coupling[r][s] / model.unit;
            model.coupling[r][s] = (float)coupling;
            model.attracts |= coupling < 0;
        }
    if (objective->multilayer) {
        model.terms = objective->multilayer;
        model.resolution = 1;
        model.per_unit = 1 / model.unit;
        model.attracts |= graph->is_signed && objective->options.quality == MS_QUALITY_MODULARITY;
    }
    return model;
}

/* `place` numbers the connected nodes. */
MS_VECTORIZED static void copy_row(ms_quotient *quotient, const ms_objective *objective,
                                   int32_t node, const int32_t *place) {
    ms_row row = ms_matrix_row(&objective->weights, node);
    int32_t own = place[node];
    bool renumbered = quotient->size < objective->nodes;
    double scale = objective->scale / quotient->model.unit;
    size_t at = quotient->start[own];
    if (quotient->dense) {
        float *weights = quotient->weight + at;
        if (row.count == quotient->size && !renumbered) {
#pragma omp simd
            for (int32_t k = 0; k < row.count; k++)
                weights[k] = ms_whole_weight(row.value[k] * scale);
        } else {
            memset(weights, 0, (size_t)quotient->size * sizeof *weights);
            for (int32_t k = 0; k < row.count; k++)
                if (row.value[k] != 0)
                    weights[place[row.column[k]]] = ms_whole_weight(row.value[k] * scale);
        }
        quotient->inside += weights[own];
        weights[own] = 0;
        return;
    }
    for (int32_t k = 0; k < row.count; k++) {
        int32_t other = row.column[k];
        quotient->column[at] = renumbered ? place[other] : other;
        quotient->weight[at] = ms_whole_weight(row.value[k] * scale);
        if (other == node)
            quotient->inside += quotient->weight[at];
        else
            at++;
    }
    quotient->start[own + 1] = at;
}

ms_status ms_quotient_from_search(ms_quotient *quotient, const ms_search *search,
                                  ms_context *context) {
    const ms_objective *objective = search->objective;
    const ms_matrix *weights = &objective->weights;
    quotient->model = model_of(search);
    quotient->inside = 0;
    if (objective->multilayer)
        return ms_quotient_stack_layers(quotient, search, context);
    bool dense =
        ms_matrix_is_dense(weights) || ms_quotient_needs_whole_rows(quotient, search->live);
    MS_TRY(ms_quotient_reserve(quotient, search->live, dense,
                               ms_matrix_offset(weights, weights->size), context));
    int32_t *place = ms_allocate((size_t)objective->nodes, sizeof *place);
    if (!place)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0, next = 0; i < objective->nodes; next += objective->graph->live[i++])
        place[i] = next;
    ms_status status = MS_OK;
    for (int32_t i = 0; status == MS_OK && i < objective->nodes; i++) {
        if (!objective->graph->live[i])
            continue;
        status = ms_check_cancelled_at(place[i], context);
        copy_row(quotient, objective, i, place);
        for (int r = 0; r < objective->rank; r++)
            quotient->mass[(size_t)place[i] * (size_t)objective->rank + (size_t)r] =
                (float)ms_objective_mass(objective, i)[r];
        quotient->members[place[i]] = 1;
        quotient->pin[place[i]] = search->options.pins ? search->options.pins[i] : -1;
    }
    free(place);
    return status;
}

void ms_quotient_import(const ms_search *search, const int32_t *graph_labels, int32_t *labels) {
    for (int32_t i = 0; i < search->objective->nodes; i++)
        if (search->objective->graph->live[i])
            *labels++ = graph_labels[i];
}

void ms_quotient_publish(ms_search *search, const int32_t *labels) {
    if (search->live == search->objective->nodes) {
        ms_search_assign_all(search, labels);
        return;
    }
    const bool *live = search->objective->graph->live;
    int32_t *current = search->labels;
    int32_t difference = 0;
    for (int32_t i = 0, nodes = search->objective->nodes; i < nodes; i++)
        if (live[i]) {
            difference |= current[i] ^ *labels;
            current[i] = *labels++;
        }
    search->step.changed |= difference != 0;
    search->all_stale = true;
}

MS_VECTORIZED static void add_floats(double *sums, double factor, const float *values,
                                     int32_t count) {
#pragma omp simd
    for (int32_t k = 0; k < count; k++)
        sums[k] += factor * values[k];
}

void ms_quotient_add_row(const ms_quotient *quotient, int32_t node, double factor, double *sums) {
    add_floats(sums, factor, ms_quotient_row(quotient, node).weight, quotient->size);
}

double ms_quotient_null(const ms_quotient *quotient, int32_t left, int32_t right) {
    int rank = quotient->model.rank;
    if (rank != MS_SPARSE) {
        double pull[MS_MAX_NULL_RANK] = {0};
        ms_quotient_pull(quotient, ms_quotient_mass(quotient, left, rank), rank, pull);
        return ms_null_term(pull, ms_quotient_mass(quotient, right, rank), rank);
    }
    ms_mass_list one = ms_masses_of(&quotient->sparse, left);
    ms_mass_list other = ms_masses_of(&quotient->sparse, right);
    double null = 0;
    for (; ms_masses_meet(&one, &other); one.begin++, other.begin++)
        null += ms_quotient_coefficient(quotient, one.begin->dimension) * one.begin->amount *
                other.begin->amount;
    return null;
}

ms_quotient ms_quotient_at_resolution(const ms_quotient *quotient, double factor) {
    ms_quotient scaled = *quotient;
    scaled.model.resolution *= factor;
    for (int r = 0; r < quotient->model.rank; r++)
        for (int s = 0; s < quotient->model.rank; s++)
            scaled.model.coupling[r][s] *= factor;
    return scaled;
}

void ms_quotient_separate(const ms_quotient *quotient, int32_t *labels) {
    int32_t next = 0;
    for (int32_t i = 0; i < quotient->size; i++)
        next = MS_MAX(next, quotient->pin[i] + 1);
    for (int32_t i = 0; i < quotient->size; i++)
        labels[i] = quotient->pin[i] >= 0 ? quotient->pin[i] : next++;
}

void ms_quotient_shuffle(const ms_quotient *quotient, ms_random *random, int32_t *order) {
    /* Runs keep reads of the rows in sequence, which matters once they outgrow the cache. */
    enum { ENOUGH_RUNS = 512, LONGEST_RUN = 64 };
    int32_t size = quotient->size;
    int32_t run = MS_MIN(size / ENOUGH_RUNS + 1, LONGEST_RUN);
    int32_t runs = (size - 1) / run + 1;
    /* The runs' first nodes wait at the end, where each is read before the order reaches it. */
    int32_t *firsts = order + size - runs;
    for (int32_t k = 0; k < runs; k++)
        firsts[k] = k * run;
    ms_random_shuffle(random, firsts, runs);
    for (int32_t k = 0; run > 1 && k < runs; k++) {
        int32_t first = firsts[k];
        int32_t count = MS_MIN(run, size - first);
        int32_t turn = ms_random_below(random, count);
        for (int32_t i = 0; i < count; i++)
            *order++ = first + (i + turn < count ? i + turn : i + turn - count);
    }
}

int32_t ms_compact(int32_t *labels, int32_t count, int32_t limit, int32_t *numbers) {
    memset(numbers, -1, (size_t)limit * sizeof *numbers);
    int32_t used = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t known = numbers[labels[i]];
        labels[i] = numbers[labels[i]] = ms_choose(known < 0, used, known);
        used += known < 0;
    }
    return used;
}
