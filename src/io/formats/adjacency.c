/* Adjacency lists: on each line a node and its neighbours. In NetworkX's multiline form, a node and
 * its degree, and then a line for each neighbour with the edge's attributes. */
#include "io/formats/network.h"
#include "io/formats/scanner.h"
#include "io/formats/signs.h"

static const char *find_separators(const char *text) {
    static const char *const choices[] = {"\t", ";", ","};
    for (size_t i = 0; i < MS_COUNT(choices); i++)
        if (strstr(text, choices[i]))
            return choices[i];
    return " \t";
}

/* Lists written by hand have a colon after the node. */
static ms_cell take_node(ms_scanner *line, const char *separators) {
    ms_cell node = ms_scan_word(line, separators);
    for (uint32_t i = 1; !node.quoted && i < node.length; i++)
        if (node.text[i] == ':' && (i + 1 == node.length || node.text[i + 1] == ' ')) {
            node.length = i;
            line->at = node.text + i + 1;
        }
    return node;
}

static ms_status read_list(ms_edge_buffer *edges, ms_scanner *line, const char *separators) {
    ms_cell node = take_node(line, separators);
    if (node.text && !ms_scan_past(line, separators))
        return ms_edge_buffer_add_lone(edges, node);
    for (ms_cell neighbor; (neighbor = ms_scan_word(line, separators)).text;)
        MS_TRY(ms_edge_buffer_add(edges, node, neighbor, 1, false));
    return MS_OK;
}

/* NumPy prints a number as np.float64(2.5). */
static ms_cell without_numpy_type(ms_cell value) {
    const char *open = memchr(value.text, '(', value.length);
    const char *last = value.text + value.length - 1;
    return open && *last == ')' ? ms_trimmed(open + 1, last) : value;
}

/* The attributes are a dictionary as Python prints it. */
static ms_status read_neighbor(ms_network *network, ms_scanner *line, ms_cell node) {
    ms_network_set(network, MS_PART_SOURCE, node);
    ms_network_set(network, MS_PART_TARGET, ms_scan_word(line, "{"));
    ms_scanner dictionary = *line;
    dictionary.quotes = "'\"";
    for (ms_cell key; (key = ms_scan_word(&dictionary, "{}:,")).text;) {
        ms_scan_past(&dictionary, ":");
        ms_cell value = ms_scan_word(&dictionary, ",}");
        if (value.text)
            ms_network_edge_attribute(network, key, without_numpy_type(value));
    }
    return ms_network_add_edge(network, false);
}

static ms_status read_multiline_list(ms_network *network, ms_scanner *line) {
    ms_reader *reader = network->edges.reader;
    ms_cell whole = ms_trimmed(line->at, line->end);
    const char *blank = memrchr(whole.text, ' ', whole.length);
    uint64_t degree = 0;
    if (!blank ||
        !ms_parse_unsigned(blank + 1, (size_t)(whole.text + whole.length - blank - 1), &degree))
        return MS_REFUSE(reader->context, line->source->line,
                         "expected a node and its degree; save the graph again, as GraphML");
    char copy[MS_MAX_NAME + 1 + MS_PADDING] = ""; /* the window may move */
    ms_cell node = {copy, (uint32_t)MS_MIN(blank - whole.text, MS_MAX_NAME + 1), false};
    memcpy(copy, whole.text, node.length);
    for (uint64_t k = 0; k < degree; k++) {
        MS_TRY(ms_scan_line(line));
        if (!line->at)
            return MS_REFUSE(reader->context, line->source->line,
                             "the file is truncated among the neighbours of %.*s; save it again",
                             MS_CELL(node));
        MS_TRY(read_neighbor(network, line, node));
    }
    return degree ? MS_OK : ms_edge_buffer_add_lone(&network->edges, node);
}

static ms_status read_all(ms_network *network) {
    ms_reader *reader = network->edges.reader;
    ms_scanner line = {reader->source, .comments = "#%", .quotes = "\""};
    const char *head = ms_skip_comments(line.source->at);
    bool multiline = strstr(head, " {}") || strstr(head, " {'");
    const char *separators = find_separators(head);
    for (;;) {
        MS_TRY(ms_scan_line(&line));
        if (!line.at)
            break;
        MS_TRY(multiline ? read_multiline_list(network, &line)
                         : read_list(&network->edges, &line, separators));
    }
    ms_detail(reader, "adjacency lists");
    return ms_network_finish(network, MS_PART_NAME);
}

static ms_status read_adjacency(ms_reader *reader) {
    ms_network network = {.edges.reader = reader, .ignores_values = true};
    ms_status status = read_all(&network);
    ms_network_release(&network);
    return status;
}

/* NetworkX begins with the command that wrote the file, and then the time. */
static bool has_networkx_header(const char *text) {
    return *text == '#' &&
           strncmp(ms_after_line_end(text + strcspn(text, "\r\n")), "# GMT ", 6) == 0;
}

static bool matches_adjacency(const ms_source *source) {
    return ms_has_extension(source, ".adjlist") || has_networkx_header(source->at);
}

const ms_format ms_format_adjacency = {"adjlist", true, matches_adjacency, read_adjacency};
