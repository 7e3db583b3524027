/* The history of the run: sparklines in the overview, and full charts as a panel. */
#include <math.h>

#include "tui/panels/panel.h"
#include "tui/term/chart.h"

enum { SPARKLINES = 3, AXIS_WIDTH = 10 };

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

static void draw_sparkline(const ms_snapshot *now, const ms_view_curve *curve,
                           const ms_view_range *ranges, area plot) {
    double usual = 0, counted = 0;
    for (int x = 0; x < plot.width; x++)
        if (!ms_view_range_is_empty(ranges[x])) {
            usual += ms_view_curve_height(curve, ranges[x].low) +
                     ms_view_curve_height(curve, ranges[x].high);
            counted += 2;
        }
    int current = ms_view_trace_column(&now->trace, now->step.index, plot.width);
    for (int x = 0; x < plot.width; x++) {
        if (ms_view_range_is_empty(ranges[x]))
            continue;
        double low = ms_view_curve_height(curve, ranges[x].low);
        double high = ms_view_curve_height(curve, ranges[x].high);
        if (x > current)
            chart_column(plot, x, theme_pen(RULE), high);
        else
            chart_spread(plot, x, (ms_view_range){low, high}, usual / counted);
    }
}

int history_height(int spark_rows) {
    return spark_rows == 0 ? 4 : 3 + SPARKLINES * (1 + spark_rows);
}

void history_draw(ui *self, area room) {
    const ms_snapshot *now = self->now;
    int rows = (room.height - history_height(1)) / SPARKLINES + 1;
    bool brief = room.height < history_height(1);
    canvas_title(&room, "history");
    room.width = MS_MIN(room.width, CHART_MOST_WIDTH);
    int width = room.width - 2;
    for (int channel = 0, drawn = 0; channel < MS_VIEW_CHANNELS && drawn < SPARKLINES; channel++) {
        ms_view_range ranges[CHART_MOST_WIDTH];
        ms_view_curve curve = ms_view_trace_curve(&now->trace, channel, width, ranges);
        if (!curve.name || room.height == 0)
            continue;
        line caption = line_take(&room);
        caption.end--;
        draw_caption(now, channel, &curve, &caption);
        area plot = area_take(&room, brief ? 1 : rows + (drawn == 0));
        plot = (area){plot.x + 1, plot.y, width, plot.height};
        draw_sparkline(now, &curve, ranges, plot);
        ui_hotspot(self, plot, go_to_pointer, width);
        if (drawn++ == 0) {
            line marks = line_take(&room);
            line_field(&marks, 1);
            draw_marks(now, line_field(&marks, width), L' ');
        }
    }
}

static void draw_value_axis(const ms_view_curve *curve, area room) {
    bool flat = ms_view_curve_is_flat(curve);
    for (int y = 0, last = room.height - 1; y <= last; y++) {
        line row = line_take(&room);
        bool ticked = flat ? y == last / 2 : y == 0 || y == last || (last > 3 && y == last / 2);
        double value = ms_view_curve_value(curve, last ? 1 - (double)y / last : 1);
        line_cell(&row, AXIS_WIDTH - 2, FAINT, ticked ? ms_view_brief(value, 7).text : "");
        line_say(&row, RULE, ticked ? " ┤" : " │");
    }
}

/* Each range reaches to the one before it, so that the line is unbroken. */
static void to_heights(const ms_view_curve *curve, ms_view_range *ranges, int count) {
    ms_view_range before = ms_view_range_empty();
    for (int i = 0; i < count; i++) {
        if (ms_view_range_is_empty(ranges[i]))
            continue;
        ms_view_range own = {ms_view_curve_height(curve, ranges[i].low),
                             ms_view_curve_height(curve, ranges[i].high)};
        ranges[i] =
            (ms_view_range){fmin(own.low, ms_view_range_is_empty(before) ? 1 : before.high),
                            fmax(own.high, ms_view_range_is_empty(before) ? 0 : before.low)};
        before = own;
    }
}

static void draw_chart(ui *self, int channel, area room) {
    const ms_snapshot *now = self->now;
    ms_view_range ranges[2 * CHART_MOST_WIDTH];
    int width = room.width - AXIS_WIDTH - 1;
    ms_view_curve curve = ms_view_trace_curve(&now->trace, channel, 2 * width, ranges);
    line caption = line_take(&room);
    line_field(&caption, AXIS_WIDTH - 1);
    caption.end--;
    draw_caption(now, channel, &curve, &caption);
    draw_value_axis(&curve, room);
    area plot = {room.x + AXIS_WIDTH, room.y, width, room.height};
    int current = ms_view_trace_column(&now->trace, now->step.index, width);
    for (int y = 0; y < plot.height && now->step.index < now->trace.steps; y++)
        canvas_glyph(plot.x + current, plot.y + y, theme_pen(FAINT), L'│');
    to_heights(&curve, ranges, 2 * width);
    chart_band(plot, ranges, current);
    ui_hotspot(self, plot, go_to_pointer, width);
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
        ms_view_range all;
        ms_view_curve curve = ms_view_trace_curve(&now->trace, channels[i], 1, &all);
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
