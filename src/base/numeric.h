/* Small arithmetic helpers, and the marks for vectorized code. */
#ifndef MS_BASE_NUMERIC_H
#define MS_BASE_NUMERIC_H

#include <string.h>

#include <modscope/support.h>

/* Compiles a static function twice, and picks the AVX2 copy at load time where the processor has
 * it. The thread sanitizer is not yet running when that choice is made. clang 14 makes the
 * chooser global, so no two such functions may share a name. */
#if defined(HAVE_TARGET_CLONES) && !defined(__SANITIZE_THREAD__)
#define MS_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define MS_VECTORIZED
#endif

/* For a body that its callers specialize by passing constants. */
#define MS_INLINE static inline __attribute__((always_inline))

/* condition ? yes : no, for conditions too random to branch on. */
MS_INLINE int32_t ms_choose(bool condition, int32_t yes, int32_t no) {
    return no ^ ((yes ^ no) & -(int32_t)condition);
}

/* e^x for x <= 0, to about 1e-16 and 0 below 1e-304, in a form that loops can vectorize. */
MS_INLINE double ms_exp_negative(double x) {
    const double rounder = 0x1.8p52 + 1023; /* leaves a biased exponent in the low bits */
    double clamped = x > -700 ? x : -700;
    double shifted = clamped * 0x1.71547652b82fep0 + rounder;
    double twos = shifted - rounder;
    double r = clamped - twos * 0x1.62e42feep-1 - twos * 0x1.a39ef35793c76p-33;
    double r2 = r * r;
    double r4 = r2 * r2;
    double low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
    double middle = (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
    double high = (1. / 3628800 + r * (1. / 39916800)) + r2 * (1. / 479001600);
    double series = 1 + (r + r2 * (low + r4 * (middle + r4 * high)));
    uint64_t bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return x > -700 ? series * power : 0;
}

/* ln n! for a whole n >= 0. lgamma writes a global, and lgamma_r is not everywhere. */
double ms_log_factorial(double n);

double ms_largest_magnitude(const double *values, size_t count);
double ms_dot(const double *left, const double *right, size_t count);
/* target += factor · source */
void ms_add_scaled(double *target, double factor, const double *source, size_t count);

/* 1 or 0. Of a plain product with a truth, compilers make a branch, and that is slow if the truth
 * cannot be foreseen. */
static inline double ms_indicator(bool truth) {
    static const double values[] = {0, 1};
    return values[truth];
}

#endif
