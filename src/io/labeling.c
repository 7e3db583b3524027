/* Joining the labels of a file to nodes. */
#include <stdlib.h>

#include <modscope/support.h>

#include "base/context.h"
#include "io/formats/network.h"
#include "io/label_words.h"
#include "io/lists.h"

void ms_labeling_free(ms_labeling *labeling) {
    if (!labeling)
        return;
    free(labeling->labels);
    free(labeling->pinned);
    ms_names_free(labeling->words);
    ms_names_free(labeling->cluster_names);
    ms_names_free(labeling->names);
    ms_names_free(labeling->layer_names);
    free(labeling->notes);
    free(labeling);
}

typedef struct joining {
    ms_reader reader;
    ms_pool pool;
    int32_t *places; /* the node of each of the file's rows, or -1 */
    ms_names *escaped;
    ms_label_layout layout;
    bool unites;      /* names that are no node's become nodes */
    ms_names *united; /* the nodes and those names, if there were any */
} joining;

/* Whether the names are 0, 1, 2 or 1, 2, 3. */
static bool count_up(const ms_names *names) {
    return ms_names_count_from(names, 0) || ms_names_count_from(names, 1);
}

/* JSON and GraphML hold a name that is not safe text as it is shown. */
static ms_status find_escaped(joining *state, const ms_names *nodes, const char *name,
                              int32_t *node) {
    bool made = state->escaped != NULL;
    if (!made) {
        state->escaped = ms_names_new();
        made = state->escaped != NULL;
        for (int32_t i = 0; made && i < nodes->count; i++) {
            char shown[4 * MS_MAX_NAME + 1];
            ms_escape(ms_names_get(nodes, i), shown, sizeof shown);
            made = ms_names_append(state->escaped, shown, strlen(shown));
        }
        int32_t pair[2];
        made = made && ms_names_index(state->escaped, pair) >= 0;
    }
    if (!made)
        return MS_FAIL_MEMORY(state->reader.context);
    *node = ms_names_find(state->escaped, name);
    return MS_OK;
}

static ms_status add_unknown_nodes(joining *state, const ms_names *nodes) {
    const ms_names *names = state->reader.content.row_names;
    ms_names *united = state->united = ms_names_new();
    bool made = united != NULL;
    for (int32_t i = 0; made && i < nodes->count; i++)
        made = ms_names_append(united, ms_names_get(nodes, i), ms_names_length(nodes, i));
    for (int32_t i = 0; made && i < names->count; i++)
        if (state->places[i] < 0) {
            state->places[i] = united->count;
            made = ms_names_append(united, ms_names_get(names, i), ms_names_length(names, i));
        }
    return made && ms_names_index(united, NULL) >= 0 ? MS_OK
                                                     : MS_FAIL_MEMORY(state->reader.context);
}

/* Leaves the rows where they are if their names, or the nodes', only count them. */
static ms_status join_by_name(joining *state, const ms_names *nodes) {
    ms_reader *reader = &state->reader;
    const ms_names *names = reader->content.row_names;
    int32_t unknown = 0;
    const char *example = "";
    for (int32_t i = names->count; i-- > 0;) {
        const char *name = ms_names_get(names, i);
        bool same = i < nodes->count && strcmp(name, ms_names_get(nodes, i)) == 0;
        state->places[i] = same ? i : ms_names_find(nodes, name);
        if (state->places[i] < 0 && strstr(name, "\\x"))
            MS_TRY(find_escaped(state, nodes, name, &state->places[i]));
        unknown += state->places[i] < 0;
        example = state->places[i] < 0 ? name : example;
    }
    if (unknown && names->count == nodes->count &&
        (count_up(names) || (unknown == names->count && count_up(nodes)))) {
        for (int32_t i = 0; i < names->count; i++)
            state->places[i] = i;
        ms_note(reader,
                "joined the labels by position, since one side has numbers in place of names");
        return MS_OK;
    }
    if (unknown == names->count)
        return MS_REFUSE(reader->context, 0,
                         "none of the names, such as \"%.60s\", is a node's, such as \"%.60s\"",
                         example, ms_names_get(nodes, 0));
    if (state->unites)
        return unknown ? add_unknown_nodes(state, nodes) : MS_OK;
    if (unknown)
        ms_note(reader, "ignored the labels of %lld unknown node%s, such as %.60s",
                MS_PLURAL(unknown), example);
    if (names->count - unknown < nodes->count)
        ms_note(reader, "the labels leave out %lld node%s",
                MS_PLURAL(nodes->count - (names->count - unknown)));
    return MS_OK;
}

static bool are_all_among(const ms_names *names, const ms_names *nodes) {
    for (int32_t i = 0; i < names->count; i++)
        if (ms_names_find(nodes, ms_names_get(names, i)) < 0)
            return false;
    return true;
}

/* Gephi's node table calls each node by an Id and a Label. The Labels name the rows if they are
 * distinct, and are the nodes' names; or, with no nodes to go by, if the Ids are made up. */
static ms_status choose_gephi_names(ms_reader *reader, const ms_names *nodes) {
    ms_content *content = &reader->content;
    ms_names *labels = content->column_names;
    int32_t pair[2];
    int32_t repeats = ms_names_index(labels, pair);
    if (repeats < 0 || ms_names_index(content->row_names, pair) < 0)
        return MS_FAIL_MEMORY(reader->context);
    if (repeats == 0 &&
        (nodes ? are_all_among(labels, nodes) : ms_are_made_up(content->row_names))) {
        labels->ids = content->row_names;
        content->row_names = labels;
        content->column_names = NULL;
    }
    return MS_OK;
}

static ms_status join(joining *state, const ms_names *nodes, int32_t count) {
    ms_reader *reader = &state->reader;
    if (reader->content.column_names)
        MS_TRY(choose_gephi_names(reader, nodes));
    ms_names *names = reader->content.row_names;
    int32_t rows = state->layout.nodes;
    int32_t pair[2] = {0};
    int32_t repeats = names ? ms_names_index(names, pair) : 0;
    if (repeats < 0 || !MS_TAKE(&state->pool, state->places, rows))
        return MS_FAIL_MEMORY(reader->context);
    if (repeats)
        return MS_REFUSE(reader->context, 0, "the name \"%.60s\" is used twice, in rows %d and %d",
                         ms_names_get(names, pair[0]), pair[0] + 1, pair[1] + 1);
    bool by_id = names && reader->content.column_names && nodes && nodes->ids;
    if (by_id && are_all_among(names, nodes->ids))
        return join_by_name(state, nodes->ids);
    if (names && nodes)
        return join_by_name(state, nodes);
    if (rows != count)
        return MS_REFUSE(reader->context, 0, "found %lld label%s for %d nodes%s", MS_PLURAL(rows),
                         count,
                         rows == count + 1 ? "; if the first is a header, call it cluster" : "");
    for (int32_t i = 0; i < rows; i++)
        state->places[i] = i;
    return MS_OK;
}

/* From the place of each of the file's nodes to that of each of its labels. */
static ms_status spread_places(joining *state, int32_t nodes) {
    const ms_label_layout *layout = &state->layout;
    int32_t count = state->reader.attributes[MS_LABEL_ATTRIBUTE]->count;
    if ((double)layout->layers * nodes > INT32_MAX)
        return MS_REFUSE(state->reader.context, 0, "%d nodes in %d layers are too many", nodes,
                         layout->layers);
    int32_t *places = MS_TAKE(&state->pool, places, count);
    if (!places)
        return MS_FAIL_MEMORY(state->reader.context);
    for (int32_t i = 0; i < count; i++) {
        int32_t node = state->places[layout->node_of[i]];
        places[i] = node < 0 ? -1 : layout->layer_of[i] * nodes + node;
    }
    state->places = places;
    return MS_OK;
}

static size_t count_cells(const ms_labeling *labeling) {
    return (size_t)labeling->layers * (size_t)labeling->nodes;
}

static ms_status number_clusters(joining *state, ms_labeling *labeling) {
    const ms_names *texts = state->reader.attributes[MS_LABEL_ATTRIBUTE];
    int32_t *numbers = MS_TAKE(&state->pool, numbers, texts->count);
    labeling->labels = ms_allocate(count_cells(labeling), sizeof *labeling->labels);
    if (!numbers || !labeling->labels)
        return MS_FAIL_MEMORY(state->reader.context);
    MS_TRY(ms_number_words(texts, state->places, numbers, &labeling->words, state->reader.context));
    for (size_t i = 0; i < count_cells(labeling); i++)
        labeling->labels[i] = -1;
    for (int32_t i = 0; i < texts->count; i++)
        if (numbers[i] >= 0)
            labeling->labels[state->places[i]] = numbers[i];
    labeling->clusters = labeling->words->count;
    return MS_OK;
}

static ms_status read_pins(const joining *state, ms_labeling *labeling) {
    const ms_names *pins = state->reader.attributes[MS_PIN_ATTRIBUTE];
    if (!pins || pins->start[pins->count] == (size_t)pins->count)
        return MS_OK;
    labeling->pinned = ms_allocate(count_cells(labeling), sizeof *labeling->pinned);
    if (!labeling->pinned)
        return MS_FAIL_MEMORY(state->reader.context);
    for (int32_t i = 0; i < pins->count; i++)
        if (state->places[i] >= 0)
            labeling->pinned[state->places[i]] =
                ms_cell_is(ms_cell_of(ms_names_get(pins, i)), "1|1.0|true|yes");
    return MS_OK;
}

static ms_status read_labeling(joining *state, ms_label_request *request, const ms_names *nodes,
                               ms_labeling *labeling) {
    ms_reader *reader = &state->reader;
    MS_TRY(ms_read_label_texts(reader, request));
    if (reader->source->inner)
        MS_TRY(ms_source_drain(reader->source));
    ms_label_layout *layout = &state->layout;
    MS_TRY(ms_lay_out_labels(reader, &request->clues, request->axis, request->expected,
                             &state->pool, layout));
    labeling->layers = layout->layers;
    labeling->layered = layout->layered;
    labeling->has_column = request->found;
    labeling->nodes = request->expected ? request->expected : layout->nodes;
    MS_TRY(join(state, nodes, labeling->nodes));
    if (state->united)
        labeling->nodes = state->united->count;
    if (layout->layer_of)
        MS_TRY(spread_places(state, labeling->nodes));
    MS_TRY(number_clusters(state, labeling));
    MS_TRY(ms_read_cluster_names(reader, request->cluster_names, state->places, labeling));
    if (!(labeling->notes = ms_notes_text(&reader->notes, NULL)))
        return MS_FAIL_MEMORY(reader->context);
    ms_names **own = nodes ? &state->united : &reader->content.row_names;
    labeling->names = *own;
    labeling->layer_names = layout->names;
    *own = layout->names = NULL;
    return read_pins(state, labeling);
}

static ms_status load(const ms_input *input, const ms_labeling_options *options,
                      ms_label_request *request, const ms_names *nodes, ms_labeling **labeling,
                      ms_context *context) {
    ms_source source;
    ms_status status = ms_source_of_input(&source, input, context);
    ms_load_options plain = {.encoding = options->encoding,
                             .weight = "none",
                             .variable = options->variable,
                             .slice = -1};
    request->column = options->column;
    request->several = options->several;
    request->clues.has_layers = options->layered;
    request->axis = options->axis;
    joining state = {
        .reader = {.source = &source, .line = &source.line, .options = &plain, .context = context},
        .unites = options->unites};
    ms_labeling *made = ms_allocate(1, sizeof *made);
    if (status == MS_OK)
        status = made ? read_labeling(&state, request, nodes, made) : MS_FAIL_MEMORY(context);
    *labeling = status == MS_OK ? made : NULL;
    if (status != MS_OK)
        ms_labeling_free(made);
    ms_blame(source.name, status, context);
    ms_reader_release(&state.reader);
    ms_pool_release(&state.pool);
    ms_names_free(request->cluster_names);
    ms_layer_clues_release(&request->clues);
    ms_names_free(state.layout.names);
    ms_names_free(state.united);
    ms_names_free(state.escaped);
    ms_source_close(&source);
    return status;
}

ms_status ms_labeling_read(const ms_input *input, const ms_labeling_options *options,
                           const ms_names *nodes, ms_labeling **labeling, ms_context *context) {
    ms_label_request request = {.expected = nodes ? nodes->count : 0};
    return load(input, options, &request, nodes, labeling, context);
}

static ms_status load_all(const ms_input *inputs, size_t count, const ms_labeling_options *options,
                          ms_labeling **labelings, ms_context *context) {
    const ms_names *nodes = NULL;
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        ms_label_request request = {.optional = true,
                                    .alone = count == 1 && options->several,
                                    .expected = i ? labelings[i - 1]->nodes : 0};
        MS_TRY(ms_check_cancelled(context));
        MS_TRY(load(&inputs[i], options, &request, nodes, &labelings[i], context));
        nodes = labelings[i]->names ? labelings[i]->names : nodes;
        found |= request.found;
    }
    if (!options->column || found || options->column_optional)
        return MS_OK;
    if (count == 2)
        return MS_FAIL(context, MS_ERROR_INPUT, "neither %s nor %s has a column %s", inputs[0].name,
                       inputs[1].name, options->column);
    return MS_FAIL(context, MS_ERROR_INPUT, "no file of labels has a column %s", options->column);
}

ms_status ms_labeling_read_all(const ms_input *inputs, size_t count,
                               const ms_labeling_options *options, ms_labeling **labelings,
                               ms_context *context) {
    for (size_t i = 0; i < count; i++)
        labelings[i] = NULL;
    ms_status status = load_all(inputs, count, options, labelings, context);
    for (size_t i = 0; i < count && status != MS_OK; i++) {
        ms_labeling_free(labelings[i]);
        labelings[i] = NULL;
    }
    return status;
}

ms_status ms_labeling_read_pair(const ms_input inputs[2], const ms_labeling_options *options,
                                ms_labeling *pair[2], ms_context *context) {
    return ms_labeling_read_all(inputs, 2, options, pair, context);
}

ms_status ms_labeling_load(const char *path, const ms_labeling_options *options,
                           const ms_names *nodes, ms_labeling **labeling, ms_context *context) {
    return ms_labeling_read(&(ms_input){.name = path}, options, nodes, labeling, context);
}

ms_status ms_labeling_load_pair(const char *first, const char *second,
                                const ms_labeling_options *options, ms_labeling *pair[2],
                                ms_context *context) {
    const ms_input inputs[] = {{.name = first}, {.name = second}};
    return ms_labeling_read_pair(inputs, options, pair, context);
}
