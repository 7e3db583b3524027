#include "optimize/level.h"

#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"

void ms_level_release(ms_level *level) {
    free(level->column);
    free(level->weight);
    ms_pool_release(&level->pool);
    *level = (ms_level){0};
}

ms_status ms_level_reserve(ms_level *level, int32_t size, bool dense, size_t arcs,
                           ms_context *context) {
    size_t nodes = (size_t)size;
    if (size > level->node_room) {
        ms_pool_release(&level->pool);
        MS_TAKE(&level->pool, level->start, nodes + 1);
        MS_TAKE(&level->pool, level->mass, nodes * (size_t)level->model.rank);
        MS_TAKE(&level->pool, level->members, nodes);
        MS_TAKE(&level->pool, level->pin, nodes);
        level->node_room = level->pool.failed ? 0 : size;
    }
    /* One more than needed lets a row be written before it is known to be kept. */
    if (level->pool.failed ||
        !MS_RESERVE(level->column, level->column_room, (dense ? nodes : arcs) + 1) ||
        !MS_RESERVE(level->weight, level->weight_room, (dense ? nodes * nodes : arcs) + 1))
        return MS_FAIL_MEMORY(context);
    level->size = size;
    level->dense = dense;
    level->start[0] = 0;
    for (int32_t i = 0; dense && i < size; i++) {
        level->column[i] = i;
        level->start[i + 1] = level->start[i] + nodes;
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
    return model;
}

static float whole(double weight) {
    return truncf((float)weight);
}

/* `place` numbers the connected nodes. */
MS_VECTORIZED static void copy_row(ms_level *level, const ms_objective *objective, int32_t node,
                                   const int32_t *place) {
    ms_row row = ms_matrix_row(&objective->weights, node);
    int32_t own = place[node];
    bool renumbered = level->size < objective->nodes;
    double scale = objective->scale / level->model.unit;
    size_t at = level->start[own];
    if (level->dense) {
        float *weights = level->weight + at;
        if (row.count == level->size && !renumbered) {
#pragma omp simd
            for (int32_t k = 0; k < row.count; k++)
                weights[k] = whole(row.value[k] * scale);
        } else {
            memset(weights, 0, (size_t)level->size * sizeof *weights);
            for (int32_t k = 0; k < row.count; k++)
                if (row.value[k] != 0)
                    weights[place[row.column[k]]] = whole(row.value[k] * scale);
        }
        level->inside += weights[own];
        weights[own] = 0;
        return;
    }
    for (int32_t k = 0; k < row.count; k++) {
        int32_t other = row.column[k];
        level->column[at] = renumbered ? place[other] : other;
        level->weight[at] = whole(row.value[k] * scale);
        if (other == node)
            level->inside += level->weight[at];
        else
            at++;
    }
    level->start[own + 1] = at;
}

ms_status ms_level_from_search(ms_level *level, const ms_search *search, ms_context *context) {
    const ms_objective *objective = search->objective;
    const ms_matrix *weights = &objective->weights;
    level->model = model_of(search);
    level->inside = 0;
    bool dense = ms_matrix_is_dense(weights) || ms_level_needs_whole_rows(level, search->live);
    MS_TRY(ms_level_reserve(level, search->live, dense, ms_matrix_offset(weights, weights->size),
                            context));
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
        copy_row(level, objective, i, place);
        for (int r = 0; r < objective->rank; r++)
            level->mass[(size_t)place[i] * (size_t)objective->rank + (size_t)r] =
                (float)ms_objective_mass(objective, i)[r];
        level->members[place[i]] = 1;
        level->pin[place[i]] = search->options.pins ? search->options.pins[i] : -1;
    }
    free(place);
    return status;
}

void ms_level_import(const ms_search *search, const int32_t *graph_labels, int32_t *labels) {
    for (int32_t i = 0; i < search->objective->nodes; i++)
        if (search->objective->graph->live[i])
            *labels++ = graph_labels[i];
}

void ms_level_publish(ms_search *search, const int32_t *labels) {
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

void ms_level_add_row(const ms_level *level, int32_t node, double factor, double *sums) {
    add_floats(sums, factor, ms_level_arcs(level, node).weight, level->size);
}

ms_level ms_level_at_resolution(const ms_level *level, double factor) {
    ms_level scaled = *level;
    for (int r = 0; r < level->model.rank; r++)
        for (int s = 0; s < level->model.rank; s++)
            scaled.model.coupling[r][s] *= factor;
    return scaled;
}

void ms_level_separate(const ms_level *level, int32_t *labels) {
    int32_t next = 0;
    for (int32_t i = 0; i < level->size; i++)
        next = MS_MAX(next, level->pin[i] + 1);
    for (int32_t i = 0; i < level->size; i++)
        labels[i] = level->pin[i] >= 0 ? level->pin[i] : next++;
}

int32_t ms_compact(int32_t *labels, int32_t count, int32_t limit, int32_t *scratch) {
    memset(scratch, -1, (size_t)limit * sizeof *scratch);
    int32_t used = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t known = scratch[labels[i]];
        labels[i] = scratch[labels[i]] = ms_choose(known < 0, used, known);
        used += known < 0;
    }
    return used;
}
