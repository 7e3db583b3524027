/* Clusters as points at their masses, in a binary tree whose every cell knows the extent and the
 * first three moments of the points beneath it. A node's null term is linear in a cluster's mass,
 * so one cell can speak for thousands of clusters.
 *
 * It is a crit-bit tree on the interleaved bits of the masses. That needs no balancing, and its
 * shape depends only on the points that it holds. */
#ifndef MS_PARTITION_MASS_TREE_H
#define MS_PARTITION_MASS_TREE_H

#include "partition/objective.h"

#include <modscope/support.h>

typedef struct ms_mass_point {
    int32_t cluster;
    double mass[MS_MAX_NULL_RANK]; /* each between −2 and 2 */
} ms_mass_point;

typedef struct ms_mass_cell {
    int32_t count; /* of its points; a leaf has one */
    int32_t cluster;
    int32_t halves[2];
    int16_t fork; /* the bit in which the halves differ */
    bool stale;   /* its summary has yet to follow a change beneath it */
} ms_mass_cell;

/* Any number of trees share these cells. A tree is the number of its root, or 0 if it is empty. */
typedef struct ms_mass_forest {
    int rank;
    ms_mass_cell *cells;
    double *summaries;
    size_t summary_size;
    int32_t used, first_free;
} ms_mass_forest;

/* Takes room for so many points in all trees together, so that nothing else can fail. */
void ms_mass_forest_init(ms_mass_forest *forest, int rank, int32_t points, ms_pool *pool);
/* Empties it. Its trees are no more. */
void ms_mass_forest_clear(ms_mass_forest *forest);

/* A tree holds a cluster once at most. It is removed with the mass that it was inserted with. */
void ms_mass_tree_insert(ms_mass_forest *forest, int32_t *tree, const ms_mass_point *point);
void ms_mass_tree_remove(ms_mass_forest *forest, int32_t *tree, const ms_mass_point *point);
/* Brings the summaries up to date. Call it between any change and the last two functions. */
void ms_mass_tree_refresh(ms_mass_forest *forest, int32_t tree);

/* The half of a cell that one of its points lies in: 0 or 1. */
int ms_mass_cell_side(const ms_mass_forest *forest, int32_t cell, const ms_mass_point *point);
/* The cluster of a cell's point, by an index below its count. */
int32_t ms_mass_cell_cluster(const ms_mass_forest *forest, int32_t cell, int32_t index);

typedef struct ms_interval {
    double low, high;
} ms_interval;

/* A mean, and the sums of the squares and the cubes of the deviations from it. */
typedef struct ms_spread {
    double mean, squares, cubes;
} ms_spread;

/* Bounds on direction · mass over a cell's points, and its spread. */
ms_interval ms_mass_cell_bounds(const ms_mass_forest *forest, int32_t cell,
                                const double *direction);
ms_spread ms_mass_cell_spread(const ms_mass_forest *forest, int32_t cell, const double *direction);

#endif
