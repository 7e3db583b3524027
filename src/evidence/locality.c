#include "evidence/locality.h"

#include "base/numeric.h"

enum { LEAST_NEIGHBORS = 3, NODES_PER_LEAST = 40, MOST_LOOKUPS = 2000000 };

static bool is_edge(ms_row row, int32_t k, int32_t node) {
    return row.value[k] != 0 && row.column[k] != node;
}

static int32_t degree_of(const ms_graph *graph, int32_t node) {
    ms_row row = ms_matrix_row(&graph->weights, node);
    int32_t degree = 0;
    for (int32_t k = 0; k < row.count; k++)
        degree += is_edge(row, k, node);
    return degree;
}

typedef struct degrees {
    int32_t least, at_least;
    double sum, squares;
} degrees;

static degrees measure_degrees(const ms_graph *graph) {
    degrees found = {.least = graph->info.nodes};
    for (int32_t node = 0; node < graph->info.nodes; node++) {
        int32_t degree = degree_of(graph, node);
        found.at_least = degree < found.least ? 1 : found.at_least + (degree == found.least);
        found.least = MS_MIN(found.least, degree);
        found.sum += degree;
        found.squares += (double)degree * degree;
    }
    return found;
}

static int32_t shared_neighbors(const ms_graph *graph, int32_t node, int32_t other) {
    ms_row row = ms_matrix_row(&graph->weights, node);
    int32_t shared = 0;
    for (int32_t k = 0; k < row.count; k++)
        shared += is_edge(row, k, node) && row.column[k] != other &&
                  ms_graph_weight(graph, other, row.column[k]) != 0;
    return shared;
}

/* Every point lists K neighbours, and many are listed by no others, so the least degree is a common
 * one. And the ends of an edge lie close, so they share far more neighbours than their degrees
 * predict. That holds even between clusters, where in a network of communities it does not. */
bool ms_looks_like_neighbors(const ms_graph *graph, const int32_t *labels) {
    const double least_excess = 1.25;
    int32_t nodes = graph->info.nodes;
    degrees all = measure_degrees(graph);
    bool all_list_alike = graph->info.directed && all.least > 1 && all.at_least == nodes;
    if (all_list_alike)
        return true;
    if (all.least < LEAST_NEIGHBORS || all.sum > 2.0 * all.least * nodes ||
        all.at_least <= MS_MAX(1, nodes / NODES_PER_LEAST))
        return false;
    double stored = (double)ms_matrix_offset(&graph->weights, nodes);
    int32_t stride = (int32_t)MS_MIN(nodes, 1 + all.sum * stored / nodes / MOST_LOOKUPS);
    double shared = 0, expected = 0;
    for (int64_t next = 0; next < nodes; next += stride) {
        int32_t node = (int32_t)next, degree = degree_of(graph, node);
        ms_row row = ms_matrix_row(&graph->weights, node);
        for (int32_t k = 0; k < row.count; k++) {
            int32_t other = row.column[k];
            if (!is_edge(row, k, node) || labels[other] == labels[node])
                continue;
            shared += shared_neighbors(graph, node, other);
            expected += (degree - 1.0) * (degree_of(graph, other) - 1) * (all.squares - all.sum) /
                        (all.sum * all.sum);
        }
    }
    return shared > least_excess * expected;
}
