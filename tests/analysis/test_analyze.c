/* The commands, as a program that links the library runs them. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <modscope/modscope.h>

#include "base/random.h"
#include "support/check.h"

static ms_context context;

/* Two triangles joined by an edge, as an upper triangle. Parted, they have Q = 6/7 - 1/2. */
static const double pair[6][6] = {
    {0, 1, 1}, {0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 0, 1, 1}, {0, 0, 0, 0, 0, 1}};
static const ms_arrays pair_arrays = {.shape = {6, 6}, .values = {pair, MS_FLOAT64}};

static ms_settings *settings_for(ms_command command, const ms_arrays *arrays) {
    ms_settings *settings = NULL;
    assert_ok(ms_settings_create(command, &settings, &context));
    assert_ok(ms_settings_attach(settings, &(ms_attachment){"data", .arrays = arrays}, &context));
    assert_ok(ms_settings_add_operand(settings, "data", &context));
    return settings;
}

static void add_labels(ms_settings *settings, const char *name, const char *text) {
    ms_attachment labels = {name, .bytes = text, .size = strlen(text)};
    assert_ok(ms_settings_attach(settings, &labels, &context));
    assert_ok(ms_settings_add_operand(settings, name, &context));
}

/* Frees the settings, which the result must not need. */
static ms_result *analyze(ms_settings *settings) {
    ms_result *result = NULL;
    assert_ok(ms_analyze(settings, NULL, &result, &context));
    ms_settings_free(settings);
    return result;
}

static void cluster_gives_a_table_a_summary_and_notes(void **state) {
    (void)state;
    ms_result *result = analyze(settings_for(MS_COMMAND_CLUSTER, &pair_arrays));
    assert_near(ms_result_number(result, "total_weight"), 7, 0);
    assert_near(ms_result_number(result, "modularity"), 6.0 / 7 - 0.5, 1e-15);
    assert_true(isnan(ms_result_number(result, "method")) != 0);
    const ms_table *table = ms_result_table(result, "output");
    assert_int_equal(table->rows, 6);
    assert_string_equal(table->columns[1].title, "cluster");
    assert_memory_equal(table->columns[1].values, ((int32_t[]){0, 0, 0, 1, 1, 1}),
                        6 * sizeof(int32_t));
    assert_null(ms_result_table(result, "nulls"));
    assert_non_null(strstr(ms_result_notes(result), "\n2 clusters (2.0 effective)"));
    char *summary = ms_result_summary(result, false);
    assert_non_null(strstr(summary, "\"clusters\": 2,"));
    free(summary);
    ms_result_free(result);
}

static void significance_is_of_the_partition_given(void **state) {
    (void)state;
    ms_settings *settings = settings_for(MS_COMMAND_SIGNIFICANCE, &pair_arrays);
    add_labels(settings, "stripes", "0\n1\n0\n1\n0\n1\n");
    ms_result *result = analyze(settings);
    /* Two of the seven edges are inside, and the strengths are 7 and 7. */
    assert_near(ms_result_number(result, "modularity"), 2.0 / 7 - 0.5, 1e-15);
    assert_near(ms_result_number(result, "p_value"), 1, 0);
    assert_int_equal(ms_result_table(result, "nulls")->rows, 100);
    ms_result_free(result);
}

static void a_step_of_an_optimizer_can_be_measured(void **state) {
    (void)state;
    ms_settings *settings = settings_for(MS_COMMAND_CLUSTER, &pair_arrays);
    ms_workspace *workspace = NULL;
    ms_optimizer *optimizer = NULL;
    ms_result *result = NULL;
    assert_ok(ms_settings_set(settings, "method", "monte-carlo", &context));
    assert_ok(ms_workspace_open(settings, &workspace, &context));
    assert_ok(ms_workspace_optimizer(workspace, &optimizer, &context));
    assert_ok(ms_optimizer_step(optimizer, &context));
    ms_assignment step = {.labels = ms_optimizer_labels(optimizer)};
    assert_ok(ms_result_of(workspace, &step, &result, &context));
    double score = ms_optimizer_state(optimizer)->score;
    ms_optimizer_free(optimizer);
    ms_workspace_free(workspace);
    ms_settings_free(settings);
    assert_near(ms_result_assessment(result)->quality, score, 1e-15);
    ms_result_free(result);
}

static void notice_silhouettes(void *reached, const char *stage, double fraction) {
    (void)fraction;
    *(bool *)reached |= strstr(stage, "silhouette") != NULL;
}

/* Each poll is slow, as if the silhouettes were. */
static bool cancel_slowly(void *reached) {
    return *(bool *)reached && usleep(300000) == 0;
}

static void a_cancellation_loses_no_partition(void **state) {
    (void)state;
    enum { POINTS = 3000, FEATURES = 20 };
    static double table[POINTS][FEATURES];
    ms_random random = ms_random_seeded(1, 0);
    for (int i = 0; i < POINTS * FEATURES; i++)
        table[i / FEATURES][i % FEATURES] = ms_random_unit(&random) + 5 * (i / FEATURES % 3);
    ms_arrays arrays = {.shape = {POINTS, FEATURES}, .values = {table, MS_FLOAT64}};
    ms_settings *settings = settings_for(MS_COMMAND_CLUSTER, &arrays);
    assert_ok(ms_settings_set(settings, "method", "leiden", &context));
    assert_ok(ms_settings_set(settings, "resolution", "1", &context));

    bool reached = false;
    ms_context hurried = {1, notice_silhouettes, cancel_slowly, .user = &reached};
    ms_result *cut = NULL;
    assert_ok(ms_analyze(settings, NULL, &cut, &hurried));
    ms_result *whole = analyze(settings);
    const int32_t *kept = ms_result_assessment(cut)->labels;
    assert_true(memcmp(kept, ms_result_assessment(whole)->labels, sizeof(int32_t[POINTS])) == 0);
    assert_near(ms_result_number(cut, "modularity"), ms_result_number(whole, "modularity"), 0);
    assert_true(isnan(ms_result_assessment(cut)->mean_silhouette) != 0);
    assert_true(!isnan(ms_result_assessment(whole)->mean_silhouette));
    assert_non_null(strstr(ms_result_notes(cut), "the silhouettes are left empty"));
    ms_result_free(cut);
    ms_result_free(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cluster_gives_a_table_a_summary_and_notes),
        cmocka_unit_test(significance_is_of_the_partition_given),
        cmocka_unit_test(a_step_of_an_optimizer_can_be_measured),
        cmocka_unit_test(a_cancellation_loses_no_partition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
