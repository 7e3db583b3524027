/* One cluster as a problem of its own: Newman's generalized modularity matrix B(g), whose
 * diagonal makes each row sum to zero. Splitting by signs s adds sᵀB(g)s/2 to the score. */
#ifndef MS_OPTIMIZE_METHODS_GROUP_H
#define MS_OPTIMIZE_METHODS_GROUP_H

#include "base/random.h"
#include "partition/multilayer.h"

#include <modscope/support.h>

/* B(g) = weights − pull·massᵀ − diag(row_sums), never formed for a large group. It is in the units
 * of the objective's weights, before their scale. */
typedef struct ms_group {
    int32_t size;
    int rank;
    ms_matrix weights;
    double *mass, *pull; /* each rank × size */
    /* For a layered graph, in place of those. */
    const ms_multilayer *terms;
    ms_masses sparse;
    double *totals; /* scratch, one for each dimension */
    double *row_sums;
    double magnitude; /* bounds the eigenvalues; rounding is judged against it */
    ms_pool pool;
} ms_group;

/* None, unless the graph is layered. */
static inline ms_mass_list ms_group_masses(const ms_group *group, int32_t node) {
    return group->terms ? ms_masses_of(&group->sparse, node) : (ms_mass_list){0};
}

/* `nodes` are in rising order. `place` is scratch for one number per node of the objective, all
 * zero before and after. Release the group even on failure. */
ms_status ms_group_init(ms_group *group, const ms_objective *objective, const int32_t *nodes,
                        int32_t count, int32_t *place, ms_context *context);
void ms_group_release(ms_group *group);
/* product = B(g)·vector */
void ms_group_multiply(const ms_group *group, const double *vector, double *product);

/* Sets signs that put about half the nodes on each side and cut no edge or coupling, and returns
 * how many pieces the group falls into. `found` is scratch for one number per node. */
int32_t ms_group_halve_pieces(const ms_group *group, int32_t *found, double *signs);

/* The most positive eigenvalue and its vector. Always answers: if the iteration has not converged
 * by its limit, with the best vector so far. */
ms_status ms_group_eigenpair(const ms_group *group, ms_random *random, double *value,
                             double *vector, ms_context *context);

/* Improves a split by Kernighan–Lin passes. `signs` are ±1, and `fixed` ones stay. */
ms_status ms_group_tune(const ms_group *group, const bool *fixed, double *signs,
                        ms_context *context);

#endif
