/* Graphs of points: who is whose neighbour, or how alike every two are. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "graph/assemble.h"
#include "graph/graph.h"
#include "graph/neighbors.h"
#include "points/tiles.h"

enum { DEFAULT_NEIGHBORS = 15 };

int32_t ms_construction_neighbors(const ms_construction *construction, int32_t points) {
    int32_t wanted = construction->neighbors;
    if (wanted == 0)
        wanted = MS_MIN(DEFAULT_NEIGHBORS, (int32_t)sqrt(points));
    return MS_MIN(wanted, points - 1);
}

/* An arc from each point to each of its neighbours. */
static ms_status list_neighbors(const ms_points *points, const ms_construction *construction,
                                ms_arcs *arcs, double *recall, ms_context *context) {
    int32_t k = ms_construction_neighbors(construction, points->count);
    size_t count = (size_t)points->count * (size_t)k;
    int32_t *neighbors = ms_allocate(count, sizeof *neighbors);
    ms_status status = neighbors ? MS_OK : MS_FAIL_MEMORY(context);
    if (status == MS_OK && k > 0)
        status = ms_find_neighbors(points, construction->metric, k, neighbors,
                                   construction->exact ? NULL : recall, context);
    if (status == MS_OK && !ms_arcs_reserve(arcs, count, false))
        status = MS_FAIL_MEMORY(context);
    for (; status == MS_OK && arcs->count < count; arcs->count++)
        arcs->ends[arcs->count] =
            ms_arc((int32_t)(arcs->count / (size_t)k), neighbors[arcs->count]);
    free(neighbors);
    return status;
}

static ms_status join_neighbors(const ms_points *points, const ms_construction *construction,
                                ms_matrix *matrix, double *recall, ms_context *context) {
    ms_arcs arcs = {0};
    size_t repeats = 0;
    MS_TRY(list_neighbors(points, construction, &arcs, recall, context));
    MS_TRY(ms_matrix_from_arcs(points->count, &arcs, matrix, &repeats, context));
    MS_TRY(ms_matrix_add_transpose(matrix, 1, context));
    /* An edge that both ends list has been summed to 2. */
    for (size_t e = 0; e < ms_matrix_offset(matrix, matrix->size); e++)
        matrix->value[e] = 1;
    return MS_OK;
}

/* Makes the rows such that their inner products are the similarities. */
static void standardize(double *table, int32_t count, size_t width, ms_similarity similarity) {
    double share = width > 1 ? 1 / sqrt((double)width - 1) : 0;
    for (double *row = table; row < table + (size_t)count * width; row += width) {
        if (similarity != MS_SIMILARITY_COVARIANCE) {
            ms_normalize(row, width, similarity == MS_SIMILARITY_CORRELATION);
            continue;
        }
        ms_center(row, width);
        for (size_t j = 0; j < width; j++)
            row[j] *= share;
    }
}

static ms_status compare_rows(const ms_points *points, ms_similarity similarity, ms_matrix *matrix,
                              ms_context *context) {
    size_t width = ms_points_width(points);
    if (!points->dimensions)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "distances can only become a graph of nearest neighbours");
    if (ms_matrix_dense(points->count, NULL, matrix, context) != MS_OK)
        return MS_FAIL(context, MS_ERROR_MEMORY,
                       "out of memory: comparing every two of %d nodes needs %lld MB",
                       points->count, (long long)points->count * points->count / 125000 + 1);
    double *table = ms_allocate((size_t)points->count * width, sizeof *table);
    if (!table)
        return MS_FAIL_MEMORY(context);
    memcpy(table, points->values, (size_t)points->count * width * sizeof *table);
    standardize(table, points->count, width, similarity);
    ms_status status =
        ms_gram(table, points->count, width, matrix->value, "comparing features", context);
    free(table);
    return status;
}

ms_status ms_graph_from_points(const ms_points *points, const ms_construction *construction,
                               ms_graph **graph, ms_context *context) {
    *graph = NULL;
    if (construction->neighbors < 0)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the number of neighbours cannot be negative");
    ms_matrix matrix = {0};
    double recall = 0;
    ms_status status = construction->similarity == MS_SIMILARITY_KNN
                           ? join_neighbors(points, construction, &matrix, &recall, context)
                           : compare_rows(points, construction->similarity, &matrix, context);
    ms_graph_options options = {.keep_diagonal = construction->keep_diagonal};
    if (status == MS_OK)
        status = ms_graph_adopt(&matrix, &options, graph, context);
    if (status == MS_OK)
        (*graph)->info.recall = recall;
    ms_matrix_release(&matrix);
    return status;
}
