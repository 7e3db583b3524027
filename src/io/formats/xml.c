#include "io/formats/xml.h"

#include <stdlib.h>

#include "base/numeric.h"

ms_cell ms_xml_text(const ms_xml *xml) {
    ms_cell text = {xml->stream.text, xml->stream.length, true};
    /* Text on a line of its own is indented. Blanks alone may belong to a name. */
    if (memchr(text.text, '\n', text.length)) {
        while (text.length && strchr(" \t\r\n", text.text[text.length - 1]))
            text.length--;
        for (; text.length && strchr(" \t\r\n", *text.text); text.length--)
            text.text++;
    }
    return text;
}

static bool is_declaring(const ms_xml *xml, ms_item item) {
    return xml->declaring == item || xml->declaring == MS_NO_ITEM;
}

/* Numbers are left to be inferred, since NetworkX declares a title once for each type it has. */
static ms_annotation_type type_of(const char *type) {
    return ms_cell_is(ms_cell_of(type), "string|boolean|liststring|anyuri")
               ? MS_ANNOTATION_CLASSES
               : MS_ANNOTATION_INFERRED;
}

ms_status ms_xml_declare(ms_xml *xml, const char *key, const char *title, const char *type) {
    int64_t line = xml->reader->source->line;
    ms_cell called = ms_cell_of(*title ? title : key);
    xml->indexed = false;
    for (ms_item item = MS_NODE_ITEM; item <= MS_EDGE_ITEM; item++)
        if (is_declaring(xml, item)) {
            MS_TRY(ms_add_name(xml->reader, &xml->keys[item], ms_cell_of(key), line));
            MS_TRY(ms_add_name(xml->reader, &xml->titles[item], called, line));
        }
    return is_declaring(xml, MS_NODE_ITEM)
               ? ms_network_node_attribute(&xml->network, called, (ms_cell){0}, type_of(type))
               : MS_OK;
}

ms_status ms_xml_take_default(ms_xml *xml) {
    ms_cell value = ms_xml_text(xml);
    value.length = MS_MIN(value.length, MS_MAX_NAME);
    for (ms_item item = MS_NODE_ITEM; item <= MS_EDGE_ITEM; item++) {
        const ms_names *titles = xml->titles[item];
        ms_names **defaults = &xml->defaults[item];
        if (!is_declaring(xml, item) || !titles)
            continue;
        if (*defaults && (*defaults)->count == 2 * MS_MAX_ATTRIBUTES)
            return MS_REFUSE(xml->reader->context, 0,
                             "there are more defaults than the limit of %d; save the graph with "
                             "fewer attributes",
                             MS_MAX_ATTRIBUTES);
        MS_TRY(ms_add_name(xml->reader, defaults,
                           ms_cell_of(ms_names_get(titles, titles->count - 1)), 0));
        MS_TRY(ms_add_name(xml->reader, defaults, value, 0));
    }
    return MS_OK;
}

static ms_status take_attribute(ms_xml *xml, ms_cell title, ms_cell value) {
    if (xml->item == MS_NODE_ITEM)
        return ms_network_node_attribute(&xml->network, title, value, MS_ANNOTATION_INFERRED);
    if (xml->item == MS_EDGE_ITEM)
        ms_network_edge_attribute(&xml->network, title, value);
    return MS_OK;
}

ms_status ms_xml_take_value(ms_xml *xml, const char *key, ms_cell value) {
    for (ms_item item = MS_NODE_ITEM; !xml->indexed && item <= MS_EDGE_ITEM; item++) {
        int32_t pair[2];
        if (xml->keys[item] && ms_names_index(xml->keys[item], pair) < 0)
            return MS_FAIL_MEMORY(xml->reader->context);
    }
    xml->indexed = true;
    int32_t found = xml->keys[xml->item] ? ms_names_find(xml->keys[xml->item], key) : -1;
    ms_cell title = ms_cell_of(found < 0 ? key : ms_names_get(xml->titles[xml->item], found));
    return take_attribute(xml, title, value);
}

static ms_status end_item(ms_xml *xml) {
    ms_item item = xml->item;
    xml->item = MS_NO_ITEM;
    if (item == MS_NODE_ITEM)
        return ms_network_add_node(&xml->network);
    return item == MS_EDGE_ITEM ? ms_network_add_edge(&xml->network, xml->edge_directed) : MS_OK;
}

static ms_item item_of(const char *element) {
    return strcmp(element, "node") == 0   ? MS_NODE_ITEM
           : strcmp(element, "edge") == 0 ? MS_EDGE_ITEM
                                          : MS_NO_ITEM;
}

ms_status ms_xml_begin_item(ms_xml *xml, const char *element, const char **attributes) {
    ms_network *network = &xml->network;
    if (item_of(element) == MS_NO_ITEM)
        return MS_OK;
    /* A node may hold a graph, whose nodes join the others. */
    MS_TRY(end_item(xml));
    xml->item = item_of(element);
    const ms_names *defaults = xml->defaults[xml->item];
    for (int32_t i = 0; defaults && i < defaults->count; i += 2)
        MS_TRY(take_attribute(xml, ms_cell_of(ms_names_get(defaults, i)),
                              ms_cell_of(ms_names_get(defaults, i + 1))));
    if (xml->item == MS_NODE_ITEM) {
        ms_network_set(network, MS_PART_ID, ms_cell_of(ms_xml_attribute(attributes, "id")));
        const char *label = ms_xml_attribute(attributes, "label");
        if (*label)
            ms_network_set(network, MS_PART_LABEL, ms_cell_of(label));
        return MS_OK;
    }
    ms_network_set(network, MS_PART_SOURCE, ms_cell_of(ms_xml_attribute(attributes, "source")));
    ms_network_set(network, MS_PART_TARGET, ms_cell_of(ms_xml_attribute(attributes, "target")));
    xml->edge_directed = xml->directed[xml->stream.depth];
    return MS_OK;
}

static ms_status start_element(void *user, const char *element, const char **attributes) {
    ms_xml *xml = user;
    int depth = xml->stream.depth;
    xml->graphs += depth == 2 && strcmp(element, "graph") == 0;
    xml->directed[depth] = xml->directed[depth - 1];
    return xml->graphs < 2 ? xml->dialect->start(xml, element, attributes) : MS_OK;
}

static ms_status end_element(void *user, const char *element) {
    ms_xml *xml = user;
    if (xml->graphs > 1)
        return MS_OK;
    return item_of(element) ? end_item(xml) : xml->dialect->end(xml, element);
}

static ms_status parse(ms_xml *xml) {
    MS_TRY(ms_xml_parse(&xml->stream, xml->reader->source));
    ms_detail(xml->reader, "%s", xml->dialect->title);
    if (xml->graphs > 1)
        ms_note(xml->reader, "read only the first of %d graphs", xml->graphs);
    return ms_network_finish(&xml->network, MS_PART_NAME);
}

ms_status ms_xml_read(ms_reader *reader, const ms_dialect *dialect) {
    ms_xml xml = {.network.edges.reader = reader,
                  .reader = reader,
                  .dialect = dialect,
                  .stream = {start_element, end_element, .user = &xml}};
    ms_status status = parse(&xml);
    ms_network_release(&xml.network);
    for (ms_item item = MS_NODE_ITEM; item <= MS_EDGE_ITEM; item++) {
        ms_names_free(xml.keys[item]);
        ms_names_free(xml.titles[item]);
        ms_names_free(xml.defaults[item]);
    }
    return status;
}

bool ms_xml_has_root(const ms_source *source, const char *root) {
    const char *at = source->at + strspn(source->at, " \t\r\n");
    return strncmp(at, root, strlen(root)) == 0 ||
           (at[0] == '<' && (at[1] == '?' || at[1] == '!') && strstr(at, root));
}
