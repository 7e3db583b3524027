/* The heatmap's cells, outlines and colour bar. */
#include <math.h>

#include "figure/parts.h"

static uint32_t cell_colour(const figure_canvas *canvas, const void *data, size_t cell) {
    const ms_view_picture *picture = data;
    return ms_view_shade(picture->scale.ramp,
                         ms_view_scale_intensity(&picture->scale, picture->cells[cell]),
                         figure_ground(canvas));
}

void figure_heatmap(figure_canvas *canvas, const figure_scene *scene, figure_box box) {
    const ms_view_picture *picture = scene->picture;
    figure_cells(canvas,
                 (figure_grid){picture->rows.bins, picture->columns.bins, cell_colour, picture},
                 box);
}

ms_view_range figure_block(const ms_view_layout *layout, ms_view_span span, int32_t place) {
    double first = layout->of_clusters ? place : layout->start[place];
    double end = layout->of_clusters ? place + 1 : layout->start[place + 1];
    return (ms_view_range){(first - span.first) / span.count, (end - span.first) / span.count};
}

void figure_outlines(figure_canvas *canvas, const figure_scene *scene, figure_box box) {
    bool inked = !scene->clusters.colours;
    const double least_side = 2, thickness = inked ? 0.6 : 0.8;
    const ms_view_layout *layout = scene->layout;
    if (layout->in_file_order || layout->of_clusters || scene->look->matrix == MS_VIEW_MEMBERSHIPS)
        return;
    cairo_save(canvas->cairo);
    cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
    cairo_clip(canvas->cairo);
    for (int32_t place = 0; place < layout->clusters; place++) {
        ms_view_range across = figure_block(layout, scene->picture->columns, place);
        ms_view_range down = figure_block(layout, scene->picture->rows, place);
        figure_box block = {box.x + across.low * box.width, box.y + down.low * box.height,
                            (across.high - across.low) * box.width,
                            (down.high - down.low) * box.height};
        uint32_t colour = inked ? figure_shade(canvas, FIGURE_INK)
                                : figure_colour(canvas, &scene->clusters, layout->sequence[place]);
        if (block.height >= least_side)
            figure_frame(canvas, block, colour, fmin(thickness, block.height / 6));
    }
    cairo_restore(canvas->cairo);
}

enum { SLICES = 128 };

static double intensity_at(const ms_view_scale *scale, double share) {
    if (ms_view_scale_is_uniform(scale))
        return 1;
    return share == 1 ? scale->ends.high
                      : scale->ends.low + share * (scale->ends.high - scale->ends.low);
}

static uint32_t slice_colour(const figure_canvas *canvas, const void *data, size_t slice) {
    const ms_view_scale *scale = data;
    return ms_view_shade(scale->ramp, intensity_at(scale, ((double)slice + 0.5) / SLICES),
                         figure_ground(canvas));
}

static void put_tick(figure_canvas *canvas, const ms_view_scale *scale, double share,
                     figure_box box) {
    double x = box.x + share * box.width, bottom = box.y + box.height;
    figure_line(canvas, x, bottom, 0, 2);
    figure_text(canvas, x, bottom + 6.5, (figure_type){FIGURE_TICK_TYPE, .anchor = 0.5},
                figure_number(ms_view_scale_label(scale, intensity_at(scale, share))).text);
}

/* A point at an end says that some cells lie beyond it. */
static void point_beyond(figure_canvas *canvas, const ms_view_scale *scale, bool high,
                         figure_box box) {
    double x = high ? box.x + box.width : box.x;
    cairo_move_to(canvas->cairo, x, box.y);
    cairo_line_to(canvas->cairo, x + (high ? 1 : -1) * box.height, box.y + box.height / 2);
    cairo_line_to(canvas->cairo, x, box.y + box.height);
    figure_ink(canvas, slice_colour(canvas, scale, high ? SLICES - 1 : 0), 1);
    cairo_fill_preserve(canvas->cairo);
    figure_stroke(canvas, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN, false);
}

/* Whether an axis can follow the bar, as it cannot ranks, or logarithms through 0. */
static bool has_axis(const ms_view_scale *scale) {
    return scale->spacing == MS_VIEW_LINEAR ||
           (scale->spacing == MS_VIEW_LOG && scale->ends.low >= 0);
}

void figure_colour_bar(figure_canvas *canvas, const ms_view_scale *scale, figure_box box) {
    const double tick_pitch = 30;
    figure_cells(canvas, (figure_grid){1, SLICES, slice_colour, scale}, box);
    if (!canvas->labelled)
        return;
    figure_frame(canvas, box, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN);
    if (ms_view_scale_is_uniform(scale)) {
        put_tick(canvas, scale, 0.5, box);
    } else if (has_axis(scale)) {
        double top = scale->knots[MS_VIEW_KNOTS - 1];
        figure_axis axis = {{scale->ends.low == 0 ? scale->knots[0] : scale->ends.low * top,
                             scale->ends.high * top},
                            .logarithmic = scale->spacing == MS_VIEW_LOG};
        figure_x_axis(canvas, &(figure_chart){box, .x = axis});
        if (scale->clipped)
            point_beyond(canvas, scale, false, box);
        if (scale->saturated)
            point_beyond(canvas, scale, true, box);
    } else {
        int steps = box.width >= 4 * tick_pitch ? 4 : box.width >= 2 * tick_pitch ? 2 : 1;
        for (int tick = 0; tick <= steps; tick++)
            put_tick(canvas, scale, (double)tick / steps, box);
    }
}
