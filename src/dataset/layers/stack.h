/* The layers of one or more inputs, as they are collected. Each is interpreted by itself, as a file
 * would be, and then they are joined by the names of their nodes. */
#ifndef MS_DATASET_LAYERS_STACK_H
#define MS_DATASET_LAYERS_STACK_H

#include "dataset/dataset.h"

enum { MS_MAX_LAYERS = 100000 };

typedef struct ms_stacked {
    ms_meaning *meaning;
    int32_t *nodes;  /* the common node of each of its own */
    ms_arcs missing; /* for a mean: its cells that hold no number */
} ms_stacked;

/* What some layers' notes say, but for their numbers and examples. */
typedef struct ms_remark {
    char text[256], gist[256];
    int32_t first, layers;
} ms_remark;

enum { MS_MAX_REMARKS = 16 };

/* Set the first two fields, and zero the rest. */
typedef struct ms_stack {
    const ms_load_options *options;
    int32_t inputs;

    /* Of the input being read: its matrices, which wait for the names that may follow them. */
    ms_content *slices;
    size_t slice_capacity;
    ms_names *slice_names; /* one for each, empty if it has none; or NULL */

    ms_stacked *layers;
    size_t capacity;
    int32_t count;
    ms_names *titles;            /* of each layer, or empty */
    ms_names *nodes;             /* of all layers */
    ms_annotations *annotations; /* of those, if a single input has any */

    /* What later layers must agree with. */
    int32_t numbered, first_number; /* of the layers whose nodes have no names, or 0 */
    bool has_names, has_direction, has_triangle;
    bool has_variables; /* its layers are separate arrays, so each may be of any form */

    const char *format;
    ms_layout layout;
    ms_notes notes; /* of a single input, or the details of the first of several */
    ms_remark remarks[MS_MAX_REMARKS];
    int remark_count;
} ms_stack;

/* For a question about an input that holds several matrices. */
#define MS_OR_LAYERS                                                                               \
    "; or take them all with `layers=ordered` (times) or `layers=unordered` (subjects), or their " \
    "mean with `average`"
static inline bool ms_offers_layers(const ms_reader *reader) {
    return !reader->stack && !reader->options->points_only;
}
/* Adds those three to the error's choices, in place of the last if there is no room. */
void ms_offer_layers(ms_context *context);

static inline bool ms_takes_all_slices(const ms_reader *reader) {
    return reader->stack && reader->options->slice < 0;
}
/* For the formats: sets the reader's content aside as the next layer, under `name` if that is not
 * NULL. The content keeps its size, so that names can still be found for it. */
ms_status ms_stack_push(ms_reader *reader, const char *name);
/* Makes layers of all that the reader has read. Among several inputs, they are named `title`. */
ms_status ms_stack_take(ms_reader *reader, const char *title);
/* Interprets a content, which it takes over even on failure, as the next layer. */
ms_status ms_stack_add(const ms_reader *reader, const ms_load_options *options, ms_content *content,
                       const char *title);
/* Makes common nodes of these, in this order, whether or not a layer comes to have them. */
ms_status ms_stack_list_nodes(const ms_reader *reader, const ms_names *names);
/* Takes the annotations of the content's rows, or of its columns, for those of the common nodes. */
ms_status ms_stack_keep_annotations(ms_reader *reader, bool of_columns);
/* Refuses so many more layers, of about so many bytes each, if they are past a limit. */
ms_status ms_stack_check_size(const ms_reader *reader, double layers, double bytes);
void ms_stack_release(ms_stack *stack);

/* From join.c. */
/* As ms_interpret, for a reader without content: its stack's layers, or their mean. */
ms_status ms_stack_interpret(ms_reader *reader, ms_meaning *meaning);
/* Gives a subset of the pairs, whose graph is made, the rest of its layers. */
ms_status ms_take_layers_part(const ms_meaning *whole, const int32_t *pairs, ms_meaning *part,
                              ms_context *context);

/* From average.c. `names` are those of the common nodes. */
ms_status ms_average_layers(const ms_stack *stack, const ms_names *names, ms_meaning *meaning,
                            ms_context *context);

/* From absent.c. */
/* Takes out the nodes that have only missing cells. If there are any, *all gets the names of every
 * node, for the caller to free. `missing`, unless NULL, gets the gaps that remain in a matrix.
 * `options` are the reader's own. */
ms_status ms_drop_absent(ms_reader *reader, ms_load_options *options, ms_names **all,
                         ms_arcs *missing);

/* From remarks.c. */
/* Adds the changes to the layer that is being added. */
void ms_stack_remark(ms_stack *stack, const char *changes);
/* Notes each remark once, with the layers that it is about. */
void ms_note_remarks(ms_reader *reader);

/* These two add the layers that they cut the reader's content into. */
/* From windows.c. */
ms_status ms_cut_series(ms_reader *reader);
/* From edge_layers.c. */
ms_status ms_cut_edges(ms_reader *reader);

#endif
