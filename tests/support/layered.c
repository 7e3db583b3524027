#include "support/layered.h"

#include <modscope/support.h>

/* What the layer's own score was divided by. */
static double strength_of(const problem *layer) {
    double positive = 0, negative = 0;
    for (int32_t k = 0; k < layer->nodes * layer->nodes; k++) {
        positive += fmax(layer->weights[k], 0);
        negative += fmax(-layer->weights[k], 0);
    }
    bool counts_both = layer->kind & (PROBLEM_GOMEZ | PROBLEM_POTTS) || positive == 0;
    return counts_both ? positive + negative : positive;
}

static double add_layer(layered *made, const problem *layer, int32_t first) {
    double *own = problem_matrix(layer);
    double strength = strength_of(layer);
    for (int32_t k = 0; k < layer->nodes * layer->nodes; k++) {
        int32_t i = first + k / layer->nodes, j = first + k % layer->nodes;
        made->matrix[i * made->pairs + j] = strength * own[k];
        if (layer->weights[k] != 0)
            made->joined[i * made->pairs + j] = made->joined[j * made->pairs + i] = made->live[i] =
                made->live[j] = true;
    }
    free(own);
    return strength;
}

static double add_couplings(layered *made, const int32_t *common, int32_t nodes, bool ordered) {
    int32_t pairs = made->pairs;
    double total = 0;
    for (bool spread = true; spread;) {
        spread = false;
        total = 0;
        for (int32_t k = 0; k < pairs * pairs; k++) {
            int32_t i = k / pairs, j = k % pairs, apart = abs(i / nodes - j / nodes);
            if (common[i] != common[j] || apart == 0 || (ordered && apart > 1) || !made->live[i])
                continue;
            spread |= !made->live[j];
            made->live[j] = true;
            made->joined[k] = made->options.coupling > 0;
            total += made->matrix[k] = made->options.coupling;
        }
    }
    return total;
}

layered layered_make(int32_t nodes, int32_t layers, double degree, unsigned kind,
                     ms_layering layering, double coupling, uint64_t seed) {
    ms_context context = {0};
    layered made = {.pairs = nodes * layers, .random = ms_random_seeded(seed, kind)};
    size_t cells = (size_t)made.pairs * (size_t)made.pairs;
    made.matrix = ms_allocate(cells, sizeof *made.matrix);
    made.joined = ms_allocate(cells, sizeof *made.joined);
    made.live = ms_allocate((size_t)made.pairs, sizeof *made.live);
    int32_t *common = ms_allocate((size_t)made.pairs + 1, sizeof *common);
    problem *each = ms_allocate((size_t)layers, sizeof *each);
    ms_layer *given = ms_allocate((size_t)layers, sizeof *given);
    require(made.matrix && made.joined && made.live && common && each && given, "out of memory");
    double total = 0;
    for (int32_t s = 0; s < layers; s++) {
        unsigned plain = kind & ~(unsigned)(PROBLEM_SIGNED | PROBLEM_DIRECTED);
        each[s] =
            problem_make(nodes, degree, s % 3 == 2 ? plain : kind, seed * 100 + (uint64_t)s, 1);
        made.options = each[s].options = each[0].options;
        int32_t *own = common + (ptrdiff_t)s * nodes;
        for (int32_t i = 0; i <= nodes; i++)
            own[i] = i;
        ms_random_shuffle(&made.random, own, nodes + 1);
        given[s] = (ms_layer){each[s].graph, own, NULL};
        total += add_layer(&made, &each[s], s * nodes);
    }
    made.options.coupling = coupling;
    total += add_couplings(&made, common, nodes, layering == MS_LAYERS_ORDERED);
    for (size_t k = 0; k < cells; k++)
        made.matrix[k] /= total;
    assert_ok(ms_graph_from_layers(given, layers, nodes + 1, layering, &made.graph, &context));
    for (int32_t s = 0; s < layers; s++)
        problem_release(&each[s]);
    assert_ok(ms_objective_create(made.graph, &made.options, &made.objective, &context));
    free(common);
    free(each);
    free(given);
    return made;
}

void layered_release(layered *made) {
    ms_objective_free(made->objective);
    ms_graph_free(made->graph);
    free(made->matrix);
    free(made->joined);
    free(made->live);
}

double layered_score(const layered *made, const int32_t *labels) {
    double score = 0;
    for (int32_t i = 0; i < made->pairs; i++)
        for (int32_t j = 0; j < made->pairs; j++)
            if (i == j || (labels[i] >= 0 && labels[i] == labels[j]))
                score += made->matrix[i * made->pairs + j];
    return score;
}
