#include <math.h>

#include "figure/page.h"

enum { MOST_BINS = 40 };

ms_view_range figure_padded(ms_view_range range) {
    const double share = 0.06, rounding = 1e-9;
    if (ms_view_range_is_empty(range))
        return (ms_view_range){0, 1};
    double width = range.high - range.low;
    if (width <= rounding * fabs(range.high))
        width = range.high == 0 ? 1 : fabs(range.high);
    return (ms_view_range){range.low - share * width, range.high + share * width};
}

/* The bins span the values and not the axis, which may reach far beyond them. */
void figure_histogram(figure_canvas *canvas, figure_chart *chart, const double *values,
                      int32_t count) {
    const double thinnest = 1.5, headroom = 1.08;
    ms_view_range all = ms_view_range_empty();
    for (int32_t i = 0; i < count; i++)
        ms_view_range_include(&all, values[i]);
    double left = figure_chart_x(chart, all.low), width = figure_chart_x(chart, all.high) - left;
    int bins = (int)fmax(1, fmin(fmin(MOST_BINS, 1.5 * sqrt(count)), width / thinnest));
    int32_t heights[MOST_BINS] = {0}, tallest = 1;
    for (int32_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        int bin = bins == 1 ? 0 : (int)(bins * (values[i] - all.low) / (all.high - all.low));
        bin = MS_MIN(bin, bins - 1);
        heights[bin]++;
        tallest = MS_MAX(tallest, heights[bin]);
    }
    chart->y.range = (ms_view_range){0, headroom * tallest};
    chart->y.whole = true;
    double step = fmax(width / bins, 2 * thinnest / bins);
    left -= (step * bins - width) / 2;
    for (int bin = 0; bin < bins; bin++)
        if (heights[bin] > 0) {
            double top = figure_chart_y(chart, heights[bin]);
            cairo_rectangle(canvas->cairo, left + bin * step, top, step,
                            figure_chart_y(chart, 0) - top);
        }
    figure_ink(canvas, figure_shade(canvas, FIGURE_BLUE), 0.6);
    cairo_fill(canvas->cairo);
    figure_x_axis(canvas, chart);
    figure_y_axis(canvas, chart);
}
