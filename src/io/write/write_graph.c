/* Graphs, in each format that `convert` writes. Each comes as a table of its names. */
#include <string.h>

#include "base/context.h"
#include "base/escape.h"
#include "base/numeric.h"
#include "graph/graph.h"
#include "io/write/output.h"

double ms_listed_weight(const ms_graph *graph, int32_t from, int32_t to, double entry) {
    if (graph->info.directed || from < to)
        return entry;
    return from == to ? entry / 2 : 0;
}

/* The entry of a row in a column, where the columns are asked for in order and *k starts at 0. */
static double next_entry(ms_row row, int32_t column, int32_t *k) {
    return *k < row.count && row.column[*k] == column ? row.value[(*k)++] : 0;
}

static ms_status write_matrix(ms_output *output, const ms_table *table, char separator) {
    int32_t n = table->graph->info.nodes;
    for (int32_t j = 0; j < n; j++) {
        ms_put_char(output, separator);
        ms_put_cell(output, ms_column_text(table->columns, j), separator);
    }
    ms_put_char(output, '\n');
    output->guarded = 0;
    for (int32_t i = 0; i < n; i++) {
        ms_put_cell(output, ms_column_text(table->columns, i), separator);
        ms_row row = ms_matrix_row(&table->graph->weights, i);
        for (int32_t j = 0, k = 0; j < n; j++) {
            ms_put_char(output, separator);
            ms_put_real(output, next_entry(row, j, &k));
        }
        ms_put_char(output, '\n');
        MS_TRY(ms_output_progress(output, i, n));
    }
    return MS_OK;
}

static void put_edge(ms_output *output, const ms_table *table, ms_edge edge, char separator) {
    ms_put_cell(output, ms_column_text(table->columns, edge.from), separator);
    ms_put_char(output, separator);
    ms_put_cell(output, ms_column_text(table->columns, edge.to), separator);
    ms_put_char(output, separator);
    ms_put_real(output, edge.weight);
    if (table->graph->info.directed) {
        ms_put_char(output, separator);
        ms_put(output, "Directed");
    }
    ms_put_char(output, '\n');
}

/* An isolated node is listed with a loop of weight 0, which names it and is no edge. */
static ms_status write_edges(ms_output *output, const ms_table *table, char separator) {
    static const char *const titles[] = {"source", "target", "weight", "type"};
    const ms_graph *graph = table->graph;
    int width = graph->info.directed ? 4 : 3;
    for (int c = 0; c < width; c++) {
        ms_put(output, titles[c]);
        ms_put_char(output, (char)(c + 1 < width ? separator : '\n'));
    }
    int64_t guarded = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        guarded += !output->raw_names && ms_needs_guard(ms_column_text(table->columns, i));
        ms_row row = ms_matrix_row(&graph->weights, i);
        if (!graph->live[i])
            put_edge(output, table, (ms_edge){i, i, 0}, separator);
        for (int32_t k = 0; k < row.count; k++) {
            double weight = ms_listed_weight(graph, i, row.column[k], row.value[k]);
            if (weight != 0)
                put_edge(output, table, (ms_edge){i, row.column[k], weight}, separator);
        }
        MS_TRY(ms_output_progress(output, i, graph->info.nodes));
    }
    output->guarded = guarded;
    return MS_OK;
}

static ms_status write_fitting(ms_output *output, const ms_table *table, char separator) {
    enum { SMALL = 2000 };
    const ms_graph_info *info = &table->graph->info;
    return info->dense || info->nodes <= SMALL ? write_matrix(output, table, separator)
                                               : write_edges(output, table, separator);
}

static ms_status write_npy(ms_output *output, const ms_table *table, char separator) {
    (void)separator;
    int32_t n = table->graph->info.nodes;
    ms_put_npy_header(output, "f8", n, n);
    for (int32_t i = 0; i < n; i++) {
        ms_row row = ms_matrix_row(&table->graph->weights, i);
        if (row.count == n)
            ms_output_write(output, row.value, (size_t)n * sizeof(double));
        for (int32_t j = 0, k = 0; row.count < n && j < n; j++)
            ms_output_write(output, &(double){next_entry(row, j, &k)}, sizeof(double));
        MS_TRY(ms_output_progress(output, i, n));
    }
    return MS_OK;
}

static void put_triple(ms_output *output, int64_t first, int64_t second, double third) {
    ms_put_integer(output, first);
    ms_put_char(output, ' ');
    ms_put_integer(output, second);
    ms_put_char(output, ' ');
    ms_put_real(output, third);
    ms_put_char(output, '\n');
}

static ms_status write_market(ms_output *output, const ms_table *table, char separator) {
    (void)separator;
    const ms_graph_info *info = &table->graph->info;
    ms_put(output, "%%MatrixMarket matrix coordinate real ");
    ms_put(output, info->directed ? "general\n" : "symmetric\n");
    put_triple(output, info->nodes, info->nodes, (double)info->edges);
    for (int32_t i = 0; i < info->nodes; i++) {
        ms_row row = ms_matrix_row(&table->graph->weights, i);
        for (int32_t k = 0; k < row.count; k++)
            if (row.value[k] != 0 && (info->directed || row.column[k] <= i))
                put_triple(output, i + 1, row.column[k] + 1, row.value[k]);
        MS_TRY(ms_output_progress(output, i, info->nodes));
    }
    return MS_OK;
}

static const ms_writer graph_writers[] = {
    {"edges", {".edges.csv", ".edgelist", ".edges"}, ',', write_edges, NULL},
    {"matrix", {".matrix.csv"}, ',', write_matrix, NULL},
    {"npy", {".npy"}, 0, write_npy, "a .npy file holds no names"},
    {"mtx", {".mtx"}, 0, write_market, "a Matrix Market file holds no names"},
    {"graphml", {".graphml"}, 0, ms_write_graphml, NULL},
    {"tsv", {".tsv", ".tab"}, '\t', write_fitting, NULL},
    {"csv", {".csv", ".txt"}, ',', write_fitting, NULL}};

ms_status ms_write_graph(const char *path, const ms_graph *graph, const ms_names *names,
                         const ms_write_options *options, ms_written *written,
                         ms_context *context) {
    if (ms_names_count(names) != graph->info.nodes)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the graph needs one name for each node");
    ms_column column = {.title = "node", .type = MS_COLUMN_NAMES, .values = names};
    ms_table table = {
        .rows = graph->info.nodes, .column_count = 1, .columns = &column, .graph = graph};
    return ms_write_with(graph_writers, MS_COUNT(graph_writers), path, &table, options, written,
                         context);
}

ms_status ms_write_graph_check(const char *path, const ms_write_options *options,
                               ms_context *context) {
    return ms_write_with(graph_writers, MS_COUNT(graph_writers), path, NULL, options, NULL,
                         context);
}
