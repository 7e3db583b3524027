#include "evidence/scenarios.h"

enum { SPARSE, DENSE, VARIABLES, CLOUD, SHAPE };
enum { GROUPS = 4, SPARSE_NODES = 200, DENSE_NODES = 60, CLOUD_POINTS = 200 };

enum {
    HEAVY = 1, /* degrees or weights have a heavy tail */
    WEIGHTED = 2,
    DIRECTED = 4,
    BIPARTITE = 8,
    SIGNED = 16,
    UNEVEN = 32,  /* strengths, variances or axes differ */
    HOLES = 64,   /* half of the entries are 0 */
    FACTOR = 128, /* all variables share one factor */
    ABSOLUTE = 256,
    HOLLOW = 512,    /* the diagonal is zeroed */
    FEATURES = 1024, /* the table itself is given */
    SPARSIFIED = 2048,
    DISTANCES = 4096,
    ROUNDED = 1 << 13,
    REPEATED = 1 << 14,    /* each point comes five times */
    THRESHOLDED = 1 << 15, /* before it was saved, at 1.5 standard errors */
    POSITIVE = 1 << 16,
    BINARY = 1 << 17,
    SAVED = 1 << 18,    /* only the neighbour graph is given */
    OUTLIERS = 1 << 19, /* one weight in a hundred is a thousand times larger */
    PARETO = 1 << 20    /* weights follow a power law without a mean */
};

static const scenario scenarios[] = {
    {"sparse, even degrees", MS_NULL_REWIRE, SPARSE, 10, .traits = 0},
    {"sparse, heavy-tailed degrees", MS_NULL_REWIRE, SPARSE, 10, .traits = HEAVY},
    {"sparse, weighted", MS_NULL_REWIRE, SPARSE, 10, .traits = HEAVY | WEIGHTED},
    {"sparse, directed", MS_NULL_REWIRE, SPARSE, 6, .traits = HEAVY | DIRECTED},
    {"sparse, bipartite", MS_NULL_REWIRE, SPARSE, 20, .traits = HEAVY | BIPARTITE},
    {"sparse, signed", MS_NULL_REWIRE, SPARSE, 14, .traits = SIGNED},
    {"dense, uniform weights", MS_NULL_WEIGHTS, DENSE, 0, .traits = 0},
    {"dense, log-normal weights", MS_NULL_WEIGHTS, DENSE, 0, .traits = HEAVY},
    {"dense, unequal strengths", MS_NULL_WEIGHTS, DENSE, 0, .traits = HEAVY | UNEVEN},
    {"dense, half zeros", MS_NULL_WEIGHTS, DENSE, 0, .traits = HOLES},
    {"dense, directed and signed", MS_NULL_WEIGHTS, DENSE, 0, .traits = DIRECTED | SIGNED},
    {"dense, bipartite", MS_NULL_WEIGHTS, DENSE, 0, .traits = BIPARTITE | UNEVEN},
    {"correlation, 20 observations", MS_NULL_MOMENTS, VARIABLES, 20, .traits = 0},
    {"correlation, 100 observations", MS_NULL_MOMENTS, VARIABLES, 100, .traits = 0},
    {"correlation, common factor", MS_NULL_MOMENTS, VARIABLES, 100, .traits = FACTOR},
    {"correlation, absolute, 20", MS_NULL_MOMENTS, VARIABLES, 20, .traits = ABSOLUTE},
    {"correlation, absolute, 100", MS_NULL_MOMENTS, VARIABLES, 100, .traits = ABSOLUTE},
    {"correlation, no diagonal, 20", MS_NULL_MOMENTS, VARIABLES, 20, .traits = HOLLOW},
    {"correlation, no diagonal, 100", MS_NULL_MOMENTS, VARIABLES, 100, .traits = HOLLOW},
    {"correlation, both, 20", MS_NULL_MOMENTS, VARIABLES, 20, .traits = ABSOLUTE | HOLLOW},
    {"correlation, both, 100", MS_NULL_MOMENTS, VARIABLES, 100, .traits = ABSOLUTE | HOLLOW},
    {"correlation, factor, no diagonal", MS_NULL_MOMENTS, VARIABLES, 100,
     .traits = FACTOR | HOLLOW},
    {"correlation, negatives zeroed", MS_NULL_MOMENTS, VARIABLES, 100, .traits = HOLES | HOLLOW},
    {"correlation, sparsified", MS_NULL_MOMENTS, VARIABLES, 100, .traits = SPARSIFIED},
    {"covariance, 20 observations", MS_NULL_MOMENTS, VARIABLES, 20, .traits = UNEVEN},
    {"covariance, absolute, 100", MS_NULL_MOMENTS, VARIABLES, 100, .traits = UNEVEN | ABSOLUTE},
    {"covariance, no diagonal, 20", MS_NULL_MOMENTS, VARIABLES, 20, .traits = UNEVEN | HOLLOW},
    {"covariance, no diagonal, 100", MS_NULL_MOMENTS, VARIABLES, 100, .traits = UNEVEN | HOLLOW},
    {"covariance, both, 100", MS_NULL_MOMENTS, VARIABLES, 100,
     .traits = UNEVEN | ABSOLUTE | HOLLOW},
    {"covariance, factor, no diagonal", MS_NULL_MOMENTS, VARIABLES, 100,
     .traits = UNEVEN | FACTOR | HOLLOW},
    {"features, correlated, 20", MS_NULL_PERMUTE, VARIABLES, 20, .traits = FEATURES},
    {"features, correlated, sparsified", MS_NULL_PERMUTE, VARIABLES, 100,
     .traits = FEATURES | SPARSIFIED},
    {"neighbours, round cloud", MS_NULL_UNIMODAL, CLOUD, 10, .traits = 0},
    {"neighbours, elongated cloud", MS_NULL_UNIMODAL, CLOUD, 10, .traits = UNEVEN},
    {"neighbours, 300 features", MS_NULL_UNIMODAL, CLOUD, 300, .traits = 0},
    {"neighbours, from distances", MS_NULL_UNIMODAL, CLOUD, 10, .traits = UNEVEN | DISTANCES},
    {"correlation, thresholded", MS_NULL_MOMENTS, VARIABLES, 100, .traits = THRESHOLDED | POSITIVE},
    {"correlation, thresholded, signed", MS_NULL_MOMENTS, VARIABLES, 100,
     .traits = THRESHOLDED | HOLLOW},
    {"correlation, thresholded, absolute", MS_NULL_MOMENTS, VARIABLES, 100,
     .traits = THRESHOLDED | ABSOLUTE | HOLLOW},
    {"sparse, dwarfing weights", MS_NULL_REWIRE, SPARSE, 10, .traits = WEIGHTED | OUTLIERS},
    {"dense, dwarfing weights", MS_NULL_WEIGHTS, DENSE, 0, .traits = OUTLIERS},
    {"saved neighbours, 2 features", MS_NULL_REWIRE, SHAPE, 2, SAVED, CLOUD_GAUSSIAN, 200},
    {"saved neighbours, 20 features", MS_NULL_REWIRE, SHAPE, 20, SAVED, CLOUD_GAUSSIAN, 200},
    {"cloud, Gaussian, 200 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_GAUSSIAN, 200},
    {"cloud, Gaussian, 40 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_GAUSSIAN, 40},
    {"cloud, Gaussian, 200 by 10", MS_NULL_UNIMODAL, SHAPE, 10, 0, CLOUD_GAUSSIAN, 200},
    {"cloud, Gaussian, 200 by 50", MS_NULL_UNIMODAL, SHAPE, 50, 0, CLOUD_GAUSSIAN, 200},
    {"cloud, long, 200 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_LONG, 200},
    {"cloud, uniform, 200 by 1", MS_NULL_UNIMODAL, SHAPE, 1, 0, CLOUD_UNIFORM, 200},
    {"cloud, uniform, 40 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_UNIFORM, 40},
    {"cloud, uniform, 200 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_UNIFORM, 200},
    {"cloud, uniform, 1000 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_UNIFORM, 1000},
    {"cloud, uniform, 200 by 10", MS_NULL_UNIMODAL, SHAPE, 10, 0, CLOUD_UNIFORM, 200},
    {"cloud, skewed, 200 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_SKEWED, 200},
    {"cloud, log-normal, 200 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_LOG_NORMAL, 200},
    {"cloud, log-normal, 200 by 20", MS_NULL_UNIMODAL, SHAPE, 20, 0, CLOUD_LOG_NORMAL, 200},
    {"cloud, heavy-tailed, 200 by 5", MS_NULL_UNIMODAL, SHAPE, 5, 0, CLOUD_STUDENT, 200},
    {"cloud, curve, 200 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_WAVE, 200},
    {"cloud, spiral, 400 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_SPIRAL, 400},
    {"cloud, helix, 300 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_HELIX, 300},
    {"cloud, Swiss roll, 600 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_ROLL, 600},
    {"cloud, ring, 60 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_RING, 60},
    {"cloud, ring, 400 by 2", MS_NULL_UNIMODAL, SHAPE, 2, 0, CLOUD_RING, 400},
    {"cloud, rounded, 400 by 2", MS_NULL_UNIMODAL, SHAPE, 2, ROUNDED, CLOUD_GAUSSIAN, 400},
    {"cloud, rounded distances, 200 by 3", MS_NULL_UNIMODAL, SHAPE, 3, ROUNDED | DISTANCES,
     CLOUD_GAUSSIAN, 200},
    {"cloud, repeated, 400 by 3", MS_NULL_UNIMODAL, SHAPE, 3, REPEATED, CLOUD_GAUSSIAN, 400},
    {"held out: exponential, 200 by 5", MS_NULL_UNIMODAL, SHAPE, 5, 0, CLOUD_EXPONENTIAL, 200},
    {"held out: Cauchy, 200 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_CAUCHY, 200},
    {"held out: simplex, 200 by 6", MS_NULL_UNIMODAL, SHAPE, 6, 0, CLOUD_SIMPLEX, 200},
    {"held out: knot, 300 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_KNOT, 300},
    {"held out: sphere, 300 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_SPHERE, 300},
    {"held out: S, 600 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_ESS, 600},
    {"held out: counts, 200 by 20", MS_NULL_UNIMODAL, SHAPE, 20, 0, CLOUD_COUNTS, 200},
    {"held out: binary, 200 by 30", MS_NULL_UNIMODAL, SHAPE, 30, 0, CLOUD_BINARY, 200},
    {"held out: triangle, 2000 by 3", MS_NULL_UNIMODAL, SHAPE, 3, 0, CLOUD_SIMPLEX, 2000},
    {"held out: Gaussian, 40 by 1000", MS_NULL_UNIMODAL, SHAPE, 1000, 0, CLOUD_GAUSSIAN, 40},
    {"held out: thresholded, factor", MS_NULL_MOMENTS, VARIABLES, 100,
     .traits = THRESHOLDED | POSITIVE | FACTOR},
    {"held out: thresholded, 30", MS_NULL_MOMENTS, VARIABLES, 30, .traits = THRESHOLDED | POSITIVE},
    {"held out: thresholded, binary", MS_NULL_REWIRE, VARIABLES, 100,
     .traits = THRESHOLDED | POSITIVE | BINARY},
    {"held out: saved neighbours", MS_NULL_REWIRE, SHAPE, 3, SAVED, CLOUD_UNIFORM, 200},
    {"sparse, Pareto", MS_NULL_REWIRE, SPARSE, 10, .traits = PARETO},
    {"dense, Pareto", MS_NULL_WEIGHTS, DENSE, 0, .traits = PARETO},
};

const scenario *scenario_at(size_t index) {
    return index < MS_COUNT(scenarios) ? &scenarios[index] : NULL;
}

const scenario *scenario_named(const char *name) {
    size_t index = 0;
    while (index + 1 < MS_COUNT(scenarios) && strcmp(scenarios[index].name, name) != 0)
        index++;
    assert_string_equal(scenarios[index].name, name);
    return &scenarios[index];
}

typedef struct drawing {
    const scenario *kind;
    bool planted;
    ms_random random;
    ms_pool pool;
} drawing;

static bool has(const drawing *state, unsigned trait) {
    return state->kind->traits & trait;
}

static double log_normal(drawing *state, double sigma) {
    return exp(sigma * ms_random_normal(&state->random) - sigma * sigma / 2);
}

static double dwarfing(drawing *state) {
    if (has(state, PARETO))
        return pow(1 - ms_random_unit(&state->random), -1 / 0.7);
    return has(state, OUTLIERS) && ms_random_unit(&state->random) < 0.01 ? 1000 : 1;
}

/* `pull` is the product of the two nodes' propensities, of mean 1. */
static double sparse_weight(drawing *state, double pull, bool together) {
    double lift = !state->planted ? 1 : together ? 2.8 : 0.4;
    if (ms_random_unit(&state->random) >= pull * lift * state->kind->size / SPARSE_NODES)
        return 0;
    if (has(state, SIGNED))
        return ms_random_unit(&state->random) < 0.25 ? -1 : 1;
    return has(state, WEIGHTED) ? log_normal(state, 0.7) : 1;
}

static double dense_weight(drawing *state, double pull, bool together) {
    bool lifted = state->planted && together;
    if (has(state, HOLES) && ms_random_unit(&state->random) < (lifted ? 0.3 : 0.5))
        return 0;
    if (has(state, HEAVY))
        return pull * log_normal(state, 1) * (lifted ? 3 : 1);
    return pull *
           (ms_random_unit(&state->random) + (lifted ? 0.5 : 0) - (has(state, SIGNED) ? 0.5 : 0));
}

static ms_graph *draw_network(drawing *state) {
    bool sparse = state->kind->family == SPARSE;
    int32_t n = sparse ? SPARSE_NODES : DENSE_NODES;
    double *weights = SAMPLE(&state->pool, double, (int64_t)n *n);
    double *pull = SAMPLE(&state->pool, double, n);
    uint8_t *sides = SAMPLE(&state->pool, uint8_t, n);
    for (int32_t i = 0; i < n; i++) {
        sides[i] = i < n / 3;
        pull[i] = has(state, UNEVEN) ? log_normal(state, 0.6) : 1;
        if (sparse && has(state, HEAVY)) /* a power law of exponent 2.5 */
            pull[i] = pow(1 - ms_random_unit(&state->random), -1 / 1.5) / 2.5;
    }
    for (int32_t i = 0; i < n; i++)
        for (int32_t j = 0; j < (has(state, DIRECTED) ? n : i); j++) {
            if (has(state, BIPARTITE) && sides[i] == sides[j])
                continue;
            weights[i * n + j] = (sparse ? sparse_weight : dense_weight)(state, pull[i] * pull[j],
                                                                         i % GROUPS == j % GROUPS);
            weights[i * n + j] *= dwarfing(state);
            if (!has(state, DIRECTED))
                weights[j * n + i] = weights[i * n + j];
        }
    return sample_graph(n, weights,
                        (ms_graph_options){.directed = has(state, DIRECTED),
                                           .sides = has(state, BIPARTITE) ? sides : NULL});
}

/* Planted variables have a correlation of 0.5 within a group. */
static ms_points *draw_variables(drawing *state) {
    int32_t width = state->kind->size;
    double *rows = sample_normals(&state->pool, &state->random, DENSE_NODES, width);
    double *factors = sample_normals(&state->pool, &state->random, GROUPS + 1, width);
    for (int32_t i = 0; i < DENSE_NODES; i++) {
        double scale = has(state, UNEVEN) ? 10 * log_normal(state, 0.5) : 1;
        for (int32_t t = 0; t < width; t++) {
            rows[i * width + t] += state->planted ? factors[i % GROUPS * width + t] : 0;
            rows[i * width + t] += has(state, FACTOR) ? factors[GROUPS * width + t] : 0;
            rows[i * width + t] *= scale;
        }
    }
    return sample_points(DENSE_NODES, width, rows);
}

static double threshold(const drawing *state, double weight) {
    double cut = (has(state, FACTOR) ? 0.45 : 0) + 1.5 / sqrt(state->kind->size);
    if ((has(state, POSITIVE) ? weight : fabs(weight)) < cut)
        return 0;
    return has(state, BINARY) ? 1 : weight;
}

/* The matrix of a graph as a file might hold it, with nothing to say where it came from. */
static ms_graph *save_matrix(drawing *state, const ms_graph *graph) {
    double *weights = SAMPLE(&state->pool, double, (int64_t)DENSE_NODES *DENSE_NODES);
    for (int32_t i = 0; i < DENSE_NODES; i++)
        for (int32_t j = 0; j < DENSE_NODES; j++) {
            double weight = i == j && has(state, HOLLOW) ? 0 : ms_graph_weight(graph, i, j);
            if (has(state, THRESHOLDED))
                weight = threshold(state, weight);
            weights[i * DENSE_NODES + j] = has(state, ABSOLUTE) ? fabs(weight)
                                           : has(state, HOLES)  ? fmax(weight, 0)
                                                                : weight;
        }
    return sample_graph(DENSE_NODES, weights, (ms_graph_options){0});
}

static ms_points *give_points(drawing *state, const double *rows, int32_t count) {
    int32_t width = state->kind->size;
    if (!has(state, DISTANCES))
        return sample_points(count, width, rows);
    double *distances = SAMPLE(&state->pool, double, (int64_t)count *count);
    for (int64_t k = 0; k < (int64_t)count * count; k++)
        distances[k] = sample_distance(rows + k / count * width, rows + k % count * width, width,
                                       MS_METRIC_EUCLIDEAN);
    return sample_points(count, 0, distances);
}

static ms_points *draw_shape(drawing *state) {
    enum { COPIES = 5 };
    const scenario *kind = state->kind;
    int32_t distinct = kind->points / (has(state, REPEATED) ? COPIES : 1);
    double *rows = SAMPLE(&state->pool, double, (int64_t)kind->points * kind->size);
    cloud_draw(kind->shape, distinct, kind->size, state->planted, &state->random, rows);
    for (int32_t k = 0; k < kind->points * kind->size; k++) {
        double value = rows[k % (distinct * kind->size)];
        rows[k] = has(state, ROUNDED) ? round(2 * value) : value;
    }
    return give_points(state, rows, kind->points);
}

/* An elongated cloud is five times as long along the diagonal as across. Planted centres lie six
 * standard deviations out along an axis each, or twice that in an elongated or wide cloud. */
static ms_points *draw_cloud(drawing *state) {
    int32_t width = state->kind->size;
    double *rows = sample_normals(&state->pool, &state->random, CLOUD_POINTS, width);
    for (int32_t i = 0; i < CLOUD_POINTS; i++) {
        double along =
            has(state, UNEVEN) ? ms_random_normal(&state->random) * sqrt(24.0 / width) : 0;
        for (int32_t j = 0; j < width; j++)
            rows[i * width + j] += along;
        if (state->planted)
            rows[i * width + i % GROUPS] += has(state, UNEVEN) || width > CLOUD_POINTS ? 12 : 6;
    }
    return give_points(state, rows, CLOUD_POINTS);
}

static void draw_from_points(drawing *state, trial *drawn, ms_construction *construction) {
    ms_context context = {0};
    bool cloud = state->kind->family >= CLOUD;
    bool saved = !cloud && !has(state, FEATURES);
    drawn->points = state->kind->family == SHAPE ? draw_shape(state)
                    : cloud                      ? draw_cloud(state)
                                                 : draw_variables(state);
    *construction =
        (ms_construction){.similarity = cloud                ? MS_SIMILARITY_KNN
                                        : has(state, UNEVEN) ? MS_SIMILARITY_COVARIANCE
                                                             : MS_SIMILARITY_CORRELATION,
                          .keep_diagonal = saved};
    assert_ok(ms_graph_from_points(drawn->points, construction, &drawn->source, &context));
    if (saved) {
        ms_graph *matrix = save_matrix(state, drawn->source);
        trial_release(drawn);
        drawn->source = matrix;
    }
    if (has(state, SAVED)) {
        ms_points_free(drawn->points);
        drawn->points = NULL;
    }
}

trial trial_draw(const scenario *kind, bool planted, uint64_t seed) {
    drawing state = {kind, planted, ms_random_seeded(seed, (uint64_t)(kind - scenarios)), {0}};
    trial drawn = {0};
    ms_construction construction = {0};
    if (kind->family == SPARSE || kind->family == DENSE)
        drawn.source = draw_network(&state);
    else
        draw_from_points(&state, &drawn, &construction);
    ms_context context = {0};
    ms_transform transform = {.sparsify = has(&state, SPARSIFIED) ? 0.15 : 0};
    assert_ok(ms_graph_transform(drawn.source, &transform, &drawn.graph, &context));
    drawn.subject = ms_subject_defaults(drawn.graph);
    drawn.subject.source = drawn.source;
    drawn.subject.points = drawn.points;
    drawn.subject.construction = construction;
    drawn.subject.transform = transform;
    drawn.subject.optimizer.seed = seed;
    ms_pool_release(&state.pool);
    return drawn;
}

void trial_release(trial *drawn) {
    ms_graph_free(drawn->source);
    ms_graph_free(drawn->graph);
    ms_points_free(drawn->points);
    *drawn = (trial){0};
}
