#include "base/numeric.h"
#include "partition/partition.h"
#include "support/problem.h"

enum { NODES = 24, COLUMNS = 3 };

/* With gaps, huge numbers and nodes left out. */
static void draw_labels(problem *made, int32_t *labels) {
    static const int32_t choices[] = {-1, 0, 5, 17, INT32_MAX};
    for (int32_t i = 0; i < made->nodes; i++)
        labels[i] = choices[ms_random_below(&made->random, MS_COUNT(choices))];
}

static void every_kind_scores_as_its_formula_at_any_scale(void **state) {
    (void)state;
    ms_context context = {0};
    const double scales[] = {1, 1e-300, 1e300, 4e307, 1e-320};
    for (unsigned kind = 0; kind < PROBLEM_KINDS; kind++) {
        int32_t labels[NODES];
        problem plain = problem_make(NODES, 5, kind, 1, 1);
        draw_labels(&plain, labels);
        for (size_t k = 0; k < MS_COUNT(scales); k++) {
            problem scaled = problem_make(NODES, 5, kind, 1, scales[k]);
            double score = 0;
            assert_ok(ms_score(scaled.objective, labels, &score, &context));
            assert_near(score, problem_score(&plain, labels), 1e-13);
            problem_release(&scaled);
        }
        problem_release(&plain);
    }
}

static void the_running_score_follows_any_moves(void **state) {
    (void)state;
    ms_context context = {0};
    for (unsigned kind = 0; kind < PROBLEM_KINDS; kind++) {
        problem made = problem_make(NODES, 5, kind, 2, 1);
        int32_t labels[NODES] = {0};
        double gains[NODES + 1];
        ms_partition partition;
        assert_ok(ms_partition_init(&partition, made.objective, labels, &context));
        for (int move = 0; move < 200; move++) {
            int32_t node = ms_random_below(&made.random, NODES);
            int32_t label = ms_random_below(&made.random, move % 2 ? NODES : 3);
            if (ms_graph_is_isolated(made.graph, node) || label == partition.labels[node])
                continue;
            ms_partition_price(&partition, node, gains);
            double gain = gains[MS_MIN(partition.place[label], partition.clusters)];
            assert_ok(ms_partition_move(&partition, node, label, gain, &context));
        }
        assert_near(partition.score, problem_score(&made, partition.labels), 1e-13);
        ms_partition_release(&partition);
        problem_release(&made);
    }
}

static double score_logits(const problem *made, const double *logits) {
    double soft[NODES][COLUMNS];
    for (size_t i = 0; i < NODES; i++) {
        const double *row = logits + i * COLUMNS;
        for (size_t c = 0; c < COLUMNS; c++)
            soft[i][c] = exp(row[c]) / (exp(row[0]) + exp(row[1]) + exp(row[2]));
    }
    double *matrix = problem_matrix(made);
    double score = 0;
    for (int k = 0; k < NODES * NODES; k++)
        score += matrix[k] * ms_dot(soft[k / NODES], soft[k % NODES], COLUMNS);
    free(matrix);
    return score;
}

static void gradients_match_finite_differences(void **state) {
    (void)state;
    ms_context context = {0};
    for (unsigned kind = 0; kind < PROBLEM_KINDS; kind++) {
        problem made = problem_make(NODES, 5, kind, 3, 1);
        double logits[NODES * COLUMNS];
        double gradient[NODES * COLUMNS];
        for (int k = 0; k < NODES * COLUMNS; k++)
            logits[k] = ms_random_normal(&made.random);
        assert_ok(ms_score_gradient(made.objective, logits, COLUMNS, gradient, &context));
        int k = ms_random_below(&made.random, NODES * COLUMNS);
        logits[k] += 1e-5;
        double above = score_logits(&made, logits);
        logits[k] -= 2e-5;
        assert_near(gradient[k], (above - score_logits(&made, logits)) / 2e-5, 1e-9);
        problem_release(&made);
    }
}

static void clusters_are_numbered_by_size_then_first_member(void **state) {
    (void)state;
    ms_context context = {0};
    int32_t labels[] = {900, 7, -5, 3, 3, 7, 40, 40, 40};
    int32_t order[MS_COUNT(labels)];
    int32_t clusters = 0;
    assert_ok(ms_labels_order(labels, MS_COUNT(labels), order, &context));
    assert_memory_equal(order, ((int32_t[]){3, 4, 1, 5, 6, 7, 8, 0, 2}), sizeof order);
    assert_ok(ms_labels_renumber(labels, MS_COUNT(labels), NULL, &clusters, &context));
    assert_memory_equal(labels, ((int32_t[]){3, 1, -1, 2, 2, 1, 0, 0, 0}), sizeof labels);
    assert_int_equal(clusters, 4);
}

static void a_bipartite_graph_keeps_its_sides(void **state) {
    (void)state;
    for (unsigned kind = 0; kind <= PROBLEM_BIPARTITE; kind += PROBLEM_BIPARTITE) {
        problem made = problem_make(NODES, 5, kind, 1, 1);
        for (int32_t i = 0; i < NODES; i++)
            assert_int_equal(ms_graph_side(made.graph, i), kind ? i % 2 : 0);
        problem_release(&made);
    }
}

static void one_cluster_scores_exactly_zero(void **state) {
    (void)state;
    ms_context context = {0};
    const int32_t labels[NODES] = {0};
    ms_objective_options plain = ms_objective_defaults();
    for (uint64_t seed = 0; seed < 20; seed++) {
        problem made = problem_make(NODES, 5, (unsigned)seed % 4, seed, 0.1);
        ms_objective *objective = NULL;
        double score = 1;
        assert_ok(ms_objective_create(made.graph, &plain, &objective, &context));
        assert_ok(ms_score(objective, labels, &score, &context));
        assert_near(score, 0, 0);
        ms_objective_free(objective);
        problem_release(&made);
    }
}

static void a_graph_without_edges_has_no_modularity(void **state) {
    (void)state;
    ms_context context = {0};
    ms_graph *graph = NULL;
    ms_objective *objective = NULL;
    ms_objective_options options = ms_objective_defaults();
    assert_ok(ms_graph_from_matrix(2, (double[4]){0}, &(ms_graph_options){0}, &graph, &context));
    assert_int_equal(ms_objective_create(graph, &options, &objective, &context), MS_ERROR_INPUT);
    assert_string_equal(context.error.cause, "2 nodes and no edges: modularity is undefined");
    ms_graph_free(graph);
}

static void the_vector_exponential_is_accurate(void **state) {
    (void)state;
    for (int k = 0; k < 69000; k++)
        assert_near(ms_exp_negative(-k * 0.0101) / exp(-k * 0.0101), 1, 1e-15);
    assert_near(ms_exp_negative(-INFINITY), 0, 0);
}

/* The mean weight is -1/3, and that of the positive weights alone is 1/3, of which half counts. */
static void a_higher_potts_resolution_charges_more_for_each_pair(void **state) {
    (void)state;
    ms_context context = {0};
    const double weights[] = {0, 1, -1, -1, 1, 0, -1, -1, -1, -1, 0, 1, -1, -1, 1, 0};
    ms_graph *graph = NULL;
    assert_ok(ms_graph_from_matrix(4, weights, &(ms_graph_options){0}, &graph, &context));
    for (int resolution = 0; resolution < 10; resolution += 3) {
        ms_objective_options options = {.quality = MS_QUALITY_CPM, .resolution = resolution};
        ms_objective *objective = NULL;
        double pairs = NAN;
        assert_ok(ms_objective_create(graph, &options, &objective, &context));
        assert_ok(ms_score(objective, (int32_t[]){0, 0, 1, 1}, &pairs, &context));
        assert_near(pairs, (4 - 8 * resolution / 6.0) / 12, 1e-15);
        ms_objective_free(objective);
    }
    ms_graph_free(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_higher_potts_resolution_charges_more_for_each_pair),
        cmocka_unit_test(every_kind_scores_as_its_formula_at_any_scale),
        cmocka_unit_test(the_running_score_follows_any_moves),
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(clusters_are_numbered_by_size_then_first_member),
        cmocka_unit_test(a_bipartite_graph_keeps_its_sides),
        cmocka_unit_test(one_cluster_scores_exactly_zero),
        cmocka_unit_test(a_graph_without_edges_has_no_modularity),
        cmocka_unit_test(the_vector_exponential_is_accurate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
