#include "exploration/naming.h"

#include <stdlib.h>

#include <modscope/description.h>

ms_naming *ms_naming_create(int32_t nodes, int32_t room) {
    ms_naming *self = ms_shared_new(sizeof *self, NULL);
    if (!self || !MS_TAKE(ms_shared_pool(self), self->names, room) ||
        !MS_TAKE(ms_shared_pool(self), self->of_node, nodes)) {
        ms_shared_drop(self);
        return NULL;
    }
    self->nodes = nodes;
    for (int32_t node = 0; node < nodes; node++)
        self->of_node[node] = -1;
    return self;
}

bool ms_naming_add(ms_naming *self, ms_cluster_name name) {
    name.text = ms_pool_text(ms_shared_pool(self), name.text);
    if (name.text)
        self->names[self->count++] = name;
    return name.text;
}

ms_status ms_naming_match(const ms_naming *self, const ms_clustering *of, ms_pool *pool,
                          int32_t **matched, ms_context *context) {
    if (!MS_TAKE(pool, *matched, of->clusters))
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < of->clusters; cluster++)
        (*matched)[cluster] = -1;
    if (!self)
        return MS_OK;
    /* A node that a transform has left without edges has not left its cluster. */
    int32_t *present = ms_allocate((size_t)of->nodes, sizeof *present);
    if (!present)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < of->nodes; node++)
        present[node] = of->labels[node] < 0 ? -1 : self->of_node[node];
    ms_status status =
        ms_clusters_follow(present, of->labels, of->nodes, of->clusters, *matched, context);
    free(present);
    return status;
}

ms_status ms_naming_apply(const ms_naming *naming, const ms_clustering *clustering, ms_pool *pool,
                          const char *const **names, ms_context *context) {
    int32_t *matched;
    const char **texts;
    *names = NULL;
    if (!naming)
        return MS_OK;
    MS_TRY(ms_naming_match(naming, clustering, pool, &matched, context));
    if (!MS_TAKE(pool, texts, clustering->clusters))
        return MS_FAIL_MEMORY(context);
    for (int32_t cluster = 0; cluster < clustering->clusters; cluster++)
        if (matched[cluster] >= 0) {
            texts[cluster] = naming->names[matched[cluster]].text;
            *names = texts;
        }
    return MS_OK;
}

int ms_naming_count_since(const ms_naming *self, int serial) {
    int count = 0;
    for (int32_t i = 0; self && i < self->count; i++)
        count += self->names[i].serial > serial;
    return count;
}

/* `places` has each old name and then each given one: its place in the new naming, plus 1. */
static bool name_nodes(const ms_naming *old, const ms_renaming *change, int32_t *places,
                       ms_naming *self) {
    int32_t olds = old ? old->count : 0;
    for (int32_t node = 0; node < self->nodes; node++) {
        int32_t cluster = change->labels[node], before = old ? old->of_node[node] : -1;
        bool is_given = cluster >= 0 && change->given[cluster].text;
        if (!is_given && (before < 0 || change->retired[before]))
            continue;
        int32_t *place = &places[is_given ? olds + cluster : before];
        if (!*place && !ms_naming_add(self, is_given ? change->given[cluster] : old->names[before]))
            return false;
        *place = *place ? *place : self->count;
        self->of_node[node] = *place - 1;
    }
    return true;
}

ms_status ms_naming_revise(const ms_naming *old, int32_t nodes, const ms_renaming *change,
                           const ms_naming **made, ms_context *context) {
    int32_t room = (old ? old->count : 0) + change->clusters;
    ms_naming *self = ms_naming_create(nodes, room);
    int32_t *places = ms_allocate((size_t)room, sizeof *places);
    bool named = self && places && name_nodes(old, change, places, self);
    free(places);
    if (!named || self->count == 0)
        ms_shared_store(&self, NULL);
    *made = self;
    return named ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status ms_naming_of_start(const ms_workspace *workspace, const ms_naming **made,
                             ms_context *context) {
    *made = NULL;
    if (!workspace->initial_names)
        return MS_OK;
    ms_renaming change = {.labels = workspace->initial[0]};
    for (int32_t node = 0; node < workspace->nodes; node++)
        change.clusters = MS_MAX(change.clusters, change.labels[node] + 1);
    if (!(change.given = ms_allocate((size_t)change.clusters, sizeof *change.given)))
        return MS_FAIL_MEMORY(context);
    for (int32_t label = 0; label < change.clusters; label++)
        change.given[label].text = workspace->initial_names[label];
    ms_status status = ms_naming_revise(NULL, workspace->nodes, &change, made, context);
    free(change.given);
    return status;
}
