/* A rectangle of pixels on its way to the terminal, which shows it at the cursor. */
#ifndef TUI_TERM_TILE_H
#define TUI_TERM_TILE_H

#include "tui/term/canvas.h"
#include "tui/term/graphics.h"

typedef struct pixel_tile {
    area cells;
    pixel_size size;
    const uint32_t *pixels; /* 0xAARRGGBB, each either opaque or 0 */
} pixel_tile;

/* Each fails only if memory runs out. */

/* It takes the place of any earlier tile of this number, and text shows where it is clear. */
bool kitty_send(const pixel_tile *tile, int number);
void kitty_delete(int number);
#define KITTY_DELETE_ALL "\033_Ga=d,d=A,q=2\033\\"

/* It ignores opacity, and has at most so many colours, of which the ground is one. */
bool sixel_send(const pixel_tile *tile, uint32_t ground_colour, int registers);

#endif
