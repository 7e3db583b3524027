/* The first rows of an input, under the role of each column. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/import.h"
#include "tui/panels/panel.h"

enum { LEAST_CELL = 10, MOST_CELL = 22, GAP = 1, CONTROL_ROWS = 3, MOST_CAUSE_ROWS = 4 };

static const struct {
    int colour; /* of the clusters' palette */
    const char *meaning;
} roles[] = {
    [MS_ROLE_NAME] = {3, "names the rows"},
    [MS_ROLE_FEATURE] = {0, "holds numbers to cluster by"},
    [MS_ROLE_ANNOTATION] = {1, "describes the nodes, and is not clustered"},
    [MS_ROLE_END] = {2, "has one end of each edge"},
    [MS_ROLE_WEIGHT] = {4, "weighs the edges"},
    [MS_ROLE_LAYER] = {6, "has each edge's layer or time"},
    [MS_ROLE_DIRECTION] = {9, "says which edges are directed"},
    [MS_ROLE_IGNORED] = {MS_VIEW_GREY, "is left out"},
};

static void load(ui *self) {
    ui_pause(self);
    ui_order(self, (order){ORDER_LOAD, .settings = self->import.draft, .doing = "loading"});
}

static void move(ui *self, int down, int right) {
    const ms_preview *preview = import_preview(self);
    int32_t count = import_count_variables(self);
    if (count > 0 && (preview->columns == 0 || (!right && abs(down) == 1)))
        act_choose_variable(
            self,
            (int)MS_MAX(0, MS_MIN((int64_t)import_chosen_variable(self) + down + right, count - 1)),
            NULL);
    else
        move_selection(self, down + right, 0);
}

static const char *title_at(const ms_preview *preview, int32_t column) {
    return preview->titles ? ms_names_get(preview->titles, column) : "";
}

static const char *cell_at(const ms_preview *preview, int32_t row, int32_t column) {
    return ms_names_get(preview->cells, row * preview->columns + column);
}

static bool is_a_node(const ui *self, ms_column_role role) {
    return role == MS_ROLE_FEATURE && import_has(self, "nodes", "columns");
}

static int width_of(const ms_preview *preview, int32_t column) {
    int width = MS_MAX(LEAST_CELL, canvas_width(title_at(preview, column)));
    for (int32_t row = 0; row < preview->rows; row++)
        width = MS_MAX(width, canvas_width(cell_at(preview, row, column)));
    return MS_MIN(width, MOST_CELL) + 2;
}

/* Scrolls no further than it must to show the selected column whole. */
static int32_t first_in_view(const ms_preview *preview, const list *place, int room) {
    int32_t first = place->selected;
    room -= width_of(preview, first);
    while (first > place->top && (room -= width_of(preview, first - 1) + GAP) >= 0)
        first--;
    return first;
}

static void draw_column(const ui *self, int32_t column, bool selected, area room) {
    const ms_preview *preview = import_preview(self);
    ms_column_role role = preview->roles[column];
    pen chosen = theme_cluster(roles[role].colour);
    line chip = line_take(&room), all = chip;
    chosen.style |= PEN_REVERSE | (selected ? PEN_BOLD : 0);
    line_repeat(&all, chosen, L' ', room.width);
    line_write(&chip, chosen, selected ? "›" : " ");
    line_write(&chip, chosen, is_a_node(self, role) ? "node" : ms_column_role_name(role));
    if (role == MS_ROLE_END)
        line_write(&chip, chosen, column == preview->ends[0] ? ": from" : ": to");
    for (int32_t row = -1; row < preview->rows && room.height > 0; row++) {
        line cell = line_take(&room);
        if (selected)
            line_ground(&cell, GROUND_SELECTED);
        line_field(&cell, 1);
        if (row >= 0)
            line_say(&cell, role == MS_ROLE_IGNORED ? FAINT : PLAIN, "%s",
                     cell_at(preview, row, column));
        else if (*title_at(preview, column))
            line_say(&cell, STRONG, "%s", title_at(preview, column));
        else
            line_say(&cell, FAINT, "column %d", column + 1);
    }
}

static ACTION(select_column) {
    self->list.selected = which;
}

static ACTION(edit_column) {
    panel_open(self, &panel_import);
    self->list.selected = which;
}

void import_draw_rows(ui *self, line *title, area room) {
    const ms_preview *preview = import_preview(self);
    if (!preview || preview->columns == 0)
        return;
    bool edits = self->panel == &panel_import;
    list *place = edits ? &self->list : &(list){0};
    place->selected = MS_MIN(place->selected, preview->columns - 1);
    int32_t column = place->top = first_in_view(preview, place, room.width);
    for (int x = room.x, end = room.x + room.width; column < preview->columns; column++) {
        area part = {x, room.y, width_of(preview, column), room.height};
        if (x + part.width > end)
            break;
        ui_hotspot(self, part, edits ? select_column : edit_column, column);
        draw_column(self, column, edits && column == place->selected, part);
        x += part.width + GAP;
    }
    place->page = column - place->top;
    if (place->page < preview->columns)
        line_say_right(title, ACCENT, " %scolumns %s–%s of %s%s ", place->top ? "← " : "",
                       ms_view_count(place->top + 1).text, ms_view_count(column).text,
                       ms_view_count(preview->columns).text, column < preview->columns ? " →" : "");
}

/* A key with its word, which can be clicked. */
static void draw_button(ui *self, line *row, const char *key, pen chosen, const char *word,
                        hotspot spot) {
    int start = row->x;
    line_say(row, KEY, "%s", key);
    line_field(row, *key != '\0');
    line_write(row, chosen, word);
    ui_hotspot(self, (area){start, row->y, row->x - start, 1}, spot.act, spot.which);
    line_field(row, 2);
}

static void draw_roles(ui *self, const ms_preview *preview, area *room) {
    int32_t column = self->list.selected;
    ms_column_role role = preview->roles[column];
    line row = line_take(room);
    if (*title_at(preview, column))
        line_say(&row, STRONG, "%.60s", title_at(preview, column));
    else
        line_say(&row, STRONG, "Column %d", column + 1);
    line_say(&row, PLAIN, " %s.",
             is_a_node(self, role) ? "is a node, whose features are the rows"
                                   : roles[role].meaning);
    line_say(&row, FAINT, " Make it:");
    row = line_take(room);
    for (int i = 0; i < IMPORT_ROLES; i++) {
        pen chosen = theme_cluster(roles[import_role_at(i)].colour);
        chosen.style |= import_role_at(i) == role ? PEN_REVERSE : 0;
        draw_button(self, &row, ms_view_count(i + 1).text, chosen,
                    ms_column_role_name(import_role_at(i)), (hotspot){.act = act_role, .which = i});
        row.x -= room->width < 76;
    }
}

static void draw_reading(ui *self, line row) {
    char buffer[MS_VALUE_SIZE], words[64];
    const char *as = ms_settings_get(self->import.draft, "as", buffer);
    snprintf(words, sizeof words, "read as %s", *as ? as : "detected");
    draw_button(self, &row, "r", theme_pen(PLAIN), words, (hotspot){.act = act_reading});
    draw_button(self, &row, "t", theme_pen(PLAIN),
                import_has(self, "nodes", "columns") ? "transposed: columns are nodes"
                                                     : "not transposed",
                (hotspot){.act = act_transpose});
    bool counts = ms_settings_has(self->import.draft, "counts");
    draw_button(self, &row, "c", theme_pen(counts ? ACCENT : PLAIN),
                counts ? "counts: normalized" : "counts?", (hotspot){.act = act_counts});
}

/* In a list of their own if there are no rows to show, and otherwise on one line. */
static void draw_variables(ui *self, bool as_list, area *room) {
    const ms_names *variables = import_preview(self)->variables;
    int32_t chosen = import_chosen_variable(self), count = import_count_variables(self);
    line row = line_take(room);
    draw_button(self, &row, "s", theme_pen(PLAIN),
                "sheet or variable:", (hotspot){.act = act_variable});
    int32_t first = MS_MAX(0, chosen - (as_list ? room->height - 1 : 1));
    for (int32_t i = first; i < count && (as_list ? room->height : line_room(&row)) > 0; i++) {
        if (as_list) {
            row = line_take(room);
            line_field(&row, 2);
        }
        pen ink = theme_pen(i == chosen ? ACCENT : FAINT);
        ink.style |= i == chosen ? PEN_REVERSE : 0;
        draw_button(self, &row, "", ink, ms_names_get(variables, i),
                    (hotspot){.act = act_choose_variable, .which = i});
    }
}

/* The options that give the same reading on the command line. */
static void draw_options(const ui *self, line row) {
    const ms_settings *draft = self->import.draft;
    line_say(&row, KEY, "Enter");
    line_say(&row, draft == self->import.start ? FAINT : STRONG, " loads it");
    char buffer[MS_VALUE_SIZE];
    const ms_setting *setting;
    const char *value, *joint = " with";
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        for (int j = 0; (setting->stale & MS_STALE_LOAD) &&
                        (value = ms_settings_given(draft, setting->name, j, buffer));
             j++, joint = "")
            line_say(&row, FAINT, "%s --%s%s%s", joint, setting->name, setting->value ? " " : "",
                     setting->value ? value : "");
}

static void draw(ui *self, area room) {
    const ms_preview *preview = import_preview(self);
    const char *file = ms_settings_file(self->import.draft),
               *slash = file ? strrchr(file, '/') : NULL;
    line title = canvas_title(&room, "import %s", slash ? slash + 1 : file ? file : "the example");
    room = (area){room.x + 1, room.y, room.width - 2, room.height};
    if (*self->import.refusal) {
        area cause = {room.x, room.y, room.width, MS_MIN(MOST_CAUSE_ROWS, room.height / 4)};
        int rows =
            canvas_paragraph(&cause, self->import.draft == self->import.start ? WARNING : FAINT,
                             self->import.refusal);
        area_take(&room, MS_MIN(rows, cause.y - room.y));
    }
    bool is_table = preview && preview->columns > 0, is_roomy = room.height > 16;
    draw_reading(self, line_take(&room));
    area upper = area_take(&room, room.height - (is_table ? CONTROL_ROWS : 1) - is_roomy);
    if (import_count_variables(self) > 0)
        draw_variables(self, !is_table, &upper);
    area_take(&upper, is_roomy);
    if (is_table) {
        import_draw_rows(self, &title, upper);
        /* The controls stand right under a short table. */
        room.y = MS_MIN(room.y, upper.y + preview->rows + 2);
    } else if (preview && import_count_variables(self) == 0) {
        canvas_paragraph(&upper, FAINT, "This file says itself what it holds: it has no columns.");
    }
    if (!is_table)
        room.y = upper.y;
    area_take(&room, is_roomy);
    if (is_table)
        draw_roles(self, preview, &room);
    draw_options(self, line_take(&room));
}

const panel panel_import = {
    0, IN_IMPORT, true, .draw = draw, .ask = import_ask, .move = move, .choose = load};
