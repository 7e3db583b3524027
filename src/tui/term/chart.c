#include "tui/term/chart.h"

#include <math.h>
#include <stdio.h>

#include <modscope/view.h>

#include "tui/pictures/pictures.h"

void chart_bar(line *row, int width, pen chosen, double length) {
    line field = line_field(row, width);
    if (!(length > 0))
        return;
    int eighths = MS_MAX(1, (int)lround(fmin(length, 1) * width * 8));
    line_repeat(&field, chosen, L'█', eighths / 8);
    line_repeat(&field, chosen, L" ▏▎▍▌▋▊▉"[eighths % 8], eighths % 8 > 0);
}

void chart_progress(line *row, double fraction) {
    fraction = fmin(1, fmax(0, fraction));
    line_say_right(row, PLAIN, " %3d%%", (int)(fraction * 100));
    line_repeat(row, theme_pen(ACCENT), L'━', (int)(fraction * line_room(row)));
    line_repeat(row, theme_pen(RULE), L'─', line_room(row));
}

static int eighths_of(area plot, double height) {
    return 1 + (int)lround(fmin(1, fmax(0, height)) * (plot.height * 8 - 1));
}

void chart_column(area plot, int x, pen chosen, double height) {
    if (isnan(height))
        return;
    int eighths = eighths_of(plot, height);
    for (int y = plot.height - 1; y >= 0 && eighths > 0; y--, eighths -= 8)
        canvas_glyph(plot.x + x, plot.y + y, chosen, L" ▁▂▃▄▅▆▇█"[MS_MIN(eighths, 8)]);
}

/* The dots of one side of a braille cell that lie in the range. Rows of dots count upwards. */
static unsigned dots_in(ms_view_range range, int side, int lowest_row, int rows) {
    static const unsigned bits[2][4] = {{0x40, 0x04, 0x02, 0x01}, {0x80, 0x20, 0x10, 0x08}};
    unsigned dots = 0;
    for (int row = 0; row < 4 && !ms_view_range_is_empty(range); row++)
        if (lowest_row + row >= lround(range.low * (rows - 1)) &&
            lowest_row + row <= lround(range.high * (rows - 1)))
            dots |= bits[side][row];
    return dots;
}

/* By whether the dots are all at the foot of the cell, none of them are, or it is crossed. */
static wchar_t ascii_for(unsigned dots) {
    enum { FOOT = 0xc0, HEAD = 0x09 };
    return dots & FOOT ? dots & HEAD ? L'|' : L'_' : L'-';
}

/* The heights from a value to the one before it, so that the line is unbroken. */
static ms_view_range stroke_at(const ms_view_curve *curve, const double *values, int at) {
    ms_view_range heights = ms_view_range_empty();
    for (int i = at; i >= MS_MAX(0, at - 1) && !isnan(values[i]); i--)
        ms_view_range_include(&heights, ms_view_curve_height(curve, values[i]));
    return heights;
}

void chart_line(area plot, const ms_view_curve *curve, const double *values, tone ink,
                int dim_from) {
    for (int x = 0; x < plot.width; x++) {
        ms_view_range left = stroke_at(curve, values, 2 * x);
        ms_view_range right = stroke_at(curve, values, 2 * x + 1);
        for (int y = 0; y < plot.height; y++) {
            unsigned dots = dots_in(left, 0, 4 * y, 4 * plot.height) |
                            dots_in(right, 1, 4 * y, 4 * plot.height);
            if (dots)
                canvas_glyph(plot.x + x, plot.y + plot.height - 1 - y,
                             theme_pen(x > dim_from ? RULE : ink),
                             theme_is_unicode() ? (wchar_t)(0x2800 + dots) : ascii_for(dots));
        }
    }
}

void chart_value_axis(const ms_view_curve *curve, area room) {
    enum { LEAST_FOR_MIDDLE = 5 };
    bool is_empty = ms_view_range_is_empty(curve->axis), flat = ms_view_curve_is_flat(curve);
    for (int y = 0, last = room.height - 1; y <= last; y++) {
        line row = line_take(&room);
        bool ticked = flat ? y == last / 2
                           : y == 0 || y == last || (last + 1 >= LEAST_FOR_MIDDLE && 2 * y == last);
        ticked &= !is_empty && (last > 0 || flat);
        double value = ms_view_curve_value(curve, last ? 1 - (double)y / last : 1);
        line_say_right(&row, RULE, ticked ? "┤" : "│");
        if (ticked)
            line_say_right(&row, FAINT, "%s", ms_view_brief(value, line_room(&row)).text);
    }
}

void chart_say_range(const ms_view_curve *curve, line *row) {
    enum { WIDTH = 5 };
    if (ms_view_range_is_empty(curve->axis) || ms_view_curve_is_flat(curve))
        return;
    char range[2 * sizeof(ms_view_number) + sizeof "  to "];
    snprintf(range, sizeof range, curve->axis.low < 0 ? " %s to %s" : " %s–%s",
             ms_view_brief(curve->axis.low, WIDTH).text,
             ms_view_brief(curve->axis.high, WIDTH).text);
    if (canvas_width(range) <= line_room(row))
        line_say_right(row, FAINT, "%s", range);
}

void chart_histogram(area plot, const double *values, int32_t count, ms_view_range axis) {
    int32_t counts[CHART_MOST_WIDTH] = {0}, most = 0;
    int thickness = plot.width >= 24 ? 2 : 1;
    int bins = MS_MIN(plot.width, CHART_MOST_WIDTH) / thickness;
    for (int32_t i = 0; i < count && bins > 0; i++) {
        double share = axis.high > axis.low ? (values[i] - axis.low) / (axis.high - axis.low) : 0.5;
        int bin = (int)fmin(bins - 1, fmax(0, share * bins));
        counts[bin]++;
        most = MS_MAX(most, counts[bin]);
    }
    area bars = area_take(&plot, plot.height - 2);
    for (int x = 0; x < bins * thickness; x++) {
        int32_t inside = counts[x / thickness];
        chart_column(bars, x, theme_pen(ACCENT), inside ? (double)inside / most : NAN);
    }
    picture_values heights = {.count = bins, .selected = -1, .marked = -1};
    for (int bin = 0; bin < bins; bin++)
        heights.heights[bin] = counts[bin] ? (float)counts[bin] / (float)most : NAN;
    picture_columns(&heights, bars);
    line rule = line_take(&plot), ends = line_take(&plot);
    line_repeat(&rule, theme_pen(RULE), L'▔', plot.width);
    if (count == 0)
        return;
    line_say(&ends, FAINT, "%s", ms_view_fixed(axis.low, 4).text);
    line_say_right(&ends, FAINT, "%s", ms_view_fixed(axis.high, 4).text);
    char tallest[64];
    snprintf(tallest, sizeof tallest, "tallest: %s", ms_view_count(most).text);
    int spare = line_room(&ends) - canvas_width(tallest);
    line_field(&ends, spare / 2);
    if (spare >= 2)
        line_say(&ends, FAINT, "%s", tallest);
}
