/* The other scales of a graph. */
#ifndef MS_EVIDENCE_RESOLUTION_SCALES_H
#define MS_EVIDENCE_RESOLUTION_SCALES_H

#include "evidence/resolution/compression.h"
#include "evidence/resolution/criterion.h"

/* The share of the connected nodes that are in clusters of three or fewer. `sizes` is scratch, one
 * for each node. */
double ms_dust_share(const ms_graph *graph, const int32_t *labels, int32_t *sizes);
/* With this much more dust than a coarser partition, clusters are crumbling rather than dividing.
 */
#define MS_DUSTY 0.1

/* Adds to the choice the coarser partition and the finer one that compress the graph most beyond
 * its labels, if they do so clearly. */
ms_status ms_name_scales(const ms_subject *subject, const ms_compressor *compressor,
                         const ms_sweep *sweep, ms_resolution *choice, ms_context *context);

#endif
