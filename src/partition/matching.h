/* Pairing the clusters of one partition with those of another. */
#ifndef MS_PARTITION_MATCHING_H
#define MS_PARTITION_MATCHING_H

#include <modscope/base.h>

typedef struct ms_shared_nodes {
    int32_t row, column, nodes;
} ms_shared_nodes;

/* A sparse table of how many nodes two clusters share. */
typedef struct ms_overlaps {
    int32_t rows, columns;
    const ms_shared_nodes *cells; /* those that are not empty, row by row */
    const int32_t *row_start;     /* where each row begins among them, and where the last ends */
} ms_overlaps;

/* The one-to-one matching that shares the most nodes: each row's column, or -1. */
ms_status ms_match_overlaps(const ms_overlaps *table, int32_t *partner, ms_context *context);

#endif
