/* The other scales of a graph. */
#ifndef MS_EVIDENCE_RESOLUTION_SCALES_H
#define MS_EVIDENCE_RESOLUTION_SCALES_H

#include "evidence/resolution/compression.h"
#include "evidence/resolution/criterion.h"

/* Adds to the choice the coarser partition and the finer one that compress the graph most beyond
 * its labels, if they do so clearly. */
ms_status ms_name_scales(const ms_subject *subject, const ms_compressor *compressor,
                         const ms_sweep *sweep, ms_resolution *choice, ms_context *context);

#endif
