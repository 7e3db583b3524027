/* Saving the work from time to time, on a worker, so that even a kill loses little. */
#ifndef TUI_AUTOSAVE_H
#define TUI_AUTOSAVE_H

#include "tui/ui.h"

/* Takes in what the worker has finished. True if there is something to say. */
bool autosave_collect(ui *self);
/* Starts it if a save is due, and returns when to look again at the latest, by ms_clock. */
double autosave_start(ui *self);
/* With the workers stopped. After a `forced` end it saves once more if there is work to lose, and
 * says where on standard error; otherwise it removes the file. */
void autosave_finish(ui *self, bool forced);

#endif
