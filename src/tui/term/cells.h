/* The cells of the frame that is being drawn, and sending them.
 *
 * curses sends them, unless the terminal has 24-bit colour or graphics. It knows only the colours
 * that terminfo lists, and it scrolls and writes over cells as it sees fit, which would tear a
 * picture. So those terminals, which all speak as xterm does, are sent the changed cells direct. */
#ifndef TUI_TERM_CELLS_H
#define TUI_TERM_CELLS_H

#include "tui/term/theme.h"

/* Begins an empty frame of the terminal's size. If memory runs out, it has no cells. */
void cells_begin(void);
/* A character of no width joins the one in that cell. What lies outside the frame is dropped. */
void cells_put(int x, int y, pen chosen, wchar_t glyph);
/* Leaves the cell empty for a picture, until something is put there. */
void cells_reserve(int x, int y);
bool cells_is_reserved(int x, int y);

/* With the terminal's cursor at this place, or hidden if x is negative. The link is not flushed. */
void cells_send(int x, int y);
/* Changes of one shade for another are most of a frame's bytes, and are sent only as the link has
 * room. Returns when there is more to do. */
double cells_send_shades(void);
/* Puts the cursor back there. */
void cells_restore_cursor(void);
/* The next frame clears the screen, and is sent whole. */
void cells_forget(void);
void cells_release(void);

#endif
