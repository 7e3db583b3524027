#include "view/map/backbone.h"

#include <math.h>

#include "base/context.h"
#include "base/random.h"
#include "graph/assemble.h"
#include "partition/multilayer.h"
#include "view/map/strongest.h"

/* All the links of a correlation matrix, or of a hub, would pull everything into one ball. */
enum { LINKS_KEPT = MS_MOST_STRONGEST, FEW_NODES = 30 };
/* A coarser graph that is nearly as large, as one of many components is, would not help. */
static const double LEAST_SHRINKAGE = 0.8;

/* Sums the links of each group in turn, and keeps the strongest. */
typedef struct condenser {
    const ms_objective *objective; /* the rows are these, or else those of `finer` */
    const ms_backbone *finer;
    int32_t nodes, groups;
    const int32_t *group; /* of each node, or -1; NULL if each is its own */

    ms_row_buffer buffer;
    int32_t *first, *next; /* each group's members, as a list that ends in -1 */
    int32_t *touched;
    double *sums;
    ms_arcs arcs;
    ms_pool pool;
} condenser;

static int32_t group_of(const condenser *self, int32_t node) {
    return self->group ? self->group[node] : node;
}

static int32_t sum_links(condenser *self, int32_t group) {
    int32_t count = 0;
    for (int32_t node = self->first[group]; node >= 0; node = self->next[node]) {
        ms_row row = self->objective ? ms_objective_row(self->objective, node, self->buffer)
                                     : ms_matrix_row(&self->finer->links, node);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t other = group_of(self, row.column[k]);
            if (!(row.value[k] > 0) || other == group)
                continue;
            if (self->sums[other] == 0)
                self->touched[count++] = other;
            self->sums[other] += row.value[k];
        }
    }
    return count;
}

/* Of equal links, that to the node with fewer says more about where this one belongs.
 * Only a single sparse graph has its degrees at hand. */
static double rank_of(const condenser *self, int32_t other) {
    const ms_matrix *weights = self->objective && !self->group ? &self->objective->weights : NULL;
    size_t degree =
        weights && weights->start ? weights->start[other + 1] - weights->start[other] : 1;
    return self->sums[other] / sqrt((double)degree);
}

static bool keep_strongest(condenser *self, int32_t group) {
    int32_t count = sum_links(self, group);
    ms_strongest strongest = {.room = LINKS_KEPT};
    double all = 0, kept = 0;
    for (int32_t i = 0; i < count; i++) {
        all += self->sums[self->touched[i]];
        ms_strongest_offer(&strongest, self->touched[i], rank_of(self, self->touched[i]));
    }
    for (int32_t i = 0; i < strongest.count; i++)
        kept += self->sums[strongest.items[i]];
    /* Half, since each arc is also taken in the other direction. */
    double total = (self->objective ? 1 : all) / 2;
    bool added = true;
    for (int32_t i = 0; added && i < strongest.count; i++)
        added = ms_arcs_add(&self->arcs, ms_arc(group, strongest.items[i]),
                            self->sums[strongest.items[i]] / kept * total);
    for (int32_t i = 0; i < count; i++)
        self->sums[self->touched[i]] = 0;
    return added;
}

static ms_status gather(condenser *self, ms_matrix *links, ms_context *context) {
    if (self->objective)
        ms_row_buffer_init(&self->buffer, self->objective, &self->pool);
    MS_TAKE(&self->pool, self->first, self->groups);
    MS_TAKE(&self->pool, self->next, self->nodes);
    MS_TAKE(&self->pool, self->touched, self->groups);
    MS_TAKE(&self->pool, self->sums, self->groups);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t group = 0; group < self->groups; group++)
        self->first[group] = -1;
    for (int32_t node = self->nodes - 1; node >= 0; node--) {
        int32_t group = group_of(self, node);
        if (group >= 0) {
            self->next[node] = self->first[group];
            self->first[group] = node;
        }
    }
    for (int32_t group = 0; group < self->groups; group++) {
        MS_TRY(ms_check_cancelled_at(group, context));
        if (!keep_strongest(self, group))
            return MS_FAIL_MEMORY(context);
    }
    size_t repeats = 0;
    MS_TRY(ms_matrix_from_arcs(self->groups, &self->arcs, links, &repeats, context));
    return ms_matrix_add_transpose(links, 1, context);
}

static ms_status add_backbone(ms_backbones *all, condenser from, ms_context *context) {
    ms_backbone *made = &all->at[all->count++];
    ms_status status = gather(&from, &made->links, context);
    ms_arcs_release(&from.arcs);
    ms_pool_release(&from.pool);
    MS_TRY(status);
    MS_TAKE(&all->pool, made->mass, from.groups);
    MS_TAKE(&all->pool, made->group, from.groups);
    if (all->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t node = 0; !from.finer && node < from.groups; node++)
        made->mass[node] = ms_matrix_row(&made->links, node).count > 0 ? 1.0F : 0.0F;
    for (int32_t node = 0; from.finer && node < from.nodes; node++)
        if (from.group[node] >= 0)
            made->mass[from.group[node]] += from.finer->mass[node];
    return MS_OK;
}

/* Each node that is still alone joins the neighbour to which it has the most weight for the mass of
 * that one's group. `masses` has room for the groups. Returns how many there are. */
static int32_t form_groups(ms_backbone *self, const int32_t *order, float *masses) {
    int32_t groups = 0;
    for (int32_t node = 0; node < self->links.size; node++)
        self->group[node] = -1;
    for (int32_t i = 0; i < self->links.size; i++) {
        int32_t node = order[i], partner = node;
        if (self->group[node] >= 0 || self->mass[node] == 0)
            continue;
        ms_row row = ms_matrix_row(&self->links, node);
        double best = 0;
        for (int32_t k = 0; k < row.count; k++) {
            int32_t group = self->group[row.column[k]];
            double tie = row.value[k] / (group < 0 ? self->mass[row.column[k]] : masses[group]);
            if (tie > best) {
                best = tie;
                partner = row.column[k];
            }
        }
        if (self->group[partner] < 0) {
            masses[groups] = partner == node ? 0 : self->mass[partner];
            self->group[partner] = groups++;
        }
        self->group[node] = self->group[partner];
        masses[self->group[node]] += self->mass[node];
    }
    return groups;
}

ms_status ms_backbones_build(const ms_objective *objective, uint64_t seed, ms_backbones *all,
                             ms_context *context) {
    const ms_layers *layers = objective->graph->layers;
    int32_t nodes = layers ? layers->nodes : objective->nodes;
    MS_TRY(ms_report(context, MS_LAYOUT_STAGE, 0));
    MS_TRY(add_backbone(
        all, (condenser){objective, .nodes = objective->nodes, nodes, layers ? layers->node : NULL},
        context));
    int32_t *order = MS_TAKE(&all->pool, order, nodes);
    float *masses = MS_TAKE(&all->pool, masses, nodes);
    if (!order || !masses)
        return MS_FAIL_MEMORY(context);
    ms_random random = ms_random_seeded(seed, 0);
    while (nodes > FEW_NODES && all->count < MS_MOST_BACKBONES) {
        ms_backbone *finer = &all->at[all->count - 1];
        for (int32_t node = 0; node < nodes; node++)
            order[node] = node;
        ms_random_shuffle(&random, order, nodes);
        int32_t groups = form_groups(finer, order, masses);
        if (groups == 0 || groups > LEAST_SHRINKAGE * nodes)
            break;
        MS_TRY(add_backbone(all, (condenser){NULL, finer, nodes, groups, .group = finer->group},
                            context));
        nodes = groups;
    }
    return MS_OK;
}

void ms_backbones_release(ms_backbones *all) {
    for (int i = 0; i < all->count; i++)
        ms_matrix_release(&all->at[i].links);
    ms_pool_release(&all->pool);
}
