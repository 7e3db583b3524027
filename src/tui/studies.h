/* Running the studies on a worker, and knowing which findings are of what is on screen. */
#ifndef TUI_STUDIES_H
#define TUI_STUDIES_H

#include "tui/ui.h"

/* Takes in what the studies' worker has posted or finished. True if there was anything. */
bool studies_collect(ui *self);
/* Starts or takes up the study that is wanted, once the orders before it are done. */
void studies_start(ui *self);
/* After a new snapshot: chooses the findings that are of it. */
void studies_follow(ui *self);
/* Whether the worker is on a study of this kind, and of what is on screen. */
bool studies_pursue(const ui *self, ms_command kind);
void studies_release(ui *self);

#endif
