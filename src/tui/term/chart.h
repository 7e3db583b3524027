/* Bars and plots in text cells. Heights and lengths run from 0 to 1. */
#ifndef TUI_TERM_CHART_H
#define TUI_TERM_CHART_H

#include <modscope/view.h>

#include "tui/term/canvas.h"

/* Plots are no wider than this many cells. */
enum { CHART_MOST_WIDTH = 512 };

/* Takes `width` cells. Any length above 0 shows. */
void chart_bar(line *row, int width, pen chosen, double length);
/* A bar with a track and a percentage, which takes all of the line. */
void chart_progress(line *row, double fraction);
/* An upright bar in one column of the area. Any height shows but NaN. */
void chart_column(area plot, int x, pen chosen, double height);
/* A line through two values for each column of the area, with gaps at NaN. The columns after
 * `dim_from` are drawn dim. */
void chart_line(area plot, const ms_view_curve *curve, const double *values, tone ink,
                int dim_from);
/* A rule down the right of the room, with the values at its ends. One row has no room for them. */
void chart_value_axis(const ms_view_curve *curve, area room);
/* What stands in for that axis: its two ends, at the right of the row if they fit. */
void chart_say_range(const ms_view_curve *curve, line *row);
/* How many of the values fall in each column, with the axis and its ends on the last two rows. */
void chart_histogram(area plot, const double *values, int32_t count, ms_view_range axis);

#endif
