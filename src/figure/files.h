/* The three formats. */
#ifndef FIGURE_FILES_H
#define FIGURE_FILES_H

#include <modscope/io.h>

#include "figure/parts.h"

/* Journals ask for Arial or Helvetica. These three have the same widths, so an SVG that is laid out
 * in one is right in the others. */
#define FIGURE_FONTS "Arial, Liberation Sans, Helvetica, sans-serif"
/* The thickness of a halo's stroke, as a share of the size of its text. */
#define FIGURE_HALO 0.3

typedef struct figure_paper {
    double width, height; /* in points */
    double dpi;           /* of a PNG */
    const char *title;
    void (*draw)(figure_canvas *canvas, const void *data);
    const void *data;
} figure_paper;

/* A failed write is reported when the caller closes the output. */
typedef ms_status figure_writer(const figure_paper *paper, ms_output *output, ms_context *context);
figure_writer figure_write_png, figure_write_svg, figure_write_pdf;

/* By the path's extension, or NULL. */
figure_writer *figure_writer_of(const char *path);
/* Paints the ground, and draws the paper. `svg` is as in a canvas. */
ms_status figure_paint(const figure_paper *paper, cairo_surface_t *surface, FILE *svg,
                       ms_context *context);
ms_status figure_check_cairo(cairo_status_t outcome, ms_context *context);

/* An element for escaped text, whose anchor is at the origin, on its baseline. */
void figure_svg_text(const figure_canvas *canvas, figure_type type, uint32_t colour,
                     const char *text);

#endif
