/* The neighbours of one bucket's points. Each point meets its own bucket, and then probes those
 * others, from the closest on, that are near enough for its k-th neighbour so far. */
#ifndef MS_GRAPH_PROBING_H
#define MS_GRAPH_PROBING_H

#include "graph/finder.h"
#include "points/buckets.h"

typedef struct ms_probing {
    const ms_neighbor_search *search;
    ms_buckets buckets;
    ms_panels panels;
    ms_finder finder;              /* with MS_TILE seats for each worker */
    int32_t *first;                /* each bucket's first place, and the end of the last */
    int32_t *earliest;             /* each bucket's lowest point number */
    struct ms_prospect *prospects; /* for each worker, room for all the buckets */
    float *axes;                   /* one for each worker */
    /* For an exact search: how far each bucket begins along the axis from each other. */
    float *fronts;

    /* An exact search probes every bucket that could hold a neighbour. An approximate one probes
     * those within both of these, which the caller sets. */
    double most_remoteness, most_detour;
} ms_probing;

/* The pool owns everything. `self` must not move. */
ms_status ms_probing_init(ms_probing *self, const ms_neighbor_search *search, ms_pool *pool,
                          ms_context *context);

/* The squared distance between the centres of two buckets, in units of their spreads. */
double ms_remoteness(const ms_probing *self, int32_t left, int32_t right);
/* How much further a point is from another bucket's centre than from its own, in squared distance.
 * Over its squared radius, that is its detour. `row` is room for its coordinates. */
double ms_excess(const ms_probing *self, int32_t point, int32_t own, int32_t other, double *row);

/* Stores the neighbours of a bucket's points. `met` gets how many others they met on average. */
ms_status ms_probe_from(const ms_probing *all, int32_t bucket, int worker, double *met,
                        ms_context *context);

#endif
