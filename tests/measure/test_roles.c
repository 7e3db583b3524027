#include "measure/samples.h"
#include "support/reference.h"

/* From bctpy, with node i in cluster i % 3 and the diagonal cleared: strengths_und or
 * strengths_dir, participation_coef of A + Aᵀ (the positive one of participation_coef_sign), and
 * module_degree_zscore, with flag 3 if directed. */
static const struct {
    const char *file;
    int32_t node;
    ms_role role;
} answers[] = {
    {"adj_karate_w.csv", 0, {42, 0.642857142857143, 1.08866210790363}},
    {"adj_karate_w.csv", 9, {3, 0.444444444444444, -0.816496580927726}},
    {"adj_karate_w.csv", 11, {3, 0, -1.01754080119823}},
    {"adj_karate_w.csv", 33, {48, 0.655381944444444, 2.72165526975909}},
    {"adj_directed.csv", 0, {9.41014021793652, 0.598516836814883, 1.77643920775379}},
    {"adj_directed.csv", 5, {7.16481583879097, 0.58954667262547, 1.11507745230331}},
    {"adj_directed.csv", 12, {10.2379929321743, 0.640089751006899, -1.33344945449417}},
    {"adj_negative.csv", 0, {0, 0, 0}},
    {"adj_negative.csv", 1, {0, 0, 0}},
    {"adj_corr.csv", 1, {8.0430844666982, 0.655376183377499, -0.362804955081066}},
    {"adj_corr.csv", 4, {8.32226113048369, 0.661901777642241, -0.468792597538112}},
    {"adj_corr.csv", 10, {9.32826913882444, 0.664416175720105, 1.12045526298563}},
};

static void check_answer(size_t index, ms_storage storage, double scale) {
    ms_pool pool = {0};
    reference_table table = reference_read(answers[index].file);
    int32_t *labels = SAMPLE(&pool, int32_t, table.rows);
    ms_role *roles = SAMPLE(&pool, ms_role, table.rows);
    for (int32_t i = 0; i < table.rows * table.rows; i++) {
        table.values[i] *= scale;
        labels[i / table.rows] = i / table.rows % 3;
    }
    ms_graph_options options = {.directed = strstr(answers[index].file, "directed") != NULL,
                                .storage = storage};
    ms_graph *graph = sample_graph(table.rows, table.values, options);
    ms_context context = {0};
    assert_ok(ms_node_roles(graph, labels, roles, &context));
    ms_role found = roles[answers[index].node];
    assert_near(found.strength / scale, answers[index].role.strength, 1e-12);
    assert_near(found.participation, answers[index].role.participation, 1e-12);
    assert_near(found.within_module_z, answers[index].role.within_module_z, 1e-12);
    ms_graph_free(graph);
    reference_release(&table);
    ms_pool_release(&pool);
}

static void roles_equal_those_of_bctpy_at_any_scale(void **state) {
    (void)state;
    for (size_t index = 0; index < MS_COUNT(answers); index++) {
        check_answer(index, MS_STORAGE_DENSE, 1);
        check_answer(index, MS_STORAGE_SPARSE, 1e300);
        check_answer(index, MS_STORAGE_SPARSE, 1e-300);
    }
}

static void equal_members_and_lone_nodes_have_plain_roles(void **state) {
    (void)state;
    const ms_edge edges[] = {{0, 1, 0.1}, {1, 2, 0.1}, {0, 2, 0.1}, {2, 3, 0.2}};
    ms_context context = {0};
    ms_graph *graph = NULL;
    ms_role roles[5];
    assert_ok(ms_graph_from_edges(5, edges, 4, &(ms_graph_options){0}, &graph, &context));
    assert_ok(ms_node_roles(graph, (int32_t[]){8, 8, 8, -1, 8}, roles, &context));
    for (int32_t i = 0; i < 4; i++) {
        assert_near(roles[i].within_module_z, 0, 0);
        assert_near(roles[i].participation, i == 2 ? 0.5 : 0, 1e-15);
    }
    assert_true(roles[4].strength == 0 && isnan(roles[4].participation));
    ms_graph_free(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roles_equal_those_of_bctpy_at_any_scale),
        cmocka_unit_test(equal_members_and_lone_nodes_have_plain_roles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
