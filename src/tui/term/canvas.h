/* Drawing text. All of it is escaped, clipped, and turned to ASCII where the locale is not UTF-8.
 */
#ifndef TUI_TERM_CANVAS_H
#define TUI_TERM_CANVAS_H

#include <modscope/support.h>

#include "tui/term/theme.h"

typedef struct area {
    int x, y, width, height;
} area;

bool area_contains(area within, int x, int y);
/* Cuts so many rows off the top, as far as there are any, and returns them. */
area area_take(area *from, int rows);

area canvas_whole(void);
void canvas_begin(void);
/* Sends the frame, with the terminal's cursor at this place, or hidden if x is negative. */
void canvas_show(int x, int y);
void canvas_glyph(int x, int y, pen chosen, wchar_t glyph);
void canvas_clear(area cleared);
/* In cells. */
int canvas_width(const char *text);

/* The part of a row that is still free. Writing takes from its left, or from its right. */
typedef struct line {
    int x, y, end;
    ground under;
} line;

/* Cuts a row off the top. Once there are none, the line has no room. */
line line_take(area *from);
/* Cuts so many cells off the left. */
line line_field(line *from, int width);
int line_room(const line *self);
/* Paints all of the line, and what is written on it from now on. */
void line_ground(line *self, ground under);
void line_repeat(line *self, pen chosen, wchar_t glyph, int count);
/* Text that does not fit ends in an ellipsis. */
void line_write(line *self, pen chosen, const char *text);
void line_say(line *self, tone wanted, const char *format, ...) MS_PRINTF(3, 4);
void line_say_right(line *self, tone wanted, const char *format, ...) MS_PRINTF(3, 4);
/* Right-aligned in a field of its own. */
void line_cell(line *self, int width, tone wanted, const char *text);

/* Takes a row for a rule with a title, and returns the rest of the rule, to write over. */
line canvas_title(area *from, const char *format, ...) MS_PRINTF(2, 3);
/* Takes as many rows as the text needs, breaking at spaces and newlines. Returns how many it
 * needs, even if the area has none. */
int canvas_paragraph(area *from, tone wanted, const char *text);

#endif
