/* Settings, and the passage of their values from and to text. */
#include "analysis/settings.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "dataset/number.h"

enum { DEFAULT_SHUFFLES = 10000 };

static ms_settings defaults_of(ms_command command) {
    ms_settings settings = {
        .command = command,
        .load = ms_load_defaults(),
        .objective = ms_objective_defaults(),
        .optimizer = ms_optimizer_defaults(),
        .shuffles = DEFAULT_SHUFFLES,
    };
    settings.automatic[ms_setting_named("coupling") - ms_setting_at(0)] = true;
    settings.load.points_only = command == MS_COMMAND_SILHOUETTE;
    if (command == MS_COMMAND_SIGNIFICANCE || command == MS_COMMAND_CONSENSUS ||
        command == MS_COMMAND_SWEEP)
        settings.optimizer = ms_subject_defaults(NULL).optimizer;
    return settings;
}

static ptrdiff_t position(const ms_setting *setting) {
    return setting - ms_setting_at(0);
}

/* A field of any kind. Enumerations are stored as `count`. */
typedef union value {
    bool flag;
    int32_t count;
    int64_t large;
    double number;
    const char *text;
    ms_texts texts;
} value;

_Static_assert(sizeof(ms_metric) == sizeof(int32_t), "enumerations have the size of a count");

/* It has a list of its own, and takes the word "random" too. */
static bool is_init(const ms_setting *setting) {
    return setting->offset == offsetof(ms_settings, initial);
}

static bool holds_list(const ms_setting *setting) {
    return setting->kind == MS_SETTING_TEXTS ||
           (setting->kind == MS_SETTING_INPUTS && !is_init(setting));
}

static size_t field_size(const ms_setting *setting) {
    switch (setting->kind) {
    case MS_SETTING_FLAG:
    case MS_SETTING_NO_FLAG:
        return sizeof(bool);
    case MS_SETTING_CHOICE:
    case MS_SETTING_COUNT:
        return sizeof(int32_t);
    case MS_SETTING_LARGE:
    case MS_SETTING_NUMBER:
        return sizeof(int64_t);
    default:
        return holds_list(setting) ? sizeof(ms_texts) : sizeof(const char *);
    }
}

static value fetch(const ms_settings *settings, const ms_setting *setting) {
    value held = {.texts = {0}};
    memcpy(&held, (const char *)settings + setting->offset, field_size(setting));
    return held;
}

static void store(ms_settings *settings, const ms_setting *setting, value held, bool given) {
    enum { SIGNED, GOMEZ, ABS, DROP };
    memcpy((char *)settings + setting->offset, &held, field_size(setting));
    settings->given[position(setting)] = given;
    settings->automatic[position(setting)] = false;

    settings->load.construction.metric = settings->silhouette.metric;
    settings->load.construction.exact = settings->silhouette.exact;
    settings->load.nodes_are_columns = settings->axis == 1;
    settings->load.transform.negative = settings->negative == ABS    ? MS_NEGATIVE_ABS
                                        : settings->negative == DROP ? MS_NEGATIVE_DROP
                                                                     : MS_NEGATIVE_KEEP;
    settings->objective.signs =
        settings->negative == GOMEZ ? MS_SIGNS_GOMEZ : MS_SIGNS_RUBINOV_SPORNS;
}

static ms_status parse_flag(const ms_setting *setting, const char *text, value *parsed,
                            ms_context *context) {
    bool on = !text || strcmp(text, "on") == 0;
    if (!on && strcmp(text, "off") != 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` is on or off, not '%s'", setting->name,
                       text);
    parsed->flag = on == (setting->kind == MS_SETTING_FLAG);
    return MS_OK;
}

static ms_status parse_choice(const ms_setting *setting, const char *text, value *parsed,
                              ms_context *context) {
    const char *name = NULL;
    for (int i = 0; (name = setting->choice(i)); i++)
        if (strcmp(name, text) == 0) {
            *parsed =
                setting->kind == MS_SETTING_WORD ? (value){.text = name} : (value){.count = i};
            return MS_OK;
        }
    char choices[MS_CHOICES_SIZE];
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` takes one of %s; not '%s'", setting->name,
                   ms_setting_choices(setting, choices), text);
}

static ms_status parse_number(const ms_setting *setting, const char *text, value *parsed,
                              ms_context *context) {
    /* Not strtod, which follows the locale of a program that has set one. */
    enum { LONGEST = 64 };
    char padded[LONGEST + MS_PADDING] = "";
    size_t length = (size_t)snprintf(padded, LONGEST, "%s", text);
    double number = NAN;
    bool is_number = length < LONGEST && ms_parse_real(padded, length, '.', &number);
    bool whole = setting->kind != MS_SETTING_NUMBER;
    bool enough = setting->above ? number > setting->least : number >= setting->least;
    if (!is_number || !isfinite(number) || !enough || (whole && number != floor(number)))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` takes a %snumber %s %g%s, not '%s'",
                       setting->name, whole ? "whole " : "",
                       setting->above ? "above" : "of at least", setting->least,
                       setting->takes_auto ? " or auto" : "", text);
    if (number > setting->most)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` takes at most %.0f, not '%s'",
                       setting->name, setting->most, text);
    if (setting->kind == MS_SETTING_COUNT)
        parsed->count = (int32_t)number;
    else
        *parsed = whole ? (value){.large = (int64_t)number} : (value){.number = number};
    return MS_OK;
}

/* Replaces a string, which may be NULL, with a copy that the settings own. */
static bool own(ms_settings *settings, const char **text) {
    return !*text || (*text = ms_pool_text(ms_shared_pool(settings), *text));
}

static ms_status append(ms_settings *settings, ms_paths *paths, const char *path,
                        ms_context *context) {
    if (!own(settings, &path) || !MS_RESERVE(paths->at, paths->capacity, paths->count + 1))
        return MS_FAIL_MEMORY(context);
    paths->at[paths->count++] = path;
    return MS_OK;
}

/* Replaces a list with a copy that the settings own, followed by `more` unless that is NULL. */
static bool own_list(ms_settings *settings, ms_texts *list, const char *more) {
    int64_t count = list->count + (more != NULL);
    const char **texts = count ? MS_TAKE(ms_shared_pool(settings), texts, count) : NULL;
    for (int64_t i = 0; texts && i < count; i++) {
        texts[i] = i < list->count ? list->texts[i] : more;
        /* A list that grows owns its earlier texts already. */
        if ((!more || i == list->count) && !own(settings, &texts[i]))
            return false;
    }
    if (texts)
        *list = (ms_texts){texts, count};
    return texts || !count;
}

static ms_status add_text(ms_settings *settings, const ms_setting *setting, const char *text,
                          ms_context *context) {
    enum { MOST_TEXTS = 1024 };
    value held = fetch(settings, setting);
    if (held.texts.count == MOST_TEXTS)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` takes at most %d values", setting->name,
                       MOST_TEXTS);
    if (!own_list(settings, &held.texts, text))
        return MS_FAIL_MEMORY(context);
    store(settings, setting, held, true);
    return MS_OK;
}

static bool holds_text(const ms_setting *setting) {
    return setting->kind == MS_SETTING_TEXT || setting->kind == MS_SETTING_INPUT ||
           setting->kind == MS_SETTING_OUTPUT;
}

static ms_status add_start(ms_settings *settings, const ms_setting *setting, const char *text,
                           ms_context *context) {
    enum { MOST_STARTS = 1024 };
    if (strcmp(text, "random") == 0)
        settings->optimizer.random_start = true;
    else if (settings->initial.count < MOST_STARTS)
        MS_TRY(append(settings, &settings->initial, text, context));
    else
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` takes at most %d files", setting->name,
                       MOST_STARTS);
    settings->given[position(setting)] = true;
    return MS_OK;
}

ms_status ms_settings_set(ms_settings *settings, const char *name, const char *text,
                          ms_context *context) {
    const ms_setting *setting = ms_setting_named(name);
    if (!setting)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no setting '%s'", name);
    if (!ms_setting_applies(setting, settings->command))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` does not apply to %s", name,
                       ms_command_at((int)settings->command)->name);
    if (setting->value && (!text || !*text))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "`%s` needs %s", name, setting->value);
    value parsed = {.text = text};
    if (is_init(setting))
        return add_start(settings, setting, text, context);
    if (holds_list(setting))
        return add_text(settings, setting, text, context);
    if (setting->takes_auto && strcmp(text, "auto") == 0) {
        ms_settings_unset(settings, name);
        settings->given[position(setting)] = settings->automatic[position(setting)] = true;
        return MS_OK;
    }
    if (!setting->value)
        MS_TRY(parse_flag(setting, text, &parsed, context));
    else if (setting->choice)
        MS_TRY(parse_choice(setting, text, &parsed, context));
    else if (!holds_text(setting))
        MS_TRY(parse_number(setting, text, &parsed, context));
    else if (!own(settings, &parsed.text))
        return MS_FAIL_MEMORY(context);
    store(settings, setting, parsed, true);
    return MS_OK;
}

ms_status ms_settings_set_number(ms_settings *settings, const char *name, double number,
                                 ms_context *context) {
    char text[MS_VALUE_SIZE];
    text[ms_format_real(number, text)] = '\0';
    return ms_settings_set(settings, name, text, context);
}

void ms_settings_unset(ms_settings *settings, const char *name) {
    const ms_setting *setting = ms_setting_named(name);
    if (!setting)
        return;
    if (is_init(setting)) {
        settings->initial.count = 0;
        settings->optimizer.random_start = settings->given[position(setting)] = false;
        return;
    }
    ms_settings defaults = defaults_of(settings->command);
    store(settings, setting, fetch(&defaults, setting), false);
    settings->automatic[position(setting)] = defaults.automatic[position(setting)];
}

bool ms_settings_has(const ms_settings *settings, const char *name) {
    const ms_setting *setting = ms_setting_named(name);
    return setting && settings->given[position(setting)];
}

bool ms_settings_is_auto(const ms_settings *settings, const char *name) {
    return settings->automatic[position(ms_setting_named(name))];
}

static const char *start_at(const ms_settings *settings, size_t index) {
    if (index < settings->initial.count)
        return settings->initial.at[index];
    return index == settings->initial.count && settings->optimizer.random_start ? "random" : NULL;
}

const char *ms_settings_get(const ms_settings *settings, const char *name,
                            char buffer[MS_VALUE_SIZE]) {
    const ms_setting *setting = ms_setting_named(name);
    if (!setting)
        return "";
    if (settings->automatic[position(setting)])
        return "auto";
    value held = fetch(settings, setting);
    switch (setting->kind) {
    case MS_SETTING_FLAG:
    case MS_SETTING_NO_FLAG:
        return held.flag == (setting->kind == MS_SETTING_FLAG) ? "on" : "off";
    case MS_SETTING_CHOICE:
        return setting->choice(held.count);
    case MS_SETTING_COUNT:
    case MS_SETTING_LARGE: {
        int64_t whole = setting->kind == MS_SETTING_COUNT ? held.count : held.large;
        snprintf(buffer, MS_VALUE_SIZE, "%" PRId64, whole);
        return (double)whole < setting->least ? "" : buffer;
    }
    case MS_SETTING_NUMBER:
        buffer[ms_format_real(held.number, buffer)] = '\0';
        return setting->above && held.number <= setting->least ? "" : buffer;
    case MS_SETTING_TEXTS:
    case MS_SETTING_INPUTS:
        if (is_init(setting))
            return start_at(settings, 0) ? start_at(settings, 0) : "";
        return held.texts.count ? held.texts.texts[0] : "";
    default:
        return held.text ? held.text : "";
    }
}

const char *ms_settings_given(const ms_settings *settings, const char *name, int index,
                              char buffer[MS_VALUE_SIZE]) {
    if (!ms_settings_has(settings, name))
        return NULL;
    const ms_setting *setting = ms_setting_named(name);
    if (holds_list(setting)) {
        ms_texts list = fetch(settings, setting).texts;
        return index < list.count ? list.texts[index] : NULL;
    }
    if (is_init(setting))
        return start_at(settings, (size_t)index);
    return index == 0 ? ms_settings_get(settings, name, buffer) : NULL;
}

ms_status ms_settings_add_operand(ms_settings *settings, const char *path, ms_context *context) {
    return append(settings, &settings->operands, path, context);
}

ms_status ms_settings_attach(ms_settings *settings, const ms_attachment *attachment,
                             ms_context *context) {
    ms_attachment kept = *attachment;
    if (!own(settings, &kept.name) ||
        !MS_RESERVE(settings->attachments, settings->attachment_capacity,
                    settings->attachment_count + 1))
        return MS_FAIL_MEMORY(context);
    size_t at = 0;
    while (at < settings->attachment_count &&
           strcmp(settings->attachments[at].name, kept.name) != 0)
        at++;
    ms_shared_hold(kept.owner);
    if (at == settings->attachment_count)
        settings->attachment_count++;
    else
        ms_shared_drop(settings->attachments[at].owner);
    settings->attachments[at] = kept;
    return MS_OK;
}

ms_attachment ms_settings_attachment(const ms_settings *settings, const char *name) {
    for (size_t i = settings->attachment_count; i-- > 0;)
        if (strcmp(settings->attachments[i].name, name) == 0)
            return settings->attachments[i];
    return (ms_attachment){.name = name};
}

static void release(void *object) {
    ms_settings *self = object;
    free(self->operands.at);
    free(self->initial.at);
    for (size_t i = 0; i < self->attachment_count; i++)
        ms_shared_drop(self->attachments[i].owner);
    free(self->attachments);
}

static ms_status fill(ms_settings *self, const ms_settings *from, const ms_paths *operands,
                      ms_context *context) {
    *self = *from;
    self->operands = self->initial = (ms_paths){0};
    self->attachments = NULL;
    self->attachment_count = self->attachment_capacity = 0;
    if (!own(self, &self->saved))
        return MS_FAIL_MEMORY(context);
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++) {
        void *field = (char *)self + setting->offset;
        if (holds_list(setting) ? !own_list(self, field, NULL)
                                : holds_text(setting) && !own(self, field))
            return MS_FAIL_MEMORY(context);
    }
    for (size_t i = 0; i < operands->count; i++)
        MS_TRY(append(self, &self->operands, operands->at[i], context));
    for (size_t i = 0; i < from->initial.count; i++)
        MS_TRY(append(self, &self->initial, from->initial.at[i], context));
    for (size_t i = 0; i < from->attachment_count; i++)
        MS_TRY(ms_settings_attach(self, &from->attachments[i], context));
    return MS_OK;
}

static ms_status copy_with(const ms_settings *from, const ms_paths *operands, ms_settings **copy,
                           ms_context *context) {
    ms_settings *self = ms_shared_new(sizeof *self, release);
    ms_status status = self ? fill(self, from, operands, context) : MS_FAIL_MEMORY(context);
    *copy = ms_shared_result(self, status);
    return status;
}

ms_status ms_settings_create(ms_command command, ms_settings **settings, ms_context *context) {
    *settings = NULL;
    if (!ms_command_at((int)command))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no command %d", (int)command);
    ms_settings defaults = defaults_of(command);
    return ms_settings_copy(&defaults, settings, context);
}

ms_status ms_settings_copy(const ms_settings *settings, ms_settings **copy, ms_context *context) {
    return copy_with(settings, &settings->operands, copy, context);
}

ms_status ms_settings_for_file(const ms_settings *settings, const char *file, ms_settings **copy,
                               ms_context *context) {
    return copy_with(settings, &(ms_paths){&file, .count = file != NULL}, copy, context);
}

void ms_settings_free(ms_settings *settings) {
    ms_shared_drop(settings);
}

ms_command ms_settings_command(const ms_settings *settings) {
    return settings->command;
}

double ms_settings_number(const ms_settings *settings, const char *name) {
    const ms_setting *setting = ms_setting_named(name);
    value held = setting ? fetch(settings, setting) : (value){.number = NAN};
    return !setting || setting->kind == MS_SETTING_NUMBER ? held.number
           : setting->kind == MS_SETTING_COUNT            ? held.count
           : setting->kind == MS_SETTING_LARGE            ? (double)held.large
                                                          : NAN;
}

int ms_settings_threads(const ms_settings *settings) {
    return settings->threads;
}

ms_graphics ms_settings_graphics(const ms_settings *settings) {
    return (ms_graphics)settings->graphics;
}
