/* The keys, from their table, in as many columns as fit. */
#include <stdio.h>

#include "tui/panels/panel.h"

enum { COLUMN_WIDTH = 40, LABEL_WIDTH = 9, MOST_COLUMNS = 4, MOST_ROWS = 160 };

/* A heading, a binding or, with neither, a gap. */
typedef struct help_row {
    const char *heading;
    const binding *bound;
} help_row;

static int list_rows(help_row *rows) {
    int count = 0;
    const binding *bound;
    for (int i = 0; (bound = keys_at(i)) && count + 3 <= MOST_ROWS; i++) {
        if (bound->group && count > 0)
            rows[count++] = (help_row){0};
        if (bound->group)
            rows[count++] = (help_row){.heading = bound->group};
        if (bound->help)
            rows[count++] = (help_row){.bound = bound};
    }
    return count;
}

static void draw_row(help_row listed, line row) {
    if (listed.heading)
        line_say(&row, STRONG, " %s", listed.heading);
    if (!listed.bound)
        return;
    char label[32];
    snprintf(label, sizeof label, "%s%s", listed.bound->label ? "" : ":",
             listed.bound->label ? listed.bound->label : listed.bound->command);
    line_cell(&row, MS_MAX(LABEL_WIDTH, canvas_width(label) + 1), KEY, label);
    line_say(&row, PLAIN, " %s", listed.bound->help);
}

/* A column ends between groups, at the first gap that leaves it nearly its share. */
static int column_end(const help_row *rows, int count, int first, int columns_left) {
    int end = first + (count - first) * 4 / (5 * columns_left);
    while (end < count && (columns_left == 1 || rows[end].heading || rows[end].bound))
        end++;
    return end;
}

static void draw(ui *self, area room) {
    help_row rows[MOST_ROWS];
    int count = list_rows(rows), firsts[MOST_COLUMNS + 1] = {0}, tallest = 0;
    int columns = MS_MAX(1, MS_MIN(room.width / COLUMN_WIDTH, MOST_COLUMNS));
    for (int column = 0; column < columns; column++) {
        int first = MS_MIN(firsts[column], count);
        firsts[column + 1] = column_end(rows, count, first, columns - column) + 1;
        tallest = MS_MAX(tallest, firsts[column + 1] - 1 - first);
    }
    line title = canvas_title(&room, "help: the keys of modscope %s", ms_version());
    line_say_right(&title, FAINT, " man modscope-screen ");
    int top = scroll_text(self, &title, tallest, room.height);
    int width = MS_MIN(room.width / columns, COLUMN_WIDTH + 8);
    for (int column = 0; column < columns; column++) {
        area part = {room.x + column * width, room.y, width, room.height};
        for (int i = firsts[column] + top; i < firsts[column + 1] - 1 && part.height > 0; i++)
            draw_row(rows[i], line_take(&part));
    }
}

const panel panel_help = {0, IN_TEXT, true, .draw = draw, .move = move_selection};
