#include "tui/footer.h"

#include <stdio.h>
#include <string.h>

#include "tui/descriptions.h"
#include "tui/panels/panel.h"
#include "tui/studies.h"

enum { MOST_STEPS = 12, MOST_HINTS = 64, LABEL_SIZE = 32, LEAST_WIDE = 100 };

/* A binding by its command, or by its label if it has none, and its word at that moment. */
typedef struct next_step {
    const char *name, *word;
} next_step;

typedef struct advice {
    bool (*holds)(const ui *self);
    next_step steps[MOST_STEPS];
} advice;

static bool is_empty(const ui *self) {
    return !self->now;
}

static bool is_racing(const ui *self) {
    return self->pace == FULL_SPEED;
}

static bool is_watched(const ui *self) {
    return self->pace == PACED;
}

static bool is_edited(const ui *self) {
    return self->now->shows_unsaved;
}

static bool has_cursor(const ui *self) {
    return self->camera.node >= 0;
}

static bool is_midway(const ui *self) {
    return self->now->following && !self->now->step.done;
}

static bool is_unclustered(const ui *self) {
    return self->now->shown->clusters < 2 && !self->now->step.done;
}

static bool can_be_described(const ui *self) {
    return descriptions_have_material(self->now->workspace);
}

/* The first that holds is taken, where no panel has keys of its own to offer. */
/* clang-format off */
static const advice advices[] = {
    {ui_is_opening, {{"finish", "cluster once it is open"}, {"Esc", "cancel"}}},
    {is_empty, {{"open", "open a file"}, {":", "command"}}},
    {is_racing, {{"run", "pause"}, {"traces", "charts"}, {"clusters", "clusters"},
                 {"find", "find"}}},
    {is_watched, {{"run", "pause"}, {"finish", "finish"}, {"[ ]", "speed"}, {"traces", "charts"}}},
    {is_edited, {{"undo", "undo"}, {"move", "move"}, {"pin-node", "pin"}, {"finish", "run on"},
                 {"export", "export"}, {"merge", "merge"}, {"split", "split"}, {"rename", "name"}}},
    {is_unclustered, {{"finish", "cluster"}, {"run", "watch"}, {"1-5", "method"}, {"find", "find"},
                      {"step", "step"}, {"auto", "choose the resolution"}, {"info", "notes"},
                      {"open", "open"}}},
    {has_cursor, {{"describe", "describe"}, {"move", "move"}, {"pin-node", "pin"}, {"+ -", "zoom"},
                  {"rename", "name"}, {"merge", "merge"}, {"split", "split"}, {"enter", "inside"}}},
    {is_midway, {{"run", "run"}, {"finish", "finish"}, {"step", "step"}, {"back", "back"},
                 {"1-5", "method"}, {"best", "best"}, {"traces", "charts"}}},
    {can_be_described, {{"describe", "describe"}, {"map", "map"}, {"export", "export"},
                        {"figure", "figure"}, {"strip", "strip"}, {"suggest", "name all"},
                        {"significance", "significance"}, {"sweep", "sweep"}}},
    {NULL, {{"significance", "significance"}, {"why", "why"}, {"export", "export"},
            {"figure", "figure"}, {"map", "map"}, {"clusters", "clusters"}, {"sweep", "sweep"},
            {"consensus", "consensus"}}},
};
/* clang-format on */

typedef struct hint {
    const binding *bound;
    const char *word;
} hint;

typedef struct hints {
    hint at[MOST_HINTS];
    int count;
} hints;

static void add(hints *self, const binding *bound, const char *word) {
    for (int i = 0; i < self->count; i++)
        if (self->at[i].bound == bound)
            return;
    if (bound && self->count < MOST_HINTS)
        self->at[self->count++] = (hint){bound, word};
}

static const char *word_of(const ui *self, const binding *bound) {
    if (bound->keys[0] == ' ' && self->pace != PAUSED)
        return "pause";
    bool studying = studies_pursue(self, self->panel->study);
    return bound->keys[0] == PRESS_ESCAPE && studying ? "stop" : bound->hint;
}

/* `last` picks the ways out, which stand on the right. */
static void add_hinted(const ui *self, bool last, hints *listed) {
    const binding *bound;
    bool is_last = false;
    for (int i = 0; (bound = keys_at(i)); i++) {
        is_last = bound->group ? strcmp(bound->group, KEYS_LAST_GROUP) == 0 : is_last;
        if (is_last == last && bound->hinted & keys_context(self))
            add(listed, bound, word_of(self, bound));
    }
}

/* The likeliest first. */
static hints list_steps(const ui *self) {
    hints listed = {0};
    if (ui_has_unsaved_work(self) && self->pace == PAUSED && self->panel != &panel_import &&
        self->panel != &panel_question && !ui_is_opening(self))
        add(&listed, keys_named("save"), "unsaved");
    if (self->now && self->now->depth > 0)
        add(&listed, keys_named("leave"), "out");
    const advice *taken = advices;
    while (taken->holds && !taken->holds(self))
        taken++;
    bool advises = self->panel == &panel_overview || (!self->now && !self->panel->anytime);
    if (advises)
        add(&listed, keys_named(taken->steps->name), taken->steps->word);
    add_hinted(self, false, &listed);
    for (int i = 1; advises && i < MOST_STEPS && taken->steps[i].name; i++)
        add(&listed, keys_named(taken->steps[i].name), taken->steps[i].word);
    return listed;
}

int footer_urgency(const ui *self, const binding *bound) {
    enum { MOST_URGED = 5 };
    hints listed = list_steps(self);
    for (int i = 0; i < MS_MIN(listed.count, MOST_URGED); i++)
        if (listed.at[i].bound == bound)
            return MOST_URGED - i;
    return 0;
}

static const char *label_of(const binding *bound, char text[LABEL_SIZE]) {
    snprintf(text, LABEL_SIZE, "%s%s", bound->label ? "" : ":",
             bound->label ? bound->label : bound->command);
    return text;
}

static int width_of(const char *label, const char *word) {
    return canvas_width(label) + canvas_width(word) + 3;
}

static void draw_key(ui *self, line *row, const char *label, const char *word, tone wanted,
                     hotspot spot) {
    if (width_of(label, word) > line_room(row) + 1)
        return;
    ui_hotspot(self, (area){row->x, row->y, width_of(label, word), 1}, spot.act, spot.which);
    line_say(row, KEY, " %s", label);
    line_say(row, wanted, " %s", word);
    row->x++;
}

static ACTION(press) {
    keys_dispatch(self, (input){.kind = INPUT_KEY, .key = which});
}

void footer_draw_key(ui *self, line *row, const char *label, const char *word, int key) {
    draw_key(self, row, label, word, FAINT, (hotspot){.act = press, .which = key});
}

static ACTION(invoke) {
    keys_invoke(self, keys_at(which), 0, NULL);
}

static void draw_hint(ui *self, line *row, hint shown, tone wanted) {
    char label[LABEL_SIZE];
    draw_key(self, row, label_of(shown.bound, label), shown.word, wanted,
             (hotspot){.act = invoke, .which = (int)(shown.bound - keys_at(0))});
}

void footer_draw(ui *self, line row) {
    char label[LABEL_SIZE];
    hints steps = list_steps(self), exits = {0};
    add_hinted(self, true, &exits);
    line right = {row.end + 1, row.y, row.end, GROUND_NONE};
    for (int i = 0; i < exits.count; i++)
        right.x -= width_of(label_of(exits.at[i].bound, label), exits.at[i].word);
    row.end = right.x - (row.end >= LEAST_WIDE ? 4 : 1);
    for (int i = 0; i < steps.count; i++) {
        bool saves = steps.at[i].bound == keys_named("save");
        bool leads = i == 0 && self->panel == &panel_overview;
        draw_hint(self, &row, steps.at[i], saves ? WARNING : leads ? STRONG : FAINT);
    }
    for (int i = 0; i < exits.count; i++)
        draw_hint(self, &right, exits.at[i], FAINT);
}
