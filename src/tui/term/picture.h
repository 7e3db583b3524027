/* Areas of the screen that are drawn with cairo, where the terminal can show pixels. */
#ifndef TUI_TERM_PICTURE_H
#define TUI_TERM_PICTURE_H

#include "figure/parts.h"
#include "tui/term/canvas.h"
#include "tui/term/graphics.h"

/* What a painter draws on, with the ground painted. Lengths are in points, as for a figure. */
typedef struct picture_sheet {
    figure_canvas canvas; /* not labelled: the words around a picture are the terminal's own */
    figure_box box;       /* all of it */
    area place;           /* the same, on the screen */
    double pixel;         /* the side of one */
} picture_sheet;

/* It runs off the drawing thread, so it reads nothing but its arguments. */
typedef void picture_painter(picture_sheet *sheet, const void *source, const void *details);

/* Makes the area a picture in this frame, or returns false if the caller is to draw it in text.
 * `source` is a shared object, such as a product or a snapshot, or NULL. The `size` bytes of
 * `details` are copied. The picture is painted again only when one of these changes, padding
 * included. Whatever is written in the area afterwards takes its cells from the picture. */
bool picture_place(area place, picture_painter *paint, const void *source, const void *details,
                   size_t size);

/* Draws over the picture that was just placed, from the same source. Whatever moves with a key
 * belongs here, such as a cursor, since the picture under it is not painted again. */
void picture_mark(picture_painter *paint, const void *details, size_t size);

/* For a painter: where these cells of the screen are on its sheet. */
figure_box picture_box(const picture_sheet *sheet, area cells);
/* Likewise: the nearest edge of a pixel. */
double picture_snap(const picture_sheet *sheet, double length);

/* For the canvas and the event loop. */

/* Sends the frame that the canvas holds, with the terminal's cursor at this place, or hidden if x
 * is negative. Its pictures follow as they are painted. */
void picture_show_frame(int x, int y);
/* Paints and sends what is due, for a few milliseconds at most. Returns when to call it again,
 * unless terminal_wait ends sooner. */
double picture_keep_up(void);
/* Waits for the painter, and lets go of every picture. */
void picture_release(void);

#endif
