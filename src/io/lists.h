/* Files that say one thing about each node: its name, or its cluster. */
#ifndef MS_IO_LISTS_H
#define MS_IO_LISTS_H

#include "io/label_layers.h"
#include "io/sheet/sheet.h"

/* One cell a line. Empty lines count, but at the end only to make up `expected`. */
ms_status ms_read_lines(ms_reader *reader, int32_t expected, ms_names **list);
/* Whether it has columns, and not one cell a line. */
bool ms_sheet_is_table(const ms_sheet *sheet);

/* One name a line, a column of a table, or one row. A header is known by being one too many for
 * `expected`. The caller frees *names, even on failure. */
ms_status ms_read_names_file(const ms_load_options *given, int32_t expected, ms_names **names,
                             ms_context *context);

typedef struct ms_label_request {
    const char *column; /* or NULL */
    bool optional;      /* a file that lacks the column is read as if none were given */
    int32_t expected;   /* the number of nodes, or 0 if that is unknown */
    bool found;         /* set if the file has the column */
    bool several;       /* as in ms_labeling_options, like the next */
    ms_label_axis axis;
    bool alone;              /* no other file is read, so this must hold several partitions */
    ms_layer_clues clues;    /* filled if it does */
    ms_names *cluster_names; /* filled with one for each label, if the file has that column */
} ms_label_request;

/* Leaves the text of each label, and any pins, in the reader's attributes, and any names in its
 * content's row_names. For Gephi's node table those are the Ids, and column_names are the Labels.
 */
ms_status ms_read_label_texts(ms_reader *reader, ms_label_request *request);
ms_status ms_read_json_labels(ms_reader *reader, ms_label_request *request);
ms_status ms_read_label_array(ms_reader *reader, ms_label_request *request);

/* From cluster_names.c. `texts` may be NULL. Text k is of the label at places[k], or of none for
 * -1. */
ms_status ms_read_cluster_names(ms_reader *reader, const ms_names *texts, const int32_t *places,
                                ms_labeling *labeling);

/* From attribute_labels.c. */
bool ms_has_node_attributes(const ms_format *format);
ms_status ms_read_label_attributes(ms_reader *reader, const ms_format *format,
                                   ms_label_request *request);

/* From label_columns.c. */
typedef struct ms_label_fields {
    size_t label, name, pinned, gephi_label; /* all but the first may be MS_NO_FIELD */
} ms_label_fields;

/* Whether a title is `column`, or one that labels usually have. */
bool ms_is_label_title(ms_cell title, const char *column);
ms_status ms_find_label_fields(ms_sheet *sheet, ms_label_request *request, ms_label_fields *fields);

#endif
