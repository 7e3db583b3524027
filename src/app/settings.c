/* Looking settings up, and moving their values between text and an app_settings. */
#include "app/settings.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"

app_settings app_defaults(app_command command) {
    app_settings settings = {
        .command = command,
        .load = ms_load_defaults(),
        .objective = ms_objective_defaults(),
        .optimizer = ms_optimizer_defaults(),
        .shuffles = 10000,
    };
    settings.load.points_only = command == APP_SILHOUETTE;
    if (command == APP_SIGNIFICANCE || command == APP_CONSENSUS || command == APP_SWEEP)
        settings.optimizer = ms_subject_defaults(NULL).optimizer;
    return settings;
}

static ptrdiff_t position(const app_setting *setting) {
    return setting - app_setting_at(0);
}

const app_setting *app_setting_named(const char *name) {
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++)
        if (strcmp(setting->name, name) == 0)
            break;
    return setting;
}

bool app_takes(app_command command, const app_setting *setting) {
    return setting->commands & (1U << command);
}

bool app_given(const app_settings *settings, const char *name) {
    return settings->given[position(app_setting_named(name))];
}

const char *app_choice_at(const app_setting *setting, int index) {
    const char *name = NULL;
    for (int i = 0; setting->choice && (name = setting->choice(i)); i++)
        if (*name && index-- == 0)
            break;
    return name;
}

const char *app_list_choices(const app_setting *setting, char text[APP_CHOICES_SIZE]) {
    size_t length = 0;
    const char *name = NULL;
    *text = '\0';
    for (int i = 0; length < APP_CHOICES_SIZE && (name = app_choice_at(setting, i)); i++)
        length +=
            (size_t)snprintf(text + length, APP_CHOICES_SIZE - length, "%s%s", i ? ", " : "", name);
    return text;
}

unsigned app_effects(const app_setting *setting) {
    unsigned stale = setting->stale;
    if (stale & APP_STALE_LOAD)
        stale |= APP_STALE_TRANSFORMS | APP_STALE_LABELS;
    if (stale & APP_STALE_TRANSFORMS)
        stale |= APP_STALE_OBJECTIVE | APP_STALE_SILHOUETTE;
    if (stale & APP_STALE_OBJECTIVE)
        stale |= APP_STALE_OPTIMIZER | APP_STALE_EVIDENCE;
    return stale;
}

/* A field of any kind. Enumerations are stored as `count`. */
typedef union value {
    bool flag;
    int32_t count;
    int64_t large;
    double number;
    const char *text;
} value;

_Static_assert(sizeof(ms_metric) == sizeof(int32_t), "enumerations have the size of a count");

static size_t field_size(const app_setting *setting) {
    switch (setting->kind) {
    case APP_FLAG:
    case APP_NO_FLAG:
        return sizeof(bool);
    case APP_CHOICE:
    case APP_COUNT:
        return sizeof(int32_t);
    case APP_LARGE:
    case APP_SEED:
    case APP_NUMBER:
        return sizeof(int64_t);
    default:
        return sizeof(const char *);
    }
}

static value fetch(const app_settings *settings, const app_setting *setting) {
    value held = {.large = 0};
    memcpy(&held, (const char *)settings + setting->offset, field_size(setting));
    return held;
}

static void store(app_settings *settings, const app_setting *setting, value held, bool given) {
    enum { SIGNED, GOMEZ, ABS, DROP };
    memcpy((char *)settings + setting->offset, &held, field_size(setting));
    settings->given[position(setting)] = given;

    settings->load.nodes_are_columns = settings->axis == 1;
    settings->load.transform.negative = settings->negative == ABS    ? MS_NEGATIVE_ABS
                                        : settings->negative == DROP ? MS_NEGATIVE_DROP
                                                                     : MS_NEGATIVE_KEEP;
    settings->objective.signs =
        settings->negative == GOMEZ ? MS_SIGNS_GOMEZ : MS_SIGNS_RUBINOV_SPORNS;
}

static ms_status parse_flag(const app_setting *setting, const char *text, value *parsed,
                            ms_context *context) {
    bool on = !text || strcmp(text, "on") == 0;
    if (!on && strcmp(text, "off") != 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s is on or off, not '%s'", setting->name,
                       text);
    parsed->flag = on == (setting->kind == APP_FLAG);
    return MS_OK;
}

static ms_status parse_choice(const app_setting *setting, const char *text, value *parsed,
                              ms_context *context) {
    const char *name = NULL;
    for (int i = 0; (name = setting->choice(i)); i++)
        if (strcmp(name, text) == 0) {
            *parsed = setting->kind == APP_WORD ? (value){.text = name} : (value){.count = i};
            return MS_OK;
        }
    char choices[APP_CHOICES_SIZE];
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s takes one of %s; not '%s'", setting->name,
                   app_list_choices(setting, choices), text);
}

static ms_status parse_number(const app_setting *setting, const char *text, value *parsed,
                              ms_context *context) {
    char *end = NULL;
    double number = strtod(text, &end);
    bool whole = setting->kind != APP_NUMBER;
    bool enough = setting->above ? number > setting->least : number >= setting->least;
    if (*end || !isfinite(number) || !enough || (whole && number != floor(number)))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s takes a %snumber %s %g, not '%s'",
                       setting->name, whole ? "whole " : "",
                       setting->above ? "above" : "of at least", setting->least, text);
    if (number > setting->most)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s takes at most %.0f, not '%s'",
                       setting->name, setting->most, text);
    if (setting->kind == APP_COUNT)
        parsed->count = (int32_t)number;
    else
        *parsed = whole ? (value){.large = (int64_t)number} : (value){.number = number};
    return MS_OK;
}

static ms_status add_start(app_settings *settings, const app_setting *setting, const char *text,
                           ms_context *context) {
    if (strcmp(text, "random") == 0)
        settings->optimizer.random_start = true;
    else if (settings->initial_count < APP_MAX_INITIAL)
        settings->initial[settings->initial_count++] = text;
    else
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s takes at most %d files", setting->name,
                       APP_MAX_INITIAL);
    settings->given[position(setting)] = true;
    return MS_OK;
}

ms_status app_set(app_settings *settings, const app_setting *setting, const char *text,
                  ms_context *context) {
    if (setting->value && (!text || !*text))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s needs %s", setting->name, setting->value);
    value parsed = {.text = text};
    switch (setting->kind) {
    case APP_FLAG:
    case APP_NO_FLAG:
        MS_TRY(parse_flag(setting, text, &parsed, context));
        break;
    case APP_CHOICE:
    case APP_WORD:
        MS_TRY(parse_choice(setting, text, &parsed, context));
        break;
    case APP_COUNT:
    case APP_LARGE:
    case APP_SEED:
    case APP_NUMBER:
        MS_TRY(parse_number(setting, text, &parsed, context));
        break;
    case APP_INPUTS:
        return add_start(settings, setting, text, context);
    default:
        break;
    }
    store(settings, setting, parsed, true);
    return MS_OK;
}

void app_unset(app_settings *settings, const app_setting *setting) {
    app_settings defaults = app_defaults(settings->command);
    store(settings, setting, fetch(&defaults, setting), false);
    if (setting->kind == APP_INPUTS) {
        settings->initial_count = 0;
        settings->optimizer.random_start = false;
    }
}

const char *app_get(const app_settings *settings, const app_setting *setting,
                    char buffer[APP_VALUE_SIZE]) {
    value held = fetch(settings, setting);
    switch (setting->kind) {
    case APP_FLAG:
    case APP_NO_FLAG:
        return held.flag == (setting->kind == APP_FLAG) ? "on" : "off";
    case APP_CHOICE:
        return setting->choice(held.count);
    case APP_COUNT:
    case APP_LARGE:
    case APP_SEED: {
        int64_t whole = setting->kind == APP_COUNT ? held.count : held.large;
        snprintf(buffer, APP_VALUE_SIZE, "%" PRId64, whole);
        return (double)whole < setting->least ? "" : buffer;
    }
    case APP_NUMBER:
        snprintf(buffer, APP_VALUE_SIZE, "%.15g", held.number);
        if (strtod(buffer, NULL) != held.number)
            snprintf(buffer, APP_VALUE_SIZE, "%.17g", held.number);
        return setting->above && held.number <= setting->least ? "" : buffer;
    case APP_INPUTS:
        return held.text ? held.text : settings->optimizer.random_start ? "random" : "";
    default:
        return held.text ? held.text : "";
    }
}

const char *app_given_value(const app_settings *settings, const app_setting *setting, int index,
                            char buffer[APP_VALUE_SIZE]) {
    if (!settings->given[position(setting)])
        return NULL;
    if (setting->kind != APP_INPUTS)
        return index == 0 ? app_get(settings, setting, buffer) : NULL;
    if (index < settings->initial_count)
        return settings->initial[index];
    return index == settings->initial_count && settings->optimizer.random_start ? "random" : NULL;
}
