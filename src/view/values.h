/* Sorting numbers, for their quantiles. */
#ifndef MS_VIEW_VALUES_H
#define MS_VIEW_VALUES_H

#include <stdlib.h>

static inline int ms_view_compare_values(const void *first, const void *second) {
    double left = *(const double *)first, right = *(const double *)second;
    return (left > right) - (left < right);
}

/* From the lowest. None may be NaN. */
static inline void ms_view_sort_values(double *values, size_t count) {
    qsort(values, count, sizeof *values, ms_view_compare_values);
}

#endif
