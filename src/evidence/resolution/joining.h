/* Joining pieces into the groups that valleys of density separate. */
#ifndef MS_EVIDENCE_RESOLUTION_JOINING_H
#define MS_EVIDENCE_RESOLUTION_JOINING_H

#include "evidence/resolution/pieces.h"

typedef struct ms_joining {
    int32_t *group; /* of each piece, named after one of its pieces */
    int32_t count;
    /* In standard errors, of the deepest valley between the groups. It is infinite if some do not
     * touch at all. Of a single group, it is that of the last valley that was crossed. */
    double depth;
} ms_joining;

/* Joins touching groups in the order in which a falling resolution would, but never across a
 * valley deeper than `limit`. The pieces were cut at `resolution`, and their pool owns the result.
 */
ms_status ms_join_pieces(const ms_pieces *pieces, double resolution, double limit,
                         ms_joining *result, ms_context *context);

#endif
