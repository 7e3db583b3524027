/* A figure as the program wrote it, in both SVG and PNG: its texts, and the colours between them.
 */
#ifndef TESTS_FIGURE_DRAWN_H
#define TESTS_FIGURE_DRAWN_H

#include <cairo.h>

#include "tui/pty.h"

/* In points. The anchor is on the baseline: 0 at the start, 0.5 in the middle, or 1 at the end. */
typedef struct drawn_text {
    double x, y, size, anchor;
    bool upright, bold;
    char words[1024];
} drawn_text;

/* Reads an SVG file, as XML, in place of any before. The rest are about that one. */
void drawn_read(const char *path);
/* Runs `modscope ARGUMENTS --figure` for both formats, and reads them. */
void drawn_make(const char *arguments);

double drawn_width(void);
double drawn_height(void);
/* NULL past the last. */
const drawn_text *drawn_at(int index);
/* How many texts are exactly these words. */
int drawn_count(const char *words);
/* The first of those, which must exist. */
const drawn_text *drawn_find(const char *words);
/* Whether they stand in the texts, taken as one with a blank after each. */
bool drawn_says(const char *words);
/* The height of the middle of a text's line. */
double drawn_middle(const drawn_text *text);
uint32_t drawn_colour(double x, double y);

#endif
