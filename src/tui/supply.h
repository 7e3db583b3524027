/* Keeping one product up to date with what the screen wants. */
#ifndef TUI_SUPPLY_H
#define TUI_SUPPLY_H

#include "tui/ui.h"

/* Starts or cancels its job, as the request needs; one without a task wants nothing. Returns when
 * to look again at the latest, by ms_clock. */
double supply_keep_up(ui *self, supply *of, const request *wanted);
/* True once for each job, when it has ended. */
bool supply_collect(ui *self, supply *of);
/* Drops its product, and cancels its job. */
void supply_forget(supply *of);

#endif
