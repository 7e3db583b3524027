/* Which part of the heatmap is shown, and the cursor in it. The cursor is a node, not a place: it
 * keeps to that node as the rows are sorted. */
#ifndef TUI_CAMERA_H
#define TUI_CAMERA_H

#include "tui/ui.h"

/* Wide enough for a number. */
enum { VALUE_WIDTH = 6 };

window camera_window(const ui *self, int32_t items);
/* Brings the cursor into view, unless a run is moving the rows. */
void camera_follow(ui *self);
/* Each shows the cursor if it is hidden. */
/* By rows of text, and by columns. */
void camera_move(ui *self, int down, int right);
/* The window and the cursor together, by shares of the window. */
void camera_pan(ui *self, double down, double right);
/* In or out by one notch, with the cursor in the middle or, if `anchored`, where it is. */
void camera_zoom(ui *self, bool in, bool anchored);
/* Puts the cursor on a cell of the screen, in or beside the heatmap. */
void camera_point(ui *self, int x, int y);
void camera_fit(ui *self);
/* To a node of that cluster, if there is one. */
void camera_go_to_cluster(ui *self, int32_t cluster);
/* By their numbers; to the first, if the cursor is hidden. */
void camera_next_cluster(ui *self, int steps);

#endif
