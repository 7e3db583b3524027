/* Nearest neighbours from the buckets near each point.
 *
 * For an approximation, a sample of the points is first compared with all the others. Its true
 * neighbours then show how far a point must look, and which share of them any limit finds. */
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "graph/probing.h"
#include "points/tiles.h"

/* The sample is cut into blocks, so that threads can share it. */
enum {
    SAMPLE_BLOCKS = 12,
    SAMPLE_BLOCK = 14 * MS_SIFTED_ROWS,
    SAMPLE = SAMPLE_BLOCKS * SAMPLE_BLOCK
};
enum { MOST_TRIALS = 16, BUCKETS_PER_TRIAL = 24 };

/* The recall that is promised. The sample's must be above it by so many standard errors, and is
 * never set below the first of these shares, since a sample may lack the points that miss most. */
static const double RECALL = 0.98, STANDARD_ERRORS = 4;
static const double SHARES[] = {0.987, 0.988, 0.989, 0.99, 0.991, 0.992, 0.994, 0.996};
/* The share that the limit on remoteness lets through. It only saves the other rule some time. */
static const double NOT_REMOTE = 0.998;
/* Among all pairs, each serves both of its points. So they are quicker than this share of them. */
static const double MOST_SHARE = 0.5;

typedef struct plan {
    ms_probing probing;
    int32_t *bucket_of;     /* by point */
    int32_t sample[SAMPLE]; /* places */
    double radii[SAMPLE];
    int32_t trials;
    double met[MOST_TRIALS];
    ms_pool pool;
} plan;

/* One point from each equal stretch of the buckets' members. */
static ms_status draw_sample(plan *self, ms_context *context) {
    const ms_buckets *buckets = &self->probing.buckets;
    int32_t points = buckets->start[buckets->count];
    if (!MS_TAKE(&self->pool, self->bucket_of, points))
        return MS_FAIL_MEMORY(context);
    for (int32_t b = 0; b < buckets->count; b++)
        for (int32_t i = buckets->start[b]; i < buckets->start[b + 1]; i++)
            self->bucket_of[buckets->member[i]] = b;
    ms_random random = ms_random_seeded(0, 1);
    for (int64_t s = 0; s < SAMPLE; s++) {
        int32_t i = (int32_t)(s * points / SAMPLE) + ms_random_below(&random, points / SAMPLE);
        int32_t bucket = self->bucket_of[buckets->member[i]];
        self->sample[s] = self->probing.first[bucket] + i - buckets->start[bucket];
    }
    return MS_OK;
}

static ms_status search_sample(void *data, int64_t block, int worker, ms_context *context) {
    plan *self = data;
    const ms_probing *probing = &self->probing;
    int32_t seats[SAMPLE_BLOCK];
    for (int32_t i = 0; i < SAMPLE_BLOCK; i++) {
        seats[i] = worker * MS_TILE + i;
        ms_finder_seat(&probing->finder, seats[i], self->sample[block * SAMPLE_BLOCK + i]);
    }
    for (int32_t b = 0; b < probing->buckets.count; b++) {
        MS_TRY(ms_check_cancelled(context));
        ms_meeting meeting = {seats, SAMPLE_BLOCK, probing->first[b], probing->first[b + 1], false};
        ms_finder_compare(&probing->finder, meeting, worker);
    }
    for (int32_t i = 0; i < SAMPLE_BLOCK; i++) {
        ms_finder_store(&probing->finder, seats[i], worker);
        self->radii[block * SAMPLE_BLOCK + i] = ms_finder_radius(&probing->finder, seats[i]);
    }
    return MS_OK;
}

/* Reorders the values. */
static double quantile(double *values, size_t count, double share) {
    return ms_value_of_rank(values, count, (size_t)(share * (double)count));
}

/* A point's neighbours are often missed together, so the error comes from the points' own shares.
 */
static double share_within(const double *detours, size_t k, double limit, double *error) {
    double mean = 0, square = 0;
    for (size_t s = 0; s < SAMPLE; s++) {
        size_t found = 0;
        for (size_t n = s * k; n < (s + 1) * k; n++)
            found += detours[n] <= limit;
        double share = (double)found / (double)k;
        mean += share;
        square += share * share;
    }
    mean /= SAMPLE;
    *error = sqrt(fmax(square / SAMPLE - mean * mean, 0) / SAMPLE);
    return mean;
}

/* The least limits within which enough of the sample's neighbours lie, and their share. The search
 * finds more than that, since it goes by radii that are still shrinking. */
static ms_status set_limits(plan *self, double *recall, ms_context *context) {
    ms_probing *probing = &self->probing;
    size_t k = (size_t)probing->search->k, count = SAMPLE * k;
    double *remoteness = MS_TAKE(&self->pool, remoteness, count);
    double *detours = MS_TAKE(&self->pool, detours, count);
    double *ranked = MS_TAKE(&self->pool, ranked, count);
    double *row = MS_TAKE(&self->pool, row, probing->panels.width);
    if (self->pool.failed)
        return MS_FAIL_MEMORY(context);
    for (size_t n = 0; n < count; n++) {
        int32_t point = probing->panels.point[self->sample[n / k]], own = self->bucket_of[point];
        int32_t other = self->bucket_of[probing->search->neighbors[(size_t)point * k + n % k]];
        double radius = self->radii[n / k]; /* not positive among copies, which share a bucket */
        ranked[n] = remoteness[n] = ms_remoteness(probing, own, other);
        detours[n] = radius > 0 ? ms_excess(probing, point, own, other, row) / radius / radius : 0;
    }
    probing->most_remoteness = quantile(ranked, count, NOT_REMOTE);
    for (size_t n = 0; n < count; n++)
        detours[n] = remoteness[n] > probing->most_remoteness ? INFINITY : MS_MAX(detours[n], 0);
    memcpy(ranked, detours, count * sizeof *ranked);
    for (size_t i = 0; i < MS_COUNT(SHARES); i++) {
        double error = 0;
        probing->most_detour = quantile(ranked, count, SHARES[i]);
        *recall = share_within(detours, k, probing->most_detour, &error);
        if (*recall - STANDARD_ERRORS * error >= RECALL)
            break;
    }
    return MS_OK;
}

/* The bucket of one of some evenly spaced members. */
static ms_status try_bucket(void *data, int64_t trial, int worker, ms_context *context) {
    plan *self = data;
    const ms_buckets *buckets = &self->probing.buckets;
    int64_t member = (2 * trial + 1) * buckets->start[buckets->count] / self->trials / 2;
    return ms_probe_from(&self->probing, self->bucket_of[buckets->member[member]], worker,
                         &self->met[trial], context);
}

static ms_status search_bucket(void *probing, int64_t bucket, int worker, ms_context *context) {
    double met = 0;
    return ms_probe_from(probing, (int32_t)bucket, worker, &met, context);
}

static ms_status search_buckets(plan *self, const ms_neighbor_search *search, ms_context *context) {
    ms_probing *probing = &self->probing;
    double recall = 0;
    MS_TRY(ms_report(context, MS_NEIGHBORS_STAGE, 0));
    MS_TRY(ms_probing_init(probing, search, &self->pool, context));
    int workers = probing->finder.workers;
    MS_TRY(draw_sample(self, context));
    if (search->recall) {
        MS_TRY(ms_parallel(search_sample, self, SAMPLE_BLOCKS, workers, NULL, context));
        MS_TRY(set_limits(self, &recall, context));
    }
    self->trials = MS_MIN(MOST_TRIALS, probing->buckets.count / BUCKETS_PER_TRIAL + 1);
    MS_TRY(ms_parallel(try_bucket, self, self->trials, workers, NULL, context));
    double met = ms_sum(self->met, (size_t)self->trials) / self->trials;
    if (met > MOST_SHARE * search->frame.points->count)
        return MS_DONE;
    if (search->recall)
        *search->recall = recall;
    return ms_parallel(search_bucket, probing, probing->buckets.count, workers, MS_NEIGHBORS_STAGE,
                       context);
}

ms_status ms_neighbors_by_buckets(const ms_neighbor_search *search, ms_context *context) {
    if (search->frame.points->count < SAMPLE)
        return MS_DONE;
    plan self = {0};
    ms_status status = search_buckets(&self, search, context);
    ms_pool_release(&self.pool);
    return status;
}
