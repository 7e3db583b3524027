#include "base/numeric.h"
#include "partition/partition.h"
#include "support/reference.h"

enum { ROOM = 4096 };

typedef void computation(const reference_case *test, const ms_objective *objective);

static void in_both_storages(const reference_case *test, computation *compute) {
    ms_context context = {0};
    ms_objective_options options = ms_objective_defaults();
    if (reference_has(test, "resolution="))
        options.resolution = reference_parameter(test, "resolution");
    for (ms_storage storage = MS_STORAGE_DENSE; storage <= MS_STORAGE_SPARSE; storage++) {
        ms_graph *graph = reference_graph(test, storage);
        ms_objective *objective = NULL;
        assert_ok(ms_objective_create(graph, &options, &objective, &context));
        compute(test, objective);
        ms_objective_free(objective);
        ms_graph_free(graph);
    }
}

static void compute_hard(const reference_case *test, const ms_objective *objective) {
    ms_context context = {0};
    double score = 0;
    assert_ok(ms_score(objective, test->inputs[1].labels, &score, &context));
    reference_expect(test, &score, 1);
}

static void compute_soft(const reference_case *test, const ms_objective *objective) {
    ms_context context = {0};
    const reference_table *soft = &test->inputs[1];
    double score = 0;
    assert_ok(ms_score_soft(objective, soft->values, soft->columns, &score, &context));
    reference_expect(test, &score, 1);
}

static void compute_gradient(const reference_case *test, const ms_objective *objective) {
    ms_context context = {0};
    const reference_table *logits = &test->inputs[1];
    double gradient[ROOM];
    assert_ok(ms_score_gradient(objective, logits->values, logits->columns, gradient, &context));
    reference_expect(test, gradient, (size_t)logits->rows * (size_t)logits->columns);
}

static void compute_moves(const reference_case *test, const ms_objective *objective) {
    ms_context context = {0};
    const int32_t *labels = test->inputs[1].labels;
    int32_t node = (int32_t)reference_parameter(test, "node");
    int32_t clusters = test->expected.rows - 1;
    double scores[ROOM];
    assert_ok(ms_score_moves(objective, labels, clusters, node, scores, &context));
    reference_expect(test, scores, (size_t)clusters + 1);

    ms_partition partition;
    double gains[ROOM];
    assert_ok(ms_partition_init(&partition, objective, labels, &context));
    ms_partition_price(&partition, node, gains);
    for (int32_t c = 0; c <= clusters; c++)
        scores[c] = partition.score + gains[MS_MIN(partition.place[c], partition.clusters)];
    reference_expect(test, scores, (size_t)clusters + 1);
    ms_partition_release(&partition);
}

static void modularity(const reference_case *test) {
    in_both_storages(test, compute_hard);
}

static void modularity_soft(const reference_case *test) {
    in_both_storages(test, compute_soft);
}

static void gradient(const reference_case *test) {
    in_both_storages(test, compute_gradient);
}

static void move_scores(const reference_case *test) {
    in_both_storages(test, compute_moves);
}

/* An undirected edge list counts each loop twice. */
static void modularity_loops_twice(const reference_case *test) {
    ms_context context = {0};
    int32_t nodes = test->inputs[0].rows;
    ms_edge edges[ROOM];
    size_t count = 0;
    for (int32_t i = 0; i < nodes; i++)
        for (int32_t j = 0; j <= i; j++)
            edges[count++] = (ms_edge){i, j, test->inputs[0].values[i * nodes + j]};
    ms_graph *graph = NULL;
    ms_objective *objective = NULL;
    ms_objective_options options = ms_objective_defaults();
    assert_ok(ms_graph_from_edges(nodes, edges, count, &(ms_graph_options){.keep_diagonal = true},
                                  &graph, &context));
    assert_ok(ms_objective_create(graph, &options, &objective, &context));
    compute_hard(test, objective);
    ms_objective_free(objective);
    ms_graph_free(graph);
}

static void num_clusters(const reference_case *test) {
    ms_context context = {0};
    double count = 0;
    assert_ok(
        ms_effective_clusters(test->inputs[0].labels, test->inputs[0].rows, &count, &context));
    reference_expect(test, &count, 1);
}

static void num_clusters_soft(const reference_case *test) {
    const reference_table *soft = &test->inputs[0];
    double count = ms_effective_clusters_soft(soft->values, soft->rows, soft->columns);
    reference_expect(test, &count, 1);
}

int main(void) {
    const reference_function functions[] = {
        {"modularity", modularity},
        {"modularity_loops_twice", modularity_loops_twice},
        {"modularity_soft", modularity_soft},
        {"gradient", gradient},
        {"move_scores", move_scores},
        {"num_clusters", num_clusters},
        {"num_clusters_soft", num_clusters_soft},
    };
    return reference_run(functions, MS_COUNT(functions));
}
