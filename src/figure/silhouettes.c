/* Bars beside the heatmap's rows. */
#include <math.h>

#include "figure/parts.h"

/* One outline for each run of rows of a cluster, so that no seams show between the rows. */
void figure_bars(figure_canvas *canvas, const figure_scene *scene, const figure_chart *chart,
                 figure_bar_set bars) {
    cairo_t *cairo = canvas->cairo;
    double step = chart->box.height / bars.span.bins, zero = figure_chart_x(chart, 0);
    for (int32_t bin = 0; bin < bars.span.bins && !canvas->measuring;) {
        const int32_t *labels = scene->clusters.labels;
        int32_t cluster = ms_view_majority(labels, scene->layout, bars.span, bin);
        cairo_move_to(cairo, zero, chart->box.y + bin * step);
        do {
            double length = bars.length(bars.data, bin);
            length =
                isnan(length) ? 0 : fmin(fmax(length, chart->x.range.low), chart->x.range.high);
            cairo_line_to(cairo, figure_chart_x(chart, length), chart->box.y + bin * step);
            cairo_rel_line_to(cairo, 0, step);
        } while (++bin < bars.span.bins &&
                 ms_view_majority(labels, scene->layout, bars.span, bin) == cluster);
        cairo_line_to(cairo, zero, chart->box.y + bin * step);
        figure_ink(canvas,
                   bars.red ? figure_shade(canvas, FIGURE_RED)
                            : figure_colour(canvas, &scene->clusters, cluster),
                   bars.faint ? 0.3 : 1);
        cairo_fill(cairo);
    }
}

static double highest(const void *bands, int32_t bin) {
    const ms_view_band *band = (const ms_view_band *)bands + bin;
    return band->nodes > 1 ? fmax(0, band->bulk.high) : 0;
}

static double lowest(const void *bands, int32_t bin) {
    const ms_view_band *band = (const ms_view_band *)bands + bin;
    return band->nodes > 1 ? fmin(0, band->bulk.low) : 0;
}

static double positive_mean(const void *bands, int32_t bin) {
    return fmax(0, ((const ms_view_band *)bands)[bin].mean);
}

static double negative_mean(const void *bands, int32_t bin) {
    return fmin(0, ((const ms_view_band *)bands)[bin].mean);
}

void figure_silhouettes(figure_canvas *canvas, const figure_scene *scene, ms_view_span span,
                        const ms_view_band *bands, ms_view_range axis, figure_box box) {
    figure_chart chart = {box, .x = {.range = axis}};
    const figure_bar_set sets[] = {{span, highest, bands, .faint = true},
                                   {span, lowest, bands, .faint = true, .red = true},
                                   {span, positive_mean, bands, .red = false},
                                   {span, negative_mean, bands, .red = true}};
    for (size_t i = 0; i < MS_COUNT(sets); i++)
        figure_bars(canvas, scene, &chart, sets[i]);
    figure_line(canvas, figure_chart_x(&chart, 0), box.y, 0, box.height);
    double mean = scene->layout->mean_silhouette;
    if (mean >= axis.low && mean <= axis.high)
        figure_mark(canvas, &chart, mean, figure_shade(canvas, FIGURE_INK));
    if (canvas->labelled)
        figure_x_axis(canvas, &chart);
}
