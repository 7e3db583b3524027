/* Descriptions, against counting every pair and against small cases worked out by hand. */
#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

#include "base/random.h"
#include "support/check.h"

static ms_context context;

static ms_workspace *open_input(ms_attachment input, const char *as, const char *annotations) {
    ms_settings *settings = NULL;
    assert_ok(ms_settings_create(MS_COMMAND_INFO, &settings, &context));
    assert_ok(ms_settings_attach(settings, &input, &context));
    assert_ok(ms_settings_add_operand(settings, input.name, &context));
    assert_ok(ms_settings_set(settings, "as", as, &context));
    if (annotations) {
        ms_attachment table = {"table", .bytes = annotations, .size = strlen(annotations)};
        assert_ok(ms_settings_attach(settings, &table, &context));
        assert_ok(ms_settings_set(settings, "annotations", "table", &context));
    }
    ms_workspace *workspace = NULL;
    assert_ok(ms_workspace_open(settings, &workspace, &context));
    ms_settings_free(settings);
    return workspace;
}

enum { NODES = 300, FEATURES = 3600, CLUSTERS = 4, KINDS = 6 };
static double table[NODES][FEATURES];
static int32_t labels[NODES];

/* Each kind is hard for a sort by leading bits in its own way. */
static double draw(ms_random *random, int kind) {
    double unit = ms_random_unit(random);
    double few = floor(5 * ms_random_unit(random));
    const double values[KINDS] = {unit < 0.8 ? 0 : few,   few - 2,
                                  1 + few * 0x1p-52,      unit < 0.02 ? 1e9 : 1 + 1e-9 * unit,
                                  exp(40 * (unit - 0.5)), 0};
    return values[kind];
}

static double auc_by_pairs(int32_t cluster, int32_t feature) {
    double wins = 0;
    double pairs = 0;
    for (int i = 0; i < NODES; i++)
        for (int j = 0; labels[i] == cluster && j < NODES; j++)
            if (labels[j] >= 0 && labels[j] != cluster) {
                wins += (table[i][feature] > table[j][feature]) +
                        (table[i][feature] == table[j][feature]) / 2.0;
                pairs++;
            }
    return wins / pairs;
}

static void markers_are_the_best_by_counting_pairs(void **state) {
    (void)state;
    enum { CHECKED = 120, BEST = 7 };
    ms_random random = ms_random_seeded(1, 0);
    for (int i = 0; i < NODES; i++) {
        labels[i] = (int32_t)(CLUSTERS * ms_random_unit(&random)) - 1; /* the last is empty */
        for (int j = 0; j < FEATURES; j++)
            table[i][j] = draw(&random, j % KINDS);
    }
    ms_arrays arrays = {.shape = {NODES, FEATURES}, .values = {table, MS_FLOAT64}};
    ms_workspace *workspace = open_input((ms_attachment){"x", .arrays = &arrays}, "features", NULL);
    ms_description *all = NULL;
    ms_description *best = NULL;
    context.threads = 1;
    assert_ok(ms_describe(workspace, labels, CLUSTERS,
                          &(ms_description_options){.markers = INT32_MAX}, &all, &context));
    context.threads = 3;
    assert_ok(ms_describe(workspace, labels, CLUSTERS, &(ms_description_options){.markers = BEST},
                          &best, &context));
    for (int32_t cluster = 0; cluster < CLUSTERS - 1; cluster++) {
        const ms_marker *markers = all->each[cluster].markers;
        assert_int_equal(all->each[cluster].marker_count, FEATURES);
        for (int k = 0; k < FEATURES; k++) {
            assert_true(k == 0 || markers[k].auc <= markers[k - 1].auc);
            if (markers[k].feature < CHECKED)
                assert_near(markers[k].auc, auc_by_pairs(cluster, markers[k].feature), 1e-15);
        }
        assert_int_equal(best->each[cluster].marker_count, BEST);
        assert_memory_equal(best->each[cluster].markers, markers, BEST * sizeof *markers);
    }
    assert_int_equal(all->each[CLUSTERS - 1].marker_count, 0);
    ms_description_free(all);
    ms_description_free(best);
    ms_workspace_free(workspace);
}

/* Three stars of eight nodes about 0, 8 and 16. The first is joined to the others by 3 and by 1. */
static ms_workspace *open_stars(const char *annotations) {
    enum { STAR = 8 };
    static char edges[400];
    int length = snprintf(edges, sizeof edges, "source,target,weight\n1,9,3\n2,17,1\n");
    for (int node = 0; node < 3 * STAR; node++) {
        labels[node] = node / STAR;
        if (node % STAR)
            length += snprintf(edges + length, sizeof edges - (size_t)length, "%d,%d,1\n", node,
                               node - node % STAR);
    }
    return open_input((ms_attachment){"x", .bytes = edges, .size = (size_t)length}, "edges",
                      annotations);
}

#define EIGHT(row) row row row row row row row row

static void stars_have_their_classes_hubs_and_neighbours(void **state) {
    (void)state;
    ms_workspace *workspace =
        open_stars("lobe,size\n" EIGHT("front,1.5\n") EIGHT("back,0\n") EIGHT("back,0\n"));
    ms_description *found = NULL;
    assert_ok(ms_describe(workspace, labels, 3, &(ms_description_options){0}, &found, &context));
    const ms_cluster_description *first = found->each;
    assert_int_equal(found->tests, 3 * 2 + 3);
    assert_int_equal(first->enrichment_count, 1);
    assert_near(first->enrichments->fold, 3, 0);
    assert_near(first->enrichments->p_value * 735471, 1, 1e-12); /* 24 choose 8 */
    /* The size has the next least p of the 9, and lowers the q of the least. */
    assert_near(first->enrichments->q_value, first->differences->p_value * 9 / 2, 1e-18);
    assert_near(found->each[1].enrichments->p_value * 735471, 12870, 1e-8); /* 16 choose 8 */
    assert_near(first->differences->auc, 1, 0);
    assert_near(found->each[1].differences->auc, 0.25, 0);
    assert_near(found->each[1].differences->mean_outside, 0.75, 0);
    assert_int_equal(found->each[2].hubs[0], 16);
    assert_int_equal(first->closest_count, 2);
    assert_int_equal(first->closest->cluster, 1);
    assert_near(first->closest->share, 0.75, 0);
    assert_true(isnan(found->mixing[0]) != 0);
    assert_string_equal(first->suggestion, "front");
    assert_string_equal(found->each[1].suggestion, "back #1");
    assert_string_equal(found->each[2].suggestion, "back #2");
    ms_description_free(found);
    ms_workspace_free(workspace);
}

static void namesakes_are_told_apart_by_another_annotation(void **state) {
    (void)state;
    ms_workspace *workspace =
        open_stars("lobe,side\n" EIGHT("front,NA\n") EIGHT("back,left\n") EIGHT("back,right\n"));
    ms_description *found = NULL;
    assert_ok(ms_describe(workspace, labels, 3, &(ms_description_options){0}, &found, &context));
    assert_string_equal(found->each[1].suggestion, "back, left");
    assert_string_equal(found->each[2].suggestion, "back, right");
    ms_description_free(found);
    ms_workspace_free(workspace);
}

/* The scib-metrics figure, from the silhouettes of the whole graph with one cluster labelled. */
static double mixing_in_whole(const ms_workspace *workspace, int32_t cluster) {
    int32_t batches[NODES];
    ms_silhouette each[NODES];
    const int32_t *codes = ms_annotations_get(workspace->annotations, 0)->codes;
    for (int32_t node = 0; node < workspace->nodes; node++)
        batches[node] = labels[node] == cluster ? codes[node] : -1;
    assert_ok(ms_silhouette_graph(workspace->graph, batches, &(ms_silhouette_options){0}, each,
                                  &context));
    for (int32_t node = 0; node < workspace->nodes; node++)
        each[node].value = 1 - fabs(each[node].value);
    return ms_silhouette_mean(each, workspace->nodes);
}

static void mixing_in_a_sparse_graph_is_by_whole_rows(void **state) {
    (void)state;
    enum { EDGES = 3 * NODES, PARTS = 10 };
    static char batches[2 * NODES + 1];
    int32_t sources[EDGES], targets[EDGES];
    double weights[EDGES];
    ms_random random = ms_random_seeded(2, 0);
    for (int32_t k = 0; k < EDGES; k++) {
        sources[k] = k % NODES;
        targets[k] = (k + 1 + ms_random_below(&random, 40)) % NODES;
        weights[k] = ms_random_unit(&random);
    }
    for (size_t node = 0; node < NODES; node++) {
        labels[node] = (int32_t)(node * PARTS / NODES);
        batches[2 * node] = (char)('a' + ms_random_below(&random, 3));
        batches[2 * node + 1] = '\n';
    }
    for (int directed = 0; directed < 2; directed++) {
        ms_arrays arrays = {MS_ARRAYS_EDGES,
                            {NODES},
                            .count = EDGES,
                            .values = {weights, MS_FLOAT64},
                            .rows = {sources, MS_INT32},
                            .columns = {targets, MS_INT32},
                            .directed = directed};
        ms_workspace *workspace =
            open_input((ms_attachment){"x", .arrays = &arrays}, "edges", batches);
        assert_false(ms_graph_describe(workspace->graph)->dense);
        ms_description *found = NULL;
        assert_ok(
            ms_describe(workspace, labels, PARTS, &(ms_description_options){0}, &found, &context));
        double mean = 0;
        for (int32_t cluster = 0; cluster < PARTS; cluster++) {
            assert_near(found->each[cluster].mixing[0], mixing_in_whole(workspace, cluster), 1e-12);
            mean += found->each[cluster].mixing[0] / PARTS;
        }
        assert_near(found->mixing[0], mean, 1e-12);
        ms_description_free(found);
        ms_workspace_free(workspace);
    }
}

static void a_cluster_continues_one_that_it_mostly_is(void **state) {
    (void)state;
    static const int32_t before[] = {5, 5, 5, 5, 2, 2, 2, 2, 9, 9, -1, -1};
    static const int32_t after[] = {3, 3, 3, 0, 1, 1, 2, 2, 4, 4, 4, 4};
    int32_t origins[6];
    assert_ok(ms_clusters_follow(before, after, 12, 6, origins, &context));
    assert_memory_equal(origins, ((int32_t[]){-1, -1, -1, 5, -1, -1}), sizeof origins);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markers_are_the_best_by_counting_pairs),
        cmocka_unit_test(stars_have_their_classes_hubs_and_neighbours),
        cmocka_unit_test(namesakes_are_told_apart_by_another_annotation),
        cmocka_unit_test(mixing_in_a_sparse_graph_is_by_whole_rows),
        cmocka_unit_test(a_cluster_continues_one_that_it_mostly_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
