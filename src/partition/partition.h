/* A partition in double precision that prices the moves of one node, and keeps its score. */
#ifndef MS_PARTITION_PARTITION_H
#define MS_PARTITION_PARTITION_H

#include "partition/multilayer.h"

#include <modscope/support.h>

typedef struct ms_partition {
    const ms_objective *objective;
    double score;
    int32_t *labels;
    int32_t clusters;
    int32_t *order; /* every possible label: those in use, then the free ones */
    int32_t *place; /* of each label in `order` */
    int32_t *size;
    double *mass; /* labels × rank */
    /* For a dense graph, links[c][i] is the weight from node i into cluster c, so that pricing
     * does not read the node's row. For a sparse graph, NULL. */
    double **links;
    /* For a layered graph. */
    ms_tally tally;
    ms_row_buffer buffer;
    ms_pool pool;
} ms_partition;

/* Gains are equal if they differ by less than this share of the size of their terms. */
static const double MS_TIE_SHARE = 1e-11;

/* Every connected node must have a label below the number of nodes. Release it even on failure. */
ms_status ms_partition_init(ms_partition *partition, const ms_objective *objective,
                            const int32_t *labels, ms_context *context);
void ms_partition_release(ms_partition *partition);

/* Fills gains[p] with the change in score from moving `node` to cluster order[p], for p up to and
 * including `clusters`, which stands for a new cluster. Returns the size of the terms involved,
 * against which rounding is judged. */
double ms_partition_price(const ms_partition *partition, int32_t node, double *gains);
/* Moves a node to any label, with the gain that ms_partition_price gave. */
ms_status ms_partition_move(ms_partition *partition, int32_t node, int32_t label, double gain,
                            ms_context *context);

#endif
