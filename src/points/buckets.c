/* k-means within k-means: each bucket that is too large is split again, until none is. */
#include "points/buckets.h"

#include <cblas.h>
#include <math.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/random.h"
#include "points/tiles.h"

enum {
    MOST_PARTS = 64,
    WANTED_SIZE = MS_TILE * 3 / 4, /* so that few parts overflow a tile */
    TRAINING_PER_PART = 40,
    ITERATIONS = 4
};

typedef struct range {
    int32_t begin, end;
} range;

typedef struct splitting {
    const ms_frame *frame;
    ms_buckets *buckets;
    size_t width;
    int32_t *member, *spare; /* by place */
    uint8_t *part;           /* likewise */
    bool *begins;            /* likewise: a bucket begins here */
    range *ranges;           /* of the buckets to split in this round */
    double *scratch;         /* for each worker */
} splitting;

typedef struct means {
    int32_t count;
    int32_t sizes[MOST_PARTS];
    double *centers, *sums; /* count × width each */
    double *rows, *products;
} means;

static size_t scratch_values(size_t width) {
    return (2 * MOST_PARTS + MS_TILE) * width + (size_t)MS_TILE * MOST_PARTS;
}

/* Gives each of the places its nearest centre, and sums the parts. */
static ms_status assign(const splitting *all, range places, means *found, ms_context *context) {
    size_t width = all->width, count = (size_t)found->count;
    double halves[MOST_PARTS] = {0};
    for (size_t c = 0; c < count; c++)
        halves[c] = ms_dot(found->centers + c * width, found->centers + c * width, width) / 2;
    memset(found->sizes, 0, sizeof found->sizes);
    memset(found->sums, 0, count * width * sizeof *found->sums);
    for (int32_t top = places.begin; top < places.end; top += MS_TILE) {
        MS_TRY(ms_check_cancelled(context));
        size_t rows = (size_t)MS_MIN(MS_TILE, places.end - top);
        ms_frame_place_each(all->frame, all->member + top, rows, found->rows);
        MS_BLAS(cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)rows, (int)count,
                            (int)width, 1, found->rows, (int)width, found->centers, (int)width, 0,
                            found->products, (int)count));
        for (size_t i = 0; i < rows; i++) {
            const double *products = found->products + i * count;
            size_t best = 0;
            double most = products[0] - halves[0];
            for (size_t c = 1; c < count; c++) {
                best = products[c] - halves[c] > most ? c : best;
                most = MS_MAX(most, products[c] - halves[c]);
            }
            all->part[(size_t)top + i] = (uint8_t)best;
            found->sizes[best]++;
            ms_add_scaled(found->sums + best * width, 1, found->rows + i * width, width);
        }
    }
    return MS_OK;
}

/* Among many features, a centre that begins at a point often keeps little else. It is moved beside
 * that of the largest part, towards one of its members, so that the two share that part. */
static void revive(const splitting *all, range places, means *found, int32_t idle) {
    const double nudge = 1e-3;
    int32_t largest = 0, place = places.begin + idle;
    for (int32_t c = 1; c < found->count; c++)
        largest = found->sizes[c] > found->sizes[largest] ? c : largest;
    while (place < places.end && all->part[place] != largest)
        place++;
    if (place == places.end)
        return;
    double *center = found->centers + (size_t)idle * all->width;
    const double *host = found->centers + (size_t)largest * all->width;
    ms_frame_place(all->frame, all->member[place], center);
    for (size_t k = 0; k < all->width; k++)
        center[k] = host[k] + nudge * (center[k] - host[k]);
    found->sizes[largest] /= 2;
}

/* The members are in random order, so the first of them are a sample. */
static ms_status train(const splitting *all, range places, means *found, ms_context *context) {
    size_t width = all->width;
    places.end = MS_MIN(places.end, places.begin + TRAINING_PER_PART * found->count);
    ms_frame_place_each(all->frame, all->member + places.begin, (size_t)found->count,
                        found->centers);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        MS_TRY(assign(all, places, found, context));
        for (size_t c = 0; c < (size_t)found->count; c++)
            for (size_t v = c * width; found->sizes[c] > 0 && v < (c + 1) * width; v++)
                found->centers[v] = found->sums[v] / found->sizes[c];
        for (int32_t c = 0; iteration + 1 < ITERATIONS && c < found->count; c++)
            if (found->sizes[c] < TRAINING_PER_PART / 2)
                revive(all, places, found, c);
    }
    return MS_OK;
}

static ms_status split_range(void *data, int64_t index, int worker, ms_context *context) {
    const splitting *all = data;
    range places = all->ranges[index];
    int32_t size = places.end - places.begin, next[MOST_PARTS] = {0};
    means found = {.count = MS_MIN(MOST_PARTS, size / WANTED_SIZE + 1),
                   .centers = all->scratch + (size_t)worker * scratch_values(all->width)};
    found.sums = found.centers + MOST_PARTS * all->width;
    found.rows = found.sums + MOST_PARTS * all->width;
    found.products = found.rows + MS_TILE * all->width;
    MS_TRY(train(all, places, &found, context));
    MS_TRY(assign(all, places, &found, context));
    if (found.sizes[all->part[places.begin]] == size) { /* copies of one point, or nearly */
        all->begins[places.begin + size / 2] = true;
        return MS_OK;
    }
    for (int32_t c = 0, at = places.begin; c < found.count; at += found.sizes[c++]) {
        next[c] = at;
        if (found.sizes[c] > 0)
            all->begins[at] = true;
    }
    for (int32_t i = places.begin; i < places.end; i++)
        all->spare[next[all->part[i]]++] = all->member[i];
    memcpy(all->member + places.begin, all->spare + places.begin,
           (size_t)size * sizeof *all->member);
    return MS_OK;
}

/* Lists the buckets of over `least` points, and returns how many. */
static int32_t list_ranges(const splitting *all, int32_t least, range *ranges) {
    int32_t points = all->frame->points->count, count = 0;
    for (int32_t begin = 0, end = 1; end <= points; end++)
        if (end == points || all->begins[end]) {
            if (end - begin > least)
                ranges[count++] = (range){begin, end};
            begin = end;
        }
    return count;
}

static ms_status measure_bucket(void *data, int64_t bucket, int worker, ms_context *context) {
    (void)context;
    const splitting *all = data;
    const ms_buckets *buckets = all->buckets;
    size_t width = all->width, size = (size_t)ms_bucket_size(buckets, (int32_t)bucket);
    double *center = buckets->centers + (size_t)bucket * width, squares[MS_TILE];
    double *rows = all->scratch + (size_t)worker * scratch_values(width);
    ms_frame_place_each(all->frame, all->member + buckets->start[bucket], size, rows);
    for (size_t i = 0; i < size; i++)
        ms_add_scaled(center, 1 / (double)size, rows + i * width, width);
    ms_squared_distances(center, rows, width, (int32_t)size, squares);
    buckets->spreads[bucket] = ms_sum(squares, size) / (double)size;
    buckets->radii[bucket] = sqrt(ms_largest_magnitude(squares, size));
    return MS_OK;
}

static ms_status describe(splitting *all, int workers, ms_pool *pool, ms_context *context) {
    ms_buckets *buckets = all->buckets;
    buckets->count = list_ranges(all, 0, all->ranges);
    MS_TAKE(pool, buckets->start, buckets->count + 1);
    MS_TAKE(pool, buckets->centers, (size_t)buckets->count * all->width);
    MS_TAKE(pool, buckets->spreads, buckets->count);
    MS_TAKE(pool, buckets->radii, buckets->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t b = 0; b < buckets->count; b++)
        buckets->start[b + 1] = all->ranges[b].end;
    return ms_parallel(measure_bucket, all, buckets->count, workers, NULL, context);
}

ms_status ms_buckets_build(const ms_frame *frame, ms_pool *pool, ms_buckets *buckets,
                           ms_context *context) {
    int32_t points = frame->points->count;
    MS_TRY(ms_blas_prepare(context));
    splitting all = {.frame = frame, .buckets = buckets, .width = ms_points_width(frame->points)};
    int workers = ms_workers(context, MOST_PARTS, scratch_values(all.width) * sizeof(double));
    ms_pool own = {0};
    buckets->member = MS_TAKE(pool, all.member, points);
    MS_TAKE(&own, all.spare, points);
    MS_TAKE(&own, all.part, points);
    MS_TAKE(&own, all.begins, points);
    MS_TAKE(&own, all.ranges, points);
    MS_TAKE(&own, all.scratch, (size_t)workers * scratch_values(all.width));
    ms_status status = pool->failed || own.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    if (status == MS_OK) {
        ms_random random = ms_random_seeded(0, 0);
        for (int32_t i = 0; i < points; i++)
            all.member[i] = i;
        ms_random_shuffle(&random, all.member, points);
    }
    for (int32_t count; status == MS_OK && (count = list_ranges(&all, MS_TILE, all.ranges)) > 0;)
        status = ms_parallel(split_range, &all, count, workers, NULL, context);
    if (status == MS_OK)
        status = describe(&all, workers, pool, context);
    ms_pool_release(&own);
    return status;
}
