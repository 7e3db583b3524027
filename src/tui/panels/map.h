/* The heatmap, with its names, strips, silhouette bars and legend. */
#ifndef TUI_PANELS_MAP_H
#define TUI_PANELS_MAP_H

#include "tui/ui.h"

/* Takes what it can use from the top left of the room. The heatmap is square. */
map_areas map_arrange(const ui *self, area room);
void map_draw(ui *self);

/* The parts of it that have files of their own. */

/* The cells, outlines, values and cursor, and the row above them. */
void heat_draw(const ui *self, const product *painted, area place);
/* One row of the silhouettes, whose axis ends at `reach`. */
void bars_draw(const view_band *band, double reach, int32_t colour, line row);
void bars_draw_axis(double reach, line row);

#endif
