/* The softmax of scores over a temperature, and the temperature that gives a chosen entropy. */
#ifndef MS_OPTIMIZE_METHODS_TEMPERATURE_H
#define MS_OPTIMIZE_METHODS_TEMPERATURE_H

#include <modscope/base.h>

/* The arrays below have room for this many items more than their count. */
enum { MS_SOFTMAX_PADDING = 3 };

typedef struct ms_softmax {
    double temperature, entropy;
} ms_softmax;

/* Fills `chances` with softmax(scores/T) at the target entropy, and overwrites `scores`, which
 * are finite. Scores within `tie` of the top one count as equal to it. If those alone reach the
 * target, T is 0; if all the scores together cannot, T is infinite. */
ms_softmax ms_softmax_at_entropy(double *scores, int32_t count, double target, double tie,
                                 double *chances);

#endif
