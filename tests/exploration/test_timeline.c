/* Going back and forth through a run gives the steps of a plain one. */
#include <string.h>

#include "base/random.h"
#include "exploration/timeline.h"
#include "support/reference.h"

enum { NODES = 77, MOST_STEPS = 300 };

static ms_context context;
static ms_graph *graph;
static ms_objective *objective;

/* The plain run. */
static int32_t labels[MOST_STEPS + 1][NODES];
static double scores[MOST_STEPS + 1], chances[MOST_STEPS + 1];
static int64_t steps;

static double first_chance(const ms_step *step) {
    return step->move.node < 0 ? -1 : step->move.candidates[0].chance;
}

static void run_plainly(const ms_optimizer_options *options) {
    ms_optimizer *optimizer;
    assert_ok(ms_optimizer_create(objective, options, &optimizer, &context));
    for (steps = 0; steps < MOST_STEPS && ms_optimizer_step(optimizer, &context) == MS_OK;) {
        memcpy(labels[++steps], ms_optimizer_labels(optimizer), sizeof *labels);
        scores[steps] = ms_optimizer_state(optimizer)->score;
        chances[steps] = first_chance(ms_optimizer_state(optimizer));
    }
    ms_optimizer_free(optimizer);
}

static ms_status check_visit(void *visited, const ms_step *step, ms_context *unused) {
    (void)unused;
    assert_int_equal(step->index, ++*(int64_t *)visited);
    assert_near(step->score, scores[step->index], 0);
    return MS_OK;
}

static void wander(const ms_optimizer_options *options, bool hands_over, size_t page_bytes) {
    ms_timeline *line;
    assert_ok(ms_timeline_create(objective, options, hands_over, labels[0], &line, &context));
    line->journal.page_bytes = page_bytes;
    ms_random random = ms_random_seeded(page_bytes, 0);
    for (int jump = 0; jump < 24; jump++) {
        int64_t near = line->position + ms_random_below(&random, 7) - 4;
        int64_t goal = jump % 4 == 0 || near < 0 || near > steps
                           ? ms_random_below(&random, (int32_t)steps + 1)
                           : near;
        assert_ok(ms_timeline_seek(line, goal, &context));
        assert_int_equal(line->position, goal);
        assert_memory_equal(line->labels, labels[goal], sizeof *labels);
        ms_journal_record now = ms_timeline_now(line);
        assert_int_equal(now.step.index, goal);
        if (goal > 0) {
            assert_near(now.step.score, scores[goal], 0);
            assert_near(first_chance(&now.step), chances[goal], 0);
        }
        assert_true(line->journal.newer.count == 1 || line->journal.newer.used <= page_bytes);
    }
    int64_t visited = 0;
    assert_ok(ms_timeline_visit(line, check_visit, &visited, &context));
    assert_int_equal(visited, line->trace.steps);
    ms_timeline_free(line);
}

static void every_method_repeats_its_steps(void **state) {
    (void)state;
    for (int i = 0; ms_method_at(i); i++) {
        ms_optimizer_options options = ms_optimizer_defaults();
        options.method = ms_method_at(i)->name;
        options.starts = 2;
        options.entropy = 0.8;
        options.steps = strcmp(options.method, "evolve") == 0 ? 20 : MOST_STEPS;
        run_plainly(&options);
        assert_true(steps > 2);
        wander(&options, false, 1 << 24);
        wander(&options, false, 2000);
        wander(&options, false, 1);
    }
}

/* The first leg is the plain run, and every way back to a step finds the same partition. */
static void a_hand_over_repeats_its_steps(void **state) {
    (void)state;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "monte-carlo";
    options.steps = 20;
    run_plainly(&options);
    ms_relay *legs;
    assert_ok(ms_relay_create(objective, &options, true, &legs, &context));
    double best = -1;
    for (steps = 1; ms_relay_step(legs, &context) == MS_OK; steps++) {
        const int32_t *now = ms_optimizer_labels(legs->optimizer);
        if (steps <= options.steps)
            assert_memory_equal(now, labels[steps], sizeof *labels);
        memcpy(labels[steps], now, sizeof *labels);
        scores[steps] = legs->step.score;
        chances[steps] = first_chance(&legs->step);
        assert_true(legs->step.best >= best);
        best = legs->step.best;
    }
    steps--;
    assert_int_equal(legs->hand_over, options.steps);
    assert_true(legs->step.done && steps > options.steps);
    ms_relay_free(legs);
    wander(&options, true, 1 << 24);
    wander(&options, true, 1);
}

static void the_best_outlives_a_replay(void **state) {
    (void)state;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "monte-carlo";
    int32_t expected[NODES];
    double score, kept;
    assert_ok(ms_optimize(objective, &options, expected, &score, &context));
    ms_timeline *line;
    assert_ok(ms_timeline_create(objective, &options, false, NULL, &line, &context));
    line->journal.page_bytes = 2000;
    assert_ok(ms_timeline_seek(line, INT64_MAX, &context));
    assert_true(ms_timeline_now(line).step.done);
    assert_ok(ms_timeline_seek(line, 1, &context));
    const int32_t *best;
    assert_ok(ms_timeline_best(line, &best, &kept, &context));
    assert_memory_equal(best, expected, sizeof expected);
    assert_near(kept, score, 0);
    ms_timeline_free(line);
}

static int set_up(void **state) {
    (void)state;
    reference_table table = reference_read("adj_lesmis.csv");
    assert_ok(ms_graph_from_matrix(NODES, table.values, &(ms_graph_options){0}, &graph, &context));
    reference_release(&table);
    ms_objective_options options = ms_objective_defaults();
    return (int)ms_objective_create(graph, &options, &objective, &context);
}

static int tear_down(void **state) {
    (void)state;
    ms_objective_free(objective);
    ms_graph_free(graph);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_method_repeats_its_steps),
                                       cmocka_unit_test(a_hand_over_repeats_its_steps),
                                       cmocka_unit_test(the_best_outlives_a_replay)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
