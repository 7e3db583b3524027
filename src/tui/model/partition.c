#include "tui/model/partition.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release_subject(void *object) {
    subject *self = object;
    ms_workspace_free(self->workspace);
    ms_shared_drop(self->provenance);
}

ms_status subject_create(ms_workspace *workspace, const provenance *read, subject **made,
                         ms_context *context) {
    subject *self = *made = ms_shared_new(sizeof *self, release_subject);
    if (!self) {
        ms_workspace_free(workspace);
        return MS_FAIL_MEMORY(context);
    }
    self->workspace = workspace;
    if (!(self->provenance = provenance_create(workspace->settings, read))) {
        ms_shared_store(made, NULL);
        return MS_FAIL_MEMORY(context);
    }
    snprintf(self->title, sizeof self->title, "%s", workspace->title);
    for (int32_t node = workspace->nodes - 1; node >= 0; node -= 1 + workspace->nodes / 1000) {
        int length = (int)strnlen(ms_names_get(workspace->names, node), 100);
        self->name_length = MS_MAX(self->name_length, length);
    }
    return MS_OK;
}

static void release_partition(void *object) {
    partition *self = object;
    ms_shared_drop(self->uncut);
    ms_shared_drop(self->carried);
}

partition *partition_draft(int32_t nodes, const partition *from) {
    partition *self = ms_shared_new(sizeof *self, release_partition);
    if (!self || !MS_TAKE(ms_shared_pool(self), self->labels, nodes) ||
        !MS_TAKE(ms_shared_pool(self), self->pinned, nodes)) {
        ms_shared_drop(self);
        return NULL;
    }
    self->nodes = nodes;
    self->loose = NO_NODE;
    if (from) {
        memcpy(self->labels, from->labels, (size_t)nodes * sizeof *self->labels);
        memcpy(self->pinned, from->pinned, (size_t)nodes * sizeof *self->pinned);
        self->origin = from->origin;
        self->edit = from->edit;
        self->loose = from->loose;
        self->uncut = ms_shared_hold(from->uncut);
    }
    return self;
}

bool partition_group_pins(partition *self, const int32_t *labels) {
    if (self->pins == 0)
        return true;
    int32_t groups = 0, highest = 0;
    for (int32_t node = 0; node < self->nodes; node++)
        highest = MS_MAX(highest, labels[node]);
    int32_t *group_of = ms_allocate((size_t)highest + 1, sizeof *group_of); /* plus 1 */
    bool grouped = group_of && MS_TAKE(ms_shared_pool(self), self->pin_groups, self->nodes);
    for (int32_t node = 0; grouped && node < self->nodes; node++) {
        if (self->pinned[node] && !group_of[labels[node]])
            group_of[labels[node]] = ++groups;
        self->pin_groups[node] = self->pinned[node] ? group_of[labels[node]] - 1 : -1;
    }
    free(group_of);
    return grouped;
}

static ms_view_colouring colouring_of(const partition *self) {
    return (ms_view_colouring){self->labels, self->clusters, self->colours};
}

static ms_status complete(partition *self, const ms_workspace *workspace, const partition *before,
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
    if (!partition_group_pins(self, self->labels))
        return MS_FAIL_MEMORY(context);
    if (isnan(self->score))
        MS_TRY(ms_score(workspace->objective, self->labels, &self->score, context));
    MS_TRY(ms_effective_clusters(self->labels, self->nodes, &self->effective, context));
    ms_view_colouring now = colouring_of(self), then = colouring_of(before ? before : self);
    return ms_view_inherit_colours(before ? &then : NULL, &now, self->nodes, context);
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

ms_status partition_derive(const subject *of, const partition *start, const int32_t *labels,
                           const partition *before, double score, partition **made,
                           ms_context *context) {
    partition *draft = partition_draft(start->nodes, start);
    if (draft)
        memcpy(draft->labels, labels, (size_t)draft->nodes * sizeof *labels);
    MS_TRY(partition_finish(draft, of, before, score, context));
    draft->origin = NULL;
    if (start->loose != NO_NODE && !partition_equals(draft, start)) {
        draft->edit = 0;
        draft->loose = NO_NODE;
    }
    *made = draft;
    return MS_OK;
}

static bool is_cut(const partition *self, int32_t node) {
    return self->labels[node] < 0 && self->uncut->labels[node] >= 0;
}

/* Where the rest of a cluster has gone, by the vote of Boyer and Moore. A pin outvotes all. */
typedef struct vote {
    int32_t cluster, lead;
    bool cast, pinned;
} vote;

static void cast(vote *tally, int32_t cluster, bool pinned) {
    if (tally->pinned)
        return;
    if (pinned || tally->lead == 0)
        *tally = (vote){cluster, 0, true, pinned};
    tally->lead += cluster == tally->cluster ? 1 : -1;
}

partition *partition_restore(const partition *self) {
    partition *draft = partition_draft(self->nodes, self);
    const partition *uncut = self->uncut;
    if (!draft || !uncut)
        return draft;
    ms_shared_store(&draft->uncut, NULL);
    vote *votes = ms_allocate((size_t)self->nodes, sizeof *votes);
    if (!votes) {
        ms_shared_drop(draft);
        return NULL;
    }
    for (int32_t node = 0; node < self->nodes; node++)
        if (self->labels[node] >= 0 && uncut->labels[node] >= 0)
            cast(&votes[uncut->labels[node]], self->labels[node],
                 self->pinned[node] && uncut->pinned[node]);
    for (int32_t node = 0, clusters = self->clusters; node < self->nodes; node++) {
        if (!is_cut(self, node))
            continue;
        vote *tally = &votes[uncut->labels[node]];
        if (!tally->cast)
            cast(tally, clusters++, false);
        draft->labels[node] = tally->cluster;
        draft->pinned[node] = uncut->pinned[node];
    }
    free(votes);
    return draft;
}

ms_status partition_carry(const partition *old, const subject *onto, partition **made,
                          ms_context *context) {
    partition *whole = partition_restore(old);
    partition *draft = whole ? partition_draft(old->nodes, whole) : NULL;
    for (int32_t node = 0; draft && !draft->uncut && node < old->nodes; node++)
        if (whole->labels[node] >= 0 && ms_graph_is_isolated(onto->workspace->graph, node))
            draft->uncut = ms_shared_hold(whole);
    ms_shared_drop(whole);
    MS_TRY(partition_finish(draft, onto, old, NAN, context));
    *made = draft;
    return MS_OK;
}

bool partition_hides_edits(const partition *self) {
    const partition *uncut = self->uncut;
    for (int32_t node = 0; uncut && node < self->nodes; node++)
        if (is_cut(self, node) &&
            (uncut->pinned[node] || uncut->loose == node || uncut->loose == MANY_NODES))
            return true;
    return false;
}

bool partition_same_pins(const partition *left, const partition *right) {
    return left->pins == right->pins &&
           (left->pins == 0 || memcmp(left->pin_groups, right->pin_groups,
                                      (size_t)left->nodes * sizeof *left->pin_groups) == 0);
}

bool partition_equals(const partition *left, const partition *right) {
    return left->clusters == right->clusters &&
           memcmp(left->labels, right->labels, (size_t)left->nodes * sizeof *left->labels) == 0;
}

ms_view_source partition_source(const partition *self, const subject *of) {
    return (ms_view_source){.objective = of->workspace->objective,
                            .names = of->workspace->names,
                            .labels = self->labels,
                            .clusters = self->clusters};
}
