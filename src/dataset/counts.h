/* The usual preparation of counts, such as those of genes in cells. Every table here is tidy, and
 * has a row for each feature and a column for each node. */
#ifndef MS_DATASET_COUNTS_H
#define MS_DATASET_COUNTS_H

#include "points/sparse.h"

enum { MS_VARIABLE_FEATURES = 2000 };

/* What is true of all the values. */
typedef struct ms_value_range {
    float least, most; /* with 0 between them */
    bool finite, whole;
} ms_value_range;

/* This alone takes any table. */
ms_value_range ms_range_of_values(const ms_sparse *table);

static inline bool ms_range_is_of_counts(ms_value_range range) {
    return range.finite && range.whole && range.least == 0;
}

/* Of a feature's amounts over the nodes: its values before logs were taken. */
typedef struct ms_amounts {
    double mean, variance; /* the second over n - 1 */
} ms_amounts;

/* Adds each node's counts to `depths`. */
void ms_sum_depths(const ms_sparse *counts, double *depths);
/* Each count becomes ln(1 + count · target / depth), where `target` is chosen from the depths.
 * Describes each feature in `amounts`, over the nodes that have a depth. */
ms_status ms_normalize_counts(ms_sparse *counts, const double *depths, double *target,
                              ms_amounts *amounts, ms_context *context);
/* For a table that holds such logs already. */
ms_status ms_describe_logs(ms_sparse *logs, ms_amounts *amounts, ms_context *context);
/* Lists, rising, up to MS_VARIABLE_FEATURES that vary most for their mean. `chosen` has room for
 * every feature. */
ms_status ms_choose_variable(const ms_sparse *table, const ms_amounts *amounts, int32_t *chosen,
                             int32_t *count, ms_context *context);

#endif
