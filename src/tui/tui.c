/* The event loop. */
#include "tui/tui.h"

#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tui/autosave.h"
#include "tui/camera.h"
#include "tui/frame.h"
#include "tui/keys.h"
#include "tui/panels/panel.h"
#include "tui/pickers/browser.h"
#include "tui/prompt.h"
#include "tui/schedule.h"
#include "tui/term/picture.h"
#include "tui/term/terminal.h"

/* A frame waits this long for the workers, so that it seldom shows half of a change, and keys typed
 * ahead meet the state that the key before them left. */
static const double PATIENCE_AT_START = 0.025, PATIENCE_AFTER_KEY = 0.008,
                    PATIENCE_AFTER_NEWS = 0.04;
/* The time between frames that only show progress, and those of a run at full speed. */
static const double TICK = 0.1;

typedef struct timing {
    double since, until; /* the jobs that began since then are waited for until then */
    bool holds_input;
    bool dirty, urgent;
    double drawn;
} timing;

static void wait_for_jobs(timing *clock, double patience, bool after_input) {
    clock->since = ms_clock();
    clock->until = clock->since + patience;
    clock->dirty = true;
    clock->urgent = clock->holds_input = after_input;
}

static void turn(ui *self, timing *clock) {
    if (schedule_collect(self) && !clock->dirty)
        wait_for_jobs(clock, PATIENCE_AFTER_NEWS, false);
    frame_arrange(self);
    panel_follow(self);
    camera_follow(self);
    double due = schedule_start(self), now = ms_clock();
    bool waiting = clock->dirty && now < clock->until &&
                   schedule_is_worth_waiting(self, clock->since, clock->until);
    bool reads = !(waiting && clock->holds_input);
    bool overdue = clock->urgent && now > clock->drawn + TICK && !waiting;
    input event = reads && !overdue ? terminal_read() : (input){.kind = INPUT_NONE};
    if (event.kind != INPUT_NONE) {
        wait_for_jobs(clock, PATIENCE_AFTER_KEY, true);
        keys_dispatch(self, event);
        return;
    }
    bool busy = schedule_is_busy(self);
    bool throttled = !clock->dirty || (self->pace == FULL_SPEED && !clock->urgent);
    double next_frame = waiting ? clock->until : throttled ? clock->drawn + TICK : now;
    if ((clock->dirty || busy) && now >= next_frame) {
        frame_draw(self);
        *clock = (timing){.drawn = ms_clock()};
        return;
    }
    due = fmin(due, picture_keep_up());
    terminal_wait(fmin(due, clock->dirty || busy ? next_frame : INFINITY) - now, reads);
}

static void release(ui *self) {
    schedule_release(self);
    free(self->prompt);
    ms_pool_release(&self->texts);
    free(self);
}

static ms_status take_terminal(const ms_settings *settings, ms_context *context) {
    const char *file = ms_settings_file(settings);
    if (file && strcmp(file, "-") == 0 && isatty(STDIN_FILENO))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "- reads standard input, which is the terminal: pipe the data in");
    const char *obstacle = terminal_open(ms_settings_graphics(settings));
    if (obstacle)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "%s; without a screen, use: modscope cluster FILE", obstacle);
    return MS_OK;
}

/* Until the user quits, or a signal says to stop. After MS_OK the terminal is the shell's again,
 * but the workers are yet to be stopped, and terminal_release to be called. */
static ms_status explore(const ms_settings *settings, bool hands_back, ui **made,
                         ms_context *context) {
    ui *self = *made = ms_allocate(1, sizeof *self);
    if (!self)
        return MS_FAIL_MEMORY(context);
    schedule_init(self, terminal_wake);
    ms_status status = (self->prompt = prompt_create())
                           ? ms_settings_copy(settings, &self->explorer.attempt, context)
                           : MS_FAIL_MEMORY(context);
    if (status != MS_OK || (status = take_terminal(settings, context)) != MS_OK) {
        release(self);
        return status;
    }
    self->hands_back = hands_back;
    self->outlines = true;
    self->camera = (camera){.node = -1, .column = -1};
    panel_open(self, &panel_overview);
    const char *file = ms_settings_file(settings);
    self->began_in_folder = file && !ms_settings_file_at(settings, 1) && strcmp(file, "-") != 0 &&
                            ms_kind_of_folder(file) == MS_FOLDER_OF_FILES;
    if (self->began_in_folder)
        browser_open(self, file);
    else
        ui_order(self, (order){ORDER_START, .text = file, .doing = "loading"});
    timing clock = {0};
    wait_for_jobs(&clock, PATIENCE_AT_START, true);
    while (!self->ended && !terminal_ending())
        turn(self, &clock);
    terminal_close();
    picture_release();
    return MS_OK;
}

static bool was_forced(const ui *self) {
    return !self->ended || self->exit_status == EXIT_INTERRUPTED;
}

static int report(const ms_error *error) {
    char text[MS_MESSAGE_SIZE], escaped[4 * MS_MESSAGE_SIZE];
    fprintf(stderr, "modscope: %s\n",
            ms_escape(ms_error_message(error, "--", text), escaped, sizeof escaped));
    return error->status == MS_ERROR_ARGUMENT ? 2 : EXIT_FAILURE;
}

int tui_run(const ms_settings *settings) {
    ms_context context = {.threads = 1};
    ui *self;
    if (explore(settings, false, &self, &context) != MS_OK)
        return report(&context.error);
    bool stopped = schedule_stop(self, false);
    autosave_finish(self, was_forced(self));
    int status = self->failure.status ? report(&self->failure) : self->exit_status;
    if (!self->ended) {
        signal(terminal_ending(), SIG_DFL);
        raise(terminal_ending());
    }
    if (!stopped)
        _exit(status);
    release(self);
    return status;
}

static ms_status host(const ms_settings *settings, ms_result **left_with, ms_context *context) {
    ui *self;
    MS_TRY(explore(settings, true, &self, context));
    schedule_stop(self, true);
    autosave_finish(self, was_forced(self));
    terminal_release();
    ms_status status =
        was_forced(self) ? MS_FAIL(context, MS_CANCELLED, "cancelled") : self->failure.status;
    if (self->failure.status)
        context->error = self->failure;
    /* This is all that is left of the work, so it is past cancelling. */
    ms_context deaf = {.threads = context->threads};
    if (status == MS_OK && self->now &&
        (status = ms_snapshot_result(self->now, 0, left_with, &deaf)) != MS_OK)
        context->error = deaf.error;
    release(self);
    return status;
}

ms_status tui_explore(const ms_settings *settings, ms_result **left_with, ms_context *context) {
    *left_with = NULL;
    char *locale = strdup(setlocale(LC_ALL, NULL));
    if (!locale)
        return MS_FAIL_MEMORY(context);
    /* Characters follow the environment, and numbers never do. */
    setlocale(LC_CTYPE, "");
    setlocale(LC_NUMERIC, "C");
    ms_status status = host(settings, left_with, context);
    setlocale(LC_ALL, locale);
    free(locale);
    return status;
}
