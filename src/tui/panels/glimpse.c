#include "tui/panels/glimpse.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tui/term/chart.h"

enum { MOST_CELL = 16, GAP = 2, LEAST_HEAD = 3, STAGE_WIDTH = 26, MOST_BAR = 60, MOST_TEXT = 110 };

void glimpse_draw_notes(const glimpse *seen, area *room) {
    area text = *room;
    text.height = MS_MAX(2, room->height - LEAST_HEAD - 1);
    if (seen->refusal == MS_OK) {
        canvas_paragraph(&text, PLAIN, seen->notes);
    } else {
        char cause[MS_MESSAGE_SIZE + 32];
        const char *verdict = seen->refusal == MS_ERROR_AMBIGUOUS ? "It needs a choice"
                              : seen->refusal == MS_ERROR_SYSTEM  ? "It cannot be read"
                                                                  : "As it stands, it is refused";
        snprintf(cause, sizeof cause, "%s: %s", verdict, seen->cause);
        canvas_paragraph(&text, WARNING, cause);
    }
    area_take(room, text.y - room->y + (text.y > room->y));
}

/* Row -1 has the titles. */
static const char *cell_at(const ms_preview *table, int32_t row, int32_t column) {
    if (row < 0)
        return table->titles ? ms_names_get(table->titles, column) : "";
    return ms_names_get(table->cells, row * table->columns + column);
}

static void draw_table(const ms_preview *table, area room) {
    int32_t first = 0;
    for (int32_t column = 0; column < table->columns; column++)
        first = *cell_at(table, -1, column) ? -1 : first;
    int32_t end = MS_MIN(table->rows, first + room.height);
    for (int32_t column = 0; column < table->columns && room.width > GAP; column++) {
        area cells = {room.x, room.y, 1, room.height};
        for (int32_t row = first; row < end; row++)
            cells.width = MS_MAX(cells.width, canvas_width(cell_at(table, row, column)));
        cells.width = MS_MIN(MS_MIN(cells.width, MOST_CELL), room.width);
        room.x += cells.width + GAP;
        room.width -= cells.width + GAP;
        for (int32_t row = first; row < end; row++) {
            line cell = line_take(&cells);
            line_say(&cell, row < 0 ? STRONG : FAINT, "%s", cell_at(table, row, column));
        }
    }
}

static void draw_variables(const ms_names *variables, area room) {
    line row = line_take(&room);
    line_say(&row, STRONG, "sheets or variables");
    for (int32_t i = 0; i < ms_names_count(variables) && room.height > 0; i++) {
        row = line_take(&room);
        line_say(&row, FAINT, "%s", ms_names_get(variables, i));
    }
}

static void draw_lines(const char *text, area room) {
    while (*text && room.height > 0) {
        line row = line_take(&room);
        const char *end = text + strcspn(text, "\r\n");
        while (text < end) {
            size_t length = strcspn(text, "\t\r\n");
            line_say(&row, FAINT, "%.*s", (int)length, text);
            line_field(&row, GAP);
            text += length + (text[length] == '\t');
        }
        text += *text == '\r';
        text += *text == '\n';
    }
}

void glimpse_draw_head(const product *seen, area room) {
    const ms_preview *preview = seen->preview;
    if (preview && preview->columns > 0)
        draw_table(preview, room);
    else if (preview && preview->variables)
        draw_variables(preview->variables, room);
    else
        draw_lines(((const glimpse *)seen->data)->head, room);
}

static void draw_stage(const worker_progress *progress, int index, line row) {
    const worker_stage *stage = &progress->stages[index];
    bool is_going = index == progress->stage;
    double seconds = stage->seconds + (is_going ? ms_clock() - progress->since : 0);
    line_say(&row, is_going ? ACCENT : GOOD, is_going ? "› " : "✓ ");
    line name = line_field(&row, STAGE_WIDTH);
    line_say(&name, is_going ? STRONG : PLAIN, "%s", stage->name);
    line_say(&row, FAINT, "%5.1f s  ", seconds);
    line bar = line_field(&row, MOST_BAR);
    if (is_going && *progress->part)
        line_say(&bar, FAINT, "%s  ", progress->part);
    if (is_going && !isnan(progress->fraction))
        chart_progress(&bar, progress->fraction);
}

static void draw_nothing(area room) {
    area_take(&room, room.height / 3);
    line row = line_take(&room);
    const char *text = "Nothing is open. O browses the files, and :example NAME opens an example.";
    row.x += MS_MAX(0, (line_room(&row) - canvas_width(text)) / 2);
    line_say(&row, FAINT, "%s", text);
}

/* NULL until there is one. */
static const product *peek_at(const ui *self, const char *file) {
    const product *seen = self->glimpse.latest;
    return file && seen && seen->request.task == files_peek && strcmp(seen->request.path, file) == 0
               ? seen
               : NULL;
}

void glimpse_draw_opening(ui *self, area room) {
    if (!ui_is_opening(self)) {
        draw_nothing(room);
        return;
    }
    worker_progress progress = worker_poll(&self->engine);
    const char *file = ui_opened_file(self);
    const product *seen = peek_at(self, file);
    const glimpse *peeked = seen ? seen->data : NULL;
    line title = canvas_title(&room, "opening %s", file ? file : "");
    if (peeked && peeked->size >= 0)
        line_say_right(&title, FAINT, " %s ", files_size(peeked->size).text);
    room = (area){room.x + 2, room.y + 1, room.width - 4, room.height - 1};
    char notes[sizeof progress.known];
    const char *known = *progress.known || !peeked ? progress.known : peeked->notes;
    area text = {room.x, room.y, MS_MIN(room.width, MOST_TEXT), room.height / 3};
    canvas_paragraph(&text, PLAIN, ms_reword(known, ":", notes, sizeof notes));
    area_take(&room, text.y - room.y + (text.y > room.y));
    for (int i = MS_MAX(0, progress.stage_count - room.height); i < progress.stage_count; i++)
        draw_stage(&progress, i, line_take(&room));
    if (self->pace != PAUSED) {
        line row = line_take(&room);
        line_say(&row, FAINT, "  then the run");
    }
    line_take(&room);
    if (peeked)
        glimpse_draw_head(seen, room);
}
