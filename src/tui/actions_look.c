/* The keys that change what is looked at, and nothing else. */
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/camera.h"
#include "tui/obstacles.h"
#include "tui/panels/panel.h"
#include "tui/studies.h"
#include "tui/term/graphics.h"

/* Up, down, left and right, as bindings list their keys. */
static const int DOWN[] = {-1, 1, 0, 0}, RIGHT[] = {0, 0, -1, 1};

ACTION(act_arrow) {
    (self->panel->move ? self->panel->move : camera_move)(self, DOWN[which % 4], RIGHT[which % 4]);
}

ACTION(act_pan) {
    int page = MS_MAX(1, self->list.page);
    if (self->panel->move)
        self->panel->move(self, DOWN[which % 4] * page, RIGHT[which % 4] * page);
    else
        camera_pan(self, DOWN[which % 4] / 2.0, RIGHT[which % 4] / 2.0);
}

ACTION(act_end) {
    int far = (which ? 1 : -1) * (INT32_MAX / 2);
    if (self->panel->move)
        self->panel->move(self, far, 0);
    else
        camera_pan(self, far, 0);
}

ACTION(act_zoom) {
    camera_zoom(self, which % 2 == 0, false);
}

ACTION(act_fit) {
    camera_fit(self);
}

/* The value named, or with no name the next. False, having said so, if there is no such name. */
static bool choose(ui *self, const char *(*name_of)(int), const char *name, int *value) {
    if (!name) {
        *value = name_of(*value + 1) ? *value + 1 : 0;
        return true;
    }
    for (*value = 0; name_of(*value); ++*value)
        if (strcmp(name_of(*value), name) == 0)
            return true;
    ui_say(self, BAD, "'%s' is not one of the choices, which Tab lists", name);
    return false;
}

ACTION(act_matrix) {
    static const char *const meanings[] = {
        "The weights.",
        "The weights minus the null model: what Q adds up within clusters.",
        "The mean weight between each two clusters.",
        "Each node's soft membership of each of gradient's columns.",
        "How often two nodes share a cluster in the runs of the consensus.",
        "The mean of each cluster's best markers, in every cluster.",
        "The share of the layers in which two nodes are in one cluster."};
    int matrix = (int)self->look.matrix;
    do
        if (!choose(self, ms_view_matrix_name, argument, &matrix))
            return;
    while (!argument && obstacle_to_matrix(self, matrix));
    if (obstacle_stops(self, obstacle_to_matrix(self, matrix)))
        return;
    if ((matrix == MS_VIEW_BLOCKS) != (self->look.matrix == MS_VIEW_BLOCKS))
        camera_fit(self);
    self->look.matrix = (ms_view_matrix)matrix;
    ui_say(self, PLAIN, "%s", meanings[matrix]);
}

ACTION(act_scale) {
    int spacing = (int)self->look.spacing;
    if (!argument && ui_scene(self) && spacing == MS_VIEW_AUTOMATIC)
        spacing = (int)ui_scene(self)->picture.scale.spacing;
    if (!choose(self, ms_view_spacing_name, argument, &spacing))
        return;
    /* By key, every press makes a difference. */
    self->look.spacing =
        !argument && spacing == MS_VIEW_AUTOMATIC ? MS_VIEW_LINEAR : (ms_view_spacing)spacing;
    ui_say(self, PLAIN, "Colour scale: %s.", ms_view_spacing_name((int)self->look.spacing));
}

const char *order_name(int within) {
    return within < MS_VIEW_BY_KEY ? ms_view_within_name(within) : NULL;
}

static void order_by_key(ui *self, const char *title) {
    snprintf(self->look.key, sizeof self->look.key, "%s", title);
    self->look.within = MS_VIEW_BY_KEY;
    self->look.file_order = false;
    show_strip(self, title);
    ui_say(self, PLAIN, "Within each cluster, nodes go by %s. f ignores the clusters.", title);
}

/* After its own orders, the key goes through the strips. NULL at any other turn. */
static const char *next_key(const ui *self) {
    const char *titles[MS_VIEW_MAX_STRIPS];
    const ms_workspace *workspace = self->now->workspace;
    int count = ms_workspace_strips(workspace, workspace->settings, titles);
    if (self->look.within == MS_VIEW_BY_FILE && count > 0)
        return titles[0];
    for (int i = 0; self->look.within == MS_VIEW_BY_KEY && i + 1 < count; i++)
        if (strcmp(titles[i], self->look.key) == 0)
            return titles[i + 1];
    return NULL;
}

ACTION(act_order) {
    const char *title =
        argument ? ms_workspace_title(self->now->workspace, argument) : next_key(self);
    for (int i = 0; argument && order_name(i); i++)
        title = strcmp(order_name(i), argument) == 0 ? NULL : title;
    if (title) {
        order_by_key(self, title);
        return;
    }
    int within = (int)self->look.within;
    if (!choose(self, order_name, argument, &within))
        return;
    self->look.within = (ms_view_within)within;
    self->look.file_order = false;
    ui_say(self, PLAIN, "Within each cluster, nodes are in %s order.", ms_view_within_name(within));
}

ACTION(act_related) {
    self->look.by_size = !self->look.by_size;
    self->look.file_order = false;
    ui_say(self, PLAIN,
           self->look.by_size ? "Clusters are in order of size."
                              : "Related clusters are side by side.");
}

ACTION(act_file_order) {
    self->look.file_order = !self->look.file_order;
}

ACTION(act_outlines) {
    self->outlines = !self->outlines;
}

ACTION(act_theme) {
    int light = theme_is_light();
    if (choose(self, theme_name, argument, &light))
        theme_set_light(light);
}

ACTION(act_graphics) {
    bool has_pixels = graphics_in_use() != MS_GRAPHICS_BLOCKS;
    int wanted = has_pixels ? MS_GRAPHICS_BLOCKS : MS_GRAPHICS_AUTO;
    if (argument && !choose(self, graphics_name, argument, &wanted))
        return;
    const char *refusal = graphics_choose((ms_graphics)wanted);
    if (refusal)
        ui_say(self, WARNING, "%s", refusal);
}

ACTION(act_why) {
    panel_open(self, &panel_overview);
    if (self->camera.node < 0)
        self->camera.node = ui_measures(self) ? ui_measures(self)->worst : 0;
}

static bool cancel_job(worker *of) {
    bool long_running = of->busy && ms_clock() - of->began > 0.25;
    if (long_running)
        worker_cancel(of);
    return long_running;
}

bool cancel_closes_panel(const ui *self) {
    if (studies_pursue(self, self->panel->study))
        return false;
    return self->panel == &panel_help || (self->panel != &panel_overview && !ui_has_orders(self));
}

ACTION(act_cancel) {
    bool waiting = ui_has_orders(self);
    if (studies_pursue(self, self->panel->study)) {
        worker_cancel(&self->studier);
    } else if (cancel_closes_panel(self)) {
        panel_open(self, &panel_overview);
    } else if (ui_cancel_orders(self)) {
        ui_say(self, PLAIN, "%s", waiting ? "Cancelled." : "");
    } else if (cancel_job(&self->measures.worker) || cancel_job(&self->described.worker) ||
               cancel_job(&self->studier)) {
        ui_say(self, PLAIN, "Cancelled.");
    } else {
        self->camera.node = self->camera.column = -1;
    }
}
