/* From the command line to settings. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "base/numeric.h"
#include "cli/cli.h"
#include "cli/commands.h"

enum { OPERAND = 1, FIRST_LONG = 256, LONGEST_WORD = 32 };

/* The table of settings as getopt_long wants it. */
typedef struct grammar {
    struct option options[APP_MAX_SETTINGS + 1];
    char letters[2 * APP_MAX_SETTINGS + 3];
} grammar;

static void build_grammar(grammar *rules) {
    *rules = (grammar){.letters = "-:"};
    char *letter = strchr(rules->letters, '\0');
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++) {
        rules->options[i] = (struct option){
            setting->name, setting->value ? required_argument : no_argument, NULL, FIRST_LONG + i};
        if (setting->letter)
            *letter++ = setting->letter;
        if (setting->letter && setting->value)
            *letter++ = ':';
    }
}

static const app_setting *setting_of(int code) {
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++)
        if (code == FIRST_LONG + i || (code && code == setting->letter))
            break;
    return setting;
}

/* Levenshtein's distance from a name to the first `length` bytes of a word. */
static size_t edits(const char *name, const char *word, size_t length) {
    size_t row[LONGEST_WORD + 1];
    length = MS_MIN(length, LONGEST_WORD);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*name != word[j - 1]);
            diagonal = row[j];
            row[j] = MS_MIN(replaced, 1 + MS_MIN(row[j], row[j - 1]));
        }
    }
    return row[length];
}

static const char *setting_name(int index) {
    const app_setting *setting = app_setting_at(index);
    return setting ? setting->name : NULL;
}

static const char *command_name(int index) {
    return index + 1 < APP_COMMANDS ? app_command_at((app_command)(index + 1))->name : NULL;
}

/* The name that a mistyped word most likely stands for, or NULL. */
static const char *nearest(const char *(*name_at)(int), const char *word) {
    size_t length = strcspn(word, "="), least = MS_MIN(length / 2, 2) + 1;
    const char *best = NULL, *name = NULL;
    for (int i = 0; (name = name_at(i)); i++) {
        size_t distance = edits(name, word, length);
        if (distance < least) {
            least = distance;
            best = name;
        }
    }
    return best;
}

static ms_status reject_option(const char *word, ms_context *context) {
    const app_setting *setting = setting_of(optopt);
    if (setting)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s takes no value", setting->name);
    if (optopt)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "unknown option -%c; see modscope --help",
                       optopt);
    const char *guess = nearest(setting_name, word + 2);
    if (guess)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "unknown option %s; did you mean --%s?", word,
                       guess);
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "unknown option %s; see modscope --help", word);
}

static app_command command_named(const char *word) {
    for (int i = 0; command_name(i); i++)
        if (strcmp(command_name(i), word) == 0)
            return (app_command)(i + 1);
    return APP_EXPLORE;
}

/* The first operand, if it names a command. */
static app_command find_command(int count, char **arguments, const grammar *rules) {
    int code = optind = 0;
    while (code != -1 && code != OPERAND)
        code = getopt_long(count, arguments, rules->letters, rules->options, NULL);
    return code == OPERAND ? command_named(optarg) : APP_EXPLORE;
}

static ms_status take_option(app_settings *settings, const app_setting *setting, const char *value,
                             ms_context *context) {
    if (app_takes(settings->command, setting))
        return app_set(settings, setting, value, context);
    if (settings->command == APP_EXPLORE)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "--%s needs a command, such as cluster; see modscope --help", setting->name);
    const char *command = app_command_at(settings->command)->name;
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s does not apply to %s; see modscope %s --help",
                   setting->name, command, command);
}

/* Gathers the operands at the front of the arguments, over those already read. */
static ms_status read_arguments(int count, char **arguments, const grammar *rules,
                                app_settings *settings, ms_context *context) {
    int operands = 0, code = optind = 0;
    while ((code = getopt_long(count, arguments, rules->letters, rules->options, NULL)) != -1) {
        if (code == '?')
            return reject_option(arguments[optind - 1], context);
        if (code == OPERAND) {
            arguments[++operands] = optarg;
            continue;
        }
        /* In "-o --json" the file was forgotten. */
        bool missing = code == ':' || !optarg ||
                       (optarg == arguments[optind - 1] && strncmp(optarg, "--", 2) == 0);
        MS_TRY(take_option(settings, setting_of(code == ':' ? optopt : code),
                           missing ? NULL : optarg, context));
    }
    while (optind < count)
        arguments[++operands] = arguments[optind++];
    int skipped = settings->command != APP_EXPLORE;
    settings->operands = arguments + 1 + skipped;
    settings->operand_count = operands - skipped;
    return MS_OK;
}

static ms_status check_operands(const app_settings *settings, ms_context *context) {
    const app_command_info *info = app_command_at(settings->command);
    int count = settings->operand_count + (settings->example != NULL);
    if (settings->example && settings->operand_count > 0 &&
        (info->most == 1 || settings->command == APP_CLUSTER))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "--example takes the place of FILE");
    if (count >= info->least && count <= info->most)
        return MS_OK;
    if (settings->command != APP_EXPLORE)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "usage: modscope %s [OPTIONS] %s", info->name,
                       info->operands);
    const char *word = settings->operands[0], *guess = nearest(command_name, word);
    if (guess)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "unknown command '%s'; did you mean %s?", word,
                       guess);
    return MS_FAIL(context, MS_ERROR_ARGUMENT,
                   "'%s' is no command, and the screen opens one FILE; see modscope --help", word);
}

static ms_status parse(int count, char **arguments, app_settings *settings, ms_context *context) {
    grammar rules;
    build_grammar(&rules);
    *settings = app_defaults(find_command(count, arguments, &rules));
    MS_TRY(read_arguments(count, arguments, &rules, settings, context));
    if (settings->command == APP_EXPLORE && settings->operand_count > 0 &&
        strcmp(settings->operands[0], "help") == 0) {
        settings->help = true;
        settings->command = command_named(settings->operands[settings->operand_count - 1]);
    }
    if (settings->help || settings->version)
        return MS_OK;
    MS_TRY(check_operands(settings, context));
    if (settings->operand_count > 0 && !settings->example && settings->command != APP_COMPARE)
        settings->file = settings->operands[0];
    return app_check_settings(settings, context);
}

int cli_parse(int count, char **arguments, app_settings *settings) {
    ms_context context = {0};
    return parse(count, arguments, settings, &context) == MS_OK ? 0 : cli_report(&context.error);
}
