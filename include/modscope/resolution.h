/* Choosing the resolution and the coupling from the data. The first is chosen by the sweep of
 * evidence.h, where a criterion that suits the subject picks among its partitions. See
 * modscope-evidence(7). */
#ifndef MODSCOPE_RESOLUTION_H
#define MODSCOPE_RESOLUTION_H

#include <modscope/evidence.h>

enum { MS_MAX_SCALES = 3, MS_REASON_SIZE = 240 };

/* Another partition that the data support, coarser or finer than the one chosen. */
typedef struct ms_scale {
    double resolution;
    int32_t clusters;
} ms_scale;

typedef struct ms_resolution {
    double resolution;
    /* The partition that the criterion prefers, numbered by ms_labels_renumber. It need not be the
     * one of highest score at this resolution. */
    const int32_t *labels;
    int32_t clusters;
    bool no_clusters; /* the data support none, so the labels are one cluster */
    bool settled;     /* a long search has little to add, as when the runs there agreed */
    double criterion; /* of the labels; NaN if the criterion rates no single partition */
    int32_t sampled;  /* the nodes that it was chosen on, or 0 if on all */
    int32_t grains;   /* the groups of points that stood in for them, or 0 */
    int32_t scale_count;
    ms_scale scales[MS_MAX_SCALES];   /* by rising resolution */
    char reason[MS_REASON_SIZE];      /* why, as a clause */
    char account[2 * MS_REASON_SIZE]; /* all of the above, as one line */
} ms_resolution;

/* Searches as a sweep by leiden with default options does, and so makes the same choice: of the
 * subject's optimizer, only the seed and the constraints count. With `clusters` above 0 it finds a
 * partition of exactly that many instead, or fails with MS_ERROR_ARGUMENT if there is none. All
 * that the subject points to must outlive the choice. Of a dense graph of over 4,000 nodes it
 * searches a sample, and of a neighbour graph of over a million edges the grains, unless the
 * subject's construction is `exact`. Its choice may then differ from the sweep's. */
MS_API ms_status ms_resolution_choose(const ms_subject *subject, int32_t clusters,
                                      ms_resolution **choice, ms_context *context);
MS_API void ms_resolution_free(ms_resolution *choice);

/* Takes what an optimizer found at the chosen resolution, numbered by ms_labels_renumber. If the
 * criterion prefers the choice's own partition, puts that in its place, and sets `replaced`. */
MS_API ms_status ms_resolution_review(const ms_resolution *choice, int32_t *labels, bool *replaced,
                                      ms_context *context);

/* A cheap check of the subject's resolution, from a partition found there and numbered by
 * ms_labels_renumber. If it is far off, `better` is an estimate of the right one; otherwise zeros.
 */
MS_API ms_status ms_resolution_doubt(const ms_subject *subject, const int32_t *labels,
                                     ms_scale *better, ms_context *context);

typedef struct ms_coupling {
    double coupling;
    /* The chance that a node has the cluster that it had in the layer before, or in unordered
     * layers its usual one. NaN if nothing is coupled. */
    double persistence;
    char account[MS_REASON_SIZE]; /* both, as one line */
} ms_coupling;

/* The coupling that suits a layered graph. It depends on nothing else, not even on a seed. */
MS_API ms_status ms_coupling_estimate(const ms_graph *graph, ms_coupling *choice,
                                      ms_context *context);

#endif
