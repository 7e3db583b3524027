/* Edges as a file lists them, between ids that are labels. */
#ifndef MS_DATASET_EDGE_BUFFER_H
#define MS_DATASET_EDGE_BUFFER_H

#include "dataset/reader.h"

/* Set the first two fields, and zero the rest. The edges go into its content. */
typedef struct ms_edge_buffer {
    ms_reader *reader;
    bool numbered; /* the ids are integers, which some programs write as 1.0 or 1e+05 */
    /* While every id is a small integer there are no `ids`, and arcs hold the integers. */
    ms_names *ids;
    ms_names *pending; /* the ids of the last arcs, two for each, not yet looked up */
    int32_t largest;
    size_t directed, missing, zeros;
    int32_t layer;        /* of the edges being added */
    ms_names *layer_name; /* a list of one, for looking a layer up */
} ms_edge_buffer;

/* The next edges belong to the layer of this name, which may be new, and need not get any. Edges
 * that come before the first call belong to the first layer. */
ms_status ms_edge_buffer_enter_layer(ms_edge_buffer *list, ms_layer_kind kind, ms_cell name);
/* A NaN weight is missing: the nodes exist, and the edge does not. */
ms_status ms_edge_buffer_add(ms_edge_buffer *list, ms_cell from, ms_cell to, double weight,
                             bool directed);
/* A node that need have no edges. */
ms_status ms_edge_buffer_add_lone(ms_edge_buffer *list, ms_cell id);
/* For ids that are integers from 0. */
ms_status ms_edge_buffer_add_integers(ms_edge_buffer *list, uint64_t from, uint64_t to,
                                      double weight, bool directed);
/* Numbers the nodes: as `declared` does, if given, which must be searchable; else by value if all
 * ids are integers; else as they first appear. Without `declared`, the ids become the names. */
ms_status ms_edge_buffer_finish(ms_edge_buffer *list, const ms_names *declared);
/* In place of all those, for ends that are the nodes' numbers already. */
ms_status ms_edge_buffer_add_nodes(ms_edge_buffer *list, int32_t from, int32_t to, double weight,
                                   bool directed);
ms_status ms_edge_buffer_finish_nodes(ms_edge_buffer *list, int32_t nodes);
void ms_edge_buffer_release(ms_edge_buffer *list);

/* From relations.c. Orders the layers, and then keeps them apart, pools them or keeps the edges of
 * one, as the options say. */
ms_status ms_settle_layers(ms_reader *reader);

/* From ends.c, for finished edges. */
/* Drops a node such as NA that only stands for the lack of a target, and notes one that is more. */
ms_status ms_drop_absent_ends(ms_reader *reader, bool weighted);
/* For whole numbers that were only guessed to be ids: asks if most of them occur but once. */
ms_status ms_check_ids_recur(const ms_reader *reader);

/* Whether the user asked for no weights. */
bool ms_is_unweighted(const ms_load_options *options);

#endif
