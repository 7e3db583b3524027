/* One dataset from the layers of a stack. */
#include <stdio.h>
#include <stdlib.h>

#include "dataset/layers/stack.h"
#include "dataset/layers/times.h"

/* What a layered meaning has beside its graph: a shared object. */
typedef struct ms_layer_data {
    ms_names *names; /* of the common nodes */
    int32_t count;
    ms_points **points; /* of each layer, or NULL for each */
} ms_layer_data;

static void release(void *object) {
    ms_layer_data *self = object;
    ms_names_free(self->names);
    for (int32_t s = 0; s < self->count; s++)
        ms_points_free(self->points[s]);
}

static ms_status begin_layers(ms_meaning *meaning, int32_t count, ms_context *context) {
    ms_layer_data *self = meaning->layers = ms_shared_new(sizeof *self, release);
    if (!self ||
        !(self->points = ms_pool_take(ms_shared_pool(self), (size_t)count, sizeof(ms_points *))))
        return MS_FAIL_MEMORY(context);
    self->count = count;
    return MS_OK;
}

/* As in one list of edges, whole numbers as ids rise, whichever file they first appear in. */
static ms_status sort_ids(ms_stack *stack, ms_pool *pool, ms_context *context) {
    int32_t *place = MS_TAKE(pool, place, stack->nodes->count);
    if (!place)
        return MS_FAIL_MEMORY(context);
    bool sorted = false;
    MS_TRY(ms_names_sort_integers(&stack->nodes, place, &sorted, context));
    if (!sorted)
        return MS_OK;
    for (const ms_stacked *layer = stack->layers; layer < stack->layers + stack->count; layer++)
        for (int32_t i = 0; i < layer->meaning->names->count; i++)
            layer->nodes[i] = place[layer->nodes[i]];
    return MS_OK;
}

static ms_status note_absences(ms_reader *reader, const ms_names *names, ms_pool *pool) {
    const ms_stack *stack = reader->stack;
    int32_t *layers = MS_TAKE(pool, layers, names->count);
    if (!layers)
        return MS_FAIL_MEMORY(reader->context);
    for (const ms_stacked *layer = stack->layers; layer < stack->layers + stack->count; layer++)
        for (int32_t i = 0; i < layer->meaning->names->count; i++)
            layers[layer->nodes[i]]++;
    int32_t absent = 0;
    int32_t shared = 0;
    int32_t example = 0;
    for (int32_t node = names->count - 1; node >= 0; node--) {
        example = layers[node] < stack->count ? node : example;
        absent += layers[node] < stack->count;
        shared += layers[node] > 1;
    }
    if (shared == 0 && stack->count > 1)
        return MS_REFUSE(reader->context, 0,
                         "no node is in two layers; they are joined by name, so spell each node "
                         "alike in all of them");
    if (absent)
        ms_note(reader, "%d of the %d nodes %s absent from some layers (such as %.60s)", absent,
                names->count, absent == 1 ? "is" : "are", ms_names_get(names, example));
    return MS_OK;
}

/* A shell lists week10 before week2. */
static ms_status note_disorder(ms_reader *reader, ms_pool *pool) {
    const ms_stack *stack = reader->stack;
    double *times = MS_TAKE(pool, times, stack->count);
    if (!times)
        return MS_FAIL_MEMORY(reader->context);
    ms_time_kind kind = MS_TIMES_WORDS;
    if (ms_read_times(stack->titles, times, &kind, reader->context) != MS_OK)
        return MS_OK;
    for (int32_t s = 1; s < stack->count; s++)
        if (times[s] < times[s - 1]) {
            ms_note(reader, "the files are in the order given, which has %.60s before %.60s",
                    ms_names_get(stack->titles, s - 1), ms_names_get(stack->titles, s));
            break;
        }
    return MS_OK;
}

/* Each file's own annotations go to its pairs or, for a mean, to its nodes. */
static bool put_annotations(const ms_stacked *layer, int32_t first_pair, bool by_node,
                            ms_annotation_builder **builder) {
    const ms_annotation *own = NULL;
    for (int32_t c = 0; (own = ms_annotations_get(layer->meaning->annotations, c)); c++) {
        int32_t column = ms_builder_find(*builder, ms_cell_of(own->title));
        if (column < 0)
            column = ms_builder_add(builder, ms_cell_of(own->title),
                                    own->values ? MS_ANNOTATION_INFERRED : MS_ANNOTATION_CLASSES);
        for (int32_t i = 0; i < own->nodes; i++) {
            char buffer[MS_ANNOTATION_TEXT_SIZE];
            const char *text = ms_annotation_text(own, i, buffer);
            int32_t row = by_node ? layer->nodes[i] : first_pair + i;
            if (column < 0 ||
                (text && !ms_builder_put_text(*builder, column, row, ms_cell_of(text))))
                return false;
        }
    }
    return true;
}

static ms_status annotate(const ms_stack *stack, ms_meaning *meaning, ms_context *context) {
    const ms_layers *layers = ms_graph_layers(meaning->graph);
    int32_t rows = meaning->names->count;
    if (stack->annotations)
        return ms_annotations_subset(stack->annotations, layers ? layers->node : NULL, rows,
                                     &meaning->annotations, context);
    ms_annotation_builder *builder = NULL;
    bool put = true;
    for (int32_t s = 0; put && s < stack->count; s++)
        put = put_annotations(&stack->layers[s], layers ? layers->first[s] : 0, !layers, &builder);
    ms_status status = put ? ms_builder_finish(builder, rows, &meaning->annotations, context)
                           : MS_FAIL_MEMORY(context);
    ms_builder_free(builder);
    return status;
}

static ms_status name_pairs(ms_meaning *meaning, ms_context *context) {
    const ms_layers *layers = ms_graph_layers(meaning->graph);
    bool named = (meaning->names = ms_names_new());
    for (int32_t pair = 0; named && pair < layers->first[layers->count]; pair++) {
        char name[MS_MAX_NAME + MS_NUMBER_SIZE];
        snprintf(name, sizeof name, "%s@%d",
                 ms_names_get(meaning->layers->names, layers->node[pair]), layers->layer[pair]);
        named = ms_names_append(meaning->names, name, strlen(name));
    }
    return named && ms_names_index(meaning->names, NULL) >= 0 ? MS_OK : MS_FAIL_MEMORY(context);
}

/* Takes over *names. */
static ms_status stack_graphs(const ms_stack *stack, ms_names **names, ms_meaning *meaning,
                              ms_pool *pool, ms_context *context) {
    const ms_meaning *first = stack->layers[0].meaning;
    meaning->reading = first->reading;
    meaning->standardized = first->standardized;
    meaning->construction = first->construction;
    MS_TRY(begin_layers(meaning, stack->count, context));
    meaning->layers->names = *names;
    *names = NULL;
    ms_layer *each = MS_TAKE(pool, each, stack->count);
    if (!each)
        return MS_FAIL_MEMORY(context);
    for (int32_t s = 0; s < stack->count; s++) {
        ms_meaning *own = stack->layers[s].meaning;
        const char *title = ms_names_get(stack->titles, s);
        each[s] = (ms_layer){own->graph, stack->layers[s].nodes, *title ? title : NULL};
        meaning->layers->points[s] = own->points;
        own->points = NULL;
    }
    MS_TRY(ms_graph_from_layers(each, stack->count, meaning->layers->names->count,
                                stack->options->layering, &meaning->graph, context));
    return name_pairs(meaning, context);
}

static void summarize(const ms_stack *stack, int32_t nodes, ms_meaning *meaning) {
    const char *first = stack->layers[0].meaning->summary;
    bool alike = true;
    for (int32_t s = 1; s < stack->count; s++)
        alike &= strcmp(first, stack->layers[s].meaning->summary) == 0;
    const char *order = stack->options->layering == MS_LAYERS_ORDERED ? "ordered " : "unordered ";
    snprintf(meaning->summary, sizeof meaning->summary, "%s%d %slayer%s of %d nodes, %s %.90s",
             meaning->layers ? "" : "the mean of ", stack->count, meaning->layers ? order : "",
             stack->count == 1 ? "" : "s", nodes, alike ? "each" : "the first of them", first);
}

static ms_status join(ms_reader *reader, ms_meaning *meaning, ms_names **names, ms_pool *pool) {
    ms_stack *stack = reader->stack;
    ms_context *context = reader->context;
    if (stack->count == 0)
        return MS_REFUSE(context, 0, "no layer has an edge, so modularity is undefined");
    reader->format = stack->format;
    reader->content.layout = stack->layout;
    reader->notes = stack->notes;
    if (stack->inputs > 1) {
        *reader->notes.changes = '\0';
        if (stack->nodes->count > stack->layers[0].meaning->names->count && !stack->has_names)
            MS_TRY(sort_ids(stack, pool, context));
        if (stack->options->layering == MS_LAYERS_ORDERED)
            MS_TRY(note_disorder(reader, pool));
    }
    int32_t nodes = stack->nodes->count;
    MS_TRY(ms_name_nodes(reader, &stack->nodes, nodes, names));
    MS_TRY(note_absences(reader, *names, pool));
    ms_note_remarks(reader);
    MS_TRY(stack->options->average ? ms_average_layers(stack, *names, meaning, context)
                                   : stack_graphs(stack, names, meaning, pool, context));
    summarize(stack, nodes, meaning);
    return annotate(stack, meaning, context);
}

ms_status ms_stack_interpret(ms_reader *reader, ms_meaning *meaning) {
    ms_pool pool = {0};
    ms_names *names = NULL;
    ms_status status = join(reader, meaning, &names, &pool);
    ms_names_free(names);
    ms_pool_release(&pool);
    return status;
}

ms_status ms_take_layers_part(const ms_meaning *whole, const int32_t *pairs, ms_meaning *part,
                              ms_context *context) {
    const ms_layers *all = ms_graph_layers(whole->graph);
    const ms_layers *kept = ms_graph_layers(part->graph);
    MS_TRY(begin_layers(part, kept->count, context));
    int32_t *own = MS_TAKE(ms_shared_pool(part), own, kept->nodes);
    if (!own || !(part->layers->names = ms_names_copy(whole->layers->names)))
        return MS_FAIL_MEMORY(context);
    for (int32_t s = 0; s < kept->count; s++) {
        int32_t layer = all->layer[pairs[kept->first[s]]];
        int32_t count = kept->first[s + 1] - kept->first[s];
        for (int32_t i = 0; i < count; i++)
            own[i] = pairs[kept->first[s] + i] - all->first[layer];
        if (whole->layers->points[layer])
            MS_TRY(ms_points_subset(whole->layers->points[layer], own, count,
                                    &part->layers->points[s], context));
    }
    return MS_OK;
}

const ms_names *ms_dataset_node_names(const ms_dataset *dataset) {
    return dataset->meaning->layers ? dataset->meaning->layers->names : dataset->meaning->names;
}

const ms_points *ms_dataset_layer_points(const ms_dataset *dataset, int32_t layer) {
    const ms_layer_data *layers = dataset->meaning->layers;
    return layers && layer >= 0 && layer < layers->count ? layers->points[layer] : NULL;
}
