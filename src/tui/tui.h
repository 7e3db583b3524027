/* The screen. See modscope-screen(7). */
#ifndef TUI_TUI_H
#define TUI_TUI_H

struct app_settings;

/* Explores the input that the settings name until the user quits, and returns the exit status. */
int tui_run(const struct app_settings *settings);

#endif
