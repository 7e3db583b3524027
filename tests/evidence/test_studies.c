#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/context.h"
#include "evidence/scenarios.h"
#include "evidence/study.h"
#include "support/reference.h"

enum { SIGNIFICANCE, CONSENSUS, SWEEP, KINDS, MOST_FIGURES = 512 };

static ms_study *create(int kind, const ms_subject *subject) {
    ms_context context = {0};
    ms_study *study = NULL;
    if (kind == SIGNIFICANCE)
        assert_ok(ms_significance_create(subject, &(ms_significance_options){.samples = 12}, &study,
                                         &context));
    else if (kind == CONSENSUS)
        assert_ok(
            ms_consensus_create(subject, &(ms_consensus_options){.runs = 12}, &study, &context));
    else
        assert_ok(ms_sweep_create(subject, &(ms_sweep_options){.levels = 9, .runs = 2}, &study,
                                  &context));
    return study;
}

/* Frees the study. */
static void take_figures(ms_study *study, double *figures) {
    const ms_significance *significance = ms_study_significance(study);
    const ms_consensus *consensus = ms_study_consensus(study);
    const ms_sweep *sweep = ms_study_sweep(study);
    assert_int_equal(!!significance + !!consensus + !!sweep, 1);
    assert_near(ms_study_progress(study), 1, 0);
    for (int32_t k = 0; significance && k < significance->samples; k++)
        *figures++ = significance->null_scores[k] - significance->score;
    for (int32_t i = 0; consensus && i < consensus->ensemble.nodes; i++)
        *figures++ = consensus->labels[i] + consensus->stability[i] + consensus->distinct;
    for (int32_t k = 0; sweep && k < sweep->level_count; k++) {
        *figures++ = sweep->levels[k].score + sweep->levels[k].plateau;
        *figures++ = sweep->levels[k].agreement;
    }
    ms_study_free(study);
}

static bool count_down(void *user) {
    return --*(int *)user < 0;
}

static void steps_threads_and_cancelling_change_nothing(void **state) {
    (void)state;
    trial drawn = trial_draw(scenario_at(1), false, 0);
    for (int kind = 0; kind < KINDS; kind++) {
        double at_once[MOST_FIGURES] = {0};
        double stepped[MOST_FIGURES] = {0};
        ms_context context = {.threads = 3};
        ms_study *study = create(kind, &drawn.subject);
        assert_ok(ms_study_run(study, &context));
        take_figures(study, at_once);
        study = create(kind, &drawn.subject);
        int polls = 0;
        context = (ms_context){.threads = 1, .cancelled = count_down, .user = &polls};
        ms_status status = MS_OK;
        for (int patience = 0; status != MS_DONE;
             patience += status == MS_OK ? 0 : 1 + patience / 4) {
            double progress = ms_study_progress(study);
            polls = patience;
            status = ms_study_step(study, &context);
            assert_true(status == MS_OK || status == MS_DONE || status == MS_CANCELLED);
            assert_int_equal(ms_study_progress(study) > progress, status == MS_OK);
        }
        take_figures(study, stepped);
        for (int k = 0; k < MOST_FIGURES; k++)
            assert_near(stepped[k], at_once[k], 0);
    }
    trial_release(&drawn);
}

static void significance_reports_its_own_scores(void **state) {
    (void)state;
    for (int exponent = -300; exponent <= 300; exponent += 300) {
        reference_table table = reference_read("adj_lesmis.csv");
        for (int32_t k = 0; k < table.rows * table.rows; k++)
            table.values[k] = table.values[k] > 0 ? pow(10, exponent) : 0;
        ms_graph *graph = sample_graph(table.rows, table.values, (ms_graph_options){0});
        ms_subject subject = ms_subject_defaults(graph);
        ms_study *study = create(SIGNIFICANCE, &subject);
        const ms_significance *found = ms_study_significance(study);
        assert_true(isnan(found->p_value) && !found->labels);
        ms_context context = {0};
        assert_ok(ms_study_run(study, &context));
        double squares = 0;
        for (int32_t k = 0; k < 12; k++)
            squares += pow(found->null_scores[k] - found->null_mean, 2);
        assert_near(found->score, 0.55, 0.015);
        assert_near(found->z, (found->score - found->null_mean) / sqrt(squares / 11), 1e-9);
        assert_near(found->p_value, 1.0 / 13, 0);
        ms_study_free(study);
        ms_graph_free(graph);
        reference_release(&table);
    }
}

static ms_graph *path(int32_t nodes, int32_t isolated) {
    ms_pool pool = {0};
    ms_edge *edges = SAMPLE(&pool, ms_edge, nodes);
    for (int32_t i = 1; i < nodes; i++)
        edges[i - 1] = (ms_edge){i - 1, i, 1};
    ms_context context = {0};
    ms_graph *graph = NULL;
    assert_ok(ms_graph_from_edges(nodes + isolated, edges, (size_t)nodes - 1,
                                  &(ms_graph_options){0}, &graph, &context));
    ms_pool_release(&pool);
    return graph;
}

static void two_nodes_are_enough(void **state) {
    (void)state;
    ms_graph *graph = path(2, 1);
    ms_subject subject = ms_subject_defaults(graph);
    ms_context context = {0};
    for (int kind = 0; kind < KINDS; kind++) {
        ms_study *study = create(kind, &subject);
        assert_ok(ms_study_run(study, &context));
        assert_true(kind != SIGNIFICANCE || ms_study_significance(study)->p_value == 1);
        assert_true(kind != CONSENSUS || ms_study_consensus(study)->mean_stability == 1);
        assert_true(kind != SWEEP || ms_study_sweep(study)->plateau_count == 0);
        ms_study_free(study);
    }
    ms_graph_free(graph);
}

static ms_study *agree(const ms_subject *subject, const int32_t *const *given, int32_t count) {
    ms_context context = {0};
    ms_study *study = NULL;
    ms_consensus_options options = {.given = given, .given_count = count};
    assert_ok(ms_consensus_create(subject, &options, &study, &context));
    assert_ok(ms_study_run(study, &context));
    return study;
}

static double pairwise_stability(const int32_t *const *given, int32_t count, const int32_t *truth,
                                 int32_t nodes, int32_t node) {
    double together = 0;
    double pairs = 0;
    for (int32_t j = 0; j < nodes; j++)
        for (int32_t run = 0; j != node && truth[j] == truth[node] && run < count; run++) {
            together += given[run][node] >= 0 && given[run][node] == given[run][j];
            pairs++;
        }
    return together / pairs;
}

/* Every run merges two clusters, splits one, and misplaces or leaves out some nodes. */
static void consensus_is_right_where_no_run_is(void **state) {
    (void)state;
    enum { CLUSTERS = 12, SIZE = 20, NODES = CLUSTERS * SIZE, RUNS = 11 };
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(11, 0);
    const int32_t *truth = sample_blocks(&pool, NODES, SIZE);
    const int32_t *given[RUNS];
    for (int32_t run = 0; run < RUNS; run++) {
        int32_t *labels = sample_blocks(&pool, NODES + 1, SIZE);
        for (int32_t i = 0; i < NODES; i++) {
            labels[i] += truth[i] == run;
            labels[i] += truth[i] == (run + 5) % CLUSTERS && i % 2 ? 1000 : 0;
            if (ms_random_unit(&random) < 0.08)
                labels[i] = ms_random_below(&random, CLUSTERS + 1) - 1;
        }
        given[run] = labels;
    }
    ms_graph *graph = path(NODES, 1);
    ms_subject subject = ms_subject_defaults(graph);
    ms_study *study = agree(&subject, given, RUNS);
    const ms_consensus *found = ms_study_consensus(study);
    assert_memory_equal(found->labels, truth, NODES * sizeof *truth);
    assert_true(found->labels[NODES] == -1 && isnan(found->stability[NODES]));
    assert_int_equal(found->distinct, RUNS);
    assert_int_equal(found->clusters, CLUSTERS);
    for (int32_t i = 0; i < NODES; i++)
        assert_near(found->stability[i], pairwise_stability(given, RUNS, truth, NODES, i), 1e-12);
    ms_study_free(study);
    subject.optimizer.max_clusters = 5;
    study = agree(&subject, given, RUNS);
    assert_in_range(ms_study_consensus(study)->clusters, 1, 5);
    ms_study_free(study);
    ms_graph_free(graph);
    ms_pool_release(&pool);
}

static void the_majority_outvotes_a_better_score(void **state) {
    (void)state;
    enum { NODES = 120 };
    ms_pool pool = {0};
    ms_graph *graph = path(NODES, 0);
    ms_subject subject = ms_subject_defaults(graph);
    const int32_t sizes[] = {1, 2, 60, NODES};
    for (size_t k = 0; k < MS_COUNT(sizes); k++) {
        const int32_t *majority = sample_blocks(&pool, NODES, sizes[k]);
        const int32_t *given[] = {sample_blocks(&pool, NODES, 10), majority, majority};
        ms_study *study = agree(&subject, given, 3);
        assert_memory_equal(ms_study_consensus(study)->labels, majority, NODES * sizeof *majority);
        assert_int_equal(ms_study_consensus(study)->distinct, 2);
        ms_study_free(study);
    }
    ms_graph_free(graph);
    ms_pool_release(&pool);
}

static void a_sweep_finds_both_levels_of_a_hierarchy(void **state) {
    (void)state;
    enum { SMALL = 16, LARGE = 4 * SMALL, NODES = 4 * LARGE };
    ms_pool pool = {0};
    ms_random random = ms_random_seeded(12, 0);
    double *weights = SAMPLE(&pool, double, (int64_t)NODES *NODES);
    for (int32_t i = 0; i < NODES; i++)
        for (int32_t j = 0; j < i; j++) {
            double chance = i / SMALL == j / SMALL ? 0.85 : i / LARGE == j / LARGE ? 0.15 : 0.01;
            weights[i * NODES + j] = weights[j * NODES + i] = ms_random_unit(&random) < chance;
        }
    ms_graph *graph = sample_graph(NODES, weights, (ms_graph_options){0});
    ms_subject subject = ms_subject_defaults(graph);
    ms_context context = {0};
    ms_study *study = NULL;
    assert_int_equal(ms_sweep_create(&subject, &(ms_sweep_options){.lowest = 20, .highest = 10},
                                     &study, &context),
                     MS_ERROR_ARGUMENT);
    assert_ok(ms_sweep_create(&subject, &(ms_sweep_options){0}, &study, &context));
    assert_ok(ms_study_run(study, &context));
    const ms_sweep *found = ms_study_sweep(study);
    assert_int_equal(found->plateau_count, 2);
    for (int32_t k = 0; k < 2; k++) {
        const ms_sweep_level *level = &found->levels[found->plateaus[k].typical];
        assert_memory_equal(level->labels, sample_blocks(&pool, NODES, k ? SMALL : LARGE),
                            NODES * sizeof(int32_t));
        assert_int_equal(level->plateau, k);
        assert_near(level->agreement, 1, 0.1);
        assert_true(level->mean_silhouette > 0);
    }
    const ms_sweep_level *first = found->levels;
    while (first->order > 0)
        first++;
    assert_near(first->resolution, 1, 0);
    assert_near(first->score, first->modularity, 1e-12);
    ms_study_free(study);
    ms_graph_free(graph);
    ms_pool_release(&pool);
}

/* A study in which only the calling thread finds memory. */
enum { CRAMPED_JOBS = 16 };
static pthread_t caller;
static atomic_int refusals;

static ms_status plan_cramped(ms_study *study, const void *job_bytes, ms_context *context) {
    (void)context;
    study->planned = CRAMPED_JOBS;
    study->job_bytes = *(const size_t *)job_bytes;
    return MS_OK;
}

static ms_status work_cramped(const ms_study *study, int32_t job, ms_context *context) {
    (void)job;
    if (!pthread_equal(pthread_self(), caller)) {
        refusals++;
        return MS_FAIL_MEMORY(context);
    }
    while (study->job_bytes == 1 && refusals == 0) /* let another thread try first */
        sched_yield();
    return MS_OK;
}

static ms_status conclude_cramped(ms_study *study, int32_t done, ms_context *context) {
    (void)study, (void)context;
    assert_int_equal(done, CRAMPED_JOBS);
    return MS_OK;
}

static void a_study_short_of_memory_takes_fewer_workers(void **state) {
    (void)state;
    static const ms_study_kind cramped = {"",           sizeof(ms_study), plan_cramped,
                                          work_cramped, conclude_cramped, NULL};
    static const size_t estimates[] = {SIZE_MAX / 2, 1}; /* foreseen, and not */
    trial drawn = trial_draw(scenario_at(1), false, 0);
    caller = pthread_self();
    for (int k = 0; k < 2; k++) {
        ms_context context = {.threads = 4};
        ms_study *study = NULL;
        assert_ok(ms_study_create(&cramped, &drawn.subject, &estimates[k], &study, &context));
        assert_ok(ms_study_run(study, &context));
        assert_near(ms_study_progress(study), 1, 0);
        assert_int_equal(refusals > 0, k);
        ms_study_free(study);
    }
    trial_release(&drawn);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_threads_and_cancelling_change_nothing),
        cmocka_unit_test(significance_reports_its_own_scores),
        cmocka_unit_test(two_nodes_are_enough),
        cmocka_unit_test(consensus_is_right_where_no_run_is),
        cmocka_unit_test(the_majority_outvotes_a_better_score),
        cmocka_unit_test(a_sweep_finds_both_levels_of_a_hierarchy),
        cmocka_unit_test(a_study_short_of_memory_takes_fewer_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
