/* The nodes by layers, and their flows. */
#include <math.h>

#include "tui/pictures/pictures.h"
#include "tui/work/layer_scene.h"

static const layer_scene *scene_of(const void *report) {
    return ((const product *)report)->data;
}

static void paint_raster(picture_sheet *sheet, const void *source, const void *details) {
    (void)details;
    figure_raster(&sheet->canvas, &scene_of(source)->raster, &scene_of(source)->tiles, sheet->box);
}

static void paint_cursor(picture_sheet *sheet, const void *source, const void *row) {
    const layer_scene *drawn = scene_of(source);
    ms_view_span rows = drawn->tiles.rows, layers = drawn->tiles.layers;
    double width = sheet->box.width / layers.count, height = sheet->box.height / rows.count;
    picture_draw_cursor(sheet,
                        (figure_box){(drawn->current - layers.first) * width,
                                     (*(const int32_t *)row - rows.first) * height, width, height});
}

bool picture_raster(const product *report, area cells, int32_t cursor) {
    if (!picture_place(cells, paint_raster, report, NULL, 0))
        return false;
    if (ms_view_span_bin(scene_of(report)->tiles.rows, cursor) >= 0)
        picture_mark(paint_cursor, &cursor, sizeof cursor);
    return true;
}

static void paint_flexibility(picture_sheet *sheet, const void *source, const void *details) {
    (void)details;
    const ms_view_tiles *tiles = &scene_of(source)->tiles;
    double unit = sheet->box.width / ms_view_share_axis(tiles->flexibility, tiles->rows.bins);
    double step = sheet->box.height / tiles->rows.bins;
    for (int32_t row = 0; row < tiles->rows.bins; row++)
        if (tiles->flexibility[row] > 0)
            cairo_rectangle(sheet->canvas.cairo, 0, row * step, unit * tiles->flexibility[row],
                            step);
    figure_ink(&sheet->canvas, figure_shade(&sheet->canvas, FIGURE_GREY), 1);
    cairo_fill(sheet->canvas.cairo);
}

bool picture_flexibility(const product *report, area place) {
    return picture_place(place, paint_flexibility, report, NULL, 0);
}

static void paint_flows(picture_sheet *sheet, const void *source, const void *details) {
    (void)details;
    figure_flows(&sheet->canvas, &scene_of(source)->raster, &scene_of(source)->alluvial,
                 sheet->box);
}

bool picture_flows(const product *report, area cells) {
    return picture_place(cells, paint_flows, report, NULL, 0);
}
