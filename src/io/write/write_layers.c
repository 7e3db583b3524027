/* Layered graphs: as a stack of matrices, or as edges that each name their layer. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/context.h"
#include "dataset/number.h"
#include "graph/graph.h"
#include "graph/names.h"
#include "io/write/output.h"

/* `row` has room for every node. */
static void put_matrix_row(ms_output *output, const ms_layers *layers, int32_t layer, int32_t node,
                           double *row) {
    const ms_layer *own = &layers->each[layer];
    int32_t pair = ms_layers_pair(layers, node, layer);
    for (int32_t j = 0; j < layers->nodes; j++)
        row[j] = NAN;
    if (pair >= 0) {
        for (int32_t j = 0; j < own->graph->info.nodes; j++)
            row[own->nodes[j]] = 0;
        ms_row weights = ms_matrix_row(&own->graph->weights, pair - layers->first[layer]);
        for (int32_t k = 0; k < weights.count; k++)
            row[own->nodes[weights.column[k]]] = weights.value[k];
    }
    ms_output_write(output, row, (size_t)layers->nodes * sizeof *row);
}

static ms_status write_stack(ms_output *output, const ms_table *table) {
    const ms_layers *layers = table->graph->layers;
    int32_t n = layers->nodes;
    double *row = ms_allocate((size_t)n, sizeof *row);
    if (!row)
        return MS_FAIL_MEMORY(output->context);
    char shape[3 * MS_NUMBER_SIZE];
    snprintf(shape, sizeof shape, "%d,%d,%d", layers->count, n, n);
    ms_put_npy_shape(output, "f8", shape);
    ms_status status = MS_OK;
    int64_t rows = (int64_t)layers->count * n;
    for (int64_t r = 0; status == MS_OK && r < rows; r++) {
        put_matrix_row(output, layers, (int32_t)(r / n), (int32_t)(r % n), row);
        status = ms_output_progress(output, r, rows);
    }
    free(row);
    if (!ms_names_count_from(table->columns->values, 0))
        ms_output_note(output, MS_LOST_NAMES,
                       "the file holds no names: read it with a list of them in `names=FILE`");
    return status;
}

static void put_edge(ms_output *output, const ms_table *table, const ms_layer *layer,
                     ms_edge edge) {
    const char *cells[] = {ms_column_text(table->columns, layer->nodes[edge.from]),
                           ms_column_text(table->columns, layer->nodes[edge.to]), layer->name};
    for (size_t i = 0; i < MS_COUNT(cells); i++) {
        ms_put_cell(output, cells[i], output->separator);
        ms_put_char(output, output->separator);
    }
    ms_put_real(output, edge.weight);
    ms_put_char(output, '\n');
}

/* The file is directed or not as a whole, so beside a directed layer each edge runs both ways. A
 * loop of weight 0 names an isolated node. */
static void put_edges_from(ms_output *output, const ms_table *table, const ms_layer *layer,
                           int32_t i) {
    ms_row row = ms_matrix_row(&layer->graph->weights, i);
    if (!layer->graph->live[i])
        put_edge(output, table, layer, (ms_edge){i, i, 0});
    for (int32_t k = 0; k < row.count; k++) {
        double weight = table->graph->info.directed
                            ? row.value[k]
                            : ms_listed_weight(layer->graph, i, row.column[k], row.value[k]);
        if (weight != 0)
            put_edge(output, table, layer, (ms_edge){i, row.column[k], weight});
    }
}

static ms_status write_edges(ms_output *output, const ms_table *table) {
    const ms_layers *layers = table->graph->layers;
    MS_TRY(ms_refuse_empty_name(output, table->columns, table->rows));
    for (const char *at = "source,target,layer,weight\n"; *at; at++)
        ms_put_char(output, (char)(*at == ',' ? output->separator : *at));
    int32_t pairs = table->graph->info.nodes;
    for (int32_t pair = 0; pair < pairs; pair++) {
        int32_t layer = layers->layer[pair];
        put_edges_from(output, table, &layers->each[layer], pair - layers->first[layer]);
        MS_TRY(ms_output_progress(output, pair, pairs));
    }
    return MS_OK;
}

static const ms_writer layer_writers[] = {{"npy", {".npy"}, .rows = write_stack},
                                          {"tsv", {".tsv", ".tab"}, '\t', .rows = write_edges},
                                          {"csv", {".csv", ".txt"}, ',', .rows = write_edges}};

static ms_status find_writer(const char *path, const ms_write_options *options,
                             const ms_writer **writer, ms_context *context) {
    if (ms_find_writer(layer_writers, MS_COUNT(layer_writers), path, options->format, writer,
                       context) == MS_OK)
        return MS_OK;
    return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                      "layers are written as .npy, .csv or .tsv; for another format, take "
                      "their mean with `average`");
}

ms_status ms_write_layers_check(const char *path, const ms_write_options *options,
                                ms_context *context) {
    const ms_writer *writer = NULL;
    MS_TRY(find_writer(path, options, &writer, context));
    return ms_output_check(path, options->inputs, context);
}

ms_status ms_write_layers(const char *path, const ms_graph *graph, const ms_names *names,
                          const ms_write_options *options, ms_written *written,
                          ms_context *context) {
    if (!graph->layers || ms_names_count(names) != graph->layers->nodes)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the layers need one name for each node");
    const ms_writer *writer = NULL;
    MS_TRY(find_writer(path, options, &writer, context));
    ms_column column = {.title = "node", .type = MS_COLUMN_NAMES, .values = names};
    ms_table table = {graph->layers->nodes, 1, &column, graph};
    ms_output *output = NULL;
    MS_TRY(ms_writer_open(writer, path, options, &output, context));
    ms_note_direction(output, graph);
    if (graph->info.bipartite)
        ms_output_note(output, MS_LOST_SIDES,
                       "the file does not say that there are two sides: read it `as=bipartite`");
    return ms_writer_run(writer, output, &table, written);
}
