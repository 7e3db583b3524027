/* Making a partition meet the pins, the most clusters and the least size, at little cost. */
#ifndef MS_OPTIMIZE_MULTILEVEL_CONSTRAIN_H
#define MS_OPTIMIZE_MULTILEVEL_CONSTRAIN_H

#include "optimize/multilevel/cycle.h"

/* Moves the pinned nodes to a cluster for each pin. Labels that agree with the pins stay. */
ms_status ms_constrain_pins(const ms_quotient *quotient, int32_t *labels, ms_context *context);
/* Merges clusters, and tops up pinned ones, until they are few and large enough. That always
 * succeeds on the finest quotient. Leaves the result loaded. */
ms_status ms_constrain_sizes(ms_cycle *cycle, const ms_quotient *quotient, int32_t *labels,
                             ms_context *context);
/* Labels of the finest quotient from the graph's, with the pins in place. */
ms_status ms_constrain_import(const ms_search *search, const ms_quotient *quotient,
                              const int32_t *graph_labels, int32_t *labels, ms_context *context);
/* Publishes the loaded labels, and offers them if they meet the constraints, which it returns. */
bool ms_constrain_offer(ms_search *search, const ms_mover *mover);
/* Applies the pins and the sizes to labels of the graph, and makes the result the search's current
 * labels. */
ms_status ms_constrain_and_publish(ms_search *search, const int32_t *graph_labels,
                                   ms_context *context);

#endif
