/* Q beside the Q of null graphs. */
#include <math.h>
#include <stdio.h>

#include "tui/panels/panel.h"
#include "tui/term/chart.h"

enum { MARK_WIDTH = 9, MOST_PLOT_ROWS = 20 };
/* Half of the last decimal of a Q. */
static const double LEAST_SHOWN = 0.00005;

/* A score far from the nulls stands past a break in the axis, or they would be a single bar. */
static void draw_nulls(const ms_significance *test, area room) {
    ms_view_range axis = ms_view_range_empty();
    for (int32_t i = 0; i < test->samples; i++)
        ms_view_range_include(&axis, test->null_scores[i]);
    double spread = axis.high - axis.low;
    bool above = test->score > axis.high + spread, below = test->score < axis.low - spread;
    line label = line_take(&room);
    area plot = room;
    if (above || below) {
        plot.width -= MARK_WIDTH;
        plot.x += below ? MARK_WIDTH : 0;
    } else {
        ms_view_range_include(&axis, test->score);
    }
    chart_histogram(plot, test->null_scores, test->samples, axis);
    double share = axis.high > axis.low ? (test->score - axis.low) / (axis.high - axis.low) : 0.5;
    int x = above ? room.width - 2 : below ? 1 : (int)(share * (room.width - 1));
    for (int y = 0; y < room.height - 2; y++)
        canvas_glyph(room.x + x, room.y + y, theme_pen(WARNING), L'│');
    if (above || below) {
        line gap = {above ? plot.x + plot.width : room.x, room.y + room.height - 2,
                    room.x + room.width, GROUND_NONE};
        line_say(&gap, RULE, above ? " ··· ▔▔▔▔" : "▔▔▔▔ ··· ");
    }
    label.x += MS_MAX(0, MS_MIN(x - 5, room.width - 10));
    line_say(&label, WARNING, "this graph");
}

static bool is_capped(const ms_significance *test) {
    return test->score - test->tested_score > LEAST_SHOWN;
}

static const char *verdict(const ms_significance *test, bool complete) {
    if (!complete)
        return "";
    if (test->p_value <= 0.05)
        return "The clusters are stronger than the null model gives by chance.";
    return 1.0 / (test->samples + 1) > 0.05
               ? "Too few samples to tell: raise :samples."
               : "The null model gives clusters this strong by chance.";
}

static void draw(ui *self, area room) {
    const ms_findings *found = draw_study(self, &room, "significance");
    if (!found)
        return;
    const ms_significance *test = &found->significance;
    const ms_null_info *null = ms_null_at((int)test->null);
    char text[512];
    snprintf(text, sizeof text, "%s of %s", ms_view_count(test->samples).text,
             ms_view_count(test->planned).text);
    line row = line_take(&room);
    draw_fact(&row, "Q", ms_view_fixed(test->score, 4).text);
    if (is_capped(test))
        draw_fact(&row, "tested as", ms_view_fixed(test->tested_score, 4).text);
    row = line_take(&room);
    draw_fact(&row, "null Q", ms_view_fixed(test->null_mean, 4).text);
    line_say(&row, FAINT, "± %s ", ms_view_fixed(test->null_sd, 4).text);
    row = line_take(&room);
    draw_fact(&row, "z", ms_view_fixed(test->z, 1).text);
    line_say(&row, FAINT, " p ");
    line_say(&row, test->p_value <= 0.05 ? GOOD : WARNING, "%s ",
             ms_view_brief(test->p_value, 6).text);
    draw_fact(&row, "nulls", text);
    room = (area){room.x + 1, room.y, room.width - 2, room.height};
    snprintf(text, sizeof text, "Null model %s: %s. Clustered by %s%s.", null->name, null->summary,
             found->method, is_capped(test) ? ", whose Q in this graph is what is tested" : "");
    int words = canvas_paragraph(&(area){.width = room.width}, FAINT, text) + 2;
    area plot = area_take(&room, MS_MIN(room.height - words, MOST_PLOT_ROWS));
    if (test->samples > 0 && plot.height > 3)
        draw_nulls(test, plot);
    canvas_paragraph(&room, STRONG, verdict(test, found->complete));
    canvas_paragraph(&room, FAINT, text);
}

const panel panel_significance = {38, IN_SIGNIFICANCE, .study = MS_COMMAND_SIGNIFICANCE,
                                  .draw = draw};
