/* Silhouette bars. A row of many nodes has a bar for their mean, a line through the bulk of them,
 * and the percentage that are misfits. */
#include <math.h>
#include <string.h>

#include "tui/panels/heatmap.h"
#include "tui/term/chart.h"

enum { WIDE = 16, SHARE_WIDTH = 5, NARROW_SHARE_WIDTH = 3 };

/* The parts of a row. Both sides of the axis have one scale. */
typedef struct bar_row {
    line negative, positive, share;
    double cells_per_unit;
} bar_row;

static bar_row divide(const scene *drawn, line row) {
    bool of_groups = drawn->span.bins < drawn->span.count || drawn->layout.of_clusters;
    bool is_wide = line_room(&row) >= WIDE;
    int share = !of_groups ? 0 : is_wide ? SHARE_WIDTH : NARROW_SHARE_WIDTH;
    line_field(&row, 1);
    ms_view_range axis = drawn->axis;
    int width = MS_MAX(0, line_room(&row) - share);
    int negative = (int)lround(width * axis.low / (axis.low - axis.high));
    negative = MS_MAX(axis.low < 0, MS_MIN(negative, width - 1));
    bar_row parts = {.cells_per_unit = 2 * negative > width ? negative / -axis.low
                                                            : (width - negative) / axis.high};
    parts.negative = line_field(&row, negative);
    parts.positive = line_field(&row, width - negative);
    parts.share = row;
    return parts;
}

/* There are few blocks that keep to the right of a cell, so the rest of it is drawn in reverse. */
static void draw_leftward(line field, pen chosen, double cells) {
    int eighths = (int)fmin(8 * line_room(&field), fmax(1, round(8 * cells)));
    for (int x = field.end - 1; eighths > 0; x--, eighths -= 8) {
        if (eighths >= 8 || !theme_is_unicode())
            canvas_glyph(x, field.y, chosen, eighths >= 4 ? L'█' : L'▐');
        else
            canvas_glyph(x, field.y, (pen){chosen.ink, chosen.paper, PEN_REVERSE},
                         L" ▉▊▋▌▍▎▏"[eighths]);
    }
}

static void draw_bulk(bar_row parts, ms_view_range bulk, pen chosen) {
    int zero = parts.positive.x;
    int from = zero + (int)lround(bulk.low * parts.cells_per_unit);
    int to = zero + (int)lround(bulk.high * parts.cells_per_unit);
    for (int x = MS_MAX(from, parts.negative.x); x < MS_MIN(to, parts.positive.end); x++)
        canvas_glyph(x, parts.positive.y, chosen, L'─');
}

/* Rounding hides neither a single misfit nor a single node that fits. */
static void draw_share(double share, line field) {
    if (share == 0 || line_room(&field) == 0)
        return;
    int percent = (int)fmin(99, round(100 * share));
    const char *unit = line_room(&field) >= SHARE_WIDTH ? "%" : "";
    tone shade = share >= 0.5 ? BAD : FAINT;
    if (share == 1)
        line_say_right(&field, shade, "all");
    else
        line_say_right(&field, shade, percent ? "%d%s" : "<%d%s", MS_MAX(percent, 1), unit);
}

void bars_draw(const scene *drawn, int32_t bin, int32_t colour, bool is_middle, line row) {
    const ms_view_band *band = &drawn->bands[bin];
    bar_row parts = divide(drawn, row);
    pen chosen = theme_cluster(colour);
    line axis = parts.positive;
    line_repeat(&axis, theme_pen(RULE), L'▏', 1);
    if (isnan(band->mean))
        return;
    if (is_middle) {
        draw_bulk(parts, band->bulk, chosen);
        draw_share(band->misfits, parts.share);
    }
    double cells = band->mean * parts.cells_per_unit;
    int width = line_room(&parts.positive);
    if (cells < 0)
        draw_leftward(parts.negative, band->nodes > 1 ? chosen : theme_pen(BAD), -cells);
    else
        chart_bar(&parts.positive, width, chosen, cells / width);
}

area bars_plot(const scene *drawn, area place) {
    bar_row parts = divide(drawn, (line){place.x, place.y, place.x + place.width, GROUND_NONE});
    return (area){parts.negative.x, place.y, parts.positive.end - parts.negative.x, place.height};
}

/* Where room is short, without the 0 before the point. */
static ms_view_number end_label(double value, bool is_brief) {
    ms_view_number label = ms_view_rough(value);
    char *digits = label.text + (value < 0);
    if (is_brief && strncmp(digits, "0.", 2) == 0)
        memmove(digits, digits + 1, strlen(digits));
    return label;
}

void bars_draw_axis(const scene *drawn, area place) {
    line row = {place.x, place.y + place.height, place.x + place.width, GROUND_NONE};
    bar_row parts = divide(drawn, row);
    bool is_brief = place.width < WIDE;
    line above = {row.x, place.y - 1, row.end, GROUND_NONE};
    if (line_room(&parts.share) > 0 && !isnan(drawn->layout.mean_silhouette))
        line_say_right(&above, FAINT, is_brief ? "%%<0" : "misfits");
    ms_view_number low = end_label(drawn->axis.low, is_brief);
    ms_view_number high = end_label(drawn->axis.high, is_brief);
    line ends = {parts.negative.x, row.y, parts.positive.end, GROUND_NONE};
    if (canvas_width(low.text) + canvas_width(high.text) >= line_room(&ends))
        ends.end = row.end;
    line_say(&ends, FAINT, "%s", low.text);
    line_say_right(&ends, FAINT, "%s", high.text);
    if (parts.positive.x > ends.x && parts.positive.x + 1 < ends.end)
        canvas_glyph(parts.positive.x, row.y, theme_pen(FAINT), L'0');
}
