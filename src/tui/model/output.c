/* Exports of what the session holds. */
#include <math.h>

#include "app/export.h"
#include "tui/model/level.h"
#include "tui/model/study.h"
#include "view/numbers.h"

/* The partition of a consensus goes with its stability. */
static ms_status export_shown(const level *top, const order *given, app_note *note,
                              ms_context *context) {
    const app_workspace *workspace = top->subject->workspace;
    const findings *found = given->object;
    bool agreed = found && found->partition_count > 0 &&
                  study_is_of(found->study, top->subject, &top->settings, top->shown) &&
                  partition_equals(found->partitions[0], top->shown);
    app_result measured;
    ms_status status = app_assess(workspace, &top->settings, top->shown->labels,
                                  top->shown->pin_groups, &measured, context);
    measured.stability = agreed ? found->consensus.stability : NULL;
    if (status == MS_OK)
        status =
            app_export_result(workspace, &top->settings, &measured, given->text, note, context);
    app_result_release(&measured);
    if (status == MS_OK && agreed && !note->lost)
        findings_note_export(found);
    return status;
}

ms_status session_export(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    const partition *shown = top->shown;
    app_note note = {0};
    MS_TRY(export_shown(top, given, &note, context));
    session_say(self, "Wrote %s: %s in %s.", given->text, view_counted(shown->nodes, "node").text,
                view_counted(shown->clusters, "cluster").text);
    if (partition_hides_edits(shown))
        session_say(self, "It lacks the edits of nodes that now have no edges.");
    else if (!(note.lost & MS_LOST_PINS))
        level_note_export(top);
    double best = level_best_score(top);
    if (best > shown->score + 1e-9)
        session_say(self, "A better partition was seen (Q %s against %s): b goes to it.",
                    view_fixed(best, 4).text, view_fixed(shown->score, 4).text);
    if (*note.text)
        session_say(self, "%s", note.text);
    return MS_OK;
}

static ms_status add_step(void *history, const ms_step *step, ms_context *context) {
    return app_history_add(history, step, context);
}

ms_status session_export_history(session *self, const order *given, ms_context *context) {
    const level *top = self->top;
    const timeline *line = top->run.timeline;
    if (!line || line->trace.steps == 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no history before the first step");
    app_history *history;
    MS_TRY(app_history_open(&top->settings, line->trace.method, given->text, &history, context));
    MS_TRY(app_history_close(history, timeline_visit(line, add_step, history, context), context));
    session_say(self, "Wrote %s: %s.", given->text, view_counted(line->trace.steps, "step").text);
    return MS_OK;
}

ms_status session_export_memberships(session *self, const order *given, ms_context *context) {
    const level *top = self->top;
    const timeline *line = top->run.timeline;
    if (!top->following || !line->columns || line->position != line->head)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "memberships are exported from the latest step of gradient");
    int32_t columns;
    const double *memberships = ms_optimizer_memberships(line->relay->optimizer, &columns);
    app_note note = {0};
    MS_TRY(app_export_memberships(top->subject->workspace, &top->settings, memberships, columns,
                                  given->text, &note, context));
    session_say(self, "Wrote %s. %s", given->text, note.text);
    return MS_OK;
}

static ms_status export_figure(const level *top, const app_result *measured, const order *given,
                               ms_context *context) {
    const app_workspace *workspace = top->subject->workspace;
    const timeline *line = top->run.timeline;
    const findings *consensus = given->object;
    figure_content content = {.title = top->subject->title,
                              .source = partition_source(top->shown, top->subject),
                              .look = given->look,
                              .metric = app_metric_name(workspace, &top->settings),
                              .trace = line ? &line->trace : NULL,
                              .colours = top->shown->colours,
                              .reference = workspace->reference,
                              .classes = workspace->classes};
    content.source.silhouettes = measured->silhouettes;
    content.source.roles = measured->roles;
    content.source.ensemble = consensus ? &consensus->consensus.ensemble : NULL;
    if (line && top->following) {
        content.source.memberships = timeline_now(line).memberships;
        content.source.columns = line->columns;
    }
    content.look = view_possible(content.look, &content.source);
    return app_export_figure(&top->settings, &content, given->text, context);
}

ms_status session_export_figure(session *self, const order *given, ms_context *context) {
    const level *top = self->top;
    if (given->number != top->subject->family)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "that graph is no longer shown");
    app_result measured;
    ms_status status = app_assess(top->subject->workspace, &top->settings, top->shown->labels, NULL,
                                  &measured, context);
    if (status == MS_OK)
        status = export_figure(top, &measured, given, context);
    app_result_release(&measured);
    if (status == MS_OK)
        session_say(self, "Wrote %s.", given->text);
    return status;
}

ms_status session_export_partitions(session *self, const order *given, ms_context *context) {
    const findings *found = given->object;
    app_note note = {0};
    MS_TRY(app_export_partitions(found->study->subject->workspace, &self->top->settings,
                                 &found->sweep, given->text, &note, context));
    findings_note_export(found);
    session_say(self, "Wrote %s: %s. %s", given->text,
                view_counted(found->sweep.level_count, "partition").text, note.text);
    return MS_OK;
}
