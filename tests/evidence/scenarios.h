/* Kinds of input on which significance is calibrated, each with or without planted clusters. */
#ifndef TESTS_EVIDENCE_SCENARIOS_H
#define TESTS_EVIDENCE_SCENARIOS_H

#include "evidence/clouds.h"

typedef struct scenario {
    const char *name;
    ms_null null; /* the one that suits it */
    int family;
    int32_t size; /* observations, dimensions or mean degree */
    unsigned traits;
    cloud_shape shape;
    int32_t points; /* in a cloud; 0 means 200 */
} scenario;

/* NULL past the last. The names of those that no constant was fitted to begin "held out". */
const scenario *scenario_at(size_t index);
const scenario *scenario_named(const char *name);

/* Owns what its subject points to. */
typedef struct trial {
    ms_subject subject;
    ms_graph *source, *graph;
    ms_points *points;
} trial;

trial trial_draw(const scenario *kind, bool planted, uint64_t seed);
void trial_release(trial *drawn);

#endif
