/* From keys and clicks to actions. */
#include "tui/actions.h"
#include "tui/camera.h"
#include "tui/keys.h"
#include "tui/layers.h"
#include "tui/obstacles.h"
#include "tui/panels/map.h"
#include "tui/panels/panel.h"
#include "tui/pickers/picker.h"

enum { WHEEL_ROWS = 3 };

unsigned keys_context(const ui *self) {
    bool shows_a_layer = layers_of(self) && (self->heatmap.all.width > 0 || map_is_open(self)) &&
                         self->panel != &panel_raster;
    return self->panel->context | (shows_a_layer ? IN_LAYERS : 0);
}

const char *keys_obstacle(const ui *self, const binding *bound) {
    if (self->now || bound->anytime)
        return NULL;
    if (!ui_has_orders(self))
        return "Nothing is open: O opens a file.";
    /* A run can wait its turn behind the load. */
    bool runs = bound->act == act_run || bound->act == act_finish || bound->act == act_method ||
                bound->act == act_step;
    return runs ? NULL : "The input is not open yet.";
}

void keys_invoke(ui *self, const binding *bound, int which, const char *argument) {
    if (!obstacle_stops(self, keys_obstacle(self, bound)))
        bound->act(self, bound->which + which, argument);
}

const binding *keys_find(const ui *self, int key, int *which) {
    const binding *bound, *found = NULL;
    for (int i = 0; (bound = keys_at(i)); i++) {
        bool works = bound->only ? bound->only & keys_context(self) : !found;
        for (int place = 0; works && place < MOST_KEYS && bound->keys[place]; place++)
            if (bound->keys[place] == key) {
                found = bound;
                *(which ? which : &(int){0}) = place;
            }
    }
    return found;
}

static void answer(ui *self, int key) {
    bool yes = key == 'y' || key == 'Y', no = key == 'n' || key == 'N';
    if (!yes && !no && key != PRESS_ESCAPE)
        return;
    action *act = self->question.act;
    self->question.act = NULL;
    *self->message = '\0';
    if (yes || no)
        act(self, yes, self->question.argument);
}

static void press(ui *self, int key) {
    if (self->question.act) {
        answer(self, key);
        return;
    }
    *self->message = '\0';
    int which;
    const binding *bound = keys_find(self, key, &which);
    if (prompt_is_open(self))
        prompt_press(self, key);
    else if (bound)
        keys_invoke(self, bound, which, NULL);
    else
        ui_say(self, FAINT,
               "That key does nothing here: ; searches the commands, and ? lists the keys.");
}

static void click(ui *self) {
    for (int i = self->hotspot_count - 1; i >= 0; i--) {
        hotspot spot = self->hotspots[i];
        if (area_contains(spot.place, self->pointer_x, self->pointer_y)) {
            spot.act(self, spot.which, NULL);
            return;
        }
    }
}

static void release(ui *self, input event) {
    area cells = self->heatmap.heat;
    if (map_is_under(self, self->pointer_x, self->pointer_y))
        map_drag(self, event.x, event.y);
    if (area_contains(cells, self->pointer_x, self->pointer_y) &&
        (event.x != self->pointer_x || event.y != self->pointer_y))
        camera_pan(self, (double)(self->pointer_y - event.y) / cells.height,
                   (double)(self->pointer_x - event.x) / cells.width);
}

static void turn_wheel(ui *self, input event) {
    bool up = event.kind == INPUT_WHEEL_UP;
    if (prompt_picker(self)) {
        picker_move(self, up ? -1 : 1);
    } else if (area_contains(self->heatmap.all, event.x, event.y)) {
        if (up)
            camera_point(self, event.x, event.y);
        camera_zoom(self, up, true);
    } else if (map_is_under(self, event.x, event.y)) {
        map_wheel(self, up);
    } else if (self->panel->move) {
        self->panel->move(self, up ? -WHEEL_ROWS : WHEEL_ROWS, 0);
    }
}

static void use_mouse(ui *self, input event) {
    if (event.kind == INPUT_BUTTON_UP) {
        if (self->drags)
            release(self, event);
        return;
    }
    self->drags = !prompt_picker(self);
    *self->message = '\0';
    self->pointer_x = event.x;
    self->pointer_y = event.y;
    if (event.kind == INPUT_BUTTON_DOWN)
        click(self);
    else
        turn_wheel(self, event);
}

void keys_dispatch(ui *self, input event) {
    if (event.kind == INPUT_KEY) {
        press(self, event.key);
    } else if (event.kind == INPUT_INTERRUPT && prompt_is_open(self)) {
        prompt_close(self);
    } else if (event.kind == INPUT_INTERRUPT) {
        self->exit_status = EXIT_INTERRUPTED;
        self->ended = true;
    } else if (event.kind != INPUT_REDRAW && (!prompt_is_open(self) || prompt_picker(self)) &&
               !self->question.act) {
        use_mouse(self, event);
    }
}
