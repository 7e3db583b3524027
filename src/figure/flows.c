/* Many partitions of the same nodes: as a raster, and as an alluvial diagram. */
#include <math.h>

#include "figure/raster.h"

/* Thinner ones would not print, and many would swell the file. */
static const double THINNEST = 0.05;

uint32_t figure_raster_colour(const figure_canvas *canvas, const ms_view_raster *raster,
                              int32_t cluster) {
    return cluster < 0 ? figure_shade(canvas, FIGURE_GROUND)
                       : ms_view_colour(raster->colours[cluster], figure_ground(canvas));
}

typedef struct tiled_raster {
    const ms_view_raster *raster;
    const int32_t *labels;
} tiled_raster;

static uint32_t tile_colour(const figure_canvas *canvas, const void *data, size_t cell) {
    const tiled_raster *tiled = data;
    return figure_raster_colour(canvas, tiled->raster, tiled->labels[cell]);
}

void figure_raster(figure_canvas *canvas, const ms_view_raster *raster, const ms_view_tiles *tiles,
                   figure_box box) {
    tiled_raster tiled = {raster, tiles->labels};
    figure_cells(canvas, (figure_grid){tiles->rows.bins, tiles->layers.bins, tile_colour, &tiled},
                 box);
}

/* Across the box, from one stage to the next. One that changes cluster changes colour on its way.
 */
static void draw_ribbon(figure_canvas *canvas, const ms_view_raster *raster,
                        const ms_view_ribbon *ribbon, double thickness, figure_box box) {
    const double staying = 0.3, moving = 0.75;
    cairo_t *cairo = canvas->cairo;
    double left = box.y + ribbon->left * box.height, right = box.y + ribbon->right * box.height;
    double end = box.x + box.width, bend = box.width / 2;
    cairo_move_to(cairo, box.x, left);
    cairo_curve_to(cairo, box.x + bend, left, end - bend, right, end, right);
    cairo_line_to(cairo, end, right + thickness);
    cairo_curve_to(cairo, end - bend, right + thickness, box.x + bend, left + thickness, box.x,
                   left + thickness);
    cairo_pattern_t *blend = cairo_pattern_create_linear(box.x, 0, end, 0);
    for (int side = 0; side < 2; side++) {
        uint32_t colour =
            figure_raster_colour(canvas, raster, side ? ribbon->flow.to : ribbon->flow.from);
        cairo_pattern_add_color_stop_rgba(blend, side, (colour >> 16 & 255) / 255.0,
                                          (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0,
                                          moving);
    }
    if (ribbon->flow.from == ribbon->flow.to)
        figure_ink(canvas, figure_raster_colour(canvas, raster, ribbon->flow.from), staying);
    else
        cairo_set_source(cairo, blend);
    cairo_fill(cairo);
    cairo_pattern_destroy(blend);
}

void figure_flows(figure_canvas *canvas, const ms_view_raster *raster,
                  const ms_view_alluvial *flows, figure_box box) {
    if (canvas->measuring)
        return;
    double step = (box.width - FIGURE_STAGE_WIDTH) / MS_MAX(flows->stages - 1, 1);
    double unit = flows->unit * box.height;
    for (int moving = 0; moving < 2; moving++)
        for (const ms_view_ribbon *at = flows->ribbons; at < flows->ribbons + flows->ribbon_count;
             at++)
            if ((at->flow.from != at->flow.to) == moving && at->flow.nodes * unit >= THINNEST)
                draw_ribbon(canvas, raster, at, at->flow.nodes * unit,
                            (figure_box){box.x + at->stage * step + FIGURE_STAGE_WIDTH, box.y,
                                         step - FIGURE_STAGE_WIDTH, box.height});
    for (const ms_view_block *at = flows->blocks; at < flows->blocks + flows->block_count; at++)
        if (at->nodes * unit >= THINNEST)
            figure_fill(canvas,
                        (figure_box){box.x + at->stage * step, box.y + at->top * box.height,
                                     FIGURE_STAGE_WIDTH, at->nodes * unit},
                        figure_raster_colour(canvas, raster, at->cluster), 1);
}

void figure_layer_axis(figure_canvas *canvas, const ms_view_raster *raster, const int32_t *layers,
                       int32_t count, const char *noun, figure_box axis) {
    const double longest = 60;
    figure_type type = {FIGURE_TICK_TYPE, 0.5, .room = fmin(longest, axis.width / 3 + 10)};
    double step = count > 1 ? axis.width / (count - 1) : longest, widest = 0;
    for (int32_t i = 0; i < count; i += 1 + count / FIGURE_MOST_NAMES)
        widest = fmax(widest, figure_text_width(type, raster->titles[layers ? layers[i] : i]));
    /* One at an end may move in by half its width. */
    double inset = fmax(0, widest / 2 - FIGURE_OVERHANG);
    int32_t interval = ms_view_round_interval((widest + inset + FIGURE_TICK_TYPE) / step);
    for (int32_t i = 0; i < count; i += interval) {
        const char *title = raster->titles[layers ? layers[i] : i];
        double x = axis.x + i * step, half = figure_text_width(type, title) / 2 - FIGURE_OVERHANG;
        figure_line(canvas, x, axis.y, 0, 2);
        figure_text(canvas,
                    count > 1 ? fmax(axis.x + half, fmin(x, axis.x + axis.width - half)) : x,
                    axis.y + 6.5, type, title);
    }
    figure_text(canvas, axis.x + axis.width / 2, axis.y + FIGURE_AXIS_HEIGHT - 5,
                (figure_type){FIGURE_LABEL_TYPE, .anchor = 0.5}, noun);
}

void figure_stages(figure_canvas *canvas, const ms_view_raster *raster,
                   const ms_view_alluvial *flows, const char *noun, figure_box box) {
    const double pad = 2;
    figure_type type = {.size = FIGURE_TICK_TYPE};
    double count = pad + figure_text_width(type, ms_view_count(raster->rows).text);
    box = (figure_box){box.x + count, box.y, box.width - 2 * count,
                       box.height - pad - FIGURE_AXIS_HEIGHT};
    figure_flows(canvas, raster, flows, box);
    for (const ms_view_block *at = flows->blocks; at < flows->blocks + flows->block_count; at++) {
        double height = at->nodes * flows->unit * box.height;
        type.anchor = at->stage == 0;
        if ((at->stage == 0 || at->stage == flows->stages - 1) && height >= type.size)
            figure_text(canvas, at->stage == 0 ? box.x - pad : box.x + box.width + pad,
                        box.y + at->top * box.height + height / 2, type,
                        ms_view_count(at->nodes).text);
    }
    figure_layer_axis(canvas, raster, flows->layers, flows->stages, noun,
                      (figure_box){box.x + FIGURE_STAGE_WIDTH / 2, box.y + box.height + pad,
                                   box.width - FIGURE_STAGE_WIDTH, 0});
}
