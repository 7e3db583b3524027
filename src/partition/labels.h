/* Label arrays, as the library handles them inside. */
#ifndef MS_PARTITION_LABELS_H
#define MS_PARTITION_LABELS_H

#include <modscope/partition.h>

/* Copies labels so that every connected node has a cluster below *clusters, and no isolated one
 * has any. Connected nodes without a cluster each get their own. */
ms_status ms_labels_complete(const int32_t *labels, const ms_graph *graph, int32_t *complete,
                             int32_t *clusters, ms_context *context);

/* Lists the nodes cluster by cluster, each in rising order: cluster c is members[first[c]] up to
 * members[first[c + 1]]. Labels are below `clusters`; negative ones are left out. */
void ms_labels_group(const int32_t *labels, int32_t nodes, int32_t clusters, int32_t *first,
                     int32_t *members);

#endif
