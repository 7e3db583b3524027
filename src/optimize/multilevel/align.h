/* Moves that only a layered graph has. Both take the finest quotient. */
#ifndef MS_OPTIMIZE_MULTILEVEL_ALIGN_H
#define MS_OPTIMIZE_MULTILEVEL_ALIGN_H

#include "optimize/multilevel/cycle.h"

/* Renames the clusters within each layer so that more coupled pairs agree. No layer's own partition
 * changes, so the score can only rise; moves of one cluster at a time cannot swap two names (Bazzi
 * et al. 2016). Leaves the labels alone if that would break a constraint. Never cancelled. */
ms_status ms_align_layers(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                          ms_context *context);

/* Labels that put each common node in one cluster for all layers, with the pins in place. A pass
 * that contracts them first clusters the sum of the layers, where faint clusters are plainest. */
ms_status ms_join_copies(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                         ms_context *context);

#endif
