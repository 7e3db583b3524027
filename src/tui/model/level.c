#include "tui/model/level.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"

enum { NODES_PER_LIST = 20 << 20, LEAST_ROOM = 8 };

ms_status level_opening(const subject *of, partition **made, ms_context *context) {
    const ms_workspace *workspace = of->workspace;
    partition *draft = partition_draft(workspace->nodes, NULL);
    if (!draft)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < workspace->nodes; node++) {
        draft->pinned[node] = workspace->pins && workspace->pins[node] >= 0;
        if (workspace->initial_count > 0)
            draft->labels[node] = workspace->initial[0][node];
        else if (draft->pinned[node])
            draft->labels[node] = workspace->pins[node] + 1;
    }
    MS_TRY(partition_finish(draft, of, NULL, NAN, context));
    if (workspace->pins && !partition_group_pins(draft, workspace->pins)) {
        ms_shared_drop(draft);
        return MS_FAIL_MEMORY(context);
    }
    draft->opening = true;
    *made = draft;
    return MS_OK;
}

ms_status level_create(session *owner, ms_workspace *workspace, level **made, ms_context *context) {
    subject *of;
    MS_TRY(session_subject(owner, workspace, NULL, &of, context));
    of->family = of->serial;
    level *self = ms_allocate(1, sizeof *self);
    ms_status status = self ? level_opening(of, &self->shown, context) : MS_FAIL_MEMORY(context);
    if (status != MS_OK) {
        ms_shared_drop(of);
        free(self);
        return status;
    }
    level_adopt(self, of);
    level_note_best(self, self->shown);
    *made = self;
    return MS_OK;
}

ms_status level_resettle(const level *self, const ms_settings *settings, subject **made,
                         ms_context *context) {
    const subject *old = self->subject;
    ms_workspace *workspace;
    MS_TRY(ms_workspace_revise(old->workspace, settings, 0, &workspace, context));
    MS_TRY(subject_create(workspace, old->provenance, made, context));
    (*made)->family = old->family;
    (*made)->serial = old->serial;
    memcpy((*made)->title, old->title, sizeof old->title);
    return MS_OK;
}

void level_adopt(level *self, subject *revised) {
    ms_shared_store(&self->subject, revised);
    self->settings = revised->workspace->settings;
}

static void empty(pile *emptied) {
    while (emptied->count > 0)
        ms_shared_drop(emptied->partitions[--emptied->count]);
}

static void drop_result(result dropped) {
    ms_shared_drop(dropped.partition);
    ms_shared_drop(dropped.provenance);
}

void level_free(level *self) {
    level_free_run(self);
    empty(&self->undo);
    empty(&self->redo);
    for (int i = 0; i < self->result_count; i++)
        drop_result(self->results[i]);
    ms_shared_drop(self->shown);
    ms_shared_drop(self->best);
    for (int i = 0; i < self->edit_count; i++)
        ms_shared_drop(self->edits[i]);
    ms_shared_drop(self->subject);
    free(self->members);
    free(self);
}

int level_room(const level *self, int most) {
    return MS_MIN(most, LEAST_ROOM + NODES_PER_LIST / self->shown->nodes);
}

void level_push(const level *self, pile *onto, partition *pushed) {
    if (onto->count == level_room(self, MOST_UNDO)) {
        ms_shared_drop(onto->partitions[0]);
        onto->count--;
        for (int i = 0; i < onto->count; i++)
            onto->partitions[i] = onto->partitions[i + 1];
    }
    onto->partitions[onto->count++] = ms_shared_hold(pushed);
}

void level_show(level *self, partition *shown) {
    level_push(self, &self->undo, self->shown);
    empty(&self->redo);
    ms_shared_store(&self->shown, shown);
    self->following = self->previewing = false;
    level_note_best(self, shown);
}

ms_status level_copy(const level *self, const partition *old, const char *origin, partition **copy,
                     ms_context *context) {
    const ms_workspace *workspace = self->subject->workspace;
    /* "All together" is that on any graph. */
    if (old->opening && old->clusters == 1 && !old->pins && !workspace->initial_count &&
        !workspace->pins)
        MS_TRY(level_opening(self->subject, copy, context));
    else
        MS_TRY(partition_carry(old, self->subject, copy, context));
    (*copy)->origin = origin;
    return MS_OK;
}

void level_note_best(level *self, partition *seen) {
    if (!self->best || seen->score > self->best->score)
        ms_shared_store(&self->best, ms_shared_hold(seen));
}

int level_list(level *self, result listed) {
    listed.provenance = ms_shared_hold(self->subject->provenance);
    ms_shared_hold(listed.partition);
    for (int i = 0; i < self->result_count; i++)
        if (self->results[i].number == listed.number) {
            drop_result(self->results[i]);
            self->results[i] = listed;
            return listed.number;
        }
    if (self->result_count == level_room(self, MOST_RESULTS)) {
        drop_result(self->results[0]);
        memmove(self->results, self->results + 1, (size_t)--self->result_count * sizeof listed);
    }
    listed.number = ++self->results_made;
    self->results[self->result_count++] = listed;
    return listed.number;
}

double level_best_score(const level *self) {
    const timeline *line = self->run.timeline;
    return fmax(self->best->score, line ? line->trace.best : -INFINITY);
}
