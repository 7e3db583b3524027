/* The criterion for layered graphs. The best partition is the one that compresses the layers' own
 * graphs most, where a node that has its cluster from an earlier layer costs little to state. */
#include <math.h>
#include <stdio.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/compression.h"
#include "evidence/resolution/criterion.h"
#include "evidence/resolution/scales.h"

static ms_status prepare(ms_judge *judge, ms_context *context) {
    const ms_layers *layers = judge->subject.graph->layers;
    ms_compressor *each = judge->state = MS_TAKE(judge->pool, each, layers->count);
    if (!each)
        return MS_FAIL_MEMORY(context);
    for (int32_t s = 0; s < layers->count; s++)
        MS_TRY(ms_compressor_init(&each[s], layers->each[s].graph, judge->pool, context));
    /* At any resolution, the coupling holds each node's own pairs together. */
    judge->many = MS_MIN(judge->many, MS_MAX(layers->nodes / 2, 2));
    return MS_OK;
}

/* The length of a layer's partition, given the share of it that is new: which nodes those are, and
 * their part of the whole length. */
static double cost_of_changes(double whole_cost, double changed, int32_t nodes) {
    double entropy =
        changed > 0 && changed < 1 ? -changed * log(changed) - (1 - changed) * log1p(-changed) : 0;
    return fmin(changed * whole_cost + nodes * entropy + log1p(nodes), whole_cost);
}

typedef struct scratch {
    int32_t *latest; /* each common node's label in the latest layer that had it */
    int32_t *own, *sizes;
} scratch;

static ms_status add_saving(const ms_judge *judge, int32_t s, const int32_t *labels, scratch room,
                            double *saving, ms_context *context) {
    const ms_layer *layer = &judge->subject.graph->layers->each[s];
    const ms_graph_info *info = &layer->graph->info;
    int32_t changed = 0, clusters = 0, live = info->nodes - info->isolated;
    for (int32_t i = 0; i < info->nodes; i++) {
        changed += layer->graph->live[i] && room.latest[layer->nodes[i]] != labels[i];
        room.own[i] = room.latest[layer->nodes[i]] = labels[i];
    }
    MS_TRY(ms_labels_renumber(room.own, info->nodes, layer->graph, &clusters, context));
    /* The entries of a dense matrix are seldom independent, so its dust only seems to compress it.
     */
    if (live == 0 || (info->dense && ms_dust_share(layer->graph, room.own, room.sizes) > MS_DUSTY))
        return MS_OK;
    ms_compression found;
    MS_TRY(
        ms_compress((const ms_compressor *)judge->state + s, room.own, clusters, &found, context));
    *saving += found.gain - cost_of_changes(found.cost, (double)changed / live, live);
    return MS_OK;
}

static ms_status rate(const ms_judge *judge, const int32_t *labels, int32_t clusters, double *merit,
                      ms_context *context) {
    (void)clusters;
    const ms_layers *layers = judge->subject.graph->layers;
    ms_pool pool = {0};
    scratch room;
    MS_TAKE(&pool, room.latest, layers->nodes);
    MS_TAKE(&pool, room.own, layers->nodes);
    MS_TAKE(&pool, room.sizes, layers->nodes);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (status == MS_OK)
        memset(room.latest, -1, (size_t)layers->nodes * sizeof *room.latest);
    *merit = 0;
    for (int32_t s = 0; status == MS_OK && s < layers->count; s++)
        status = add_saving(judge, s, labels + layers->first[s], room, merit, context);
    ms_pool_release(&pool);
    return status;
}

/* Clusters can be too faint to compress anything, so a lack of saving does not say there are none.
 */
static ms_status choose(const ms_judge *judge, const ms_sweep *sweep, ms_sweep_level *levels,
                        ms_resolution *choice, int32_t *labels, ms_context *context) {
    (void)context;
    const ms_sweep_level *best = levels, *usual = levels;
    for (const ms_sweep_level *at = levels; at < levels + sweep->level_count; at++) {
        best = at->criterion > best->criterion ? at : best;
        usual = fabs(log(at->resolution)) < fabs(log(usual->resolution)) ? at : usual;
    }
    bool saves = best->criterion > 0;
    choice->resolution = (saves ? ms_centre_level(sweep, best) : usual)->resolution;
    memcpy(labels, (saves ? best : usual)->labels,
           (size_t)judge->subject.graph->info.nodes * sizeof *labels);
    snprintf(choice->reason, MS_REASON_SIZE, "%s",
             saves ? "they compress the layers most"
                   : "the usual resolution, as no partition compresses the layers");
    return MS_OK;
}

const ms_criterion ms_criterion_layers = {"nats saved", prepare, rate, .choose = choose};
