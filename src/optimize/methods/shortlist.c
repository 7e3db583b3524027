#include "optimize/methods/shortlist.h"

#include <math.h>

#include "base/numeric.h"

/* A bundle may put this share of error into the entropy, which is the precision that the search for
 * the temperature has anyway. */
static const double TOLERANCE = 1e-8;
/* Gains that span less than this share of a tie differ by rounding alone. */
static const double FLAT_SHARE = 0.01;

/* In place of a cell: the clusters that have no mass in the node's layer, and so are in no tree. */
enum { MASSLESS = 0 };

struct ms_bundle {
    int32_t cell;
    int32_t first_excluded, excluded; /* the near clusters in the cell, which do not count */
    int32_t count;                    /* of the others */
    double low, high;                 /* bound their gains */
    int32_t first_score, end_score;
    double ceiling; /* at least the sum of their e^((gain − top)/T) */
};

void ms_shortlist_init(ms_shortlist *self, const ms_objective *objective, ms_partition *partition,
                       ms_pool *pool) {
    size_t room = (size_t)objective->nodes + 1 + MS_SOFTMAX_PADDING;
    *self = (ms_shortlist){0};
    ms_nearby_init(&self->nearby, objective, partition, pool);
    MS_TAKE(pool, self->excluded, room);
    MS_TAKE(pool, self->bundles, room);
    MS_TAKE(pool, self->scores.values, room);
    MS_TAKE(pool, self->scores.copies, room);
    MS_TAKE(pool, self->chances, room);
}

static bool is_flat(const ms_shortlist *self, const ms_bundle *bundle) {
    return bundle->high - bundle->low <= FLAT_SHARE * self->tie;
}

static double middle_of(const ms_bundle *bundle) {
    return bundle->low + (bundle->high - bundle->low) / 2;
}

static ms_bundle bundle_of(const ms_nearby *nearby, int32_t cell, int32_t first, int32_t excluded) {
    ms_interval bounds = ms_mass_cell_bounds(&nearby->forest, cell, nearby->slope);
    return (ms_bundle){.cell = cell,
                       .first_excluded = first,
                       .excluded = excluded,
                       .count = nearby->forest.cells[cell].count - excluded,
                       .low = nearby->base + bounds.low,
                       .high = nearby->base + bounds.high};
}

static void add_bundle(ms_shortlist *self, ms_bundle bundle) {
    if (bundle.count > 0)
        self->bundles[self->bundle_count++] = bundle;
}

static void bundle_all(ms_shortlist *self) {
    const ms_nearby *nearby = &self->nearby;
    int32_t excluded = 0;
    for (int32_t k = 0; k < nearby->count; k++)
        if (ms_has_mass(&nearby->points[k]))
            self->excluded[excluded++] = k;
    int32_t tree = nearby->trees[nearby->layer];
    int32_t far = nearby->partition->clusters - nearby->count;
    int32_t far_in_tree = nearby->forest.cells[tree].count - excluded;
    self->bundle_count = 0;
    add_bundle(self, (ms_bundle){.cell = MASSLESS,
                                 .count = far - far_in_tree,
                                 .low = nearby->base,
                                 .high = nearby->base});
    add_bundle(self, bundle_of(nearby, tree, 0, excluded));
}

/* The half that may gain more takes the bundle's place, and the other goes to the end. */
static void halve(ms_shortlist *self, ms_bundle *bundle) {
    const ms_nearby *nearby = &self->nearby;
    int32_t *excluded = self->excluded + bundle->first_excluded;
    int32_t in_first = 0;
    for (int32_t k = 0; k < bundle->excluded; k++)
        if (ms_mass_cell_side(&nearby->forest, bundle->cell, &nearby->points[excluded[k]]) == 0) {
            int32_t displaced = excluded[in_first];
            excluded[in_first++] = excluded[k];
            excluded[k] = displaced;
        }
    const int32_t *cells = nearby->forest.cells[bundle->cell].halves;
    ms_bundle halves[] = {bundle_of(nearby, cells[0], bundle->first_excluded, in_first),
                          bundle_of(nearby, cells[1], bundle->first_excluded + in_first,
                                    bundle->excluded - in_first)};
    int kept = halves[0].count == 0 || (halves[1].count > 0 && halves[1].high > halves[0].high);
    *bundle = halves[kept];
    add_bundle(self, halves[!kept]);
}

/* Branch and bound, until each bundle either is flat or lies wholly below the top and its ties. */
static void find_top(ms_shortlist *self) {
    const ms_nearby *nearby = &self->nearby;
    self->top = self->offers_new ? nearby->base : -INFINITY;
    for (int32_t k = 0; k < nearby->count; k++)
        self->top = MS_MAX(self->top, nearby->gains[k]);
    for (ms_bundle *at = self->bundles; at < self->bundles + self->bundle_count; at++) {
        while (!is_flat(self, at) && self->top - at->high <= self->tie)
            halve(self, at);
        if (is_flat(self, at))
            self->top = MS_MAX(self->top, middle_of(at));
    }
}

/* So many rivals, x temperatures below the top, add about count·(1 + x)·e^(−x) to the entropy. This
 * is a straight-line fit to the x at which that is the target. */
static double usual_depth(double count, double target) {
    return 1.1 + 1.13 * log(1 + count / target);
}

static double guess_coldness(const ms_shortlist *self, double target) {
    double least_gap = INFINITY;
    for (int32_t k = 0; k < self->nearby.count; k++)
        if (self->top - self->nearby.gains[k] > self->tie)
            least_gap = MS_MIN(least_gap, self->top - self->nearby.gains[k]);
    double coldness = least_gap < INFINITY ? usual_depth(1, target) / least_gap : 0;
    for (const ms_bundle *at = self->bundles; at < self->bundles + self->bundle_count; at++)
        if (self->top - at->high > self->tie)
            coldness = fmax(coldness, usual_depth(at->count, target) / (self->top - at->high));
    return coldness;
}

/* Sets the bundle's ceiling. Two-point Gauss quadrature over a width w is off by at most w⁴/1536
 * of the fourth derivative, which for the entropy's (1 + x)·e^(−x) is under (5 + x)·e^(−x). */
static bool is_too_coarse(const ms_shortlist *self, ms_bundle *bundle, double target) {
    if (is_flat(self, bundle))
        return false;
    double depth = (self->top - bundle->high) * self->coldness;
    double width = (bundle->high - bundle->low) * self->coldness;
    bundle->ceiling = bundle->count * ms_exp_negative(-depth);
    double error = MS_MIN(width * width * width * width / 1536, 1);
    return bundle->ceiling > 0 && bundle->ceiling * error * (5 + depth) > TOLERANCE * target;
}

/* Returns whether any bundle had to be halved. */
static bool refine(ms_shortlist *self, double target) {
    bool halved = false;
    for (ms_bundle *at = self->bundles; at < self->bundles + self->bundle_count; at++)
        while (is_too_coarse(self, at, target)) {
            halve(self, at);
            halved = true;
        }
    return halved;
}

static void add_score(ms_shortlist *self, double gain, double copies) {
    self->scores.values[self->scores.count] = gain;
    self->scores.copies[self->scores.count++] = copies;
}

/* That of the gains of the bundle's own clusters. */
static ms_spread spread_of(const ms_shortlist *self, const ms_bundle *bundle) {
    const ms_nearby *nearby = &self->nearby;
    ms_spread spread = ms_mass_cell_spread(&nearby->forest, bundle->cell, nearby->slope);
    spread.mean += nearby->base;
    double sum = 0;
    for (int32_t k = 0; k < bundle->excluded; k++) {
        const ms_mass_point *point = &nearby->points[self->excluded[bundle->first_excluded + k]];
        double deviation = ms_nearby_far_gain(nearby, point) - spread.mean;
        sum -= deviation;
        spread.squares -= deviation * deviation;
        spread.cubes -= deviation * deviation * deviation;
    }
    double shift = sum / bundle->count;
    return (ms_spread){spread.mean + shift, spread.squares - shift * sum,
                       spread.cubes - shift * (3 * spread.squares - 2 * shift * sum)};
}

static double within(const ms_bundle *bundle, double gain) {
    return MS_MIN(MS_MAX(gain, bundle->low), bundle->high);
}

/* The two points, with their copies, that have the bundle's count and first three moments. */
static void add_quadrature(ms_shortlist *self, const ms_bundle *bundle) {
    const double least_variance = 1e-12; /* in squared widths; less may be rounding */
    ms_spread spread = spread_of(self, bundle);
    double variance = spread.squares / bundle->count, width = bundle->high - bundle->low;
    if (bundle->count == 1 || !(variance > least_variance * width * width)) {
        add_score(self, within(bundle, spread.mean), bundle->count);
        return;
    }
    double centre = spread.cubes / (2 * spread.squares);
    double reach = sqrt(centre * centre + variance);
    double upper = bundle->count * (reach - centre) / (2 * reach);
    add_score(self, within(bundle, spread.mean + centre + reach), upper);
    add_score(self, within(bundle, spread.mean + centre - reach), bundle->count - upper);
}

static int32_t count_listed(const ms_shortlist *self) {
    return self->nearby.count + self->offers_new;
}

/* The near clusters, and then the new one. */
static ms_candidate listed(const ms_shortlist *self, int32_t k) {
    const ms_nearby *nearby = &self->nearby;
    const ms_partition *partition = nearby->partition;
    if (k == nearby->count)
        return (ms_candidate){partition->order[partition->clusters], nearby->base,
                              self->chances[k]};
    return (ms_candidate){nearby->points[k].cluster, nearby->gains[k], self->chances[k]};
}

static ms_softmax solve(ms_shortlist *self, double target) {
    self->scores.count = 0;
    for (int32_t k = 0; k < count_listed(self); k++)
        add_score(self, listed(self, k).gain, 1);
    for (ms_bundle *at = self->bundles; at < self->bundles + self->bundle_count; at++) {
        at->first_score = self->scores.count;
        if (is_flat(self, at))
            add_score(self, middle_of(at), at->count);
        else
            add_quadrature(self, at);
        at->end_score = self->scores.count;
    }
    int32_t top = 0;
    while (self->scores.values[top] < self->top)
        top++;
    ms_softmax softmax =
        ms_softmax_at_entropy(self->scores, target, self->tie, 1 / self->coldness, self->chances);
    self->coldness = 1 / softmax.temperature;
    self->top_chance = self->chances[top] / self->scores.copies[top];
    return softmax;
}

ms_softmax ms_shortlist_weigh(ms_shortlist *self, int32_t node, bool offers_new, double target) {
    ms_nearby_price(&self->nearby, node);
    self->offers_new = offers_new;
    self->tie = MS_TIE_SHARE * self->nearby.magnitude;
    bundle_all(self);
    find_top(self);
    self->coldness = target > 0 ? guess_coldness(self, target) : INFINITY;
    refine(self, target);
    ms_softmax softmax = solve(self, target);
    while (refine(self, target))
        softmax = solve(self, target);
    return softmax;
}

/* How many places there are to look for a bundle's clusters. */
static int32_t count_places(const ms_shortlist *self, const ms_bundle *bundle) {
    return bundle->cell == MASSLESS ? self->nearby.partition->clusters
                                    : bundle->count + bundle->excluded;
}

/* False if the cluster at that place is not the bundle's. Sets no chance. */
static bool find_member(const ms_shortlist *self, const ms_bundle *bundle, int32_t place,
                        ms_candidate *member) {
    const ms_nearby *nearby = &self->nearby;
    int32_t cluster = bundle->cell == MASSLESS
                          ? nearby->partition->order[place]
                          : ms_mass_cell_cluster(&nearby->forest, bundle->cell, place);
    ms_mass_point point = ms_nearby_point(nearby, cluster);
    *member = (ms_candidate){.cluster = cluster, .gain = ms_nearby_far_gain(nearby, &point)};
    return nearby->place[cluster] == 0 && ms_has_mass(&point) == (bundle->cell != MASSLESS);
}

ms_candidate ms_shortlist_best(const ms_shortlist *self) {
    for (int32_t k = 0; k < count_listed(self); k++)
        if (listed(self, k).gain == self->top)
            return listed(self, k);
    const ms_bundle *bundle = self->bundles;
    while (!is_flat(self, bundle) || middle_of(bundle) < self->top)
        bundle++;
    ms_candidate best;
    for (int32_t place = 0; !find_member(self, bundle, place, &best);)
        place++;
    return best;
}

/* No less than the chance of all the bundle's clusters together. */
static double envelope_of(const ms_shortlist *self, const ms_bundle *bundle) {
    return is_flat(self, bundle) ? self->chances[bundle->first_score]
                                 : bundle->ceiling * self->top_chance;
}

/* Draws one of the bundle's clusters evenly, and accepts it by its share of their envelope. */
static bool try_bundle(const ms_shortlist *self, const ms_bundle *bundle, ms_random *random,
                       ms_candidate *drawn) {
    while (!find_member(self, bundle, ms_random_below(random, count_places(self, bundle)), drawn))
        continue;
    double share = is_flat(self, bundle) ? 1 : exp((drawn->gain - bundle->high) * self->coldness);
    drawn->chance = share * envelope_of(self, bundle) / bundle->count;
    return ms_random_unit(random) < share;
}

/* Returns the bundle that the cluster came from, or NULL if it is listed. */
static const ms_bundle *draw(const ms_shortlist *self, ms_random *random, ms_candidate *drawn) {
    const ms_bundle *end = self->bundles + self->bundle_count;
    double total = 0;
    for (int32_t k = 0; k < count_listed(self); k++)
        total += self->chances[k];
    for (const ms_bundle *at = self->bundles; at < end; at++)
        total += envelope_of(self, at);
    for (;;) {
        double left = ms_random_unit(random) * total;
        for (int32_t k = 0; k < count_listed(self); k++) {
            left -= self->chances[k];
            *drawn = listed(self, k);
            if (left < 0)
                return NULL;
        }
        for (const ms_bundle *at = self->bundles; at < end && left >= 0; at++) {
            left -= envelope_of(self, at);
            if (left < 0 && try_bundle(self, at, random, drawn))
                return at;
        }
    }
}

ms_candidate ms_shortlist_draw(const ms_shortlist *self, ms_random *random, ms_candidate *room,
                               ms_move *move) {
    ms_candidate drawn;
    const ms_bundle *source = draw(self, random, &drawn);
    int32_t count = 0;
    for (; count < self->nearby.count; count++)
        room[count] = listed(self, count);
    move->unlisted = 0;
    move->unlisted_chance = 0;
    for (const ms_bundle *at = self->bundles; at < self->bundles + self->bundle_count; at++) {
        double chance = 0;
        for (int32_t k = at->first_score; k < at->end_score; k++)
            chance += self->chances[k];
        bool names_one = at == source || count_places(self, at) == 1;
        if (at == source) {
            room[count++] = drawn;
            chance -= drawn.chance;
        } else if (names_one) {
            find_member(self, at, 0, &room[count]);
            room[count++].chance = chance;
        }
        move->unlisted += at->count - names_one;
        move->unlisted_chance += at->count > names_one ? MS_MAX(chance, 0) : 0;
    }
    if (self->offers_new)
        room[count++] = listed(self, self->nearby.count);
    move->candidates = room;
    move->candidate_count = count;
    return drawn;
}
