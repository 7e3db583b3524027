/* Q beside the Q of null graphs, or the test for a gap among points. */
#include <ctype.h>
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
    bool above = test->tested_score > axis.high + spread,
         below = test->tested_score < axis.low - spread;
    line label = line_take(&room);
    area plot = room;
    if (above || below) {
        plot.width -= MARK_WIDTH;
        plot.x += below ? MARK_WIDTH : 0;
    } else {
        ms_view_range_include(&axis, test->tested_score);
    }
    chart_histogram(plot, test->null_scores, test->samples, axis);
    double share =
        axis.high > axis.low ? (test->tested_score - axis.low) / (axis.high - axis.low) : 0.5;
    int x = above ? room.width - 2 : below ? 1 : (int)(share * (room.width - 1));
    for (int y = 0; y < room.height - 2; y++)
        canvas_glyph(room.x + x, room.y + y, theme_pen(WARNING), L'│');
    if (above || below) {
        line gap = {above ? plot.x + plot.width : room.x, room.y + room.height - 2,
                    room.x + room.width, GROUND_NONE};
        line_say(&gap, RULE, above ? " ··· ▔▔▔▔" : "▔▔▔▔ ··· ");
        line end = {above ? plot.x + plot.width : room.x, gap.y + 1,
                    above ? room.x + room.width : plot.x, GROUND_NONE};
        (above ? line_say_right : line_say)(&end, WARNING, "%s",
                                            ms_view_fixed(test->tested_score, 4).text);
    }
    label.x += MS_MAX(0, MS_MIN(x - 5, room.width - 10));
    line_say(&label, WARNING, "this graph");
}

static void draw_p_value(const ms_significance *test, line *row) {
    line_say(row, FAINT, " p ");
    line_say(row, test->p_value <= MS_SIGNIFICANCE_LEVEL ? GOOD : WARNING, "%s ",
             ms_view_brief(test->p_value, 6).text);
}

static void draw_figures(const ms_significance *test, area *room) {
    line row = line_take(room);
    draw_fact(&row, "Q", ms_view_fixed(test->score, 4).text);
    if (test->null == MS_NULL_UNIMODAL) {
        draw_p_value(test, &row);
        return;
    }
    if (fabs(test->score - test->tested_score) > LEAST_SHOWN)
        draw_fact(&row, "tested as", ms_view_fixed(test->tested_score, 4).text);
    row = line_take(room);
    draw_fact(&row, "null Q", ms_view_fixed(test->null_mean, 4).text);
    line_say(&row, FAINT, "± %s ", ms_view_fixed(test->null_sd, 4).text);
    row = line_take(room);
    draw_fact(&row, "z", ms_view_fixed(test->z, 1).text);
    draw_p_value(test, &row);
    char count[80];
    snprintf(count, sizeof count, "%s of %s", ms_view_count(test->samples).text,
             ms_view_count(test->planned).text);
    draw_fact(&row, "nulls", count);
}

static void draw(ui *self, area room) {
    const ms_findings *found = draw_study(self, &room, "significance");
    if (!found)
        return;
    const ms_significance *test = &found->significance;
    const ms_null_info *null = ms_null_at((int)test->null);
    draw_figures(test, &room);
    room = (area){room.x + 1, room.y, room.width - 2, room.height};
    char verdict[MS_VERDICT_SIZE + 1] = "", basis[256];
    if (*test->verdict)
        snprintf(verdict, sizeof verdict, "%c%s.", toupper((unsigned char)*test->verdict),
                 test->verdict + 1);
    if (test->null == MS_NULL_UNIMODAL)
        snprintf(basis, sizeof basis, "Null model %s: %s.", null->name, null->summary);
    else
        snprintf(basis, sizeof basis, "Null model %s: %s. Clustered by %s.", null->name,
                 null->summary, found->method);
    int words = canvas_paragraph(&(area){.width = room.width}, FAINT, basis) +
                canvas_paragraph(&(area){.width = room.width}, STRONG, verdict);
    if (test->samples > 0 && room.height - words > 3)
        draw_nulls(test, area_take(&room, MS_MIN(room.height - words, MOST_PLOT_ROWS)));
    canvas_paragraph(&room, STRONG, verdict);
    canvas_paragraph(&room, FAINT, basis);
}

const panel panel_significance = {38, IN_SIGNIFICANCE, .study = MS_COMMAND_SIGNIFICANCE,
                                  .draw = draw};
