/* Picks the way to compute silhouettes that suits the points and the metric. */
#include "measure/silhouette/task.h"

#include <string.h>

#include "base/context.h"
#include "base/numeric.h"
#include "graph/graph.h"
#include "points/prepare.h"
#include "points/tiles.h"
#include "points/vectors.h"

void ms_silhouette_store(const ms_silhouette_task *task, int32_t node,
                         const ms_distance_sums *summed, double scale) {
    const ms_groups *groups = &task->groups;
    int32_t size = ms_group_size(groups, groups->of_node[node]);
    double a = size > 1 ? summed->inside / (size - 1) : 0;
    double b = task->between == MS_BETWEEN_NEAREST    ? summed->nearest
               : task->between == MS_BETWEEN_FURTHEST ? summed->furthest
                                                      : summed->outside / (groups->members - size);
    /* One minus a cosine of 1 leaves rounding errors, whose ratio would be any number. */
    double noise = ms_metric_is_angular(task->metric) ? 1e-14 : 0;
    a = a > noise ? a : 0;
    b = b > noise ? b : 0;
    task->results[node] = (ms_silhouette){.value = size > 1 && a != b ? (b - a) / MS_MAX(a, b) : 0,
                                          .a = a / scale,
                                          .b = b / scale,
                                          .nearest = groups->label[summed->nearest_group]};
}

const ms_points *ms_silhouette_space(const ms_points *points, const ms_construction *construction,
                                     ms_metric metric) {
    bool of_similarities = construction->similarity != MS_SIMILARITY_KNN;
    return of_similarities && metric == MS_METRIC_DEFAULT ? NULL : points;
}

ms_metric ms_silhouette_metric(const ms_points *points, ms_metric metric) {
    if (metric != MS_METRIC_DEFAULT)
        return metric;
    if (!points)
        return MS_METRIC_COSINE;
    return points->dimensions ? MS_METRIC_EUCLIDEAN : MS_METRIC_PRECOMPUTED;
}

/* `points` is NULL for a graph. */
static ms_status begin_task(ms_silhouette_task *task, const ms_points *points, int32_t nodes,
                            const ms_silhouette_options *options, ms_context *context) {
    task->metric = ms_silhouette_metric(points, options->metric);
    task->between = options->between;
    task->exact = options->exact;
    task->partitions = MS_MAX(options->partitions, 1);
    bool given = points && !points->dimensions;
    if (given && task->metric != MS_METRIC_PRECOMPUTED)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "the %s metric needs features, but the input holds distances",
                       ms_metric_name(task->metric));
    if (!given && task->metric == MS_METRIC_PRECOMPUTED)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "the precomputed metric needs a matrix of distances");
    for (int32_t i = 0; i < nodes; i++)
        task->results[i] = (ms_silhouette){NAN, NAN, NAN, -1, false};
    return MS_OK;
}

static void fetch_features(const void *data, int32_t node, double *row) {
    memcpy(row, ms_points_row(data, node), ms_points_width(data) * sizeof *row);
}

static ms_status measure_points(ms_silhouette_task *task, const ms_points *points,
                                ms_context *context) {
    ms_row_source rows = {ms_points_width(points), fetch_features, points};
    if (ms_metric_is_angular(task->metric))
        return ms_silhouette_by_centroids(task, &rows, context);
    ms_status status = MS_DONE;
    if (task->metric == MS_METRIC_EUCLIDEAN &&
        ms_pairs_are_many(task->groups.members, rows.width, task->partitions))
        status = ms_silhouette_by_samples(task, points, context);
    if (task->metric == MS_METRIC_MANHATTAN)
        status = ms_silhouette_by_sorting(task, points, context);
    return status == MS_DONE ? ms_silhouette_by_pairs(task, points, task->groups.member, context)
                             : status;
}

ms_status ms_silhouette_points(const ms_points *points, const int32_t *labels,
                               const ms_silhouette_options *options, ms_silhouette *silhouettes,
                               ms_context *context) {
    ms_silhouette_task task = {.results = silhouettes};
    MS_TRY(begin_task(&task, points, points->count, options, context));
    if (options->skip)
        return MS_OK;
    ms_status status =
        ms_groups_build(labels, points->count, NULL, &task.pool, &task.groups, context);
    if (status == MS_OK && task.groups.count > 1)
        status = measure_points(&task, points, context);
    ms_pool_release(&task.pool);
    return status;
}

static void fetch_weights(const void *data, int32_t node, double *row) {
    const ms_adjacency *rows = data;
    const double *weights = ms_matrix_row(rows->weights, node).value;
    if (rows->width == rows->weights->size) {
        memcpy(row, weights, (size_t)rows->width * sizeof *row);
        row[node] = rows->own[node];
        return;
    }
    for (int32_t k = 0; k < rows->width; k++)
        row[k] = rows->columns[k] == node ? rows->own[node] : weights[rows->columns[k]];
}

static ms_status dense_by_pairs(ms_silhouette_task *task, const ms_adjacency *rows,
                                ms_context *context) {
    size_t width = (size_t)rows->width;
    ms_points table = {.count = task->groups.members, .dimensions = rows->width};
    MS_TAKE(&task->pool, table.values, (size_t)table.count * width);
    int32_t *members = MS_TAKE(&task->pool, members, table.count);
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < table.count; i++) {
        double *row = table.values + (size_t)i * width;
        fetch_weights(rows, task->groups.member[i], row);
        for (size_t k = 0; k < width; k++)
            row[k] /= rows->scale;
        members[i] = i;
    }
    return ms_silhouette_by_pairs(task, &table, members, context);
}

/* The silhouettes of one side of a bipartite graph, or of the whole of any other. */
static ms_status measure_side(ms_silhouette_task *task, const ms_graph *graph,
                              const ms_matrix *weights, int side, const int32_t *labels,
                              ms_context *context) {
    int32_t nodes = graph->info.nodes;
    ms_adjacency rows = {.weights = weights, .scale = graph->info.directed ? 0.5 : 1};
    MS_TAKE(&task->pool, rows.own, nodes);
    MS_TAKE(&task->pool, rows.columns, nodes);
    bool *included = MS_TAKE(&task->pool, included, nodes);
    if (task->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < nodes; i++) {
        ms_row row = ms_matrix_row(weights, i);
        included[i] = graph->live[i] && (!graph->sides || graph->sides[i] == side);
        if (graph->live[i] && (!graph->sides || graph->sides[i] != side))
            rows.columns[rows.width++] = i;
        rows.own[i] = graph->sides ? 0 : ms_largest_magnitude(row.value, (size_t)row.count);
    }
    MS_TRY(ms_groups_build(labels, nodes, included, &task->pool, &task->groups, context));
    if (task->groups.count < 2)
        return MS_OK;
    if (!ms_matrix_is_dense(weights))
        return ms_metric_is_angular(task->metric) ? ms_silhouette_by_index(task, &rows, context)
                                                  : ms_silhouette_by_overlaps(task, &rows, context);
    ms_row_source source = {(size_t)rows.width, fetch_weights, &rows};
    return ms_metric_is_angular(task->metric) ? ms_silhouette_by_centroids(task, &source, context)
                                              : dense_by_pairs(task, &rows, context);
}

static ms_status measure_graph(const ms_graph *graph, const int32_t *labels,
                               const ms_silhouette_options *options, ms_silhouette *silhouettes,
                               ms_context *context) {
    ms_silhouette_task task = {.results = silhouettes};
    MS_TRY(begin_task(&task, NULL, graph->info.nodes, options, context));
    if (options->skip)
        return MS_OK;
    ms_matrix symmetric = {0};
    const ms_matrix *weights = &graph->weights;
    if (graph->info.directed) {
        MS_TRY(ms_matrix_symmetrized(weights, &symmetric, context));
        weights = &symmetric;
    }
    ms_status status = MS_OK;
    for (int side = 0; side <= graph->info.bipartite && status == MS_OK; side++) {
        status = measure_side(&task, graph, weights, side, labels, context);
        ms_pool_release(&task.pool);
    }
    ms_matrix_release(&symmetric);
    return status;
}

ms_status ms_silhouette_graph(const ms_graph *graph, const int32_t *labels,
                              const ms_silhouette_options *options, ms_silhouette *silhouettes,
                              ms_context *context) {
    const ms_layers *layers = graph->layers;
    if (!layers)
        return measure_graph(graph, labels, options, silhouettes, context);
    for (int32_t s = 0; s < layers->count; s++)
        MS_TRY(measure_graph(layers->each[s].graph, labels + layers->first[s], options,
                             silhouettes + layers->first[s], context));
    return MS_OK;
}

double ms_silhouette_mean(const ms_silhouette *silhouettes, int32_t nodes) {
    double sum = 0;
    int32_t count = 0;
    for (int32_t i = 0; i < nodes; i++)
        if (!isnan(silhouettes[i].value)) {
            sum += silhouettes[i].value;
            count++;
        }
    return count ? sum / count : NAN;
}

bool ms_any_estimated(const ms_silhouette *silhouettes, int32_t nodes) {
    for (int32_t i = 0; i < nodes; i++)
        if (silhouettes[i].estimated)
            return true;
    return false;
}
