/* Building graphs, their names, the validity check and the transforms. */
#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "base/random.h"
#include "graph/graph.h"
#include "support/reference.h"

static void check_validity(const reference_case *test) {
    unsigned requirements = (reference_has(test, "sym=1") ? MS_REQUIRE_SYMMETRIC : 0U) |
                            (reference_has(test, "no_self=1") ? MS_REQUIRE_NO_LOOPS : 0U) |
                            (reference_has(test, "binary=1") ? MS_REQUIRE_BINARY : 0U);
    ms_context context = {0};
    const reference_table *input = &test->inputs[0];
    double valid = ms_check_adjacency(input->rows, input->columns, input->values, requirements,
                                      &context) == MS_OK;
    reference_expect(test, &valid, 1);
}

static void check_sparsify(const reference_case *test) {
    for (ms_storage storage = MS_STORAGE_DENSE; storage <= MS_STORAGE_SPARSE; storage++) {
        ms_context context = {0};
        ms_graph *graph = reference_graph(test, storage);
        ms_transform transform = {.symmetrize = true,
                                  .sparsify = reference_parameter(test, "fraction"),
                                  .binarize = true};
        ms_graph *result = NULL;
        assert_ok(ms_graph_transform(graph, &transform, &result, &context));
        double pairs = (double)result->info.edges;
        assert_ok(ms_matrix_store(&result->weights, MS_STORAGE_DENSE, &context));
        reference_expect(
            test, test->expected.rows == 1 ? &pairs : result->weights.value,
            test->expected.rows == 1 ? 1 : ms_matrix_offset(&result->weights, result->info.nodes));
        ms_graph_free(graph);
        ms_graph_free(result);
    }
}

/* Small integer weights of both signs sum exactly, and some cancel. */
static void check_assembly(int32_t n, size_t count, bool directed, ms_random *random) {
    ms_pool pool = {0};
    ms_edge *edges = MS_TAKE(&pool, edges, count);
    double *sums = MS_TAKE(&pool, sums, n * n);
    require(!pool.failed, "out of memory");
    bool weighted = ms_random_below(random, 4) > 0;
    for (size_t k = 0; k < count; k++) {
        int32_t from = ms_random_below(random, 3) ? ms_random_below(random, n) : n / 2;
        edges[k] = (ms_edge){from, ms_random_below(random, n),
                             weighted ? ms_random_below(random, 7) - 2 : 1};
        sums[from * n + edges[k].to] += edges[k].weight;
        sums[edges[k].to * n + from] += directed ? 0 : edges[k].weight;
    }
    ms_context context = {.threads = 3};
    ms_graph_options options = {
        .directed = directed, .keep_diagonal = true, .storage = MS_STORAGE_SPARSE};
    ms_graph *graph = NULL;
    assert_ok(ms_graph_from_edges(n, edges, count, &options, &graph, &context));
    size_t nonzero = 0;
    for (int32_t k = 0; k < n * n; k++) {
        assert_near(ms_graph_weight(graph, k / n, k % n), sums[k], 0);
        nonzero += sums[k] != 0;
    }
    assert_int_equal(graph->weights.start[n], nonzero);
    ms_graph_free(graph);
    ms_pool_release(&pool);
}

static void edges_sum_as_in_a_matrix(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(1, 0);
    for (int trial = 0; trial < 200; trial++)
        check_assembly(1 + ms_random_below(&random, 70), (size_t)ms_random_below(&random, 2000),
                       trial % 2, &random);
    check_assembly(700, 150000, false, &random);
}

static ms_symmetry symmetry_of(const double *weights, ms_storage storage) {
    ms_context context = {0};
    ms_graph *graph = NULL;
    ms_graph_options options = {.directed = true, .keep_diagonal = true, .storage = storage};
    assert_ok(ms_graph_from_matrix(3, weights, &options, &graph, &context));
    ms_symmetry symmetry = MS_ASYMMETRIC;
    assert_ok(ms_matrix_symmetry(&graph->weights, 1e-5, &symmetry, &context));
    ms_graph_free(graph);
    return symmetry;
}

static void symmetry_is_told_apart(void **state) {
    (void)state;
    static const struct {
        double weights[9];
        ms_symmetry symmetry;
    } cases[] = {{{5, 1, 2, 1, 0, 3, 2, 3, 1}, MS_SYMMETRIC},
                 {{0, 1, 0, 1, 0, 3, 1e-9, 3, 0}, MS_NEARLY_SYMMETRIC},
                 {{0, 1, 1e-9, 1, 0, 3, 0, 3.000001, 0}, MS_NEARLY_SYMMETRIC},
                 {{1, 1, 2, 0, 1, 3, 0, 0, 1}, MS_UPPER_TRIANGLE},
                 {{0, 0, 0, 1, 0, 0, 2, 3, 0}, MS_LOWER_TRIANGLE},
                 {{0, 1, 0, 1, 0, 3, 1, 3, 0}, MS_ASYMMETRIC},
                 {{0, 1, 0, 1, 0, 0, 0, 3, 0}, MS_ASYMMETRIC},
                 {{0, 1e9, 1, 1e9, 0, 0, 2, 0, 0}, MS_ASYMMETRIC}};
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        assert_int_equal(symmetry_of(cases[i].weights, MS_STORAGE_DENSE), cases[i].symmetry);
        assert_int_equal(symmetry_of(cases[i].weights, MS_STORAGE_SPARSE), cases[i].symmetry);
    }
}

static void transforms_apply_in_order(void **state) {
    (void)state;
    static const double covariance[] = {4, -3, 1, -3, 9, 0.75, 1, 0.75, 1};
    static const struct {
        ms_transform transform;
        double pairs[3]; /* 0-1, 0-2, 1-2 */
    } cases[] = {{{.normalize = true}, {-0.5, 0.5, 0.25}},
                 {{.negative = MS_NEGATIVE_ABS}, {3, 1, 0.75}},
                 {{.negative = MS_NEGATIVE_DROP, .sparsify = 0.5}, {0, 1, 0}},
                 {{.threshold = 1}, {-3, 1, 0}},
                 {{.normalize = true, .sparsify = 0.1}, {-0.5, 0.5, 0}},
                 {{.threshold = 0.8, .binarize = true}, {-1, 1, 0}}};
    ms_context context = {0};
    ms_graph *graph = NULL;
    ms_graph *result = NULL;
    assert_ok(ms_graph_from_matrix(3, covariance, &(ms_graph_options){0}, &graph, &context));
    for (size_t i = 0; i < MS_COUNT(cases); i++) {
        assert_ok(ms_graph_transform(graph, &cases[i].transform, &result, &context));
        for (int32_t k = 0; k < 3; k++)
            assert_near(ms_graph_weight(result, k / 2, 1 + (k > 0)), cases[i].pairs[k], 1e-15);
        ms_graph_free(result);
    }
    assert_int_equal(ms_graph_transform(graph, &(ms_transform){.sparsify = 2}, &result, &context),
                     MS_ERROR_ARGUMENT);
    ms_graph_free(graph);
}

static void names_are_found(void **state) {
    (void)state;
    ms_context context = {0};
    ms_names *names = NULL;
    const char *texts[] = {"Zoë", "007", "7", "", "a name longer than two words", "007"};
    assert_int_equal(ms_names_create(texts, 6, &names, &context), MS_ERROR_ARGUMENT);
    assert_ok(ms_names_create(texts, 5, &names, &context));
    for (int32_t i = 0; i < 5; i++)
        assert_int_equal(ms_names_find(names, texts[i]), i);
    assert_int_equal(ms_names_find(names, "07"), -1);
    ms_names_free(names);
    assert_ok(ms_names_create(NULL, 1200, &names, &context));
    for (int32_t i = 0; i <= 1200; i++) {
        char text[16];
        snprintf(text, sizeof text, "%d", i);
        assert_int_equal(ms_names_find(names, text), i < 1200 ? i : -1);
    }
    ms_names_free(names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_sum_as_in_a_matrix), cmocka_unit_test(symmetry_is_told_apart),
        cmocka_unit_test(transforms_apply_in_order), cmocka_unit_test(names_are_found)};
    const reference_function functions[] = {{"is_valid", check_validity},
                                            {"sparsify", check_sparsify},
                                            {"sparsify_pairs", check_sparsify}};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           reference_run(functions, MS_COUNT(functions));
}
