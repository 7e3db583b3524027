/* The colour scale of a figure's matrix, as the options have it. */
#include <math.h>

#include "figure/page.h"

ms_status figure_fit_scale(figure_job *job, ms_view_picture *picture, ms_view_range usual) {
    const ms_view_look *look = &job->content.look;
    ms_view_scale *scale = &picture->scale;
    ms_view_limits limits = look->limits;
    *scale = (ms_view_scale){.spacing = look->spacing ? look->spacing : MS_VIEW_LINEAR,
                             .ramp = look->ramp,
                             .limits = {true, true, limits.has_low ? limits.low : usual.low,
                                        limits.has_high ? limits.high : usual.high}};
    if (!(scale->limits.low < scale->limits.high))
        scale->limits = limits;
    return ms_view_scale_fit(scale, picture->cells,
                             (size_t)picture->rows.bins * (size_t)picture->columns.bins,
                             job->context);
}

void figure_scale(figure_canvas *canvas, const ms_view_scale *scale, const char *quantity,
                  figure_box box) {
    const double widest = 130, inset = 10, thickness = 5;
    bool uniform = ms_view_scale_is_uniform(scale);
    double middle = box.x + box.width / 2;
    double width = uniform ? 2 * thickness : fmin(widest, box.width - 2 * inset);
    figure_colour_bar(canvas, scale,
                      (figure_box){middle - width / 2, box.y + thickness, width, thickness});
    figure_label caption =
        uniform || scale->spacing == MS_VIEW_LINEAR
            ? figure_format("%s", quantity)
            : figure_format("%s (%s)", quantity, ms_view_spacing_name((int)scale->spacing));
    figure_text(canvas, middle, box.y + FIGURE_SCALE_HEIGHT - 5,
                (figure_type){FIGURE_LABEL_TYPE, 0.5, .room = box.width + 2 * FIGURE_OVERHANG},
                caption.text);
}
