/* GraphML: a table's rows as nodes, and a graph's edges. */
#include "base/context.h"
#include "dataset/cells.h"
#include "graph/graph.h"
#include "io/write/output.h"

static void put_text_or_number(ms_output *output, const ms_column *column, int64_t row) {
    if (ms_column_is_text(column))
        ms_put_xml(output, ms_column_is_defined(column, row) ? ms_column_text(column, row) : "");
    else
        ms_put_number(output, column, row);
}

/* The attributes that other programs look for. An annotation of the same title goes before each. */
typedef struct extras {
    bool name;      /* igraph's */
    bool bipartite; /* NetworkX's sides */
    bool type;      /* igraph's sides */
} extras;

static bool lacks_title(const ms_table *table, const char *title) {
    for (int32_t c = 1; c < table->column_count; c++)
        if (strcmp(table->columns[c].title, title) == 0)
            return false;
    return true;
}

static extras choose_extras(const ms_table *table) {
    bool sided = table->graph && table->graph->sides;
    return (extras){lacks_title(table, "name"), sided && lacks_title(table, "bipartite"),
                    sided && lacks_title(table, "type")};
}

static bool holds_truths(const ms_column *column, int64_t rows) {
    for (int64_t row = 0; column->type == MS_COLUMN_TEXT && row < rows; row++)
        if (ms_column_is_defined(column, row) &&
            !ms_cell_is(ms_cell_of(ms_column_text(column, row)), "true|false"))
            return false;
    return column->type == MS_COLUMN_TEXT;
}

static void put_keys(ms_output *output, const ms_table *table, extras has) {
    static const char *const types[] = {
        [MS_COLUMN_NAMES] = "string", [MS_COLUMN_TEXT] = "string", [MS_COLUMN_BOOL] = "int",
        [MS_COLUMN_INT32] = "int",    [MS_COLUMN_INT64] = "long",  [MS_COLUMN_REAL] = "double"};
    for (int32_t c = !has.name; c < table->column_count; c++) {
        const ms_column *column = &table->columns[c];
        ms_put(output, "  <key id=\"d");
        ms_put_integer(output, c);
        ms_put(output, "\" for=\"node\" attr.name=\"");
        ms_put_xml(output, c ? column->title : "name");
        ms_put(output, "\" attr.type=\"");
        ms_put(output, c && holds_truths(column, table->rows) ? "boolean" : types[column->type]);
        ms_put(output, "\"/>\n");
    }
    if (has.bipartite)
        ms_put(output,
               "  <key id=\"b\" for=\"node\" attr.name=\"bipartite\" attr.type=\"int\"/>\n");
    if (has.type)
        ms_put(output, "  <key id=\"t\" for=\"node\" attr.name=\"type\" attr.type=\"boolean\"/>\n");
    ms_put(output, "  <key id=\"w\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n");
}

/* The name is both the id, where NetworkX looks, and an attribute, where igraph does. */
static void put_node(ms_output *output, const ms_table *table, extras has, int64_t row) {
    ms_put(output, "    <node id=\"");
    put_text_or_number(output, table->columns, row);
    ms_put(output, "\">");
    for (int32_t c = !has.name; c < table->column_count; c++)
        if (ms_column_is_defined(&table->columns[c], row)) {
            ms_put(output, "<data key=\"d");
            ms_put_integer(output, c);
            ms_put(output, "\">");
            put_text_or_number(output, &table->columns[c], row);
            ms_put(output, "</data>");
        }
    if (has.bipartite)
        ms_put(output,
               table->graph->sides[row] ? "<data key=\"b\">1</data>" : "<data key=\"b\">0</data>");
    if (has.type)
        ms_put(output, table->graph->sides[row] ? "<data key=\"t\">true</data>"
                                                : "<data key=\"t\">false</data>");
    ms_put(output, "</node>\n");
}

static void put_edges(ms_output *output, const ms_table *table, int32_t from) {
    ms_row row = ms_matrix_row(&table->graph->weights, from);
    for (int32_t k = 0; k < row.count; k++) {
        double weight = ms_listed_weight(table->graph, from, row.column[k], row.value[k]);
        if (weight == 0)
            continue;
        ms_put(output, "    <edge source=\"");
        put_text_or_number(output, table->columns, from);
        ms_put(output, "\" target=\"");
        put_text_or_number(output, table->columns, row.column[k]);
        ms_put(output, "\"><data key=\"w\">");
        ms_put_real(output, weight);
        ms_put(output, "</data></edge>\n");
    }
}

ms_status ms_write_graphml(ms_output *output, const ms_table *table) {
    MS_TRY(ms_refuse_empty_name(output, table->columns, table->rows));
    ms_put(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                   "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    extras has = choose_extras(table);
    put_keys(output, table, has);
    ms_put(output, "  <graph edgedefault=\"");
    ms_put(output, table->graph && table->graph->info.directed ? "directed" : "undirected");
    ms_put(output, "\">\n");
    int64_t steps = table->graph ? 2 * table->rows : table->rows;
    for (int64_t step = 0; step < steps; step++) {
        if (step < table->rows)
            put_node(output, table, has, step);
        else
            put_edges(output, table, (int32_t)(step - table->rows));
        MS_TRY(ms_output_progress(output, step, steps));
    }
    ms_put(output, "  </graph>\n</graphml>\n");
    return MS_OK;
}
