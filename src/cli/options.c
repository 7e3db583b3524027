#include "cli/options.h"

#include <string.h>

#include <modscope/support.h>

enum { SCREEN = 1 << MS_COMMAND_EXPLORE, ALL = (1 << MS_COMMANDS) - 1, BATCH = ALL & ~SCREEN };

static const char *shell_at(int index) {
    static const char *const shells[] = {"bash", "zsh", "fish"};
    return (size_t)index < MS_COUNT(shells) ? shells[index] : NULL;
}

#define OWN(field, taken_by)                                                                       \
    "General", .commands = (taken_by), .offset = offsetof(cli_request, field)

static const ms_setting own[] = {
    {"json", NULL, "print a summary in place of the table", OWN(json, BATCH)},
    {"quiet", NULL, "print no notes and no progress", OWN(quiet, BATCH)},
    {"completions", "SHELL", "print a completion script", OWN(completions, SCREEN),
     .kind = MS_SETTING_WORD, .choice = shell_at},
    {"help", NULL, "print this help", OWN(help, ALL)},
    {"version", NULL, "print the version", OWN(version, ALL)},
};

const ms_setting *cli_option_at(int index) {
    int settings = 0;
    while (ms_setting_at(settings))
        settings++;
    if (index < settings)
        return ms_setting_at(index);
    return (size_t)(index - settings) < MS_COUNT(own) ? &own[index - settings] : NULL;
}

char cli_option_letter(const ms_setting *option) {
    static const char *const abbreviated[] = {"output", "quiet", "help"};
    for (size_t i = 0; i < MS_COUNT(abbreviated); i++)
        if (strcmp(option->name, abbreviated[i]) == 0)
            return *option->name;
    return 0;
}

static ms_status take_shell(cli_request *request, const ms_setting *option, const char *value,
                            ms_context *context) {
    for (int i = 0; value && shell_at(i); i++)
        if (strcmp(shell_at(i), value) == 0) {
            request->completions = value;
            return MS_OK;
        }
    char shells[MS_CHOICES_SIZE];
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "--%s takes one of %s", option->name,
                   ms_setting_choices(option, shells));
}

ms_status cli_take_option(cli_request *request, const ms_setting *option, const char *value,
                          ms_context *context) {
    ms_command command = ms_settings_command(request->settings);
    const char *name = ms_command_at((int)command)->name;
    if (!ms_setting_applies(option, command) && command == MS_COMMAND_EXPLORE)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "--%s needs a command, such as cluster; see modscope --help", option->name);
    if (!ms_setting_applies(option, command))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "--%s does not apply to %s; see modscope %s --help", option->name, name,
                       name);
    if (ms_setting_named(option->name))
        return ms_settings_set(request->settings, option->name, value, context);
    if (option->value)
        return take_shell(request, option, value, context);
    *(bool *)((char *)request + option->offset) = true;
    return MS_OK;
}
