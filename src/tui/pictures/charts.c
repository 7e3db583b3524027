/* Lines and bars. */
#include <math.h>

#include "tui/pictures/pictures.h"

/* In points. */
static const double LINE = 0.8, DOT = 2;

static figure_box between_ticks(const picture_sheet *sheet) {
    figure_box box = sheet->box;
    double inset = sheet->place.height > 1 ? box.height / sheet->place.height / 2 : DOT;
    return (figure_box){0, inset, box.width, box.height - 2 * inset};
}

static void clip_across(cairo_t *cairo, figure_box box, double left, double right) {
    cairo_reset_clip(cairo);
    cairo_rectangle(cairo, left, box.y, right - left, box.height);
    cairo_clip(cairo);
}

static void paint_trace(picture_sheet *sheet, const void *source, const void *channel) {
    const ms_snapshot *now = source;
    figure_canvas *canvas = &sheet->canvas;
    figure_box box = between_ticks(sheet);
    box.width -= LINE;
    ms_view_range ranges[PICTURE_MOST_VALUES];
    int columns = (int)fmin((double)now->trace.steps, fmin(box.width, PICTURE_MOST_VALUES));
    ms_view_curve curve = ms_view_trace_curve(&now->trace, *(const int *)channel, columns, ranges);
    double shown = sheet->box.width;
    if (now->step.index < now->trace.steps) {
        shown = picture_snap(sheet, box.width * (double)now->step.index / (double)now->trace.steps);
        figure_fill(canvas, (figure_box){shown, 0, sheet->pixel, sheet->box.height},
                    figure_shade(canvas, FIGURE_GREY), 1);
        clip_across(canvas->cairo, sheet->box, shown, sheet->box.width);
        figure_curve(canvas, &curve, ranges, columns, figure_shade(canvas, FIGURE_GREY), box);
    }
    clip_across(canvas->cairo, sheet->box, 0, shown);
    figure_curve(canvas, &curve, ranges, columns, figure_shade(canvas, FIGURE_BLUE), box);
}

bool picture_trace(const ms_snapshot *now, int channel, area plot) {
    return now->trace.steps > 0 && picture_place(plot, paint_trace, now, &channel, sizeof channel);
}

static uint32_t colour_of(const picture_sheet *sheet, const picture_values *values, int32_t at) {
    return figure_shade(&sheet->canvas, at == values->selected ? FIGURE_INK
                                        : at == values->marked ? FIGURE_RED
                                                               : FIGURE_BLUE);
}

static void paint_series(picture_sheet *sheet, const void *source, const void *details) {
    (void)source;
    const picture_values *values = details;
    figure_canvas *canvas = &sheet->canvas;
    figure_chart chart = {
        between_ticks(sheet), {.range = {-0.5, values->count - 0.5}}, {.range = {0, 1}}};
    double x[PICTURE_MOST_VALUES], y[PICTURE_MOST_VALUES];
    for (int32_t i = 0; i < values->count; i++) {
        x[i] = i;
        y[i] = values->heights[i];
    }
    figure_series(canvas, &chart, x, y, values->count, figure_shade(canvas, FIGURE_BLUE));
    for (int32_t i = 0; i < values->count; i++)
        if ((i == values->selected || i == values->marked) && !isnan(y[i]))
            figure_dot(canvas, figure_chart_x(&chart, i), figure_chart_y(&chart, y[i]), DOT,
                       colour_of(sheet, values, i));
}

static void paint_columns(picture_sheet *sheet, const void *source, const void *details) {
    (void)source;
    const picture_values *values = details;
    double pitch = sheet->box.width / values->count;
    double gap = pitch >= 4 * sheet->pixel ? sheet->pixel : 0;
    for (int32_t i = 0; i < values->count; i++) {
        if (isnan(values->heights[i]))
            continue;
        double left = picture_snap(sheet, i * pitch), right = picture_snap(sheet, (i + 1) * pitch);
        double height = picture_snap(sheet, values->heights[i] * (sheet->box.height - DOT));
        height = fmax(height, sheet->pixel);
        figure_fill(&sheet->canvas,
                    (figure_box){left, sheet->box.height - height, right - left - gap, height},
                    colour_of(sheet, values, i), 1);
    }
}

static bool place_values(const picture_values *values, picture_painter *paint, area plot) {
    size_t size = offsetof(picture_values, heights) + (size_t)values->count * sizeof(float);
    return values->count > 0 && values->count <= PICTURE_MOST_VALUES &&
           picture_place(plot, paint, NULL, values, size);
}

bool picture_series(const picture_values *values, area plot) {
    return place_values(values, paint_series, plot);
}

bool picture_columns(const picture_values *values, area plot) {
    return place_values(values, paint_columns, plot);
}
