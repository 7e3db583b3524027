/* Among many clusters monte-carlo looks at few. Here its steps and its draws are held against every
 * cluster's chance, enumerated from the whole matrix of the papers' formulas. */
#include "base/numeric.h"
#include "optimize/methods/shortlist.h"
#include "support/layered.h"

enum { NODES = 330, LAYERS = 3 };

typedef struct subject {
    const ms_objective *objective;
    const double *matrix;
} subject;

/* What is open to one node, by label. The new cluster is the last of `open`. */
typedef struct enumeration {
    int32_t count, open[NODES + 1];
    double gain[NODES + 1], chance[NODES + 1];
    double top, temperature, entropy;
} enumeration;

enum { NEW = NODES };

static double set_chances(enumeration *all, double temperature) {
    const double tie = 1e-14;
    double total = 0, mean = 0;
    for (const int32_t *c = all->open; c < all->open + all->count; c++) {
        double gap = all->top - all->gain[*c];
        double depth = gap < tie ? 0 : fmin(gap / temperature, 600);
        total += all->chance[*c] = exp(-depth);
        mean += all->chance[*c] * depth;
    }
    for (const int32_t *c = all->open; c < all->open + all->count; c++)
        all->chance[*c] /= total;
    all->temperature = temperature;
    return all->entropy = log(total) + mean / total;
}

/* By bisection. */
static void solve(enumeration *all, double target) {
    if (set_chances(all, 0) >= target || set_chances(all, INFINITY) <= target)
        return;
    double low = -40, high = 10;
    while (high - low > 1e-9) {
        double middle = (low + high) / 2;
        *(set_chances(all, exp(middle)) > target ? &high : &low) = middle;
    }
}

static void enumerate(subject given, const int32_t *labels, int32_t node, int32_t most_clusters,
                      double target, enumeration *all) {
    int32_t nodes = given.objective->nodes, sizes[NODES] = {0};
    *all = (enumeration){0};
    for (int32_t j = 0; j < nodes; j++) {
        if (labels[j] < 0)
            continue;
        if (sizes[labels[j]]++ == 0)
            all->open[all->count++] = labels[j];
        if (j != node)
            all->gain[labels[j]] += given.matrix[node * nodes + j] + given.matrix[j * nodes + node];
    }
    if (sizes[labels[node]] > 1 && all->count < most_clusters)
        all->open[all->count++] = NEW;
    double staying = all->gain[labels[node]];
    for (const int32_t *c = all->open; c < all->open + all->count; c++) {
        all->gain[*c] -= staying;
        all->top = fmax(all->top, all->gain[*c]);
    }
    solve(all, target);
}

static int32_t label_of(const ms_move *move, int32_t cluster) {
    bool is_new =
        move->offered_new && cluster == move->candidates[move->candidate_count - 1].cluster;
    return is_new ? NEW : cluster;
}

static void check_move(const ms_step *step, const enumeration *all) {
    const ms_move *move = &step->move;
    assert_near(step->series[1], all->entropy, 1e-7);
    if (all->temperature > 0 && all->temperature < INFINITY)
        assert_near(step->series[0] / all->temperature, 1, 1e-6);
    else
        assert_true(step->series[0] == all->temperature);
    assert_int_equal(move->candidate_count + move->unlisted, all->count);
    double listed = 0;
    int drawn = 0;
    for (int32_t k = 0; k < move->candidate_count; k++) {
        int32_t label = label_of(move, move->candidates[k].cluster);
        assert_near(move->candidates[k].gain, all->gain[label], 1e-14);
        assert_near(move->candidates[k].chance, all->chance[label], 1e-7);
        listed += all->chance[label];
        drawn += move->candidates[k].cluster == move->to && move->candidates[k].chance > 0;
    }
    assert_int_equal(drawn, 1);
    assert_near(move->unlisted_chance, 1 - listed, 1e-7);
}

/* Mostly pairs, with a few clusters that are far heavier. */
static void label_unevenly(const ms_objective *objective, int32_t *labels) {
    for (int32_t i = 0; i < objective->nodes; i++)
        labels[i] = !objective->graph->live[i] ? -1 : i % 8 == 0 ? i % 3 : 3 + i * 2 / 3;
}

/* Each variant has its own target, and every other one has pins and a limit that binds. */
static void check_run(subject given, int variant) {
    enum { STEPS = 60 };
    static const double targets[] = {0.15, 1.5, 0.01, 4, 0, 0.15, 9};
    ms_context context = {0};
    int32_t nodes = given.objective->nodes, labels[NODES] = {0}, pins[NODES] = {0}, clusters = 0;
    label_unevenly(given.objective, labels);
    assert_ok(ms_labels_renumber(labels, nodes, NULL, &clusters, &context));
    for (int32_t i = 0; i < nodes; i++)
        pins[i] = i % 8 == 0 ? labels[i] : -1;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "monte-carlo";
    options.seed = (uint64_t)variant;
    options.entropy = targets[(size_t)variant % MS_COUNT(targets)];
    options.initial = (const int32_t *[]){labels};
    options.initial_count = 1;
    options.pins = variant % 2 ? pins : NULL;
    options.max_clusters = variant % 2 ? clusters : nodes;
    ms_optimizer *optimizer = NULL;
    assert_ok(ms_optimizer_create(given.objective, &options, &optimizer, &context));
    const ms_step *step = ms_optimizer_state(optimizer);
    int shortened = 0;
    for (int k = 0; k < STEPS; k++) {
        double score = step->score, best = step->best;
        enumeration all;
        memcpy(labels, ms_optimizer_labels(optimizer), (size_t)nodes * sizeof *labels);
        assert_ok(ms_optimizer_step(optimizer, &context));
        enumerate(given, labels, step->move.node, options.max_clusters, options.entropy, &all);
        check_move(step, &all);
        assert_true(!options.pins || pins[step->move.node] < 0);
        assert_near(step->score, score + all.gain[label_of(&step->move, step->move.to)], 1e-13);
        assert_near(step->best, fmax(best, score + all.top), 1e-12);
        shortened += step->move.unlisted > 0;
    }
    assert_true(shortened > STEPS / 2);
    double best = 0;
    assert_ok(ms_optimizer_best(optimizer, labels, &best, &context));
    assert_true(best > step->best - 1e-12);
    if (given.objective->graph->info.is_signed)
        assert_near(best, step->best, 1e-12);
    ms_optimizer_free(optimizer);
}

/* A low resolution puts unlike clusters in one bundle, and a high one leaves nodes best alone. */
static problem problem_at(unsigned kind, double resolution) {
    ms_context context = {0};
    problem made = problem_make(NODES, 2.5, kind | PROBLEM_SPARSE, 3, 1);
    made.options.resolution = resolution;
    ms_objective_free(made.objective);
    assert_ok(ms_objective_create(made.graph, &made.options, &made.objective, &context));
    return made;
}

static const unsigned kinds[] = {0,
                                 PROBLEM_LOOPS,
                                 PROBLEM_DIRECTED,
                                 PROBLEM_BIPARTITE,
                                 PROBLEM_POTTS,
                                 PROBLEM_SIGNED,
                                 PROBLEM_SIGNED | PROBLEM_POTTS,
                                 PROBLEM_SIGNED | PROBLEM_BIPARTITE | PROBLEM_GOMEZ,
                                 PROBLEM_SIGNED | PROBLEM_DIRECTED};

static void each_step_has_the_enumerated_chances(void **state) {
    (void)state;
    static const double resolutions[] = {0, 0.03, 1, 200};
    for (size_t k = 0; k < MS_COUNT(kinds) * MS_COUNT(resolutions); k++) {
        problem made = problem_at(kinds[k % MS_COUNT(kinds)], resolutions[k / MS_COUNT(kinds)]);
        double *matrix = problem_matrix(&made);
        check_run((subject){made.objective, matrix}, (int)k);
        free(matrix);
        problem_release(&made);
    }
}

static void so_has_each_step_over_layers(void **state) {
    (void)state;
    for (size_t k = 0; k < 2 * MS_COUNT(kinds); k++) {
        unsigned kind = kinds[k / 2] | (k % 3 ? PROBLEM_SPARSE : 0);
        layered made = layered_make(NODES / LAYERS, LAYERS, 3, kind,
                                    k % 2 ? MS_LAYERS_ORDERED : MS_LAYERS_UNORDERED, 0.7, k);
        check_run((subject){made.objective, made.matrix}, (int)k);
        layered_release(&made);
    }
}

/* By Pearson's chi-square, with the rare clusters taken together. */
static void check_draws(subject given, int32_t node, double target, int draws) {
    ms_context context = {0};
    ms_pool pool = {0};
    ms_partition partition;
    ms_shortlist shortlist;
    int32_t labels[NODES] = {0};
    label_unevenly(given.objective, labels);
    while (labels[node] < 0)
        node++;
    assert_ok(ms_partition_init(&partition, given.objective, labels, &context));
    ms_shortlist_init(&shortlist, given.objective, &partition, &pool);
    assert_false(pool.failed);
    ms_nearby_load(&shortlist.nearby);
    ms_move move = {.offered_new = partition.size[labels[node]] > 1};
    ms_shortlist_weigh(&shortlist, node, move.offered_new, target);
    ms_random random = ms_random_seeded(1, (uint64_t)node);
    ms_candidate room[NODES + 1];
    double seen[NODES + 1] = {0};
    for (int k = 0; k < draws; k++) {
        int32_t cluster = ms_shortlist_draw(&shortlist, &random, room, &move).cluster;
        seen[label_of(&move, cluster)]++;
    }

    enumeration all;
    enumerate(given, labels, node, NODES, target, &all);
    double chi_square = 0, freedom = 0, counted = 0, rare_seen = 0, rare_expected = 0;
    for (const int32_t *c = all.open; c < all.open + all.count; c++) {
        double expected = draws * all.chance[*c];
        bool rare = expected < 5;
        counted += seen[*c];
        rare_seen += rare ? seen[*c] : 0;
        rare_expected += rare ? expected : 0;
        chi_square += rare ? 0 : pow(seen[*c] - expected, 2) / expected;
        freedom += !rare;
    }
    assert_near(counted, draws, 0);
    /* A slight excess over all the far clusters shows sooner in the one that is likeliest. */
    int32_t top = all.open[0];
    for (const int32_t *c = all.open; c < all.open + all.count; c++)
        top = all.chance[*c] > all.chance[top] ? *c : top;
    assert_near(seen[top], draws * all.chance[top],
                4 * sqrt(draws * all.chance[top] * (1 - all.chance[top])));
    assert_near(chi_square, freedom, 4 * sqrt(2 * freedom));
    assert_near(rare_seen, rare_expected, 4 * sqrt(rare_expected) + 1);
    ms_partition_release(&partition);
    ms_pool_release(&pool);
}

static void draws_follow_the_enumerated_chances(void **state) {
    (void)state;
    enum { DRAWS = 30000 };
    for (size_t k = 0; k < MS_COUNT(kinds); k++) {
        problem made = problem_at(kinds[k], k % 2 ? 1 : 0.2);
        double *matrix = problem_matrix(&made);
        check_draws((subject){made.objective, matrix}, 10 * (int32_t)k, k % 3 ? 4 : 0.15, DRAWS);
        free(matrix);
        problem_release(&made);
        layered stack = layered_make(NODES / LAYERS, LAYERS, 3, kinds[k] | PROBLEM_SPARSE,
                                     k % 2 ? MS_LAYERS_ORDERED : MS_LAYERS_UNORDERED, 0.7, k);
        check_draws((subject){stack.objective, stack.matrix}, 30 * (int32_t)k, 4, DRAWS);
        layered_release(&stack);
    }
}

/* One draw in a hundred is rejected here, and so many draws would show it if none were. */
static void so_do_draws_that_rest_on_rejection(void **state) {
    (void)state;
    enum { DRAWS = 1000000 };
    problem made = problem_at(0, 1.62);
    double *matrix = problem_matrix(&made);
    check_draws((subject){made.objective, matrix}, 6, 3, DRAWS);
    free(matrix);
    problem_release(&made);
}

/* As the run cools, its clusters grow many enough for the shortlist. Then it starts again. */
static void runs_repeat_and_keep_their_score_as_clusters_come_and_go(void **state) {
    (void)state;
    ms_context context = {0};
    problem made = problem_at(0, 200);
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "monte-carlo";
    options.entropy = 8;
    options.cool = true;
    options.steps = 20000;
    options.random_start = true;
    options.restarts = 2;
    ms_optimizer *runs[2];
    for (int k = 0; k < 2; k++)
        assert_ok(ms_optimizer_create(made.objective, &options, &runs[k], &context));
    const ms_step *step = ms_optimizer_state(runs[0]), *again = ms_optimizer_state(runs[1]);
    bool shortened = false;
    int changes = 0;
    while (!step->done) {
        for (int k = 0; k < 2; k++)
            assert_ok(ms_optimizer_step(runs[k], &context));
        assert_true(step->score == again->score && step->move.to == again->move.to);
        if (step->move.node >= 0 && (step->move.unlisted > 0) != shortened) {
            shortened = !shortened;
            changes++;
        }
    }
    assert_true(changes >= 3);
    assert_near(step->score, problem_score(&made, ms_optimizer_labels(runs[0])), 1e-12);
    for (int k = 0; k < 2; k++)
        ms_optimizer_free(runs[k]);
    problem_release(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_has_the_enumerated_chances),
        cmocka_unit_test(so_has_each_step_over_layers),
        cmocka_unit_test(draws_follow_the_enumerated_chances),
        cmocka_unit_test(so_do_draws_that_rest_on_rejection),
        cmocka_unit_test(runs_repeat_and_keep_their_score_as_clusters_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
