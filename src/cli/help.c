/* --help, from the table of settings. */
#include <string.h>

#include "cli/commands.h"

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

static void print_setting(const app_setting *setting, const app_settings *defaults) {
    char letter[8] = "", flag[64], choices[APP_CHOICES_SIZE], buffer[APP_VALUE_SIZE], text[512];
    if (setting->letter)
        snprintf(letter, sizeof letter, "-%c, ", setting->letter);
    snprintf(flag, sizeof flag, "  %s--%s %s", letter, setting->name,
             setting->value ? setting->value : "");
    /* A default that the table's help explains, or that depends on the front end, is left out. */
    bool explained = !setting->value || strchr(setting->help, '(') ||
                     (defaults->command == APP_EXPLORE && setting->kind == APP_WORD);
    const char *usual = explained ? "" : app_get(defaults, setting, buffer);
    snprintf(text, sizeof text, "%s%s%s%s%s%s%s%s", setting->method ? setting->method : "",
             setting->method ? ": " : "", setting->help, setting->choice ? ": " : "",
             app_list_choices(setting, choices), *usual ? " (" : "", usual, *usual ? ")" : "");
    print_wrapped(printf("%-*s", MARGIN, flag), text);
}

static void print_commands(void) {
    puts("Find, watch and test the clusters of a matrix, a network or a table.\n");
    for (int i = 0; i < APP_COMMANDS; i++) {
        const app_command_info *info = app_command_at((app_command)i);
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s", info->name, *info->name ? " " : "", info->operands);
        printf("  modscope %-27s %s\n", usage, info->summary);
    }
    puts("\nEach command has its own --help. The options of the screen follow.");
}

void cli_print_help(app_command command) {
    const app_command_info *info = app_command_at(command);
    if (command == APP_EXPLORE) {
        puts("usage: modscope [COMMAND] [OPTIONS] [FILE]...");
        print_commands();
    } else {
        printf("usage: modscope %s [OPTIONS] %s\n       %s\n", info->name, info->operands,
               info->summary);
    }
    app_settings defaults = app_defaults(command);
    const char *group = "";
    const app_setting *setting = NULL;
    for (int i = 0; (setting = app_setting_at(i)); i++) {
        if (!app_takes(command, setting))
            continue;
        if (strcmp(group, setting->group) != 0)
            printf("\n%s:\n", group = setting->group);
        print_setting(setting, &defaults);
    }
    puts("\nDefaults are in brackets, and - is standard input or output. See modscope(1).");
}
