/* The command line. See modscope(1). */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <modscope/settings.h>

/* The library's settings, and the options that concern only this program. */
typedef struct cli_request {
    ms_settings *settings;
    bool json, quiet, help, version;
    const char *completions; /* a shell, or NULL */
} cli_request;

/* Returns 0, or reports a wrong usage and returns the exit status. Either way the request's
 * settings are the caller's to free. */
int cli_parse(int count, char **arguments, cli_request *request);
bool cli_wants_screen(const cli_request *request);
/* Returns the exit status. After a signal to stop, it ends the process by that signal instead. */
int cli_run(const cli_request *request);

#endif
