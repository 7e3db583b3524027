/* GraphML. */
#include "io/formats/xml.h"

static ms_status start(ms_xml *xml, const char *element, const char **attributes) {
    if (strcmp(element, "data") == 0) {
        const char *key = ms_xml_attribute(attributes, "key");
        size_t length = strnlen(key, sizeof xml->key - 1);
        memcpy(xml->key, key, length);
        xml->key[length] = '\0';
        return MS_OK;
    }
    if (strcmp(element, "key") == 0) {
        const char *target = ms_xml_attribute(attributes, "for");
        xml->declaring = strcmp(target, "edge") == 0             ? MS_EDGE_ITEM
                         : *target && strcmp(target, "all") != 0 ? MS_NODE_ITEM
                                                                 : MS_NO_ITEM;
        return ms_xml_declare(xml, ms_xml_attribute(attributes, "id"),
                              ms_xml_attribute(attributes, "attr.name"));
    }
    if (strcmp(element, "hyperedge") == 0)
        return MS_REFUSE(xml->reader->context, 0, "hyperedges are not read");
    if (strcmp(element, "graph") == 0 && xml->depth == 2)
        xml->directed = strcmp(ms_xml_attribute(attributes, "edgedefault"), "directed") == 0;
    MS_TRY(ms_xml_begin_item(xml, element, attributes));
    const char *directed = ms_xml_attribute(attributes, "directed");
    if (*directed)
        xml->edge_directed = ms_cell_is(ms_cell_of(directed), "true|1");
    return MS_OK;
}

static ms_status end(ms_xml *xml, const char *element) {
    if (strcmp(element, "data") == 0)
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
