/* Seeded random problems of every kind, and their scores straight from the papers' formulas. */
#ifndef TESTS_SUPPORT_PROBLEM_H
#define TESTS_SUPPORT_PROBLEM_H

#include "base/random.h"
#include "support/check.h"

enum {
    PROBLEM_DIRECTED = 1,
    PROBLEM_BIPARTITE = 2, /* ignored when directed */
    PROBLEM_SIGNED = 4,
    PROBLEM_GOMEZ = 8,
    PROBLEM_POTTS = 16,
    PROBLEM_LOOPS = 32,
    PROBLEM_SPARSE = 64, /* the storage */
    PROBLEM_KINDS = 128
};

typedef struct problem {
    int32_t nodes;
    unsigned kind;
    double *weights; /* nodes × nodes; node 1 is isolated */
    uint8_t *sides;
    ms_objective_options options;
    ms_graph *graph;
    ms_objective *objective;
    ms_random random;
} problem;

/* The same nodes, degree and seed give the same graph in either storage. Weights are multiplied
 * by `scale`. */
problem problem_make(int32_t nodes, double degree, unsigned kind, uint64_t seed, double scale);
void problem_release(problem *made);

/* B, such that the score is the sum of B_ij over the pairs in one cluster. The caller frees it. */
double *problem_matrix(const problem *made);
double problem_score(const problem *made, const int32_t *labels);

#endif
