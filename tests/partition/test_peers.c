/* Scores that other tools give on variations of Les Misérables. */
#include "support/reference.h"

enum { NODES = 77 };

typedef double variation(int32_t row, int32_t column);

static double score_of(variation *factor, const uint8_t *sides, ms_objective_options options,
                       const int32_t *labels) {
    ms_context context = {0};
    reference_table weights = reference_read("adj_lesmis.csv");
    reference_table usual = reference_read("lab_lesmis.csv");
    for (int32_t k = 0; k < NODES * NODES; k++)
        weights.values[k] *= factor(k / NODES, k % NODES);
    ms_graph *graph = NULL;
    ms_objective *objective = NULL;
    double score = 0;
    assert_ok(ms_graph_from_matrix(NODES, weights.values, &(ms_graph_options){.sides = sides},
                                   &graph, &context));
    assert_ok(ms_objective_create(graph, &options, &objective, &context));
    assert_ok(ms_score(objective, labels ? labels : usual.labels, &score, &context));
    ms_objective_free(objective);
    ms_graph_free(graph);
    reference_release(&weights);
    reference_release(&usual);
    return score;
}

static double unchanged(int32_t row, int32_t column) {
    (void)row;
    (void)column;
    return 1;
}

static double every_third_negated(int32_t row, int32_t column) {
    return (row + column) % 3 == 0 ? -1 : 1;
}

static double even_to_odd(int32_t row, int32_t column) {
    return (row + column) % 2;
}

/* modularity_und_sign, with the types "sta" and "gja". */
static void signed_scores_equal_bctpy(void **state) {
    (void)state;
    ms_objective_options options = ms_objective_defaults();
    assert_near(score_of(every_third_negated, NULL, options, NULL), 0.3544022156358886, 1e-14);
    options.signs = MS_SIGNS_GOMEZ;
    assert_near(score_of(every_third_negated, NULL, options, NULL), 0.14598419883503658, 1e-14);
}

/* community.modularity, of the edges directed from even nodes to odd ones. */
static void the_bipartite_score_equals_networkx(void **state) {
    (void)state;
    uint8_t sides[NODES];
    for (int32_t i = 0; i < NODES; i++)
        sides[i] = (uint8_t)(i % 2);
    assert_near(score_of(even_to_odd, sides, ms_objective_defaults(), NULL), 0.5776569436728433,
                1e-14);
}

/* The partition and quality from community_leiden, at a resolution of twice the mean weight. */
static void the_potts_score_equals_igraph(void **state) {
    (void)state;
    const int32_t labels[NODES] = {0,  1,  1,  1,  2,  3,  4,  5,  1,  6,  7,  9,  10, 11, 12, 13,
                                   14, 14, 14, 14, 14, 14, 14, 14, 7,  7,  7,  7,  7,  15, 16, 16,
                                   17, 18, 15, 15, 15, 15, 15, 19, 20, 7,  21, 22, 23, 24, 25, 25,
                                   26, 7,  27, 7,  19, 28, 8,  7,  29, 26, 26, 26, 26, 26, 26, 26,
                                   26, 26, 26, 30, 7,  7,  7,  7,  31, 32, 32, 7,  26};
    ms_objective_options options = {.quality = MS_QUALITY_CPM, .resolution = 2};
    assert_near(score_of(unchanged, NULL, options, labels), 0.6144766017038163, 1e-14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_scores_equal_bctpy),
        cmocka_unit_test(the_bipartite_score_equals_networkx),
        cmocka_unit_test(the_potts_score_equals_igraph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
