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

    app_settings settings;
    int status = cli_parse(count, arguments, &settings);
    if (status != EXIT_SUCCESS)
        return status;
    return cli_wants_screen(&settings) ? tui_run(&settings) : cli_run(&settings);
}
