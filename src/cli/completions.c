/* Completion scripts for three shells, from the table of settings. */
#include <stdio.h>
#include <string.h>

#include "cli/options.h"

static bool takes_file(const ms_setting *setting) {
    return setting->kind == MS_SETTING_INPUT || setting->kind == MS_SETTING_INPUTS ||
           setting->kind == MS_SETTING_OUTPUT;
}

static void print_choices(const ms_setting *setting) {
    const char *choice = NULL;
    for (int i = 0; (choice = ms_setting_choice(setting, i)); i++)
        printf("%s%s", i ? " " : "", choice);
}

/* The names of those commands whose bits are set. */
static void print_commands(unsigned commands, const char *separator) {
    const char *before = "";
    for (int i = MS_COMMAND_EXPLORE + 1; i < MS_COMMANDS; i++)
        if (commands >> i & 1) {
            printf("%s%s", before, ms_command_at(i)->name);
            before = separator;
        }
}

/* For the inside of single quotes. */
static void print_help(const char *help) {
    for (; *help; help++)
        if (*help == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*help);
}

/* A case statement over the command, for bash and zsh. The screen comes last, as the default. */
static void print_cases(void (*print_setting)(const ms_setting *)) {
    printf("    local -a flags\n    local word command=\n");
    printf("    for word in \"${typed[@]}\"; do\n        case $word in ");
    print_commands(~0U, "|");
    printf(") command=$word; break ;; esac\n    done\n    case $command in\n");
    for (int i = MS_COMMANDS - 1; i >= 0; i--) {
        printf("    %s) flags=(", i == MS_COMMAND_EXPLORE ? "*" : ms_command_at(i)->name);
        const ms_setting *setting = NULL;
        for (int j = 0; (setting = cli_option_at(j)); j++)
            if (ms_setting_applies(setting, (ms_command)i))
                print_setting(setting);
        printf(" ) ;;\n");
    }
    printf("    esac\n");
}

static void print_bash_flag(const ms_setting *setting) {
    printf(" --%s", setting->name);
}

static void print_bash(void) {
    printf("_modscope() {\n    local typed=(\"${COMP_WORDS[@]:1:COMP_CWORD-1}\") offers=\n");
    print_cases(print_bash_flag);
    printf("    local current=$2 previous=$3\n"
           "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}\n"
           "    case $previous in\n");
    const ms_setting *setting = NULL;
    for (int i = 0; (setting = cli_option_at(i)); i++) {
        if (!setting->value)
            continue;
        printf("    --%s) ", setting->name);
        if (takes_file(setting)) {
            printf("return ;;\n");
            continue;
        }
        printf("offers='");
        print_choices(setting);
        printf("'; compopt +o default 2>/dev/null ;;\n");
    }
    printf("    *)\n        if [[ $current == -* ]]; then offers=${flags[*]}\n"
           "        elif [[ $COMP_CWORD == 1 ]]; then offers='");
    print_commands(~0U, " ");
    printf("'; compopt -o filenames 2>/dev/null\n"
           "            mapfile -t COMPREPLY < <(compgen -f -- \"$current\")\n"
           "        fi ;;\n    esac\n"
           "    mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -W \"$offers\" -- "
           "\"$current\")\n"
           "}\ncomplete -o default -F _modscope modscope\n");
}

static void print_zsh_flag(const ms_setting *setting) {
    bool repeats = setting->kind == MS_SETTING_INPUTS || setting->kind == MS_SETTING_TEXTS;
    printf("\n        ");
    if (cli_option_letter(setting))
        printf("{-%c,--%s%s}'[", cli_option_letter(setting), setting->name,
               setting->value ? "=" : "");
    else
        printf("'%s--%s%s[", repeats ? "*" : "", setting->name, setting->value ? "=" : "");
    print_help(setting->help);
    putchar(']');
    if (setting->value)
        printf(":%s:%s", setting->value,
               takes_file(setting) ? "_files"
               : setting->choice   ? "("
                                   : " ");
    print_choices(setting);
    printf("%s'", setting->choice ? ")" : "");
}

static void print_zsh(void) {
    printf("#compdef modscope\n_modscope_first() {\n    local -a commands=(");
    for (int i = MS_COMMAND_EXPLORE + 1; i < MS_COMMANDS; i++) {
        const ms_command_info *info = ms_command_at(i);
        printf("\n        '%s:", info->name);
        print_help(info->summary);
        putchar('\'');
    }
    printf(")\n    _describe command commands\n    _files\n}\n"
           "_modscope() {\n    local -a typed=(\"${(@)words[2,CURRENT-1]}\")\n");
    print_cases(print_zsh_flag);
    printf("    _arguments -s \"${flags[@]}\" '1: :_modscope_first' '*:file:_files'\n}\n"
           "if [[ $funcstack[1] == _modscope ]]; then _modscope \"$@\"; "
           "else compdef _modscope modscope; fi\n");
}

static void print_fish_flag(const ms_setting *setting) {
    /* The screen has no word of its own, so its settings go by the commands that lack them. */
    bool on_screen = ms_setting_applies(setting, MS_COMMAND_EXPLORE);
    unsigned named =
        (on_screen ? ~setting->commands : setting->commands) & ((1U << MS_COMMANDS) - 1);
    printf("complete -c modscope -l %s", setting->name);
    if (cli_option_letter(setting))
        printf(" -s %c", cli_option_letter(setting));
    if (named) {
        printf(" -n '%s__fish_seen_subcommand_from ", on_screen ? "not " : "");
        print_commands(named, " ");
        putchar('\'');
    }
    if (setting->value)
        printf(takes_file(setting) ? " -r" : " -x");
    if (setting->choice) {
        printf(" -a '");
        print_choices(setting);
        putchar('\'');
    }
    printf(" -d '");
    print_help(setting->help);
    printf("'\n");
}

static void print_fish(void) {
    for (int i = MS_COMMAND_EXPLORE + 1; i < MS_COMMANDS; i++) {
        const ms_command_info *info = ms_command_at(i);
        printf("complete -c modscope -n __fish_use_subcommand -a %s -d '", info->name);
        print_help(info->summary);
        printf("'\n");
    }
    for (int i = 0; cli_option_at(i); i++)
        print_fish_flag(cli_option_at(i));
}

void cli_print_completions(const char *shell) {
    if (strcmp(shell, "bash") == 0)
        print_bash();
    else if (strcmp(shell, "zsh") == 0)
        print_zsh();
    else
        print_fish();
}
