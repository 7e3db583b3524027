#include "base/numeric.h"

#include <math.h>

MS_VECTORIZED static double largest_magnitude(const double *values, size_t count) {
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < count; i++)
        largest = MS_MAX(largest, fabs(values[i]));
    return largest;
}

MS_VECTORIZED static double dot(const double *left, const double *right, size_t count) {
    /* Independent lanes hide the latency of addition, and fix its order on every processor. */
    enum { LANES = 16 };
    double lanes[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
#pragma GCC unroll 16
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += left[i + lane] * right[i + lane];
    }
    double sum = 0;
    if (i > 0)
        for (size_t lane = 0; lane < LANES; lane++)
            sum += lanes[lane];
    for (; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

MS_VECTORIZED static void add_scaled(double *target, double factor, const double *source,
                                     size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        target[i] += factor * source[i];
}

double ms_log_factorial(double n) {
    enum { LAST_EXACT = 22 }; /* a double holds 22! exactly */
    if (n <= LAST_EXACT) {
        double factorial = 1;
        for (int k = 2; k <= (int)n; k++)
            factorial *= k;
        return log(factorial);
    }
    /* Stirling's series, whose next term is below the rounding. */
    double x = 1 / (n * n);
    double tail = (1. / 12 - x * (1. / 360 - x * (1. / 1260 - x / 1680))) / n;
    return (n + 0.5) * log(n) - n + log(2 * M_PI) / 2 + tail;
}

double ms_largest_magnitude(const double *values, size_t count) {
    return largest_magnitude(values, count);
}

double ms_dot(const double *left, const double *right, size_t count) {
    return dot(left, right, count);
}

void ms_add_scaled(double *target, double factor, const double *source, size_t count) {
    add_scaled(target, factor, source, count);
}
