/* The partition that an ensemble agrees on, found without its co-assignment matrix. */
#ifndef MS_EVIDENCE_VOTE_H
#define MS_EVIDENCE_VOTE_H

#include <modscope/measure.h>

/* Every partition of the ensemble, and `labels`, is numbered by ms_labels_renumber and leaves out
 * the same nodes. With `revise`, `labels` is a start, and becomes the consensus. Either way each
 * node's stability in it is stored. */
ms_status ms_vote(const ms_ensemble *ensemble, bool revise, int32_t *labels, double *stability,
                  ms_context *context);

#endif
