#include "tui/work/worker.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Past the limit, the last gives way. */
static void enter_stage(worker_progress *self, const char *report) {
    char name[sizeof self->stages->name];
    size_t length = strcspn(report, ":");
    snprintf(name, sizeof name, "%.*s", (int)length, report);
    snprintf(self->part, sizeof self->part, "%s", report + length + strspn(report + length, ": "));
    int found = 0;
    while (found < self->stage_count && strcmp(self->stages[found].name, name) != 0)
        found++;
    if (found == self->stage && found < self->stage_count)
        return;
    double now = ms_clock();
    if (self->stage_count > 0) {
        self->stages[self->stage].seconds += now - self->since;
        self->since = now;
    }
    self->stage = MS_MIN(found, MOST_STAGES - 1);
    self->stage_count = MS_MAX(self->stage_count, self->stage + 1);
    memcpy(self->stages[self->stage].name, name, sizeof name);
}

static void note_progress(void *user, const char *stage, double fraction) {
    worker *self = user;
    pthread_mutex_lock(&self->lock);
    if (*stage)
        enter_stage(&self->progress, stage);
    self->progress.fraction = fraction;
    pthread_mutex_unlock(&self->lock);
}

static void note_known(void *user, const char *notes) {
    worker *self = user;
    pthread_mutex_lock(&self->lock);
    snprintf(self->progress.known, sizeof self->progress.known, "%s", notes);
    pthread_mutex_unlock(&self->lock);
}

static bool is_cancelled(void *user) {
    worker *self = user;
    return atomic_load(&self->cancelled);
}

void worker_init(worker *self, void (*wake)(void)) {
    *self = (worker){.wake = wake, .lock = PTHREAD_MUTEX_INITIALIZER};
}

static void finish(worker *self, ms_status status) {
    self->status = status;
    self->ended = ms_clock();
    atomic_store(&self->finished, true);
    self->wake();
}

static void *work(void *argument) {
    worker *self = argument;
    ms_status status = self->task(self->job, &self->context);
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    self->processor_time = (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
    finish(self, status);
    return NULL;
}

void worker_start(worker *self, worker_task *task, void *job, int threads) {
    self->busy = true;
    self->task = task;
    self->job = job;
    self->began = ms_clock();
    self->progress = (worker_progress){.since = self->began, .fraction = NAN};
    self->context = (ms_context){.threads = threads,
                                 .progress = note_progress,
                                 .cancelled = is_cancelled,
                                 .user = self,
                                 .known = note_known};
    atomic_store(&self->cancelled, false);
    atomic_store(&self->finished, false);
    self->has_thread = ms_thread_start(&self->thread, work, self);
    if (!self->has_thread)
        finish(self, MS_FAIL_MEMORY(&self->context));
}

void worker_cancel(worker *self) {
    atomic_store(&self->cancelled, true);
}

bool worker_collect(worker *self) {
    if (!self->busy || !atomic_load(&self->finished))
        return false;
    if (self->has_thread)
        pthread_join(self->thread, NULL);
    self->busy = false;
    self->seconds = self->ended - self->began;
    self->processor_seconds = self->processor_time;
    return true;
}

worker_progress worker_poll(worker *self) {
    pthread_mutex_lock(&self->lock);
    worker_progress progress = self->progress;
    pthread_mutex_unlock(&self->lock);
    return progress;
}

void worker_post(ms_context *context, const void *news) {
    worker *self = context->user;
    ms_shared_drop(atomic_exchange(&self->news, news));
    self->wake();
}

const void *worker_take_news(worker *self) {
    return atomic_exchange(&self->news, NULL);
}
