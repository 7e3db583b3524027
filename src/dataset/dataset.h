/* The inside of an ms_dataset, and the steps from a file's content to it. */
#ifndef MS_DATASET_DATASET_H
#define MS_DATASET_DATASET_H

#include "dataset/measured.h"
#include "dataset/reader.h"
#include "graph/graph.h"

#include <modscope/support.h>

/* What an input means, before any transform. It is a shared object. */
typedef struct ms_meaning {
    ms_graph *graph;
    ms_points *points;
    ms_features *features;
    ms_names *names;
    ms_annotations *annotations;
    struct ms_layer_data *layers; /* shared; NULL unless the graph is layered */
    ms_preview *preview;
    bool *aside; /* for each node, whether it lacks features; NULL if none does */
    ms_reading reading;
    bool standardized;
    bool of_counts; /* the points are the components of normalized counts */
    ms_construction construction;
    const char *format;
    char summary[160]; /* such as "an undirected 12x12 matrix" */
    char *notes;
} ms_meaning;

struct ms_dataset {
    ms_meaning *meaning;
    ms_transform transform;
    ms_graph *transformed; /* NULL if the transform changes nothing */
    char *notes;           /* NULL likewise */
};

/* Makes a dataset of what the reader has read, unless `status` says that reading failed. Releases
 * the reader either way. */
ms_status ms_dataset_create(ms_reader *reader, ms_status status, ms_dataset **dataset);

/* Empty, or NULL. */
ms_meaning *ms_meaning_new(void);
/* ms_interpret, and then the annotations of the nodes. */
ms_status ms_interpret_content(ms_reader *reader, ms_meaning *meaning);

/* Decides what the reader's content is, and takes it over. */
ms_status ms_interpret(ms_reader *reader, ms_meaning *meaning);

/* From node_names.c. */
/* Takes over one of the content's lists as the names of `count` nodes, or the --names file's. */
ms_status ms_name_nodes(ms_reader *reader, ms_names **list, int32_t count, ms_names **names);
/* Brings a matrix's columns into the order of its rows, and leaves the nodes' names in row_names.
 * Sets *unrelated if the two lists have nothing to do with each other. */
ms_status ms_align_names(ms_reader *reader, bool *unrelated);
/* How many of the columns' names are words that also name a row. */
ms_status ms_count_shared_names(ms_reader *reader, int32_t *shared);

/* From weights.c. Both take the content's numbers. */
/* A square matrix: a lone triangle is mirrored, and rounding errors are averaged out. */
ms_status ms_weights_from_matrix(ms_reader *reader, const ms_names *names, ms_matrix *matrix,
                                 bool *directed);
ms_status ms_weights_from_edges(ms_reader *reader, ms_matrix *matrix, bool *directed);
/* Refuses a cell of the grid. `problem` begins the message. */
ms_status ms_refuse_cell(const ms_reader *reader, size_t cell, const char *problem);

/* From features.c. Keeps the points as the features, named by *titles, which it takes over and
 * which may be NULL. Then scales them and takes their components. */
ms_status ms_prepare_features(ms_reader *reader, ms_meaning *meaning, ms_names **titles);

/* The second step alone. */
ms_status ms_prepare_points(ms_reader *reader, ms_meaning *meaning);
void ms_note_components(ms_reader *reader, int32_t count, double explained);

/* From reduce.c. */
/* Whether a table of features is one for the next, which makes its names, features and points. */
bool ms_stays_sparse(const ms_reader *reader);
ms_status ms_interpret_sparse(ms_reader *reader, ms_meaning *meaning);
/* Does for counts what ms_prepare_features does for other points. */
ms_status ms_reduce_counts(ms_reader *reader, ms_meaning *meaning, ms_names **titles);
/* Makes features of any expression that the content has beside what was interpreted. */
ms_status ms_keep_expression(ms_reader *reader, ms_meaning *meaning);

/* From missing.c. */
/* For a grid whose rows are the meaning's nodes. Drops features with gaps, and their titles, which
 * may be NULL; and marks nodes with gaps in `aside`. */
ms_status ms_set_gaps_aside(ms_reader *reader, ms_meaning *meaning, ms_names **titles);
/* Makes the graph of the points that are not set aside, and counts them. The others are isolated.
 */
ms_status ms_connect_complete_points(ms_meaning *meaning, int32_t *count, ms_context *context);

/* From hints.c. */
/* For a table of features, before it is turned. */
void ms_hint_at_axis(ms_reader *reader);
void ms_hint_at_symmetry(ms_reader *reader, const ms_graph *graph);
void ms_hint_at_signs(ms_reader *reader, const ms_graph *graph);

/* From bipartite.c. */
ms_status ms_interpret_bipartite(ms_reader *reader, ms_meaning *meaning);
/* From interpret.c. Drops or keeps the diagonal, says so, and makes the graph of `matrix`. */
ms_status ms_adopt_weights(ms_reader *reader, ms_matrix *matrix, ms_graph_options options,
                           ms_meaning *meaning);

/* From identical.c. Counts the rows that equal another, and finds two of the largest such group.
 * Rows that are set aside, or that the similarity joins to nothing, equal none. */
ms_status ms_count_identical(const ms_meaning *meaning, int32_t *count, int32_t pair[2],
                             ms_context *context);

/* From distances.c. Completes a square grid of distances from either triangle, or refuses it. */
ms_status ms_check_distances(ms_reader *reader);
/* Whether a square's diagonal is zero or missing, and the rest could be distances or some of them.
 */
bool ms_may_hold_distances(const ms_content *content);
/* Whether no zeros stand in it for distances that were left out. */
bool ms_has_all_distances(const ms_content *content);
/* Whether the weights are positive, unequal, and such that no split raises Q. */
ms_status ms_resembles_distances(const ms_matrix *matrix, bool directed, bool *resembles,
                                 ms_context *context);

#endif
