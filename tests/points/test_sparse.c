/* Sparse tables, and their components against those of the dense table. */
#include "measure/samples.h"
#include "points/prepare.h"

static ms_context context;

/* Rows in `groups`, each of which is larger in some columns. Entries come in any order, and some
 * repeat or are 0. */
static ms_sparse draw(int32_t rows, int32_t columns, int32_t each, int32_t groups, uint64_t seed) {
    ms_random random = ms_random_seeded(seed, 0);
    ms_sparse table;
    assert_ok(ms_sparse_create(rows, columns, (size_t)rows * (size_t)each, &table, &context));
    for (size_t i = 0, k = 0; i < (size_t)rows; table.start[++i] = k)
        for (int32_t left = ms_random_below(&random, each + 1); left > 0; left--, k++) {
            int32_t column = table.column[k] = ms_random_below(&random, columns);
            int32_t group = (int32_t)i % groups;
            table.value[k] = (float)(ms_random_below(&random, 4) - 1 +
                                     (column % groups == group ? 4 + group : 0));
        }
    return table;
}

static double *fill_in(ms_pool *pool, const ms_sparse *table) {
    size_t width = (size_t)table->columns;
    double *values = ms_pool_take(pool, (size_t)table->rows * width, sizeof *values);
    require(values, "out of memory");
    for (size_t i = 0; i < (size_t)table->rows; i++)
        for (size_t k = table->start[i]; k < table->start[i + 1]; k++)
            values[i * width + (size_t)table->column[k]] += table->value[k];
    return values;
}

static void assert_tidy(const ms_sparse *table) {
    for (int32_t i = 0; i < table->rows; i++)
        for (size_t k = table->start[i]; k < table->start[i + 1]; k++)
            assert_true(table->value[k] != 0 &&
                        (k == table->start[i] || table->column[k - 1] < table->column[k]));
}

static void turning_and_tidying_keep_the_values(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        int32_t rows = seed ? (int32_t)seed * 3 : 3000, columns = seed ? 40 / (int32_t)seed : 150;
        ms_pool pool = {0};
        context.threads = 3;
        ms_sparse table = draw(rows, columns, columns, 2, seed), chosen;
        const double *given = fill_in(&pool, &table);
        if (seed % 2)
            assert_ok(ms_sparse_tidy(&table, &context));
        assert_ok(ms_sparse_transpose(&table, &context));
        assert_ok(ms_sparse_tidy(&table, &context));
        assert_tidy(&table);
        const int32_t wanted[] = {rows - 1, 0, 1};
        assert_ok(ms_sparse_of_columns(&table, wanted, 3, &chosen, &context));
        const double *turned = fill_in(&pool, &table), *part = fill_in(&pool, &chosen);
        for (int32_t k = 0; k < rows * columns; k++)
            assert_true(turned[k] == given[k % rows * columns + k / rows]);
        for (int32_t k = 0; k < 3 * columns; k++)
            assert_true(part[k] == given[wanted[k % 3] * columns + k / 3]);
        ms_sparse_release(&table);
        ms_sparse_release(&chosen);
        ms_pool_release(&pool);
    }
}

/* The first `distinct` components have variances far enough apart to be compared one by one. */
static void check_components(ms_sparse table, int32_t count, int32_t distinct, bool standardize) {
    ms_pool pool = {0};
    assert_ok(ms_sparse_tidy(&table, &context));
    ms_points *dense = sample_points(table.rows, table.columns, fill_in(&pool, &table));
    ms_points *expected = NULL, *found = NULL, *again = NULL;
    double expected_share = 0, share = 0;
    if (standardize)
        assert_ok(ms_standardize(dense, &context));
    assert_ok(ms_take_components(dense, count, &expected_share, &expected, &context));
    context.threads = 1;
    assert_ok(ms_take_sparse_components(&table, count, standardize, &share, &found, &context));
    context.threads = 3;
    assert_ok(ms_take_sparse_components(&table, count, standardize, &share, &again, &context));
    assert_memory_equal(found->values, again->values,
                        sizeof(double) * (size_t)(table.rows * count));
    assert_near(share, expected_share, 1e-6);
    for (int32_t k = 0; k < table.rows * count; k++)
        if (k % count < distinct)
            assert_near(found->values[k], expected->values[k], 1e-3);
    ms_points_free(dense);
    ms_points_free(expected);
    ms_points_free(found);
    ms_points_free(again);
    ms_sparse_release(&table);
    ms_pool_release(&pool);
}

static void components_are_those_of_the_dense_table(void **state) {
    (void)state;
    check_components(draw(4000, 403, 150, 5, 1), 12, 4, false);
    check_components(draw(300, 500, 200, 4, 2), 9, 3, true);
    check_components(draw(50, 7, 7, 3, 3), 7, 7, false);
}

static void components_of_a_table_of_low_rank_end_in_zeros(void **state) {
    (void)state;
    check_components(draw(5, 300, 100, 2, 4), 5, 5, false);
    check_components(draw(1, 20, 10, 1, 5), 1, 1, true);
    check_components(draw(9, 20, 0, 1, 6), 3, 3, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turning_and_tidying_keep_the_values),
        cmocka_unit_test(components_are_those_of_the_dense_table),
        cmocka_unit_test(components_of_a_table_of_low_rank_end_in_zeros)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
