#include "tui/panels/map.h"

#include "tui/panels/panel.h"
#include "tui/term/picture.h"

enum { LEGEND_WIDTH = 22, WIDE_LEGEND_WIDTH = 32, ROWS_FOR_A_LEGEND_ROW = 10 };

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
    area frame, legend, caption;
    bool upright; /* the legend is */
} map_areas;

/* The legend goes beside the frame if that leaves it square. */
static map_areas arrange(const ui *self) {
    area room = self->side;
    area_take(&room, 1);
    int height = MS_MAX(1, room.height - 1), spare = room.width - 2 * height;
    area caption = {room.x, room.y + height, room.width, 1};
    if (spare >= LEGEND_WIDTH) {
        int width = spare >= 2 * WIDE_LEGEND_WIDTH ? WIDE_LEGEND_WIDTH : LEGEND_WIDTH;
        return (map_areas){{room.x, room.y, room.width - width - 1, height},
                           {room.x + room.width - width, room.y, width, height},
                           caption,
                           true};
    }
    int rows = MS_MIN(height - 1, MS_MAX(1, height / ROWS_FOR_A_LEGEND_ROW));
    return (map_areas){{room.x, room.y, MS_MAX(1, room.width), height - rows},
                       {room.x, room.y + height - rows, room.width, rows},
                       caption,
                       false};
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
    if (!drawn) {
        draw_waiting(self, room);
        return;
    }
    ui_mark_stale(&title, &self->report);
    if (drawn->sight.window.zoom > 0)
        line_say_right(&title, ACCENT, " ×%d ", 1 << drawn->sight.window.zoom);
    line_say(&title, FAINT, "from %s ", drawn->map->source.places->origin);
    ui_hotspot(self, place.frame, map_click, 0);
    bool fits =
        drawn->sight.columns == place.frame.width && drawn->sight.rows == place.frame.height;
    if (fits)
        map_draw_cells(drawn, self->camera.node, self->outlines, place.frame);
    map_draw_legend(drawn->map, place.upright, place.legend);
    map_draw_caption(ui_report(self), self->camera.node, line_take(&place.caption));
}

#define MAP_PANEL                                                                                  \
    .context = IN_MAP, .draw = draw, .ask = ask, .base = map_scene_base, .move = map_move,         \
    .follow = map_follow

const panel panel_map = {27, .takes_half = true, MAP_PANEL};
const panel panel_wide_map = {0, MAP_PANEL};
