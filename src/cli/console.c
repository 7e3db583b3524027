#include "cli/console.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <modscope/settings.h>
#include <modscope/support.h>

enum { LINE_SIZE = 4096, EXIT_USAGE = 2 };

static struct {
    bool quiet;
    int shown;  /* the width of the progress on the terminal */
    double due; /* when to draw next */
    char stage[48];
    double stage_start, start_fraction;
} console;

void cli_clear_progress(void) {
    if (console.shown > 0)
        fprintf(stderr, "\r%*s\r", console.shown, "");
    console.shown = 0;
}

static void describe_wait(double seconds, char *text, size_t size) {
    if (seconds < 100)
        snprintf(text, size, "%.0f s left", ceil(seconds));
    else if (seconds < 6000)
        snprintf(text, size, "%.0f min left", seconds / 60);
    else
        snprintf(text, size, "%.1f h left", seconds / 3600);
}

static void draw_progress(double fraction, double elapsed) {
    enum { BAR = 24 };
    char line[160];
    if (isnan(fraction)) {
        snprintf(line, sizeof line, "%s  %.0f s", console.stage, elapsed);
    } else {
        char bar[BAR + 1] = "", wait[32] = "";
        for (int i = 0; i < BAR; i++)
            bar[i] = i + 0.5 < fraction * BAR ? '#' : '.';
        if (elapsed > 0.5 && fraction > console.start_fraction)
            describe_wait(elapsed * (1 - fraction) / (fraction - console.start_fraction), wait,
                          sizeof wait);
        snprintf(line, sizeof line, "%s  [%s] %3.0f%%  %s", console.stage, bar,
                 floor(100 * fraction), wait);
    }
    /* A line that wrapped could not be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int width = MS_MAX((int)strlen(line), console.shown);
    console.shown = window.ws_col > 0 ? MS_MIN(width, window.ws_col - 1) : width;
    fprintf(stderr, "\r%-*.*s", console.shown, console.shown, line);
}

static void show_progress(void *user, const char *stage, double fraction) {
    (void)user;
    double now = ms_clock();
    if (strncmp(stage, console.stage, sizeof console.stage - 1) != 0 ||
        fraction < console.start_fraction) {
        snprintf(console.stage, sizeof console.stage, "%s", stage);
        console.stage_start = now;
        console.start_fraction = isnan(fraction) ? 0 : fraction;
    }
    if (now < console.due)
        return;
    console.due = now + 0.1;
    /* A job in the background must not write over the shell's prompt. */
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground < 0 || foreground == getpgrp())
        draw_progress(fraction, now - console.stage_start);
}

void cli_open_console(bool quiet, ms_context *context) {
    console.quiet = quiet;
    console.due = ms_clock() + 0.3;
    if (!quiet && isatty(STDERR_FILENO))
        context->progress = show_progress;
}

static void print_line(const char *line) {
    char escaped[4 * LINE_SIZE];
    cli_clear_progress();
    fprintf(stderr, "%s\n", ms_escape(line, escaped, sizeof escaped));
}

void cli_note(const char *format, ...) {
    char line[LINE_SIZE], reworded[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!console.quiet)
        print_line(ms_reword(line, "--", reworded, sizeof reworded));
}

int cli_report(const ms_error *error) {
    char line[LINE_SIZE], text[MS_MESSAGE_SIZE];
    snprintf(line, sizeof line, "modscope: %s", ms_error_message(error, "--", text));
    print_line(line);
    return error->status == MS_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}

ms_status cli_flush(ms_context *context) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return MS_OK;
    return MS_FAIL_AT(context, MS_ERROR_SYSTEM, "standard output", 0, "%s", strerror(errno));
}
