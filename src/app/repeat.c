/* The shell command that repeats a run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/settings.h"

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
static void write_setting(FILE *stream, const app_settings *settings, const app_setting *setting) {
    char buffer[APP_VALUE_SIZE];
    const char *value = app_given_value(settings, setting, 0, buffer);
    bool always = strcmp(setting->name, "method") == 0 || setting->kind == APP_SEED;
    if (!value && always && !app_merges_files(settings))
        value = app_get(settings, setting, buffer);
    for (int i = 1; value; value = app_given_value(settings, setting, i++, buffer)) {
        if (setting->value || strcmp(value, "on") == 0)
            fprintf(stream, " --%s", setting->name);
        if (setting->value)
            write_word(stream, value);
    }
}

char *app_command_line(const app_settings *settings) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    app_command command = settings->command == APP_EXPLORE ? APP_CLUSTER : settings->command;
    fprintf(stream, "modscope %s", app_command_at(command)->name);
    /* What changes no result is left out, so that repeating a run overwrites nothing. */
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++)
        if (setting->stale && app_takes(command, setting))
            write_setting(stream, settings, setting);
    bool ended = false;
    for (int i = 0; i < settings->operand_count; i++) {
        const char *operand = settings->operands[i];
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
