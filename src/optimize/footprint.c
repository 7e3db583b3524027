#include "optimize/footprint.h"

#include <string.h>

#include "base/numeric.h"
#include "partition/multilayer.h"

enum {
    BYTES_PER_NODE = 256,
    BYTES_PER_MASS = 128, /* a sparse one, in two tallies and the contractions */
    /* A graph without clusters keeps most of its edges through several contractions. */
    CONTRACTED_COPIES = 3,
    POPULATION_LABELS = 256, /* the most label arrays that evolve holds */
    SHORTLIST_BYTES = 250,   /* of a node, with two cells of the tree; for each unit of rank */
    GRADIENT_TABLES = 6,   /* of nodes × clusters: logits, memberships, gradient, Adam's moments */
    GRADIENT_CLUSTERS = 32 /* the most, unless more are asked for */
};

size_t ms_multilevel_bytes(const ms_objective *objective) {
    const ms_matrix *weights = &objective->weights;
    size_t stored = ms_objective_entries(objective);
    /* Contraction at least halves the side of a dense matrix. */
    size_t contracted = ms_matrix_is_dense(weights)
                            ? stored * sizeof(float) / 2
                            : stored * (sizeof(float) + sizeof(int32_t)) * CONTRACTED_COPIES;
    size_t masses = objective->multilayer ? ms_masses_count(&objective->multilayer->masses) : 0;
    return (size_t)objective->nodes * BYTES_PER_NODE + masses * BYTES_PER_MASS + contracted;
}

static bool uses(const ms_optimizer_options *options, const char *method) {
    return !options->method || strcmp(options->method, method) == 0;
}

size_t ms_optimizer_bytes(const ms_objective *objective, const ms_optimizer_options *options) {
    size_t nodes = (size_t)objective->nodes;
    /* Most methods work on a copy of the weights, or of a part of them. */
    size_t bytes = ms_objective_bytes(objective) + ms_multilevel_bytes(objective);
    if (uses(options, "evolve"))
        bytes += nodes * POPULATION_LABELS * sizeof(int32_t);
    if (uses(options, "monte-carlo"))
        bytes += nodes * SHORTLIST_BYTES *
                 (size_t)(objective->multilayer ? MS_MAX_NULL_RANK : objective->rank);
    if (uses(options, "gradient")) {
        size_t clusters = (size_t)MS_MAX(options->max_clusters, GRADIENT_CLUSTERS);
        bytes += nodes * MS_MIN(clusters, nodes) * GRADIENT_TABLES * sizeof(double);
    }
    return bytes;
}
