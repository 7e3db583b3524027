/* A flat table that sums one node's weight into each cluster, for finding its best one. */
#ifndef MS_OPTIMIZE_MULTILEVEL_LINKS_H
#define MS_OPTIMIZE_MULTILEVEL_LINKS_H

#include "optimize/multilevel/quotient.h"

typedef union ms_slot {
    int64_t link;
    double mass;
} ms_slot;

typedef struct ms_links {
    /* For each cluster, side by side for the cache: the node's link to it, which is zero between
     * uses, and then its mass. */
    ms_slot *slots;
    /* The clusters whose link is in use, once for every arc: testing for repeats while summing
     * would make each store wait for a load. */
    int32_t *touched;
} ms_links;

/* Stands for a link that was taken at an earlier repeat in `touched`. It is so low that the repeat
 * never wins, where 0 might: the null term can be negative. */
static const int64_t MS_LINK_TAKEN = INT64_MIN;

static inline void ms_links_init(ms_links *links, const ms_quotient *quotient, ms_pool *pool) {
    MS_TAKE(pool, links->slots, (size_t)quotient->size * (size_t)(quotient->model.rank + 1));
    MS_TAKE(pool, links->touched, (size_t)quotient->size + 1);
}

MS_INLINE ms_slot *ms_links_slot(const ms_links *links, int32_t label, int rank) {
    return links->slots + (size_t)label * (size_t)(rank + 1);
}

MS_INLINE double *ms_links_mass(const ms_links *links, int32_t label, int rank) {
    return &ms_links_slot(links, label, rank)[1].mass;
}

/* Integers, because a run of arcs into one cluster waits on each addition in turn. */
MS_INLINE void ms_links_add(const ms_links *links, int32_t label, float weight, int rank) {
    ms_links_slot(links, label, rank)->link += (int64_t)weight;
}

/* Returns the link, and clears it. */
MS_INLINE int64_t ms_links_take(const ms_links *links, int32_t label, int rank) {
    int64_t link = ms_links_slot(links, label, rank)->link;
    ms_links_slot(links, label, rank)->link = 0;
    return link;
}

/* A cluster's worth to the node: its link less their null term. Clears the link. */
MS_INLINE double ms_links_take_worth(const ms_links *links, int32_t label, const double *pull,
                                     bool may_repeat, int rank) {
    int64_t link = ms_links_take(links, label, rank);
    if (may_repeat) /* without a branch, which would often be mispredicted */
        link |= MS_LINK_TAKEN * (link == 0);
    return (double)link - ms_null_term(pull, ms_links_mass(links, label, rank), rank);
}

#endif
