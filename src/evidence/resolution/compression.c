#include "evidence/resolution/compression.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"

/* Stands for 0 under a logarithm or a division. */
static const double TINY = 1e-12;

static ms_row edges_out(const ms_graph *graph, int32_t node) {
    return graph->sides && graph->sides[node] ? (ms_row){0} : ms_matrix_row(&graph->weights, node);
}

/* The weights of one row of `edges_out`, as a model sees them. */
typedef struct weighed_row {
    ms_row row;
    int32_t node;
    double most; /* counts as 1, as does any more */
} weighed_row;

static weighed_row weighed(const ms_edge_model *model, const ms_graph *graph, int32_t node) {
    return (weighed_row){edges_out(graph, node), node, model->most};
}

/* Without a branch, since the signs of correlations cannot be foreseen. */
MS_INLINE double weigh(weighed_row edges, int32_t k) {
    double value = edges.row.value[k] * (edges.row.column[k] != edges.node);
    return MS_MIN(MS_MAX(value, 0), edges.most) / edges.most;
}

/* Calls `function` with whether the graph's rows are whole, as a constant last argument. Then the
 * columns need no looking up, and the loop runs in vectors. */
#define BY_STORAGE(graph, function, ...)                                                           \
    ((graph)->info.dense ? function(__VA_ARGS__, true) : function(__VA_ARGS__, false))

MS_INLINE int32_t column_of(weighed_row edges, int32_t k, bool whole) {
    return whole ? k : edges.row.column[k];
}

/* Adds each weight to its column's sum, and returns the row's. */
MS_INLINE double spread_row(weighed_row edges, double *in, bool whole) {
    double out = 0;
#pragma omp simd reduction(+ : out)
    for (int32_t k = 0; k < edges.row.count; k++) {
        out += weigh(edges, k);
        in[column_of(edges, k, whole)] += weigh(edges, k);
    }
    return out;
}

MS_INLINE double sum_residuals(weighed_row edges, const ms_edge_model *model, bool whole) {
    double residual = 0, per_total = 1 / model->total;
    double reach = 2 * model->out[edges.node] / model->pairs;
    const double *in = model->in;
#pragma omp simd reduction(+ : residual)
    for (int32_t k = 0; k < edges.row.count; k++) {
        double share = weigh(edges, k) * per_total;
        residual += share * (share - reach * in[column_of(edges, k, whole)]);
    }
    return residual;
}

MS_INLINE double sum_inner(weighed_row edges, const int32_t *labels, bool whole) {
    double inner = 0;
    int32_t own = labels[edges.node];
#pragma omp simd reduction(+ : inner)
    for (int32_t k = 0; k < edges.row.count; k++)
        inner += weigh(edges, k) * (labels[column_of(edges, k, whole)] == own);
    return inner;
}

/* Counts of a Poisson law scatter as much as their mean, so the squared residuals of the shares
 * add up to one over their number (Wedderburn 1974). */
MS_VECTORIZED static double count_independent_edges(const ms_edge_model *model,
                                                    const ms_graph *graph) {
    double residual = 0, out_squares = 0, in_squares = 0, own_squares = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        residual += BY_STORAGE(graph, sum_residuals, weighed(model, graph, i), model);
        out_squares += pow(model->out[i], 2);
        in_squares += pow(model->in[i], 2);
        own_squares += pow(model->out[i] * model->in[i], 2);
    }
    residual += (out_squares * in_squares - own_squares) / pow(model->pairs, 2);
    bool stored_twice = !graph->info.directed && !graph->sides;
    return 1 / MS_MAX(residual, TINY) / (stored_twice ? 2 : 1);
}

MS_VECTORIZED static ms_status fit_model(ms_edge_model *model, const ms_graph *graph, ms_pool *pool,
                                         ms_context *context) {
    int32_t nodes = graph->info.nodes;
    MS_TAKE(pool, model->out, nodes);
    MS_TAKE(pool, model->in, nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < nodes; i++) {
        model->out[i] = BY_STORAGE(graph, spread_row, weighed(model, graph, i), model->in);
        model->total += model->out[i];
    }
    model->total = MS_MAX(model->total, TINY);
    model->pairs = 1;
    for (int32_t i = 0; i < nodes; i++) {
        model->out[i] /= model->total;
        model->in[i] /= model->total;
        model->pairs -= model->out[i] * model->in[i];
    }
    model->edges = count_independent_edges(model, graph);
    return ms_check_cancelled(context);
}

/* Of the positive weights off the diagonal. */
typedef struct weight_range {
    double lightest, heaviest, count;
} weight_range;

MS_VECTORIZED static weight_range find_weight_range(const ms_graph *graph) {
    double lightest = INFINITY, heaviest = 0, count = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        ms_row row = ms_matrix_row(&graph->weights, i);
#pragma omp simd reduction(min : lightest) reduction(max : heaviest) reduction(+ : count)
        for (int32_t k = 0; k < row.count; k++) {
            double value = row.value[k] * (row.column[k] != i);
            lightest = MS_MIN(lightest, value > 0 ? value : INFINITY);
            heaviest = MS_MAX(heaviest, value);
            count += value > 0 ? 1 : 0;
        }
    }
    return (weight_range){lightest, heaviest, count};
}

ms_status ms_compressor_init(ms_compressor *self, const ms_graph *graph, ms_pool *pool,
                             ms_context *context) {
    const double sparse_share = 0.25;
    weight_range range = find_weight_range(graph);
    bool unweighted = range.lightest == range.heaviest;
    bool sparse = range.count < sparse_share * pow(graph->info.nodes - graph->info.isolated, 2);
    *self = (ms_compressor){
        graph, unweighted, sparse && range.lightest < range.heaviest ? 2 : 1,
        .models = {{.most = range.heaviest > 0 ? range.heaviest : 1}, {.most = range.lightest}}};
    for (int i = 0; i < self->model_count; i++)
        MS_TRY(fit_model(&self->models[i], graph, pool, context));
    return MS_OK;
}

MS_VECTORIZED static ms_cluster_weight *weigh_clusters(const ms_edge_model *model,
                                                       const ms_graph *graph, const int32_t *labels,
                                                       int32_t clusters, ms_pool *pool) {
    ms_cluster_weight *weights = MS_TAKE(pool, weights, clusters);
    if (!weights)
        return NULL;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        if (labels[i] < 0)
            continue;
        double inner = BY_STORAGE(graph, sum_inner, weighed(model, graph, i), labels);
        ms_cluster_weight *own = &weights[labels[i]];
        own->nodes++;
        own->inner += inner / model->total;
        own->expected += (model->out[i] * own->in + own->out * model->in[i]) / model->pairs;
        own->out += model->out[i];
        own->in += model->in[i];
    }
    return weights;
}

ms_cluster_weight *ms_weigh_clusters(const ms_compressor *self, const int32_t *labels,
                                     int32_t clusters, ms_pool *pool) {
    return weigh_clusters(self->models, self->graph, labels, clusters, pool);
}

/* The likelihood of Prokhorenkova and Tikhonov (2019): a share of every node's edges, the mixing,
 * goes anywhere, and the rest stay in its cluster. The best mixing is found by expectation and
 * maximization. */
static double fit_one_mixing(const ms_cluster_weight *weights, int32_t clusters, double edges) {
    enum { MOST_ROUNDS = 200 };
    const ms_cluster_weight *end = weights + clusters;
    double outer = 1, volume = 0;
    for (const ms_cluster_weight *at = weights; at < end; at++) {
        outer -= at->inner;
        volume += sqrt(at->expected);
    }
    double mixing = MS_MAX(outer, TINY), before = 0;
    for (int round = 0; round < MOST_ROUNDS && mixing - before > TINY; round++) {
        before = mixing;
        mixing = MS_MAX(outer, TINY);
        for (const ms_cluster_weight *at = weights; at < end; at++)
            if (at->inner > 0 && at->expected > 0)
                mixing +=
                    at->inner * before / ((1 - before) / (sqrt(at->expected) * volume) + before);
        mixing = MS_MIN(mixing, 1);
    }
    double likelihood = MS_MAX(outer, 0) * log(mixing);
    for (const ms_cluster_weight *at = weights; at < end; at++)
        if (at->inner > 0 && at->expected > 0)
            likelihood += at->inner * log((1 - mixing) / (sqrt(at->expected) * volume) + mixing);
    return edges * likelihood;
}

double ms_outer_density(const ms_cluster_weight *weights, int32_t clusters) {
    double weight = 1, expected = 1;
    for (int32_t c = 0; c < clusters; c++) {
        weight -= weights[c].inner;
        expected -= weights[c].expected;
    }
    return expected > TINY ? MS_MAX(weight / expected, TINY) : 1;
}

double ms_own_density_gain(const ms_cluster_weight *cluster, double outer, double edges) {
    double otherwise = outer * cluster->expected;
    if (cluster->inner <= otherwise || otherwise <= 0)
        return 0;
    double gain = cluster->inner * log(cluster->inner / otherwise) - cluster->inner + otherwise;
    return edges * gain - log1p(edges * cluster->inner) / 2;
}

/* The planted partition with a density for each cluster (Zhang and Peixoto 2020), less the cost of
 * stating those. */
static double fit_own_densities(const ms_cluster_weight *weights, int32_t clusters, double edges) {
    double outer = ms_outer_density(weights, clusters);
    double likelihood = edges * (log(outer) - outer + 1);
    for (const ms_cluster_weight *at = weights; at < weights + clusters; at++)
        likelihood += ms_own_density_gain(at, outer, edges);
    return likelihood;
}

/* The sizes, and the members given the sizes; the clusters' order says nothing. */
double ms_partition_cost(const ms_cluster_weight *weights, int32_t clusters) {
    double nodes = 0, cost = -ms_log_factorial(clusters);
    for (int32_t c = 0; c < clusters; c++) {
        nodes += weights[c].nodes;
        cost -= ms_log_factorial(weights[c].nodes);
    }
    double sizes = ms_log_factorial(nodes - 1) - ms_log_factorial(clusters - 1) -
                   ms_log_factorial(nodes - clusters);
    return cost + ms_log_factorial(nodes) + sizes;
}

ms_status ms_compress(const ms_compressor *self, const int32_t *labels, int32_t clusters,
                      ms_compression *compression, ms_context *context) {
    *compression = (ms_compression){0};
    for (int i = 0; clusters > 1 && i < self->model_count; i++) {
        const ms_edge_model *model = &self->models[i];
        ms_pool pool = {0};
        const ms_cluster_weight *weights =
            weigh_clusters(model, self->graph, labels, clusters, &pool);
        if (weights) {
            double gain = fmax(fit_one_mixing(weights, clusters, model->edges),
                               fit_own_densities(weights, clusters, model->edges));
            compression->gain = fmax(compression->gain, gain);
            double of_mixing = log1p((double)self->graph->info.edges);
            compression->cost = ms_partition_cost(weights, clusters) + of_mixing;
        }
        ms_pool_release(&pool);
        if (!weights)
            return MS_FAIL_MEMORY(context);
    }
    return MS_OK;
}
