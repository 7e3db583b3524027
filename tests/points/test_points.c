#include "graph/neighbors.h"
#include "measure/samples.h"

static void a_bad_cell_is_named(void **state) {
    (void)state;
    ms_context context = {0};
    ms_points *points = NULL;
    assert_int_equal(
        ms_points_from_features(2, 3, (double[]){1, 2, 3, 4, 5, NAN}, &points, &context),
        MS_ERROR_INPUT);
    assert_string_equal(context.error.cause, "row 2, column 3 is not a number");
    assert_int_equal(ms_points_from_distances(2, (double[]){NAN, -1, 1, 0}, &points, &context),
                     MS_ERROR_INPUT);
    assert_non_null(strstr(context.error.cause, "row 1, column 2 is -1"));
    assert_null(points);
}

static void a_subset_keeps_features_and_distances(void **state) {
    (void)state;
    const double values[] = {0, 1, 2, 1, 0, 3, 4, 3, 0};
    ms_context context = {0};
    for (int32_t dimensions = 0; dimensions <= 3; dimensions += 3) {
        ms_points *points = sample_points(3, dimensions, values);
        ms_points *subset = NULL;
        assert_int_equal(ms_points_subset(points, (int32_t[]){3}, 1, &subset, &context),
                         MS_ERROR_ARGUMENT);
        assert_ok(ms_points_subset(points, (int32_t[]){2, 0}, 2, &subset, &context));
        assert_int_equal(ms_points_count(subset), 2);
        assert_int_equal(ms_points_dimensions(subset), dimensions);
        const double expected[2][6] = {{0, 3, 3, 0}, {4, 3, 0, 0, 1, 2}};
        assert_memory_equal(subset->values, expected[dimensions > 0],
                            (dimensions ? 6 : 4) * sizeof(double));
        ms_points_free(subset);
        ms_points_free(points);
    }
}

static ms_graph *build(ms_points *points, ms_construction construction) {
    ms_context context = {.threads = 3};
    ms_graph *graph = NULL;
    assert_ok(ms_graph_from_points(points, &construction, &graph, &context));
    ms_points_free(points);
    return graph;
}

/* Exactly k points come before the furthest neighbour or are it, ties going by number. */
static void check_neighbors_of(int32_t point, const double *rows, int32_t count, int32_t width,
                               const int32_t *found, int32_t k, ms_metric metric) {
    const double *row = rows + (size_t)point * (size_t)width;
    ms_neighbor furthest = {-1, -1};
    for (int32_t c = 0; c < k; c++) {
        ms_neighbor next = {
            sample_distance(row, rows + (size_t)found[c] * (size_t)width, width, metric), found[c]};
        furthest = ms_is_nearer(furthest, next) ? next : furthest;
        for (int32_t earlier = 0; earlier < c; earlier++)
            assert_int_not_equal(found[earlier], found[c]);
        assert_int_not_equal(found[c], point);
    }
    int32_t nearer = 0;
    for (int32_t j = 0; j < count; j++) {
        double distance = sample_distance(row, rows + (size_t)j * (size_t)width, width, metric);
        nearer += j != point && ms_is_nearer((ms_neighbor){distance, j}, furthest);
    }
    assert_int_equal(nearer, k - 1);
}

typedef struct cloud {
    int32_t count, width, k;
    double rounding, gap, scale; /* to make ties; between two clumps; of the whole */
} cloud;

static void check_cloud(cloud shape, ms_metric metric) {
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(7, 0);
    double *rows = sample_normals(&pool, &random, shape.count, shape.width);
    double *scaled = SAMPLE(&pool, double, (int64_t)shape.count *shape.width);
    for (int32_t i = 0; i < shape.count * shape.width; i++) {
        rows[i] = shape.rounding > 0 ? round(rows[i] / shape.rounding) : rows[i];
        rows[i] += i / shape.width % 2 ? shape.gap : 0;
        scaled[i] = rows[i] * shape.scale;
    }
    ms_points *points = sample_points(shape.count, shape.width, scaled);
    int32_t *found = SAMPLE(&pool, int32_t, (int64_t)shape.count * shape.k);
    ms_context context = {.threads = 3};
    assert_ok(ms_find_neighbors(points, metric, shape.k, found, NULL, &context));
    for (int32_t i = 0; i < shape.count; i += 1 + shape.count / 300)
        check_neighbors_of(i, rows, shape.count, shape.width, found + (size_t)i * (size_t)shape.k,
                           shape.k, metric);
    ms_points_free(points);
    ms_pool_release(&pool);
}

static void neighbors_are_exact(void **state) {
    (void)state;
    const cloud clouds[] = {
        {700, 20, 15, 0, 0, 1},      {700, 20, 15, 0, 1e3, 1e300}, {700, 9, 5, 0, 1e9, 1e-300},
        {700, 3, 15, 1, 0, 1},       {700, 12, 1, 2, 0, 1},        {300, 4, 299, 0, 0, 1},
        {60, 2100, 7, 0, 0, 1},      {2, 1, 1, 0, 0, 1},           {9000, 2, 5, 0, 0, 1e300},
        {9000, 2, 15, 0.25, 100, 1}, {9000, 1, 9, 100, 0, 1},      {8000, 8, 15, 0, 0, 1},
    };
    for (size_t c = 0; c < MS_COUNT(clouds); c++)
        check_cloud(clouds[c], MS_METRIC_EUCLIDEAN);
    for (ms_metric metric = MS_METRIC_COSINE; metric <= MS_METRIC_MANHATTAN; metric++)
        check_cloud((cloud){700, 9, 15, 0, 3, 1e100}, metric);
    check_cloud((cloud){700, 3, 15, 1, 0, 1}, MS_METRIC_MANHATTAN);
}

static void features_and_their_distances_give_one_graph(void **state) {
    (void)state;
    enum { COUNT = 50, WIDTH = 4 };
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(8, 0);
    double *rows = sample_normals(&pool, &random, COUNT, WIDTH);
    double distances[COUNT * COUNT];
    for (size_t k = 0; k < MS_COUNT(distances); k++)
        distances[k] = sample_distance(rows + k / COUNT * WIDTH, rows + k % COUNT * WIDTH, WIDTH,
                                       MS_METRIC_EUCLIDEAN);
    ms_graph *of_rows = build(sample_points(COUNT, WIDTH, rows), (ms_construction){0});
    ms_graph *of_distances = build(sample_points(COUNT, 0, distances), (ms_construction){0});
    int32_t rank[COUNT][COUNT] = {0};
    for (int32_t k = 0; k < COUNT * COUNT; k++)
        for (int32_t j = 0; j < COUNT; j++)
            rank[k / COUNT][k % COUNT] += distances[k - k % COUNT + j] < distances[k];
    for (int32_t i = 0; i < COUNT; i++)
        for (int32_t j = 0; j < COUNT; j++) {
            double joined = i != j && MS_MIN(rank[i][j], rank[j][i]) <= 7; /* √50 */
            assert_near(ms_graph_weight(of_rows, i, j), joined, 0);
            assert_near(ms_graph_weight(of_distances, i, j), joined, 0);
        }
    ms_graph_free(of_rows);
    ms_graph_free(of_distances);
    ms_pool_release(&pool);
}

static void similarities_match_their_definitions(void **state) {
    (void)state;
    enum { COUNT = 300, WIDTH = 7 };
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(9, 0);
    double *rows = sample_normals(&pool, &random, COUNT, WIDTH);
    for (int32_t j = 0; j < WIDTH; j++)
        rows[j] = 0.1;
    ms_graph *graphs[4];
    for (ms_similarity kind = MS_SIMILARITY_CORRELATION; kind <= MS_SIMILARITY_COSINE; kind++) {
        graphs[kind] = build(sample_points(COUNT, WIDTH, rows),
                             (ms_construction){kind, .keep_diagonal = true});
        assert_int_equal(ms_graph_is_isolated(graphs[kind], 0), kind != MS_SIMILARITY_COSINE);
    }
    for (int32_t i = 1; i < COUNT; i++)
        for (int32_t j = 1; j < COUNT; j++) {
            const double *x = rows + (size_t)i * WIDTH;
            const double *y = rows + (size_t)j * WIDTH;
            assert_near(ms_graph_weight(graphs[MS_SIMILARITY_CORRELATION], i, j),
                        1 - sample_distance(x, y, WIDTH, MS_METRIC_CORRELATION), 1e-14);
            assert_near(ms_graph_weight(graphs[MS_SIMILARITY_COSINE], i, j),
                        1 - sample_distance(x, y, WIDTH, MS_METRIC_COSINE), 1e-14);
            double products = ms_dot(x, y, WIDTH) - ms_sum(x, WIDTH) * ms_sum(y, WIDTH) / WIDTH;
            assert_near(ms_graph_weight(graphs[MS_SIMILARITY_COVARIANCE], i, j),
                        products / (WIDTH - 1), 1e-14);
        }
    for (ms_similarity kind = MS_SIMILARITY_CORRELATION; kind <= MS_SIMILARITY_COSINE; kind++)
        ms_graph_free(graphs[kind]);
    ms_pool_release(&pool);
}

static void one_point_makes_an_isolated_node(void **state) {
    (void)state;
    ms_graph *graph = build(sample_points(1, 2, (double[]){1, 2}), (ms_construction){0});
    assert_int_equal(ms_graph_describe(graph)->isolated, 1);
    ms_graph_free(graph);
}

static void selection_agrees_with_sorting(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(4, 0);
    for (size_t count = 1; count <= 40; count++) {
        double values[40], sorted[40];
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] = 1.0 / (ms_random_below(&random, 3 * (int32_t)count / 2) - 2);
        ms_sort_values(sorted, count);
        for (size_t rank = 0; rank < count; rank++)
            assert_true(ms_value_of_rank(values, count, rank) == sorted[rank]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_cell_is_named),
        cmocka_unit_test(a_subset_keeps_features_and_distances),
        cmocka_unit_test(selection_agrees_with_sorting),
        cmocka_unit_test(neighbors_are_exact),
        cmocka_unit_test(features_and_their_distances_give_one_graph),
        cmocka_unit_test(similarities_match_their_definitions),
        cmocka_unit_test(one_point_makes_an_isolated_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
