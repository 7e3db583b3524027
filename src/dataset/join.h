/* Joining a table of annotations to the nodes. */
#ifndef MS_DATASET_JOIN_H
#define MS_DATASET_JOIN_H

#include "dataset/reader.h"

/* What annotations are made for: the nodes or, of a layered graph, each node in each layer. */
typedef struct ms_join_target {
    const ms_names *nodes;
    const int32_t *node_of; /* of each of those pairs; or NULL */
    int32_t count;
} ms_join_target;

typedef struct ms_join {
    const char *file;            /* as the notes call it */
    const ms_annotations *table; /* over the file's rows */
    int32_t rows;
    ms_join_target target;
    /* Whether a title is one that names usually have, such as "id". */
    bool (*is_name_title)(ms_cell title);
} ms_join;

/* Adds the table's columns to a set that is being made, by the column that holds the nodes' names
 * or else by position, and notes how. */
ms_status ms_join_table(ms_reader *reader, const ms_join *join, ms_annotations **annotations);

#endif
