/* Splitting clusters: into Leiden's groups, or into their connected parts. */
#include "base/context.h"
#include "optimize/connect.h"
#include "optimize/mover.h"
#include "partition/labels.h"

/* Sets the links from a node to the groups of its own cluster. */
MS_INLINE int32_t gather_within(ms_mover *mover, const ms_level *level, const int32_t *labels,
                                const int32_t *groups, int32_t node, int rank) {
    ms_arcs arcs = ms_level_arcs(level, node);
    int32_t own = labels[node];
    int32_t count = arcs.count;
    if (level->dense) {
        const int32_t *inside = mover->list + mover->first[own];
        count = mover->first[own + 1] - mover->first[own];
        for (int32_t i = 0; i < count; i++) {
            int32_t group = mover->touched[i] = groups[inside[i]];
            ms_mover_link(mover, group, arcs.weight[inside[i]], rank);
        }
    } else {
        for (int32_t k = 0; k < count; k++) {
            int32_t other = arcs.node[k];
            int32_t group = mover->touched[k] = groups[other];
            ms_mover_slot(mover, group, rank)->link +=
                (int64_t)arcs.weight[k] & -(int64_t)(labels[other] == own);
        }
    }
    return count;
}

/* One greedy sweep: each node that is still alone joins the group that gains most, if any does. */
MS_INLINE ms_status grow_groups(ms_mover *mover, const ms_level *level, const int32_t *labels,
                                int32_t *groups, ms_context *context, int rank) {
    bool *joined = mover->queued;
    for (int32_t i = 0; i < level->size; i++) {
        groups[i] = i;
        joined[i] = level->pin[i] >= 0;
        for (int r = 0; r < rank; r++)
            ms_mover_mass(mover, i, rank)[r] = level->mass[(size_t)i * (size_t)rank + (size_t)r];
    }
    for (int32_t i = 0; i < level->size; i++) {
        MS_TRY(ms_check_cancelled_at(i, context));
        int32_t node = mover->queue[i];
        if (joined[node])
            continue;
        int32_t count = gather_within(mover, level, labels, groups, node, rank);
        const double *mass = level->mass + (size_t)node * (size_t)rank;
        double pull[MS_MAX_RANK];
        ms_mover_pull(level, mass, rank, pull);
        double bar = 0;
        int32_t best = node;
        for (int32_t k = 0; k < count; k++) {
            double worth = ms_mover_take_worth(mover, mover->touched[k], pull, true, rank);
            best = ms_choose(worth > bar, mover->touched[k], best);
            bar = MS_MAX(worth, bar);
        }
        if (best == node)
            continue;
        groups[node] = best;
        joined[best] = true;
        for (int r = 0; r < rank; r++)
            ms_mover_mass(mover, best, rank)[r] += mass[r];
    }
    return MS_OK;
}

ms_status ms_mover_refine(ms_mover *mover, const ms_level *level, const int32_t *labels,
                          int32_t *groups, int32_t *count, ms_context *context) {
    ms_random before = mover->random;
    ms_mover_shuffle(mover, level->size, mover->queue);
    if (level->dense)
        ms_labels_group(labels, level->size, level->size, mover->first, mover->list);
    ms_status status = MS_BY_RANK(level, grow_groups, mover, level, labels, groups, context);
    if (status != MS_OK) {
        mover->random = before;
        return status;
    }
    mover->work += ms_level_work(level) * (level->dense ? 2 : 1);
    *count = ms_compact(groups, level->size, level->size, mover->scratch);
    return MS_OK;
}

int32_t ms_mover_find_parts(ms_mover *mover, const ms_level *level, const int32_t *labels,
                            int32_t *parts) {
    /* `open` is a node's label until a part claims it, so one read tests both. */
    int32_t *open = mover->scratch;
    int32_t *found = mover->list;
    int32_t *part_of_pin = mover->first;
    int32_t *unclaimed = mover->members;
    size_t bytes = (size_t)level->size * sizeof *labels;
    mover->work += ms_level_work(level) * (level->dense ? 0 : 1);
    memcpy(open, labels, bytes);
    memset(part_of_pin, -1, bytes);
    memset(unclaimed, 0, bytes);
    for (int32_t i = 0; i < level->size; i++)
        unclaimed[labels[i]]++;
    int32_t part_count = 0;
    for (int32_t root = 0; root < level->size; root++) {
        int32_t label = open[root];
        if (label < 0)
            continue;
        int32_t count = 1;
        found[0] = root;
        open[root] = -1;
        for (int32_t i = 0; i < count && count < unclaimed[label]; i++) {
            ms_arcs arcs = ms_level_arcs(level, found[i]);
            for (int32_t k = 0; k < arcs.count; k++) {
                int32_t other = arcs.node[k];
                bool reached = (open[other] == label) & (arcs.weight[k] != 0);
                found[count] = other;
                open[other] |= -(int32_t)reached;
                count += reached;
            }
        }
        unclaimed[label] -= count;
        int32_t part = part_count;
        for (int32_t i = 0; i < count; i++)
            if (level->pin[found[i]] >= 0) {
                int32_t *known = &part_of_pin[level->pin[found[i]]];
                part = *known = *known < 0 ? part_count : *known;
            }
        part_count += part == part_count;
        for (int32_t i = 0; i < count; i++)
            parts[found[i]] = part;
    }
    return part_count;
}

ms_status ms_mover_connect(ms_mover *mover, const ms_level *level, int32_t *labels, bool *split,
                           ms_context *context) {
    *split = false;
    if (level->model.repels)
        return MS_OK;
    int32_t *parts = mover->touched;
    int32_t clusters = ms_compact(labels, level->size, level->size, mover->scratch);
    if (ms_mover_find_parts(mover, level, labels, parts) == clusters)
        return MS_OK;
    return ms_detach_parts(labels, parts, level->size, level->model.max_clusters,
                           level->model.min_size, split, context);
}
