/* The figure's silhouettes and traces. */
#include <math.h>
#include <stdio.h>

#include "figure/drawing.h"

static void tick_below(cairo_t *cairo, page_box box, double x, const char *label) {
    page_line(cairo, x, box.y + box.height, 0, 2);
    page_text(cairo, x, box.y + box.height + 6.5, (page_type){.size = 6, .anchor = 0.5}, label);
}

static void dashed_line(cairo_t *cairo, page_box box, double x) {
    cairo_set_dash(cairo, (const double[]){2, 1.5}, 2, 0);
    page_line(cairo, x, box.y, 0, box.height);
    cairo_set_dash(cairo, NULL, 0, 0);
}

typedef enum part { BEST, MEAN, WORST } part;

/* One path for each run of rows of a colour, so that no seams show between the rows. */
static void draw_bars(const figure_drawing *drawing, page_box box, double zero, double unit,
                      part which) {
    const figure_content *content = drawing->content;
    ms_view_span rows = drawing->picture.rows;
    double step = box.height / rows.bins;
    int32_t previous = -2;
    for (int32_t bin = 0; bin < rows.bins; bin++) {
        const ms_view_band *band = &drawing->bands[bin];
        int32_t cluster = ms_view_majority(content->source.labels, &drawing->layout, rows, bin);
        if (cluster != previous) {
            cairo_fill(drawing->cairo);
            page_ink(drawing->cairo,
                     which == WORST ? FIGURE_RED : page_colour(&drawing->clusters, cluster),
                     which == BEST ? 0.3 : 1);
        }
        previous = cluster;
        double value = which == WORST  ? fmin(0, band->spread.low)
                       : which == BEST ? fmax(0, band->spread.high)
                                       : fmax(0, band->mean);
        if (value != 0)
            cairo_rectangle(drawing->cairo, zero, box.y + bin * step, value * unit, step);
    }
    cairo_fill(drawing->cairo);
}

void page_silhouettes(const figure_drawing *drawing, page_box box) {
    const figure_content *content = drawing->content;
    cairo_t *cairo = drawing->cairo;
    ms_view_range axis = ms_view_silhouette_axis(drawing->bands, drawing->picture.rows.bins);
    double reach = axis.high, lowest = axis.low;
    for (int32_t bin = 0; bin < drawing->picture.rows.bins; bin++)
        lowest = fmin(lowest, drawing->bands[bin].spread.low);
    double unit = box.width / (reach - lowest), zero = box.x - lowest * unit;
    for (part which = BEST; which <= WORST; which++)
        draw_bars(drawing, box, zero, unit, which);
    page_line(cairo, zero, box.y, 0, box.height);
    page_line(cairo, box.x, box.y + box.height, box.width, 0);
    for (int half = (int)ceil(2 * lowest / reach); half <= 2; half++)
        if (half % 2 == 0 || unit * reach > 36)
            tick_below(cairo, box, zero + unit * reach * half / 2,
                       ms_view_brief(reach * half / 2, 6).text);

    double mean = drawing->layout.mean_silhouette;
    char caption[64] = "undefined";
    if (!isnan(mean)) {
        dashed_line(cairo, box, zero + unit * mean);
        snprintf(caption, sizeof caption, "mean %s", ms_view_fixed(mean, 3).text);
    }
    page_type centred = {.size = 7, .anchor = 0.5};
    page_text(cairo, box.x + box.width / 2, box.y - 6, centred, caption);
    snprintf(caption, sizeof caption, "silhouette (%s)", content->metric);
    page_text(cairo, box.x + box.width / 2, box.y + box.height + 17, centred, caption);
}

enum { MOST_COLUMNS = 400 };

static void draw_curve(cairo_t *cairo, page_box box, const ms_view_curve *curve,
                       const ms_view_range *ranges, int columns) {
    for (int column = 0; column < columns; column++) {
        if (ms_view_range_is_empty(ranges[column]))
            continue;
        double x = box.x + box.width * (column + 1) / columns, bottom = box.y + box.height;
        cairo_line_to(cairo, x,
                      bottom - box.height * ms_view_curve_height(curve, ranges[column].low));
        cairo_line_to(cairo, x,
                      bottom - box.height * ms_view_curve_height(curve, ranges[column].high));
    }
    page_ink(cairo, 0x1f5fa8, 1);
    cairo_set_line_width(cairo, columns < MOST_COLUMNS ? 0.8 : 0.35);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cairo);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_BUTT);
}

static void draw_axes(cairo_t *cairo, page_box box, const ms_view_curve *curve) {
    page_line(cairo, box.x, box.y, 0, box.height);
    page_line(cairo, box.x, box.y + box.height, box.width, 0);
    double ends[] = {curve->axis.low, curve->axis.high};
    for (int end = ms_view_curve_is_flat(curve); end < 2; end++) {
        double y = box.y + box.height * (1 - ms_view_curve_height(curve, ends[end]));
        page_line(cairo, box.x, y, -2, 0);
        page_text(cairo, box.x - 3.5, y, (page_type){.size = 6, .anchor = 1},
                  ms_view_brief(ends[end], 6).text);
    }
    char caption[64];
    snprintf(caption, sizeof caption, "%s%s", curve->name, curve->logarithmic ? " (log)" : "");
    page_text(cairo, box.x, box.y - 7, (page_type){.size = 7}, caption);
}

void figure_traces(const figure_drawing *drawing, page_box box) {
    const ms_view_trace *trace = drawing->content->trace;
    cairo_t *cairo = drawing->cairo;
    int columns = (int)MS_MIN(trace->steps, MOST_COLUMNS), channels[MS_VIEW_CHANNELS];
    int count = ms_view_trace_channels(trace, channels);
    const double gap = 20;
    page_box plot = box;
    plot.height = (box.height + gap) / count - gap;
    for (int i = 0; i < count; i++) {
        ms_view_range ranges[MOST_COLUMNS];
        ms_view_curve curve = ms_view_trace_curve(trace, channels[i], columns, ranges);
        plot.y = box.y + i * (plot.height + gap);
        draw_axes(cairo, plot, &curve);
        draw_curve(cairo, plot, &curve, ranges, columns);
        if (trace->best_step > 0)
            dashed_line(cairo, plot,
                        box.x + box.width * (double)trace->best_step / (double)trace->steps);
    }
    tick_below(cairo, box, box.x, "0");
    tick_below(cairo, box, box.x + box.width, ms_view_count(trace->steps).text);
    char caption[64];
    snprintf(caption, sizeof caption, "%s step (dashed: best)", trace->method->name);
    page_text(cairo, box.x + box.width / 2, box.y + box.height + 17,
              (page_type){.size = 7, .anchor = 0.5}, caption);
}
