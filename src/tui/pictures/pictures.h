/* The parts of panels that are drawn in pixels, with the parts of figures. Each call takes its
 * area from any blocks that were drawn there, or returns false where there are no graphics. Words
 * stay with the panel. */
#ifndef TUI_PICTURES_PICTURES_H
#define TUI_PICTURES_PICTURES_H

#include "tui/term/picture.h"
#include "tui/work/product.h"

/* From heatmap.c. Each product is of scene_compute. */

/* The items under the cursor, or -1. */
typedef struct cursor_items {
    int32_t row, column;
} cursor_items;

/* The cells, with the strips of the clusters and classes in the columns and the row beside them. */
bool picture_heatmap(const product *painted, area cells, bool outlines, cursor_items cursor);
bool picture_strips(const product *painted, area place);
bool picture_silhouettes(const product *painted, area place);
bool picture_colour_bar(const product *painted, area place);

/* From charts.c. As with chart_value_axis, an axis runs from the middle of the first row to the
 * middle of the last. */

/* One channel of a run's history, which is dim after the step that is shown. */
bool picture_trace(const ms_snapshot *now, int channel, area plot);

enum { PICTURE_MOST_VALUES = 512 };

/* Heights from 0 to 1, or NaN, in even columns. More of them than there is room for make no
 * picture. */
typedef struct picture_values {
    int32_t count;
    int32_t selected, marked; /* or -1 */
    float heights[PICTURE_MOST_VALUES];
} picture_values;

/* As a line through dots, and as upright bars. */
bool picture_series(const picture_values *values, area plot);
bool picture_columns(const picture_values *values, area plot);

/* From layers.c. */

/* The products are of layer_scene_tile. The cursor is a row of the raster, or -1. */
bool picture_raster(const product *report, area cells, int32_t cursor);
bool picture_flexibility(const product *report, area place);
/* Of layer_scene_flow. */
bool picture_flows(const product *report, area cells);

/* From map.c. The product is of map_scene_compute, and the cursor a node or -1. */
bool picture_map(const product *report, area frame, bool labelled, int32_t cursor);

/* For painters: a frame that shows on any colour, around the box or, if that is small, its middle.
 */
void picture_draw_cursor(picture_sheet *sheet, figure_box box);

#endif
