#include "exploration/clustering.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release(void *object) {
    ms_draft *self = object;
    ms_shared_drop(self->uncut);
    ms_shared_drop(self->derivation.from);
    ms_shared_drop(self->derivation.provenance.settings);
    ms_shared_drop(self->appraised);
}

ms_draft *ms_draft_create(int32_t nodes, const ms_clustering *from) {
    ms_draft *self = ms_shared_new(sizeof *self, release);
    if (!self || !MS_TAKE(ms_shared_pool(self), self->shown.labels, nodes) ||
        !MS_TAKE(ms_shared_pool(self), self->shown.pinned, nodes)) {
        ms_shared_drop(self);
        return NULL;
    }
    self->shown.nodes = nodes;
    self->loose = MS_NO_NODE;
    if (from) {
        memcpy(self->shown.labels, from->labels, (size_t)nodes * sizeof *from->labels);
        memcpy(self->shown.pinned, from->pinned, (size_t)nodes * sizeof *from->pinned);
        self->shown.origin = from->origin;
        self->shown.edit = from->edit;
        self->by_hand = ms_inside(from)->by_hand;
        self->loose = ms_inside(from)->loose;
        self->uncut = ms_shared_hold(ms_inside(from)->uncut);
    }
    return self;
}

bool ms_draft_group_pins(ms_draft *draft, const int32_t *labels) {
    const ms_clustering *self = &draft->shown;
    if (self->pins == 0)
        return true;
    int32_t groups = 0, highest = 0;
    for (int32_t node = 0; node < self->nodes; node++)
        highest = MS_MAX(highest, labels[node]);
    int32_t *group_of = ms_allocate((size_t)highest + 1, sizeof *group_of); /* plus 1 */
    bool grouped = group_of && MS_TAKE(ms_shared_pool(draft), draft->pin_groups, self->nodes);
    for (int32_t node = 0; grouped && node < self->nodes; node++) {
        if (self->pinned[node] && !group_of[labels[node]])
            group_of[labels[node]] = ++groups;
        draft->pin_groups[node] = self->pinned[node] ? group_of[labels[node]] - 1 : -1;
    }
    free(group_of);
    return grouped;
}

void ms_draft_set_derivation(ms_draft *draft, ms_derivation derivation) {
    if (derivation.from && derivation.start != MS_START_FROM_PARTITION && !derivation.from->pins)
        derivation.from = NULL;
    derivation.length = derivation.from ? ms_inside(derivation.from)->derivation.length + 1 : 0;
    if (derivation.length > MS_MAX_DERIVATION)
        return;
    ms_shared_hold(derivation.from);
    ms_shared_hold(derivation.provenance.settings);
    draft->derivation = derivation;
}

ms_status ms_draft_count(ms_draft *draft, const ms_graph *graph, ms_context *context) {
    ms_clustering *self = &draft->shown;
    MS_TRY(ms_labels_renumber(self->labels, self->nodes, graph, &self->clusters, context));
    if (!MS_TAKE(ms_shared_pool(self), self->sizes, self->clusters))
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < self->nodes; node++) {
        if (self->labels[node] >= 0)
            self->sizes[self->labels[node]]++;
        else
            self->pinned[node] = false;
        self->pins += self->pinned[node];
    }
    if (!ms_draft_group_pins(draft, self->labels))
        return MS_FAIL_MEMORY(context);
    return ms_effective_clusters(self->labels, self->nodes, &self->effective, context);
}

static ms_view_colouring colouring_of(const ms_clustering *self) {
    return (ms_view_colouring){self->labels, self->clusters, self->colours};
}

static ms_status complete(ms_draft *draft, const ms_workspace *of, const ms_clustering *before,
                          ms_context *context) {
    ms_clustering *self = &draft->shown;
    self->node_set = of->node_set;
    MS_TRY(ms_draft_count(draft, of->graph, context));
    if (!MS_TAKE(ms_shared_pool(self), self->colours, self->clusters))
        return MS_FAIL_MEMORY(context);
    if (isnan(self->score))
        MS_TRY(ms_score(of->objective, self->labels, &self->score, context));
    ms_view_colouring now = colouring_of(self), then = colouring_of(before ? before : self);
    return ms_view_inherit_colours(before ? &then : NULL, &now, self->nodes, context);
}

ms_status ms_draft_finish(ms_draft *draft, const ms_workspace *of, const ms_clustering *before,
                          double score, ms_context *context) {
    if (!draft)
        return MS_FAIL_MEMORY(context);
    draft->shown.score = score;
    ms_status status = complete(draft, of, before, context);
    if (status != MS_OK)
        ms_shared_drop(draft);
    return status;
}

ms_status ms_clustering_opening(const ms_workspace *of, ms_draft **made, ms_context *context) {
    ms_draft *draft = ms_draft_create(of->nodes, NULL);
    for (int32_t node = 0; draft && node < of->nodes; node++) {
        draft->shown.pinned[node] = of->pins && of->pins[node] >= 0;
        if (of->initial_count > 0)
            draft->shown.labels[node] = of->initial[0][node];
        else if (draft->shown.pinned[node])
            draft->shown.labels[node] = of->pins[node] + 1;
    }
    MS_TRY(ms_draft_finish(draft, of, NULL, NAN, context));
    if (of->pins && !ms_draft_group_pins(draft, of->pins)) {
        ms_shared_drop(draft);
        return MS_FAIL_MEMORY(context);
    }
    draft->opening = true;
    *made = draft;
    return MS_OK;
}

ms_status ms_clustering_derive(const ms_workspace *of, const ms_clustering *start,
                               const int32_t *labels, const ms_clustering *before, double score,
                               ms_draft **made, ms_context *context) {
    ms_draft *draft = ms_draft_create(start->nodes, start);
    if (draft)
        memcpy(draft->shown.labels, labels, (size_t)start->nodes * sizeof *labels);
    MS_TRY(ms_draft_finish(draft, of, before, score, context));
    draft->shown.origin = NULL;
    if (draft->loose != MS_NO_NODE && !ms_clustering_equals(&draft->shown, start)) {
        draft->shown.edit = 0;
        draft->loose = MS_NO_NODE;
    }
    *made = draft;
    return MS_OK;
}

static bool is_cut(const ms_clustering *self, int32_t node) {
    return self->labels[node] < 0 && ms_inside(self)->uncut->labels[node] >= 0;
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

ms_draft *ms_clustering_restore(const ms_clustering *self) {
    ms_draft *draft = ms_draft_create(self->nodes, self);
    const ms_clustering *uncut = ms_inside(self)->uncut;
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
        draft->shown.labels[node] = tally->cluster;
        draft->shown.pinned[node] = uncut->pinned[node];
    }
    free(votes);
    return draft;
}

ms_status ms_clustering_carry(const ms_clustering *old, const ms_workspace *onto, ms_draft **made,
                              ms_context *context) {
    ms_draft *whole = ms_clustering_restore(old);
    ms_draft *draft = whole ? ms_draft_create(old->nodes, &whole->shown) : NULL;
    for (int32_t node = 0; draft && !draft->uncut && node < old->nodes; node++)
        if (whole->shown.labels[node] >= 0 && ms_graph_is_isolated(onto->graph, node))
            draft->uncut = ms_shared_hold(whole);
    ms_shared_drop(whole);
    MS_TRY(ms_draft_finish(draft, onto, old, NAN, context));
    if (ms_clustering_equals(&draft->shown, old) && ms_clustering_same_pins(&draft->shown, old))
        ms_draft_set_derivation(draft, ms_inside(old)->derivation);
    *made = draft;
    return MS_OK;
}

bool ms_clustering_hides_edits(const ms_clustering *self) {
    const ms_draft *uncut = ms_inside(ms_inside(self)->uncut);
    for (int32_t node = 0; uncut && node < self->nodes; node++)
        if (is_cut(self, node) &&
            (uncut->shown.pinned[node] || uncut->loose == node || uncut->loose == MS_MANY_NODES))
            return true;
    return false;
}

bool ms_clustering_same_pins(const ms_clustering *left, const ms_clustering *right) {
    return left->pins == right->pins &&
           (left->pins == 0 || memcmp(ms_inside(left)->pin_groups, ms_inside(right)->pin_groups,
                                      (size_t)left->nodes * sizeof(int32_t)) == 0);
}

bool ms_clustering_equals(const ms_clustering *left, const ms_clustering *right) {
    return left->nodes == right->nodes && left->clusters == right->clusters &&
           memcmp(left->labels, right->labels, (size_t)left->nodes * sizeof *left->labels) == 0;
}

static void put_name(FILE *table, const char *name) {
    char safe[MS_MESSAGE_SIZE];
    fputs(",\"", table);
    for (const char *next = ms_escape(name ? name : "", safe, sizeof safe); *next; next++) {
        if (*next == '"')
            fputc('"', table);
        fputc(*next, table);
    }
    fputc('"', table);
}

char *ms_clustering_table(const ms_clustering *self, const char *const *names,
                          const ms_workspace *of) {
    const ms_layers *layers = of ? ms_graph_layers(of->graph) : NULL;
    char *text = NULL;
    size_t size;
    FILE *table = open_memstream(&text, &size);
    if (!table)
        return NULL;
    fprintf(table, "cluster,pinned%s%s\n", names ? "," MS_TITLE_CLUSTER_NAME : "",
            layers ? ",node,layer" : "");
    for (int32_t node = 0; node < self->nodes; node++) {
        fprintf(table, "%d,%d", self->labels[node], self->pinned[node]);
        if (names)
            put_name(table, self->labels[node] < 0 ? NULL : names[self->labels[node]]);
        if (layers) {
            put_name(table, ms_names_get(ms_dataset_node_names(of->dataset), layers->node[node]));
            fprintf(table, ",%d", layers->layer[node]);
        }
        fputc('\n', table);
    }
    bool failed = ferror(table);
    if (fclose(table) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
