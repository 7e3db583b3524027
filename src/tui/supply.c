#include "tui/supply.h"

#include <math.h>

#include "tui/panels/panel.h"

/* While a run goes at full speed, each product may take this share of a processor from it. */
static const double SHARE_AT_FULL_SPEED = 0.025;
/* A job that has run for so many seconds is not waited for, once it is out of date. */
static const double LONG_JOB = 0.25;

void supply_forget(supply *of) {
    ms_shared_store(&of->latest, NULL);
    of->stale_since = INFINITY;
    of->superseded = true;
    worker_cancel(&of->worker);
    if (!of->worker.busy)
        ms_shared_store(&of->attempt, NULL);
}

bool supply_collect(ui *self, supply *of) {
    if (!worker_collect(&of->worker))
        return false;
    ms_status status = of->worker.status;
    if (of->superseded) {
        ms_shared_store(&of->attempt, NULL);
    } else if (status == MS_OK) {
        ms_shared_store(&of->latest, ms_shared_hold(of->attempt));
        of->stale_since = INFINITY;
    } else if (status != MS_CANCELLED) {
        ui_say_error(self, &of->worker.context.error);
    }
    return true;
}

static int threads_of(const ui *self) {
    return self->now ? ms_settings_threads(self->now->workspace->settings) : 0;
}

/* The silhouettes of the one cluster that a run starts from cost nothing, and say nothing of the
 * next. Both they and the heatmap go through every edge, but they take longer. */
static double expected_cost(const ui *self, const supply *of) {
    double least = of == &self->measures ? 4 * self->scene.worker.processor_seconds : 0;
    return fmax(of->worker.processor_seconds, least);
}

/* The first clusters are worth seeing at once, however long their heatmap takes. */
static bool shows_no_clusters_yet(const ui *self, const supply *of) {
    return of == &self->scene && of->latest && of->latest->request.shown->clusters < 2;
}

/* Of a job that is out of date. The first heatmap of clusters ranks the nodes for all the later
 * ones, and the silhouettes' arrival must not make it start again. During a run, or under a key
 * held down, the next job would be cancelled in turn. */
static bool is_worth_cancelling(const ui *self, const supply *of, const request *wanted) {
    if (shows_no_clusters_yet(self, of) && of->attempt &&
        of->attempt->request.workspace->graph == wanted->workspace->graph)
        return false;
    return wanted->path || (self->pace == PAUSED && ms_clock() - of->worker.began > LONG_JOB);
}

double supply_keep_up(ui *self, supply *of, const request *wanted) {
    if (!wanted->task || (of->latest && of->latest->request.task != wanted->task))
        supply_forget(of);
    if (!wanted->task || (of->latest && request_equals(&of->latest->request, wanted))) {
        of->stale_since = INFINITY;
        if (!of->worker.busy)
            ms_shared_store(&of->attempt, ms_shared_hold(of->latest));
        return INFINITY;
    }
    double now = ms_clock();
    of->stale_since = fmin(of->stale_since, now);
    if (of->attempt && !of->superseded && request_equals(&of->attempt->request, wanted))
        return INFINITY;
    if (of->worker.busy) {
        if (is_worth_cancelling(self, of, wanted)) {
            of->superseded = true;
            worker_cancel(&of->worker);
        }
        return INFINITY;
    }
    double due = fmax(of->worker.began, self->full_speed_since) +
                 expected_cost(self, of) / SHARE_AT_FULL_SPEED;
    if (self->pace == FULL_SPEED && now < due && of->attempt && !shows_no_clusters_yet(self, of) &&
        request_same_wishes(&of->attempt->request, wanted))
        return due;
    product *base = of == &self->scene ? scene_base(of->latest, wanted) : NULL;
    if (of == &self->report && self->panel->base)
        base = self->panel->base(of->latest, wanted);
    ms_shared_store(&of->attempt, product_create(wanted, base));
    of->superseded = false;
    if (of->attempt)
        worker_start(&of->worker, product_make, of->attempt,
                     self->pace == PAUSED ? threads_of(self) : 1);
    else
        ui_say(self, BAD, "out of memory");
    return INFINITY;
}
