/* A list that the prompt's line searches, drawn over the panels: the palette, or the files. */
#ifndef TUI_PICKERS_PICKER_H
#define TUI_PICKERS_PICKER_H

#include "tui/prompt.h"

typedef struct picker {
    /* A key that is its own, before the list and the line get it; may be NULL. */
    bool (*press)(ui *self, int key);
    /* Enter was pressed, perhaps with nothing in the list. */
    void (*choose)(ui *self);
    /* Over the rows between the header and the footer. Returns where the caret is. */
    area (*draw)(ui *self, area room, line footer);
} picker;

/* False if the key is for the line. */
bool picker_press(ui *self, const picker *open, int key);
/* The next frame brings it back within the list. */
void picker_move(ui *self, int down);
/* Keeps the selection within so many items, and scrolls it into so many rows. */
void picker_settle(ui *self, int32_t count, int rows);
/* Takes the row of an item, marked if it is the selected one. A click calls `act` with the item. */
line picker_row(ui *self, area *from, int32_t item, action *act);

#endif
