#include "tui/term/chart.h"

#include <math.h>

#include <modscope/view.h>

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

void chart_spread(area plot, int x, ms_view_range heights, double usual) {
    int low = eighths_of(plot, heights.low), row = (low - 1) / 8;
    pen solid = theme_pen(ACCENT);
    if (!theme_is_rich() || row == (eighths_of(plot, heights.high) - 1) / 8) {
        chart_column(plot, x, solid,
                     heights.low + heights.high < 2 * usual ? heights.low : heights.high);
        return;
    }
    chart_column(plot, x, theme_pen(SPREAD), heights.high);
    solid.paper = theme_pen(SPREAD).ink;
    chart_column(plot, x, solid, heights.low);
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

void chart_band(area plot, const ms_view_range *heights, int dim_from) {
    for (int x = 0; x < plot.width; x++, heights += 2)
        for (int y = 0; y < plot.height; y++) {
            unsigned dots = dots_in(heights[0], 0, 4 * y, 4 * plot.height) |
                            dots_in(heights[1], 1, 4 * y, 4 * plot.height);
            if (dots)
                canvas_glyph(plot.x + x, plot.y + plot.height - 1 - y,
                             theme_pen(x > dim_from ? RULE : ACCENT),
                             theme_is_unicode() ? (wchar_t)(0x2800 + dots) : L'*');
        }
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
    line rule = line_take(&plot), ends = line_take(&plot);
    line_repeat(&rule, theme_pen(RULE), L'▔', plot.width);
    if (count == 0)
        return;
    line_say(&ends, FAINT, "%s", ms_view_fixed(axis.low, 4).text);
    line_say_right(&ends, FAINT, "%s", ms_view_fixed(axis.high, 4).text);
}
