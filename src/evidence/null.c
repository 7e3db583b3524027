/* The table of null models, and the choice among them. */
#include "evidence/null.h"

#include "base/context.h"
#include "evidence/edges.h"
#include "evidence/moments.h"
#include "points/vectors.h"

static const ms_null_model automatic = {.info = {"auto", "the one that suits the input"}};

static const ms_null_model *const models[] = {
    [MS_NULL_AUTOMATIC] = &automatic,     [MS_NULL_REWIRE] = &ms_rewire_null,
    [MS_NULL_WEIGHTS] = &ms_weights_null, [MS_NULL_MOMENTS] = &ms_moments_null,
    [MS_NULL_PERMUTE] = &ms_permute_null, [MS_NULL_GAUSSIAN] = &ms_gaussian_null,
};

const ms_null_info *ms_null_at(int index) {
    return index >= 0 && index <= MS_NULL_GAUSSIAN ? &models[index]->info : NULL;
}

static bool has_unequal_weights(const ms_graph *graph) {
    const double *value = graph->weights.value;
    size_t count = ms_matrix_offset(&graph->weights, graph->info.nodes);
    double first = 0;
    for (size_t k = 0; k < count; k++) {
        if (first != 0 && value[k] != 0 && value[k] != first)
            return true;
        first = first != 0 ? first : value[k];
    }
    return false;
}

static bool is_dense_and_weighted(const ms_graph *graph) {
    return ms_edge_density(graph) > MS_DENSE_SHARE && has_unequal_weights(graph);
}

static ms_status choose(ms_null_sampler *sampler, ms_pool *pool, ms_context *context) {
    const ms_subject *subject = sampler->subject;
    if (subject->points) {
        bool neighbors = subject->construction.similarity == MS_SIMILARITY_KNN;
        sampler->null = neighbors ? MS_NULL_GAUSSIAN : MS_NULL_PERMUTE;
        return MS_OK;
    }
    sampler->null = is_dense_and_weighted(subject->graph) ? MS_NULL_WEIGHTS : MS_NULL_REWIRE;
    if (!ms_moments_can_fit(subject->source) || !has_unequal_weights(subject->source))
        return MS_OK;
    const void *fitted = NULL;
    MS_TRY(ms_moments_null.fit(subject, pool, &fitted, context));
    if (((const ms_moments *)fitted)->suits)
        *sampler = (ms_null_sampler){subject, MS_NULL_MOMENTS, fitted};
    return MS_OK;
}

ms_status ms_null_fit(const ms_subject *subject, ms_null null, ms_pool *pool,
                      ms_null_sampler *sampler, ms_context *context) {
    *sampler = (ms_null_sampler){subject, null, NULL};
    if (!ms_null_at((int)null))
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there is no null model %d", (int)null);
    if (null == MS_NULL_AUTOMATIC)
        MS_TRY(choose(sampler, pool, context));
    return sampler->fitted ? MS_OK
                           : models[sampler->null]->fit(subject, pool, &sampler->fitted, context);
}

size_t ms_null_bytes(const ms_subject *subject) {
    /* The graph that is drawn, and the edges or the table that it is made of. */
    enum { COPIES_OF_DENSE = 2, COPIES_OF_SPARSE = 4, COPIES_OF_POINTS = 2 };
    const ms_matrix *source = &subject->source->weights;
    size_t bytes =
        ms_matrix_bytes(source) * (ms_matrix_is_dense(source) ? COPIES_OF_DENSE : COPIES_OF_SPARSE);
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
    if (status != MS_OK || !model->draws_source || ms_transform_is_identity(&subject->transform))
        return status;
    ms_graph *source = *graph;
    status = ms_graph_transform(source, &subject->transform, graph, context);
    ms_graph_free(source);
    return status;
}
