#include "optimize/multilevel/refine.h"

#include "base/context.h"
#include "partition/labels.h"

void ms_refiner_init(ms_refiner *refiner, const ms_quotient *quotient, ms_pool *pool) {
    *refiner = (ms_refiner){0};
    ms_links_init(&refiner->links, quotient, pool);
    MS_TAKE(pool, refiner->order, quotient->size);
    MS_TAKE(pool, refiner->joined, quotient->size);
    if (quotient->dense || quotient->model.attracts) {
        MS_TAKE(pool, refiner->first, (size_t)quotient->size + 1);
        MS_TAKE(pool, refiner->members, quotient->size);
    }
}

/* Sets the links from a node to the groups of its own cluster. */
MS_INLINE int32_t gather_within(const ms_refiner *refiner, const ms_quotient *quotient,
                                const int32_t *labels, const int32_t *groups, int32_t node,
                                int rank) {
    ms_float_row arcs = ms_quotient_row_at_rank(quotient, node, rank);
    int32_t own = labels[node];
    int32_t count = arcs.count;
    if (quotient->dense) {
        const int32_t *inside = refiner->members + refiner->first[own];
        count = refiner->first[own + 1] - refiner->first[own];
        for (int32_t i = 0; i < count; i++) {
            int32_t group = refiner->links.touched[i] = groups[inside[i]];
            ms_links_add(&refiner->links, group, arcs.weight[inside[i]], rank);
        }
    } else if (rank == MS_SPARSE) {
        count = 0;
        for (int32_t k = 0; k < arcs.count; k++)
            count =
                ms_links_touch(&refiner->links, count, groups[arcs.node[k]],
                               (int64_t)arcs.weight[k] & -(int64_t)(labels[arcs.node[k]] == own));
    } else {
        for (int32_t k = 0; k < count; k++) {
            int32_t other = arcs.node[k];
            int32_t group = refiner->links.touched[k] = groups[other];
            ms_links_slot(&refiner->links, group, rank)->link +=
                (int64_t)arcs.weight[k] & -(int64_t)(labels[other] == own);
        }
    }
    if (rank == MS_SPARSE) {
        count = ms_links_nominate(refiner->links, quotient, node, labels, count);
        ms_links_set_nulls(refiner->links, quotient, node, count);
    }
    return count;
}

/* One greedy sweep: each node that is still alone joins the group that gains most, if any does. */
MS_INLINE ms_status grow_groups(const ms_refiner *refiner, const ms_quotient *quotient,
                                const int32_t *labels, int32_t *groups, ms_context *context,
                                int rank) {
    bool *joined = refiner->joined;
    for (int32_t i = 0; i < quotient->size; i++) {
        groups[i] = i;
        joined[i] = quotient->pin[i] >= 0;
        for (int r = 0; r < rank; r++)
            ms_links_mass(&refiner->links, i, rank)[r] = ms_quotient_mass(quotient, i, rank)[r];
    }
    if (rank == MS_SPARSE)
        ms_tally_load(refiner->links.tally, &quotient->sparse, groups);
    for (int32_t i = 0; i < quotient->size; i++) {
        MS_TRY(ms_check_cancelled_at(i, context));
        int32_t node = refiner->order[i];
        if (joined[node])
            continue;
        int32_t count = gather_within(refiner, quotient, labels, groups, node, rank);
        const double *mass = ms_quotient_mass(quotient, node, rank);
        double pull[MS_MAX_NULL_RANK] = {0};
        ms_quotient_pull(quotient, mass, rank, pull);
        double to_beat = 0;
        int32_t best = node;
        for (int32_t k = 0; k < count; k++) {
            double worth =
                ms_links_take_worth(&refiner->links, refiner->links.touched[k], pull, true, rank);
            best = ms_choose(worth > to_beat, refiner->links.touched[k], best);
            to_beat = MS_MAX(worth, to_beat);
        }
        if (best == node)
            continue;
        groups[node] = best;
        joined[best] = true;
        if (rank == MS_SPARSE)
            ms_tally_move(refiner->links.tally, node, node, best);
        for (int r = 0; r < rank; r++)
            ms_links_mass(&refiner->links, best, rank)[r] += mass[r];
    }
    return MS_OK;
}

ms_status ms_refine(ms_refiner *refiner, const ms_quotient *quotient, const int32_t *labels,
                    ms_random *random, int32_t *groups, ms_context *context) {
    ms_random advanced = *random;
    ms_quotient_shuffle(quotient, &advanced, refiner->order);
    if (quotient->dense)
        ms_labels_group(labels, quotient->size, quotient->size, refiner->first, refiner->members);
    MS_TRY(MS_BY_RANK(quotient, grow_groups, refiner, quotient, labels, groups, context));
    *random = advanced;
    refiner->work += ms_quotient_work(quotient) * (quotient->dense ? 2 : 1);
    return MS_OK;
}
