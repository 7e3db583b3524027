/* Where an observed value stands among the values of a null model. */
#ifndef MS_MEASURE_NULL_SUMMARY_H
#define MS_MEASURE_NULL_SUMMARY_H

#include <modscope/base.h>

/* A figure is NaN if there are too few values for it. */
typedef struct ms_null_summary {
    double mean, sd, z, p_value;
} ms_null_summary;

ms_null_summary ms_summarize_null(double observed, const double *values, int32_t count);

#endif
