/* What the steppable interface promises, for every method. */
#include <stdatomic.h>

#include "base/numeric.h"
#include "partition/objective.h"
#include "support/problem.h"
#include "support/reference.h"

enum { NODES = 160, METHODS = 5 };

static const unsigned kinds[] = {PROBLEM_SPARSE, PROBLEM_LOOPS, PROBLEM_SPARSE | PROBLEM_SIGNED,
                                 PROBLEM_DIRECTED | PROBLEM_SIGNED,
                                 PROBLEM_SPARSE | PROBLEM_BIPARTITE | PROBLEM_POTTS};

static ms_optimizer_options briefly(int method) {
    static const int64_t steps[METHODS] = {0, 300, 20, 0, 14};
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = ms_method_at(method)->name;
    options.steps = steps[method];
    options.starts = 3;
    options.rate = 0.2;
    return options;
}

static ms_optimizer *create(const problem *made, const ms_optimizer_options *options) {
    ms_context context = {0};
    ms_optimizer *optimizer = NULL;
    assert_ok(ms_optimizer_create(made->objective, options, &optimizer, &context));
    return optimizer;
}

static void check_step(const problem *made, const ms_optimizer *optimizer, const int32_t *before) {
    ms_context context = {0};
    const ms_step *step = ms_optimizer_state(optimizer);
    const int32_t *labels = ms_optimizer_labels(optimizer);
    int32_t copy[NODES];
    int32_t count = 0;
    double score = 0;
    assert_int_equal(step->changed, memcmp(before, labels, sizeof copy) != 0);
    assert_true(step->progress >= 0 && step->progress <= 1);
    assert_int_equal(labels[1], -1);
    assert_ok(ms_score(made->objective, labels, &score, &context));
    if (!ms_optimizer_memberships(optimizer, &count))
        assert_near(step->score, score, 1e-6);
    assert_true(step->best > score - 1e-6);
    memcpy(copy, labels, sizeof copy);
    assert_ok(ms_labels_renumber(copy, NODES, NULL, &count, &context));
    assert_int_equal(step->clusters, count);
    assert_ok(ms_optimizer_best(optimizer, copy, &score, &context));
    /* Until the end, the best partition may yet gain by being split into connected parts. */
    assert_true(step->best < score + 1e-6);
    if (step->done || made->kind & PROBLEM_SIGNED)
        assert_near(step->best, score, 1e-6);
}

static void each_step_tells_the_truth(void **state) {
    (void)state;
    ms_context context = {0};
    for (size_t k = 0; k < MS_COUNT(kinds) * METHODS; k++) {
        problem made = problem_make(NODES, 4, kinds[k / METHODS], 5, 1);
        ms_optimizer_options options = briefly((int)(k % METHODS));
        options.restarts = 2;
        ms_optimizer *optimizer = create(&made, &options);
        const ms_step *step = ms_optimizer_state(optimizer);
        while (!step->done) {
            int32_t before[NODES];
            memcpy(before, ms_optimizer_labels(optimizer), sizeof before);
            double progress = step->progress;
            assert_ok(ms_optimizer_step(optimizer, &context));
            check_step(&made, optimizer, before);
            assert_true(step->progress >= progress);
        }
        assert_true(step->total == 0 || step->total == step->index);
        assert_int_equal(ms_optimizer_step(optimizer, &context), MS_DONE);
        ms_optimizer_free(optimizer);
        problem_release(&made);
    }
}

static bool count_down(void *user) {
    return atomic_fetch_sub((atomic_int *)user, 1) <= 0;
}

static void threads_cancellation_and_scale_change_no_step(void **state) {
    (void)state;
    ms_context context = {.threads = 1};
    atomic_int patience = 0;
    ms_context fickle = {.threads = 3, .cancelled = count_down, .user = &patience};
    for (size_t k = 0; k < MS_COUNT(kinds) * METHODS; k++) {
        problem made = problem_make(NODES, 4, kinds[k / METHODS], 6, 1);
        problem scaled = problem_make(NODES, 4, kinds[k / METHODS], 6, k % 2 ? 3e-300 : 7e290);
        ms_optimizer_options options = briefly((int)(k % METHODS));
        ms_optimizer *one = create(&made, &options);
        ms_optimizer *other = create(&scaled, &options);
        while (!ms_optimizer_state(one)->done) {
            assert_ok(ms_optimizer_step(one, &context));
            ms_status status = MS_CANCELLED;
            for (int polls = 0; status == MS_CANCELLED; polls = 4 * polls + 1) {
                patience = polls;
                status = ms_optimizer_step(other, &fickle);
            }
            assert_int_equal(status, MS_OK);
            assert_near(ms_optimizer_state(one)->score, ms_optimizer_state(other)->score, 1e-9);
        }
        assert_true(ms_optimizer_state(other)->done);
        int32_t labels[2][NODES];
        assert_ok(ms_optimizer_best(one, labels[0], NULL, &context));
        assert_ok(ms_optimizer_best(other, labels[1], NULL, &context));
        assert_memory_equal(labels[0], labels[1], sizeof labels[0]);
        ms_optimizer_free(one);
        ms_optimizer_free(other);
        problem_release(&made);
        problem_release(&scaled);
    }
}

static void no_method_ends_below_its_start(void **state) {
    (void)state;
    ms_context context = {0};
    problem made = problem_make(NODES, 6, PROBLEM_SPARSE, 7, 1);
    const int32_t poor[NODES] = {0};
    int32_t good[NODES];
    int32_t labels[NODES];
    double given = 0;
    ms_optimizer_options options = briefly(4);
    options.steps = 100;
    assert_ok(ms_optimize(made.objective, &options, good, &given, &context));
    for (int method = 0; method < METHODS; method++) {
        double score = 0;
        options = briefly(method);
        options.steps = 1;
        options.initial =
            method == 4 ? (const int32_t *[]){poor, poor, good} : (const int32_t *[]){good};
        options.initial_count = method == 4 ? 3 : 1;
        assert_ok(ms_optimize(made.objective, &options, labels, &score, &context));
        assert_true(score > given - 1e-12);
    }
    problem_release(&made);
}

static void constraints_hold_on_graphs_in_many_pieces(void **state) {
    (void)state;
    ms_context context = {0};
    int32_t pins[NODES];
    int32_t apart[NODES];
    for (int32_t i = 0; i < NODES; i++) {
        pins[i] = i % 16 == 0 ? i % 3 : -1;
        apart[i] = i;
    }
    for (size_t k = 0; k < MS_COUNT(kinds) * METHODS * 2; k++) {
        problem made = problem_make(NODES, 1.5, kinds[k / METHODS / 2], k, 1);
        ms_optimizer_options options = briefly((int)(k % METHODS));
        options.pins = pins;
        options.max_clusters = 5;
        options.min_size = ms_method_named(options.method)->honours_min_size ? 12 : 0;
        options.initial = (const int32_t *[]){apart};
        options.initial_count = (int32_t)(k % 2);
        int32_t labels[NODES];
        int32_t sizes[5] = {0};
        assert_ok(ms_optimize(made.objective, &options, labels, NULL, &context));
        for (int32_t i = 0; i < NODES; i++) {
            require(labels[i] < 5, "%s made too many clusters", options.method);
            if (labels[i] < 0)
                continue;
            sizes[labels[i]]++;
            for (int32_t j = 0; pins[i] >= 0 && j < i; j += 16)
                assert_true(labels[j] < 0 || (labels[i] == labels[j]) == (pins[i] == pins[j]));
        }
        for (int c = 0; c < 5; c++)
            assert_true(sizes[c] == 0 || sizes[c] >= options.min_size);
        problem_release(&made);
    }
}

static void check_move(const ms_step *step, double target) {
    const ms_move *move = &step->move;
    double total = 0;
    double entropy = 0;
    for (int32_t k = 0; k < move->candidate_count; k++) {
        const ms_candidate *candidate = &move->candidates[k];
        total += candidate->chance;
        entropy -= candidate->chance > 0 ? candidate->chance * log(candidate->chance) : 0;
        if (candidate->cluster == move->from)
            assert_near(candidate->gain, 0, 0);
        if (step->series[0] > 0 && candidate->chance > 1e-200 &&
            move->candidates[0].chance > 1e-200)
            assert_near(log(candidate->chance / move->candidates[0].chance) * step->series[0],
                        candidate->gain - move->candidates[0].gain, 1e-12);
    }
    assert_near(total, 1, 1e-12);
    assert_near(entropy, step->series[1], 1e-9);
    if (step->series[0] > 0)
        assert_near(entropy, target, 1e-6);
    else
        assert_true(entropy >= target);
}

static void monte_carlo_samples_at_the_target_entropy(void **state) {
    (void)state;
    ms_context context = {0};
    problem made = problem_make(NODES, 4, PROBLEM_SPARSE, 8, 1);
    for (int cool = 0; cool < 2; cool++) {
        ms_optimizer_options options = briefly(1);
        options.steps = 20000;
        options.entropy = 0.5;
        options.cool = cool;
        options.random_start = true;
        ms_optimizer *optimizer = create(&made, &options);
        const ms_step *step = ms_optimizer_state(optimizer);
        double surprise = 0; /* its mean is the entropy, if the draws follow the chances */
        double entropy = 0;
        while (!step->done) {
            double target = options.entropy * (1 - cool * step->progress);
            assert_ok(ms_optimizer_step(optimizer, &context));
            check_move(step, target);
            entropy += step->series[1];
            for (int32_t k = 0; k < step->move.candidate_count; k++)
                if (step->move.candidates[k].cluster == step->move.to)
                    surprise -= log(step->move.candidates[k].chance);
        }
        assert_near(surprise / entropy, 1, 0.06);
        ms_optimizer_free(optimizer);
    }
    problem_release(&made);
}

/* Newman (2006) gives 0.419 with fine-tuning, and Brandes et al. (2008) proved the optimum. */
static void the_karate_club_gives_the_published_scores(void **state) {
    (void)state;
    ms_context context = {0};
    reference_case karate = {.inputs = {reference_read("adj_karate.csv")}};
    ms_graph *graph = reference_graph(&karate, MS_STORAGE_BY_DENSITY);
    ms_objective_options plain = ms_objective_defaults();
    ms_objective *objective = NULL;
    assert_ok(ms_objective_create(graph, &plain, &objective, &context));
    const struct {
        const char *method;
        double score;
    } cases[] = {{"spectral", 0.418803}, {"monte-carlo", 0.419790}, {"evolve", 0.419790}};
    for (size_t k = 0; k < MS_COUNT(cases); k++) {
        ms_optimizer_options options = ms_optimizer_defaults();
        int32_t labels[34];
        double score = 0;
        options.method = cases[k].method;
        assert_ok(ms_optimize(objective, &options, labels, &score, &context));
        assert_near(score, cases[k].score, 1e-6);
    }
    ms_objective_free(objective);
    ms_graph_free(graph);
    reference_release(&karate.inputs[0]);
}

static void spectral_halves_a_graph_of_many_pieces(void **state) {
    (void)state;
    enum { PAIRS = 4096 };
    static ms_edge edges[PAIRS];
    for (int32_t k = 0; k < PAIRS; k++)
        edges[k] = (ms_edge){2 * k, 2 * k + 1, 1 + k};
    ms_context context = {0};
    ms_objective_options plain = ms_objective_defaults();
    ms_optimizer_options options = briefly(0);
    problem made = {0};
    assert_ok(ms_graph_from_edges(2 * PAIRS, edges, PAIRS, &(ms_graph_options){0}, &made.graph,
                                  &context));
    assert_ok(ms_objective_create(made.graph, &plain, &made.objective, &context));
    options.refine = false;
    ms_optimizer *optimizer = create(&made, &options);
    assert_ok(ms_optimizer_step(optimizer, &context));
    assert_near(ms_optimizer_state(optimizer)->score, 0.5, 1e-6);
    ms_optimizer_free(optimizer);
    problem_release(&made);
}

/* Paths of three with one negative edge, which the eigenvector would peel off one a step. */
static void spectral_halves_signed_pieces_too_if_they_are_very_many(void **state) {
    (void)state;
    enum { PATHS = 1000, EDGES = 2 * PATHS };
    static ms_edge edges[EDGES];
    for (int32_t k = 0; k < EDGES; k++)
        edges[k] = (ms_edge){k / 2 * 3, k / 2 * 3 + 1 + k % 2, k % 2 ? -1 : 2 + k};
    ms_context context = {0};
    ms_objective_options plain = ms_objective_defaults();
    ms_optimizer_options options = briefly(0);
    problem made = {0};
    assert_ok(ms_graph_from_edges(3 * PATHS, edges, EDGES, &(ms_graph_options){0}, &made.graph,
                                  &context));
    assert_ok(ms_objective_create(made.graph, &plain, &made.objective, &context));
    ms_optimizer *optimizer = create(&made, &options);
    assert_ok(ms_optimizer_step(optimizer, &context));
    assert_near(ms_optimizer_state(optimizer)->score, 0.5, 1e-3);
    ms_optimizer_free(optimizer);
    problem_release(&made);
}

/* A ring of n edges in k equal arcs scores 1 − k/n − 1/k, which is most at k = √n. */
static void annealing_lets_gradient_cut_a_ring_into_long_arcs(void **state) {
    (void)state;
    enum { RING = 400 };
    ms_edge edges[RING];
    for (int32_t k = 0; k < RING; k++)
        edges[k] = (ms_edge){k, (k + 1) % RING, 1};
    ms_context context = {0};
    ms_objective_options plain = ms_objective_defaults();
    problem made = {0};
    assert_ok(
        ms_graph_from_edges(RING, edges, RING, &(ms_graph_options){0}, &made.graph, &context));
    assert_ok(ms_objective_create(made.graph, &plain, &made.objective, &context));
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "gradient";
    int32_t labels[RING];
    double annealed = 0, unannealed = 0, optimum = 1 - 2 / sqrt(RING);
    assert_ok(ms_optimize(made.objective, &options, labels, &annealed, &context));
    options.anneal = false;
    assert_ok(ms_optimize(made.objective, &options, labels, &unannealed, &context));
    assert_true(annealed > 0.98 * optimum && unannealed < 0.9 * optimum);
    problem_release(&made);
}

/* Only a huge graph gets a lean objective by itself. */
static void weights_that_are_not_copied_change_no_step(void **state) {
    (void)state;
    static const unsigned dense[] = {0,
                                     PROBLEM_SIGNED,
                                     PROBLEM_SIGNED | PROBLEM_LOOPS | PROBLEM_GOMEZ,
                                     PROBLEM_SIGNED | PROBLEM_POTTS,
                                     PROBLEM_SIGNED | PROBLEM_DIRECTED,
                                     PROBLEM_LOOPS};
    ms_context context = {0};
    int32_t pins[NODES];
    for (int32_t i = 0; i < NODES; i++)
        pins[i] = i % 40 == 0 ? i : -1;
    for (size_t k = 0; k < MS_COUNT(dense) * METHODS; k++) {
        /* The last has many isolated nodes, and constraints. */
        bool last = k / METHODS + 1 == MS_COUNT(dense);
        problem made = problem_make(NODES, last ? 2 : 30, dense[k / METHODS], 9, 1), lean = made;
        assert_ok(ms_objective_create_lean(made.graph, &made.options, &lean.objective, &context));
        ms_optimizer_options options = briefly((int)(k % METHODS));
        options.pins = last ? pins : NULL;
        options.min_size = last && ms_method_named(options.method)->honours_min_size ? 20 : 0;
        ms_optimizer *one = create(&made, &options);
        ms_optimizer *other = create(&lean, &options);
        while (ms_optimizer_step(one, &context) == MS_OK) {
            assert_ok(ms_optimizer_step(other, &context));
            assert_near(ms_optimizer_state(one)->score, ms_optimizer_state(other)->score, 1e-9);
            assert_memory_equal(ms_optimizer_labels(one), ms_optimizer_labels(other), sizeof pins);
        }
        ms_optimizer_free(one);
        ms_optimizer_free(other);
        ms_objective_free(lean.objective);
        problem_release(&made);
    }
}

static void the_smallest_graphs_work(void **state) {
    (void)state;
    ms_context context = {0};
    const double weights[][4] = {{0, 1, 1, 0}, {0, -1, -1, 0}, {1, 0, 0, 0}, {1, 0, 0, 1}};
    const double optima[] = {0, 0.5, 0, 0.5};
    for (size_t k = 0; k < MS_COUNT(optima) * METHODS; k++) {
        ms_graph *graph = NULL;
        ms_objective *objective = NULL;
        ms_objective_options plain = ms_objective_defaults();
        ms_optimizer_options options = briefly((int)(k % METHODS));
        int32_t labels[2];
        double score = 0;
        assert_ok(ms_graph_from_matrix(
            2, weights[k / METHODS], &(ms_graph_options){.keep_diagonal = true}, &graph, &context));
        assert_ok(ms_objective_create(graph, &plain, &objective, &context));
        assert_ok(ms_optimize(objective, &options, labels, &score, &context));
        assert_near(score, optima[k / METHODS], 1e-15);
        ms_objective_free(objective);
        ms_graph_free(graph);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_tells_the_truth),
        cmocka_unit_test(threads_cancellation_and_scale_change_no_step),
        cmocka_unit_test(no_method_ends_below_its_start),
        cmocka_unit_test(constraints_hold_on_graphs_in_many_pieces),
        cmocka_unit_test(monte_carlo_samples_at_the_target_entropy),
        cmocka_unit_test(the_karate_club_gives_the_published_scores),
        cmocka_unit_test(spectral_halves_a_graph_of_many_pieces),
        cmocka_unit_test(spectral_halves_signed_pieces_too_if_they_are_very_many),
        cmocka_unit_test(annealing_lets_gradient_cut_a_ring_into_long_arcs),
        cmocka_unit_test(weights_that_are_not_copied_change_no_step),
        cmocka_unit_test(the_smallest_graphs_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
