/* The bytes that go to the terminal past curses, and how many may be on their way.
 *
 * Whatever is written waits in the buffers of a slow link, and the answer to a key waits behind it.
 * So each batch ends in a fence: a question that every terminal answers, once it has got so far. */
#ifndef TUI_TERM_LINK_H
#define TUI_TERM_LINK_H

#include <modscope/support.h>

void link_write(const void *bytes, size_t count);
void link_say(const char *format, ...) MS_PRINTF(1, 2);
void link_flush(void);
/* All that has been written. */
int64_t link_count(void);

/* Flushes too. */
void link_fence(void);
void link_hear_fence(void);
/* When to give up on the fences that are unanswered, or 0 if there are none. */
double link_due(void);
/* How many bytes may be on their way without holding up a key, and whether fewer are. */
double link_window(void);
bool link_has_room(void);

/* For a signal handler: drops all that is written from now on, and returns how many fences are
 * unanswered. */
int link_cut(void);
void link_reset(void);

#endif
