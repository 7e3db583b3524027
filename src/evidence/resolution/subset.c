#include "evidence/resolution/subset.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/random.h"
#include "evidence/resolution/criterion.h"
#include "graph/graph.h"

/* A search of the first many nodes takes a few seconds, and its time grows with their square. */
enum { SAMPLED_NODES = 2000, MOST_SEARCHED_WHOLE = 4000, ENOUGH_PER_CLUSTER = 20 };

static int32_t count_live(const ms_graph *graph) {
    return graph->info.nodes - graph->info.isolated;
}

/* Pins and a least size speak of particular nodes and of counts, which a sample does not keep. */
static bool suits_sampling(const ms_subject *whole) {
    const ms_graph_info *info = &whole->graph->info;
    return info->dense && !info->bipartite && !whole->graph->layers && !ms_is_of_neighbors(whole) &&
           !whole->construction.exact && !whole->optimizer.pins && whole->optimizer.min_size <= 1;
}

int32_t ms_subset_size(const ms_subject *whole, int32_t clusters) {
    int64_t size = MS_MAX(SAMPLED_NODES, (int64_t)clusters * ENOUGH_PER_CLUSTER);
    int32_t live = count_live(whole->graph);
    return suits_sampling(whole) && live > MOST_SEARCHED_WHOLE && live > 2 * size ? (int32_t)size
                                                                                  : 0;
}

bool ms_subset_is_thin(const ms_subset *sample, const ms_resolution *choice) {
    return choice->no_clusters || sample->count / choice->clusters < ENOUGH_PER_CLUSTER;
}

void ms_subset_release(ms_subset *sample) {
    free(sample->nodes);
    ms_graph_free(sample->graph);
    ms_graph_free(sample->source);
    ms_points_free(sample->points);
    *sample = (ms_subset){0};
}

/* Knuth's selection sampling, which keeps the nodes in order. */
static void select_nodes(ms_subset *sample, const ms_graph *graph, int32_t count, uint64_t seed) {
    /* Apart from the streams of the sweep's runs and of its null graphs. */
    ms_random random = ms_random_seeded(seed, UINT64_MAX / 2);
    int32_t left = count_live(graph);
    for (int32_t node = 0; sample->count < count; node++)
        if (graph->live[node] && ms_random_below(&random, left--) < count - sample->count)
            sample->nodes[sample->count++] = node;
}

ms_status ms_subset_draw(ms_subset *sample, const ms_subject *whole, int32_t count,
                         ms_context *context) {
    if (!(sample->nodes = ms_allocate((size_t)count, sizeof *sample->nodes)))
        return MS_FAIL_MEMORY(context);
    select_nodes(sample, whole->graph, count, whole->optimizer.seed);
    MS_TRY(ms_graph_induce(whole->graph, sample->nodes, count, &sample->graph, context));
    if (whole->source)
        MS_TRY(ms_graph_induce(whole->source, sample->nodes, count, &sample->source, context));
    if (whole->points)
        MS_TRY(ms_points_subset(whole->points, sample->nodes, count, &sample->points, context));
    sample->subject = *whole;
    sample->subject.graph = sample->graph;
    sample->subject.source = sample->source;
    sample->subject.points = sample->points;
    return MS_OK;
}

/* The sampled nodes are pinned, since the choice may keep apart what its resolution would join. */
static ms_status attach_the_rest(const ms_subset *sample, const ms_resolution *choice,
                                 const ms_subject *whole, int32_t *labels, ms_context *context) {
    size_t nodes = (size_t)whole->graph->info.nodes;
    int32_t *pins = ms_allocate(nodes, sizeof *pins);
    if (!pins)
        return MS_FAIL_MEMORY(context);
    memset(pins, -1, nodes * sizeof *pins);
    for (int32_t k = 0; k < sample->count; k++)
        pins[sample->nodes[k]] = choice->labels[k];
    ms_subject pinned = *whole;
    pinned.optimizer.pins = pins;
    pinned.optimizer.max_clusters = choice->clusters;
    ms_status status = ms_optimize_at(&pinned, choice->resolution, labels, NULL, context);
    free(pins);
    return status;
}

ms_status ms_subset_extend(const ms_subset *sample, const ms_resolution *choice,
                           const ms_subject *whole, int32_t *labels, ms_context *context) {
    if (choice->clusters > 1)
        return attach_the_rest(sample, choice, whole, labels, context);
    for (int32_t node = 0; node < whole->graph->info.nodes; node++)
        labels[node] = whole->graph->live[node] ? 0 : -1;
    return MS_OK;
}
