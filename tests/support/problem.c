#include "support/problem.h"

#include <modscope/support.h>

static bool is_bipartite(const problem *made) {
    return (made->kind & (PROBLEM_BIPARTITE | PROBLEM_DIRECTED)) == PROBLEM_BIPARTITE;
}

static void draw_weights(problem *made, double degree, double scale) {
    int32_t n = made->nodes;
    bool directed = made->kind & PROBLEM_DIRECTED;
    for (int32_t i = 0; i < n; i++) {
        made->sides[i] = (uint8_t)(i % 2);
        for (int32_t j = 0; j < (directed ? n : i + 1); j++) {
            bool allowed = i != 1 && j != 1 && (i != j || (made->kind & PROBLEM_LOOPS)) &&
                           !(is_bipartite(made) && i % 2 == j % 2);
            bool certain = i == 3 && j == 0;
            double chance = degree / n * (i % 3 == j % 3 ? 2 : 0.5);
            if (!certain && !(allowed && ms_random_unit(&made->random) < chance))
                continue;
            double weight = scale * (1 + ms_random_below(&made->random, 4));
            if ((made->kind & PROBLEM_SIGNED) && ms_random_unit(&made->random) < 0.35)
                weight = -weight;
            made->weights[i * n + j] = weight;
            if (!directed)
                made->weights[j * n + i] = weight;
        }
    }
}

problem problem_make(int32_t nodes, double degree, unsigned kind, uint64_t seed, double scale) {
    ms_context context = {0};
    problem made = {.nodes = nodes,
                    .kind = kind,
                    .weights = ms_allocate((size_t)nodes * (size_t)nodes, sizeof(double)),
                    .sides = ms_allocate((size_t)nodes, 1),
                    .random = ms_random_seeded(seed, kind & ~(unsigned)PROBLEM_SPARSE)};
    require(made.weights && made.sides, "out of memory");
    draw_weights(&made, degree, scale);
    made.options = (ms_objective_options){
        .quality = kind & PROBLEM_POTTS ? MS_QUALITY_CPM : MS_QUALITY_MODULARITY,
        .signs = kind & PROBLEM_GOMEZ ? MS_SIGNS_GOMEZ : MS_SIGNS_RUBINOV_SPORNS,
        .resolution = 0.5 + 0.5 * ms_random_below(&made.random, 3)};
    ms_graph_options options = {.directed = kind & PROBLEM_DIRECTED,
                                .keep_diagonal = true,
                                .sides = is_bipartite(&made) ? made.sides : NULL,
                                .storage =
                                    kind & PROBLEM_SPARSE ? MS_STORAGE_SPARSE : MS_STORAGE_DENSE};
    assert_ok(ms_graph_from_matrix(nodes, made.weights, &options, &made.graph, &context));
    assert_ok(ms_objective_create(made.graph, &made.options, &made.objective, &context));
    return made;
}

void problem_release(problem *made) {
    ms_objective_free(made->objective);
    ms_graph_free(made->graph);
    free(made->weights);
    free(made->sides);
}

/* Barber's Q is the directed Q of the edges from one side to the other. */
static double part_of(const problem *made, int sign, int32_t i, int32_t j) {
    if (is_bipartite(made) && made->sides[i])
        return 0;
    return fmax(sign * made->weights[i * made->nodes + j], 0);
}

static double total_of(const problem *made, int sign) {
    double total = 0;
    for (int32_t k = 0; k < made->nodes * made->nodes; k++)
        total += part_of(made, sign, k / made->nodes, k % made->nodes);
    return total;
}

static void add_modularity(const problem *made, int sign, double share, double *matrix) {
    int32_t n = made->nodes;
    double total = total_of(made, sign);
    double *out = ms_allocate(2 * (size_t)n, sizeof *out);
    require(out, "out of memory");
    double *in = out + n;
    for (int32_t k = 0; total > 0 && k < n * n; k++) {
        out[k / n] += part_of(made, sign, k / n, k % n) / total;
        in[k % n] += part_of(made, sign, k / n, k % n) / total;
    }
    for (int32_t k = 0; total > 0 && k < n * n; k++)
        matrix[k] += sign * share *
                     (part_of(made, sign, k / n, k % n) / total -
                      made->options.resolution * out[k / n] * in[k % n]);
    free(out);
}

static void fill_potts(const problem *made, double *matrix) {
    int32_t n = made->nodes;
    double live = n - ms_graph_describe(made->graph)->isolated;
    double magnitude = 0;
    double mean = 0;
    double positive_mean = 0;
    for (int32_t k = 0; k < n * n; k++) {
        /* Opposite arcs of a directed graph count as their mean. */
        double weight =
            k / n == k % n ? 0 : (made->weights[k] + made->weights[k % n * n + k / n]) / 2;
        magnitude += fabs(made->weights[k]);
        mean += weight / (live * (live - 1));
        positive_mean += fmax(weight, 0) / (live * (live - 1));
    }
    double density = fmax(mean, positive_mean / 2);
    for (int32_t k = 0; k < n * n; k++)
        if (!ms_graph_is_isolated(made->graph, k / n) && !ms_graph_is_isolated(made->graph, k % n))
            matrix[k] = (made->weights[k] - made->options.resolution * density) / magnitude;
}

double *problem_matrix(const problem *made) {
    double *matrix = ms_allocate((size_t)made->nodes * (size_t)made->nodes, sizeof *matrix);
    require(matrix, "out of memory");
    if (made->kind & PROBLEM_POTTS) {
        fill_potts(made, matrix);
        return matrix;
    }
    double negative = total_of(made, -1) / (total_of(made, 1) + total_of(made, -1));
    add_modularity(made, 1, made->kind & PROBLEM_GOMEZ ? 1 - negative : 1, matrix);
    add_modularity(made, -1, negative, matrix);
    return matrix;
}

double problem_score(const problem *made, const int32_t *labels) {
    double *matrix = problem_matrix(made);
    double score = 0;
    for (int32_t i = 0; i < made->nodes; i++)
        for (int32_t j = 0; j < made->nodes; j++)
            if (i == j || (labels[i] >= 0 && labels[i] == labels[j]))
                score += matrix[i * made->nodes + j];
    free(matrix);
    return score;
}
