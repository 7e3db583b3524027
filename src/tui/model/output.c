/* Exports of what the session holds. */
#include <math.h>

#include "analysis/outputs.h"
#include "figure/figure.h"
#include "tui/model/level.h"
#include "tui/model/study.h"

ms_status export_sweep(const findings *found, const char *path, ms_result **made,
                       ms_context *context) {
    const ms_workspace *workspace = found->study->subject->workspace;
    MS_TRY(ms_result_create(workspace->settings, NULL, made, context));
    (*made)->workspace = ms_workspace_hold(workspace);
    MS_TRY(ms_add_partitions(*made, &found->sweep, context));
    return ms_export(*made, "partitions", path, NULL, context);
}

ms_status session_export(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    const partition *shown = top->shown;
    /* The partition of a consensus goes with its stability. */
    const findings *found = given->object;
    bool agreed = found && found->partition_count > 0 &&
                  study_is_of(found->study, top->subject, shown) &&
                  partition_equals(found->partitions[0], shown);
    ms_assignment assignment = {shown->labels, shown->pins ? shown->pinned : NULL,
                                agreed ? found->consensus.stability : NULL};
    ms_result *table;
    MS_TRY(ms_result_of(top->subject->workspace, &assignment, &table, context));
    size_t earlier_notes = table->notes_length;
    unsigned lost = 0;
    ms_status status = ms_export(table, "output", given->text, &lost, context);
    if (status != MS_OK) {
        ms_result_free(table);
        return status;
    }
    if (agreed && !lost)
        findings_note_export(found);
    session_say(self, "Wrote %s: %s in %s.", given->text,
                ms_view_counted(shown->nodes, "node").text,
                ms_view_counted(shown->clusters, "cluster").text);
    if (partition_hides_edits(shown))
        session_say(self, "It lacks the edits of nodes that now have no edges.");
    else if (!(lost & MS_LOST_PINS))
        level_note_export(top);
    double best = level_best_score(top);
    if (best > shown->score + 1e-9)
        session_say(self, "A better partition was seen (Q %s against %s): b goes to it.",
                    ms_view_fixed(best, 4).text, ms_view_fixed(shown->score, 4).text);
    session_say_notes(self, ms_result_notes(table) + earlier_notes);
    ms_result_free(table);
    return MS_OK;
}

typedef struct history {
    ms_table_stream *stream;
    const ms_method_info *method;
} history;

static ms_status add_step(void *data, const ms_step *step, ms_context *context) {
    history *self = data;
    return ms_history_add(self->stream, self->method, step, context);
}

ms_status session_export_history(session *self, const order *given, ms_context *context) {
    const level *top = self->top;
    const timeline *line = top->run.timeline;
    if (!line || line->trace.steps == 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no history before the first step");
    history file = {.method = line->trace.method};
    MS_TRY(ms_history_open(top->settings, file.method, given->text, &file.stream, context));
    MS_TRY(ms_table_stream_close(file.stream, timeline_visit(line, add_step, &file, context),
                                 &(ms_written){0}, context));
    session_say(self, "Wrote %s: %s.", given->text,
                ms_view_counted(line->trace.steps, "step").text);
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
    ms_result *table;
    ms_status status = ms_result_create(top->settings, NULL, &table, context);
    if (status == MS_OK) {
        table->workspace = ms_workspace_hold(top->subject->workspace);
        status = ms_add_memberships(table, memberships, columns, context);
    }
    if (status == MS_OK)
        status = ms_export(table, "memberships", given->text, NULL, context);
    if (status == MS_OK) {
        session_say(self, "Wrote %s.", given->text);
        session_say_notes(self, ms_result_notes(table));
    }
    ms_result_free(table);
    return status;
}

static ms_status export_figure(const level *top, const ms_assessment *measured, const order *given,
                               ms_context *context) {
    const ms_workspace *workspace = top->subject->workspace;
    const timeline *line = top->run.timeline;
    const findings *consensus = given->object;
    figure_content content = {.title = top->subject->title,
                              .source = partition_source(top->shown, top->subject),
                              .look = given->look,
                              .metric = workspace->metric,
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
    content.look = ms_view_possible(content.look, &content.source);
    return figure_export(top->settings, &content, given->text, context);
}

ms_status session_export_figure(session *self, const order *given, ms_context *context) {
    const level *top = self->top;
    if (given->number != top->subject->family)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "that graph is no longer shown");
    ms_assessment *measured;
    MS_TRY(ms_assess(top->subject->workspace, top->shown->labels, &measured, context));
    ms_status status = export_figure(top, measured, given, context);
    ms_assessment_free(measured);
    if (status == MS_OK)
        session_say(self, "Wrote %s.", given->text);
    return status;
}

ms_status session_export_partitions(session *self, const order *given, ms_context *context) {
    const findings *found = given->object;
    ms_result *table;
    ms_status status = export_sweep(found, given->text, &table, context);
    if (status == MS_OK) {
        findings_note_export(found);
        session_say(self, "Wrote %s: %s.", given->text,
                    ms_view_counted(found->sweep.level_count, "partition").text);
        session_say_notes(self, ms_result_notes(table));
    }
    ms_result_free(table);
    return status;
}
