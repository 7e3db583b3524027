/* Seeded layered problems, with the whole matrix of their score from Mucha et al.'s formula. */
#ifndef TESTS_SUPPORT_LAYERED_H
#define TESTS_SUPPORT_LAYERED_H

#include "support/problem.h"

typedef struct layered {
    int32_t pairs;
    ms_objective_options options;
    ms_graph *graph;
    ms_objective *objective;
    double *matrix; /* pairs × pairs: the score is its sum over those in one cluster */
    bool *joined;   /* pairs × pairs: by an edge or a coupling */
    bool *live;
    ms_random random;
} layered;

/* Each layer is a problem of this kind with `nodes` nodes, on its own draw from one more common
 * node than that. Every third is unsigned and undirected whatever the kind. */
layered layered_make(int32_t nodes, int32_t layers, double degree, unsigned kind,
                     ms_layering layering, double coupling, uint64_t seed);
void layered_release(layered *made);
double layered_score(const layered *made, const int32_t *labels);

#endif
