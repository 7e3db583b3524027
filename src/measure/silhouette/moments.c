#include "measure/silhouette/moments.h"

#include <cblas.h>
#include <stdlib.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "points/tiles.h"

/* With more features, a covariance matrix costs more than its bound saves. */
enum { MOST_COVARIED = 128 };
/* A member is outlying if its squared radius is this many times the median one. */
static const double OUTLYING = 6;

typedef struct radius {
    double squared;
    int32_t point;
} radius;

typedef struct survey {
    const ms_frame *frame;
    const ms_groups *groups;
    size_t width;
    ms_group_moments *moments;
    radius *radii;   /* by place among the groups' members */
    double *scratch; /* for each worker: a tile of rows, and a covariance matrix */
} survey;

static size_t scratch_values(size_t width) {
    return (MS_TILE + MOST_COVARIED) * width;
}

static int by_falling_radius(const void *left, const void *right) {
    const radius *a = left, *b = right;
    return a->squared != b->squared ? (a->squared > b->squared ? -1 : 1) : a->point - b->point;
}

/* No eigenvalue exceeds the Frobenius norm, or the largest sum of a row's magnitudes. */
static double eigenvalue_bound(const double *matrix, size_t width) {
    double largest = 0;
    for (size_t i = 0; i < width; i++) {
        double sum = 0;
        for (size_t j = 0; j < width; j++)
            sum += fabs(matrix[i * width + j]);
        largest = MS_MAX(largest, sum);
    }
    return MS_MIN(largest, sqrt(ms_dot(matrix, matrix, width * width)));
}

static int32_t common_divisor(int32_t a, int32_t b) {
    while (b) {
        int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Steps of the golden ratio through the sorted radii fill them evenly, however many are taken. */
static void order_members(ms_group_moments *group, radius *radii) {
    qsort(radii, (size_t)group->size, sizeof *radii, by_falling_radius);
    for (; radii[group->outlying].squared > OUTLYING * radii[group->size / 2].squared;
         group->outlying++)
        group->members[group->outlying] = radii[group->outlying].point;
    int32_t rest = group->size - group->outlying, step = (int32_t)(rest * (sqrt(5) - 1) / 2);
    while (common_divisor(step, rest) != 1)
        step++;
    for (int64_t k = 0; k < rest; k++)
        group->members[group->outlying + k] = radii[group->outlying + (k + 1) * step % rest].point;
}

static ms_status survey_group(void *data, int64_t index, int worker, ms_context *context) {
    const survey *all = data;
    size_t width = all->width;
    ms_group_moments *group = &all->moments[index];
    const int32_t *points = ms_group_members(all->groups, (int32_t)index).point;
    radius *radii = all->radii + all->groups->start[index];
    double *rows = all->scratch + (size_t)worker * scratch_values(width);
    double *covariance = rows + MS_TILE * width, share = 1.0 / group->size, variance = 0;
    for (int32_t k = 0; k < group->size; k++) {
        ms_frame_place(all->frame, points[k], rows);
        ms_add_scaled(group->center, share, rows, width);
    }
    for (int32_t top = 0; top < group->size; top += MS_TILE) {
        MS_TRY(ms_check_cancelled(context));
        int32_t count = MS_MIN(MS_TILE, group->size - top);
        for (int32_t k = top; k < top + count; k++) {
            double *row = rows + (size_t)(k - top) * width;
            radii[k] =
                (radius){ms_frame_offset(all->frame, points[k], group->center, row), points[k]};
            group->spread += share * radii[k].squared;
        }
        if (width <= MOST_COVARIED)
            MS_BLAS(cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)width, (int)width,
                                count, share, rows, (int)width, rows, (int)width, top > 0,
                                covariance, (int)width));
    }
    for (int32_t k = 0; k < group->size; k++)
        variance += share * pow(radii[k].squared - group->spread, 2);
    group->deviation = sqrt(variance);
    group->breadth =
        sqrt(width <= MOST_COVARIED ? eigenvalue_bound(covariance, width) : group->spread);
    order_members(group, radii);
    return MS_OK;
}

ms_status ms_group_moments_find(const ms_frame *frame, const ms_groups *groups, ms_pool *pool,
                                ms_group_moments **moments, ms_context *context) {
    MS_TRY(ms_blas_prepare(context));
    survey all = {.frame = frame, .groups = groups, .width = ms_points_width(frame->points)};
    int workers = ms_workers(context, groups->count, scratch_values(all.width) * sizeof(double));
    *moments = MS_TAKE(pool, all.moments, groups->count);
    double *centers = MS_TAKE(pool, centers, (size_t)groups->count * all.width);
    int32_t *members = MS_TAKE(pool, members, groups->members);
    MS_TAKE(pool, all.radii, groups->members);
    MS_TAKE(pool, all.scratch, (size_t)workers * scratch_values(all.width));
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t g = 0; g < groups->count; g++)
        all.moments[g] = (ms_group_moments){.center = centers + (size_t)g * all.width,
                                            .members = members + groups->start[g],
                                            .size = ms_group_size(groups, g)};
    return ms_parallel(survey_group, &all, groups->count, workers, NULL, context);
}
