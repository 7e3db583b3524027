/* Whether and how the terminal shows pixels: what it is asked, and what it answers. */
#ifndef TUI_TERM_GRAPHICS_H
#define TUI_TERM_GRAPHICS_H

#include <modscope/settings.h>

typedef struct pixel_size {
    int width, height;
} pixel_size;

/* NULL past the last. */
const char *graphics_name(int kind);

/* Once the theme has started. It asks, and waits for nothing. */
void graphics_start(ms_graphics wanted);
/* Returns NULL, or why there will be blocks all the same. */
const char *graphics_choose(ms_graphics wanted);
/* After a resize, which may be a change of font. */
void graphics_measure(void);
/* An answer, without its Esc and, if it is a string, its ending. True if it changes the screen. */
bool graphics_hear(const char *answer);

/* Never automatic. */
ms_graphics graphics_in_use(void);
/* Of a cell; all zeros with blocks. */
pixel_size graphics_cell(void);
/* Whether the answers that pixels depend on are in, or are no longer waited for. */
bool graphics_is_settled(void);
/* The most colours in one sixel image. */
int graphics_registers(void);

#endif
