/* The heatmap, with its names, strips, silhouette bars and legend. */
#ifndef TUI_PANELS_HEATMAP_H
#define TUI_PANELS_HEATMAP_H

#include "tui/ui.h"

/* Takes what it can use from the top left of the room. The heatmap is square. */
heatmap_areas heatmap_arrange(const ui *self, area room);
void heatmap_draw(ui *self);

/* The parts of it that have files of their own. */

/* Draws a strip cell by cell. With few colours or none, a cluster in the ink of the one before it
 * takes the other glyph. */
typedef struct strip {
    const wchar_t *glyphs;
    int32_t cluster;
    bool has_begun, is_other;
} strip;

void strip_draw(strip *self, const ms_clustering *of, int32_t cluster, int x, int y);
/* The cells, outlines, values and cursor, and the row above them. */
void heat_draw(const ui *self, const product *painted, area place);
/* The strips of annotations, with their letters above them. */
void strips_draw(const scene *drawn, area place);
void strips_draw_legend(const scene *drawn, area room);
void legend_draw_swatch(line *row, heat at);
/* For a level from 0 to 1 on which, unlike a weight, 0 is only the lowest. */
heat heat_of_level(double level);
/* The sequential ramp between two labels. */
void legend_draw_ramp(line *row, const char *low, const char *high);
/* In place of all the rest. */
void markers_draw(ui *self, area room);
/* One row of the silhouettes. Of a bin's several, only the middle one has more than the bar. */
void bars_draw(const scene *drawn, int32_t bin, int32_t colour, bool is_middle, line row);
/* The part of their place that the bars can reach. */
area bars_plot(const scene *drawn, area place);
/* In the rows above and below the bars. */
void bars_draw_axis(const scene *drawn, area place);

/* No screen has more rows or columns of names. */
enum { MOST_NAMES = 256 };

#endif
