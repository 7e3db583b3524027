/* The tables that have a row for each node. */
#include <stdio.h>
#include <string.h>

#include "analysis/layers.h"
#include "base/numeric.h"

enum { TITLE_SIZE = 2 * MS_VALUE_SIZE };

static ms_column node_column(const ms_result *self) {
    return (ms_column){"node", MS_COLUMN_NAMES, .values = self->workspace->names};
}

static const char **given_words(const ms_labeling *given, ms_pool *pool) {
    const char **words = given ? MS_TAKE(pool, words, given->nodes) : NULL;
    for (int32_t node = 0; words && node < given->nodes; node++)
        if (given->labels[node] >= 0)
            words[node] = ms_names_get(given->words, given->labels[node]);
    return words;
}

static const char **names_of_clusters(ms_result *self) {
    const int32_t *labels = self->assessment->labels;
    int32_t nodes = self->workspace->nodes;
    const char **names = self->cluster_names ? MS_TAKE(ms_shared_pool(self), names, nodes) : NULL;
    for (int32_t node = 0; names && node < nodes; node++)
        if (labels[node] >= 0)
            names[node] = self->cluster_names[labels[node]];
    return names;
}

/* A copy of one value for each node, or NULL if there are none. */
static const void *keep(ms_result *self, const void *values, size_t size) {
    size_t nodes = (size_t)self->workspace->nodes;
    void *copy = values ? ms_pool_take(ms_shared_pool(self), nodes, size) : NULL;
    return copy ? memcpy(copy, values, nodes * size) : NULL;
}

ms_status ms_add_assignments(ms_result *self, const ms_assignment *assignment,
                             ms_context *context) {
    const ms_assessment *measured = self->assessment;
    const ms_role *roles = measured->roles;
    ms_pool *pool = ms_shared_pool(self);
    const double *flexibility = NULL;
    if (ms_workspace_layers(self->workspace))
        MS_TRY(ms_spread_partition(self, &flexibility, context));
    ms_column columns[] = {
        node_column(self),
        {"cluster", MS_COLUMN_INT32, measured->labels, .in_array = true},
        {MS_TITLE_CLUSTER_NAME, MS_COLUMN_TEXT, .values = names_of_clusters(self)},
        MS_FIELD_COLUMN("silhouette", REAL, measured->silhouettes, value),
        MS_FIELD_COLUMN("nearest_cluster", INT32, measured->silhouettes, nearest),
        {"strength", MS_COLUMN_REAL, roles ? &roles->strength : NULL, .stride = sizeof *roles},
        {"participation", MS_COLUMN_REAL, roles ? &roles->participation : NULL,
         .stride = sizeof *roles},
        {"within_module_z", MS_COLUMN_REAL, roles ? &roles->within_module_z : NULL,
         .stride = sizeof *roles},
        {"flexibility", MS_COLUMN_REAL, .values = flexibility},
        {"stability", MS_COLUMN_REAL, .values = keep(self, assignment->stability, sizeof(double))},
        {"given", MS_COLUMN_TEXT, .values = given_words(self->given, pool)},
        {"pinned", MS_COLUMN_BOOL, .values = keep(self, assignment->pinned, sizeof(bool))},
    };
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    size_t count = 0;
    for (size_t i = 0; i < MS_COUNT(columns); i++)
        if (columns[i].values)
            columns[count++] = columns[i];
    return ms_result_add_table(self, "output", self->workspace->nodes, columns, count, context);
}

/* Column order[c] is the largest for the nodes that the hardened assignments put in cluster c. The
 * columns that are nobody's largest come last. */
static ms_status order_columns(const double *memberships, int32_t nodes, int32_t columns,
                               int32_t *order, ms_pool *pool, ms_context *context) {
    int32_t *largest = MS_TAKE(pool, largest, nodes), *cluster = MS_TAKE(pool, cluster, nodes);
    bool *used = MS_TAKE(pool, used, columns);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    ms_harden(memberships, nodes, columns, largest);
    memcpy(cluster, largest, (size_t)nodes * sizeof *cluster);
    int32_t count = 0;
    MS_TRY(ms_labels_renumber(cluster, nodes, NULL, &count, context));
    for (int32_t node = 0; node < nodes; node++)
        if (cluster[node] >= 0) {
            order[cluster[node]] = largest[node];
            used[largest[node]] = true;
        }
    for (int32_t column = 0; column < columns; column++)
        if (!used[column])
            order[count++] = column;
    return MS_OK;
}

ms_status ms_add_memberships(ms_result *self, const double *memberships, int32_t count,
                             ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    size_t stride = (size_t)count * sizeof *memberships;
    const double *kept = keep(self, memberships, stride);
    ms_column *columns = MS_TAKE(pool, columns, count + 1);
    char(*titles)[TITLE_SIZE] = MS_TAKE(pool, titles, count);
    int32_t nodes = self->workspace->nodes, *order = MS_TAKE(pool, order, count);
    MS_TRY(order_columns(memberships, nodes, count, order, pool, context));
    columns[0] = node_column(self);
    for (int32_t i = 0; i < count; i++) {
        snprintf(titles[i], TITLE_SIZE, "membership_%d", i);
        columns[i + 1] = (ms_column){titles[i], MS_COLUMN_REAL, kept + order[i], .stride = stride};
    }
    return ms_result_add_table(self, "memberships", nodes, columns, (size_t)count + 1, context);
}

ms_status ms_add_partitions(ms_result *self, const ms_sweep *sweep, ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    size_t count = (size_t)sweep->level_count;
    ms_column *columns = MS_TAKE(pool, columns, count + 1);
    char(*titles)[TITLE_SIZE] = MS_TAKE(pool, titles, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    columns[0] = node_column(self);
    for (size_t i = 0; i < count; i++) {
        snprintf(titles[i], TITLE_SIZE, "resolution_%g", sweep->levels[i].resolution);
        columns[i + 1] = (ms_column){titles[i], MS_COLUMN_INT32, .values = sweep->levels[i].labels};
    }
    return ms_result_add_table(self, "partitions", self->workspace->nodes, columns, count + 1,
                               context);
}
