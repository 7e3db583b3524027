/* Single precision, which is twice as fast, gives each squared distance to within a known slack.
 * That rules out nearly every pair, and the few whose order stays in doubt are settled in double
 * precision. */
#include "graph/finder.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"

/* Products are summed this many features at a time, which bounds their rounding error. */
enum { FEATURES_PER_SUM = 1024, TILE_CELLS = MS_TILE * MS_TILE, PADDING = 32 };

/* `low` is half the least that the squared distance can be. */
typedef struct candidate {
    float low;
    int32_t point;
} candidate;

/* Its points are numbered by their places. */
typedef struct ms_finder {
    const ms_neighbor_search *search;
    const int32_t *order;
    int workers;
    int32_t stored; /* how many places are being stored */
    size_t width;
    int32_t capacity;
    float *table;
    float *floors; /* each point's half squared length, less its slack */
    float *slacks;
    float *limits; /* no candidate with a greater `low` can be a neighbour */
    candidate *candidates;
    int32_t *counts;
    float *tiles;       /* two for each worker */
    ms_neighbor *heaps; /* one for each worker */
    float *highs;       /* `capacity` for each worker */
} finder;

static int32_t point_at(const finder *all, int32_t place) {
    return all->order ? all->order[place] : place;
}

static const double *features_at(const finder *all, int32_t place) {
    return ms_points_row(all->search->frame.points, point_at(all, place));
}

static candidate *candidates_of(const finder *all, int32_t point) {
    return all->candidates + (size_t)point * (size_t)all->capacity;
}

/* Keeps exactly the k nearest candidates. */
static void settle(const finder *all, int32_t point, int worker) {
    const ms_frame *frame = &all->search->frame;
    ms_nearest nearest = {all->heaps + (size_t)worker * (size_t)all->capacity, all->search->k};
    candidate *list = candidates_of(all, point);
    ms_nearest_clear(nearest);
    for (int32_t c = 0; c < all->counts[point]; c++)
        ms_nearest_offer(nearest,
                         ms_frame_squared_distance(frame, features_at(all, point),
                                                   features_at(all, list[c].point)),
                         list[c].point);
    for (int32_t c = 0; c < nearest.k; c++) {
        int32_t other = nearest.heap[c].point;
        double low = nearest.heap[c].distance / 2 - all->slacks[point] - all->slacks[other];
        list[c] = (candidate){(float)low, other};
    }
    all->counts[point] = nearest.k;
    /* None to come is nearer than a duplicate, and among all pairs none is numbered before it. */
    double furthest = nearest.heap[0].distance;
    all->limits[point] = furthest > 0 ? nextafterf((float)(furthest / 2), INFINITY) : -INFINITY;
}

/* The k-th smallest value, by a selection without branches on the data. Reorders the values. */
static float select_value(float *values, int32_t count, int32_t k) {
    for (;;) {
        float pivot = values[count / 2];
        int32_t below = 0;
        int32_t equal = 0;
        for (int32_t i = 0; i < count; i++) {
            float value = values[i];
            values[i] = values[below];
            values[below] = value;
            below += value < pivot;
            equal += value == pivot;
        }
        if (k <= below) {
            count = below;
            continue;
        }
        k -= below + equal;
        if (k <= 0)
            return pivot;
        int32_t above = 0;
        for (int32_t i = below; i < count; i++) {
            values[above] = values[i];
            above += values[above] > pivot;
        }
        count = above;
    }
}

/* Drops the candidates that are surely beaten k times, and settles them if more than `most` stay.
 */
static void prune(const finder *all, int32_t point, int32_t most, int worker) {
    candidate *list = candidates_of(all, point);
    float *highs = all->highs + (size_t)worker * ((size_t)all->capacity + PADDING);
    int32_t count = all->counts[point];
    for (int32_t c = 0; c < count; c++)
        highs[c] = list[c].low + 2 * (all->slacks[point] + all->slacks[list[c].point]);
    float limit = select_value(highs, count, all->search->k);
    int32_t kept = 0;
    for (int32_t c = 0; c < count; c++) {
        list[kept] = list[c];
        kept += list[kept].low <= limit;
    }
    all->counts[point] = kept;
    all->limits[point] = MS_MIN(limit, all->limits[point]);
    if (kept > most)
        settle(all, point, worker);
}

static inline void offer(const finder *all, int32_t point, candidate other, int worker) {
    if (other.low > all->limits[point])
        return;
    candidates_of(all, point)[all->counts[point]++] = other;
    if (all->counts[point] == all->capacity)
        prune(all, point, (all->search->k + all->capacity) / 2, worker);
}

/* Lists the columns from `left` that either end may want, and returns how many. */
MS_VECTORIZED static int32_t sift(const finder *all, int32_t row, int32_t left,
                                  const float *products, int32_t count, uint8_t *wanted) {
    const float *floors = all->floors + left;
    const float *limits = all->limits + left;
    float floor = all->floors[row];
    float limit = all->limits[row];
    uint8_t passes[MS_TILE];
#pragma omp simd
    for (int32_t j = 0; j < count; j++)
        passes[j] = (floor + floors[j]) - products[j] <= MS_MAX(limit, limits[j]);
    int32_t found = 0;
    for (const uint8_t *next = passes; (next = memchr(next, 1, (size_t)(passes + count - next)));)
        wanted[found++] = (uint8_t)(next++ - passes);
    return found;
}

static void multiply(const finder *all, ms_tile tile, float *products) {
    for (size_t first = 0; first < all->width; first += FEATURES_PER_SUM) {
        float *part = first ? products + TILE_CELLS : products;
        /* Quicker than letting OpenBLAS clear it. */
        memset(part, 0, (size_t)tile.rows * (size_t)tile.columns * sizeof *part);
        MS_BLAS(cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, tile.rows, tile.columns,
                            (int)MS_MIN(FEATURES_PER_SUM, all->width - first), 1,
                            all->table + (size_t)tile.top * all->width + first, (int)all->width,
                            all->table + (size_t)tile.left * all->width + first, (int)all->width, 1,
                            part, tile.columns));
        if (first)
            MS_BLAS(cblas_saxpy(tile.rows * tile.columns, 1, part, 1, products, 1));
    }
}

void ms_finder_compare(void *data, ms_tile tile, int worker) {
    const finder *all = data;
    float *products = all->tiles + (size_t)worker * 2 * TILE_CELLS;
    multiply(all, tile, products);
    for (int32_t i = tile.top; i < tile.top + tile.rows; i++, products += tile.columns) {
        uint8_t wanted[MS_TILE];
        int32_t count = tile.top == tile.left ? i - tile.top : tile.columns;
        int32_t found = sift(all, i, tile.left, products, count, wanted);
        for (int32_t f = 0; f < found; f++) {
            int32_t j = tile.left + wanted[f];
            float low = (all->floors[i] + all->floors[j]) - products[wanted[f]];
            offer(all, i, (candidate){low, j}, worker);
            offer(all, j, (candidate){low, i}, worker);
        }
    }
}

static ms_status finish_block(void *data, int64_t index, int worker, ms_context *context) {
    (void)context;
    const finder *all = data;
    int32_t k = all->search->k;
    int64_t end = MS_MIN((index + 1) * 2 * MS_TILE, all->stored);
    for (int32_t i = (int32_t)index * 2 * MS_TILE; i < end; i++) {
        prune(all, i, k, worker);
        for (int32_t c = 0; c < k; c++)
            all->search->neighbors[(size_t)point_at(all, i) * (size_t)k + (size_t)c] =
                point_at(all, candidates_of(all, i)[c].point);
    }
    return MS_OK;
}

ms_status ms_finder_store(ms_finder *all, int32_t count, ms_context *context) {
    all->stored = count;
    return ms_parallel(finish_block, all, (count - 1) / (2 * MS_TILE) + 1, all->workers, NULL,
                       context);
}

static void fill_table(const finder *all, double *row) {
    /* A product's error is below roundings · FLT_EPSILON/2 · |x||y|, and |x||y| is below the sum of
     * the half squared lengths. The rest covers the other operations, and underflow. */
    size_t roundings = MS_MIN(all->width, FEATURES_PER_SUM) + all->width / FEATURES_PER_SUM + 24;
    for (int32_t i = 0; i < all->search->frame.points->count; i++) {
        double half = ms_frame_place(&all->search->frame, point_at(all, i), row) / 2;
        float *rounded = all->table + (size_t)i * all->width;
#pragma omp simd
        for (size_t j = 0; j < all->width; j++)
            rounded[j] = (float)(fabs(row[j]) > 1e-30 ? row[j] : 0);
        double slack = (double)roundings * 0.51 * FLT_EPSILON * half + 1e-30;
        all->slacks[i] = (float)slack;
        all->floors[i] = (float)(half - slack);
        all->limits[i] = INFINITY;
    }
}

ms_status ms_finder_create(const ms_neighbor_search *search, const int32_t *order, ms_pool *pool,
                           ms_finder **made, int *workers, ms_context *context) {
    int32_t count = search->frame.points->count;
    MS_TRY(ms_blas_prepare(context));
    finder all = {.search = search,
                  .order = order,
                  .width = ms_points_width(search->frame.points),
                  .capacity = (int32_t)MS_MIN(2 * (int64_t)search->k + 10, count)};
    size_t scratch = 2 * sizeof *all.tiles * TILE_CELLS +
                     (size_t)all.capacity * (sizeof *all.heaps + sizeof *all.highs);
    *workers = all.workers = ms_tile_workers(count, scratch, context);
    MS_TAKE(pool, all.table, (size_t)count * all.width);
    MS_TAKE(pool, all.floors, count);
    MS_TAKE(pool, all.slacks, count);
    MS_TAKE(pool, all.limits, count);
    MS_TAKE(pool, all.counts, count);
    MS_TAKE(pool, all.candidates, (size_t)count * (size_t)all.capacity);
    MS_TAKE(pool, all.tiles, (size_t)all.workers * 2 * TILE_CELLS);
    MS_TAKE(pool, all.heaps, (size_t)all.workers * (size_t)all.capacity);
    MS_TAKE(pool, all.highs, (size_t)all.workers * ((size_t)all.capacity + PADDING));
    double *row = MS_TAKE(pool, row, all.width);
    if (!MS_TAKE(pool, *made, 1) || pool->failed)
        return MS_FAIL_MEMORY(context);
    fill_table(&all, row);
    **made = all;
    return MS_OK;
}
