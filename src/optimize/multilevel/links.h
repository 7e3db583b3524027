/* A flat table that sums one node's weight into each cluster, for finding its best one. */
#ifndef MS_OPTIMIZE_MULTILEVEL_LINKS_H
#define MS_OPTIMIZE_MULTILEVEL_LINKS_H

#include "optimize/multilevel/quotient.h"

/* A node with more copies in unordered layers than the first number weighs the clusters of only so
 * many, and wakes none when it moves. Otherwise the time would grow with the square of the layers.
 */
enum { MS_MANY_COPIES = 128, MS_SOME_COPIES = 8 };

typedef union ms_slot {
    int64_t link;
    double mass;
} ms_slot;

typedef struct ms_links {
    /* For each cluster, side by side for the cache: the node's link to it, which is zero between
     * uses, and then its mass. With sparse masses, that is its null term with the node. */
    ms_slot *slots;
    /* The clusters whose link is in use, once for every arc: testing for repeats while summing
     * would make each store wait for a load. */
    int32_t *touched;
    ms_tally *tally; /* the clusters' masses, if they are sparse */
} ms_links;

/* Stands for a link that was taken at an earlier repeat in `touched`. It is so low that the repeat
 * never wins, where 0 might: the null term can be negative. */
static const int64_t MS_LINK_TAKEN = INT64_MIN;

/* The slots of one cluster. */
MS_INLINE size_t ms_links_width(int rank) {
    return (size_t)MS_MAX(rank, 1) + 1;
}

static inline void ms_links_init(ms_links *links, const ms_quotient *quotient, ms_pool *pool) {
    size_t size = (size_t)quotient->size;
    bool sparse = quotient->model.rank == MS_SPARSE;
    MS_TAKE(pool, links->slots, size * ms_links_width(quotient->model.rank));
    /* A cluster may be touched by an arc, and again by ms_links_nominate. */
    MS_TAKE(pool, links->touched, (sparse ? 2 : 1) * (size + 1));
    if (sparse && MS_TAKE(pool, links->tally, 1))
        ms_tally_init(links->tally, &quotient->sparse, pool);
}

MS_INLINE ms_slot *ms_links_slot(const ms_links *links, int32_t label, int rank) {
    return links->slots + (size_t)label * ms_links_width(rank);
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

/* Adds to a link, and lists a cluster only if it had none: with sparse masses, a repeat costs more
 * than the test. Returns the new count of touched clusters. */
MS_INLINE int32_t ms_links_touch(const ms_links *links, int32_t count, int32_t label,
                                 int64_t weight) {
    ms_slot *slot = ms_links_slot(links, label, MS_SPARSE);
    links->touched[count] = label;
    count += (slot->link == 0) & (weight != 0);
    slot->link += weight;
    return count;
}

/* From sparse_links.c. They take the links by value, so that a caller's stay in registers. */

/* Touches the clusters that the node is coupled to by its masses, with a link too small to count,
 * and returns the new count. With `outer`, clusters are named by nodes, and it takes only the
 * others that have the same outer label. */
int32_t ms_links_nominate(ms_links links, const ms_quotient *quotient, int32_t node,
                          const int32_t *outer, int32_t count);
/* Sets the node's null term with each touched cluster, and returns the work. */
int64_t ms_links_set_nulls(ms_links links, const ms_quotient *quotient, int32_t node,
                           int32_t count);
/* Its null term with one cluster. */
double ms_links_null(ms_links links, const ms_quotient *quotient, int32_t node, int32_t label);

/* The node's null term with a cluster. With sparse masses it must have been set; otherwise `pull`
 * is the node's. */
MS_INLINE double ms_links_get_null(const ms_links *links, int32_t label, const double *pull,
                                   int rank) {
    const double *mass = ms_links_mass(links, label, rank);
    return rank == MS_SPARSE ? *mass : ms_null_term(pull, mass, rank);
}

/* A cluster's worth to the node: its link less their null term. Clears the link. */
MS_INLINE double ms_links_take_worth(const ms_links *links, int32_t label, const double *pull,
                                     bool may_repeat, int rank) {
    int64_t link = ms_links_take(links, label, rank);
    if (may_repeat) /* without a branch, which would often be mispredicted */
        link |= MS_LINK_TAKEN * (link == 0);
    return (double)link - ms_links_get_null(links, label, pull, rank);
}

#endif
