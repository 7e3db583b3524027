#include "partition/masses.h"

#include <stdlib.h>

#include "base/context.h"

ms_status ms_masses_reserve(ms_masses *masses, int32_t nodes, int32_t dimensions, size_t entries,
                            ms_context *context) {
    if ((size_t)nodes >= masses->node_room || entries > masses->entry_room ||
        dimensions != masses->dimensions) {
        ms_pool_release(&masses->pool);
        masses->node_room = 0;
        MS_TAKE(&masses->pool, masses->start, (size_t)nodes + 1);
        MS_TAKE(&masses->pool, masses->entries, entries);
        MS_TAKE(&masses->pool, masses->first_holder, (size_t)dimensions + 2);
        MS_TAKE(&masses->pool, masses->holders, entries);
        if (masses->pool.failed)
            return MS_FAIL_MEMORY(context);
        masses->node_room = (size_t)nodes + 1;
        masses->entry_room = entries;
    }
    masses->nodes = nodes;
    masses->dimensions = dimensions;
    return MS_OK;
}

void ms_masses_index(ms_masses *masses) {
    /* Counted two places on, so that filling the lists leaves each one's start in its own. */
    size_t *first = masses->first_holder;
    memset(first, 0, ((size_t)masses->dimensions + 2) * sizeof *first);
    for (size_t k = 0; k < ms_masses_count(masses); k++)
        first[masses->entries[k].dimension + 2]++;
    for (int32_t d = 0; d < masses->dimensions; d++)
        first[d + 2] += first[d + 1];
    for (int32_t i = 0; i < masses->nodes; i++)
        for (size_t k = masses->start[i]; k < masses->start[i + 1]; k++)
            masses->holders[first[masses->entries[k].dimension + 1]++] = i;
}

ms_status ms_masses_select(const ms_masses *masses, const int32_t *nodes, int32_t count,
                           ms_masses *selected, ms_context *context) {
    size_t entries = 0;
    for (int32_t i = 0; i < count; i++)
        entries += masses->start[nodes[i] + 1] - masses->start[nodes[i]];
    MS_TRY(ms_masses_reserve(selected, count, masses->dimensions, entries, context));
    size_t at = 0;
    for (int32_t i = 0; i < count; i++) {
        ms_mass_list own = ms_masses_of(masses, nodes[i]);
        for (const ms_mass *mass = own.begin; mass < own.end; mass++)
            selected->entries[at++] = *mass;
        selected->start[i + 1] = at;
    }
    ms_masses_index(selected);
    return MS_OK;
}

/* Takes the dimensions in turn, which keeps each group's in order. `next` has where each node's
 * entries begin, and `end` where each group's do. */
static void merge_entries(const ms_masses *masses, const int32_t *groups, size_t *next, size_t *end,
                          ms_masses *merged) {
    for (int32_t d = 0; d < masses->dimensions; d++)
        for (size_t k = masses->first_holder[d]; k < masses->first_holder[d + 1]; k++) {
            int32_t node = masses->holders[k], group = groups[node];
            if (end[group] == merged->start[group] ||
                merged->entries[end[group] - 1].dimension != d)
                merged->entries[end[group]++] = (ms_mass){d, 0};
            merged->entries[end[group] - 1].amount += masses->entries[next[node]++].amount;
        }
}

ms_status ms_masses_merge(const ms_masses *masses, const int32_t *groups, int32_t count,
                          ms_masses *merged, ms_context *context) {
    MS_TRY(ms_masses_reserve(merged, count, masses->dimensions, ms_masses_count(masses), context));
    size_t *end = ms_allocate((size_t)count + (size_t)masses->nodes, sizeof *end);
    if (!end)
        return MS_FAIL_MEMORY(context);
    size_t *next = memcpy(end + count, masses->start, (size_t)masses->nodes * sizeof *next);
    /* Each group first has room for all its nodes' entries, and then the gaps are closed. */
    for (int32_t i = 0; i < masses->nodes; i++)
        end[groups[i]] += masses->start[i + 1] - masses->start[i];
    for (int32_t group = 0; group < count; group++) {
        merged->start[group + 1] = merged->start[group] + end[group];
        end[group] = merged->start[group];
    }
    merge_entries(masses, groups, next, end, merged);
    size_t at = 0;
    for (int32_t group = 0; group < count; group++) {
        size_t begin = merged->start[group];
        merged->start[group] = at;
        while (begin < end[group])
            merged->entries[at++] = merged->entries[begin++];
    }
    merged->start[count] = at;
    free(end);
    ms_masses_index(merged);
    return MS_OK;
}

double ms_masses_null(const ms_masses *masses, const double *coefficients, int32_t left,
                      int32_t right) {
    ms_mass_list one = ms_masses_of(masses, left), other = ms_masses_of(masses, right);
    double null = 0;
    for (; ms_masses_meet(&one, &other); one.begin++, other.begin++)
        null += coefficients[one.begin->dimension] * one.begin->amount * other.begin->amount;
    return null;
}

void ms_tally_init(ms_tally *tally, const ms_masses *masses, ms_pool *pool) {
    tally->masses = masses;
    MS_TAKE(pool, tally->sums, ms_masses_count(masses));
    MS_TAKE(pool, tally->length, masses->dimensions);
    MS_TAKE(pool, tally->places, MS_SLOTS_PER_SUM * ms_masses_count(masses));
}

/* One dimension's part of a tally. The hash table is probed linearly, and never over half full. */
typedef struct table {
    ms_sum *sums;
    int32_t *places;
    uint32_t slots;
} table;

MS_INLINE table table_of(const ms_tally *tally, int32_t dimension) {
    const size_t *first = tally->masses->first_holder + dimension;
    return (table){tally->sums + first[0], tally->places + MS_SLOTS_PER_SUM * first[0],
                   (uint32_t)(MS_SLOTS_PER_SUM * (first[1] - first[0]))};
}

MS_INLINE uint32_t home_slot(table part, int32_t cluster) {
    const uint32_t golden_ratio = 2654435769U; /* of 2^32, which spreads consecutive numbers */
    return (uint32_t)((uint64_t)((uint32_t)cluster * golden_ratio) * part.slots >> 32);
}

MS_INLINE uint32_t next_slot(table part, uint32_t slot) {
    return slot + 1 == part.slots ? 0 : slot + 1;
}

/* The cluster's slot, or the free one where it belongs. */
MS_INLINE uint32_t find_slot(table part, int32_t cluster) {
    uint32_t slot = home_slot(part, cluster);
    while (part.places[slot] && part.sums[part.places[slot] - 1].cluster != cluster)
        slot = next_slot(part, slot);
    return slot;
}

/* Later entries move back into the gap, unless that would put them before their home. */
static void free_slot(table part, uint32_t gap) {
    for (uint32_t slot = next_slot(part, gap); part.places[slot]; slot = next_slot(part, slot)) {
        uint32_t home = home_slot(part, part.sums[part.places[slot] - 1].cluster);
        bool stays = gap < slot ? gap < home && home <= slot : gap < home || home <= slot;
        if (!stays) {
            part.places[gap] = part.places[slot];
            gap = slot;
        }
    }
    part.places[gap] = 0;
}

MS_INLINE void add_mass(ms_tally *tally, const ms_mass *mass, int32_t cluster) {
    table part = table_of(tally, mass->dimension);
    int32_t *place = &part.places[find_slot(part, cluster)];
    if (*place == 0) {
        *place = ++tally->length[mass->dimension];
        part.sums[*place - 1] = (ms_sum){.cluster = cluster};
    }
    part.sums[*place - 1].holders++;
    part.sums[*place - 1].amount += mass->amount;
}

MS_INLINE void remove_mass(ms_tally *tally, const ms_mass *mass, int32_t cluster) {
    table part = table_of(tally, mass->dimension);
    uint32_t slot = find_slot(part, cluster);
    int32_t place = part.places[slot];
    part.sums[place - 1].amount -= mass->amount;
    if (--part.sums[place - 1].holders > 0)
        return;
    free_slot(part, slot);
    int32_t last = tally->length[mass->dimension]--;
    if (place < last) {
        part.places[find_slot(part, part.sums[last - 1].cluster)] = place;
        part.sums[place - 1] = part.sums[last - 1];
    }
}

void ms_tally_load(ms_tally *tally, const ms_masses *masses, const int32_t *labels) {
    tally->masses = masses;
    memset(tally->length, 0, (size_t)masses->dimensions * sizeof *tally->length);
    memset(tally->places, 0, MS_SLOTS_PER_SUM * ms_masses_count(masses) * sizeof *tally->places);
    for (int32_t i = 0; i < masses->nodes; i++)
        for (size_t k = masses->start[i]; labels[i] >= 0 && k < masses->start[i + 1]; k++)
            add_mass(tally, &masses->entries[k], labels[i]);
}

void ms_tally_move(ms_tally *tally, int32_t node, int32_t from, int32_t to) {
    ms_mass_list own = ms_masses_of(tally->masses, node);
    for (const ms_mass *mass = own.begin; mass < own.end; mass++) {
        remove_mass(tally, mass, from);
        add_mass(tally, mass, to);
    }
}

double ms_tally_amount(const ms_tally *tally, int32_t dimension, int32_t cluster) {
    table part = table_of(tally, dimension);
    int32_t place = part.places[find_slot(part, cluster)];
    return place ? part.sums[place - 1].amount : 0;
}
