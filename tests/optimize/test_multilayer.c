/* Multilayer modularity against its formula, and every method on it against exhaustive search. */
#include <stdatomic.h>

#include "base/numeric.h"
#include "graph/graph.h"
#include "partition/masses.h"
#include "support/layered.h"

enum { METHODS = 5, LEIDEN = 3, EVOLVE = 4, MOST_PAIRS = 200, CLUSTERS = 4 };

/* The seed also picks the kind, the layering and the coupling. */
static layered any_problem(int32_t nodes, int32_t layers, double degree, uint64_t seed) {
    static const double couplings[] = {1, 0.3, 0, 2.5, 1};
    return layered_make(nodes, layers, degree, (unsigned)(ms_mix(seed + 1) % PROBLEM_KINDS),
                        seed % 2 ? MS_LAYERS_ORDERED : MS_LAYERS_UNORDERED,
                        couplings[seed % MS_COUNT(couplings)], seed);
}

static void draw_labels(layered *made, int32_t *labels) {
    for (int32_t i = 0; i < made->pairs; i++)
        labels[i] = made->live[i] ? ms_random_below(&made->random, CLUSTERS) : -1;
}

static void scores_follow_the_formula(void **state) {
    (void)state;
    ms_context context = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        layered made = any_problem(9, 4, 4, seed);
        int32_t labels[MOST_PAIRS];
        double score = NAN, scores[CLUSTERS + 1];
        draw_labels(&made, labels);
        for (int32_t i = 0; i < made.pairs; i++)
            assert_int_equal(ms_graph_is_isolated(made.graph, i), !made.live[i]);
        assert_ok(ms_score(made.objective, labels, &score, &context));
        assert_near(score, layered_score(&made, labels), 1e-13);
        int32_t pair = ms_random_below(&made.random, made.pairs);
        assert_ok(ms_score_moves(made.objective, labels, CLUSTERS, pair, scores, &context));
        for (labels[pair] = 0; labels[pair] <= CLUSTERS; labels[pair]++)
            assert_near(scores[labels[pair]], layered_score(&made, labels), 1e-13);
        layered_release(&made);
    }
}

static void soft_scores_follow_the_formula(void **state) {
    (void)state;
    ms_context context = {0};
    for (uint64_t seed = 0; seed < 100; seed++) {
        layered made = any_problem(9, 4, 4, seed);
        double shares[MOST_PAIRS][2];
        for (int32_t i = 0; i < made.pairs; i++) {
            shares[i][0] = made.live[i] * ms_random_unit(&made.random);
            shares[i][1] = made.live[i] - shares[i][0];
        }
        double score = NAN, expected = 0;
        for (int32_t k = 0; k < made.pairs * made.pairs; k++)
            expected += made.matrix[k] * ms_dot(shares[k / made.pairs], shares[k % made.pairs], 2);
        assert_ok(ms_score_soft(made.objective, shares[0], 2, &score, &context));
        assert_near(score, expected, 1e-13);
        layered_release(&made);
    }
}

/* Few slots and many clusters make long runs of collisions, which removals must mend. */
static void a_tally_keeps_its_sums_through_any_moves(void **state) {
    (void)state;
    enum { NODES = 40, DIMENSIONS = 3 };
    ms_context context = {0};
    ms_random random = ms_random_seeded(1, 0);
    ms_masses masses = {0};
    int32_t labels[NODES];
    assert_ok(ms_masses_reserve(&masses, NODES, DIMENSIONS, NODES, &context));
    for (int32_t i = 0; i < NODES; i++) {
        masses.entries[i] = (ms_mass){i % DIMENSIONS, i + 1};
        masses.start[i + 1] = (size_t)i + 1;
        labels[i] = i;
    }
    ms_masses_index(&masses);
    ms_tally tally;
    ms_tally_init(&tally, &masses, &masses.pool);
    assert_false(masses.pool.failed);
    ms_tally_load(&tally, &masses, labels);
    for (int move = 0; move < 5000; move++) {
        int32_t node = ms_random_below(&random, NODES), to = ms_random_below(&random, NODES);
        ms_tally_move(&tally, node, labels[node], to);
        labels[node] = to;
        double sums[NODES][DIMENSIONS] = {{0}};
        for (int32_t i = 0; i < NODES; i++)
            sums[labels[i]][i % DIMENSIONS] += i + 1;
        for (int32_t k = 0; k < NODES * DIMENSIONS; k++)
            assert_near(ms_tally_amount(&tally, k % DIMENSIONS, k / DIMENSIONS),
                        sums[k / DIMENSIONS][k % DIMENSIONS], 0);
    }
    ms_pool_release(&masses.pool);
}

static bool meets(const layered *made, const ms_optimizer_options *options, const int32_t *labels) {
    int32_t sizes[MOST_PAIRS] = {0};
    int32_t clusters = 0;
    const int32_t *pins = options->pins;
    for (int32_t i = 0; i < made->pairs; i++) {
        if (made->live[i] != (labels[i] >= 0))
            return false;
        clusters += labels[i] >= 0 && sizes[labels[i]]++ == 0;
        for (int32_t j = 0; pins && labels[i] >= 0 && pins[i] >= 0 && j < i; j++)
            if (pins[j] >= 0 && labels[j] >= 0 && (pins[i] == pins[j]) != (labels[i] == labels[j]))
                return false;
    }
    for (int32_t c = 0; c < made->pairs; c++)
        if (sizes[c] > 0 && sizes[c] < options->min_size)
            return false;
    return options->max_clusters == 0 || clusters <= options->max_clusters;
}

/* Steps to the next partition, as a string in which each label is at most one above all before. */
static bool advance(const layered *made, int32_t *labels) {
    for (int32_t i = made->pairs - 1; i > 0; i--) {
        int32_t top = 0;
        for (int32_t j = 0; j < i; j++)
            top = MS_MAX(top, labels[j]);
        if (!made->live[i])
            continue;
        if (labels[i]++ <= top)
            return true;
        labels[i] = 0;
    }
    return false;
}

static double search_exhaustively(const layered *made, const ms_optimizer_options *options) {
    int32_t labels[MOST_PAIRS] = {0};
    for (int32_t i = 0; i < made->pairs; i++)
        labels[i] = made->live[i] ? 0 : -1;
    double best = -INFINITY;
    do {
        double score = layered_score(made, labels);
        if (score > best && meets(made, options, labels))
            best = score;
    } while (advance(made, labels));
    return best;
}

enum { PINS = 1, FEW = 2, LARGE = 4, VARIANTS = 8 };

static ms_optimizer_options options_for(int method, uint64_t variant, int32_t *pins) {
    for (int32_t i = 0; i < MOST_PAIRS; i++)
        pins[i] = i % 4 == 0 && i < 12 ? i / 4 % 2 : -1;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = ms_method_at(method)->name;
    options.pins = variant & PINS ? pins : NULL;
    options.max_clusters = variant & FEW ? 3 : 0;
    options.min_size = variant & LARGE && method >= LEIDEN ? 2 : 0;
    options.rate = 0.1;
    options.starts = 2;
    return options;
}

/* evolve must find every optimum, and the others come close on average. */
static void methods_reach_the_optimum(void **state) {
    (void)state;
    enum { CASES = 64 };
    static const int64_t steps[METHODS] = {0, 2000, 200, 0, 200};
    static const double most_gap[METHODS] = {0.03, 0.002, 0.04, 0.015, 1e-9};
    ms_context context = {.threads = 1};
    for (int m = 0; m < METHODS; m++) {
        double gap = 0;
        for (uint64_t seed = 0; seed < CASES; seed++) {
            layered made = any_problem(4, 2, 4, seed);
            int32_t labels[MOST_PAIRS], pins[MOST_PAIRS];
            ms_optimizer_options options = options_for(m, seed / 2 % VARIANTS, pins);
            options.steps = steps[m];
            double score = NAN, optimum = search_exhaustively(&made, &options);
            assert_ok(ms_optimize(made.objective, &options, labels, &score, &context));
            assert_true(meets(&made, &options, labels));
            assert_near(score, layered_score(&made, labels), 1e-13);
            assert_true(score < optimum + 1e-12);
            gap += (optimum - score) / CASES;
            layered_release(&made);
        }
        require(gap <= most_gap[m], "%s has a mean gap of %g", ms_method_at(m)->name, gap);
    }
}

static bool are_connected(const layered *made, const int32_t *labels) {
    bool reached[MOST_PAIRS] = {0}, begun[MOST_PAIRS] = {0};
    int32_t found[MOST_PAIRS];
    for (int32_t root = 0; root < made->pairs; root++) {
        if (labels[root] < 0 || reached[root])
            continue;
        if (begun[labels[root]])
            return false;
        begun[labels[root]] = reached[root] = true;
        found[0] = root;
        for (int32_t next = 0, count = 1; next < count; next++)
            for (int32_t j = 0; j < made->pairs; j++)
                if (made->joined[found[next] * made->pairs + j] && labels[j] == labels[root] &&
                    !reached[j])
                    reached[found[count++] = j] = true;
    }
    return true;
}

/* The problems are too large for a quotient of whole rows. */
static void every_step_has_the_score_of_its_labels(void **state) {
    (void)state;
    ms_context context = {.threads = 1};
    for (uint64_t seed = 0; seed < 160; seed++) {
        int method = (int)(seed / 2 % METHODS);
        uint64_t variant = seed % 3 ? 0 : ms_mix(seed) % VARIANTS;
        layered made = any_problem(30, 5, 3, ms_mix(seed) % 1000);
        int32_t labels[MOST_PAIRS], pins[MOST_PAIRS];
        ms_optimizer_options options = options_for(method, variant, pins);
        options.steps = method == LEIDEN ? 0 : method == EVOLVE ? 6 : 40;
        options.refine = seed % 4 == 0;
        ms_optimizer *optimizer = NULL;
        assert_ok(ms_optimizer_create(made.objective, &options, &optimizer, &context));
        const ms_step *step = ms_optimizer_state(optimizer);
        int32_t columns = 0;
        while (!step->done) {
            assert_ok(ms_optimizer_step(optimizer, &context));
            if (!ms_optimizer_memberships(optimizer, &columns))
                assert_near(step->score, layered_score(&made, ms_optimizer_labels(optimizer)),
                            1e-6);
        }
        double score = NAN;
        assert_ok(ms_optimizer_best(optimizer, labels, &score, &context));
        assert_near(step->best, layered_score(&made, labels), 1e-6);
        assert_true(meets(&made, &options, labels));
        if (!variant && !ms_graph_describe(made.graph)->is_signed)
            require(are_connected(&made, labels), "%s, seed %d", options.method, (int)seed);
        ms_optimizer_free(optimizer);
        layered_release(&made);
    }
}

/* Two triangles in each of three layers, whose names are swapped in the middle one. No move of a
 * node or a cluster gains at so weak a coupling. */
static void leiden_swaps_the_names_within_a_layer(void **state) {
    (void)state;
    ms_context context = {0};
    const ms_edge edges[] = {{0, 1, 1}, {1, 2, 1}, {0, 2, 1}, {3, 4, 1}, {4, 5, 1}, {3, 5, 1}};
    const int32_t swapped[] = {0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1};
    const int32_t *initial = swapped;
    ms_graph *layer = NULL;
    assert_ok(
        ms_graph_from_edges(6, edges, MS_COUNT(edges), &(ms_graph_options){0}, &layer, &context));
    const ms_layer layers[] = {{.graph = layer}, {.graph = layer}, {.graph = layer}};
    for (ms_layering layering = MS_LAYERS_ORDERED; layering <= MS_LAYERS_UNORDERED; layering++) {
        ms_graph *graph = NULL;
        ms_objective *objective = NULL;
        ms_optimizer *optimizer = NULL;
        ms_optimizer_options options = ms_optimizer_defaults();
        options.method = "leiden";
        options.initial = &initial;
        options.initial_count = 1;
        assert_ok(ms_graph_from_layers(layers, 3, 6, layering, &graph, &context));
        assert_ok(ms_objective_create(graph,
                                      &(ms_objective_options){.resolution = 1, .coupling = 0.01},
                                      &objective, &context));
        assert_ok(ms_optimizer_create(objective, &options, &optimizer, &context));
        while (strcmp(ms_optimizer_state(optimizer)->action, "align the layers") != 0)
            assert_ok(ms_optimizer_step(optimizer, &context));
        const int32_t *labels = ms_optimizer_labels(optimizer);
        for (size_t pair = 0; pair < MS_COUNT(swapped); pair++)
            assert_int_equal(labels[pair] == labels[0], pair % 6 < 3);
        double couplings = 0.01 * 6 * (layering == MS_LAYERS_ORDERED ? 4 : 6);
        assert_near(ms_optimizer_state(optimizer)->score, (18 + couplings) / (36 + couplings),
                    1e-7);
        ms_optimizer_free(optimizer);
        ms_objective_free(objective);
        ms_graph_free(graph);
    }
    ms_graph_free(layer);
}

static bool now_and_then(void *user) {
    atomic_int *left = user;
    return atomic_fetch_sub(left, 1) == 1;
}

static void steps_repeat_on_threads_and_after_cancellations(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        layered made = any_problem(30, 5, 4, seed);
        int32_t pins[MOST_PAIRS];
        int method = (int)(seed / 6);
        ms_optimizer_options options = options_for(method, 0, pins);
        options.steps = method == EVOLVE ? 8 : 60;
        ms_context context = {.threads = 1};
        ms_optimizer *calm = NULL, *troubled = NULL;
        assert_ok(ms_optimizer_create(made.objective, &options, &calm, &context));
        assert_ok(ms_optimizer_create(made.objective, &options, &troubled, &context));
        while (ms_optimizer_step(calm, &context) == MS_OK) {
            atomic_int left = 1 + ms_random_below(&made.random, 6);
            ms_context flaky = {.threads = 2, .cancelled = now_and_then, .user = &left};
            if (ms_optimizer_step(troubled, &flaky) == MS_CANCELLED)
                assert_ok(ms_optimizer_step(troubled, &context));
            assert_memory_equal(ms_optimizer_labels(calm), ms_optimizer_labels(troubled),
                                (size_t)made.pairs * sizeof(int32_t));
        }
        assert_true(ms_optimizer_state(troubled)->done);
        ms_optimizer_free(calm);
        ms_optimizer_free(troubled);
        layered_release(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_follow_the_formula),
        cmocka_unit_test(soft_scores_follow_the_formula),
        cmocka_unit_test(a_tally_keeps_its_sums_through_any_moves),
        cmocka_unit_test(methods_reach_the_optimum),
        cmocka_unit_test(every_step_has_the_score_of_its_labels),
        cmocka_unit_test(leiden_swaps_the_names_within_a_layer),
        cmocka_unit_test(steps_repeat_on_threads_and_after_cancellations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
