/* What leiden finds by chance: the scores of a subject's null graphs, across resolutions. */
#ifndef MS_EVIDENCE_RESOLUTION_CHANCE_H
#define MS_EVIDENCE_RESOLUTION_CHANCE_H

#include "evidence/null.h"

typedef struct ms_chance {
    ms_null_sampler sampler;
    double least_deviation; /* of the null graphs' scores, whatever a few of them show */
    int32_t drawn;          /* so far; each test takes new ones */
} ms_chance;

/* `edges` is how many independent ones the graph is worth. The subject must outlive it. */
ms_status ms_chance_init(ms_chance *self, const ms_subject *subject, double edges, ms_pool *pool,
                         ms_context *context);
/* The mean score of some null graphs at each resolution. */
ms_status ms_chance_scores(ms_chance *self, const double *resolutions, int32_t count, double *means,
                           ms_context *context);
/* Whether the graph scores significantly above its null graphs, with no more of them than it takes
 * to tell. */
ms_status ms_chance_test(ms_chance *self, double resolution, bool *significant,
                         ms_context *context);

#endif
