/* Points in single precision, laid out for a sieve. A pair's `low` there is at most half of its
 * separation, and short of that by at most twice the sum of its slacks. The separation is the
 * squared Euclidean distance, or the Manhattan one, in the frame. */
#ifndef MS_POINTS_PANELS_H
#define MS_POINTS_PANELS_H

#include "points/sift.h"
#include "points/vectors.h"

typedef struct ms_panels {
    const ms_frame *frame;
    bool manhattan;
    int32_t places; /* a multiple of MS_PANEL */
    /* At each place, or -1. In a panel, the empty places come last. */
    const int32_t *point;

    size_t width;
    float *table;
    float *floors, *slacks; /* by place */
} ms_panels;

/* The places that so many points take up. */
static inline int32_t ms_whole_panels(int32_t points) {
    return (points + MS_PANEL - 1) / MS_PANEL * MS_PANEL;
}

/* Fills in the rest, given the first four fields. The pool owns it. */
ms_status ms_panels_fill(ms_panels *self, ms_pool *pool, ms_context *context);

/* A place's first feature. The others follow, MS_PANEL apart. */
static inline float *ms_panels_at(const ms_panels *self, int32_t place) {
    size_t lane = (size_t)place % MS_PANEL;
    return self->table + ((size_t)place - lane) * self->width + lane;
}

/* In double precision, from the features themselves. */
double ms_panels_separation(const ms_panels *self, int32_t left, int32_t right);

/* The inner products with an axis of the places from `first` up to `end`, which begin panels. */
void ms_panels_project(const ms_panels *self, int32_t first, int32_t end, const float *axis,
                       float *along);
/* The most by which one of those is off, as a share of the lengths of the point and the axis. */
double ms_projection_error(const ms_panels *self);

#endif
