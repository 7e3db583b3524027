/* Null models: ways to draw graphs like a subject's, but without clusters. */
#ifndef MS_EVIDENCE_NULL_H
#define MS_EVIDENCE_NULL_H

#include <modscope/evidence.h>
#include <modscope/support.h>

#include "base/random.h"
#include "graph/graph.h"

typedef struct ms_null_model {
    ms_null_info info;
    bool draws_source; /* so the subject's transform is still to be applied */
    /* Learns what it needs of the subject, in memory from the pool. */
    ms_status (*fit)(const ms_subject *subject, ms_pool *pool, const void **fitted,
                     ms_context *context);
    /* `scratch` is released after the call. NULL for the unimodal null. */
    ms_status (*draw)(const ms_subject *subject, const void *fitted, ms_random *random,
                      ms_pool *scratch, ms_graph **graph, ms_context *context);
} ms_null_model;

extern const ms_null_model ms_rewire_null, ms_weights_null, ms_moments_null, ms_permute_null,
    ms_gaussian_null, ms_unimodal_null;

/* These two know nothing of how the edges came about. */
static inline bool ms_null_moves_edges(ms_null null) {
    return null == MS_NULL_REWIRE || null == MS_NULL_WEIGHTS;
}

enum { MS_NULL_OWN_GRAPHS = 3 };

/* A model fitted to a subject, whose source is not NULL. Threads may share it. */
typedef struct ms_null_sampler {
    const ms_subject *subject;
    ms_null null;
    const void *fitted;
    bool capped; /* the heaviest weights of its subject's graph, and of its draws, are lowered */
    ms_graph *own[MS_NULL_OWN_GRAPHS]; /* the graphs that it made for its subject, or NULL */
    struct ms_null_sampler
        *layers; /* for a layered graph; that of a layer without edges is empty */
    int32_t layer_count;
} ms_null_sampler;

ms_status ms_null_fit(const ms_subject *subject, ms_null null, ms_pool *pool,
                      ms_null_sampler *sampler, ms_context *context);
/* The same, for a copy of the subject whose graph can fairly be set against its nulls: weights that
 * dwarf the rest are capped, and a directed graph that is symmetric becomes undirected, as its
 * nulls would not be symmetric. Release the sampler even after a failure. */
ms_status ms_null_fit_fairly(const ms_subject *subject, ms_null null, ms_pool *pool,
                             ms_null_sampler *sampler, ms_context *context);
void ms_null_release(ms_null_sampler *sampler);
/* About how many bytes a draw takes at its peak. */
size_t ms_null_bytes(const ms_subject *subject);
ms_status ms_null_draw(const ms_null_sampler *sampler, ms_random *random, ms_graph **graph,
                       ms_context *context);

/* From null_layers.c: ms_null_fit_fairly, ms_null_bytes and ms_null_draw for a layered graph, which
 * they themselves do not take. */
ms_status ms_null_fit_layers(const ms_subject *subject, ms_null null, ms_pool *pool,
                             ms_null_sampler *sampler, ms_context *context);
size_t ms_null_layers_bytes(const ms_subject *subject);
ms_status ms_null_draw_layers(const ms_null_sampler *sampler, ms_random *random, ms_graph **graph,
                              ms_context *context);

#endif
