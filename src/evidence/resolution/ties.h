/* Which level to take, where several agree with the votes about equally well. */
#ifndef MS_EVIDENCE_RESOLUTION_TIES_H
#define MS_EVIDENCE_RESOLUTION_TIES_H

#include <modscope/evidence.h>
#include <modscope/support.h>

/* A partition is well supported if it holds over this ratio of resolutions. */
#define MS_WIDE_PLATEAU 3.0

/* The partitions whose mean ARI with a level is its criterion. */
typedef struct ms_voters {
    const int32_t *const *labels;
    int32_t count, nodes;
} ms_voters;

/* Of `count` levels by rising resolution. */
ms_status ms_safest_best(const ms_sweep_level *levels, int32_t count, ms_voters voters,
                         const ms_sweep_level **best, ms_context *context);

#endif
