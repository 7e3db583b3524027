/* Axes with round ticks, and the lines between them. */
#include <math.h>
#include <string.h>

#include "figure/parts.h"

enum { MOST_TICKS = 24 };

static const double TICK = 2;

typedef struct tick_list {
    int count;
    double at[MOST_TICKS];
    ms_view_number labels[MOST_TICKS];
} tick_list;

/* From 0 to 1. An axis of one value has it in the middle. */
static double share_of(const figure_axis *axis, double value) {
    double low = axis->range.low, high = axis->range.high;
    if (!(high > low))
        return 0.5;
    return axis->logarithmic ? log(value / low) / log(high / low) : (value - low) / (high - low);
}

double figure_chart_x(const figure_chart *chart, double value) {
    return chart->box.x + chart->box.width * share_of(&chart->x, value);
}

double figure_chart_y(const figure_chart *chart, double value) {
    return chart->box.y + chart->box.height * (1 - share_of(&chart->y, value));
}

ms_view_number figure_number(ms_view_number number) {
    ms_view_number set = {""};
    for (const char *at = number.text; *at; at++) {
        size_t length = strlen(set.text);
        snprintf(set.text + length, sizeof set.text - length, *at == '-' ? "−" : "%c", *at);
    }
    return set;
}

static void add_tick(tick_list *ticks, double value, ms_view_number label) {
    if (ticks->count == MOST_TICKS)
        return;
    ticks->at[ticks->count] = value;
    ticks->labels[ticks->count++] = figure_number(label);
}

/* The next of 1, 2, 5, 10, ... times a power of ten. */
static double round_step(double least) {
    const double rounding = 1 + 1e-9;
    double power = pow(10, floor(log10(least))), rest = least / power / rounding;
    return power * (rest <= 1 ? 1 : rest <= 2 ? 2 : rest <= 5 ? 5 : 10);
}

static ms_view_number label_of(double value, double step) {
    enum { MOST_DECIMALS = 6, WIDTH = 7 };
    const double largest_count = 1e6;
    int decimals = (int)ceil(-log10(step) - 1e-9);
    if (decimals > MOST_DECIMALS || fabs(value) >= largest_count || value == 0)
        return ms_view_brief(value, WIDTH);
    return decimals > 0 ? ms_view_fixed(value, decimals) : ms_view_count(llround(value));
}

static tick_list even_ticks(const figure_axis *axis, int most) {
    const double slack = 1e-9;
    tick_list ticks = {0};
    double step = round_step((axis->range.high - axis->range.low) / most);
    step = axis->whole ? fmax(step, 1) : step;
    double first = ceil(axis->range.low / step - slack), last = axis->range.high / step + slack;
    for (int i = 0; i < MOST_TICKS && first + i <= last; i++)
        add_tick(&ticks, (first + i) * step, label_of((first + i) * step, step));
    return ticks;
}

/* 1, 2 and 5 in each decade if there is room; else the powers of ten, or some of them. */
static tick_list logarithmic_ticks(const figure_axis *axis, int most) {
    static const double within[] = {1, 2, 5};
    const double slack = 1 + 1e-9;
    double low = axis->range.low / slack, high = axis->range.high * slack;
    double decades = log10(high / low);
    size_t each = 3 * decades <= most ? MS_COUNT(within) : 1;
    int stride = (int)ceil(decades / most);
    tick_list ticks = {0};
    for (int power = (int)floor(log10(low)); power <= log10(high); power++)
        for (size_t i = 0; i < each && power % stride == 0; i++) {
            double value = within[i] * pow(10, power);
            if (value >= low && value <= high)
                add_tick(&ticks, value, label_of(value, value));
        }
    return ticks.count >= 2 ? ticks : even_ticks(axis, most);
}

static double extent_of(const char *label, bool across) {
    return across ? figure_text_width((figure_type){.size = FIGURE_TICK_TYPE}, label)
                  : FIGURE_TICK_TYPE;
}

static bool are_apart(const tick_list *ticks, const figure_axis *axis, double length, bool across) {
    const double gap = 3;
    for (int i = 1; i < ticks->count; i++) {
        double apart = length * (share_of(axis, ticks->at[i]) - share_of(axis, ticks->at[i - 1]));
        double halves = extent_of(ticks->labels[i].text, across) / 2 +
                        extent_of(ticks->labels[i - 1].text, across) / 2;
        if (apart < halves + gap)
            return false;
    }
    return true;
}

/* As many as are easy to read; but two at least if they fit, since one gives no scale. */
static tick_list choose_ticks(const figure_axis *axis, double length, bool across) {
    enum { WIDTH = 7 };
    const double pitch = across ? 26 : 14;
    tick_list ticks = {0};
    if (!(axis->range.high > axis->range.low)) {
        if (axis->range.low == axis->range.high)
            add_tick(&ticks, axis->range.low, ms_view_brief(axis->range.low, WIDTH));
        return ticks;
    }
    tick_list (*make)(const figure_axis *, int) =
        axis->logarithmic ? logarithmic_ticks : even_ticks;
    int most = (int)fmin(fmax(length / pitch, 1), MOST_TICKS / 2.0);
    while (most < MOST_TICKS && make(axis, most).count < 2)
        most++;
    do
        ticks = make(axis, most);
    while (!are_apart(&ticks, axis, length, across) && --most > 0);
    ticks.count = most > 0 ? ticks.count : 1;
    return ticks;
}

void figure_x_axis(figure_canvas *canvas, const figure_chart *chart) {
    figure_box box = chart->box;
    double bottom = box.y + box.height;
    figure_line(canvas, box.x, bottom, box.width, 0);
    if (!canvas->labelled)
        return;
    tick_list ticks = choose_ticks(&chart->x, box.width, true);
    figure_type type = {FIGURE_TICK_TYPE, .anchor = 0.5};
    for (int i = 0; i < ticks.count; i++) {
        double x = figure_chart_x(chart, ticks.at[i]);
        /* A long label at an end moves in, where it would reach past the overhang. */
        double inset = figure_text_width(type, ticks.labels[i].text) / 2 - FIGURE_OVERHANG;
        figure_line(canvas, x, bottom, 0, TICK);
        figure_text(canvas, fmax(box.x + inset, fmin(x, box.x + box.width - inset)),
                    bottom + TICK + 4.5, type, ticks.labels[i].text);
    }
    if (chart->x.caption)
        figure_text(canvas, box.x + box.width / 2, bottom + FIGURE_AXIS_HEIGHT - 5,
                    (figure_type){FIGURE_LABEL_TYPE, 0.5, .room = box.width + 2 * FIGURE_OVERHANG},
                    chart->x.caption);
}

void figure_y_axis(figure_canvas *canvas, const figure_chart *chart) {
    figure_box box = chart->box;
    figure_line(canvas, box.x, box.y, 0, box.height);
    if (!canvas->labelled)
        return;
    tick_list ticks = choose_ticks(&chart->y, box.height, false);
    double room = FIGURE_AXIS_WIDTH - TICK - 1.5 - (chart->y.caption ? FIGURE_LABEL_TYPE + 1 : 0);
    for (int i = 0; i < ticks.count; i++) {
        double y = figure_chart_y(chart, ticks.at[i]);
        figure_type type = {FIGURE_TICK_TYPE, .anchor = 1};
        type.size *= fmin(1, room / figure_text_width(type, ticks.labels[i].text));
        figure_line(canvas, box.x, y, -TICK, 0);
        figure_text(canvas, box.x - TICK - 1.5, y, type, ticks.labels[i].text);
    }
    if (chart->y.caption)
        figure_text(canvas, box.x - FIGURE_AXIS_WIDTH + FIGURE_LABEL_TYPE / 2,
                    box.y + box.height / 2,
                    (figure_type){FIGURE_LABEL_TYPE, 0.5, box.height + 2 * FIGURE_OVERHANG,
                                  .upright = true},
                    chart->y.caption);
}

void figure_mark(figure_canvas *canvas, const figure_chart *chart, double x, uint32_t colour) {
    cairo_move_to(canvas->cairo, figure_chart_x(chart, x), chart->box.y);
    cairo_rel_line_to(canvas->cairo, 0, chart->box.height);
    figure_stroke(canvas, colour, 0.6, true);
}

void figure_series(figure_canvas *canvas, const figure_chart *chart, const double *x,
                   const double *y, int32_t count, uint32_t colour) {
    const double radius = fmin(1.3, chart->box.width / count / 3);
    for (int32_t i = 0; i < count; i++)
        if (isnan(y[i]))
            cairo_new_sub_path(canvas->cairo);
        else
            cairo_line_to(canvas->cairo, figure_chart_x(chart, x[i]), figure_chart_y(chart, y[i]));
    figure_stroke(canvas, colour, 0.8, false);
    for (int32_t i = 0; i < count; i++)
        if (!isnan(y[i]))
            figure_dot(canvas, figure_chart_x(chart, x[i]), figure_chart_y(chart, y[i]), radius,
                       colour);
}

/* Adds a point for each column to the path, at a share of the way from its lowest to its highest.
 */
static void follow(cairo_t *cairo, const ms_view_curve *curve, const ms_view_range *ranges,
                   int columns, double share, bool backwards, figure_box box) {
    for (int i = 0; i < columns; i++) {
        int column = backwards ? columns - 1 - i : i;
        if (ms_view_range_is_empty(ranges[column]))
            continue;
        double height = (1 - share) * ms_view_curve_height(curve, ranges[column].low) +
                        share * ms_view_curve_height(curve, ranges[column].high);
        double x = box.x + box.width * (column + 1) / columns;
        double y = box.y + box.height * (1 - fmin(fmax(height, 0), 1));
        cairo_line_to(cairo, x, y);
        cairo_line_to(cairo, x, y); /* which makes a lone point a dot */
    }
}

void figure_curve(figure_canvas *canvas, const ms_view_curve *curve, const ms_view_range *ranges,
                  int columns, uint32_t colour, figure_box box) {
    follow(canvas->cairo, curve, ranges, columns, 0, false, box);
    follow(canvas->cairo, curve, ranges, columns, 1, true, box);
    figure_ink(canvas, colour, 0.25);
    cairo_fill(canvas->cairo);
    follow(canvas->cairo, curve, ranges, columns, 0.5, false, box);
    figure_stroke(canvas, colour, 0.8, false);
}
