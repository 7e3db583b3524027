/* How far each cluster of a partition can be trusted. See modscope-evidence(7). */
#ifndef MODSCOPE_TRUST_H
#define MODSCOPE_TRUST_H

#include <modscope/evidence.h>

/* A figure that cannot be had is NaN. */
typedef struct ms_cluster_trust {
    /* The weight that leaves it, over its strength or that of all other nodes if that is less. */
    double conductance;
    /* Its mean Jaccard index with the best match among the clusters of resampled data. */
    double stability;
    int32_t nearest; /* the cluster that it is most joined to, or -1 if no edge leads to one */
    /* From that cluster, or else from all others, in units of the most that noise gives. */
    double separation;
    bool distinct; /* the separation is over 1 */
} ms_cluster_trust;

/* What tables call those fields. */
#define MS_TITLE_CONDUCTANCE "conductance"
#define MS_TITLE_STABILITY "stability"
#define MS_TITLE_NEAREST "nearest_cluster"
#define MS_TITLE_SEPARATION "separation"
#define MS_TITLE_DISTINCT "distinct"

/* What is drawn again. */
typedef enum ms_resampled {
    MS_RESAMPLED_NODES,
    MS_RESAMPLED_ENTRIES,     /* of a dense weighted matrix */
    MS_RESAMPLED_OBSERVATIONS /* of correlations, covariances or cosines built from features */
} ms_resampled;

typedef struct ms_trust_basis {
    int32_t resamples;
    ms_resampled resampled;
    ms_null null; /* what stands for noise; automatic if none suits, and so none was used */
} ms_trust_basis;

/* Fills one of `each` for each cluster, of labels that are below `clusters`. Resampled and null
 * graphs are clustered by the subject's optimizer, without its pins or start. */
MS_API ms_status ms_trust_measure(const ms_subject *subject, const int32_t *labels,
                                  int32_t clusters, ms_cluster_trust *each, ms_trust_basis *basis,
                                  ms_context *context);

#endif
