/* Giving names to clusters, and keeping them on their clusters through an edit. */
#include <string.h>

#include "exploration/scope.h"

/* A change to the names of the partition shown, while it is worked out. */
typedef struct plan {
    ms_pool pool;
    const ms_naming *old;
    int32_t *matched; /* the name of each cluster shown, or -1 */
    ms_renaming change;
} plan;

static ms_status begin(const ms_scope *scope, const int32_t *labels, int32_t clusters, plan *self,
                       ms_context *context) {
    *self = (plan){.old = scope->naming, .change = {.labels = labels, .clusters = clusters}};
    if (!MS_TAKE(&self->pool, self->change.given, clusters) ||
        !MS_TAKE(&self->pool, self->change.retired, self->old ? self->old->count : 0))
        return MS_FAIL_MEMORY(context);
    return ms_naming_match(self->old, scope->shown, &self->pool, &self->matched, context);
}

/* Takes the name, if any, from a cluster that is shown. */
static ms_cluster_name retire(plan *self, int32_t cluster) {
    if (cluster < 0 || self->matched[cluster] < 0)
        return (ms_cluster_name){0};
    self->change.retired[self->matched[cluster]] = true;
    return self->old->names[self->matched[cluster]];
}

/* Whether it takes nodes from a name that is neither on screen nor in a file. */
static bool buries_a_name(const ms_scope *scope, const plan *self, bool *shown) {
    for (int32_t cluster = 0; cluster < scope->shown->clusters; cluster++)
        if (self->matched[cluster] >= 0)
            shown[self->matched[cluster]] = true;
    int kept = MS_MAX(scope->names_saved, scope->names_rescued);
    for (int32_t node = 0; node < self->old->nodes; node++) {
        int32_t name = self->old->of_node[node], cluster = self->change.labels[node];
        if (name >= 0 && !shown[name] && self->old->names[name].serial > kept && cluster >= 0 &&
            self->change.given[cluster].text)
            return true;
    }
    return false;
}

static ms_status rescue_buried(ms_exploration *exploration, plan *self, ms_context *context) {
    bool *shown;
    if (!self->old)
        return MS_OK;
    if (!MS_TAKE(&self->pool, shown, self->old->count))
        return MS_FAIL_MEMORY(context);
    if (!buries_a_name(exploration->top, self, shown))
        return MS_OK;
    MS_TRY(ms_rescue(exploration, context));
    exploration->top->names_rescued = ms_next_serial();
    return MS_OK;
}

/* Releases the plan, whatever the status. */
static ms_status conclude(ms_exploration *exploration, plan *self, ms_status status,
                          const ms_naming **made, ms_context *context) {
    *made = NULL;
    if (status == MS_OK)
        status = rescue_buried(exploration, self, context);
    if (status == MS_OK)
        status = ms_naming_revise(self->old, exploration->top->shown->nodes, &self->change, made,
                                  context);
    ms_pool_release(&self->pool);
    return status;
}

/* A cluster that the edit changes keeps its name, however few of its nodes are left. One that goes
 * whole into another brings its name along, unless that one is named and no smaller. */
static ms_status follow_edit(const ms_clustering *shown, plan *self, ms_context *context) {
    int32_t *left, *gone_to;
    ms_cluster_name *given = self->change.given;
    if (!MS_TAKE(&self->pool, left, shown->clusters) ||
        !MS_TAKE(&self->pool, gone_to, shown->clusters))
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; node < shown->nodes; node++) {
        int32_t from = shown->labels[node], to = self->change.labels[node];
        if (from == to)
            continue;
        if (to < shown->clusters)
            given[to] = retire(self, to);
        if (from >= 0) {
            given[from] = retire(self, from);
            left[from]++;
            gone_to[from] = to;
        }
    }
    for (int32_t from = 0; from < shown->clusters; from++) {
        int32_t to = gone_to[from];
        if (left[from] == shown->sizes[from] && given[from].text &&
            (!given[to].text || shown->sizes[from] > shown->sizes[to]))
            given[to] = given[from];
    }
    return MS_OK;
}

/* The names of an opened cluster's parts take the place of the name of the whole. */
static ms_status bring_names(const ms_scope *outer, const ms_scope *inner, plan *self,
                             ms_context *context) {
    int32_t *matched;
    MS_TRY(ms_naming_match(inner->naming, inner->shown, &self->pool, &matched, context));
    for (int32_t i = 0; i < inner->shown->nodes; i++) {
        int32_t part = inner->shown->labels[i], node = inner->members[i];
        if (part < 0 || matched[part] < 0)
            continue;
        retire(self, outer->shown->labels[node]);
        self->change.given[self->change.labels[node]] =
            (ms_cluster_name){inner->naming->names[matched[part]].text, ms_next_serial()};
    }
    return MS_OK;
}

ms_status ms_names_after_edit(ms_exploration *self, const int32_t *labels, const ms_scope *inner,
                              const ms_naming **made, ms_context *context) {
    const ms_scope *top = self->top;
    bool brings = inner && inner->naming;
    *made = NULL;
    if (!top->naming && !brings)
        return MS_OK;
    int32_t clusters = top->shown->clusters;
    for (int32_t node = 0; node < top->shown->nodes; node++)
        clusters = MS_MAX(clusters, labels[node] + 1);
    plan edit;
    ms_status status = begin(top, labels, clusters, &edit, context);
    if (status == MS_OK)
        status = follow_edit(top->shown, &edit, context);
    if (status == MS_OK && brings)
        status = bring_names(top, inner, &edit, context);
    return conclude(self, &edit, status, made, context);
}

static void tell_names(const ms_exploration *self, const char *const *names) {
    int32_t changed = 0, last = 0;
    for (int32_t cluster = 0; cluster < self->top->shown->clusters; cluster++)
        if (names[cluster]) {
            changed++;
            last = cluster;
        }
    if (changed != 1)
        ms_tell(self, MS_ADVICE_UNDO, "Named %s.", ms_view_counted(changed, "cluster").text);
    else if (*names[last])
        ms_tell(self, MS_ADVICE_NONE, "Cluster %d is %s.", last, names[last]);
    else
        ms_tell(self, MS_ADVICE_NONE, "Cluster %d has no name.", last);
}

ms_status ms_exploration_name_clusters(ms_exploration *self, const char *const *names,
                                       ms_context *context) {
    ms_scope *top = self->top;
    const ms_clustering *shown = top->shown;
    plan naming;
    const ms_naming *made;
    ms_status status = begin(top, shown->labels, shown->clusters, &naming, context);
    for (int32_t cluster = 0; status == MS_OK && cluster < shown->clusters; cluster++) {
        if (names[cluster])
            retire(&naming, cluster);
        if (names[cluster] && *names[cluster])
            naming.change.given[cluster] = (ms_cluster_name){names[cluster], ms_next_serial()};
    }
    MS_TRY(conclude(self, &naming, status, &made, context));
    ms_scope_begin_change(top);
    ms_shared_store(&top->naming, made);
    tell_names(self, names);
    return MS_OK;
}

ms_status ms_exploration_rename(ms_exploration *self, int32_t node, const char *name,
                                ms_context *context) {
    int32_t cluster;
    MS_TRY(ms_scope_cluster_of(self->top, node, &cluster, context));
    ms_pool pool = {0};
    const char **names = MS_TAKE(&pool, names, self->top->shown->clusters);
    if (!names)
        return MS_FAIL_MEMORY(context);
    names[cluster] = name;
    ms_status status = ms_exploration_name_clusters(self, names, context);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_scope_count_hidden_names(const ms_scope *self, int since, int *count,
                                      ms_context *context) {
    ms_pool pool = {0};
    int32_t *matched;
    *count = ms_naming_count_since(self->naming, since);
    if (*count == 0)
        return MS_OK;
    ms_status status = ms_naming_match(self->naming, self->shown, &pool, &matched, context);
    for (int32_t cluster = 0; status == MS_OK && cluster < self->shown->clusters; cluster++)
        *count -= matched[cluster] >= 0 && self->naming->names[matched[cluster]].serial > since;
    ms_pool_release(&pool);
    return status;
}
