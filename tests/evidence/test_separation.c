/* The resolution that is chosen for points, against planted answers. */
#include <string.h>

#include "evidence/resolution/joining.h"
#include "evidence/resolution/ladder.h"
#include "evidence/resolution/ties.h"
#include "graph/graph.h"
#include "measure/samples.h"

static ms_context context;
static ms_pool pool;
static ms_random chance;

typedef struct cloud {
    int32_t count, width, classes;
    /* Turns a row of normal numbers into a point of the class. */
    void (*place)(double *row, int32_t width, int32_t class);
} cloud;

static double uniform(double normal) {
    return erfc(normal / M_SQRT2) / 2;
}

static void rings(double *row, int32_t width, int32_t class) {
    double angle = 2 * M_PI * uniform(row[0]), radius = 1 + class + 0.07 * row[width - 1];
    row[0] = radius * cos(angle);
    row[1] = radius * sin(angle);
}

static void moons(double *row, int32_t width, int32_t class) {
    double angle = M_PI * uniform(row[0]), radius = (class ? -1 : 1) * (1 + 0.09 * row[width - 1]);
    row[0] = radius * cos(angle) + class;
    row[1] = radius * sin(angle) + 0.5 * class;
}

static void lattice(double *row, int32_t width, int32_t class) {
    div_t cell = div(class, 10);
    row[0] += 6 * cell.quot;
    row[width - 1] += 6 * cell.rem;
}

/* Any two centres are 5 standard deviations apart, so the classes overlap. */
static void corners(double *row, int32_t width, int32_t class) {
    row[class % width] += 5 / M_SQRT2;
}

/* The classes differ in direction, and the points of each in length. */
static void rays(double *row, int32_t width, int32_t class) {
    double length = exp(3 * row[width - 1]);
    row[class] += 10;
    for (int32_t j = 0; j < width; j++)
        row[j] *= length;
}

/* No gap: the density between the two centres is half of that at them. */
static void twins(double *row, int32_t width, int32_t class) {
    row[width - 1] += 3.3 * class;
}

static void islands(double *row, int32_t width, int32_t class) {
    row[class % width] += 100 * class;
}

static void needle(double *row, int32_t width, int32_t class) {
    row[class % width] *= 10;
}

static void cube(double *row, int32_t width, int32_t class) {
    for (int32_t j = class; j < width; j++)
        row[j] = uniform(row[j]);
}

static void skewed(double *row, int32_t width, int32_t class) {
    for (int32_t j = class; j < width; j++)
        row[j] = exp(row[j]);
}

static void heavy_tailed(double *row, int32_t width, int32_t class) {
    double length = pow(ms_random_unit(&chance), -1.0 / 3);
    for (int32_t j = class; j < width; j++)
        row[j] *= length;
}

static double *draw(cloud shape, uint64_t seed) {
    chance = ms_random_seeded(seed, 0);
    double *rows = sample_normals(&pool, &chance, shape.count, shape.width);
    for (int32_t i = 0; i < shape.count; i++)
        shape.place(rows + (ptrdiff_t)i * shape.width, shape.width, i % shape.classes);
    return rows;
}

/* `options` are names and values, ended by NULL. Rows of width 0 are distances. */
static ms_result *run(ms_command command, cloud shape, const double *rows,
                      const char *const *options) {
    ms_arrays *arrays = SAMPLE(&pool, ms_arrays, 1);
    *arrays = (ms_arrays){.shape = {shape.count, shape.width ? shape.width : shape.count},
                          .values = {rows, MS_FLOAT64}};
    ms_settings *settings = NULL;
    assert_ok(ms_settings_create(command, &settings, &context));
    assert_ok(ms_settings_attach(settings, &(ms_attachment){"data", .arrays = arrays}, &context));
    assert_ok(ms_settings_add_operand(settings, "data", &context));
    assert_ok(ms_settings_set(settings, "as", shape.width ? "features" : "distances", &context));
    for (; *options; options += 2)
        assert_ok(ms_settings_set(settings, options[0], options[1], &context));
    ms_result *result = NULL;
    assert_ok(ms_analyze(settings, NULL, &result, &context));
    ms_settings_free(settings);
    return result;
}

#define WITH(...) ((const char *const[]){__VA_ARGS__, NULL})
#define QUICKLY WITH("method", "leiden")

/* The ARI with the planted classes. Frees the result. */
static double agreement(ms_result *result, cloud shape) {
    int32_t *classes = SAMPLE(&pool, int32_t, shape.count);
    for (int32_t i = 0; i < shape.count; i++)
        classes[i] = i % shape.classes;
    ms_comparison *comparison = NULL;
    assert_ok(ms_compare(ms_result_table(result, "output")->columns[1].values, classes, shape.count,
                         &(ms_compare_options){0}, &comparison, &context));
    double ari = comparison->ari;
    ms_comparison_free(comparison);
    ms_result_free(result);
    return ari;
}

static void planted_classes_are_found_by_default(void **state) {
    (void)state;
    const cloud shapes[] = {{900, 2, 2, rings},    {600, 2, 2, moons},    {3000, 2, 60, lattice},
                            {240, 10, 3, corners}, {600, 20, 6, corners}, {120, 2, 3, lattice}};
    for (size_t i = 0; i < MS_COUNT(shapes); i++) {
        double ari =
            agreement(run(MS_COMMAND_CLUSTER, shapes[i], draw(shapes[i], i), QUICKLY), shapes[i]);
        require(ari > 0.8, "shape %zu has an ARI of %g", i, ari);
    }
}

static void a_shallow_valley_is_found_among_enough_points(void **state) {
    (void)state;
    cloud shape = {3000, 2, 2, twins};
    /* The best boundary misplaces 5% of the points, for an ARI of 0.81. */
    assert_true(agreement(run(MS_COMMAND_CLUSTER, shape, draw(shape, 1), QUICKLY), shape) > 0.7);
}

/* Cutting these up takes more pieces than can be joined. */
static void hundreds_of_clusters_are_found(void **state) {
    (void)state;
    cloud shape = {450 * 24, 4, 450, islands};
    ms_result *result =
        run(MS_COMMAND_CLUSTER, shape, draw(shape, 1), WITH("method", "leiden", "scale", "none"));
    assert_non_null(strstr(ms_result_notes(result), "separate (ARI 1.00)"));
    assert_near(agreement(result, shape), 1, 0);
}

static void one_cloud_has_no_clusters(void **state) {
    (void)state;
    enum { TRIALS = 5 };
    const cloud shapes[] = {{300, 2, 1, corners}, {300, 200, 1, corners},   {300, 3, 1, needle},
                            {300, 2, 1, cube},    {300, 5, 1, skewed},      {300, 2, 1, rings},
                            {300, 2, 1, moons},   {300, 4, 1, heavy_tailed}};
    size_t alarms = 0;
    for (size_t trial = 0; trial < TRIALS * MS_COUNT(shapes); trial++) {
        cloud shape = shapes[trial / TRIALS];
        ms_result *result = run(MS_COMMAND_CLUSTER, shape, draw(shape, trial), QUICKLY);
        bool none = strstr(ms_result_notes(result), "no clusters: no valley") != NULL;
        assert_int_equal(ms_result_number(result, "clusters") == 1, none);
        alarms += !none;
        ms_result_free(result);
    }
    assert_in_range(alarms, 0, TRIALS * MS_COUNT(shapes) / 10);
}

static double resolution_of(ms_result *result) {
    double resolution = ms_result_number(result, "resolution");
    ms_result_free(result);
    return resolution;
}

static void distances_in_any_unit_give_the_same_choice(void **state) {
    (void)state;
    cloud shape = {240, 10, 3, corners}, pairs = {shape.count, 0, shape.classes, NULL};
    const double *rows = draw(shape, 1);
    double chosen = resolution_of(run(MS_COMMAND_CLUSTER, shape, rows, QUICKLY));
    double *distances = SAMPLE(&pool, double, (int64_t)shape.count *shape.count);
    for (int power = -200; power <= 200; power += 200) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)shape.count * shape.count; i++)
            distances[i] = pow(10, power) * sample_distance(rows + i / shape.count * shape.width,
                                                            rows + i % shape.count * shape.width,
                                                            shape.width, MS_METRIC_EUCLIDEAN);
        ms_result *result = run(MS_COMMAND_CLUSTER, pairs, distances, QUICKLY);
        assert_near(ms_result_number(result, "resolution"), chosen, 0);
        assert_true(agreement(result, shape) > 0.8);
    }
}

static void the_choice_serves_other_methods_and_commands(void **state) {
    (void)state;
    cloud shape = {400, 2, 2, rings};
    const double *rows = draw(shape, 2);
    assert_near(agreement(run(MS_COMMAND_CLUSTER, shape, rows, WITH("method", "spectral")), shape),
                1, 0);
    assert_near(agreement(run(MS_COMMAND_CLUSTER, shape, rows, WITH("objective", "cpm")), shape), 1,
                0);
    assert_near(agreement(run(MS_COMMAND_CONSENSUS, shape, rows, WITH("restarts", "5")), shape), 1,
                0);
    assert_true(agreement(run(MS_COMMAND_CLUSTER, shape, rows, WITH("resolution", "1")), shape) <
                0.3);
    assert_near(resolution_of(run(MS_COMMAND_SIGNIFICANCE, shape, rows, WITH("seed", "1"))), 1, 0);
}

static void the_metric_decides_who_is_a_neighbor(void **state) {
    (void)state;
    cloud shape = {300, 6, 3, rays};
    const double *rows = draw(shape, 3);
    assert_true(agreement(run(MS_COMMAND_CLUSTER, shape, rows, WITH("scale", "none")), shape) <
                0.8);
    assert_near(
        agreement(run(MS_COMMAND_CLUSTER, shape, rows, WITH("scale", "none", "metric", "cosine")),
                  shape),
        1, 0);
}

static void identical_points_are_one_cluster(void **state) {
    (void)state;
    for (int32_t count = 2; count < 200; count *= 3) {
        cloud shape = {count, 3, 1, NULL};
        ms_result *result =
            run(MS_COMMAND_CLUSTER, shape, SAMPLE(&pool, double, 3L * count), QUICKLY);
        assert_near(ms_result_number(result, "clusters"), 1, 0);
        ms_result_free(result);
    }
}

static void a_close_level_ends_the_search_once_the_range_is_found(void **state) {
    (void)state;
    ms_sweep_level levels[] = {{.resolution = 0.25, .clusters = 1},
                               {.resolution = 1, .clusters = 3, .criterion = 0.99},
                               {.resolution = 4, .clusters = 9, .criterion = 0.5}};
    ms_sweep sweep = {.level_count = 3, .levels = levels};
    ms_sweep_options options = {.levels = 21};
    ms_judge judge = {.many = 6, .enough = 0.98};
    assert_true(ms_ladder_suffices(&sweep, &options, &judge));
    judge.many = 10;
    assert_false(ms_ladder_suffices(&sweep, &options, &judge));
    judge.many = 6;
    levels[1].criterion = 0.97;
    assert_false(ms_ladder_suffices(&sweep, &options, &judge));
    levels[1].criterion = 1;
    options.highest = 4;
    assert_false(ms_ladder_suffices(&sweep, &options, &judge));
}

/* Two large clusters hold from 0.01 to 1. At 2, a few points split off for a slight lead. */
static void a_slight_lead_must_be_unanimous(void **state) {
    (void)state;
    enum { NODES = 2000, FEW = 4 };
    int32_t plain[NODES], split[NODES];
    for (int32_t i = 0; i < NODES; i++) {
        plain[i] = i % 2;
        split[i] = i < 2 * FEW && i % 2 ? 2 : i % 2;
    }
    ms_sweep_level levels[] = {
        {.resolution = 0.01, .labels = plain, .clusters = 2, .criterion = 0.997},
        {.resolution = 0.1, .labels = plain, .clusters = 2, .criterion = 0.997},
        {.resolution = 1, .labels = plain, .clusters = 2, .criterion = 0.997},
        {.resolution = 2, .labels = split, .clusters = 3, .criterion = 0.999}};
    const int32_t *votes[] = {split, split, plain};
    const ms_sweep_level *best = NULL;
    assert_ok(ms_safest_best(levels, 4, (ms_voters){votes, 3, NODES}, &best, &context));
    assert_ptr_equal(best, &levels[1]);
    assert_ok(ms_safest_best(levels, 4, (ms_voters){votes, 2, NODES}, &best, &context));
    assert_ptr_equal(best, &levels[3]);
    assert_ok(ms_safest_best(levels + 2, 2, (ms_voters){votes, 3, NODES}, &best, &context));
    assert_ptr_equal(best, &levels[3]);
}

static ms_points *points;
static ms_graph *graph;

static ms_subject subject_of(cloud shape, const double *rows, int32_t neighbors) {
    ms_construction construction = {.neighbors = neighbors};
    points = sample_points(shape.count, shape.width, rows);
    assert_ok(ms_graph_from_points(points, &construction, &graph, &context));
    ms_subject subject = ms_subject_defaults(graph);
    subject.points = points;
    subject.construction = construction;
    return subject;
}

static void free_subject(void) {
    ms_graph_free(graph);
    ms_points_free(points);
}

/* Some grains are whole islands, and so have no edge but their loop. */
static void grains_score_as_their_points_do(void **state) {
    (void)state;
    cloud shape = {3000, 3, 150, islands};
    double *rows = draw(shape, 1);
    for (int32_t i = 0; i < shape.count / 2 * shape.width; i++)
        rows[i] = ms_random_unit(&chance) - 50;
    ms_subject subject = subject_of(shape, rows, 8);
    ms_judge judge;
    assert_ok(ms_judge_init(&judge, &subject, 5, true, &pool, &context));
    assert_in_range(judge.grains.graph->info.nodes, 150, shape.count / 5);
    for (int power = -2; power <= 1; power++) {
        ms_objective_options options = ms_objective_defaults();
        options.resolution = pow(10, power);
        ms_trial trial = {.labels = SAMPLE(&pool, int32_t, shape.count)};
        assert_ok(ms_judge_try(&judge, &options, &subject.optimizer, &trial, &context));
        for (int32_t i = 0; i < shape.count; i++)
            assert_true(trial.labels[i] >= 0);
        ms_objective *objective = NULL;
        double score = 0;
        assert_ok(ms_objective_create(subject.graph, &options, &objective, &context));
        assert_ok(ms_score(objective, trial.labels, &score, &context));
        assert_near(trial.score, score, 1e-12);
        ms_objective_free(objective);
    }
    ms_judge_release(&judge);
    free_subject();
}

/* Three classes that overlap, of which the last is rare. */
static void unequal(double *row, int32_t width, int32_t class) {
    row[(class < 70 ? 0 : class < 99 ? 1 : 2) % width] += class < 99 ? 4 : 7;
}

static void a_large_graph_is_searched_by_its_grains(void **state) {
    (void)state;
    cloud shape = {30000, 4, 100, unequal};
    ms_subject subject = subject_of(shape, draw(shape, 1), 60);
    assert_true(ms_grains_suit(&subject, 0));
    ms_resolution *choice = NULL;
    assert_ok(ms_resolution_choose(&subject, 0, &choice, &context));
    assert_int_equal(choice->clusters, 3);
    assert_true(choice->grains > 0 && strstr(choice->account, "grains"));
    int32_t wrong = 0;
    for (int32_t i = 0; i < shape.count; i++)
        wrong += choice->labels[i] != (i % 100 >= 70) + (i % 100 >= 99);
    assert_in_range(wrong, 0, shape.count / 200); /* the best boundary misplaces 0.2% */
    ms_resolution_free(choice);
    assert_ok(ms_resolution_choose(&subject, 7, &choice, &context));
    assert_int_equal(choice->clusters, 7);
    ms_resolution_free(choice);
    subject.construction.exact = true;
    assert_false(ms_grains_suit(&subject, 0));
    free_subject();
}

/* Two sheets side by side, linked by a string of points at their far edge. */
static void a_thread_joins_no_groups(void **state) {
    (void)state;
    enum { STRING = 150 };
    cloud shape = {6000, 2, 2, cube};
    double *rows = draw((cloud){shape.count, 2, 1, cube}, 1);
    for (ptrdiff_t i = 0; i < shape.count; i++) {
        rows[2 * i] = i < STRING ? 1 + (double)i / STRING : rows[2 * i] + 2 * (double)(i % 2);
        rows[2 * i + 1] = i < STRING ? 0 : rows[2 * i + 1];
    }
    ms_subject subject = subject_of(shape, rows, 15);
    int32_t *labels = SAMPLE(&pool, int32_t, shape.count);
    for (ptrdiff_t i = 0; i < shape.count; i++)
        labels[i] = 2 * (rows[2 * i] > 1.5) + (rows[2 * i + 1] > 0.5);
    ms_pieces pieces;
    ms_joining joined;
    assert_ok(ms_pieces_init(&pieces, &subject, labels, 4, &pool, &context));
    assert_ok(ms_join_pieces(&pieces, 1, 1.6, &joined, &context));
    assert_int_not_equal(joined.group[0], joined.group[2]);
    free_subject();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_classes_are_found_by_default),
        cmocka_unit_test(a_shallow_valley_is_found_among_enough_points),
        cmocka_unit_test(hundreds_of_clusters_are_found),
        cmocka_unit_test(one_cloud_has_no_clusters),
        cmocka_unit_test(distances_in_any_unit_give_the_same_choice),
        cmocka_unit_test(the_choice_serves_other_methods_and_commands),
        cmocka_unit_test(the_metric_decides_who_is_a_neighbor),
        cmocka_unit_test(identical_points_are_one_cluster),
        cmocka_unit_test(a_close_level_ends_the_search_once_the_range_is_found),
        cmocka_unit_test(a_slight_lead_must_be_unanimous),
        cmocka_unit_test(grains_score_as_their_points_do),
        cmocka_unit_test(a_large_graph_is_searched_by_its_grains),
        cmocka_unit_test(a_thread_joins_no_groups),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ms_pool_release(&pool);
    return failures;
}
