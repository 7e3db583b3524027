/* Every method against exhaustive search, on small graphs of every kind. */
#include "base/numeric.h"
#include "support/problem.h"

enum { NODES = 9 };

static bool meets(const problem *made, const ms_optimizer_options *options, const int32_t *labels) {
    int32_t sizes[NODES] = {0};
    int32_t clusters = 0;
    for (int32_t i = 0; i < NODES; i++) {
        if (ms_graph_is_isolated(made->graph, i) != (labels[i] < 0))
            return false;
        if (labels[i] < 0)
            continue;
        clusters += sizes[labels[i]]++ == 0;
        const int32_t *pins = options->pins;
        for (int32_t j = 0; pins && pins[i] >= 0 && j < i; j++)
            if (pins[j] >= 0 && labels[j] >= 0 && (pins[i] == pins[j]) != (labels[i] == labels[j]))
                return false;
    }
    for (int32_t c = 0; c < NODES; c++)
        if (sizes[c] > 0 && sizes[c] < options->min_size)
            return false;
    return options->max_clusters == 0 || clusters <= options->max_clusters;
}

/* Steps to the next partition, as a string in which each label is at most one above all before. */
static bool advance(const problem *made, int32_t *labels) {
    for (int32_t i = NODES - 1; i > 0; i--) {
        int32_t top = 0;
        for (int32_t j = 0; j < i; j++)
            top = MS_MAX(top, labels[j]);
        if (ms_graph_is_isolated(made->graph, i))
            continue;
        if (labels[i]++ <= top)
            return true;
        labels[i] = 0;
    }
    return false;
}

static double search_exhaustively(const problem *made, const ms_optimizer_options *options) {
    double *matrix = problem_matrix(made);
    double best = -INFINITY;
    int32_t labels[NODES];
    for (int32_t i = 0; i < NODES; i++)
        labels[i] = ms_graph_is_isolated(made->graph, i) ? -1 : 0;
    do {
        double score = 0;
        for (int k = 0; k < NODES * NODES; k++)
            score += labels[k / NODES] == labels[k % NODES] ? matrix[k] : 0;
        if (score > best && meets(made, options, labels))
            best = score;
    } while (advance(made, labels));
    free(matrix);
    return best;
}

/* monte-carlo and evolve must find every optimum, and the others come close on average. */
static void compare_methods(ms_optimizer_options options) {
    enum { METHODS = 5, STRIDE = 3 };
    ms_context context = {.threads = 1};
    int hits[METHODS] = {0};
    double gaps[METHODS] = {0};
    int cases = 0;
    for (unsigned kind = 0; kind < PROBLEM_KINDS; kind += STRIDE) {
        problem made = problem_make(NODES, 5, kind, 4, 1);
        double optimum = search_exhaustively(&made, &options);
        cases += optimum > -INFINITY;
        for (int m = 0; m < METHODS; m++) {
            static const int64_t steps[METHODS] = {0, 1000, 300, 0, 300};
            int32_t labels[NODES];
            double score = 0;
            options.method = ms_method_at(m)->name;
            options.steps = steps[m];
            options.rate = 0.1;
            ms_status status = ms_optimize(made.objective, &options, labels, &score, &context);
            if (optimum == -INFINITY || (options.min_size && !ms_method_at(m)->honours_min_size)) {
                assert_int_equal(status, MS_ERROR_ARGUMENT);
                hits[m] += optimum > -INFINITY;
                continue;
            }
            assert_ok(status);
            require(meets(&made, &options, labels), "%s, kind %u", options.method, kind);
            assert_near(score, problem_score(&made, labels), 1e-13);
            assert_true(score < optimum + 1e-12);
            hits[m] += score > optimum - 1e-9;
            gaps[m] += optimum - score;
        }
        problem_release(&made);
    }
    /* gradient climbs the soft score, whose optimum need not harden to the best partition. */
    static const double least_share[METHODS] = {0.6, 1, 0.4, 0.75, 1};
    static const double most_gap[METHODS] = {0.02, 1e-9, 0.04, 0.015, 1e-9};
    for (int m = 0; m < METHODS; m++)
        require(hits[m] >= least_share[m] * cases && gaps[m] <= most_gap[m] * cases,
                "%s found %d optima of %d, with a mean gap of %g", ms_method_at(m)->name, hits[m],
                cases, gaps[m] / cases);
}

static void without_constraints(void **state) {
    (void)state;
    compare_methods(ms_optimizer_defaults());
}

static void with_at_most_two_clusters(void **state) {
    (void)state;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.max_clusters = 2;
    compare_methods(options);
}

static void with_a_least_size(void **state) {
    (void)state;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.min_size = 3;
    compare_methods(options);
}

static const int32_t pins[NODES] = {7, 2, -1, 4, -1, 7, -1, -1, -1};

static void with_pins(void **state) {
    (void)state;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.pins = pins;
    compare_methods(options);
}

static void with_every_constraint(void **state) {
    (void)state;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.pins = pins;
    options.min_size = 3;
    options.max_clusters = 2;
    compare_methods(options);
}

/* At this resolution, the best two clusters of a bipartite graph are its sides, with no edge in. */
static void evolve_joins_strangers_when_clusters_are_limited(void **state) {
    (void)state;
    ms_context context = {0};
    problem made = problem_make(NODES, 5, PROBLEM_BIPARTITE | PROBLEM_SPARSE, 2, 1);
    ms_optimizer_options options = ms_optimizer_defaults();
    int32_t labels[NODES];
    double score = 1;
    options.max_clusters = 2;
    assert_ok(ms_optimize(made.objective, &options, labels, &score, &context));
    assert_near(score, search_exhaustively(&made, &options), 1e-12);
    problem_release(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_constraints),
        cmocka_unit_test(with_at_most_two_clusters),
        cmocka_unit_test(with_a_least_size),
        cmocka_unit_test(with_pins),
        cmocka_unit_test(with_every_constraint),
        cmocka_unit_test(evolve_joins_strangers_when_clusters_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
