/* Picks the front end. */
#include <locale.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "startup.h"
#include "tui/tui.h"

int main(int count, char **arguments) {
    startup_trim(arguments);
    /* Characters follow the locale, and numbers never do. */
    setlocale(LC_CTYPE, "");

    cli_request request;
    int status = cli_parse(count, arguments, &request);
    if (status == EXIT_SUCCESS)
        status = cli_wants_screen(&request) ? tui_run(request.settings) : cli_run(&request);
    ms_settings_free(request.settings);
    return status;
}
