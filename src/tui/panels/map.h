/* The map: the nodes in two dimensions. */
#ifndef TUI_PANELS_MAP_H
#define TUI_PANELS_MAP_H

#include "tui/prompt.h"
#include "tui/work/map_scene.h"

bool map_is_open(const ui *self);
/* Whether it is open, with that cell in its frame. */
bool map_is_under(const ui *self, int x, int y);
/* NULL until there is one. */
const map_scene *map_drawn(const ui *self);
/* What the supply of places should hold. */
request map_places_wanted(const ui *self);

/* From actions_map.c. */
action act_map_wide, act_map_zoom, act_map_pan, act_map_colour, act_map_choose_colour, act_map_axes,
    act_map_choose_axes, act_map_marks;
completer complete_map_colour, complete_map_axes;
/* These are the panel's `move` and `follow`, and what it does for the mouse. */
void map_move(ui *self, int down, int right);
void map_follow(ui *self);
action map_click;
void map_drag(ui *self, int x, int y);
void map_wheel(ui *self, bool up);

/* The parts that have files of their own. */

/* Everything inside the frame, in text. `cursor` is a node, or -1. */
void map_draw_cells(const map_scene *drawn, int32_t cursor, bool labelled, area place);
pen map_pen(const ms_map *map, uint8_t shade);
/* Without colours, what stands for a cluster or a class, by its row of the legend; or for a level.
 */
wchar_t map_key_symbol(const ms_map *map, int key);
wchar_t map_level_symbol(uint8_t level);

/* In a column if `upright`, and otherwise running on from row to row. */
void map_draw_legend(const ms_map *map, bool upright, area room);
/* What is under the cursor, or without one the axes and what is left out. False if there is
 * nothing to say. */
bool map_draw_caption(const product *painted, int32_t cursor, line row);

#endif
