/* Soft memberships P: their score tr(PᵀBP), with B = W − N, and its gradient. */
#ifndef MS_PARTITION_SOFT_H
#define MS_PARTITION_SOFT_H

#include "partition/multilayer.h"

#include <modscope/support.h>

typedef struct ms_soft {
    const ms_objective *objective;
    int32_t columns;
    double *memberships; /* nodes × columns */
    double *gradient;    /* likewise: dQ/dlogits */
    double score;
    double entropy; /* the mean over the connected nodes, set with the logits */
    double *pull;   /* dimensions × columns: the coupling times each column's mass */
    double *terms;  /* each node's term of the score */
} ms_soft;

/* Fills `chances` with the softmax of finite logits, and returns their entropy. */
double ms_softmax_row(const double *logits, int32_t count, double *chances);

/* Takes the arrays from the pool. */
ms_status ms_soft_init(ms_soft *soft, const ms_objective *objective, int32_t columns, ms_pool *pool,
                       ms_context *context);
/* Sets the memberships to the softmax of each row, and to zero for isolated nodes. */
ms_status ms_soft_set_logits(ms_soft *soft, const double *logits, ms_context *context);
/* Sets the score and the gradient from the memberships. */
ms_status ms_soft_evaluate(ms_soft *soft, ms_context *context);

#endif
