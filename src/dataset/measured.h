/* The inside of an ms_features. */
#ifndef MS_DATASET_MEASURED_H
#define MS_DATASET_MEASURED_H

#include <modscope/features.h>

#include "points/sparse.h"

struct ms_features {
    ms_names *names;
    /* Either `dense`, with a row for each node, or `sparse`, with a row for each feature. */
    ms_points *dense;
    ms_sparse sparse;
    bool borrowed; /* `dense` is the dataset's points, which needed no preparation */
    bool logs;
};

/* Features with names and no values yet. Takes over *titles, or numbers `count` features from
 * `first_number` if that is NULL. */
ms_status ms_features_create(ms_names **titles, int32_t count, int32_t first_number,
                             ms_features **features, ms_context *context);
/* The features of the given distinct nodes. They borrow `points`, which are those of the same
 * nodes, if the whole borrows. Free the result even on failure. */
ms_status ms_features_subset(const ms_features *features, const int32_t *nodes, int32_t count,
                             ms_points *points, ms_features **subset, ms_context *context);
void ms_features_free(ms_features *features);

#endif
