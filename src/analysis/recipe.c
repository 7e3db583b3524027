/* The shell command that repeats a run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <modscope/figure_options.h>

#include "analysis/settings.h"

static void write_word(FILE *stream, const char *word) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789+,-./:@_";
    fputc(' ', stream);
    if (*word && word[strspn(word, plain)] == '\0') {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputc('\'', stream);
}

/* The method and the seed are named even when left to their defaults, which may change. */
static void write_setting(FILE *stream, const ms_settings *settings, const ms_setting *setting,
                          bool given) {
    char buffer[MS_VALUE_SIZE];
    const char *value = given ? ms_settings_given(settings, setting->name, 0, buffer) : NULL;
    bool always = strcmp(setting->name, "method") == 0 || strcmp(setting->name, "seed") == 0;
    if (!value && always && !ms_settings_merge_files(settings))
        value = ms_settings_get(settings, setting->name, buffer);
    for (int i = 1; value; value = ms_settings_given(settings, setting->name, i++, buffer)) {
        if (setting->value || strcmp(value, "on") == 0)
            fprintf(stream, " --%s", setting->name);
        if (setting->value)
            write_word(stream, value);
    }
}

/* As those of an exploration are. A figure's own are left out with it. */
static bool is_for_a_later_figure(const ms_settings *settings, const ms_setting *setting) {
    return ms_setting_is_of_figure(setting) && !settings->figure;
}

char *ms_settings_recipe(const ms_settings *settings) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    ms_command command =
        settings->command == MS_COMMAND_EXPLORE ? MS_COMMAND_CLUSTER : settings->command;
    fprintf(stream, "modscope %s", ms_command_at((int)command)->name);
    /* What changes no result is left out, so that repeating a run overwrites nothing. */
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if ((setting->stale || is_for_a_later_figure(settings, setting)) &&
            ms_setting_applies(setting, command))
            write_setting(stream, settings, setting, settings->given[i]);
    bool ended = false;
    for (size_t i = 0; i < settings->operands.count; i++) {
        const char *operand = settings->operands.at[i];
        if (!ended && operand[0] == '-' && operand[1]) {
            fputs(" --", stream);
            ended = true;
        }
        write_word(stream, operand);
    }
    bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
