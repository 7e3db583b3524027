/* Silhouette bars. A row of many nodes is solid up to their lowest, shaded up to their mean, and a
 * line up to their highest; any negative one shows to the left of the axis. */
#include <math.h>

#include "tui/panels/heatmap.h"
#include "tui/term/chart.h"

/* The cells to the left of the axis. */
static int negative_width(ms_view_range axis, line row) {
    return MS_MAX(2, (int)lround(line_room(&row) * axis.low / (axis.low - axis.high)));
}

static void draw_negative(const ms_view_band *band, double cells_per_unit, line field) {
    double lowest = -band->spread.low * cells_per_unit, mean = -band->mean * cells_per_unit;
    for (int cell = 0; cell < line_room(&field) && cell < lowest; cell++) {
        wchar_t glyph = mean > cell + 0.5 ? L'█' : mean > cell || cell == 0 ? L'▐' : L'─';
        canvas_glyph(field.end - 1 - cell, field.y, theme_pen(BAD), glyph);
    }
}

void bars_draw(const ms_view_band *band, ms_view_range axis, int32_t colour, line row) {
    line negative = line_field(&row, negative_width(axis, row));
    int width = line_room(&row);
    double reach = axis.high;
    pen chosen = theme_cluster(colour);
    canvas_glyph(row.x, row.y, theme_pen(RULE), L'▏');
    if (isnan(band->mean))
        return;
    draw_negative(band, width / reach, negative);
    int highest = (int)lround(fmin(1, band->spread.high / reach) * width);
    if (band->nodes > 1)
        line_repeat(&(line){row.x, row.y, row.end, GROUND_NONE}, chosen, L'─', highest);
    int left = row.x;
    chart_bar(&row, width, chosen, band->mean / reach);
    for (int cell = (int)lround(fmax(0, band->spread.low) / reach * width);
         cell + 1 <= band->mean / reach * width; cell++)
        canvas_glyph(left + cell, row.y, chosen, L'▒');
}

void bars_draw_axis(ms_view_range axis, line row) {
    line negative = line_field(&row, negative_width(axis, row));
    if (line_room(&negative) > 6)
        line_say(&negative, FAINT, "%s", ms_view_rough(axis.low).text);
    line_say(&row, FAINT, "0");
    line_say_right(&row, FAINT, "%s", ms_view_rough(axis.high).text);
}
