/* cluster, on one file */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include <modscope/view.h>

#include "analysis/outputs.h"
#include "analysis/summary.h"
#include "base/numeric.h"

static ms_status take_steps(ms_result *self, ms_optimizer *optimizer, const ms_history *history,
                            ms_context *context) {
    if (!history->stream && !self->trace)
        return ms_optimizer_run(optimizer, context);
    ms_status status = MS_OK;
    while ((status = ms_optimizer_step(optimizer, context)) == MS_OK) {
        const ms_step *step = ms_optimizer_state(optimizer);
        if (self->trace)
            ms_view_trace_add(self->trace, step);
        if (history->stream)
            MS_TRY(ms_history_add(history, step, context));
        MS_TRY(ms_report(context, "optimizing", step->progress));
    }
    return status == MS_DONE ? MS_OK : status;
}

static ms_status optimize(ms_result *self, ms_optimizer *optimizer, bool *interrupted,
                          ms_context *context) {
    const ms_settings *settings = self->settings;
    const ms_method_info *method = ms_method_named(settings->optimizer.method);
    bool traces = settings->figure || (self->listener && self->listener->traces);
    if (traces && !MS_TAKE(ms_shared_pool(self), self->trace, 1))
        return MS_FAIL_MEMORY(context);
    if (self->trace)
        self->trace->method = method;
    ms_history history = {0};
    if (settings->history)
        MS_TRY(ms_history_open(&history, self->workspace, method, settings->history, context));
    ms_status status = take_steps(self, optimizer, &history, context);
    /* No cancellation may lose the partition or the history now. The caller undoes this. */
    context->cancelled = NULL;

    const ms_step *last = ms_optimizer_state(optimizer);
    *interrupted = status == MS_CANCELLED && last->index > 0 && isfinite(last->best);
    if (*interrupted) {
        ms_result_note(self, "interrupted: keeping the best partition so far");
        status = MS_OK;
    }
    return history.stream ? ms_table_stream_close(history.stream, status, NULL, context) : status;
}

static ms_status search(ms_result *self, ms_optimizer **optimizer, int32_t *labels,
                        ms_context *context) {
    double start = ms_clock();
    bool interrupted = false;
    MS_TRY(ms_workspace_optimizer(self->workspace, optimizer, context));
    MS_TRY(optimize(self, *optimizer, &interrupted, context));
    MS_TRY(ms_optimizer_best(*optimizer, labels, NULL, context));
    self->holds_search = true;
    double seconds = ms_clock() - start;
    int64_t steps = ms_optimizer_state(*optimizer)->index;
    ms_result_note(self, "%s: %" PRId64 " step%s in %.2f s", self->settings->optimizer.method,
                   steps, ms_plural(steps), seconds);
    MS_TRY(ms_summarize_run(self, seconds, context));
    MS_TRY(ms_summarize(self, context, "{sI sb}", "steps", (json_int_t)steps, "interrupted",
                        interrupted));
    int32_t columns = 0;
    const double *memberships = ms_optimizer_memberships(*optimizer, &columns);
    return memberships ? ms_add_memberships(self, memberships, columns, context) : MS_OK;
}

/* The choice was made among the partitions of leiden and evolve, so these two end on its own unless
 * they find a better one. Whoever asks for another method wants to see what that method finds,
 * unless it misses the number of clusters. */
static ms_status review(ms_result *self, int32_t *labels, ms_context *context) {
    const char *method = self->settings->optimizer.method;
    int32_t clusters = 0;
    for (int32_t node = 0; node < self->workspace->nodes; node++)
        clusters = MS_MAX(clusters, labels[node] + 1);
    bool replaced = false, missed = self->settings->clusters > clusters;
    if (missed || strcmp(method, "leiden") == 0 || strcmp(method, "evolve") == 0)
        MS_TRY(ms_resolution_review(self->workspace->choice, labels, &replaced, context));
    if (replaced)
        ms_result_note(self, "keeping the partition that was chosen, as %s found no better one",
                       method);
    return MS_OK;
}

/* Only after the default search, beside which one more run of leiden costs little. */
static ms_status doubt(ms_result *self, const int32_t *labels, ms_context *context) {
    const ms_settings *settings = self->settings;
    if (ms_settings_has(settings, "resolution") || settings->optimizer.seconds > 0 ||
        strcmp(settings->optimizer.method, ms_optimizer_defaults().method) != 0)
        return MS_OK;
    ms_scale better;
    ms_status status = ms_workspace_doubt(self->workspace, labels, &better, context);
    if (status == MS_OK && better.clusters > 0)
        ms_result_note(self,
                       "resolution 1 is far off for this graph: about %.2g fits it better, with %d "
                       "clusters; `resolution=auto` chooses one",
                       better.resolution, better.clusters);
    /* A hint is not worth losing the partition for. */
    return status == MS_CANCELLED ? MS_OK : status;
}

ms_status ms_find_partition(ms_result *self, int32_t **found, ms_context *context) {
    int32_t *labels = MS_TAKE(ms_shared_pool(self), *found, self->workspace->nodes);
    if (!labels)
        return MS_FAIL_MEMORY(context);
    ms_optimizer *optimizer = NULL;
    bool (*cancelled)(void *) = context->cancelled;
    ms_status status = search(self, &optimizer, labels, context);
    if (status == MS_OK && self->workspace->choice)
        status = review(self, labels, context);
    context->cancelled = cancelled;
    /* Its memory is better spent on the silhouettes. */
    ms_optimizer_free(optimizer);
    MS_TRY(status);
    return self->workspace->choice ? MS_OK : doubt(self, labels, context);
}

ms_status ms_run_cluster(ms_result *self, ms_context *context) {
    int32_t *labels = NULL;
    MS_TRY(ms_find_partition(self, &labels, context));
    return ms_add_partition(self, &(ms_assignment){.labels = labels}, context);
}
