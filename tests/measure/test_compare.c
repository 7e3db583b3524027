#include "measure/samples.h"
#include "support/reference.h"

static ms_comparison *compare(const int32_t *first, const int32_t *second, int32_t nodes,
                              int32_t shuffles, int threads) {
    ms_context context = {.threads = threads};
    ms_comparison *comparison = NULL;
    assert_ok(ms_compare(first, second, nodes, &(ms_compare_options){shuffles, 5}, &comparison,
                         &context));
    return comparison;
}

static void check_field(const reference_case *test, size_t offset) {
    int32_t nodes = test->inputs[0].rows;
    for (int32_t i = 0; reference_has(test, "dead=cluster") && i < nodes; i++) {
        test->inputs[0].labels[i]++;
        test->inputs[1].labels[i]++;
    }
    ms_comparison *found = compare(test->inputs[0].labels, test->inputs[1].labels, nodes, 0, 1);
    reference_expect(test, (const double *)((const char *)found + offset), 1);
    assert_true(isnan(found->p_value));
    ms_comparison_free(found);
}

#define CHECKER(field)                                                                             \
    static void check_##field(const reference_case *test) {                                        \
        check_field(test, offsetof(ms_comparison, field));                                         \
    }
CHECKER(alignment_greedy)
CHECKER(alignment_optimal)
CHECKER(ari)
CHECKER(nmi)
CHECKER(ami)
CHECKER(vi)

enum { SIDE = 8 };

/* The best matching of the rows so far into each subset of the columns. */
static int32_t best_by_subsets(const int32_t *first, const int32_t *second, int32_t nodes) {
    int32_t table[SIDE][SIDE] = {0};
    int32_t best[1 << SIDE] = {0};
    for (int32_t i = 0; i < nodes; i++)
        table[first[i]][second[i]]++;
    for (int subset = 1; subset < 1 << SIDE; subset++)
        for (int column = 0; column < SIDE; column++)
            if (subset >> column & 1)
                best[subset] = MS_MAX(best[subset],
                                      best[subset ^ 1 << column] +
                                          table[__builtin_popcount((unsigned)subset) - 1][column]);
    return best[(1 << SIDE) - 1];
}

static void check_listing(const ms_comparison *found, const int32_t *first, const int32_t *second) {
    int32_t partner[SIDE] = {0};
    int32_t total = 0;
    unsigned columns = 0;
    for (int32_t k = 0; k < found->overlap_count; k++) {
        ms_overlap cell = found->overlaps[k];
        total += cell.nodes;
        if (!cell.matched)
            continue;
        assert_true(k == 0 ||
                    (found->overlaps[k - 1].matched && found->overlaps[k - 1].nodes >= cell.nodes));
        assert_true(!partner[cell.first] && !(columns >> cell.second & 1));
        partner[cell.first] = cell.second + 1;
        columns |= 1U << cell.second;
    }
    assert_int_equal(total, found->nodes);
    int32_t differing = 0;
    for (int32_t i = 0; i < found->nodes; i++)
        if (partner[first[i]] != second[i] + 1)
            assert_int_equal(found->differing[differing++], i);
    assert_int_equal(differing, found->differing_count);
}

static void optimal_matching_is_the_best_and_greedy_ignores_numbering(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(3, 0);
    for (int round = 0; round < 400; round++) {
        ms_pool pool = {0};
        int32_t nodes = 1 + ms_random_below(&random, round % 2 ? 20 : 200);
        int32_t *first = sample_labels(&pool, &random, nodes, 1 + round % SIDE);
        int32_t *second = sample_labels(&pool, &random, nodes, 1 + round / SIDE % SIDE);
        ms_comparison *found = compare(first, second, nodes, 0, 1);
        assert_int_equal(nodes - found->differing_count, best_by_subsets(first, second, nodes));
        assert_true(found->alignment_greedy <= found->alignment_optimal);
        check_listing(found, first, second);
        for (int32_t i = 0; i < nodes; i++)
            first[i] = 1000000 - 1000 * first[i];
        ms_comparison *swapped = compare(second, first, nodes, 0, 1);
        assert_near(swapped->alignment_greedy, found->alignment_greedy, 0);
        assert_near(swapped->ami, found->ami, 1e-10);
        ms_comparison_free(found);
        ms_comparison_free(swapped);
        ms_pool_release(&pool);
    }
}

/* Few clusters take the path that draws cells, and many the one that moves nodes. */
static void the_null_is_that_of_really_shuffled_labels(void **state) {
    (void)state;
    enum { NODES = 1500, BY_HAND = 400 };
    for (int32_t clusters = 3; clusters <= 300; clusters *= 10) {
        ms_pool pool = {0};
        ms_random random = ms_random_seeded(4, 0);
        int32_t *first = sample_labels(&pool, &random, NODES, clusters);
        int32_t *second = sample_labels(&pool, &random, NODES, clusters + 1);
        ms_comparison *found = compare(first, second, NODES, 2000, 1);
        ms_comparison *threaded = compare(first, second, NODES, 2000, 3);
        assert_memory_equal(found->null_alignments, threaded->null_alignments,
                            2000 * sizeof(double));
        double sum = 0;
        double squares = 0;
        for (int round = 0; round < BY_HAND; round++) {
            ms_random_shuffle(&random, second, NODES);
            ms_comparison *shuffled = compare(first, second, NODES, 0, 1);
            sum += shuffled->alignment_greedy;
            squares += pow(shuffled->alignment_greedy - found->null_mean, 2);
            ms_comparison_free(shuffled);
        }
        assert_near(sum / BY_HAND, found->null_mean, 4 * found->null_sd / sqrt(BY_HAND));
        assert_near(sqrt(squares / BY_HAND), found->null_sd, 0.15 * found->null_sd);
        ms_comparison_free(found);
        ms_comparison_free(threaded);
        ms_pool_release(&pool);
    }
}

static void nodes_without_a_cluster_are_not_shuffled(void **state) {
    (void)state;
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(5, 0);
    int significant = 0;
    for (int round = 0; round < 100; round++) {
        int32_t *first = sample_labels(&pool, &random, 120, 4);
        int32_t *second = sample_labels(&pool, &random, 120, 4);
        for (int32_t i = 0; i < 50; i++)
            first[i] = second[i] = -1;
        ms_comparison *found = compare(first, second, 120, 199, 1);
        significant += found->p_value <= 0.05;
        ms_comparison_free(found);
        found = compare(first, first, 120, 199, 1);
        assert_near(found->p_value, 1.0 / 200, 0);
        ms_comparison_free(found);
    }
    assert_in_range(significant, 0, 10);
    ms_pool_release(&pool);
}

static void partitions_with_no_node_in_common_are_refused(void **state) {
    (void)state;
    ms_context context = {0};
    ms_comparison *found = NULL;
    assert_int_equal(ms_compare((int32_t[]){0, -1}, (int32_t[]){-1, 0}, 2, &(ms_compare_options){0},
                                &found, &context),
                     MS_ERROR_INPUT);
    assert_null(found);
}

static void coassignment_is_the_mean_over_pairs(void **state) {
    (void)state;
    enum { NODES = 40, RUNS = 3, ROWS = 5, COLUMNS = 50 };
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(6, 0);
    const int32_t *runs[RUNS];
    for (int32_t r = 0; r < RUNS; r++)
        runs[r] = sample_labels(&pool, &random, NODES, 2 + 4 * r);
    int32_t *row_of = sample_labels(&pool, &random, NODES, ROWS);
    int32_t *column_of = sample_labels(&pool, &random, NODES, COLUMNS);
    row_of[0] = -1;
    double shared[ROWS * COLUMNS] = {0};
    double pairs[ROWS * COLUMNS] = {0};
    for (int32_t i = 1; i < NODES; i++)
        for (int32_t j = 0; j < NODES; j++)
            for (int32_t r = 0; r < RUNS; r++) {
                shared[row_of[i] * COLUMNS + column_of[j]] += runs[r][i] == runs[r][j];
                pairs[row_of[i] * COLUMNS + column_of[j]]++;
            }
    double cells[ROWS * COLUMNS];
    ms_context context = {0};
    assert_ok(ms_coassignment(&(ms_ensemble){NODES, RUNS, runs}, &(ms_bins){ROWS, row_of},
                              &(ms_bins){COLUMNS, column_of}, cells, &context));
    for (int32_t k = 0; k < ROWS * COLUMNS; k++)
        if (pairs[k] == 0)
            assert_true(isnan(cells[k]));
        else
            assert_near(cells[k], shared[k] / pairs[k], 1e-15);
    ms_pool_release(&pool);
}

int main(void) {
    const reference_function functions[] = {{"align_greedy", check_alignment_greedy},
                                            {"align_optimal", check_alignment_optimal},
                                            {"ari", check_ari},
                                            {"nmi", check_nmi},
                                            {"ami", check_ami},
                                            {"vi", check_vi}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optimal_matching_is_the_best_and_greedy_ignores_numbering),
        cmocka_unit_test(the_null_is_that_of_really_shuffled_labels),
        cmocka_unit_test(nodes_without_a_cluster_are_not_shuffled),
        cmocka_unit_test(partitions_with_no_node_in_common_are_refused),
        cmocka_unit_test(coassignment_is_the_mean_over_pairs),
    };
    return reference_run(functions, MS_COUNT(functions)) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
