/* The tables of an exploration. */
#include <string.h>

#include "analysis/outputs.h"
#include "exploration/scope.h"

/* The findings whose consensus is the partition shown, for ms_shared_drop; or NULL. */
static const ms_findings *consensus_shown(const ms_snapshot *snapshot) {
    const ms_findings *found = ms_snapshot_findings(snapshot, MS_COMMAND_CONSENSUS);
    if (found && !(found->partition_count > 0 &&
                   ms_clustering_equals(found->partitions[0], snapshot->shown)))
        ms_shared_store(&found, NULL);
    return found;
}

ms_status ms_snapshot_result(const ms_snapshot *snapshot, int depth, ms_result **result,
                             ms_context *context) {
    *result = NULL;
    if (depth < 0 || depth > snapshot->depth)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no scope at that depth");
    const ms_scope *scope = ms_behind(snapshot)->scopes[depth];
    const ms_findings *agreed = depth == snapshot->depth ? consensus_shown(snapshot) : NULL;
    ms_assignment assignment = {.labels = scope->shown->labels,
                                .pinned = scope->shown->pins ? scope->shown->pinned : NULL,
                                .stability = agreed ? agreed->consensus.stability : NULL};
    ms_pool pool = {0};
    ms_status status =
        ms_naming_apply(scope->naming, scope->shown, &pool, &assignment.cluster_names, context);
    if (status == MS_OK)
        status = ms_result_of(scope->workspace, &assignment, result, context);
    if (status == MS_OK)
        (*result)->by_hand = ms_inside(scope->shown)->by_hand;
    ms_pool_release(&pool);
    ms_shared_drop(agreed);
    return status;
}

static void note_partition(ms_exploration *self, const ms_snapshot *now, const char *path,
                           unsigned lost) {
    const ms_clustering *shown = now->shown;
    const ms_findings *agreed = consensus_shown(now);
    if (agreed && !lost)
        ms_findings_note_saved(agreed);
    ms_shared_drop(agreed);
    ms_tell(self, MS_ADVICE_NONE, "Wrote %s: %s in %s.", path,
            ms_view_counted(shown->nodes, "node").text,
            ms_view_counted(shown->clusters, "cluster").text);
    if (ms_clustering_hides_edits(shown))
        ms_tell(self, MS_ADVICE_NONE, "It lacks the edits of nodes that now have no edges.");
    else if (shown->edit && !(lost & MS_LOST_PINS))
        ms_scope_settle_edit(self->top, self->top->edit_exported = shown->edit);
    if (now->best > shown->score + 1e-9)
        ms_tell(self, MS_ADVICE_SHOW_BEST, "A better partition was seen (Q %s against %s).",
                ms_view_fixed(now->best, 4).text, ms_view_fixed(shown->score, 4).text);
}

/* Each of these three leaves in `table` what the caller is to free, and in `earlier_notes` how much
 * of its notes is not about the file. */
typedef struct export {
    ms_exploration *exploration;
    const ms_snapshot *now;
    const char *path;
    ms_result *table;
    size_t earlier_notes;
}
export;

static ms_status export_partition(export *self, ms_context *context) {
    ms_scope *top = self->exploration->top;
    unsigned lost = 0;
    int hidden;
    MS_TRY(ms_scope_count_hidden_names(top, top->names_saved, &hidden, context));
    MS_TRY(ms_snapshot_result(self->now, self->now->depth, &self->table, context));
    self->earlier_notes = self->table->notes_length;
    MS_TRY(ms_export(self->table, "output", self->path, &lost, context));
    note_partition(self->exploration, self->now, self->path, lost);
    if (hidden > 0)
        ms_tell(self->exploration, MS_ADVICE_NONE, "It lacks %s that no cluster now has.",
                ms_view_counted(hidden, "name").text);
    else if (!(lost & MS_LOST_PINS))
        top->names_saved = ms_next_serial();
    return MS_OK;
}

static ms_status begin_table(export *self, ms_context *context) {
    MS_TRY(ms_result_create(self->now->workspace->settings, NULL, &self->table, context));
    self->table->workspace = ms_workspace_hold(self->now->workspace);
    return MS_OK;
}

static ms_status export_memberships(export *self, ms_context *context) {
    const ms_scope *top = self->exploration->top;
    const ms_timeline *line = top->run.timeline;
    if (!top->following || !line->columns || line->position != line->head)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "memberships are exported from the latest step of gradient");
    int32_t columns;
    const double *memberships = ms_optimizer_memberships(line->relay->optimizer, &columns);
    MS_TRY(begin_table(self, context));
    MS_TRY(ms_add_memberships(self->table, memberships, columns, context));
    MS_TRY(ms_export(self->table, "memberships", self->path, NULL, context));
    ms_tell(self->exploration, MS_ADVICE_NONE, "Wrote %s.", self->path);
    return MS_OK;
}

static ms_status export_sweep(export *self, const ms_findings *found, ms_context *context) {
    if (!found)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no sweep of these settings");
    MS_TRY(begin_table(self, context));
    MS_TRY(ms_add_partitions(self->table, &found->sweep, context));
    MS_TRY(ms_export(self->table, "partitions", self->path, NULL, context));
    ms_findings_note_saved(found);
    ms_tell(self->exploration, MS_ADVICE_NONE, "Wrote %s: %s.", self->path,
            ms_view_counted(found->sweep.level_count, "partition").text);
    return MS_OK;
}

static ms_status add_step(void *history, const ms_step *step, ms_context *context) {
    return ms_history_add(history, step, context);
}

static ms_status export_history(ms_exploration *self, const char *path, ms_context *context) {
    const ms_timeline *line = self->top->run.timeline;
    if (!line || line->trace.steps == 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no history before the first step");
    ms_history file;
    MS_TRY(ms_history_open(&file, self->top->workspace, line->trace.method, path, context));
    ms_status status = ms_timeline_visit(line, add_step, &file, context);
    MS_TRY(ms_table_stream_close(file.stream, status, NULL, context));
    ms_tell(self, MS_ADVICE_NONE, "Wrote %s: %s.", path,
            ms_view_counted(line->trace.steps, "step").text);
    return MS_OK;
}

ms_status ms_exploration_export(ms_exploration *self, const char *table, const char *path,
                                ms_context *context) {
    if (strcmp(table, "history") == 0)
        return export_history(self, path, context);
    export job = {self, .path = path};
    MS_TRY(ms_exploration_snapshot(self, &job.now, context));
    const ms_findings *sweep = ms_snapshot_findings(job.now, MS_COMMAND_SWEEP);
    ms_status status;
    if (strcmp(table, "output") == 0)
        status = export_partition(&job, context);
    else if (strcmp(table, "memberships") == 0)
        status = export_memberships(&job, context);
    else if (strcmp(table, "partitions") == 0)
        status = export_sweep(&job, sweep, context);
    else
        status = MS_FAIL(context, MS_ERROR_ARGUMENT, "an exploration has no table '%s'", table);
    if (status == MS_OK)
        ms_tell_lines(self, ms_result_notes(job.table) + job.earlier_notes);
    ms_result_free(job.table);
    ms_shared_drop(sweep);
    ms_shared_drop(job.now);
    return status;
}
