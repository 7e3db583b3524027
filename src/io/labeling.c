/* From the text of labels to clusters, and joining them to nodes. */
#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"
#include "io/formats/network.h"
#include "io/lists.h"

void ms_labeling_free(ms_labeling *labeling) {
    if (!labeling)
        return;
    free(labeling->labels);
    free(labeling->pinned);
    ms_names_free(labeling->words);
    ms_names_free(labeling->names);
    free(labeling->notes);
    free(labeling);
}

typedef struct joining {
    ms_reader reader;
    ms_pool pool;
    int32_t *places; /* the node of each of the file's rows, or -1 */
    ms_names *spellings, *escaped;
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
    int32_t rows = reader->attributes[MS_LABEL_ATTRIBUTE]->count;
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

/* Reads a label. An integer is spelled as one, and none at all as the empty string. */
static ms_cell spell(const char *label, char *buffer, bool *integer) {
    ms_cell cell = ms_cell_of(label);
    double value = 0;
    *integer = false;
    if (cell.length > MS_NUMBER_SIZE)
        return cell;
    memcpy(buffer, label, cell.length);
    if (!ms_parse_real(buffer, cell.length, '.', &value))
        return ms_cell_is(cell, "nan|<na>") || strcmp(label, "NA") == 0 ? ms_cell_of("") : cell;
    if (value == -1)
        return ms_cell_of("");
    *integer = value < 0x1p53 && ms_is_id(value);
    return *integer
               ? (ms_cell){buffer, (uint32_t)ms_format_unsigned((uint64_t)value, buffer), false}
               : cell;
}

/* Integers keep their order, so that an export's clusters keep their numbers. */
static ms_status sort_words(joining *state, ms_labeling *labeling) {
    size_t count = (size_t)labeling->clusters;
    uint64_t *keys = MS_TAKE(&state->pool, keys, count);
    double *old = MS_TAKE(&state->pool, old, count);
    int32_t *order = MS_TAKE(&state->pool, order, count);
    int32_t *ranks = MS_TAKE(&state->pool, ranks, count);
    if (state->pool.failed)
        return MS_FAIL_MEMORY(state->reader.context);
    for (int32_t c = 0; c < labeling->clusters; c++) {
        keys[c] = strtoull(ms_names_get(labeling->words, c), NULL, 10);
        old[c] = c;
    }
    MS_TRY(ms_sort_keys(keys, old, count, 53, state->reader.context));
    for (int32_t c = 0; c < labeling->clusters; c++) {
        order[c] = (int32_t)old[c];
        ranks[order[c]] = c;
    }
    for (int32_t i = 0; i < labeling->nodes; i++)
        labeling->labels[i] = labeling->labels[i] < 0 ? -1 : ranks[labeling->labels[i]];
    ms_names *sorted = ms_names_subset(labeling->words, order, labeling->clusters);
    ms_names_free(labeling->words);
    labeling->words = sorted;
    return sorted ? MS_OK : MS_FAIL_MEMORY(state->reader.context);
}

static ms_status number_clusters(joining *state, ms_labeling *labeling) {
    const ms_names *texts = state->reader.attributes[MS_LABEL_ATTRIBUTE];
    int32_t *nodes = MS_TAKE(&state->pool, nodes, texts->count);
    int32_t *numbers = MS_TAKE(&state->pool, numbers, texts->count);
    state->spellings = ms_names_new();
    labeling->words = ms_names_new();
    bool made = !state->pool.failed && state->spellings && labeling->words;
    bool integers = true;
    for (int32_t i = 0; made && i < texts->count; i++) {
        char buffer[MS_NUMBER_SIZE + MS_PADDING] = "";
        bool integer = false;
        ms_cell word = spell(ms_names_get(texts, i), buffer, &integer);
        if (word.length == 0 || state->places[i] < 0)
            continue;
        integers &= integer;
        nodes[state->spellings->count] = state->places[i];
        made = ms_names_append(state->spellings, word.text, word.length);
    }
    if (!made || !ms_names_intern(labeling->words, state->spellings, numbers))
        return MS_FAIL_MEMORY(state->reader.context);
    for (int32_t i = 0; i < labeling->nodes; i++)
        labeling->labels[i] = -1;
    for (int32_t k = 0; k < state->spellings->count; k++)
        labeling->labels[nodes[k]] = numbers[k];
    labeling->clusters = labeling->words->count;
    return integers ? sort_words(state, labeling) : MS_OK;
}

static ms_status read_pins(const joining *state, ms_labeling *labeling) {
    const ms_names *pins = state->reader.attributes[MS_PIN_ATTRIBUTE];
    if (!pins || pins->start[pins->count] == (size_t)pins->count)
        return MS_OK;
    labeling->pinned = ms_allocate((size_t)labeling->nodes, sizeof *labeling->pinned);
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
    labeling->nodes =
        request->expected ? request->expected : reader->attributes[MS_LABEL_ATTRIBUTE]->count;
    MS_TRY(join(state, nodes, labeling->nodes));
    labeling->labels = ms_allocate((size_t)labeling->nodes, sizeof *labeling->labels);
    labeling->notes = ms_notes_text(&reader->notes, NULL);
    if (!labeling->labels || !labeling->notes)
        return MS_FAIL_MEMORY(reader->context);
    MS_TRY(number_clusters(state, labeling));
    if (!nodes) {
        labeling->names = reader->content.row_names;
        reader->content.row_names = NULL;
    }
    return read_pins(state, labeling);
}

static ms_status load(const ms_input *input, const char *encoding, ms_label_request *request,
                      const ms_names *nodes, ms_labeling **labeling, ms_context *context) {
    ms_source source;
    ms_status status = MS_OK;
    if (input->bytes)
        source = ms_source_memory(input->name, input->bytes, input->size, context);
    else
        status = ms_source_open(&source, input->name, context);
    ms_load_options plain = {.encoding = encoding, .weight = "none"};
    joining state = {
        .reader = {.source = &source, .line = &source.line, .options = &plain, .context = context}};
    ms_labeling *made = ms_allocate(1, sizeof *made);
    if (status == MS_OK)
        status = made ? read_labeling(&state, request, nodes, made) : MS_FAIL_MEMORY(context);
    *labeling = status == MS_OK ? made : NULL;
    if (status != MS_OK)
        ms_labeling_free(made);
    ms_blame(source.name, status, context);
    ms_reader_release(&state.reader);
    ms_pool_release(&state.pool);
    ms_names_free(state.spellings);
    ms_names_free(state.escaped);
    ms_source_close(&source);
    return status;
}

ms_status ms_labeling_read(const ms_input *input, const ms_labeling_options *options,
                           const ms_names *nodes, ms_labeling **labeling, ms_context *context) {
    ms_label_request request = {.column = options->column, .expected = nodes ? nodes->count : 0};
    return load(input, options->encoding, &request, nodes, labeling, context);
}

ms_status ms_labeling_read_pair(const ms_input inputs[2], const ms_labeling_options *options,
                                ms_labeling *pair[2], ms_context *context) {
    pair[1] = NULL;
    ms_label_request first = {.column = options->column, .optional = true};
    ms_status status = load(&inputs[0], options->encoding, &first, NULL, &pair[0], context);
    if (status != MS_OK)
        return status;
    ms_label_request second = {options->column, .optional = true, .expected = pair[0]->nodes};
    status = load(&inputs[1], options->encoding, &second, pair[0]->names, &pair[1], context);
    if (status == MS_OK && options->column && !first.found && !second.found)
        status = MS_FAIL(context, MS_ERROR_INPUT, "neither %s nor %s has a column %s",
                         inputs[0].name, inputs[1].name, options->column);
    for (int i = 0; i < 2 && status != MS_OK; i++) {
        ms_labeling_free(pair[i]);
        pair[i] = NULL;
    }
    return status;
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
