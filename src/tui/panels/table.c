#include "tui/panels/table.h"

#include <math.h>
#include <stdlib.h>

request table_request(const ui *self, ms_status (*task)(product *, ms_context *)) {
    product *measured = self->measures.latest;
    if (!measured)
        return (request){0};
    return (request){task,     measured->request.workspace, measured->request.shown,
                     measured, .sort = self->list.sort,     .reversed = self->list.reversed};
}

ms_status table_sort(const table *self, product *report, const int32_t *items, int32_t count,
                     ms_context *context) {
    const request *asked = &report->request;
    const table_column *column = &self->columns[asked->sort];
    ms_view_entry *entries = ms_allocate((size_t)count, sizeof *entries);
    if (!entries || !MS_TAKE(ms_shared_pool(report), report->items, count) ||
        !MS_TAKE(ms_shared_pool(report), report->nodes, count)) {
        free(entries);
        return MS_FAIL_MEMORY(context);
    }
    bool by_name = column->kind == CELL_NODE;
    for (int32_t i = 0; i < count; i++) {
        entries[i].index = items ? items[i] : i;
        double value = self->value(report, entries[i].index, asked->sort);
        if (by_name)
            entries[i].name = ms_names_get(asked->workspace->names, (int32_t)value);
        else if (column->kind == CELL_CLUSTER && value < 0)
            entries[i].key = NAN;
        else
            entries[i].key = column->rising != asked->reversed ? -value : value;
    }
    ms_view_sort(entries, count);
    for (int32_t i = 0; i < count; i++)
        report->items[i] = report->nodes[i] =
            entries[by_name && asked->reversed ? count - 1 - i : i].index;
    report->rows = count;
    free(entries);
    return MS_OK;
}

/* The row of the node itself, or else of another in its cluster. */
static int32_t row_of(const product *report, int32_t node, int32_t otherwise) {
    const int32_t *labels = report->request.shown->labels;
    for (int32_t row = 0; row < report->rows; row++)
        if (report->nodes[row] == node)
            return row;
    for (int32_t row = 0; row < report->rows; row++)
        if (labels[report->nodes[row]] == labels[node])
            return row;
    return otherwise;
}

/* The report that is at hand may still be another panel's. */
static const product *own_report(const ui *self) {
    const product *report = ui_report(self);
    return report && report->request.task == self->panel->ask(self).task ? report : NULL;
}

void table_follow(ui *self) {
    const product *report = own_report(self);
    list *place = &self->list;
    if (!report || report->rows == 0)
        return;
    if (place->seeking && report->nodes[0] >= 0 && self->camera.node >= 0)
        place->selected = row_of(report, self->camera.node, place->selected);
    place->seeking = false;
    place->selected = MS_MIN(place->selected, report->rows - 1);
    if (report->nodes[place->selected] >= 0) {
        self->camera.node = report->nodes[place->selected];
        self->camera.column = -1;
    }
}

static ACTION(sort_by) {
    self->list.reversed = which == self->list.sort && !self->list.reversed;
    self->list.sort = which;
    self->list.selected = 0;
}

ACTION(act_sort) {
    int count = self->panel->table->count;
    sort_by(self, (self->list.sort + (which % 2 ? 1 : count - 1)) % count, NULL);
}

ACTION(act_reverse) {
    sort_by(self, self->list.sort, NULL);
}

static ACTION(select_row) {
    self->list.selected = which;
}

static bool is_text(const table_column *column) {
    return column->kind == CELL_NODE || column->kind == CELL_OWN;
}

/* The columns of text share the spare width, up to a point. */
static int width_of(const table *self, int index, int room) {
    enum { MOST_SPARE = 24 };
    int texts = 0;
    for (int i = 0; i < self->count; i++) {
        room -= self->columns[i].width;
        texts += is_text(&self->columns[i]);
    }
    const table_column *column = &self->columns[index];
    int spare = texts > 0 ? MS_MAX(0, MS_MIN(room / texts, MOST_SPARE)) : 0;
    return column->width + (is_text(column) ? spare : 0);
}

/* How many columns fit whole. Part of a number would mislead. */
static int count_fitting(const table *self, int room) {
    int count = 0;
    while (count < self->count && self->columns[count].width <= room)
        room -= self->columns[count++].width;
    return count;
}

static void draw_heading(ui *self, const table *drawn, line row) {
    for (int i = 0, room = line_room(&row); i < count_fitting(drawn, room); i++) {
        const table_column *column = &drawn->columns[i];
        line cell = line_field(&row, width_of(drawn, i, room));
        ui_hotspot(self, (area){cell.x, cell.y, line_room(&cell), 1}, sort_by, i);
        bool sorted = i == self->list.sort;
        const char *arrow = !sorted ? " " : column->rising != self->list.reversed ? "▲" : "▼";
        if (is_text(column) || column->kind == CELL_CLUSTER)
            line_say(&cell, sorted ? KEY : FAINT, " %s%s", column->title, arrow);
        else
            line_say_right(&cell, sorted ? KEY : FAINT, "%s%s", column->title, arrow);
    }
}

static void draw_cell(const table *drawn, const product *report, int32_t item, int index,
                      line cell) {
    const table_column *column = &drawn->columns[index];
    const request *asked = &report->request;
    double value = drawn->value(report, item, index);
    if (is_text(column) || column->kind == CELL_CLUSTER)
        line_field(&cell, 1);
    if (column->kind == CELL_OWN) {
        drawn->draw_cell(report, item, &cell);
    } else if (column->kind == CELL_CLUSTER) {
        draw_cluster(&cell, asked->shown, (int32_t)value);
    } else if (column->kind == CELL_VERDICT && !isnan(value)) {
        line_say_right(&cell, value > 1 ? GOOD : WARNING, "%s %3s ",
                       ms_view_fixed(value, column->decimals).text, value > 1 ? "yes" : "no");
    } else if (column->kind == CELL_NODE) {
        if (asked->shown->pinned[(int32_t)value])
            line_say(&cell, WARNING, "•");
        line_say(&cell, PLAIN, "%s", ms_names_get(asked->workspace->names, (int32_t)value));
    } else {
        ms_view_number number = isnan(value) || column->kind == CELL_BRIEF ? ms_view_brief(value, 7)
                                : column->kind == CELL_COUNT
                                    ? ms_view_count((int64_t)value)
                                    : ms_view_fixed(value, column->decimals);
        line_say_right(&cell, column->kind == CELL_FIT && value < 0 ? BAD : PLAIN, "%s ",
                       number.text);
    }
}

void table_draw(ui *self, line *title, area room) {
    const table *drawn = self->panel->table;
    const product *report = own_report(self);
    list *place = &self->list;
    draw_heading(self, drawn, line_take(&room));
    if (!report) {
        canvas_paragraph(&room, FAINT, " …");
        return;
    }
    if (report->rows > room.height)
        line_say_right(title, FAINT, " %s of %s ", ms_view_count(place->selected + 1).text,
                       ms_view_count(report->rows).text);
    int columns = count_fitting(drawn, room.width);
    if (columns < drawn->count)
        line_say_right(title, WARNING, " %d of %d columns ", columns, drawn->count);
    place->page = room.height;
    place->top = MS_MIN(place->top, MS_MIN(place->selected, report->rows - room.height));
    place->top = MS_MAX(MS_MAX(place->top, 0), place->selected - room.height + 1);
    for (int32_t at = place->top; at < report->rows && room.height > 0; at++) {
        ui_hotspot(self, (area){room.x, room.y, room.width, 1}, select_row, at);
        line row = line_take(&room);
        if (at == place->selected)
            line_ground(&row, GROUND_SELECTED);
        for (int i = 0; i < columns; i++)
            draw_cell(drawn, report, report->items[at], i,
                      line_field(&row, width_of(drawn, i, room.width)));
    }
}
