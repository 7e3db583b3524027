/* One variable in every cluster against all the rest, by ranks, in time that grows only with the
 * values that are not 0. */
#ifndef MS_MEASURE_DESCRIBE_CONTRAST_H
#define MS_MEASURE_DESCRIBE_CONTRAST_H

#include <modscope/support.h>

/* Sums over some nodes. Ranks count from 1, and ties share their mean. */
typedef struct ms_rank_sums {
    double ranks, sum;
    int32_t nonzero, positive;
} ms_rank_sums;

/* One thread's. The caller lists the nodes whose value is not 0, and those values. */
typedef struct ms_contrast {
    int32_t *nodes;
    double *values;

    /* What ms_contrast_measure finds. */
    ms_rank_sums *inside, all;
    double ties; /* the sum of t³ − t over the sets of t equal values */

    const int32_t *labels, *sizes;
    int32_t clusters, total;
    uint64_t *order, *spare;
} ms_contrast;

size_t ms_contrast_bytes(int32_t nodes, int32_t clusters);
/* Test the pool for failure. */
ms_contrast ms_contrast_take(ms_pool *pool, const int32_t *labels, int32_t nodes, int32_t clusters);
/* `count` finite values are listed, and the others of the `sizes` nodes of each cluster have 0.
 * Nodes without a cluster are passed over. It overwrites the lists. */
void ms_contrast_measure(ms_contrast *self, int32_t count, const int32_t *sizes);

/* The chance that a node inside has more than one outside, with half for a tie; or NaN. */
static inline double ms_contrast_auc(const ms_contrast *self, int32_t cluster) {
    double inside = self->sizes[cluster];
    double outside = self->total - inside;
    return (self->inside[cluster].ranks - inside * (inside + 1) / 2) / (inside * outside);
}

double ms_contrast_mean_inside(const ms_contrast *self, int32_t cluster);
double ms_contrast_mean_outside(const ms_contrast *self, int32_t cluster);
/* Of Mann and Whitney's two-sided test, by the normal law with ties and continuity allowed for. */
double ms_contrast_p_value(const ms_contrast *self, int32_t cluster);

#endif
