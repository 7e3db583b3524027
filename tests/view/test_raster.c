/* Rasters, flows, and the heatmap of a layered graph. */
#include <modscope/raster.h>

#include "base/random.h"
#include "support/check.h"

enum { NODES = 30, LAYERS = 9 };

typedef struct history {
    int32_t labels[LAYERS][NODES];
    const int32_t *each[LAYERS];
    ms_view_raster raster;
    ms_pool pool;
} history;

static void make_raster(history *self) {
    static const char *const titles[LAYERS] = {"run/a.csv", "run/b.csv.gz", "0.5", "", "", "", "",
                                               "",          "run/z"};
    ms_context context = {0};
    for (int layer = 0; layer < LAYERS; layer++)
        self->each[layer] = self->labels[layer];
    ms_partition_list list = {{NODES, LAYERS, self->each}, .titles = titles};
    assert_ok(ms_view_raster_of_list(&list, &self->pool, &self->raster, &context));
}

/* Each layer numbers its clusters afresh, and lacks some nodes. */
static void draw(history *self, uint64_t seed) {
    ms_random random = ms_random_seeded(seed, 0);
    int32_t clusters = 1 + (int32_t)seed % 7;
    *self = (history){0};
    for (int layer = 0; layer < LAYERS; layer++)
        for (int node = 0; node < NODES; node++) {
            double chance = ms_random_unit(&random);
            self->labels[layer][node] = chance < 0.1   ? -1
                                        : chance < 0.4 ? ms_random_below(&random, clusters + 2)
                                                       : (node + layer) % clusters;
        }
    make_raster(self);
}

static void drift_makes_a_staircase(void **state) {
    (void)state;
    /* Nodes 0, 3, 6, ... leave their module for that of 2, 5, 8, ..., one at each layer. */
    history drift = {0};
    for (int layer = 0; layer < LAYERS; layer++)
        for (int node = 0; node < NODES; node++)
            drift.labels[layer][node] = node % 3 == 0 && node / 3 < layer ? 2 : node % 3;
    make_raster(&drift);
    const ms_view_raster *raster = &drift.raster;
    for (int layer = 0; layer < LAYERS; layer++) {
        const int32_t *labels = raster->ensemble.labels[layer];
        int borders = 0;
        for (int row = 1; row < NODES; row++)
            borders += labels[raster->order[row]] != labels[raster->order[row - 1]];
        assert_int_equal(borders, 2);
        assert_true(layer ? is_near(raster->change[layer], 1.0 / NODES, 1e-15)
                          : isnan(raster->change[layer]));
    }
    assert_near(raster->flexibility[3], 1.0 / (LAYERS - 1), 1e-15);
    assert_string_equal(raster->titles[1], "b");
    assert_string_equal(raster->titles[2], "0.5");
    ms_pool_release(&drift.pool);
}

static void tiles_and_allegiance_are_those_of_the_labels(void **state) {
    (void)state;
    ms_context context = {0};
    for (uint64_t seed = 0; seed < 20; seed++) {
        history drawn;
        draw(&drawn, seed);
        const ms_view_raster *raster = &drawn.raster;
        ms_view_tiles tiles = {ms_view_span_of(0, NODES, NODES),
                               .layers = ms_view_span_of(0, LAYERS, LAYERS)};
        assert_ok(ms_view_tile(raster, &drawn.pool, &tiles, &context));
        double cells[NODES][NODES];
        ms_bins rows = {NODES, raster->row};
        assert_ok(ms_view_allegiance(&raster->ensemble, &rows, &rows, *cells, &context));
        for (int i = 0; i < NODES; i++) {
            assert_int_equal(raster->order[raster->row[i]], i);
            for (int j = 0; j < NODES; j++) {
                double together = 0, present = 0;
                for (int layer = 0; layer < LAYERS; layer++) {
                    const int32_t *labels = drawn.labels[layer];
                    bool both = labels[i] >= 0 && labels[j] >= 0;
                    present += both;
                    together += both && labels[i] == labels[j];
                    assert_int_equal(labels[i] == labels[j],
                                     tiles.labels[raster->row[i] * LAYERS + layer] ==
                                         tiles.labels[raster->row[j] * LAYERS + layer]);
                }
                assert_near(cells[raster->row[i]][raster->row[j]], together / present, 1e-12);
            }
        }
        ms_pool_release(&drawn.pool);
    }
}

static bool lies_within_its_block(const ms_view_alluvial *flows, const ms_view_ribbon *ribbon,
                                  int end) {
    double top = ms_view_ribbon_top(ribbon, end);
    for (const ms_view_block *at = flows->blocks; at < flows->blocks + flows->block_count; at++)
        if (at->stage == ribbon->stage + end &&
            at->cluster == (end ? ribbon->flow.to : ribbon->flow.from))
            return top > at->top - 1e-12 && top + ribbon->flow.nodes * flows->unit <
                                                at->top + at->nodes * flows->unit + 1e-12;
    return false;
}

static void check_ribbons(const ms_view_raster *raster, const ms_view_alluvial *flows) {
    const ms_view_ribbon *end = flows->ribbons + flows->ribbon_count;
    for (const ms_view_ribbon *one = flows->ribbons; one < end; one++) {
        const int32_t *before = raster->ensemble.labels[flows->layers[one->stage]];
        const int32_t *after = raster->ensemble.labels[flows->layers[one->stage + 1]];
        int nodes = 0;
        for (int node = 0; node < NODES; node++)
            nodes += before[node] == one->flow.from && after[node] == one->flow.to;
        assert_int_equal(one->flow.nodes, nodes);
        assert_true(lies_within_its_block(flows, one, 0) && lies_within_its_block(flows, one, 1));
        double thickness = nodes * flows->unit - 1e-12;
        for (const ms_view_ribbon *later = one + 1; later < end && later->stage == one->stage;
             later++) {
            assert_true(later->left > one->left + thickness);
            assert_true(later->flow.to != one->flow.to || later->right > one->right + thickness);
        }
    }
}

static void ribbons_fill_their_blocks_without_overlap(void **state) {
    (void)state;
    ms_context context = {0};
    for (uint64_t seed = 0; seed < 30; seed++) {
        history drawn;
        draw(&drawn, seed);
        ms_view_alluvial flows;
        ms_view_span layers = ms_view_span_of(1, LAYERS - 1, 2 + (int32_t)seed % (LAYERS - 2));
        assert_ok(ms_view_flow(&drawn.raster, layers, &drawn.pool, &flows, &context));
        assert_in_range(flows.stages, 2, layers.bins);
        assert_true(flows.layers[0] == 1 && flows.layers[flows.stages - 1] == LAYERS - 1);
        assert_true(flows.layers[flows.stages - 2] < LAYERS - 1);
        for (const ms_view_block *at = flows.blocks; at < flows.blocks + flows.block_count; at++) {
            bool last = at + 1 == flows.blocks + flows.block_count || at[1].stage != at->stage;
            assert_true(at->top >= -1e-12 &&
                        at->top + at->nodes * flows.unit < (last ? 1 + 1e-12 : at[1].top));
        }
        check_ribbons(&drawn.raster, &flows);
        ms_pool_release(&drawn.pool);
    }
}

static ms_workspace *open_example(void) {
    ms_context context = {0};
    ms_settings *settings = NULL;
    ms_workspace *workspace = NULL;
    assert_ok(ms_settings_create(MS_COMMAND_CLUSTER, &settings, &context));
    assert_ok(ms_settings_set(settings, "example", "drift", &context));
    assert_ok(ms_settings_set(settings, "coupling", "1", &context));
    assert_ok(ms_workspace_open(settings, &workspace, &context));
    ms_settings_free(settings);
    return workspace;
}

static void the_heatmap_is_of_one_layer_or_of_the_allegiance(void **state) {
    (void)state;
    enum { COMMON = 60, TIMES = 24, SHOWN = 5 };
    ms_context context = {0};
    ms_pool pool = {0};
    ms_workspace *drift = open_example();
    const ms_layers *layers = ms_graph_layers(drift->graph);
    require(layers && layers->nodes == COMMON && layers->count == TIMES, "it is not the example");
    /* Node 0 is in cluster 2 for the last quarter of the layers. */
    int32_t labels[COMMON * TIMES];
    for (int32_t pair = 0; pair < drift->nodes; pair++)
        labels[pair] =
            layers->node[pair] == 0 && layers->layer[pair] >= 18 ? 2 : layers->node[pair] % 2;
    ms_view_source source = {drift->objective, drift->names, labels, .clusters = 3};
    const ms_view_matrix matrices[] = {MS_VIEW_WEIGHTS, MS_VIEW_RESIDUAL, MS_VIEW_ALLEGIANCE};
    for (size_t m = 0; m < MS_COUNT(matrices); m++) {
        ms_view_look look = {matrices[m], .layer = SHOWN};
        ms_view_layout layout;
        assert_ok(ms_view_arrange(&source, &look, &pool, &layout, &context));
        assert_int_equal(layout.clusters, 2);
        ms_view_span all = ms_view_span_of(0, layout.items, layout.items);
        ms_view_picture picture = {all, .columns = all};
        assert_ok(ms_view_paint(&source, &look, &layout, &pool, &picture, &context));
        double sum = 0;
        for (int32_t cell = 0; cell < all.bins * all.bins; cell++) {
            int32_t row = layout.order[cell / all.bins], column = layout.order[cell % all.bins];
            bool strays = (layers->node[row] == 0) != (layers->node[column] == 0);
            sum += picture.cells[cell];
            if (look.matrix == MS_VIEW_WEIGHTS)
                assert_near(picture.cells[cell], ms_graph_weight(drift->graph, row, column), 0);
            if (look.matrix == MS_VIEW_ALLEGIANCE)
                assert_near(picture.cells[cell],
                            (labels[row] == labels[column]) * (strays ? 0.75 : 1), 1e-12);
        }
        double edges = (double)ms_graph_describe(layers->each[SHOWN].graph)->edges;
        if (look.matrix != MS_VIEW_ALLEGIANCE)
            assert_near(sum, look.matrix == MS_VIEW_WEIGHTS ? 2 * edges : 0, 1e-9);
        assert_int_equal(layout.item[0] >= 0, look.matrix == MS_VIEW_ALLEGIANCE);
    }
    ms_pool_release(&pool);
    ms_workspace_free(drift);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drift_makes_a_staircase),
        cmocka_unit_test(tiles_and_allegiance_are_those_of_the_labels),
        cmocka_unit_test(ribbons_fill_their_blocks_without_overlap),
        cmocka_unit_test(the_heatmap_is_of_one_layer_or_of_the_allegiance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
