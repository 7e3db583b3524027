/* A file that is not open yet, as the browser shows it and as it loads. */
#ifndef TUI_PANELS_GLIMPSE_H
#define TUI_PANELS_GLIMPSE_H

#include "tui/ui.h"
#include "tui/work/files.h"

/* Takes the rows that it needs, but leaves some for the head. */
void glimpse_draw_notes(const glimpse *seen, area *room);
/* The first rows of a table, its sheets or variables, or else the first lines of text. */
void glimpse_draw_head(const product *seen, area room);
/* In place of the overview, while an input is opened or none is. */
void glimpse_draw_opening(ui *self, area room);

#endif
