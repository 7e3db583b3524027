/* The pairs of a layered graph, and the graphs that are made from one. */
#include "graph/layers.h"
#include "support/check.h"

enum { NODES = 5, LAYERS = 3 };

/* Node 2 is absent from the middle layer, and has no edge in the last. Node 4 is in none. */
static ms_graph *make(ms_layering layering) {
    ms_context context = {0};
    static const int32_t middle[] = {3, 0};
    const ms_edge path[] = {{0, 1, 2}, {1, 2, -3}}, one[] = {{0, 1, 5}};
    ms_graph *each[LAYERS], *graph = NULL;
    assert_ok(ms_graph_from_edges(3, path, 2, &(ms_graph_options){0}, &each[0], &context));
    assert_ok(
        ms_graph_from_edges(2, one, 1, &(ms_graph_options){.directed = true}, &each[1], &context));
    assert_ok(ms_graph_from_edges(4, one, 1, &(ms_graph_options){0}, &each[2], &context));
    const ms_layer layers[] = {{.graph = each[0]}, {each[1], middle, "noon"}, {.graph = each[2]}};
    assert_ok(ms_graph_from_layers(layers, LAYERS, NODES, layering, &graph, &context));
    for (int s = 0; s < LAYERS; s++)
        ms_graph_free(each[s]);
    return graph;
}

static void pairs_are_numbered_layer_by_layer(void **state) {
    (void)state;
    static const int32_t pairs[LAYERS][NODES] = {
        {0, 1, 2, -1, -1}, {4, -1, -1, 3, -1}, {5, 6, 7, 8, -1}};
    ms_graph *graph = make(MS_LAYERS_ORDERED);
    const ms_layers *layers = ms_graph_layers(graph);
    const ms_graph_info *info = ms_graph_describe(graph);
    for (int32_t k = 0; k < LAYERS * NODES; k++) {
        int32_t layer = k / NODES, node = k % NODES, pair = pairs[layer][node];
        assert_int_equal(ms_layers_pair(layers, node, layer), pair);
        assert_true(pair < 0 || (layers->node[pair] == node && layers->layer[pair] == layer));
    }
    assert_string_equal(layers->each[1].name, "noon");
    assert_string_equal(layers->each[2].name, "2");
    assert_true(info->nodes == 9 && info->edges == 4 && info->directed && info->is_signed);
    assert_near(ms_graph_weight(graph, 3, 4), 5, 0);
    assert_near(ms_graph_weight(graph, 4, 3), 0, 0);
    assert_near(ms_graph_weight(graph, 0, 4), 0, 0);
    ms_graph_free(graph);
}

static void a_gap_breaks_the_coupling_of_ordered_layers_alone(void **state) {
    (void)state;
    for (ms_layering layering = MS_LAYERS_ORDERED; layering <= MS_LAYERS_UNORDERED; layering++) {
        ms_graph *graph = make(layering);
        bool ordered = layering == MS_LAYERS_ORDERED;
        assert_int_equal(ms_layers_partners(graph->layers, 0), ordered ? 1 : 2);
        assert_int_equal(ms_layers_partners(graph->layers, 7), ordered ? 0 : 1);
        assert_int_equal(ms_graph_is_isolated(graph, 7), ordered);
        assert_false(ms_graph_is_isolated(graph, 8));
        ms_graph_free(graph);
    }
}

static void transforms_and_subgraphs_keep_the_layers(void **state) {
    (void)state;
    ms_context context = {0};
    ms_graph *graph = make(MS_LAYERS_UNORDERED), *plain = NULL, *part = NULL;
    assert_ok(
        ms_graph_transform(graph, &(ms_transform){.negative = MS_NEGATIVE_ABS}, &plain, &context));
    ms_graph_free(graph);
    assert_int_equal(ms_graph_induce(plain, (int32_t[]){5, 1}, 2, &part, &context),
                     MS_ERROR_ARGUMENT);
    assert_ok(ms_graph_induce(plain, (int32_t[]){2, 1, 6}, 3, &part, &context));
    const ms_layers *layers = ms_graph_layers(part);
    assert_true(layers->count == 2 && layers->layering == MS_LAYERS_UNORDERED);
    assert_string_equal(layers->each[1].name, "2");
    assert_int_equal(ms_layers_pair(layers, 1, 1), 2);
    assert_near(ms_graph_weight(part, 0, 1), 3, 0);
    ms_graph_free(plain);
    ms_graph_free(part);
}

static void bad_layers_and_couplings_are_refused(void **state) {
    (void)state;
    ms_context context = {0};
    ms_graph *graph = make(MS_LAYERS_ORDERED), *made = NULL;
    const ms_graph *two = graph->layers->each[1].graph;
    const ms_layer bad[] = {
        {.graph = graph}, {two, (int32_t[]){1, 1}, NULL}, {two, (int32_t[]){0, 20}, NULL}};
    for (size_t k = 0; k < MS_COUNT(bad); k++)
        assert_int_equal(ms_graph_from_layers(&bad[k], 1, 20, MS_LAYERS_ORDERED, &made, &context),
                         MS_ERROR_ARGUMENT);
    assert_null(made);
    const double couplings[] = {-1, NAN, INFINITY, 1e7};
    for (size_t k = 0; k < MS_COUNT(couplings); k++) {
        ms_objective *objective = NULL;
        ms_objective_options options = {.resolution = 1, .coupling = couplings[k]};
        assert_int_equal(ms_objective_create(graph, &options, &objective, &context),
                         MS_ERROR_ARGUMENT);
    }
    ms_graph_free(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_are_numbered_layer_by_layer),
        cmocka_unit_test(a_gap_breaks_the_coupling_of_ordered_layers_alone),
        cmocka_unit_test(transforms_and_subgraphs_keep_the_layers),
        cmocka_unit_test(bad_layers_and_couplings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
