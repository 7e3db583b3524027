/* Where each of a sample of points lies across the border between two sets of them. */
#ifndef MS_EVIDENCE_BORDER_H
#define MS_EVIDENCE_BORDER_H

#include <modscope/evidence.h>
#include <modscope/support.h>

#include "base/random.h"
#include "measure/groups.h"
#include "points/vectors.h"

/* The subject as the functions below need it: under an angular metric, its points become unit
 * vectors, which the pool owns. */
ms_status ms_border_prepare(const ms_subject *subject, ms_pool *pool, ms_subject *prepared,
                            ms_context *context);

/* A frame, for features or distances alike, at the scale of some of the points. */
ms_status ms_border_frame(const ms_points *points, ms_members some, ms_pool *pool, ms_frame *frame,
                          ms_context *context);
/* Rises with the least distance between two sets, judged by that many points of each. */
double ms_border_remoteness(const ms_frame *frame, ms_members left, ms_members right,
                            int32_t probes);

/* Points of both sets, drawn at one rate, with those of set 0 first. */
typedef struct ms_border {
    int32_t count[2];
    double *distances; /* between all of them */
    double grain;      /* the step of the lattice that they lie on, or 0 */
    double *place;     /* of each, as ms_border_place left it */
    int32_t *order;
} ms_border;

/* Of the subject's points. The pool owns the arrays. */
ms_status ms_border_sample(const ms_subject *subject, const ms_members given[2], ms_random *random,
                           ms_pool *pool, ms_border *border, ms_context *context);
/* A point's place is its mean distance to the nearest few of set 0, less that to set 1. Near the
 * border that is a signed distance from it, whatever its shape. The points are halved at random,
 * and each half is measured against the other: a search draws its borders around the accidents of
 * the sample, and would otherwise seem to have found a gap. Each set needs two points or more. */
void ms_border_place(ms_border *border, ms_random *random);

#endif
