#include <modscope/trust.h>

#include "evidence/scenarios.h"
#include "graph/graph.h"

/* Node i is in planted cluster i / SIZE, unless it is in the background, which comes last. */
enum { PLANTED = 3, SIZE = 40, NODES = 300, OBSERVATIONS = 200 };

static int32_t planted_in(int32_t node) {
    return node < PLANTED * SIZE ? node / SIZE : -1;
}

static trial subject_of(ms_graph *graph, ms_points *points, ms_similarity similarity) {
    ms_context context = {0};
    ms_construction construction = {.similarity = similarity};
    if (points)
        assert_ok(ms_graph_from_points(points, &construction, &graph, &context));
    trial drawn = {ms_subject_defaults(graph), .graph = graph, .points = points};
    drawn.subject.points = points;
    drawn.subject.construction = construction;
    return drawn;
}

static trial draw_graph(ms_pool *pool, ms_random *random) {
    double *weights = SAMPLE(pool, double, (int64_t)NODES *NODES);
    for (int32_t i = 0; i < NODES; i++)
        for (int32_t j = 0; j < i; j++) {
            bool together = planted_in(i) >= 0 && planted_in(i) == planted_in(j);
            weights[i * NODES + j] = weights[j * NODES + i] =
                ms_random_unit(random) < (together ? 0.4 : 0.03);
        }
    return subject_of(sample_graph(NODES, weights, (ms_graph_options){0}), NULL, 0);
}

static trial draw_series(ms_pool *pool, ms_random *random) {
    double *rows = sample_normals(pool, random, NODES, OBSERVATIONS);
    const double *factors = sample_normals(pool, random, PLANTED, OBSERVATIONS);
    for (int32_t k = 0; k < PLANTED * SIZE * OBSERVATIONS; k++)
        rows[k] += 0.6 * factors[planted_in(k / OBSERVATIONS) * OBSERVATIONS + k % OBSERVATIONS];
    return subject_of(NULL, sample_points(NODES, OBSERVATIONS, rows), MS_SIMILARITY_CORRELATION);
}

static trial draw_correlations(ms_pool *pool, ms_random *random) {
    trial drawn = draw_series(pool, random);
    drawn.subject.points = NULL;
    return drawn;
}

static trial draw_points(ms_pool *pool, ms_random *random) {
    const double centres[PLANTED][2] = {{2, 2}, {8, 3}, {4, 8}};
    double *rows = sample_normals(pool, random, NODES, 2);
    for (int32_t k = 0; k < 2 * NODES; k++)
        rows[k] = planted_in(k / 2) < 0 ? 10 * ms_random_unit(random)
                                        : centres[planted_in(k / 2)][k % 2] + 0.15 * rows[k];
    return subject_of(NULL, sample_points(NODES, 2, rows), MS_SIMILARITY_KNN);
}

typedef struct description {
    int32_t labels[NODES], clusters;
    ms_cluster_trust each[NODES];
    ms_trust_basis basis;
} description;

static void describe(const trial *drawn, int threads, description *found) {
    ms_context context = {.threads = threads};
    ms_objective *objective = NULL;
    assert_ok(ms_objective_create(drawn->graph, &drawn->subject.objective, &objective, &context));
    assert_ok(ms_optimize(objective, &drawn->subject.optimizer, found->labels, NULL, &context));
    assert_ok(ms_labels_renumber(found->labels, NODES, drawn->graph, &found->clusters, &context));
    assert_ok(ms_trust_measure(&drawn->subject, found->labels, found->clusters, found->each,
                               &found->basis, &context));
    ms_objective_free(objective);
}

static void check_stand_apart(trial (*draw)(ms_pool *, ms_random *), ms_null null,
                              ms_resampled resampled) {
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(1, 0);
    trial drawn = draw(&pool, &random);
    description *found = SAMPLE(&pool, description, 2);
    describe(&drawn, 1, found);
    describe(&drawn, 3, found + 1);
    assert_int_equal(found->basis.null, null);
    assert_int_equal(found->basis.resampled, resampled);
    int32_t *planted = SAMPLE(&pool, int32_t, found->clusters), counts[2] = {0};
    for (int32_t node = 0; node < PLANTED * SIZE; node++)
        planted[found->labels[node]]++;
    double stability[2] = {0};
    for (int32_t cluster = 0; cluster < found->clusters; cluster++) {
        ms_cluster_trust own = found->each[cluster];
        bool is_planted = planted[cluster] > SIZE / 2;
        require(own.distinct == is_planted, "cluster %d: separation %g", cluster, own.separation);
        assert_near(found[1].each[cluster].stability, own.stability, 0);
        assert_near(found[1].each[cluster].separation, own.separation, 0);
        stability[is_planted] += own.stability;
        counts[is_planted]++;
    }
    assert_true(counts[true] == PLANTED && counts[false] > 0);
    assert_true(stability[true] / PLANTED > stability[false] / counts[false]);
    trial_release(&drawn);
    ms_pool_release(&pool);
}

static void planted_clusters_stand_apart_in_a_graph(void **state) {
    (void)state;
    check_stand_apart(draw_graph, MS_NULL_REWIRE, MS_RESAMPLED_NODES);
}

static void planted_clusters_stand_apart_in_correlations(void **state) {
    (void)state;
    check_stand_apart(draw_correlations, MS_NULL_MOMENTS, MS_RESAMPLED_ENTRIES);
    check_stand_apart(draw_series, MS_NULL_PERMUTE, MS_RESAMPLED_OBSERVATIONS);
}

static void planted_clusters_stand_apart_among_points(void **state) {
    (void)state;
    check_stand_apart(draw_points, MS_NULL_UNIMODAL, MS_RESAMPLED_NODES);
}

static void each_clique_of_a_ring_is_distinct(void **state) {
    (void)state;
    enum { CLIQUE = 5, CLIQUES = NODES / CLIQUE };
    ms_pool pool = {0};
    double *weights = SAMPLE(&pool, double, (int64_t)NODES *NODES);
    for (int32_t i = 0; i < NODES; i++)
        for (int32_t j = 0; j < NODES; j++)
            weights[i * NODES + j] =
                i / CLIQUE == j / CLIQUE || (i + 1) % NODES == j || (j + 1) % NODES == i;
    trial drawn = subject_of(sample_graph(NODES, weights, (ms_graph_options){0}), NULL, 0);
    ms_context context = {0};
    ms_cluster_trust each[CLIQUES];
    ms_trust_basis basis;
    assert_ok(ms_trust_measure(&drawn.subject, sample_blocks(&pool, NODES, CLIQUE), CLIQUES, each,
                               &basis, &context));
    for (int32_t clique = 0; clique < CLIQUES; clique++) {
        assert_true(each[clique].distinct);
        assert_near(each[clique].conductance, 2.0 / 22, 1e-12);
    }
    trial_release(&drawn);
    ms_pool_release(&pool);
}

/* Cluster 1 has no members, and every ninth node has no cluster. */
static void conductance_follows_its_definition(void **state) {
    (void)state;
    const char *const names[] = {"sparse, weighted", "sparse, directed", "sparse, signed",
                                 "sparse, bipartite", "dense, dwarfing weights"};
    for (size_t k = 0; k < MS_COUNT(names); k++) {
        trial drawn = trial_draw(scenario_named(names[k]), true, 1);
        int32_t nodes = drawn.graph->info.nodes, labels[NODES];
        for (int32_t i = 0; i < nodes; i++)
            labels[i] = i % 9 == 0 ? -1 : i % 4 == 0 ? 0 : 2;
        ms_context context = {.threads = 1};
        ms_cluster_trust each[3];
        ms_trust_basis basis;
        assert_ok(ms_trust_measure(&drawn.subject, labels, 3, each, &basis, &context));
        for (int32_t cluster = 0; cluster <= 2; cluster += 2) {
            double cut = 0, volumes[2] = {0};
            for (int32_t i = 0; i < nodes; i++)
                for (int32_t j = 0; j < nodes; j++) {
                    double weight = fmax(0, ms_graph_weight(drawn.graph, i, j) +
                                                ms_graph_weight(drawn.graph, j, i));
                    volumes[labels[i] == cluster] += weight;
                    cut += labels[i] == cluster && labels[j] != cluster ? weight : 0;
                }
            assert_near(each[cluster].conductance, cut / fmin(volumes[0], volumes[1]), 1e-12);
            assert_int_equal(each[cluster].nearest, 2 - cluster);
        }
        assert_true(isnan(each[1].stability) && each[1].nearest == -1 && !each[1].distinct);
        assert_int_equal(ms_trust_measure(&drawn.subject, labels, 2, each, &basis, &context),
                         MS_ERROR_ARGUMENT);
        context.cancelled = sample_always;
        assert_int_equal(ms_trust_measure(&drawn.subject, labels, 3, each, &basis, &context),
                         MS_CANCELLED);
        trial_release(&drawn);
    }
}

static void no_cluster_of_a_saved_neighbour_graph_is_called_distinct(void **state) {
    (void)state;
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(1, 0);
    ms_points *points = sample_points(NODES, 3, sample_normals(&pool, &random, NODES, 3));
    trial drawn = subject_of(NULL, points, MS_SIMILARITY_KNN);
    drawn.subject.points = NULL;
    description *found = SAMPLE(&pool, description, 1);
    describe(&drawn, 1, found);
    assert_int_equal(found->basis.null, MS_NULL_AUTOMATIC);
    for (int32_t cluster = 0; cluster < found->clusters; cluster++)
        assert_true(isnan(found->each[cluster].separation) && !found->each[cluster].distinct);
    trial_release(&drawn);
    ms_pool_release(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_clusters_stand_apart_in_a_graph),
        cmocka_unit_test(planted_clusters_stand_apart_in_correlations),
        cmocka_unit_test(planted_clusters_stand_apart_among_points),
        cmocka_unit_test(each_clique_of_a_ring_is_distinct),
        cmocka_unit_test(conductance_follows_its_definition),
        cmocka_unit_test(no_cluster_of_a_saved_neighbour_graph_is_called_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
