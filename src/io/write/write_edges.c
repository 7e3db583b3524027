/* Lists of edges: delimited, for spreadsheets and Gephi, and between blanks, for NetworkX. */
#include <string.h>

#include "base/context.h"
#include "base/escape.h"
#include "dataset/cells.h"
#include "graph/graph.h"
#include "io/write/output.h"

typedef struct edge_writer {
    ms_output *output;
    const ms_graph *graph;
    ms_column names;
    void (*put)(const struct edge_writer *list, ms_edge edge);
    bool lists_isolated; /* each with a loop of weight 0, which names it and is no edge */
    const char *before_weight, *after_weight; /* between blanks; NULL leaves the weight out */
} edge_writer;

double ms_listed_weight(const ms_graph *graph, int32_t from, int32_t to, double entry) {
    if (graph->info.directed)
        return entry;
    /* Readers take the sources of a bipartite graph for its first side. */
    if (graph->sides)
        return graph->sides[from] == 0 ? entry : 0;
    return from < to ? entry : from == to ? entry / 2 : 0;
}

ms_status ms_refuse_empty_name(ms_output *output, const ms_column *names, int64_t rows) {
    for (int64_t row = 0; ms_column_is_text(names) && row < rows; row++)
        if (!ms_column_is_defined(names, row) || !*ms_column_text(names, row))
            return MS_FAIL_AT(output->context, MS_ERROR_ARGUMENT, output->name, 0,
                              "node %lld has an empty name, which this format cannot hold; "
                              "give other names with `names=FILE`",
                              (long long)row + 1);
    return MS_OK;
}

static ms_status put_edges(const edge_writer *list) {
    const ms_graph *graph = list->graph;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        ms_row row = ms_matrix_row(&graph->weights, i);
        if (!graph->live[i] && list->lists_isolated)
            list->put(list, (ms_edge){i, i, 0});
        for (int32_t k = 0; k < row.count; k++) {
            double weight = ms_listed_weight(graph, i, row.column[k], row.value[k]);
            if (weight != 0)
                list->put(list, (ms_edge){i, row.column[k], weight});
        }
        MS_TRY(ms_output_progress(list->output, i, graph->info.nodes));
    }
    if (graph->sides)
        ms_output_note(list->output, MS_LOST_SIDES,
                       "the file does not say that there are two sides: read it with "
                       "`as=bipartite`, which puts any isolated nodes on the first");
    return MS_OK;
}

static void put_delimited(const edge_writer *list, ms_edge edge) {
    ms_output *output = list->output;
    ms_put_cell(output, ms_column_text(&list->names, edge.from), output->separator);
    ms_put_char(output, output->separator);
    ms_put_cell(output, ms_column_text(&list->names, edge.to), output->separator);
    ms_put_char(output, output->separator);
    ms_put_real(output, edge.weight);
    ms_put_char(output, output->separator);
    /* Gephi takes an edge without a type for a directed one. */
    ms_put(output, list->graph->info.directed ? "Directed\n" : "Undirected\n");
}

static ms_status write_delimited(ms_output *output, const ms_graph *graph, ms_column names,
                                 const char *header) {
    MS_TRY(ms_refuse_empty_name(output, &names, graph->info.nodes));
    for (; *header; header++)
        ms_put_char(output, (char)(*header == ',' ? output->separator : *header));
    MS_TRY(put_edges(&(edge_writer){output, graph, names, put_delimited, .lists_isolated = true}));
    output->written.guarded = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++)
        output->written.guarded += ms_output_guards(output, ms_column_text(&names, i));
    return MS_OK;
}

ms_status ms_write_edges(ms_output *output, const ms_table *table) {
    return write_delimited(output, table->graph, *table->columns, "source,target,weight,type\n");
}

ms_status ms_write_gephi_edges(ms_output *output, const ms_table *table) {
    ms_column ids = ms_column_of_ids(table->columns);
    if (ids.values != table->columns->values)
        ms_output_note(output, MS_LOST_NAMES,
                       "the edges join the input's ids, and Gephi's node table has their names");
    return write_delimited(output, table->graph, ids, "Source,Target,Weight,Type\n");
}

/* The blanks at which Python splits a line, but for those that are unsafe in any text. */
static bool is_blank(uint32_t point) {
    return point == ' ' || point == 0xa0 || point == 0x1680 ||
           (point >= 0x2000 && point <= 0x200a) || point == 0x202f || point == 0x205f ||
           point == 0x3000;
}

/* What our own reader takes a bare name for. */
static ms_kind read_bare(const char *name, double *value) {
    char padded[MS_NUMBER_SIZE + MS_PADDING] = "";
    memcpy(padded, name, strnlen(name, MS_NUMBER_SIZE));
    return ms_cell_read(ms_cell_of(padded), MS_COMMAS_UNSEEN, value);
}

/* NetworkX knows no quotes, and cuts a line at #. Our own reader takes a name that begins with %
 * for a comment and 1.0 for 1, takes off quotes and guards, and may split at the other separators.
 */
static bool can_stand_bare(const char *name) {
    double value = 0;
    if (!*name || strchr("%\"", *name) || strpbrk(name, "#,;|") ||
        ms_is_guarded(name, strlen(name)) ||
        (read_bare(name, &value) == MS_NUMBER && ms_is_id(value) && strpbrk(name, ".+")))
        return false;
    for (uint32_t point = 0; *name; name += ms_safe_length(name))
        if (!ms_safe_length(name) || !ms_utf8_decode(name, &point) || is_blank(point))
            return false;
    return true;
}

static void put_bare(const edge_writer *list, ms_edge edge) {
    ms_put(list->output, ms_column_text(&list->names, edge.from));
    ms_put_char(list->output, ' ');
    ms_put(list->output, ms_column_text(&list->names, edge.to));
    if (list->before_weight) {
        ms_put(list->output, list->before_weight);
        ms_put_real(list->output, edge.weight);
        ms_put(list->output, list->after_weight);
    }
    ms_put_char(list->output, '\n');
}

/* The header is a comment to NetworkX, and keeps a short list from passing for a matrix. */
static ms_status write_bare(ms_output *output, const ms_table *table, const char *before_weight,
                            const char *after_weight) {
    const ms_graph *graph = table->graph;
    for (int32_t i = 0; i < graph->info.nodes; i++)
        if (graph->live[i] && !can_stand_bare(ms_column_text(table->columns, i)))
            return MS_FAIL_AT(output->context, MS_ERROR_ARGUMENT, output->name, 0,
                              "an .edgelist has no quotes, and cannot hold the name \"%.60s\"; "
                              "write .edges.csv or .graphml",
                              ms_column_text(table->columns, i));
    if (graph->info.isolated)
        ms_output_note(output, MS_LOST_ISOLATED,
                       "an .edgelist holds no isolated nodes, which .edges.csv and .graphml keep");
    ms_note_direction(output, graph);
    ms_put(output, before_weight ? "# source target weight\n" : "# source target\n");
    return put_edges(&(edge_writer){output, graph, *table->columns, put_bare, false, before_weight,
                                    after_weight});
}

/* Without a weight beside them, names such as NA or 0.5 would be read as features. */
static bool needs_weights(const ms_table *table) {
    const ms_graph *graph = table->graph;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        double value = 0;
        if (read_bare(ms_column_text(table->columns, i), &value) != MS_WORD && !ms_is_id(value))
            return true;
        ms_row row = ms_matrix_row(&graph->weights, i);
        for (int32_t k = 0; k < row.count; k++) {
            double weight = ms_listed_weight(graph, i, row.column[k], row.value[k]);
            if (weight != 0 && weight != 1)
                return true;
        }
    }
    return false;
}

/* read_edgelist wants a weight in a dictionary, and read_weighted_edgelist wants it bare. */
ms_status ms_write_edgelist(ms_output *output, const ms_table *table) {
    return write_bare(output, table, needs_weights(table) ? " {'weight': " : NULL, "}");
}

ms_status ms_write_weighted_edgelist(ms_output *output, const ms_table *table) {
    return write_bare(output, table, " ", "");
}
