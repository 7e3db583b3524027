#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <modscope/view.h>

#include "base/context.h"
#include "base/numeric.h"

enum { LAST_KNOT = MS_VIEW_KNOTS - 1, HEAVY_TAIL = 15 };

const char *ms_view_spacing_name(int spacing) {
    static const char *const names[] = {"auto", "linear", "log", "rank", NULL};
    return names[MS_MIN((size_t)spacing, MS_COUNT(names) - 1)];
}

static int compare_doubles(const void *first, const void *second) {
    double left = *(const double *)first, right = *(const double *)second;
    return (left > right) - (left < right);
}

static double quantile(const double *sorted, size_t count, double share) {
    return sorted[(size_t)(share * (double)(count - 1) + 0.5)];
}

/* `sorted` holds the magnitudes that are not 0, and `filled` is their share of the cells. */
static void place_knots(ms_view_scale *scale, const double *sorted, size_t count, double filled) {
    double high = sorted[count - 1], low = quantile(sorted, count, 0.02);
    /* Where most of many cells have something, the fainter of them are background. */
    if (scale->spacing == MS_VIEW_LOG)
        low = fmax(
            fmin(quantile(sorted, count, 0.02 + (count > 200) * 0.45 * filled * filled), high / 10),
            high * (scale->diverging ? 1e-3 : 1e-5));
    /* Weights that all lie far from 0 would otherwise share one colour. */
    else if (scale->diverging || filled < 0.9 || low < high / 3 || low == high)
        low = 0;
    /* No part of a logarithmic ramp goes to values below every weight. */
    if (scale->spacing == MS_VIEW_LOG && !scale->of_means && !scale->diverging)
        low = fmax(low, sorted[0]);
    for (int knot = 0; knot <= LAST_KNOT; knot++) {
        double share = (double)knot / LAST_KNOT;
        scale->knots[knot] = scale->spacing == MS_VIEW_RANK  ? quantile(sorted, count, share)
                             : scale->spacing == MS_VIEW_LOG ? low * pow(high / low, share)
                                                             : low + (high - low) * share;
    }
    scale->clipped = sorted[0] < scale->knots[0];
}

ms_status ms_view_scale_fit(ms_view_scale *scale, const double *cells, size_t count,
                            ms_context *context) {
    double *sorted = ms_allocate(count + 1, sizeof *sorted);
    if (!sorted)
        return MS_FAIL_MEMORY(context);
    size_t filled = 0;
    for (size_t i = 0; i < count; i++)
        if (cells[i] != 0 && isfinite(cells[i]))
            sorted[filled++] = fabs(cells[i]);
    if (filled == 0)
        sorted[filled++] = 1;
    qsort(sorted, filled, sizeof *sorted, compare_doubles);
    if (scale->spacing == MS_VIEW_AUTOMATIC)
        scale->spacing = sorted[filled - 1] / HEAVY_TAIL > quantile(sorted, filled, 0.5)
                             ? MS_VIEW_LOG
                             : MS_VIEW_LINEAR;
    place_knots(scale, sorted, filled, (double)filled / (double)count);
    free(sorted);
    return MS_OK;
}

double ms_view_scale_intensity(const ms_view_scale *scale, double value) {
    double magnitude = fabs(value);
    const double *knots = scale->knots;
    if (!(magnitude > 0))
        return 0;
    if (magnitude >= knots[LAST_KNOT])
        return copysign(1, value);
    if (magnitude <= knots[0])
        return copysign(DBL_EPSILON, value);
    int low = 0;
    for (int stride = LAST_KNOT / 2; stride > 0; stride /= 2)
        if (knots[low + stride] < magnitude)
            low += stride;
    double between = (magnitude - knots[low]) / (knots[low + 1] - knots[low]);
    return copysign((low + between) / LAST_KNOT, value);
}

bool ms_view_scale_is_uniform(const ms_view_scale *scale) {
    return !scale->diverging && scale->knots[0] == scale->knots[LAST_KNOT];
}

ms_view_number ms_view_scale_label(const ms_view_scale *scale, double intensity) {
    if (intensity == 0 && scale->diverging)
        return ms_view_rough(0);
    ms_view_number value =
        ms_view_rough(copysign(scale->knots[lround(fabs(intensity) * LAST_KNOT)], intensity));
    ms_view_number label = value;
    if (intensity == 0 && scale->clipped)
        snprintf(label.text, sizeof label.text, "≤%.*s", (int)(sizeof label.text - sizeof "≤"),
                 value.text);
    return label;
}
