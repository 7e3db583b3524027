/* The strict validity check of an adjacency matrix. */
#include <math.h>

#include <modscope/graph.h>

#include "base/context.h"

/* What is wrong with a finite or infinite cell, or NULL. */
static const char *fault_of(double weight, double mirror, bool on_diagonal, unsigned requirements) {
    if (!isfinite(weight))
        return "is not finite";
    if (weight < 0)
        return "is negative";
    if ((requirements & MS_REQUIRE_NO_LOOPS) && on_diagonal && weight != 0)
        return "is a loop";
    if ((requirements & MS_REQUIRE_BINARY) && weight != 0 && weight != 1)
        return "is neither 0 nor 1";
    if ((requirements & MS_REQUIRE_SYMMETRIC) && fabs(weight - mirror) > 1e-8 + 1e-5 * fabs(mirror))
        return "differs from its mirror";
    return NULL;
}

ms_status ms_check_adjacency(int32_t rows, int32_t columns, const double *weights,
                             unsigned requirements, ms_context *context) {
    if (rows != columns || rows < 1)
        return MS_FAIL(context, MS_ERROR_INPUT, "a matrix of %d rows and %d columns is %s", rows,
                       columns, rows == columns ? "empty" : "not square");
    size_t n = (size_t)rows;
    double total = 0;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double weight = weights[i * n + j];
            const char *fault = fault_of(weight, weights[j * n + i], i == j, requirements);
            if (fault)
                return MS_FAIL(context, MS_ERROR_INPUT, "the weight %g in row %zu, column %zu %s",
                               weight, i, j, fault);
            total += weight;
        }
    if (total / (double)(n * n) <= 1e-15)
        return MS_FAIL(context, MS_ERROR_INPUT, "the mean weight, %g, is not above 1e-15",
                       total / (double)(n * n));
    return MS_OK;
}
