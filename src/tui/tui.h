/* The screen. See modscope-screen(7). */
#ifndef TUI_TUI_H
#define TUI_TUI_H

#include <modscope/settings.h>

/* Explores the input that the settings name until the user quits, and returns the exit status. */
int tui_run(const ms_settings *settings);

#endif
