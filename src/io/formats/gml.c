/* GML: keys, each followed by a number, a string, or a list of more keys in brackets. */
#include <stdlib.h>

#include "base/escape.h"
#include "base/numeric.h"
#include "io/formats/network.h"

#define BLANKS " \t\r\n"

typedef enum scope { ELSEWHERE, GRAPH, NODE, EDGE, GRAPHICS } scope;

typedef struct gml {
    ms_network network;
    ms_source *source;
    int depth;
    scope scopes[MS_MAX_NESTING + 1];
    int graphs;
    bool directed;      /* the graph's default */
    bool edge_directed; /* the open edge */
    bool is_mixed;      /* some edge says for itself, as in Gephi's files */
} gml;

/* GML's own entities are those of ISO 8859-1, from the no-break space on. */
static size_t read_latin_entity(const char *at, uint32_t *point) {
    enum { FIRST = 0xa0 };
    static const char names[] =
        "nbsp;iexcl;cent;pound;curren;yen;brvbar;sect;uml;copy;ordf;laquo;not;shy;reg;macr;"
        "deg;plusmn;sup2;sup3;acute;micro;para;middot;cedil;sup1;ordm;raquo;frac14;frac12;frac34;"
        "iquest;Agrave;Aacute;Acirc;Atilde;Auml;Aring;AElig;Ccedil;Egrave;Eacute;Ecirc;Euml;"
        "Igrave;Iacute;Icirc;Iuml;ETH;Ntilde;Ograve;Oacute;Ocirc;Otilde;Ouml;times;Oslash;Ugrave;"
        "Uacute;Ucirc;Uuml;Yacute;THORN;szlig;agrave;aacute;acirc;atilde;auml;aring;aelig;ccedil;"
        "egrave;eacute;ecirc;euml;igrave;iacute;icirc;iuml;eth;ntilde;ograve;oacute;ocirc;otilde;"
        "ouml;divide;oslash;ugrave;uacute;ucirc;uuml;yacute;thorn;yuml;";
    *point = FIRST;
    for (const char *name = names; *name; name = strchr(name, ';') + 1, ++*point) {
        size_t length = strcspn(name, ";") + 1;
        if (strncmp(at + 1, name, length) == 0)
            return length + 1;
    }
    return 0;
}

/* Reads an entity such as &amp; or &#235;, and returns its length, or 0 if there is none. */
static size_t read_entity(const char *at, uint32_t *point) {
    static const char *const names[] = {"&quot;", "&amp;", "&lt;", "&gt;", "&apos;"};
    for (size_t i = 0; i < MS_COUNT(names); i++)
        if (strncmp(at, names[i], strlen(names[i])) == 0) {
            *point = (uint32_t) "\"&<>'"[i];
            return strlen(names[i]);
        }
    if (at[1] != '#')
        return read_latin_entity(at, point);
    char *end = NULL;
    unsigned long number = at[2] == 'x' ? strtoul(at + 3, &end, 16) : strtoul(at + 2, &end, 10);
    *point = (uint32_t)number;
    return *end == ';' && number > 0 && number <= 0x10ffff ? (size_t)(end + 1 - at) : 0;
}

/* No character is longer than its entity, so a string is decoded where it lies. */
static ms_cell decode_string(ms_source *source, const char *begin, const char *end) {
    char *text = source->buffer + (begin - source->buffer);
    size_t length = 0;
    while (begin < end) {
        uint32_t point = 0;
        size_t entity = *begin == '&' ? read_entity(begin, &point) : 0;
        source->line += *begin == '\n';
        if (entity)
            length += ms_utf8_encode(point, text + length);
        else
            text[length++] = *begin;
        begin += entity ? entity : 1;
    }
    return (ms_cell){text, (uint32_t)length, true};
}

static const char *end_of_token(const char *at) {
    if (*at == '"')
        return at + 1 + strcspn(at + 1, "\"");
    if (*at == '#')
        return at + strcspn(at, "\r\n");
    if (*at == '[' || *at == ']')
        return at + 1;
    while ((unsigned char)*at > ' ' && *at != '[' && *at != ']')
        at++;
    return at;
}

/* At the end of the file, the token has no text. */
static ms_status next_token(ms_source *source, ms_cell *token) {
    for (;;) {
        const char *at = source->at;
        for (; *at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'; at++)
            source->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        source->at = at;
        const char *end = end_of_token(at);
        if (end == source->end && !source->ended) {
            MS_TRY(ms_source_extend(source));
            continue;
        }
        if (*at == '"' ? *end != '"' : end == at && at < source->end)
            return MS_REFUSE(source->context, source->line,
                             *at == '"' ? "a quote is not closed; close it"
                                        : "found a control character; remove it");
        source->at = end + (*at == '"');
        *token = *at == '"' ? decode_string(source, at + 1, end)
                            : (ms_cell){at < end ? at : NULL, (uint32_t)(end - at), false};
        if (*at != '#')
            return MS_OK;
    }
}

static bool is_bracket(ms_cell token, char bracket) {
    return token.text && !token.quoted && *token.text == bracket;
}

static ms_status open_list(gml *file, ms_cell key) {
    if (file->depth == MS_MAX_NESTING)
        return MS_REFUSE(
            file->source->context, file->source->line,
            "lists are nested past the limit of %d; save the graph without its nested attributes",
            MS_MAX_NESTING);
    scope inner = ELSEWHERE;
    if (file->depth == 0 && ms_cell_is(key, "graph") && file->graphs++ == 0)
        inner = GRAPH;
    else if (file->scopes[file->depth] == GRAPH && ms_cell_is(key, "node|edge"))
        inner = ms_cell_is(key, "node") ? NODE : EDGE;
    else if (file->scopes[file->depth] == NODE && ms_cell_is(key, "graphics"))
        inner = GRAPHICS;
    if (inner == EDGE)
        file->edge_directed = file->directed;
    file->scopes[++file->depth] = inner;
    return MS_OK;
}

static ms_status close_list(gml *file) {
    scope closed = file->scopes[file->depth--];
    if (closed == NODE)
        return ms_network_add_node(&file->network);
    return closed == EDGE ? ms_network_add_edge(&file->network, file->edge_directed) : MS_OK;
}

static void direct_edge(gml *file, ms_cell value) {
    file->edge_directed = ms_cell_is(value, "1|true");
    file->is_mixed = true;
}

static ms_status take_pair(gml *file, ms_cell key, ms_cell value) {
    scope within = file->scopes[file->depth];
    if (within == GRAPH && ms_cell_is(key, "directed"))
        file->directed = ms_cell_is(value, "1|true");
    else if (within == NODE && ms_cell_is(key, "id"))
        ms_network_set(&file->network, MS_PART_ID, value);
    else if (within == NODE)
        return ms_network_node_attribute(&file->network, key, value,
                                         value.quoted ? MS_ANNOTATION_CLASSES
                                                      : MS_ANNOTATION_INFERRED);
    else if (within == GRAPHICS)
        return ms_network_node_position(&file->network, key, value);
    else if (within == EDGE && ms_cell_is(key, "directed"))
        direct_edge(file, value);
    else if (within == EDGE && ms_cell_is(key, "source|target"))
        ms_network_set(&file->network, (*key.text | 0x20) == 's' ? MS_PART_SOURCE : MS_PART_TARGET,
                       value);
    else if (within == EDGE)
        ms_network_edge_attribute(&file->network, key, value);
    return MS_OK;
}

static ms_status read_pairs(gml *file) {
    ms_source *source = file->source;
    for (;;) {
        ms_cell key = {0};
        MS_TRY(next_token(source, &key));
        if (!key.text)
            return MS_OK;
        if (is_bracket(key, ']') && file->depth > 0) {
            MS_TRY(close_list(file));
            continue;
        }
        if (key.quoted || strchr("[]0123456789-", *key.text))
            return MS_REFUSE(source->context, source->line,
                             "expected a key, found \"%.*s\"; quote a value that holds blanks",
                             MS_CELL(key));
        char copy[128]; /* the window may move */
        key.length = MS_MIN(key.length, (uint32_t)sizeof copy);
        key.text = memcpy(copy, key.text, key.length);
        ms_cell value = {0};
        MS_TRY(next_token(source, &value));
        if (!value.text || is_bracket(value, ']'))
            return MS_REFUSE(source->context, source->line,
                             "the key %.*s has no value%s; correct that, or save the file again",
                             MS_CELL(key), value.text ? "" : ": the file is truncated");
        MS_TRY(is_bracket(value, '[') ? open_list(file, key) : take_pair(file, key, value));
    }
}

static ms_status read_all(gml *file, ms_reader *reader) {
    reader->source->line = 1;
    MS_TRY(read_pairs(file));
    if (file->depth > 0)
        return MS_REFUSE(reader->context, reader->source->line,
                         "the file is truncated: a bracket is not closed; copy or save it again");
    ms_detail(reader, "GML");
    if (file->graphs > 1)
        ms_note(reader, "read only the first of %d graphs", file->graphs);
    MS_TRY(ms_network_finish(&file->network, MS_PART_LABEL));
    /* The graph may say so after its edges. */
    reader->content.directed |= file->directed && !file->is_mixed;
    return MS_OK;
}

static ms_status read_gml(ms_reader *reader) {
    gml file = {.network.edges.reader = reader, .source = reader->source};
    ms_status status = read_all(&file, reader);
    ms_network_release(&file.network);
    return status;
}

/* A few pairs such as Creator and Version may come before the graph. */
static bool matches_gml(const ms_source *source) {
    const char *at = source->at;
    for (int token = 0; token < 16 && *at; token++) {
        at = ms_skip_comments(at);
        const char *end = end_of_token(at);
        if (ms_cell_is((ms_cell){at, (uint32_t)(end - at), false}, "graph") &&
            end[strspn(end, BLANKS)] == '[')
            return true;
        at = end + (*end == '"');
    }
    return false;
}

const ms_format ms_format_gml = {"gml", true, matches_gml, read_gml};
