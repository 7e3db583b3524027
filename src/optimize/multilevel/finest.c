/* Building the finest quotient from the objective. */
#include <math.h>
#include <stdatomic.h>

#include "base/context.h"
#include "optimize/multilevel/quotient.h"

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
    model.above = objective->scale / model.unit;
    model.below = objective->negative_scale / model.unit;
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

MS_INLINE float scaled_weight(double value, double above, double below) {
    return ms_whole_weight(value * (value < 0 ? below : above));
}

static const double *lent_values(const ms_quotient *quotient, int32_t node) {
    return ms_matrix_row(&quotient->lender->weights, quotient->origin[node]).value;
}

/* Writes the weights, or else adds them to sums. Between isolated nodes they lie in sequence. */
MS_INLINE void convert_row(const ms_quotient *quotient, int32_t node, float *weights, double factor,
                           double *sums, bool adds) {
    const double *row = lent_values(quotient, node);
    double above = quotient->model.above, below = quotient->model.below;
    for (int32_t first = 0, end = 0; first < quotient->size; first = end) {
        end = quotient->run_end[first];
        const double *values = row + (quotient->origin[first] - first);
#pragma omp simd
        for (int32_t k = first; k < end; k++) {
            float weight = scaled_weight(values[k], above, below);
            if (adds)
                sums[k] += factor * weight;
            else
                weights[k] = weight;
        }
    }
}

MS_VECTORIZED static void write_lent_row(const ms_quotient *quotient, int32_t node,
                                         float *weights) {
    convert_row(quotient, node, weights, 0, NULL, false);
}

MS_VECTORIZED static void sum_lent_row(const ms_quotient *quotient, int32_t node, double factor,
                                       double *sums) {
    convert_row(quotient, node, NULL, factor, sums, true);
}

void ms_lent_row(const ms_quotient *quotient, int32_t node, float *weights) {
    write_lent_row(quotient, node, weights);
    weights[node] = 0;
}

void ms_add_lent_row(const ms_quotient *quotient, int32_t node, double factor, double *sums) {
    double own = sums[node];
    sum_lent_row(quotient, node, factor, sums);
    sums[node] = own;
}

static float lent_entry(const ms_quotient *quotient, int32_t node, int32_t other) {
    /* A lookup, since outside a vector loop the choice by sign would be a branch. */
    const double factors[] = {quotient->model.above, quotient->model.below};
    double value = lent_values(quotient, node)[quotient->origin[other]];
    return ms_whole_weight(value * factors[value < 0]);
}

float ms_lent_weight(const ms_quotient *quotient, int32_t node, int32_t other) {
    return other == node ? 0 : lent_entry(quotient, node, other);
}

static ms_status list_origins(ms_quotient *quotient, ms_context *context) {
    const ms_objective *lender = quotient->lender;
    int32_t *origin = MS_TAKE(&quotient->pool, quotient->origin, quotient->size);
    int32_t *run_end = MS_TAKE(&quotient->pool, quotient->run_end, quotient->size);
    if (quotient->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0, next = 0; i < lender->nodes; i++)
        if (lender->graph->live[i])
            origin[next++] = i;
    for (int32_t k = quotient->size - 1; k >= 0; k--) {
        bool goes_on = k + 1 < quotient->size && origin[k + 1] == origin[k] + 1;
        run_end[k] = goes_on ? run_end[k + 1] : k + 1;
    }
    return MS_OK;
}

typedef struct copier {
    ms_quotient *quotient;
    const ms_search *search;
    int32_t *place; /* of each connected node, in the quotient */
    int64_t jobs;
    bool borrows;              /* the matrix's own columns */
    atomic_int_fast64_t loops; /* their weight */
} copier;

/* Leaves the length of each sparse row where the next will start. */
static ms_status measure_rows(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    (void)context;
    const copier *self = data;
    const ms_objective *objective = self->search->objective;
    ms_span nodes = ms_span_share(objective->nodes, index, self->jobs);
    for (int32_t i = nodes.begin; i < nodes.end; i++) {
        ms_row row = ms_matrix_row(&objective->weights, i);
        int32_t others = 0;
#pragma omp simd reduction(+ : others)
        for (int32_t k = 0; k < row.count; k++)
            others += row.column[k] != i;
        if (objective->graph->live[i])
            self->quotient->start[self->place[i] + 1] = (size_t)others;
    }
    return MS_OK;
}

/* Returns the weight of the node's loop. */
MS_VECTORIZED static float copy_row(const copier *self, int32_t node) {
    const ms_objective *objective = self->search->objective;
    const ms_quotient *quotient = self->quotient;
    const int32_t *place = self->place;
    ms_row row = ms_matrix_row(&objective->weights, node);
    bool renumbered = quotient->size < objective->nodes;
    double above = quotient->model.above, below = quotient->model.below;
    float *weights = quotient->weight + quotient->start[place[node]];
    float loop = 0;
    if (self->borrows || (quotient->dense && row.count == quotient->size && !renumbered)) {
#pragma omp simd
        for (int32_t k = 0; k < row.count; k++)
            weights[k] = scaled_weight(row.value[k], above, below);
    } else if (quotient->dense) {
        memset(weights, 0, (size_t)quotient->size * sizeof *weights);
        for (int32_t k = 0; k < row.count; k++)
            if (row.value[k] != 0)
                weights[place[row.column[k]]] = scaled_weight(row.value[k], above, below);
    } else {
        int32_t *columns = quotient->column + quotient->start[place[node]];
        for (int32_t k = 0; k < row.count; k++) {
            float weight = scaled_weight(row.value[k], above, below);
            if (row.column[k] == node) {
                loop = weight;
                continue;
            }
            *columns++ = renumbered ? place[row.column[k]] : row.column[k];
            *weights++ = weight;
        }
    }
    if (quotient->dense) {
        loop = weights[place[node]];
        weights[place[node]] = 0;
    }
    return loop;
}

static ms_status copy_nodes(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    copier *self = data;
    const ms_objective *objective = self->search->objective;
    const int32_t *pins = self->search->options.pins;
    ms_quotient *quotient = self->quotient;
    ms_span nodes = ms_span_share(objective->nodes, index, self->jobs);
    int64_t loops = 0;
    for (int32_t i = nodes.begin; i < nodes.end; i++) {
        if (!objective->graph->live[i])
            continue;
        int32_t own = self->place[i];
        MS_TRY(ms_check_cancelled_at(own, context));
        loops += (int64_t)(quotient->lender ? lent_entry(quotient, own, own) : copy_row(self, i));
        for (int r = 0; r < objective->rank; r++)
            quotient->mass[(size_t)own * (size_t)objective->rank + (size_t)r] =
                (float)ms_objective_mass(objective, i)[r];
        quotient->members[own] = 1;
        quotient->pin[own] = pins ? pins[i] : -1;
    }
    atomic_fetch_add(&self->loops, loops);
    return MS_OK;
}

/* Without isolated nodes or loops, each edge is stored twice, and no column needs to change. */
static bool has_plain_rows(const ms_objective *objective) {
    const ms_graph_info *graph = &objective->graph->info;
    return !graph->directed && graph->isolated == 0 &&
           ms_matrix_offset(&objective->weights, objective->nodes) == 2 * (size_t)graph->edges;
}

static ms_status copy_graph(copier *self, ms_context *context) {
    const ms_objective *objective = self->search->objective;
    const ms_matrix *weights = &objective->weights;
    ms_quotient *quotient = self->quotient;
    int32_t size = self->search->live;
    size_t entries = ms_matrix_offset(weights, weights->size);
    bool dense = ms_matrix_is_dense(weights) || ms_quotient_needs_whole_rows(quotient, size);
    quotient->lender = objective->lean && ms_matrix_is_dense(weights) ? objective : NULL;
    MS_TRY(ms_quotient_reserve(quotient, size, dense, entries, context));
    if (quotient->lender)
        MS_TRY(list_origins(quotient, context));
    for (int32_t i = 0, next = 0; i < objective->nodes; next += objective->graph->live[i++])
        self->place[i] = next;
    self->jobs = entries < MS_LARGE_WORK ? 1 : (int64_t)(entries / MS_JOB_WORK);
    self->borrows = !dense && has_plain_rows(objective);
    if (self->borrows) {
        ms_quotient_borrow_columns(quotient, weights->column);
        memcpy(quotient->start, weights->start, ((size_t)size + 1) * sizeof *quotient->start);
    } else if (!dense) {
        MS_TRY(ms_sweep_in_jobs(measure_rows, self, self->jobs, context));
        for (int32_t i = 0; i < size; i++)
            quotient->start[i + 1] += quotient->start[i];
    }
    MS_TRY(ms_sweep_in_jobs(copy_nodes, self, self->jobs, context));
    quotient->inside = (double)atomic_load(&self->loops);
    return MS_OK;
}

ms_status ms_quotient_from_search(ms_quotient *quotient, const ms_search *search,
                                  ms_context *context) {
    quotient->model = model_of(search);
    quotient->inside = 0;
    if (search->objective->multilayer)
        return ms_quotient_stack_layers(quotient, search, context);
    copier self = {.quotient = quotient, .search = search};
    ms_pool pool = {0};
    ms_status status = MS_TAKE(&pool, self.place, search->objective->nodes)
                           ? copy_graph(&self, context)
                           : MS_FAIL_MEMORY(context);
    ms_pool_release(&pool);
    return status;
}
