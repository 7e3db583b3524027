/* The flows between clusters from layer to layer: an alluvial diagram. */

#include "tui/panels/layer_parts.h"
#include "tui/panels/panel.h"
#include "tui/pictures/pictures.h"
#include "tui/term/chart.h"

/* The title above; the axis and a caption below. The margins hold the sizes of the clusters. */
enum { ROWS_AROUND = 3, FEWEST_LAYERS = 3 };

static area arrange(const ui *self) {
    area room = self->side;
    int32_t nodes = layers_of(self) ? layers_of(self)->nodes : self->now->workspace->nodes;
    int margin = canvas_width(ms_view_count(nodes).text) + 2;
    return (area){room.x + margin, room.y + 1,
                  MS_MAX(BLOCK_WIDTH, MS_MIN(room.width - 2 * margin, CHART_MOST_WIDTH)),
                  MS_MAX(1, room.height - ROWS_AROUND)};
}

/* Of results, there may be one more for the partition on screen. */
static int32_t count_layers(const ui *self) {
    const layer_scene *drawn = layers_scene(self);
    return drawn ? drawn->raster.ensemble.count : 0;
}

static void follow(ui *self) {
    layers_scroll(self, count_layers(self), FEWEST_LAYERS, layers_current(self));
}

static request ask(const ui *self) {
    area cells = arrange(self);
    request wanted = layers_request(self, layer_scene_flow);
    int32_t count = layers_zoomed(self, count_layers(self), FEWEST_LAYERS);
    wanted.window = (window){
        .left = self->list.top, .columns = count, .height = cells.height, .width = cells.width};
    return wanted;
}

static void move(ui *self, int down, int right) {
    layers_show(self, (int64_t)layers_current(self) + down + right);
}

static ACTION(show_layer) {
    layers_show(self, which);
}

/* A layer that is no stage lies between two. */
static int x_of(const ms_view_alluvial *flows, int32_t layer, int width) {
    int32_t stage = 0;
    while (stage + 1 < flows->stages && flows->layers[stage] < layer)
        stage++;
    int right = layer_scene_stage_x(flows, stage, width);
    if (stage == 0 || flows->layers[stage] <= layer)
        return right;
    int32_t before = flows->layers[stage - 1];
    int left = layer_scene_stage_x(flows, stage - 1, width);
    return left +
           (int)((int64_t)(right - left) * (layer - before) / (flows->layers[stage] - before));
}

static void draw_axis(ui *self, const layer_scene *drawn, area cells, area room) {
    const ms_view_alluvial *flows = &drawn->alluvial;
    layer_tick ticks[CHART_MOST_WIDTH];
    int pitch = cells.width / MS_MAX(flows->stages - 1, 1) + 1;
    for (int32_t stage = 0; stage < flows->stages; stage++) {
        ticks[stage] = (layer_tick){flows->layers[stage],
                                    cells.x + layer_scene_stage_x(flows, stage, cells.width)};
        ui_hotspot(self, (area){ticks[stage].x - pitch / 2, room.y, pitch, room.height}, show_layer,
                   ticks[stage].layer);
    }
    layers_draw_axis(
        drawn, ticks, flows->stages,
        (layer_tick){drawn->current, cells.x + x_of(flows, drawn->current, cells.width)},
        (line){room.x, cells.y + cells.height, room.x + room.width, GROUND_NONE});
}

static void draw_sizes(const ms_view_alluvial *flows, area cells, area room) {
    for (const ms_view_block *at = flows->blocks; at < flows->blocks + flows->block_count; at++) {
        double height = at->nodes * flows->unit * cells.height;
        int y = cells.y + (int)(at->top * cells.height + height / 2);
        if (height >= 1 && at->stage == 0)
            line_say_right(&(line){room.x, y, cells.x - 1, GROUND_NONE}, FAINT, "%s",
                           ms_view_count(at->nodes).text);
        else if (height >= 1 && at->stage == flows->stages - 1)
            line_say(&(line){cells.x + cells.width + 1, y, room.x + room.width, GROUND_NONE}, FAINT,
                     "%s", ms_view_count(at->nodes).text);
    }
}

static void draw(ui *self, area room) {
    const layer_scene *drawn =
        layers_draw_title(self, &room, "flows from layer to layer", "flows from result to result");
    area cells = arrange(self);
    if (!drawn || ui_report(self)->request.window.width != cells.width ||
        ui_report(self)->request.window.height != cells.height)
        return;
    const ms_view_alluvial *flows = &drawn->alluvial;
    self->list.page = MS_MAX(1, drawn->raster.ensemble.count / 10);
    for (int y = 0; y < cells.height; y++) {
        const flow_pixel *upper = drawn->pixels + (size_t)y * 2 * (size_t)cells.width;
        for (int x = 0; x < cells.width; x++)
            layers_draw_cell(cells.x + x, cells.y + y, upper[x], upper[cells.width + x]);
    }
    bool in_pixels = picture_flows(ui_report(self), cells);
    draw_sizes(flows, cells, room);
    draw_axis(self, drawn, cells, room);
    line caption = {room.x, cells.y + cells.height + 1, room.x + room.width, GROUND_NONE};
    if (drawn->omits && !in_pixels)
        line_say_right(&caption, FAINT, " thin flows hidden ");
    if (flows->stages < drawn->raster.ensemble.count)
        line_say_right(&caption, FAINT, "  %d of %s drawn ", flows->stages,
                       ms_view_count(drawn->raster.ensemble.count).text);
    layers_draw_moves(self, drawn, caption);
}

const panel panel_flows = {0, IN_FLOWS, .draw = draw, .ask = ask, .move = move, .follow = follow};
