/* XML as a stream of elements, through expat and within our limits. */
#ifndef MS_IO_FORMATS_XML_STREAM_H
#define MS_IO_FORMATS_XML_STREAM_H

#include <expat.h>

#include "io/reader.h"

/* Set the first three fields, of which a function may be NULL, and zero the rest. Elements come
 * without their namespace prefix. Any status but MS_OK ends the parsing, and is returned. */
typedef struct ms_xml_stream {
    ms_status (*start)(void *user, const char *element, const char **attributes);
    ms_status (*end)(void *user, const char *element);
    void *user;
    XML_Parser parser;
    ms_source *source;
    ms_status status;
    int depth;       /* of the element that has begun or is ending, from 1 */
    bool is_leaf;    /* no element has ended since one began */
    uint32_t length; /* of the text since an element began, which is cut where it fills this */
    char text[MS_MAX_NAME + 1];
} ms_xml_stream;

ms_status ms_xml_parse(ms_xml_stream *stream, ms_source *source);
/* An element's attribute, or the empty string. */
const char *ms_xml_attribute(const char **attributes, const char *name);
/* Whether an attribute is one of these words, as for ms_cell_is. */
bool ms_xml_says(const char **attributes, const char *name, const char *words);
const char *ms_xml_local_name(const char *name);

#endif
