/* The null of a layered graph: each layer is drawn by itself, from the model fitted to it. */
#include "base/context.h"
#include "evidence/null.h"

static ms_subject subject_of_layer(const ms_subject *whole, int32_t layer) {
    ms_subject subject = *whole;
    subject.graph = whole->graph->layers->each[layer].graph;
    subject.source = whole->source->layers->each[layer].graph;
    subject.points = whole->layer_points ? whole->layer_points[layer] : NULL;
    subject.layer_points = NULL;
    return subject;
}

/* A copy of the layers' list, in which to put other graphs; or NULL. */
static ms_layer *copy_layers(const ms_layers *layers, ms_pool *pool) {
    ms_layer *each = MS_TAKE(pool, each, layers->count);
    for (int32_t s = 0; each && s < layers->count; s++)
        each[s] = layers->each[s];
    return each;
}

ms_status ms_null_fit_layers(const ms_subject *subject, ms_null null, ms_pool *pool,
                             ms_null_sampler *sampler, ms_context *context) {
    const ms_layers *layers = subject->graph->layers;
    *sampler = (ms_null_sampler){0};
    ms_subject *fair = MS_TAKE(pool, fair, 1);
    ms_layer *each = copy_layers(layers, pool);
    MS_TAKE(pool, sampler->layers, layers->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    sampler->layer_count = layers->count;
    for (int32_t s = 0; s < layers->count; s++) {
        ms_null_sampler *own = &sampler->layers[s];
        ms_subject layer = subject_of_layer(subject, s);
        if (layer.graph->info.edges == 0)
            continue;
        MS_TRY(ms_null_fit_fairly(&layer, null, pool, own, context));
        if (own->null == MS_NULL_UNIMODAL)
            return MS_FAIL(context, MS_ERROR_ARGUMENT,
                           "a gap is sought among one set of points, and these are layers; use "
                           "`null=gaussian`, or test one layer at a time");
        /* The first layer's model is that of all. */
        sampler->null = null = own->null;
        sampler->fitted = own->fitted;
        sampler->capped |= own->capped;
        each[s].graph = own->subject->graph;
    }
    MS_TRY(ms_graph_from_layers(each, layers->count, layers->nodes, layers->layering,
                                &sampler->own[0], context));
    *fair = *subject;
    fair->graph = sampler->own[0];
    sampler->subject = fair;
    return MS_OK;
}

size_t ms_null_layers_bytes(const ms_subject *subject) {
    size_t kept = 0;
    size_t largest = 0;
    for (int32_t s = 0; s < subject->graph->layers->count; s++) {
        ms_subject layer = subject_of_layer(subject, s);
        kept += ms_matrix_bytes(&layer.graph->weights);
        largest = MS_MAX(largest, ms_null_bytes(&layer));
    }
    return kept + largest;
}

ms_status ms_null_draw_layers(const ms_null_sampler *sampler, ms_random *random, ms_graph **graph,
                              ms_context *context) {
    const ms_layers *layers = sampler->subject->graph->layers;
    ms_pool pool = {0};
    ms_layer *each = copy_layers(layers, &pool);
    ms_status status = each ? MS_OK : MS_FAIL_MEMORY(context);
    int32_t held = 0;
    for (; status == MS_OK && held < layers->count; held++) {
        ms_graph *drawn = NULL;
        if (sampler->layers[held].subject)
            status = ms_null_draw(&sampler->layers[held], random, &drawn, context);
        each[held].graph = drawn ? drawn : ms_shared_hold(each[held].graph);
    }
    if (status == MS_OK)
        status = ms_graph_from_layers(each, layers->count, layers->nodes, layers->layering, graph,
                                      context);
    for (int32_t s = 0; s < held; s++)
        ms_shared_drop(each[s].graph);
    ms_pool_release(&pool);
    return status;
}
