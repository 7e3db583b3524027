/* The history of a run in bounded memory. Steps share buckets as the run grows, and a bucket keeps
 * its extremes, so that no spike is lost. */
#ifndef VIEW_TRACE_H
#define VIEW_TRACE_H

#include <modscope/optimize.h>

enum { VIEW_TRACE_BUCKETS = 1024 };

enum {
    VIEW_SCORE,
    VIEW_SERIES, /* the first of the method's own */
    VIEW_CLUSTERS = VIEW_SERIES + MS_SERIES,
    VIEW_CHANNELS
};

/* Empty when low > high. */
typedef struct view_range {
    double low, high;
} view_range;

/* Plain data: start from all zeros with the method set, and copy freely. */
typedef struct view_trace {
    const ms_method_info *method;
    int64_t steps;
    int64_t best_step; /* the latest that found a new best partition, or 0 */
    double best;
    int shift; /* a bucket holds 2^shift steps */
    view_range buckets[VIEW_TRACE_BUCKETS][VIEW_CHANNELS];
} view_trace;

view_range view_range_empty(void);
bool view_range_is_empty(view_range range);
/* NaN leaves the range as it is. */
void view_range_include(view_range *range, double value);

/* Call after each step, in order. */
void view_trace_add(view_trace *trace, const ms_step *step);

/* One channel, ready to plot from left to right. */
typedef struct view_curve {
    const char *name; /* NULL if the method has no such series */
    bool logarithmic;
    view_range axis; /* empty if there is nothing to plot */
} view_curve;

/* Lists the channels that have something to plot, and returns how many. */
int view_trace_channels(const view_trace *trace, int channels[VIEW_CHANNELS]);
/* Fills `columns` ranges, which divide the steps evenly. */
view_curve view_trace_curve(const view_trace *trace, int channel, int columns, view_range *ranges);
/* The column that holds a step. */
int view_trace_column(const view_trace *trace, int64_t step, int columns);
/* Whether it varies by no more than rounding. It is then drawn at half height. */
bool view_curve_is_flat(const view_curve *curve);
/* A value's height on the axis, from 0 to 1. */
double view_curve_height(const view_curve *curve, double value);
/* The value at a height. */
double view_curve_value(const view_curve *curve, double height);

#endif
