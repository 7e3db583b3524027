#include "exploration/scope.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { NODES_PER_LIST = 20 << 20, LEAST_ROOM = 8 };

int ms_next_serial(void) {
    static atomic_int last;
    return ++last;
}

static void visit_stack(const ms_undo_stack *stack, void (*visit)(const void *object)) {
    for (int i = 0; i < stack->count; i++) {
        visit(stack->at[i]);
        visit(stack->namings[i]);
    }
}

static void visit_parts(const ms_scope *self, void (*visit)(const void *object)) {
    visit(self->workspace);
    visit(self->members);
    visit(self->shown);
    visit(self->best);
    visit(self->naming);
    visit_stack(&self->undo, visit);
    visit_stack(&self->redo, visit);
    for (int i = 0; i < self->result_count; i++) {
        visit(self->results[i].clustering);
        visit(self->results[i].provenance.settings);
    }
}

static void release(void *object) {
    ms_scope_free_run(object);
    visit_parts(object, ms_shared_drop);
}

static void hold(const void *object) {
    ms_shared_hold(object);
}

ms_scope *ms_scope_copy(const ms_scope *self) {
    ms_scope *copy = ms_shared_new(sizeof *copy, release);
    if (copy) {
        *copy = *self;
        copy->run = (ms_scope_run){0};
        visit_parts(copy, hold);
    }
    return copy;
}

ms_status ms_scope_create(ms_workspace *workspace, ms_scope **made, ms_context *context) {
    workspace->node_set = workspace->revision = ms_next_serial();
    if (!(*made = ms_shared_new(sizeof **made, release))) {
        ms_workspace_free(workspace);
        return MS_FAIL_MEMORY(context);
    }
    (*made)->workspace = workspace;
    return MS_OK;
}

ms_status ms_scope_open(ms_workspace *workspace, ms_scope **made, ms_context *context) {
    ms_draft *opening;
    MS_TRY(ms_scope_create(workspace, made, context));
    ms_status status = ms_clustering_opening(workspace, &opening, context);
    if (status == MS_OK)
        ms_scope_note_best(*made, (*made)->shown = &opening->shown);
    if (status == MS_OK)
        status = ms_naming_of_start(workspace, &(*made)->naming, context);
    *made = ms_shared_result(*made, status);
    return status;
}

ms_status ms_scope_revise(const ms_scope *self, const ms_settings *settings, unsigned stale,
                          ms_workspace **made, ms_context *context) {
    const ms_workspace *old = self->workspace;
    MS_TRY(ms_workspace_revise(old, settings, stale, made, context));
    ms_workspace *next = *made;
    bool alike = !(stale & (MS_STALE_OBJECTIVE | MS_STALE_SILHOUETTE | MS_STALE_LABELS));
    next->checksum = old->checksum;
    next->node_set = old->node_set;
    next->revision = alike ? old->revision : ms_next_serial();
    if (!self->members || (next->title = ms_pool_text(ms_shared_pool(next), old->title)))
        return MS_OK;
    ms_shared_store(made, NULL);
    return MS_FAIL_MEMORY(context);
}

int ms_scope_room(const ms_scope *self, int most) {
    return MS_MIN(most, LEAST_ROOM + NODES_PER_LIST / self->workspace->nodes);
}

void ms_scope_push(const ms_scope *self, ms_undo_stack *onto) {
    if (onto->count >= ms_scope_room(self, MS_MAX_UNDO)) {
        ms_shared_drop(onto->at[0]);
        ms_shared_drop(onto->namings[0]);
        memmove(onto->at, onto->at + 1, (size_t)--onto->count * sizeof(void *));
        memmove(onto->namings, onto->namings + 1, (size_t)onto->count * sizeof(void *));
    }
    onto->namings[onto->count] = ms_shared_hold(self->naming);
    onto->at[onto->count++] = ms_shared_hold(self->shown);
}

void ms_scope_pop(ms_undo_stack *from) {
    ms_shared_drop(from->at[--from->count]);
    ms_shared_drop(from->namings[from->count]);
}

/* Starting a run pushes its start, which is still shown until the run changes it. */
int ms_scope_count_changes(const ms_scope *self, const ms_undo_stack *stack) {
    int count = stack->count;
    while (count > 0 && stack->at[count - 1] == self->shown &&
           stack->namings[count - 1] == self->naming)
        count--;
    return count;
}

void ms_scope_begin_change(ms_scope *self) {
    ms_scope_push(self, &self->undo);
    while (self->redo.count > 0)
        ms_scope_pop(&self->redo);
    self->previewing = false;
}

void ms_scope_show(ms_scope *self, const ms_clustering *shown) {
    ms_scope_begin_change(self);
    ms_shared_store(&self->shown, shown);
    self->following = false;
    ms_scope_note_best(self, shown);
}

ms_status ms_scope_carry(const ms_scope *self, const ms_clustering *old, const char *origin,
                         const ms_clustering **copy, ms_context *context) {
    const ms_workspace *workspace = self->workspace;
    ms_draft *carried;
    /* "All together" is that on any graph. */
    if (ms_inside(old)->opening && old->clusters == 1 && !old->pins && !workspace->initial_count &&
        !workspace->pins)
        MS_TRY(ms_clustering_opening(workspace, &carried, context));
    else
        MS_TRY(ms_clustering_carry(old, workspace, &carried, context));
    carried->shown.origin = origin;
    *copy = &carried->shown;
    return MS_OK;
}

void ms_scope_note_best(ms_scope *self, const ms_clustering *seen) {
    if (!self->best || seen->score > self->best->score)
        ms_shared_store(&self->best, ms_shared_hold(seen));
}

double ms_scope_best_score(const ms_scope *self) {
    const ms_timeline *line = self->run.timeline;
    return fmax(self->best->score, line ? line->trace.best : -INFINITY);
}

/* The oldest that is no unsaved edit. An edit sees to it that there is one. */
static int least_needed(const ms_scope *self) {
    int place = 0;
    while (place + 1 < self->result_count && self->results[place].unsaved)
        place++;
    return place;
}

int ms_scope_list(ms_scope *self, ms_entry listed) {
    listed.provenance = ms_provenance_of(self->workspace);
    ms_shared_hold(listed.provenance.settings);
    ms_shared_hold(listed.clustering);
    int place = 0;
    while (place < self->result_count && self->results[place].number != listed.number)
        place++;
    bool replaces = place < self->result_count;
    if (replaces || self->result_count >= ms_scope_room(self, MS_MAX_RESULTS)) {
        ms_entry *dropped = &self->results[replaces ? place : least_needed(self)];
        ms_shared_drop(dropped->clustering);
        ms_shared_drop(dropped->provenance.settings);
        for (; !replaces && dropped + 1 < self->results + self->result_count; dropped++)
            dropped[0] = dropped[1];
        self->result_count -= !replaces;
    }
    if (!replaces) {
        listed.number = ++self->results_made;
        place = self->result_count++;
    }
    self->results[place] = listed;
    return listed.number;
}

bool ms_scope_shows_unsaved(const ms_scope *self) {
    return self->shown->edit > self->edits_saved && self->shown->edit != self->edit_exported;
}

int ms_scope_count_unsaved(const ms_scope *self, int but_for) {
    int count = ms_scope_shows_unsaved(self) && self->shown->edit != but_for;
    for (int i = 0; i < self->result_count; i++) {
        int edit = self->results[i].clustering->edit;
        count += self->results[i].unsaved && edit != but_for && edit != self->shown->edit;
    }
    return count;
}

void ms_scope_settle_edit(ms_scope *self, int edit) {
    for (int i = 0; i < self->result_count; i++)
        self->results[i].unsaved &= edit != 0 && self->results[i].clustering->edit != edit;
    if (edit == 0)
        self->edits_saved = self->edits_made;
}
