/* Weights dealt out afresh, keeping each node's positive and negative strength nearly. They are
 * shuffled among pairs whose ends lead one to expect about the same weight, and then swapped within
 * those bands wherever that brings the strengths closer. */
#include <float.h>
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/edges.h"
#include "evidence/null.h"
#include "graph/assemble.h"
#include "points/vectors.h"

enum { LEAST_BAND = 16, MOST_BAND = 256 };

typedef struct strength {
    double positive, negative;
} strength;

typedef struct fit {
    ms_edge_list list; /* by rising expected weight */
    double scale;
    int32_t heads; /* what to add to a node's number for the strength into it */
    size_t ends;
    strength *target;
    int32_t bands, *band_start;
    int sweeps;
} fit;

static inline strength parts_of(const fit *model, double weight) {
    double scaled = weight * model->scale;
    double positive = (scaled + fabs(scaled)) / 2;
    return (strength){positive, positive - scaled};
}

static inline void add_to_ends(const fit *model, strength *sums, const ms_edge *edge,
                               strength amount) {
    sums[edge->from].positive += amount.positive;
    sums[edge->from].negative += amount.negative;
    sums[model->heads + edge->to].positive += amount.positive;
    sums[model->heads + edge->to].negative += amount.negative;
}

static inline void swap_weights(ms_edge *left, ms_edge *right) {
    double weight = left->weight;
    left->weight = right->weight;
    right->weight = weight;
}

/* Swaps two weights if that lowers the sum of the squared excess strengths. */
static inline void try_swap(const fit *model, strength *excess, ms_edge *left, ms_edge *right) {
    strength out = parts_of(model, left->weight);
    strength in = parts_of(model, right->weight);
    strength change = {in.positive - out.positive, in.negative - out.negative};
    const strength *ends[] = {&excess[left->from], &excess[model->heads + left->to],
                              &excess[right->from], &excess[model->heads + right->to]};
    double positive = ends[0]->positive + ends[1]->positive - ends[2]->positive - ends[3]->positive;
    double negative = ends[0]->negative + ends[1]->negative - ends[2]->negative - ends[3]->negative;
    if (change.positive * (positive + 2 * change.positive) +
            change.negative * (negative + 2 * change.negative) >=
        0)
        return;
    add_to_ends(model, excess, left, change);
    add_to_ends(model, excess, right, (strength){-change.positive, -change.negative});
    swap_weights(left, right);
}

/* Shuffles every band, or with `excess` polishes it. The first bands to be polished take most of
 * the corrections, so they must not be neighbours: those would form a cluster. */
static void sweep(const fit *model, ms_edge *edges, strength *excess, int32_t *order,
                  ms_random *shared) {
    ms_random_shuffle(shared, order, model->bands);
    ms_random random = *shared;
    for (const int32_t *band = order; band < order + model->bands; band++) {
        ms_edge *first = edges + model->band_start[*band];
        int32_t count = model->band_start[*band + 1] - model->band_start[*band];
        for (int32_t k = 0; k < count; k++)
            if (excess)
                try_swap(model, excess, first + k, first + ms_random_below(&random, count));
            else
                swap_weights(first + k, first + ms_random_below(&random, k + 1));
    }
    *shared = random;
}

static ms_status draw(const ms_subject *subject, const void *fitted, ms_random *random,
                      ms_pool *scratch, ms_graph **graph, ms_context *context) {
    const fit *model = fitted;
    ms_edge_list list = ms_edge_list_copy(&model->list, scratch);
    strength *excess = MS_TAKE(scratch, excess, model->ends);
    int32_t *order = MS_TAKE(scratch, order, model->bands);
    if (scratch->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t band = 0; band < model->bands; band++)
        order[band] = band;
    sweep(model, list.edges, NULL, order, random);
    for (size_t end = 0; end < model->ends; end++)
        excess[end] = (strength){-model->target[end].positive, -model->target[end].negative};
    for (size_t k = 0; k < list.count; k++)
        add_to_ends(model, excess, &list.edges[k], parts_of(model, list.edges[k].weight));
    for (int done = 0; done < model->sweeps; done++) {
        MS_TRY(ms_check_cancelled(context));
        sweep(model, list.edges, excess, order, random);
    }
    return ms_edge_list_graph(&list, subject->graph, graph, context);
}

/* Bits that order as the value does. */
static uint64_t rank_key(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static strength product_of_ends(const fit *model, const ms_edge *edge) {
    strength from = model->target[edge->from];
    strength to = model->target[model->heads + edge->to];
    return (strength){from.positive * to.positive, from.negative * to.negative};
}

/* The factors that make the products of the strengths add up to the weights. */
static strength weight_per_product(const fit *model) {
    strength weights = {0};
    strength products = {DBL_MIN, DBL_MIN};
    for (size_t k = 0; k < model->list.count; k++) {
        strength weight = parts_of(model, model->list.edges[k].weight);
        strength product = product_of_ends(model, &model->list.edges[k]);
        weights =
            (strength){weights.positive + weight.positive, weights.negative + weight.negative};
        products =
            (strength){products.positive + product.positive, products.negative + product.negative};
    }
    return (strength){weights.positive / products.positive, weights.negative / products.negative};
}

static double expected_weight(const fit *model, strength factors, const ms_edge *edge) {
    strength product = product_of_ends(model, edge);
    return product.positive * factors.positive - product.negative * factors.negative;
}

static ms_status sort_by_expectation(fit *model, strength factors, ms_pool *scratch,
                                     ms_context *context) {
    size_t count = model->list.count;
    ms_edge *shuffled = MS_TAKE(scratch, shuffled, count);
    uint64_t *keys = MS_TAKE(scratch, keys, count);
    if (scratch->failed)
        return MS_FAIL_MEMORY(context);
    /* Ties go in a random order, since the order of the nodes may follow their clusters. */
    ms_random random = ms_random_seeded(0, 0);
    for (size_t k = 0; k < count; k++) {
        int32_t other = ms_random_below(&random, (int32_t)k + 1);
        shuffled[k] = shuffled[other];
        shuffled[other] = model->list.edges[k];
    }
    for (size_t k = 0; k < count; k++)
        keys[k] = rank_key((float)expected_weight(model, factors, &shuffled[k])) << 31 | k;
    MS_TRY(ms_sort_keys(keys, NULL, count, 63, context));
    for (size_t k = 0; k < count; k++)
        model->list.edges[k] = shuffled[keys[k] & INT32_MAX];
    return MS_OK;
}

/* A band ends before its expected weights differ by much of what the real ones do. Otherwise
 * shuffling would add noise, and noise raises modularity. */
static void cut_bands(fit *model, strength factors) {
    int32_t count = (int32_t)model->list.count;
    for (int32_t k = 0; k < count; model->band_start[++model->bands] = k) {
        double lowest = expected_weight(model, factors, &model->list.edges[k]);
        double errors = 0;
        for (int32_t size = 0; k < count && size < MOST_BAND; size++, k++) {
            double expected = expected_weight(model, factors, &model->list.edges[k]);
            if (size >= LEAST_BAND && expected - lowest > errors / size / 2)
                break;
            errors += fabs(model->list.edges[k].weight * model->scale - expected);
        }
    }
}

static ms_status fit_strengths(const ms_subject *subject, ms_pool *pool, const void **fitted,
                               ms_context *context) {
    const ms_graph *graph = subject->graph;
    const ms_matrix *weights = &graph->weights;
    fit *model = MS_TAKE(pool, model, 1);
    if (!model)
        return MS_FAIL_MEMORY(context);
    model->heads = graph->info.directed ? graph->info.nodes : 0;
    model->ends = (size_t)graph->info.nodes + (size_t)model->heads;
    if (!MS_TAKE(pool, model->target, model->ends))
        return MS_FAIL_MEMORY(context);
    bool zeros = ms_edge_density(graph) > MS_DENSE_SHARE;
    MS_TRY(ms_edge_list_build(graph, zeros, pool, &model->list, context));
    size_t count = model->list.count;
    model->scale = ms_unit_scale(
        ms_largest_magnitude(weights->value, ms_matrix_offset(weights, weights->size)));
    for (const ms_edge *edge = model->list.edges; edge < model->list.edges + count; edge++)
        add_to_ends(model, model->target, edge, parts_of(model, edge->weight));
    if (!MS_TAKE(pool, model->band_start, count / LEAST_BAND + 2))
        return MS_FAIL_MEMORY(context);
    /* Enough for each node to be offered several hundred swaps. */
    model->sweeps = (int)MS_MIN(40, 2 + 200 * model->ends / (count + 1));
    *fitted = model;
    ms_pool scratch = {0};
    strength factors = weight_per_product(model);
    ms_status status = sort_by_expectation(model, factors, &scratch, context);
    ms_pool_release(&scratch);
    cut_bands(model, factors);
    return status;
}

const ms_null_model ms_weights_null = {
    {"weights", "weights reassigned, keeping each node's strength nearly"},
    false,
    fit_strengths,
    draw};
