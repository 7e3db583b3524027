#include "base/numeric.h"
#include "optimize/methods/temperature.h"
#include "partition/soft.h"
#include "support/reference.h"

enum { ROOM = 4096 };

/* Leaves out the scores of -inf, which stand for options that cannot be chosen. */
static int32_t copy_open_scores(const reference_case *test, double *scores) {
    int32_t count = 0;
    for (int32_t i = 0; i < test->inputs[0].rows; i++)
        if (isfinite(test->inputs[0].values[i]))
            scores[count++] = test->inputs[0].values[i];
    return count;
}

static void temperature(const reference_case *test) {
    double scores[ROOM];
    double chances[ROOM];
    double target = reference_parameter(test, "entropy");
    int32_t count = copy_open_scores(test, scores);
    ms_softmax softmax =
        ms_softmax_at_entropy((ms_scores){count, scores, NULL}, target, 0, 0, chances);
    bool solved = softmax.temperature > 0 && softmax.temperature < INFINITY;
    double found = solved ? softmax.temperature : NAN;
    reference_expect(test, &found, 1);
    double entropy = 0;
    for (int32_t i = 0; i < count; i++)
        entropy -= chances[i] > 0 ? chances[i] * log(chances[i]) : 0;
    assert_near(entropy, softmax.entropy, 1e-12);
    if (solved)
        assert_near(entropy, target, 1e-7);
}

static void softmax_entropy(const reference_case *test) {
    double logits[ROOM];
    double chances[ROOM];
    int32_t count = copy_open_scores(test, logits);
    for (int32_t i = 0; i < count; i++)
        logits[i] /= reference_parameter(test, "temperature");
    double entropy = ms_softmax_row(logits, count, chances);
    reference_expect(test, &entropy, 1);
}

typedef void inspection(const reference_case *test, const ms_optimizer *optimizer);

static void run_in_both_storages(const reference_case *test, const ms_optimizer_options *options,
                                 inspection *inspect) {
    ms_context context = {0};
    ms_objective_options plain = ms_objective_defaults();
    for (ms_storage storage = MS_STORAGE_DENSE; storage <= MS_STORAGE_SPARSE; storage++) {
        ms_graph *graph = reference_graph(test, storage);
        ms_objective *objective = NULL;
        ms_optimizer *optimizer = NULL;
        assert_ok(ms_objective_create(graph, &plain, &objective, &context));
        assert_ok(ms_optimizer_create(objective, options, &optimizer, &context));
        assert_ok(ms_optimizer_run(optimizer, &context));
        inspect(test, optimizer);
        ms_optimizer_free(optimizer);
        ms_objective_free(objective);
        ms_graph_free(graph);
    }
}

static void inspect_score(const reference_case *test, const ms_optimizer *optimizer) {
    reference_expect(test, &ms_optimizer_state(optimizer)->score, 1);
}

static void inspect_labels(const reference_case *test, const ms_optimizer *optimizer) {
    ms_context context = {0};
    int32_t labels[ROOM];
    int32_t clusters = 0;
    const reference_table *expected = &test->expected;
    assert_ok(ms_optimizer_best(optimizer, labels, NULL, &context));
    assert_ok(ms_labels_renumber(expected->labels, expected->rows, NULL, &clusters, &context));
    assert_memory_equal(labels, expected->labels, (size_t)expected->rows * sizeof *labels);
}

/* Memberships fix the logits of a row up to a constant. */
static void inspect_logits(const reference_case *test, const ms_optimizer *optimizer) {
    int32_t columns = 0;
    const double *memberships = ms_optimizer_memberships(optimizer, &columns);
    assert_int_equal(columns, test->expected.columns);
    for (int32_t k = 0; k < test->expected.rows * columns; k++) {
        const double *expected = test->expected.values;
        int32_t first = k - k % columns;
        if (memberships[first] > 0)
            assert_near(log(memberships[k] / memberships[first]), expected[k] - expected[first],
                        test->tolerance);
        else
            assert_near(expected[k], test->inputs[1].values[k], test->tolerance);
    }
}

static void run_spectral(const reference_case *test, inspection *inspect) {
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "spectral";
    options.refine = false;
    options.max_clusters = (int32_t)reference_parameter(test, "max_clusters");
    run_in_both_storages(test, &options, inspect);
}

static void run_adam(const reference_case *test, inspection *inspect) {
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "gradient";
    options.logits = test->inputs[1].values;
    options.max_clusters = test->inputs[1].columns;
    options.steps = (int64_t)reference_parameter(test, "steps");
    options.rate = reference_parameter(test, "lr");
    options.beta1 = reference_parameter(test, "beta1");
    options.beta2 = reference_parameter(test, "beta2");
    options.epsilon = reference_parameter(test, "eps");
    run_in_both_storages(test, &options, inspect);
}

static void spectral_labels(const reference_case *test) {
    run_spectral(test, inspect_labels);
}

static void spectral_q(const reference_case *test) {
    run_spectral(test, inspect_score);
}

static void adam_logits(const reference_case *test) {
    run_adam(test, inspect_logits);
}

static void adam_q(const reference_case *test) {
    run_adam(test, inspect_score);
}

int main(void) {
    const reference_function functions[] = {
        {"temperature", temperature},         {"softmax_entropy", softmax_entropy},
        {"spectral_labels", spectral_labels}, {"spectral_q", spectral_q},
        {"adam_logits", adam_logits},         {"adam_q", adam_q},
    };
    return reference_run(functions, MS_COUNT(functions));
}
