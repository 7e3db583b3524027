/* The partition on screen against an earlier result, or against the reference. */
#include <stdio.h>

#include "tui/panels/table.h"

enum { NAME, HERE, THERE, COLUMNS };
enum { MOST_LINES = 32, CLASS_WIDTH = 14 };

static const table_column columns[COLUMNS] = {
    [NAME] = {"node", 14, CELL_NODE, .rising = true},
    [HERE] = {"cluster", 9, CELL_CLUSTER, .rising = true},
    [THERE] = {"there", 14, CELL_OWN, .rising = true},
};

/* The top left of the contingency table, with the matched pairs on its diagonal. */
typedef struct side {
    int32_t labels[MOST_LINES];
    int count;
} side;

typedef struct contingency {
    side here, there;
    ms_overlap cells[MOST_LINES][MOST_LINES]; /* there × here */
    ms_view_colouring classes;                /* of every row */
} contingency;

static const ms_view_colouring *classes_of(const product *report) {
    return &((const contingency *)report->data)->classes;
}

static double value(const product *report, int32_t node, int column) {
    const double values[COLUMNS] = {node, report->request.shown->labels[node],
                                    classes_of(report)->labels[node]};
    return values[column];
}

static void draw_label(const product *report, int32_t label, line *cell) {
    const request *asked = &report->request;
    ms_view_number number = ms_view_count(label);
    draw_class(cell, classes_of(report)->colours[label],
               asked->other ? number.text : ms_names_get(asked->workspace->classes, label));
}

static void draw_there(const product *report, int32_t node, line *cell) {
    draw_label(report, classes_of(report)->labels[node], cell);
}

static const table differing = {columns, COLUMNS, HERE, value, .draw_cell = draw_there};

/* Its line, which is added if there is room; otherwise -1. */
static int line_of(side *lines, int32_t label) {
    for (int i = 0; i < lines->count; i++)
        if (lines->labels[i] == label)
            return i;
    if (lines->count == MOST_LINES)
        return -1;
    lines->labels[lines->count] = label;
    return lines->count++;
}

/* The request's node says whether to shuffle, which may be slow and so comes second. */
static ms_status compute(product *made, ms_context *context) {
    const request *asked = &made->request;
    const ms_settings *settings = asked->snapshot->workspace->settings;
    ms_compare_options options = {
        .shuffles = asked->node ? (int32_t)ms_settings_number(settings, "shuffles") : 0,
        .seed = (uint64_t)ms_settings_number(settings, "seed")};
    MS_TRY(product_reserve(made, sizeof(contingency), context));
    contingency *corner = made->data;
    MS_TRY(scene_colour_classes(made, &corner->classes, context));
    MS_TRY(ms_compare(asked->shown->labels, corner->classes.labels, asked->shown->nodes, &options,
                      &made->comparison, context));
    const ms_comparison *found = made->comparison;
    for (int32_t i = 0; i < found->overlap_count; i++) {
        int row = line_of(&corner->there, found->overlaps[i].second);
        int column = line_of(&corner->here, found->overlaps[i].first);
        if (row >= 0 && column >= 0)
            corner->cells[row][column] = found->overlaps[i];
    }
    return table_sort(&differing, made, found->differing, found->differing_count, context);
}

static request ask(const ui *self) {
    const product *report = ui_report(self);
    const ms_snapshot *now = self->now;
    if (!self->other && !now->workspace->reference)
        return (request){0};
    bool compared = report && report->request.task == compute && report->request.snapshot == now &&
                    report->request.sort == self->list.sort &&
                    report->request.reversed == self->list.reversed;
    return (request){compute,
                     now->workspace,
                     now->shown,
                     .snapshot = now,
                     .other = self->other,
                     .node = compared && self->pace == PAUSED,
                     .sort = self->list.sort,
                     .reversed = self->list.reversed};
}

static void draw_figures(const product *report, area *room) {
    const ms_comparison *found = report->comparison;
    line row = line_take(room);
    draw_fact(&row, "ARI", ms_view_fixed(found->ari, 3).text);
    draw_fact(&row, "NMI", ms_view_fixed(found->nmi, 3).text);
    draw_fact(&row, "AMI", ms_view_fixed(found->ami, 3).text);
    draw_fact(&row, "VI", ms_view_fixed(found->vi, 2).text);
    row = line_take(room);
    draw_fact(&row, "alignment", ms_view_fixed(found->alignment_optimal, 3).text);
    draw_fact(&row, "greedy", ms_view_fixed(found->alignment_greedy, 3).text);
    draw_fact(&row, "p", report->request.node ? ms_view_brief(found->p_value, 6).text : "…");
}

static void draw_extent(const ms_comparison *found, int rows, int shown, line note) {
    line_say(&note, WARNING, " showing");
    if (rows < found->second_clusters)
        line_say(&note, WARNING, " %d of %s rows%s", rows,
                 ms_view_count(found->second_clusters).text,
                 shown < found->first_clusters ? "," : "");
    if (shown < found->first_clusters)
        line_say(&note, WARNING, " %d of %s columns", shown,
                 ms_view_count(found->first_clusters).text);
}

/* Takes what it needs of two thirds of the room, and says so if that is not the whole table. */
static void draw_contingency(const product *report, area *room) {
    const contingency *corner = report->data;
    const ms_comparison *found = report->comparison;
    const ms_clustering *here = report->request.shown;
    int32_t largest = here->clusters ? here->sizes[0] : 0;
    for (int column = 0; column < corner->here.count; column++)
        largest = MS_MAX(largest, corner->here.labels[column]);
    int width = MS_MAX(4, canvas_width(ms_view_count(largest).text) + 1);
    int class_width =
        report->request.other ? 7 : MS_MIN(CLASS_WIDTH + room->width / 10, room->width / 3);
    int shown = MS_MIN(corner->here.count, (room->width - class_width - 1) / width);
    int most_rows = room->height * 2 / 3 - 1, rows = MS_MIN(corner->there.count, most_rows);
    bool whole = rows == found->second_clusters && shown == found->first_clusters;
    if (!whole)
        rows = MS_MAX(0, MS_MIN(rows, most_rows - 1));
    line heading = line_take(room);
    line_field(&heading, class_width + 1);
    for (int column = 0; column < shown; column++) {
        int32_t cluster = corner->here.labels[column];
        line cell = line_field(&heading, width);
        cell.x = cell.end - canvas_width(ms_view_count(cluster).text);
        line_write(&cell, cluster_text_pen(here->colours[cluster]), ms_view_count(cluster).text);
    }
    for (int at = 0; at < rows; at++) {
        line row = line_take(room);
        line_field(&row, 1);
        line name = line_field(&row, class_width);
        draw_label(report, corner->there.labels[at], &name);
        for (int column = 0; column < shown; column++) {
            ms_overlap cell = corner->cells[at][column];
            line_cell(&row, width,
                      cell.matched ? STRONG
                      : cell.nodes ? WARNING
                                   : RULE,
                      cell.nodes ? ms_view_count(cell.nodes).text : "·");
        }
    }
    if (!whole)
        draw_extent(found, rows, shown, line_take(room));
}

static void draw(ui *self, area room) {
    line title =
        canvas_title(&room, "compared with %s", self->other ? self->other_name : "the reference");
    const product *report = ui_report(self);
    if (!report || report->request.task != compute)
        return;
    if (report->request.shown != self->now->shown)
        ui_mark_stale(&title, &self->report);
    draw_figures(report, &room);
    draw_contingency(report, &room);
    title = canvas_title(&room, "%s differ%s", ms_view_counted(report->rows, "node").text,
                         report->rows == 1 ? "s" : "");
    if (report->rows > 0)
        table_draw(self, &title, room);
}

const panel panel_compare = {44,           IN_COMPARE, .table = &differing,
                             .draw = draw, .ask = ask, .move = move_selection};
