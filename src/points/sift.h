/* The innermost loop of a search for neighbours: a few points against a panel of others, in single
 * precision, and which of those pairs are within a limit. A product of matrices followed by a scan
 * takes three times as long, since every product then goes through memory. */
#ifndef MS_POINTS_SIFT_H
#define MS_POINTS_SIFT_H

#include <modscope/support.h>

/* Features are summed so many at a time, which bounds the rounding error. */
enum { MS_PANEL = 32, MS_SIFTED_ROWS = 6, MS_FEATURES_PER_SUM = 1024 };

/* A pair's `low` is the sum of its two floors, less the sum over the features of their products;
 * or with `manhattan`, of their minima. It passes if it is within the limit of either point. */
typedef struct ms_sieve {
    bool manhattan;
    size_t width;
    const float *rows[MS_SIFTED_ROWS];
    float row_floors[MS_SIFTED_ROWS], row_limits[MS_SIFTED_ROWS];
    const float *panel;           /* feature by feature, MS_PANEL values each */
    const float *floors, *limits; /* of its points. One whose floor is NaN never passes */

    float lows[MS_SIFTED_ROWS][MS_PANEL];
    uint32_t passed[MS_SIFTED_ROWS]; /* a bit for each point of the panel */
} ms_sieve;

typedef void ms_sifter(ms_sieve *sieve);

/* Those that this processor can run, from 0, the quickest first; NULL past the last. They differ
 * in rounding alone. */
ms_sifter *ms_sifter_at(int index);

#endif
