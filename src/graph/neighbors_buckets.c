/* Most of the nearest neighbours, from the pairs of buckets that overlap most.
 *
 * A sample of the points is compared with all the others. Its true neighbours then show how far
 * apart two buckets can be and still hold some, and so which share of the neighbours any limit on
 * that finds. */
#include <math.h>
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "graph/finder.h"
#include "points/buckets.h"

/* The sample is cut into blocks, so that threads can share it. */
enum { SAMPLE_BLOCKS = 8, SAMPLE_BLOCK = 128, SAMPLE = SAMPLE_BLOCKS * SAMPLE_BLOCK };

/* On the sample: above the 0.98 that is promised, by more than its error. */
static const double SAMPLE_RECALL = 0.987;
/* Past this share of all pairs, the exact search is hardly slower. */
static const double MOST_SHARE = 0.6;

/* Two blocks to compare. Those of one round share no block. */
typedef struct meeting {
    int32_t first, second, round;
    float remoteness;
} meeting;

typedef struct plan {
    const ms_neighbor_search *search;
    size_t width;
    ms_buckets buckets;
    int32_t *bucket_of; /* by point */
    int32_t *order;     /* the sample, and then the rest of each bucket */
    int32_t blocks;     /* the sample's, and then one for each bucket */
    int32_t *start;     /* of each block in `order` */
    ms_finder *finder;
    int workers;
    meeting *meetings;
    size_t count, capacity;
    const meeting *round; /* being held */
    ms_pool pool;
} plan;

static int32_t block_size(const plan *self, int32_t block) {
    return self->start[block + 1] - self->start[block];
}

static ms_status lay_out(plan *self, ms_context *context) {
    const ms_buckets *buckets = &self->buckets;
    int32_t points = self->search->frame.points->count, drawn = 0, rest = SAMPLE;
    self->blocks = SAMPLE_BLOCKS + buckets->count;
    MS_TAKE(&self->pool, self->bucket_of, points);
    MS_TAKE(&self->pool, self->order, points);
    MS_TAKE(&self->pool, self->start, self->blocks + 1);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t block = 0; block <= SAMPLE_BLOCKS; block++)
        self->start[block] = block * SAMPLE_BLOCK;
    ms_random random = ms_random_seeded(0, 1);
    for (int32_t b = 0; b < buckets->count; b++) {
        for (int32_t i = buckets->start[b]; i < buckets->start[b + 1]; i++) {
            bool is_drawn = ms_random_below(&random, points - i) < SAMPLE - drawn;
            self->order[is_drawn ? drawn++ : rest++] = buckets->member[i];
            self->bucket_of[buckets->member[i]] = b;
        }
        self->start[SAMPLE_BLOCKS + b + 1] = rest;
    }
    return MS_OK;
}

static ms_status add_meeting(plan *self, meeting pair, ms_context *context) {
    if (!block_size(self, pair.first) || !block_size(self, pair.second))
        return MS_OK;
    if (!MS_RESERVE(self->meetings, self->capacity, self->count + 1))
        return MS_FAIL_MEMORY(context);
    self->meetings[self->count++] = pair;
    return MS_OK;
}

static int by_round_and_remoteness(const void *left, const void *right) {
    const meeting *a = left, *b = right;
    if (a->round != b->round)
        return a->round - b->round;
    if (a->remoteness != b->remoteness)
        return a->remoteness < b->remoteness ? -1 : 1;
    return a->second != b->second ? a->second - b->second : a->first - b->first;
}

static ms_status hold_meeting(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const plan *self = data;
    meeting pair = self->round[index];
    ms_tile tile = {self->start[pair.first], block_size(self, pair.first), self->start[pair.second],
                    block_size(self, pair.second)};
    ms_finder_compare(self->finder, tile, worker);
    return MS_OK;
}

/* Holds the meetings listed, and clears the list. The closest come first, as their neighbours rule
 * out most of the later candidates. */
static ms_status hold_meetings(plan *self, const char *stage, ms_context *context) {
    int32_t *free_from = MS_TAKE(&self->pool, free_from, self->blocks);
    if (!free_from || !self->meetings)
        return MS_FAIL_MEMORY(context);
    qsort(self->meetings, self->count, sizeof *self->meetings, by_round_and_remoteness);
    for (meeting *pair = self->meetings; pair < self->meetings + self->count; pair++) {
        pair->round = MS_MAX(free_from[pair->first], free_from[pair->second]);
        free_from[pair->first] = free_from[pair->second] = pair->round + 1;
    }
    qsort(self->meetings, self->count, sizeof *self->meetings, by_round_and_remoteness);
    for (size_t begin = 0, end = 0; begin < self->count; begin = end) {
        MS_TRY(ms_report(context, stage, (double)begin / (double)self->count));
        self->round = self->meetings + begin;
        while (end < self->count && self->meetings[end].round == self->round->round)
            end++;
        MS_TRY(
            ms_parallel(hold_meeting, self, (int64_t)(end - begin), self->workers, NULL, context));
    }
    self->count = 0;
    return MS_OK;
}

/* The squared distance between the centres of two buckets, in units of their spreads. */
static float remoteness(const plan *self, int32_t left, int32_t right) {
    const ms_buckets *buckets = &self->buckets;
    double squared = 0;
    ms_squared_distances(buckets->centers + (size_t)left * self->width,
                         buckets->centers + (size_t)right * self->width, self->width, 1, &squared);
    return squared > 0
               ? (float)fmin(squared / (buckets->spreads[left] + buckets->spreads[right]), 1e30)
               : 0;
}

/* The least remoteness within which enough of the sample's neighbours lie, and their share. */
static ms_status find_limit(plan *self, float *limit, double *recall, ms_context *context) {
    for (int32_t first = 0; first < SAMPLE_BLOCKS; first++)
        for (int32_t second = first; second < self->blocks; second++)
            MS_TRY(add_meeting(self, (meeting){.first = first, .second = second}, context));
    MS_TRY(hold_meetings(self, "sampling neighbours", context));
    MS_TRY(ms_finder_store(self->finder, SAMPLE, context));
    size_t k = (size_t)self->search->k, count = SAMPLE * k, found = 0;
    double *needed = MS_TAKE(&self->pool, needed, count);
    if (!needed)
        return MS_FAIL_MEMORY(context);
    for (size_t n = 0; n < count; n++) {
        int32_t point = self->order[n / k];
        int32_t neighbor = self->search->neighbors[(size_t)point * k + n % k];
        needed[n] = remoteness(self, self->bucket_of[point], self->bucket_of[neighbor]);
    }
    ms_sort_values(needed, count);
    *limit = (float)needed[(size_t)(SAMPLE_RECALL * (double)count)];
    while (found < count && needed[found] <= *limit)
        found++;
    *recall = (double)found / (double)count;
    return MS_OK;
}

/* MS_DONE if they would be too many to be worth it. */
static ms_status list_meetings(plan *self, float limit, ms_context *context) {
    double points = self->search->frame.points->count, pairs = 0;
    for (int32_t a = 0; a < self->buckets.count; a++) {
        MS_TRY(ms_check_cancelled(context));
        for (int32_t b = a; b < self->buckets.count; b++) {
            meeting pair = {SAMPLE_BLOCKS + a, SAMPLE_BLOCKS + b, 0, remoteness(self, a, b)};
            if (pair.remoteness > limit)
                continue;
            pairs += block_size(self, pair.first) * block_size(self, pair.second);
            MS_TRY(add_meeting(self, pair, context));
        }
        if (pairs > MOST_SHARE * points * points / 2)
            return MS_DONE;
    }
    return MS_OK;
}

static ms_status search_buckets(plan *self, ms_context *context) {
    const ms_neighbor_search *search = self->search;
    float limit = 0;
    double expected = 0;
    MS_TRY(ms_buckets_build(&search->frame, &self->pool, &self->buckets, context));
    MS_TRY(lay_out(self, context));
    MS_TRY(
        ms_finder_create(search, self->order, &self->pool, &self->finder, &self->workers, context));
    MS_TRY(find_limit(self, &limit, &expected, context));
    MS_TRY(list_meetings(self, limit, context));
    MS_TRY(hold_meetings(self, MS_NEIGHBORS_STAGE, context));
    *search->recall = expected;
    return ms_finder_store(self->finder, search->frame.points->count, context);
}

ms_status ms_neighbors_by_buckets(const ms_neighbor_search *search, ms_context *context) {
    /* Every point meets the sample, which alone must give it enough neighbours. */
    if (search->k > SAMPLE || search->frame.points->count < 2 * SAMPLE)
        return MS_DONE;
    plan self = {.search = search, .width = ms_points_width(search->frame.points)};
    ms_status status = search_buckets(&self, context);
    free(self.meetings);
    ms_pool_release(&self.pool);
    return status;
}
