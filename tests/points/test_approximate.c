/* The ways for many points, on few enough that the definitions can check them. */
#include "graph/neighbors.h"
#include "measure/samples.h"
#include "measure/silhouette/task.h"

enum { COUNT = 6000, BLOBS = 12, K = 10 };

typedef enum shape { ROUND, HEAVY_TAILED, COPIES, OUTLIERS, SHAPES } shape;

/* Point i belongs to blob i % BLOBS. */
static double *draw_blobs(ms_pool *pool, shape kind, int32_t width, double apart) {
    ms_random random = ms_random_seeded(kind, (uint64_t)width);
    double *centers = sample_normals(pool, &random, BLOBS, width);
    double *rows = sample_normals(pool, &random, COUNT, width);
    for (int32_t i = 0; i < COUNT; i++) {
        double radius = kind == HEAVY_TAILED               ? 1 / sqrt(ms_random_unit(&random))
                        : kind == COPIES && i % BLOBS < 3  ? 0
                        : kind == OUTLIERS && i % 499 == 0 ? 1e4
                                                           : 1;
        for (int32_t j = 0; j < width; j++)
            rows[i * width + j] =
                radius * rows[i * width + j] + apart * centers[i % BLOBS * width + j];
    }
    return rows;
}

static ms_status search(const ms_points *points, int threads, int32_t *found, double *recall) {
    ms_pool pool = {0};
    ms_context context = {.threads = threads};
    ms_neighbor_search asked = {.k = K};
    asked.neighbors = found;
    asked.recall = recall;
    assert_ok(ms_frame_fit(points, NULL, COUNT, &pool, &asked.frame, &context));
    ms_status status = ms_neighbors_by_buckets(&asked, &context);
    ms_pool_release(&pool);
    return status;
}

/* A neighbour counts if it is no further than the true k-th. */
static double true_recall(const double *rows, int32_t width, const int32_t *found) {
    double distances[COUNT], ranked[COUNT];
    int32_t right = 0, all = 0;
    for (int64_t i = 0; i < COUNT; i += 11, all += K) {
        for (int64_t j = 0; j < COUNT; j++)
            ranked[j] = distances[j] =
                sample_distance(rows + i * width, rows + j * width, width, MS_METRIC_EUCLIDEAN);
        double furthest = ms_value_of_rank(ranked, COUNT, K);
        for (const int32_t *at = found + i * K; at < found + (i + 1) * K; at++) {
            assert_int_not_equal(*at, i);
            for (const int32_t *earlier = found + i * K; earlier < at; earlier++)
                assert_int_not_equal(*earlier, *at);
            right += distances[*at] <= furthest;
        }
    }
    return (double)right / all;
}

static void neighbors_reach_their_recall(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        ms_pool pool = {0};
        int32_t width = kind % 2 ? 3 : 10;
        double *rows = draw_blobs(&pool, kind, width, 6), recalls[2] = {0};
        ms_points *points = sample_points(COUNT, width, rows);
        int32_t(*found)[COUNT * K] = sample_take(&pool, 2, sizeof *found);
        assert_int_equal(search(points, 1, found[0], &recalls[0]), MS_OK);
        assert_int_equal(search(points, 3, found[1], &recalls[1]), MS_OK);
        assert_memory_equal(found[0], found[1], sizeof *found);
        double recall = true_recall(rows, width, found[0]);
        require(recall >= 0.98 && recall >= recalls[0] - 0.01 && recalls[0] == recalls[1],
                "shape %d: recall %g, said to be %g", kind, recall, recalls[0]);
        ms_points_free(points);
        ms_pool_release(&pool);
    }
}

static void noise_is_left_to_the_exact_search(void **state) {
    (void)state;
    ms_pool pool = {0};
    ms_points *points = sample_points(COUNT, 40, draw_blobs(&pool, ROUND, 40, 0));
    double recall = 0;
    assert_int_equal(search(points, 2, SAMPLE(&pool, int32_t, (int64_t)COUNT * K), &recall),
                     MS_DONE);
    assert_true(recall == 0);
    ms_points_free(points);
    ms_pool_release(&pool);
}

static ms_silhouette *by_samples(ms_pool *pool, const ms_points *points, const int32_t *labels,
                                 ms_silhouette_options options, int threads) {
    ms_context context = {.threads = threads};
    ms_silhouette_task task = {.metric = MS_METRIC_EUCLIDEAN,
                               .between = options.between,
                               .exact = options.exact,
                               .results = SAMPLE(pool, ms_silhouette, COUNT)};
    assert_ok(ms_groups_build(labels, COUNT, NULL, &task.pool, &task.groups, &context));
    assert_ok(ms_silhouette_by_samples(&task, points, &context));
    ms_pool_release(&task.pool);
    return task.results;
}

static void check_silhouettes(shape kind, int32_t width, ms_silhouette_options options) {
    ms_pool pool = {0};
    ms_points *points = sample_points(COUNT, width, draw_blobs(&pool, kind, width, 4));
    int32_t *labels = SAMPLE(&pool, int32_t, COUNT);
    /* For estimates, large clusters of several blobs; and always a stray and a lone point. */
    for (int32_t i = 0; i < COUNT; i++)
        labels[i] = options.exact ? i % BLOBS : i % BLOBS / 3;
    labels[0] = 1;
    labels[1] = BLOBS;
    ms_silhouette *truth = SAMPLE(&pool, ms_silhouette, COUNT);
    ms_context context = {0};
    assert_ok(ms_silhouette_points(points, labels, &options, truth, &context));
    const ms_silhouette *found = by_samples(&pool, points, labels, options, 1);
    const ms_silhouette *again = by_samples(&pool, points, labels, options, 3);
    for (int32_t i = 0; i < COUNT; i++) {
        assert_true(!truth[i].estimated && found[i].estimated == !options.exact);
        assert_near(found[i].value, truth[i].value, options.exact ? 1e-9 : 0.01);
        assert_near(found[i].value, again[i].value, 0);
        if (options.exact)
            assert_int_equal(found[i].nearest, truth[i].nearest);
    }
    ms_points_free(points);
    ms_pool_release(&pool);
}

static void estimated_silhouettes_are_close(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++)
        check_silhouettes(kind, kind % 2 ? 2 : 12, (ms_silhouette_options){.between = kind % 3});
}

static void bounds_skip_no_nearest_cluster(void **state) {
    (void)state;
    check_silhouettes(ROUND, 12, (ms_silhouette_options){.exact = true});
    check_silhouettes(COPIES, 3, (ms_silhouette_options){.exact = true});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(neighbors_reach_their_recall),
                                       cmocka_unit_test(noise_is_left_to_the_exact_search),
                                       cmocka_unit_test(estimated_silhouettes_are_close),
                                       cmocka_unit_test(bounds_skip_no_nearest_cluster)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
