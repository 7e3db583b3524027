/* A symmetric matrix described as the sample covariances of variables without clusters:
 *
 *     w_ij = scale_i · scale_j · fold(mean + deviation · √T · cos(z_i, z_j)),
 *
 * where each z is T independent normal observations. Before the fold, the entries have that mean
 * and that standard deviation, and T sets how strongly two entries predict the third of their
 * triangle. That is what makes the correlations of noise look clustered. */
#ifndef MS_EVIDENCE_MOMENTS_H
#define MS_EVIDENCE_MOMENTS_H

#include "graph/graph.h"

#include <modscope/support.h>

/* What was done to the entries before the matrix was saved. */
typedef enum ms_fold { MS_FOLD_NONE, MS_FOLD_ABSOLUTE, MS_FOLD_CUT } ms_fold;

typedef struct ms_moments {
    bool suits;    /* the matrix does look like correlations or covariances */
    int32_t count; /* of the connected nodes */
    int32_t *node; /* which those are */
    double *scale; /* of each */
    double mean, deviation;
    double observations; /* T, a whole number from 2 */
    ms_fold fold;
    double cut;          /* for MS_FOLD_CUT: smaller entries are 0 */
    bool keeps_negative; /* and those below -cut are not */
} ms_moments;

/* Whether the graph is a symmetric matrix of at least four connected nodes, which is dense or holds
 * the tail of a bell of correlations. */
bool ms_moments_can_fit(const ms_graph *graph);
/* Of such a graph. The pool owns the arrays. */
ms_status ms_moments_fit(const ms_graph *graph, ms_pool *pool, ms_moments *moments,
                         ms_context *context);

/* A node's entry on the diagonal, whether the graph kept it or dropped it. */
static inline double ms_given_diagonal(const ms_graph *graph, int32_t node) {
    return graph->diagonal ? graph->diagonal[node] : ms_graph_weight(graph, node, node);
}

#endif
