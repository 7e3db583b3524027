/* The sparse table of how two partitions overlap, and what is computed from it. */
#ifndef MS_MEASURE_AGREEMENT_CONTINGENCY_H
#define MS_MEASURE_AGREEMENT_CONTINGENCY_H

#include <modscope/measure.h>

#include "measure/groups.h"
#include "partition/matching.h"

typedef ms_shared_nodes ms_contingency_cell;

/* Both sets of groups cover the same nodes: those with a cluster in both partitions. */
typedef struct ms_contingency {
    ms_groups rows, columns;
    int32_t cell_count;
    ms_contingency_cell *cells; /* those that are not empty, row by row */
    int32_t *row_start;         /* where each row begins among them, and where the last ends */
} ms_contingency;

/* The pool owns the arrays. */
ms_status ms_contingency_build(const int32_t *first, const int32_t *second, int32_t nodes,
                               ms_pool *pool, ms_contingency *table, ms_context *context);
/* The same for a table that has its rows and columns, and nothing else. */
ms_status ms_contingency_fill(ms_contingency *table, ms_pool *pool, ms_context *context);

/* The adjusted Rand index of two label arrays. */
ms_status ms_adjusted_rand(const int32_t *first, const int32_t *second, int32_t nodes, double *ari,
                           ms_context *context);

/* The expected information of two clusters depends only on their sizes, which recur among many
 * partitions. Start from zeros. */
enum { MS_CACHED_URNS = 1 << 16 };
typedef struct ms_urn_cache {
    struct ms_cached_urn {
        int32_t total, marked, draws;
        double information;
    } slots[MS_CACHED_URNS];
} ms_urn_cache;

/* Fills in ari, nmi, ami and vi. The cache may be NULL, and changes no result. */
void ms_contingency_indices(const ms_contingency *table, ms_urn_cache *cache,
                            ms_comparison *comparison);

/* The one-to-one matching that shares the most nodes: each row's column, or -1. */
ms_status ms_match_optimally(const ms_contingency *table, int32_t *partner, ms_context *context);
/* The nodes shared under the greedy matching: first of the table itself, then of each shuffle. */
ms_status ms_match_greedily(const ms_contingency *table, const ms_compare_options *options,
                            double *observed, double *shuffled, ms_context *context);

/* The number of marked items among `draws` taken from `total`, of which `marked` are marked. */
typedef struct ms_hypergeometric {
    double total, marked, draws;
} ms_hypergeometric;

/* The likeliest number, and its probability. */
double ms_hypergeometric_mode(ms_hypergeometric urn, double *probability);

/* P(k + 1) / P(k), which is 0 at the top of the range. */
static inline double ms_hypergeometric_up(ms_hypergeometric urn, double k) {
    return (urn.marked - k) * (urn.draws - k) /
           ((k + 1) * (urn.total - urn.marked - urn.draws + k + 1));
}

/* P(k − 1) / P(k), which is 0 at the bottom of the range. */
static inline double ms_hypergeometric_down(ms_hypergeometric urn, double k) {
    return k * (urn.total - urn.marked - urn.draws + k) /
           ((urn.marked - k + 1) * (urn.draws - k + 1));
}

#endif
