/* Graphs in JSON: a list of nodes and one of links, as NetworkX, D3, vis.js and graphology write
 * them; NetworkX's lists of adjacency; and the elements of Cytoscape.js. */
#include <stdlib.h>

#include "io/formats/json.h"
#include "io/formats/network.h"
#include "io/formats/signs.h"

typedef struct node_link {
    ms_network network;
    ms_reader *reader;
    bool directed;
    json_t *nodes, *links;
    bool by_place; /* the links give places in the list of nodes, and not ids */
    char *dumped;  /* the last value that had to be spelled */
    char number[MS_NUMBER_SIZE + MS_PADDING];
} node_link;

static json_t *member(const json_t *object, const char *first, const char *second) {
    json_t *found = json_object_get(object, first);
    return found ? found : json_object_get(object, second);
}

/* Cytoscape.js keeps everything but the drawing in `data`. */
static json_t *fields_of(json_t *item) {
    json_t *data = json_object_get(item, "data");
    return json_is_object(data) && !json_object_get(item, "id") && !json_object_get(item, "source")
               ? data
               : item;
}

static json_t *id_of(json_t *node) {
    if (!json_is_object(node))
        return node;
    json_t *id = member(fields_of(node), "id", "key");
    return id ? id : member(fields_of(node), "name", "label");
}

/* After a simulation, D3's links hold the nodes themselves. */
static json_t *end_of(json_t *link, bool target) {
    return id_of(member(fields_of(link), target ? "target" : "source", target ? "to" : "from"));
}

/* Valid until the next call. NetworkX writes a tuple as a list, which is spelled as JSON. */
static ms_status spell(node_link *graph, const json_t *value, ms_cell *text) {
    *text = ms_json_spell(value, graph->number);
    if (!json_is_array(value))
        return MS_OK;
    free(graph->dumped);
    graph->dumped = json_dumps(value, JSON_COMPACT);
    if (!graph->dumped)
        return MS_FAIL_MEMORY(graph->reader->context);
    *text = ms_cell_of(graph->dumped);
    return MS_OK;
}

static ms_status set_part(node_link *graph, ms_part part, const json_t *value) {
    ms_cell text = {0};
    MS_TRY(spell(graph, value, &text));
    ms_network_set(&graph->network, part, text);
    return MS_OK;
}

/* A node that has neither an id nor a distinct name is known by its place. */
static ms_status set_node(node_link *graph, ms_part part, size_t place) {
    json_t *node = json_array_get(graph->nodes, place);
    if (id_of(node) &&
        (!graph->by_place || member(fields_of(node), "id", "key") || node == id_of(node)))
        return set_part(graph, part, id_of(node));
    ms_network_set(
        &graph->network, part,
        (ms_cell){graph->number, (uint32_t)ms_format_unsigned(place, graph->number), false});
    return MS_OK;
}

static ms_status take_fields(node_link *graph, json_t *fields, bool of_node) {
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at)) {
        ms_cell title = ms_cell_of(json_object_iter_key(at));
        json_t *value = json_object_iter_value(at);
        ms_cell text = {0};
        if (json_is_object(value) || json_is_array(value) ||
            ms_cell_is(title, of_node ? "id|key" : "source|target|from|to"))
            continue;
        MS_TRY(spell(graph, value, &text));
        bool is_class = json_is_string(value) || json_is_boolean(value);
        if (of_node)
            MS_TRY(ms_network_node_attribute(&graph->network, title, text,
                                             is_class ? MS_ANNOTATION_CLASSES
                                                      : MS_ANNOTATION_INFERRED));
        else
            ms_network_edge_attribute(&graph->network, title, text);
    }
    return MS_OK;
}

static ms_status take_attributes(node_link *graph, json_t *item, bool of_node) {
    MS_TRY(take_fields(graph, fields_of(item), of_node));
    return take_fields(graph, member(item, "attributes", "metadata"), of_node);
}

static ms_status add_node(node_link *graph, size_t place) {
    MS_TRY(set_node(graph, MS_PART_ID, place));
    MS_TRY(take_attributes(graph, json_array_get(graph->nodes, place), true));
    return ms_network_add_node(&graph->network);
}

static ms_status add_link(node_link *graph, json_t *link) {
    for (int target = 0; target < 2; target++) {
        json_t *end = end_of(link, target);
        ms_part part = target ? MS_PART_TARGET : MS_PART_SOURCE;
        if (!end)
            return MS_REFUSE(graph->reader->context, 0,
                             "a link lacks one of its ends; call them source and target");
        MS_TRY(graph->by_place ? set_node(graph, part, (size_t)json_integer_value(end))
                               : set_part(graph, part, end));
    }
    MS_TRY(take_attributes(graph, link, false));
    return ms_network_add_edge(
        &graph->network, graph->directed && !json_is_true(json_object_get(link, "undirected")));
}

/* Each node has a list of its neighbours, so an undirected edge comes twice. */
static ms_status add_neighbors(node_link *graph, size_t place, const json_t *neighbors) {
    for (size_t k = 0; k < json_array_size(neighbors); k++) {
        json_t *neighbor = json_array_get(neighbors, k);
        MS_TRY(set_node(graph, MS_PART_SOURCE, place));
        MS_TRY(set_part(graph, MS_PART_TARGET, id_of(neighbor)));
        MS_TRY(take_attributes(graph, neighbor, false));
        MS_TRY(ms_network_add_edge(&graph->network, graph->directed));
    }
    return MS_OK;
}

static bool is_place(const node_link *graph, const json_t *end) {
    return json_is_integer(end) && json_integer_value(end) >= 0 &&
           (size_t)json_integer_value(end) < json_array_size(graph->nodes);
}

/* D3 and NetworkX once gave the ends by place. That shows where all could be places, and one at
 * least is no node's id. */
static ms_status find_whether_by_place(node_link *graph) {
    bool *is_id = ms_allocate(json_array_size(graph->nodes), sizeof *is_id);
    if (!is_id)
        return MS_FAIL_MEMORY(graph->reader->context);
    for (size_t i = 0; i < json_array_size(graph->nodes); i++) {
        const json_t *id = id_of(json_array_get(graph->nodes, i));
        if (is_place(graph, id))
            is_id[json_integer_value(id)] = true;
    }
    bool all_places = true;
    for (size_t k = 0; all_places && k < 2 * json_array_size(graph->links); k++) {
        const json_t *end = end_of(json_array_get(graph->links, k / 2), k % 2);
        all_places = is_place(graph, end);
        graph->by_place = all_places && (graph->by_place || !is_id[json_integer_value(end)]);
    }
    free(is_id);
    return MS_OK;
}

static json_t *links_of(const json_t *lists) {
    return member(lists, "links", "edges");
}

/* Cytoscape.js may keep nodes and edges in one list, where only the edges have ends. */
static ms_status read_elements(node_link *graph, json_t *elements) {
    graph->nodes = elements;
    for (size_t i = 0; i < json_array_size(elements); i++) {
        json_t *element = json_array_get(elements, i);
        bool is_edge = end_of(element, false) && end_of(element, true);
        MS_TRY(is_edge ? add_link(graph, element) : add_node(graph, i));
    }
    return MS_OK;
}

static ms_status read_lists(node_link *graph, const json_t *lists) {
    const json_t *adjacency = json_object_get(lists, "adjacency");
    graph->nodes = json_object_get(lists, "nodes");
    graph->links = links_of(lists);
    if (!json_is_array(graph->links) && !json_is_array(adjacency))
        return MS_REFUSE(graph->reader->context, 0,
                         "the JSON has no list called links or edges; save the graph with "
                         "networkx.node_link_data");
    MS_TRY(find_whether_by_place(graph));
    for (size_t i = 0; i < json_array_size(graph->nodes); i++) {
        MS_TRY(add_node(graph, i));
        MS_TRY(add_neighbors(graph, i, json_array_get(adjacency, i)));
    }
    for (size_t k = 0; k < json_array_size(graph->links); k++)
        MS_TRY(add_link(graph, json_array_get(graph->links, k)));
    return MS_OK;
}

static ms_status read_graph(node_link *graph, json_t *root) {
    json_t *inner = member(root, "elements", "graph");
    json_t *lists = inner && !links_of(root) && !json_object_get(root, "nodes") ? inner : root;
    const char *type = json_string_value(json_object_get(json_object_get(root, "options"), "type"));
    graph->directed = json_is_true(json_object_get(root, "directed")) ||
                      json_is_true(json_object_get(lists, "directed")) ||
                      (type && strcmp(type, "undirected") != 0);
    MS_TRY(json_is_array(lists) ? read_elements(graph, lists) : read_lists(graph, lists));
    ms_detail(graph->reader, "node-link JSON");
    return ms_network_finish(&graph->network, MS_PART_NAME);
}

static ms_status read_node_link(ms_reader *reader) {
    node_link graph = {.network.edges.reader = reader, .reader = reader};
    json_t *root = NULL;
    /* JSON has no comments, but people begin it with one. Blanks keep the count of lines. */
    char *text = reader->source->buffer + (reader->source->at - reader->source->buffer);
    for (const char *end = ms_skip_c_comments(text); text < end; text++)
        *text = *text == '\n' ? '\n' : ' ';
    ms_status status = ms_json_load(reader->source, &root);
    if (status == MS_OK)
        status = read_graph(&graph, root);
    json_decref(root);
    free(graph.dumped);
    ms_network_release(&graph.network);
    return status;
}

/* Whether the text has this key, which is given in quotes, with a value that begins so. */
static bool has_key(const char *text, const char *key, const char *openings) {
    static const char blanks[] = " \t\r\n";
    while ((text = strstr(text, key))) {
        text += strlen(key) + strspn(text + strlen(key), blanks);
        const char *value = *text == ':' ? text + 1 + strspn(text + 1, blanks) : "";
        if (*value && strchr(openings, *value))
            return true;
    }
    return false;
}

/* Records of nodes and their clusters may have annotations called source and target. */
static bool has_links(const char *text) {
    static const char ends[] = "\"0123456789";
    return has_key(text, "\"source\"", ends) && has_key(text, "\"target\"", ends) &&
           !has_key(text, "\"node\"", ends);
}

static bool matches_node_link(const ms_source *source) {
    const char *text = ms_skip_c_comments(source->at);
    return ms_looks_like_json(&(ms_source){.at = text}) &&
           (has_key(text, "\"nodes\"", "[") || has_key(text, "\"links\"", "[") ||
            has_key(text, "\"edges\"", "[") || has_key(text, "\"data\"", "{") || has_links(text));
}

const ms_format ms_format_node_link = {"json", true, matches_node_link, read_node_link};
