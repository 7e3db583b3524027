/* The graph that other data from the same source might have given. */
#ifndef MS_EVIDENCE_RESAMPLE_H
#define MS_EVIDENCE_RESAMPLE_H

#include <modscope/trust.h>

#include "base/random.h"

ms_resampled ms_resampled_of(const ms_subject *subject);
/* `nodes` has room for all of the subject's, and gets those that the new graph's nodes stand for.
 */
ms_status ms_resample(const ms_subject *subject, ms_random *random, int32_t *nodes,
                      ms_graph **graph, ms_context *context);

#endif
