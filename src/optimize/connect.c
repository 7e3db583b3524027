#include "optimize/connect.h"

#include "base/context.h"
#include "base/numeric.h"
#include "base/union_find.h"
#include "partition/multilayer.h"

ms_status ms_detach_parts(int32_t *labels, const int32_t *parts, int32_t nodes,
                          int32_t max_clusters, int32_t min_size, bool *split,
                          ms_context *context) {
    ms_pool pool = {0};
    int32_t *cluster_size = MS_TAKE(&pool, cluster_size, nodes);
    int32_t *part_size = MS_TAKE(&pool, part_size, nodes);
    int32_t *part_label = MS_TAKE(&pool, part_label, nodes);
    if (pool.failed) {
        ms_pool_release(&pool);
        return MS_FAIL_MEMORY(context);
    }
    int32_t clusters = 0;
    for (int32_t i = 0; i < nodes; i++)
        if (labels[i] >= 0) {
            clusters += cluster_size[labels[i]]++ == 0;
            part_size[parts[i]]++;
            part_label[parts[i]] = -1;
        }
    int32_t least = MS_MAX(min_size, 1);
    int32_t vacant = 0;
    *split = false;
    for (int32_t i = 0; i < nodes; i++) {
        if (labels[i] < 0)
            continue;
        int32_t size = part_size[parts[i]];
        if (part_label[parts[i]] >= 0) {
            labels[i] = part_label[parts[i]];
        } else if (clusters < max_clusters && size >= least &&
                   cluster_size[labels[i]] - size >= least) {
            while (cluster_size[vacant] > 0)
                vacant++;
            cluster_size[labels[i]] -= size;
            cluster_size[vacant] = size;
            labels[i] = vacant;
            clusters++;
            *split = true;
        }
        part_label[parts[i]] = labels[i];
    }
    ms_pool_release(&pool);
    return MS_OK;
}

/* Joins the pairs of each common node that are in one cluster, if unordered layers couple them.
 * `latest` comes zeroed, and keeps the latest pair of each cluster. */
static void join_coupled(const ms_multilayer *terms, const int32_t *labels, uint32_t *parts,
                         int32_t *pieces, int32_t *latest) {
    const ms_masses *masses = &terms->masses;
    const int32_t *node = terms->layers->node;
    for (size_t k = masses->first_holder[terms->layer_dimensions]; k < ms_masses_count(masses);
         k++) {
        int32_t pair = masses->holders[k], own = labels[pair];
        if (node[latest[own]] == node[pair] && labels[latest[own]] == own)
            pieces[own] -= ms_sets_join(parts, (uint32_t)latest[own], (uint32_t)pair);
        latest[own] = pair;
    }
}

/* Leaves in `parts` the root of each node's part. Returns whether any cluster has several parts,
 * or false if the pool fails. */
static bool find_parts(const ms_search *search, const int32_t *labels, uint32_t *parts,
                       ms_pool *pool) {
    const ms_objective *objective = search->objective;
    const int32_t *pins = search->options.pins;
    uint32_t nodes = (uint32_t)objective->nodes;
    int32_t *pieces = MS_TAKE(pool, pieces, nodes);
    uint32_t *first_pinned = MS_TAKE(pool, first_pinned, nodes);
    int32_t *latest = MS_TAKE(pool, latest, objective->multilayer ? nodes : 0);
    ms_row_buffer buffer;
    ms_row_buffer_init(&buffer, objective, pool);
    if (pool->failed)
        return false;
    ms_sets_init(parts, nodes);
    for (uint32_t i = nodes; i-- > 0;) {
        if (labels[i] >= 0)
            pieces[labels[i]]++;
        if (pins && pins[i] >= 0)
            first_pinned[pins[i]] = i;
    }
    if (objective->multilayer)
        join_coupled(objective->multilayer, labels, parts, pieces, latest);
    for (uint32_t i = 0; i < nodes; i++) {
        int32_t own = labels[i];
        if (own < 0)
            continue;
        if (pins && pins[i] >= 0)
            pieces[own] -= ms_sets_join(parts, first_pinned[pins[i]], i);
        /* Stopping at a whole cluster spares nearly every row of a dense matrix. */
        ms_row row =
            pieces[own] > 1 ? ms_objective_row(objective, (int32_t)i, buffer) : (ms_row){0};
        for (int32_t k = 0; pieces[own] > 1 && k < row.count; k++)
            if (labels[row.column[k]] == own && row.value[k] != 0)
                pieces[own] -= ms_sets_join(parts, i, (uint32_t)row.column[k]);
    }
    bool several = false;
    for (uint32_t i = 0; i < nodes; i++) {
        parts[i] = ms_sets_find(parts, i);
        several |= pieces[i] > 1;
    }
    return several;
}

ms_status ms_connect_clusters(const ms_search *search, int32_t *labels, bool *split,
                              ms_context *context) {
    int32_t nodes = search->objective->nodes;
    *split = false;
    if (search->objective->graph->info.is_signed)
        return MS_OK;
    ms_pool pool = {0};
    uint32_t *parts = MS_TAKE(&pool, parts, nodes);
    bool several = find_parts(search, labels, parts, &pool);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (several)
        status =
            ms_detach_parts(labels, (const int32_t *)parts, nodes, search->options.max_clusters,
                            search->options.min_size, split, context);
    ms_pool_release(&pool);
    return status;
}
