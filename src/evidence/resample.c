#include "evidence/resample.h"

#include <math.h>

#include "base/context.h"
#include "evidence/edges.h"
#include "points/points.h"

static const double KEPT_SHARE = 0.75;

ms_resampled ms_resampled_of(const ms_subject *subject) {
    if (subject->points && subject->construction.similarity != MS_SIMILARITY_KNN)
        return MS_RESAMPLED_OBSERVATIONS;
    return ms_is_dense_and_weighted(subject->graph) ? MS_RESAMPLED_ENTRIES : MS_RESAMPLED_NODES;
}

/* Fewer nodes would share the same noisy entries, and so much the same accidental clusters. A wild
 * bootstrap keeps or drops each entry's departure from what its nodes predict, doubling those that
 * it keeps. That moves the entries of noise about as far as fresh observations would. */
static ms_status wild_bootstrap(const ms_graph *like, ms_random *random, ms_pool *pool,
                                ms_graph **graph, ms_context *context) {
    ms_edge_list list;
    MS_TRY(ms_edge_list_build(like, true, pool, &list, context));
    double *means = MS_TAKE(pool, means, like->info.nodes);
    int32_t *counts = MS_TAKE(pool, counts, like->info.nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    double mean = 0;
    for (const ms_edge *edge = list.edges; edge < list.edges + list.count; edge++) {
        mean += edge->weight / (double)list.count;
        means[edge->from] += (edge->weight - means[edge->from]) / ++counts[edge->from];
        means[edge->to] += (edge->weight - means[edge->to]) / ++counts[edge->to];
    }
    bool is_signed = like->info.is_signed;
    for (ms_edge *edge = list.edges; edge < list.edges + list.count; edge++) {
        double predicted = is_signed ? mean : means[edge->from] / mean * means[edge->to];
        double doubled = edge->weight + (edge->weight - predicted);
        edge->weight = ms_random_bits(random) & 1 ? predicted
                       : is_signed                ? doubled
                                                  : fmax(doubled, 0);
    }
    return ms_edge_list_graph(&list, like, graph, context);
}

static ms_status bootstrap(const ms_subject *subject, ms_random *random, ms_pool *pool,
                           ms_graph **graph, ms_context *context) {
    ms_points points = *subject->points;
    int32_t *drawn = MS_TAKE(pool, drawn, points.dimensions);
    double *value = MS_TAKE(pool, points.values, (size_t)points.count * ms_points_width(&points));
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t k = 0; k < points.dimensions; k++)
        drawn[k] = ms_random_below(random, points.dimensions);
    for (int32_t i = 0; i < points.count; i++)
        for (int32_t k = 0; k < points.dimensions; k++)
            *value++ = ms_points_row(subject->points, i)[drawn[k]];
    MS_TRY(ms_graph_from_points(&points, &subject->construction, graph, context));
    if (ms_transform_is_identity(&subject->transform))
        return MS_OK;
    ms_graph *source = *graph;
    ms_status status = ms_graph_transform(source, &subject->transform, graph, context);
    ms_graph_free(source);
    return status;
}

/* Among the points that are kept, a neighbour graph still joins each to its nearest, so it need not
 * be built again. */
ms_status ms_resample(const ms_subject *subject, ms_random *random, int32_t *nodes,
                      ms_graph **graph, ms_context *context) {
    *graph = NULL;
    int32_t all = subject->graph->info.nodes, kept = 0;
    ms_resampled unit = ms_resampled_of(subject);
    int32_t wanted = unit == MS_RESAMPLED_NODES ? (int32_t)ceil(KEPT_SHARE * all) : all;
    for (int32_t node = 0; node < all; node++)
        if (ms_random_below(random, all - node) < wanted - kept)
            nodes[kept++] = node;
    if (unit == MS_RESAMPLED_NODES)
        return ms_graph_induce(subject->graph, nodes, kept, graph, context);
    ms_pool pool = {0};
    ms_status status = unit == MS_RESAMPLED_ENTRIES
                           ? wild_bootstrap(subject->graph, random, &pool, graph, context)
                           : bootstrap(subject, random, &pool, graph, context);
    ms_pool_release(&pool);
    return status;
}
