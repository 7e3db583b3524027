/* The words around the map. */
#include <math.h>
#include <stdio.h>
#include <wctype.h>

#include "tui/layers.h"
#include "tui/panels/map.h"
#include "tui/panels/panel.h"

enum { RAMP_WIDTH = 16, LONGEST_RUNNING_NAME = 20 };

static void draw_ramp(const ms_map *map, line row) {
    ms_view_number low = ms_view_rough(map->range.low), high = ms_view_rough(map->range.high);
    line_say(&row, FAINT, " %s ", low.text);
    int width = MS_MAX(2, MS_MIN(RAMP_WIDTH, line_room(&row) - canvas_width(high.text) - 1));
    for (int i = 0; i < width; i++) {
        uint8_t level = (uint8_t)(i * MS_MAP_TOP_LEVEL / (width - 1));
        line_repeat(&row, map_pen(map, level), theme_is_rich() ? L'█' : map_level_symbol(level), 1);
    }
    line_say(&row, FAINT, " %s", high.text);
}

/* A cluster's number and name, or a class. */
static ms_view_name text_of(const ms_map *map, const ms_map_key *key) {
    ms_view_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s",
             map->source.by ? "" : ms_view_count(key->label).text,
             !map->source.by && key->name ? " " : "", key->name ? key->name : "");
    return name;
}

static void draw_key(const ms_map *map, int key, line row) {
    line_say(&row, PLAIN, " ");
    wchar_t symbol = theme_has_colours() ? L'■' : map_key_symbol(map, key);
    bool is_its_number = !map->source.by && iswdigit((wint_t)symbol);
    line_repeat(&row, map_pen(map, map->keys[key].shade), is_its_number ? L' ' : symbol, 1);
    line_say(&row, PLAIN, " %s", text_of(map, &map->keys[key]).text);
}

static void draw_column(const ms_map *map, area room) {
    int key = 0;
    for (; key < map->key_count && room.height > (key + 1 < map->key_count || map->unkeyed);
         key++) {
        line row = line_take(&room);
        line_say_right(&row, FAINT, " %s ", ms_view_count(map->keys[key].nodes).text);
        draw_key(map, key, row);
    }
    line row = line_take(&room);
    int32_t left = map->key_count - key + map->unkeyed;
    if (left > 0)
        line_say(&row, FAINT, " and %s more", ms_view_count(left).text);
}

static void draw_running(const ms_map *map, line row, area room) {
    int32_t left = map->key_count + map->unkeyed;
    int for_rest = canvas_width(ms_view_count(left).text) + 2;
    for (int key = 0; key < map->key_count; key++, left--) {
        int width =
            3 + MS_MIN(canvas_width(text_of(map, &map->keys[key]).text), LONGEST_RUNNING_NAME);
        if (width > line_room(&row) && room.height > 0)
            row = line_take(&room);
        if (width + (room.height == 0 && left > 1 ? for_rest : 0) > line_room(&row))
            break;
        draw_key(map, key, line_field(&row, width));
    }
    if (left > 0)
        line_say(&row, FAINT, " +%s", ms_view_count(left).text);
}

void map_draw_legend(const ms_map *map, bool upright, area room) {
    line row = line_take(&room);
    const char *title = ms_map_colour_title(map);
    line heading =
        upright ? row : line_field(&row, MS_MIN(canvas_width(title) + 1, room.width / 2));
    line_say(&heading, STRONG, " %s", title);
    if (map->of_numbers)
        draw_ramp(map, upright ? line_take(&room) : row);
    else if (upright)
        draw_column(map, room);
    else
        draw_running(map, row, room);
}

static void describe_node(const product *painted, int32_t node, line row) {
    const map_scene *drawn = painted->data;
    const ms_annotation *by = drawn->map->source.by;
    const ms_clustering *shown = painted->request.shown;
    int32_t label = shown->labels[node];
    line name = line_field(&row, line_room(&row) * 3 / 5);
    line_say(&name, STRONG, " %s", layers_node_name(painted->request.workspace, node));
    row.x = name.x;
    line_say(&row, FAINT, " in ");
    draw_cluster(&row, shown, label);
    if (label >= 0 && painted->cluster_names && painted->cluster_names[label])
        line_say(&row, PLAIN, " %s", painted->cluster_names[label]);
    if (by && by->codes)
        line_say(&row, FAINT, ", %s",
                 by->codes[node] < 0 ? "–" : ms_names_get(by->classes, by->codes[node]));
    else if (by)
        line_say(&row, FAINT, ", %s %s", by->title, ms_view_brief(by->values[node], 6).text);
    if (isnan(ms_map_find(drawn->map, &drawn->sight, node).x))
        line_say(&row, WARNING, ", not on the map");
}

static void describe_axes(const map_scene *drawn, line row) {
    const ms_map_places *places = drawn->map->source.places;
    char texts[2][2][MS_MAP_TEXT_SIZE];
    for (int axis = 0; axis < 2; axis++) {
        ms_view_range range = ms_map_extent(drawn->map, &drawn->sight, axis);
        const char *arrow = axis ? "↑" : "→";
        snprintf(texts[0][axis], MS_MAP_TEXT_SIZE, " %s %s", arrow, places->captions[axis]);
        snprintf(texts[1][axis], MS_MAP_TEXT_SIZE, " %s %s: %s to %s ", arrow,
                 places->captions[axis],
                 ms_view_brief(fmax(range.low, places->ranges[axis].low), 5).text,
                 ms_view_brief(fmin(range.high, places->ranges[axis].high), 5).text);
    }
    bool in_full = canvas_width(texts[1][0]) + canvas_width(texts[1][1]) <= line_room(&row);
    line_say(&row, FAINT, "%s", texts[in_full][0]);
    line_say(&row, FAINT, "%s", texts[in_full][1]);
}

bool map_draw_caption(const product *painted, int32_t cursor, line row) {
    const map_scene *drawn = painted->data;
    const ms_map *map = drawn->map;
    const ms_layers *layers = ms_graph_layers(painted->request.workspace->graph);
    bool has_axes = map->source.places->has_units && map->disc_count == 0;
    if (layers)
        line_say_right(&row, FAINT, " layer %s ", layers->each[map->source.layer].name);
    if (cursor < 0 && *map->omissions)
        line_say_right(&row, FAINT, " %s ", map->omissions);
    if (cursor >= 0)
        describe_node(painted, cursor, row);
    else if (has_axes)
        describe_axes(drawn, row);
    return layers || cursor >= 0 || *map->omissions || has_axes;
}
