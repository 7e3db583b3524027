#include "tui/autosave.h"

#include <math.h>
#include <stdio.h>

#include "tui/term/terminal.h"

/* Saves are this far apart, and take no more than this share of the time. */
static const double LEAST_INTERVAL = 2, MOST_SHARE = 0.05;
/* A shorter search is as soon repeated as looked for. */
static const double SECONDS_WORTH_KEEPING = 10;

static bool has_work(const ui *self) {
    const worker *engine = &self->engine;
    double running = engine->busy && self->current.yields ? ms_clock() - engine->began : 0;
    return ui_has_unsaved_work(self) ||
           (self->now && self->autosave.searched + running >= SECONDS_WORTH_KEEPING);
}

static ms_status save(void *job, ms_context *context) {
    autosave *self = job;
    if (self->snapshot)
        return recovery_save(&self->file, self->snapshot, &self->viewpoint, context);
    recovery_close(&self->file, RECOVERY_REMOVE);
    return MS_OK;
}

bool autosave_collect(ui *self) {
    autosave *saver = &self->autosave;
    if (!worker_collect(&saver->worker))
        return false;
    ms_shared_store(&saver->snapshot, NULL);
    bool failed = saver->worker.status != MS_OK && saver->worker.status != MS_CANCELLED;
    char text[MS_MESSAGE_SIZE];
    if (failed && !saver->failing)
        ui_say(self, WARNING, "The automatic save failed, so use :save. %s",
               ms_error_message(&saver->worker.context.error, ":", text));
    saver->failing = failed;
    return failed;
}

double autosave_start(ui *self) {
    autosave *saver = &self->autosave;
    if (!saver->outdated || saver->worker.busy)
        return INFINITY;
    bool keeps = has_work(self);
    if (!keeps && !*saver->file.path)
        return INFINITY;
    double due = saver->worker.began + fmax(LEAST_INTERVAL, saver->worker.seconds / MOST_SHARE);
    if (ms_clock() < due)
        return due;
    saver->outdated = false;
    saver->snapshot = keeps ? ms_shared_hold(self->now) : NULL;
    saver->viewpoint = ui_viewpoint(self);
    worker_start(&saver->worker, save, saver, 1);
    return INFINITY;
}

void autosave_finish(ui *self, bool forced) {
    autosave *saver = &self->autosave;
    /* Only a disk can hold it up, and that would hold up this save too. */
    while (saver->worker.busy && !worker_collect(&saver->worker))
        terminal_wait(INFINITY, false);
    ms_shared_store(&saver->snapshot, NULL);
    bool keeps = forced && has_work(self);
    ms_context context = {.threads = 1};
    ms_viewpoint viewpoint = ui_viewpoint(self);
    char text[MS_MESSAGE_SIZE], escaped[4 * MS_MESSAGE_SIZE];
    if (keeps && recovery_save(&saver->file, self->now, &viewpoint, &context) == MS_OK)
        fprintf(stderr, "modscope: the work is saved in %s\n",
                ms_escape(saver->file.path, escaped, sizeof escaped));
    else if (keeps)
        fprintf(stderr, "modscope: %s\n",
                ms_escape(ms_error_message(&context.error, "--", text), escaped, sizeof escaped));
    recovery_close(&saver->file, keeps ? RECOVERY_ANNOUNCE : RECOVERY_REMOVE);
}
