#include "measure/null_summary.h"

#include <math.h>

#include "points/vectors.h"

ms_null_summary ms_summarize_null(double observed, const double *values, int32_t count) {
    if (count < 1)
        return (ms_null_summary){NAN, NAN, NAN, NAN};
    /* Scores are of order 1, and two that differ by less than this are equal but for rounding. */
    const double rounding = 1e-12;
    double mean = ms_sum(values, (size_t)count) / count;
    double squares = 0;
    double reached = 0;
    for (int32_t i = 0; i < count; i++) {
        squares += (values[i] - mean) * (values[i] - mean);
        reached += values[i] >= observed - rounding;
    }
    double sd = count > 1 ? sqrt(squares / (count - 1)) : NAN;
    return (ms_null_summary){.mean = mean,
                             .sd = sd < rounding ? 0 : sd,
                             .z = sd >= rounding ? (observed - mean) / sd : NAN,
                             .p_value = (1 + reached) / (1.0 + count)};
}
