/* From the command line to settings. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

#include "cli/console.h"
#include "cli/options.h"

enum { OPERAND = 1, FIRST_LONG = 256 };

/* The table of settings as getopt_long wants it. */
typedef struct grammar {
    struct option options[CLI_MAX_OPTIONS + 1];
    char letters[2 * CLI_MAX_OPTIONS + 3];
} grammar;

static void build_grammar(grammar *rules) {
    *rules = (grammar){.letters = "-:"};
    char *letter = strchr(rules->letters, '\0');
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = cli_option_at(i)); i++) {
        rules->options[i] = (struct option){
            setting->name, setting->value ? required_argument : no_argument, NULL, FIRST_LONG + i};
        if (cli_option_letter(setting))
            *letter++ = cli_option_letter(setting);
        if (cli_option_letter(setting) && setting->value)
            *letter++ = ':';
    }
}

static const ms_setting *setting_of(int code) {
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = cli_option_at(i)); i++)
        if (code == FIRST_LONG + i || (code && code == cli_option_letter(setting)))
            break;
    return setting;
}

static const char *setting_name(int index) {
    const ms_setting *setting = cli_option_at(index);
    return setting ? setting->name : NULL;
}

static const char *command_name(int index) {
    return index + 1 < MS_COMMANDS ? ms_command_at(index + 1)->name : NULL;
}

/* The name that a mistyped word most likely stands for, or NULL. */
static const char *nearest(const char *(*name_at)(int), const char *word) {
    size_t length = strcspn(word, "="), least = MS_MIN(length / 2, 2) + 1;
    const char *best = NULL, *name = NULL;
    for (int i = 0; (name = name_at(i)); i++) {
        size_t distance = ms_count_typos(name, strlen(name), word, length);
        if (distance < least) {
            least = distance;
            best = name;
        }
    }
    return best;
}

static ms_status reject_option(const char *word, ms_context *context) {
    const ms_setting *setting = setting_of(optopt);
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

static ms_command command_named(const char *word) {
    for (int i = 0; command_name(i); i++)
        if (strcmp(command_name(i), word) == 0)
            return (ms_command)(i + 1);
    return MS_COMMAND_EXPLORE;
}

static int next_argument(int count, char **arguments, const grammar *rules) {
    int code = getopt_long(count, arguments, rules->letters, rules->options, NULL);
    /* musl stops at a lone "-", as every C library does after "--". */
    if (code != -1 || optind >= count || strcmp(arguments[optind], "-") != 0 ||
        strcmp(arguments[optind - 1], "--") == 0)
        return code;
    optarg = arguments[optind++];
    return OPERAND;
}

/* The first operand, if it names a command. */
static ms_command find_command(int count, char **arguments, const grammar *rules) {
    int code = optind = 0;
    while (code != -1 && code != OPERAND)
        code = next_argument(count, arguments, rules);
    return code == OPERAND ? command_named(optarg) : MS_COMMAND_EXPLORE;
}

/* Gathers the operands at the front of the arguments, over those already read. */
static ms_status read_arguments(int count, char **arguments, const grammar *rules,
                                cli_request *request, int *operands, ms_context *context) {
    int code = optind = 0;
    while ((code = next_argument(count, arguments, rules)) != -1) {
        if (code == '?')
            return reject_option(arguments[optind - 1], context);
        if (code == OPERAND) {
            arguments[++*operands] = optarg;
            continue;
        }
        /* In "-o --json" the file was forgotten. */
        bool missing = code == ':' || !optarg ||
                       (optarg == arguments[optind - 1] && strncmp(optarg, "--", 2) == 0);
        MS_TRY(cli_take_option(request, setting_of(code == ':' ? optopt : code),
                               missing ? NULL : optarg, context));
    }
    while (optind < count)
        arguments[++*operands] = arguments[optind++];
    return MS_OK;
}

/* The library would refuse these too, but knows nothing of how they were typed. */
static ms_status check_usage(const ms_settings *settings, char *const *operands, int count,
                             ms_context *context) {
    ms_command command = ms_settings_command(settings);
    const ms_command_info *info = ms_command_at((int)command);
    bool saved = count == 1 && command != MS_COMMAND_COMPARE && ms_is_saved_exploration(*operands);
    int least = ms_settings_has(settings, "labels") ? 1 : info->least;
    bool joins = ms_settings_has(settings, "layers") || ms_settings_has(settings, "average");
    bool takes_one = command == MS_COMMAND_EXPLORE || strcmp(info->operands, "FILE") == 0;
    int most = takes_one && !joins ? 1 : info->most;
    if (saved || ms_settings_has(settings, "example") || (count >= least && count <= most))
        return MS_OK;
    if (command != MS_COMMAND_EXPLORE)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "usage: modscope %s [OPTIONS] %s%s", info->name,
                       info->operands, takes_one ? " (or several, with --layers)" : "");
    const char *guess = nearest(command_name, *operands);
    if (guess)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "unknown command '%s'; did you mean %s?",
                       *operands, guess);
    return MS_FAIL(context, MS_ERROR_ARGUMENT,
                   "'%s' is no command, and the screen opens one FILE, or several with --layers; "
                   "see modscope --help",
                   *operands);
}

static ms_status parse(int count, char **arguments, cli_request *request, ms_context *context) {
    grammar rules;
    build_grammar(&rules);
    ms_command command = find_command(count, arguments, &rules);
    bool in_batch = command != MS_COMMAND_EXPLORE;
    int words = 0;
    MS_TRY(ms_settings_create(command, &request->settings, context));
    MS_TRY(read_arguments(count, arguments, &rules, request, &words, context));
    if (!in_batch && words > 0 && strcmp(arguments[1], "help") == 0) {
        request->help = true;
        ms_settings_free(request->settings);
        return ms_settings_create(command_named(arguments[words]), &request->settings, context);
    }
    if (request->help || request->version)
        return MS_OK;
    char *const *operands = arguments + 1 + in_batch;
    MS_TRY(check_usage(request->settings, operands, words - in_batch, context));
    for (int i = 0; i < words - in_batch; i++)
        MS_TRY(ms_settings_add_operand(request->settings, operands[i], context));
    if (in_batch && !request->json && !ms_settings_has(request->settings, "output"))
        MS_TRY(ms_settings_set(request->settings, "output", "-", context));
    /* An analysis checks for itself, once it knows which operands are partitions. */
    return in_batch ? MS_OK : ms_settings_check(request->settings, context);
}

int cli_parse(int count, char **arguments, cli_request *request) {
    ms_context context = {0};
    *request = (cli_request){0};
    return parse(count, arguments, request, &context) == MS_OK ? 0 : cli_report(&context.error);
}
