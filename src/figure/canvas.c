/* Colours, lines and cells. */
#include <math.h>

#include "figure/parts.h"

ms_view_ground figure_ground(const figure_canvas *canvas) {
    return canvas->dark ? MS_VIEW_ON_DARK : MS_VIEW_ON_LIGHT;
}

uint32_t figure_shade(const figure_canvas *canvas, figure_tone tone) {
    static const uint32_t light_and_dark[][2] = {
        [FIGURE_GROUND] = {0xffffff, 0x000000}, [FIGURE_PALE] = {0xe2e2e2, 0x3a3a3a},
        [FIGURE_GREY] = {0x606060, 0x949494},   [FIGURE_INK] = {0x1a1a1a, 0xe4e4e4},
        [FIGURE_RED] = {0xd01c1c, 0xff5f5f},    [FIGURE_BLUE] = {0x1f5fa8, 0x5fafff}};
    return light_and_dark[tone][canvas->dark];
}

uint32_t figure_colour(const figure_canvas *canvas, const ms_view_colouring *colouring,
                       int32_t label) {
    return label < 0 ? figure_shade(canvas, FIGURE_PALE)
                     : ms_view_colour(colouring->colours[label], figure_ground(canvas));
}

void figure_ink(figure_canvas *canvas, uint32_t colour, double opacity) {
    cairo_set_source_rgba(canvas->cairo, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                          (colour & 255) / 255.0, opacity);
}

void figure_fill(figure_canvas *canvas, figure_box box, uint32_t colour, double opacity) {
    figure_ink(canvas, colour, opacity);
    cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
    cairo_fill(canvas->cairo);
}

/* Without antialiasing, only a whole number of pixels is as thick wherever it falls. */
static double even_thickness(cairo_t *cairo, double thickness) {
    double pixels = 1, unused = 0;
    cairo_user_to_device_distance(cairo, &pixels, &unused);
    return cairo_get_antialias(cairo) == CAIRO_ANTIALIAS_NONE
               ? fmax(1, round(thickness * pixels)) / pixels
               : thickness;
}

void figure_frame(figure_canvas *canvas, figure_box box, uint32_t colour, double thickness) {
    figure_ink(canvas, colour, 1);
    cairo_set_line_width(canvas->cairo, even_thickness(canvas->cairo, thickness));
    cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
    cairo_stroke(canvas->cairo);
}

void figure_stroke(figure_canvas *canvas, uint32_t colour, double thickness, bool dashed) {
    static const double dashes[] = {2, 1.5};
    cairo_t *cairo = canvas->cairo;
    cairo_save(cairo);
    figure_ink(canvas, colour, 1);
    cairo_set_line_width(cairo, thickness);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cairo, dashed ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
    cairo_set_dash(cairo, dashes, dashed ? MS_COUNT(dashes) : 0, 0);
    cairo_stroke(cairo);
    cairo_restore(cairo);
}

void figure_line(figure_canvas *canvas, double x, double y, double right, double down) {
    cairo_move_to(canvas->cairo, x, y);
    cairo_rel_line_to(canvas->cairo, right, down);
    figure_stroke(canvas, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN, false);
}

void figure_dot(figure_canvas *canvas, double x, double y, double radius, uint32_t colour) {
    figure_ink(canvas, colour, 1);
    cairo_arc(canvas->cairo, x, y, radius, 0, 2 * M_PI);
    cairo_fill(canvas->cairo);
}

/* A viewer of SVG or PDF may blur an image that it enlarges, so there a cell has many pixels. */
static int pixels_per_cell(const figure_canvas *canvas, double length, int32_t cells) {
    const double pixels_per_point = 3, enough = 2000;
    if (cairo_surface_get_type(cairo_get_target(canvas->cairo)) == CAIRO_SURFACE_TYPE_IMAGE)
        return 1;
    return (int)fmax(1, ceil(fmin(length * pixels_per_point, enough) / cells));
}

static cairo_surface_t *paint_grid(const figure_canvas *canvas, figure_grid grid, int wide,
                                   int tall) {
    int width = grid.columns * wide;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, grid.rows * tall);
    uint32_t *pixel = (uint32_t *)(void *)cairo_image_surface_get_data(image);
    size_t cell = 0;
    for (int32_t row = 0; pixel && row < grid.rows; row++) {
        for (int32_t column = 0; column < grid.columns; column++) {
            uint32_t colour = grid.colour(canvas, grid.data, cell++);
            for (int x = 0; x < wide; x++)
                *pixel++ = colour;
        }
        for (int repeated = 0; repeated < (tall - 1) * width; repeated++, pixel++)
            *pixel = pixel[-width];
    }
    cairo_surface_mark_dirty(image);
    return image;
}

/* Where the surface has fewer pixels than the image, the nearest would leave cells out. */
static cairo_filter_t filter_for(cairo_t *cairo) {
    double across = 1, down = 1;
    cairo_user_to_device_distance(cairo, &across, &down);
    double finer_across = 1, finer_down = 1;
    cairo_surface_t *target = cairo_get_target(cairo);
    cairo_surface_get_device_scale(target, &finer_across, &finer_down);
    bool shrinks = across * finer_across < 0.99 && down * finer_down < 0.99;
    return shrinks && cairo_surface_get_type(target) == CAIRO_SURFACE_TYPE_IMAGE
               ? CAIRO_FILTER_GOOD
               : CAIRO_FILTER_NEAREST;
}

void figure_cells(figure_canvas *canvas, figure_grid grid, figure_box box) {
    if (canvas->measuring || grid.rows < 1 || grid.columns < 1 || box.width <= 0 || box.height <= 0)
        return;
    cairo_t *cairo = canvas->cairo;
    int wide = pixels_per_cell(canvas, box.width, grid.columns);
    int tall = pixels_per_cell(canvas, box.height, grid.rows);
    cairo_surface_t *image = paint_grid(canvas, grid, wide, tall);
    cairo_save(cairo);
    cairo_translate(cairo, box.x, box.y);
    cairo_scale(cairo, box.width / (grid.columns * wide), box.height / (grid.rows * tall));
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), filter_for(cairo));
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(image);
}

/* A ramp keeps 0 for nothing at all, which the lowest of some values is not. */
uint32_t figure_level(const figure_canvas *canvas, ms_view_ramp ramp, double level) {
    return ms_view_shade(ramp, fmin(fmax(level, 2 * MS_VIEW_BACKGROUND), 1), figure_ground(canvas));
}
