/* A growing list of weighted arcs, and the sparse matrix that it becomes in the same memory. */
#ifndef MS_GRAPH_ASSEMBLE_H
#define MS_GRAPH_ASSEMBLE_H

#include "graph/matrix.h"

/* Start from {0}. */
typedef struct ms_arcs {
    uint64_t *ends;  /* see ms_arc */
    double *weights; /* NULL while every weight is 1 */
    size_t count, capacity;
} ms_arcs;

static inline uint64_t ms_arc(int32_t from, int32_t to) {
    return (uint64_t)from << 32 | (uint32_t)to;
}

/* The top bit of `ends` is left for callers to mark arcs with. */
static inline int32_t ms_arc_from(uint64_t ends) {
    return (int32_t)(ends >> 32 & INT32_MAX);
}

static inline int32_t ms_arc_to(uint64_t ends) {
    return (int32_t)(ends & INT32_MAX);
}

static inline double ms_arc_weight(const ms_arcs *arcs, size_t index) {
    return arcs->weights ? arcs->weights[index] : 1;
}

/* Both return false when memory runs out. */
bool ms_arcs_reserve(ms_arcs *arcs, size_t needed, bool weighted);

static inline bool ms_arcs_add(ms_arcs *arcs, uint64_t ends, double weight) {
    bool weighted = arcs->weights || weight != 1;
    if ((arcs->count == arcs->capacity || (weighted && !arcs->weights)) &&
        !ms_arcs_reserve(arcs, arcs->count + 1, weighted))
        return false;
    if (arcs->weights)
        arcs->weights[arcs->count] = weight;
    arcs->ends[arcs->count++] = ends;
    return true;
}

void ms_arcs_release(ms_arcs *arcs);

/* Takes over the arcs, even on failure. Drops zeros, sums repeats and counts them in `repeats`. */
ms_status ms_matrix_from_arcs(int32_t size, ms_arcs *arcs, ms_matrix *matrix, size_t *repeats,
                              ms_context *context);

/* Sorts keys of at most `bits` bits in place, and their weights along if there are any. Equal keys
 * end in an order that depends on the input alone. */
ms_status ms_sort_keys(uint64_t *keys, double *weights, size_t count, int bits,
                       ms_context *context);

#endif
