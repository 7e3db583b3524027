/* The history of the run: small charts in the overview, and full charts as a panel. */
#include <math.h>

#include "tui/panels/panel.h"
#include "tui/pictures/pictures.h"
#include "tui/term/chart.h"

enum { SPARKLINES = 3, AXIS_WIDTH = 10, SMALL_AXIS_WIDTH = 8, LEAST_ROWS_FOR_EXTREMES = 7 };

static double value_now(const ms_snapshot *now, int channel) {
    if (now->step.index == 0)
        return channel == MS_VIEW_SCORE ? now->shown->score : NAN;
    if (channel == MS_VIEW_SCORE)
        return now->step.done || !now->following ? now->shown->score : now->step.score;
    return channel == MS_VIEW_CLUSTERS ? now->step.clusters
                                       : now->step.series[channel - MS_VIEW_SERIES];
}

static void draw_caption(const ms_snapshot *now, int channel, const ms_view_curve *curve,
                         line *row) {
    double value = value_now(now, channel);
    line_say(row, FAINT, " %s ", curve->name);
    ms_view_number number = channel == MS_VIEW_SCORE ? ms_view_fixed(value, 4)
                            : value >= 1000          ? ms_view_rough(value)
                                                     : ms_view_brief(value, 7);
    line_say(row, STRONG, "%s ", isnan(value) ? "" : number.text);
    if (channel == MS_VIEW_SCORE && isfinite(now->trace.best) && now->trace.steps > 0)
        line_say_right(row, GOOD, " best %s", ms_view_fixed(now->trace.best, 4).text);
    if (curve->logarithmic)
        line_say_right(row, FAINT, " log");
}

static void draw_marks(const ms_snapshot *now, line row, wchar_t rule) {
    int width = line_room(&row), left = row.x;
    line_repeat(&row, theme_pen(RULE), rule, width);
    if (width == 0 || now->trace.steps == 0)
        return;
    int current = ms_view_trace_column(&now->trace, now->step.index, width);
    int best = ms_view_trace_column(&now->trace, now->trace.best_step, width);
    if (now->trace.best_step > 0)
        canvas_glyph(left + best, row.y, theme_pen(GOOD), L'◆');
    canvas_glyph(left + current, row.y, theme_pen(best == current ? GOOD : STRONG), L'▲');
}

/* `which` is the width of the plot, and it ends a cell before the panel does. */
static ACTION(go_to_pointer) {
    int left = self->side.x + self->side.width - 1 - which;
    int64_t step = (self->pointer_x - left + 1) * self->now->trace.steps / which;
    ui_pause(self);
    ui_order(self, (order){ORDER_GO_TO, .steps = MS_MAX(step, 0), .doing = "stepping"});
}

/* Where a column holds many steps, their lowest and highest. Returns the axis that takes them in.
 */
static ms_view_curve draw_extremes(const ms_view_trace *trace, int channel, area plot,
                                   int current) {
    ms_view_range ranges[2 * CHART_MOST_WIDTH];
    double ends[2 * CHART_MOST_WIDTH];
    ms_view_curve curve = ms_view_trace_curve(trace, channel, 2 * plot.width, ranges);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 2 * plot.width; i++)
            ends[i] = ms_view_range_is_empty(ranges[i]) ? NAN
                      : side                            ? ranges[i].high
                                                        : ranges[i].low;
        chart_line(plot, &curve, ends, SPREAD, current);
    }
    return curve;
}

static ms_view_curve curve_of(const ms_snapshot *now, int channel) {
    ms_view_range all;
    return ms_view_trace_curve(&now->trace, channel, 1, &all);
}

/* A small chart of many steps would be a thicket, so it joins fewer means with straight lines. */
static ms_view_curve trace_line(const ms_view_trace *trace, int channel, area plot,
                                double *values) {
    enum { MANY_STEPS = 1000, DOTS_APART = 3 };
    int dots = 2 * plot.width, points = dots / DOTS_APART;
    if (trace->steps < MANY_STEPS || plot.height >= LEAST_ROWS_FOR_EXTREMES || points < 2)
        return ms_view_trace_line(trace, channel, dots, values);
    double means[CHART_MOST_WIDTH];
    ms_view_curve curve = ms_view_trace_line(trace, channel, points, means);
    for (int dot = 0; dot < dots; dot++) {
        double place = (double)dot * (points - 1) / (dots - 1);
        int before = MS_MIN((int)place, points - 2);
        values[dot] = means[before] + (place - before) * (means[before + 1] - means[before]);
    }
    return curve;
}

/* Takes the left of the room for the axis, and returns the rest. */
static area draw_plot(ui *self, int channel, int axis_width, area room) {
    const ms_snapshot *now = self->now;
    area plot = {room.x + axis_width, room.y, MS_MAX(1, room.width - axis_width - 1), room.height};
    int current = ms_view_trace_column(&now->trace, now->step.index, plot.width);
    for (int y = 0; y < plot.height && now->step.index < now->trace.steps; y++)
        canvas_glyph(plot.x + current, plot.y + y, theme_pen(RULE), L'│');
    double means[2 * CHART_MOST_WIDTH];
    ms_view_curve curve = trace_line(&now->trace, channel, plot, means);
    if (plot.height >= LEAST_ROWS_FOR_EXTREMES && theme_is_rich())
        curve = draw_extremes(&now->trace, channel, plot, current);
    chart_line(plot, &curve, means, ACCENT, current);
    if (picture_trace(now, channel, plot))
        curve = curve_of(now, channel);
    chart_value_axis(&curve, (area){room.x + 1, room.y, axis_width - 1, room.height});
    ui_hotspot(self, plot, go_to_pointer, plot.width);
    return plot;
}

int history_height(int spark_rows) {
    return spark_rows == 0 ? 5 : 2 + SPARKLINES * (1 + MS_MAX(2, spark_rows)) + (spark_rows > 2);
}

/* Each chart has two rows or more, for the ends of its axis. */
void history_draw(ui *self, area room) {
    const ms_snapshot *now = self->now;
    int channels[MS_VIEW_CHANNELS], count = ms_view_trace_channels(&now->trace, channels);
    canvas_title(&room, "history");
    room.width = MS_MIN(room.width, CHART_MOST_WIDTH);
    count = MS_MIN(MS_MIN(count, SPARKLINES), MS_MAX(1, (room.height - 1) / 3));
    int rows = (room.height - 1) / MS_MAX(count, 1) - 1;
    for (int i = 0; i < count; i++) {
        ms_view_curve curve = curve_of(now, channels[i]);
        line caption = line_take(&room);
        caption.end--;
        draw_caption(now, channels[i], &curve, &caption);
        int height = i > 0 ? rows : room.height - 1 - (count - 1) * (rows + 1);
        area plot = draw_plot(self, channels[i], SMALL_AXIS_WIDTH, area_take(&room, height));
        if (i == 0) {
            line marks = line_take(&room);
            line_cell(&marks, SMALL_AXIS_WIDTH, RULE, "└");
            draw_marks(now, line_field(&marks, plot.width), L'─');
        }
    }
}

static void draw_chart(ui *self, int channel, area room) {
    ms_view_curve curve = curve_of(self->now, channel);
    line caption = line_take(&room);
    line_field(&caption, AXIS_WIDTH - 1);
    caption.end--;
    draw_caption(self->now, channel, &curve, &caption);
    if (room.height == 1)
        chart_say_range(&curve, &caption);
    draw_plot(self, channel, AXIS_WIDTH, room);
}

static void draw_step_axis(const ms_snapshot *now, area room) {
    enum { TICKS = 4 };
    line rule = line_take(&room), labels = line_take(&room);
    line_cell(&rule, AXIS_WIDTH, RULE, "└");
    line_cell(&labels, AXIS_WIDTH, FAINT, "step ");
    rule.end = --labels.end;
    draw_marks(now, rule, L'─');
    line_say_right(&labels, FAINT, "%s", ms_view_count(now->trace.steps).text);
    int ticks = now->trace.steps >= 5 * (int64_t)TICKS ? TICKS : 1;
    for (int tick = 0; tick < ticks; tick++) {
        labels.x = rule.x + line_room(&rule) * tick / ticks;
        line_say(&labels, FAINT, "%s", ms_view_count(now->trace.steps * tick / ticks).text);
    }
}

static void draw_charts(ui *self, area room) {
    const ms_snapshot *now = self->now;
    int channels[MS_VIEW_CHANNELS], count = ms_view_trace_channels(&now->trace, channels);
    line title =
        canvas_title(&room, "history of %s%s%s", now->trace.method->name,
                     now->finisher ? ", then " : "", now->finisher ? now->finisher->name : "");
    if (count == 0) {
        canvas_paragraph(&room, FAINT, " No steps yet: space runs.");
        return;
    }
    line_say_right(&title, GOOD, " ◆ best, at step %s ", ms_view_count(now->trace.best_step).text);
    room.width = MS_MIN(room.width, CHART_MOST_WIDTH);
    self->list.page = room.width / 10;
    area charts = area_take(&room, room.height - 2);
    /* The score has the largest share of the rows, and a flat line needs none. */
    int shares[MS_VIEW_CHANNELS], left = 0;
    for (int i = 0; i < count; i++) {
        ms_view_curve curve = curve_of(now, channels[i]);
        left += shares[i] = i == 0 ? 2 : !ms_view_curve_is_flat(&curve);
    }
    for (int i = 0; i < count; left -= shares[i++]) {
        int spare = charts.height - 2 * (count - i);
        draw_chart(self, channels[i],
                   area_take(&charts, 2 + (left ? spare * shares[i] / left : 0)));
    }
    draw_step_axis(now, room);
}

static void scrub(ui *self, int down, int right) {
    const ms_snapshot *now = self->now;
    if (now->trace.steps == 0)
        return;
    int64_t stride = 1 + now->trace.steps / MS_MAX(self->side.width, 1);
    int64_t from = ui_has_orders(self) ? self->list.step : now->step.index;
    double wanted = (double)from + ((double)down + right) * (double)stride;
    self->list.step = (int64_t)fmax(0, fmin(wanted, (double)now->trace.steps));
    ui_pause(self);
    ui_order(self, (order){ORDER_GO_TO, .steps = self->list.step, .doing = "stepping"});
}

const panel panel_traces = {0, IN_TRACES, .draw = draw_charts, .move = scrub};
