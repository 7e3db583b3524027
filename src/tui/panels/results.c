/* The results of this exploration, any of which can be returned to. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tui/obstacles.h"
#include "tui/panels/table.h"

enum { NUMBER, METHOD, RESOLUTION, SCORE, CLUSTERS, SILHOUETTE, STEPS, SECONDS, COLUMNS };
enum { NOTE_ROWS = 2 };

static const table_column columns[COLUMNS] = {
    [NUMBER] = {"#", 4, .kind = CELL_COUNT},
    [METHOD] = {"method", 15, CELL_OWN, .rising = true},
    [RESOLUTION] = {"res.", 6, .kind = CELL_BRIEF},
    [SCORE] = {"Q", 8, CELL_FIXED, .decimals = 4},
    [CLUSTERS] = {"clusters", 10, .kind = CELL_COUNT},
    [SILHOUETTE] = {"silhouette", 12, CELL_FIT, .decimals = 3},
    [STEPS] = {"steps", 10, .kind = CELL_COUNT},
    [SECONDS] = {"seconds", 9, CELL_FIXED, 3, .rising = true},
};

static double value(const product *report, int32_t item, int column) {
    const ms_entry *listed = &report->request.snapshot->results[item];
    const ms_appraisal *now = (const ms_appraisal *)report->data + item;
    const double values[COLUMNS] = {
        [NUMBER] = listed->number,
        [METHOD] = listed->method[0] * 256 + listed->method[1],
        [RESOLUTION] = listed->provenance.resolution,
        [SCORE] = now->score,
        [CLUSTERS] = now->clusters,
        [SILHOUETTE] = now->mean_silhouette,
        [STEPS] = listed->steps ? (double)listed->steps : NAN,
        [SECONDS] = listed->seconds,
    };
    return values[column];
}

static void draw_method(const product *report, int32_t item, line *cell) {
    const ms_appraisal *now = (const ms_appraisal *)report->data + item;
    const ms_entry *listed = &report->request.snapshot->results[item];
    line_say(cell, PLAIN, "%s", ms_entry_file(listed) ? ms_entry_file(listed) : listed->method);
    line_say(cell, WARNING, "%s", *now->found_with ? "*" : "");
    if (now->shown)
        line_say(cell, ACCENT, " ◆");
}

static const table results = {columns, COLUMNS, NUMBER, value, .draw_cell = draw_method};

/* The request's node says whether to measure, which may be slow and so comes second. */
static ms_status compute(product *made, ms_context *context) {
    const ms_snapshot *now = made->request.snapshot;
    MS_TRY(product_reserve(made, MS_MAX_RESULTS * sizeof(ms_appraisal), context));
    for (int i = 0; i < now->result_count; i++)
        MS_TRY(ms_snapshot_appraise(now, i, made->request.node, (ms_appraisal *)made->data + i,
                                    context));
    MS_TRY(table_sort(&results, made, NULL, now->result_count, context));
    for (int32_t row = 0; row < made->rows; row++)
        made->nodes[row] = -1;
    return MS_OK;
}

static request ask(const ui *self) {
    const product *report = ui_report(self);
    bool listed =
        report && report->request.task == compute && report->request.snapshot == self->now;
    return (request){compute, .snapshot = self->now, .node = listed, .sort = self->list.sort,
                     .reversed = self->list.reversed};
}

static const ms_entry *selected(const ui *self) {
    const product *report = ui_report(self);
    if (!report || report->request.task != compute || self->list.selected >= report->rows)
        return NULL;
    return &report->request.snapshot->results[report->items[self->list.selected]];
}

static void choose(ui *self) {
    const ms_entry *chosen = selected(self);
    if (!chosen)
        return;
    ui_pause(self);
    ui_order(self, (order){ORDER_RETURN, .clustering = chosen->clustering});
    ui_say(self, PLAIN, "Back at result %d, of %s.", chosen->number, chosen->method);
    panel_open(self, &panel_overview);
}

/* The one selected in this panel, or else the latest that differs from what is shown. */
static const ms_entry *to_compare_with(const ui *self) {
    const ms_snapshot *now = self->now;
    if (self->panel == &panel_results)
        return selected(self);
    if (now->workspace->reference)
        return NULL;
    for (int i = now->result_count - 1; i >= 0; i--)
        if (!ms_clustering_equals(now->results[i].clustering, now->shown))
            return &now->results[i];
    return now->result_count ? &now->results[0] : NULL;
}

ACTION(act_compare) {
    const ms_entry *other = to_compare_with(self);
    if (self->panel == &panel_compare) {
        panel_open(self, &panel_overview);
    } else if (!obstacle_stops(self, needs_other(self))) {
        ms_shared_store(&self->other, other ? ms_shared_hold(other->clustering) : NULL);
        if (other)
            snprintf(self->other_name, sizeof self->other_name, "result %d, %s", other->number,
                     other->method);
        panel_open(self, &panel_compare);
    }
}

/* Explains the stars, by the selected row if it has one. */
static void draw_note(const product *report, int32_t selection, area room) {
    const ms_appraisal *rows = report->data;
    const char *found_with = rows[report->items[selection]].found_with;
    for (int32_t item = 0; !*found_with && item < report->rows; item++)
        if (*rows[item].found_with)
            found_with = "other settings";
    char note[256];
    snprintf(note, sizeof note,
             "* Found with %s. Its Q, clusters and silhouette are for the graph and objective on "
             "screen.",
             found_with);
    if (*found_with)
        canvas_paragraph(&(area){room.x + 1, room.y, room.width - 2, room.height}, WARNING, note);
}

static void draw(ui *self, area room) {
    line title = canvas_title(&room, "results");
    if (self->now->result_count == 0) {
        canvas_paragraph(&room, FAINT, " None yet. Runs, edits and consensuses are listed here.");
        return;
    }
    line_say_right(&title, ACCENT, " ◆ on screen ");
    table_draw(self, &title, area_take(&room, room.height - NOTE_ROWS));
    if (selected(self))
        draw_note(ui_report(self), self->list.selected, room);
}

const panel panel_results = {74,
                             IN_RESULTS,
                             .table = &results,
                             .draw = draw,
                             .ask = ask,
                             .move = move_selection,
                             .choose = choose};
