/* The softmax of scores over a temperature, and the temperature that gives a chosen entropy. */
#ifndef MS_OPTIMIZE_METHODS_TEMPERATURE_H
#define MS_OPTIMIZE_METHODS_TEMPERATURE_H

#include <modscope/base.h>

/* The arrays below have room for this many items more than their count. */
enum { MS_SOFTMAX_PADDING = 3 };

typedef struct ms_softmax {
    double temperature, entropy;
} ms_softmax;

/* Scores, each of which may stand for any number of equal ones. */
typedef struct ms_scores {
    int32_t count;
    double *values; /* finite */
    double *copies; /* how many each stands for, which need not be whole; NULL for one each */
} ms_scores;

/* Fills `chances` with softmax(scores/T) at the target entropy, for all copies of a score together,
 * and overwrites the values. Scores within `tie` of the top one count as equal to it. If those
 * alone reach the target, T is 0; if all the scores together cannot, T is infinite. `guess` is a
 * temperature to begin the search from, or 0. */
ms_softmax ms_softmax_at_entropy(ms_scores scores, double target, double tie, double guess,
                                 double *chances);

#endif
