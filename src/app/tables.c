/* The tables that have a row for each node. */
#include <stdio.h>
#include <string.h>

#include "app/export.h"
#include "base/context.h"
#include "base/numeric.h"

static ms_column node_column(const app_workspace *workspace) {
    return (ms_column){.title = "node", .type = MS_COLUMN_NAMES, .values = workspace->names};
}

static const char **given_words(const ms_labeling *given, ms_pool *pool) {
    const char **words = NULL;
    if (!MS_TAKE(pool, words, given->nodes))
        return NULL;
    for (int32_t node = 0; node < given->nodes; node++)
        if (given->labels[node] >= 0)
            words[node] = ms_names_get(given->words, given->labels[node]);
    return words;
}

ms_status app_export_result(const app_workspace *workspace, const app_settings *settings,
                            const app_result *result, const char *path, app_note *note,
                            ms_context *context) {
    enum { MOST_COLUMNS = 10 };
    ms_column columns[MOST_COLUMNS] = {
        node_column(workspace),
        {"cluster", MS_COLUMN_INT32, result->labels, .in_array = true},
        APP_COLUMN("silhouette", REAL, result->silhouettes, value),
        APP_COLUMN("nearest_cluster", INT32, result->silhouettes, nearest),
    };
    ms_table table = {workspace->nodes, 4, columns, workspace->graph};
    if (result->roles) {
        columns[table.column_count++] =
            (ms_column)APP_COLUMN("strength", REAL, result->roles, strength);
        columns[table.column_count++] =
            (ms_column)APP_COLUMN("participation", REAL, result->roles, participation);
        columns[table.column_count++] =
            (ms_column)APP_COLUMN("within_module_z", REAL, result->roles, within_module_z);
    }
    ms_pool pool = {0};
    const ms_column optional[] = {
        {"stability", MS_COLUMN_REAL, .values = result->stability},
        {"given", MS_COLUMN_TEXT,
         .values = result->given ? given_words(result->given, &pool) : NULL},
        {"pinned", MS_COLUMN_BOOL, .values = result->pinned},
    };
    for (size_t i = 0; i < MS_COUNT(optional); i++)
        if (optional[i].values)
            columns[table.column_count++] = optional[i];
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context)
                                   : app_export_table(settings, &table, path, note, context);
    ms_pool_release(&pool);
    return status;
}

ms_status app_export_labels(const app_workspace *workspace, const app_settings *settings,
                            const int32_t *labels, const int32_t *pins, const char *path,
                            app_note *note, ms_context *context) {
    app_result result;
    ms_status status = app_assess(workspace, settings, labels, pins, &result, context);
    if (status == MS_OK)
        status = app_export_result(workspace, settings, &result, path, note, context);
    app_result_release(&result);
    return status;
}

/* The nodes' names, and then any number of columns with made-up titles. */
typedef struct wide_table {
    ms_table table;
    ms_column *columns; /* those after the names */
    char (*titles)[2 * APP_VALUE_SIZE];
    ms_pool pool;
} wide_table;

static ms_status wide_begin(wide_table *wide, const app_workspace *workspace, int32_t count,
                            ms_context *context) {
    *wide = (wide_table){0};
    ms_column *columns = NULL;
    MS_TAKE(&wide->pool, columns, count + 1);
    MS_TAKE(&wide->pool, wide->titles, count);
    if (wide->pool.failed) {
        ms_pool_release(&wide->pool);
        return MS_FAIL_MEMORY(context);
    }
    columns[0] = node_column(workspace);
    wide->table = (ms_table){workspace->nodes, count + 1, columns, workspace->graph};
    wide->columns = columns + 1;
    return MS_OK;
}

static ms_status wide_finish(wide_table *wide, const app_settings *settings, const char *path,
                             app_note *note, ms_context *context) {
    ms_status status = wide->pool.failed
                           ? MS_FAIL_MEMORY(context)
                           : app_export_table(settings, &wide->table, path, note, context);
    ms_pool_release(&wide->pool);
    return status;
}

/* Column order[c] is the largest for the nodes that the hardened assignments put in cluster c. The
 * columns that are nobody's largest come last. NULL if memory runs out. */
static int32_t *order_columns(const double *memberships, int32_t nodes, int32_t columns,
                              ms_pool *pool, ms_context *context) {
    int32_t *largest = NULL, *cluster = NULL, *order = NULL;
    bool *used = NULL;
    MS_TAKE(pool, largest, nodes);
    MS_TAKE(pool, cluster, nodes);
    MS_TAKE(pool, order, columns);
    MS_TAKE(pool, used, columns);
    if (pool->failed)
        return NULL;
    ms_harden(memberships, nodes, columns, largest);
    memcpy(cluster, largest, (size_t)nodes * sizeof *cluster);
    int32_t count = 0;
    if (ms_labels_renumber(cluster, nodes, NULL, &count, context) != MS_OK)
        return NULL;
    for (int32_t node = 0; node < nodes; node++)
        if (cluster[node] >= 0) {
            order[cluster[node]] = largest[node];
            used[largest[node]] = true;
        }
    for (int32_t column = 0; column < columns; column++)
        if (!used[column])
            order[count++] = column;
    return order;
}

ms_status app_export_memberships(const app_workspace *workspace, const app_settings *settings,
                                 const double *memberships, int32_t columns, const char *path,
                                 app_note *note, ms_context *context) {
    wide_table wide;
    MS_TRY(wide_begin(&wide, workspace, columns, context));
    int32_t *order = order_columns(memberships, workspace->nodes, columns, &wide.pool, context);
    for (int32_t i = 0; order && i < columns; i++) {
        snprintf(wide.titles[i], sizeof *wide.titles, "membership_%d", i);
        wide.columns[i] = (ms_column){wide.titles[i], MS_COLUMN_REAL, memberships + order[i],
                                      .stride = (size_t)columns * sizeof *memberships};
    }
    wide.pool.failed |= !order;
    return wide_finish(&wide, settings, path, note, context);
}

ms_status app_export_partitions(const app_workspace *workspace, const app_settings *settings,
                                const ms_sweep *sweep, const char *path, app_note *note,
                                ms_context *context) {
    wide_table wide;
    MS_TRY(wide_begin(&wide, workspace, sweep->level_count, context));
    for (int32_t i = 0; i < sweep->level_count; i++) {
        snprintf(wide.titles[i], sizeof *wide.titles, "resolution_%g", sweep->levels[i].resolution);
        wide.columns[i] =
            (ms_column){wide.titles[i], MS_COLUMN_INT32, .values = sweep->levels[i].labels};
    }
    return wide_finish(&wide, settings, path, note, context);
}
