/* Order, binning, colour scales, cluster colours, traces and numbers. */
#include <string.h>

#include <modscope/view.h>

#include "base/random.h"
#include "support/check.h"

enum { NODES = 40, CLUSTERS = 5 };

static ms_context context;

typedef struct sample {
    double weights[NODES][NODES];
    int32_t labels[NODES];
    ms_graph *graph;
    ms_objective *objective;
    ms_names *names;
    ms_view_source source;
    ms_view_layout layout;
    ms_pool pool;
} sample;

/* Clusters tied in the chain 0, 3, 1, 4, 2. */
static void make_sample(sample *made, ms_storage storage) {
    static const int place[CLUSTERS] = {0, 2, 4, 1, 3};
    ms_random random = ms_random_seeded(1, 0);
    *made = (sample){0};
    for (int i = 0; i < NODES; i++) {
        made->labels[i] = i % CLUSTERS;
        for (int j = 0; j < i; j++) {
            int apart = abs(place[i % CLUSTERS] - place[j % CLUSTERS]);
            made->weights[i][j] = made->weights[j][i] =
                apart > 1 ? 0 : (apart ? 1 : 5) * (1 + ms_random_unit(&random));
        }
    }
    ms_objective_options options = ms_objective_defaults();
    assert_ok(ms_graph_from_matrix(NODES, *made->weights, &(ms_graph_options){.storage = storage},
                                   &made->graph, &context));
    assert_ok(ms_objective_create(made->graph, &options, &made->objective, &context));
    assert_ok(ms_names_create(NULL, NODES, &made->names, &context));
    made->source =
        (ms_view_source){made->objective, made->names, made->labels, .clusters = CLUSTERS};
}

static void arrange(sample *of, ms_view_look look) {
    assert_ok(ms_view_arrange(&of->source, &look, &of->pool, &of->layout, &context));
}

static void release(sample *of) {
    ms_pool_release(&of->pool);
    ms_names_free(of->names);
    ms_objective_free(of->objective);
    ms_graph_free(of->graph);
}

static double mean_by_hand(const sample *of, const ms_view_picture *picture, bool residual, int row,
                           int column) {
    double strengths[NODES] = {0}, total = 0, sum = 0, count = 0;
    for (int i = 0; i < NODES; i++) {
        for (int j = 0; j < NODES; j++)
            strengths[i] += of->weights[i][j];
        total += strengths[i];
    }
    for (int i = 0; i < NODES; i++)
        for (int j = 0; j < NODES; j++)
            if (ms_view_span_bin(picture->rows, of->layout.item[i]) == row &&
                ms_view_span_bin(picture->columns, of->layout.item[j]) == column) {
                sum += of->weights[i][j] - (residual ? strengths[i] * strengths[j] / total : 0);
                count += i != j || residual;
            }
    return count > 0 ? sum / count : 0;
}

static ms_view_span random_span(ms_random *random, int32_t items) {
    ms_view_span span = {.first = ms_random_below(random, items)};
    span.count = 1 + ms_random_below(random, items - span.first);
    span.bins = 1 + ms_random_below(random, span.count);
    return span;
}

static void cells_are_means(void **state) {
    (void)state;
    ms_random random = ms_random_seeded(2, 0);
    for (int trial = 0; trial < 30; trial++) {
        sample one;
        make_sample(&one, trial % 2 ? MS_STORAGE_DENSE : MS_STORAGE_SPARSE);
        ms_view_look look = {.matrix = (ms_view_matrix)(trial % 3), .by_size = trial % 5 == 0};
        arrange(&one, look);
        ms_view_picture picture = {.rows = random_span(&random, one.layout.items)};
        picture.columns = random_span(&random, one.layout.items);
        assert_ok(ms_view_paint(&one.source, &look, &one.layout, &one.pool, &picture, &context));
        assert_int_equal(picture.scale.of_means,
                         look.matrix == MS_VIEW_BLOCKS ||
                             picture.rows.bins * picture.columns.bins <
                                 picture.rows.count * picture.columns.count);
        for (int row = 0; row < picture.rows.bins; row++)
            for (int column = 0; column < picture.columns.bins; column++)
                assert_near(
                    picture.cells[row * picture.columns.bins + column],
                    mean_by_hand(&one, &picture, look.matrix == MS_VIEW_RESIDUAL, row, column),
                    1e-12);
        release(&one);
    }
}

static void nodes_and_clusters_are_ordered(void **state) {
    (void)state;
    sample one;
    make_sample(&one, MS_STORAGE_SPARSE);
    ms_silhouette silhouettes[NODES];
    for (int node = 0; node < NODES; node++)
        silhouettes[node].value = node == 35 ? NAN : node / 100.0;
    one.source.silhouettes = silhouettes;
    arrange(&one, (ms_view_look){.within = MS_VIEW_BY_SILHOUETTE, .by_size = true});
    assert_memory_equal(one.layout.order, ((int32_t[]){30, 25, 20, 15, 10, 5, 0, 35, 36}), 36);
    arrange(&one, (ms_view_look){.within = MS_VIEW_BY_NAME, .by_size = true});
    assert_memory_equal(one.layout.order, ((int32_t[]){0, 5, 10, 15}), 16);
    arrange(&one, (ms_view_look){.file_order = true});
    assert_memory_equal(one.layout.order, ((int32_t[]){0, 1, 2, 3}), 16);
    arrange(&one, (ms_view_look){0});
    assert_true(!memcmp(one.layout.sequence, (int32_t[]){0, 3, 1, 4, 2}, 20) ||
                !memcmp(one.layout.sequence, (int32_t[]){2, 4, 1, 3, 0}, 20));
    release(&one);
}

static void a_row_counts_its_misfits(void **state) {
    (void)state;
    sample one;
    make_sample(&one, MS_STORAGE_SPARSE);
    ms_silhouette silhouettes[NODES];
    for (int node = 0; node < NODES; node++)
        silhouettes[node].value = node == 17 ? -0.01 : 0.9;
    one.source.silhouettes = silhouettes;
    arrange(&one, (ms_view_look){0});
    ms_view_band band =
        ms_view_summarize(&one.source, &one.layout, ms_view_span_of(0, NODES, 1), 0);
    assert_near(band.misfits, 1.0 / NODES, 0);
    assert_near(band.bulk.low, 0.9, 0);
    assert_int_not_equal(band.representative, 17);
    assert_near(band.spread.low, -0.01, 0);
    assert_near(band.mean, (39 * 0.9 - 0.01) / 40, 1e-12);
    for (int node = 0; node < NODES; node++)
        silhouettes[node].value -= 0.95;
    band = ms_view_summarize(&one.source, &one.layout, ms_view_span_of(0, NODES, 1), 0);
    assert_int_equal(band.representative, 17);
    release(&one);
}

static void scales_spread_a_heavy_tail(void **state) {
    (void)state;
    const double cells[] = {0, 1, 10, 100, 1000, 1e4};
    const struct {
        ms_view_spacing spacing;
        double intensity_of_100;
    } cases[] = {
        {MS_VIEW_LINEAR, 0.01}, {MS_VIEW_LOG, 0.5}, {MS_VIEW_AUTOMATIC, 0.5}, {MS_VIEW_RANK, 0.38}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ms_view_scale scale = {.spacing = cases[i].spacing};
        assert_ok(ms_view_scale_fit(&scale, cells, 6, &context));
        assert_near(ms_view_scale_intensity(&scale, 100), cases[i].intensity_of_100, 0.01);
        assert_near(ms_view_scale_intensity(&scale, 1e4), 1, 0);
        assert_near(ms_view_scale_intensity(&scale, 0), 0, 0);
        assert_true(ms_view_scale_intensity(&scale, 1e-9) > 0);
        assert_string_equal(ms_view_scale_label(&scale, 1).text, "10,000");
        scale.diverging = true;
        assert_ok(ms_view_scale_fit(&scale, cells, 6, &context));
        assert_near(ms_view_scale_intensity(&scale, -1e4), -1, 0);
    }
}

static void a_colour_bar_ends_where_the_weights_do(void **state) {
    (void)state;
    ms_view_scale scale = {.spacing = MS_VIEW_LOG};
    assert_ok(ms_view_scale_fit(&scale, (double[]){0, 0, 0.4, 0.5, 0.9}, 5, &context));
    assert_string_equal(ms_view_scale_label(&scale, 0).text, "0.4");
    assert_string_equal(ms_view_scale_label(&scale, 0.5).text, "0.6");
    assert_string_equal(ms_view_scale_label(&scale, 1).text, "0.9");
    assert_ok(ms_view_scale_fit(&scale, (double[]){1e-9, 1, 100}, 3, &context));
    assert_string_equal(ms_view_scale_label(&scale, 0).text, "≤0.001");
    assert_false(ms_view_scale_is_uniform(&scale));
    assert_ok(ms_view_scale_fit(&scale, (double[]){0, 3, 3}, 3, &context));
    assert_true(ms_view_scale_is_uniform(&scale));
    assert_near(ms_view_scale_intensity(&scale, 3), 1, 0);
}

static void numbers_in_names_sort_by_value(void **state) {
    (void)state;
    static const char *const sorted[] = {
        "", "9", "10", "a", "a0", "a2b9", "a2b10", "a03", "a10", "a99999999999999999999", "b", "é"};
    enum { COUNT = sizeof sorted / sizeof *sorted };
    ms_view_entry entries[COUNT];
    for (int i = 0; i < COUNT; i++)
        entries[i] = (ms_view_entry){.name = sorted[COUNT - 1 - i], .index = i};
    ms_view_sort(entries, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_string_equal(entries[i].name, sorted[i]);
}

/* Pairing the largest overlap first would put 3 nodes in their class's colour, and not 4. */
static void classes_take_the_colours_of_the_best_matching(void **state) {
    (void)state;
    uint8_t colours[4];
    ms_view_colouring clusters = {(int32_t[]){0, 0, 0, 0, 0, 0, 1, 1}, 2, (uint8_t[]){7, 0}};
    ms_view_colouring classes = {(int32_t[]){0, 0, 0, 1, 1, 3, 0, 0}, 4, colours};
    assert_ok(ms_view_match_colours(&clusters, &classes, 8, &context));
    assert_memory_equal(colours, ((uint8_t[]){0, 7, MS_VIEW_GREY, MS_VIEW_FIRST_OF_CLASSES}), 4);
    clusters = (ms_view_colouring){(int32_t[]){-1, -1}, 0, NULL};
    assert_ok(ms_view_match_colours(&clusters, &classes, 2, &context));
    assert_int_equal(colours[0], MS_VIEW_GREY);
}

static void only_matched_classes_have_a_cluster_s_colour(void **state) {
    (void)state;
    enum { MOST = 16 };
    ms_random random = ms_random_seeded(3, 0);
    for (int trial = 0; trial < 200; trial++) {
        int32_t here[NODES], there[NODES], partner[MOST], most = 1 + trial % MOST;
        uint8_t own[MOST], matched[MOST];
        ms_view_colouring clusters = {here, most, own};
        ms_view_colouring classes = {there, 1 + ms_random_below(&random, MOST), matched};
        for (int node = 0; node < NODES; node++) {
            here[node] = node < most ? node : ms_random_below(&random, most + 1) - 1;
            there[node] = node == 0 ? 0 : ms_random_below(&random, classes.clusters + 1) - 1;
        }
        assert_ok(ms_view_inherit_colours(NULL, &clusters, NODES, &context));
        assert_ok(ms_view_match_colours(&clusters, &classes, NODES, &context));
        ms_comparison *found;
        assert_ok(ms_compare(here, there, NODES, &(ms_compare_options){0}, &found, &context));
        memset(partner, -1, sizeof partner);
        for (int32_t i = 0; i < found->overlap_count; i++)
            if (found->overlaps[i].matched)
                partner[found->overlaps[i].second] = found->overlaps[i].first;
        ms_comparison_free(found);
        for (int32_t label = 0; label < classes.clusters; label++) {
            bool is_first = !memchr(matched, matched[label], (size_t)label);
            assert_true(is_first || matched[label] == MS_VIEW_GREY || most > MS_VIEW_COLOURS);
            if (partner[label] < 0)
                assert_true(matched[label] >= MS_VIEW_GREY);
            else if (most <= MS_VIEW_COLOURS || matched[label] < MS_VIEW_GREY)
                assert_int_equal(matched[label], own[partner[label]]);
        }
    }
}

static void clusters_keep_their_colours(void **state) {
    (void)state;
    uint8_t colours[3];
    ms_view_colouring before = {(int32_t[]){0, 0, 0, 0, 0, 1, 1, 1, 1}, 2, (uint8_t[]){7, 0}};
    ms_view_colouring split = {(int32_t[]){2, 2, 1, 1, 1, 0, 0, 0, 0}, 3, colours};
    assert_ok(ms_view_inherit_colours(&before, &split, 9, &context));
    assert_memory_equal(colours, ((uint8_t[]){0, 7, 1}), 3);
}

static void traces_keep_spikes(void **state) {
    (void)state;
    static ms_view_trace trace;
    trace.method = ms_method_named("monte-carlo");
    for (int64_t index = 1; index <= 1000000; index++) {
        double score = index == 255000 ? 9 : index == 755000 ? -9 : 0;
        ms_view_trace_add(&trace,
                          &(ms_step){.score = score, .improved = score > 0, .series = {NAN, 1}});
    }
    ms_view_range ranges[100];
    ms_view_curve curve = ms_view_trace_curve(&trace, MS_VIEW_SCORE, 100, ranges);
    for (int column = 0; column < 100; column++) {
        assert_near(ranges[column].high, column == 25 ? 9 : 0, 0);
        assert_near(ranges[column].low, column == 75 ? -9 : 0, 0);
    }
    assert_near(ms_view_curve_height(&curve, 0), 0.5, 0);
    assert_int_equal(ms_view_trace_column(&trace, trace.best_step, 100), 25);
    int channels[MS_VIEW_CHANNELS];
    assert_int_equal(ms_view_trace_channels(&trace, channels), MS_VIEW_CHANNELS - 1);
}

static void a_noisy_trace_is_a_line_of_means(void **state) {
    (void)state;
    static ms_view_trace trace;
    trace.method = ms_method_named("monte-carlo");
    for (int step = 0; step < 8192; step++)
        ms_view_trace_add(&trace, &(ms_step){.score = (step >> 11) + (step % 2 ? 9 : -9),
                                             .series = {step % 2 ? 1 : 100, NAN}});
    double means[4];
    ms_view_curve curve = ms_view_trace_line(&trace, MS_VIEW_SCORE, 4, means);
    for (int column = 0; column < 4; column++)
        assert_near(means[column], column, 0);
    assert_near(curve.axis.high - curve.axis.low, 3, 0);
    assert_true(ms_view_trace_line(&trace, MS_VIEW_SERIES, 4, means).logarithmic);
    assert_near(means[0], 10, 1e-9);
    ms_view_trace_line(&trace, MS_VIEW_SERIES + 1, 4, means);
    assert_true(isnan(means[3]));
}

static void numbers_fit(void **state) {
    (void)state;
    assert_string_equal(ms_view_count(-1234567).text, "-1,234,567");
    assert_string_equal(ms_view_count(999).text, "999");
    assert_string_equal(ms_view_fixed(-1e-9, 3).text, "0.000");
    assert_string_equal(ms_view_brief(0.0021, 7).text, "0.0021");
    assert_string_equal(ms_view_brief(0.000212, 7).text, "2.12e-4");
    assert_string_equal(ms_view_brief(-0.35123, 5).text, "-0.35");
    assert_string_equal(ms_view_brief(12345.6, 5).text, "12346");
    assert_string_equal(ms_view_brief(1234567, 5).text, "1.2e6");
    assert_string_equal(ms_view_brief(1e-300, 6).text, "1e-300");
    assert_string_equal(ms_view_brief(NAN, 6).text, "-");
}

/* Classes by turns, of which the last is missing. */
static ms_annotation classes_by_turns(const sample *of, int32_t classes, int32_t *codes) {
    for (int32_t node = 0; node < NODES; node++)
        codes[node] = node % (classes + 1) == classes ? -1 : node % (classes + 1);
    return (ms_annotation){"turn", NODES, of->names, codes, .present = classes};
}

static void a_key_sorts_within_clusters_or_across_them(void **state) {
    (void)state;
    sample made;
    int32_t codes[NODES];
    make_sample(&made, MS_STORAGE_DENSE);
    ms_annotation key = classes_by_turns(&made, 3, codes);
    made.source.key = &key;
    for (int across = 0; across < 2; across++) {
        arrange(&made,
                (ms_view_look){.within = MS_VIEW_BY_KEY, .by_size = true, .file_order = across});
        for (int32_t place = 1; place < NODES; place++) {
            int32_t before = made.layout.order[place - 1], node = made.layout.order[place];
            assert_int_equal(made.layout.item[node], place);
            if (across || made.labels[before] == made.labels[node])
                assert_true((uint32_t)codes[before] <= (uint32_t)codes[node]);
            else
                assert_int_equal(made.labels[node], made.labels[before] + 1);
        }
    }
    release(&made);
}

static void classes_divide_a_strip_by_their_shares(void **state) {
    (void)state;
    sample made;
    int32_t codes[NODES];
    make_sample(&made, MS_STORAGE_DENSE);
    arrange(&made, (ms_view_look){.file_order = true});
    ms_annotation few = classes_by_turns(&made, 3, codes);
    uint8_t colours[CLUSTERS] = {3, 1, 0, 2, 4};
    ms_view_colouring clusters = {made.labels, CLUSTERS, colours};
    unsigned used = 0;
    ms_view_strip strip = {&few, ms_view_span_of(0, NODES, 5), .slots = 8};
    assert_ok(ms_view_paint_strip(&made.layout, &clusters, &used, &made.pool, &strip, &context));
    for (size_t bin = 0; bin < 5; bin++)
        assert_memory_equal(strip.cells + 8 * bin, ((int8_t[]){13, 13, 14, 14, 15, 15, -1, -1}), 8);

    /* Classes that are the clusters have their colours. */
    ms_annotation same = {"same", NODES, made.names, made.labels, .present = CLUSTERS};
    strip = (ms_view_strip){&same, ms_view_span_of(0, NODES, NODES), .slots = 1};
    assert_ok(ms_view_paint_strip(&made.layout, &clusters, &used, &made.pool, &strip, &context));
    assert_memory_equal(strip.colours, colours, CLUSTERS);

    /* The first ten have three nodes each, and the other four have two. */
    ms_annotation many = classes_by_turns(&made, 14, codes);
    strip = (ms_view_strip){&many, ms_view_span_of(0, NODES, NODES), .slots = 1};
    assert_ok(ms_view_paint_strip(&made.layout, &clusters, &used, &made.pool, &strip, &context));
    assert_int_equal(strip.coloured, MS_VIEW_COLOURS);
    for (int32_t node = 0; node < NODES; node++) {
        assert_int_equal(strip.cells[node] == MS_VIEW_GREY, codes[node] >= MS_VIEW_COLOURS);
        for (int32_t other = 0; other < node && codes[node] < MS_VIEW_COLOURS; other++)
            assert_int_equal(strip.cells[node] == strip.cells[other], codes[node] == codes[other]);
    }
    release(&made);
}

static void a_strip_of_numbers_has_their_means(void **state) {
    (void)state;
    sample made;
    double values[NODES];
    make_sample(&made, MS_STORAGE_DENSE);
    arrange(&made, (ms_view_look){.matrix = MS_VIEW_BLOCKS, .by_size = true});
    for (int node = 0; node < NODES; node++)
        values[node] = node % CLUSTERS == 2 || node >= 35 ? NAN : (double)node;
    ms_annotation numbers = {"number", NODES, .values = values};
    ms_view_strip strip = {&numbers, ms_view_span_of(0, CLUSTERS, CLUSTERS), .slots = 1};
    assert_ok(ms_view_paint_strip(&made.layout, NULL, NULL, &made.pool, &strip, &context));
    assert_near(strip.range.low, 15, 1e-12);
    assert_near(strip.range.high, 19, 1e-12);
    assert_near(strip.intensities[3], 0.75, 1e-12);
    assert_true(isnan(strip.intensities[2]));
    release(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_means),
        cmocka_unit_test(nodes_and_clusters_are_ordered),
        cmocka_unit_test(a_row_counts_its_misfits),
        cmocka_unit_test(scales_spread_a_heavy_tail),
        cmocka_unit_test(a_colour_bar_ends_where_the_weights_do),
        cmocka_unit_test(numbers_in_names_sort_by_value),
        cmocka_unit_test(classes_take_the_colours_of_the_best_matching),
        cmocka_unit_test(only_matched_classes_have_a_cluster_s_colour),
        cmocka_unit_test(clusters_keep_their_colours),
        cmocka_unit_test(a_key_sorts_within_clusters_or_across_them),
        cmocka_unit_test(classes_divide_a_strip_by_their_shares),
        cmocka_unit_test(a_strip_of_numbers_has_their_means),
        cmocka_unit_test(traces_keep_spikes),
        cmocka_unit_test(a_noisy_trace_is_a_line_of_means),
        cmocka_unit_test(numbers_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
