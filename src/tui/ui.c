#include "tui/ui.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tui/panels/panel.h"

/* Nobody can tell a delay this short from none. */
static const double MOMENT = 0.06, NOTICEABLE = 0.25;

void ui_say(ui *self, tone wanted, const char *format, ...) {
    if (self->question.act)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->message, sizeof self->message, format, arguments);
    va_end(arguments);
    self->message_tone = wanted;
}

void ui_say_error(ui *self, const ms_error *error) {
    char text[MS_MESSAGE_SIZE];
    self->question.act = NULL;
    ui_say(self, BAD, "%s", ms_error_message(error, ":", text));
}

void ui_ask(ui *self, action *act, const char *argument) {
    self->question.act = act;
    self->question.argument = argument;
}

const char *ui_keep(ui *self, const char *text) {
    const char *kept = ms_pool_text(&self->texts, text);
    if (!kept)
        ui_say(self, BAD, "out of memory");
    return kept;
}

ms_viewpoint ui_viewpoint(const ui *self) {
    camera at = self->camera;
    return (ms_viewpoint){self->look,
                          self->outlines,
                          at.values,
                          at.span,
                          at.top,
                          at.left,
                          at.node,
                          at.column,
                          panel_number(self->panel),
                          self->list.selected,
                          self->map.window};
}

void ui_take_viewpoint(ui *self, const ms_viewpoint *saved) {
    panel_open(self, panel_at(saved->panel));
    self->list.selected = saved->selected;
    self->look = saved->look;
    self->outlines = saved->outlines;
    self->followed = saved->node;
    self->map = (map_camera){ms_map_confine(saved->map), .followed = saved->node};
    self->camera =
        (camera){saved->rows, saved->values, saved->top, saved->left, saved->node, saved->column};
}

void ui_hotspot(ui *self, area place, action *act, int which) {
    if (self->hotspot_count < MOST_HOTSPOTS)
        self->hotspots[self->hotspot_count++] = (hotspot){place, act, which};
}

/* A key that is held down must not build up a backlog. */
static bool absorb(order *last, order given) {
    if (last->kind != given.kind)
        return false;
    if (given.kind == ORDER_STEP && (last->steps < 0) == (given.steps < 0)) {
        last->steps += given.steps;
        return true;
    }
    if (given.kind != ORDER_PREVIEW && given.kind != ORDER_GO_TO)
        return false;
    ms_shared_hold(given.clustering);
    ms_shared_drop(last->clustering);
    *last = given;
    return true;
}

void ui_order(ui *self, order given) {
    given.node_set = self->now ? self->now->workspace->node_set : 0;
    given.viewpoint = ui_viewpoint(self);
    given.all_layers = self->all_layers;
    if (self->engine.busy && self->current.yields)
        worker_cancel(&self->engine);
    if (self->order_count > 0 && absorb(&self->orders[self->order_count - 1], given))
        return;
    if (self->order_count == MOST_ORDERS) {
        ui_say(self, WARNING, "Too much is waiting already. Esc cancels it.");
        return;
    }
    ms_shared_hold(given.clustering);
    ms_shared_hold(given.settings);
    given.pace = MS_MAX(given.pace, (int)self->pace);
    self->orders[self->order_count++] = given;
}

void ui_pause(ui *self) {
    self->pace = PAUSED;
    if (self->engine.busy && self->current.yields)
        worker_cancel(&self->engine);
}

bool ui_has_orders(const ui *self) {
    return self->order_count > 0 || (self->engine.busy && !self->current.yields);
}

bool ui_has_essential_orders(const ui *self) {
    for (int i = 0; i < self->order_count; i++)
        if (self->orders[i].essential)
            return true;
    return self->engine.busy && self->current.essential;
}

bool ui_is_opening(const ui *self) {
    return self->engine.busy && self->current.kind < ORDER_SET &&
           (!self->now || ms_clock() - self->engine.began > NOTICEABLE);
}

const char *ui_opened_file(const ui *self) {
    const order *given = &self->current;
    if (given->kind == ORDER_ANSWER)
        return *self->ambiguity.file ? self->ambiguity.file : NULL;
    if (given->kind == ORDER_LOAD)
        return ms_settings_file(given->settings);
    return given->kind == ORDER_OPEN_EXAMPLE ? NULL : given->text;
}

bool ui_has_unsaved_work(const ui *self) {
    const ms_snapshot *now = self->now;
    return now && (now->unsaved_edits > 0 || now->unsaved_names > 0 ||
                   ms_snapshot_unsaved_studies(now) > 0);
}

bool ui_cancel_orders(ui *self) {
    bool any = self->pace != PAUSED || ui_has_orders(self);
    while (self->order_count > 0) {
        ms_shared_drop(self->orders[--self->order_count].clustering);
        ms_shared_drop(self->orders[self->order_count].settings);
    }
    self->pace = PAUSED;
    self->quitting = false;
    worker_cancel(&self->engine);
    return any;
}

request ui_presented(const ui *self) {
    const worker *measurer = &self->measures.worker;
    const product *measured = self->measures.latest;
    double took = fmax(measurer->seconds, measurer->busy ? ms_clock() - measurer->began : 0);
    bool coming = measurer->busy || measured == self->measures.attempt;
    if (measured && coming && took < MOMENT)
        return (request){.workspace = measured->request.workspace,
                         .shown = measured->request.shown};
    return (request){.workspace = self->now->workspace, .shown = self->now->shown};
}

const scene *ui_scene(const ui *self) {
    return self->scene.latest ? self->scene.latest->data : NULL;
}

const measures *ui_measures(const ui *self) {
    return self->measures.latest ? self->measures.latest->data : NULL;
}

const product *ui_report(const ui *self) {
    return self->report.latest;
}

void ui_mark_stale(line *title, const supply *of) {
    bool abandoned = !of->worker.busy && of->attempt != of->latest;
    if (of->latest && (abandoned || ms_clock() - of->stale_since > NOTICEABLE))
        line_say_right(title, WARNING, " stale ");
}
