/* Whether the density of points falls between two groups of pieces.
 *
 * Take the points in a tube around the line through the groups' centroids, and count them along
 * it. In one cloud with a log-concave density those counts rise and fall once (Prékopa 1973), so
 * fewer in the middle than on both sides is evidence of two. */
#ifndef MS_EVIDENCE_RESOLUTION_VALLEY_H
#define MS_EVIDENCE_RESOLUTION_VALLEY_H

#include "evidence/resolution/pieces.h"

/* Room to work in. Arrays are by piece or by sample. */
typedef struct ms_valley_finder {
    const ms_pieces *pieces;
    struct ms_bank {
        int32_t *piece, count, samples;
        double variance;
        double *square;        /* each sample's squared distance to the bank's centroid */
    } banks[2];                /* the part of each group that is being looked at */
    int32_t *near, near_count; /* the pieces in the banks, or touching them */
    int8_t *role;
    double *pull; /* each piece's weight to the banks */
    double *along, *across, *sorted;
} ms_valley_finder;

ms_status ms_valley_finder_init(ms_valley_finder *self, const ms_pieces *pieces,
                                ms_context *context);

/* The depth of the valley between two touching groups, in standard errors. `group` gives each
 * piece's group. */
ms_status ms_valley_depth(ms_valley_finder *self, const int32_t *group, int32_t first,
                          int32_t second, double *depth, ms_context *context);

#endif
