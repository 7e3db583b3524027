/* Graphs, in each format that `convert` writes. Each comes as a table of its names. */
#include "base/context.h"
#include "base/numeric.h"
#include "dataset/dataset.h"
#include "graph/layers.h"
#include "io/write/output.h"

void ms_note_direction(ms_output *output, const ms_graph *graph) {
    if (graph->info.directed)
        ms_output_note(output, MS_LOST_DIRECTION,
                       "the file does not say that it is directed: read it with `directed`");
}

static void note_loops(ms_output *output, const ms_graph *graph) {
    int32_t node = 0;
    while (node < graph->info.nodes && ms_graph_weight(graph, node, node) == 0)
        node++;
    if (node < graph->info.nodes)
        ms_output_note(output, 0, "the graph has loops: read it with `keep-diagonal`");
}

/* For a format whose nodes are numbered from `first`. */
static void note_names(ms_output *output, const ms_table *table, uint64_t first) {
    if (!ms_names_count_from(table->columns->values, first))
        ms_output_note(output, MS_LOST_NAMES,
                       "the file holds no names: read it with a list of them in `names=FILE`");
}

/* What no matrix says of its graph. */
static ms_status note_matrix(ms_output *output, const ms_graph *graph) {
    ms_note_direction(output, graph);
    if (graph->sides) {
        ms_output_note(output, MS_LOST_SIDES,
                       "the file holds no sides, which .graphml keeps: `as=bipartite` finds them "
                       "from the edges, but may swap them within a component");
        return MS_OK;
    }
    bool resembles = false;
    MS_TRY(
        ms_resembles_distances(&graph->weights, graph->info.directed, &resembles, output->context));
    if (resembles)
        ms_output_note(output, 0, "the weights could be distances: read them with `as=matrix`");
    return MS_OK;
}

/* The entry of a row in a column, where the columns are asked for in order and *k starts at 0. */
static double next_entry(ms_row row, int32_t column, int32_t *k) {
    return *k < row.count && row.column[*k] == column ? row.value[(*k)++] : 0;
}

static ms_status write_matrix(ms_output *output, const ms_table *table) {
    int32_t n = table->graph->info.nodes;
    for (int32_t j = 0; j < n; j++) {
        ms_put_char(output, output->separator);
        ms_put_cell(output, ms_column_text(table->columns, j), output->separator);
    }
    ms_put_char(output, '\n');
    output->written.guarded = 0;
    for (int32_t i = 0; i < n; i++) {
        ms_put_cell(output, ms_column_text(table->columns, i), output->separator);
        ms_row row = ms_matrix_row(&table->graph->weights, i);
        for (int32_t j = 0, k = 0; j < n; j++) {
            ms_put_char(output, output->separator);
            ms_put_real(output, next_entry(row, j, &k));
        }
        ms_put_char(output, '\n');
        MS_TRY(ms_output_progress(output, i, n));
    }
    return note_matrix(output, table->graph);
}

static ms_status write_fitting(ms_output *output, const ms_table *table) {
    enum { SMALL = 2000 };
    const ms_graph_info *info = &table->graph->info;
    return info->dense || info->nodes <= SMALL ? write_matrix(output, table)
                                               : ms_write_edges(output, table);
}

static ms_status write_npy(ms_output *output, const ms_table *table) {
    int32_t n = table->graph->info.nodes;
    note_names(output, table, 0);
    ms_put_npy_header(output, "f8", n, n);
    for (int32_t i = 0; i < n; i++) {
        ms_row row = ms_matrix_row(&table->graph->weights, i);
        if (row.count == n)
            ms_output_write(output, row.value, (size_t)n * sizeof(double));
        for (int32_t j = 0, k = 0; row.count < n && j < n; j++)
            ms_output_write(output, &(double){next_entry(row, j, &k)}, sizeof(double));
        MS_TRY(ms_output_progress(output, i, n));
    }
    return note_matrix(output, table->graph);
}

static void put_triple(ms_output *output, int64_t first, int64_t second, double third) {
    ms_put_integer(output, first);
    ms_put_char(output, ' ');
    ms_put_integer(output, second);
    ms_put_char(output, ' ');
    ms_put_real(output, third);
    ms_put_char(output, '\n');
}

static ms_status write_market(ms_output *output, const ms_table *table) {
    const ms_graph_info *info = &table->graph->info;
    note_names(output, table, 1);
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
    return note_matrix(output, table->graph);
}

/* Those of one name stand together, the usual one first. */
static const ms_writer graph_writers[] = {
    {"weighted-edgelist", {".weighted.edgelist"}, .rows = ms_write_weighted_edgelist},
    {"edgelist", {".edgelist"}, .rows = ms_write_edgelist},
    {"edges", {".edges.csv", ".edges"}, ',', .rows = ms_write_edges},
    {"edges", {".edges.tsv"}, '\t', .rows = ms_write_edges},
    {"edges", {".edgelist"}, .rows = ms_write_edgelist},
    {"gephi", {".gephi.csv"}, ',', .rows = ms_write_gephi_edges},
    {"matrix", {".matrix.csv"}, ',', .rows = write_matrix},
    {"matrix", {".matrix.tsv"}, '\t', .rows = write_matrix},
    {"npy", {".npy"}, .rows = write_npy},
    {"mtx", {".mtx"}, .rows = write_market},
    {"graphml", {".graphml"}, .rows = ms_write_graphml},
    {"tsv", {".tsv", ".tab"}, '\t', .rows = write_fitting},
    {"csv", {".csv", ".txt"}, ',', .rows = write_fitting}};

static ms_status find_writer(const char *path, const ms_write_options *options,
                             const ms_writer **writer, ms_context *context) {
    return ms_find_writer(graph_writers, MS_COUNT(graph_writers), path, options->format, writer,
                          context);
}

ms_status ms_write_graph(const char *path, const ms_graph *graph, const ms_names *names,
                         const ms_write_options *options, ms_written *written,
                         ms_context *context) {
    MS_TRY(ms_refuse_layers(graph, "this writer", context));
    if (ms_names_count(names) != graph->info.nodes)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the graph needs one name for each node");
    ms_column column = {.title = "node", .type = MS_COLUMN_NAMES, .values = names};
    ms_table table = {
        .rows = graph->info.nodes, .column_count = 1, .columns = &column, .graph = graph};
    const ms_writer *writer = NULL;
    ms_output *output = NULL;
    MS_TRY(find_writer(path, options, &writer, context));
    MS_TRY(ms_writer_open(writer, path, options, &output, context));
    note_loops(output, graph);
    bool annotates = writer->rows == ms_write_graphml;
    if (!annotates && ms_annotations_count(options->annotations) > 0)
        ms_output_note(output, 0, "the file holds no annotations, which .graphml keeps");
    return ms_writer_run_annotated(writer, output, &table, annotates ? options->annotations : NULL,
                                   written);
}

ms_status ms_write_graph_check(const char *path, const ms_write_options *options,
                               ms_context *context) {
    const ms_writer *writer = NULL;
    MS_TRY(find_writer(path, options, &writer, context));
    return ms_output_check(path, options->inputs, context);
}
