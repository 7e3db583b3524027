/* What GraphML and GEXF share: nodes and edges with attributes that are declared by key. */
#ifndef MS_IO_FORMATS_XML_H
#define MS_IO_FORMATS_XML_H

#include "io/formats/network.h"
#include "io/formats/xml_stream.h"

typedef enum ms_item { MS_NO_ITEM, MS_NODE_ITEM, MS_EDGE_ITEM, MS_OTHER_ITEM } ms_item;

typedef struct ms_xml ms_xml;

/* Element names come without their namespace prefix. Both are called for the first graph only. */
typedef struct ms_dialect {
    const char *title;
    ms_status (*start)(ms_xml *xml, const char *element, const char **attributes);
    ms_status (*end)(ms_xml *xml, const char *element);
} ms_dialect;

struct ms_xml {
    ms_network network;
    ms_reader *reader;
    const ms_dialect *dialect;
    ms_xml_stream stream;
    int graphs;
    bool directed[MS_MAX_NESTING + 1]; /* the default of the graph around each open element */
    bool edge_directed;                /* the open edge */
    ms_item item;                      /* the open node or edge */
    ms_item declaring; /* what the keys being declared are for; MS_NO_ITEM for both */
    ms_names *keys[MS_EDGE_ITEM + 1], *titles[MS_EDGE_ITEM + 1];
    bool indexed;
    ms_names *defaults[MS_EDGE_ITEM + 1]; /* a title, then its value, and so on */
    char key[256];                        /* of the open element */
};

ms_status ms_xml_read(ms_reader *reader, const ms_dialect *dialect);
/* Whether the head of the file is XML with this root, given as "<root". */
bool ms_xml_has_root(const ms_source *source, const char *root);

ms_cell ms_xml_text(const ms_xml *xml);
/* Declares a key, for the items that `declaring` says. */
ms_status ms_xml_declare(ms_xml *xml, const char *key, const char *title, const char *type);
/* The element's text is the default of the key declared last. */
ms_status ms_xml_take_default(ms_xml *xml);
/* Begins a node or an edge if the element is one. Both take its ends or id from the attributes. */
ms_status ms_xml_begin_item(ms_xml *xml, const char *element, const char **attributes);
/* Gives the open item the attribute that a key stands for. */
ms_status ms_xml_take_value(ms_xml *xml, const char *key, ms_cell value);

#endif
