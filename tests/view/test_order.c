/* The dendrogram's order, the colours of neighbours, and bins that keep to the clusters. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/view.h>

#include "base/random.h"
#include "support/check.h"

enum { MOST_NODES = 1200, CLUSTERS = 4, PARTS = 3 };

static ms_context context;

typedef struct sample {
    int32_t nodes, labels[MOST_NODES], parts[MOST_NODES];
    ms_graph *graph;
    ms_objective *objective;
    ms_view_source source;
    ms_pool pool;
} sample;

/* Clusters 0 and 2 are tied, as are 1 and 3, and each has three parts. */
static double chance_of_edge(const sample *of, int i, int j) {
    double degree = of->parts[i] == of->parts[j]             ? 14 * CLUSTERS * PARTS
                    : of->labels[i] == of->labels[j]         ? 3 * CLUSTERS
                    : of->labels[i] % 2 == of->labels[j] % 2 ? 1 * CLUSTERS
                                                             : 0.2;
    return degree / of->nodes;
}

static void make_sample(sample *made, int32_t nodes, ms_storage storage, double noise) {
    ms_random random = ms_random_seeded((uint64_t)nodes, 0);
    double *weights = calloc((size_t)nodes * (size_t)nodes, sizeof *weights);
    assert_non_null(weights);
    *made = (sample){.nodes = nodes};
    for (int i = 0; i < nodes; i++) {
        made->parts[i] = ms_random_below(&random, CLUSTERS * PARTS);
        made->labels[i] = made->parts[i] % CLUSTERS;
        for (int j = 0; j < i; j++)
            weights[i * nodes + j] = weights[j * nodes + i] =
                (ms_random_unit(&random) < chance_of_edge(made, i, j)) +
                noise * (ms_random_unit(&random) - 0.5);
    }
    ms_objective_options options = ms_objective_defaults();
    assert_ok(ms_graph_from_matrix(nodes, weights, &(ms_graph_options){.storage = storage},
                                   &made->graph, &context));
    free(weights);
    assert_ok(ms_objective_create(made->graph, &options, &made->objective, &context));
    made->source = (ms_view_source){made->objective, .labels = made->labels, .clusters = CLUSTERS};
}

static ms_view_layout arrange(sample *of, ms_view_look look) {
    ms_view_layout layout;
    assert_ok(ms_view_arrange(&of->source, &look, &of->pool, &layout, &context));
    for (int32_t node = 0; node < of->nodes; node++)
        assert_int_equal(layout.order[layout.item[node]], node);
    return layout;
}

static void release(sample *of) {
    ms_pool_release(&of->pool);
    ms_objective_free(of->objective);
    ms_graph_free(of->graph);
}

/* By chance, a third of the nodes would follow one of their own part. */
static void nested_blocks_show(void **state) {
    (void)state;
    for (int trial = 0; trial < 4; trial++) {
        sample made;
        make_sample(&made, trial < 2 ? 400 : MOST_NODES,
                    trial % 2 ? MS_STORAGE_DENSE : MS_STORAGE_SPARSE, trial % 2 * 0.05);
        ms_view_layout layout = arrange(&made, (ms_view_look){0});
        int32_t together = 0;
        for (int32_t at = 1; at < made.nodes; at++)
            together += made.parts[layout.order[at]] == made.parts[layout.order[at - 1]];
        assert_true(together > 0.9 * made.nodes);
        assert_int_equal(layout.sequence[0] % 2, layout.sequence[1] % 2);
        release(&made);
    }
}

static void nodes_that_stay_keep_their_order(void **state) {
    (void)state;
    sample made;
    make_sample(&made, MOST_NODES, MS_STORAGE_SPARSE, 0);
    ms_view_layout before = arrange(&made, (ms_view_look){0});
    for (int32_t node = 0; node < made.nodes; node += 20)
        made.labels[node] = (made.labels[node] + 1) % CLUSTERS;
    ms_view_layout after = arrange(&made, (ms_view_look){0});
    for (int32_t at = 0, last = -1; at < made.nodes; at++)
        if (after.order[at] % 20 != 0) {
            assert_true(before.item[after.order[at]] > last);
            last = before.item[after.order[at]];
        }
    made.source.ranks = before.ranks;
    assert_memory_equal(arrange(&made, (ms_view_look){0}).order, after.order, sizeof made.labels);
    release(&made);
}

static void one_cluster_is_in_file_order(void **state) {
    (void)state;
    sample made;
    make_sample(&made, 100, MS_STORAGE_SPARSE, 0);
    memset(made.labels, 0, sizeof made.labels);
    made.source.clusters = 1;
    ms_view_layout layout = arrange(&made, (ms_view_look){0});
    for (int32_t node = 0; node < made.nodes; node++)
        assert_int_equal(layout.order[node], node);
    release(&made);
}

/* More components than a dendrogram has leaves, of very unlike weights, and nodes with no edge. */
static void a_graph_of_pieces_keeps_each_together(void **state) {
    (void)state;
    sample made = {.nodes = MOST_NODES};
    double *weights = calloc((size_t)MOST_NODES * MOST_NODES, sizeof *weights);
    assert_non_null(weights);
    for (int i = 0, j = MOST_NODES - 1; i < 500; i++, j--) {
        weights[i * MOST_NODES + j] = weights[j * MOST_NODES + i] = pow(1.5, i - 250);
        made.labels[i] = made.labels[j] = i % 2;
    }
    ms_objective_options options = ms_objective_defaults();
    assert_ok(
        ms_graph_from_matrix(MOST_NODES, weights, &(ms_graph_options){0}, &made.graph, &context));
    free(weights);
    assert_ok(ms_objective_create(made.graph, &options, &made.objective, &context));
    made.source = (ms_view_source){made.objective, .labels = made.labels, .clusters = 2};
    ms_view_layout layout = arrange(&made, (ms_view_look){0});
    for (int i = 0; i < 500; i++)
        assert_int_equal(abs(layout.item[i] - layout.item[MOST_NODES - 1 - i]), 1);
    release(&made);
}

static void relabel(sample *of, ms_random *random, int32_t moved, int32_t labels) {
    for (int32_t i = 0; i < moved; i++)
        of->labels[ms_random_below(random, of->nodes)] =
            ms_random_below(random, 1 + ms_random_below(random, labels));
    assert_ok(ms_labels_renumber(of->labels, of->nodes, NULL, &of->source.clusters, &context));
}

static void neighbours_differ_while_colours_last(void **state) {
    (void)state;
    sample made;
    ms_random random = ms_random_seeded(5, 0);
    make_sample(&made, MOST_NODES, MS_STORAGE_SPARSE, 0);
    made.source.ranks = arrange(&made, (ms_view_look){0}).ranks;
    int32_t labels[MOST_NODES], kept = 0, counted = 0;
    uint8_t old[MOST_NODES], colours[MOST_NODES];
    ms_view_colouring before = {labels, 0, old}, now = {made.labels, 0, colours};
    made.source.colours = colours;
    for (int step = 0; step < 200; step++) {
        bool restarts = step % 20 == 0;
        relabel(&made, &random, restarts ? 4 * MOST_NODES : 1, 15 + step / 20 * 40);
        now.clusters = made.source.clusters;
        assert_ok(ms_view_inherit_colours(step ? &before : NULL, &now, made.nodes, &context));
        ms_view_layout layout = arrange(&made, (ms_view_look){.by_size = step % 2});
        for (int32_t place = 1; place < layout.clusters; place++) {
            assert_int_not_equal(colours[layout.sequence[place]],
                                 colours[layout.sequence[place - 1]]);
            assert_true(step % 2 == 0 || layout.sequence[place] == place);
        }
        for (int32_t node = 0; node < made.nodes && !restarts; node++, counted++)
            kept += colours[made.labels[node]] == old[labels[node]];
        memcpy(labels, made.labels, sizeof labels);
        memcpy(old, colours, (size_t)now.clusters);
        before.clusters = now.clusters;
    }
    assert_true(kept > 0.99 * counted);
    release(&made);
}

static void check_snapped(const ms_view_layout *layout, ms_view_span span) {
    assert_int_equal(ms_view_span_item(span, 0), span.first);
    assert_int_equal(ms_view_span_item(span, span.bins), span.first + span.count);
    for (int32_t bin = 0; bin < span.bins; bin++) {
        int32_t first = ms_view_span_item(span, bin), end = ms_view_span_item(span, bin + 1);
        assert_true(first < end);
        assert_int_equal(ms_view_span_bin(span, first), bin);
        assert_int_equal(ms_view_span_bin(span, end - 1), bin);
        assert_near((double)(first - span.first) * span.bins / span.count, bin, 2);
    }
    if (span.count < layout->nodes || layout->clusters != CLUSTERS || span.bins < 8 * CLUSTERS)
        return;
    for (int32_t place = 0; place < layout->clusters; place++) {
        int32_t bin = ms_view_span_bin(span, layout->start[place]);
        assert_true(bin % 2 == 0 && ms_view_span_item(span, bin) == layout->start[place]);
    }
}

static void clusters_start_on_whole_cells(void **state) {
    (void)state;
    sample made;
    ms_random random = ms_random_seeded(6, 0);
    make_sample(&made, 400, MS_STORAGE_SPARSE, 0);
    for (int round = 0; round < 10; round++) {
        ms_view_layout layout =
            arrange(&made, (ms_view_look){.within = MS_VIEW_BY_FILE, .by_size = true});
        for (int32_t bins = 2; bins < 200; bins += 2) {
            int32_t first = bins % 4 ? 0 : ms_random_below(&random, 200);
            ms_view_span span = ms_view_span_of(first, first ? 150 : made.nodes, bins);
            assert_ok(ms_view_span_snap(&layout, 2, &made.pool, &span, &context));
            check_snapped(&layout, span);
        }
        relabel(&made, &random, 200, 30);
    }
    release(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_blocks_show),
        cmocka_unit_test(nodes_that_stay_keep_their_order),
        cmocka_unit_test(one_cluster_is_in_file_order),
        cmocka_unit_test(a_graph_of_pieces_keeps_each_together),
        cmocka_unit_test(neighbours_differ_while_colours_last),
        cmocka_unit_test(clusters_start_on_whole_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
