#include "tui/pickers/entries.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/footer.h"
#include "tui/import.h"
#include "tui/panels/panel.h"
#include "tui/pickers/words.h"

/* What a word counts for, by where it is found. A key is likelier to be meant than a setting. */
enum {
    IN_A_COMMAND = 10,
    IN_A_TITLE = 8,
    IN_THE_WORDS = 8,
    IN_A_SETTING = 7,
    IN_A_CHOICE = 7,
    IN_THE_HELP = 3,
    AS_THE_KEY = 1000
};
/* An entry that scores less than the best by this factor is only noise. */
enum { NOISE = 4 };

const char *entry_title(const entry *self, char text[ENTRY_TEXT]) {
    const char *help = self->bound ? self->bound->help : self->setting->help;
    /* The help of a panel's own key begins by saying where it works. */
    const char *where = self->bound && self->bound->only ? strstr(help, ": ") : NULL;
    if (self->value)
        snprintf(text, ENTRY_TEXT, "%s: %s",
                 self->bound ? self->bound->command : self->setting->name, self->value);
    else if (self->phrase)
        return self->phrase->title;
    else if (self->setting)
        snprintf(text, ENTRY_TEXT, "%s: %s", self->setting->name, help);
    else if (where && strncmp(help, "there", 5) == 0)
        snprintf(text, ENTRY_TEXT, "%s%s", self->group, where);
    else
        snprintf(text, ENTRY_TEXT, "%s", help);
    *text = (char)toupper((unsigned char)*text);
    return text;
}

const char *entry_command(const entry *self, char text[ENTRY_TEXT]) {
    const char *name = self->bound ? self->bound->command : self->setting->name;
    if (!name || self->key > 0)
        return NULL;
    snprintf(text, ENTRY_TEXT, "%s%s%s%s", self->setting && keys_named(name) ? "set " : "", name,
             self->value ? " " : "", self->value ? self->value : "");
    return text;
}

/* A panel may have taken the key for itself. */
static bool has_key(const ui *screen, const entry *self) {
    const binding *bound = self->bound;
    return bound && bound->label && !self->value &&
           (bound->only || !bound->command || keys_find(screen, bound->keys[0], NULL) == bound);
}

const char *entry_key(const ui *screen, const entry *self, char text[ENTRY_TEXT]) {
    char command[ENTRY_TEXT];
    if (!has_key(screen, self)) {
        snprintf(text, ENTRY_TEXT, ":%.100s", entry_command(self, command) ? command : "");
        return text;
    }
    int key = self->key < 0 ? 0 : self->bound->keys[self->key];
    if (key <= ' ' || key >= PRESS_BACKSPACE)
        return key == PRESS_HOME ? "Home" : key == PRESS_END ? "End" : self->bound->label;
    snprintf(text, ENTRY_TEXT, "%c", key);
    return text;
}

static bool is_of_closed_panel(const ui *screen, const binding *bound) {
    return bound->only && !(bound->only & keys_context(screen));
}

static bool opens_its_panel(const binding *opener, const binding *bound) {
    if (opener->act == act_panel || opener->act == act_study)
        return panel_at(opener->which)->context & bound->only;
    return opener->act == act_import && panel_import.context & bound->only;
}

static const char *needs_its_panel(const binding *bound, char text[ENTRY_TEXT]) {
    const binding *opener;
    for (int i = 0; (opener = keys_at(i)); i++)
        if (opens_its_panel(opener, bound)) {
            snprintf(text, ENTRY_TEXT, "This works in a panel that is not open: %s opens it.",
                     opener->label);
            return text;
        }
    return "This works in a panel that is not open.";
}

const char *entry_obstacle(const ui *screen, const entry *self, char text[ENTRY_TEXT]) {
    const binding *bound = self->bound;
    if (!bound)
        return screen->now ? obstacle_to_setting(screen, self->setting) : NULL;
    if (keys_obstacle(screen, bound) || !screen->now)
        return keys_obstacle(screen, bound);
    if (is_of_closed_panel(screen, bound))
        return needs_its_panel(bound, text);
    for (int i = 0; self->value && bound->act == act_matrix && bound->choice(i); i++)
        if (strcmp(bound->choice(i), self->value) == 0)
            return obstacle_to_matrix(screen, i);
    return self->phrase && self->phrase->obstacle ? self->phrase->obstacle(screen) : NULL;
}

typedef struct search {
    const ui *screen;
    const char *typed;
    query asked;
    entry *found;
    int count;
} search;

static relevance weigh(const query *asked, const entry *each) {
    const char *name = each->bound ? each->bound->command : each->setting->name;
    relevance found = {0};
    if (each->value) {
        words_weigh(asked, each->value, IN_A_CHOICE, &found);
        words_weigh(asked, phrase_words_of(name, each->value), IN_A_CHOICE, &found);
        /* The name alone would bring up all its choices, ahead of better things. */
        words_weigh(asked, name, words_count_found(&found) ? IN_A_CHOICE : IN_THE_HELP, &found);
    } else if (each->setting) {
        words_weigh(asked, name, IN_A_SETTING, &found);
        words_weigh(asked, phrase_words_of(name, NULL), IN_A_SETTING, &found);
        words_weigh(asked, each->setting->value, IN_THE_HELP, &found);
        words_weigh(asked, each->setting->help, IN_THE_HELP, &found);
    } else {
        words_weigh(asked, each->key > 0 ? NULL : name, IN_A_COMMAND, &found);
        words_weigh(asked, each->phrase ? each->phrase->title : each->bound->help, IN_A_TITLE,
                    &found);
        words_weigh(asked, each->phrase ? each->phrase->words : NULL, IN_THE_WORDS, &found);
        words_weigh(asked, each->bound->help, IN_THE_HELP, &found);
    }
    return found;
}

/* As in "resolution 2.5": the number, or NULL. */
static const char *number_typed_for(const ms_setting *setting, const char *typed) {
    bool is_number = setting->kind == MS_SETTING_COUNT || setting->kind == MS_SETTING_LARGE ||
                     setting->kind == MS_SETTING_NUMBER;
    size_t length = strcspn(typed, " =");
    const char *value = typed + length + strspn(typed + length, " =");
    return is_number && strncmp(setting->name, typed, length) == 0 && length > 0 && *value &&
                   strspn(value, "0123456789.e-") == strlen(value) && !isalpha(*value)
               ? value
               : NULL;
}

static void keep(search *self, entry each) {
    each.place = self->count;
    if (self->count < MOST_ENTRIES)
        self->found[self->count++] = each;
}

static void consider(search *self, entry each) {
    char text[ENTRY_TEXT];
    if (!*self->typed) {
        each.score = each.bound && each.key < 0 ? footer_urgency(self->screen, each.bound) : 0;
        if (!each.value)
            keep(self, each);
        return;
    }
    relevance found = weigh(&self->asked, &each);
    each.found = words_count_found(&found);
    each.score = words_score(&found);
    if (each.bound && is_of_closed_panel(self->screen, each.bound))
        each.score -= each.score / 3;
    /* A small letter is more likely the beginning of a word. */
    if (!islower((unsigned char)*self->typed) && has_key(self->screen, &each) &&
        strcmp(entry_key(self->screen, &each, text), self->typed) == 0) {
        each.found = self->asked.count;
        each.score = AS_THE_KEY;
    }
    if (each.found > 0 || each.score == AS_THE_KEY)
        keep(self, each);
}

static void consider_binding(search *self, const binding *bound, const char *group) {
    entry each = {.bound = bound, .key = -1, .group = group};
    int keys[MOST_KEYS], count = 0;
    for (int key = 0; key < MOST_KEYS && (key == 0 || bound->keys[key]); key++)
        if (phrase_of(bound->act, bound->which + key))
            keys[count++] = key;
    for (int i = 0; i < count; i++) {
        each.phrase = phrase_of(bound->act, bound->which + keys[i]);
        each.key = count > 1 ? keys[i] : -1;
        consider(self, each);
    }
    if (count == 0)
        consider(self, each);
    for (int i = 0; bound->choice && (each.value = bound->choice(i)); i++)
        consider(self, each);
}

static void consider_setting(search *self, const ms_setting *setting) {
    entry each = {.setting = setting, .key = -1};
    consider(self, each);
    for (int i = 0; (each.value = ms_setting_choice(setting, i)); i++)
        consider(self, each);
    each.value = number_typed_for(setting, self->typed);
    each.found = self->asked.count;
    each.score = AS_THE_KEY;
    if (each.value)
        keep(self, each);
}

static int compare_entries(const void *first, const void *second) {
    const entry *left = first, *right = second;
    if (left->found != right->found)
        return right->found - left->found;
    return left->score != right->score ? right->score - left->score : left->place - right->place;
}

static bool is_noise(const entry *each, const entry *best) {
    return each->found < best->found ||
           (best->score < AS_THE_KEY && each->score * NOISE < best->score);
}

int entries_search(const ui *self, const char *typed, entry found[MOST_ENTRIES]) {
    typed += strspn(typed, " ");
    search all = {self, typed, words_parse(typed), found, 0};
    const binding *bound;
    const ms_setting *setting;
    const char *group = NULL;
    for (int i = 0; (bound = keys_at(i)); i++) {
        group = bound->group ? bound->group : group;
        if (bound->help && bound->act != act_palette)
            consider_binding(&all, bound, group);
    }
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if (ms_setting_applies(setting, MS_COMMAND_EXPLORE))
            consider_setting(&all, setting);
    qsort(found, (size_t)all.count, sizeof *found, compare_entries);
    while (*typed && all.count > 1 && is_noise(&found[all.count - 1], found))
        all.count--;
    return all.count;
}
