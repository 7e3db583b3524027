#include "evidence/resolution/profile.h"

#include <math.h>

/* What it costs, in standard errors, to look for a narrow valley as well as a wide one. */
static const double NARROW_PENALTY = 0.5;

/* In bins. Points are counted in windows, and a valley keeps clear of the centroids. */
enum {
    SPAN = MS_PROFILE_SPAN,
    MARGIN = MS_PROFILE_MARGIN,
    BINS = SPAN + 2 * MARGIN,
    WINDOW = SPAN / 3,
    CLEARANCE = 2
};

void ms_profile_add(ms_profile *self, double position, double weight) {
    double bin = position * SPAN + MARGIN;
    if (bin >= 0 && bin < BINS)
        self->counts[(int)bin] += weight;
}

/* The signed root of the likelihood ratio statistic for two Poisson counts, against the valley's
 * expecting `ratio` times as many as the peak. */
static double deficit(double valley, double peak, double ratio) {
    double expected = (valley + peak) * ratio / (1 + ratio);
    double half = (valley > 0 ? valley * log(valley / expected) : 0) +
                  (peak > 0 ? peak * log(peak * ratio / expected) : 0);
    return copysign(sqrt(fmax(2 * half, 0)), expected - valley);
}

static double fullest_window(const double *before, int from, int to) {
    double most = 0;
    for (int bin = from; bin + WINDOW <= to; bin++)
        most = fmax(most, before[bin + WINDOW] - before[bin]);
    return most;
}

static double deepest_valley(const double *before, int width, double share) {
    double depth = -INFINITY;
    for (int bin = MARGIN + CLEARANCE; bin + width <= MARGIN + SPAN - CLEARANCE; bin++) {
        double peak =
            fmin(fullest_window(before, 0, bin), fullest_window(before, bin + width, BINS));
        depth =
            fmax(depth, deficit(before[bin + width] - before[bin], peak, share * width / WINDOW));
    }
    return depth;
}

double ms_profile_depth(const ms_profile *self, double share) {
    double before[BINS + 1] = {0};
    for (int bin = 0; bin < BINS; bin++)
        before[bin + 1] = before[bin] + self->counts[bin];
    return fmax(deepest_valley(before, WINDOW, share),
                deepest_valley(before, WINDOW / 2, share) - NARROW_PENALTY);
}
