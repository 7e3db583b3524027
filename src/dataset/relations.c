/* What becomes of the times, types or relations of edges. */
#include <stdlib.h>

#include <modscope/support.h>

#include "dataset/edge_buffer.h"

/* Whether edges of two layers join the same two nodes, in either direction. */
static ms_status find_overlap(const ms_reader *reader, bool *overlap) {
    const ms_arcs *arcs = &reader->content.arcs;
    ms_pool pool = {0};
    uint64_t *pairs = MS_TAKE(&pool, pairs, arcs->count);
    double *layers = MS_TAKE(&pool, layers, arcs->count);
    for (size_t k = 0; !pool.failed && k < arcs->count; k++) {
        int32_t from = ms_arc_from(arcs->ends[k]);
        int32_t to = ms_arc_to(arcs->ends[k]);
        pairs[k] = ms_arc(MS_MIN(from, to), MS_MAX(from, to));
        layers[k] = reader->content.layers.of_arc[k];
    }
    ms_status status = pool.failed ? MS_FAIL_MEMORY(reader->context)
                                   : ms_sort_keys(pairs, layers, arcs->count, 63, reader->context);
    for (size_t k = 1; status == MS_OK && k < arcs->count; k++)
        *overlap |= pairs[k] == pairs[k - 1] && layers[k] != layers[k - 1] &&
                    ms_arc_from(pairs[k]) != ms_arc_to(pairs[k]);
    ms_pool_release(&pool);
    return status;
}

static void keep_layer(ms_content *content, int32_t layer) {
    ms_arcs *arcs = &content->arcs;
    size_t kept = 0;
    for (size_t k = 0; k < arcs->count; k++)
        if (content->layers.of_arc[k] == layer) {
            if (arcs->weights)
                arcs->weights[kept] = arcs->weights[k];
            arcs->ends[kept++] = arcs->ends[k];
        }
    arcs->count = kept;
}

static ms_status ask_for_relation(const ms_reader *reader, const char *list) {
    const ms_names *names = reader->content.layers.names;
    const char *given = reader->options->relation;
    ms_context *context = reader->context;
    ms_status status =
        given ? MS_ASK(context, 0, "there is no relation %.60s; `relation` takes all, or one of %s",
                       given, list)
              : MS_ASK(
                    context, 0,
                    "the edges are of %d relations: %s; choose one with `relation=NAME`, or add "
                    "them together with `relation=all`, or keep them apart with `layers=unordered`",
                    names->count, list);
    for (int32_t i = 0; i < names->count && context->error.choice_count < MS_MAX_CHOICES - 1; i++)
        if (ms_names_length(names, i))
            ms_offer_cell(context, "relation", ms_cell_of(ms_names_get(names, i)));
    ms_offer_choice(context, "relation", "all");
    if (!given)
        ms_offer_choice(context, "layers", "unordered");
    return status;
}

static ms_status merge_layers(ms_reader *reader) {
    const ms_edge_layers *layers = &reader->content.layers;
    const char *given = reader->options->relation;
    int32_t count = layers->names->count;
    char list[300] = "";
    for (int32_t i = 0; i < count; i++)
        ms_list_word(list, sizeof list, ms_cell_of(ms_names_get(layers->names, i)));
    int32_t chosen = given ? ms_names_find(layers->names, given) : -1;
    if (chosen >= 0) {
        keep_layer(&reader->content, chosen);
        ms_detail(reader, "relation %.60s of %d", given, count);
        return MS_OK;
    }
    if (!given && layers->kind == MS_LAYERS_MATRICES && count > 1) {
        keep_layer(&reader->content, 0);
        ms_note(reader, "read the first of %d relations (%s); `relation` takes another, or all",
                count, list);
        return MS_OK;
    }
    bool must_ask =
        given ? strcmp(given, "all") != 0 : layers->kind == MS_LAYERS_RELATIONS && count > 1;
    if (!given && layers->kind == MS_LAYERS_TYPES && count > 1)
        MS_TRY(find_overlap(reader, &must_ask));
    if (must_ask)
        return ask_for_relation(reader, list);
    if (count > 1 && layers->kind == MS_LAYERS_TIMES)
        ms_note(reader, "pooled the edges of %d times", count);
    else if (count > 1)
        ms_note(reader, "pooled %d relations (%s), of which `relation` takes one", count, list);
    return MS_OK;
}

ms_status ms_settle_layers(ms_reader *reader) {
    ms_edge_layers *layers = &reader->content.layers;
    if (!layers->names || reader->options->layered)
        return MS_OK;
    reader->took_relation = true;
    MS_TRY(merge_layers(reader));
    ms_names_free(layers->names);
    free(layers->of_arc);
    *layers = (ms_edge_layers){0};
    return MS_OK;
}
