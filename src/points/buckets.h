/* Points sorted into buckets of those that lie close together, each small enough for a tile. */
#ifndef MS_POINTS_BUCKETS_H
#define MS_POINTS_BUCKETS_H

#include "points/vectors.h"

typedef struct ms_buckets {
    int32_t count;
    int32_t *member; /* the points, bucket by bucket */
    int32_t *start;  /* where each bucket begins in `member`, and where the last ends */
    double *centers; /* count × features, in the frame */
    double *spreads; /* the mean squared distance of the members from their centre */
    double *radii;   /* the greatest distance */
} ms_buckets;

/* The same on any number of threads. The pool owns the arrays. */
ms_status ms_buckets_build(const ms_frame *frame, ms_pool *pool, ms_buckets *buckets,
                           ms_context *context);

static inline int32_t ms_bucket_size(const ms_buckets *buckets, int32_t bucket) {
    return buckets->start[bucket + 1] - buckets->start[bucket];
}

#endif
