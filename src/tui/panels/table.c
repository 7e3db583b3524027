#include "tui/panels/table.h"

#include <math.h>
#include <stdlib.h>

#include "tui/descriptions.h"
#include "tui/layers.h"

enum { MOST_COLUMNS = 256 };

static table_column annotation_column(const ms_annotation *of) {
    enum { LEAST_WIDTH = 7, MOST_WIDTH = 20, CLASSES_MEASURED = 32 };
    int width = MS_MAX(LEAST_WIDTH, canvas_width(of->title));
    for (int32_t code = 0;
         of->codes && code < MS_MIN(ms_names_count(of->classes), CLASSES_MEASURED); code++)
        width = MS_MAX(width, canvas_width(ms_names_get(of->classes, code)));
    return (table_column){of->title, MS_MIN(width, MOST_WIDTH) + 2, CELL_ANNOTATION,
                          .rising = of->codes, .annotation = of};
}

/* The first column stands in for an annotation that is gone. */
static table_column column_of(const table *self, const ms_workspace *workspace, int number) {
    if (number < self->count)
        return self->columns[number];
    const ms_annotation *of = ms_annotations_get(workspace->annotations, number - self->count);
    return of ? annotation_column(of) : self->columns[0];
}

/* The numbers of the columns from left to right. Returns how many. */
static int list_columns(const ui *self, const ms_workspace *workspace, int numbers[MOST_COLUMNS]) {
    const table *listed = self->panel->table;
    bool has_names = self->now->naming || descriptions_have_material(workspace);
    int annotations =
        MS_MIN(ms_annotations_count(workspace->annotations), MOST_COLUMNS - listed->count);
    int count = 0;
    for (int own = 0; own < listed->count; own++) {
        for (int i = 0; own > 0 && own == listed->annotations_at && i < annotations; i++)
            numbers[count++] = listed->count + i;
        cell_kind kind = listed->columns[own].kind;
        if ((kind != CELL_NAME || has_names) &&
            (kind != CELL_OF_LAYERS || ms_graph_layers(workspace->graph)))
            numbers[count++] = own;
    }
    return count;
}

static int place_among(const int *numbers, int count, int number) {
    while (count > 1 && numbers[count - 1] != number)
        count--;
    return count - 1;
}

static double value_of(const table *self, const product *report, const table_column *column,
                       int32_t item, int number) {
    const ms_annotation *of = column->annotation;
    if (!of)
        return self->value(report, item, number < self->count ? number : 0);
    return !of->codes ? of->values[item] : of->codes[item] < 0 ? NAN : (double)of->codes[item];
}

static const char *name_of(const product *report, int32_t cluster) {
    return report->cluster_names ? report->cluster_names[cluster] : NULL;
}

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
    const table_column sorted = column_of(self, asked->workspace, asked->sort), *column = &sorted;
    ms_view_entry *entries = ms_allocate((size_t)count, sizeof *entries);
    if (!entries || !MS_TAKE(ms_shared_pool(report), report->items, count) ||
        !MS_TAKE(ms_shared_pool(report), report->nodes, count)) {
        free(entries);
        return MS_FAIL_MEMORY(context);
    }
    bool by_name = column->kind == CELL_NODE || column->kind == CELL_NAME;
    for (int32_t i = 0; i < count; i++) {
        entries[i].index = items ? items[i] : i;
        double value = value_of(self, report, column, entries[i].index, asked->sort);
        const char *name = column->kind == CELL_NAME ? name_of(report, (int32_t)value) : NULL;
        if (column->kind == CELL_NAME)
            entries[i] = (ms_view_entry){name != NULL, name ? name : "", entries[i].index};
        else if (by_name)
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
    if (!report || report->rows == 0 ||
        report->request.look.layer != self->panel->ask(self).look.layer)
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
    int numbers[MOST_COLUMNS] = {0}, count = list_columns(self, self->now->workspace, numbers);
    int place = place_among(numbers, count, self->list.sort);
    sort_by(self, numbers[(place + (which % 2 ? 1 : count - 1)) % MS_MAX(count, 1)], NULL);
}

ACTION(act_reverse) {
    sort_by(self, self->list.sort, NULL);
}

static ACTION(select_row) {
    self->list.selected = which;
}

static bool is_text(const table_column *column) {
    return column->kind == CELL_NODE || column->kind == CELL_OWN || column->kind == CELL_NAME;
}

static bool is_left_aligned(const table_column *column) {
    return is_text(column) || column->kind == CELL_CLUSTER ||
           (column->annotation && column->annotation->codes);
}

/* The columns that are on screen, each with the width that it gets. */
typedef struct spread {
    table_column columns[MOST_COLUMNS];
    int numbers[MOST_COLUMNS];
    int count, all;
} spread;

/* The columns of text share the spare width, up to a point. */
static void share_spare(spread *shown, int room) {
    enum { MOST_SPARE = 24 };
    int texts = 0;
    for (int i = 0; i < shown->count; i++)
        texts += is_text(&shown->columns[i]);
    for (int i = 0; i < shown->count; i++)
        if (is_text(&shown->columns[i]))
            shown->columns[i].width += MS_MIN(room / MS_MAX(texts, 1), MOST_SPARE);
}

/* Only whole columns, for part of a number would mislead. The first stays, and those after it give
 * way until the one that sorts is in view. */
static void arrange(const ui *self, const ms_workspace *workspace, int room, spread *shown) {
    const table *drawn = self->panel->table;
    int numbers[MOST_COLUMNS] = {0};
    shown->all = list_columns(self, workspace, numbers);
    int first = place_among(numbers, shown->all, self->list.sort) + 1;
    for (int left = room - drawn->columns[0].width;
         first > 1 && (left -= column_of(drawn, workspace, numbers[first - 1]).width) >= 0;)
        first--;
    shown->count = 0;
    for (int place = 0; place < shown->all; place = MS_MAX(place + 1, first)) {
        table_column column = column_of(drawn, workspace, numbers[place]);
        if (column.width > room)
            break;
        room -= column.width;
        shown->numbers[shown->count] = numbers[place];
        shown->columns[shown->count++] = column;
    }
    share_spare(shown, room);
}

static void draw_heading(ui *self, const spread *shown, line row) {
    for (int i = 0; i < shown->count; i++) {
        const table_column *column = &shown->columns[i];
        line cell = line_field(&row, column->width);
        ui_hotspot(self, (area){cell.x, cell.y, line_room(&cell), 1}, sort_by, shown->numbers[i]);
        bool sorted = shown->numbers[i] == self->list.sort;
        const char *arrow = !sorted ? " " : column->rising != self->list.reversed ? "▲" : "▼";
        if (is_left_aligned(column))
            line_say(&cell, sorted ? KEY : FAINT, " %s%s", column->title, arrow);
        else
            line_say_right(&cell, sorted ? KEY : FAINT, "%s%s", column->title, arrow);
    }
}

static void draw_name(const ui *self, const product *report, int32_t cluster, line cell) {
    const request *asked = &report->request;
    const product *described = descriptions_of(&self->described, asked->workspace, asked->shown);
    if (name_of(report, cluster))
        line_say(&cell, STRONG, "%s", name_of(report, cluster));
    else if (described && described->description->each[cluster].suggestion)
        line_say(&cell, FAINT, "? %s", described->description->each[cluster].suggestion);
}

static void draw_number(const table_column *column, double value, line cell) {
    bool brief = isnan(value) || column->kind == CELL_BRIEF || column->annotation;
    ms_view_number number = brief                        ? ms_view_brief(value, 7)
                            : column->kind == CELL_COUNT ? ms_view_count((int64_t)value)
                                                         : ms_view_fixed(value, column->decimals);
    line_say_right(&cell, column->kind == CELL_FIT && value < 0 ? BAD : PLAIN, "%s ", number.text);
}

static void draw_cell(const ui *self, const product *report, int32_t item,
                      const table_column *column, int number, line cell) {
    const table *drawn = self->panel->table;
    const request *asked = &report->request;
    double value = value_of(drawn, report, column, item, number);
    if (is_left_aligned(column))
        line_field(&cell, 1);
    if (column->kind == CELL_OWN) {
        drawn->draw_cell(report, item, &cell);
    } else if (column->kind == CELL_CLUSTER) {
        draw_cluster(&cell, asked->shown, (int32_t)value);
    } else if (column->kind == CELL_NAME) {
        draw_name(self, report, (int32_t)value, cell);
    } else if (column->annotation && column->annotation->codes) {
        line_say(
            &cell, PLAIN, "%s",
            isnan(value)
                ? "–"
                : fit_name(column->annotation->classes, (int32_t)value, line_room(&cell)).text);
    } else if (column->kind == CELL_VERDICT && !isnan(value)) {
        line_say_right(&cell, value > 1 ? GOOD : WARNING, "%s %3s ",
                       ms_view_fixed(value, column->decimals).text, value > 1 ? "yes" : "no");
    } else if (column->kind == CELL_NODE) {
        if (asked->shown->pinned[(int32_t)value])
            line_say(&cell, WARNING, "•");
        line_say(&cell, PLAIN, "%s",
                 fit_node_name(asked->workspace, (int32_t)value, line_room(&cell)).text);
    } else {
        draw_number(column, value, cell);
    }
}

void table_draw(ui *self, line *title, area room) {
    const product *report = own_report(self);
    list *place = &self->list;
    spread shown;
    const ms_workspace *measured = report ? report->request.workspace : NULL;
    arrange(self, measured ? measured : self->now->workspace, room.width, &shown);
    draw_heading(self, &shown, line_take(&room));
    if (!report) {
        canvas_paragraph(&room, FAINT, " …");
        return;
    }
    if (report->rows > room.height)
        line_say_right(title, FAINT, " %s of %s ", ms_view_count(place->selected + 1).text,
                       ms_view_count(report->rows).text);
    if (shown.count < shown.all)
        line_say_right(title, WARNING, " %d of %d columns ", shown.count, shown.all);
    place->page = room.height;
    place->top = MS_MIN(place->top, MS_MIN(place->selected, report->rows - room.height));
    place->top = MS_MAX(MS_MAX(place->top, 0), place->selected - room.height + 1);
    for (int32_t at = place->top; at < report->rows && room.height > 0; at++) {
        ui_hotspot(self, (area){room.x, room.y, room.width, 1}, select_row, at);
        line row = line_take(&room);
        if (at == place->selected)
            line_ground(&row, GROUND_SELECTED);
        for (int i = 0; i < shown.count; i++)
            draw_cell(self, report, report->items[at], &shown.columns[i], shown.numbers[i],
                      line_field(&row, shown.columns[i].width));
    }
}
