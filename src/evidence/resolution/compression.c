/* The criterion for graphs: the partition that compresses the graph most. */
#include <math.h>
#include <stdio.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/criterion.h"
#include "graph/graph.h"

typedef struct block {
    double nodes, inner, strength;
} block;

/* The likelihood of Prokhorenkova and Tikhonov (2019), for each edge, at its best mixing. */
static double fit(const block *blocks, int32_t clusters, double total) {
    enum { ROUNDS = 200 };
    double mixing = 0.5, likelihood = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double outer = 1, by_chance = 0;
        likelihood = 0;
        for (const block *at = blocks; at < blocks + clusters; at++) {
            if (at->inner == 0)
                continue;
            double ratio = (1 - mixing) * total / at->strength + mixing;
            likelihood += at->inner / total * log(ratio);
            by_chance += at->inner / total * mixing / ratio;
            outer -= at->inner / total;
        }
        likelihood += outer > 0 ? outer * log(mixing) : 0;
        mixing = MS_MAX(outer + by_chance, 1e-12);
    }
    return likelihood;
}

static ms_status rate(const ms_judge *judge, const int32_t *labels, int32_t clusters, double *merit,
                      ms_context *context) {
    const ms_graph *graph = judge->subject.graph;
    ms_pool pool = {0};
    block *blocks = MS_TAKE(&pool, blocks, clusters);
    if (!blocks)
        return MS_FAIL_MEMORY(context);
    double total = 0, live = graph->info.nodes - graph->info.isolated;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        ms_row row = ms_matrix_row(&graph->weights, i);
        for (int32_t k = 0; k < row.count; k++) {
            if (row.value[k] <= 0)
                continue;
            total += row.value[k];
            blocks[labels[i]].strength += row.value[k] / 2;
            blocks[labels[row.column[k]]].strength += row.value[k] / 2;
            blocks[labels[i]].inner += labels[i] == labels[row.column[k]] ? row.value[k] : 0;
        }
        if (labels[i] >= 0)
            blocks[labels[i]].nodes++;
    }
    double edges = (double)graph->info.edges;
    double cost = ms_log_factorial(live) + ms_log_factorial(live - 1) -
                  ms_log_factorial(clusters - 1) - ms_log_factorial(live - clusters) -
                  ms_log_factorial(clusters) + log(edges);
    for (int32_t c = 0; c < clusters; c++)
        cost -= ms_log_factorial(blocks[c].nodes);
    *merit = clusters > 1 ? edges * fit(blocks, clusters, total) - cost : 0;
    ms_pool_release(&pool);
    return MS_OK;
}

static ms_status choose(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                        ms_resolution *choice, int32_t *labels, ms_context *context) {
    (void)context;
    const ms_sweep_level *best = levels;
    for (const ms_sweep_level *at = levels; at < levels + sweep->level_count; at++)
        best = at->criterion > best->criterion ? at : best;
    choice->no_clusters = best->criterion <= 0;
    choice->resolution = best->resolution;
    memcpy(labels, best->labels, (size_t)judge->subject.graph->info.nodes * sizeof *labels);
    snprintf(choice->reason, sizeof choice->reason, "%s",
             choice->no_clusters ? "no partition compresses the graph"
                                 : "they compress the graph most");
    return MS_OK;
}

const ms_criterion ms_criterion_compression = {"nats saved", .rate = rate, .choose = choose};
