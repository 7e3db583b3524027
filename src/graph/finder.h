/* Each point's nearest neighbours among the pairs that have been compared so far, tile by tile. */
#ifndef MS_GRAPH_FINDER_H
#define MS_GRAPH_FINDER_H

#include "graph/neighbors.h"
#include "points/tiles.h"

typedef struct ms_finder ms_finder;

/* Tiles count places, and `order` has the point at each; NULL is the points' own order. The pool
 * owns the finder. *workers is how many threads it has room for. */
ms_status ms_finder_create(const ms_neighbor_search *search, const int32_t *order, ms_pool *pool,
                           ms_finder **made, int *workers, ms_context *context);
/* An ms_tile_job on a finder. Tiles that run at once must share no point, and no pair may come
 * twice. */
void ms_finder_compare(void *data, ms_tile tile, int worker);
/* Stores the neighbours of the first `count` places. Each must have met k others. */
ms_status ms_finder_store(ms_finder *all, int32_t count, ms_context *context);

#endif
