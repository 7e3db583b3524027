/* The figure's heatmap, with its strips, names and colour bar. */
#include <math.h>
#include <stdio.h>

#include "figure/drawing.h"

enum { LEAST_PIXELS = 900, MOST_NAMES = 100 };

static const double STRIP = 4, GAP = 1.5;

/* Viewers blur an image that they enlarge, so each cell is given many pixels. */
void page_cells(cairo_t *cairo, page_grid grid, page_box box) {
    int32_t rows = grid.rows, columns = grid.columns;
    int tall = (LEAST_PIXELS + rows - 1) / rows, wide = (LEAST_PIXELS + columns - 1) / columns;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns * wide, rows * tall);
    uint32_t *pixel = (uint32_t *)(void *)cairo_image_surface_get_data(image);
    for (int y = 0; pixel && y < rows * tall; y++) {
        for (int32_t column = 0; column < columns; column++) {
            uint32_t colour =
                grid.colour(grid.data, (size_t)(y / tall) * (size_t)columns + (size_t)column);
            for (int x = 0; x < wide; x++)
                *pixel++ = colour;
        }
    }
    cairo_surface_mark_dirty(image);
    cairo_save(cairo);
    cairo_translate(cairo, box.x, box.y);
    cairo_scale(cairo, box.width / (columns * wide), box.height / (rows * tall));
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(image);
}

static uint32_t cell_colour(const void *data, size_t cell) {
    const ms_view_picture *picture = data;
    return ms_view_shade(picture->scale.ramp,
                         ms_view_scale_intensity(&picture->scale, picture->cells[cell]),
                         MS_VIEW_ON_LIGHT);
}

static void draw_strip(const figure_drawing *drawing, const ms_view_colouring *shown,
                       page_box box) {
    const int32_t *labels = shown->labels;
    ms_view_span rows = drawing->picture.rows;
    for (int32_t first = 0, end; first < rows.bins; first = end) {
        int32_t label = ms_view_majority(labels, &drawing->layout, rows, first);
        for (end = first + 1; end < rows.bins; end++)
            if (ms_view_majority(labels, &drawing->layout, rows, end) != label)
                break;
        page_box part = box;
        if (box.height > box.width) {
            part.y += box.height * first / rows.bins;
            part.height *= (double)(end - first) / rows.bins;
        } else {
            part.x += box.width * first / rows.bins;
            part.width *= (double)(end - first) / rows.bins;
        }
        page_fill(drawing->cairo, part, page_colour(shown, label), 1);
    }
}

static void draw_names(const figure_drawing *drawing, page_box box, double right) {
    const ms_view_layout *layout = &drawing->layout;
    double step = box.height / layout->items;
    page_type type = {.size = fmin(6.5, step * 1.02), .anchor = 1, .room = right - 4};
    for (int32_t item = 0; item < layout->items; item++)
        page_text(drawing->cairo, right, box.y + (item + 0.5) * step, type,
                  ms_view_row_name(&drawing->content->source, layout->order[item]));
}

/* Outlines each cluster that is large enough to see, and numbers it at `right` unless that is 0. */
static void draw_blocks(const figure_drawing *drawing, page_box box, double right) {
    const ms_view_layout *layout = &drawing->layout;
    double step = box.height / layout->items;
    for (int32_t place = 0; place < layout->clusters; place++) {
        double start = step * (layout->of_clusters ? place : layout->start[place]);
        double side =
            step * (layout->of_clusters ? 1 : layout->start[place + 1] - layout->start[place]);
        int32_t cluster = layout->sequence[place];
        if (side >= 1.5 && drawing->content->look.matrix != MS_VIEW_MEMBERSHIPS)
            page_frame(drawing->cairo, (page_box){box.x + start, box.y + start, side, side},
                       page_colour(&drawing->clusters, cluster), fmin(0.9, side / 5));
        if (side >= 5.5 && right > 0)
            page_text(drawing->cairo, right, box.y + start + side / 2,
                      (page_type){.size = 6, .anchor = 1, .room = right - 4},
                      figure_cluster_label(drawing->content->cluster_names, cluster).text);
    }
}

void page_heatmap(const figure_drawing *drawing, page_box box) {
    const figure_content *content = drawing->content;
    const ms_view_picture *picture = &drawing->picture;
    page_cells(drawing->cairo,
               (page_grid){picture->rows.bins, picture->columns.bins, cell_colour, picture}, box);
    page_frame(drawing->cairo, box, FIGURE_GREY, 0.4);
    page_box strip = {box.x - GAP - STRIP, box.y, STRIP, box.height};
    draw_strip(drawing, &drawing->clusters, strip);
    if (content->look.matrix != MS_VIEW_MEMBERSHIPS)
        draw_strip(drawing, content->reference ? &drawing->classes : &drawing->clusters,
                   (page_box){box.x, box.y - GAP - STRIP, box.width, STRIP});
    bool named = !drawing->layout.of_clusters && drawing->layout.items <= MOST_NAMES;
    if (named)
        draw_names(drawing, box, strip.x - 2);
    if (!drawing->layout.in_file_order)
        draw_blocks(drawing, box, named ? 0 : strip.x - 2);
}

static void fill_ramp(cairo_t *cairo, ms_view_ramp ramp, ms_view_range ends, page_box box) {
    enum { SLICES = 64 };
    /* Each slice runs to the end, so that no seams show between them. */
    for (int slice = 0; slice < SLICES; slice++) {
        double left = box.width * slice / SLICES;
        page_fill(cairo, (page_box){box.x + left, box.y, box.width - left, box.height},
                  ms_view_shade(ramp, ends.low + (ends.high - ends.low) * (slice + 0.5) / SLICES,
                                MS_VIEW_ON_LIGHT),
                  1);
    }
    page_frame(cairo, box, FIGURE_GREY, 0.4);
}

void figure_range(cairo_t *cairo, double x, double y, const char *low, const char *high) {
    page_type type = {.size = 6.5};
    page_box ramp = {x + page_text(cairo, x, y, type, low) + 3, y - 2.5, 50, 5};
    fill_ramp(cairo, MS_VIEW_HEAT, (ms_view_range){0, 1}, ramp);
    page_text(cairo, ramp.x + ramp.width + 3, y, type, high);
}

static void draw_ramp(cairo_t *cairo, const ms_view_scale *scale, page_box box) {
    enum { TICKS = 4 };
    bool uniform = ms_view_scale_is_uniform(scale);
    ms_view_range ends = uniform ? (ms_view_range){1, 1} : scale->ends;
    fill_ramp(cairo, scale->ramp, ends, box);
    for (int tick = 0; tick <= TICKS; tick++) {
        if (uniform && tick != TICKS / 2)
            continue;
        double x = box.x + box.width * tick / TICKS;
        page_line(cairo, x, box.y + box.height, 0, 2);
        page_text(
            cairo, x, box.y + box.height + 6.5, (page_type){.size = 6, .anchor = 0.5},
            ms_view_scale_label(scale, ends.low + (ends.high - ends.low) * tick / TICKS).text);
    }
}

void page_colour_bar(const figure_drawing *drawing, page_box box) {
    static const char *const quantities[] = {"weight",        "weight minus null model",
                                             "weight",        "membership",
                                             "co-assignment", [MS_VIEW_ALLEGIANCE] = "allegiance"};
    const ms_view_scale *scale = &drawing->picture.scale;
    ms_view_matrix matrix = drawing->content->look.matrix;
    char spacing[24] = "", caption[64];
    if (ms_view_scale_is_uniform(scale))
        box.width = 2 * box.height;
    else
        snprintf(spacing, sizeof spacing, " (%s scale)", ms_view_spacing_name((int)scale->spacing));
    draw_ramp(drawing->cairo, scale, box);
    snprintf(caption, sizeof caption, "%s%s%s", scale->of_means ? "mean " : "", quantities[matrix],
             spacing);
    double left = box.x + box.width + 12;
    page_text(drawing->cairo, left, box.y + box.height / 2, (page_type){.size = 7}, caption);
    if (scale->of_means && matrix <= MS_VIEW_BLOCKS)
        page_text(drawing->cairo, left, box.y + box.height + 6.5, (page_type){.size = 6},
                  "of all pairs in a cell, with 0 for no edge");
}
