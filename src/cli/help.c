/* --help, from the table of settings. */
#include <stdio.h>
#include <string.h>

#include <modscope/support.h>

#include "cli/options.h"

enum { WIDTH = 79, MARGIN = 25 };

/* Continues a line that has reached `column`, and ends it. */
static void print_wrapped(int column, const char *text) {
    for (; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > WIDTH)
            column = printf("\n%*s", MARGIN, "") - 1;
        column += printf(" %.*s", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_setting(const ms_setting *setting, const ms_settings *defaults) {
    char letter[8] = "", flag[64], choices[MS_CHOICES_SIZE], buffer[MS_VALUE_SIZE], text[512];
    if (cli_option_letter(setting))
        snprintf(letter, sizeof letter, "-%c, ", cli_option_letter(setting));
    snprintf(flag, sizeof flag, "  %s--%s %s", letter, setting->name,
             setting->value ? setting->value : "");
    /* A default that the table's help explains, or that depends on the front end, is left out. */
    bool explained =
        !setting->value || strchr(setting->help, '(') ||
        (ms_settings_command(defaults) == MS_COMMAND_EXPLORE && setting->kind == MS_SETTING_WORD);
    const char *usual = explained ? "" : ms_settings_get(defaults, setting->name, buffer);
    snprintf(text, sizeof text, "%s%s%s%s%s%s%s%s", setting->method ? setting->method : "",
             setting->method ? ": " : "", setting->help, setting->choice ? ": " : "",
             ms_setting_choices(setting, choices), *usual ? " (" : "", usual, *usual ? ")" : "");
    print_wrapped(printf("%-*s", MARGIN, flag), text);
}

static void print_commands(void) {
    puts("Find, watch and test the clusters of a matrix, a network or a table.\n");
    for (int i = 0; i < MS_COMMANDS; i++) {
        const ms_command_info *info = ms_command_at(i);
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", info->name, info->operands);
        printf("  modscope %-27s %s\n", i == MS_COMMAND_EXPLORE ? info->operands : usage,
               info->summary);
    }
    puts("\nEach command has its own --help. The options of the screen follow.");
}

ms_status cli_print_help(ms_command command, ms_context *context) {
    ms_settings *defaults = NULL;
    MS_TRY(ms_settings_create(command, &defaults, context));
    const ms_command_info *info = ms_command_at((int)command);
    if (command == MS_COMMAND_EXPLORE) {
        puts("usage: modscope [COMMAND] [OPTIONS] [FILE]...");
        print_commands();
    } else {
        printf("usage: modscope %s [OPTIONS] %s\n       %s\n", info->name, info->operands,
               info->summary);
    }
    const char *group = "";
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = cli_option_at(i)); i++) {
        if (!ms_setting_applies(setting, command))
            continue;
        if (strcmp(group, setting->group) != 0)
            printf("\n%s:\n", group = setting->group);
        print_setting(setting, defaults);
    }
    puts("\nDefaults are in brackets, and - is standard input or output. See modscope(1).");
    ms_settings_free(defaults);
    return MS_OK;
}
