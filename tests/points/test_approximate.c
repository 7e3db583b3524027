/* The ways for many points, on few enough that the definitions can check them. */
#include <stdlib.h>

#include "graph/neighbors.h"
#include "measure/samples.h"
#include "measure/silhouette/task.h"
#include "points/panels.h"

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

typedef struct question {
    const ms_points *points;
    bool manhattan;
    int32_t k;
    int threads;
} question;

typedef ms_status way(const ms_neighbor_search *search, ms_context *context);

/* Exactly, if `recall` is NULL. */
static ms_status search(way *by, question asked, int32_t *found, double *recall) {
    ms_pool pool = {0};
    ms_context context = {.threads = asked.threads};
    ms_neighbor_search task = {.manhattan = asked.manhattan, .k = asked.k};
    task.neighbors = found;
    task.recall = recall;
    assert_ok(ms_frame_fit(asked.points, NULL, COUNT, &pool, &task.frame, &context));
    ms_status status = by(&task, &context);
    ms_pool_release(&pool);
    return status;
}

/* Of every so many points. A neighbour counts if it is no further than the true k-th. */
static double true_recall(question asked, const int32_t *found, int64_t stride) {
    double distances[COUNT], ranked[COUNT];
    ms_metric metric = asked.manhattan ? MS_METRIC_MANHATTAN : MS_METRIC_EUCLIDEAN;
    int32_t right = 0, all = 0, k = asked.k, width = asked.points->dimensions;
    const double *rows = asked.points->values;
    for (int64_t i = 0; i < COUNT; i += stride, all += k) {
        for (int64_t j = 0; j < COUNT; j++)
            ranked[j] = distances[j] =
                sample_distance(rows + i * width, rows + j * width, width, metric);
        double furthest = ms_value_of_rank(ranked, COUNT, (size_t)k);
        for (const int32_t *at = found + i * k; at < found + (i + 1) * k; at++) {
            assert_int_not_equal(*at, i);
            for (const int32_t *earlier = found + i * k; earlier < at; earlier++)
                assert_true(*earlier != *at);
            right += distances[*at] <= furthest;
        }
    }
    return (double)right / all;
}

static void check_recall(shape kind, int32_t width, bool manhattan, int32_t k) {
    ms_pool pool = {0};
    ms_points *points = sample_points(COUNT, width, draw_blobs(&pool, kind, width, 6));
    int64_t count = (int64_t)COUNT * k;
    int32_t *found = SAMPLE(&pool, int32_t, count), *again = SAMPLE(&pool, int32_t, count);
    double said[2] = {0};
    question asked = {points, manhattan, k, 1};
    assert_int_equal(search(ms_neighbors_by_buckets, asked, found, &said[0]), MS_OK);
    asked.threads = 3;
    assert_int_equal(search(ms_neighbors_by_buckets, asked, again, &said[1]), MS_OK);
    assert_memory_equal(found, again, (size_t)count * sizeof *found);
    double recall = true_recall(asked, found, k + 7);
    require(recall >= 0.98 && recall >= said[0] - 0.01 && said[0] == said[1],
            "shape %d: recall %g, said to be %g", kind, recall, said[0]);
    ms_points_free(points);
    ms_pool_release(&pool);
}

static void neighbors_reach_their_recall(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++)
        check_recall(kind, kind % 2 ? 3 : 10, false, K);
    check_recall(ROUND, 10, true, K);
    check_recall(OUTLIERS, 5, true, K);
}

static void neighbors_may_outnumber_a_bucket(void **state) {
    (void)state;
    check_recall(OUTLIERS, 4, false, 260);
}

static int by_number(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* Whole numbers tie often, and far from their mean single precision tells none apart. */
static void check_exact(shape kind, int32_t width, bool manhattan, bool whole, double apart) {
    ms_pool pool = {0};
    double *rows = draw_blobs(&pool, kind, width, apart);
    for (int32_t i = 0; whole && i < COUNT * width; i++)
        rows[i] = round(rows[i]);
    ms_points *points = sample_points(COUNT, width, rows);
    int32_t(*found)[COUNT * K] = sample_take(&pool, 2, sizeof *found);
    question asked = {points, manhattan, K, 2};
    assert_int_equal(search(ms_neighbors_by_buckets, asked, found[0], NULL), MS_OK);
    assert_int_equal(search(ms_neighbors_by_pairs, asked, found[1], NULL), MS_OK);
    for (ptrdiff_t i = 0; i < 2 * (ptrdiff_t)COUNT; i++)
        qsort(found[i % 2] + i / 2 * K, K, sizeof(int32_t), by_number);
    assert_memory_equal(found[0], found[1], sizeof *found);
    assert_true(true_recall(asked, found[0], 199) == 1);
    ms_points_free(points);
    ms_pool_release(&pool);
}

static void bounds_skip_no_neighbor(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        check_exact(kind, 9, kind % 2, false, 6);
        check_exact(kind, 2, kind / 2, true, 3);
    }
    check_exact(ROUND, 3, false, false, 1e7);
}

static void noise_is_left_to_all_pairs(void **state) {
    (void)state;
    ms_pool pool = {0};
    ms_points *points = sample_points(COUNT, 40, draw_blobs(&pool, ROUND, 40, 0));
    double recall = 0;
    int32_t *found = SAMPLE(&pool, int32_t, (int64_t)COUNT * K);
    assert_int_equal(
        search(ms_neighbors_by_buckets, (question){points, false, K, 2}, found, &recall), MS_DONE);
    assert_true(recall == 0);
    ms_points_free(points);
    ms_pool_release(&pool);
}

static void check_sifter(ms_sifter *sift, const ms_panels *panels) {
    ms_pool pool = {0};
    float limits[MS_PANEL];
    ms_sieve sieve = {.manhattan = panels->manhattan,
                      .width = panels->width,
                      .panel = panels->table,
                      .floors = panels->floors,
                      .limits = limits};
    float typical = (float)ms_panels_separation(panels, 0, 1) / 2;
    for (int32_t j = 0; j < MS_PANEL; j++)
        limits[j] = j % 3 == 0 ? INFINITY : j % 3 == 1 ? typical : 0;
    for (int32_t i = 0; i < MS_SIFTED_ROWS; i++) {
        float *row = SAMPLE(&pool, float, (int64_t)panels->width);
        for (size_t k = 0; k < panels->width; k++)
            row[k] = ms_panels_at(panels, i)[k * MS_PANEL];
        sieve.rows[i] = row;
        sieve.row_floors[i] = panels->floors[i];
        sieve.row_limits[i] = i % 2 ? typical : -INFINITY;
    }
    sift(&sieve);
    for (int32_t i = 0; i < MS_SIFTED_ROWS; i++)
        for (int32_t j = 0; j < MS_PANEL; j++) {
            float low = sieve.lows[i][j];
            bool is_there = panels->point[j] >= 0;
            assert_int_equal(sieve.passed[i] >> j & 1,
                             is_there && (low <= limits[j] || low <= sieve.row_limits[i]));
            double half = is_there ? ms_panels_separation(panels, i, j) / 2 : NAN;
            assert_true(!is_there ||
                        (low <= half && half <= low + 2 * (panels->slacks[i] + panels->slacks[j])));
        }
    ms_pool_release(&pool);
}

/* A search runs only the quickest of them. */
static void every_sifter_keeps_within_the_slack(void **state) {
    (void)state;
    const int32_t widths[] = {1, 50, 2 * MS_FEATURES_PER_SUM + 3}, count = MS_PANEL - 5;
    int32_t point[MS_PANEL];
    for (int32_t j = 0; j < MS_PANEL; j++)
        point[j] = j < count ? j : -1;
    for (size_t trial = 0; trial < 2 * MS_COUNT(widths); trial++) {
        ms_pool pool = {0};
        ms_context context = {0};
        ms_random random = ms_random_seeded(trial, 0);
        int32_t width = widths[trial / 2];
        ms_points *points =
            sample_points(count, width, sample_normals(&pool, &random, count, width));
        ms_frame frame;
        assert_ok(ms_frame_fit(points, NULL, count, &pool, &frame, &context));
        ms_panels panels = {&frame, trial % 2, MS_PANEL, .point = point};
        assert_ok(ms_panels_fill(&panels, &pool, &context));
        for (int index = 0; ms_sifter_at(index); index++)
            check_sifter(ms_sifter_at(index), &panels);
        ms_points_free(points);
        ms_pool_release(&pool);
    }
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

/* Among eleven groups, so that a second walk has lanes to spare; one is a lone point. */
static void sorting_gives_the_manhattan_silhouettes(void **state) {
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        ms_pool pool = {0};
        ms_points *points = sample_points(COUNT, 3, draw_blobs(&pool, kind, 3, 4));
        int32_t *labels = SAMPLE(&pool, int32_t, COUNT);
        for (int32_t i = 0; i < COUNT; i++)
            labels[i] = i == 3 ? BLOBS : i % BLOBS < 10 ? i % BLOBS : -1;
        ms_silhouette_task tasks[3];
        for (int t = 0; t < 3; t++) {
            ms_context context = {.threads = t + 1};
            ms_silhouette_task *task = &tasks[t];
            *task = (ms_silhouette_task){.metric = MS_METRIC_MANHATTAN,
                                         .between = kind % 3,
                                         .results = SAMPLE(&pool, ms_silhouette, COUNT)};
            assert_ok(ms_groups_build(labels, COUNT, NULL, &task->pool, &task->groups, &context));
            assert_ok(t < 2 ? ms_silhouette_by_sorting(task, points, &context)
                            : ms_silhouette_by_pairs(task, points, task->groups.member, &context));
            ms_pool_release(&task->pool);
        }
        for (int32_t i = 0; i < COUNT; i++) {
            ms_silhouette found = tasks[0].results[i], truth = tasks[2].results[i];
            assert_near(found.value, tasks[1].results[i].value, 0);
            assert_near(found.a, truth.a, 1e-11 * truth.a);
            assert_near(found.b, truth.b, 1e-11 * truth.b);
            assert_int_equal(found.nearest, truth.nearest);
        }
        ms_points_free(points);
        ms_pool_release(&pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(neighbors_reach_their_recall),
                                       cmocka_unit_test(neighbors_may_outnumber_a_bucket),
                                       cmocka_unit_test(bounds_skip_no_neighbor),
                                       cmocka_unit_test(noise_is_left_to_all_pairs),
                                       cmocka_unit_test(every_sifter_keeps_within_the_slack),
                                       cmocka_unit_test(estimated_silhouettes_are_close),
                                       cmocka_unit_test(bounds_skip_no_nearest_cluster),
                                       cmocka_unit_test(sorting_gives_the_manhattan_silhouettes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
