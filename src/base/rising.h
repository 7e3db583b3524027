/* Rising orders, for qsort and bsearch. */
#ifndef MS_BASE_RISING_H
#define MS_BASE_RISING_H

#include <stdint.h>

/* Neither may be NaN. */
static inline int ms_rising_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static inline int ms_rising_int32s(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static inline int ms_rising_uint64s(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

#endif
