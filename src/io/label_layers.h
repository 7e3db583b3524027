/* Files of several partitions: tables with a row for each node in each layer, and grids. */
#ifndef MS_IO_LABEL_LAYERS_H
#define MS_IO_LABEL_LAYERS_H

#include "io/reader.h"

/* What a reader saw of them, besides the labels' texts and the rows' names. Start from {0}. */
typedef struct ms_layer_clues {
    ms_names *layers, *layer_names; /* those cells of each row of a table; either may be NULL */
    int32_t rows, columns;          /* of a grid, whose labels come row by row; otherwise 0 */
    ms_names *titles;               /* of its columns, or NULL */
    ms_label_axis axis;             /* where such a file usually has its partitions */
    bool has_layers;                /* the caller knows what a column `layer` means */
} ms_layer_clues;

void ms_layer_clues_release(ms_layer_clues *clues);

/* Where each of a file's labels belongs. */
typedef struct ms_label_layout {
    int32_t layers, nodes;
    int32_t *layer_of, *node_of; /* both NULL if there is one partition, in the order read */
    ms_names *names;             /* of the layers; NULL likewise. The caller frees them */
    bool layered;                /* the layers were a column of the file */
} ms_label_layout;

/* Leaves the reader's row_names, if any, with one name for each node. `axis` is the one asked for,
 * and `expected` the number of nodes, or 0. */
ms_status ms_lay_out_labels(ms_reader *reader, ms_layer_clues *clues, ms_label_axis axis,
                            int32_t expected, ms_pool *pool, ms_label_layout *layout);

#endif
