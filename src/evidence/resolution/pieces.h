/* The small clusters of a neighbour graph at a high resolution: which of them touch, and how far
 * their points are from one another. All of it comes from distances, so coordinates are optional.
 */
#ifndef MS_EVIDENCE_RESOLUTION_PIECES_H
#define MS_EVIDENCE_RESOLUTION_PIECES_H

#include <modscope/evidence.h>
#include <modscope/support.h>

enum { MS_MOST_PIECES = 1024, MS_CONTACT_POINTS = 24 };

/* Where two pieces touch: some of the points at the ends of the edges between them. */
typedef struct ms_contact {
    int32_t count;
    int32_t sample[MS_CONTACT_POINTS];
    double variance; /* 0 until ms_contact_variance is asked */
} ms_contact;

/* Of a large table only a sample is measured. Samples are numbered piece by piece. */
typedef struct ms_pieces {
    int32_t count;
    int32_t *start;   /* where each piece's samples begin, and where the last end */
    int32_t *node;    /* of each sample */
    double *strength; /* of each piece */
    /* These three are count × count. */
    double *weight;       /* between two pieces; 0 on the diagonal */
    ms_contact **contact; /* above the diagonal; NULL if no sample lies on it */
    double **squares;     /* what ms_pieces_squares has worked out so far */

    const ms_points *points;
    double scale;        /* of given distances, so that their squares stay in range */
    double *coordinates; /* of the samples; NULL for given distances */
    double *centroids, *variances;
    ms_pool *pool;
} ms_pieces;

/* The labels number at most MS_MOST_PIECES clusters, from 0. The pool owns everything. */
ms_status ms_pieces_init(ms_pieces *self, const ms_subject *subject, const int32_t *labels,
                         int32_t count, ms_pool *pool, ms_context *context);

/* For each sample of one piece, its mean squared distance to the samples of another, or of the
 * same. NULL if memory is short. */
const double *ms_pieces_squares(const ms_pieces *self, int32_t from, int32_t to);
/* The mean squared distance of a contact's points from their centroid. */
double ms_contact_variance(const ms_pieces *self, ms_contact *contact);

static inline int32_t ms_piece_size(const ms_pieces *self, int32_t piece) {
    return self->start[piece + 1] - self->start[piece];
}

/* The place of two pieces in the square tables. */
static inline size_t ms_pieces_pair(const ms_pieces *self, int32_t row, int32_t column) {
    return (size_t)row * (size_t)self->count + (size_t)column;
}

#endif
