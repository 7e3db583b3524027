/* The event loop. */
#include "tui/tui.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tui/camera.h"
#include "tui/frame.h"
#include "tui/keys.h"
#include "tui/model/rescue.h"
#include "tui/panels/panel.h"
#include "tui/prompt.h"
#include "tui/schedule.h"
#include "tui/term/terminal.h"

/* A frame waits this long for the workers, so that it seldom shows half of a change, and keys typed
 * ahead meet the state that the key before them left. */
static const double PATIENCE_AT_START = 0.15, PATIENCE_AFTER_KEY = 0.008,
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
    terminal_wait(fmin(due, clock->dirty || busy ? next_frame : INFINITY) - now, reads);
}

static void tell(ms_status status, const char *what, const rescue_path *path, ms_context *context) {
    char text[MS_MESSAGE_SIZE];
    if (status == MS_OK && rescue_leave_notice(path, context) == MS_OK)
        fprintf(stderr, "modscope: %s saved in %s\n", what,
                ms_escape(path->text, text, sizeof text));
    else
        fprintf(stderr, "modscope: %s\n", ms_error_message(&context->error, "--", text));
}

static void save_work(const ui *self) {
    ms_context context = {.threads = 1};
    rescue_path path;
    for (int i = 0; self->now && i < self->now->unsaved_count; i++)
        tell(rescue_save(self->now->unsaved[i], &path, &context), "the edits are", &path, &context);
    for (int i = 0; i < self->kept_count; i++)
        if (findings_are_unsaved(self->kept[i]))
            tell(rescue_save_study(self->kept[i], &path, &context), "a study is", &path, &context);
}

/* Returns the exit status, unless a signal or a stuck worker makes this the end. */
static int finish(ui *self) {
    terminal_close();
    bool stopped = schedule_stop(self);
    int ending = self->ended ? 0 : terminal_ending();
    if (ending || self->exit_status == EXIT_INTERRUPTED)
        save_work(self);
    else if (self->exit_status != EXIT_SUCCESS)
        fprintf(stderr, "modscope: %s\n", self->message);
    if (ending) {
        signal(ending, SIG_DFL);
        raise(ending);
    }
    if (!stopped)
        _exit(self->exit_status);
    schedule_release(self);
    return self->exit_status;
}

static int explore(ui *self, const char *file) {
    const char *obstacle = terminal_open();
    if (obstacle) {
        fprintf(stderr, "modscope: %s; without a screen, use: modscope cluster FILE\n", obstacle);
        return 2;
    }
    self->outlines = true;
    self->camera = (camera){.node = -1, .column = -1};
    schedule_init(self);
    panel_open(self, &panel_overview);
    ui_order(self, (order){session_start, .text = file, .doing = "loading"});
    timing clock = {0};
    wait_for_jobs(&clock, PATIENCE_AT_START, true);
    while (!self->ended && !terminal_ending())
        turn(self, &clock);
    return finish(self);
}

int tui_run(const ms_settings *settings) {
    const char *file = ms_settings_file(settings);
    if (file && strcmp(file, "-") == 0 && isatty(STDIN_FILENO)) {
        fputs("modscope: - reads standard input, which is the terminal: pipe the data in\n",
              stderr);
        return 2;
    }
    ui *self = ms_allocate(1, sizeof *self);
    int status = EXIT_FAILURE;
    if (self && (self->session = session_create(settings)) && (self->prompt = prompt_create()))
        status = explore(self, file);
    else
        fputs("modscope: out of memory\n", stderr);
    if (self) {
        session_free(self->session);
        free(self->prompt);
        ms_pool_release(&self->texts);
    }
    free(self);
    return status;
}
