/* The figure of what the screen shows. */
#ifndef TUI_WORK_FIGURES_H
#define TUI_WORK_FIGURES_H

#include "tui/work/explorer.h"

/* Carries out an ORDER_FIGURE. */
ms_status figures_export(const ms_snapshot *now, const order *given, figure_note *note,
                         ms_context *context);

#endif
