/* The screen. See modscope-screen(7). */
#ifndef TUI_TUI_H
#define TUI_TUI_H

#include <modscope/analysis.h>

/* For the program: explores the input that the settings name until the user quits, and returns the
 * exit status. After a signal to stop, it ends the process by that signal instead. */
int tui_run(const ms_settings *settings);

/* For a host that lives on, and may call it again. `left_with` is the partition of the whole graph
 * when the user quits, or NULL if nothing was open. Ctrl-C, or a signal to stop, is MS_CANCELLED.
 * It puts back the terminal, the locale and the signal handlers, and never ends the process. */
ms_status tui_explore(const ms_settings *settings, ms_result **left_with, ms_context *context);

#endif
