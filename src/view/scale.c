#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/view.h>

#include "base/context.h"
#include "base/numeric.h"
#include "points/vectors.h"

enum { LAST_KNOT = MS_VIEW_KNOTS - 1, HEAVY_TAIL = 15 };

const char *ms_view_spacing_name(int spacing) {
    static const char *const names[] = {"auto", "linear", "log", "rank", NULL};
    return names[MS_MIN((size_t)spacing, MS_COUNT(names) - 1)];
}

static double quantile(const double *sorted, size_t count, double share) {
    return sorted[(size_t)(share * (double)(count - 1) + 0.5)];
}

/* The cells that have something. */
typedef struct census {
    double *sorted; /* their magnitudes */
    size_t count, negatives;
    double filled;     /* their share of all cells */
    double overlooked; /* the share of them that are negative, and count as 0 */
    ms_view_range values;
} census;

/* So many cells make a texture, in which a few outliers should not take up the scale. */
enum { MANY_CELLS = 200 };
static const double LOW_TAIL = 0.02, HIGH_TAIL = 0.05, NEARLY_FULL = 0.9;

static double magnitude_at(const census *cells, double share) {
    return quantile(cells->sorted, cells->count, share);
}

/* The brightest cells are mostly along the diagonal, so their number goes with its length. */
static double fit_high(const ms_view_scale *scale, const census *cells) {
    enum { LEAST_TRIMMED = 600 };
    static const double OF_DIAGONAL = 0.4;
    double all = (double)cells->count / cells->filled;
    bool trims = all >= LEAST_TRIMMED && scale->spacing != MS_VIEW_RANK &&
                 (scale->of_means || scale->spacing == MS_VIEW_LINEAR);
    double tail = fmin(HIGH_TAIL, OF_DIAGONAL * sqrt(all) / (double)cells->count);
    return magnitude_at(cells, trims ? 1 - tail : 1);
}

static double fit_logarithmic_low(const ms_view_scale *scale, const census *cells, double high) {
    /* Where most of many cells have something, the fainter of them are background. */
    bool has_background = cells->count > MANY_CELLS && cells->filled > 0.5;
    double share = has_background ? LOW_TAIL + 0.45 * cells->filled * cells->filled : 0;
    double low = fmin(magnitude_at(cells, fmax(share, cells->overlooked)), high / 10);
    low = fmax(low, high * (scale->diverging ? 1e-3 : 1e-5));
    /* No part of the ramp goes to values below every weight. */
    return scale->of_means || scale->diverging ? low : fmax(low, fmin(cells->sorted[0], high));
}

/* Weights that all lie well above 0 would otherwise leave the start of the ramp unused. */
static double fit_linear_low(const ms_view_scale *scale, const census *cells, double high) {
    double low = magnitude_at(cells, cells->overlooked + LOW_TAIL);
    bool is_raised = low < high && low >= high / (cells->count > MANY_CELLS ? 20 : 3);
    return is_raised && !scale->diverging && !cells->negatives && cells->filled >= NEARLY_FULL ? low
                                                                                               : 0;
}

static void place_knots(ms_view_scale *scale, const census *cells) {
    ms_view_limits limits = scale->limits;
    double high = fit_high(scale, cells);
    if (limits.has_high && limits.high != 0)
        high = fabs(limits.high);
    if (limits.has_low)
        high = fmax(high, fabs(limits.low));
    double low = limits.has_low && limits.low > 0 ? limits.low
                 : scale->spacing == MS_VIEW_LOG  ? fit_logarithmic_low(scale, cells, high)
                 : limits.has_low                 ? 0
                                                  : fit_linear_low(scale, cells, high);
    for (int knot = 0; knot <= LAST_KNOT; knot++) {
        double share = (double)knot / LAST_KNOT;
        scale->knots[knot] =
            scale->spacing == MS_VIEW_RANK
                ? fmin(high, fmax(limits.has_low ? low : 0, magnitude_at(cells, share)))
            : scale->spacing == MS_VIEW_LOG ? low * pow(high / low, share)
                                            : low + (high - low) * share;
    }
    scale->knots[LAST_KNOT] = high;
}

/* The bar reaches as far into the negative arm as the cells do. */
static void place_ends(ms_view_scale *scale, const census *cells) {
    ms_view_limits limits = scale->limits;
    double top = scale->knots[LAST_KNOT];
    double high = limits.has_high ? limits.high : top;
    double low = limits.has_low     ? limits.low
                 : scale->diverging ? -top
                 : cells->negatives ? fmax(cells->values.low, -top)
                                    : scale->knots[0];
    scale->ends = (ms_view_range){-1, 1};
    scale->ends = (ms_view_range){low < 0 ? ms_view_scale_intensity(scale, low) : 0,
                                  ms_view_scale_intensity(scale, high)};
    scale->clipped = cells->values.low < low;
    scale->saturated = cells->values.high > high;
}

static bool has_something(double cell) {
    return cell != 0 && isfinite(cell);
}

/* The sign of a single weight always shows. */
static bool has_stray_negatives(const ms_view_scale *scale, const census *seen) {
    static const double FEW = 0.05;
    return scale->of_means && !scale->diverging && !scale->limits.has_low &&
           (double)seen->negatives < FEW * (double)seen->count;
}

/* Counts the negative cells as 0, so that the ramp can start where most of the others do. */
static void overlook_negatives(census *seen, const double *cells, size_t count) {
    size_t at = 0;
    for (size_t i = 0; i < count; i++)
        if (has_something(cells[i]))
            seen->sorted[at++] = fmax(0, cells[i]);
    seen->overlooked = (double)seen->negatives / (double)seen->count;
    seen->negatives = 0;
}

ms_status ms_view_scale_fit(ms_view_scale *scale, const double *cells, size_t count,
                            ms_context *context) {
    census seen = {.sorted = ms_allocate(count + 1, sizeof(double)),
                   .values = ms_view_range_empty()};
    if (!seen.sorted)
        return MS_FAIL_MEMORY(context);
    for (size_t i = 0; i < count; i++)
        if (has_something(cells[i])) {
            seen.sorted[seen.count++] = fabs(cells[i]);
            seen.negatives += cells[i] < 0;
            ms_view_range_include(&seen.values, cells[i]);
        }
    if (has_stray_negatives(scale, &seen))
        overlook_negatives(&seen, cells, count);
    if (seen.count == 0)
        seen.sorted[seen.count++] = 1;
    seen.filled = (double)seen.count / (double)count;
    ms_sort_values(seen.sorted, seen.count);
    bool has_heavy_tail = magnitude_at(&seen, 1) / HEAVY_TAIL > magnitude_at(&seen, 0.5);
    if (scale->spacing == MS_VIEW_AUTOMATIC)
        scale->spacing = has_heavy_tail ? MS_VIEW_LOG : MS_VIEW_LINEAR;
    if (scale->ramp == MS_VIEW_ANY_RAMP)
        scale->ramp = scale->diverging ? MS_VIEW_BLUE_RED : MS_VIEW_HEAT;
    place_knots(scale, &seen);
    place_ends(scale, &seen);
    free(seen.sorted);
    return MS_OK;
}

static double reach_of(const double *knots, double magnitude) {
    if (magnitude >= knots[LAST_KNOT])
        return 1;
    if (magnitude <= knots[0])
        return 0;
    int low = 0;
    for (int stride = LAST_KNOT / 2; stride > 0; stride /= 2)
        if (knots[low + stride] < magnitude)
            low += stride;
    return (low + (magnitude - knots[low]) / (knots[low + 1] - knots[low])) / LAST_KNOT;
}

double ms_view_scale_intensity(const ms_view_scale *scale, double value) {
    if (value == 0 || isnan(value))
        return 0;
    if (scale->ends.high < 0)
        return -fmax(reach_of(scale->knots, -value), -scale->ends.high);
    double reach =
        fmin(reach_of(scale->knots, fabs(value)), value < 0 ? -scale->ends.low : scale->ends.high);
    /* A mean below the scale fades into the background, but a single edge always shows. */
    bool is_on_bar = value > 0 || scale->ends.low < 0;
    bool stands_out = is_on_bar && (!scale->of_means || fabs(value) >= scale->knots[0]);
    return copysign(fmax(reach, stands_out ? 2 * MS_VIEW_BACKGROUND : MS_VIEW_BACKGROUND), value);
}

bool ms_view_scale_is_uniform(const ms_view_scale *scale) {
    return scale->ends.low == 0 && scale->knots[0] == scale->knots[LAST_KNOT];
}

static double value_at(const ms_view_scale *scale, double intensity) {
    if (intensity == 0 && scale->ends.low < 0)
        return 0;
    double place = fmin(1, fabs(intensity)) * LAST_KNOT;
    int knot = MS_MIN((int)place, LAST_KNOT - 1);
    const double *knots = scale->knots + knot;
    return copysign(knots[0] + (place - knot) * (knots[1] - knots[0]), intensity);
}

ms_view_number ms_view_scale_label(const ms_view_scale *scale, double intensity) {
    const char *sign = intensity <= scale->ends.low && scale->clipped      ? "≤"
                       : intensity >= scale->ends.high && scale->saturated ? "≥"
                                                                           : "";
    ms_view_number label;
    snprintf(label.text, sizeof label.text, "%s%.*s", sign, (int)(sizeof label.text - sizeof "≤"),
             ms_view_rough(value_at(scale, intensity)).text);
    return label;
}
