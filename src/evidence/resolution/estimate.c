/* Whether a partition's resolution is far off, at the cost of one run of leiden. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/compression.h"
#include "evidence/resolution/criterion.h"
#include "measure/agreement/contingency.h"

/* The resolution at which modularity is the likelihood of a planted partition with the densities of
 * these clusters (Newman 2016). */
static double newman_estimate(const ms_cluster_weight *weights, int32_t clusters) {
    double inner = 0, expected = 0, outer = ms_outer_density(weights, clusters);
    for (int32_t c = 0; c < clusters; c++) {
        inner += weights[c].inner;
        expected += weights[c].expected;
    }
    return (inner / expected - outer) / log(inner / expected / outer);
}

/* The estimate alone would cry wolf: clean clusters put it far above 1, and are the same there. So
 * its partition must differ, and compress the graph clearly, and further by a margin. */
static ms_status doubt(const ms_subject *subject, const int32_t *labels, ms_scale *better,
                       ms_pool *pool, ms_context *context) {
    const double far = 1.5, alike = 0.9, margin = 1.02;
    const ms_graph *graph = subject->graph;
    int32_t clusters = ms_count_clusters(graph, labels);
    ms_compressor compressor;
    MS_TRY(ms_compressor_init(&compressor, graph, pool, context));
    const ms_cluster_weight *weights = ms_weigh_clusters(&compressor, labels, clusters, pool);
    int32_t *other = MS_TAKE(pool, other, graph->info.nodes);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    double estimate = newman_estimate(weights, clusters);
    if (!(fabs(log(estimate / subject->objective.resolution)) > log(far)) || !isfinite(estimate))
        return MS_OK;
    ms_subject quick = *subject;
    quick.optimizer = ms_constraints_of(&subject->optimizer, "leiden");
    MS_TRY(ms_optimize_at(&quick, estimate, other, NULL, context));
    ms_scale found = {estimate, ms_count_clusters(graph, other)};
    ms_compression here, there;
    double ari = 0;
    MS_TRY(ms_compress(&compressor, labels, clusters, &here, context));
    MS_TRY(ms_compress(&compressor, other, found.clusters, &there, context));
    MS_TRY(ms_adjusted_rand(labels, other, graph->info.nodes, &ari, context));
    double saving = there.gain - there.cost;
    if (ari < alike && ms_saving_is_clear(graph, saving) &&
        saving > margin * (here.gain - here.cost))
        *better = found;
    return MS_OK;
}

ms_status ms_resolution_doubt(const ms_subject *subject, const int32_t *labels, ms_scale *better,
                              ms_context *context) {
    *better = (ms_scale){0};
    if (subject->objective.quality != MS_QUALITY_MODULARITY || subject->graph->layers)
        return MS_OK;
    ms_pool pool = {0};
    ms_status status = doubt(subject, labels, better, &pool, context);
    ms_pool_release(&pool);
    return status;
}
