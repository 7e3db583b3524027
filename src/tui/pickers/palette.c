/* The palette: a box in which words find a command, and Enter runs it. */
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/footer.h"
#include "tui/pickers/entries.h"
#include "tui/pickers/picker.h"

enum { MOST_WIDTH = 80, MOST_ROWS = 18, OTHER_ROWS = 6, KEY_WIDTH = 6, LEAST_TITLE = 24 };

/* A flag is turned over, and any other setting asks for its value. */
static void change_setting(ui *self, const entry *chosen) {
    char command[ENTRY_TEXT], typed[2 * ENTRY_TEXT], value[MS_VALUE_SIZE];
    const ms_setting *setting = chosen->setting;
    bool is_on = !setting->value && strcmp(setting_now(self, setting, value), "on") == 0;
    snprintf(typed, sizeof typed, "%s %s", entry_command(chosen, command), is_on ? "off" : "");
    if (chosen->value || !setting->value) {
        act_command(self, 0, typed);
    } else {
        act_command(self, 0, NULL);
        prompt_set_text(self, typed);
    }
}

static ACTION(run) {
    entry found[MOST_ENTRIES];
    char text[ENTRY_TEXT];
    int count = entries_search(self, prompt_text(self), found);
    if (count == 0)
        return;
    const entry *chosen = &found[MS_MIN(which, count - 1)];
    prompt_close(self);
    if (obstacle_stops(self, entry_obstacle(self, chosen, text)))
        return;
    if (chosen->setting)
        change_setting(self, chosen);
    else
        keys_invoke(self, chosen->bound,
                    chosen->phrase ? chosen->phrase->which - chosen->bound->which : 0,
                    chosen->value);
}

static void choose(ui *self) {
    run(self, self->picked.selected, NULL);
}

static ACTION(dismiss) {
    prompt_close(self);
}

static ACTION(stay) {
    (void)self;
}

static void draw_entry(const ui *self, const entry *each, bool selected, line row) {
    char text[ENTRY_TEXT], reason[ENTRY_TEXT];
    bool blocked = entry_obstacle(self, each, reason);
    const char *key = entry_key(self, each, text);
    line keys = row;
    keys.x += LEAST_TITLE;
    tone dim = selected ? PLAIN : FAINT;
    line_say_right(&keys, blocked || (*key == ':' && key[1]) ? dim : KEY, "  %s", key);
    row.end = MS_MIN(keys.end, row.end - KEY_WIDTH - 1);
    line_say(&row, blocked ? dim : selected ? STRONG : PLAIN, "%s", entry_title(each, text));
    if (blocked && line_room(&row) > 10)
        line_say_right(&row, selected ? WARNING : FAINT, "not now");
    else if (!*prompt_text(self) && each->score > 0)
        line_say_right(&row, ACCENT, "next");
}

static void draw_detail(const ui *self, const entry *each, line row) {
    char text[ENTRY_TEXT], value[MS_VALUE_SIZE];
    const char *reason = entry_obstacle(self, each, text);
    if (reason) {
        line_say(&row, WARNING, "%s", reason);
    } else if (each->setting) {
        const char *now = setting_now(self, each->setting, value);
        line_say(&row, PLAIN, "%s is %s", each->setting->name, *now ? now : "not set");
        line_say(&row, FAINT, ": %s", each->setting->help);
    } else {
        if (entry_command(each, text))
            line_say(&row, PLAIN, ":%s  ", text);
        line_say(&row, FAINT, "%s",
                 each->phrase && each->phrase->words ? each->phrase->words : each->bound->help);
    }
}

/* A row of the box. Returns what is between its sides. */
static line draw_rule(area *from, const wchar_t glyphs[3]) {
    line row = line_take(from), all = row;
    line_repeat(&all, theme_pen(RULE), glyphs[0], 1);
    line_repeat(&all, theme_pen(RULE), glyphs[1], from->width - 2);
    line_repeat(&all, theme_pen(RULE), glyphs[2], 1);
    return (line){row.x + 2, row.y, row.end - 2, GROUND_NONE};
}

static area draw(ui *self, area room, line footer) {
    entry found[MOST_ENTRIES];
    int count = entries_search(self, prompt_text(self), found);
    int width = MS_MIN(room.width, MOST_WIDTH), top = width < room.width ? room.height / 10 : 0;
    int rows = MS_MIN(MS_MAX(count, 1), MS_MIN(room.height - top - OTHER_ROWS - 1, MOST_ROWS));
    area box = {(room.width - width) / 2, room.y + top, width, rows + OTHER_ROWS};
    picker_settle(self, count, rows);
    ui_hotspot(self, room, dismiss, 0);
    ui_hotspot(self, box, stay, 0);
    canvas_clear(box);

    line title = draw_rule(&box, L"╭─╮");
    line_say(&title, STRONG, " menu ");
    if (count > rows)
        line_say_right(&title, FAINT, " %d of %d ", self->picked.selected + 1, count);
    line text = draw_rule(&box, L"│ │");
    text.x--;
    area caret = prompt_draw_line(self, text);
    if (!*prompt_text(self))
        line_say(&(line){caret.x, caret.y, text.end, GROUND_NONE}, FAINT,
                 "what do you want to do? save, p value, umap, undo…");
    draw_rule(&box, L"├─┤");
    area listed = {box.x + 1, box.y, box.width - 2, rows};
    for (int i = 0; i < rows; i++)
        draw_rule(&box, L"│ │");
    for (int i = self->picked.top; i < count && listed.height > 0; i++)
        draw_entry(self, &found[i], i == self->picked.selected, picker_row(self, &listed, i, run));
    draw_rule(&box, L"├─┤");
    line detail = draw_rule(&box, L"│ │");
    draw_rule(&box, L"╰─╯");
    if (count > 0) {
        draw_detail(self, &found[self->picked.selected], detail);
    } else {
        line row = line_take(&listed);
        line_say(&row, PLAIN, "  No command has these words.");
        line_say(&detail, FAINT, "For a node, a gene or a class, press Esc and then /.");
    }
    footer_draw_key(self, &footer, "↑ ↓", "choose", PRESS_DOWN);
    footer_draw_key(self, &footer, "Enter", "do it", PRESS_ENTER);
    footer_draw_key(self, &footer, "Esc", "close", PRESS_ESCAPE);
    return caret;
}

ACTION(act_palette) {
    static const picker palette = {NULL, choose, draw};
    prompt_open(self, (prompt_request){"› ", .accept = act_palette, .picker = &palette});
}
