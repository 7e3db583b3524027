/* What the formats share that list nodes and edges, each with attributes. */
#ifndef MS_IO_FORMATS_NETWORK_H
#define MS_IO_FORMATS_NETWORK_H

#include "dataset/edge_buffer.h"
#include "io/reader.h"

typedef enum ms_part {
    MS_PART_ID,
    MS_PART_NAME,
    MS_PART_LABEL,
    MS_PART_SOURCE,
    MS_PART_TARGET,
    MS_PART_WEIGHT,
    MS_PART_VALUE, /* the weight, if there is no other */
    MS_PART_SIDE,
    MS_PART_WANTED, /* the first of the reader's MS_ATTRIBUTES */
    MS_PARTS = MS_PART_WANTED + MS_ATTRIBUTES
} ms_part;

/* Set edges.reader, and zero the rest. */
typedef struct ms_network {
    ms_edge_buffer edges;
    ms_names
        *nodes[MS_PART_LABEL + 1]; /* each node's id, name and label; its id for one it lacks */
    uint8_t *sides;                /* of the nodes that have one */
    size_t sided, side_capacity;
    size_t weighted;
    char other[200]; /* the first edge's other attributes that are numbers */
    /* The node or edge being read. */
    uint32_t lengths[MS_PARTS]; /* from 1; 0 for a part not given */
    char texts[MS_PARTS][MS_MAX_NAME + 1 + MS_PADDING];
} ms_network;

void ms_network_set(ms_network *network, ms_part part, ms_cell value);
/* Sets whichever part an attribute of this title is, if any. */
void ms_network_node_attribute(ms_network *network, ms_cell title, ms_cell value);
void ms_network_edge_attribute(ms_network *network, ms_cell title, ms_cell value);
/* Each makes a node or an edge of the parts that are set, and clears them. */
ms_status ms_network_add_node(ms_network *network);
ms_status ms_network_add_edge(ms_network *network, bool directed);
/* Names the nodes by the `preferred` of name and label, by the other, or by their ids. */
ms_status ms_network_finish(ms_network *network, ms_part preferred);
void ms_network_release(ms_network *network);

/* Ids such as 7 or n7 were made up by the writer. Any others are the user's names. */
bool ms_are_made_up(const ms_names *ids);

#endif
