/* Graphics for the terminal of pty.h. It answers the questions about them, and decodes kitty's
 * protocol and sixel, with none of the program's code. */
#ifndef TESTS_TUI_PTY_PIXELS_H
#define TESTS_TUI_PTY_PIXELS_H

#include "tui/pty.h"

enum { CELL_WIDTH = 9, CELL_HEIGHT = 18, NO_PIXEL = -1 };

typedef struct pty_features {
    bool kitty, sixel;
    int registers;      /* of sixel, or 0 for 256 */
    int scale;          /* of the cell, or 0 for 1 */
    const char *ground; /* as it is told, or NULL for black */
    bool withholds;     /* its answers, until pty_answer */
    int fences;         /* unless 0, it begins to withhold them after so many */
    bool hides_size;
} pty_features;

/* pty_run on such a terminal, at 80×24. Returns the features, with their defaults filled in. */
const pty_features *pty_run_with(pty_features features, const char *script);
/* As when the font is changed. */
void pty_zoom(int scale);
/* Sends the answers that were withheld, and all from now on. */
void pty_answer(void);
bool pty_owes_answers(void);

/* 0xRRGGBB, or NO_PIXEL. */
int32_t pty_pixel(int x, int y);
/* How many pixels there are in so many cells. */
int pty_count_pixels(int x, int y, int width, int height);
/* That have been sent, and whose images kitty still holds. */
int64_t pty_pixels_sent(void);
int pty_images_held(void);

#endif
