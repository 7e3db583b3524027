#include "optimize/multilevel/parts.h"

#include "base/context.h"

void ms_part_finder_init(ms_part_finder *finder, const ms_quotient *quotient, ms_pool *pool) {
    *finder = (ms_part_finder){0};
    ms_roster_init(&finder->roster, quotient, pool);
    MS_TAKE(pool, finder->open, quotient->size);
    MS_TAKE(pool, finder->found, 2 * (size_t)quotient->size);
    MS_TAKE(pool, finder->root, quotient->size);
    MS_TAKE(pool, finder->pin, quotient->size);
    MS_TAKE(pool, finder->root_of_pin, quotient->size);
    MS_TAKE(pool, finder->searched_from, quotient->sparse.dimensions);
}

/* The search for one part. It has claimed `found` from the cluster's first seat to below `end`. */
typedef struct frontier {
    ms_span seats;
    int32_t *found;
    int32_t root_seat, end;
} frontier;

/* Claims the node if it is linked, in the cluster, and open, without a branch. */
MS_INLINE void reach(const ms_part_finder *finder, frontier *search, int32_t node, bool linked) {
    int32_t seat = ms_roster_seat_among(&finder->roster, node, search->seats, search->root_seat);
    bool reached = finder->open[seat] & linked;
    finder->open[seat] ^= reached;
    search->found[search->end] = node;
    search->end += reached;
}

MS_INLINE bool has_open_nodes(const frontier *search) {
    return search->end < search->seats.end;
}

/* Claims the nodes that unordered layers couple to this one. */
MS_INLINE void reach_coupled(const ms_part_finder *finder, const ms_quotient *quotient,
                             frontier *search, int32_t node) {
    const ms_masses *masses = &quotient->sparse;
    ms_mass_list ties = ms_quotient_ties(quotient, node);
    for (const ms_mass *tie = ties.begin; tie < ties.end; tie++) {
        if (finder->searched_from[tie->dimension] == search->root_seat)
            continue;
        finder->searched_from[tie->dimension] = search->root_seat;
        const size_t *first = masses->first_holder + tie->dimension;
        for (size_t k = first[0]; k < first[1]; k++)
            reach(finder, search, masses->holders[k], true);
    }
}

static ms_status search_cluster(const ms_part_finder *finder, const ms_quotient *quotient,
                                int32_t cluster, ms_context *context) {
    bool layered = quotient->model.rank == MS_SPARSE;
    bool large = ms_quotient_is_large(quotient);
    ms_span seats = ms_roster_seats(&finder->roster, cluster);
    /* Each cluster has one place more, where a node is listed before it is known to be reached. */
    int32_t *found = finder->found + cluster;
    for (frontier search = {seats, found, seats.begin, seats.begin}; has_open_nodes(&search);
         search.root_seat++) {
        if (!finder->open[search.root_seat])
            continue;
        int32_t begin = search.end;
        int32_t root = found[search.end++] = finder->roster.node[search.root_seat];
        finder->open[search.root_seat] = false;
        for (int32_t i = begin; i < search.end && has_open_nodes(&search); i++) {
            MS_TRY(ms_check_cancelled_at(i, context));
            if (large)
                ms_quotient_prefetch(quotient, found + i, search.end - i);
            ms_float_row arcs = ms_quotient_row(quotient, found[i]);
            for (int32_t k = 0; k < arcs.count; k++)
                reach(finder, &search, arcs.node[k],
                      ms_quotient_arc_weight(quotient, found[i], arcs, k) != 0);
            if (layered)
                reach_coupled(finder, quotient, &search, found[i]);
        }
        for (int32_t i = begin; i < search.end; i++)
            finder->root[found[i]] = root;
    }
    return MS_OK;
}

typedef struct part_search {
    const ms_part_finder *finder;
    const ms_quotient *quotient;
    int64_t jobs;
} part_search;

static ms_status search_share(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    const part_search *task = data;
    const ms_roster *roster = &task->finder->roster;
    ms_span clusters = ms_roster_share(roster, index, task->jobs);
    for (int32_t c = clusters.begin; c < clusters.end; c++)
        MS_TRY(search_cluster(task->finder, task->quotient, c, context));
    return MS_OK;
}

/* Gives the parts that hold one pin the same root. No cluster mixes pins. */
static void join_pinned(const ms_part_finder *finder, const ms_quotient *quotient) {
    int32_t *root = finder->root;
    memset(finder->pin, -1, (size_t)quotient->size * sizeof *finder->pin);
    for (int32_t i = 0; i < quotient->size; i++)
        if (quotient->pin[i] >= 0) {
            finder->pin[root[i]] = quotient->pin[i];
            finder->root_of_pin[quotient->pin[i]] = root[i];
        }
    for (int32_t i = 0; i < quotient->size; i++)
        if (finder->pin[root[i]] >= 0)
            root[i] = finder->root_of_pin[finder->pin[root[i]]];
}

ms_status ms_find_parts(ms_part_finder *finder, const ms_quotient *quotient, const int32_t *labels,
                        int32_t clusters, int32_t *parts, int32_t *count, ms_context *context) {
    size_t size = (size_t)quotient->size;
    ms_roster_fill(&finder->roster, labels, quotient->size, clusters, NULL);
    memset(finder->open, true, size * sizeof *finder->open);
    memset(finder->searched_from, -1, (size_t)quotient->sparse.dimensions * sizeof *labels);
    /* The clusters of a layered quotient share `searched_from`. */
    part_search task = {finder, quotient,
                        quotient->model.rank == MS_SPARSE ? 1 : ms_quotient_jobs(quotient)};
    MS_TRY(ms_sweep_in_jobs(search_share, &task, task.jobs, context));
    if (quotient->model.pinned)
        join_pinned(finder, quotient);
    memcpy(parts, finder->root, size * sizeof *parts);
    *count = ms_compact(parts, quotient->size, quotient->size, finder->found);
    finder->work += ms_quotient_work(quotient) * (quotient->dense ? 0 : 1);
    return MS_OK;
}
