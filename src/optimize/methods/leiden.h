/* Two passes of the Leiden algorithm, and then a check that every cluster is connected. It is the
 * method leiden, and also how evolve begins.
 *
 * Coupled layers are aligned after each pass. From nothing, they get a second run that starts with
 * the layers pooled, and the better one counts: either can end far below the other. */
#ifndef MS_OPTIMIZE_METHODS_LEIDEN_H
#define MS_OPTIMIZE_METHODS_LEIDEN_H

#include "optimize/multilevel/cycle.h"

typedef struct ms_leiden {
    /* The caller's. The labels are changed in place, and have the pins in place. */
    const ms_quotient *quotient;
    ms_cycle *cycle;
    int32_t *labels;
    int32_t *spare; /* room for as many, if the labels are from nothing; else NULL */

    double score; /* before this pass */
    bool feasible;
    int passes; /* finished */
    bool loosening;
    ms_quotient finer; /* the quotient at the resolution for loosening */
    bool aligned;      /* since the latest pass */
    bool rising;       /* that pass and the alignment gained enough to go on */
    bool pooled;       /* the second run has begun, and `spare` has the labels of the first */
    double spare_score;
    bool resumed; /* the better of the two is having its last pass */
    bool finished;
} ms_leiden;

/* Takes a struct with only the caller's fields set. These three publish and offer what they find.
 * The search's random numbers are copied, and not used up. */
ms_status ms_leiden_begin(ms_leiden *self, ms_search *search, ms_context *context);
/* One phase. After a cancellation, call it again to go on. */
ms_status ms_leiden_step(ms_leiden *self, ms_search *search, ms_context *context);
/* Ends a cancelled phase where it stands. */
void ms_leiden_salvage(ms_leiden *self, ms_search *search);

#endif
