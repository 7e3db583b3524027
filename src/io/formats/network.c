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

void ms_network_node_attribute(ms_network *network, ms_cell title, ms_cell value) {
    const ms_reader *reader = network->edges.reader;
    if (ms_cell_is(title, "name|label"))
        ms_network_set(network, title.length == 4 ? MS_PART_NAME : MS_PART_LABEL, value);
    /* NetworkX spells a side as a number, and igraph as a truth, which in GML is a number too. */
    if (ms_cell_is(title, "bipartite|type") && ms_cell_is(value, "0|1|0.0|1.0|false|true"))
        ms_network_set(network, MS_PART_SIDE, value);
    for (int i = 0; i < MS_ATTRIBUTES; i++)
        if (reader->wanted[i] && ms_cells_equal(title, ms_cell_of(reader->wanted[i])))
            ms_network_set(network, (ms_part)(MS_PART_WANTED + i), value);
}

void ms_network_edge_attribute(ms_network *network, ms_cell title, ms_cell value) {
    const ms_reader *reader = network->edges.reader;
    const char *given = reader->options->weight;
    double number = 0;
    if (given ? ms_cells_equal(title, ms_cell_of(given)) : ms_cell_is(title, "weight")) {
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
        return MS_REFUSE(reader->context, line, "a node has no id");
    for (int part = MS_PART_ID; part <= MS_PART_LABEL; part++) {
        ms_cell cell = part_of(network, part);
        MS_TRY(ms_add_name(reader, &network->nodes[part], cell.length ? cell : id, line));
    }
    for (int i = 0; i < MS_ATTRIBUTES; i++)
        if (reader->wanted[i])
            MS_TRY(ms_add_name(reader, &reader->attributes[i], part_of(network, MS_PART_WANTED + i),
                               line));
    if (network->lengths[MS_PART_SIDE]) {
        if (!MS_RESERVE(network->sides, network->side_capacity, network->sided + 1))
            return MS_FAIL_MEMORY(reader->context);
        network->sides[network->sided++] = ms_cell_is(part_of(network, MS_PART_SIDE), "1|1.0|true");
    }
    memset(network->lengths, 0, sizeof network->lengths);
    return MS_OK;
}

ms_status ms_network_add_edge(ms_network *network, bool directed) {
    ms_reader *reader = network->edges.reader;
    ms_part part = network->lengths[MS_PART_WEIGHT] ? MS_PART_WEIGHT : MS_PART_VALUE;
    double weight = 1;
    if (network->lengths[part] && !ms_is_unweighted(reader->options)) {
        MS_TRY(ms_read_weight(reader, part_of(network, (int)part), &weight));
        network->weighted++;
    }
    ms_cell from = part_of(network, MS_PART_SOURCE);
    ms_cell to = part_of(network, MS_PART_TARGET);
    memset(network->lengths, 0, sizeof network->lengths);
    return ms_edge_buffer_add(&network->edges, from, to, weight, directed);
}

static bool are_same(const ms_names *left, const ms_names *right) {
    size_t size = left->start[left->count];
    return size == right->start[right->count] && memcmp(left->text, right->text, size) == 0;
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

static ms_status choose_names(ms_network *network, ms_part preferred) {
    ms_reader *reader = network->edges.reader;
    const ms_names *ids = network->nodes[MS_PART_ID];
    const ms_part order[] = {preferred, preferred == MS_PART_NAME ? MS_PART_LABEL : MS_PART_NAME};
    ms_part chosen = MS_PART_ID;
    for (size_t i = 0; i < MS_COUNT(order) && chosen == MS_PART_ID && ms_are_made_up(ids); i++) {
        ms_names *names = network->nodes[order[i]];
        if (are_same(names, ids))
            continue;
        int32_t pair[2] = {0};
        int32_t repeats = ms_names_index(names, pair);
        if (repeats < 0)
            return MS_FAIL_MEMORY(reader->context);
        if (repeats == 0)
            chosen = order[i];
        else
            ms_note(reader, "did not name the nodes by their %ss, since two are %.60s",
                    order[i] == MS_PART_NAME ? "name" : "label", ms_names_get(names, pair[0]));
    }
    reader->content.row_names = network->nodes[chosen];
    if (chosen != MS_PART_ID)
        reader->content.row_names->ids = network->nodes[MS_PART_ID];
    network->nodes[chosen] = network->nodes[MS_PART_ID] = NULL;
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

/* An attribute is taken for the sides only if every node has it, and every edge crosses. */
static void declare_sides(ms_network *network) {
    ms_content *content = &network->edges.reader->content;
    const ms_arcs *arcs = &content->arcs;
    if (!network->sides || network->sided != (size_t)content->rows)
        return;
    for (size_t k = 0; k < arcs->count; k++)
        if (ms_arc_weight(arcs, k) != 0 &&
            network->sides[ms_arc_from(arcs->ends[k])] == network->sides[ms_arc_to(arcs->ends[k])])
            return;
    content->sides = network->sides;
    network->sides = NULL;
}

ms_status ms_network_finish(ms_network *network, ms_part preferred) {
    ms_reader *reader = network->edges.reader;
    ms_names *ids = network->nodes[MS_PART_ID];
    MS_TRY(describe_weights(network));
    if (!ids)
        return ms_edge_buffer_finish(&network->edges, NULL);
    int32_t pair[2] = {0};
    int32_t repeats = ms_names_index(ids, pair);
    if (repeats < 0)
        return MS_FAIL_MEMORY(reader->context);
    if (repeats > 0)
        return MS_REFUSE(reader->context, 0, "nodes %d and %d have the same id, %.60s", pair[0] + 1,
                         pair[1] + 1, ms_names_get(ids, pair[0]));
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
