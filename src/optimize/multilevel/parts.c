#include "optimize/multilevel/parts.h"

void ms_part_finder_init(ms_part_finder *finder, const ms_quotient *quotient, ms_pool *pool) {
    *finder = (ms_part_finder){0};
    MS_TAKE(pool, finder->open, quotient->size);
    MS_TAKE(pool, finder->unclaimed, quotient->size);
    /* One more lets a node be listed before it is known to be reached. */
    MS_TAKE(pool, finder->found, (size_t)quotient->size + 1);
    MS_TAKE(pool, finder->part_of_pin, quotient->size);
    MS_TAKE(pool, finder->searched_from, quotient->sparse.dimensions);
}

/* Claims the open nodes of the cluster that unordered layers couple to this one. Returns how many
 * are now found. */
static int32_t reach_coupled(ms_part_finder *finder, const ms_quotient *quotient, int32_t node,
                             int32_t label, int32_t count) {
    const ms_masses *masses = &quotient->sparse;
    ms_mass_list ties = ms_quotient_ties(quotient, node);
    for (const ms_mass *tie = ties.begin; tie < ties.end; tie++) {
        if (finder->searched_from[tie->dimension] == finder->found[0])
            continue;
        finder->searched_from[tie->dimension] = finder->found[0];
        const size_t *first = masses->first_holder + tie->dimension;
        for (size_t k = first[0]; k < first[1]; k++)
            if (finder->open[masses->holders[k]] == label) {
                finder->open[masses->holders[k]] = -1;
                finder->found[count++] = masses->holders[k];
            }
    }
    return count;
}

int32_t ms_find_parts(ms_part_finder *finder, const ms_quotient *quotient, const int32_t *labels,
                      int32_t *parts) {
    int32_t *open = finder->open;
    int32_t *found = finder->found;
    int32_t *unclaimed = finder->unclaimed;
    size_t bytes = (size_t)quotient->size * sizeof *labels;
    finder->work += ms_quotient_work(quotient) * (quotient->dense ? 0 : 1);
    memcpy(open, labels, bytes);
    memset(finder->part_of_pin, -1, bytes);
    memset(unclaimed, 0, bytes);
    memset(finder->searched_from, -1, (size_t)quotient->sparse.dimensions * sizeof *labels);
    bool layered = quotient->model.rank == MS_SPARSE;
    for (int32_t i = 0; i < quotient->size; i++)
        unclaimed[labels[i]]++;
    int32_t part_count = 0;
    for (int32_t root = 0; root < quotient->size; root++) {
        int32_t label = open[root];
        if (label < 0)
            continue;
        int32_t count = 1;
        found[0] = root;
        open[root] = -1;
        for (int32_t i = 0; i < count && count < unclaimed[label]; i++) {
            ms_float_row arcs = ms_quotient_row(quotient, found[i]);
            for (int32_t k = 0; k < arcs.count; k++) {
                int32_t other = arcs.node[k];
                bool reached = (open[other] == label) & (arcs.weight[k] != 0);
                found[count] = other;
                open[other] |= -(int32_t)reached;
                count += reached;
            }
            if (layered)
                count = reach_coupled(finder, quotient, found[i], label, count);
        }
        unclaimed[label] -= count;
        int32_t part = part_count;
        for (int32_t i = 0; i < count; i++)
            if (quotient->pin[found[i]] >= 0) {
                int32_t *known = &finder->part_of_pin[quotient->pin[found[i]]];
                part = *known = *known < 0 ? part_count : *known;
            }
        part_count += part == part_count;
        for (int32_t i = 0; i < count; i++)
            parts[found[i]] = part;
    }
    return part_count;
}
