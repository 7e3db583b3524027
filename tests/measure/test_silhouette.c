#include "measure/samples.h"
#include "support/reference.h"

static void measure_case(const reference_case *test, ms_silhouette *silhouettes) {
    ms_silhouette_options options = {0};
    for (ms_metric metric = MS_METRIC_EUCLIDEAN; metric <= MS_METRIC_PRECOMPUTED; metric++)
        if (reference_has(test, ms_metric_name(metric)))
            options.metric = metric;
    options.between = reference_has(test, "furthest")     ? MS_BETWEEN_FURTHEST
                      : reference_has(test, "mean_other") ? MS_BETWEEN_ALL
                                                          : MS_BETWEEN_NEAREST;
    const reference_table *table = &test->inputs[0];
    ms_points *points = sample_points(
        table->rows, options.metric == MS_METRIC_PRECOMPUTED ? 0 : table->columns, table->values);
    ms_context context = {0};
    assert_ok(
        ms_silhouette_points(points, test->inputs[1].labels, &options, silhouettes, &context));
    ms_points_free(points);
}

static void check_case(const reference_case *test) {
    ms_pool pool = {0};
    int32_t count = test->inputs[0].rows;
    ms_silhouette *silhouettes = SAMPLE(&pool, ms_silhouette, count);
    double *values = SAMPLE(&pool, double, count);
    measure_case(test, silhouettes);
    for (int32_t i = 0; i < count; i++)
        values[i] = silhouettes[i].value;
    if (test->expected.rows == 1)
        values[0] = ms_silhouette_mean(silhouettes, count);
    reference_expect(test, values, test->expected.rows == 1 ? 1 : (size_t)count);
    ms_pool_release(&pool);
}

/* Rows and labels, with every distance worked out by its definition. */
typedef struct truth {
    int32_t count, clusters;
    const int32_t *labels;
    const uint8_t *sides;
    double *distances;
} truth;

static void fill_distances(truth *known, const double *rows, int32_t width, ms_metric metric) {
    size_t n = (size_t)known->count;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            known->distances[i * n + j] = known->distances[j * n + i] =
                sample_distance(rows + i * (size_t)width, rows + j * (size_t)width, width, metric);
}

static void check_node(const truth *known, int32_t node, ms_between between, ms_silhouette found) {
    enum { MOST = 600 };
    double sums[MOST] = {0};
    double sizes[MOST] = {0};
    for (int32_t j = 0; j < known->count; j++)
        if (known->labels[j] >= 0 && (!known->sides || known->sides[j] == known->sides[node])) {
            sums[known->labels[j]] += known->distances[node * known->count + j];
            sizes[known->labels[j]]++;
        }
    int32_t own = known->labels[node];
    double nearest = INFINITY;
    double furthest = 0;
    double total = 0;
    double others = 0;
    for (int32_t c = 0; c < known->clusters; c++)
        if (c != own && sizes[c] > 0) {
            nearest = fmin(nearest, sums[c] / sizes[c]);
            furthest = fmax(furthest, sums[c] / sizes[c]);
            total += sums[c];
            others += sizes[c];
        }
    double a = sizes[own] > 1 ? sums[own] / (sizes[own] - 1) : 0;
    double b = (double[]){nearest, furthest, total / others}[between];
    assert_near(found.a, a, 1e-10 * (1 + a));
    assert_near(found.b, b, 1e-10 * (1 + b));
    if (fmax(a, b) > 1e-12)
        assert_near(found.value, sizes[own] > 1 ? (b - a) / fmax(a, b) : 0, 1e-9);
    assert_int_not_equal(found.nearest, own);
    assert_near(sums[found.nearest] / sizes[found.nearest], nearest, 1e-10 * (1 + nearest));
}

static void check_all(const truth *known, ms_between between, const ms_silhouette *found) {
    for (int32_t i = 0; i < known->count; i++)
        if (known->labels[i] >= 0)
            check_node(known, i, between, found[i]);
        else
            assert_true(isnan(found[i].value) && found[i].nearest == -1);
}

static void features_match_the_definition_across_tiles(void **state) {
    (void)state;
    enum { COUNT = 601, WIDTH = 11 };
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(1, 0);
    double *rows = sample_normals(&pool, &random, COUNT, WIDTH);
    memset(rows, 0, WIDTH * sizeof *rows);
    memcpy(rows + 2L * WIDTH, rows + 500L * WIDTH, WIDTH * sizeof *rows);
    ms_points *points = sample_points(COUNT, WIDTH, rows);
    ms_silhouette *found = SAMPLE(&pool, ms_silhouette, 2L * COUNT);
    truth known = {.count = COUNT, .distances = SAMPLE(&pool, double, (int64_t)COUNT *COUNT)};
    for (ms_metric metric = MS_METRIC_EUCLIDEAN; metric <= MS_METRIC_MANHATTAN; metric++) {
        fill_distances(&known, rows, WIDTH, metric);
        for (int round = 0; round < 9; round++) {
            known.clusters = (int32_t[]){2, 20, 500}[round / 3];
            int32_t *labels = sample_labels(&pool, &random, COUNT, known.clusters);
            labels[7] = -1;
            known.labels = labels;
            ms_silhouette_options options = {.metric = metric, .between = (ms_between)(round % 3)};
            ms_context context = {.threads = 1};
            assert_ok(ms_silhouette_points(points, labels, &options, found, &context));
            check_all(&known, options.between, found);
            context.threads = 3;
            assert_ok(ms_silhouette_points(points, labels, &options, found + COUNT, &context));
            for (int32_t i = 0; i < COUNT; i++)
                if (labels[i] < 0)
                    assert_true(isnan(found[i].value) && isnan(found[COUNT + i].value));
                else
                    assert_near(found[i].value, found[COUNT + i].value, 0);
        }
    }
    ms_points_free(points);
    ms_pool_release(&pool);
}

enum { HUBS = 1, SIGNED = 2, DIRECTED = 4, BIPARTITE = 8, BINARY = 16, NODES = 260 };

static double *random_weights(ms_pool *pool, ms_random *random, int kind, const uint8_t *sides) {
    double *weights = SAMPLE(pool, double, (int64_t)NODES *NODES);
    for (int32_t i = 0; i < NODES; i++)
        for (int32_t j = 0; j <= i; j++) {
            bool hub = kind & HUBS && j < (kind & BINARY ? 1 : 3);
            double chance = hub ? 1 - 0.3 * j : kind & HUBS ? 0.002 : 0.02;
            if (ms_random_unit(random) >= chance || (sides && sides[i] == sides[j]))
                continue;
            double weight = kind & BINARY ? 1 : ms_random_unit(random) - (kind & SIGNED ? 0.4 : 0);
            weights[i * NODES + j] = weight;
            if (!(kind & DIRECTED))
                weights[j * NODES + i] = weight;
        }
    return weights;
}

/* The distances between the graph's rows, as the manual defines them. */
static void fill_graph_distances(truth *known, const ms_graph *graph, ms_metric metric,
                                 ms_pool *pool) {
    double *rows = SAMPLE(pool, double, (int64_t)NODES *NODES);
    int32_t widths[2] = {0};
    for (int32_t i = 0; i < NODES; i++) {
        double *row = rows + (size_t)i * NODES;
        double *own = NULL;
        double largest = 0;
        int32_t width = 0;
        for (int32_t j = 0; j < NODES; j++) {
            if (ms_graph_is_isolated(graph, j) ||
                (known->sides && known->sides[i] == known->sides[j]))
                continue;
            row[width] = ms_graph_weight(graph, i, j) +
                         (ms_graph_describe(graph)->directed ? ms_graph_weight(graph, j, i) : 0);
            largest = fmax(largest, fabs(row[width]));
            own = i == j ? &row[width] : own;
            width++;
        }
        if (own)
            *own = largest;
        widths[known->sides ? known->sides[i] : 0] = width;
        for (int32_t j = 0; j < i; j++)
            known->distances[i * NODES + j] = known->distances[j * NODES + i] = sample_distance(
                row, rows + (size_t)j * NODES, widths[known->sides ? known->sides[i] : 0], metric);
    }
}

static void check_graph(int kind, ms_storage storage, ms_pool *pool) {
    ms_random random = ms_random_seeded(2, (uint64_t)kind);
    uint8_t sides[NODES];
    for (int32_t i = 0; i < NODES; i++)
        sides[i] = i % 5 == 0 || i < 3;
    truth known = {.count = NODES,
                   .sides = kind & BIPARTITE ? sides : NULL,
                   .distances = SAMPLE(pool, double, (int64_t)NODES *NODES)};
    ms_graph *graph = sample_graph(NODES, random_weights(pool, &random, kind, known.sides),
                                   (ms_graph_options){kind & DIRECTED, true, known.sides, storage});
    ms_silhouette found[NODES];
    ms_context context = {0};
    for (ms_metric metric = MS_METRIC_EUCLIDEAN; metric <= MS_METRIC_MANHATTAN; metric++) {
        fill_graph_distances(&known, graph, metric, pool);
        for (int round = 0; round < 9; round++) {
            /* Enough for a table, for lists that meet most groups, and for lists that meet few. */
            known.clusters = (const int32_t[]){5, 40, 500}[round / 3];
            int32_t *labels = sample_labels(pool, &random, NODES, known.clusters);
            labels[11] = -1;
            ms_silhouette_options options = {.metric = metric, .between = (ms_between)(round % 3)};
            assert_ok(ms_silhouette_graph(graph, labels, &options, found, &context));
            for (int32_t i = 0; i < NODES; i++)
                labels[i] = ms_graph_is_isolated(graph, i) ? -1 : labels[i];
            known.labels = labels;
            check_all(&known, options.between, found);
        }
    }
    ms_graph_free(graph);
}

static void graphs_match_the_definition(void **state) {
    (void)state;
    const int kinds[] = {SIGNED | DIRECTED, BIPARTITE,        HUBS,
                         HUBS | SIGNED,     HUBS | BIPARTITE, HUBS | BINARY};
    for (size_t k = 0; k < MS_COUNT(kinds); k++) {
        ms_pool pool = {0};
        check_graph(kinds[k], MS_STORAGE_SPARSE, &pool);
        if (k < 2)
            check_graph(kinds[k], MS_STORAGE_DENSE, &pool);
        ms_pool_release(&pool);
    }
}

/* The karate club's matrix as features, as a sparse graph and as a dense one. */
static void measure_scaled(double scale, ms_metric metric, ms_silhouette found[3][34]) {
    reference_table table = reference_read("adj_karate_w.csv");
    reference_table clubs = reference_read("lab_karate_best.csv");
    for (int32_t i = 0; i < 34 * 34; i++)
        table.values[i] *= scale;
    ms_context context = {0};
    ms_silhouette_options options = {.metric = metric};
    ms_points *points = sample_points(34, 34, table.values);
    assert_ok(ms_silhouette_points(points, clubs.labels, &options, found[0], &context));
    for (ms_storage storage = MS_STORAGE_DENSE; storage <= MS_STORAGE_SPARSE; storage++) {
        ms_graph *graph = sample_graph(34, table.values, (ms_graph_options){.storage = storage});
        assert_ok(ms_silhouette_graph(graph, clubs.labels, &options, found[storage], &context));
        ms_graph_free(graph);
    }
    ms_points_free(points);
    reference_release(&table);
    reference_release(&clubs);
}

static void extreme_scales_change_nothing(void **state) {
    (void)state;
    for (ms_metric metric = MS_METRIC_EUCLIDEAN; metric <= MS_METRIC_MANHATTAN; metric++) {
        ms_silhouette plain[3][34];
        ms_silhouette scaled[3][34];
        measure_scaled(1, metric, plain);
        for (int sign = -1; sign <= 1; sign += 2) {
            measure_scaled(pow(1e300, sign), metric, scaled);
            for (int i = 0; i < 3 * 34; i++)
                assert_near(scaled[i / 34][i % 34].value, plain[i / 34][i % 34].value, 1e-12);
        }
    }
}

/* Enough hubs and clusters for long lists that name only a small share of the clusters. The same
 * graph in dense storage, which the tests above check, gives the answer. */
static void searching_long_lists_misses_nothing(void **state) {
    (void)state;
    enum { COUNT = 900, HUB_COUNT = 24, EDGES = 3 * COUNT };
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(10, 0);
    ms_edge *edges = SAMPLE(&pool, ms_edge, EDGES);
    ms_silhouette *found = SAMPLE(&pool, ms_silhouette, 2L * COUNT);
    int32_t *labels = sample_blocks(&pool, COUNT, 1);
    ms_context context = {0};
    for (int round = 0; round < 4; round++) {
        for (int32_t k = 0; k < EDGES; k++)
            edges[k] = (ms_edge){k / 3, ms_random_below(&random, k % 9 ? HUB_COUNT : 2),
                                 round % 2 ? ms_random_normal(&random) : 1};
        ms_silhouette_options options = {
            .metric = round < 2 ? MS_METRIC_COSINE : MS_METRIC_CORRELATION,
            .between = round % 2 ? MS_BETWEEN_FURTHEST : MS_BETWEEN_NEAREST};
        for (int64_t sparse = 0; sparse < 2; sparse++) {
            ms_graph *graph = NULL;
            ms_graph_options storage = {.storage = sparse ? MS_STORAGE_SPARSE : MS_STORAGE_DENSE};
            assert_ok(ms_graph_from_edges(COUNT, edges, EDGES, &storage, &graph, &context));
            assert_ok(
                ms_silhouette_graph(graph, labels, &options, found + sparse * COUNT, &context));
            ms_graph_free(graph);
        }
        for (int32_t i = 0; i < COUNT; i++)
            assert_near(found[COUNT + i].b, found[i].b, 1e-12);
    }
    ms_pool_release(&pool);
}

static void perfect_pairs_score_one(void **state) {
    (void)state;
    const double weights[16] = {[1] = 2, [4] = 2, [11] = 5, [14] = 5};
    ms_graph *graph = sample_graph(4, weights, (ms_graph_options){0});
    ms_silhouette found[4];
    ms_context context = {0};
    ms_silhouette_options options = {0};
    assert_ok(ms_silhouette_graph(graph, (int32_t[]){7, 7, 90, 90}, &options, found, &context));
    assert_near(ms_silhouette_mean(found, 4), 1, 0);
    assert_int_equal(found[0].nearest, 90);
    ms_graph_free(graph);
}

static void refuses_what_cannot_be_done(void **state) {
    (void)state;
    const double values[] = {0, 1, 1, 0};
    const int32_t labels[] = {0, 1};
    ms_silhouette found[2];
    ms_context context = {0};
    for (int32_t dimensions = 0; dimensions <= 2; dimensions += 2) {
        ms_points *points = sample_points(2, dimensions, values);
        ms_silhouette_options wrong = {.metric =
                                           dimensions ? MS_METRIC_PRECOMPUTED : MS_METRIC_COSINE};
        assert_int_equal(ms_silhouette_points(points, labels, &wrong, found, &context),
                         MS_ERROR_ARGUMENT);
        context.cancelled = sample_always;
        assert_int_equal(
            ms_silhouette_points(points, labels, &(ms_silhouette_options){0}, found, &context),
            MS_CANCELLED);
        ms_points_free(points);
    }
}

int main(void) {
    const reference_function functions[] = {{"silhouette_samples", check_case},
                                            {"silhouette_mean", check_case}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_match_the_definition_across_tiles),
        cmocka_unit_test(graphs_match_the_definition),
        cmocka_unit_test(extreme_scales_change_nothing),
        cmocka_unit_test(searching_long_lists_misses_nothing),
        cmocka_unit_test(perfect_pairs_score_one),
        cmocka_unit_test(refuses_what_cannot_be_done),
    };
    return reference_run(functions, MS_COUNT(functions)) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
