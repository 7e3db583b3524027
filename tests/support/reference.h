/* Runs the cases of tests/data/reference/expected.tsv, each as a cmocka test. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "support/check.h"

typedef struct reference_table {
    int32_t rows, columns;
    double *values;
    int32_t *labels; /* the same values as integers */
} reference_table;

typedef struct reference_case {
    reference_table inputs[2];
    const char *parameters;
    reference_table expected; /* 1 × 1 for a number */
    double tolerance;
} reference_case;

typedef struct reference_function {
    const char *name;
    void (*check)(const reference_case *);
} reference_function;

/* Runs the cases of the given functions, and returns how many failed. */
int reference_run(const reference_function *functions, size_t count);

/* Whether the parameters include, say, "metric=cosine". */
bool reference_has(const reference_case *test, const char *assignment);
double reference_parameter(const reference_case *test, const char *name);
/* The first input as a graph, with its diagonal, and directed unless exactly symmetric. */
ms_graph *reference_graph(const reference_case *test, ms_storage storage);
/* Asserts that these are the expected values. */
void reference_expect(const reference_case *test, const double *values, size_t count);

/* Reads a file of tests/data/reference. */
reference_table reference_read(const char *name);
void reference_release(reference_table *table);

#endif
