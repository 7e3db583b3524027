/* modscope cluster, on one file */
#include <inttypes.h>
#include <math.h>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/summary.h"

typedef struct run {
    ms_optimizer *optimizer;
    int32_t *labels;
    view_trace *trace; /* NULL without a figure */
    bool stopped_early;
    ms_pool pool;
} run;

static ms_status take_steps(run *self, app_history *history, ms_context *context) {
    if (!history && !self->trace)
        return ms_optimizer_run(self->optimizer, context);
    ms_status status = MS_OK;
    while ((status = ms_optimizer_step(self->optimizer, context)) == MS_OK) {
        const ms_step *step = ms_optimizer_state(self->optimizer);
        if (self->trace)
            view_trace_add(self->trace, step);
        if (history)
            MS_TRY(app_history_add(history, step, context));
        MS_TRY(ms_report(context, "optimizing", step->progress));
    }
    return status == MS_DONE ? MS_OK : status;
}

static ms_status optimize(run *self, const app_settings *settings, ms_context *context) {
    const ms_method_info *method = ms_method_named(settings->optimizer.method);
    if (self->trace)
        self->trace->method = method;
    app_history *history = NULL;
    if (settings->history)
        MS_TRY(app_history_open(settings, method, settings->history, &history, context));
    ms_status status = take_steps(self, history, context);

    const ms_step *last = ms_optimizer_state(self->optimizer);
    self->stopped_early = status == MS_CANCELLED && last->index > 0 && isfinite(last->best);
    /* From here on there is a result to lose. */
    cli_forgive_interrupt(true);
    if (self->stopped_early) {
        cli_note("interrupted: writing the best partition so far; interrupt again to give up");
        status = MS_OK;
    }
    MS_TRY(app_history_close(history, status, context));
    return ms_optimizer_best(self->optimizer, self->labels, NULL, context);
}

static ms_status write_memberships(const run *self, const app_workspace *workspace,
                                   const app_settings *settings, ms_context *context) {
    int32_t columns = 0;
    const double *memberships = ms_optimizer_memberships(self->optimizer, &columns);
    app_note note;
    MS_TRY(app_export_memberships(workspace, settings, memberships, columns, settings->memberships,
                                  &note, context));
    cli_note("%s", note.text);
    return MS_OK;
}

static ms_status cluster(run *self, const app_workspace *workspace, const app_settings *settings,
                         json_t *summary, ms_context *context) {
    MS_TAKE(&self->pool, self->labels, workspace->nodes);
    if (settings->figure)
        MS_TAKE(&self->pool, self->trace, 1);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);

    double start = ms_clock();
    ms_optimizer_options options = app_optimizer_options(workspace, settings);
    MS_TRY(ms_optimizer_create(workspace->objective, &options, &self->optimizer, context));
    MS_TRY(optimize(self, settings, context));
    double seconds = ms_clock() - start;
    int64_t steps = ms_optimizer_state(self->optimizer)->index;
    cli_note("%s: %" PRId64 " step%s in %.2f s", options.method, steps, cli_plural(steps), seconds);
    MS_TRY(cli_add_run(summary, settings, seconds, context));
    MS_TRY(cli_add(summary, context, "{sI sb}", "steps", (json_int_t)steps, "interrupted",
                   self->stopped_early));

    if (settings->memberships)
        MS_TRY(write_memberships(self, workspace, settings, context));
    /* Its memory is better spent on the silhouettes. */
    ms_optimizer_free(self->optimizer);
    self->optimizer = NULL;
    cli_partition partition = {.labels = self->labels, .trace = self->trace};
    return cli_deliver(workspace, settings, &partition, summary, context);
}

ms_status cli_cluster(const app_workspace *workspace, const app_settings *settings, json_t *summary,
                      ms_context *context) {
    run self = {0};
    ms_status status = cluster(&self, workspace, settings, summary, context);
    ms_optimizer_free(self.optimizer);
    ms_pool_release(&self.pool);
    return status;
}
