/* The keys and the mouse on the map. What it shows is a matter of settings, which are saved. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/panels/map.h"
#include "tui/panels/panel.h"

static const ms_map_point MIDDLE = {0.5F, 0.5F}, NOWHERE = {0, 0};

ACTION(act_map_wide) {
    panel_open(self, self->panel == &panel_wide_map ? &panel_map : &panel_wide_map);
}

static void shift(ui *self, ms_map_point by, int steps, ms_map_point about) {
    if (map_drawn(self))
        self->map.window = ms_map_move(&map_drawn(self)->sight, self->map.window, by, steps, about);
}

/* In the sight on screen, which may be behind the window. NaN if it is not there. */
static ms_map_point find_cursor(const ui *self) {
    const map_scene *drawn = map_drawn(self);
    return drawn ? ms_map_find(drawn->map, &drawn->sight, self->camera.node)
                 : (ms_map_point){NAN, NAN};
}

static void go_to(ui *self, int32_t node) {
    if (node >= 0) {
        self->camera.node = node;
        self->camera.column = -1;
    }
}

/* Zooms about the cursor. The keys are + - = _ and then 0. */
ACTION(act_map_zoom) {
    enum { FIT = 4 };
    ms_map_point at = find_cursor(self);
    int steps = which == FIT ? -MS_MAP_MOST_ZOOM : which % 2 == 0 ? 1 : -1;
    shift(self, NOWHERE, steps, ms_map_is_in_frame(at) ? at : MIDDLE);
}

/* Up, down, left and right. */
ACTION(act_map_pan) {
    static const ms_map_point ways[] = {{0, -0.4F}, {0, 0.4F}, {-0.4F, 0}, {0.4F, 0}};
    shift(self, ways[which % 4], 0, MIDDLE);
}

void map_move(ui *self, int down, int right) {
    const map_scene *drawn = map_drawn(self);
    ms_map_point at = find_cursor(self);
    if (!drawn)
        return;
    if (!ms_map_is_in_frame(at)) {
        go_to(self, ms_map_pick(&drawn->sight, MIDDLE, 0, 0));
        return;
    }
    down = (down > 0) - (down < 0);
    right = (right > 0) - (right < 0);
    int32_t next = ms_map_pick(&drawn->sight, at, down, right);
    if (next < 0)
        shift(self, (ms_map_point){(float)right / 4, (float)down / 4}, 0, MIDDLE);
    go_to(self, next);
}

/* New places start whole. The window goes to a cursor that has left it, but may leave the cursor.
 */
void map_follow(ui *self) {
    const map_scene *drawn = map_drawn(self);
    if (!drawn)
        return;
    const char *choice = drawn->map->source.places->choice;
    if (*self->map.axes && strcmp(self->map.axes, choice) != 0)
        self->map.window = (ms_map_window){0};
    snprintf(self->map.axes, sizeof self->map.axes, "%s", choice);
    ms_map_point at = find_cursor(self);
    if (self->camera.node != self->map.followed && !isnan(at.x) && !ms_map_is_in_frame(at))
        self->map.window = ms_map_move(&drawn->sight, drawn->sight.window,
                                       (ms_map_point){at.x - 0.5F, at.y - 0.5F}, 0, MIDDLE);
    self->map.followed = self->camera.node;
}

static ms_map_point point_at(const ui *self, int x, int y) {
    area frame = self->map.frame;
    return (ms_map_point){((float)(x - frame.x) + 0.5F) / (float)frame.width,
                          ((float)(y - frame.y) + 0.5F) / (float)frame.height};
}

ACTION(map_click) {
    if (map_drawn(self))
        go_to(self, ms_map_pick(&map_drawn(self)->sight,
                                point_at(self, self->pointer_x, self->pointer_y), 0, 0));
}

void map_drag(ui *self, int x, int y) {
    ms_map_point from = point_at(self, self->pointer_x, self->pointer_y), to = point_at(self, x, y);
    shift(self, (ms_map_point){from.x - to.x, from.y - to.y}, 0, MIDDLE);
}

void map_wheel(ui *self, bool up) {
    shift(self, NOWHERE, up ? 1 : -1, point_at(self, self->pointer_x, self->pointer_y));
}

static void set(ui *self, const char *name, const char *value) {
    const char *kept = ui_keep(self, value);
    if (kept)
        ui_order(self, (order){*kept ? ORDER_SET : ORDER_UNSET, .setting = ms_setting_named(name),
                               .text = kept});
    if (!map_is_open(self))
        panel_open(self, &panel_map);
}

/* The next colouring, after which come the clusters again. */
ACTION(act_map_colour) {
    const ms_workspace *workspace = self->now->workspace;
    const char *current = ms_workspace_map_coloured_by(workspace), *each;
    int32_t index = 0;
    while ((each = ms_workspace_map_colour(workspace, index++)) && each != current)
        continue;
    const char *next = each ? ms_workspace_map_colour(workspace, index) : NULL;
    set(self, "map-colour", next ? next : ms_workspace_map_colour(workspace, 0));
}

static void offer_if_begun(offers *found, const char *word, const char *text) {
    if (strncasecmp(word, text, strlen(text)) == 0)
        offers_add(found, word);
}

void complete_map_colour(const ui *self, const char *text, bool asked, offers *found) {
    const char *each;
    for (int32_t i = 0; (each = ms_workspace_map_colour(self->now->workspace, i)); i++)
        if (!ms_workspace_title(self->now->workspace, each))
            offer_if_begun(found, each, text);
    complete_attribute(self, text, asked, found);
}

ACTION(act_map_choose_colour) {
    if (argument)
        set(self, "map-colour", argument);
    else
        prompt_open(self, (prompt_request){"Colour the map by: ", NULL, complete_map_colour,
                                           .accept = act_map_choose_colour});
}

ACTION(act_map_axes) {
    char buffer[MS_VALUE_SIZE];
    const ms_workspace *workspace = self->now->workspace;
    const char *current = map_drawn(self)
                              ? map_drawn(self)->map->source.places->choice
                              : ms_settings_get(workspace->settings, "map-axes", buffer);
    ms_map_choices choices;
    ms_workspace_map_axes(workspace, &choices);
    int next = 0;
    for (int i = 0; i < choices.count; i++)
        next = strcmp(choices.each[i], current) == 0 ? (i + 1) % choices.count : next;
    if (choices.count > 1)
        set(self, "map-axes", choices.each[next]);
    else
        ui_say(self, PLAIN, "This input has no coordinates. a takes any two columns of numbers.");
}

/* Whole choices, or else one title at a time. */
void complete_map_axes(const ui *self, const char *text, bool asked, offers *found) {
    const char *comma = strrchr(text, ',');
    ms_map_choices choices;
    ms_workspace_map_axes(self->now->workspace, &choices);
    for (int i = 0; !comma && i < choices.count; i++)
        offer_if_begun(found, choices.each[i], text);
    found->start += comma ? (size_t)(comma + 1 - text) : 0;
    if (found->count == 0)
        complete_attribute(self, comma ? comma + 1 : text, asked, found);
}

ACTION(act_map_choose_axes) {
    if (argument)
        set(self, "map-axes", argument);
    else
        prompt_open(self, (prompt_request){"Axes of the map (X,Y): ", NULL, complete_map_axes,
                                           .accept = act_map_choose_axes});
}

ACTION(act_map_marks) {
    bool has_discs = map_drawn(self) && map_drawn(self)->map->disc_count > 0;
    set(self, "map-marks", ms_map_marks_name(has_discs ? MS_MAP_NODES : MS_MAP_CLUSTERS));
}
