/* Manual edits, their undoing, and opening a cluster as a graph of its own. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tui/model/level.h"

static const char EDITED[] = "edited";

static const char *name_of(const level *top, int32_t node) {
    return ms_names_get(top->subject->workspace->names, node);
}

/* The order may have waited behind one that opened something else. */
static ms_status check_node(const level *top, int32_t node, ms_context *context) {
    if (node >= top->shown->nodes)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "that node is no longer shown");
    if (ms_graph_is_isolated(top->subject->workspace->graph, node))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s has no edges, so it is in no cluster",
                       name_of(top, node));
    return MS_OK;
}

static ms_status cluster_of(const level *top, int32_t node, int32_t *cluster, ms_context *context) {
    MS_TRY(check_node(top, node, context));
    *cluster = top->shown->labels[node];
    if (*cluster < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s is in no cluster", name_of(top, node));
    return MS_OK;
}

static ms_status check_other(const level *top, const order *given, ms_context *context) {
    if (given->number >= top->shown->clusters)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the clusters are numbered from 0 to %d",
                       top->shown->clusters - 1);
    if (given->number >= 0 && given->number == top->shown->labels[given->node])
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s is in cluster %d already",
                       name_of(top, given->node), top->shown->labels[given->node]);
    return MS_OK;
}

/* Shows the draft, which may be NULL for want of memory. */
static ms_status commit(session *self, partition *draft, ms_context *context) {
    level *top = self->top;
    if (!draft)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < draft->nodes; node++)
        if (draft->labels[node] != top->shown->labels[node] && !draft->pinned[node])
            draft->loose = draft->loose == NO_NODE || draft->loose == node ? node : MANY_NODES;
    if (draft->loose >= 0 && draft->pinned[draft->loose])
        draft->loose = NO_NODE;
    MS_TRY(partition_finish(draft, top->subject, top->shown, NAN, context));
    draft->origin = EDITED;
    draft->edit = ++self->serial;
    ms_status status = level_record_run(top, context);
    if (status == MS_OK)
        status = level_note_edit(self, top, draft, context);
    if (status != MS_OK) {
        ms_shared_drop(draft);
        return status;
    }
    level_show(top, draft);
    const result *last = top->result_count ? &top->results[top->result_count - 1] : NULL;
    level_list(top, (result){.partition = draft,
                             .number = last && last->method == EDITED ? last->number : 0,
                             .method = EDITED,
                             .seconds = NAN});
    return MS_OK;
}

static void say_change(session *self) {
    const level *top = self->top;
    double change = top->shown->score - top->undo.partitions[top->undo.count - 1]->score;
    session_say(self, "(Q %s%s).", change >= 0 ? "+" : "", ms_view_brief(change, 7).text);
}

static partition *draft_of(const level *top) {
    return partition_draft(top->shown->nodes, top->shown);
}

ms_status session_move(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    MS_TRY(check_node(top, given->node, context));
    MS_TRY(check_other(top, given, context));
    partition *draft = draft_of(top);
    if (draft)
        draft->labels[given->node] =
            given->number < 0 ? top->shown->clusters : (int32_t)given->number;
    MS_TRY(commit(self, draft, context));
    int32_t now = top->shown->labels[given->node];
    if (given->number < 0 || given->number == now)
        session_say(self, "Moved %s to cluster %d", name_of(top, given->node), now);
    else
        session_say(self, "Moved %s to cluster %d, now %d", name_of(top, given->node),
                    (int32_t)given->number, now);
    say_change(self);
    return MS_OK;
}

ms_status session_pin(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    int32_t cluster;
    MS_TRY(cluster_of(top, given->node, &cluster, context));
    bool pinned = !top->shown->pinned[given->node];
    partition *draft = draft_of(top);
    for (int32_t node = 0; draft && node < draft->nodes; node++)
        if (given->number ? draft->labels[node] == cluster : node == given->node)
            draft->pinned[node] = pinned;
    MS_TRY(commit(self, draft, context));
    session_say(self, "%s %s in cluster %d.", pinned ? "Pinned" : "Unpinned",
                given->number ? "every node" : name_of(top, given->node), cluster);
    return MS_OK;
}

ms_status session_merge(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    int32_t cluster;
    MS_TRY(cluster_of(top, given->node, &cluster, context));
    MS_TRY(check_other(top, given, context));
    partition *draft = draft_of(top);
    for (int32_t node = 0; draft && node < draft->nodes; node++)
        if (draft->labels[node] == cluster)
            draft->labels[node] = (int32_t)given->number;
    MS_TRY(commit(self, draft, context));
    session_say(self, "Merged clusters %d and %d into cluster %d", cluster, (int32_t)given->number,
                top->shown->labels[given->node]);
    say_change(self);
    return MS_OK;
}

/* The cluster of a node, as a workspace of its own. `members` is for free(), even on failure. */
static ms_status focus(const level *top, int32_t node, int32_t **members, ms_workspace **part,
                       ms_context *context) {
    int32_t cluster, count = 0;
    MS_TRY(cluster_of(top, node, &cluster, context));
    if (top->shown->sizes[cluster] < 2)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "cluster %d is a single node", cluster);
    if (!(*members = ms_allocate((size_t)top->shown->sizes[cluster], sizeof **members)))
        return MS_FAIL_MEMORY(context);
    for (int32_t other = 0; other < top->shown->nodes; other++)
        if (top->shown->labels[other] == cluster)
            (*members)[count++] = other;
    return ms_workspace_focus(top->subject->workspace, *members, count, part, context);
}

/* Cluster 0 of the part, and its isolated nodes, keep the number that the whole had. The part's
 * pins, if any, join those of the whole. */
static ms_status subdivide(session *self, const int32_t *members, const int32_t *labels,
                           const bool *pinned, int32_t count, ms_context *context) {
    const level *top = self->top;
    partition *draft = draft_of(top);
    for (int32_t i = 0; draft && i < count; i++) {
        if (labels[i] > 0)
            draft->labels[members[i]] = top->shown->clusters + labels[i] - 1;
        draft->pinned[members[i]] |= pinned && pinned[i];
    }
    return commit(self, draft, context);
}

/* A tight cluster has no split that raises its own score, until the resolution is high enough. */
static ms_status bisect(const level *top, const ms_workspace *part, int32_t *labels,
                        ms_context *context) {
    ms_objective_options quality = top->settings->objective;
    ms_optimizer_options options = ms_optimizer_defaults();
    options.method = "spectral";
    options.max_clusters = 2;
    for (int attempt = 0; attempt < 6; attempt++) {
        ms_objective *objective;
        quality.resolution = pow(1.5, attempt);
        MS_TRY(ms_objective_create(part->graph, &quality, &objective, context));
        ms_status status = ms_optimize(objective, &options, labels, NULL, context);
        ms_objective_free(objective);
        MS_TRY(status);
        for (int32_t node = 0; node < part->nodes; node++)
            if (labels[node] > 0)
                return MS_OK;
    }
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "this cluster has no seam to split along");
}

ms_status session_split(session *self, const order *given, ms_context *context) {
    int32_t *members = NULL, *labels = NULL;
    ms_workspace *part = NULL;
    ms_status status = focus(self->top, given->node, &members, &part, context);
    if (status == MS_OK && !(labels = ms_allocate((size_t)part->nodes, sizeof *labels)))
        status = MS_FAIL_MEMORY(context);
    if (status == MS_OK)
        status = bisect(self->top, part, labels, context);
    if (status == MS_OK) {
        int32_t cluster = self->top->shown->labels[given->node];
        if ((status = subdivide(self, members, labels, NULL, part->nodes, context)) == MS_OK) {
            session_say(self, "Split cluster %d in two", cluster);
            say_change(self);
        }
    }
    ms_workspace_free(part);
    free(members);
    free(labels);
    return status;
}

ms_status session_undo(session *self, const order *given, ms_context *context) {
    level *top = self->top;
    pile *from = given->number ? &top->redo : &top->undo;
    /* Starting a run piles up its start, which is still shown until the run changes it. */
    while (from->count > 0 && from->partitions[from->count - 1] == top->shown)
        ms_shared_drop(from->partitions[--from->count]);
    if (from->count == 0) {
        session_say(self, "Nothing to %s.", given->number ? "redo" : "undo");
        return MS_OK;
    }
    partition *old = from->partitions[from->count - 1], *copy;
    MS_TRY(level_copy(top, old, old->origin, &copy, context));
    from->count--;
    ms_shared_drop(old);
    level_push(top, given->number ? &top->undo : &top->redo, top->shown);
    ms_shared_store(&top->shown, copy);
    level_note_best(top, copy);
    top->following = top->previewing = false;
    session_say(self, given->number ? "Redone." : "Undone.");
    return MS_OK;
}

/* A part is cut from the transformed graph, so a transform there must not repeat those of the
 * whole. The rule for negative weights stays: repeating it changes nothing, and the objective reads
 * it. */
static ms_status forget_transforms(ms_workspace **part, ms_context *context) {
    ms_workspace *cut = *part;
    ms_settings *settings;
    ms_status status = ms_settings_copy(cut->settings, &settings, context);
    const ms_setting *setting;
    for (int i = 0; status == MS_OK && (setting = ms_setting_at(i)); i++)
        if ((setting->stale & MS_STALE_TRANSFORMS) && strcmp(setting->name, "negative") != 0)
            ms_settings_unset(settings, setting->name);
    if (status == MS_OK)
        status = ms_workspace_revise(cut, settings, 0, part, context);
    ms_settings_free(settings);
    ms_workspace_free(cut);
    return status;
}

ms_status session_enter(session *self, const order *given, ms_context *context) {
    const level *top = self->top;
    if (self->depth + 1 == MOST_DEPTH)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "clusters open no deeper than this");
    int32_t *members = NULL;
    ms_workspace *part;
    level *inner;
    ms_status status = focus(top, given->node, &members, &part, context);
    if (status == MS_OK)
        status = forget_transforms(&part, context);
    if (status == MS_OK)
        status = level_create(self, part, &inner, context);
    if (status != MS_OK) {
        free(members);
        return status;
    }
    inner->members = members;
    inner->method_chosen = top->method_chosen;
    int32_t cluster = top->shown->labels[given->node];
    snprintf(inner->subject->title, sizeof inner->subject->title, "%.200s › cluster %d",
             top->subject->title, cluster);
    self->top = self->levels[++self->depth] = inner;
    session_say(self, "Cluster %d as a graph of its own. Backspace comes back.", cluster);
    return MS_OK;
}

/* With the level above on top. The pins of a cluster that is still whole need no asking for. */
static ms_status bring_back(session *self, const level *inner, bool asked, ms_context *context) {
    partition *found = partition_restore(inner->shown);
    if (!found)
        return MS_FAIL_MEMORY(context);
    bool split = false;
    int32_t pins = 0;
    for (int32_t node = 0; node < found->nodes; node++) {
        split |= found->labels[node] > 0;
        pins += found->pinned[node];
    }
    bool brings = asked || (pins > 0 && !split);
    ms_status status = level_rescue(self, inner, brings ? found->edit : 0, context);
    if (status == MS_OK && brings)
        status =
            subdivide(self, inner->members, found->labels, found->pinned, found->nodes, context);
    ms_shared_drop(found);
    if (status != MS_OK || !brings)
        return status;
    session_say(self, "Brought back %s", ms_view_counted(inner->shown->clusters, "cluster").text);
    if (pins > 0)
        session_say(self, "and %s", ms_view_counted(pins, "pin").text);
    say_change(self);
    return MS_OK;
}

ms_status session_leave(session *self, const order *given, ms_context *context) {
    level *inner = self->top;
    if (self->depth == 0) {
        session_say(self, "This is the whole graph.");
        return MS_OK;
    }
    self->top = self->levels[--self->depth];
    ms_status status = bring_back(self, inner, given->number, context);
    if (status == MS_OK)
        level_free(inner);
    else
        self->top = self->levels[++self->depth];
    return status;
}
