/* Null models that draw points without clusters, and build their graph as the subject's was built.
 */
#include <cblas.h>
#include <math.h>

#include "base/blas.h"
#include "base/context.h"
#include "base/numeric.h"
#include "evidence/null.h"
#include "evidence/spectrum.h"
#include "points/tiles.h"
#include "points/vectors.h"

/* The most rows of a matrix whose eigenvalues are taken. More points than this are sampled. */
enum { MOST_AXES = 1500 };

static ms_status need_features(const ms_subject *subject, ms_pool *pool, const void **fitted,
                               ms_context *context) {
    (void)pool;
    if (!subject->points || !subject->points->dimensions)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "the permute null needs a table of features");
    *fitted = subject->points;
    return MS_OK;
}

/* The variables are the nodes, unless the graph joins neighbours: then they are the features. */
static ms_status draw_permuted(const ms_subject *subject, const void *fitted, ms_random *random,
                               ms_pool *scratch, ms_graph **graph, ms_context *context) {
    ms_points points = *(const ms_points *)fitted;
    const double *given = points.values;
    size_t width = ms_points_width(&points);
    if (!MS_TAKE(scratch, points.values, (size_t)points.count * width))
        return MS_FAIL_MEMORY(context);
    bool columns = subject->construction.similarity == MS_SIMILARITY_KNN;
    size_t variables = columns ? width : (size_t)points.count;
    int32_t observations = columns ? points.count : points.dimensions;
    size_t stride = columns ? width : 1;
    for (size_t variable = 0; variable < variables; variable++) {
        size_t first = columns ? variable : variable * width;
        for (int32_t k = 0; k < observations; k++) {
            size_t here = first + (size_t)k * stride;
            size_t there = first + (size_t)ms_random_below(random, k + 1) * stride;
            points.values[here] = points.values[there];
            points.values[there] = given[here];
        }
    }
    return ms_graph_from_points(&points, &subject->construction, graph, context);
}

const ms_null_model ms_permute_null = {
    {"permute", "each variable's observations permuted"}, true, need_features, draw_permuted};

/* Distances ignore rotation, so a Gaussian is known by its spread along its principal axes. */
typedef struct ellipsoid {
    int32_t axes;
    double *spread;
} ellipsoid;

static int32_t *spread_sample(int32_t total, int32_t count, ms_pool *pool) {
    int32_t *sample = MS_TAKE(pool, sample, count);
    for (int32_t i = 0; sample && i < count; i++)
        sample[i] = (int32_t)((int64_t)i * total / count);
    return sample;
}

/* Classical scaling: once centred, minus the squared distances are twice the inner products. */
static ms_status scatter_of_distances(const ms_points *points, int32_t size, double *scatter,
                                      ms_pool *scratch, ms_context *context) {
    const int32_t *sample = spread_sample(points->count, size, scratch);
    if (!sample)
        return MS_FAIL_MEMORY(context);
    size_t n = (size_t)points->count;
    double scale = ms_unit_scale(ms_largest_magnitude(points->values, n * n));
    for (int32_t i = 0; i < size; i++)
        for (int32_t j = 0; j < size; j++) {
            double distance = ms_points_row(points, sample[i])[sample[j]] * scale;
            *scatter++ = -distance * distance;
        }
    return MS_OK;
}

/* XᵀX if it has `size` rows, or else XXᵀ of `size` of the points: they share their eigenvalues. */
static ms_status scatter_of_features(const ms_points *points, int32_t size, double *scatter,
                                     ms_pool *scratch, ms_context *context) {
    int32_t count = size == points->dimensions ? points->count : size;
    size_t width = ms_points_width(points);
    const int32_t *sample = spread_sample(points->count, count, scratch);
    double *table = MS_TAKE(scratch, table, (size_t)count * width);
    if (scratch->failed)
        return MS_FAIL_MEMORY(context);
    ms_frame frame;
    MS_TRY(ms_frame_fit(points, sample, count, scratch, &frame, context));
    for (int32_t i = 0; i < count; i++)
        ms_frame_place(&frame, sample[i], table + (size_t)i * width);
    if (size != points->dimensions)
        return ms_gram(table, count, width, scatter, "fitting the null model", context);
    MS_TRY(ms_blas_prepare(context));
    MS_BLAS(cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, size, count, 1, table, size, 0,
                        scatter, size));
    return MS_OK;
}

static ms_status find_axes(const ms_points *points, int32_t size, ellipsoid *shape,
                           ms_pool *scratch, ms_context *context) {
    double *scatter = MS_TAKE(scratch, scatter, (size_t)size * (size_t)size);
    if (!scatter)
        return MS_FAIL_MEMORY(context);
    MS_TRY(points->dimensions ? scatter_of_features(points, size, scatter, scratch, context)
                              : scatter_of_distances(points, size, scatter, scratch, context));
    MS_TRY(ms_spectrum(scatter, size, !points->dimensions, shape->spread, context));
    /* A negative eigenvalue measures the rounding, or how far the distances are from Euclidean. */
    double largest = shape->spread[size - 1];
    double noise = MS_MAX(1e-12 * largest, -shape->spread[0]);
    for (int32_t k = 0; k < size; k++)
        if (shape->spread[k] > noise || k == size - 1)
            shape->spread[shape->axes++] = largest > 0 ? sqrt(shape->spread[k] / largest) : 0;
    return MS_OK;
}

static ms_status need_neighbors(const ms_subject *subject, ms_pool *pool, const void **fitted,
                                ms_context *context) {
    (void)pool;
    if (!subject->points || subject->construction.similarity != MS_SIMILARITY_KNN)
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "this null needs a neighbour graph of features or distances");
    *fitted = subject->points;
    return MS_OK;
}

const ms_null_model ms_unimodal_null = {
    {"unimodal", "one cloud of any shape, with no gap between its parts"},
    false,
    need_neighbors,
    NULL};

static ms_status fit_gaussian(const ms_subject *subject, ms_pool *pool, const void **fitted,
                              ms_context *context) {
    const ms_points *points = subject->points;
    MS_TRY(need_neighbors(subject, pool, fitted, context));
    int32_t size = MS_MIN(MS_MIN(points->count, (int32_t)ms_points_width(points)), MOST_AXES);
    ellipsoid *shape = MS_TAKE(pool, shape, 1);
    if (!shape || !MS_TAKE(pool, shape->spread, size))
        return MS_FAIL_MEMORY(context);
    *fitted = shape;
    ms_pool scratch = {0};
    ms_status status = find_axes(points, size, shape, &scratch, context);
    ms_pool_release(&scratch);
    return status;
}

static ms_status draw_gaussian(const ms_subject *subject, const void *fitted, ms_random *random,
                               ms_pool *scratch, ms_graph **graph, ms_context *context) {
    const ellipsoid *shape = fitted;
    ms_points points = {.count = subject->points->count, .dimensions = shape->axes};
    double *value = MS_TAKE(scratch, points.values, (size_t)points.count * (size_t)shape->axes);
    if (!value)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < points.count; i++)
        for (int32_t axis = 0; axis < shape->axes; axis++)
            *value++ = shape->spread[axis] * ms_random_normal(random);
    return ms_graph_from_points(&points, &subject->construction, graph, context);
}

const ms_null_model ms_gaussian_null = {
    {"gaussian", "points from one Gaussian of the same covariance"},
    true,
    fit_gaussian,
    draw_gaussian};
