/* Keeping the workers busy with whatever is out of date. */
#ifndef TUI_SCHEDULE_H
#define TUI_SCHEDULE_H

#include "tui/ui.h"

/* Workers call `wake` when they have news. */
void schedule_init(ui *self, void (*wake)(void));
/* Takes in what the workers have posted or finished. True if there was anything. */
bool schedule_collect(ui *self);
/* Starts what can be started, and returns when to look again at the latest, by ms_clock. */
double schedule_start(ui *self);
bool schedule_is_busy(ui *self);
/* Whether a job that began since the one time is still going, and is likely to end by the other. */
bool schedule_is_worth_waiting(ui *self, double since, double until);
/* Cancels every job, and waits: a little, unless `patient`. False if one is still stuck, in a read
 * perhaps. */
bool schedule_stop(ui *self, bool patient);
/* Drops the exploration, and every snapshot and product. */
void schedule_release(ui *self);

#endif
