/* Two passes of the Leiden algorithm, and then a check that every cluster is connected. It is the
 * method leiden, and also how evolve begins. */
#ifndef MS_OPTIMIZE_METHODS_LEIDEN_H
#define MS_OPTIMIZE_METHODS_LEIDEN_H

#include "optimize/multilevel/cycle.h"

typedef struct ms_leiden {
    /* The caller's. The labels are changed in place, and have the pins in place. */
    const ms_quotient *quotient;
    ms_cycle *cycle;
    int32_t *labels;

    double score; /* before this pass */
    bool feasible;
    int passes; /* finished */
    bool loosening;
    ms_quotient finer; /* the quotient at the resolution for loosening */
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
