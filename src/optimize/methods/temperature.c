#include "optimize/methods/temperature.h"

#include <math.h>

#include "base/numeric.h"

enum { LANES = MS_SOFTMAX_PADDING + 1 };

/* Sums of x^p·e^(−x), where x is a gap below the top score over the temperature. */
typedef struct moments {
    double of[4];
} moments;

/* Fills `weights` with e^(−x) times the copies. The gaps are padded to whole vectors with huge
 * ones. */
MS_INLINE moments weigh_copies(const double *gaps, const double *copies, int32_t count,
                               double coldness, double *weights, bool has_copies) {
    double lanes[4][LANES] = {{0}};
    for (int32_t first = 0; first < count; first += LANES) {
#pragma omp simd
        for (int32_t lane = 0; lane < LANES; lane++) {
            double x = MS_MIN(gaps[first + lane] * coldness, 1000);
            double weight = ms_exp_negative(-x) * (has_copies ? copies[first + lane] : 1);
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

MS_VECTORIZED static moments weigh(ms_scores gaps, double coldness, double *weights) {
    return gaps.copies ? weigh_copies(gaps.values, gaps.copies, gaps.count, coldness, weights, true)
                       : weigh_copies(gaps.values, NULL, gaps.count, coldness, weights, false);
}

/* Halley's method on the coldness 1/T, kept within a bracket. The entropy is H = ln Z + E[x], and
 * falls as the coldness rises. */
static ms_softmax solve(ms_scores gaps, double target, double coldness, double *chances) {
    double low = 0;
    double high = INFINITY;
    for (int round = 0;; round++) {
        moments sums = weigh(gaps, coldness, chances);
        double share = 1 / sums.of[0];
        double mean = sums.of[1] * share;
        double variance = sums.of[2] * share - mean * mean;
        double skew = sums.of[3] * share - mean * (3 * variance + mean * mean);
        double entropy = log(sums.of[0]) + mean;
        double excess = entropy - target;
        if (fabs(excess) <= 1e-8 * variance || high - low <= 1e-12 * low || round == 200) {
            for (int32_t i = 0; i < gaps.count; i++)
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

static double copies_of(ms_scores scores, int32_t i) {
    return scores.copies ? scores.copies[i] : 1;
}

ms_softmax ms_softmax_at_entropy(ms_scores scores, double target, double tie, double guess,
                                 double *chances) {
    double *gaps = scores.values;
    double top = gaps[0];
    for (int32_t i = 1; i < scores.count; i++)
        top = MS_MAX(top, gaps[i]);
    double least_gap = INFINITY;
    double tied = 0, all = 0;
    for (int32_t i = 0; i < scores.count; i++) {
        double gap = top - gaps[i];
        all += copies_of(scores, i);
        tied += copies_of(scores, i) * ms_indicator(gap <= tie);
        least_gap = gap > tie && gap < least_gap ? gap : least_gap;
        gaps[i] = gap > tie ? gap : 0;
    }
    double floor = tied == 1 ? 0 : log(tied);
    bool frozen = target <= floor;
    /* ln(all) is at least 1 − 1/all, which usually spares the logarithm. */
    if (frozen || (target * all >= all - 1 && target >= log(all))) {
        for (int32_t i = 0; i < scores.count; i++)
            chances[i] = copies_of(scores, i) * (frozen ? (gaps[i] == 0) / tied : 1 / all);
        return frozen ? (ms_softmax){0, floor} : (ms_softmax){INFINITY, log(all)};
    }
    for (int32_t i = scores.count; i % LANES != 0; i++)
        gaps[i] = INFINITY;
    /* At usual targets the runner-up lies a few temperatures below the top. */
    double coldness = guess > 0 && guess < INFINITY
                          ? 1 / guess
                          : (2 + log(all / (target - floor)) * 0.65) / least_gap;
    return solve(scores, target, coldness, chances);
}
