/* Soft memberships P: their score tr(PᵀBP), with B = W − N, and its gradient. */
#ifndef MS_PARTITION_SOFT_H
#define MS_PARTITION_SOFT_H

#include "partition/multilayer.h"

#include <modscope/support.h>

typedef struct ms_soft {
    const ms_objective *objective;
    const double *dense; /* the weights, all at one scale; NULL if they are sparse */
    int32_t columns;
    double *memberships; /* nodes × columns */
    double *field;       /* likewise: BP, which is half of dQ/dP */
    double score;
    double *pull;  /* dimensions × columns: the coupling times each column's mass */
    double *terms; /* each node's term of the score */
} ms_soft;

/* Fills `chances` with the softmax of finite logits, and returns their entropy. */
double ms_softmax_row(const double *logits, int32_t count, double *chances);

/* Turns half a derivative by a row's memberships into the whole derivative by its logits. */
MS_INLINE void ms_softmax_backward(const double *memberships, size_t count, double *slope) {
    double mean = ms_dot(memberships, slope, count);
#pragma omp simd
    for (size_t c = 0; c < count; c++)
        slope[c] = 2 * memberships[c] * (slope[c] - mean);
}

/* The effort of one gradient, in about the time of one multiplication in a dense product. */
double ms_soft_work(const ms_objective *objective, int32_t columns);
/* Takes the arrays from the pool. The memberships of an isolated node must stay zero. */
ms_status ms_soft_init(ms_soft *soft, const ms_objective *objective, int32_t columns, ms_pool *pool,
                       ms_context *context);
/* Sets the score and the field from the memberships. */
ms_status ms_soft_evaluate(ms_soft *soft, ms_context *context);

#endif
