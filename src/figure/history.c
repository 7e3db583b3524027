/* The optimizer's run: a chart for each thing that it records, over the same steps. */
#include <math.h>

#include "figure/partition.h"

enum { MOST_COLUMNS = 200 };

static const double ABOVE = 15, LEAST_HEIGHT = 14;

/* The mean of each column's steps, on an axis that the line does not touch the ends of. */
static ms_view_curve line_of(const ms_view_trace *trace, int channel, int columns,
                             ms_view_range *ranges) {
    const double pad = 0.06;
    double means[MOST_COLUMNS];
    ms_view_curve curve = ms_view_trace_line(trace, channel, columns, means);
    for (int column = 0; column < columns; column++) {
        ranges[column] = ms_view_range_empty();
        ms_view_range_include(&ranges[column], means[column]);
    }
    if (!ms_view_curve_is_flat(&curve))
        curve.axis = (ms_view_range){ms_view_curve_value(&curve, -pad),
                                     ms_view_curve_value(&curve, 1 + pad)};
    return curve;
}

void figure_history(figure_canvas *canvas, const ms_view_trace *trace, figure_box box) {
    int columns = (int)MS_MIN(trace->steps, MOST_COLUMNS), channels[MS_VIEW_CHANNELS];
    int count = ms_view_trace_channels(trace, channels);
    count = MS_MIN(count, MS_MAX(1, (int)((box.height + ABOVE) / (LEAST_HEIGHT + ABOVE))));
    double pitch = (box.height + ABOVE) / count, indent = FIGURE_AXIS_WIDTH - FIGURE_LABEL_TYPE;
    figure_label caption = figure_format("%s step", trace->method->name);
    figure_chart chart = {{box.x + indent, box.y, box.width - indent, pitch - ABOVE},
                          .x = {{0, (double)trace->steps}, .whole = true, .caption = caption.text}};
    for (int i = 0; i < count; i++) {
        ms_view_range means[MOST_COLUMNS];
        ms_view_curve curve = line_of(trace, channels[i], columns, means);
        chart.box.y = box.y + i * pitch;
        chart.y =
            (figure_axis){curve.axis, curve.logarithmic, .whole = channels[i] == MS_VIEW_CLUSTERS};
        if (ms_view_curve_is_flat(&curve))
            chart.y.range.low = chart.y.range.high;
        figure_y_axis(canvas, &chart);
        figure_line(canvas, chart.box.x, chart.box.y + chart.box.height, chart.box.width, 0);
        figure_curve(canvas, &curve, means, columns, figure_shade(canvas, FIGURE_BLUE), chart.box);
        if (trace->best_step > 0)
            figure_mark(canvas, &chart, (double)trace->best_step,
                        figure_shade(canvas, FIGURE_GREY));
        figure_text(canvas, chart.box.x, chart.box.y - 5.5,
                    (figure_type){FIGURE_LABEL_TYPE, .room = chart.box.width + FIGURE_OVERHANG},
                    curve.name);
    }
    figure_x_axis(canvas, &chart);
}
