#include "graph/layers.h"

#include <stdio.h>
#include <string.h>

#include "base/context.h"
#include "points/points.h"

/* A shared object, whose pool has the arrays. */
typedef struct whole_layers {
    ms_layers shown;
    int32_t *place; /* of each pair in `copies` */
} whole_layers;

static void release_layers(void *object) {
    const ms_layers *layers = object;
    for (int32_t s = 0; s < layers->count; s++)
        ms_shared_drop(layers->each[s].graph);
}

static ms_status count_pairs(const ms_layer *given, int32_t count, int32_t nodes, int32_t *pairs,
                             ms_context *context) {
    *pairs = 0;
    for (int32_t s = 0; s < count; s++) {
        int32_t size = given[s].graph->info.nodes;
        if (given[s].graph->layers)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "layer %d has layers of its own", s);
        if (size > nodes)
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "layer %d has %d nodes, of only %d in all",
                           s, size, nodes);
        if (given[s].nodes)
            MS_TRY(ms_check_members(given[s].nodes, size, nodes, "node", context));
        if (size > INT32_MAX / 2 - *pairs)
            return MS_FAIL(context, MS_ERROR_INPUT, "the layers have over %d nodes between them",
                           INT32_MAX / 2);
        *pairs += size;
    }
    return MS_OK;
}

static ms_status list_pairs(whole_layers *self, const ms_layer *given, int32_t count, int32_t pairs,
                            ms_context *context) {
    ms_pool *pool = ms_shared_pool(self);
    ms_layer *each = MS_TAKE(pool, each, count);
    int32_t *first = MS_TAKE(pool, first, (size_t)count + 1);
    int32_t *node = MS_TAKE(pool, node, pairs);
    int32_t *layer = MS_TAKE(pool, layer, pairs);
    self->shown.each = each;
    self->shown.first = first;
    self->shown.node = node;
    self->shown.layer = layer;
    for (int32_t s = 0; !pool->failed && s < count; s++) {
        char number[16];
        snprintf(number, sizeof number, "%d", s);
        each[s] = (ms_layer){ms_shared_hold(given[s].graph), node + first[s],
                             ms_pool_text(pool, given[s].name ? given[s].name : number)};
        self->shown.count++;
        first[s + 1] = first[s] + given[s].graph->info.nodes;
        for (int32_t pair = first[s]; pair < first[s + 1]; pair++) {
            node[pair] = given[s].nodes ? given[s].nodes[pair - first[s]] : pair - first[s];
            layer[pair] = s;
        }
    }
    return pool->failed ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status list_copies(whole_layers *self, int32_t pairs, ms_context *context) {
    ms_layers *layers = &self->shown;
    ms_pool *pool = ms_shared_pool(self);
    int32_t *first = MS_TAKE(pool, first, (size_t)layers->nodes + 1);
    int32_t *copies = MS_TAKE(pool, copies, pairs);
    MS_TAKE(pool, self->place, pairs);
    if (pool->failed)
        return MS_FAIL_MEMORY(context);
    for (int32_t pair = 0; pair < pairs; pair++)
        self->place[pair] = first[layers->node[pair] + 1]++;
    for (int32_t node = 0; node < layers->nodes; node++)
        first[node + 1] += first[node];
    for (int32_t pair = 0; pair < pairs; pair++) {
        self->place[pair] += first[layers->node[pair]];
        copies[self->place[pair]] = pair;
    }
    layers->first_copy = first;
    layers->copies = copies;
    return MS_OK;
}

/* Whether the pair at this place in `copies` is coupled to the one before it. */
static bool continues_chain(const ms_layers *layers, int32_t place) {
    if (place == 0 || place == layers->first[layers->count])
        return false;
    int32_t before = layers->copies[place - 1], pair = layers->copies[place];
    return layers->node[before] == layers->node[pair] &&
           (layers->layering == MS_LAYERS_UNORDERED ||
            layers->layer[before] + 1 == layers->layer[pair]);
}

int ms_layers_adjacent(const ms_layers *layers, int32_t pair, int32_t adjacent[2]) {
    if (layers->layering != MS_LAYERS_ORDERED)
        return 0;
    int32_t place = ((const whole_layers *)layers)->place[pair];
    int count = 0;
    if (continues_chain(layers, place))
        adjacent[count++] = layers->copies[place - 1];
    if (continues_chain(layers, place + 1))
        adjacent[count++] = layers->copies[place + 1];
    return count;
}

int32_t ms_layers_partners(const ms_layers *layers, int32_t pair) {
    int32_t adjacent[2];
    if (layers->layering == MS_LAYERS_ORDERED)
        return ms_layers_adjacent(layers, pair, adjacent);
    return layers->first_copy[layers->node[pair] + 1] - layers->first_copy[layers->node[pair]] - 1;
}

static void survey_layers(ms_graph *graph) {
    const ms_layers *layers = graph->layers;
    ms_graph_info *info = &graph->info;
    for (int32_t s = 0; s < layers->count; s++) {
        const ms_graph *layer = layers->each[s].graph;
        info->edges += layer->info.edges;
        info->total_weight += layer->info.total_weight;
        info->directed |= layer->info.directed;
        info->is_signed |= layer->info.is_signed;
        info->bipartite |= layer->info.bipartite;
        memcpy(graph->live + layers->first[s], layer->live,
               (size_t)layer->info.nodes * sizeof *layer->live);
    }
    /* An edge anywhere along a chain of couplings gives all of it a cluster. */
    for (int32_t place = 1; place < info->nodes; place++)
        if (continues_chain(layers, place))
            graph->live[layers->copies[place]] |= graph->live[layers->copies[place - 1]];
    for (int32_t place = info->nodes - 1; place > 0; place--)
        if (continues_chain(layers, place))
            graph->live[layers->copies[place - 1]] |= graph->live[layers->copies[place]];
    for (int32_t pair = 0; pair < info->nodes; pair++)
        info->isolated += !graph->live[pair];
}

static ms_status stack(ms_graph *graph, const ms_layer *given, int32_t count, int32_t nodes,
                       ms_layering layering, ms_context *context) {
    int32_t pairs = 0;
    MS_TRY(count_pairs(given, count, nodes, &pairs, context));
    whole_layers *self = ms_shared_new(sizeof *self, release_layers);
    graph->layers = (const ms_layers *)self;
    graph->live = ms_allocate((size_t)pairs, sizeof *graph->live);
    if (!self || !graph->live)
        return MS_FAIL_MEMORY(context);
    self->shown = (ms_layers){.layering = layering, .nodes = nodes};
    MS_TRY(list_pairs(self, given, count, pairs, context));
    MS_TRY(list_copies(self, pairs, context));
    graph->info.nodes = pairs;
    survey_layers(graph);
    return ms_matrix_sparse(pairs, 0, &graph->weights, context);
}

ms_status ms_graph_from_layers(const ms_layer *layers, int32_t count, int32_t nodes,
                               ms_layering layering, ms_graph **graph, ms_context *context) {
    *graph = NULL;
    if (count < 1)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "there must be at least one layer");
    if (layering != MS_LAYERS_ORDERED && layering != MS_LAYERS_UNORDERED)
        return MS_FAIL(context, MS_ERROR_ARGUMENT, "layers are either ordered or unordered");
    ms_graph *made = ms_graph_new();
    ms_status status =
        made ? stack(made, layers, count, nodes, layering, context) : MS_FAIL_MEMORY(context);
    *graph = ms_shared_result(made, status);
    return status;
}

const ms_layers *ms_graph_layers(const ms_graph *graph) {
    return graph->layers;
}

int32_t ms_layers_pair(const ms_layers *layers, int32_t node, int32_t layer) {
    if (node < 0 || node >= layers->nodes)
        return -1;
    int32_t low = layers->first_copy[node], end = layers->first_copy[node + 1];
    for (int32_t high = end; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (layers->layer[layers->copies[middle]] < layer)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && layers->layer[layers->copies[low]] == layer ? layers->copies[low] : -1;
}

ms_status ms_refuse_layers(const ms_graph *graph, const char *what, ms_context *context) {
    if (!graph->layers)
        return MS_OK;
    return MS_FAIL(context, MS_ERROR_ARGUMENT, "%s takes one graph, and this has %d layers", what,
                   graph->layers->count);
}

/* Stacks the layers that were derived from `model`'s, if that went well, and lets go of them. */
static ms_status restack(const ms_layers *model, const ms_layer *derived, int32_t count,
                         ms_status status, ms_graph **result, ms_context *context) {
    if (status == MS_OK)
        status =
            ms_graph_from_layers(derived, count, model->nodes, model->layering, result, context);
    for (int32_t s = 0; s < count; s++)
        ms_shared_drop(derived[s].graph);
    return status;
}

ms_status ms_layers_transform(const ms_layers *layers, const ms_transform *transform,
                              ms_graph **result, ms_context *context) {
    ms_pool pool = {0};
    ms_layer *derived = MS_TAKE(&pool, derived, layers->count);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    int32_t made = 0;
    for (; status == MS_OK && made < layers->count; made++) {
        const ms_layer *layer = &layers->each[made];
        ms_graph *graph = NULL;
        status = ms_graph_transform(layer->graph, transform, &graph, context);
        derived[made] = (ms_layer){graph, layer->nodes, layer->name};
    }
    status = restack(layers, derived, made, status, result, context);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_layers_induce(const ms_layers *layers, const int32_t *pairs, int32_t count,
                           ms_graph **result, ms_context *context) {
    for (int32_t i = 1; i < count; i++)
        if (layers->layer[pairs[i]] < layers->layer[pairs[i - 1]])
            return MS_FAIL(context, MS_ERROR_ARGUMENT, "the nodes must be given layer by layer");
    ms_pool pool = {0};
    ms_layer *derived = MS_TAKE(&pool, derived, layers->count);
    int32_t *own = MS_TAKE(&pool, own, count);
    int32_t *common = MS_TAKE(&pool, common, count);
    ms_status status = pool.failed ? MS_FAIL_MEMORY(context) : MS_OK;
    int32_t made = 0;
    for (int32_t begin = 0, end = 0; status == MS_OK && begin < count; begin = end) {
        int32_t s = layers->layer[pairs[begin]];
        for (; end < count && layers->layer[pairs[end]] == s; end++) {
            own[end] = pairs[end] - layers->first[s];
            common[end] = layers->node[pairs[end]];
        }
        ms_graph *graph = NULL;
        status = ms_graph_induce(layers->each[s].graph, own + begin, end - begin, &graph, context);
        derived[made++] = (ms_layer){graph, common + begin, layers->each[s].name};
    }
    status = restack(layers, derived, made, status, result, context);
    ms_pool_release(&pool);
    return status;
}
