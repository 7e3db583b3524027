/* Fits the model of moments.h, and judges whether it suits. Files often come without their
 * diagonal, which would give the scales and T, so those can also be read from the other entries. */
#include "evidence/moments.h"

#include <math.h>

#include "base/context.h"
#include "base/numeric.h"
#include "evidence/edges.h"
#include "evidence/spectrum.h"
#include "points/vectors.h"

enum { MOST_SAMPLED = 160, BALANCING_ROUNDS = 30, BISECTIONS = 50 };
/* A null of a sparse graph is drawn whole before it is cut. */
enum { MOST_THRESHOLDED_NODES = 5000 };

typedef struct fitter {
    const ms_graph *graph;
    ms_moments *moments;
    int32_t sampled;
    double *row, *sums; /* one number for each connected node */
    double *sample, *spectrum;
} fitter;

/* Of the scaled entries off the diagonal. */
typedef struct shape {
    double mean, variance, kurtosis;
    double interaction; /* the variance that the means of the rows do not explain */
    double least_positive, largest;
} shape;

/* Of the eigenvalues of the centred sample. */
typedef struct bulk {
    double skewness;
    double quantile_skewness; /* which the few large eigenvalues of clusters cannot raise */
    double low;               /* an eigenvalue well inside the lower half */
} bulk;

static double entry_at(const fitter *state, int32_t i, int32_t j) {
    const ms_moments *moments = state->moments;
    double weight = i == j ? 0 : ms_graph_weight(state->graph, moments->node[i], moments->node[j]);
    return weight / moments->scale[i] / moments->scale[j];
}

static const double *scaled_row(const fitter *state, int32_t i) {
    const ms_moments *moments = state->moments;
    ms_row row = ms_matrix_row(&state->graph->weights, moments->node[i]);
    bool whole = row.count == state->graph->info.nodes;
    double inverse = 1 / moments->scale[i];
    for (int32_t j = 0; j < moments->count; j++)
        state->row[j] = whole ? row.value[moments->node[j]] * inverse / moments->scale[j]
                              : entry_at(state, i, j);
    state->row[i] = 0;
    return state->row;
}

static shape measure_shape(const fitter *state) {
    size_t n = (size_t)state->moments->count;
    double cells = (double)n * (double)(n - 1);
    shape found = {.least_positive = INFINITY};
    for (size_t i = 0; i < n; i++)
        state->sums[i] = ms_sum(scaled_row(state, (int32_t)i), n);
    found.mean = ms_sum(state->sums, n) / cells;
    double of_rows = 0;
    for (size_t i = 0; i < n; i++) {
        const double *row = scaled_row(state, (int32_t)i);
        for (size_t j = 0; j < i; j++) {
            double square = (row[j] - found.mean) * (row[j] - found.mean);
            found.variance += 2 * square / cells;
            found.kurtosis += 2 * square * square / cells;
            found.largest = MS_MAX(found.largest, fabs(row[j]));
            found.least_positive =
                row[j] > 0 ? MS_MIN(found.least_positive, row[j]) : found.least_positive;
        }
        of_rows += pow(state->sums[i] - (double)(n - 1) * found.mean, 2) / (double)(n - 2);
    }
    found.kurtosis /= found.variance * found.variance;
    found.interaction = (found.variance * cells - 2 * of_rows) / (cells - 2 * (double)n);
    found.interaction = MS_MAX(found.interaction, 1e-6 * found.variance + 1e-30);
    return found;
}

/* The spectrum of an even sample of the entries, or of their squares, around the given diagonal. */
static ms_status sample_spectrum(const fitter *state, bool squares, double diagonal, bool centered,
                                 ms_context *context) {
    int64_t count = state->moments->count;
    double *cell = state->sample;
    for (int32_t i = 0; i < state->sampled; i++)
        for (int32_t j = 0; j < state->sampled; j++) {
            double entry = entry_at(state, (int32_t)(i * count / state->sampled),
                                    (int32_t)(j * count / state->sampled));
            *cell++ = i == j ? diagonal : squares ? entry * entry : entry;
        }
    return ms_spectrum(state->sample, state->sampled, centered, state->spectrum, context);
}

static double quantile(const fitter *state, double share) {
    double place = share * (state->sampled - 1);
    const double *below = state->spectrum + (size_t)place;
    return below[0] + (place - floor(place)) * (below[1] - below[0]);
}

static ms_status measure_bulk(const fitter *state, double mean, bulk *found, ms_context *context) {
    MS_TRY(sample_spectrum(state, false, mean, true, context));
    size_t n = (size_t)state->sampled;
    double center = ms_sum(state->spectrum, n) / (double)n;
    double second = 0;
    double third = 0;
    for (size_t k = 0; k < n; k++) {
        second += pow(state->spectrum[k] - center, 2) / (double)n;
        third += pow(state->spectrum[k] - center, 3) / (double)n;
    }
    double low = quantile(state, 0.2);
    double high = quantile(state, 0.8);
    double flat = 0.05 * sqrt(second) + 1e-100; /* a matrix of low rank has no bulk to speak of */
    *found = (bulk){third / (pow(second, 1.5) + 1e-300),
                    (high + low - 2 * quantile(state, 0.5) + flat / 4) / (high - low + flat), low};
    return MS_OK;
}

/* Whether the entries could be correlations, however folded: by Schur's theorem, their squares
 * around a diagonal of ones then have no negative eigenvalue. */
static ms_status could_be_correlations(const fitter *state, shape *entries, bool *could,
                                       ms_context *context) {
    *entries = measure_shape(state);
    *could = entries->largest <= 1 + 1e-4;
    if (*could) {
        MS_TRY(sample_spectrum(state, true, 1, false, context));
        *could = state->spectrum[0] > -0.1;
    }
    return MS_OK;
}

static void set_scales(const fitter *state, double scale) {
    for (int32_t i = 0; i < state->moments->count; i++)
        state->moments->scale[i] = scale;
}

static bool scale_by_diagonal(const fitter *state) {
    const ms_moments *moments = state->moments;
    for (int32_t i = 0; i < moments->count; i++) {
        double variance = ms_given_diagonal(state->graph, moments->node[i]);
        if (!(variance > 0 && isfinite(variance)))
            return false;
        moments->scale[i] = sqrt(variance);
    }
    return true;
}

/* Scales the rows to one length, unless their lengths differ no more than chance would have it. */
static ms_status scale_by_balancing(const fitter *state, ms_context *context) {
    const ms_matrix *weights = &state->graph->weights;
    size_t n = (size_t)state->moments->count;
    double even =
        sqrt(ms_largest_magnitude(weights->value, ms_matrix_offset(weights, weights->size)));
    set_scales(state, even);
    double change = 1;
    for (int round = 0; round < BALANCING_ROUNDS && change > 0.01; round++) {
        MS_TRY(ms_check_cancelled(context));
        for (size_t i = 0; i < n; i++) {
            const double *row = scaled_row(state, (int32_t)i);
            double squares = ms_dot(row, row, n) / (double)n;
            state->sums[i] = squares > 0 ? log(squares) / 4 : 0;
        }
        change = ms_largest_magnitude(state->sums, n);
        for (size_t i = 0; i < n; i++)
            state->moments->scale[i] *= exp(state->sums[i]);
    }
    for (size_t i = 0; i < n; i++)
        state->sums[i] = log(state->moments->scale[i]);
    ms_center(state->sums, n);
    if (ms_dot(state->sums, state->sums, n) < 1)
        set_scales(state, even);
    return MS_OK;
}

static double normal_density(double z) {
    return exp(-z * z / 2) / sqrt(2 * M_PI);
}

static double normal_share_below(double z) {
    return erfc(-z / M_SQRT2) / 2;
}

/* The mean of |z + N(0, 1)|, over its standard deviation. */
static double folded_ratio(double z) {
    double mean = 2 * normal_density(z) + z * erf(z / M_SQRT2);
    return mean / sqrt(1 + z * z - mean * mean);
}

static double invert(double (*rising)(double), double value, double low, double high) {
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        *(rising(middle) < value ? &low : &high) = middle;
    }
    return low;
}

/* Finds the normal distribution that the fold turns into the entries. */
static void unfold(ms_moments *moments, shape entries, double density) {
    double spread = sqrt(entries.interaction);
    moments->mean = entries.mean;
    moments->deviation = spread;
    if (moments->fold == MS_FOLD_ABSOLUTE && entries.mean < 5 * spread) {
        double z = invert(folded_ratio, entries.mean / spread, 0, 6);
        moments->deviation = hypot(entries.mean, spread) / hypot(1, z);
        moments->mean = z * moments->deviation;
    } else if (moments->fold == MS_FOLD_CUT) {
        double z = invert(normal_share_below, 1 - density, -6, 6);
        moments->cut = entries.least_positive;
        moments->deviation =
            (entries.mean / density - moments->cut) / (normal_density(z) / density - z);
        moments->mean = moments->cut - z * moments->deviation;
    }
}

/* The stored entries of a matrix that a threshold may have thinned. */
typedef struct tail {
    double least, mean, largest; /* magnitudes */
    double negative_share;
} tail;

static tail measure_tail(const ms_graph *graph) {
    tail found = {.least = INFINITY};
    double count = 0;
    for (int32_t i = 0; i < graph->info.nodes; i++) {
        ms_row row = ms_matrix_row(&graph->weights, i);
        for (int32_t k = 0; k < row.count; k++) {
            double magnitude = fabs(row.value[k]);
            if (magnitude == 0 || row.column[k] == i)
                continue;
            count++;
            found.mean += magnitude;
            found.least = MS_MIN(found.least, magnitude);
            found.largest = MS_MAX(found.largest, magnitude);
            found.negative_share += row.value[k] < 0;
        }
    }
    found.mean /= count;
    found.negative_share /= count;
    return found;
}

/* The strongest correlations start at the threshold, crowd just above it, and stay under 1. */
static bool is_tail_of_correlations(tail entries) {
    double excess = entries.mean - entries.least;
    return entries.largest < 1 && excess < entries.least &&
           3 * excess < entries.largest - entries.least;
}

/* The two tails that a threshold on the magnitude leaves give the bell between them. */
static void unfold_both_tails(ms_moments *moments, tail entries, double density) {
    double below = invert(normal_share_below, density * entries.negative_share, -6, 6);
    double above = -invert(normal_share_below, density * (1 - entries.negative_share), -6, 6);
    moments->cut = entries.least;
    moments->deviation = 2 * moments->cut / (above - below);
    moments->mean = moments->cut - above * moments->deviation;
}

static double observations_for(const ms_moments *moments, double diagonal) {
    return pow(MS_MAX(diagonal - moments->mean, 0) / moments->deviation, 2);
}

/* The spectrum of n variables' cosines has skewness √(n/T). The part of an absolute value that is
 * not linear acts like the cosine of T²/2 observations. */
static double observations_by_skewness(const fitter *state, shape entries, double skewness) {
    const ms_moments *moments = state->moments;
    double slope = erf(moments->mean / moments->deviation / M_SQRT2) * moments->deviation;
    double linear =
        moments->fold == MS_FOLD_NONE ? 1 : MS_MIN(slope * slope / entries.interaction, 1);
    double a = pow(0.88 * (1 - linear), 1.5) * sqrt(2.0 * state->sampled);
    double b = pow(linear, 1.5) * sqrt(state->sampled);
    skewness = MS_MAX(skewness, 1.0 / state->sampled);
    return pow((b + sqrt(b * b + 4 * a * skewness)) / (2 * skewness), 2);
}

/* Clusters raise the skewness, and so make T look too small. But covariances have no negative
 * eigenvalue, so the diagonal was at least large enough to lift the low ones to 0. */
static ms_status infer_observations(const fitter *state, shape entries, bulk spectrum,
                                    ms_context *context) {
    ms_moments *moments = state->moments;
    double diagonal = entries.mean - spectrum.low;
    if (moments->fold == MS_FOLD_ABSOLUTE) {
        double mean_square = entries.mean * entries.mean + entries.variance;
        MS_TRY(sample_spectrum(state, true, mean_square, true, context));
        diagonal = sqrt(MS_MAX(mean_square - quantile(state, 0.05), 0));
    }
    double by_skewness = observations_by_skewness(state, entries, spectrum.skewness);
    double by_diagonal = observations_for(moments, diagonal);
    /* Where the two are close, as they are for noise, the higher errs high. That would make noise
     * look significant. */
    double caution = moments->fold == MS_FOLD_ABSOLUTE ? 0.5 : 0.7;
    moments->observations =
        by_diagonal > 2.5 * by_skewness ? by_diagonal : caution * fmax(by_skewness, by_diagonal);
    return MS_OK;
}

/* The kurtosis of normal entries is 3, and of uniform ones 1.8. */
static bool suits(const fitter *state, shape entries, bulk spectrum, bool in_range) {
    /* Independent entries give a skewness of 0, give or take √6/n. */
    bool transitive = spectrum.skewness > 3 * sqrt(6) / state->sampled;
    bool light_tailed = entries.kurtosis < 7;
    if (state->moments->fold == MS_FOLD_NONE || in_range)
        return transitive || (light_tailed && entries.kurtosis > 2.2);
    if (state->moments->fold == MS_FOLD_CUT)
        return false;
    bool half_normal = fabs(entries.mean / sqrt(entries.variance) - folded_ratio(0)) < 0.15;
    double needed = light_tailed ? MS_MIN(spectrum.skewness / 9, 0.15) : 0.45;
    return (light_tailed && half_normal) || (transitive && spectrum.quantile_skewness > needed);
}

static void set_observations(ms_moments *moments, double estimate) {
    moments->observations = floor(fmax(2, fmin(estimate, 1e9)));
}

static ms_status fit_tail(const fitter *state, tail stored, double density, ms_context *context) {
    ms_moments *moments = state->moments;
    shape entries;
    set_scales(state, 1);
    MS_TRY(could_be_correlations(state, &entries, &moments->suits, context));
    moments->fold = MS_FOLD_CUT;
    moments->keeps_negative = stored.negative_share > 0;
    if (moments->keeps_negative)
        unfold_both_tails(moments, stored, density);
    else
        unfold(moments, entries, density);
    set_observations(moments, observations_for(moments, 1));
    return MS_OK;
}

static ms_status fit(const fitter *state, ms_context *context) {
    ms_moments *moments = state->moments;
    double density = ms_edge_density(state->graph);
    bool is_signed = state->graph->info.is_signed, is_whole = density > 0.9;
    tail stored = measure_tail(state->graph);
    if (!is_whole && is_tail_of_correlations(stored))
        return fit_tail(state, stored, density, context);
    moments->fold = is_signed ? MS_FOLD_NONE : is_whole ? MS_FOLD_ABSOLUTE : MS_FOLD_CUT;
    shape entries = {0};
    bool in_range = false;
    if (scale_by_diagonal(state))
        MS_TRY(could_be_correlations(state, &entries, &in_range, context));
    bool has_diagonal = in_range;
    if (!has_diagonal) {
        set_scales(state, 1);
        MS_TRY(could_be_correlations(state, &entries, &in_range, context));
        in_range = in_range && entries.largest > 0.02; /* as even those of noise are */
        /* If many eigenvalues have little to spare, the diagonal cannot have been much under 1. */
        has_diagonal = in_range && (moments->fold == MS_FOLD_CUT || quantile(state, 0.1) < 0.5);
    }
    if (!has_diagonal) {
        MS_TRY(scale_by_balancing(state, context));
        entries = measure_shape(state);
    }
    bulk spectrum;
    MS_TRY(measure_bulk(state, entries.mean, &spectrum, context));
    moments->suits = suits(state, entries, spectrum, in_range);
    unfold(moments, entries, density);
    moments->observations = observations_for(moments, 1);
    if (!has_diagonal)
        MS_TRY(infer_observations(state, entries, spectrum, context));
    set_observations(moments, moments->observations);
    return MS_OK;
}

bool ms_moments_can_fit(const ms_graph *graph) {
    const ms_graph_info *info = &graph->info;
    if (info->directed || info->bipartite || info->nodes - info->isolated < 4)
        return false;
    return ms_edge_density(graph) > MS_DENSE_SHARE ||
           (info->nodes <= MOST_THRESHOLDED_NODES && is_tail_of_correlations(measure_tail(graph)));
}

ms_status ms_moments_fit(const ms_graph *graph, ms_pool *pool, ms_moments *moments,
                         ms_context *context) {
    int32_t count = graph->info.nodes - graph->info.isolated;
    *moments = (ms_moments){0};
    fitter state = {.graph = graph, .moments = moments, .sampled = MS_MIN(count, MOST_SAMPLED)};
    MS_TAKE(pool, moments->node, count);
    MS_TAKE(pool, moments->scale, count);
    MS_TAKE(pool, state.row, count);
    MS_TAKE(pool, state.sums, count);
    MS_TAKE(pool, state.sample, state.sampled * state.sampled);
    MS_TAKE(pool, state.spectrum, state.sampled);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t i = 0; i < graph->info.nodes; i++)
        if (graph->live[i])
            moments->node[moments->count++] = i;
    return fit(&state, context);
}
