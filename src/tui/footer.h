/* The last row: the likely next steps, and the ways out. */
#ifndef TUI_FOOTER_H
#define TUI_FOOTER_H

#include "tui/keys.h"

void footer_draw(ui *self, line row);
/* A key and its word. A click on them presses `key`. */
void footer_draw_key(ui *self, line *row, const char *label, const char *word, int key);
/* Above 0 if the binding is one of the next steps, and the higher the likelier. */
int footer_urgency(const ui *self, const binding *bound);

#endif
