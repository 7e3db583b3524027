#include "view/trace.h"

#include <math.h>

#include "base/numeric.h"

view_range view_range_empty(void) {
    return (view_range){INFINITY, -INFINITY};
}

bool view_range_is_empty(view_range range) {
    return range.low > range.high;
}

void view_range_include(view_range *range, double value) {
    range->low = MS_MIN(value, range->low);
    range->high = MS_MAX(value, range->high);
}

static view_range join(view_range left, view_range right) {
    return (view_range){MS_MIN(left.low, right.low), MS_MAX(left.high, right.high)};
}

static void halve(view_trace *trace) {
    for (size_t bucket = 0; bucket < VIEW_TRACE_BUCKETS / 2; bucket++)
        for (int channel = 0; channel < VIEW_CHANNELS; channel++)
            trace->buckets[bucket][channel] =
                join(trace->buckets[2 * bucket][channel], trace->buckets[2 * bucket + 1][channel]);
    trace->shift++;
}

void view_trace_add(view_trace *trace, const ms_step *step) {
    if (trace->steps >> trace->shift == VIEW_TRACE_BUCKETS)
        halve(trace);
    int64_t bucket = trace->steps >> trace->shift;
    view_range *ranges = trace->buckets[bucket];
    if (bucket << trace->shift == trace->steps)
        for (int channel = 0; channel < VIEW_CHANNELS; channel++)
            ranges[channel] = view_range_empty();
    view_range_include(&ranges[VIEW_SCORE], step->score);
    view_range_include(&ranges[VIEW_CLUSTERS], step->clusters);
    for (int i = 0; i < MS_SERIES; i++)
        view_range_include(&ranges[VIEW_SERIES + i], step->series[i]);
    trace->steps++;
    trace->best = step->best;
    if (step->improved)
        trace->best_step = trace->steps;
}

static view_curve describe(const view_trace *trace, int channel) {
    view_curve curve = {channel == VIEW_SCORE ? "score" : "clusters", false, view_range_empty()};
    if (channel != VIEW_SCORE && channel != VIEW_CLUSTERS) {
        curve.name = trace->method->series[channel - VIEW_SERIES].name;
        curve.logarithmic = trace->method->series[channel - VIEW_SERIES].logarithmic;
    }
    return curve;
}

/* What cannot stand on the axis is drawn at its end. */
static void extend_axis(view_curve *curve, double value) {
    if (isfinite(value) && (value > 0 || !curve->logarithmic))
        view_range_include(&curve->axis, value);
}

view_curve view_trace_curve(const view_trace *trace, int channel, int columns, view_range *ranges) {
    view_curve curve = describe(trace, channel);
    for (int column = 0; column < columns; column++) {
        ranges[column] = view_range_empty();
        int64_t first = column * trace->steps / columns;
        int64_t last = MS_MAX(first, (column + 1) * trace->steps / columns - 1);
        for (int64_t at = first >> trace->shift; trace->steps && at <= last >> trace->shift; at++) {
            view_range bucket = trace->buckets[at][channel];
            ranges[column] = join(ranges[column], bucket);
            /* A long run's first climb would flatten all that follows. */
            if (channel != VIEW_SCORE || at > 0 || trace->shift < 3)
                extend_axis(&curve, bucket.low);
            extend_axis(&curve, bucket.high);
        }
    }
    return curve;
}

int view_trace_channels(const view_trace *trace, int channels[VIEW_CHANNELS]) {
    int count = 0;
    for (int channel = 0; channel < VIEW_CHANNELS; channel++) {
        view_range all;
        view_curve curve = view_trace_curve(trace, channel, 1, &all);
        if (curve.name && !view_range_is_empty(curve.axis))
            channels[count++] = channel;
    }
    return count;
}

int view_trace_column(const view_trace *trace, int64_t step, int columns) {
    if (step < 1 || trace->steps < 1)
        return 0;
    return (int)((MS_MIN(step, trace->steps) * columns - 1) / trace->steps);
}

static double warp(const view_curve *curve, double value) {
    return curve->logarithmic ? log(value) : value;
}

bool view_curve_is_flat(const view_curve *curve) {
    return curve->axis.high - curve->axis.low <= 1e-5 * fabs(curve->axis.high);
}

double view_curve_height(const view_curve *curve, double value) {
    view_range axis = curve->axis;
    if (view_curve_is_flat(curve) && value >= axis.low)
        return 0.5;
    if (!(value > axis.low))
        return 0;
    double low = warp(curve, axis.low);
    return fmin(1, (warp(curve, value) - low) / (warp(curve, axis.high) - low));
}

double view_curve_value(const view_curve *curve, double height) {
    double low = warp(curve, curve->axis.low);
    double value = low + height * (warp(curve, curve->axis.high) - low);
    return curve->logarithmic ? exp(value) : value;
}
