/* The connected parts of the clusters of a quotient, by breadth-first search. */
#ifndef MS_OPTIMIZE_MULTILEVEL_PARTS_H
#define MS_OPTIMIZE_MULTILEVEL_PARTS_H

#include "optimize/multilevel/quotient.h"

typedef struct ms_part_finder {
    int64_t work;       /* as ms_quotient_work counts it */
    int32_t *open;      /* a node's label until a part claims it, then -1: one read tests both */
    int32_t *unclaimed; /* how many nodes of each cluster are open */
    int32_t *found;     /* the nodes of the part that is being searched */
    int32_t *part_of_pin;
    int32_t *searched_from; /* of each sparse dimension: the latest root whose search took it */
} ms_part_finder;

void ms_part_finder_init(ms_part_finder *finder, const ms_quotient *quotient, ms_pool *pool);
/* Numbers the parts from 0, and returns their count. Nodes pinned alike stay in one part. The two
 * arrays may be the same. */
int32_t ms_find_parts(ms_part_finder *finder, const ms_quotient *quotient, const int32_t *labels,
                      int32_t *parts);

#endif
