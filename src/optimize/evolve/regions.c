#include "optimize/evolve/regions.h"

#include "base/union_find.h"

/* A lead below this many mean edge weights is rounding. */
static const double NEGLIGIBLE_LEAD = 1e-6;

void ms_regions_init(ms_regions *regions, const ms_quotient *quotient, ms_pool *pool) {
    MS_TAKE(pool, regions->root, 2 * (size_t)quotient->size);
    MS_TAKE(pool, regions->lead, quotient->size);
    MS_TAKE(pool, regions->mixed, quotient->size);
}

/* Items are the kept clusters, then the trial's. Every root is a kept cluster. */
static void find_regions(uint32_t *root, const int32_t *kept, const int32_t *trial, int32_t size) {
    ms_sets_init(root, 2 * (size_t)size);
    for (int32_t i = 0; i < size; i++)
        ms_sets_join(root, (uint32_t)kept[i], (uint32_t)(size + trial[i]));
    for (uint32_t item = 0; item < (uint32_t)size; item++)
        root[item] = ms_sets_find(root, item);
}

bool ms_regions_take_better(const ms_regions *regions, ms_cycle *cycle, const ms_quotient *quotient,
                            int32_t *kept, int32_t *trial) {
    ms_mover *mover = &cycle->mover;
    int32_t size = quotient->size;
    double *lead = regions->lead;
    find_regions(regions->root, kept, trial, size);
    memset(lead, 0, (size_t)size * sizeof *lead);
    for (int side = 0; side < 2; side++) {
        ms_mover_load(mover, quotient, side ? trial : kept, NULL);
        if (side && !ms_mover_is_feasible(mover))
            return false;
        for (int32_t i = 0; i < size; i++)
            lead[regions->root[kept[i]]] += (side ? 1 : -1) * ms_mover_node_term(mover, i);
    }
    double negligible = NEGLIGIBLE_LEAD * quotient->model.edge;
    double total_lead = 0;
    bool any = false;
    for (int32_t i = 0; i < size; i++) {
        bool better = lead[regions->root[kept[i]]] > negligible;
        regions->mixed[i] = better ? size + trial[i] : kept[i];
        any |= better;
        total_lead += lead[i];
    }
    if (!any)
        return false;
    bool fits =
        ms_cycle_compact(cycle, regions->mixed, size, 2 * size) <= quotient->model.max_clusters;
    if (fits || total_lead > negligible)
        memcpy(kept, fits ? regions->mixed : trial, (size_t)size * sizeof *kept);
    return fits || total_lead > negligible;
}
