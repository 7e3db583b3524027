/* What the parts of a figure share. Lengths are in points. */
#ifndef FIGURE_DRAWING_H
#define FIGURE_DRAWING_H

#include <cairo.h>

#include "figure/figure.h"

typedef struct page_box {
    double x, y, width, height;
} page_box;

typedef struct figure_drawing {
    cairo_t *cairo;
    const figure_content *content;
    ms_view_layout layout;
    ms_view_picture picture;
    ms_view_band *bands; /* of the picture's rows */
    double score;
    ms_view_colouring clusters, classes; /* the classes have no labels without a reference */
    ms_view_strip strips[MS_VIEW_MAX_STRIPS];
} figure_drawing;

enum {
    FIGURE_INK = 0x202020,
    FIGURE_GREY = 0x707070,
    FIGURE_PALE = 0xdddddd,
    FIGURE_RED = 0xd01c1c
};

void page_ink(cairo_t *cairo, uint32_t colour, double opacity);
/* A cluster's or a class's colour, or a pale grey for none. */
uint32_t page_colour(const ms_view_colouring *colouring, int32_t label);
void page_fill(cairo_t *cairo, page_box box, uint32_t colour, double opacity);
void page_frame(cairo_t *cairo, page_box box, uint32_t colour, double thickness);
void page_line(cairo_t *cairo, double x, double y, double right, double down);

typedef struct page_type {
    double size;
    double anchor; /* 0 puts the text's left end at x, and 1 its right end */
    double room;   /* longer text is cut short; 0 for no limit */
    bool bold;
} page_type;

/* Escapes the text, centres it on y, and returns its width. */
double page_text(cairo_t *cairo, double x, double y, page_type type, const char *text);

double page_text_width(cairo_t *cairo, page_type type, const char *text);

/* Its number, and its name if it has one. */
figure_label figure_cluster_label(const char *const *names, int32_t cluster);

/* From page.c. */
typedef struct figure_page {
    page_box (*draw)(cairo_t *cairo, const void *data); /* returns the size that it must have */
    const void *data;
    const char **note; /* as in a figure_content */
} figure_page;

ms_status figure_render(const figure_page *content, figure_format format, ms_output *output,
                        ms_context *context);
void figure_title(cairo_t *cairo, double width, const char *title, const char *facts);

/* From legends.c. Start with a box of no height. */
enum { FIGURE_MOST_LINES = 4 };

typedef struct figure_legend {
    cairo_t *cairo;
    page_box box; /* whose height grows with each line */
    double x;
    int lines; /* that are left after this one */
} figure_legend;

void figure_legend_begin(figure_legend *self, const char *heading, double room, int lines);
/* Returns false once the legend is full, having said how many are `left`. */
bool figure_legend_add(figure_legend *self, uint32_t colour, const char *label, int32_t left);

/* Cells of one colour each, row by row. */
typedef struct page_grid {
    int32_t rows, columns;
    uint32_t (*colour)(const void *data, size_t cell);
    const void *data;
} page_grid;

void page_cells(cairo_t *cairo, page_grid grid, page_box box);

/* A short sequential ramp between two labels, centred on y. */
void figure_range(cairo_t *cairo, double x, double y, const char *low, const char *high);
/* Whether some text so far had a character that no font has. */
bool figure_lacks_glyphs(cairo_t *cairo);

/* Each draws its data in the box, and its labels around it. */
void page_heatmap(const figure_drawing *drawing, page_box box);
void page_colour_bar(const figure_drawing *drawing, page_box box);
void page_silhouettes(const figure_drawing *drawing, page_box box);
void figure_traces(const figure_drawing *drawing, page_box box);
void figure_strips(const figure_drawing *drawing, page_box box);
/* These two take the height that they need. The first returns it, and the second the page. */
double figure_legends(const figure_drawing *drawing, page_box box);
page_box figure_markers(const figure_drawing *drawing);

#endif
