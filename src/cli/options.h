/* The options: the library's settings, and then this program's own. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/cli.h"

/* Well above the most settings that the library's catalogue can hold. */
enum { CLI_MAX_OPTIONS = 256 };

/* NULL past the last. */
const ms_setting *cli_option_at(int index);
/* Of its short form, or 0. */
char cli_option_letter(const ms_setting *option);
/* `value` is NULL if there is none. */
ms_status cli_take_option(cli_request *request, const ms_setting *option, const char *value,
                          ms_context *context);

/* From help.c and completions.c. */
ms_status cli_print_help(ms_command command, ms_context *context);
void cli_print_completions(const char *shell);

#endif
