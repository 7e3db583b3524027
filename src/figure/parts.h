/* The parts that figures are made of, and that the screen draws its pictures with. They draw on any
 * cairo surface, from what the view library has arranged. Lengths are in points: scale the cairo
 * context so that a point looks right, since lines are from 0.4 to 1 thick. */
#ifndef FIGURE_PARTS_H
#define FIGURE_PARTS_H

#include <cairo.h>
#include <stdio.h>

#include <modscope/raster.h>

typedef struct figure_box {
    double x, y, width, height;
} figure_box;

/* Set the first three fields, and leave the rest zero. No part paints the ground. */
typedef struct figure_canvas {
    cairo_t *cairo;
    bool dark;     /* the ground is */
    bool labelled; /* parts write their ticks and captions around their box; else they keep to it */

    bool measuring;    /* only sizes count, so what is slow to draw is left out */
    bool lacks_glyphs; /* some text so far had a character that no font has */
    FILE *svg;         /* takes the text as elements, in place of the surface */
} figure_canvas;

/* From canvas.c. Colours are 0xRRGGBB. */

typedef enum figure_tone {
    FIGURE_GROUND,
    FIGURE_PALE, /* what has no value */
    FIGURE_GREY, /* axes and frames */
    FIGURE_INK,
    FIGURE_RED,  /* misfits, and what is observed or chosen */
    FIGURE_BLUE, /* curves */
} figure_tone;

/* The thickness of axes and frames. */
#define FIGURE_THIN 0.4

ms_view_ground figure_ground(const figure_canvas *canvas);
uint32_t figure_shade(const figure_canvas *canvas, figure_tone tone);
/* A cluster's or a class's colour, or a pale one for none. */
uint32_t figure_colour(const figure_canvas *canvas, const ms_view_colouring *colouring,
                       int32_t label);
/* On a ramp, from 0 for the lowest of some values to 1 for the highest. */
uint32_t figure_level(const figure_canvas *canvas, ms_view_ramp ramp, double level);

void figure_ink(figure_canvas *canvas, uint32_t colour, double opacity);
void figure_fill(figure_canvas *canvas, figure_box box, uint32_t colour, double opacity);
void figure_frame(figure_canvas *canvas, figure_box box, uint32_t colour, double thickness);
/* Strokes the current path. */
void figure_stroke(figure_canvas *canvas, uint32_t colour, double thickness, bool dashed);
/* Thin and grey, as of an axis. */
void figure_line(figure_canvas *canvas, double x, double y, double right, double down);
void figure_dot(figure_canvas *canvas, double x, double y, double radius, uint32_t colour);

/* Cells of one colour each, row by row. They are one image, however many. */
typedef struct figure_grid {
    int32_t rows, columns;
    uint32_t (*colour)(const figure_canvas *canvas, const void *data, size_t cell);
    const void *data;
} figure_grid;

void figure_cells(figure_canvas *canvas, figure_grid grid, figure_box box);

/* From text.c. */

/* The sizes of type: journals ask for 5 to 7 points. */
#define FIGURE_LEAST_TYPE 5.0
#define FIGURE_TICK_TYPE 6.0
#define FIGURE_LABEL_TYPE 7.0

typedef struct figure_type {
    double size;
    double anchor; /* 0 puts the text's start at the point, 0.5 its middle, and 1 its end */
    double room;   /* longer text loses its middle; 0 for no limit */
    bool bold, faint;
    bool reversed; /* it has the colour of the ground, to lie on ink */
    bool upright;  /* it reads from the bottom up */
    bool haloed;   /* a rim of the ground's colour parts it from what lies below */
} figure_type;

/* Loads pango, the first time. Without it text is neither drawn nor has a width. */
ms_status figure_load_fonts(ms_context *context);
/* Escapes the text, centres its line on the point, and returns its length. */
double figure_text(figure_canvas *canvas, double x, double y, figure_type type, const char *text);
double figure_text_width(figure_type type, const char *text);
/* Breaks it into lines no longer than the room, from `top` down. Returns their height. */
double figure_paragraph(figure_canvas *canvas, double x, double top, figure_type type,
                        const char *text);

/* From chart.c. */

typedef struct figure_axis {
    ms_view_range range;
    bool logarithmic;
    bool whole;          /* it counts, so its ticks are whole numbers */
    const char *caption; /* may be NULL */
} figure_axis;

/* A labelled chart takes so much room to its left, below, and past the ends of an axis. */
#define FIGURE_OVERHANG 5.0
#define FIGURE_AXIS_WIDTH 34.0
#define FIGURE_AXIS_HEIGHT 22.0

typedef struct figure_chart {
    figure_box box;
    figure_axis x, y;
} figure_chart;

/* With true minus signs. */
ms_view_number figure_number(ms_view_number number);

double figure_chart_x(const figure_chart *chart, double value);
double figure_chart_y(const figure_chart *chart, double value);
/* Each is a line, and if labelled has round ticks, as many as fit, and its caption. */
void figure_x_axis(figure_canvas *canvas, const figure_chart *chart);
void figure_y_axis(figure_canvas *canvas, const figure_chart *chart);
/* A dashed line from top to bottom. */
void figure_mark(figure_canvas *canvas, const figure_chart *chart, double x, uint32_t colour);
/* Dots, and a line through them that NaN breaks. */
void figure_series(figure_canvas *canvas, const figure_chart *chart, const double *x,
                   const double *y, int32_t count, uint32_t colour);
/* Of ms_view_trace_curve: a line, in a pale band where a column holds a range of values. */
void figure_curve(figure_canvas *canvas, const ms_view_curve *curve, const ms_view_range *ranges,
                  int columns, uint32_t colour, figure_box box);

/* From heatmap.c, strips.c and silhouettes.c. */

/* An arranged heatmap, or any window on one. */
typedef struct figure_scene {
    const ms_view_look *look;
    const ms_view_layout *layout;
    const ms_view_picture *picture;
    ms_view_colouring clusters;
} figure_scene;

/* The picture's cells, and then the outlines of the clusters that are large enough to see. Where
 * the scene's clusters have no colours, those are in ink, which prints on any cell. */
void figure_heatmap(figure_canvas *canvas, const figure_scene *scene, figure_box box);
void figure_outlines(figure_canvas *canvas, const figure_scene *scene, figure_box box);
/* Where the cluster at a place in the layout begins and ends, as shares of the span. */
ms_view_range figure_block(const ms_view_layout *layout, ms_view_span span, int32_t place);
/* From left to right. */
void figure_colour_bar(figure_canvas *canvas, const ms_view_scale *scale, figure_box box);

/* Of a strip of numbers. It is not the heatmap's, whose colour bar would seem to be its own. */
#define FIGURE_STRIP_RAMP MS_VIEW_OCEAN

/* These two run down the box if `upright`, and else across it. The first has the colour of most of
 * the nodes in each bin. */
void figure_label_strip(figure_canvas *canvas, const ms_view_layout *layout, ms_view_span span,
                        const ms_view_colouring *colouring, bool upright, figure_box box);
void figure_strip(figure_canvas *canvas, const ms_view_strip *strip, bool upright, figure_box box);

/* A bar from 0 for each bin of a span, from the top down, in the colour of its cluster. */
typedef struct figure_bar_set {
    ms_view_span span;
    double (*length)(const void *data, int32_t bin); /* NaN for none */
    const void *data;
    bool faint, red;
} figure_bar_set;

void figure_bars(figure_canvas *canvas, const figure_scene *scene, const figure_chart *chart,
                 figure_bar_set bars);
/* A bar for each band, which are those of the span's bins, from the top down. */
void figure_silhouettes(figure_canvas *canvas, const figure_scene *scene, ms_view_span span,
                        const ms_view_band *bands, ms_view_range axis, figure_box box);

/* From flows.c: many partitions of the same nodes. */

#define FIGURE_STAGE_WIDTH 4.0

/* That of the ground for none. */
uint32_t figure_raster_colour(const figure_canvas *canvas, const ms_view_raster *raster,
                              int32_t cluster);
void figure_raster(figure_canvas *canvas, const ms_view_raster *raster, const ms_view_tiles *tiles,
                   figure_box box);
/* The first stage starts at the box's left, and the last ends at its right. */
void figure_flows(figure_canvas *canvas, const ms_view_raster *raster,
                  const ms_view_alluvial *flows, figure_box box);

#endif
