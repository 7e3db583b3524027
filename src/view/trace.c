#include <math.h>

#include <modscope/view.h>

#include "base/numeric.h"

static ms_view_range join(ms_view_range left, ms_view_range right) {
    return (ms_view_range){MS_MIN(left.low, right.low), MS_MAX(left.high, right.high)};
}

static ms_view_mean merge(ms_view_mean left, ms_view_mean right) {
    return (ms_view_mean){left.sum + right.sum, left.count + right.count};
}

static void halve(ms_view_trace *trace) {
    for (size_t bucket = 0; bucket < MS_VIEW_TRACE_BUCKETS / 2; bucket++)
        for (int channel = 0; channel < MS_VIEW_CHANNELS; channel++) {
            trace->buckets[bucket][channel] =
                join(trace->buckets[2 * bucket][channel], trace->buckets[2 * bucket + 1][channel]);
            trace->means[bucket][channel] =
                merge(trace->means[2 * bucket][channel], trace->means[2 * bucket + 1][channel]);
        }
    trace->shift++;
}

static ms_view_curve describe(const ms_view_trace *trace, int channel) {
    ms_view_curve curve = {channel == MS_VIEW_SCORE ? "score" : "clusters", false,
                           ms_view_range_empty()};
    if (channel != MS_VIEW_SCORE && channel != MS_VIEW_CLUSTERS) {
        curve.name = trace->method->series[channel - MS_VIEW_SERIES].name;
        curve.logarithmic = trace->method->series[channel - MS_VIEW_SERIES].logarithmic;
    }
    return curve;
}

static double warp(const ms_view_curve *curve, double value) {
    return curve->logarithmic ? log(value) : value;
}

static void record(ms_view_trace *trace, int channel, double value) {
    int64_t bucket = trace->steps >> trace->shift;
    ms_view_range *range = &trace->buckets[bucket][channel];
    ms_view_mean *mean = &trace->means[bucket][channel];
    if (bucket << trace->shift == trace->steps) {
        *range = ms_view_range_empty();
        *mean = (ms_view_mean){0};
    }
    ms_view_range_include(range, value);
    ms_view_curve curve = describe(trace, channel);
    double warped = warp(&curve, value);
    if (isfinite(warped))
        *mean = merge(*mean, (ms_view_mean){warped, 1});
}

void ms_view_trace_add(ms_view_trace *trace, const ms_step *step) {
    if (trace->steps >> trace->shift == MS_VIEW_TRACE_BUCKETS)
        halve(trace);
    record(trace, MS_VIEW_SCORE, step->score);
    record(trace, MS_VIEW_CLUSTERS, step->clusters);
    for (int i = 0; i < MS_SERIES; i++)
        record(trace, MS_VIEW_SERIES + i, step->series[i]);
    trace->steps++;
    trace->best = step->best;
    if (step->improved)
        trace->best_step = trace->steps;
}

/* What cannot stand on the axis is drawn at its end. */
static void extend_axis(ms_view_curve *curve, double value) {
    if (isfinite(value) && (value > 0 || !curve->logarithmic))
        ms_view_range_include(&curve->axis, value);
}

typedef struct bucket_list {
    int64_t first, end;
} bucket_list;

static bucket_list buckets_of(const ms_view_trace *trace, int column, int columns) {
    int64_t first = column * trace->steps / columns;
    int64_t last = MS_MAX(first, (column + 1) * trace->steps / columns - 1);
    return (bucket_list){first >> trace->shift, (last >> trace->shift) + (trace->steps > 0)};
}

ms_view_curve ms_view_trace_curve(const ms_view_trace *trace, int channel, int columns,
                                  ms_view_range *ranges) {
    ms_view_curve curve = describe(trace, channel);
    for (int column = 0; column < columns; column++) {
        ranges[column] = ms_view_range_empty();
        bucket_list inside = buckets_of(trace, column, columns);
        for (int64_t at = inside.first; at < inside.end; at++) {
            ms_view_range bucket = trace->buckets[at][channel];
            ranges[column] = join(ranges[column], bucket);
            /* A long run's first climb would flatten all that follows. */
            if (channel != MS_VIEW_SCORE || at > 0 || trace->shift < 3)
                extend_axis(&curve, bucket.low);
            extend_axis(&curve, bucket.high);
        }
    }
    return curve;
}

ms_view_curve ms_view_trace_line(const ms_view_trace *trace, int channel, int columns,
                                 double *means) {
    ms_view_curve curve = describe(trace, channel);
    for (int column = 0; column < columns; column++) {
        ms_view_mean all = {0};
        bucket_list inside = buckets_of(trace, column, columns);
        for (int64_t at = inside.first; at < inside.end; at++)
            all = merge(all, trace->means[at][channel]);
        double mean = all.count > 0 ? all.sum / all.count : NAN;
        means[column] = curve.logarithmic ? exp(mean) : mean;
        extend_axis(&curve, means[column]);
    }
    return curve;
}

int ms_view_trace_channels(const ms_view_trace *trace, int channels[MS_VIEW_CHANNELS]) {
    int count = 0;
    for (int channel = 0; channel < MS_VIEW_CHANNELS; channel++) {
        ms_view_range all;
        ms_view_curve curve = ms_view_trace_curve(trace, channel, 1, &all);
        if (curve.name && !ms_view_range_is_empty(curve.axis))
            channels[count++] = channel;
    }
    return count;
}

int ms_view_trace_column(const ms_view_trace *trace, int64_t step, int columns) {
    if (step < 1 || trace->steps < 1)
        return 0;
    return (int)((MS_MIN(step, trace->steps) * columns - 1) / trace->steps);
}

bool ms_view_curve_is_flat(const ms_view_curve *curve) {
    return curve->axis.high - curve->axis.low <= 1e-5 * fabs(curve->axis.high);
}

double ms_view_curve_height(const ms_view_curve *curve, double value) {
    ms_view_range axis = curve->axis;
    if (ms_view_curve_is_flat(curve) && value >= axis.low)
        return 0.5;
    if (!(value > axis.low))
        return 0;
    double low = warp(curve, axis.low);
    return fmin(1, (warp(curve, value) - low) / (warp(curve, axis.high) - low));
}

double ms_view_curve_value(const ms_view_curve *curve, double height) {
    double low = warp(curve, curve->axis.low);
    double value = low + height * (warp(curve, curve->axis.high) - low);
    return curve->logarithmic ? exp(value) : value;
}
