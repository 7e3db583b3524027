/* Some points' nearest neighbours among those that they have been compared with so far. Each of
 * them has a seat. Threads may work at once on different seats. */
#ifndef MS_GRAPH_FINDER_H
#define MS_GRAPH_FINDER_H

#include <math.h>

#include "graph/neighbors.h"
#include "points/panels.h"

typedef struct ms_finder {
    const ms_neighbor_search *search;
    const ms_panels *panels;
    int32_t seats;
    int workers;
    /* The first k copies that a point meets will do, because no tie matters or because it meets the
     * others in rising order. */
    bool first_copies_do;

    ms_sifter *sift;
    int32_t capacity; /* of a seat's candidates */
    size_t ranks;     /* of its highs */
    /* By seat. */
    struct ms_seat {
        int32_t place, count;
        int32_t latest; /* no point numbered after this can be a neighbour */
    } * seat;
    float *rows;
    float *limits; /* no candidate with a greater `low` can be a neighbour */
    float *highs;
    struct ms_shortlisted *candidates;
    ms_neighbor *heaps; /* for each worker */
} ms_finder;

/* What each seat takes, at most. */
size_t ms_seat_bytes(const ms_neighbor_search *search);
/* Fills in the rest, given the first five fields. The pool owns it. */
ms_status ms_finder_init(ms_finder *self, ms_pool *pool, ms_context *context);
/* Gives a seat to the point at a place of the panels, which has then met nobody. */
void ms_finder_seat(const ms_finder *self, int32_t seat, int32_t place);

/* Some seats, and the places from `first` up to `end`, which begin panels. */
typedef struct ms_meeting {
    const int32_t *seats;
    int32_t count;
    int32_t first, end;
    bool mutual; /* the places have the seats of their own numbers, and meet these points too */
} ms_meeting;

/* No point may meet another twice. */
void ms_finder_compare(const ms_finder *self, ms_meeting meeting, int worker);
/* Writes the search's neighbours of a seat's point, which must have met k others. */
void ms_finder_store(const ms_finder *self, int32_t seat, int worker);

/* No neighbour is further, in the frame. Infinite until k are met, and negative once none is
 * wanted. */
static inline float ms_finder_radius(const ms_finder *self, int32_t seat) {
    float separation = 2 * self->limits[seat];
    return self->panels->manhattan || separation < 0 ? separation : sqrtf(separation);
}

#endif
