/* Scaling features, and taking their components. */
#include "measure/samples.h"
#include "points/prepare.h"

static ms_context context;

typedef struct table {
    int32_t rows, width;
    double *values;
} table;

/* Each column is normal numbers times its spread, plus `offset` spreads. */
static table draw(ms_pool *pool, int32_t width, const double *spreads, double offset) {
    enum { ROWS = 400 };
    ms_random random = ms_random_seeded(3, 0);
    table made = {ROWS, width, sample_normals(pool, &random, ROWS, width)};
    for (int32_t i = 0; i < ROWS * width; i++)
        made.values[i] = (made.values[i] + offset) * spreads[i % width];
    return made;
}

static ms_units units_of(table given) {
    ms_points *points = sample_points(given.rows, given.width, given.values);
    ms_units units = MS_UNITS_ALIKE;
    double ratio = 0;
    assert_ok(ms_judge_units(points, &units, &ratio, &context));
    ms_points_free(points);
    return units;
}

static void only_different_units_are_taken_for_such(void **state) {
    (void)state;
    ms_pool pool = {0};
    const double mixed[] = {0.8, 0.3, 14, 1, 300, 2}, falling[] = {90, 30, 9, 3, 2, 1};
    assert_int_equal(units_of(draw(&pool, 6, mixed, 5)), MS_UNITS_DIFFERENT);
    assert_int_equal(units_of(draw(&pool, 6, mixed, 0)), MS_UNITS_DIFFERENT);
    assert_int_equal(units_of(draw(&pool, 6, falling, 5)), MS_UNITS_DIFFERENT);
    assert_int_equal(units_of(draw(&pool, 6, falling, 0)), MS_UNITS_COMPONENTS);
    assert_int_equal(units_of(draw(&pool, 2, (double[]){12, 2e4}, 3)), MS_UNITS_DIFFERENT);
    assert_int_equal(units_of(draw(&pool, 2, (double[]){1e-300, 1e300}, 3)), MS_UNITS_DIFFERENT);
    assert_int_equal(units_of(draw(&pool, 2, (double[]){20, 1}, 3)), MS_UNITS_ALIKE);
    assert_int_equal(units_of(draw(&pool, 4, (double[]){2, 0, 1, 3}, 3)), MS_UNITS_ALIKE);

    table apart = draw(&pool, 5, (double[]){1, 1, 1, 1, 1}, 0);
    for (int32_t i = 0; i < apart.rows; i += 2)
        apart.values[i * apart.width + 2] += 100;
    assert_int_equal(units_of(apart), MS_UNITS_ALIKE);

    /* The edges of an image are nearly always blank. */
    double ink[20];
    for (size_t j = 0; j < MS_COUNT(ink); j++)
        ink[j] = j % 2 ? 100 : 1;
    table pixels = draw(&pool, MS_COUNT(ink), ink, 0);
    for (int32_t i = 0; i < pixels.rows * pixels.width; i++)
        pixels.values[i] = round(fmin(fmax(pixels.values[i], 0), 255));
    assert_int_equal(units_of(pixels), MS_UNITS_LEVELS);
    ms_pool_release(&pool);
}

static void standard_scores_match_their_definition(void **state) {
    (void)state;
    const double values[] = {1, 0.1, -1e300, 2, 0.1, 1e300, 6, 0.1, 0};
    const double third = sqrt(14.0 / 3), half = sqrt(1.5);
    const double expected[] = {-2 / third, 0, -half, -1 / third, 0, half, 3 / third, 0, 0};
    ms_points *points = sample_points(3, 3, values);
    assert_ok(ms_standardize(points, &context));
    for (size_t i = 0; i < MS_COUNT(expected); i++)
        assert_near(points->values[i], expected[i], 1e-15);
    ms_points_free(points);
}

/* The cosine waves of frequencies from 1 are orthonormal, and each sums to 0. */
static double wave(int32_t frequency, int32_t at, int32_t length) {
    return sqrt(2.0 / length) * cos(M_PI * frequency * (at + 0.5) / length);
}

/* The table is a sum of three products of waves, which are therefore its scores and loadings. The
 * loadings' frequencies are powers of two, and their lengths too, so the first is the largest. */
static void check_components(int32_t rows, int32_t width, double unit) {
    const double lengths[] = {-50, 20, 5};
    ms_pool pool = {0};
    double *values = SAMPLE(&pool, double, (int64_t)rows *width);
    for (int32_t i = 0; i < rows * width; i++) {
        values[i] = (100 + i % width) * unit;
        for (int32_t k = 0; k < 3; k++)
            values[i] +=
                unit * lengths[k] * wave(k + 3, i / width, rows) * wave(1 << k, i % width, width);
    }
    ms_points *points = sample_points(rows, width, values);
    double explained = 0;
    ms_points *components = NULL;
    assert_int_equal(
        ms_take_components(points, MS_MIN(rows, width) + 1, &explained, &components, &context),
        MS_ERROR_ARGUMENT);
    assert_ok(ms_take_components(points, 2, &explained, &components, &context));
    ms_points_free(points);
    points = components;
    assert_int_equal(ms_points_dimensions(points), 2);
    assert_near(explained, 2900.0 / 2925, 1e-12);
    for (int32_t i = 0; i < 2 * rows; i++)
        assert_near(points->values[i] / unit, lengths[i % 2] * wave(i % 2 + 3, i / 2, rows), 1e-10);
    ms_points_free(points);
    ms_pool_release(&pool);
}

static void components_are_those_planted(void **state) {
    (void)state;
    check_components(700, 16, 1);
    check_components(16, 16, 1e200);
    check_components(300, 512, 1e-200);
}

static ms_dataset *load(const char *text, ms_load_options options) {
    ms_dataset *dataset = NULL;
    options.as = MS_AS_FEATURES;
    assert_ok(ms_load_memory("table.csv", text, strlen(text), &options, &dataset, &context));
    return dataset;
}

static void check_load(const char *text, ms_load_options options, double first, const char *note) {
    ms_dataset *dataset = load(text, options);
    assert_near(ms_dataset_points(dataset)->values[0], first, 1e-12);
    const char *notes = ms_dataset_notes(dataset);
    require(note ? strstr(notes, note) != NULL : !strstr(notes, "the features"), "%s", notes);
    ms_dataset_free(dataset);
}

static void loading_says_what_it_did(void **state) {
    (void)state;
#define ROWS "2,1000\n2,5000\n4,1000\n4,5000\n"
    const char *people = "age,income\n" ROWS;
    ms_load_options usual = ms_load_defaults(), options = usual;
    check_load(people, usual, -1, "standardized the features, as their spreads differ 2000 times");
    check_load("y,x\n" ROWS, usual, 2, "unscaled, as they are coordinates");
    check_load("a,b\n2,1\n2,5\n4,1\n4,5\n", usual, 2, "unscaled, as they seem to share a unit");
    options.scaling = MS_SCALING_NONE;
    check_load(people, options, 2, NULL);
    options.components = 1;
    check_load(people, options, -2000, "took 1 principal component, with 100.0% of the variance");

    options = usual;
    options.construction.similarity = MS_SIMILARITY_COSINE;
    check_load(people, options, 2, NULL);
    options = usual;
    options.points_only = true;
    check_load(people, options, 2, NULL);
    options.scaling = MS_SCALING_AUTO;
    check_load(people, options, -1, "standardized");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_different_units_are_taken_for_such),
        cmocka_unit_test(standard_scores_match_their_definition),
        cmocka_unit_test(components_are_those_planted),
        cmocka_unit_test(loading_says_what_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
