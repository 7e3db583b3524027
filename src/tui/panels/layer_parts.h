/* What the raster and the flows share. */
#ifndef TUI_PANELS_LAYER_PARTS_H
#define TUI_PANELS_LAYER_PARTS_H

#include "tui/layers.h"

/* Takes the title's row, and returns the scene; or NULL if there is nothing to draw yet. */
const layer_scene *layers_draw_title(ui *self, area *room, const char *of_layers,
                                     const char *of_results);
/* A cell of two pixels. */
void layers_draw_cell(int x, int y, flow_pixel upper, flow_pixel lower);

/* A layer's place on the axis. */
typedef struct layer_tick {
    int32_t layer;
    int x;
} layer_tick;

/* Marks and names the `current` one, and names as many of the ticks as fit around it. */
void layers_draw_axis(const layer_scene *drawn, const layer_tick *ticks, int count,
                      layer_tick current, line row);
/* The nodes that change cluster at the current layer. */
void layers_draw_moves(const ui *self, const layer_scene *drawn, line row);

/* How many of the items the list's zoom shows, which is no fewer than `least`; or 0 for all. */
int32_t layers_zoomed(const ui *self, int32_t items, int32_t least);
/* Keeps the zoom in range, and the item, unless it is negative, among those from the list's top. */
void layers_scroll(ui *self, int32_t items, int32_t least, int32_t item);

#endif
