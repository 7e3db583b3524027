/* The softmax over all the clusters open to a node, and a draw from it, in time that follows the
 * node's neighbours and hardly grows with the clusters.
 *
 * The near clusters are listed one by one. The far ones come in bundles, which are cells of the
 * tree of their masses, each divided until two points can stand for it in the search for the
 * temperature. The draw is by rejection, so at that temperature it is exact. */
#ifndef MS_OPTIMIZE_METHODS_SHORTLIST_H
#define MS_OPTIMIZE_METHODS_SHORTLIST_H

#include <modscope/optimize.h>

#include "base/random.h"
#include "optimize/methods/temperature.h"
#include "partition/nearby.h"

typedef struct ms_bundle ms_bundle;

typedef struct ms_shortlist {
    ms_nearby nearby;
    bool offers_new;
    double top, tie;    /* the highest gain, and how near another must be to equal it */
    int32_t *excluded;  /* the near clusters that are in the tree, by bundle */
    ms_bundle *bundles; /* of all the far clusters */
    int32_t bundle_count;
    ms_scores scores; /* the near clusters, the new one, and then the bundles' points */
    double *chances;  /* of those */
    double coldness, top_chance;
} ms_shortlist;

/* Then load the `nearby`, and make moves through it. */
void ms_shortlist_init(ms_shortlist *self, const ms_objective *objective, ms_partition *partition,
                       ms_pool *pool);
/* Finds the temperature at which a node's choice has the target entropy. */
ms_softmax ms_shortlist_weigh(ms_shortlist *self, int32_t node, bool offers_new, double target);
/* Then, a cluster with the top gain. */
ms_candidate ms_shortlist_best(const ms_shortlist *self);
/* Then, draws a cluster, and sets the move's candidates and the rest. `room` holds one more than
 * there are clusters. */
ms_candidate ms_shortlist_draw(const ms_shortlist *self, ms_random *random, ms_candidate *room,
                               ms_move *move);

#endif
