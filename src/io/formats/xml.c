#include "io/formats/xml.h"

#include <stdlib.h>

#include "base/numeric.h"

const char *ms_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

ms_cell ms_xml_text(const ms_xml *xml) {
    ms_cell text = {xml->text, xml->length, true};
    /* Text on a line of its own is indented. Blanks alone may belong to a name. */
    if (memchr(text.text, '\n', text.length)) {
        while (text.length && strchr(" \t\r\n", text.text[text.length - 1]))
            text.length--;
        for (; text.length && strchr(" \t\r\n", *text.text); text.length--)
            text.text++;
    }
    return text;
}

ms_status ms_xml_declare(ms_xml *xml, const char *key, const char *title) {
    int64_t line = xml->reader->source->line;
    xml->indexed = false;
    for (ms_item item = MS_NODE_ITEM; item <= MS_EDGE_ITEM; item++)
        if (xml->declaring == item || xml->declaring == MS_NO_ITEM) {
            MS_TRY(ms_add_name(xml->reader, &xml->keys[item], ms_cell_of(key), line));
            MS_TRY(ms_add_name(xml->reader, &xml->titles[item], ms_cell_of(*title ? title : key),
                               line));
        }
    return MS_OK;
}

ms_status ms_xml_take_default(ms_xml *xml) {
    enum { MOST = 64 };
    const ms_names *titles = xml->titles[MS_EDGE_ITEM];
    if (xml->declaring == MS_NODE_ITEM || !titles || (xml->defaults && xml->defaults->count > MOST))
        return MS_OK;
    ms_cell value = ms_xml_text(xml);
    value.length = MS_MIN(value.length, MS_MAX_NAME);
    MS_TRY(ms_add_name(xml->reader, &xml->defaults,
                       ms_cell_of(ms_names_get(titles, titles->count - 1)), 0));
    return ms_add_name(xml->reader, &xml->defaults, value, 0);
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
    if (xml->item == MS_NODE_ITEM)
        ms_network_node_attribute(&xml->network, title, value);
    else if (xml->item == MS_EDGE_ITEM)
        ms_network_edge_attribute(&xml->network, title, value);
    return MS_OK;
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
    if (xml->item == MS_NODE_ITEM) {
        ms_network_set(network, MS_PART_ID, ms_cell_of(ms_xml_attribute(attributes, "id")));
        ms_network_set(network, MS_PART_LABEL, ms_cell_of(ms_xml_attribute(attributes, "label")));
        return MS_OK;
    }
    ms_network_set(network, MS_PART_SOURCE, ms_cell_of(ms_xml_attribute(attributes, "source")));
    ms_network_set(network, MS_PART_TARGET, ms_cell_of(ms_xml_attribute(attributes, "target")));
    for (int32_t i = 0; xml->defaults && i < xml->defaults->count; i += 2)
        ms_network_edge_attribute(network, ms_cell_of(ms_names_get(xml->defaults, i)),
                                  ms_cell_of(ms_names_get(xml->defaults, i + 1)));
    xml->edge_directed = xml->directed;
    return MS_OK;
}

static void settle(ms_xml *xml, ms_status status) {
    if (status == MS_OK || xml->status != MS_OK)
        return;
    xml->status = status;
    xml->reader->context->error.line = (int64_t)XML_GetCurrentLineNumber(xml->parser);
    XML_StopParser(xml->parser, XML_FALSE);
}

static const char *local_name(const char *element) {
    const char *colon = strchr(element, ':');
    return colon ? colon + 1 : element;
}

static void start_element(void *data, const char *name, const char **attributes) {
    ms_xml *xml = data;
    const char *element = local_name(name);
    xml->length = 0;
    if (++xml->depth > MS_MAX_NESTING)
        settle(xml, MS_REFUSE(xml->reader->context, 0, "elements are nested past the limit of %d",
                              MS_MAX_NESTING));
    xml->graphs += xml->depth == 2 && strcmp(element, "graph") == 0;
    if (xml->status == MS_OK && xml->graphs < 2)
        settle(xml, xml->dialect->start(xml, element, attributes));
}

static void end_element(void *data, const char *name) {
    ms_xml *xml = data;
    const char *element = local_name(name);
    xml->depth--;
    if (xml->status == MS_OK && xml->graphs < 2)
        settle(xml, item_of(element) ? end_item(xml) : xml->dialect->end(xml, element));
}

static void take_text(void *data, const char *text, int length) {
    ms_xml *xml = data;
    uint32_t kept = MS_MIN((uint32_t)length, (uint32_t)sizeof xml->text - xml->length);
    memcpy(xml->text + xml->length, text, kept);
    xml->length += kept;
}

/* Entities are how a small file becomes a huge one, and no graph needs them. */
static void start_doctype(void *data, const char *name, const char *system, const char *public,
                          int has_declarations) {
    ms_xml *xml = data;
    (void)name, (void)system, (void)public;
    if (has_declarations)
        settle(xml,
               MS_REFUSE(xml->reader->context, 0, "a DOCTYPE that declares entities is not read"));
}

static ms_status refuse_syntax(const ms_xml *xml, bool at_end) {
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return MS_FAIL_MEMORY(xml->reader->context);
    bool encoding = code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_UNKNOWN_ENCODING;
    return MS_REFUSE(xml->reader->context, (int64_t)XML_GetCurrentLineNumber(xml->parser),
                     "%s: %s%s", at_end ? "the XML is truncated" : "bad XML", XML_ErrorString(code),
                     encoding ? "; if the text is not UTF-8, give its `encoding`" : "");
}

static ms_status parse(ms_xml *xml) {
    ms_source *source = xml->reader->source;
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, start_element, end_element);
    XML_SetCharacterDataHandler(xml->parser, take_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, start_doctype);
    source->at += strspn(source->at, " \t\r\n");
    for (int64_t fed = 0;;) {
        /* expat reads an unfinished token again with each part, so the parts grow with it. */
        int64_t open = fed - MS_MAX(XML_GetCurrentByteIndex(xml->parser), 0);
        if (open > MS_MAX_LINE)
            return MS_REFUSE(source->context, (int64_t)XML_GetCurrentLineNumber(xml->parser),
                             "a tag is longer than the limit of %d MiB", MS_MAX_LINE >> 20);
        MS_TRY(ms_source_fill(source, (size_t)open + 1));
        int size = (int)ms_source_held(source);
        if (XML_Parse(xml->parser, source->at, size, size == 0) != XML_STATUS_OK)
            return xml->status != MS_OK ? xml->status : refuse_syntax(xml, size == 0);
        if (size == 0)
            break;
        source->at = source->end;
        fed += size;
    }
    ms_detail(xml->reader, "%s", xml->dialect->title);
    if (xml->graphs > 1)
        ms_note(xml->reader, "read only the first of %d graphs", xml->graphs);
    return ms_network_finish(&xml->network, MS_PART_NAME);
}

ms_status ms_xml_read(ms_reader *reader, const ms_dialect *dialect) {
    ms_xml xml = {.network.edges.reader = reader,
                  .reader = reader,
                  .dialect = dialect,
                  .parser = XML_ParserCreate(reader->source->transcoded ? "UTF-8" : NULL)};
    if (!xml.parser)
        return MS_FAIL_MEMORY(reader->context);
    ms_status status = parse(&xml);
    XML_ParserFree(xml.parser);
    ms_network_release(&xml.network);
    for (ms_item item = MS_NODE_ITEM; item <= MS_EDGE_ITEM; item++) {
        ms_names_free(xml.keys[item]);
        ms_names_free(xml.titles[item]);
    }
    ms_names_free(xml.defaults);
    return status;
}

bool ms_xml_has_root(const ms_source *source, const char *root) {
    const char *at = source->at + strspn(source->at, " \t\r\n");
    return strncmp(at, root, strlen(root)) == 0 ||
           (at[0] == '<' && (at[1] == '?' || at[1] == '!') && strstr(at, root));
}
