/* The nodes of a quotient seated cluster by cluster. What is kept by seat lies together for one
 * cluster, so it stays in the cache, and threads that take different clusters share none of it. */
#ifndef MS_OPTIMIZE_MULTILEVEL_ROSTER_H
#define MS_OPTIMIZE_MULTILEVEL_ROSTER_H

#include "optimize/multilevel/quotient.h"

typedef struct ms_roster {
    const int32_t *labels;
    int32_t size, clusters;
    int32_t *first; /* seat of each cluster, and then the number of seats */
    int32_t *node;  /* in each seat */
    int32_t *seat;  /* of each node */
} ms_roster;

/* Makes room for this quotient and all contractions of it. */
void ms_roster_init(ms_roster *roster, const ms_quotient *quotient, ms_pool *pool);
/* The labels are below `clusters`, and are borrowed. A cluster's nodes keep the given order, or
 * their own if that is NULL. */
void ms_roster_fill(ms_roster *roster, const int32_t *labels, int32_t size, int32_t clusters,
                    const int32_t *order);
/* The clusters that fall to one of `jobs`: about an equal share of the seats, or none. */
ms_span ms_roster_share(const ms_roster *roster, int64_t job, int64_t jobs);

MS_INLINE ms_span ms_roster_seats(const ms_roster *roster, int32_t cluster) {
    return (ms_span){roster->first[cluster], roster->first[cluster + 1]};
}

/* The node's seat if it is one of these, and else `otherwise`. */
MS_INLINE int32_t ms_roster_seat_among(const ms_roster *roster, int32_t node, ms_span seats,
                                       int32_t otherwise) {
    int32_t seat = roster->seat[node];
    return ms_choose((uint32_t)(seat - seats.begin) < (uint32_t)(seats.end - seats.begin), seat,
                     otherwise);
}

#endif
