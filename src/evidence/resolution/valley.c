#include "evidence/resolution/valley.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/resolution/profile.h"
#include "points/vectors.h"

/* The tube holds this share of the wider bank. */
static const double TUBE_SHARE = 0.8;
/* A valley must lie below this share of the lower peak. A cloud that is not quite log-concave has
 * shallower ones, which enough points would prove. */
static const double SHALLOWEST = 0.95;
/* The most that it costs for the cloud to be thin. A boundary across a thin cloud is free to settle
 * on any chance valley, whereas in many dimensions it hardly follows the tube's counts. It settles
 * among few points, so the cost is halved for banks of the second number. */
static const double THIN_PENALTY = 1.8, THIN_POINTS = 200;
/* If the banks meet this far from their line, as a share of their mean squared distance from it,
 * the cloud is bent: the tube leaves it, and finds a valley that the cloud goes around. */
static const double MOST_BEND = 0.25;
/* A squared distance below this share of another is an error of rounding. */
static const double ROUNDING = 1e-9;

/* Banks of fewer points tell nothing, and larger ones no more. */
enum { SMALLEST_BANK = 3, LARGEST_BANK = 1200 };

/* A piece's role, besides 0 and 1 for being in that bank. */
enum { FAR = -1, BESIDE = 2 };

typedef struct ms_bank bank;

ms_status ms_valley_finder_init(ms_valley_finder *self, const ms_pieces *pieces,
                                ms_context *context) {
    *self = (ms_valley_finder){.pieces = pieces};
    ms_pool *pool = pieces->pool;
    int32_t samples = pieces->start[pieces->count];
    for (int side = 0; side < 2; side++) {
        MS_TAKE(pool, self->banks[side].piece, pieces->count);
        MS_TAKE(pool, self->banks[side].square, samples);
    }
    MS_TAKE(pool, self->near, pieces->count);
    MS_TAKE(pool, self->role, pieces->count);
    MS_TAKE(pool, self->pull, pieces->count);
    MS_TAKE(pool, self->along, samples);
    MS_TAKE(pool, self->across, samples);
    MS_TAKE(pool, self->sorted, samples);
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static void add_piece(ms_valley_finder *self, int side, int32_t piece) {
    const ms_pieces *pieces = self->pieces;
    bank *own = &self->banks[side];
    own->piece[own->count++] = piece;
    own->samples += ms_piece_size(pieces, piece);
    const double *weight = pieces->weight + ms_pieces_pair(pieces, piece, 0);
    for (int32_t other = 0; other < pieces->count; other++) {
        self->pull[other] += weight[other];
        if (self->role[other] == FAR && (weight[other] > 0 || other == piece)) {
            self->role[other] = BESIDE;
            self->near[self->near_count++] = other;
        }
    }
    self->role[piece] = (int8_t)side;
}

/* The banks begin as the two pieces between which the groups are joined most. */
static void seed_banks(ms_valley_finder *self, const int32_t *group, const int32_t groups[2]) {
    const ms_pieces *pieces = self->pieces;
    int32_t seeds[2] = {0};
    double most = 0;
    for (int32_t first = 0; first < pieces->count; first++) {
        self->role[first] = FAR;
        self->pull[first] = 0;
        const double *weight = pieces->weight + ms_pieces_pair(pieces, first, 0);
        for (int32_t second = 0; group[first] == groups[0] && second < pieces->count; second++)
            if (group[second] == groups[1] && weight[second] > most) {
                most = weight[second];
                seeds[0] = first;
                seeds[1] = second;
            }
    }
    self->near_count = 0;
    for (int side = 0; side < 2; side++) {
        self->banks[side].count = self->banks[side].samples = 0;
        add_piece(self, side, seeds[side]);
    }
}

/* Adds the group's pieces that cling most to the banks, and returns whether there were any. */
static bool grow_bank(ms_valley_finder *self, int side, const int32_t *group, int32_t samples) {
    bank *own = &self->banks[side];
    int32_t before = own->count;
    while (own->samples < samples) {
        int32_t best = -1;
        double most = 0;
        for (int32_t i = 0; i < self->near_count; i++) {
            int32_t piece = self->near[i];
            double cling = self->pull[piece] / ms_piece_size(self->pieces, piece);
            if (self->role[piece] == BESIDE && group[piece] == group[own->piece[0]] &&
                cling > most) {
                most = cling;
                best = piece;
            }
        }
        if (best < 0)
            break;
        add_piece(self, side, best);
    }
    return own->count > before;
}

/* Copies the values of a bank's samples to `sorted`, and returns their mean. */
static double gather(const ms_valley_finder *self, const bank *own, const double *values) {
    double *next = self->sorted;
    for (int32_t i = 0; i < own->count; i++) {
        int32_t size = ms_piece_size(self->pieces, own->piece[i]);
        memcpy(next, values + self->pieces->start[own->piece[i]], (size_t)size * sizeof *next);
        next += size;
    }
    return ms_sum(self->sorted, (size_t)own->samples) / own->samples;
}

/* A point's mean squared distance to a bank is that to its centroid, plus its variance. So the
 * mean over the bank's own points is twice the variance. */
static ms_status measure_bank(const ms_valley_finder *self, bank *own, ms_context *context) {
    const ms_pieces *pieces = self->pieces;
    for (int32_t i = 0; i < self->near_count; i++) {
        size_t size = (size_t)ms_piece_size(pieces, self->near[i]);
        double *square =
            memset(own->square + pieces->start[self->near[i]], 0, size * sizeof *square);
        for (int32_t k = 0; k < own->count; k++) {
            const double *part = ms_pieces_squares(pieces, self->near[i], own->piece[k]);
            if (!part)
                return MS_FAIL_MEMORY(context);
            ms_add_scaled(square, (double)ms_piece_size(pieces, own->piece[k]) / own->samples, part,
                          size);
        }
    }
    own->variance = gather(self, own, own->square) / 2;
    return MS_OK;
}

/* From a point's squared distances to the centroids, which are √length apart: its position between
 * them, from 0 to 1, and its squared distance from their line. */
static double locate(const double to[2], double length, double *across) {
    double along = (to[0] - to[1] + length) / (2 * length);
    *across = to[0] - along * along * length;
    return along;
}

/* A point draws its own bank's centroid towards itself, which among many features would be enough
 * to open a gap. So it is placed as if the centroid were that of the others. */
static void locate_samples(const ms_valley_finder *self, double length) {
    const bank *banks = self->banks;
    for (int32_t i = 0; i < self->near_count; i++) {
        int32_t piece = self->near[i];
        int8_t role = self->role[piece];
        for (int32_t s = self->pieces->start[piece]; s < self->pieces->start[piece + 1]; s++) {
            double to[2] = {banks[0].square[s] - banks[0].variance,
                            banks[1].square[s] - banks[1].variance};
            self->along[s] = locate(to, length, &self->across[s]);
            if (role != BESIDE)
                self->along[s] += (role ? -1 : 1) * to[role] / (banks[role].samples - 1) / length;
        }
    }
}

static double contact_offset(const ms_valley_finder *self, ms_contact *contact, double length) {
    double to[2], across = 0;
    for (int side = 0; side < 2; side++) {
        to[side] = -self->banks[side].variance - ms_contact_variance(self->pieces, contact);
        for (int32_t i = 0; i < contact->count; i++)
            to[side] += self->banks[side].square[contact->sample[i]] / contact->count;
    }
    locate(to, length, &across);
    return across;
}

/* Counts the banks' samples in the middle third, and lists an even choice of `total` such. */
static int32_t list_middle(const ms_valley_finder *self, int32_t total, ms_contact *middle) {
    int32_t seen = 0;
    for (int32_t i = 0; i < self->near_count; i++) {
        const int32_t *start = self->pieces->start + self->near[i];
        for (int32_t s = start[0]; self->role[self->near[i]] != BESIDE && s < start[1]; s++) {
            if (fabs(self->along[s] - 0.5) >= 1.0 / 6)
                continue;
            if (total > 0 && seen * MS_CONTACT_POINTS >= middle->count * total &&
                middle->count < MS_CONTACT_POINTS)
                middle->sample[middle->count++] = s;
            seen++;
        }
    }
    return seen;
}

/* This finds a thick arc, whose inner edge may well touch the line. */
static bool bulges(const ms_valley_finder *self, double length, double width) {
    enum { FEWEST = 8 };
    ms_contact middle = {0};
    list_middle(self, list_middle(self, 0, &middle), &middle);
    return middle.count >= FEWEST &&
           contact_offset(self, &middle, length) >
               (MOST_BEND + 1.0 / middle.count) * width + ROUNDING * length;
}

/* And this finds a ring, which bulges to both sides at once. */
static bool meets_aside(const ms_valley_finder *self, double length, double width) {
    const bank *banks = self->banks;
    for (int32_t i = 0; i < banks[0].count; i++)
        for (int32_t k = 0; k < banks[1].count; k++) {
            int32_t first = banks[0].piece[i], second = banks[1].piece[k];
            ms_contact *contact = self->pieces->contact[ms_pieces_pair(
                self->pieces, MS_MIN(first, second), MS_MAX(first, second))];
            if (contact &&
                contact_offset(self, contact, length) < MOST_BEND * width + ROUNDING * length)
                return false;
        }
    return true;
}

/* Points of other pieces count in the tube, since any two cells of a mosaic are narrower where they
 * meet than at their centres. The banks' own count outside it too, or a slight bend would cost the
 * middle some. Both count only as far as the cloud is thin: a wide tube takes in clusters that lie
 * well to its side, and what it leaves out are strays. */
static double weigh_sample(bool own, bool inside, double thinness) {
    if (inside)
        return own ? 1 : thinness;
    return own ? thinness * thinness : 0;
}

static double depth_in_tube(const ms_valley_finder *self, double length, double thinness) {
    double ends[2], radius = 0;
    for (int side = 0; side < 2; side++) {
        const bank *own = &self->banks[side];
        ends[side] = gather(self, own, self->along);
        gather(self, own, self->across);
        size_t rank = (size_t)lround(TUBE_SHARE * (own->samples - 1));
        radius = fmax(radius, ms_value_of_rank(self->sorted, (size_t)own->samples, rank));
    }
    if (ends[1] <= ends[0])
        return -INFINITY;
    ms_profile profile = {0};
    for (int32_t i = 0; i < self->near_count; i++) {
        const int32_t *start = self->pieces->start + self->near[i];
        for (int32_t s = start[0]; s < start[1]; s++)
            ms_profile_add(&profile, (self->along[s] - ends[0]) / (ends[1] - ends[0]),
                           weigh_sample(self->role[self->near[i]] != BESIDE,
                                        self->across[s] <= radius + ROUNDING * length, thinness));
    }
    return ms_profile_depth(&profile, SHALLOWEST);
}

/* Leaves `depth` at -inf if these banks can tell nothing. */
static ms_status look_across(ms_valley_finder *self, double *depth, ms_context *context) {
    bank *banks = self->banks;
    *depth = -INFINITY;
    if (MS_MIN(banks[0].samples, banks[1].samples) < SMALLEST_BANK)
        return MS_OK;
    MS_TRY(measure_bank(self, &banks[0], context));
    MS_TRY(measure_bank(self, &banks[1], context));
    double length =
        gather(self, &banks[1], banks[0].square) - banks[0].variance - banks[1].variance;
    if (!(length > ROUNDING * banks[0].variance))
        return MS_OK;
    locate_samples(self, length);
    double width =
        (gather(self, &banks[0], self->across) + gather(self, &banks[1], self->across)) / 2;
    /* 1 for a line, and a half where points lie as far from it as the centroids from its middle. */
    double thinness = length / (length + 4 * width);
    bool single_pieces = banks[0].count + banks[1].count == 2;
    if (bulges(self, length, width) || (!single_pieces && meets_aside(self, length, width)))
        return MS_OK;
    double few = THIN_POINTS / (THIN_POINTS + MS_MIN(banks[0].samples, banks[1].samples));
    *depth = depth_in_tube(self, length, thinness) - THIN_PENALTY * thinness * few;
    return MS_OK;
}

/* The smaller a part of the groups is, the more such parts there are, and the deeper the deepest
 * valley that chance puts in one of them (Dümbgen and Walther 2008). The whole costs nothing. */
static double scale_penalty(double share) {
    return sqrt(2 * (1 - log(share))) - sqrt(2);
}

/* Small banks follow a gap that winds, and large ones detect one that is faint, so they double. */
ms_status ms_valley_depth(ms_valley_finder *self, const int32_t *group, int32_t first,
                          int32_t second, double *depth, ms_context *context) {
    double whole = 0;
    for (int32_t piece = 0; piece < self->pieces->count; piece++)
        if (group[piece] == first || group[piece] == second)
            whole += ms_piece_size(self->pieces, piece);
    seed_banks(self, group, (int32_t[]){first, second});
    const bank *banks = self->banks;
    int32_t samples = MS_MIN(banks[0].samples, banks[1].samples);
    *depth = -INFINITY;
    for (bool grown = true; grown;) {
        double here = 0;
        MS_TRY(look_across(self, &here, context));
        *depth = fmax(*depth, here - scale_penalty((banks[0].samples + banks[1].samples) / whole));
        for (grown = false; !grown && samples < LARGEST_BANK;) {
            samples *= 2;
            for (int side = 0; side < 2; side++)
                grown |= grow_bank(self, side, group, samples);
        }
    }
    return MS_OK;
}
