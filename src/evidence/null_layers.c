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

/* The layers of `model`, with other graphs. */
static ms_status restack(const ms_layers *model, const ms_graph *const *graphs, ms_pool *pool,
                         ms_graph **graph, ms_context *context) {
    ms_layer *each = MS_TAKE(pool, each, model->count);
    if (!each)
        return MS_FAIL_MEMORY(context);
    for (int32_t s = 0; s < model->count; s++)
        each[s] = (ms_layer){graphs[s], model->each[s].nodes, model->each[s].name};
    return ms_graph_from_layers(each, model->count, model->nodes, model->layering, graph, context);
}

ms_status ms_null_fit_layers(const ms_subject *subject, ms_null null, ms_pool *pool,
                             ms_null_sampler *sampler, ms_context *context) {
    const ms_layers *layers = subject->graph->layers;
    *sampler = (ms_null_sampler){0};
    ms_subject *fair = MS_TAKE(pool, fair, 1);
    const ms_graph **graphs = MS_TAKE(pool, graphs, layers->count);
    MS_TAKE(pool, sampler->layers, layers->count);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    sampler->layer_count = layers->count;
    for (int32_t s = 0; s < layers->count; s++) {
        ms_null_sampler *own = &sampler->layers[s];
        ms_subject layer = subject_of_layer(subject, s);
        graphs[s] = layer.graph;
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
        graphs[s] = own->subject->graph;
    }
    MS_TRY(restack(layers, graphs, pool, &sampler->own[0], context));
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
    const ms_graph **graphs = MS_TAKE(&pool, graphs, layers->count);
    ms_status status = graphs ? MS_OK : MS_FAIL_MEMORY(context);
    for (int32_t s = 0; status == MS_OK && s < layers->count; s++) {
        ms_graph *drawn = NULL;
        if (sampler->layers[s].subject)
            status = ms_null_draw(&sampler->layers[s], random, &drawn, context);
        graphs[s] = drawn ? drawn : ms_shared_hold(layers->each[s].graph);
    }
    if (status == MS_OK)
        status = restack(layers, graphs, &pool, graph, context);
    for (int32_t s = 0; graphs && s < layers->count; s++)
        ms_shared_drop(graphs[s]);
    ms_pool_release(&pool);
    return status;
}
