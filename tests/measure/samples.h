/* Seeded inputs for the tests of points, measures and evidence. The pool owns the arrays. */
#ifndef TESTS_MEASURE_SAMPLES_H
#define TESTS_MEASURE_SAMPLES_H

#include "base/numeric.h"
#include "base/random.h"
#include "support/check.h"

#include <modscope/support.h>

/* Zeroed memory, or a failed test. */
void *sample_take(ms_pool *pool, int64_t count, size_t size);
#define SAMPLE(pool, type, count) ((type *)sample_take(pool, count, sizeof(type)))

double *sample_normals(ms_pool *pool, ms_random *random, int32_t rows, int32_t columns);
int32_t *sample_labels(ms_pool *pool, ms_random *random, int32_t nodes, int32_t clusters);
/* Node i is in cluster i / size. */
int32_t *sample_blocks(ms_pool *pool, int32_t nodes, int32_t size);

ms_points *sample_points(int32_t count, int32_t dimensions, const double *values);
ms_graph *sample_graph(int32_t nodes, const double *weights, ms_graph_options options);

/* The distance between two rows, by the definition of the metric. */
double sample_distance(const double *left, const double *right, int32_t width, ms_metric metric);

/* For ms_context.cancelled. */
bool sample_always(void *user);

#endif
