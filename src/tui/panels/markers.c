/* The view of markers, in place of the heatmap: a row for each marker, and a column for each
 * cluster. */
#include <modscope/features.h>

#include "tui/camera.h"
#include "tui/descriptions.h"
#include "tui/panels/heatmap.h"
#include "tui/panels/panel.h"

enum { LEAST_NAME = 7, MOST_NAME = 28, LEAST_CELL = 2, MOST_CELL = 6, OWNER_WIDTH = 20 };

typedef struct grid {
    const ms_marker_map *map;
    const ms_clustering *shown;
    const ms_features *features;
    const char *const *names;
    int32_t each;           /* how many markers of a cluster there is room for */
    int32_t first, columns; /* the clusters in view */
    int32_t cursor;         /* a cluster, or -1 */
    int name_width, cell_width;
} grid;

static bool is_listed(const grid *on, int32_t marker) {
    int32_t place = on->map->markers[marker]->cluster - on->first;
    return on->map->ranks[marker] < on->each && place >= 0 && place < on->columns;
}

static int count_listed(const grid *on) {
    int count = 0;
    for (int32_t marker = 0; marker < on->map->count; marker++)
        count += is_listed(on, marker);
    return count;
}

static const char *name_of(const grid *on, int32_t marker) {
    return ms_features_name(on->features, on->map->markers[marker]->feature);
}

/* The clusters around the cursor, if they do not all fit. */
static void fit(grid *on, area cells) {
    int32_t clusters = on->map->clusters;
    on->columns = MS_MIN(clusters, MS_MIN(cells.height, (cells.width - LEAST_NAME) / LEAST_CELL));
    on->first = MS_MAX(0, MS_MIN(on->cursor - on->columns / 2, clusters - on->columns));
    for (on->each = MOST_MAPPED_MARKERS; on->each > 1 && count_listed(on) > cells.height;)
        on->each--;
    int longest = 0;
    for (int32_t marker = 0; marker < on->map->count; marker++)
        if (is_listed(on, marker))
            longest = MS_MAX(longest, canvas_width(name_of(on, marker)) + 2);
    on->name_width = MS_MIN(MS_MIN(longest, MS_MIN(MOST_NAME, cells.width * 2 / 5)),
                            cells.width - on->columns * LEAST_CELL);
    int spare = cells.width - on->name_width - OWNER_WIDTH;
    on->cell_width = MS_MAX(LEAST_CELL, MS_MIN(spare / on->columns, MOST_CELL));
}

static ACTION(choose_cluster) {
    camera_go_to_cluster(self, which);
}

static void draw_numbers(ui *self, const grid *on, area cells, line row) {
    line_field(&row, on->name_width);
    for (int32_t cluster = on->first; cluster < on->first + on->columns; cluster++) {
        ui_hotspot(self, (area){row.x, row.y, on->cell_width, cells.height + 1}, choose_cluster,
                   cluster);
        line cell = line_field(&row, on->cell_width);
        if (cluster == on->cursor)
            line_ground(&cell, GROUND_SELECTED);
        ms_view_number number = ms_view_count(cluster);
        line_field(&cell, (on->cell_width - canvas_width(number.text)) / 2);
        line_write(&cell, cluster_text_pen(on->shown->colours[cluster]), number.text);
    }
}

static void draw_marker(const grid *on, int32_t marker, line row) {
    int32_t owner = on->map->markers[marker]->cluster;
    line name = line_field(&row, on->name_width);
    if (owner == on->cursor)
        line_ground(&name, GROUND_SELECTED);
    name.end--;
    line_say_right(&name, owner == on->cursor ? STRONG : PLAIN, "%s", name_of(on, marker));
    const double *levels = on->map->levels + (size_t)marker * (size_t)on->map->clusters;
    for (int32_t cluster = on->first; cluster < on->first + on->columns; cluster++) {
        heat level = heat_of_level(levels[cluster]);
        pen chosen = theme_pen(PLAIN);
        wchar_t glyph = theme_heat(level, level, &chosen);
        line_repeat(&row, chosen, glyph, on->cell_width);
    }
    line_repeat(&row, theme_cluster(on->shown->colours[owner]), L'▐', 1);
    if (on->map->ranks[marker] == 0 && line_room(&row) > 2)
        line_say(&row, PLAIN, " %d %s", owner,
                 on->names && on->names[owner] ? on->names[owner] : "");
}

void markers_draw(ui *self, area room) {
    const ms_snapshot *now = self->now;
    const product *made = self->described.latest;
    line title = canvas_title(&room, "markers by cluster");
    ui_mark_stale(&title, &self->described);
    if (!made || ((const ms_marker_map *)made->data)->count == 0) {
        canvas_paragraph(&room, FAINT, made ? " No feature marks a cluster yet." : " …");
        return;
    }
    bool current = descriptions_of(&self->described, now->workspace, now->shown);
    const ms_clustering *shown = current ? now->shown : made->request.shown;
    grid on = {made->data, shown, ms_dataset_features(made->request.workspace->dataset),
               current ? now->cluster_names : NULL,
               .cursor = self->camera.node < 0 ? -1 : shown->labels[self->camera.node]};
    line numbers = line_take(&room);
    area cells = area_take(&room, room.height - 1);
    fit(&on, cells);
    if (on.columns < shown->clusters)
        line_say_right(&title, FAINT, " %d–%d of %s ", on.first, on.first + on.columns - 1,
                       ms_view_count(shown->clusters).text);
    draw_numbers(self, &on, cells, numbers);
    for (int32_t marker = 0; marker < on.map->count; marker++)
        if (is_listed(&on, marker))
            draw_marker(&on, marker, line_take(&cells));
    line legend = {room.x + MS_MAX(1, on.name_width - (int)sizeof "lowest"), cells.y,
                   room.x + room.width, GROUND_NONE};
    legend_draw_ramp(&legend, "lowest", "highest mean");
}
