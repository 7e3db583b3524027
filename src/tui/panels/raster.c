/* The nodes by layers, coloured by cluster. A cell of text is two pixels tall. */
#include <math.h>

#include "tui/panels/layer_parts.h"
#include "tui/panels/panel.h"
#include "tui/pictures/pictures.h"
#include "tui/term/chart.h"

/* The title above; the axis and a caption below. */
enum { ROWS_AROUND = 3, LEAST_FOR_NAMES = 60, MOST_NAME = 14, WIDEST_LAYER = 16 };

typedef struct raster_areas {
    area change, names, cells, bars;
} raster_areas;

/* Gives up a little size for cells that are all alike. */
static int even_size(int size, int32_t items) {
    int snapped = size / items * items;
    return snapped >= size * 0.8 ? snapped : size;
}

static raster_areas arrange(const ui *self) {
    area room = self->side;
    int names = room.width < LEAST_FOR_NAMES ? 1 : MS_MIN(self->name_length, MOST_NAME) + 2;
    int bars = room.width < LEAST_FOR_NAMES ? 9 : 16, change = room.height >= 30 ? 3 : 1;
    area cells = {room.x + names, room.y + 1 + change,
                  MS_MAX(1, MS_MIN(room.width - names - bars - 1, CHART_MOST_WIDTH)),
                  MS_MAX(1, room.height - ROWS_AROUND - change)};
    return (raster_areas){{cells.x, room.y + 1, cells.width, change},
                          {room.x, cells.y, names, cells.height},
                          cells,
                          {cells.x + cells.width + 1, cells.y, bars, cells.height}};
}

/* The same, drawn in around the tiles. */
static raster_areas fit(const ui *self, const ms_view_tiles *tiles) {
    raster_areas place = arrange(self);
    int32_t rows = tiles->rows.count, layers = tiles->layers.count;
    int height = even_size(place.cells.height, rows <= place.cells.height ? rows : (rows + 1) / 2);
    int width = (int)MS_MIN(even_size(place.cells.width, layers), (int64_t)layers * WIDEST_LAYER);
    place.names.height = place.cells.height = place.bars.height = height;
    place.change.width = place.cells.width = width;
    place.bars.x = place.cells.x + width + 1;
    return place;
}

static int32_t count_rows(const ui *self) {
    return layers_scene(self) ? layers_scene(self)->raster.rows : 0;
}

/* -1 without a cursor. */
static int32_t cursor_row(const ui *self, const layer_scene *drawn) {
    int32_t node = self->camera.node;
    return node < 0 ? -1 : drawn->raster.row[layers_of(self) ? layers_of(self)->node[node] : node];
}

static void follow(ui *self) {
    const layer_scene *drawn = layers_scene(self);
    layers_scroll(self, count_rows(self), arrange(self).cells.height,
                  drawn && self->pace == PAUSED ? cursor_row(self, drawn) : -1);
}

static request ask(const ui *self) {
    area cells = arrange(self).cells;
    request wanted = layers_request(self, layer_scene_tile);
    wanted.window = (window){self->list.top,
                             layers_zoomed(self, count_rows(self), cells.height),
                             .height = cells.height,
                             .width = cells.width,
                             .pixel_height = cells.height * graphics_cell().height,
                             .pixel_width = cells.width * graphics_cell().width};
    return wanted;
}

/* To the first node from that row, in that direction, that the layer has. */
static void go_to_row(ui *self, const ms_view_raster *raster, int64_t wanted, int direction) {
    const ms_layers *layers = layers_of(self);
    int32_t count = raster->rows;
    for (int64_t row = MS_MAX(0, MS_MIN(wanted, count - 1)); row >= 0 && row < count;
         row += direction) {
        int32_t node = raster->order[row];
        node = layers ? ms_layers_pair(layers, node, self->look.layer) : node;
        if (node >= 0) {
            self->camera.node = node;
            self->camera.column = -1;
            return;
        }
    }
}

static void move(ui *self, int down, int right) {
    const layer_scene *drawn = layers_scene(self);
    if (right)
        layers_show(self, (int64_t)layers_current(self) + right);
    if (!down || !drawn)
        return;
    ms_view_span rows = drawn->tiles.rows;
    int64_t row = cursor_row(self, drawn);
    int height = arrange(self).cells.height;
    int32_t step = 2 * height < rows.count ? (rows.count + height - 1) / height : 1;
    if (row < 0)
        go_to_row(self, &drawn->raster, rows.first, 1);
    else
        go_to_row(self, &drawn->raster, row + (int64_t)down * step, down < 0 ? -1 : 1);
}

/* Where there are few rows, their edges keep to whole cells. */
static int32_t bin_at(const ms_view_tiles *tiles, area cells, int pixel) {
    return tiles->rows.bins <= cells.height ? ms_view_span_at(tiles->rows, pixel / 2, cells.height)
                                            : ms_view_span_at(tiles->rows, pixel, 2 * cells.height);
}

/* The middle of an item, among so many places. */
static int place_of(ms_view_span span, int32_t item, int places) {
    int64_t bin = ms_view_span_bin(span, item);
    return (int)((bin * places / span.bins +
                  MS_MAX(bin * places / span.bins, (bin + 1) * places / span.bins - 1)) /
                 2);
}

static ACTION(point) {
    const layer_scene *drawn = layers_scene(self);
    if (!drawn)
        return;
    const ms_view_tiles *tiles = &drawn->tiles;
    area cells = fit(self, tiles).cells;
    int x = self->pointer_x - cells.x, y = self->pointer_y - cells.y;
    if (x >= 0 && x < cells.width)
        layers_show(
            self, ms_view_span_item(tiles->layers, ms_view_span_at(tiles->layers, x, cells.width)));
    if (y >= 0 && y < cells.height)
        go_to_row(self, &drawn->raster, ms_view_span_item(tiles->rows, bin_at(tiles, cells, 2 * y)),
                  1);
}

static flow_pixel pixel_at(const layer_scene *drawn, area cells, int x, int pixel) {
    const ms_view_tiles *tiles = &drawn->tiles;
    int32_t label = tiles->labels[bin_at(tiles, cells, pixel) * tiles->layers.bins +
                                  ms_view_span_at(tiles->layers, x, cells.width)];
    return (flow_pixel){(int8_t)(label < 0 ? -1 : drawn->raster.colours[label]), false};
}

static void draw_change(const layer_scene *drawn, raster_areas place) {
    const ms_view_tiles *tiles = &drawn->tiles;
    double most = ms_view_share_axis(tiles->change, tiles->layers.bins);
    int32_t current = ms_view_span_bin(tiles->layers, drawn->current);
    for (int x = 0; x < place.change.width; x++) {
        int32_t bin = ms_view_span_at(tiles->layers, x, place.change.width);
        if (tiles->change[bin] > 0)
            chart_column(place.change, x, theme_pen(bin == current ? KEY : FAINT),
                         tiles->change[bin] / most);
    }
    picture_values heights = {tiles->layers.bins, current, -1, {0}};
    for (int32_t bin = 0; bin < MS_MIN(heights.count, PICTURE_MOST_VALUES); bin++)
        heights.heights[bin] = tiles->change[bin] > 0 ? (float)(tiles->change[bin] / most) : NAN;
    picture_columns(&heights, place.change);
    line label = {place.bars.x, place.change.y, place.bars.x + place.bars.width, GROUND_NONE};
    line_say(&label, FAINT, "%.0f%%", 100 * most);
    const char *word = drawn->raster.ordered ? " moved" : " atypical";
    if (canvas_width(word) <= line_room(&label))
        line_say(&label, FAINT, "%s", word);
}

static void draw_flexibility(const ms_view_tiles *tiles, raster_areas place) {
    double most = ms_view_share_axis(tiles->flexibility, tiles->rows.bins);
    line axis = {place.bars.x, place.bars.y + place.bars.height, place.bars.x + place.bars.width,
                 GROUND_NONE};
    for (int y = 0; y < place.cells.height; y++) {
        line row = line_take(&place.bars);
        double value = fmax(tiles->flexibility[bin_at(tiles, place.cells, 2 * y)],
                            tiles->flexibility[bin_at(tiles, place.cells, 2 * y + 1)]);
        chart_bar(&row, line_room(&row), theme_pen(FAINT), value > 0 ? value / most : 0);
    }
    ms_view_number end = ms_view_rough(most);
    if (line_room(&axis) >= canvas_width("flex ") + canvas_width(end.text))
        line_say_right(&axis, FAINT, " %s", end.text);
    line_say(&axis, FAINT,
             line_room(&axis) >= canvas_width("flexibility") ? "flexibility" : "flex");
}

static void draw_names(const ui *self, const layer_scene *drawn, raster_areas place, int cursor_y) {
    const ms_view_tiles *tiles = &drawn->tiles;
    const ms_names *names = ms_dataset_node_names(ui_report(self)->request.workspace->dataset);
    for (int y = 0; y < place.cells.height; y++) {
        line field = line_take(&place.names);
        int32_t row = y == cursor_y
                          ? cursor_row(self, drawn)
                          : ms_view_span_item(tiles->rows, bin_at(tiles, place.cells, 2 * y));
        bool repeats = place_of(tiles->rows, row, place.cells.height) != y &&
                       tiles->rows.count <= place.cells.height;
        line_say(&field, KEY, y == cursor_y ? "›" : " ");
        field.end--;
        if (!repeats && line_room(&field) > 0)
            line_say(&field, y == cursor_y ? STRONG : PLAIN, "%s",
                     ms_names_get(names, drawn->raster.order[row]));
    }
}

static void draw_axis(const layer_scene *drawn, area cells) {
    ms_view_span layers = drawn->tiles.layers;
    layer_tick ticks[CHART_MOST_WIDTH];
    int count = 0;
    int32_t interval = ms_view_round_interval((double)layers.count / cells.width);
    for (int32_t layer = 0; layer < layers.count; layer += interval)
        ticks[count++] = (layer_tick){layer, cells.x + place_of(layers, layer, cells.width)};
    layer_tick current = {drawn->current, cells.x + place_of(layers, drawn->current, cells.width)};
    layers_draw_axis(drawn, ticks, count, current,
                     (line){cells.x, cells.y + cells.height, cells.x + cells.width, GROUND_NONE});
}

static void describe_node(const ui *self, const layer_scene *drawn, line row) {
    const request *asked = &ui_report(self)->request;
    const ms_clustering *shown = asked->snapshot ? asked->snapshot->shown : asked->shown;
    int32_t node = drawn->raster.order[cursor_row(self, drawn)];
    line name = line_field(&row, line_room(&row) / 3);
    line_say(&name, STRONG, " %s",
             ms_names_get(ms_dataset_node_names(asked->workspace->dataset), node));
    row.x = name.x;
    line_say(&row, FAINT, " in ");
    draw_cluster(&row, shown, shown->labels[self->camera.node]);
    line_say(&row, WARNING, "%s", shown->pinned[self->camera.node] ? " pinned" : "");
    line_say(&row, FAINT, ", flexibility ");
    line_say(&row, PLAIN, "%s", ms_view_fixed(drawn->raster.flexibility[node], 2).text);
}

/* The heatmap is square, and may leave room beneath it. */
static void draw_history(ui *self) {
    enum { MOST_SPARK_ROWS = 4 };
    area map = self->heatmap.all,
         below = {map.x, map.y + map.height, map.width, self->side.height - map.height};
    int rows = MOST_SPARK_ROWS;
    while (rows > 0 && history_height(rows) > below.height)
        rows--;
    if (rows > 0 && self->now->trace.steps > 0 && map.width > 0 && self->side.x > 0)
        history_draw(self, area_take(&below, history_height(rows)));
}

static void draw(ui *self, area room) {
    const layer_scene *drawn =
        layers_draw_title(self, &room, "nodes by layers", "nodes by results");
    if (!drawn)
        return;
    const ms_view_tiles *tiles = &drawn->tiles;
    raster_areas place = fit(self, tiles);
    area cells = place.cells;
    self->list.page = MS_MAX(1, cells.height / 2);
    ui_hotspot(self, room, point, 0);
    for (int y = 0; y < cells.height; y++)
        for (int x = 0; x < cells.width; x++)
            layers_draw_cell(cells.x + x, cells.y + y, pixel_at(drawn, cells, x, 2 * y),
                             pixel_at(drawn, cells, x, 2 * y + 1));
    int32_t row = cursor_row(self, drawn);
    int y = ms_view_span_bin(tiles->rows, row) < 0 ? -1 : place_of(tiles->rows, row, cells.height);
    if (y >= 0)
        canvas_glyph(cells.x + place_of(tiles->layers, drawn->current, cells.width), cells.y + y,
                     (pen){PEN_DEFAULT, PEN_DEFAULT, PEN_BOLD | PEN_REVERSE}, L'+');
    draw_change(drawn, place);
    draw_flexibility(tiles, place);
    picture_raster(ui_report(self), cells, row);
    picture_flexibility(ui_report(self), place.bars);
    draw_names(self, drawn, place, y);
    draw_axis(drawn, cells);
    draw_history(self);
    line caption = {room.x, cells.y + cells.height + 1, room.x + room.width, GROUND_NONE};
    if (row >= 0)
        describe_node(self, drawn, caption);
    else
        layers_draw_moves(self, drawn, caption);
}

const panel panel_raster = {27,         IN_RASTER,    .takes_half = true, .draw = draw,
                            .ask = ask, .move = move, .follow = follow};
