/* The ranges of a sweep over which the partition holds still. */
#ifndef MS_EVIDENCE_RESOLUTION_PLATEAUS_H
#define MS_EVIDENCE_RESOLUTION_PLATEAUS_H

#include <modscope/evidence.h>
#include <modscope/support.h>

typedef struct ms_plateau_finder {
    const ms_graph_info *graph;
    int32_t most;      /* levels */
    double *ari;       /* most × most, by the levels' order; NaN until it is needed */
    ms_plateau *reach; /* of each level, the levels around it that are like it */
    ms_plateau *plateaus;
} ms_plateau_finder;

ms_status ms_plateau_finder_init(ms_plateau_finder *self, const ms_graph *graph, int32_t most,
                                 ms_pool *pool, ms_context *context);
/* Sets each level's `similarity` and `plateau`, and lists the plateaus in the finder. */
ms_status ms_find_plateaus(ms_plateau_finder *self, ms_sweep_level *levels, int32_t count,
                           int32_t *plateau_count, ms_context *context);

#endif
