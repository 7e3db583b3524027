/* Clusters within clusters, as compression judges them. All partitions here are numbered by
 * ms_labels_renumber. */
#ifndef MS_EVIDENCE_RESOLUTION_NESTING_H
#define MS_EVIDENCE_RESOLUTION_NESTING_H

#include <modscope/evidence.h>

#include "evidence/resolution/compression.h"

/* No one resolution suits clusters of very different sizes: where the large ones are whole, the
 * small ones are still joined. This runs leiden in each cluster as a graph of its own, and keeps
 * the divisions that compress the whole graph further. It heeds no constraints. */
ms_status ms_divide_clusters(const ms_subject *subject, const ms_compressor *compressor,
                             int32_t *labels, ms_context *context);

/* The nats that each of two partitions saves in a model that has the other already. */
typedef struct ms_nesting {
    double coarse, fine;
} ms_nesting;

ms_status ms_rate_nesting(const ms_compressor *compressor, const int32_t *coarse,
                          const int32_t *fine, ms_nesting *savings, ms_context *context);

#endif
