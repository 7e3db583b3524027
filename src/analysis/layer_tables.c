/* The tables of a layered input: with a row for each pair, or for each layer. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/layers.h"
#include "io/write/output.h"
#include "measure/agreement/contingency.h"

static bool have_names(const ms_layers *layers) {
    for (int32_t s = 0; s < layers->count; s++) {
        char number[MS_VALUE_SIZE];
        snprintf(number, sizeof number, "%d", s);
        if (strcmp(number, layers->each[s].name) != 0)
            return true;
    }
    return false;
}

ms_status ms_name_layer_columns(ms_result *self, ms_column *columns, size_t *count,
                                ms_context *context) {
    const ms_layers *layers = ms_workspace_layers(self->workspace);
    const ms_names *names = ms_dataset_node_names(self->workspace->dataset);
    ms_pool *pool = ms_shared_pool(self);
    int32_t pairs = self->workspace->nodes;
    const char **nodes = MS_TAKE(pool, nodes, pairs);
    const char **titles = have_names(layers) ? MS_TAKE(pool, titles, pairs) : NULL;
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t pair = 0; pair < pairs; pair++) {
        nodes[pair] = ms_names_get(names, layers->node[pair]);
        if (titles)
            titles[pair] = layers->each[layers->layer[pair]].name;
    }
    memmove(columns + 1, columns, (*count)++ * sizeof *columns);
    columns[0] = (ms_column){"node", MS_COLUMN_TEXT, .values = nodes};
    columns[1] = (ms_column){"layer", MS_COLUMN_INT32, .values = layers->layer};
    if (titles)
        columns[(*count)++] = (ms_column){"layer_name", MS_COLUMN_TEXT, .values = titles};
    return MS_OK;
}

ms_status ms_spread_partition(ms_result *self, const double **flexibility, ms_context *context) {
    const ms_layers *layers = ms_workspace_layers(self->workspace);
    ms_pool *pool = ms_shared_pool(self);
    size_t nodes = (size_t)layers->nodes;
    int32_t *spread = MS_TAKE(pool, spread, (size_t)layers->count * nodes);
    const int32_t **rows = MS_TAKE(pool, rows, layers->count);
    double *of_pair = MS_TAKE(pool, of_pair, self->workspace->nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    ms_spread_labels(layers, self->assessment->labels, spread);
    for (int32_t s = 0; s < layers->count; s++)
        rows[s] = spread + (size_t)s * nodes;
    self->ensemble = (ms_ensemble){layers->nodes, layers->count, rows};
    self->ensemble_names = ms_dataset_node_names(self->workspace->dataset);
    MS_TRY(ms_add_group_tables(self, layers->layering == MS_LAYERS_ORDERED, context));
    for (int32_t pair = 0; pair < self->workspace->nodes; pair++)
        of_pair[pair] = self->flexibility[layers->node[pair]];
    *flexibility = of_pair;
    return MS_OK;
}

typedef struct layer_row {
    int32_t layer, clusters;
    const char *name;
    ms_graph_info info;
    double quality, modularity, mean_silhouette, change, reference_ari;
} layer_row;

static ms_status score_alone(const ms_graph *graph, const ms_objective_options *options,
                             const int32_t *labels, double *score, ms_context *context) {
    *score = NAN;
    if (ms_graph_describe(graph)->edges == 0)
        return MS_OK;
    ms_objective *objective = NULL;
    MS_TRY(ms_objective_create(graph, options, &objective, context));
    ms_status status = ms_score(objective, labels, score, context);
    ms_objective_free(objective);
    return status;
}

static ms_status measure_layer(const ms_result *self, int32_t *scratch, layer_row *row,
                               ms_context *context) {
    const ms_workspace *input = self->workspace;
    const ms_layers *layers = ms_workspace_layers(input);
    const ms_graph *graph = layers->each[row->layer].graph;
    int32_t first = layers->first[row->layer], nodes = row->info.nodes;
    const int32_t *labels = self->assessment->labels + first;
    ms_objective_options options = *ms_objective_describe(input->objective);
    options.coupling = 0;
    MS_TRY(score_alone(graph, &options, labels, &row->quality, context));
    row->modularity = row->quality;
    if (options.quality != MS_QUALITY_MODULARITY)
        MS_TRY(score_alone(graph, &(ms_objective_options){.signs = options.signs, .resolution = 1},
                           labels, &row->modularity, context));
    memcpy(scratch, labels, (size_t)nodes * sizeof *labels);
    MS_TRY(ms_labels_renumber(scratch, nodes, NULL, &row->clusters, context));
    row->mean_silhouette = ms_silhouette_mean(self->assessment->silhouettes + first, nodes);

    const int32_t *const *spread = self->ensemble.labels + row->layer;
    if (layers->layering == MS_LAYERS_UNORDERED)
        row->change = ms_label_change(self->group, *spread, layers->nodes);
    else
        row->change = row->layer ? ms_label_change(spread[-1], *spread, layers->nodes) : NAN;

    row->reference_ari = NAN;
    if (!input->reference || isnan(ms_label_change(labels, input->reference + first, nodes)))
        return MS_OK;
    return ms_adjusted_rand(labels, input->reference + first, nodes, &row->reference_ari, context);
}

ms_status ms_add_layer_rows(ms_result *self, ms_context *context) {
    const ms_layers *layers = ms_workspace_layers(self->workspace);
    ms_pool *pool = ms_shared_pool(self);
    layer_row *rows = MS_TAKE(pool, rows, layers->count);
    int32_t *scratch = MS_TAKE(pool, scratch, layers->nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    bool assessed = self->assessment;
    for (int32_t s = 0; s < layers->count; s++) {
        rows[s] = (layer_row){s, .name = layers->each[s].name,
                              .info = *ms_graph_describe(layers->each[s].graph)};
        if (assessed)
            MS_TRY(measure_layer(self, scratch, &rows[s], context));
    }
    const struct {
        bool wanted;
        ms_column column;
    } all[] = {
        {true, MS_FIELD_COLUMN("layer", INT32, rows, layer)},
        {have_names(layers), MS_FIELD_COLUMN("layer_name", TEXT, rows, name)},
        {true, MS_FIELD_COLUMN("nodes", INT32, rows, info.nodes)},
        {true, MS_FIELD_COLUMN("edges", INT64, rows, info.edges)},
        {true, MS_FIELD_COLUMN("total_weight", REAL, rows, info.total_weight)},
        {assessed && self->settings->objective.quality != MS_QUALITY_MODULARITY,
         MS_FIELD_COLUMN("quality", REAL, rows, quality)},
        {assessed, MS_FIELD_COLUMN("modularity", REAL, rows, modularity)},
        {assessed, MS_FIELD_COLUMN("clusters", INT32, rows, clusters)},
        {assessed, MS_FIELD_COLUMN("mean_silhouette", REAL, rows, mean_silhouette)},
        {assessed, MS_FIELD_COLUMN("change", REAL, rows, change)},
        {assessed && self->workspace->reference,
         MS_FIELD_COLUMN("reference_ari", REAL, rows, reference_ari)},
    };
    ms_column columns[MS_COUNT(all)];
    size_t count = 0;
    for (size_t i = 0; i < MS_COUNT(all); i++)
        if (all[i].wanted)
            columns[count++] = all[i].column;
    return ms_result_add_table(self, "per-layer", layers->count, columns, count, context);
}

static bool is_written_as(const char *kind, const char *path, const char *format) {
    const ms_writer *writer = NULL;
    return ms_find_table_writer(path, format, &writer, &(ms_context){0}) == MS_OK &&
           strcmp(writer->name, kind) == 0;
}

ms_status ms_check_layered_output(const ms_settings *settings, const char *name, const char *path,
                                  const char *format, ms_context *context) {
    bool of_pairs = strcmp(name, "output") == 0 || strcmp(name, "memberships") == 0 ||
                    strcmp(name, "partitions") == 0;
    if (!of_pairs || !ms_settings_have_layers(settings) ||
        !(is_written_as("graphml", path, format) || is_written_as("gephi", path, format)))
        return MS_OK;
    return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                      "this format holds each node once, and here it has a row for each layer; "
                      "write .csv, or write the `group-partition` in this format");
}

/* Layers × nodes. Its last columns are not in the array, and tell the writer what that lacks. */
static ms_status make_array(ms_result *self, const ms_table **table, ms_context *context) {
    const ms_layers *layers = ms_workspace_layers(self->workspace);
    const ms_table *pairs = *table;
    ms_pool *pool = ms_shared_pool(self);
    ms_table *array = MS_TAKE(pool, array, 1);
    ms_column *columns = MS_TAKE(pool, columns, layers->nodes + pairs->column_count);
    bool *has_pins = MS_TAKE(pool, has_pins, layers->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    int32_t count = 0;
    for (; count < layers->nodes; count++)
        columns[count] = (ms_column){"cluster", MS_COLUMN_INT32, *self->ensemble.labels + count,
                                     (size_t)layers->nodes * sizeof(int32_t), .in_array = true};
    for (const ms_column *at = pairs->columns; at < pairs->columns + pairs->column_count; at++) {
        if (strcmp(at->title, MS_TITLE_CLUSTER_NAME) == 0)
            columns[count++] = *at;
        if (strcmp(at->title, "pinned") != 0)
            continue;
        for (int32_t pair = 0; pair < pairs->rows; pair++)
            has_pins[layers->layer[pair]] |= ((const bool *)at->values)[pair];
        columns[count++] = (ms_column){at->title, MS_COLUMN_BOOL, .values = has_pins};
    }
    *array = (ms_table){layers->count, count, .columns = columns};
    *table = array;
    return MS_OK;
}

ms_status ms_table_to_write(ms_result *self, const char *name, const char *path, const char *format,
                            const ms_table **table, ms_context *context) {
    MS_TRY(ms_check_layered_output(self->settings, name, path, format, context));
    *table = ms_result_table(self, name);
    bool assigns =
        self->assessment && ms_workspace_layers(self->workspace) && strcmp(name, "output") == 0;
    return assigns && is_written_as("npy", path, format) ? make_array(self, table, context) : MS_OK;
}
