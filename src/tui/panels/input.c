/* How the input was read, and the question that an ambiguous one asks. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/import.h"
#include "tui/panels/panel.h"

static area inset(area room) {
    return (area){room.x + 1, room.y, room.width - 2, room.height};
}

static void draw_options(const ms_settings *settings, area room) {
    char text[MESSAGE_SIZE] = "", buffer[MS_VALUE_SIZE];
    size_t length = 0;
    const ms_setting *setting;
    const char *value;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        for (int j = 0; length < sizeof text &&
                        (value = ms_settings_given(settings, setting->name, j, buffer));
             j++)
            length += (size_t)snprintf(text + length, sizeof text - length, "--%s=%s ",
                                       setting->name, value);
    canvas_title(&room, "options");
    room = inset(room);
    canvas_paragraph(&room, PLAIN, text);
    canvas_paragraph(&room, FAINT,
                     ":NAME VALUE sets an option, and :unset NAME takes it back. F changes the "
                     "roles of columns.");
}

static void draw_input(ui *self, area room) {
    const ms_workspace *workspace = self->now->workspace;
    const ms_graph_info *graph = ms_graph_describe(workspace->graph);
    canvas_title(&room, "%s",
                 ms_settings_file(self->now->workspace->settings)
                     ? ms_settings_file(self->now->workspace->settings)
                     : workspace->title);
    area text = inset(room);
    if (workspace->credit)
        canvas_paragraph(&text, FAINT, workspace->credit);
    char notes[MESSAGE_SIZE];
    canvas_paragraph(&text, PLAIN, ms_reword(workspace->notes, ":", notes, sizeof notes));
    line_take(&text);
    area_take(&room, text.y - room.y);
    line row = line_take(&room);
    draw_fact(&row, "format", ms_dataset_format(workspace->dataset));
    draw_fact(&row, "stored", graph->dense ? "dense" : "sparse");
    row = line_take(&room);
    draw_fact(&row, "total weight", ms_view_brief(graph->total_weight, 10).text);
    draw_fact(&row, "isolated", ms_view_count(graph->isolated).text);
    line_take(&room);
    draw_options(self->now->workspace->settings, room);
}

const panel panel_input = {48, IN_TEXT, .draw = draw_input};

/* A choice that comes without the value that it needs is of a file, and asks for one. */
static bool needs_file(const ms_choice *choice) {
    const ms_setting *setting = ms_setting_named(choice->option);
    return setting && setting->value && !*choice->value;
}

ACTION(act_answer) {
    if (which >= self->ambiguity.choice_count)
        return;
    const ms_choice *choice = &self->ambiguity.choices[which];
    if (needs_file(choice) && !argument) {
        prompt_open(self, (prompt_request){"It is now at: ", NULL, complete_file, act_answer,
                                           .which = which});
        return;
    }
    order given = {ORDER_ANSWER,
                   .text = argument ? path_of(self, argument)
                                    : ui_keep(self, *choice->value ? choice->value : "on"),
                   .setting = ms_setting_named(choice->option), .doing = "loading"};
    if (!given.text)
        return;
    if (given.setting)
        ui_order(self, given);
    panel_open(self, &panel_overview);
}

static void choose(ui *self) {
    act_answer(self, MS_MIN(self->list.selected, self->ambiguity.choice_count - 1), NULL);
}

/* The rows under the question are read as the selected answer would have them. */
static void move(ui *self, int down, int right) {
    move_selection(self, down, right);
    self->list.selected = MS_MIN(self->list.selected, self->ambiguity.choice_count - 1);
    import_try_answer(self, &self->ambiguity.choices[self->list.selected]);
}

static void draw_question(ui *self, area room) {
    const ms_error *asked = &self->ambiguity;
    const char *slash = strrchr(asked->file, '/');
    const char *name = slash ? slash + 1 : asked->file;
    bool of_input = ms_is_saved_exploration(name);
    line title =
        canvas_title(&room, of_input ? "Which is the input of %s?" : "How should %s be read?",
                     *name ? name : "this");
    room = inset(room);
    line_take(&room);
    char cause[sizeof asked->cause];
    ms_reword(asked->cause, ":", cause, sizeof cause);
    /* The choices take the place of the cures that end it. */
    if (of_input && strrchr(cause, ';')) {
        *strrchr(cause, ';') = '\0';
        *cause = (char)toupper((unsigned char)*cause);
    }
    if (asked->line > 0)
        line_say(&title, FAINT, " line %s ", ms_view_count(asked->line).text);
    canvas_paragraph(&room, PLAIN, cause);
    line_take(&room);

    for (int i = 0; i < asked->choice_count; i++) {
        ui_hotspot(self, (area){room.x, room.y, room.width, room.height > 0}, act_answer, i);
        line row = line_take(&room);
        if (i == self->list.selected)
            line_ground(&row, GROUND_SELECTED);
        line_say(&row, KEY, " %d  ", i + 1);
        if (of_input)
            line_say(&row, PLAIN,
                     needs_file(&asked->choices[i]) ? "Point to the file"
                                                    : "Use it anyway, if its nodes are the same");
        else
            line_say(&row, PLAIN, "--%s %s", asked->choices[i].option, asked->choices[i].value);
    }
    line_take(&room);
    import_draw_rows(self, &title, room);
}

const panel panel_question = {
    0, IN_QUESTION, true, .draw = draw_question, .ask = import_ask, .move = move, .choose = choose};
