/* What a result is promised to be, however the run ends: feasible, connected, and in time. */
#include <stdatomic.h>

#include "base/numeric.h"
#include "optimize/evolve/offspring.h"
#include "optimize/optimizer.h"
#include "support/problem.h"

enum { NODES = 60, METHODS = 5, LEIDEN = 3, EVOLVE = 4 };
enum { PINS = 1, FEW = 2, LARGE = 4, GIVEN = 8, RESTARTS = 16, VARIANTS = 32 };

/* Options, with the arrays that they point to. */
typedef struct setting {
    ms_optimizer_options options;
    int32_t pins[NODES], given[NODES];
    const int32_t *initial;
} setting;

static void choose(setting *made, int method, unsigned variant, uint64_t seed) {
    ms_random random = ms_random_seeded(seed, variant);
    for (int32_t i = 0; i < NODES; i++) {
        made->pins[i] = i % 9 == 0 ? i % 2 : -1;
        made->given[i] = ms_random_below(&random, 4);
    }
    made->initial = made->given;
    ms_optimizer_options *options = &made->options;
    *options = ms_optimizer_defaults();
    options->method = ms_method_at(method)->name;
    options->seed = seed;
    options->starts = 2;
    options->pins = variant & PINS ? made->pins : NULL;
    options->max_clusters = variant & FEW ? 6 : 0;
    options->min_size = variant & LARGE && method >= LEIDEN ? 3 : 0;
    options->initial = &made->initial;
    options->initial_count = (variant & GIVEN) != 0;
    options->restarts = variant & RESTARTS ? 2 : 1;
}

static double optimize(const problem *made, const ms_optimizer_options *options) {
    ms_context context = {.threads = 1};
    int32_t labels[NODES];
    double score = NAN;
    assert_ok(ms_optimize(made->objective, options, labels, &score, &context));
    return score;
}

/* Names each node's part by its first node. Pins count as edges. */
static void find_parts(const problem *made, const int32_t *pins, const int32_t *labels,
                       int32_t *part) {
    for (int32_t i = 0; i < NODES; i++)
        part[i] = i;
    for (bool spread = true; spread;) {
        spread = false;
        for (int32_t k = 0; k < NODES * NODES; k++) {
            int32_t i = k / NODES;
            int32_t j = k % NODES;
            bool tied = made->weights[k] != 0 || (pins && pins[i] >= 0 && pins[i] == pins[j]);
            if (tied && labels[i] == labels[j] && part[i] != part[j]) {
                part[i] = part[j] = MS_MIN(part[i], part[j]);
                spread = true;
            }
        }
    }
}

/* The best partition meets the constraints, and no part of a cluster could leave it. */
static void check_best(const problem *made, const ms_optimizer_options *options,
                       const ms_optimizer *optimizer) {
    ms_context context = {0};
    const int32_t *pins = options->pins;
    int32_t labels[NODES], part[NODES], size[NODES] = {0}, part_size[NODES] = {0};
    int32_t clusters = 0;
    double score = NAN;
    assert_ok(ms_optimizer_best(optimizer, labels, &score, &context));
    const ms_step *step = ms_optimizer_state(optimizer);
    assert_true(score > step->best - 1e-6);
    if (step->done)
        assert_near(step->best, score, 1e-6);
    find_parts(made, pins, labels, part);
    for (int32_t i = 0; i < NODES; i++) {
        assert_int_equal(labels[i] < 0, ms_graph_is_isolated(made->graph, i));
        if (labels[i] < 0)
            continue;
        clusters += size[labels[i]]++ == 0;
        part_size[part[i]]++;
        for (int32_t j = 0; pins && pins[i] >= 0 && j < i; j++)
            if (pins[j] >= 0 && labels[j] >= 0)
                assert_int_equal(labels[i] == labels[j], pins[i] == pins[j]);
    }
    int32_t most = options->max_clusters ? options->max_clusters : NODES;
    int32_t least = MS_MAX(options->min_size, 1);
    assert_true(clusters <= most);
    for (int32_t i = 0; i < NODES; i++) {
        if (labels[i] < 0)
            continue;
        int32_t own = part_size[part[i]];
        assert_true(size[labels[i]] >= least);
        require(made->kind & PROBLEM_SIGNED || clusters == most || own < least ||
                    size[labels[i]] - own < least,
                "%s left node %d in a disconnected cluster", options->method, i);
    }
}

static unsigned any_kind(uint64_t seed) {
    return (unsigned)(ms_mix(seed + 1) % PROBLEM_KINDS);
}

static void clusters_are_connected_whenever_a_run_stops(void **state) {
    (void)state;
    ms_context context = {.threads = 1};
    for (unsigned k = 0; k < METHODS * VARIANTS * 2; k++) {
        problem made = problem_make(NODES, 2, any_kind(k) & ~(unsigned)PROBLEM_SIGNED, k, 1);
        setting chosen;
        choose(&chosen, (int)(k % METHODS), k / METHODS % VARIANTS, k);
        chosen.options.steps = 1 + k % 23;
        chosen.options.random_start = k % 3 == 0;
        ms_optimizer *optimizer = NULL;
        assert_ok(ms_optimizer_create(made.objective, &chosen.options, &optimizer, &context));
        const ms_step *step = ms_optimizer_state(optimizer);
        while (!step->done) {
            assert_ok(ms_optimizer_step(optimizer, &context));
            if (step->best > -INFINITY)
                check_best(&made, &chosen.options, optimizer);
        }
        ms_optimizer_free(optimizer);
        problem_release(&made);
    }
}

static void evolve_is_never_below_leiden(void **state) {
    (void)state;
    for (unsigned k = 0; k < VARIANTS * 12; k++) {
        problem made = problem_make(NODES, k % 3 ? 5 : 40, any_kind(k), k, 1);
        setting leiden, evolve;
        choose(&leiden, LEIDEN, k % VARIANTS, k);
        choose(&evolve, EVOLVE, k % VARIANTS, k);
        /* So few steps leave evolve no other way to catch up. */
        evolve.options.steps = 1 + k % 5;
        double score = optimize(&made, &evolve.options);
        require(score > optimize(&made, &leiden.options) - 1e-12, "case %u", k);
        leiden.options.initial_count = 0;
        require(score > optimize(&made, &leiden.options) - 1e-12, "case %u, from nothing", k);
        problem_release(&made);
    }
}

/* The run without the start is not merely matched, but contained. */
static void a_start_never_harms_evolve(void **state) {
    (void)state;
    ms_context context = {.threads = 1};
    for (unsigned k = 0; k < 4; k++) {
        problem made = problem_make(NODES, 3, any_kind(k), k, 1);
        setting chosen;
        ms_optimizer *runs[2];
        for (int given = 0; given < 2; given++) {
            choose(&chosen, EVOLVE, k | (given ? GIVEN : 0), k);
            assert_ok(ms_optimizer_create(made.objective, &chosen.options, &runs[given], &context));
        }
        const ms_step *without = ms_optimizer_state(runs[0]);
        const ms_step *with = ms_optimizer_state(runs[1]);
        while (!without->done) {
            assert_ok(ms_optimizer_step(runs[0], &context));
            assert_ok(ms_optimizer_step(runs[1], &context));
            assert_near(with->score, without->score, 0);
        }
        assert_false(with->done);
        assert_ok(ms_optimizer_run(runs[1], &context));
        assert_true(with->best > without->best - 1e-12);
        ms_optimizer_free(runs[0]);
        ms_optimizer_free(runs[1]);
        problem_release(&made);
    }
}

static void evolve_stays_near_the_resolution_of_faint_clusters(void **state) {
    (void)state;
    enum { SIZE = 1000, PLANTED = 4 };
    static double weights[SIZE * SIZE];
    int32_t labels[SIZE];
    for (int32_t k = 0; k < SIZE * SIZE; k++) {
        labels[k / SIZE] = k / SIZE % PLANTED;
        weights[k] = k / SIZE % PLANTED == k % PLANTED ? 1.5 : 1;
    }
    ms_context context = {0};
    problem made = {.options = ms_objective_defaults()};
    assert_ok(ms_graph_from_matrix(SIZE, weights, &(ms_graph_options){0}, &made.graph, &context));
    assert_ok(ms_objective_create(made.graph, &made.options, &made.objective, &context));
    ms_search search = {.objective = made.objective, .options.max_clusters = SIZE, .live = SIZE};
    ms_quotient quotient = {0};
    ms_breeder breeder;
    ms_member planted = {.labels = labels};
    assert_ok(ms_quotient_from_search(&quotient, &search, &context));
    assert_ok(ms_breeder_init(&breeder, &quotient, &context));
    ms_breeder_assess(&breeder, &planted);
    double share_within = 249 * 1.5 / (249 * 1.5 + 750);
    assert_near(ms_breeder_spread(&breeder, &planted), log2(share_within * PLANTED), 1e-6);
    ms_breeder_release(&breeder);
    ms_quotient_release(&quotient);
    problem_release(&made);
}

/* Each reading takes a tick, which is too short to count as a pause. At the reading numbered
 * `jump_at`, an hour passes. */
static const double TICK = 1e-5, HOUR = 3600;
static atomic_long readings;
static long jump_at;

static double fake_clock(void) {
    long reading = ++readings;
    return TICK * (double)reading + (reading >= jump_at ? HOUR : 0);
}

static ms_optimizer *create_timed(const ms_objective *objective,
                                  const ms_optimizer_options *options, long jump) {
    ms_context context = {.threads = 1};
    ms_optimizer *optimizer = NULL;
    readings = 0;
    jump_at = jump;
    assert_ok(ms_optimizer_create_on_clock(objective, options, fake_clock, &optimizer, &context));
    assert_true(!context.cancelled && !context.progress && !context.user);
    return optimizer;
}

/* Steps until the hour has passed, and returns whether the run was then still at work. */
static bool step_past_the_jump(ms_optimizer *optimizer) {
    ms_context context = {.threads = 1};
    const ms_step *step = ms_optimizer_state(optimizer);
    while (!step->done && (readings < jump_at || step->index == 0)) {
        /* A step's first reading ends a pause, so the hour must not pass there. */
        jump_at += jump_at == readings + 1;
        assert_ok(ms_optimizer_step(optimizer, &context));
    }
    return readings >= jump_at;
}

static void time_can_run_out_at_any_moment(void **state) {
    (void)state;
    ms_context context = {.threads = 1};
    for (unsigned k = 0; k < METHODS * VARIANTS; k++) {
        problem made = problem_make(NODES, 3, any_kind(k), k, 1);
        setting chosen;
        choose(&chosen, (int)(k % METHODS), k / METHODS, k);
        chosen.options.seconds = 60;
        double given = -INFINITY;
        if (k / METHODS == GIVEN)
            assert_ok(ms_score(made.objective, chosen.given, &given, &context));
        for (long jump = 3; jump < 400; jump += 1 + jump / 4) {
            ms_optimizer *optimizer = create_timed(made.objective, &chosen.options, jump);
            step_past_the_jump(optimizer);
            const ms_step *step = ms_optimizer_state(optimizer);
            if (!step->done) /* A start that has just begun takes one step to end. */
                assert_ok(ms_optimizer_step(optimizer, &context));
            assert_true(step->done && step->best > given - 1e-6);
            assert_true(readings <= jump_at + 6);
            check_best(&made, &chosen.options, optimizer);
            int32_t columns = 0;
            const double *memberships = ms_optimizer_memberships(optimizer, &columns);
            double total = 0;
            for (int32_t cell = 0; cell < NODES * columns; cell++)
                total += memberships[cell];
            if (memberships)
                assert_near(total, NODES - ms_graph_describe(made.graph)->isolated, 1e-9);
            ms_optimizer_free(optimizer);
        }
        problem_release(&made);
    }
}

static void pauses_between_steps_take_no_time(void **state) {
    (void)state;
    ms_context context = {.threads = 1};
    problem made = problem_make(NODES, 3, PROBLEM_SPARSE, 1, 1);
    setting chosen;
    choose(&chosen, 1, 0, 1);
    chosen.options.seconds = 1000 * TICK;
    ms_optimizer *optimizer = create_timed(made.objective, &chosen.options, INT32_MAX);
    for (int steps = 0; steps < 20; steps++) {
        readings += 100000;
        assert_ok(ms_optimizer_step(optimizer, &context));
    }
    long resumed = readings;
    assert_ok(ms_optimizer_run(optimizer, &context));
    assert_in_range(readings - resumed, 800, 1000);
    ms_optimizer_free(optimizer);
    problem_release(&made);
}

/* Cliques of 8 in a ring, with the nodes of each spread far apart. */
enum { CLIQUE = 8, CLIQUES = 3000, RING = CLIQUE * CLIQUES };

static problem make_ring(double resolution) {
    static ms_edge edges[CLIQUES * (CLIQUE * (CLIQUE - 1) / 2 + 1)];
    ms_edge *next = edges;
    for (int32_t c = 0; c < CLIQUES; c++) {
        *next++ = (ms_edge){c, (c + 1) % CLIQUES + CLIQUES, 1};
        for (int32_t i = 0; i < CLIQUE; i++)
            for (int32_t j = 0; j < i; j++)
                *next++ = (ms_edge){c + i * CLIQUES, c + j * CLIQUES, 1};
    }
    ms_context context = {0};
    problem made = {.options = {.resolution = resolution}};
    assert_ok(ms_graph_from_edges(RING, edges, MS_COUNT(edges), &(ms_graph_options){0}, &made.graph,
                                  &context));
    assert_ok(ms_objective_create(made.graph, &made.options, &made.objective, &context));
    return made;
}

static void set_up_and_long_steps_are_cut_short(void **state) {
    (void)state;
    problem made = make_ring(1);
    for (int method = 0; method < METHODS; method++) {
        ms_optimizer_options options = ms_optimizer_defaults();
        options.method = ms_method_at(method)->name;
        options.seconds = 60;
        /* The first falls in the set-up of those that have one, and the second in leiden's moves.
         */
        for (long jump = 10; jump <= 40; jump += 30) {
            ms_optimizer *optimizer = create_timed(made.objective, &options, jump);
            assert_true(step_past_the_jump(optimizer));
            const ms_step *step = ms_optimizer_state(optimizer);
            assert_true(step->done && step->index == 1);
            assert_string_equal(step->action, "out of time");
            assert_true(step->best > (method >= LEIDEN && jump == 40 ? 0.1 : -0.01));
            ms_optimizer_free(optimizer);
        }
    }
    problem_release(&made);
}

static bool count_down(void *user) {
    return (*(int *)user)-- <= 0;
}

/* So many nodes have their queue sorted between rounds, and every phase can be cancelled. At this
 * resolution no two cliques gain by joining. */
static void leiden_finds_every_clique_of_a_large_ring(void **state) {
    (void)state;
    static int32_t labels[RING], scattered[RING];
    problem made = make_ring(100);
    ms_random random = ms_random_seeded(1, 0);
    for (int32_t i = 0; i < RING; i++)
        scattered[i] = ms_random_below(&random, RING / 2);
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "leiden";
    options.initial = (const int32_t *[]){scattered};
    options.initial_count = 1;
    int patience = 0;
    ms_context context = {0};
    ms_context fickle = {.cancelled = count_down, .user = &patience};
    ms_optimizer *steady = NULL;
    ms_optimizer *interrupted = NULL;
    assert_ok(ms_optimizer_create(made.objective, &options, &steady, &context));
    assert_ok(ms_optimizer_create(made.objective, &options, &interrupted, &context));
    while (!ms_optimizer_state(steady)->done) {
        assert_ok(ms_optimizer_step(steady, &context));
        ms_status status = MS_CANCELLED;
        for (int polls = 1; status == MS_CANCELLED; polls *= 3) {
            patience = polls;
            status = ms_optimizer_step(interrupted, &fickle);
        }
        assert_int_equal(status, MS_OK);
        assert_memory_equal(ms_optimizer_labels(steady), ms_optimizer_labels(interrupted),
                            sizeof labels);
    }
    assert_ok(ms_optimizer_best(steady, labels, NULL, &context));
    for (int32_t i = 0; i < RING; i++)
        assert_int_equal(labels[i], i % CLIQUES);
    ms_optimizer_free(steady);
    ms_optimizer_free(interrupted);
    problem_release(&made);
}

/* Its first split is among its longest steps, although it settles no node. */
static void spectral_reports_the_progress_of_its_first_split(void **state) {
    (void)state;
    ms_context context = {0};
    problem made = make_ring(1);
    for (int method = 0; method < 2; method++) {
        ms_optimizer_options options = ms_optimizer_defaults();
        options.method = ms_method_at(method)->name;
        ms_optimizer *optimizer = NULL;
        assert_ok(ms_optimizer_create(made.objective, &options, &optimizer, &context));
        assert_ok(ms_optimizer_step(optimizer, &context));
        assert_in_range((int)(100 * ms_optimizer_state(optimizer)->progress), 1, 20);
        ms_optimizer_free(optimizer);
    }
    problem_release(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clusters_are_connected_whenever_a_run_stops),
        cmocka_unit_test(evolve_is_never_below_leiden),
        cmocka_unit_test(a_start_never_harms_evolve),
        cmocka_unit_test(evolve_stays_near_the_resolution_of_faint_clusters),
        cmocka_unit_test(time_can_run_out_at_any_moment),
        cmocka_unit_test(pauses_between_steps_take_no_time),
        cmocka_unit_test(set_up_and_long_steps_are_cut_short),
        cmocka_unit_test(leiden_finds_every_clique_of_a_large_ring),
        cmocka_unit_test(spectral_reports_the_progress_of_its_first_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
