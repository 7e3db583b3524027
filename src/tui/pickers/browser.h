/* The file browser. It stands in a folder, and its line is a path from there: up to the last slash
 * that names the folder to list, and the rest filters the list. */
#ifndef TUI_PICKERS_BROWSER_H
#define TUI_PICKERS_BROWSER_H

#include "tui/ui.h"
#include "tui/work/files.h"

/* With NULL, in the folder of the input. */
void browser_open(ui *self, const char *folder);
/* Brings the list and the selection up to date, and says what the workers should fetch. */
void browser_follow(ui *self, request *listed, request *glimpsed);
void browser_release(ui *self);

/* NULL until that of the folder named has been read. */
const listing *browser_listing(const ui *self);
/* Of those that the filter leaves; NULL past the last. */
const file_entry *browser_entry(const ui *self, int32_t index);
/* A click on a row: the first selects it, and the next opens it. */
action act_point_at_file;

/* From browser_view.c. */
area browser_draw(ui *self, area room, line footer);

#endif
