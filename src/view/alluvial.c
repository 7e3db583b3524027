/* The blocks and ribbons of an alluvial diagram. */
#include <math.h>

#include <modscope/raster.h>

#include "base/context.h"

/* As shares of the nodes of the fullest stage: the gap between two blocks, and all of a stage's. */
static const double GAP = 0.06, MOST_GAPS = 0.35;

/* Clusters go by their ranks here, so that flows come sorted from the top. */
typedef struct plan {
    const ms_view_raster *raster;
    ms_view_alluvial *made;
    int32_t *ranked;      /* stages × nodes */
    int32_t *cluster_of;  /* each rank */
    int32_t *first_block; /* of each stage, and the end of the last */
    ms_flow *flows;
    double *leaving, *arriving; /* for each rank, where its next ribbon begins */
} plan;

static const int32_t *ranks_at(const plan *self, int32_t stage) {
    return self->ranked + (size_t)stage * (size_t)self->raster->ensemble.nodes;
}

static int32_t interval_of(ms_view_span layers) {
    return layers.bins > 1 ? (layers.count - 2) / (layers.bins - 1) + 1 : layers.count;
}

static int32_t count_stages(ms_view_span layers) {
    return layers.bins > 1 ? (layers.count - 2) / interval_of(layers) + 2 : 1;
}

static void choose_stages(plan *self, ms_view_span layers) {
    const ms_view_raster *raster = self->raster;
    int32_t *rank = self->ranked;
    for (int32_t stage = 0; stage < self->made->stages; stage++) {
        int32_t layer =
            layers.first + (int32_t)MS_MIN((int64_t)stage * interval_of(layers), layers.count - 1);
        self->made->layers[stage] = layer;
        for (int32_t node = 0; node < raster->ensemble.nodes; node++) {
            int32_t label = raster->ensemble.labels[layer][node];
            *rank++ = label < 0 ? -1 : raster->rank[label];
        }
    }
    for (int32_t cluster = 0; cluster < raster->clusters; cluster++)
        self->cluster_of[raster->rank[cluster]] = cluster;
}

/* A stage's flows to itself are its blocks. */
static void list_blocks(plan *self) {
    ms_view_alluvial *made = self->made;
    for (int32_t stage = 0; stage < made->stages; stage++) {
        const int32_t *ranks = ranks_at(self, stage);
        int32_t count = ms_flows(ranks, ranks, self->raster->ensemble.nodes, self->flows);
        for (const ms_flow *at = self->flows; at < self->flows + count; at++)
            made->blocks[made->block_count++] =
                (ms_view_block){stage, self->cluster_of[at->from], at->nodes, 0};
        self->first_block[stage + 1] = made->block_count;
    }
}

static double count_nodes(const plan *self, int32_t stage) {
    double nodes = 0;
    for (int32_t i = self->first_block[stage]; i < self->first_block[stage + 1]; i++)
        nodes += self->made->blocks[i].nodes;
    return nodes;
}

static int32_t count_gaps(const plan *self, int32_t stage) {
    return MS_MAX(self->first_block[stage + 1] - self->first_block[stage] - 1, 0);
}

/* Each stage is centred. */
static void place_blocks(const plan *self) {
    ms_view_alluvial *made = self->made;
    double fullest = 1, gaps = 1, tallest = 1;
    for (int32_t stage = 0; stage < made->stages; stage++) {
        fullest = fmax(fullest, count_nodes(self, stage));
        gaps = fmax(gaps, count_gaps(self, stage));
    }
    double gap = fullest * fmin(GAP, MOST_GAPS / gaps);
    for (int32_t stage = 0; stage < made->stages; stage++)
        tallest = fmax(tallest, count_nodes(self, stage) + gap * count_gaps(self, stage));
    made->unit = 1 / tallest;
    for (int32_t stage = 0; stage < made->stages; stage++) {
        double top = (tallest - count_nodes(self, stage) - gap * count_gaps(self, stage)) / 2;
        for (int32_t i = self->first_block[stage]; i < self->first_block[stage + 1]; i++) {
            made->blocks[i].top = top * made->unit;
            top += made->blocks[i].nodes + gap;
        }
    }
}

static void note_tops(const plan *self, int32_t stage, double *tops) {
    const ms_view_block *blocks = self->made->blocks;
    for (int32_t i = self->first_block[stage]; i < self->first_block[stage + 1]; i++)
        tops[self->raster->rank[blocks[i].cluster]] = blocks[i].top;
}

/* Ribbons leave a block in the order of where they go, and arrive in that of where they come from,
 * so none cross that need not. Nodes that come or go leave the foot of their block bare. */
static void add_ribbons(const plan *self, int32_t stage) {
    ms_view_alluvial *made = self->made;
    note_tops(self, stage, self->leaving);
    note_tops(self, stage + 1, self->arriving);
    int32_t count = ms_flows(ranks_at(self, stage), ranks_at(self, stage + 1),
                             self->raster->ensemble.nodes, self->flows);
    for (const ms_flow *at = self->flows; at < self->flows + count; at++) {
        if (at->from < 0 || at->to < 0)
            continue;
        ms_flow flow = {self->cluster_of[at->from], self->cluster_of[at->to], at->nodes};
        made->ribbons[made->ribbon_count++] =
            (ms_view_ribbon){stage, flow, self->leaving[at->from], self->arriving[at->to]};
        self->leaving[at->from] += at->nodes * made->unit;
        self->arriving[at->to] += at->nodes * made->unit;
    }
}

ms_status ms_view_flow(const ms_view_raster *raster, ms_view_span layers, ms_pool *pool,
                       ms_view_alluvial *alluvial, ms_context *context) {
    int64_t nodes = raster->ensemble.nodes, clusters = raster->clusters,
            stages = count_stages(layers);
    *alluvial = (ms_view_alluvial){.stages = (int32_t)stages};
    MS_TAKE(pool, alluvial->layers, stages);
    MS_TAKE(pool, alluvial->blocks, stages * MS_MIN(nodes, clusters));
    MS_TAKE(pool, alluvial->ribbons, stages * MS_MIN(nodes, clusters * clusters));
    ms_pool scratch = {0};
    plan self = {raster, .made = alluvial};
    MS_TAKE(&scratch, self.ranked, stages * nodes);
    MS_TAKE(&scratch, self.cluster_of, clusters);
    MS_TAKE(&scratch, self.first_block, stages + 1);
    MS_TAKE(&scratch, self.flows, nodes);
    MS_TAKE(&scratch, self.leaving, clusters);
    MS_TAKE(&scratch, self.arriving, clusters);
    ms_status status = pool->failed || scratch.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (status == MS_OK) {
        choose_stages(&self, layers);
        list_blocks(&self);
        place_blocks(&self);
    }
    for (int32_t stage = 0; status == MS_OK && stage + 1 < stages; stage++) {
        add_ribbons(&self, stage);
        status = ms_check_cancelled(context);
    }
    ms_pool_release(&scratch);
    return status;
}

double ms_view_ribbon_top(const ms_view_ribbon *ribbon, double share) {
    return ribbon->left + (ribbon->right - ribbon->left) * share * share * (3 - 2 * share);
}
