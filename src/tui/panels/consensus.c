/* One partition from many runs, and the nodes that they disagree on. */
#include <stdio.h>

#include "tui/panels/table.h"
#include "tui/term/chart.h"

enum { NAME, CLUSTER, STABILITY, COLUMNS };

static const table_column columns[COLUMNS] = {
    [NAME] = {"node", 16, CELL_NODE, .rising = true},
    [CLUSTER] = {"cluster", 9, CELL_CLUSTER, .rising = true},
    [STABILITY] = {"stability", 11, CELL_FIXED, 3, .rising = true},
};

static double value(const product *report, int32_t node, int column) {
    const ms_consensus *agreed = &report->request.findings->consensus;
    const double values[COLUMNS] = {node, agreed->labels[node], agreed->stability[node]};
    return values[column];
}

static const table unstable = {columns, COLUMNS, STABILITY, .value = value};

static ms_status compute(product *made, ms_context *context) {
    return table_sort(&unstable, made, NULL, made->request.shown->nodes, context);
}

static request ask(const ui *self) {
    const ms_findings *found = self->findings[MS_COMMAND_CONSENSUS];
    if (!found || found->partition_count == 0)
        return (request){0};
    return (request){compute,           self->now->workspace,    found->partitions[0],
                     .findings = found, .sort = self->list.sort, .reversed = self->list.reversed};
}

static void show(ui *self, bool for_good) {
    const ms_findings *found = self->findings[MS_COMMAND_CONSENSUS];
    if (found && found->partition_count > 0)
        ui_order(self, (order){for_good ? ORDER_ADOPT : ORDER_PREVIEW,
                               .clustering = found->partitions[0]});
}

static void hear(ui *self) {
    if (self->pace == PAUSED && !self->now->shows_unsaved)
        show(self, self->findings[MS_COMMAND_CONSENSUS]->complete);
}

static void choose(ui *self) {
    ui_pause(self);
    show(self, true);
    panel_open(self, &panel_overview);
}

static void draw(ui *self, area room) {
    const ms_findings *found = draw_study(self, &room, "consensus");
    if (!found || found->partition_count == 0)
        return;
    const ms_consensus *agreed = &found->consensus;
    line row = line_take(&room);
    line_say(&row, PLAIN, " %s ", ms_view_counted(agreed->ensemble.count, "run").text);
    line_say(&row, FAINT, "of %s gave ", found->method);
    line_say(&row, PLAIN, "%s", ms_view_counted(agreed->distinct, "partition").text);
    row = line_take(&room);
    draw_fact(&row, "consensus Q", ms_view_fixed(agreed->score, 4).text);
    line_say(&row, PLAIN, " %s", ms_view_counted(agreed->clusters, "cluster").text);
    row = line_take(&room);
    draw_fact(&row, "mean stability", ms_view_fixed(agreed->mean_stability, 3).text);
    canvas_title(&room, "Q of the runs");
    ms_view_range axis = ms_view_range_empty();
    for (int32_t i = 0; i < agreed->ensemble.count; i++)
        ms_view_range_include(&axis, agreed->scores[i]);
    area plot = area_take(&room, MS_MAX(4, room.height / 4));
    if (axis.high - axis.low < 1e-9)
        axis.high = axis.low;
    chart_histogram((area){plot.x + 1, plot.y, plot.width - 2, plot.height}, agreed->scores,
                    agreed->ensemble.count, axis);
    line title = canvas_title(&room, "nodes");
    table_draw(self, &title, room);
}

const panel panel_consensus = {
    38,         IN_CONSENSUS,           .table = &unstable, MS_COMMAND_CONSENSUS, draw,
    .ask = ask, .move = move_selection, .choose = choose,   .hear = hear};
