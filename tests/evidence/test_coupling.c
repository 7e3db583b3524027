/* The estimated coupling and the chosen resolution of layers, against planted modules. */
#include "base/random.h"
#include "graph/graph.h"
#include "support/check.h"

enum { NODES = 96, LAYERS = 12, PAIRS = NODES * LAYERS };

typedef struct planting {
    ms_layering layering;
    int32_t modules;
    double persistence;     /* the chance that a node does not draw its module afresh */
    double inside, outside; /* the chances of an edge */
    double unit;
    bool changes; /* every node draws a new home half way */
} planting;

static ms_graph *plant(planting how, int32_t *truth) {
    ms_context context = {0};
    ms_random random = ms_random_seeded(1, 0);
    static ms_edge edges[NODES * NODES / 2];
    ms_layer layers[LAYERS] = {0};
    ms_graph *each[LAYERS], *graph = NULL;
    int32_t home[NODES];
    for (int32_t s = 0; s < LAYERS; s++, truth += NODES) {
        size_t count = 0;
        for (int32_t i = 0; i < NODES; i++) {
            if (s == 0 || (how.changes && s == LAYERS / 2))
                home[i] = ms_random_below(&random, how.modules);
            truth[i] = ms_random_unit(&random) < how.persistence
                           ? home[i]
                           : ms_random_below(&random, how.modules);
            home[i] = how.layering == MS_LAYERS_ORDERED ? truth[i] : home[i];
            for (int32_t j = 0; j < i; j++)
                if (ms_random_unit(&random) < (truth[i] == truth[j] ? how.inside : how.outside))
                    edges[count++] = (ms_edge){i, j, how.unit};
        }
        assert_ok(
            ms_graph_from_edges(NODES, edges, count, &(ms_graph_options){0}, &each[s], &context));
        layers[s].graph = each[s];
    }
    assert_ok(ms_graph_from_layers(layers, LAYERS, NODES, how.layering, &graph, &context));
    for (int32_t s = 0; s < LAYERS; s++)
        ms_graph_free(each[s]);
    return graph;
}

static ms_coupling estimate(planting how, int threads) {
    ms_context context = {.threads = threads};
    int32_t truth[PAIRS];
    ms_graph *graph = plant(how, truth);
    ms_coupling found;
    assert_ok(ms_coupling_estimate(graph, &found, &context));
    ms_graph_free(graph);
    return found;
}

static double mean_ari(const int32_t *labels, const int32_t *truth) {
    ms_context context = {0};
    double mean = 0;
    for (int32_t first = 0; first < PAIRS; first += NODES) {
        ms_comparison *found = NULL;
        assert_ok(ms_compare(labels + first, truth + first, NODES, &(ms_compare_options){0}, &found,
                             &context));
        mean += found->ari / LAYERS;
        ms_comparison_free(found);
    }
    return mean;
}

static double recovery_at(const ms_graph *graph, double coupling, const int32_t *truth) {
    ms_context context = {.threads = 1};
    ms_objective_options options = {.resolution = 1, .coupling = coupling};
    ms_optimizer_options search = ms_subject_defaults(graph).optimizer;
    ms_objective *objective = NULL;
    int32_t labels[PAIRS];
    assert_ok(ms_objective_create(graph, &options, &objective, &context));
    assert_ok(ms_optimize(objective, &search, labels, NULL, &context));
    ms_objective_free(objective);
    return mean_ari(labels, truth);
}

/* Pamfil et al.'s coupling for a known model is ln(1 + pK/(1 − p)) over an edge's log odds. */
static void the_estimate_is_near_that_of_the_true_model(void **state) {
    (void)state;
    const double persistences[] = {0.6, 0.8, 0.95};
    for (size_t k = 0; k < MS_COUNT(persistences); k++) {
        double p = persistences[k];
        ms_coupling found = estimate((planting){MS_LAYERS_ORDERED, 3, p, 0.3, 0.08, 1, false}, 1);
        double expected = log1p(p * 3 / (1 - p)) / log(0.3 / 0.7 / (0.08 / 0.92));
        assert_near(found.persistence, p + (1 - p) / 3, 0.04);
        assert_near(log(found.coupling / expected), 0, 0.4);
    }
}

static void unrelated_layers_are_hardly_coupled(void **state) {
    (void)state;
    ms_coupling found = estimate((planting){MS_LAYERS_ORDERED, 3, 0, 0.4, 0.05, 1, false}, 1);
    assert_true(found.coupling > 0 && found.coupling < 0.5 && found.persistence < 0.45);
}

static void it_follows_the_unit_and_not_the_threads(void **state) {
    (void)state;
    planting how = {MS_LAYERS_UNORDERED, 3, 0.8, 0.3, 0.08, 1, false};
    double usual = estimate(how, 1).coupling;
    assert_near(estimate(how, 2).coupling, usual, 0);
    how.unit = 1e-100;
    assert_near(estimate(how, 1).coupling / how.unit / usual, 1, 0.1);
}

static void it_recovers_modules_as_well_as_fixed_couplings(void **state) {
    (void)state;
    static const planting cases[] = {
        {MS_LAYERS_ORDERED, 3, 0.97, 0.25, 0.09, 1, false},
        {MS_LAYERS_ORDERED, 3, 0.7, 0.3, 0.08, 1, false},
        {MS_LAYERS_ORDERED, 3, 1, 0.25, 0.09, 1, true},
        {MS_LAYERS_UNORDERED, 3, 0.95, 0.25, 0.09, 1, false},
        {MS_LAYERS_UNORDERED, 3, 0.7, 0.3, 0.08, 1, false},
        {MS_LAYERS_UNORDERED, 4, 1, 0.45, 0.05, 1, true}, /* two groups, which must stay two */
    };
    static const double fixed[] = {0.1, 0.5, 1, 2};
    for (size_t k = 0; k < MS_COUNT(cases); k++) {
        int32_t truth[PAIRS];
        ms_graph *graph = plant(cases[k], truth);
        double ari = recovery_at(graph, estimate(cases[k], 1).coupling, truth);
        for (size_t f = 0; f < MS_COUNT(fixed); f++)
            require(ari > recovery_at(graph, fixed[f], truth) - 0.02,
                    "case %zu: %g is below coupling %g's", k, ari, fixed[f]);
        ms_graph_free(graph);
    }
}

/* At resolution 1, modularity joins some of so many small modules. */
static void the_resolution_is_chosen_on_layers(void **state) {
    (void)state;
    ms_context context = {0};
    int32_t truth[PAIRS];
    ms_graph *graph = plant((planting){MS_LAYERS_ORDERED, 12, 0.97, 0.8, 0.08, 1, false}, truth);
    ms_subject subject = ms_subject_defaults(graph);
    ms_resolution *choice = NULL;
    assert_ok(ms_resolution_choose(&subject, 0, &choice, &context));
    assert_true(recovery_at(graph, 1, truth) < 0.96 && mean_ari(choice->labels, truth) > 0.99);
    ms_resolution_free(choice);
    assert_ok(ms_resolution_choose(&subject, 5, &choice, &context));
    assert_int_equal(choice->clusters, 5);
    ms_resolution_free(choice);
    ms_graph_free(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_is_near_that_of_the_true_model),
        cmocka_unit_test(unrelated_layers_are_hardly_coupled),
        cmocka_unit_test(it_follows_the_unit_and_not_the_threads),
        cmocka_unit_test(it_recovers_modules_as_well_as_fixed_couplings),
        cmocka_unit_test(the_resolution_is_chosen_on_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
