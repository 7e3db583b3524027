/* What a reader of files or arrays is given, and what it leaves: numbers and names, without
 * meaning. */
#ifndef MS_DATASET_READER_H
#define MS_DATASET_READER_H

#include <modscope/dataset.h>

#include "dataset/annotations.h"
#include "dataset/bounds.h"
#include "dataset/cells.h"
#include "dataset/expression.h"
#include "graph/assemble.h"
#include "graph/names.h"

/* For "%lld thing%s". */
#define MS_PLURAL(count) (long long)(count), (count) == 1 ? "" : "s"

typedef enum ms_layout {
    MS_GRID,    /* `values` holds rows × columns, with NaN for a missing cell */
    MS_ENTRIES, /* `arcs` holds the entries of a sparse rows × columns matrix */
    MS_EDGES    /* `arcs` holds edges among `rows` nodes */
} ms_layout;

/* What the layers of edges are, which decides what becomes of them unless they are kept apart. */
typedef enum ms_layer_kind {
    MS_LAYERS_TIMES,    /* pooled */
    MS_LAYERS_TYPES,    /* pooled if no two of them join the same nodes, and otherwise relations */
    MS_LAYERS_MATRICES, /* relations, of which the first is taken unless another is chosen */
    MS_LAYERS_RELATIONS /* one must be chosen, or all */
} ms_layer_kind;

/* See ms_edge_buffer_enter_layer. Once the edges are read, they have layers only if the options are
 * `layered`. */
typedef struct ms_edge_layers {
    ms_layer_kind kind;
    ms_names *names; /* distinct: numbers in rising order, words as they first appear; or NULL */
    int32_t *of_arc;
    size_t capacity;
} ms_edge_layers;

typedef struct ms_content {
    ms_layout layout;
    int32_t rows, columns;
    double *values;
    ms_arcs arcs;
    ms_expression expression;
    ms_edge_layers layers;
    /* Plain lists, which may repeat a name; or NULL for numbers from `first_number`. Edges have
     * only row names, and those are distinct and searchable. */
    ms_names *row_names, *column_names;
    int32_t first_number;
    /* Of the rows, or the nodes of edges; and of the columns. Either may be NULL. */
    ms_annotation_builder *annotations, *column_annotations;
    int64_t *lines;    /* of each row in a text file, or NULL */
    int32_t *fields;   /* of each column, from 1, or NULL */
    uint8_t *sides;    /* 0 or 1 for each node, if a list of edges declares them; or NULL */
    double precision;  /* the relative spacing of the stored numbers, or 0 for doubles */
    bool one_triangle; /* the entries are one triangle of what the file calls symmetric */
    bool directed;     /* the file says that its edges are */
    bool declared;     /* the file lists its nodes, so an id means the same at either end */
    bool are_features; /* the file says that its columns are */
    bool ends_apart;   /* the file says that sources and targets are two sides, each with its ids */
} ms_content;

typedef struct ms_notes {
    char details[512];  /* how the file was read */
    char changes[2048]; /* what was dropped, mirrored, merged or missing */
    char told[96];      /* the last reading that ms_tell_reading was given */
} ms_notes;

/* What a file of labels says of each row. */
enum { MS_LABEL_ATTRIBUTE, MS_PIN_ATTRIBUTE, MS_ATTRIBUTES };

typedef struct ms_reader {
    struct ms_source *source; /* for the formats; NULL for arrays */
    const int64_t *line;      /* the one being read, or NULL */
    /* Reads the options' names_file. The caller frees *names, even on failure. */
    ms_status (*read_names)(const ms_load_options *options, int32_t expected, ms_names **names,
                            ms_context *context);
    const ms_load_options *options;
    ms_context *context;
    const char *format;
    bool may_be_guarded; /* the format is one whose exports guard names that look like formulas */
    bool took_weight, took_variable, took_slice; /* the options that only some files can use */
    bool took_roles, took_relation;
    const struct ms_records *records; /* what the source's text was made from, or NULL */
    /* Only the preview is wanted: a format may stop with MS_DONE once it has filled that. */
    bool previewing;
    ms_preview preview;
    struct ms_stack *stack; /* collects the layers, if the options ask for them; or NULL */
    bool mirrored;          /* a lone triangle was taken for a symmetric matrix */
    ms_content content;
    ms_notes notes;
    ms_names *attributes[MS_ATTRIBUTES]; /* when labels are read */
} ms_reader;

static inline int64_t ms_reader_line(const ms_reader *reader) {
    return reader->line ? *reader->line : 0;
}

void ms_content_release(ms_content *content);
void ms_reader_release(ms_reader *reader);
/* Names the file in the error, unless it names one already, and returns the status. */
ms_status ms_blame(const char *name, ms_status status, ms_context *context);

void ms_detail(ms_reader *reader, const char *format, ...) MS_PRINTF(2, 3);
void ms_note(ms_reader *reader, const char *format, ...) MS_PRINTF(2, 3);
/* Tells the context what the input is read as, with the notes so far and each that follows. */
void ms_tell_reading(ms_reader *reader, const char *format, ...) MS_PRINTF(2, 3);
/* "read as READING (details)" and the changes, as lines that are safe to show, or NULL. */
char *ms_notes_text(const ms_notes *notes, const char *reading);
/* Adds to a list of words for a message, and ends it in "..." once it is full. */
void ms_list_word(char *list, size_t size, ms_cell word);
/* Offers this choice, unless its value is too long to be one. */
void ms_offer_cell(ms_context *context, const char *option, ms_cell value);
/* Offers each of the readings, which are divided by |, and returns the status. */
ms_status ms_offer_readings(ms_status status, const char *readings, ms_context *context);
/* Offers this choice, and returns the status. */
ms_status ms_offer_value(ms_status status, const char *option, const char *value,
                         ms_context *context);
ms_status ms_ask_edges_or_features(ms_context *context);

/* Refuses a header that promises more than the limit or this machine's memory allows. */
ms_status ms_check_size(const ms_reader *reader, double rows, double columns, double bytes);
/* Adds a node's name to a list, which it makes if need be. Takes off a formula guard. */
ms_status ms_add_name(const ms_reader *reader, ms_names **names, ms_cell cell, int64_t line);

/* From bipartite.c. Makes the row names those of the rows and then the columns, with these prefixes
 * if some name is among both. */
ms_status ms_join_side_names(ms_reader *reader, const char *first, const char *second);

/* From content.c. */
/* Checks the size of a sparse matrix, and readies the content for its entries. */
ms_status ms_begin_entries(ms_reader *reader, double rows, double columns, double entries);
/* Turns a grid's values, or a square's entries, and not the names. */
ms_status ms_transpose_grid(ms_reader *reader);
ms_status ms_entries_to_grid(ms_reader *reader);
/* Takes a first row or column of distinct integers for the names of the matrix beside it. */
ms_status ms_take_leading_ids(ms_reader *reader);
/* For row names that were only a guess: drops them unless they are all there and distinct. */
ms_status ms_keep_distinct_names(ms_reader *reader, const char *origin);

/* From totals.c. */
bool ms_is_total_title(ms_cell title);
bool ms_is_near_total(double total, double sum);
/* Drops the first or the last row of a grid, if it is called a total and sums the others. */
ms_status ms_drop_total_row(ms_reader *reader, const bool called_total[2]);

/* From preview.c. */
/* Lists a value that `variable` may take. */
ms_status ms_preview_add_variable(ms_reader *reader, const char *name);
/* Hands over the reader's preview. */
ms_status ms_preview_take(ms_reader *reader, ms_preview **preview);
void ms_preview_release(ms_preview *preview);

/* Whether an option that names a column is given as "none". */
static inline bool ms_is_none(const char *column) {
    return column && strcmp(column, "none") == 0;
}

/* Whether an option is given that only features or distances can use. */
bool ms_asks_for_points(const ms_load_options *options);
#endif
