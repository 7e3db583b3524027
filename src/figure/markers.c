/* The heatmap of clusters by markers. */
#include <float.h>
#include <math.h>

#include <modscope/features.h>

#include "figure/drawing.h"

static const double MOST_CELL = 14, WIDEST = 420, LONGEST_LABEL = 150, STRIP = 4, GAP = 1.5;
static const double TOP = 34, LEGEND_HEIGHT = 22, LEAST_WIDTH = 330;

static const char *name_of(const figure_content *content, int32_t marker) {
    return ms_features_name(content->features, content->markers->markers[marker]->feature);
}

static void draw_marker(const figure_drawing *drawing, int32_t marker, page_box column,
                        page_type type) {
    const ms_marker_map *map = drawing->content->markers;
    cairo_t *cairo = drawing->cairo;
    double side = column.width;
    page_fill(cairo, (page_box){column.x, column.y - GAP - STRIP, side, STRIP},
              page_colour(&drawing->clusters, map->markers[marker]->cluster), 1);
    /* The ramp keeps 0 for nothing at all, which the lowest mean is not. */
    for (int32_t cluster = 0; cluster < map->clusters; cluster++)
        page_fill(cairo, (page_box){column.x, column.y + cluster * side, side, side},
                  ms_view_shade(MS_VIEW_HEAT,
                                fmax(map->levels[marker * map->clusters + cluster], DBL_MIN),
                                MS_VIEW_ON_LIGHT),
                  1);
    cairo_save(cairo);
    cairo_translate(cairo, column.x + side / 2, column.y + column.height + 3);
    cairo_rotate(cairo, -M_PI / 2);
    page_text(cairo, 0, 0, type, name_of(drawing->content, marker));
    cairo_restore(cairo);
}

page_box figure_markers(const figure_drawing *drawing) {
    const figure_content *content = drawing->content;
    const ms_marker_map *map = content->markers;
    cairo_t *cairo = drawing->cairo;
    double side = fmin(MOST_CELL, WIDEST / MS_MAX(map->count, map->clusters)), left = 0, below = 0;
    page_type type = {.size = fmin(7, side * 0.9), .anchor = 1, .room = LONGEST_LABEL};
    for (int32_t cluster = 0; cluster < map->clusters; cluster++)
        left =
            fmax(left, page_text_width(cairo, type,
                                       figure_cluster_label(content->cluster_names, cluster).text));
    page_box box = {left + 18, TOP, side * map->count, side * map->clusters};
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    for (int32_t marker = 0; marker < map->count; marker++) {
        draw_marker(drawing, marker, (page_box){box.x + marker * side, box.y, side, box.height},
                    type);
        below = fmax(below, page_text_width(cairo, type, name_of(content, marker)));
    }
    for (int32_t cluster = 0; cluster < map->clusters; cluster++) {
        page_box key = {box.x - GAP - STRIP, box.y + cluster * side, STRIP, side};
        page_fill(cairo, key, page_colour(&drawing->clusters, cluster), 1);
        page_text(cairo, key.x - 3, key.y + side / 2, type,
                  figure_cluster_label(content->cluster_names, cluster).text);
    }
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_DEFAULT);
    page_frame(cairo, box, FIGURE_GREY, 0.4);
    double end = box.y + box.height + below + LEGEND_HEIGHT;
    figure_range(cairo, box.x, end - 8, "lowest", "highest mean of the marker in a cluster");
    return (page_box){.width = fmax(box.x + fmax(box.width + 10, 230), LEAST_WIDTH), .height = end};
}
