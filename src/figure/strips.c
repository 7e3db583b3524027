/* The strips along a heatmap: of clusters, annotations and features. */
#include <math.h>

#include "figure/parts.h"

/* Each run of one label is painted to the end, so that no seams show between them. */
void figure_label_strip(figure_canvas *canvas, const ms_view_layout *layout, ms_view_span span,
                        const ms_view_colouring *colouring, bool upright, figure_box box) {
    int32_t previous = 0;
    for (int32_t bin = 0; bin < span.bins && !canvas->measuring; bin++) {
        int32_t label = ms_view_majority(colouring->labels, layout, span, bin);
        double passed = (double)bin / span.bins;
        figure_box rest = box;
        *(upright ? &rest.y : &rest.x) += passed * (upright ? box.height : box.width);
        *(upright ? &rest.height : &rest.width) *= 1 - passed;
        if (bin == 0 || label != previous)
            figure_fill(canvas, rest, figure_colour(canvas, colouring, label), 1);
        previous = label;
    }
}

static int slots_of(const ms_view_strip *strip) {
    return strip->cells ? strip->slots : 1;
}

static uint32_t colour_down(const figure_canvas *canvas, const void *data, size_t cell) {
    const ms_view_strip *strip = data;
    if (strip->cells ? strip->cells[cell] == MS_VIEW_NO_COLOUR : isnan(strip->intensities[cell]))
        return figure_shade(canvas, FIGURE_PALE);
    if (strip->cells)
        return ms_view_colour(strip->cells[cell], figure_ground(canvas));
    return figure_level(canvas, FIGURE_STRIP_RAMP, strip->intensities[cell]);
}

static uint32_t colour_across(const figure_canvas *canvas, const void *data, size_t cell) {
    const ms_view_strip *strip = data;
    size_t bins = (size_t)strip->span.bins;
    return colour_down(canvas, strip, cell % bins * (size_t)slots_of(strip) + cell / bins);
}

void figure_strip(figure_canvas *canvas, const ms_view_strip *strip, bool upright, figure_box box) {
    figure_cells(canvas,
                 upright ? (figure_grid){strip->span.bins, slots_of(strip), colour_down, strip}
                         : (figure_grid){slots_of(strip), strip->span.bins, colour_across, strip},
                 box);
}
