/* What the ways of computing silhouettes share. */
#ifndef MS_MEASURE_SILHOUETTE_TASK_H
#define MS_MEASURE_SILHOUETTE_TASK_H

#include <math.h>

#include <modscope/measure.h>

#include "graph/matrix.h"
#include "measure/groups.h"

#define MS_SILHOUETTE_STAGE "silhouettes"

/* The silhouettes of the members of at least two groups are wanted. */
typedef struct ms_silhouette_task {
    ms_groups groups;
    ms_metric metric; /* never the default */
    ms_between between;
    bool exact;
    int32_t partitions;     /* as in the options, but never 0 */
    ms_silhouette *results; /* by node */
    ms_pool pool;           /* released when the task ends */
} ms_silhouette_task;

/* One node's distances to the groups met so far. */
typedef struct ms_distance_sums {
    double inside, outside;   /* summed, to its own group and to the others */
    double nearest, furthest; /* the mean distances to those other groups */
    int32_t nearest_group;
} ms_distance_sums;

static inline ms_distance_sums ms_distance_sums_empty(void) {
    return (ms_distance_sums){.nearest = INFINITY};
}

/* Takes in the summed distance to a whole group. */
static inline void ms_distance_sums_add(ms_distance_sums *summed, bool own, int32_t group,
                                        int32_t size, double sum) {
    if (own) {
        summed->inside = sum;
        return;
    }
    double mean = sum / size;
    summed->outside += sum;
    summed->furthest = mean > summed->furthest ? mean : summed->furthest;
    if (mean < summed->nearest) {
        summed->nearest = mean;
        summed->nearest_group = group;
    }
}

/* Stores a node's silhouette, from distances that were multiplied by `scale`. */
void ms_silhouette_store(const ms_silhouette_task *task, int32_t node,
                         const ms_distance_sums *summed, double scale);

/* A table whose rows are made on demand, from any thread. */
typedef struct ms_row_source {
    size_t width;
    void (*fetch)(const void *data, int32_t node, double *row);
    const void *data;
} ms_row_source;

/* Cosine or correlation, from the sum of each group's unit rows. */
ms_status ms_silhouette_by_centroids(ms_silhouette_task *task, const ms_row_source *rows,
                                     ms_context *context);
/* Euclidean, Manhattan or given distances, pair by pair. The task's members are `members` among
 * the points. */
ms_status ms_silhouette_by_pairs(ms_silhouette_task *task, const ms_points *points,
                                 const int32_t *members, ms_context *context);
/* Euclidean, for many points. Gives MS_DONE where pair by pair would be quicker. */
ms_status ms_silhouette_by_samples(ms_silhouette_task *task, const ms_points *points,
                                   ms_context *context);
/* Manhattan, likewise. */
ms_status ms_silhouette_by_sorting(ms_silhouette_task *task, const ms_points *points,
                                   ms_context *context);

/* A graph's nodes as points. The table is symmetric, so a row is also a column. */
typedef struct ms_adjacency {
    const ms_matrix *weights; /* symmetric; its diagonal does not count */
    double *own;              /* each row's own entry */
    double scale;             /* the weights are the true ones multiplied by this */
    int32_t *columns;         /* those that count, in order */
    int32_t width;
} ms_adjacency;

/* For sparse weights: cosine or correlation, and Euclidean or Manhattan. */
ms_status ms_silhouette_by_index(ms_silhouette_task *task, const ms_adjacency *rows,
                                 ms_context *context);
ms_status ms_silhouette_by_overlaps(ms_silhouette_task *task, const ms_adjacency *rows,
                                    ms_context *context);

#endif
