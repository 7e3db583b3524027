#include "dataset/layers/stack.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/machine.h"
#include "dataset/layers/times.h"

static bool append_title(ms_names **titles, const char *title) {
    if (!*titles)
        *titles = ms_names_new();
    return *titles && ms_names_append(*titles, title, strlen(title));
}

void ms_offer_layers(ms_context *context) {
    enum { OFFERED = 3 };
    context->error.choice_count = MS_MIN(context->error.choice_count, MS_MAX_CHOICES - OFFERED);
    ms_offer_choice(context, "layers", "ordered");
    ms_offer_choice(context, "layers", "unordered");
    ms_offer_choice(context, "average", "");
}

ms_status ms_stack_check_size(const ms_reader *reader, double layers, double bytes) {
    const char *cure = reader->content.layers.names || reader->options->windows
                           ? "; `windows` with a longer step gives fewer"
                           : "";
    if (reader->stack->count + layers > MS_MAX_LAYERS)
        return MS_REFUSE(reader->context, 0, "%.0f layers are past the limit of %d%s",
                         reader->stack->count + layers, MS_MAX_LAYERS, cure);
    double memory = layers * bytes < MS_SMALL_MEMORY ? INFINITY : ms_limits_read("").memory;
    if (layers * bytes > memory)
        return MS_REFUSE(reader->context, 0,
                         "%.0f layers need %.0f GB, and this machine has %.0f GB%s", layers,
                         layers * bytes / 1e9, memory / 1e9, cure);
    return MS_OK;
}

static int32_t count_slices(const ms_stack *stack) {
    return stack->slice_names ? stack->slice_names->count : 0;
}

/* A file's one list of names is read as that of the rows, whichever the nodes are. */
static bool names_columns(const ms_reader *reader) {
    return reader->source && reader->options->nodes_are_columns;
}

ms_status ms_stack_push(ms_reader *reader, const char *name) {
    ms_stack *stack = reader->stack;
    int32_t count = count_slices(stack);
    if (!MS_RESERVE(stack->slices, stack->slice_capacity, (size_t)count + 1) ||
        !append_title(&stack->slice_names, name ? name : ""))
        return MS_FAIL_MEMORY(reader->context);
    stack->slices[count] = reader->content;
    ms_content *content = &reader->content;
    *content = (ms_content){.rows = names_columns(reader) ? content->columns : content->rows,
                            .columns = content->columns};
    return MS_OK;
}

static void drop_slices(ms_stack *stack) {
    for (int32_t i = 0; i < count_slices(stack); i++)
        ms_content_release(&stack->slices[i]);
    ms_names_free(stack->slice_names);
    stack->slice_names = NULL;
}

static ms_status find_nodes(const ms_reader *reader, const ms_names *names, int32_t **nodes) {
    ms_stack *stack = reader->stack;
    if (!stack->nodes)
        stack->nodes = ms_names_new();
    *nodes = ms_allocate((size_t)names->count, sizeof **nodes);
    return stack->nodes && *nodes && ms_names_intern(stack->nodes, names, *nodes)
               ? MS_OK
               : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_stack_list_nodes(const ms_reader *reader, const ms_names *names) {
    int32_t *nodes = NULL;
    ms_status status = find_nodes(reader, names, &nodes);
    free(nodes);
    return status;
}

ms_status ms_stack_keep_annotations(ms_reader *reader, bool of_columns) {
    const ms_content *content = &reader->content;
    return ms_builder_finish(of_columns ? content->column_annotations : content->annotations,
                             of_columns ? content->columns : content->rows,
                             &reader->stack->annotations, reader->context);
}

/* Nodes without names are joined by position, which is sound only among equally many. */
static ms_status check_joinable(const ms_reader *layer, const ms_names *names, bool are_ids) {
    ms_stack *stack = layer->stack;
    bool numbered = !are_ids && ms_names_count_from(names, (uint64_t)stack->first_number);
    if (numbered && stack->numbered && stack->numbered != names->count)
        return MS_REFUSE(
            layer->context, 0,
            "it has %d nodes where an earlier layer has %d, and no names to join them "
            "by; name the nodes, or keep a row and a column of NaN for an absent one%s",
            names->count, stack->numbered,
            layer->options->as == MS_AS_FEATURES && !layer->options->nodes_are_columns
                ? "; or if the rows are time, give `nodes=columns`"
                : "");
    stack->numbered = numbered ? names->count : stack->numbered;
    stack->has_names |= !numbered && !are_ids;
    if (stack->numbered && stack->has_names && !ms_names_count_from(stack->nodes, 0) &&
        !ms_names_count_from(stack->nodes, 1))
        return MS_REFUSE(layer->context, 0,
                         "some layers name their nodes and others do not, so they cannot be "
                         "joined; give every file the names, or none");
    return MS_OK;
}

static bool is_plain_graph(ms_reading reading) {
    return reading == MS_AS_MATRIX || reading == MS_AS_EDGES;
}

static ms_status check_alike(const ms_reader *layer, const ms_meaning *meaning) {
    ms_stack *stack = layer->stack;
    const ms_meaning *first = stack->layers[0].meaning;
    if (meaning->reading != first->reading &&
        !(is_plain_graph(meaning->reading) && is_plain_graph(first->reading)))
        return MS_REFUSE(layer->context, 0,
                         "it is read as %s, and the first layer as %s; `as` reads them all alike",
                         meaning->summary, first->summary);
    stack->has_direction |= ms_graph_describe(meaning->graph)->directed;
    stack->has_triangle |= layer->mirrored;
    if (!stack->has_direction || !stack->has_triangle)
        return MS_OK;
    ms_status status = MS_ASK(layer->context, 0,
                              "some layers are directed, and others fill only one triangle, which "
                              "would be mirrored; `directed` reads them all as directed");
    ms_offer_choice(layer->context, "directed", "");
    return status;
}

static ms_status interpret_layer(ms_reader *layer, ms_load_options *options, ms_stacked *made,
                                 ms_names **all) {
    ms_stack *stack = layer->stack;
    bool are_ids = layer->content.layout == MS_EDGES;
    if (stack->count == 0)
        stack->first_number = layer->content.first_number;
    if (!are_ids)
        layer->content.first_number = stack->first_number;
    if (!(made->meaning = ms_meaning_new()))
        return MS_FAIL_MEMORY(layer->context);
    MS_TRY(ms_drop_absent(layer, options, all, stack->options->average ? &made->missing : NULL));
    if (*all)
        MS_TRY(ms_stack_list_nodes(layer, *all));
    MS_TRY(ms_interpret_content(layer, made->meaning));
    MS_TRY(check_alike(layer, made->meaning));
    MS_TRY(find_nodes(layer, made->meaning->names, &made->nodes));
    ms_stack_remark(stack, layer->notes.changes);
    return check_joinable(layer, *all ? *all : made->meaning->names, are_ids);
}

/* What was decided from the first layer holds for the rest. The common nodes get any given names.
 */
static ms_load_options follow_first(const ms_stack *stack, ms_load_options options) {
    options.names_file = NULL;
    if (stack->count == 0)
        return options;
    const ms_meaning *first = stack->layers[0].meaning;
    if (first->reading == MS_AS_FEATURES)
        options.scaling = first->standardized ? MS_SCALING_STANDARD : MS_SCALING_NONE;
    if (stack->inputs == 1 && !stack->has_variables)
        options.as = first->reading;
    return options;
}

static void name_the_layer(ms_error *error, int32_t layer, const char *title) {
    char cause[sizeof error->cause];
    memcpy(cause, error->cause, sizeof cause);
    snprintf(error->cause, sizeof error->cause, "in layer %d%s%.40s%s: %.900s", layer,
             *title ? " (" : "", title, *title ? ")" : "", cause);
}

ms_status ms_stack_add(const ms_reader *reader, const ms_load_options *options, ms_content *content,
                       const char *title) {
    ms_stack *stack = reader->stack;
    ms_context *context = reader->context;
    if (!MS_RESERVE(stack->layers, stack->capacity, (size_t)stack->count + 1) ||
        !append_title(&stack->titles, title)) {
        ms_content_release(content);
        return MS_FAIL_MEMORY(context);
    }
    ms_load_options own = follow_first(stack, *options);
    ms_reader layer = *reader;
    layer.options = &own;
    layer.line = NULL;
    layer.content = *content;
    *content = (ms_content){0};
    if (stack->inputs == 1)
        layer.notes = (ms_notes){0};
    ms_stacked *made = &stack->layers[stack->count];
    *made = (ms_stacked){0};
    ms_names *all = NULL;
    ms_status status = interpret_layer(&layer, &own, made, &all);
    if (status != MS_OK && status != MS_ERROR_ARGUMENT && stack->inputs == 1)
        name_the_layer(&context->error, stack->count, title);
    stack->count++;
    ms_names_free(all);
    ms_content_release(&layer.content);
    return status == MS_OK ? ms_report(context, "building the layers", NAN) : status;
}

/* The names that a file gives beside its stack are those of each slice that they fit. */
static bool inherit_names(const ms_names *names, int32_t count, ms_names **own) {
    return *own || !names || names->count != count || (*own = ms_names_copy(names));
}

static ms_status add_slice(ms_reader *reader, int32_t index, const char *file) {
    ms_stack *stack = reader->stack;
    ms_content *slice = &stack->slices[index];
    const char *name = ms_names_get(stack->slice_names, index);
    char title[MS_MAX_NAME];
    if (stack->inputs == 1)
        snprintf(title, sizeof title, "%s", name);
    else
        snprintf(title, sizeof title, "%.4000s[%d]", file, index);
    const ms_content *named = &reader->content;
    bool turned = names_columns(reader);
    if (!inherit_names(turned ? NULL : named->row_names, slice->rows, &slice->row_names) ||
        !inherit_names(turned ? named->row_names : named->column_names, slice->columns,
                       &slice->column_names))
        return MS_FAIL_MEMORY(reader->context);
    return ms_stack_add(reader, reader->options, slice, title);
}

/* MATLAB keeps variables by the alphabet, in which week10 comes before week2. */
static ms_status add_slices(ms_reader *reader, const char *file, ms_pool *pool) {
    ms_stack *stack = reader->stack;
    int32_t count = count_slices(stack);
    double *times = MS_TAKE(pool, times, count);
    int32_t *order = MS_TAKE(pool, order, count);
    if (pool->failed)
        return MS_FAIL_MEMORY(reader->context);
    ms_time_kind kind = MS_TIMES_WORDS;
    stack->has_variables = *ms_names_get(stack->slice_names, 0);
    MS_TRY(ms_read_times(stack->slice_names, times, &kind, reader->context));
    MS_TRY(ms_order_times(times, count, order, reader->context));
    for (int32_t k = 0; k < count; k++)
        MS_TRY(add_slice(reader, order[k], file));
    return MS_OK;
}

static ms_status cut(ms_reader *reader, const char *title, ms_pool *pool) {
    const ms_stack *stack = reader->stack;
    const ms_load_options *options = reader->options;
    ms_content *content = &reader->content;
    if (options->windows && (stack->inputs > 1 || count_slices(stack)))
        return MS_FAIL(reader->context, MS_ERROR_ARGUMENT,
                       "`windows` takes one time series, or one list of edges with times%s",
                       stack->inputs > 1 ? "; give one file" : "; choose one with `slice=I`");
    if (count_slices(stack))
        return add_slices(reader, title, pool);
    if (stack->inputs > 1)
        return ms_stack_add(reader, options, content, title);
    if (content->layers.names && content->layers.names->count > 0)
        return ms_cut_edges(reader);
    if (content->layout == MS_EDGES)
        return MS_REFUSE(reader->context, 0,
                         "these edges have no layer or time; name its column with `layer=COLUMN`, "
                         "or give a file for each layer");
    if (options->windows)
        return ms_cut_series(reader);
    return MS_REFUSE(reader->context, 0,
                     "this is a single matrix or table; layers need a stack of them, several "
                     "files, or `windows=LENGTH` over a time series");
}

ms_status ms_stack_take(ms_reader *reader, const char *title) {
    ms_stack *stack = reader->stack;
    ms_pool pool = {0};
    ms_status status = cut(reader, title, &pool);
    ms_pool_release(&pool);
    drop_slices(stack);
    if (!stack->format) {
        stack->format = reader->format;
        stack->layout = reader->content.layout;
        stack->notes = reader->notes;
    }
    return status;
}

void ms_stack_release(ms_stack *stack) {
    drop_slices(stack);
    for (int32_t s = 0; s < stack->count; s++) {
        ms_shared_drop(stack->layers[s].meaning);
        free(stack->layers[s].nodes);
        ms_arcs_release(&stack->layers[s].missing);
    }
    free(stack->slices);
    free(stack->layers);
    ms_names_free(stack->titles);
    ms_names_free(stack->nodes);
    ms_shared_drop(stack->annotations);
}
