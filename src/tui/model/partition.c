#include "tui/model/partition.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "view/colours.h"

static void release_subject(void *object) {
    subject *self = object;
    app_workspace_free(self->workspace);
}

ms_status subject_create(app_workspace *workspace, const app_settings *settings, subject **made,
                         ms_context *context) {
    subject *self = *made = ms_shared_new(sizeof *self, release_subject);
    if (!self) {
        app_workspace_free(workspace);
        return MS_FAIL_MEMORY(context);
    }
    self->workspace = workspace;
    self->settings = *settings;
    snprintf(self->title, sizeof self->title, "%s", workspace->title);
    for (int32_t node = workspace->nodes - 1; node >= 0; node -= 1 + workspace->nodes / 1000) {
        int length = (int)strnlen(ms_names_get(workspace->names, node), 100);
        self->name_length = MS_MAX(self->name_length, length);
    }
    return MS_OK;
}

partition *partition_draft(int32_t nodes, const partition *from) {
    partition *self = ms_shared_new(sizeof *self, NULL);
    if (!self || !MS_TAKE(ms_shared_pool(self), self->labels, nodes) ||
        !MS_TAKE(ms_shared_pool(self), self->pinned, nodes)) {
        ms_shared_drop(self);
        return NULL;
    }
    self->nodes = nodes;
    if (from) {
        memcpy(self->labels, from->labels, (size_t)nodes * sizeof *self->labels);
        memcpy(self->pinned, from->pinned, (size_t)nodes * sizeof *self->pinned);
        self->origin = from->origin;
        self->edit = from->edit;
    }
    return self;
}

static view_colouring colouring_of(const partition *self) {
    return (view_colouring){self->labels, self->clusters, self->colours};
}

static ms_status complete(partition *self, const app_workspace *workspace, const partition *before,
                          ms_context *context) {
    MS_TRY(
        ms_labels_renumber(self->labels, self->nodes, workspace->graph, &self->clusters, context));
    if (!MS_TAKE(ms_shared_pool(self), self->sizes, self->clusters) ||
        !MS_TAKE(ms_shared_pool(self), self->colours, self->clusters))
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < self->nodes; node++) {
        if (self->labels[node] >= 0)
            self->sizes[self->labels[node]]++;
        else
            self->pinned[node] = false;
        self->pins += self->pinned[node];
    }
    if (isnan(self->score))
        MS_TRY(ms_score(workspace->objective, self->labels, &self->score, context));
    MS_TRY(ms_effective_clusters(self->labels, self->nodes, &self->effective, context));
    view_colouring now = colouring_of(self), then = colouring_of(before ? before : self);
    return view_inherit_colours(before ? &then : NULL, &now, self->nodes, context);
}

ms_status partition_finish(partition *draft, const subject *of, const partition *before,
                           double score, ms_context *context) {
    if (!draft)
        return MS_FAIL_MEMORY(context);
    draft->score = score;
    ms_status status = complete(draft, of->workspace, before, context);
    if (status != MS_OK)
        ms_shared_drop(draft);
    return status;
}

ms_status partition_create(const subject *of, const int32_t *labels, const partition *before,
                           double score, partition **made, ms_context *context) {
    partition *draft = partition_draft(of->workspace->nodes, NULL);
    if (draft)
        memcpy(draft->labels, labels, (size_t)draft->nodes * sizeof *labels);
    ms_status status = partition_finish(draft, of, before, score, context);
    *made = status == MS_OK ? draft : NULL;
    return status;
}

bool partition_equals(const partition *left, const partition *right) {
    return left->clusters == right->clusters &&
           memcmp(left->labels, right->labels, (size_t)left->nodes * sizeof *left->labels) == 0;
}

int32_t *partition_pins(const partition *self, ms_pool *pool) {
    int32_t *pins = NULL;
    if (self->pins == 0 || !MS_TAKE(pool, pins, self->nodes))
        return NULL;
    for (int32_t node = 0; node < self->nodes; node++)
        pins[node] = self->pinned[node] ? self->labels[node] : -1;
    return pins;
}

view_source partition_source(const partition *self, const subject *of) {
    return (view_source){.objective = of->workspace->objective,
                         .names = of->workspace->names,
                         .labels = self->labels,
                         .clusters = self->clusters};
}
