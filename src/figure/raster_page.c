/* The panels of a figure of many partitions: the raster beside the matrix, over the flows. */
#include <math.h>
#include <string.h>

#include "figure/raster.h"

static const double KEY = 4, GAP = 1.5, PANEL_GAP = 10, CHANGE_HEIGHT = 16, ABOVE = 23;
static const double LEAST_ROWS = 60, SIDE_BY_SIDE = 360;
static const figure_type CAPTION = {FIGURE_LABEL_TYPE, .anchor = 0.5};

static bool is_same_group(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

/* Under a box of all the layers: their names, or their groups', which are parted by a line. */
static void draw_columns(figure_canvas *canvas, const figure_layers *self, figure_box box,
                         bool square) {
    const double parting = 0.8;
    int32_t count = self->raster.ensemble.count;
    double step = box.width / count, bottom = box.y + box.height;
    if (!self->groups) {
        figure_layer_axis(canvas, &self->raster, NULL, count, self->noun,
                          (figure_box){box.x + step / 2, bottom, box.width - step, 0});
        return;
    }
    uint32_t ground = figure_shade(canvas, FIGURE_GROUND);
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && is_same_group(self->groups[end], self->groups[first]))
            end++;
        double left = box.x + first * step, width = (end - first) * step;
        figure_line(canvas, left + 1, bottom + 3, width - 2, 0);
        if (self->groups[first] && width > 2 * FIGURE_LABEL_TYPE)
            figure_text(canvas, left + width / 2, bottom + 9,
                        (figure_type){FIGURE_LABEL_TYPE, 0.5, .room = width - 2},
                        self->groups[first]);
        if (first > 0)
            figure_fill(canvas, (figure_box){left - parting / 2, box.y, parting, box.height},
                        ground, 1);
        if (first > 0 && square)
            figure_fill(canvas,
                        (figure_box){box.x, box.y + first * step - parting / 2, box.width, parting},
                        ground, 1);
    }
}

static bool names_rows(const figure_layers *self, double height) {
    return self->name_count > 0 && figure_names_fit(self->name_count, height);
}

static double row_labels_width(const figure_layers *self, double height, double page) {
    return names_rows(self, height)
               ? figure_names_width(self->names, self->name_count, height, page / 5)
               : FIGURE_LABEL_TYPE + 4;
}

/* The names of the rows if those can be read, or else how many there are. */
static void draw_row_labels(figure_canvas *canvas, const figure_layers *self, figure_box box) {
    if (names_rows(self, box.height))
        figure_names(canvas, self->names, self->name_count, false, box);
    else
        figure_text(canvas, box.x + box.width - 6, box.y + box.height / 2,
                    (figure_type){FIGURE_LABEL_TYPE, 0.5, box.height, .upright = true},
                    ms_view_counted(self->raster.rows, "node").text);
}

static void draw_flexibility(figure_canvas *canvas, const ms_view_tiles *tiles, figure_box box) {
    double most = ms_view_share_axis(tiles->flexibility, tiles->rows.bins);
    double step = box.height / tiles->rows.bins;
    for (int32_t row = 0; row < tiles->rows.bins; row++)
        if (tiles->flexibility[row] > 0)
            cairo_rectangle(canvas->cairo, box.x, box.y + row * step,
                            box.width * tiles->flexibility[row] / most, step);
    figure_ink(canvas, figure_shade(canvas, FIGURE_GREY), 1);
    cairo_fill(canvas->cairo);
    figure_line(canvas, box.x, box.y, 0, box.height);
    figure_x_axis(canvas, &(figure_chart){box, .x = {{0, most}, .caption = "flexibility"}});
}

static void draw_change(figure_canvas *canvas, const figure_layers *self, figure_box box) {
    const ms_view_tiles *tiles = &self->tiles;
    double most = ms_view_share_axis(tiles->change, tiles->layers.bins);
    double step = box.width / tiles->layers.bins, bottom = box.y + box.height;
    for (int32_t column = 0; column < tiles->layers.bins; column++)
        if (tiles->change[column] > 0)
            cairo_rectangle(canvas->cairo, box.x + (column + 0.1) * step, bottom, 0.8 * step,
                            -box.height * tiles->change[column] / most);
    figure_ink(canvas, figure_shade(canvas, FIGURE_GREY), 1);
    cairo_fill(canvas->cairo);
    double right = box.x + box.width;
    figure_line(canvas, box.x, bottom, box.width, 0);
    figure_line(canvas, right, box.y, 0, box.height);
    figure_line(canvas, right, box.y, 2, 0);
    figure_type type = {.size = FIGURE_TICK_TYPE};
    figure_text(canvas, right + 4, box.y, type, figure_format("%.0f%%", 100 * most).text);
    figure_text(canvas, right + 4, box.y + box.height * 0.6, type,
                self->raster.ordered ? "changed" : "atypical");
}

/* The box is that of its rows, from their labels to their flexibility. */
static void draw_raster(figure_canvas *canvas, const figure_layers *self, figure_box box) {
    const ms_view_tiles *tiles = &self->tiles;
    double labels = row_labels_width(self, box.height, box.width), bars = fmax(30, box.width / 10);
    figure_box cells = {box.x + labels, box.y,
                        box.width - labels - PANEL_GAP - bars - FIGURE_OVERHANG, box.height};
    draw_row_labels(canvas, self, (figure_box){box.x, box.y, labels, box.height});
    draw_change(canvas, self,
                (figure_box){cells.x, box.y - CHANGE_HEIGHT - 3, cells.width, CHANGE_HEIGHT});
    figure_raster(canvas, &self->raster, tiles, cells);
    figure_frame(canvas, cells, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN);
    draw_columns(canvas, self, cells, false);
    draw_flexibility(canvas, tiles,
                     (figure_box){cells.x + cells.width + PANEL_GAP, box.y, bars, box.height});
}

static uint32_t group_colour(const figure_canvas *canvas, const void *data, size_t bin) {
    const figure_layers *self = data;
    int32_t row = ms_view_span_item(self->tiles.rows, (int32_t)bin);
    return figure_raster_colour(canvas, &self->raster, self->raster.group[self->raster.order[row]]);
}

static void draw_matrix(figure_canvas *canvas, const figure_layers *self, figure_box box) {
    figure_heatmap(canvas, &(figure_scene){.picture = &self->matrix}, box);
    figure_frame(canvas, box, figure_shade(canvas, FIGURE_GREY), FIGURE_THIN);
    double bottom = box.y + box.height;
    figure_scale(
        canvas, &self->matrix.scale, self->of_agreement ? "agreement (NMI)" : "allegiance",
        (figure_box){box.x, bottom + (self->of_agreement ? FIGURE_AXIS_HEIGHT : 0), box.width, 0});
    if (self->of_agreement) {
        draw_columns(canvas, self, box, true);
        return;
    }
    int32_t bins = self->tiles.rows.bins;
    figure_cells(canvas, (figure_grid){bins, 1, group_colour, self},
                 (figure_box){box.x - GAP - KEY, box.y, KEY, box.height});
    figure_cells(canvas, (figure_grid){1, bins, group_colour, self},
                 (figure_box){box.x, box.y - GAP - KEY, box.width, KEY});
    figure_type caption = CAPTION;
    caption.room = box.width + 2 * FIGURE_OVERHANG;
    figure_text(canvas, box.x + box.width / 2, box.y - GAP - KEY - 6, caption, "usual cluster");
}

static double below_matrix(const figure_layers *self) {
    return FIGURE_SCALE_HEIGHT + (self->of_agreement ? FIGURE_AXIS_HEIGHT : 0);
}

/* In the middle of the box, whose height is the most that it may have. Returns its side. */
static double draw_lone_matrix(figure_canvas *canvas, const figure_layers *self, figure_box box) {
    double room = box.width - GAP - KEY - FIGURE_OVERHANG, labels = 0;
    if (!self->of_agreement)
        labels = row_labels_width(self, fmin(box.height, 0.8 * room), box.width);
    double side = fmin(box.height, room - labels), left = box.x + (room - labels - side) / 2;
    bool named = names_rows(self, fmin(box.height, 0.8 * room));
    draw_matrix(canvas, self, (figure_box){left + labels + GAP + KEY, box.y, side, side});
    if (named && !self->of_agreement)
        draw_row_labels(canvas, self, (figure_box){left, box.y, labels, side});
    return side;
}

double figure_draw_layers(figure_canvas *canvas, const void *data, figure_box box) {
    const figure_layers *self = data;
    bool has_matrix = self->matrix.cells, has_flows = self->alluvial.stages > 0;
    bool share_rows = self->has_raster && has_matrix && box.width >= SIDE_BY_SIDE;
    /* The heights that suit the raster, a matrix by itself and the flows; and what lies around. */
    double raster = !self->has_raster ? 0 : (share_rows ? 0.37 : 0.45) * box.width;
    double matrix = has_matrix && !share_rows ? 0.85 * box.width : 0;
    double flows = !has_flows ? 0 : (raster + matrix > 0 ? 0.26 : 0.45) * box.width;
    double under_raster = share_rows ? below_matrix(self) : FIGURE_AXIS_HEIGHT;
    double around = (raster > 0 ? ABOVE + under_raster : 0) +
                    (matrix > 0 ? ABOVE + below_matrix(self) : 0) +
                    (flows > 0 ? PANEL_GAP + FIGURE_AXIS_HEIGHT : 0);
    double stretch = box.height > 0 ? (box.height - around) / (raster + matrix + flows) : 1;
    double y = box.y;
    if (raster > 0) {
        double rows = fmax(raster * stretch, LEAST_ROWS),
               side = share_rows ? fmin(rows, raster) : 0;
        double beside = share_rows ? PANEL_GAP + side + FIGURE_OVERHANG : 0;
        rows = share_rows && !self->of_agreement ? side : rows;
        draw_raster(canvas, self, (figure_box){box.x, y + ABOVE, box.width - beside, rows});
        if (share_rows)
            draw_matrix(
                canvas, self,
                (figure_box){box.x + box.width - FIGURE_OVERHANG - side, y + ABOVE, side, side});
        y += ABOVE + rows + under_raster;
    }
    if (matrix > 0)
        y += ABOVE + below_matrix(self) +
             draw_lone_matrix(
                 canvas, self,
                 (figure_box){box.x, y + ABOVE, box.width, fmax(matrix * stretch, LEAST_ROWS)});
    if (flows > 0) {
        double height = fmax(flows * stretch, LEAST_ROWS / 2) + FIGURE_AXIS_HEIGHT;
        figure_stages(canvas, &self->raster, &self->alluvial, self->noun,
                      (figure_box){box.x, y + PANEL_GAP, box.width, height});
        y += PANEL_GAP + height;
    }
    return y - box.y;
}
