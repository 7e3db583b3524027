/* The ":" prompt, which takes the commands of the table of keys and the options of the table of
 * settings alike: NAME [VALUE], "set NAME VALUE" or "unset NAME". */
#include <stdio.h>
#include <string.h>

#include "tui/actions.h"
#include "tui/import.h"
#include "tui/keys.h"
#include "tui/panels/panel.h"

typedef struct command {
    bool unset;
    size_t name_start, name_length, value_start;
    bool has_value;
    /* What the name stands for, in full or by a beginning that nothing else has. */
    const binding *bound;
    const ms_setting *setting;
} command;

/* The commands and then the settings; false past the last. A row may have no name. */
static bool name_at(int index, const char **name, command *found) {
    int bindings = 0;
    while (keys_at(bindings))
        bindings++;
    found->bound = keys_at(index);
    found->setting = found->bound ? NULL : ms_setting_at(index - bindings);
    if (found->bound)
        *name = found->unset ? NULL : found->bound->command;
    else if (found->setting)
        *name =
            ms_setting_applies(found->setting, MS_COMMAND_EXPLORE) ? found->setting->name : NULL;
    return found->bound || found->setting;
}

static void resolve(const char *typed, command *parsed) {
    command each = *parsed, only = *parsed;
    const char *name;
    int matches = 0;
    for (int i = 0; name_at(i, &name, &each); i++) {
        if (!name || strncmp(name, typed, parsed->name_length) != 0)
            continue;
        only = each;
        matches++;
        if (name[parsed->name_length] == '\0') {
            matches = 1;
            break;
        }
    }
    if (matches == 1)
        *parsed = only;
}

static bool is_among(const char *(*choice)(int), const char *value) {
    const char *word;
    size_t length = strcspn(value, " ");
    for (int i = 0; choice && (word = choice(i)); i++)
        if (length > 0 && strlen(word) == length && strncmp(word, value, length) == 0)
            return true;
    return false;
}

/* `scale`, `clusters` and `strip` are each both a command and an option. The option gets the name
 * after "set", or with a value that is the option's alone. */
static void settle_shared_name(command *parsed, bool after_set, const char *value) {
    const ms_setting *setting = parsed->bound ? ms_setting_named(parsed->bound->command) : NULL;
    if (!setting || !ms_setting_applies(setting, MS_COMMAND_EXPLORE))
        return;
    bool its_own = setting->choice
                       ? is_among(setting->choice, value) && !is_among(parsed->bound->choice, value)
                       : *value != '\0' && !parsed->bound->complete;
    if (after_set || its_own) {
        parsed->bound = NULL;
        parsed->setting = setting;
    }
}

static command parse(const char *text) {
    command parsed = {0};
    const char *next = text + strspn(text, " ");
    parsed.unset = strncmp(next, "unset ", 6) == 0;
    bool after_set = strncmp(next, "set ", 4) == 0;
    if (parsed.unset || after_set)
        next = strchr(next, ' ');
    next += strspn(next, " -");
    parsed.name_start = (size_t)(next - text);
    parsed.name_length = strcspn(next, " =");
    resolve(next, &parsed);
    next += parsed.name_length;
    parsed.has_value = *next != '\0';
    parsed.value_start = (size_t)(next + strspn(next, " =") - text);
    settle_shared_name(&parsed, after_set, text + parsed.value_start);
    return parsed;
}

static void offer_names(const char *typed, command parsed, offers *found) {
    const char *name;
    found->start = parsed.name_start;
    for (int i = 0; name_at(i, &name, &parsed); i++)
        if (name && strncmp(name, typed, parsed.name_length) == 0) {
            char word[64];
            snprintf(word, sizeof word, "%s ", name);
            offers_add(found, word);
        }
}

static bool takes_file(const ms_setting *setting) {
    return setting->kind == MS_SETTING_INPUT || setting->kind == MS_SETTING_INPUTS;
}

const char *setting_now(const ui *self, const ms_setting *setting, char buffer[MS_VALUE_SIZE]) {
    return self->now ? ms_settings_get(self->now->workspace->settings, setting->name, buffer) : "";
}

static void complete_command(const ui *self, const char *text, bool asked, offers *found) {
    command parsed = parse(text);
    if (!parsed.has_value) {
        offer_names(text + parsed.name_start, parsed, found);
        return;
    }
    const char *value = text + parsed.value_start, *word;
    const char *(*choice)(int) = parsed.bound     ? parsed.bound->choice
                                 : parsed.setting ? parsed.setting->choice
                                                  : NULL;
    found->start = parsed.value_start;
    for (int i = 0; choice && (word = choice(i)); i++)
        if (*word && strncmp(word, value, strlen(value)) == 0)
            offers_add(found, word);
    if (parsed.bound && parsed.bound->complete && (self->now || parsed.bound->anytime))
        parsed.bound->complete(self, value, asked, found);
    if (parsed.setting && takes_file(parsed.setting))
        complete_file(self, value, asked, found);
    if (parsed.setting == ms_setting_named("reference") && self->now)
        complete_annotation(self, value, asked, found);
    char buffer[MS_VALUE_SIZE];
    const char *now = parsed.setting ? setting_now(self, parsed.setting, buffer) : "";
    if (parsed.setting)
        snprintf(found->hint, sizeof found->hint, "%s: %s%s%.100s",
                 parsed.setting->value ? parsed.setting->value : "on or off", parsed.setting->help,
                 *now ? "; now " : "", now);
    else if (parsed.bound && !*found->hint)
        snprintf(found->hint, sizeof found->hint, "%s", parsed.bound->help);
}

static void set(ui *self, command parsed, const char *value) {
    const ms_setting *setting = parsed.setting;
    if (!value && setting->value && !parsed.unset) {
        char buffer[MS_VALUE_SIZE];
        const char *now = setting_now(self, setting, buffer);
        ui_say(self, PLAIN, "%s is %s: %s.", setting->name, *now ? now : "not set", setting->help);
        return;
    }
    if (value && takes_file(setting) && !(value = path_of(self, value)))
        return;
    bool opens = strcmp(setting->name, "example") == 0;
    if (self->panel == &panel_import && !opens) {
        import_set(self, setting->name, !parsed.unset, value);
        return;
    }
    int before = (int)self->pace;
    if (setting->stale & (MS_STALE_LOAD | MS_STALE_LABELS))
        ui_pause(self);
    if (opens && !parsed.unset)
        ui_order(self,
                 (order){ORDER_OPEN_EXAMPLE, .text = value, .doing = "loading", .pace = before});
    else
        ui_order(self, (order){parsed.unset ? ORDER_UNSET : ORDER_SET, .text = value,
                               .setting = setting, .doing = "applying", .pace = before});
}

ACTION(act_command) {
    if (!argument) {
        prompt_open(self, (prompt_request){":", NULL, complete_command, .accept = act_command});
        return;
    }
    command parsed = parse(argument);
    char trimmed[PROMPT_SIZE];
    int length = snprintf(trimmed, sizeof trimmed, "%s", argument + parsed.value_start);
    while (length > 0 && trimmed[length - 1] == ' ')
        trimmed[--length] = '\0';
    const char *value = length > 0 ? ui_keep(self, trimmed) : NULL;
    if (parsed.name_length == 0 || (length > 0 && !value))
        return;
    if (parsed.bound)
        keys_invoke(self, parsed.bound, 0, value);
    else if (parsed.setting)
        set(self, parsed, value);
    else
        ui_say(self, BAD, "'%.*s' names no one command or option: Tab lists them",
               (int)parsed.name_length, argument + parsed.name_start);
}
