/* Picks the front end. */
#include <locale.h>
#include <sched.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "tui/tui.h"

#ifdef __linux__
/* As it loads, before main, OpenBLAS starts a thread for each processor that it sees. They spin
 * for a tenth of a second, hang under a memory cap, and are never used, for the library brings its
 * own. Only .preinit_array runs early enough to show it a single processor. */
static cpu_set_t processors;
static bool narrowed;

static void hide_processors(void) {
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof processors, &processors) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)current, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = hide_processors;
#endif

int main(int count, char **arguments) {
#ifdef __linux__
    if (narrowed)
        sched_setaffinity(0, sizeof processors, &processors);
#endif
    /* Characters follow the locale, and numbers never do. */
    setlocale(LC_CTYPE, "");

    app_settings settings;
    int status = cli_parse(count, arguments, &settings);
    if (status != EXIT_SUCCESS)
        return status;
    return cli_wants_screen(&settings) ? tui_run(&settings) : cli_run(&settings);
}
