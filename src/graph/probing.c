/* Both rules look along an axis from one bucket to the other. No point is nearer to another than
 * it is along an axis, which gives the exact rule. And a point's excess is twice its distance from
 * the middle of the axis times the axis's length, which gives the approximate one. */
#include "graph/probing.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "points/tiles.h"

/* These cover the rounding of a radius, that of the frame, and the products that underflow. */
static const double MARGIN = 1 + 1e-5, FRAME_ERROR = 1e-12, UNDERFLOW = 1e-29;
/* Buckets are far apart if their centres are, by this multiple of the sum of their radii. */
static const double FAR = 1.5;

typedef struct ms_prospect {
    double squared; /* between the centres */
    int32_t bucket;
} prospect;

/* One bucket's search. Its arrays go by member. */
typedef struct searcher {
    const ms_probing *all;
    int32_t bucket, size, first_seat;
    int worker;
    float reach[MS_TILE]; /* the radius, squared for the approximate rule; negative once done */
    float along[MS_TILE];
    int32_t seats[MS_TILE], count; /* of those that are to probe */
    double pairs;
} searcher;

static bool is_exact(const ms_probing *self) {
    return !self->search->recall;
}

static const double *center_of(const ms_probing *self, int32_t bucket) {
    return self->buckets.centers + (size_t)bucket * self->panels.width;
}

static double squared_distance(const ms_probing *self, const double *left, const double *right) {
    double squared = 0;
    ms_squared_distances(left, right, self->panels.width, 1, &squared);
    return squared;
}

static double remoteness(const ms_buckets *buckets, int32_t own, prospect other) {
    double spreads = buckets->spreads[own] + buckets->spreads[other.bucket];
    return other.squared > 0 ? other.squared / spreads : 0;
}

static prospect prospect_of(const ms_probing *self, int32_t own, int32_t other) {
    return (prospect){squared_distance(self, center_of(self, own), center_of(self, other)), other};
}

double ms_remoteness(const ms_probing *self, int32_t left, int32_t right) {
    return remoteness(&self->buckets, left, prospect_of(self, left, right));
}

double ms_excess(const ms_probing *self, int32_t point, int32_t own, int32_t other, double *row) {
    ms_frame_place(&self->search->frame, point, row);
    return squared_distance(self, row, center_of(self, other)) -
           squared_distance(self, row, center_of(self, own));
}

static void meet_bucket(searcher *self, int32_t bucket) {
    const ms_probing *all = self->all;
    ms_meeting meeting = {self->seats, self->count, all->first[bucket], all->first[bucket + 1],
                          false};
    ms_finder_compare(&all->finder, meeting, self->worker);
    self->pairs += self->count * (meeting.end - meeting.first);
    for (int32_t i = 0; i < self->count; i++) {
        float radius = ms_finder_radius(&all->finder, self->seats[i]);
        self->reach[self->seats[i] - self->first_seat] =
            is_exact(all) ? radius : radius * fabsf(radius);
    }
}

/* Lists the members that fall short of `goal` along the axis by at most `rate` times their reach.
 */
static void list_probers(searcher *self, int32_t bucket, double goal, double rate) {
    const struct ms_seat *seat = self->all->finder.seat + self->first_seat;
    int32_t count = 0, earliest = self->all->earliest[bucket];
    for (int32_t i = 0; i < self->size; i++) {
        bool falls_short = goal - self->along[i] > rate * self->reach[i];
        self->seats[count] = self->first_seat + i;
        count += !falls_short & (seat[i].latest >= earliest);
    }
    self->count = count;
}

/* Where the two centres lie along an axis, its Euclidean length, and the most that a step of 1 in
 * the search's metric moves along it. */
typedef struct bearing {
    double from, to, length, stretch;
    double error; /* of a difference between two projections */
} bearing;

/* The axis back is its exact opposite. A Manhattan distance is bounded best along a diagonal. */
static bearing aim(const ms_probing *all, int32_t own, int32_t other, float *axis) {
    const double *from = center_of(all, own), *to = center_of(all, other);
    bool diagonal = is_exact(all) && all->search->manhattan;
    double start = 0, end = 0, squares = 0, centers = 0;
#pragma omp simd reduction(+ : start, end, squares, centers)
    for (size_t k = 0; k < all->panels.width; k++) {
        double step = axis[k] =
            (float)(diagonal ? (to[k] > from[k]) - (to[k] < from[k]) : to[k] - from[k]);
        start += step * from[k];
        end += step * to[k];
        squares += step * step;
        centers += from[k] * from[k] + to[k] * to[k];
    }
    double length = sqrt(squares);
    double lengths = sqrt(2 * centers) + all->buckets.radii[own] + all->buckets.radii[other];
    return (bearing){start, end, length, diagonal ? 1 : length,
                     ms_projection_error(&all->panels) * length * lengths +
                         UNDERFLOW * (double)all->panels.width};
}

static float least_along(const ms_probing *all, int32_t bucket, const float *axis) {
    float along[MS_TILE], least = INFINITY;
    int32_t size = ms_bucket_size(&all->buckets, bucket);
    ms_panels_project(&all->panels, all->first[bucket], all->first[bucket + 1], axis, along);
#pragma omp simd reduction(min : least)
    for (int32_t i = 0; i < size; i++)
        least = MS_MIN(least, along[i]);
    return least;
}

static float *front_of(const ms_probing *all, int32_t bucket, int32_t seen_from) {
    return all->fronts + (size_t)bucket * (size_t)all->buckets.count + (size_t)seen_from;
}

/* From far away, the front of the bucket's ball will do. */
static ms_status find_fronts(void *data, int64_t index, int worker, ms_context *context) {
    const ms_probing *all = data;
    float *axis = all->axes + (size_t)worker * all->panels.width;
    int32_t own = (int32_t)index;
    double radius = all->buckets.radii[own] * MARGIN;
    for (int32_t other = 0; other < all->buckets.count; other++) {
        MS_TRY(ms_check_cancelled(context));
        bearing line = aim(all, other, own, axis);
        bool is_far =
            line.to - line.from > FAR * (radius + all->buckets.radii[other]) * line.length;
        *front_of(all, own, other) =
            is_far ? (float)(line.to - radius * line.length) : least_along(all, own, axis);
    }
    return MS_OK;
}

static float longest_reach(const searcher *self) {
    float longest = -INFINITY;
#pragma omp simd reduction(max : longest)
    for (int32_t i = 0; i < self->size; i++)
        longest = MS_MAX(longest, self->reach[i]);
    return longest;
}

static void probe(searcher *self, int32_t bucket) {
    const ms_probing *all = self->all;
    float *axis = all->axes + (size_t)self->worker * all->panels.width;
    bearing line = aim(all, self->bucket, bucket, axis);
    double goal = (line.from + line.to) / 2 - line.error, rate = all->most_detour / 2;
    if (is_exact(all)) {
        goal = *front_of(all, bucket, self->bucket) - line.error;
        rate = line.stretch * MARGIN;
        double foremost = -*front_of(all, self->bucket, bucket);
        if (goal - foremost > rate * longest_reach(self))
            return;
    }
    ms_panels_project(&all->panels, all->first[self->bucket], all->first[self->bucket + 1], axis,
                      self->along);
    list_probers(self, bucket, goal, rate);
    if (self->count > 0)
        meet_bucket(self, bucket);
}

/* No Manhattan distance is below the Euclidean one, so the balls bound both. */
static bool is_worth_a_look(const searcher *self, prospect other, double reach) {
    const ms_buckets *buckets = &self->all->buckets;
    if (!is_exact(self->all))
        return remoteness(buckets, self->bucket, other) <= self->all->most_remoteness;
    double furthest = buckets->radii[self->bucket] + buckets->radii[other.bucket] + reach;
    return sqrt(other.squared) <= furthest * MARGIN + FRAME_ERROR;
}

static int by_rising_distance(const void *left, const void *right) {
    const prospect *a = left, *b = right;
    return a->squared != b->squared ? (a->squared < b->squared ? -1 : 1) : a->bucket - b->bucket;
}

static ms_status probe_each(searcher *self, prospect *list, size_t count, ms_context *context) {
    qsort(list, count, sizeof *list, by_rising_distance);
    for (size_t i = 0; i < count; i++) {
        MS_TRY(ms_check_cancelled(context));
        probe(self, list[i].bucket);
    }
    return MS_OK;
}

ms_status ms_probe_from(const ms_probing *all, int32_t bucket, int worker, double *met,
                        ms_context *context) {
    searcher self = {all, bucket, ms_bucket_size(&all->buckets, bucket), worker * MS_TILE,
                     .worker = worker};
    for (; self.count < self.size; self.count++) {
        self.seats[self.count] = self.first_seat + self.count;
        ms_finder_seat(&all->finder, self.seats[self.count], all->first[bucket] + self.count);
    }
    meet_bucket(&self, bucket);

    /* The buckets worth a look go to the front of the list, and the others to its back. */
    size_t others = (size_t)all->buckets.count - 1, near = 0, far = others;
    prospect *list = all->prospects + (size_t)worker * others;
    double reach = longest_reach(&self);
    for (int32_t b = 0; reach >= 0 && b < all->buckets.count; b++) {
        prospect other = prospect_of(all, bucket, b);
        if (b != bucket)
            list[is_worth_a_look(&self, other, reach) ? near++ : --far] = other;
    }
    MS_TRY(probe_each(&self, list, near, context));
    bool lacks_neighbors = longest_reach(&self) == INFINITY;
    if (lacks_neighbors)
        MS_TRY(probe_each(&self, list + far, others - far, context));
    for (int32_t i = 0; i < self.size; i++)
        ms_finder_store(&all->finder, self.first_seat + i, worker);
    *met = self.pairs / self.size;
    return MS_OK;
}

/* Each bucket begins a panel. */
static ms_status lay_out(ms_probing *self, ms_pool *pool, ms_context *context) {
    const ms_buckets *buckets = &self->buckets;
    MS_TAKE(pool, self->first, buckets->count + 1);
    MS_TAKE(pool, self->earliest, buckets->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t b = 0; b < buckets->count; b++)
        self->first[b + 1] = self->first[b] + ms_whole_panels(ms_bucket_size(buckets, b));
    int32_t places = self->first[buckets->count], *point = MS_TAKE(pool, point, places);
    if (!point)
        return MS_FAIL_MEMORY(context);
    memset(point, -1, (size_t)places * sizeof *point);
    for (int32_t b = 0; b < buckets->count; b++) {
        self->earliest[b] = INT32_MAX;
        for (int32_t i = 0; i < ms_bucket_size(buckets, b); i++) {
            int32_t member = point[self->first[b] + i] = buckets->member[buckets->start[b] + i];
            self->earliest[b] = MS_MIN(self->earliest[b], member);
        }
    }
    self->panels =
        (ms_panels){&self->search->frame, self->search->manhattan, places, .point = point};
    return ms_panels_fill(&self->panels, pool, context);
}

ms_status ms_probing_init(ms_probing *self, const ms_neighbor_search *search, ms_pool *pool,
                          ms_context *context) {
    *self = (ms_probing){.search = search};
    MS_TRY(ms_buckets_build(&search->frame, pool, &self->buckets, context));
    MS_TRY(lay_out(self, pool, context));
    size_t buckets = (size_t)self->buckets.count;
    int workers = ms_workers(context, self->buckets.count,
                             MS_TILE * ms_seat_bytes(search) + buckets * sizeof(prospect));
    MS_TAKE(pool, self->prospects, (size_t)workers * buckets);
    MS_TAKE(pool, self->axes, (size_t)workers * self->panels.width);
    self->finder = (ms_finder){search, &self->panels, workers * MS_TILE, workers,
                               .first_copies_do = !is_exact(self)};
    MS_TAKE(pool, self->fronts, is_exact(self) ? buckets * buckets : 0);
    MS_TRY(ms_finder_init(&self->finder, pool, context));
    return is_exact(self)
               ? ms_parallel(find_fronts, self, self->buckets.count, workers, NULL, context)
               : MS_OK;
}
