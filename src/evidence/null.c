/* The table of null models, and the choice among them. */
#include "evidence/null.h"

#include <string.h>

#include "base/context.h"
#include "evidence/dwarfing.h"
#include "evidence/edges.h"
#include "evidence/moments.h"
#include "graph/layers.h"
#include "points/vectors.h"

static const ms_null_model automatic = {.info = {"auto", "the one that suits the input"}};

static const ms_null_model *const models[] = {
    [MS_NULL_AUTOMATIC] = &automatic,       [MS_NULL_REWIRE] = &ms_rewire_null,
    [MS_NULL_WEIGHTS] = &ms_weights_null,   [MS_NULL_MOMENTS] = &ms_moments_null,
    [MS_NULL_PERMUTE] = &ms_permute_null,   [MS_NULL_GAUSSIAN] = &ms_gaussian_null,
    [MS_NULL_UNIMODAL] = &ms_unimodal_null,
};

const ms_null_info *ms_null_at(int index) {
    return index >= 0 && index <= MS_NULL_UNIMODAL ? &models[index]->info : NULL;
}

static ms_status choose(ms_null_sampler *sampler, ms_pool *pool, ms_context *context) {
    const ms_subject *subject = sampler->subject;
    if (subject->points) {
        bool neighbors = subject->construction.similarity == MS_SIMILARITY_KNN;
        sampler->null = neighbors ? MS_NULL_UNIMODAL : MS_NULL_PERMUTE;
        return MS_OK;
    }
    sampler->null = ms_is_dense_and_weighted(subject->graph) ? MS_NULL_WEIGHTS : MS_NULL_REWIRE;
    if (!ms_moments_can_fit(subject->source) || !ms_has_unequal_weights(subject->source))
        return MS_OK;
    const void *fitted = NULL;
    MS_TRY(ms_moments_null.fit(subject, pool, &fitted, context));
    if (((const ms_moments *)fitted)->suits) {
        sampler->null = MS_NULL_MOMENTS;
        sampler->fitted = fitted;
    }
    return MS_OK;
}

static ms_status fit(const ms_subject *subject, ms_null null, ms_pool *pool,
                     ms_null_sampler *sampler, ms_context *context) {
    sampler->subject = subject;
    sampler->null = null;
    MS_TRY(ms_refuse_layers(subject->graph, "this null model", context));
    if (!ms_null_at((int)null))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no null model %d", (int)null);
    if (null == MS_NULL_AUTOMATIC)
        MS_TRY(choose(sampler, pool, context));
    if (sampler->fitted)
        return MS_OK;
    return models[sampler->null]->fit(sampler->subject, pool, &sampler->fitted, context);
}

ms_status ms_null_fit(const ms_subject *subject, ms_null null, ms_pool *pool,
                      ms_null_sampler *sampler, ms_context *context) {
    *sampler = (ms_null_sampler){0};
    return fit(subject, null, pool, sampler, context);
}

static ms_status undirect_if_symmetric(const ms_graph **graph, ms_graph **made,
                                       ms_context *context) {
    const double rounding = 1e-6;
    ms_symmetry symmetry = MS_ASYMMETRIC;
    if ((*graph)->info.directed)
        MS_TRY(ms_matrix_symmetry(&(*graph)->weights, rounding, &symmetry, context));
    if (symmetry != MS_SYMMETRIC && symmetry != MS_NEARLY_SYMMETRIC)
        return MS_OK;
    MS_TRY(ms_graph_transform(*graph, &(ms_transform){.symmetrize = true}, made, context));
    if ((*graph)->diagonal) { /* which tells correlations from covariances */
        size_t nodes = (size_t)(*graph)->info.nodes;
        if (!((*made)->diagonal = ms_allocate(nodes, sizeof(double))))
            return MS_FAIL_MEMORY(context);
        memcpy((*made)->diagonal, (*graph)->diagonal, nodes * sizeof(double));
    }
    *graph = *made;
    return MS_OK;
}

ms_status ms_null_fit_fairly(const ms_subject *subject, ms_null null, ms_pool *pool,
                             ms_null_sampler *sampler, ms_context *context) {
    *sampler = (ms_null_sampler){0};
    ms_subject *fair = MS_TAKE(pool, fair, 1);
    if (!fair)
        return MS_FAIL_MEMORY(context);
    *fair = *subject;
    MS_TRY(undirect_if_symmetric(&fair->graph, &sampler->own[0], context));
    if (subject->source == subject->graph)
        fair->source = fair->graph;
    else
        MS_TRY(undirect_if_symmetric(&fair->source, &sampler->own[1], context));
    sampler->capped = ms_weights_dwarf(fair->graph);
    if (sampler->capped) {
        MS_TRY(ms_cap_weights(fair->graph, &sampler->own[2], context));
        fair->graph = sampler->own[2];
    }
    return fit(fair, null, pool, sampler, context);
}

static void free_graphs(const ms_null_sampler *sampler) {
    for (size_t k = 0; k < MS_NULL_OWN_GRAPHS; k++)
        ms_graph_free(sampler->own[k]);
}

void ms_null_release(ms_null_sampler *sampler) {
    free_graphs(sampler);
    for (int32_t s = 0; s < sampler->layer_count; s++)
        free_graphs(&sampler->layers[s]);
    *sampler = (ms_null_sampler){0};
}

size_t ms_null_bytes(const ms_subject *subject) {
    /* The graph that is drawn, and the edges or the table that it is made of. */
    enum { COPIES_OF_DENSE = 2, COPIES_OF_SPARSE = 4, COPIES_OF_POINTS = 2 };
    const ms_matrix *source = &subject->source->weights;
    size_t bytes =
        ms_matrix_bytes(source) * (ms_matrix_is_dense(source) ? COPIES_OF_DENSE : COPIES_OF_SPARSE);
    if (!ms_matrix_is_dense(source) && ms_moments_can_fit(subject->source))
        bytes += (size_t)source->size * (size_t)source->size * sizeof(double) * COPIES_OF_DENSE;
    if (subject->points)
        bytes += (size_t)subject->points->count * ms_points_width(subject->points) *
                 sizeof(double) * COPIES_OF_POINTS;
    return bytes;
}

ms_status ms_null_draw(const ms_null_sampler *sampler, ms_random *random, ms_graph **graph,
                       ms_context *context) {
    const ms_null_model *model = models[sampler->null];
    const ms_subject *subject = sampler->subject;
    ms_pool scratch = {0};
    *graph = NULL;
    ms_status status = model->draw(subject, sampler->fitted, random, &scratch, graph, context);
    ms_pool_release(&scratch);
    if (status != MS_OK || !model->draws_source)
        return status;
    if (!ms_transform_is_identity(&subject->transform)) {
        ms_graph *source = *graph;
        status = ms_graph_transform(source, &subject->transform, graph, context);
        ms_graph_free(source);
    }
    if (status == MS_OK && sampler->capped) {
        ms_graph *uncapped = *graph;
        status = ms_cap_weights(uncapped, graph, context);
        ms_graph_free(uncapped);
    }
    return status;
}
