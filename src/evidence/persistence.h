/* How long nodes keep their clusters from layer to layer, fitted to their edges.
 *
 * A pair's field to a cluster is its weight into it less their null term. Its layer alone gives it
 * odds of exp(sharpness × field) for each cluster. A node keeps its cluster, from the layer before
 * or else from a home of its own, with the chance `persistence`, and otherwise draws one afresh
 * (Pamfil et al. 2019). Both numbers are fitted by how well the other layers then predict each
 * one's odds. That assumes no law for the weights. It also sums over a node's own clusters, where
 * counting their changes would only echo the coupling that found them. */
#ifndef MS_EVIDENCE_PERSISTENCE_H
#define MS_EVIDENCE_PERSISTENCE_H

#include "partition/multilayer.h"

typedef struct ms_persistence {
    double persistence;
    double sharpness; /* for fields in the objective's units */
    double evidence;  /* in nats: how much likelier that makes the fields than independent layers */
    double clusters;  /* the effective number in a layer */
} ms_persistence;

/* The root of a pair's summed squares of weights, which is about the noise in its fields. */
ms_status ms_field_noise(const ms_objective *uncoupled, double *noise, ms_context *context);

/* Takes the objective of a layered graph at coupling 0, and labels from ms_labels_renumber. */
ms_status ms_persistence_fit(const ms_objective *uncoupled, const int32_t *labels, double noise,
                             ms_persistence *fit, ms_context *context);

#endif
