/* The pixels that the terminal shows, cell by cell, and sending those that should be otherwise. */
#ifndef TUI_TERM_PIXELS_H
#define TUI_TERM_PIXELS_H

#include "tui/term/canvas.h"

/* The digest of a cell that has only the ground, for which nothing need be sent. */
enum { PIXELS_BLANK = 0 };

/* Whether the protocol, the size of a cell or the ground has changed, so that all must go. */
bool pixels_are_outdated(void);
/* Before a frame's cells are sent: takes the pixels off those that are no longer reserved. */
void pixels_uncover(void);
/* Wants every cell blank, until pixels_want says otherwise. */
void pixels_begin(void);
/* Wants an image, with pixels as in a tile, in those of its cells that are reserved. It and the
 * digests of its cells are borrowed until the next pixels_begin. */
void pixels_want(area place, const uint32_t *image, const uint64_t *digests);
/* Sends some of what differs, as far as the link has room. Returns when there is more to do. */
double pixels_send(void);

/* Takes them all off the screen. */
void pixels_clear(void);
/* The bytes that do so from any state, for a signal handler. */
const char *pixels_clearing(void);
void pixels_release(void);

#endif
