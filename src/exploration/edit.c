/* Manual edits, jumps to other partitions, and their undoing. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "exploration/scope.h"

static const char *name_of(const ms_scope *top, int32_t node) {
    return ms_names_get(top->workspace->names, node);
}

static ms_status check_node(const ms_scope *top, int32_t node, ms_context *context) {
    if (node < 0 || node >= top->shown->nodes)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "that node is not in this graph");
    if (ms_graph_is_isolated(top->workspace->graph, node))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s has no edges, so it is in no cluster",
                       name_of(top, node));
    return MS_OK;
}

ms_status ms_scope_cluster_of(const ms_scope *top, int32_t node, int32_t *cluster,
                              ms_context *context) {
    MS_TRY(check_node(top, node, context));
    *cluster = top->shown->labels[node];
    if (*cluster < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s is in no cluster", name_of(top, node));
    return MS_OK;
}

static ms_status check_cluster(const ms_scope *top, int32_t cluster, ms_context *context) {
    if (cluster < 0 || cluster >= top->shown->clusters)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the clusters are numbered from 0 to %d",
                       top->shown->clusters - 1);
    return MS_OK;
}

static ms_status check_other(const ms_scope *top, int32_t node, int32_t cluster,
                             ms_context *context) {
    MS_TRY(check_cluster(top, cluster, context));
    if (cluster == top->shown->labels[node])
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s is in cluster %d already",
                       name_of(top, node), cluster);
    return MS_OK;
}

/* Unsaved edits never fall out of the results, and may fill all but one place there. */
static ms_status make_room(ms_exploration *self, ms_context *context) {
    ms_scope *top = self->top;
    if (ms_scope_count_unsaved(top, top->shown->edit) + 1 < ms_scope_room(top, MS_MAX_RESULTS))
        return MS_OK;
    MS_TRY(ms_rescue(self, context));
    ms_scope_settle_edit(top, 0);
    return MS_OK;
}

/* Edits in a row are one result. */
static void list_edit(ms_scope *top, const ms_clustering *edited) {
    int built_upon = top->shown->edit, number = 0;
    const ms_entry *last = top->result_count ? &top->results[top->result_count - 1] : NULL;
    if (last && last->method == MS_EDITED && last->clustering->edit == built_upon)
        number = last->number;
    if (built_upon)
        ms_scope_settle_edit(top, built_upon);
    ms_scope_list(top, (ms_entry){edited, number, MS_EDITED, .seconds = NAN, .unsaved = true});
}

static void derive_edit(const ms_scope *top, ms_draft *draft) {
    const ms_derivation *before = &ms_inside(top->shown)->derivation;
    const ms_clustering *found = before->command == MS_COMMAND_EXPLORE ? before->from : top->shown;
    if (found)
        ms_draft_set_derivation(
            draft, (ms_derivation){MS_COMMAND_EXPLORE, ms_provenance_of(top->workspace),
                                   .start = MS_START_FROM_PARTITION, .from = found});
    draft->by_hand = true;
}

/* Readies the draft, and the results for it. On failure it is dropped. */
static ms_status finish(ms_exploration *self, ms_draft *draft, ms_context *context) {
    MS_TRY(ms_draft_finish(draft, self->top->workspace, self->top->shown, NAN, context));
    ms_status status = ms_scope_record_run(self->top, context);
    if (status == MS_OK)
        status = make_room(self, context);
    ms_shared_result(draft, status);
    return status;
}

/* Shows the draft, which may be NULL for want of memory. `inner` is as for ms_edit_within. */
static ms_status commit(ms_exploration *self, ms_draft *draft, const ms_scope *inner,
                        ms_context *context) {
    ms_scope *top = self->top;
    if (!draft)
        return MS_FAIL_MEMORY(context);
    ms_clustering *edited = &draft->shown;
    for (int32_t node = 0; node < edited->nodes; node++)
        if (edited->labels[node] != top->shown->labels[node] && !edited->pinned[node])
            draft->loose =
                draft->loose == MS_NO_NODE || draft->loose == node ? node : MS_MANY_NODES;
    if (draft->loose >= 0 && edited->pinned[draft->loose])
        draft->loose = MS_NO_NODE;
    const ms_naming *naming;
    ms_status status = ms_names_after_edit(self, edited->labels, inner, &naming, context);
    if (!ms_shared_result(draft, status))
        return status;
    if ((status = finish(self, draft, context)) != MS_OK) {
        ms_shared_drop(naming);
        return status;
    }
    derive_edit(top, draft);
    edited->origin = MS_EDITED;
    edited->edit = ++top->edits_made;
    list_edit(top, edited);
    ms_scope_show(top, edited);
    ms_shared_store(&top->naming, naming);
    return MS_OK;
}

void ms_tell_edit(ms_exploration *self, const char *format, ...) {
    char done[MS_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(done, sizeof done, format, arguments);
    va_end(arguments);
    const ms_scope *top = self->top;
    double change = top->shown->score - top->undo.at[top->undo.count - 1]->score;
    ms_tell(self, MS_ADVICE_NONE, "%s (Q %s%s).", done, change >= 0 ? "+" : "",
            ms_view_brief(change, 7).text);
}

static ms_draft *draft_of(const ms_scope *top) {
    return ms_draft_create(top->shown->nodes, top->shown);
}

ms_status ms_exploration_move(ms_exploration *self, int32_t node, int32_t cluster,
                              ms_context *context) {
    ms_scope *top = self->top;
    MS_TRY(check_node(top, node, context));
    if (cluster != MS_NEW_CLUSTER)
        MS_TRY(check_other(top, node, cluster, context));
    ms_draft *draft = draft_of(top);
    if (draft)
        draft->shown.labels[node] = cluster == MS_NEW_CLUSTER ? top->shown->clusters : cluster;
    MS_TRY(commit(self, draft, NULL, context));
    int32_t now = top->shown->labels[node];
    if (cluster == MS_NEW_CLUSTER || cluster == now)
        ms_tell_edit(self, "Moved %s to cluster %d", name_of(top, node), now);
    else
        ms_tell_edit(self, "Moved %s to cluster %d, now %d", name_of(top, node), cluster, now);
    return MS_OK;
}

ms_status ms_exploration_pin(ms_exploration *self, int32_t node, bool whole_cluster,
                             ms_context *context) {
    ms_scope *top = self->top;
    int32_t cluster;
    MS_TRY(ms_scope_cluster_of(top, node, &cluster, context));
    bool pinned = !top->shown->pinned[node];
    ms_draft *draft = draft_of(top);
    for (int32_t other = 0; draft && other < top->shown->nodes; other++)
        if (whole_cluster ? top->shown->labels[other] == cluster : other == node)
            draft->shown.pinned[other] = pinned;
    MS_TRY(commit(self, draft, NULL, context));
    ms_tell(self, MS_ADVICE_NONE, "%s %s in cluster %d.", pinned ? "Pinned" : "Unpinned",
            whole_cluster ? "every node" : name_of(top, node), cluster);
    return MS_OK;
}

/* A draft in which the caller is to change the pairs of one node. */
typedef struct everywhere {
    ms_draft *draft;
    const int32_t *pairs;
    int32_t count;
    const char *name;
} everywhere;

static ms_status begin_everywhere(const ms_scope *top, int32_t pair, everywhere *edit,
                                  ms_context *context) {
    const ms_layers *layers = ms_graph_layers(top->workspace->graph);
    if (!layers)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "this graph has no layers");
    int32_t node = layers->node[pair], first = layers->first_copy[node];
    *edit =
        (everywhere){draft_of(top), layers->copies + first, layers->first_copy[node + 1] - first,
                     ms_names_get(ms_dataset_node_names(top->workspace->dataset), node)};
    return edit->draft ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status ms_exploration_move_everywhere(ms_exploration *self, int32_t pair, int32_t cluster,
                                         ms_context *context) {
    ms_scope *top = self->top;
    everywhere edit;
    MS_TRY(check_node(top, pair, context));
    if (cluster != MS_NEW_CLUSTER)
        MS_TRY(check_cluster(top, cluster, context));
    MS_TRY(begin_everywhere(top, pair, &edit, context));
    int32_t label = cluster == MS_NEW_CLUSTER ? top->shown->clusters : cluster, moved = 0;
    for (int32_t i = 0; i < edit.count; i++) {
        moved += top->shown->labels[edit.pairs[i]] != label;
        edit.draft->shown.labels[edit.pairs[i]] = label;
    }
    if (moved == 0) {
        ms_shared_drop(edit.draft);
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s is in cluster %d in all layers already",
                       edit.name, cluster);
    }
    MS_TRY(commit(self, edit.draft, NULL, context));
    ms_tell_edit(self, "Moved %s to cluster %d in %s", edit.name, top->shown->labels[pair],
                 ms_view_counted(moved, "layer").text);
    return MS_OK;
}

ms_status ms_exploration_pin_everywhere(ms_exploration *self, int32_t pair, ms_context *context) {
    ms_scope *top = self->top;
    everywhere edit;
    int32_t cluster;
    MS_TRY(ms_scope_cluster_of(top, pair, &cluster, context));
    MS_TRY(begin_everywhere(top, pair, &edit, context));
    bool pinned = !top->shown->pinned[pair];
    for (int32_t i = 0; i < edit.count; i++)
        edit.draft->shown.pinned[edit.pairs[i]] = pinned;
    MS_TRY(commit(self, edit.draft, NULL, context));
    ms_tell(self, MS_ADVICE_NONE, "%s %s in all layers.", pinned ? "Pinned" : "Unpinned",
            edit.name);
    return MS_OK;
}

ms_status ms_exploration_merge(ms_exploration *self, int32_t node, int32_t cluster,
                               ms_context *context) {
    ms_scope *top = self->top;
    int32_t own;
    MS_TRY(ms_scope_cluster_of(top, node, &own, context));
    MS_TRY(check_other(top, node, cluster, context));
    ms_draft *draft = draft_of(top);
    for (int32_t other = 0; draft && other < top->shown->nodes; other++)
        if (top->shown->labels[other] == own)
            draft->shown.labels[other] = cluster;
    MS_TRY(commit(self, draft, NULL, context));
    ms_tell_edit(self, "Merged clusters %d and %d into cluster %d", own, cluster,
                 top->shown->labels[node]);
    return MS_OK;
}

ms_status ms_scope_focus(const ms_scope *self, int32_t node, int32_t **members, ms_workspace **part,
                         ms_context *context) {
    const ms_clustering *shown = self->shown;
    int32_t cluster, count = 0;
    MS_TRY(ms_scope_cluster_of(self, node, &cluster, context));
    if (shown->sizes[cluster] < 2)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "cluster %d is a single node", cluster);
    if (!(*members = ms_shared_new((size_t)shown->sizes[cluster] * sizeof **members, NULL)))
        return MS_FAIL_MEMORY(context);
    for (int32_t other = 0; other < shown->nodes; other++)
        if (shown->labels[other] == cluster)
            (*members)[count++] = other;
    return ms_workspace_focus(self->workspace, *members, count, part, context);
}

/* Cluster 0 of the part, and its isolated nodes, keep the number that the whole had. */
ms_status ms_edit_within(ms_exploration *self, const int32_t *members, const ms_clustering *part,
                         const ms_scope *inner, ms_context *context) {
    ms_draft *draft = draft_of(self->top);
    for (int32_t i = 0; draft && i < part->nodes; i++) {
        if (part->labels[i] > 0)
            draft->shown.labels[members[i]] = self->top->shown->clusters + part->labels[i] - 1;
        draft->shown.pinned[members[i]] |= part->pinned[i];
    }
    return commit(self, draft, inner, context);
}

/* A tight cluster has no split that raises its own score, until the resolution is high enough. */
static ms_status bisect(const ms_workspace *part, int32_t *labels, ms_context *context) {
    ms_objective_options quality = part->settings->objective;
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

ms_status ms_exploration_split(ms_exploration *self, int32_t node, ms_context *context) {
    int32_t *members = NULL, cluster;
    ms_workspace *part = NULL;
    ms_draft *halves = NULL;
    MS_TRY(ms_scope_cluster_of(self->top, node, &cluster, context));
    ms_status status = ms_scope_focus(self->top, node, &members, &part, context);
    if (status == MS_OK)
        status = (halves = ms_draft_create(part->nodes, NULL))
                     ? bisect(part, halves->shown.labels, context)
                     : MS_FAIL_MEMORY(context);
    if (status == MS_OK)
        status = ms_edit_within(self, members, &halves->shown, NULL, context);
    if (status == MS_OK)
        ms_tell_edit(self, "Split cluster %d in two", cluster);
    ms_workspace_free(part);
    ms_shared_drop(members);
    ms_shared_drop(halves);
    return status;
}

static ms_status take_back(ms_exploration *self, bool redo, ms_context *context) {
    ms_scope *top = self->top;
    ms_undo_stack *from = redo ? &top->redo : &top->undo;
    for (int kept = ms_scope_count_changes(top, from); from->count > kept;)
        ms_scope_pop(from);
    if (from->count == 0) {
        ms_tell(self, MS_ADVICE_NONE, "Nothing to %s.", redo ? "redo" : "undo");
        return MS_OK;
    }
    const ms_clustering *old = from->at[from->count - 1], *copy;
    bool only_names = old == top->shown;
    if (only_names)
        copy = ms_shared_hold(old);
    else
        MS_TRY(ms_scope_carry(top, old, old->origin, &copy, context));
    ms_scope_push(top, redo ? &top->undo : &top->redo);
    ms_shared_store(&top->naming, ms_shared_hold(from->namings[from->count - 1]));
    ms_scope_pop(from);
    ms_shared_store(&top->shown, copy);
    ms_scope_note_best(top, copy);
    top->following &= only_names;
    top->previewing = false;
    ms_tell(self, MS_ADVICE_NONE, redo ? "Redone." : "Undone.");
    return MS_OK;
}

ms_status ms_exploration_undo(ms_exploration *self, ms_context *context) {
    return take_back(self, false, context);
}

ms_status ms_exploration_redo(ms_exploration *self, ms_context *context) {
    return take_back(self, true, context);
}

ms_status ms_exploration_show_best(ms_exploration *self, ms_context *context) {
    ms_scope *top = self->top;
    MS_TRY(ms_scope_record_run(top, context));
    if (ms_clustering_equals(top->best, top->shown)) {
        ms_tell(self, MS_ADVICE_NONE, "This is the best partition seen.");
        return MS_OK;
    }
    const ms_clustering *best;
    MS_TRY(ms_scope_carry(top, top->best, "best", &best, context));
    ms_scope_show(top, best);
    ms_tell(self, MS_ADVICE_NONE, "The best partition seen.");
    return MS_OK;
}

ms_status ms_exploration_preview(ms_exploration *self, const ms_clustering *clustering,
                                 ms_context *context) {
    ms_scope *top = self->top;
    const ms_clustering *copy;
    if (clustering->node_set != top->workspace->node_set)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "that is a partition of other nodes");
    MS_TRY(ms_scope_carry(top, clustering, clustering->origin, &copy, context));
    if (top->previewing)
        ms_shared_store(&top->shown, copy);
    else
        ms_scope_show(top, copy);
    ms_scope_note_best(top, copy);
    top->previewing = true;
    return MS_OK;
}

ms_status ms_exploration_adopt(ms_exploration *self, const ms_clustering *clustering, bool listed,
                               ms_context *context) {
    ms_scope *top = self->top;
    MS_TRY(ms_exploration_preview(self, clustering, context));
    if (listed && clustering->origin)
        ms_scope_list(top, (ms_entry){top->shown, .method = clustering->origin, .seconds = NAN});
    top->previewing = false;
    return MS_OK;
}
