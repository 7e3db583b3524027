#include "partition/nearby.h"

#include <math.h>

#include "base/context.h"

static int32_t count_layers(const ms_objective *objective) {
    return objective->multilayer ? objective->multilayer->layers->count : 1;
}

static int32_t layer_of(const ms_objective *objective, int32_t node) {
    return objective->multilayer ? objective->multilayer->layers->layer[node] : 0;
}

void ms_nearby_init(ms_nearby *self, const ms_objective *objective, ms_partition *partition,
                    ms_pool *pool) {
    const ms_multilayer *terms = objective->multilayer;
    *self = (ms_nearby){.partition = partition};
    MS_TAKE(pool, self->trees, count_layers(objective));
    MS_TAKE(pool, self->first_dimension, count_layers(objective) + 1);
    MS_TAKE(pool, self->points, objective->nodes);
    MS_TAKE(pool, self->gains, objective->nodes);
    MS_TAKE(pool, self->place, objective->nodes);
    int widest = MS_MAX(objective->rank, 1);
    for (int32_t s = 0; terms && !pool->failed && s < terms->layers->count; s++) {
        int rank = terms->parts[s] ? terms->parts[s]->rank : 0;
        self->first_dimension[s + 1] = self->first_dimension[s] + rank;
        widest = MS_MAX(widest, rank);
    }
    ms_mass_forest_init(&self->forest, widest, objective->nodes, pool);
}

static ms_mass_point point_in(const ms_nearby *self, int32_t layer, int32_t cluster) {
    const ms_partition *partition = self->partition;
    const ms_multilayer *terms = partition->objective->multilayer;
    int rank = partition->objective->rank;
    ms_mass_point point = {.cluster = cluster};
    /* What rounding leaves in an empty cluster is no mass. */
    for (int r = 0; r < rank && partition->size[cluster] > 0; r++)
        point.mass[r] = partition->mass[(size_t)cluster * (size_t)rank + (size_t)r];
    int32_t first = self->first_dimension[layer];
    for (int32_t d = first; terms && d < self->first_dimension[layer + 1]; d++)
        if (partition->tally.length[d] > 0)
            point.mass[d - first] = ms_tally_amount(&partition->tally, d, cluster);
    return point;
}

ms_mass_point ms_nearby_point(const ms_nearby *self, int32_t cluster) {
    return point_in(self, self->layer, cluster);
}

static void forget_node(ms_nearby *self) {
    while (self->count > 0)
        self->place[self->points[--self->count].cluster] = 0;
}

/* Makes a cluster near, and returns where the weight that leads to it is summed. */
static double *link_to(ms_nearby *self, int32_t cluster) {
    if (self->place[cluster] == 0) {
        self->points[self->count] = point_in(self, self->layer, cluster);
        self->gains[self->count] = 0;
        self->place[cluster] = ++self->count;
    }
    return &self->gains[self->place[cluster] - 1];
}

void ms_nearby_load(ms_nearby *self) {
    const ms_objective *objective = self->partition->objective;
    ms_mass_forest_clear(&self->forest);
    for (int32_t layer = 0, node = 0; layer < count_layers(objective); layer++) {
        forget_node(self);
        self->layer = layer;
        for (; node < objective->nodes && layer_of(objective, node) == layer; node++)
            if (self->partition->labels[node] >= 0)
                link_to(self, self->partition->labels[node]);
        self->trees[layer] = 0;
        for (int32_t k = 0; k < self->count; k++)
            if (ms_has_mass(&self->points[k]))
                ms_mass_tree_insert(&self->forest, &self->trees[layer], &self->points[k]);
    }
}

ms_status ms_nearby_move(ms_nearby *self, int32_t node, int32_t label, double gain,
                         ms_context *context) {
    int32_t layer = layer_of(self->partition->objective, node);
    ms_mass_point before[] = {point_in(self, layer, self->partition->labels[node]),
                              point_in(self, layer, label)};
    MS_TRY(ms_partition_move(self->partition, node, label, gain, context));
    for (size_t k = 0; k < MS_COUNT(before); k++)
        if (ms_has_mass(&before[k]))
            ms_mass_tree_remove(&self->forest, &self->trees[layer], &before[k]);
    for (size_t k = 0; k < MS_COUNT(before); k++) {
        ms_mass_point after = point_in(self, layer, before[k].cluster);
        if (ms_has_mass(&after))
            ms_mass_tree_insert(&self->forest, &self->trees[layer], &after);
    }
    return MS_OK;
}

/* Sets the pull of a pair within its layer, and returns its null term with itself. The masses that
 * couple unordered layers lead to few clusters, so they count as links. */
static double pull_in_layer(ms_nearby *self, int32_t pair, double *pull) {
    const ms_tally *tally = &self->partition->tally;
    const ms_multilayer *terms = self->partition->objective->multilayer;
    ms_mass_list own = ms_masses_of(&terms->masses, pair);
    double with_itself = 0;
    for (const ms_mass *mass = own.begin; mass < own.end; mass++) {
        double strength = terms->coefficients[mass->dimension] * mass->amount;
        with_itself += strength * mass->amount;
        self->magnitude += fabs(strength);
        if (mass->dimension < terms->layer_dimensions) {
            pull[mass->dimension - self->first_dimension[self->layer]] = strength;
            continue;
        }
        const ms_sum *sums = ms_tally_list(tally, mass->dimension);
        for (int32_t k = 0; k < tally->length[mass->dimension]; k++)
            *link_to(self, sums[k].cluster) -= strength * sums[k].amount;
    }
    return with_itself;
}

static double pull_in_graph(ms_nearby *self, int32_t node, double *pull) {
    const ms_objective *objective = self->partition->objective;
    const double *mass = ms_objective_mass(objective, node);
    ms_objective_pull(objective, node, pull);
    double with_itself = 0;
    for (int r = 0; r < objective->rank; r++) {
        with_itself += pull[r] * mass[r];
        self->magnitude += fabs(pull[r]);
    }
    return with_itself;
}

static double along_slope(const ms_nearby *self, const ms_mass_point *point) {
    double sum = 0;
    for (int r = 0; r < self->forest.rank; r++)
        sum += self->slope[r] * point->mass[r];
    return sum;
}

double ms_nearby_far_gain(const ms_nearby *self, const ms_mass_point *point) {
    return self->base + along_slope(self, point);
}

void ms_nearby_price(ms_nearby *self, int32_t node) {
    const ms_partition *partition = self->partition;
    const ms_objective *objective = partition->objective;
    forget_node(self);
    self->layer = layer_of(objective, node);
    ms_mass_tree_refresh(&self->forest, self->trees[self->layer]);
    link_to(self, partition->labels[node]);
    ms_row row = ms_objective_row(objective, node, partition->buffer);
    for (int32_t k = 0; k < row.count; k++)
        if (row.column[k] != node && row.value[k] != 0)
            *link_to(self, partition->labels[row.column[k]]) += row.value[k] * objective->scale;
    self->magnitude = 0;
    for (int32_t k = 0; k < self->count; k++)
        self->magnitude += fabs(self->gains[k]);

    double pull[MS_MAX_NULL_RANK] = {0};
    double with_itself =
        objective->multilayer ? pull_in_layer(self, node, pull) : pull_in_graph(self, node, pull);
    for (int r = 0; r < MS_MAX_NULL_RANK; r++)
        self->slope[r] = -2 * pull[r];
    self->base = -2 * (self->gains[0] + with_itself) - along_slope(self, &self->points[0]);
    self->gains[0] = 0;
    for (int32_t k = 1; k < self->count; k++)
        self->gains[k] = 2 * self->gains[k] + ms_nearby_far_gain(self, &self->points[k]);
}
