/* Deterministic annealing of soft memberships, by graduated non-convexity (Blake and Zisserman
 * 1987). The climb is of the score less a penalty on hardness:
 *
 *     Q(P) − strength · H(P),   H(P) = Σ_i d_i·|p_i − u|² − c·|Σ_i d_i·p_i − u|²
 *
 * Here p_i is node i's memberships, d_i its share of all weight, and u the even memberships. The
 * strength begins just under Q/H, where only the best patterns in the graph can grow, and falls to
 * 0, which leaves Q itself. The second term of H favours leaving columns empty, so that a cluster
 * which has spread over several does not harden into parts. */
#ifndef MS_OPTIMIZE_METHODS_ANNEAL_H
#define MS_OPTIMIZE_METHODS_ANNEAL_H

#include "partition/soft.h"

typedef struct ms_annealing {
    const ms_soft *soft;
    double *shares;    /* d */
    double even_score; /* Q where every node has u */
    double first_slack, strength;
    double *centre; /* c·Σ_i d_i·p_i */
    /* How fast the logits shrink, by unit of the rate. It keeps an unused column within reach. */
    double decay;
} ms_annealing;

/* Takes the arrays from the pool. `steps` is the length of the run, or 0 if that is not known. */
ms_status ms_annealing_init(ms_annealing *self, const ms_soft *soft, int64_t steps, ms_pool *pool,
                            ms_context *context);
/* Sets the penalty for the next step, from memberships that have been evaluated. */
void ms_annealing_update(ms_annealing *self, double spent);

/* Takes half the penalty's derivative from a node's field, but for a constant that no logit feels.
 */
MS_INLINE void ms_annealing_penalize(const ms_annealing *self, int32_t node, double *field) {
    size_t columns = (size_t)self->soft->columns;
    const double *own = self->soft->memberships + (size_t)node * columns;
    const double *centre = self->centre;
    double strength = self->strength * self->shares[node];
#pragma omp simd
    for (size_t c = 0; c < columns; c++)
        field[c] -= strength * (own[c] - centre[c]);
}

#endif
