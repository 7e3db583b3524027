#include "io/formats/xml_stream.h"

const char *ms_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

bool ms_xml_says(const char **attributes, const char *name, const char *words) {
    return ms_cell_is(ms_cell_of(ms_xml_attribute(attributes, name)), words);
}

const char *ms_xml_local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static void settle(ms_xml_stream *xml, ms_status status) {
    if (status == MS_OK || xml->status != MS_OK)
        return;
    xml->status = status;
    if (status != MS_DONE)
        xml->source->context->error.line = (int64_t)XML_GetCurrentLineNumber(xml->parser);
    XML_StopParser(xml->parser, XML_FALSE);
}

static void start_element(void *data, const char *name, const char **attributes) {
    ms_xml_stream *xml = data;
    xml->length = 0;
    xml->is_leaf = true;
    if (++xml->depth > MS_MAX_NESTING)
        settle(xml,
               MS_REFUSE(
                   xml->source->context, 0,
                   "elements are nested past the limit of %d; save the file without nested groups",
                   MS_MAX_NESTING));
    if (xml->status == MS_OK && xml->start)
        settle(xml, xml->start(xml->user, ms_xml_local_name(name), attributes));
}

static void end_element(void *data, const char *name) {
    ms_xml_stream *xml = data;
    if (xml->status == MS_OK && xml->end)
        settle(xml, xml->end(xml->user, ms_xml_local_name(name)));
    xml->is_leaf = false;
    xml->depth--;
}

static void take_text(void *data, const char *text, int length) {
    ms_xml_stream *xml = data;
    uint32_t kept = MS_MIN((uint32_t)length, (uint32_t)sizeof xml->text - xml->length);
    memcpy(xml->text + xml->length, text, kept);
    xml->length += kept;
}

/* Entities are how a small file becomes a huge one, and no graph needs them. */
static void start_doctype(void *data, const char *name, const char *system, const char *public,
                          int has_declarations) {
    ms_xml_stream *xml = data;
    (void)name, (void)system, (void)public;
    if (has_declarations)
        settle(xml, MS_REFUSE(xml->source->context, 0,
                              "a DOCTYPE that declares entities is not read; expand them with: "
                              "xmllint --noent --dropdtd FILE"));
}

static ms_status refuse_syntax(const ms_xml_stream *xml, bool at_end) {
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return MS_FAIL_MEMORY(xml->source->context);
    bool encoding = code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_UNKNOWN_ENCODING;
    return MS_REFUSE(xml->source->context, (int64_t)XML_GetCurrentLineNumber(xml->parser),
                     "%s: %s%s", at_end ? "the XML is truncated" : "bad XML", XML_ErrorString(code),
                     encoding ? "; if the text is not UTF-8, give its `encoding`"
                              : "; save the file again");
}

static ms_status parse(ms_xml_stream *xml) {
    ms_source *source = xml->source;
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, start_element, end_element);
    XML_SetCharacterDataHandler(xml->parser, take_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, start_doctype);
    source->at += strspn(source->at, " \t\r\n");
    for (int64_t fed = 0;;) {
        /* expat reads an unfinished token again with each part, so the parts grow with it. */
        int64_t open = fed - MS_MAX(XML_GetCurrentByteIndex(xml->parser), 0);
        if (open > MS_MAX_LINE)
            return MS_REFUSE(
                source->context, (int64_t)XML_GetCurrentLineNumber(xml->parser),
                "a tag is longer than the limit of %d MiB; save the file without that attribute",
                MS_MAX_LINE >> 20);
        MS_TRY(ms_source_fill(source, (size_t)open + 1));
        int size = (int)ms_source_held(source);
        if (XML_Parse(xml->parser, source->at, size, size == 0) != XML_STATUS_OK)
            return xml->status != MS_OK ? xml->status : refuse_syntax(xml, size == 0);
        if (size == 0)
            return MS_OK;
        source->at = source->end;
        fed += size;
    }
}

ms_status ms_xml_parse(ms_xml_stream *stream, ms_source *source) {
    stream->source = source;
    stream->parser = XML_ParserCreate(source->transcoded ? "UTF-8" : NULL);
    if (!stream->parser)
        return MS_FAIL_MEMORY(source->context);
    ms_status status = parse(stream);
    XML_ParserFree(stream->parser);
    return status;
}
