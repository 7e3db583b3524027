/* Graphs large enough for leiden to share its phases among threads, and for evolve to stop early.
 */
#include <stdatomic.h>

#include "base/union_find.h"
#include "optimize/multilevel/quotient.h"
#include "support/problem.h"

/* Node i belongs to planted cluster i % CLUSTERS. */
enum { NODES = 36000, CLUSTERS = 60, EDGES = 12 * NODES, HUB_EDGES = 20000 };
enum { CLIQUE_COUNT = NODES / 25 };

typedef enum variety {
    PLAIN,       /* so sparse that single nodes only pair off */
    LATTICE,     /* neighbours have near numbers, so batches are full of them */
    UNTIDY,      /* weights, loops, isolated nodes and a hub */
    DIRECTED,    /* two masses */
    SIGNED,      /* non-neighbours attract */
    CONSTRAINED, /* pins, few clusters and a least size */
    CLIQUES,     /* of every pair of nodes that differ by a multiple of CLIQUE_COUNT */
    VARIETIES
} variety;

/* The thread sanitizer is twenty times slower, and one variety takes every threaded path. */
#ifdef __SANITIZE_THREAD__
static const bool brief = true;
#else
static const bool brief = false;
#endif

static ms_edge edges[EDGES];

static ms_edge draw_edge(variety kind, int32_t k, ms_random *random) {
    int32_t from = k % NODES;
    bool inside = ms_random_unit(random) < 0.7;
    int32_t to = ms_random_below(random, NODES);
    if (inside)
        to += from % CLUSTERS - to % CLUSTERS;
    if (kind == LATTICE)
        return (ms_edge){from, (from + 1 + k / NODES) % NODES, 1};
    if (kind == CLIQUES)
        return (ms_edge){from, (from + (1 + k / NODES) * CLIQUE_COUNT) % NODES, 1};
    if (kind == UNTIDY) /* the last nodes are left out */
        return (ms_edge){k < HUB_EDGES ? 0 : from % (NODES - CLUSTERS),
                         k < HUB_EDGES ? k : to % (NODES - CLUSTERS), 0.1 + ms_random_unit(random)};
    return (ms_edge){from, to, kind == SIGNED && !inside ? -1 : 1};
}

static problem make_large(variety kind) {
    ms_context context = {0};
    problem made = {.nodes = NODES, .options = ms_objective_defaults()};
    ms_random random = ms_random_seeded(7, kind);
    for (int32_t k = 0; k < EDGES; k++)
        edges[k] = draw_edge(kind, k, &random);
    ms_graph_options options = {.directed = kind == DIRECTED, .keep_diagonal = kind == UNTIDY};
    assert_ok(ms_graph_from_edges(NODES, edges, EDGES, &options, &made.graph, &context));
    assert_ok(ms_objective_create(made.graph, &made.options, &made.objective, &context));
    const ms_matrix *weights = &made.objective->weights;
    assert_true(weights->start[NODES] + (size_t)MS_NODE_WORK * (NODES - CLUSTERS) > MS_LARGE_WORK);
    return made;
}

static ms_optimizer_options options_for(variety kind) {
    static int32_t pins[NODES];
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "leiden";
    if (kind != CONSTRAINED)
        return options;
    for (int32_t i = 0; i < NODES; i++)
        pins[i] = i < 6 ? i % 3 : -1;
    options.pins = pins;
    options.max_clusters = CLUSTERS / 2;
    options.min_size = 5;
    return options;
}

static bool count_down(void *user) {
    return atomic_fetch_sub((atomic_int *)user, 1) <= 0;
}

/* Cancels the step ever later, until it gets through. */
static void step_with_interruptions(ms_optimizer *optimizer, int threads) {
    atomic_int patience = 0;
    ms_context fickle = {.threads = threads, .cancelled = count_down, .user = &patience};
    ms_status status = MS_CANCELLED;
    for (int polls = 3; status == MS_CANCELLED; polls *= 6) {
        patience = polls;
        status = ms_optimizer_step(optimizer, &fickle);
    }
    assert_int_equal(status, MS_OK);
}

static int32_t count_parts(const int32_t *labels) {
    static uint32_t parents[NODES];
    ms_sets_init(parents, NODES);
    int32_t parts = 0;
    for (int32_t i = 0; i < NODES; i++)
        parts += labels[i] >= 0;
    for (const ms_edge *edge = edges; edge < edges + EDGES; edge++)
        if (labels[edge->from] == labels[edge->to])
            parts -= ms_sets_join(parents, (uint32_t)edge->from, (uint32_t)edge->to);
    return parts;
}

static void check_result(const problem *made, variety kind, const ms_optimizer *optimizer) {
    ms_context context = {0};
    static int32_t labels[NODES], planted[NODES];
    double score = NAN, planted_score = NAN;
    assert_ok(ms_optimizer_best(optimizer, labels, &score, &context));
    int32_t clusters = 0;
    for (int32_t i = 0; i < NODES; i++) {
        clusters = MS_MAX(clusters, labels[i] + 1);
        planted[i] = kind == LATTICE ? i / (NODES / CLUSTERS)
                                     : i % (kind == CLIQUES ? CLIQUE_COUNT : CLUSTERS);
    }
    if (kind == CONSTRAINED) {
        assert_in_range(clusters, 3, CLUSTERS / 2);
        for (int32_t i = 0; i < 3; i++)
            assert_true(labels[i] == labels[i + 3] && labels[i] != labels[i + 1]);
        return;
    }
    assert_ok(ms_score(made->objective, planted, &planted_score, &context));
    require(score > planted_score - 2e-3, "variety %d: %g, against %g", kind, score, planted_score);
    if (kind != SIGNED)
        assert_int_equal(count_parts(labels), clusters);
}

/* The running score is the sum of the moves' gains, so it is right only if each was priced with the
 * moves of its batch before it. */
static void threads_and_cancellations_change_no_step(void **state) {
    (void)state;
    ms_context context = {.threads = 1};
    for (variety kind = PLAIN; kind < VARIETIES; kind++) {
        if (brief && kind != UNTIDY)
            continue;
        problem made = make_large(kind);
        ms_optimizer_options options = options_for(kind);
        ms_optimizer *alone = NULL, *shared = NULL;
        assert_ok(ms_optimizer_create(made.objective, &options, &alone, &context));
        assert_ok(
            ms_optimizer_create(made.objective, &options, &shared, &(ms_context){.threads = 3}));
        const ms_step *step = ms_optimizer_state(alone);
        while (!step->done) {
            double before = step->score, score = NAN;
            assert_ok(ms_optimizer_step(alone, &context));
            step_with_interruptions(shared, 2 + (int)((step->index + kind) % 4));
            assert_true(memcmp(ms_optimizer_labels(alone), ms_optimizer_labels(shared),
                               NODES * sizeof(int32_t)) == 0);
            assert_near(ms_optimizer_state(shared)->score, step->score, 0);
            if (!step->changed)
                continue;
            assert_ok(ms_score(made.objective, ms_optimizer_labels(alone), &score, &context));
            assert_near(step->score, score, 1e-7);
            assert_true(kind == CONSTRAINED || step->score >= before);
        }
        assert_true(ms_optimizer_state(shared)->done);
        check_result(&made, kind, shared);
        ms_optimizer_free(alone);
        ms_optimizer_free(shared);
        problem_release(&made);
    }
}

/* Returns whether it ends by itself within so many steps. */
static bool evolve_briefly(variety kind, int threads, int32_t *labels) {
    enum { STEPS = 9 };
    ms_context context = {.threads = threads};
    problem made = make_large(kind);
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "evolve";
    ms_optimizer *optimizer = NULL;
    assert_ok(ms_optimizer_create(made.objective, &options, &optimizer, &context));
    const ms_step *step = ms_optimizer_state(optimizer);
    while (!step->done && step->index < STEPS)
        assert_ok(ms_optimizer_step(optimizer, &context));
    bool done = step->done;
    assert_ok(ms_optimizer_best(optimizer, labels, NULL, &context));
    ms_optimizer_free(optimizer);
    problem_release(&made);
    return done;
}

static void evolve_stops_early_only_if_all_founders_agree(void **state) {
    (void)state;
    static int32_t labels[NODES], again[NODES];
    if (brief)
        skip();
    assert_true(evolve_briefly(CLIQUES, 2, labels));
    for (int32_t i = 0; i < NODES; i++)
        assert_int_equal(labels[i], i % CLIQUE_COUNT);
    /* A ring can be cut anywhere. */
    assert_false(evolve_briefly(LATTICE, 1, labels));
    assert_false(evolve_briefly(LATTICE, 3, again));
    assert_true(memcmp(labels, again, sizeof labels) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_cancellations_change_no_step),
        cmocka_unit_test(evolve_stops_early_only_if_all_founders_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
