/* All pairs of many partitions, and the test between groups of them. */
#include "base/random.h"
#include "support/check.h"

enum { MOST = 24, NODES = 60, PAIRS = MOST * (MOST - 1) / 2 };

typedef struct cohort {
    int32_t labels[MOST][NODES];
    const int32_t *rows[MOST];
    int32_t group[MOST];
    ms_agreement pairs[PAIRS];
} cohort;

/* Noisy copies of five modules. The first `moved` nodes of group 1 are in a module of their own. */
static void draw(cohort *self, int32_t count, int32_t moved, double absent, uint64_t seed) {
    ms_random random = ms_random_seeded(seed, 0);
    for (int32_t i = 0; i < count; i++) {
        self->rows[i] = self->labels[i];
        self->group[i] = i % 3 == 0;
        double noise = 0.1 + 0.3 * ms_random_unit(&random);
        for (int32_t node = 0; node < NODES; node++) {
            int32_t label = self->group[i] == 1 && node < moved ? 5 : node % 5;
            label = ms_random_unit(&random) < noise ? ms_random_below(&random, 7) : label;
            self->labels[i][node] = ms_random_unit(&random) < absent ? -1 : label;
        }
    }
    ms_context context = {.threads = 1 + (int)(seed % 3)};
    assert_ok(ms_compare_all(&(ms_ensemble){NODES, count, self->rows}, self->pairs, &context));
}

static void each_pair_is_what_a_comparison_gives(void **state) {
    (void)state;
    static cohort drawn;
    ms_context context = {0};
    for (uint64_t seed = 0; seed < 4; seed++) {
        draw(&drawn, MOST, 10, seed % 2 ? 0.1 : 0, seed);
        const ms_agreement *pair = drawn.pairs;
        for (int32_t i = 0; i < MOST; i++)
            for (int32_t j = i + 1; j < MOST; j++, pair++) {
                ms_comparison *alone = NULL;
                assert_ok(ms_compare(drawn.rows[i], drawn.rows[j], NODES, &(ms_compare_options){0},
                                     &alone, &context));
                assert_true(pair->first == i && pair->second == j && pair->nodes == alone->nodes);
                assert_int_equal(pair->second_clusters, alone->second_clusters);
                assert_near(pair->alignment_optimal, alone->alignment_optimal, 0);
                assert_near(pair->ari, alone->ari, 0);
                assert_near(pair->nmi, alone->nmi, 0);
                assert_near(pair->ami, alone->ami, 0);
                assert_near(pair->vi, alone->vi, 0);
                ms_comparison_free(alone);
            }
    }
}

static void partitions_without_common_nodes_have_no_measures(void **state) {
    (void)state;
    const int32_t left[] = {0, 1, -1, -1}, right[] = {-1, -1, 0, 1}, both[] = {0, 1, 0, 1};
    const int32_t *rows[] = {left, right, both}, group[] = {0, 0, 1};
    ms_agreement pairs[3];
    ms_group_test tests[3];
    ms_context context = {0};
    assert_ok(ms_compare_all(&(ms_ensemble){4, 3, rows}, pairs, &context));
    assert_true(pairs[0].nodes == 0 && isnan(pairs[0].nmi) && pairs[1].nmi == 1);
    assert_int_equal(ms_test_groups(pairs, &(ms_grouping){3, 2, group}, &(ms_compare_options){9, 0},
                                    tests, &context),
                     MS_ERROR_INPUT);
}

/* Within less between, of the group marked in `members`. */
static double difference_of(const ms_agreement *pairs, int32_t count, unsigned members) {
    double sums[3] = {0}, counts[3] = {0};
    for (const ms_agreement *pair = pairs; pair < pairs + ms_pair_count(count); pair++) {
        unsigned inside = (members >> pair->first & 1) + (members >> pair->second & 1);
        sums[inside] += pair->nmi;
        counts[inside]++;
    }
    return sums[2] / counts[2] - sums[1] / counts[1];
}

static double difference(const ms_agreement *pairs, int32_t count, unsigned members, bool overall) {
    return (difference_of(pairs, count, members) +
            difference_of(pairs, count, overall ? ~members : members)) /
           2;
}

static void p_values_are_those_of_every_deal(void **state) {
    (void)state;
    enum { COUNT = 9, MEMBERS = 1 << 0 | 1 << 3 | 1 << 6 };
    static cohort drawn;
    for (uint64_t seed = 0; seed < 6; seed++) {
        draw(&drawn, COUNT, 3 * (int32_t)seed, 0, seed);
        ms_group_test tests[3], again[3];
        ms_grouping grouping = {COUNT, 2, drawn.group};
        ms_compare_options options = {20000, seed};
        ms_context context = {.threads = 1};
        assert_ok(ms_test_groups(drawn.pairs, &grouping, &options, tests, &context));
        context.threads = 3;
        assert_ok(ms_test_groups(drawn.pairs, &grouping, &options, again, &context));
        for (int test = 1; test <= 2; test++) {
            double observed = difference(drawn.pairs, COUNT, MEMBERS, test == 2);
            double reached = 0, deals = 0;
            for (unsigned deal = 0; deal < 1 << COUNT; deal++)
                if (__builtin_popcount(deal) == 3) {
                    deals++;
                    reached += difference(drawn.pairs, COUNT, deal, test == 2) >= observed;
                }
            assert_near(tests[test].within - tests[test].between, observed, 1e-12);
            assert_near(tests[test].p_value, reached / deals, 0.012);
            assert_near(again[test].p_value, tests[test].p_value, 0);
        }
        int low = tests[1].p_value < tests[0].p_value;
        assert_near(tests[low].p_adjusted, fmin(1, 2 * tests[low].p_value), 0);
        assert_near(tests[!low].p_adjusted, fmax(tests[low].p_adjusted, tests[!low].p_value), 0);
    }
}

static void a_lone_partition_and_an_empty_group_are_not_tested(void **state) {
    (void)state;
    static cohort drawn;
    draw(&drawn, 6, 0, 0, 1);
    const int32_t group[] = {3, 3, 0, -1, 2, 2};
    ms_group_test tests[5];
    ms_context context = {0};
    assert_ok(ms_test_groups(drawn.pairs, &(ms_grouping){6, 4, group}, &(ms_compare_options){99, 0},
                             tests, &context));
    assert_true(tests[0].partitions == 1 && isnan(tests[0].p_value) && isnan(tests[0].p_adjusted));
    assert_true(tests[1].partitions == 0 && isnan(tests[1].between));
    assert_near(tests[3].within, drawn.pairs[0].nmi, 1e-15);
    assert_int_equal(tests[4].partitions, 5);
}

static void false_alarms_are_rare_and_differences_are_found(void **state) {
    (void)state;
    static cohort drawn;
    int alarms[2] = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        bool planted = seed >= 180;
        ms_group_test tests[3];
        ms_context context = {.threads = 1};
        draw(&drawn, MOST, planted ? 20 : 0, 0, 3 * seed);
        assert_ok(ms_test_groups(drawn.pairs, &(ms_grouping){MOST, 2, drawn.group},
                                 &(ms_compare_options){99, seed}, tests, &context));
        alarms[planted] += tests[2].p_value <= 0.05;
    }
    assert_in_range(alarms[0], 2, 17);
    assert_in_range(alarms[1], 17, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pair_is_what_a_comparison_gives),
        cmocka_unit_test(partitions_without_common_nodes_have_no_measures),
        cmocka_unit_test(p_values_are_those_of_every_deal),
        cmocka_unit_test(a_lone_partition_and_an_empty_group_are_not_tested),
        cmocka_unit_test(false_alarms_are_rare_and_differences_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
