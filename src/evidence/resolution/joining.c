#include "evidence/resolution/joining.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/union_find.h"
#include "evidence/resolution/valley.h"
#include "points/vectors.h"

/* How much of a bottleneck's own depth adds to a valley's: they partly count the same points. */
static const double NECK_SHARE = 0.5;
/* Edges across a boundary come in bundles, and vary as counts of bundles of about this many do. */
static const double BUNDLE = 8;

typedef struct joiner {
    const ms_pieces *pieces;
    int32_t *group;
    double *strength;
    double *waist;    /* the heaviest boundary inside each group */
    double *weight;   /* between two groups; negative while a valley keeps them apart */
    double *depth;    /* of that valley, below the diagonal */
    int32_t *partner; /* the group that each would join first */
} joiner;

static double *weight_of(const joiner *self, int32_t first, int32_t second) {
    return &self->weight[ms_pieces_pair(self->pieces, first, second)];
}

/* The resolution below which modularity gains by joining two groups is proportional to this. */
static double affinity(const joiner *self, int32_t first, int32_t second) {
    return *weight_of(self, first, second) / self->strength[first] / self->strength[second];
}

static void find_partner(joiner *self, int32_t own) {
    self->partner[own] = own;
    for (int32_t other = 0; other < self->pieces->count; other++)
        if (*weight_of(self, own, other) > 0 &&
            affinity(self, own, other) > affinity(self, own, self->partner[own]))
            self->partner[own] = other;
}

/* The group with the strongest claim on its partner, or -1. */
static int32_t next_to_join(const joiner *self) {
    int32_t best = -1;
    double most = 0;
    for (int32_t own = 0; own < self->pieces->count; own++)
        if (affinity(self, own, self->partner[own]) > most) {
            most = affinity(self, own, self->partner[own]);
            best = own;
        }
    return best;
}

/* How far the boundary is lighter than a share of those inside both groups, in standard errors. It
 * shows gaps that are too narrow or too crooked for a tube. */
static double neck_depth(const joiner *self, int32_t first, int32_t second, double share) {
    double waist = share * fmin(self->waist[first], self->waist[second]);
    return fmax(0, 2 * (sqrt(waist / BUNDLE) - sqrt(*weight_of(self, first, second) / BUNDLE)));
}

/* So few edges join the groups that the neck speaks for itself, even where the tube tells nothing,
 * as when they meet far from the line through their centroids. */
static bool hangs_by_a_thread(const joiner *self, int32_t first, int32_t second) {
    const double share = 1.0 / 3, standard_errors = 5;
    return neck_depth(self, first, second, share) > standard_errors;
}

static void keep_apart(joiner *self, int32_t first, int32_t second, double depth) {
    self->depth[ms_pieces_pair(self->pieces, MS_MAX(first, second), MS_MIN(first, second))] = depth;
    *weight_of(self, first, second) = *weight_of(self, second, first) *= -1;
    find_partner(self, first);
    find_partner(self, second);
}

/* The larger group may touch its neighbours in new places, so they are all tried again. */
static void join(joiner *self, int32_t kept, int32_t gone) {
    int32_t count = self->pieces->count;
    self->waist[kept] =
        fmax(*weight_of(self, kept, gone), fmax(self->waist[kept], self->waist[gone]));
    self->strength[kept] += self->strength[gone];
    for (int32_t other = 0; other < count; other++) {
        double sum = fabs(*weight_of(self, kept, other)) + fabs(*weight_of(self, gone, other));
        *weight_of(self, kept, other) = *weight_of(self, other, kept) =
            other == kept || other == gone ? 0 : sum;
        *weight_of(self, gone, other) = *weight_of(self, other, gone) = 0;
        self->group[other] = self->group[other] == gone ? kept : self->group[other];
    }
    for (int32_t other = 0; other < count; other++)
        if (other == kept || other == gone || *weight_of(self, kept, other) > 0)
            find_partner(self, other);
}

static double deepest_valley(const joiner *self, int32_t groups, uint32_t *sets) {
    double deepest = 0;
    ms_sets_init(sets, (size_t)self->pieces->count);
    for (int32_t first = 0; first < self->pieces->count; first++)
        for (int32_t second = 0; second < first; second++)
            if (*weight_of(self, first, second) < 0) {
                deepest = fmax(deepest, self->depth[ms_pieces_pair(self->pieces, first, second)]);
                groups -= ms_sets_join(sets, (uint32_t)first, (uint32_t)second);
            }
    return groups > 1 ? INFINITY : deepest;
}

ms_status ms_join_pieces(const ms_pieces *pieces, double resolution, double limit,
                         ms_joining *result, ms_context *context) {
    size_t size = (size_t)pieces->count;
    joiner self = {.pieces = pieces};
    MS_TAKE(pieces->pool, self.group, size);
    MS_TAKE(pieces->pool, self.strength, size);
    MS_TAKE(pieces->pool, self.waist, size);
    MS_TAKE(pieces->pool, self.weight, size * size);
    MS_TAKE(pieces->pool, self.depth, size * size);
    MS_TAKE(pieces->pool, self.partner, size);
    uint32_t *sets = MS_TAKE(pieces->pool, sets, size);
    if (pieces->pool->failed)
        return MS_FAIL_MEMORY(context);
    ms_valley_finder finder;
    MS_TRY(ms_valley_finder_init(&finder, pieces, context));
    memcpy(self.strength, pieces->strength, size * sizeof *self.strength);
    memcpy(self.weight, pieces->weight, size * size * sizeof *self.weight);
    double total = ms_sum(self.strength, size);
    for (int32_t piece = 0; piece < pieces->count; piece++) {
        self.group[piece] = piece;
        /* Were any cut into halves lighter than this, modularity would have gained by it. */
        self.waist[piece] = resolution * pow(self.strength[piece] / 2, 2) / total;
        find_partner(&self, piece);
    }
    int32_t groups = pieces->count;
    double depth = 0;
    for (int32_t own = 0; (own = next_to_join(&self)) >= 0;) {
        MS_TRY(ms_check_cancelled(context));
        int32_t other = self.partner[own];
        MS_TRY(ms_valley_depth(&finder, self.group, own, other, &depth, context));
        if (hangs_by_a_thread(&self, own, other))
            depth = fmax(depth, 0);
        depth += NECK_SHARE * neck_depth(&self, own, other, 1);
        if (depth > limit) {
            keep_apart(&self, own, other, depth);
        } else {
            join(&self, own, other);
            groups--;
        }
    }
    *result = (ms_joining){self.group, groups,
                           groups > 1 ? deepest_valley(&self, groups, sets) : fmax(depth, 0)};
    return MS_OK;
}
