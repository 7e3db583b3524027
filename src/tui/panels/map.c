#include "tui/panels/map.h"

#include "tui/panels/panel.h"
#include "tui/pictures/pictures.h"

enum { LEGEND_WIDTH = 22, WIDE_LEGEND_WIDTH = 32, ROWS_FOR_A_LEGEND_ROW = 15 };
enum { LEAST_LEGEND_ROWS = 9, MOST_SPARK_ROWS = 4 };

bool map_is_open(const ui *self) {
    return self->panel == &panel_map || self->panel == &panel_wide_map;
}

bool map_is_under(const ui *self, int x, int y) {
    return map_is_open(self) && area_contains(self->map.frame, x, y);
}

const map_scene *map_drawn(const ui *self) {
    const product *made = ui_report(self);
    return made && made->request.task == map_scene_compute ? made->data : NULL;
}

static bool has_places(const product *made, const ui *self) {
    return made && ms_workspace_same_places(made->request.workspace, self->now->workspace);
}

/* Finished places are kept while the map is closed, and unfinished ones are given up. */
request map_places_wanted(const ui *self) {
    const supply *of = &self->places;
    if (has_places(of->latest, self))
        return of->latest->request;
    if (!map_is_open(self))
        return (request){0};
    if (has_places(of->attempt, self))
        return of->attempt->request;
    return (request){places_compute, self->now->workspace,
                     .settings = self->now->workspace->settings};
}

typedef struct map_areas {
    area frame, legend, caption, history;
    bool upright; /* the legend is */
} map_areas;

/* The heatmap is square, and may leave room beneath it. */
static area room_below_heatmap(const ui *self) {
    area heatmap = self->heatmap.all;
    return heatmap.width > 0 && self->side.x > 0
               ? (area){heatmap.x, heatmap.y + heatmap.height, heatmap.width,
                        self->side.height - heatmap.height}
               : (area){0};
}

/* The legend goes there, or else beside the frame if that leaves it square. */
static map_areas arrange(const ui *self) {
    area room = self->side;
    area_take(&room, 1);
    int height = MS_MAX(1, room.height - 1), spare = room.width - 2 * height;
    area caption = {room.x, room.y + height, room.width, 1};
    area below = room_below_heatmap(self);
    if (below.height >= LEAST_LEGEND_ROWS && below.width >= 2 * WIDE_LEGEND_WIDTH) {
        area legend = {below.x + below.width - WIDE_LEGEND_WIDTH, below.y + 1, WIDE_LEGEND_WIDTH,
                       below.height - 1};
        return (map_areas){{room.x, room.y, room.width, height},
                           legend,
                           caption,
                           {below.x, legend.y, legend.x - below.x - 1, legend.height},
                           true};
    }
    if (spare >= LEGEND_WIDTH) {
        int width = spare >= 2 * WIDE_LEGEND_WIDTH ? WIDE_LEGEND_WIDTH : LEGEND_WIDTH;
        return (map_areas){{room.x, room.y, room.width - width - 1, height},
                           {room.x + room.width - width, room.y, width, height},
                           caption,
                           .upright = true};
    }
    int rows = MS_MIN(height - 1, MS_MAX(1, height / ROWS_FOR_A_LEGEND_ROW));
    return (map_areas){{room.x, room.y, MS_MAX(1, room.width), height - rows},
                       {room.x, room.y + height - rows, room.width, rows},
                       caption,
                       .upright = false};
}

static request ask(const ui *self) {
    const ms_workspace *workspace = self->now->workspace;
    if (!has_places(self->places.latest, self))
        return (request){0};
    area frame = arrange(self).frame;
    int wide = MS_MAX(graphics_cell().width, 1), tall = MS_MAX(graphics_cell().height, 2);
    return (request){
        map_scene_compute,
        workspace,
        .shown = ui_presented(self).shown,
        .measured = ms_workspace_map_needs_silhouettes(workspace) ? self->measures.latest : NULL,
        .placed = self->places.latest,
        .settings = workspace->settings,
        .look.layer = self->look.layer,
        .window = {.rows = frame.height * tall,
                   .columns = frame.width * wide,
                   .height = frame.height,
                   .width = frame.width},
        .map_window = self->map.window};
}

static void draw_frame(const ui *self, const map_scene *drawn, area frame) {
    if (drawn->sight.columns != frame.width || drawn->sight.rows != frame.height)
        return;
    if (!picture_map(ui_report(self), frame, self->outlines, self->camera.node))
        map_draw_cells(drawn, self->camera.node, self->outlines, frame);
}

static void draw_history(ui *self, area room) {
    int rows = MOST_SPARK_ROWS;
    while (rows > 0 && history_height(rows) > room.height)
        rows--;
    if (rows > 0 && self->now->trace.steps > 0)
        history_draw(self, area_take(&room, history_height(rows)));
}

static void draw_waiting(const ui *self, area room) {
    bool failed = !self->places.worker.busy && self->places.attempt != self->places.latest;
    area_take(&room, room.height / 2);
    room.x++, room.width--;
    canvas_paragraph(&room, FAINT,
                     failed ? "The nodes have no places. o tries other coordinates."
                            : "Finding places for the nodes…");
}

static void draw(ui *self, area room) {
    const map_scene *drawn = map_drawn(self);
    map_areas place = arrange(self);
    line title = canvas_title(&room, "map");
    self->map.frame = place.frame;
    draw_history(self, place.history);
    if (!drawn) {
        draw_waiting(self, room);
        return;
    }
    ui_mark_stale(&title, &self->report);
    if (drawn->sight.window.zoom > 0)
        line_say_right(&title, ACCENT, " ×%d ", 1 << drawn->sight.window.zoom);
    line_say(&title, FAINT, "from %s ", drawn->map->source.places->origin);
    ui_hotspot(self, place.frame, map_click, 0);
    draw_frame(self, drawn, place.frame);
    bool has_caption =
        map_draw_caption(ui_report(self), self->camera.node, line_take(&place.caption));
    place.legend.height += !has_caption && !place.upright;
    map_draw_legend(drawn->map, place.upright, place.legend);
}

#define MAP_PANEL                                                                                  \
    .context = IN_MAP, .draw = draw, .ask = ask, .base = map_scene_base, .move = map_move,         \
    .follow = map_follow

const panel panel_map = {27, .takes_half = true, MAP_PANEL};
const panel panel_wide_map = {0, MAP_PANEL};
