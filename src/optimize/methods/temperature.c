#include "optimize/methods/temperature.h"

#include <math.h>

#include "base/numeric.h"

enum { LANES = MS_SOFTMAX_PADDING + 1 };

/* Sums of x^p·e^(−x), where x is a gap below the top score over the temperature. */
typedef struct moments {
    double of[4];
} moments;

/* Fills `weights` with e^(−x). The gaps are padded to whole vectors with huge ones. */
MS_VECTORIZED static moments weigh(const double *gaps, int32_t count, double coldness,
                                   double *weights) {
    double lanes[4][LANES] = {{0}};
    for (int32_t first = 0; first < count; first += LANES) {
#pragma omp simd
        for (int32_t lane = 0; lane < LANES; lane++) {
            double x = MS_MIN(gaps[first + lane] * coldness, 1000);
            double weight = ms_exp_negative(-x);
            weights[first + lane] = weight;
            lanes[0][lane] += weight;
            lanes[1][lane] += weight * x;
            lanes[2][lane] += weight * x * x;
            lanes[3][lane] += weight * x * x * x;
        }
    }
    moments sums;
    for (int p = 0; p < 4; p++)
        sums.of[p] = (lanes[p][0] + lanes[p][1]) + (lanes[p][2] + lanes[p][3]);
    return sums;
}

/* Halley's method on the coldness 1/T, kept within a bracket. The entropy is H = ln Z + E[x], and
 * falls as the coldness rises. */
static ms_softmax solve(const double *gaps, int32_t count, double target, double coldness,
                        double *chances) {
    double low = 0;
    double high = INFINITY;
    for (int round = 0;; round++) {
        moments sums = weigh(gaps, count, coldness, chances);
        double share = 1 / sums.of[0];
        double mean = sums.of[1] * share;
        double variance = sums.of[2] * share - mean * mean;
        double skew = sums.of[3] * share - mean * (3 * variance + mean * mean);
        double entropy = log(sums.of[0]) + mean;
        double excess = entropy - target;
        if (fabs(excess) <= 1e-8 * variance || high - low <= 1e-12 * low || round == 200) {
            for (int32_t i = 0; i < count; i++)
                chances[i] *= share;
            return (ms_softmax){1 / coldness, entropy};
        }
        if (excess > 0)
            low = coldness;
        else
            high = coldness;
        /* By the relative change in coldness, H' = −variance and H'' = skew − variance. */
        double next = coldness * (1 + 2 * excess * variance /
                                          (2 * variance * variance - excess * (skew - variance)));
        if (next > low && next < high && round < 20)
            coldness = next;
        else if (low > 0 && high < INFINITY)
            coldness = sqrt(low) * sqrt(high);
        else
            coldness *= excess > 0 ? 3 : 1. / 3;
    }
}

ms_softmax ms_softmax_at_entropy(double *scores, int32_t count, double target, double tie,
                                 double *chances) {
    double top = scores[0];
    for (int32_t i = 1; i < count; i++)
        top = MS_MAX(top, scores[i]);
    double *gaps = scores;
    double least_gap = INFINITY;
    int32_t tied = 0;
    for (int32_t i = 0; i < count; i++) {
        double gap = top - scores[i];
        tied += gap <= tie;
        least_gap = gap > tie && gap < least_gap ? gap : least_gap;
        gaps[i] = gap > tie ? gap : 0;
    }
    double floor = tied == 1 ? 0 : log(tied);
    bool frozen = target <= floor;
    /* ln(count) is at least 1 − 1/count, which usually spares the logarithm. */
    if (frozen || (target * count >= count - 1 && target >= log(count))) {
        for (int32_t i = 0; i < count; i++)
            chances[i] = frozen ? (gaps[i] == 0) / (double)tied : 1.0 / count;
        return frozen ? (ms_softmax){0, floor} : (ms_softmax){INFINITY, log(count)};
    }
    for (int32_t i = count; i % LANES != 0; i++)
        gaps[i] = INFINITY;
    /* At usual targets the runner-up lies a few temperatures below the top. */
    return solve(gaps, count, target, (2 + log(count / (target - floor)) * 0.65) / least_gap,
                 chances);
}
