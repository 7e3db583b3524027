#include "tui/work/product.h"

#include <math.h>
#include <string.h>

static bool is_same_window(ms_map_window left, ms_map_window right) {
    return left.x == right.x && left.y == right.y && left.zoom == right.zoom;
}

bool request_same_wishes(const request *left, const request *right) {
    return left->task == right->task && left->other == right->other &&
           left->naming == right->naming && left->settings == right->settings &&
           left->path == right->path && ms_view_look_equals(left->look, right->look) &&
           memcmp(&left->window, &right->window, sizeof left->window) == 0 &&
           is_same_window(left->map_window, right->map_window) && left->node == right->node &&
           left->sort == right->sort && left->reversed == right->reversed;
}

static int revision_of(const ms_workspace *of) {
    return of ? of->revision : 0;
}

bool request_equals(const request *left, const request *right) {
    return request_same_wishes(left, right) &&
           revision_of(left->workspace) == revision_of(right->workspace) &&
           left->shown == right->shown && left->measured == right->measured &&
           left->trusted == right->trusted && left->snapshot == right->snapshot &&
           left->findings == right->findings && left->placed == right->placed;
}

static void for_each_part(product *self, void (*visit)(const void *object)) {
    request *asked = &self->request;
    const void *parts[] = {asked->workspace, asked->shown,    asked->measured, asked->trusted,
                           asked->snapshot,  asked->findings, asked->other,    asked->naming,
                           asked->settings,  asked->path,     asked->placed,   self->base};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        visit(parts[i]);
}

static void hold(const void *object) {
    ms_shared_hold(object);
}

static void release(void *object) {
    product *self = object;
    ms_comparison_free(self->comparison);
    ms_assessment_free(self->assessment);
    ms_description_free(self->description);
    ms_preview_free(self->preview);
    for_each_part(self, ms_shared_drop);
}

product *product_create(const request *wanted, product *base) {
    product *self = ms_shared_new(sizeof *self, release);
    if (self) {
        self->request = *wanted;
        self->base = base;
        for_each_part(self, hold);
    }
    return self;
}

ms_status product_make(void *job, ms_context *context) {
    product *made = job;
    MS_TRY(ms_naming_apply(made->request.naming, made->request.shown, ms_shared_pool(made),
                           &made->cluster_names, context));
    return made->request.task(made, context);
}

ms_status product_reserve(product *made, size_t size, ms_context *context) {
    made->data = ms_pool_take(ms_shared_pool(made), 1, size);
    return made->data ? MS_OK : MS_FAIL_MEMORY(context);
}

ms_status measures_compute(product *made, ms_context *context) {
    const ms_workspace *of = made->request.workspace;
    const ms_clustering *shown = made->request.shown;
    MS_TRY(product_reserve(made, sizeof(measures), context));
    measures *self = made->data;
    MS_TRY(ms_assess(of, shown->labels, &made->assessment, context));
    *self = (measures){made->assessment->silhouettes, made->assessment->roles,
                       made->assessment->mean_silhouette, 0};
    double lowest = INFINITY;
    for (int32_t node = 0; node < shown->nodes; node++)
        if (self->silhouettes[node].value < lowest) {
            lowest = self->silhouettes[node].value;
            self->worst = node;
        }
    return MS_OK;
}

ms_status trust_compute(product *made, ms_context *context) {
    const ms_clustering *shown = made->request.shown;
    MS_TRY(product_reserve(made, (size_t)shown->clusters * sizeof(ms_cluster_trust), context));
    ms_trust_basis basis;
    return ms_workspace_trust(made->request.workspace, shown->labels, shown->clusters, made->data,
                              &basis, context);
}

ms_view_source source_of(const ms_workspace *workspace, const ms_clustering *shown,
                         const ms_assessment *measured, const ms_snapshot *step,
                         const ms_findings *consensus) {
    return (ms_view_source){.objective = workspace->objective,
                            .names = workspace->names,
                            .labels = shown->labels,
                            .clusters = shown->clusters,
                            .silhouettes = measured ? measured->silhouettes : NULL,
                            .roles = measured ? measured->roles : NULL,
                            .memberships = step ? step->memberships : NULL,
                            .columns = step ? step->columns : 0,
                            .ensemble = consensus ? &consensus->consensus.ensemble : NULL};
}
