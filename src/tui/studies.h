/* The studies of an exploration. Each is kept with all that it was computed from, and is on show
 * only while that is what the screen has: so none goes stale, and none is lost to a setting that is
 * tried and taken back. */
#ifndef TUI_STUDIES_H
#define TUI_STUDIES_H

#include "tui/ui.h"

/* Takes in what the studies' worker has posted or finished. True if there was anything. */
bool studies_collect(ui *self);
/* Starts or takes up the study that is wanted, once the orders before it are done. */
void studies_start(ui *self);
/* After a new snapshot: chooses the findings that are of it, and moves those of graphs that have
 * been closed to rescue files. */
void studies_follow(ui *self);

/* Whether the worker is on a study of this kind, and of what is on screen. */
bool studies_pursue(const ui *self, ms_command kind);
/* Whether there is one of this kind for the same nodes, whatever else it was of. */
bool studies_have(const ui *self, ms_command kind);
/* Whether any is finished and in no file. */
bool studies_are_unsaved(const ui *self);
void studies_release(ui *self);

#endif
