/* Single precision gives each separation to within a known slack. That rules out nearly every pair,
 * and the few whose order stays in doubt are settled in double precision. */
#include "graph/finder.h"

#include "base/context.h"
#include "base/numeric.h"

enum { RANKS_AT_ONCE = 16 };

typedef struct ms_shortlisted {
    float low;
    int32_t point;
} candidate;

static candidate *candidates_of(const ms_finder *self, int32_t seat) {
    return self->candidates + (size_t)seat * (size_t)self->capacity;
}

/* The k least of the most that half a candidate's separation can be, rising from index 1. */
static float *highs_of(const ms_finder *self, int32_t seat) {
    return self->highs + (size_t)seat * (self->ranks + 1);
}

/* Keeps exactly the k nearest candidates. */
static void settle(const ms_finder *self, int32_t seat, int worker) {
    struct ms_seat *own = &self->seat[seat];
    ms_nearest nearest = {self->heaps + (size_t)worker * (size_t)self->capacity, self->search->k};
    candidate *list = candidates_of(self, seat);
    int32_t point = self->panels->point[own->place];
    ms_nearest_clear(nearest);
    for (int32_t c = 0; c < own->count; c++)
        ms_nearest_offer(nearest, ms_panels_separation(self->panels, point, list[c].point),
                         list[c].point);
    for (int32_t c = 0; c < nearest.k; c++)
        list[c] = (candidate){nextafterf((float)(nearest.heap[c].distance / 2), -INFINITY),
                              nearest.heap[c].point};
    own->count = nearest.k;
    ms_neighbor furthest = nearest.heap[0];
    self->limits[seat] = nextafterf((float)(furthest.distance / 2), INFINITY);
    if (furthest.distance == 0) { /* none to come is nearer than a copy */
        own->latest = self->first_copies_do ? -1 : furthest.point;
        self->limits[seat] = self->first_copies_do ? -INFINITY : 0;
    }
}

/* Drops the candidates that are surely beaten k times, and settles them if over `most` stay. */
static void prune(const ms_finder *self, int32_t seat, int32_t most, int worker) {
    struct ms_seat *own = &self->seat[seat];
    if (own->count <= most)
        return;
    candidate *list = candidates_of(self, seat);
    float limit = self->limits[seat];
    int32_t kept = 0;
    for (int32_t c = 0; c < own->count; c++) {
        candidate next = list[c];
        list[kept] = next;
        kept += next.low <= limit;
    }
    own->count = kept;
    if (kept > most)
        settle(self, seat, worker);
}

/* Each rank takes the middle one of its own value, the one below and the new one: no branches. */
MS_INLINE void insert_high(float *highs, size_t ranks, float high) {
    for (float *block = highs + ranks; block > highs && block[0] > high;) {
        block -= RANKS_AT_ONCE;
        float raised[RANKS_AT_ONCE];
#pragma omp simd
        for (int j = 0; j < RANKS_AT_ONCE; j++)
            raised[j] = MS_MAX(block[j], high);
#pragma omp simd
        for (int j = 0; j < RANKS_AT_ONCE; j++)
            block[j + 1] = MS_MIN(block[j + 1], raised[j]);
    }
}

MS_INLINE void offer(const ms_finder *self, int32_t seat, int32_t place, float low, int worker) {
    struct ms_seat *own = &self->seat[seat];
    int32_t point = self->panels->point[place], k = self->search->k;
    if (low > self->limits[seat] || point > own->latest || place == own->place)
        return;
    const float *slacks = self->panels->slacks;
    float *highs = highs_of(self, seat);
    insert_high(highs, self->ranks, low + 2 * (slacks[own->place] + slacks[place]));
    self->limits[seat] = MS_MIN(self->limits[seat], highs[k]);
    candidates_of(self, seat)[own->count++] = (candidate){low, point};
    if (own->count == self->capacity)
        prune(self, seat, (k + self->capacity) / 2, worker);
}

/* `some` has up to MS_SIFTED_ROWS seats, and one panel. */
MS_INLINE void meet_panel(const ms_finder *self, ms_meeting some, ms_sieve *sieve, int worker) {
    for (int32_t i = 0; i < MS_SIFTED_ROWS; i++) {
        int32_t seat = some.seats[MS_MIN(i, some.count - 1)];
        sieve->rows[i] = self->rows + (size_t)seat * sieve->width;
        sieve->row_floors[i] = i < some.count ? self->panels->floors[self->seat[seat].place] : NAN;
        sieve->row_limits[i] = self->limits[seat];
    }
    self->sift(sieve);
    for (int32_t i = 0; i < MS_SIFTED_ROWS; i++)
        for (uint32_t passed = sieve->passed[i]; passed; passed &= passed - 1) {
            int32_t j = __builtin_ctz(passed);
            offer(self, some.seats[i], some.first + j, sieve->lows[i][j], worker);
            if (some.mutual)
                offer(self, some.first + j, some.seats[i], sieve->lows[i][j], worker);
        }
}

MS_VECTORIZED static void hold_meeting(const ms_finder *self, ms_meeting all, int worker) {
    const ms_panels *panels = self->panels;
    float unwanted[MS_PANEL];
    for (int j = 0; j < MS_PANEL; j++)
        unwanted[j] = -INFINITY;
    ms_sieve sieve = {.manhattan = panels->manhattan, .width = panels->width};
    for (int32_t first = all.first; first < all.end; first += MS_PANEL) {
        sieve.panel = ms_panels_at(panels, first);
        sieve.floors = panels->floors + first;
        sieve.limits = all.mutual ? self->limits + first : unwanted;
        for (int32_t top = 0; top < all.count; top += MS_SIFTED_ROWS)
            meet_panel(self,
                       (ms_meeting){all.seats + top, MS_MIN(MS_SIFTED_ROWS, all.count - top), first,
                                    first + MS_PANEL, all.mutual},
                       &sieve, worker);
    }
}

void ms_finder_compare(const ms_finder *self, ms_meeting meeting, int worker) {
    hold_meeting(self, meeting, worker);
}

void ms_finder_store(const ms_finder *self, int32_t seat, int worker) {
    int32_t k = self->search->k;
    size_t point = (size_t)self->panels->point[self->seat[seat].place];
    prune(self, seat, k, worker);
    for (int32_t c = 0; c < k; c++)
        self->search->neighbors[point * (size_t)k + (size_t)c] = candidates_of(self, seat)[c].point;
}

void ms_finder_seat(const ms_finder *self, int32_t seat, int32_t place) {
    size_t width = self->panels->width;
    const float *features = ms_panels_at(self->panels, place);
    for (size_t k = 0; k < width; k++)
        self->rows[(size_t)seat * width + k] = features[k * MS_PANEL];
    self->seat[seat] = (struct ms_seat){place, 0, INT32_MAX};
    self->limits[seat] = INFINITY;
    float *highs = highs_of(self, seat);
    for (size_t rank = 0; rank <= self->ranks; rank++)
        highs[rank] = rank ? INFINITY : -INFINITY;
}

static int32_t count_candidates(const ms_neighbor_search *search) {
    return (int32_t)MS_MIN(2 * (int64_t)search->k + 10, search->frame.points->count);
}

size_t ms_seat_bytes(const ms_neighbor_search *search) {
    return (ms_points_width(search->frame.points) + (size_t)search->k + RANKS_AT_ONCE) *
               sizeof(float) +
           (size_t)count_candidates(search) * sizeof(candidate) + sizeof(struct ms_seat);
}

ms_status ms_finder_init(ms_finder *self, ms_pool *pool, ms_context *context) {
    size_t seats = (size_t)self->seats;
    self->sift = ms_sifter_at(0);
    self->capacity = count_candidates(self->search);
    self->ranks = ((size_t)self->search->k + RANKS_AT_ONCE - 1) / RANKS_AT_ONCE * RANKS_AT_ONCE;
    MS_TAKE(pool, self->seat, seats);
    MS_TAKE(pool, self->rows, seats * self->panels->width);
    MS_TAKE(pool, self->limits, seats);
    MS_TAKE(pool, self->highs, seats * (self->ranks + 1));
    MS_TAKE(pool, self->candidates, seats * (size_t)self->capacity);
    MS_TAKE(pool, self->heaps, (size_t)self->workers * (size_t)self->capacity);
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}
