/* GraphML. */
#include "io/formats/xml.h"

static ms_item item_called(ms_cell target) {
    if (ms_cell_is(target, "node|edge"))
        return ms_cell_is(target, "node") ? MS_NODE_ITEM : MS_EDGE_ITEM;
    return target.length == 0 || ms_cell_is(target, "all") ? MS_NO_ITEM : MS_OTHER_ITEM;
}

static ms_status start(ms_xml *xml, const char *element, const char **attributes) {
    if (strcmp(element, "data") == 0) {
        const char *key = ms_xml_attribute(attributes, "key");
        size_t length = strnlen(key, sizeof xml->key - 1);
        memcpy(xml->key, key, length);
        xml->key[length] = '\0';
        return MS_OK;
    }
    if (strcmp(element, "key") == 0) {
        xml->declaring = item_called(ms_cell_of(ms_xml_attribute(attributes, "for")));
        return ms_xml_declare(xml, ms_xml_attribute(attributes, "id"),
                              ms_xml_attribute(attributes, "attr.name"),
                              ms_xml_attribute(attributes, "attr.type"));
    }
    if (strcmp(element, "hyperedge") == 0)
        return MS_REFUSE(xml->reader->context, 0,
                         "hyperedges are not read; list each one's members as edges from it to "
                         "them, and read that with `as=bipartite`");
    const char *edges = ms_xml_attribute(attributes, "edgedefault");
    if (strcmp(element, "graph") == 0 && *edges)
        xml->directed[xml->stream.depth] = strcmp(edges, "directed") == 0;
    MS_TRY(ms_xml_begin_item(xml, element, attributes));
    const char *directed = ms_xml_attribute(attributes, "directed");
    if (*directed)
        xml->edge_directed = ms_cell_is(ms_cell_of(directed), "true|1");
    return MS_OK;
}

static ms_status end(ms_xml *xml, const char *element) {
    /* Data that holds elements is a drawing. */
    if (strcmp(element, "data") == 0 && xml->stream.is_leaf)
        return ms_xml_take_value(xml, xml->key, ms_xml_text(xml));
    /* yEd keeps the label among the graphics. */
    if (strcmp(element, "NodeLabel") == 0 && xml->item == MS_NODE_ITEM && ms_xml_text(xml).length)
        ms_network_set(&xml->network, MS_PART_LABEL, ms_xml_text(xml));
    return strcmp(element, "default") == 0 ? ms_xml_take_default(xml) : MS_OK;
}

static ms_status read_graphml(ms_reader *reader) {
    static const ms_dialect dialect = {"GraphML", start, end};
    return ms_xml_read(reader, &dialect);
}

static bool matches_graphml(const ms_source *source) {
    return ms_xml_has_root(source, "<graphml");
}

const ms_format ms_format_graphml = {"graphml", true, matches_graphml, read_graphml};
