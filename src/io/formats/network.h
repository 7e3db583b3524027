/* What the formats share that list nodes and edges, each with attributes. */
#ifndef MS_IO_FORMATS_NETWORK_H
#define MS_IO_FORMATS_NETWORK_H

#include "dataset/annotations.h"
#include "dataset/edge_buffer.h"
#include "io/reader.h"

/* The most that a file may give its nodes, or declare defaults for. */
enum { MS_MAX_ATTRIBUTES = 4096 };

typedef enum ms_part {
    MS_PART_ID,
    MS_PART_NAME,
    MS_PART_LABEL,
    MS_PART_SOURCE,
    MS_PART_TARGET,
    MS_PART_WEIGHT,
    MS_PART_VALUE, /* the weight, if no edge has one and all values are numbers */
    MS_PART_SIDE,
    MS_PART_LAYER, /* an edge's type or time */
    MS_PARTS
} ms_part;

/* Set edges.reader, and zero the rest. */
typedef struct ms_network {
    ms_edge_buffer edges;
    ms_names
        *nodes[MS_PART_LABEL + 1]; /* each node's id, name and label; the last two may be empty */
    uint8_t *sides;                /* of the nodes that have one */
    size_t sided, side_capacity;
    size_t weighted;
    bool ignores_values;
    bool found_layer; /* some edge has had MS_PART_LAYER */
    char other[200];  /* the first edge's other attributes that are numbers */
    /* The node or edge being read. */
    uint32_t lengths[MS_PARTS]; /* from 1; 0 for a part not given */
    char texts[MS_PARTS][MS_MAX_NAME + 1 + MS_PADDING];
} ms_network;

void ms_network_set(ms_network *network, ms_part part, ms_cell value);
/* Each sets whichever part an attribute of this title is. A node's others are its annotations, each
 * of the type that it first came with. A node's attribute without text is only declared. */
ms_status ms_network_node_attribute(ms_network *network, ms_cell title, ms_cell value,
                                    ms_annotation_type type);
/* Where the file draws the node along the axis "x" or "y": the annotation drawing_x or drawing_y.
 * Any other axis is skipped. */
ms_status ms_network_node_position(ms_network *network, ms_cell axis, ms_cell value);
void ms_network_edge_attribute(ms_network *network, ms_cell title, ms_cell value);
/* Each makes a node or an edge of the parts that are set, and clears them. */
ms_status ms_network_add_node(ms_network *network);
ms_status ms_network_add_edge(ms_network *network, bool directed);
/* As ms_edge_buffer_enter_layer. If the name has no text, the next edges have no layer. Those,
 * among some that have one, are a layer of their own. */
ms_status ms_network_enter_layer(ms_network *network, ms_layer_kind kind, ms_cell name);
/* Names the nodes by the `preferred` of name and label, by the other, or by their ids. */
ms_status ms_network_finish(ms_network *network, ms_part preferred);
void ms_network_release(ms_network *network);

/* From relation_matrix.c. Adds the entries of a square matrix as edges between the ids from 1:
 * undirected if the matrix is symmetric, and otherwise directed. Empties the entries. */
ms_status ms_add_relation_matrix(ms_edge_buffer *edges, ms_arcs *entries, int32_t nodes);
/* Adds to such entries, on both sides of the diagonal if `mirrored`, unless the weight is 0. A
 * missing one is only counted. */
ms_status ms_add_relation_entry(ms_edge_buffer *edges, ms_arcs *entries, int32_t row,
                                int32_t column, double weight, bool mirrored);

/* Adds a column to the content's annotations. */
ms_status ms_add_attribute(ms_reader *reader, ms_cell title, ms_annotation_type type,
                           int32_t *column);
/* Drops the content's sides unless every edge crosses, and tells whether it still has any. */
bool ms_check_sides(ms_content *content);
/* Ids such as 7 or n7 were made up by the writer. Any others are the user's names. */
bool ms_are_made_up(const ms_names *ids);

#endif
