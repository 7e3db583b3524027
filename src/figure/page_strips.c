/* The strips of annotations and features, above the heatmap. */
#include <math.h>

#include "figure/drawing.h"

static const double THICKNESS = 7;

/* With no colour, that of a node without a cluster. */
static uint32_t colour_at(const ms_view_strip *strip, int32_t bin, int slot) {
    if (!strip->cells)
        return isnan(strip->intensities[bin])
                   ? FIGURE_PALE
                   : ms_view_shade(MS_VIEW_HEAT, strip->intensities[bin], MS_VIEW_ON_LIGHT);
    int8_t colour = strip->cells[bin * strip->slots + slot];
    return colour == MS_VIEW_NO_COLOUR ? FIGURE_PALE : ms_view_colour(colour, MS_VIEW_ON_LIGHT);
}

/* Each run of one colour is painted to the end, so that no seams show between them. */
static void draw_strip(cairo_t *cairo, const ms_view_strip *strip, page_box box) {
    int slots = strip->cells ? strip->slots : 1;
    cairo_save(cairo);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    for (int slot = 0; slot < slots; slot++)
        for (int32_t bin = 0; bin < strip->span.bins; bin++) {
            uint32_t colour = colour_at(strip, bin, slot);
            double left = box.width * bin / strip->span.bins, top = box.height * slot / slots;
            if (bin == 0 || colour != colour_at(strip, bin - 1, slot))
                page_fill(cairo,
                          (page_box){box.x + left, box.y + top, box.width - left, box.height - top},
                          colour, 1);
        }
    cairo_restore(cairo);
    page_frame(cairo, box, FIGURE_GREY, 0.3);
}

void figure_strips(const figure_drawing *drawing, page_box box) {
    int count = drawing->content->strip_count;
    for (int i = 0; i < count; i++) {
        page_box part = {box.x, box.y + box.height * i / count, box.width, THICKNESS};
        draw_strip(drawing->cairo, &drawing->strips[i], part);
        page_text(drawing->cairo, box.x - 7, part.y + THICKNESS / 2,
                  (page_type){.size = 6.5, .anchor = 1, .room = box.x - 11},
                  drawing->strips[i].of->title);
    }
}
