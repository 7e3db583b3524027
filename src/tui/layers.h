/* Moving through the layers, or without any, through the results. The heatmap shows the layer of
 * the look, and the cursor is on a node in one layer. */
#ifndef TUI_LAYERS_H
#define TUI_LAYERS_H

#include "tui/ui.h"
#include "tui/work/layer_scene.h"

/* NULL unless what is open is layered. */
const ms_layers *layers_of(const ui *self);
/* Without its layer. */
const char *layers_node_name(const ms_workspace *workspace, int32_t node);
/* Keeps the layer in range, and takes it to where the cursor has gone. */
void layers_follow(ui *self);
/* Shows the layer or the result, or the nearest that there is. The cursor keeps to its node. */
void layers_show(ui *self, int64_t layer);
/* The one that is shown, or on its way. */
int32_t layers_current(const ui *self);

/* A request for a layer_scene, which lacks only its window. */
request layers_request(const ui *self, ms_status (*task)(product *, ms_context *));
/* The report of the open panel if it is a layer_scene; otherwise NULL. */
const layer_scene *layers_scene(const ui *self);

action act_layer, act_go_to_layer, act_all_layers, act_magnify;

#endif
