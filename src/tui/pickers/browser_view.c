/* The browser on screen: its line, the files, and a glimpse of the selected one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/footer.h"
#include "tui/panels/glimpse.h"
#include "tui/pickers/browser.h"
#include "tui/pickers/picker.h"

enum { KIND_WIDTH = 14, BYTES_WIDTH = 7, DATE_WIDTH = 12, LEAST_FOR_DATES = 64, MOST_LIST = 80 };
/* A narrower screen has the glimpse under the list. */
enum { LEAST_SIDE_BY_SIDE = 120, SPARE_ROWS = 3 };

static const char *date_of(time_t changed, char text[32]) {
    struct tm date;
    return changed && localtime_r(&changed, &date) && strftime(text, 32, "%Y-%m-%d", &date) ? text
                                                                                            : "";
}

static void draw_file(const file_entry *file, bool selected, line row) {
    char date[32];
    if (line_room(&row) >= LEAST_FOR_DATES)
        line_say_right(&row, FAINT, "%*s", DATE_WIDTH, date_of(file->changed, date));
    line_say_right(&row, FAINT, "%*s", BYTES_WIDTH,
                   file->size < 0 ? "" : files_size(file->size).text);
    line_say_right(&row, FAINT, " %-*s", KIND_WIDTH, file->kind);
    tone wanted = file->class == FILE_FOLDER  ? ACCENT
                  : selected                  ? STRONG
                  : file->class == FILE_INPUT ? PLAIN
                                              : FAINT;
    line_say(&row, wanted, "%s%s", file->name, file->is_folder ? "/" : "");
}

/* The end of a path says most. */
static const char *shorten(const char *path, int width, char text[PATH_MAX + 4]) {
    const char *home = getenv("HOME"), *rest = path, *slash;
    size_t length = home ? strlen(home) : 0;
    bool at_home = length > 1 && strncmp(path, home, length) == 0 && strchr("/", path[length]);
    const char *start = at_home ? "~" : "";
    for (rest += at_home ? length : 0;
         canvas_width(rest) >= width && *rest && (slash = strchr(rest + 1, '/')); rest = slash)
        start = "…";
    snprintf(text, PATH_MAX + 4, "%s%s", start, rest);
    return text;
}

static void draw_files(ui *self, area room) {
    char place[PATH_MAX + 4];
    const listing *listed = browser_listing(self);
    int32_t count = listed ? self->browser.count : 0;
    line title = canvas_title(&room, "%s",
                              listed ? shorten(listed->place, room.width - 30, place) : "reading…");
    if (!listed)
        return;
    picker_settle(self, count, room.height);
    if (listed->is_cut)
        line_say_right(&title, WARNING, " only %s are listed ", ms_view_count(MOST_FILES).text);
    else if (count > room.height)
        line_say_right(&title, FAINT, " %s of %s ", ms_view_count(self->picked.selected + 1).text,
                       ms_view_count(count).text);
    for (int32_t i = self->picked.top; i < count && room.height > 0; i++)
        draw_file(browser_entry(self, i), i == self->picked.selected,
                  picker_row(self, &room, i, act_point_at_file));
    line row = line_take(&room);
    if (listed->error)
        line_say(&row, BAD, "  This folder cannot be listed: %s.", strerror(listed->error));
    else if (count == 0)
        line_say(&row, FAINT, "  No name has this in it. Enter takes it as a path.");
}

static void draw_contents(const listing *inside, area room) {
    line row = line_take(&room);
    int32_t inputs = 0, folders = 0;
    for (int32_t i = 0; i < inside->count; i++) {
        const file_entry *each = &inside->entries[i];
        if (*each->name == '.')
            continue;
        inputs += each->class == FILE_INPUT;
        folders += each->class == FILE_FOLDER;
        line name = line_take(&room);
        line_say(&name, FAINT, "%s%s", each->name, each->is_folder ? "/" : "");
    }
    if (inside->error)
        line_say(&row, BAD, "It cannot be listed: %s.", strerror(inside->error));
    else
        line_say(&row, PLAIN, "%s%s to read, %s", inside->is_cut ? "over " : "",
                 ms_view_counted(inputs, "file").text, ms_view_counted(folders, "folder").text);
}

static const char *remark_on(const file_entry *file) {
    if (file->class == FILE_PIPE)
        return "A pipe can be read only once, so there is no glimpse of it.";
    if (file->class == FILE_UNUSABLE)
        return "This cannot be opened.";
    if (file->is_folder)
        return file->class == FILE_INPUT ? "Cell Ranger's counts: Enter opens them, → goes inside."
                                         : "";
    return file->size == 0                       ? "This file is empty."
           : ms_is_saved_exploration(file->name) ? "A saved exploration: Enter comes back to it."
                                                 : "";
}

static void draw_selected(const ui *self, area room) {
    const file_entry *file = browser_entry(self, self->picked.selected);
    if (!file)
        return;
    canvas_title(&room, "%s", file->name);
    room = (area){room.x + 2, room.y, room.width - 3, room.height};
    canvas_paragraph(&room, PLAIN, remark_on(file));
    const product *seen = self->glimpse.latest;
    if (!seen || seen->request.path != self->browser.glimpsed)
        return;
    if (file->is_folder && seen->request.task == files_list) {
        draw_contents(seen->data, room);
    } else if (file->size > 0 && seen->request.task == files_try &&
               !ms_is_saved_exploration(file->name)) {
        glimpse_draw_notes(seen->data, &room);
        glimpse_draw_head(seen, room);
    }
}

area browser_draw(ui *self, area room, line footer) {
    canvas_clear(room);
    line text = line_take(&room);
    if (*self->message)
        line_say_right(&text, self->message_tone, " %s ", self->message);
    else if (ui_has_unsaved_work(self) && line_room(&text) > canvas_width(prompt_text(self)) + 40)
        line_say_right(&text, WARNING, " unsaved work will be kept ");
    area caret = prompt_draw_line(self, text);
    if (!*prompt_text(self))
        line_say(&(line){caret.x, caret.y, text.end, GROUND_NONE}, FAINT,
                 "part of a name, or a path");
    area side = room;
    if (room.width >= LEAST_SIDE_BY_SIDE) {
        room.width = MS_MIN(room.width / 2, MOST_LIST);
        side.x += room.width + 1;
        side.width -= room.width + 1;
    } else {
        /* A short list leaves its room to the glimpse. */
        int most = room.height - room.height * 2 / 5;
        int needed = browser_listing(self) ? self->browser.count + SPARE_ROWS : most;
        room = area_take(&side, MS_MIN(most, needed));
    }
    draw_files(self, room);
    draw_selected(self, side);
    footer_draw_key(self, &footer, "↑ ↓", "choose", PRESS_DOWN);
    footer_draw_key(self, &footer, "Enter", "open", PRESS_ENTER);
    footer_draw_key(self, &footer, "←", "up", PRESS_LEFT);
    footer_draw_key(self, &footer, "Tab", "complete", PRESS_TAB);
    footer_draw_key(self, &footer, "Esc", "close", PRESS_ESCAPE);
    return caret;
}
