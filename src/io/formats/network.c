#include "io/formats/network.h"

#include <stdlib.h>

#include <modscope/support.h>

#include "base/numeric.h"

/* A longer text is cut one byte past the limit, which is enough to have it refused as a name. */
void ms_network_set(ms_network *network, ms_part part, ms_cell value) {
    uint32_t length = MS_MIN(value.length, MS_MAX_NAME + 1);
    memcpy(network->texts[part], value.text, length);
    network->lengths[part] = length + 1;
}

static ms_cell part_of(const ms_network *network, int part) {
    return (ms_cell){network->texts[part], MS_MAX(network->lengths[part], 1) - 1, true};
}

ms_status ms_add_attribute(ms_reader *reader, ms_cell title, ms_annotation_type type,
                           int32_t *column) {
    ms_annotation_builder **builder = &reader->content.annotations;
    if (ms_builder_count(*builder) == MS_MAX_ATTRIBUTES)
        return MS_REFUSE(reader->context, ms_reader_line(reader),
                         "the nodes have more attributes than the limit of %d; save the graph "
                         "with fewer",
                         MS_MAX_ATTRIBUTES);
    *column = ms_builder_add(builder, title, type);
    return *column < 0 ? MS_FAIL_MEMORY(reader->context) : MS_OK;
}

static ms_status annotate(ms_reader *reader, int32_t node, ms_cell title, ms_cell value,
                          ms_annotation_type type) {
    int32_t column = ms_builder_find(reader->content.annotations, title);
    if (column < 0)
        MS_TRY(ms_add_attribute(reader, title, type, &column));
    value.length = MS_MIN(value.length, MS_MAX_NAME);
    return !value.text || ms_builder_put_text(reader->content.annotations, column, node, value)
               ? MS_OK
               : MS_FAIL_MEMORY(reader->context);
}

ms_status ms_network_node_attribute(ms_network *network, ms_cell title, ms_cell value,
                                    ms_annotation_type type) {
    /* Whether these two name the nodes or annotate them is known only at the end. */
    if (ms_cell_is(title, "name|label")) {
        if (value.text)
            ms_network_set(network, ms_cell_is(title, "name") ? MS_PART_NAME : MS_PART_LABEL,
                           value);
        return MS_OK;
    }
    /* NetworkX spells a side as a number, and igraph as a truth, which in GML is a number too. */
    if (value.text && ms_cell_is(title, "bipartite|type") &&
        ms_cell_is(value, "0|1|0.0|1.0|false|true"))
        ms_network_set(network, MS_PART_SIDE, value);
    const ms_names *ids = network->nodes[MS_PART_ID];
    return annotate(network->edges.reader, ids ? ids->count : 0, title, value, type);
}

ms_status ms_network_node_position(ms_network *network, ms_cell axis, ms_cell value) {
    if (!ms_cell_is(axis, "x|y"))
        return MS_OK;
    ms_cell title = ms_cell_of(ms_cell_is(axis, "x") ? "drawing_x" : "drawing_y");
    return ms_network_node_attribute(network, title, value, MS_ANNOTATION_NUMBERS);
}

void ms_network_edge_attribute(ms_network *network, ms_cell title, ms_cell value) {
    const ms_reader *reader = network->edges.reader;
    const char *given = reader->options->weight;
    const char *layer = reader->options->layer;
    double number = 0;
    if (layer && ms_cells_equal(title, ms_cell_of(layer))) {
        ms_network_set(network, MS_PART_LAYER, value);
    } else if (given ? ms_cells_equal(title, ms_cell_of(given)) : ms_cell_is(title, "weight")) {
        ms_network_set(network, MS_PART_WEIGHT, value);
    } else if (!given && ms_cell_is(title, "value")) {
        ms_network_set(network, MS_PART_VALUE, value);
    } else if (reader->content.arcs.count == 0 && !ms_cell_is(title, "id|key|label|networkx_key")) {
        char padded[MS_NUMBER_SIZE + MS_PADDING] = "";
        memcpy(padded, value.text, MS_MIN(value.length, MS_NUMBER_SIZE));
        if (ms_parse_real(padded, strlen(padded), '.', &number))
            ms_list_word(network->other, sizeof network->other, title);
    }
}

ms_status ms_network_add_node(ms_network *network) {
    ms_reader *reader = network->edges.reader;
    int64_t line = reader->source->line;
    ms_cell id = part_of(network, MS_PART_ID);
    if (id.length == 0)
        return MS_REFUSE(reader->context, line, "a node has no id; give each one");
    for (int part = MS_PART_ID; part <= MS_PART_LABEL; part++)
        MS_TRY(ms_add_name(reader, &network->nodes[part], part_of(network, part), line));
    if (network->lengths[MS_PART_SIDE]) {
        if (!MS_RESERVE(network->sides, network->side_capacity, network->sided + 1))
            return MS_FAIL_MEMORY(reader->context);
        network->sides[network->sided++] = ms_cell_is(part_of(network, MS_PART_SIDE), "1|1.0|true");
    }
    memset(network->lengths, 0, sizeof network->lengths);
    return MS_OK;
}

/* The values that were taken for weights turn out to be something else. */
static void ignore_values(ms_network *network) {
    ms_arcs *arcs = &network->edges.reader->content.arcs;
    free(arcs->weights);
    arcs->weights = NULL;
    network->weighted = network->edges.missing = network->edges.zeros = 0;
    network->ignores_values = true;
}

ms_status ms_network_enter_layer(ms_network *network, ms_layer_kind kind, ms_cell name) {
    const ms_content *content = &network->edges.reader->content;
    if (content->layers.names ? !name.text : name.text && content->arcs.count > 0)
        MS_TRY(ms_edge_buffer_enter_layer(&network->edges, kind, ms_cell_of("unnamed")));
    return name.text ? ms_edge_buffer_enter_layer(&network->edges, kind, name) : MS_OK;
}

static ms_status enter_layer_of_edge(ms_network *network) {
    ms_cell layer = part_of(network, MS_PART_LAYER);
    network->found_layer |= layer.length > 0;
    if (!network->found_layer)
        return MS_OK;
    bool is_time = ms_cell_kind(layer, MS_COMMAS_UNSEEN) == MS_NUMBER;
    return ms_network_enter_layer(network, is_time ? MS_LAYERS_TIMES : MS_LAYERS_TYPES,
                                  layer.length ? layer : (ms_cell){0});
}

ms_status ms_network_add_edge(ms_network *network, bool directed) {
    ms_reader *reader = network->edges.reader;
    if (!network->ignores_values &&
        (network->lengths[MS_PART_WEIGHT] ||
         (network->lengths[MS_PART_VALUE] &&
          ms_cell_kind(part_of(network, MS_PART_VALUE), MS_COMMAS_UNSEEN) == MS_WORD)))
        ignore_values(network);
    ms_part part = network->ignores_values ? MS_PART_WEIGHT : MS_PART_VALUE;
    double weight = 1;
    if (network->lengths[part] && !ms_is_unweighted(reader->options)) {
        MS_TRY(ms_read_weight(reader, part_of(network, (int)part), &weight));
        network->weighted++;
    }
    MS_TRY(enter_layer_of_edge(network));
    ms_cell from = part_of(network, MS_PART_SOURCE);
    ms_cell to = part_of(network, MS_PART_TARGET);
    memset(network->lengths, 0, sizeof network->lengths);
    return ms_edge_buffer_add(&network->edges, from, to, weight, directed);
}

/* Whether a list of names or labels says anything that the ids do not. */
static bool adds_to(const ms_names *list, const ms_names *ids) {
    for (int32_t i = 0; i < ids->count; i++)
        if (ms_names_length(list, i) && strcmp(ms_names_get(list, i), ms_names_get(ids, i)) != 0)
            return true;
    return false;
}

bool ms_are_made_up(const ms_names *ids) {
    for (int32_t i = 0; i < ids->count; i++) {
        const char *id = ms_names_get(ids, i);
        id += *id == 'n';
        if (id[strspn(id, "0123456789:n-")] != '\0')
            return false;
    }
    return true;
}

static const char *title_of(ms_part part) {
    return part == MS_PART_NAME ? "name" : "label";
}

/* Names the nodes by this part, with its id for a node that lacks it, unless two would be alike. */
static ms_status try_names(ms_network *network, ms_part part) {
    ms_reader *reader = network->edges.reader;
    ms_names **names = &reader->content.row_names;
    const ms_names *list = network->nodes[part];
    for (int32_t i = 0; i < list->count; i++) {
        const ms_names *from = ms_names_length(list, i) ? list : network->nodes[MS_PART_ID];
        MS_TRY(ms_add_name(reader, names, ms_cell_of(ms_names_get(from, i)), 0));
    }
    int32_t pair[2] = {0};
    int32_t repeats = ms_names_index(*names, pair);
    if (repeats <= 0)
        return repeats ? MS_FAIL_MEMORY(reader->context) : MS_OK;
    ms_note(reader, "did not name the nodes by their %ss, since two are %.60s", title_of(part),
            ms_names_get(*names, pair[0]));
    ms_names_free(*names);
    *names = NULL;
    return MS_OK;
}

static ms_status annotate_by(ms_network *network, ms_part part) {
    const ms_names *list = network->nodes[part];
    for (int32_t i = 0; i < list->count; i++)
        MS_TRY(annotate(network->edges.reader, i, ms_cell_of(title_of(part)),
                        ms_cell_of(ms_names_get(list, i)), MS_ANNOTATION_INFERRED));
    return MS_OK;
}

static ms_status choose_names(ms_network *network, ms_part preferred) {
    ms_names **names = &network->edges.reader->content.row_names;
    ms_names *ids = network->nodes[MS_PART_ID];
    const ms_part order[] = {preferred, preferred == MS_PART_NAME ? MS_PART_LABEL : MS_PART_NAME};
    for (size_t i = 0; i < MS_COUNT(order); i++) {
        const ms_names *list = network->nodes[order[i]];
        if (adds_to(list, ids) && !*names && ms_are_made_up(ids))
            MS_TRY(try_names(network, order[i]));
        if (adds_to(list, *names ? *names : ids))
            MS_TRY(annotate_by(network, order[i]));
    }
    *(*names ? &(*names)->ids : names) = ids;
    network->nodes[MS_PART_ID] = NULL;
    return MS_OK;
}

static ms_status describe_weights(const ms_network *network) {
    ms_reader *reader = network->edges.reader;
    const char *given = reader->options->weight;
    size_t count = reader->content.arcs.count;
    if (given && !ms_is_unweighted(reader->options) && network->weighted == 0)
        return MS_REFUSE(reader->context, 0, "no edge has the attribute %s%s%s", given,
                         *network->other ? "; `weight` can take " : "", network->other);
    ms_detail(reader, network->weighted ? "weighted" : "unweighted");
    if (network->weighted && network->weighted < count)
        ms_note(reader, "gave weight 1 to %lld edge%s without one",
                MS_PLURAL(count - network->weighted));
    if (!given && !network->weighted && *network->other)
        ms_note(reader, "`weight` can take the edges' %s", network->other);
    return MS_OK;
}

static ms_status check_layer(const ms_network *network) {
    ms_reader *reader = network->edges.reader;
    const char *given = reader->options->layer;
    reader->took_roles = given && !reader->options->ends;
    if (given && strcmp(given, "none") != 0 && !network->found_layer)
        return MS_REFUSE(reader->context, 0,
                         "no edge has the attribute %s; give `layer` another, or leave it out",
                         given);
    return MS_OK;
}

bool ms_check_sides(ms_content *content) {
    const ms_arcs *arcs = &content->arcs;
    for (size_t k = 0; content->sides && k < arcs->count; k++)
        if (ms_arc_weight(arcs, k) != 0 && content->sides[ms_arc_from(arcs->ends[k])] ==
                                               content->sides[ms_arc_to(arcs->ends[k])]) {
            free(content->sides);
            content->sides = NULL;
        }
    return content->sides != NULL;
}

/* An attribute is taken for the sides only if every node has it, and every edge crosses. */
static void declare_sides(ms_network *network) {
    ms_content *content = &network->edges.reader->content;
    if (network->sided != (size_t)content->rows)
        return;
    content->sides = network->sides;
    network->sides = NULL;
    ms_check_sides(content);
}

ms_status ms_network_finish(ms_network *network, ms_part preferred) {
    ms_reader *reader = network->edges.reader;
    ms_names *ids = network->nodes[MS_PART_ID];
    MS_TRY(describe_weights(network));
    MS_TRY(check_layer(network));
    if (!ids)
        return ms_edge_buffer_finish(&network->edges, NULL);
    int32_t pair[2] = {0};
    int32_t repeats = ms_names_index(ids, pair);
    if (repeats < 0)
        return MS_FAIL_MEMORY(reader->context);
    if (repeats > 0)
        return MS_REFUSE(reader->context, 0, "nodes %d and %d have the same id, %.60s; change one",
                         pair[0] + 1, pair[1] + 1, ms_names_get(ids, pair[0]));
    MS_TRY(ms_edge_buffer_finish(&network->edges, ids));
    declare_sides(network);
    return choose_names(network, preferred);
}

void ms_network_release(ms_network *network) {
    ms_edge_buffer_release(&network->edges);
    free(network->sides);
    for (int i = MS_PART_ID; i <= MS_PART_LABEL; i++)
        ms_names_free(network->nodes[i]);
}
