/* Draws matrices with the moments of a fitted one, after Hirschberger, Qi and Steuer. */
#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/moments.h"
#include "evidence/null.h"
#include "points/tiles.h"
#include "points/vectors.h"

/* Marsaglia and Tsang's method, for at least 2 degrees of freedom. */
static double draw_chi_squared(ms_random *random, double freedom) {
    double d = freedom / 2 - 1.0 / 3;
    for (;;) {
        double x = ms_random_normal(random);
        double v = pow(1 + x / sqrt(9 * d), 3);
        if (v > 0 && log(1 - ms_random_unit(random)) < x * x / 2 + d - d * v + d * log(v))
            return 2 * d * v;
    }
}

/* Unit vectors with the inner products of normalized observations. By Bartlett's decomposition,
 * vector i needs only i + 1 coordinates, however many observations there are. */
static void draw_directions(const ms_moments *moments, size_t width, ms_random *random,
                            double *table) {
    for (size_t i = 0; i < (size_t)moments->count; i++) {
        double *row = table + (size_t)moments->node[i] * width;
        double freedom = moments->observations - (double)i;
        for (size_t k = 0; k < (freedom >= 2 ? i : width); k++)
            row[k] = ms_random_normal(random);
        if (freedom >= 2)
            row[i] = sqrt(draw_chi_squared(random, freedom));
        ms_normalize(row, width, false);
    }
}

MS_VECTORIZED static void finish_row(const ms_moments *moments, const double *scales, double own,
                                     double *row, int32_t count) {
    double mean = moments->mean;
    double stretch = moments->deviation * sqrt(moments->observations);
    double mirror = moments->fold == MS_FOLD_ABSOLUTE ? -1 : 1;
    double cut = moments->fold == MS_FOLD_CUT ? moments->cut : -INFINITY;
    double negative_cut = moments->keeps_negative ? -cut : -INFINITY;
#pragma omp simd
    for (int32_t j = 0; j < count; j++) {
        double entry = mean + stretch * row[j];
        entry = MS_MAX(entry, mirror * entry);
        row[j] = (entry < cut && entry > negative_cut ? 0 : entry) * (own * scales[j]);
    }
}

static ms_status draw(const ms_subject *subject, const void *fitted, ms_random *random,
                      ms_pool *scratch, ms_graph **graph, ms_context *context) {
    const ms_moments *moments = fitted;
    const ms_graph *source = subject->source;
    int32_t nodes = source->info.nodes;
    size_t width = (size_t)MS_MIN(moments->observations, moments->count);
    double *table = MS_TAKE(scratch, table, (size_t)nodes * width);
    double *scales = MS_TAKE(scratch, scales, nodes);
    if (scratch->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < moments->count; i++)
        scales[moments->node[i]] = moments->scale[i];
    draw_directions(moments, width, random, table);
    ms_matrix matrix;
    MS_TRY(ms_matrix_dense(nodes, NULL, &matrix, context));
    ms_status status = ms_gram(table, nodes, width, matrix.value, "drawing a null", context);
    for (int32_t i = 0; status == MS_OK && i < nodes; i++) {
        double *row = matrix.value + ms_matrix_offset(&matrix, i);
        finish_row(moments, scales, scales[i], row, nodes);
        row[i] = ms_given_diagonal(source, i);
    }
    ms_graph_options options = {.keep_diagonal = !source->diagonal};
    if (status == MS_OK)
        status = ms_graph_adopt(&matrix, &options, graph, context);
    ms_matrix_release(&matrix);
    return status;
}

static ms_status fit(const ms_subject *subject, ms_pool *pool, const void **fitted,
                     ms_context *context) {
    if (!ms_moments_can_fit(subject->source))
        return MS_FAIL(context, MS_ERROR_ARGUMENT,
                       "the moments null needs a symmetric matrix of at least 4 nodes, dense or of "
                       "thresholded correlations");
    ms_moments *moments = MS_TAKE(pool, moments, 1);
    if (!moments)
        return MS_FAIL_MEMORY(context);
    *fitted = moments;
    return ms_moments_fit(subject->source, pool, moments, context);
}

const ms_null_model ms_moments_null = {
    {"moments", "random correlations or covariances with matched moments"}, true, fit, draw};
