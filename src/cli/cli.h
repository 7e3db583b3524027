/* The command line. See modscope(1). */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "app/settings.h"

/* The settings borrow the arguments, which are rearranged. Returns 0, or reports a wrong usage and
 * returns the exit status. */
int cli_parse(int count, char **arguments, app_settings *settings);
bool cli_wants_screen(const app_settings *settings);
/* Returns the exit status. After a signal to stop, it ends the process by that signal instead. */
int cli_run(const app_settings *settings);

#endif
