#include "points/distances.h"

#include <math.h>
#include <string.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "points/vectors.h"

/* A tile's rows lie a little more than a power of two apart, so they do not share cache sets. */
enum { STRIDE = MS_TILE + 8, TILE_CELLS = MS_TILE * STRIDE, PANEL = 16 };

typedef struct visit {
    const ms_distance_job *job;
    ms_frame frame;
    size_t width;
    double *table;   /* the members in the frame; for Manhattan, in transposed panels */
    double *squares; /* their squared lengths */
    double *tiles;   /* one for each worker */
} visit;

/* Turns products into distances, and returns whether any was too small to trust: those are -1. */
MS_VECTORIZED static bool products_to_distances(double *row, double square, const double *squares,
                                                int32_t count) {
    double doubtful = 0;
#pragma omp simd reduction(+ : doubtful)
    for (int32_t j = 0; j < count; j++) {
        double both = square + squares[j];
        double squared = both - 2 * row[j];
        double root = sqrt(squared);
        row[j] = squared < MS_CANCELLATION * both ? -1 : root;
        doubtful += squared < MS_CANCELLATION * both ? 1 : 0;
    }
    return doubtful > 0;
}

static void euclidean_tile(void *data, ms_tile tile, int worker) {
    const visit *all = data;
    const ms_distance_job *job = all->job;
    double *row = all->tiles + (size_t)worker * TILE_CELLS;
    ms_tile_products(all->table, all->width, tile, row, STRIDE);
    for (int32_t i = tile.top; i < tile.top + tile.rows; i++, row += STRIDE) {
        if (products_to_distances(row, all->squares[i], all->squares + tile.left, tile.columns))
            for (int32_t j = 0; j < tile.columns; j++)
                if (row[j] < 0)
                    row[j] = sqrt(ms_frame_squared_distance(
                        &all->frame, ms_points_row(job->points, job->members[i]),
                        ms_points_row(job->points, job->members[tile.left + j])));
        job->sink(job->data, tile, i, row);
    }
}

/* Adds the distances from two neighbouring points of one panel to all those of another. */
MS_VECTORIZED static void add_manhattan(const double *pair, const double *panel, size_t width,
                                        double *distances) {
    double upper[PANEL];
    double lower[PANEL];
    memcpy(upper, distances, sizeof upper);
    memcpy(lower, distances + STRIDE, sizeof lower);
    for (size_t k = 0; k < width * PANEL; k += PANEL) {
#pragma GCC unroll 16
        for (size_t j = 0; j < PANEL; j++)
            upper[j] += fabs(pair[k] - panel[k + j]);
#pragma GCC unroll 16
        for (size_t j = 0; j < PANEL; j++)
            lower[j] += fabs(pair[k + 1] - panel[k + j]);
    }
    memcpy(distances, upper, sizeof upper);
    memcpy(distances + STRIDE, lower, sizeof lower);
}

static double *in_panel(const visit *all, int32_t point, size_t feature) {
    size_t lane = (size_t)point % PANEL;
    return all->table + ((size_t)point - lane) * all->width + feature * PANEL + lane;
}

static void manhattan_tile(void *data, ms_tile tile, int worker) {
    enum { CACHED_FEATURES = 96 };
    const visit *all = data;
    double *distances = all->tiles + (size_t)worker * TILE_CELLS;
    memset(distances, 0, (size_t)(tile.rows + tile.rows % 2) * STRIDE * sizeof *distances);
    for (size_t k = 0; k < all->width; k += CACHED_FEATURES)
        for (int32_t j = 0; j < tile.columns; j += PANEL)
            for (int32_t i = 0; i < tile.rows; i += 2)
                add_manhattan(in_panel(all, tile.top + i, k), in_panel(all, tile.left + j, k),
                              MS_MIN(CACHED_FEATURES, all->width - k),
                              distances + (size_t)i * STRIDE + j);
    for (int32_t i = 0; i < tile.rows; i++)
        all->job->sink(all->job->data, tile, tile.top + i, distances + (size_t)i * STRIDE);
}

static ms_status visit_features(visit *all, ms_pool *pool, ms_context *context) {
    const ms_distance_job *job = all->job;
    bool manhattan = job->metric == MS_METRIC_MANHATTAN;
    if (!manhattan)
        MS_TRY(ms_blas_prepare(context));
    MS_TRY(ms_frame_fit(job->points, job->members, job->count, pool, &all->frame, context));
    /* Measured from one of the points, whole numbers stay exact, and equal distances equal. */
    if (manhattan)
        memcpy(all->frame.origin, ms_points_row(job->points, job->members[0]),
               all->width * sizeof *all->frame.origin);
    MS_TAKE(pool, all->table, ((size_t)job->count + PANEL) * all->width);
    MS_TAKE(pool, all->squares, job->count);
    int workers = ms_tile_workers(job->count, TILE_CELLS * sizeof *all->tiles, context);
    MS_TAKE(pool, all->tiles, (size_t)workers * TILE_CELLS);
    double *row = MS_TAKE(pool, row, all->width);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < job->count; i++) {
        double *place = manhattan ? row : all->table + (size_t)i * all->width;
        all->squares[i] = ms_frame_place(&all->frame, job->members[i], place);
        for (size_t k = 0; manhattan && k < all->width; k++)
            *in_panel(all, i, k) = row[k];
    }
    return ms_tiles_visit(job->count, manhattan ? manhattan_tile : euclidean_tile, all, workers,
                          job->stage, context);
}

/* Given distances are read row by row, since a row of the matrix is one stretch of memory. */
static ms_status visit_given(visit *all, ms_pool *pool, ms_context *context) {
    const ms_distance_job *job = all->job;
    double *distances = MS_TAKE(pool, distances, job->count);
    if (!distances)
        return MS_FAIL_MEMORY(context);
    all->frame.scale =
        ms_unit_scale(ms_largest_magnitude(job->points->values, all->width * all->width));
    for (int32_t i = 0; i < job->count; i++) {
        if (i % MS_TILE == 0)
            MS_TRY(ms_report(context, job->stage, (double)i / job->count));
        const double *row = ms_points_row(job->points, job->members[i]);
        for (int32_t j = 0; j < job->count; j++)
            distances[j] = row[job->members[j]] * all->frame.scale;
        job->sink(job->data, (ms_tile){0, job->count, 0, job->count}, i, distances);
    }
    return MS_OK;
}

ms_status ms_distances_visit(const ms_distance_job *job, double *scale, ms_context *context) {
    visit all = {.job = job, .width = ms_points_width(job->points)};
    ms_pool pool = {0};
    ms_status status = job->points->dimensions ? visit_features(&all, &pool, context)
                                               : visit_given(&all, &pool, context);
    *scale = all.frame.scale;
    ms_pool_release(&pool);
    return status;
}
