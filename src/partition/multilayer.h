/* The objective of a layered graph (Mucha et al. 2010), in the one form of objective.h:
 *
 *     Q = (Σ_s S_s·Q_s + ω·(couplings within clusters)) / (Σ_s S_s + ω·(all couplings))
 *
 * Q_s is the score of layer s by itself and S_s its strength, which is 2m if it is undirected and
 * unsigned. A coupling counts once from each end.
 *
 * W is the layers' own weights, read where they lie, and for ordered layers two more entries in a
 * row. The null term is over sparse masses, with a few dimensions for each layer. Unordered
 * coupling is a null term too, of the opposite sign: each common node is a dimension in which its
 * pairs have a mass of 1, so no two layers are ever listed together. */
#ifndef MS_PARTITION_MULTILAYER_H
#define MS_PARTITION_MULTILAYER_H

#include "partition/masses.h"
#include "partition/objective.h"

struct ms_multilayer {
    const ms_layers *layers;
    ms_objective **parts; /* of each layer, or NULL if it has no edges */
    double *shares;       /* of each layer's score in the whole */
    double tie;           /* what one coupling scores, from one end */
    int32_t widest_row;
    ms_masses masses;
    double *coefficients;     /* of each dimension */
    int32_t layer_dimensions; /* those after these are the common nodes' */
    ms_pool pool;
};

/* Completes an objective that has its graph and options. Release it even on failure. */
ms_status ms_multilayer_build(ms_objective *objective, ms_context *context);
void ms_multilayer_release(ms_objective *objective);

/* Room for one row of W. */
typedef struct ms_row_buffer {
    int32_t *column;
    double *value;
} ms_row_buffer;

void ms_row_buffer_init(ms_row_buffer *buffer, const ms_objective *objective, ms_pool *pool);
/* First the pair's row in its layer, and then its couplings. */
ms_row ms_multilayer_row(const ms_objective *objective, int32_t pair, ms_row_buffer buffer);

/* For weights with two scales: a row as if they had one, with its values in `room`. */
ms_row ms_rescaled_row(const ms_objective *objective, int32_t node, double *room);

/* A row of any objective's weights, before their scale. Its columns may be in any order. */
static inline ms_row ms_objective_row(const ms_objective *objective, int32_t node,
                                      ms_row_buffer buffer) {
    if (objective->multilayer)
        return ms_multilayer_row(objective, node, buffer);
    return ms_objective_has_two_scales(objective) ? ms_rescaled_row(objective, node, buffer.value)
                                                  : ms_matrix_row(&objective->weights, node);
}

/* How many entries the rows of any objective have in all. */
size_t ms_objective_entries(const ms_objective *objective);
/* What a copy of them takes. */
size_t ms_objective_bytes(const ms_objective *objective);

#endif
