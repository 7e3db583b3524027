/* The table of nodes, worst fit first. Of a layered graph, those of the layer shown. */
#include <math.h>

#include "tui/layers.h"
#include "tui/panels/table.h"

enum {
    NAME,
    CLUSTER,
    SILHOUETTE,
    FLEXIBILITY,
    NEAREST,
    STRENGTH,
    PARTICIPATION,
    WITHIN_Z,
    COLUMNS
};

static const table_column columns[COLUMNS] = {
    [NAME] = {"node", 12, CELL_NODE, .rising = true},
    [CLUSTER] = {"cluster", 9, CELL_CLUSTER, .rising = true},
    [SILHOUETTE] = {"silhouette", 11, CELL_FIT, 3, .rising = true},
    [FLEXIBILITY] = {"flexibility", 13, CELL_OF_LAYERS, .decimals = 3},
    [NEAREST] = {"nearest", 9, CELL_CLUSTER, .rising = true},
    [STRENGTH] = {"strength", 9, .kind = CELL_BRIEF},
    [PARTICIPATION] = {"participation", 15, CELL_FIXED, .decimals = 3},
    [WITHIN_Z] = {"within z", 10, CELL_FIXED, .decimals = 2},
};

static double value(const product *report, int32_t node, int column) {
    const measures *measured = report->request.measured->data;
    const ms_layers *layers = ms_graph_layers(report->request.workspace->graph);
    const double *flexibility = report->data;
    const double values[COLUMNS] = {
        [NAME] = node,
        [CLUSTER] = report->request.shown->labels[node],
        [SILHOUETTE] = measured->silhouettes[node].value,
        [FLEXIBILITY] = layers ? flexibility[layers->node[node]] : NAN,
        [NEAREST] = measured->silhouettes[node].nearest,
        [STRENGTH] = measured->roles[node].strength,
        [PARTICIPATION] = measured->roles[node].participation,
        [WITHIN_Z] = measured->roles[node].within_module_z,
    };
    return values[column];
}

static const table nodes = {columns, COLUMNS, SILHOUETTE, .value = value,
                            .annotations_at = NEAREST};

static ms_status compute(product *made, ms_context *context) {
    const request *asked = &made->request;
    const ms_layers *layers = ms_graph_layers(asked->workspace->graph);
    if (!layers)
        return table_sort(&nodes, made, NULL, asked->shown->nodes, context);
    ms_ensemble unfolded;
    int32_t first = layers->first[asked->look.layer],
            count = layers->first[asked->look.layer + 1] - first;
    int32_t *pairs = MS_TAKE(ms_shared_pool(made), pairs, count);
    if (!pairs)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < count; i++)
        pairs[i] = first + i;
    MS_TRY(product_reserve(made, (size_t)layers->nodes * sizeof(double), context));
    MS_TRY(ms_view_unfold(layers, asked->shown->labels, ms_shared_pool(made), &unfolded, context));
    MS_TRY(ms_flexibility(&unfolded, layers->layering == MS_LAYERS_ORDERED, made->data, context));
    return table_sort(&nodes, made, pairs, count, context);
}

static request ask(const ui *self) {
    request wanted = table_request(self, compute);
    wanted.look.layer = self->look.layer;
    return wanted;
}

static void draw(ui *self, area room) {
    const ms_layers *layers = layers_of(self);
    line title =
        layers ? canvas_title(&room, "nodes in layer %.40s", layers->each[self->look.layer].name)
               : canvas_title(&room, "nodes");
    ui_mark_stale(&title, self->report.worker.busy ? &self->report : &self->measures);
    table_draw(self, &title, room);
}

const panel panel_nodes = {76,           IN_TABLE,   .table = &nodes,
                           .draw = draw, .ask = ask, .move = move_selection};
