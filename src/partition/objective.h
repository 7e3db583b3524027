/* Every objective as one form: the sum, over pairs i and j in one cluster, of W_ij − N_ij.
 * W is symmetric, and the null term N_ij = mass_iᵀ · coupling · mass_j has rank 1, 2 or 4. */
#ifndef MS_PARTITION_OBJECTIVE_H
#define MS_PARTITION_OBJECTIVE_H

#include <modscope/partition.h>

#include "graph/graph.h"

enum { MS_MAX_NULL_RANK = 4 };

struct ms_objective {
    const ms_graph *graph;
    ms_objective_options options;
    int32_t nodes;
    /* W is scale × weights, and its magnitudes add up to at most 2. Any of the arrays may be the
     * graph's own. */
    ms_matrix weights;
    double scale;
    double heaviest; /* above 0, and no magnitude in W is larger */
    int rank;
    double *mass; /* nodes × rank, zero for an isolated node */
    double coupling[MS_MAX_NULL_RANK][MS_MAX_NULL_RANK]; /* symmetric; includes the resolution */
};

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
