/* The panels of a figure of many partitions. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "figure/raster.h"

static const double STRIP = 4, GAP = 1.5, NAMES_ROOM = 50, LEAST_TYPE = 3, TICK_TYPE = 6;
static const page_type CAPTION = {.size = 7, .anchor = 0.5};

static uint32_t colour_of(const figure_sheet *sheet, int32_t cluster) {
    return cluster < 0 ? 0xffffff
                       : ms_view_colour(sheet->raster.colours[cluster], MS_VIEW_ON_LIGHT);
}

/* Names some of the layers under the box: as many as fit, at a round interval. `layers` may be NULL
 * for all of them. The first is at `x`, and the others `step` apart. */
static void draw_layer_axis(cairo_t *cairo, const figure_sheet *sheet, const int32_t *layers,
                            int32_t count, page_box axis) {
    enum { WIDEST = 70 };
    const char *const *titles = sheet->raster.titles;
    page_type type = {.size = TICK_TYPE, .anchor = 0.5, .room = WIDEST};
    double step = count > 1 ? axis.width / (count - 1) : WIDEST, widest = 0;
    for (int32_t i = 0; i < count; i++)
        widest = fmax(widest, page_text_width(cairo, type, titles[layers ? layers[i] : i]));
    int32_t interval = ms_view_round_interval((widest + TICK_TYPE) / step);
    for (int32_t i = 0; i < count; i += interval) {
        page_line(cairo, axis.x + i * step, axis.y, 0, 2);
        page_text(cairo, axis.x + i * step, axis.y + 6.5, type, titles[layers ? layers[i] : i]);
    }
    page_text(cairo, axis.x + axis.width / 2, axis.y + 16, CAPTION, sheet->content->noun);
}

static bool is_same_group(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

/* Under a box of all the layers: their names, or their groups', which are parted by a line. */
static void draw_columns(cairo_t *cairo, const figure_sheet *sheet, page_box box, bool square) {
    int32_t count = sheet->raster.ensemble.count;
    double step = box.width / count, bottom = box.y + box.height;
    if (!sheet->content->groups) {
        draw_layer_axis(cairo, sheet, NULL, count,
                        (page_box){box.x + step / 2, bottom, box.width - step, 0});
        return;
    }
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               is_same_group(sheet->content->groups[end], sheet->content->groups[first]))
            end++;
        double left = box.x + first * step, width = (end - first) * step;
        page_line(cairo, left + 1, bottom + 3, width - 2, 0);
        if (sheet->content->groups[first] && width > 2 * TICK_TYPE)
            page_text(cairo, left + width / 2, bottom + 9,
                      (page_type){.size = 7, .anchor = 0.5, .room = width},
                      sheet->content->groups[first]);
        if (first > 0)
            page_fill(cairo, (page_box){left - 0.4, box.y, 0.8, box.height}, 0xffffff, 1);
        if (first > 0 && square)
            page_fill(cairo, (page_box){box.x, box.y + first * step - 0.4, box.width, 0.8},
                      0xffffff, 1);
    }
}

/* Left of a box of all the rows: their names if those can be read, or else how many there are. */
static void draw_node_names(cairo_t *cairo, const figure_sheet *sheet, page_box box) {
    const ms_names *names = sheet->content->names;
    int32_t nodes = sheet->raster.rows;
    double step = box.height / nodes;
    if (!names || step < LEAST_TYPE) {
        page_text(cairo, box.x - 4, box.y + box.height / 2, (page_type){.size = 7, .anchor = 1},
                  ms_view_counted(nodes, "node").text);
        return;
    }
    page_type type = {.size = fmin(6.5, step * 1.02), .anchor = 1, .room = NAMES_ROOM};
    for (int32_t row = 0; row < nodes; row++)
        page_text(cairo, box.x - 2, box.y + (row + 0.5) * step, type,
                  ms_names_get(names, sheet->raster.order[row]));
}

static uint32_t tile_colour(const void *sheet, size_t cell) {
    return colour_of(sheet, ((const figure_sheet *)sheet)->tiles.labels[cell]);
}

void figure_raster(cairo_t *cairo, const figure_sheet *sheet, page_box box) {
    page_cells(cairo,
               (page_grid){sheet->tiles.rows.bins, sheet->tiles.layers.bins, tile_colour, sheet},
               box);
    page_frame(cairo, box, FIGURE_GREY, 0.4);
    draw_node_names(cairo, sheet, box);
    draw_columns(cairo, sheet, box, false);
}

void figure_flexibility(cairo_t *cairo, const figure_sheet *sheet, page_box box) {
    const ms_view_tiles *tiles = &sheet->tiles;
    double most = ms_view_share_axis(tiles->flexibility, tiles->rows.bins);
    double step = box.height / tiles->rows.bins, bottom = box.y + box.height;
    for (int32_t row = 0; row < tiles->rows.bins; row++)
        if (tiles->flexibility[row] > 0)
            cairo_rectangle(cairo, box.x, box.y + row * step,
                            box.width * tiles->flexibility[row] / most, step);
    page_ink(cairo, FIGURE_GREY, 1);
    cairo_fill(cairo);
    page_line(cairo, box.x, box.y, 0, box.height + 2);
    page_line(cairo, box.x, bottom, box.width, 0);
    page_line(cairo, box.x + box.width, bottom, 0, 2);
    page_type type = {.size = TICK_TYPE, .anchor = 0.5};
    page_text(cairo, box.x, bottom + 6.5, type, "0");
    page_text(cairo, box.x + box.width, bottom + 6.5, type, ms_view_rough(most).text);
    page_text(cairo, box.x + box.width / 2, bottom + 16, CAPTION, "flexibility");
}

void figure_change(cairo_t *cairo, const figure_sheet *sheet, page_box box) {
    const ms_view_tiles *tiles = &sheet->tiles;
    double most = ms_view_share_axis(tiles->change, tiles->layers.bins);
    double step = box.width / tiles->layers.bins, bottom = box.y + box.height;
    for (int32_t column = 0; column < tiles->layers.bins; column++)
        if (tiles->change[column] > 0)
            cairo_rectangle(cairo, box.x + (column + 0.1) * step, bottom, 0.8 * step,
                            -box.height * tiles->change[column] / most);
    page_ink(cairo, FIGURE_GREY, 1);
    cairo_fill(cairo);
    page_line(cairo, box.x, bottom, box.width, 0);
    page_line(cairo, box.x + box.width, box.y, 0, box.height);
    page_line(cairo, box.x + box.width, box.y, 2, 0);
    char top[16];
    snprintf(top, sizeof top, "%.0f%%", 100 * most);
    page_text(cairo, box.x + box.width + 4, box.y, (page_type){.size = TICK_TYPE}, top);
    page_text(cairo, box.x - 4, box.y + box.height / 2, (page_type){.size = 7, .anchor = 1},
              sheet->raster.ordered ? "changed" : "atypical");
}

static uint32_t group_colour(const void *data, size_t bin) {
    const figure_sheet *sheet = data;
    int32_t row = ms_view_span_item(sheet->tiles.rows, (int32_t)bin);
    return colour_of(sheet, sheet->raster.group[sheet->raster.order[row]]);
}

/* White is for a cell without a value. */
static uint32_t matrix_colour(const void *data, size_t cell) {
    const figure_sheet *sheet = data;
    double value = sheet->matrix[cell], width = sheet->range.high - sheet->range.low;
    double intensity = width > 0 ? (value - sheet->range.low) / width : 1;
    return ms_view_shade(MS_VIEW_HEAT,
                         isnan(value) || value == 0 ? 0 : fmax(DBL_MIN, fmin(intensity, 1)),
                         MS_VIEW_ON_LIGHT);
}

void figure_matrix(cairo_t *cairo, const figure_sheet *sheet, page_box box) {
    page_cells(cairo, (page_grid){sheet->side, sheet->side, matrix_colour, sheet}, box);
    page_frame(cairo, box, FIGURE_GREY, 0.4);
    double taken = page_text(cairo, box.x, box.y - 10, (page_type){.size = 7},
                             sheet->of_agreement ? "agreement (NMI)" : "allegiance");
    figure_range(cairo, box.x + taken + 8, box.y - 10, ms_view_rough(sheet->range.low).text,
                 ms_view_rough(sheet->range.high).text);
    if (sheet->of_agreement) {
        draw_columns(cairo, sheet, box, true);
        return;
    }
    int32_t bins = sheet->tiles.rows.bins;
    page_box side = {box.x - GAP - STRIP, box.y, STRIP, box.height};
    page_cells(cairo, (page_grid){bins, 1, group_colour, sheet}, side);
    page_cells(cairo, (page_grid){1, bins, group_colour, sheet},
               (page_box){box.x, box.y + box.height + GAP, box.width, STRIP});
    page_text(cairo, box.x + box.width / 2, box.y + box.height + 16, CAPTION,
              "nodes, by their commonest cluster");
    if (sheet->content->part != FIGURE_ALL)
        draw_node_names(cairo, sheet, side);
}

/* Across the box, from one stage to the next. One that changes cluster changes colour on its way.
 */
static void draw_ribbon(cairo_t *cairo, const figure_sheet *sheet, const ms_view_ribbon *ribbon,
                        page_box box) {
    double left = box.y + ribbon->left * box.height, right = box.y + ribbon->right * box.height;
    double thickness = ribbon->flow.nodes * sheet->alluvial.unit * box.height;
    double end = box.x + box.width, bend = box.width / 2;
    cairo_move_to(cairo, box.x, left);
    cairo_curve_to(cairo, box.x + bend, left, end - bend, right, end, right);
    cairo_line_to(cairo, end, right + thickness);
    cairo_curve_to(cairo, end - bend, right + thickness, box.x + bend, left + thickness, box.x,
                   left + thickness);
    bool stays = ribbon->flow.from == ribbon->flow.to;
    cairo_pattern_t *blend = cairo_pattern_create_linear(box.x, 0, end, 0);
    for (int side = 0; side < 2; side++) {
        uint32_t colour = colour_of(sheet, side ? ribbon->flow.to : ribbon->flow.from);
        cairo_pattern_add_color_stop_rgba(blend, side, (colour >> 16 & 255) / 255.0,
                                          (colour >> 8 & 255) / 255.0, (colour & 255) / 255.0, 0.8);
    }
    if (stays)
        page_ink(cairo, colour_of(sheet, ribbon->flow.from), 0.3);
    else
        cairo_set_source(cairo, blend);
    cairo_fill(cairo);
    cairo_pattern_destroy(blend);
}

void figure_flows(cairo_t *cairo, const figure_sheet *sheet, page_box box) {
    /* Thinner ones would not print, and many would swell the file. */
    const double block_width = 4, thinnest = 0.05;
    const ms_view_alluvial *flows = &sheet->alluvial;
    double step = (box.width - block_width) / MS_MAX(flows->stages - 1, 1);
    double unit = flows->unit * box.height;
    for (int moving = 0; moving < 2; moving++)
        for (const ms_view_ribbon *at = flows->ribbons; at < flows->ribbons + flows->ribbon_count;
             at++)
            if ((at->flow.from != at->flow.to) == moving && at->flow.nodes * unit >= thinnest)
                draw_ribbon(cairo, sheet, at,
                            (page_box){box.x + at->stage * step + block_width, box.y,
                                       step - block_width, box.height});
    for (const ms_view_block *at = flows->blocks; at < flows->blocks + flows->block_count; at++) {
        page_box block = {box.x + at->stage * step, box.y + at->top * box.height, block_width,
                          at->nodes * unit};
        if (block.height >= thinnest)
            page_fill(cairo, block, colour_of(sheet, at->cluster), 1);
        bool first = at->stage == 0;
        if ((first || at->stage == flows->stages - 1) && block.height >= TICK_TYPE)
            page_text(cairo, block.x + (first ? -2 : block_width + 2), block.y + block.height / 2,
                      (page_type){.size = TICK_TYPE, .anchor = first},
                      ms_view_count(at->nodes).text);
    }
    draw_layer_axis(
        cairo, sheet, flows->layers, flows->stages,
        (page_box){box.x + block_width / 2, box.y + box.height + 3, box.width - block_width, 0});
}
