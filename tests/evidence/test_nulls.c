#include "evidence/edges.h"
#include "evidence/null.h"
#include "evidence/scenarios.h"
#include "points/vectors.h"

typedef void checker(const ms_graph *graph, const ms_graph *null);

/* The others' nulls are drawn from altered weights, or fitted only to noise. */
static bool is_plain(const scenario *kind) {
    return !strstr(kind->name, "held out") && !strstr(kind->name, "dwarfing") &&
           !strstr(kind->name, "Pareto") && !strstr(kind->name, "thresholded");
}

/* Draws a null of every planted scenario that the model suits, and has it checked. */
static void check_draws(ms_null null, checker *check) {
    const scenario *kind = NULL;
    for (size_t index = 0; (kind = scenario_at(index)); index++) {
        bool suits = kind->null == null ||
                     (null == MS_NULL_GAUSSIAN && strstr(kind->name, "neighbours, ") == kind->name);
        if (!suits || !is_plain(kind))
            continue;
        trial drawn = trial_draw(kind, true, 1);
        ms_context context = {0};
        ms_pool pool = {0};
        ms_null_sampler sampler;
        ms_random random = ms_random_seeded(0, 0);
        ms_graph *graph = NULL;
        assert_ok(ms_null_fit(&drawn.subject, null, &pool, &sampler, &context));
        assert_ok(ms_null_draw(&sampler, &random, &graph, &context));
        assert_int_equal(graph->info.directed, drawn.graph->info.directed);
        assert_int_equal(graph->info.bipartite, drawn.graph->info.bipartite);
        check(drawn.graph, graph);
        ms_graph_free(graph);
        ms_pool_release(&pool);
        trial_release(&drawn);
    }
}

static double *sorted_weights(const ms_graph *graph, ms_pool *pool) {
    ms_context context = {0};
    ms_edge_list list;
    assert_ok(ms_edge_list_build(graph, false, pool, &list, &context));
    double *weights = SAMPLE(pool, double, graph->info.edges);
    for (int64_t k = 0; k < graph->info.edges; k++)
        weights[k] = list.edges[k].weight;
    ms_sort_values(weights, (size_t)graph->info.edges);
    return weights;
}

static void check_same_weights(const ms_graph *graph, const ms_graph *null) {
    ms_pool pool = {0};
    assert_int_equal(graph->info.edges, null->info.edges);
    assert_memory_equal(sorted_weights(graph, &pool), sorted_weights(null, &pool),
                        (size_t)graph->info.edges * sizeof(double));
    ms_pool_release(&pool);
}

/* The weights of one sign, into a node or out of it, each raised to a power. */
static double sum_at(const ms_graph *graph, int32_t node, int variant, double power) {
    double sum = 0;
    for (int32_t j = 0; j < graph->info.nodes; j++) {
        double weight =
            variant % 2 ? ms_graph_weight(graph, node, j) : ms_graph_weight(graph, j, node);
        weight *= variant / 2 ? -1 : 1;
        sum += weight > 0 ? pow(weight, power) : 0;
    }
    return sum;
}

static double share_in_place(const ms_graph *graph, const ms_graph *null) {
    double kept = 0;
    double all = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++)
        for (int32_t j = 0; j < graph->info.nodes; j++) {
            double weight = ms_graph_weight(graph, i, j);
            all += weight != 0;
            kept += weight != 0 && weight == ms_graph_weight(null, i, j);
        }
    return kept / all;
}

static void check_rewired(const ms_graph *graph, const ms_graph *null) {
    check_same_weights(graph, null);
    for (int32_t i = 0; i < graph->info.nodes; i++)
        for (int variant = 0; variant < 4; variant++)
            assert_near(sum_at(null, i, variant, 0), sum_at(graph, i, variant, 0), 0);
    assert_true(share_in_place(graph, null) < 0.45);
}

static void rewiring_keeps_degrees_weights_and_sides(void **state) {
    (void)state;
    check_draws(MS_NULL_REWIRE, check_rewired);
}

/* Sparse enough for the hash set. */
static void rewiring_a_large_ring_keeps_its_loops(void **state) {
    (void)state;
    enum { NODES = 1500 };
    ms_pool pool = {0};
    ms_edge *edges = SAMPLE(&pool, ms_edge, NODES + 1);
    for (int32_t i = 0; i <= NODES; i++)
        edges[i] = i < NODES ? (ms_edge){i, (i + 1) % NODES, 1} : (ms_edge){0, 0, 3};
    ms_context context = {0};
    ms_graph *ring = NULL;
    ms_graph *null = NULL;
    assert_ok(ms_graph_from_edges(NODES, edges, NODES + 1,
                                  &(ms_graph_options){.keep_diagonal = true}, &ring, &context));
    ms_null_sampler sampler;
    ms_subject subject = {.graph = ring, .source = ring};
    assert_ok(ms_null_fit(&subject, MS_NULL_AUTOMATIC, &pool, &sampler, &context));
    assert_ok(ms_null_draw(&sampler, &(ms_random){1}, &null, &context));
    check_same_weights(ring, null);
    assert_near(ms_graph_weight(null, 0, 0), 6, 0);
    for (int32_t i = 1; i < NODES; i++)
        assert_int_equal(ms_matrix_row(&null->weights, i).count, 2);
    assert_true(share_in_place(ring, null) < 0.01);
    ms_graph_free(ring);
    ms_graph_free(null);
    ms_pool_release(&pool);
}

static void check_reweighted(const ms_graph *graph, const ms_graph *null) {
    check_same_weights(graph, null);
    double error = 0;
    double total = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++)
        for (int variant = 0; variant < 4; variant++) {
            error += fabs(sum_at(null, i, variant, 1) - sum_at(graph, i, variant, 1));
            total += sum_at(graph, i, variant, 1);
        }
    assert_near(error / total, 0, 0.02);
    assert_true(share_in_place(graph, null) < 0.15);
}

static void reassigned_weights_keep_strengths(void **state) {
    (void)state;
    check_draws(MS_NULL_WEIGHTS, check_reweighted);
}

static void check_size(const ms_graph *graph, const ms_graph *null) {
    double squares[2] = {0};
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        squares[0] += sum_at(graph, i, 0, 2) + sum_at(graph, i, 2, 2);
        squares[1] += sum_at(null, i, 0, 2) + sum_at(null, i, 2, 2);
    }
    assert_near(sqrt(squares[1] / squares[0]), 1, 0.2);
    assert_near(ms_edge_density(null), ms_edge_density(graph), 0.1);
}

static void drawn_matrices_and_clouds_match_in_size(void **state) {
    (void)state;
    check_draws(MS_NULL_MOMENTS, check_size);
    check_draws(MS_NULL_GAUSSIAN, check_size);
}

static ms_significance test_subject(const ms_subject *subject, int32_t samples) {
    ms_context context = {.threads = 1};
    ms_study *study = NULL;
    assert_ok(ms_significance_create(subject, &(ms_significance_options){.samples = samples},
                                     &study, &context));
    assert_ok(ms_study_run(study, &context));
    ms_significance findings = *ms_study_significance(study);
    ms_study_free(study);
    return findings;
}

static ms_significance test_trial(const scenario *kind, bool planted, uint64_t seed) {
    trial drawn = trial_draw(kind, planted, seed);
    ms_significance findings = test_subject(&drawn.subject, 19);
    trial_release(&drawn);
    return findings;
}

/* A glance at what tests/bench/calibrate measures. */
static void the_default_null_tells_clusters_from_noise(void **state) {
    (void)state;
    int false_alarms = 0;
    const scenario *kind = NULL;
    for (size_t index = 0; (kind = scenario_at(index)); index++) {
        /* A saved graph always beats its null. The manual gives the last two as often missed. */
        if (strstr(kind->name, "held out") || strstr(kind->name, "saved") ||
            strstr(kind->name, "long,") || strstr(kind->name, "dense, Pareto"))
            continue;
        ms_significance noise = test_trial(kind, false, 1);
        ms_significance planted = test_trial(kind, true, 1);
        require(noise.null == kind->null, "%s: wrong null", kind->name);
        require(planted.p_value <= 0.05, "%s: clusters missed", kind->name);
        require(!(noise.z >= 4), "%s: noise has z = %g", kind->name, noise.z);
        false_alarms += noise.p_value <= 0.05;
    }
    assert_in_range(false_alarms, 0, 5);
}

static ms_graph *scaled(const ms_graph *graph, double factor, bool with_diagonal) {
    ms_pool pool = {0};
    int32_t n = graph->info.nodes;
    double *weights = SAMPLE(&pool, double, (int64_t)n *n);
    for (int32_t k = 0; k < n * n; k++)
        weights[k] = factor * ms_graph_weight(graph, k / n, k % n);
    for (int32_t i = 0; with_diagonal && i < n; i++)
        weights[i * n + i] = factor * graph->diagonal[i];
    ms_graph *result = sample_graph(
        n, weights, (ms_graph_options){.directed = graph->info.directed, .sides = graph->sides});
    ms_pool_release(&pool);
    return result;
}

static ms_significance test_scaled(const trial *drawn, double factor) {
    ms_graph *graph = scaled(drawn->source, factor, drawn->source->diagonal != NULL);
    ms_subject subject = ms_subject_defaults(graph);
    ms_significance findings = test_subject(&subject, 5);
    ms_graph_free(graph);
    return findings;
}

/* Only a correlation matrix without its diagonal is known by the size of its entries. */
static void weights_near_1e300_and_its_inverse_give_the_same_nulls(void **state) {
    (void)state;
    const scenario *kind = NULL;
    for (size_t index = 0; (kind = scenario_at(index)); index++) {
        if ((!strstr(kind->name, "dense") && !strstr(kind->name, "covariance")) ||
            strstr(kind->name, "held out"))
            continue;
        trial drawn = trial_draw(kind, false, 2);
        ms_significance plain = test_scaled(&drawn, 1);
        for (int exponent = -996; exponent <= 996; exponent += 2 * 996) {
            ms_significance extreme = test_scaled(&drawn, ldexp(1, exponent));
            require(extreme.null == plain.null &&
                        is_near(extreme.null_mean, plain.null_mean, 0.003),
                    "%s, times 2^%d: null %d of mean %g", kind->name, exponent, extreme.null,
                    extreme.null_mean);
        }
        trial_release(&drawn);
    }
}

static trial draw_named(const char *name, bool planted) {
    return trial_draw(scenario_named(name), planted, 3);
}

static ms_significance test_labels(const trial *drawn, const int32_t *labels) {
    ms_context context = {.threads = 1};
    ms_study *study = NULL;
    ms_significance_options options = {.samples = 19, .labels = labels};
    assert_ok(ms_significance_create(&drawn->subject, &options, &study, &context));
    assert_ok(ms_study_run(study, &context));
    ms_significance findings = *ms_study_significance(study);
    ms_study_free(study);
    return findings;
}

static void a_gap_counts_only_where_the_given_partition_has_its_border(void **state) {
    (void)state;
    trial drawn = draw_named("cloud, Gaussian, 200 by 2", true);
    int32_t planted[200], random[200], across[200], one[200] = {0};
    for (int32_t i = 0; i < 200; i++) {
        planted[i] = i % 2;
        random[i] = (int32_t)(ms_mix((uint64_t)i) % 3);
        across[i] = ms_points_row(drawn.points, i)[0] > 0;
    }
    ms_significance found = test_labels(&drawn, planted);
    assert_true(found.p_value < 0.01 && strstr(found.verdict, "separates"));
    assert_true(found.samples == 0 && isnan(found.z) && isnan(found.tested_score));
    assert_true(test_labels(&drawn, random).p_value > 0.05);
    assert_non_null(strstr(test_labels(&drawn, across).verdict, "may still be real"));
    assert_near(test_labels(&drawn, one).p_value, 1, 0);
    trial_release(&drawn);
}

/* The sets lie along one ray, far apart, so only their lengths differ. */
static void a_gap_is_sought_in_the_metric_of_the_graph(void **state) {
    (void)state;
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(0, 0);
    double *rows = sample_normals(&pool, &random, 200, 3);
    int32_t *labels = sample_blocks(&pool, 200, 100);
    for (int32_t k = 0; k < 200 * 3; k++)
        rows[k] = (rows[k] + 10) * (k < 100 * 3 ? 1 : 5);
    for (ms_metric metric = MS_METRIC_EUCLIDEAN; metric <= MS_METRIC_MANHATTAN; metric++) {
        ms_context context = {0};
        ms_construction construction = {.metric = metric};
        trial drawn = {.points = sample_points(200, 3, rows)};
        assert_ok(ms_graph_from_points(drawn.points, &construction, &drawn.graph, &context));
        drawn.subject = ms_subject_defaults(drawn.graph);
        drawn.subject.points = drawn.points;
        drawn.subject.construction = construction;
        assert_int_equal(test_labels(&drawn, labels).p_value <= 0.05,
                         metric == MS_METRIC_EUCLIDEAN || metric == MS_METRIC_MANHATTAN);
        trial_release(&drawn);
    }
    ms_pool_release(&pool);
}

/* Among many features, a search can fit its borders to the accidents of every point. */
static void a_partition_searched_for_in_one_cloud_shows_no_gap(void **state) {
    (void)state;
    const char *const names[] = {"neighbours, 300 features", "cloud, uniform, 200 by 2"};
    for (size_t k = 0; k < 2 * MS_COUNT(names); k++) {
        trial drawn = draw_named(names[k / 2], false);
        ms_context context = {.threads = 1};
        ms_objective *objective = NULL;
        ms_optimizer_options options = ms_optimizer_defaults();
        options.max_clusters = k % 2 ? 2 : 0;
        int32_t labels[200];
        assert_ok(ms_objective_create(drawn.graph, &drawn.subject.objective, &objective, &context));
        assert_ok(ms_optimize(objective, &options, labels, NULL, &context));
        assert_true(test_labels(&drawn, labels).p_value > 0.05);
        ms_objective_free(objective);
        trial_release(&drawn);
    }
}

static void a_verdict_claims_only_what_its_null_supports(void **state) {
    (void)state;
    const struct {
        const char *name;
        bool planted;
        const char *words;
    } cases[] = {
        {"saved neighbours, 2 features", false, "inconclusive"},
        {"saved neighbours, 20 features", false, "inconclusive"},
        {"sparse, even degrees", true, "only if the edges were not made by thresholding"},
        {"correlation, thresholded", false, "not significantly more modular than the thresholded"},
        {"dense, dwarfing weights", true, "capped, the partition is more modular"},
    };
    for (size_t k = 0; k < MS_COUNT(cases); k++) {
        trial drawn = draw_named(cases[k].name, cases[k].planted);
        ms_significance found = test_labels(&drawn, NULL);
        require(strstr(found.verdict, cases[k].words), "%s: %s", cases[k].name, found.verdict);
        assert_non_null(strstr(test_subject(&drawn.subject, 1).verdict, "too few"));
        trial_release(&drawn);
    }
}

static void a_symmetric_graph_that_is_read_as_directed_gets_the_same_test(void **state) {
    (void)state;
    const char *const names[] = {"sparse, even degrees", "correlation, 100 observations"};
    for (size_t k = 0; k < MS_COUNT(names); k++) {
        trial drawn = draw_named(names[k], false);
        ms_significance plain = test_scaled(&drawn, 1);
        drawn.source->info.directed = true; /* of the copy that is tested */
        ms_significance directed = test_scaled(&drawn, 1);
        assert_int_equal(directed.null, plain.null);
        assert_near(directed.null_mean, plain.null_mean, 1e-9);
        trial_release(&drawn);
    }
}

static void a_null_that_cannot_serve_is_refused(void **state) {
    (void)state;
    trial drawn = trial_draw(scenario_at(0), false, 0);
    ms_context context = {0};
    ms_study *study = NULL;
    for (int null = MS_NULL_MOMENTS; null <= MS_NULL_UNIMODAL + 1; null++)
        assert_int_equal(ms_significance_create(&drawn.subject,
                                                &(ms_significance_options){.null = (ms_null)null},
                                                &study, &context),
                         MS_ERROR_ARGUMENT);
    assert_null(study);
    trial_release(&drawn);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewiring_keeps_degrees_weights_and_sides),
        cmocka_unit_test(rewiring_a_large_ring_keeps_its_loops),
        cmocka_unit_test(reassigned_weights_keep_strengths),
        cmocka_unit_test(drawn_matrices_and_clouds_match_in_size),
        cmocka_unit_test(the_default_null_tells_clusters_from_noise),
        cmocka_unit_test(weights_near_1e300_and_its_inverse_give_the_same_nulls),
        cmocka_unit_test(a_gap_counts_only_where_the_given_partition_has_its_border),
        cmocka_unit_test(a_gap_is_sought_in_the_metric_of_the_graph),
        cmocka_unit_test(a_partition_searched_for_in_one_cloud_shows_no_gap),
        cmocka_unit_test(a_verdict_claims_only_what_its_null_supports),
        cmocka_unit_test(a_symmetric_graph_that_is_read_as_directed_gets_the_same_test),
        cmocka_unit_test(a_null_that_cannot_serve_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
