/* Small arithmetic helpers, and the marks for vectorized code. */
#ifndef MS_BASE_NUMERIC_H
#define MS_BASE_NUMERIC_H

#include <modscope/base.h>

#define MS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define MS_COUNT(array) (sizeof(array) / sizeof *(array))

/* Compiles a static function twice, and picks the AVX2 copy at load time where the processor has
 * it. The thread sanitizer is not yet running when that choice is made. */
#if defined(HAVE_TARGET_CLONES) && !defined(__SANITIZE_THREAD__)
#define MS_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define MS_VECTORIZED
#endif

/* For a body that its callers specialize by passing constants. */
#define MS_INLINE static inline __attribute__((always_inline))

double ms_dot(const double *left, const double *right, size_t count);
/* target += factor · source */
void ms_add_scaled(double *target, double factor, const double *source, size_t count);

#endif
