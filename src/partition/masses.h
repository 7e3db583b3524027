/* Sparse masses, and their sums over clusters. With them the null term between two nodes is
 * Σ_d coefficient_d · mass_id · mass_jd, over the few dimensions d in which both have a mass. */
#ifndef MS_PARTITION_MASSES_H
#define MS_PARTITION_MASSES_H

#include <modscope/support.h>

#include "base/numeric.h"

typedef struct ms_mass {
    int32_t dimension;
    double amount;
} ms_mass;

/* Start from {0}; the arrays are reused when it is built again. */
typedef struct ms_masses {
    int32_t nodes, dimensions;
    size_t
        *start; /* node i has the entries from start[i] up to start[i + 1], by rising dimension */
    ms_mass *entries;
    /* The nodes with a mass in dimension d are holders[first_holder[d]] up to the next first. */
    size_t *first_holder;
    int32_t *holders;
    size_t entry_room, node_room;
    ms_pool pool;
} ms_masses;

/* A stretch of entries. */
typedef struct ms_mass_list {
    const ms_mass *begin, *end;
} ms_mass_list;

static inline ms_mass_list ms_masses_of(const ms_masses *masses, int32_t node) {
    return (ms_mass_list){masses->entries + masses->start[node],
                          masses->entries + masses->start[node + 1]};
}

/* Advances two lists to the next dimension that both have. False if there is none. */
static inline bool ms_masses_meet(ms_mass_list *one, ms_mass_list *other) {
    while (one->begin < one->end && other->begin < other->end) {
        if (one->begin->dimension == other->begin->dimension)
            return true;
        (one->begin->dimension < other->begin->dimension ? one : other)->begin++;
    }
    return false;
}

static inline size_t ms_masses_count(const ms_masses *masses) {
    return masses->start ? masses->start[masses->nodes] : 0;
}

/* Makes room for the caller to fill `start` and `entries`, and then to call ms_masses_index. */
ms_status ms_masses_reserve(ms_masses *masses, int32_t nodes, int32_t dimensions, size_t entries,
                            ms_context *context);
/* Lists the holders. */
void ms_masses_index(ms_masses *masses);
/* The masses of the given nodes, in that order. */
ms_status ms_masses_select(const ms_masses *masses, const int32_t *nodes, int32_t count,
                           ms_masses *selected, ms_context *context);

/* The masses of `count` groups of the nodes. */
ms_status ms_masses_merge(const ms_masses *masses, const int32_t *groups, int32_t count,
                          ms_masses *merged, ms_context *context);

/* One cluster's mass in one dimension. */
typedef struct ms_sum {
    int32_t cluster;
    int32_t holders; /* above 0 */
    double amount;
} ms_sum;

/* The sums of all clusters, in memory that follows the entries and not clusters × dimensions. Each
 * dimension has a list of its sums, to run through, and a hash table of their places in it. */
typedef struct ms_tally {
    const ms_masses *masses;
    ms_sum *sums;    /* dimension d's begin at first_holder[d] */
    int32_t *length; /* of each list */
    int32_t *places; /* from 1, or 0 for a free slot; MS_SLOTS_PER_SUM for each holder */
} ms_tally;

enum { MS_SLOTS_PER_SUM = 2 };

/* Makes room for these masses, and any with no more entries. */
void ms_tally_init(ms_tally *tally, const ms_masses *masses, ms_pool *pool);
/* Sums the masses by label, leaving out the nodes with a negative one. */
void ms_tally_load(ms_tally *tally, const ms_masses *masses, const int32_t *labels);
void ms_tally_move(ms_tally *tally, int32_t node, int32_t from, int32_t to);

MS_INLINE ms_sum *ms_tally_list(const ms_tally *tally, int32_t dimension) {
    return tally->sums + tally->masses->first_holder[dimension];
}

/* The cluster's mass in a dimension that has holders. */
double ms_tally_amount(const ms_tally *tally, int32_t dimension, int32_t cluster);
/* The null term between two nodes. */
double ms_masses_null(const ms_masses *masses, const double *coefficients, int32_t left,
                      int32_t right);

#endif
