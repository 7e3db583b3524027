/* The table of nodes, worst fit first. */
#include "tui/panels/table.h"

enum { NAME, CLUSTER, SILHOUETTE, NEAREST, STRENGTH, PARTICIPATION, WITHIN_Z, COLUMNS };

static const table_column columns[COLUMNS] = {
    [NAME] = {"node", 12, CELL_NODE, .rising = true},
    [CLUSTER] = {"cluster", 9, CELL_CLUSTER, .rising = true},
    [SILHOUETTE] = {"silhouette", 11, CELL_FIT, 3, true},
    [NEAREST] = {"nearest", 9, CELL_CLUSTER, .rising = true},
    [STRENGTH] = {"strength", 9, .kind = CELL_BRIEF},
    [PARTICIPATION] = {"participation", 15, CELL_FIXED, .decimals = 3},
    [WITHIN_Z] = {"within z", 10, CELL_FIXED, .decimals = 2},
};

static double value(const product *report, int32_t node, int column) {
    const measures *measured = report->request.measured->data;
    const double values[COLUMNS] = {
        [NAME] = node,
        [CLUSTER] = report->request.shown->labels[node],
        [SILHOUETTE] = measured->silhouettes[node].value,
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
    return table_sort(&nodes, made, NULL, made->request.shown->nodes, context);
}

static request ask(const ui *self) {
    return table_request(self, compute);
}

static void draw(ui *self, area room) {
    line title = canvas_title(&room, "nodes");
    ui_mark_stale(&title, self->report.worker.busy ? &self->report : &self->measures);
    table_draw(self, &title, room);
}

const panel panel_nodes = {76,           IN_TABLE,   .table = &nodes,
                           .draw = draw, .ask = ask, .move = move_selection};
