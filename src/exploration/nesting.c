/* Opening a cluster as a scope, and coming back out. */
#include <stdio.h>
#include <string.h>

#include "exploration/scope.h"

/* A part is cut from the transformed graph, so a transform there must not repeat those of the
 * whole. The rule for negative weights stays: repeating it changes nothing, and the objective reads
 * it. */
static ms_status forget_transforms(const ms_workspace *cut, ms_workspace **part,
                                   ms_context *context) {
    ms_settings *settings;
    MS_TRY(ms_settings_copy(cut->settings, &settings, context));
    const ms_setting *setting;
    for (int i = 0; (setting = ms_setting_at(i)); i++)
        if ((setting->stale & MS_STALE_TRANSFORMS) && strcmp(setting->name, "negative") != 0)
            ms_settings_unset(settings, setting->name);
    ms_status status = ms_workspace_revise(cut, settings, 0, part, context);
    ms_settings_free(settings);
    return status;
}

static ms_status open_part(const ms_scope *top, const ms_workspace *cut, int32_t cluster,
                           ms_scope **inner, ms_context *context) {
    ms_workspace *part;
    MS_TRY(forget_transforms(cut, &part, context));
    char title[256];
    snprintf(title, sizeof title, "%.200s › cluster %d", top->workspace->title, cluster);
    part->checksum = top->workspace->checksum;
    if ((part->title = ms_pool_text(ms_shared_pool(part), title)))
        return ms_scope_open(part, inner, context);
    ms_workspace_free(part);
    return MS_FAIL_MEMORY(context);
}

ms_status ms_exploration_enter(ms_exploration *self, int32_t node, ms_context *context) {
    const ms_scope *top = self->top;
    if (self->depth + 1 == MS_MAX_SCOPES)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "clusters open no deeper than this");
    int32_t *members = NULL;
    ms_workspace *cut = NULL;
    ms_scope *inner = NULL;
    ms_status status = ms_scope_focus(top, node, &members, &cut, context);
    if (status == MS_OK)
        status = open_part(top, cut, top->shown->labels[node], &inner, context);
    ms_workspace_free(cut);
    if (status != MS_OK) {
        ms_shared_drop(members);
        return status;
    }
    inner->members = members;
    inner->method_chosen = top->method_chosen;
    self->top = self->scopes[++self->depth] = inner;
    ms_tell(self, MS_ADVICE_LEAVE, "Cluster %d as a graph of its own.", top->shown->labels[node]);
    return MS_OK;
}

void ms_close_scopes(ms_exploration *self, int depth) {
    for (; self->top && self->depth >= depth; self->depth--) {
        ms_studies_forget(self->studies, self->scopes[self->depth]->workspace->node_set);
        ms_shared_store(&self->scopes[self->depth], NULL);
    }
    self->depth = MS_MAX(depth - 1, 0);
    self->top = self->scopes[self->depth];
}

static ms_status leave(ms_exploration *self, const ms_clustering *found, bool asked,
                       ms_context *context) {
    ms_scope *inner = self->top;
    bool split = false;
    int32_t pins = 0;
    for (int32_t node = 0; node < found->nodes; node++) {
        split |= found->labels[node] > 0;
        pins += found->pinned[node];
    }
    bool brings = asked || (pins > 0 && !split);
    int saved = inner->names_saved, hidden;
    MS_TRY(ms_scope_count_hidden_names(inner, saved, &hidden, context));
    /* Names that come along need no rescue. */
    inner->names_saved = brings && !hidden ? ms_next_serial() : saved;
    ms_status rescued = ms_rescue_from(self, self->depth, brings ? found->edit : 0, context);
    inner->names_saved = saved;
    MS_TRY(rescued);
    if (brings) {
        self->top = self->scopes[--self->depth];
        ms_status status = ms_edit_within(self, inner->members, found, inner, context);
        if (status == MS_OK)
            ms_tell_edit(self, "Brought back %s%s%s",
                         ms_view_counted(inner->shown->clusters, "cluster").text,
                         pins ? " and " : "", pins ? ms_view_counted(pins, "pin").text : "");
        self->top = self->scopes[++self->depth];
        MS_TRY(status);
    }
    ms_close_scopes(self, self->depth);
    return MS_OK;
}

ms_status ms_exploration_leave(ms_exploration *self, bool with_clusters, ms_context *context) {
    if (self->depth == 0) {
        ms_tell(self, MS_ADVICE_NONE, "This is the whole graph.");
        return MS_OK;
    }
    ms_draft *found = ms_clustering_restore(self->top->shown);
    ms_status status =
        found ? leave(self, &found->shown, with_clusters, context) : MS_FAIL_MEMORY(context);
    ms_shared_drop(found);
    return status;
}
