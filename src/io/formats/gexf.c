/* GEXF, as Gephi and NetworkX write it. */
#include "io/formats/xml.h"

static ms_status take_position(ms_xml *xml, const char **attributes) {
    for (; *attributes; attributes += 2)
        MS_TRY(ms_network_node_position(&xml->network, ms_cell_of(attributes[0]),
                                        ms_cell_of(attributes[1])));
    return MS_OK;
}

static ms_status start(ms_xml *xml, const char *element, const char **attributes) {
    if (strcmp(element, "attvalue") == 0) {
        const char *key = ms_xml_attribute(attributes, "for");
        return ms_xml_take_value(xml, *key ? key : ms_xml_attribute(attributes, "id"),
                                 ms_cell_of(ms_xml_attribute(attributes, "value")));
    }
    if (strcmp(element, "position") == 0 && xml->item == MS_NODE_ITEM)
        return take_position(xml, attributes);
    if (strcmp(element, "attribute") == 0)
        return ms_xml_declare(xml, ms_xml_attribute(attributes, "id"),
                              ms_xml_attribute(attributes, "title"),
                              ms_xml_attribute(attributes, "type"));
    if (strcmp(element, "attributes") == 0)
        xml->declaring = ms_xml_says(attributes, "class", "edge") ? MS_EDGE_ITEM : MS_NODE_ITEM;
    if (strcmp(element, "graph") == 0)
        xml->directed[xml->stream.depth] = ms_xml_says(attributes, "defaultedgetype", "directed");
    MS_TRY(ms_xml_begin_item(xml, element, attributes));
    if (strcmp(element, "edge") != 0)
        return MS_OK;
    if (*ms_xml_attribute(attributes, "type"))
        xml->edge_directed = ms_xml_says(attributes, "type", "directed");
    const char *kind = ms_xml_attribute(attributes, "kind");
    if (*kind && (!xml->reader->options->layer || strcmp(xml->reader->options->layer, "kind") == 0))
        ms_network_set(&xml->network, MS_PART_LAYER, ms_cell_of(kind));
    const char *weight = ms_xml_attribute(attributes, "weight");
    if (*weight)
        ms_network_edge_attribute(&xml->network, ms_cell_of("weight"), ms_cell_of(weight));
    return MS_OK;
}

static ms_status end(ms_xml *xml, const char *element) {
    return strcmp(element, "default") == 0 ? ms_xml_take_default(xml) : MS_OK;
}

static ms_status read_gexf(ms_reader *reader) {
    static const ms_dialect dialect = {"GEXF", start, end};
    return ms_xml_read(reader, &dialect);
}

static bool matches_gexf(const ms_source *source) {
    return ms_xml_has_root(source, "<gexf");
}

const ms_format ms_format_gexf = {"gexf", true, matches_gexf, read_gexf};
