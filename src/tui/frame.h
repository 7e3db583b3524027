/* One frame: the header, the heatmap, a panel, the status line and the footer. */
#ifndef TUI_FRAME_H
#define TUI_FRAME_H

#include "tui/ui.h"

/* Divides the terminal between the heatmap and the panel. */
void frame_arrange(ui *self);
void frame_draw(ui *self);

#endif
