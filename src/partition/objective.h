/* Every objective as one form: the sum, over pairs i and j in one cluster, of W_ij − N_ij.
 * W is symmetric, and the null term N_ij = mass_iᵀ · coupling · mass_j has rank 1, 2 or 4.
 * That of a layered graph has rank 0 and no `weights`: see multilayer.h for its terms. */
#ifndef MS_PARTITION_OBJECTIVE_H
#define MS_PARTITION_OBJECTIVE_H

#include <modscope/partition.h>

#include "graph/graph.h"

enum { MS_MAX_NULL_RANK = 4 };

typedef struct ms_multilayer ms_multilayer;

struct ms_objective {
    const ms_graph *graph;
    ms_objective_options options;
    int32_t nodes;
    /* W is scale × weights, and its magnitudes add up to at most 2. Any of the arrays may be the
     * graph's own. */
    ms_matrix weights;
    double scale;
    /* A lean objective copies no undirected weights, and nor does leiden if they are dense. The
     * negative ones then have a scale of their own, so read them with ms_objective_row. */
    bool lean;
    double negative_scale;
    long double strength; /* the sum of the graph's weights that the score is a share of */
    double heaviest;      /* above 0, and no magnitude in W is larger */
    int rank;
    bool two_sided; /* the masses come in twos, out and in */
    double *mass;   /* nodes × rank, zero for an isolated node */
    double coupling[MS_MAX_NULL_RANK][MS_MAX_NULL_RANK]; /* symmetric; includes the resolution */
    ms_multilayer *multilayer;                           /* NULL unless the graph is layered */
};

/* The part of the null term of a partition that grows with the resolution. Labels are below the
 * number of nodes. */
ms_status ms_objective_expect(const ms_objective *objective, const int32_t *labels,
                              double *expected, ms_context *context);
/* As ms_objective_create, which makes a lean one only of a huge dense graph. Of a sparse graph it
 * serves only as a layer. */
ms_status ms_objective_create_lean(const ms_graph *graph, const ms_objective_options *options,
                                   ms_objective **objective, ms_context *context);

static inline bool ms_objective_has_two_scales(const ms_objective *objective) {
    return objective->negative_scale != objective->scale;
}

static inline const double *ms_objective_mass(const ms_objective *objective, int32_t node) {
    return objective->mass + (size_t)node * (size_t)objective->rank;
}

/* coupling · mass: its dot product with any mass is the node's null term with that mass. */
static inline void ms_objective_pull(const ms_objective *objective, int32_t node, double *pull) {
    for (int r = 0; r < objective->rank; r++) {
        pull[r] = 0;
        for (int s = 0; s < objective->rank; s++)
            pull[r] += objective->coupling[r][s] * ms_objective_mass(objective, node)[s];
    }
}

/* The null term between two masses, each a node's or the sum over a cluster. */
static inline double ms_objective_null(const ms_objective *objective, const double *left,
                                       const double *right) {
    double sum = 0;
    for (int r = 0; r < objective->rank; r++)
        for (int s = 0; s < objective->rank; s++)
            sum += left[r] * objective->coupling[r][s] * right[s];
    return sum;
}

#endif
