/* The sweep, as the choice of a resolution uses it. */
#ifndef MS_EVIDENCE_SWEEP_H
#define MS_EVIDENCE_SWEEP_H

#include "evidence/resolution/criterion.h"

/* The default sweep without its silhouettes. With `clusters` above 0, it seeks that many. */
ms_status ms_sweep_create_bare(const ms_subject *subject, int32_t clusters, ms_study **study,
                               ms_context *context);
const ms_judge *ms_sweep_judge(const ms_study *study);

#endif
