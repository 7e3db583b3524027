/* From the terminal's bytes to keys and clicks, past its answers to our questions. */
#ifndef TUI_TERM_KEYBOARD_H
#define TUI_TERM_KEYBOARD_H

#include "tui/term/terminal.h"

/* Call once curses has started. */
void keyboard_start(void);
/* Waits only for the rest of a sequence that has surely begun. */
input keyboard_read(void);
/* An Esc byte that comes alone may yet be the beginning of another key, so it is held back, and
 * reads as INPUT_REDRAW. This is when it will be given as the key Esc, or infinite if there is
 * none. Meanwhile the screen can show what that will do. */
double keyboard_escape_due(void);

#endif
