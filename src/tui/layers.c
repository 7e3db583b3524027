#include "tui/layers.h"

#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/obstacles.h"
#include "tui/panels/panel.h"

const ms_layers *layers_of(const ui *self) {
    return self->now ? ms_graph_layers(self->now->workspace->graph) : NULL;
}

/* A row of the allegiance stands for a node in every layer. */
static void keep_cursor_in_layer(ui *self, const ms_layers *layers) {
    int32_t pair = ms_layers_pair(layers, layers->node[self->camera.node], self->look.layer);
    self->camera.node = pair >= 0 ? pair : self->camera.node;
}

const char *layers_node_name(const ms_workspace *workspace, int32_t node) {
    const ms_layers *layers = ms_graph_layers(workspace->graph);
    return ms_names_get(ms_dataset_node_names(workspace->dataset),
                        layers ? layers->node[node] : node);
}

void layers_follow(ui *self) {
    const ms_layers *layers = layers_of(self);
    self->look.layer = layers ? MS_MAX(0, MS_MIN(self->look.layer, layers->count - 1)) : 0;
    if (layers && self->camera.node >= 0 && self->camera.node != self->followed) {
        if (self->look.matrix == MS_VIEW_ALLEGIANCE && !self->panel->table)
            keep_cursor_in_layer(self, layers);
        self->look.layer = layers->layer[self->camera.node];
    }
    self->followed = self->camera.node;
}

const layer_scene *layers_scene(const ui *self) {
    const product *report = ui_report(self);
    bool wanted = self->panel == &panel_raster || self->panel == &panel_flows;
    return wanted && report &&
                   report->request.task ==
                       (self->panel == &panel_raster ? layer_scene_tile : layer_scene_flow)
               ? report->data
               : NULL;
}

request layers_request(const ui *self, ms_status (*task)(product *, ms_context *)) {
    if (!layers_of(self))
        return (request){task, self->now->workspace, .snapshot = self->now,
                         .node = self->list.selected};
    request wanted = ui_presented(self);
    wanted.task = task;
    wanted.look.layer = self->look.layer;
    return wanted;
}

int32_t layers_current(const ui *self) {
    if (layers_of(self))
        return self->look.layer;
    const layer_scene *drawn = layers_scene(self);
    bool settled = drawn && !ui_has_orders(self) && ui_report(self)->request.snapshot == self->now;
    return settled ? drawn->current : self->list.selected;
}

static void show_result(ui *self, int64_t index) {
    int count = self->now->result_count;
    if (count == 0 || (index >= count && layers_current(self) == count))
        return;
    self->list.selected = (int32_t)MS_MAX(0, MS_MIN(index, count - 1));
    ui_pause(self);
    ui_order(self, (order){ORDER_PREVIEW,
                           .clustering = self->now->results[self->list.selected].clustering});
}

static int32_t carry(const ms_layers *layers, int32_t pair, int32_t layer) {
    return pair < 0 ? -1 : ms_layers_pair(layers, layers->node[pair], layer);
}

void layers_show(ui *self, int64_t layer) {
    const ms_layers *layers = layers_of(self);
    if (!layers) {
        show_result(self, layer);
        return;
    }
    self->look.layer = (int32_t)MS_MAX(0, MS_MIN(layer, layers->count - 1));
    /* The other tables are of all the layers, and hold the cursor on their selection. */
    if (self->panel->table && self->panel != &panel_nodes)
        return;
    self->camera.node = carry(layers, self->camera.node, self->look.layer);
    self->camera.column = carry(layers, self->camera.column, self->look.layer);
    self->list.seeking = true;
}

ACTION(act_layer) {
    if (!obstacle_stops(self, needs_columns(self)))
        layers_show(self, (int64_t)layers_current(self) + (which ? -1 : 1));
}

static void complete_layer(const ui *self, const char *text, bool asked, offers *found) {
    const ms_layers *layers = layers_of(self);
    for (int32_t layer = 0;
         layers && (asked || *text) && layer < layers->count && found->count < MOST_OFFERS; layer++)
        if (strncmp(layers->each[layer].name, text, strlen(text)) == 0)
            offers_add(found, layers->each[layer].name);
    snprintf(found->hint, sizeof found->hint, "its name, or its number from 0");
}

ACTION(act_go_to_layer) {
    if (obstacle_stops(self, needs_layers(self)))
        return;
    if (!argument) {
        prompt_open(self, (prompt_request){"Go to layer: ", NULL, complete_layer,
                                           .accept = act_go_to_layer});
        return;
    }
    const ms_layers *layers = layers_of(self);
    int64_t layer = 0;
    while (layer < layers->count && strcmp(layers->each[layer].name, argument) != 0)
        layer++;
    if (layer < layers->count || parse_count(self, argument, &layer))
        layers_show(self, layer);
}

ACTION(act_all_layers) {
    self->all_layers = !self->all_layers && layers_of(self);
    if (!obstacle_stops(self, needs_layers(self)))
        ui_say(self, PLAIN, "m and p now act on a node in %s.",
               self->all_layers ? "all layers" : "one layer");
}

/* In, out, in, out, and all the way out. The panel bounds it. */
ACTION(act_magnify) {
    enum { ALL_THE_WAY = 4 };
    self->list.zoom = which == ALL_THE_WAY ? 0 : MS_MAX(0, self->list.zoom + (which % 2 ? -1 : 1));
}
