/* A round of greedy moves on a large quotient, which threads share, with the same result on any
 * number of them.
 *
 * The queue is taken in batches. Scouts weigh all the nodes of a batch against the partition as it
 * stands, and propose moves. One thread then takes the proposals in order. It brings each up to
 * date with the moves before it, which takes no pass over the node's arcs, and makes it if it still
 * gains. So every move gains exactly what is counted, as it does one node at a time. */
#ifndef MS_OPTIMIZE_MULTILEVEL_BATCH_H
#define MS_OPTIMIZE_MULTILEVEL_BATCH_H

#include "optimize/multilevel/mover.h"

/* Whether a round of this many visits is made in batches. */
bool ms_batches_pay(const ms_quotient *quotient, int32_t visits);
/* Visits what is left of the round, whose nodes must not wrap around the ring. The nodes that it
 * wakes are marked as queued, but not all are in the ring. After a cancellation, call it again to
 * go on. */
ms_status ms_move_in_batches(ms_mover *mover, ms_context *context);

#endif
