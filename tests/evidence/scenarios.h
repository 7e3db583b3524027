/* Kinds of input on which significance is calibrated, each with or without planted clusters. */
#ifndef TESTS_EVIDENCE_SCENARIOS_H
#define TESTS_EVIDENCE_SCENARIOS_H

#include "measure/samples.h"

typedef struct scenario {
    const char *name;
    ms_null null; /* the one that suits it */
    int family;
    int32_t size; /* observations, dimensions or mean degree */
    unsigned traits;
} scenario;

/* NULL past the last. */
const scenario *scenario_at(size_t index);

/* Owns what its subject points to. */
typedef struct trial {
    ms_subject subject;
    ms_graph *source, *graph;
    ms_points *points;
} trial;

trial trial_draw(const scenario *kind, bool planted, uint64_t seed);
void trial_release(trial *drawn);

#endif
