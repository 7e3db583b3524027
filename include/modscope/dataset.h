/* Datasets: what the numbers of an input mean. io.h loads them. */
#ifndef MODSCOPE_DATASET_H
#define MODSCOPE_DATASET_H

#include <modscope/base.h>
#include <modscope/layers.h>
#include <modscope/points.h>

/* What a file held: a graph, its names, the points it was built from, and how it was read. */
typedef struct ms_dataset ms_dataset;

typedef enum ms_reading {
    MS_AS_DETECTED,
    MS_AS_MATRIX,
    MS_AS_EDGES,
    MS_AS_FEATURES,
    MS_AS_DISTANCES,
    MS_AS_BIPARTITE
} ms_reading;

/* What is done to the columns of a feature table. See modscope-evidence(7). */
typedef enum ms_scaling {
    MS_SCALING_DEFAULT, /* auto for a neighbour graph, and otherwise none */
    MS_SCALING_AUTO,    /* standard if they are plainly in different units */
    MS_SCALING_NONE,
    MS_SCALING_STANDARD
} ms_scaling;

/* A count of 0 gives none. */
typedef struct ms_texts {
    const char *const *texts;
    int64_t count;
} ms_texts;

/* What a column of a table is for. */
typedef enum ms_column_role {
    MS_ROLE_IGNORED,
    MS_ROLE_END,
    MS_ROLE_WEIGHT,
    MS_ROLE_LAYER, /* or time */
    MS_ROLE_NAME,
    MS_ROLE_FEATURE, /* or a column of a matrix */
    MS_ROLE_ANNOTATION,
    MS_ROLE_DIRECTION /* says whether each edge is directed, and is known by its title alone */
} ms_column_role;

/* "ignored", "end", "weight", "layer", "name", "feature", "annotation" or "direction"; NULL past
 * the last. */
MS_API const char *ms_column_role_name(ms_column_role role);

/* How the weights of an edge that is listed several times merge. */
typedef enum ms_repeats {
    MS_REPEATS_DEFAULT, /* summed; but once, if every edge is listed both ways with one weight */
    MS_REPEATS_SUM,
    MS_REPEATS_MEAN,
    MS_REPEATS_MAX
} ms_repeats;

typedef struct ms_load_options {
    ms_reading as;
    const char *weight, *variable, *encoding, *names_file; /* each NULL unless given */
    int64_t slice;                                         /* -1 unless given */
    const void *names_bytes; /* what names_file holds, if that is not to be opened */
    size_t names_size;
    /* Columns, each by its title or its number from 1, that take these roles. `ends` is "A,B".
     * `layer` and `name_column` may be "none", as `weight` may. */
    const char *ends, *layer, *name_column;
    ms_texts features, annotated, ignored;
    const char *relation; /* the one layer of edges to keep, or "all" to add them together */
    bool layered;         /* keep the layers of edges apart */
    ms_repeats repeats;
    int32_t skip; /* so many lines at the top of a table are no part of it */
    ms_layering layering;
    bool average;        /* the mean of the layers takes their place */
    const char *windows; /* LENGTH[,STEP], or NULL */
    /* Windows over a time series find the axis of its nodes, and correlate them, by themselves. */
    bool guesses_axis, guesses_graph;
    bool directed, keep_diagonal;
    bool nodes_are_columns; /* of a feature table */
    bool points_only;       /* read features or distances, and build no graph */
    /* That the features are counts, to be normalized and reduced to components; or that they are
     * not, although a file of cells has only whole numbers. */
    bool counts, no_counts;
    bool without_features; /* skip those that a file has beside its components or its graph */
    ms_scaling scaling;
    int32_t components; /* if above 0, so many principal components replace the scaled features */
    ms_construction construction;
    ms_transform transform;
} ms_load_options;

MS_API ms_load_options ms_load_defaults(void);
/* Whether they have `layering`, `average` or `windows`. */
MS_API bool ms_asks_for_layers(const ms_load_options *options);

/* In this machine's byte order. Booleans are MS_UINT8. */
typedef enum ms_number_type {
    MS_FLOAT64,
    MS_FLOAT32,
    MS_FLOAT16,
    MS_INT64,
    MS_INT32,
    MS_INT16,
    MS_INT8,
    MS_UINT64,
    MS_UINT32,
    MS_UINT16,
    MS_UINT8
} ms_number_type;

/* In bytes, or 0 for no such type. */
MS_API size_t ms_number_size(ms_number_type type);

typedef struct ms_numbers {
    const void *data;
    ms_number_type type;
} ms_numbers;

typedef enum ms_arrays_form {
    MS_ARRAYS_DENSE, /* means what a .npy file would */
    MS_ARRAYS_CSR,   /* means what SciPy's .npz file would */
    MS_ARRAYS_EDGES  /* means what a GraphML file would: every node is listed, and counts */
} ms_arrays_form;

/* An input in memory, for ms_load_arrays. Start from zeros, and set what the form uses. */
typedef struct ms_arrays {
    ms_arrays_form form;
    /* Dense: the length of each axis, and 0 for a third that is not there. CSR: the rows and the
     * columns. Edges: the nodes, in shape[0]. */
    int64_t shape[3];
    /* Dense: the bytes from one item to the next along each axis, or NULL for row-major order. */
    const int64_t *strides;
    int64_t count; /* CSR: the entries. Edges: the edges. */
    /* The cells, entries or weights. Without data, each entry or edge weighs 1. */
    ms_numbers values;
    /* Both are MS_INT32 or MS_INT64, and count from 0. CSR: where each row begins, and then
     * `count`; and each entry's column, in any order. Edges: their sources, and their targets. */
    ms_numbers rows, columns;
    bool directed;        /* of edges */
    const uint8_t *sides; /* of undirected edges: 0 or 1 for each node, or NULL */
    /* As beside and above a table in a file. The nodes of edges take the row names. */
    ms_texts row_names, column_names;
} ms_arrays;

/* An input: arrays, or the bytes that any file would hold, or with neither the file of this name.
 */
typedef struct ms_attachment {
    const char *name;
    const ms_arrays *arrays;
    const void *bytes;
    size_t size;
    const void *owner; /* NULL, or the shared object (see support.h) that the data belongs to */
} ms_attachment;

/* How an input begins, and what its columns are taken for. It owns everything that it points to.
 * Its texts are the input's bytes, and may repeat. */
typedef struct ms_preview {
    const char *format;
    int32_t rows, columns; /* no columns, unless the input is a table */
    ms_names *titles;      /* of each column, and empty for one without; or NULL */
    ms_names *cells;       /* of the first rows, row by row; or NULL */
    ms_column_role *roles; /* of each column; where the reading is in doubt, the likelier ones */
    int32_t ends[2];       /* the columns from which and to which edges run, or -1 */
    const char *rule;    /* by which it is edges or not, as modscope-formats(5) names it; or NULL */
    ms_names *variables; /* the values that `variable` may take, such as sheets; or NULL */
} ms_preview;

MS_API void ms_preview_free(ms_preview *preview);

/* The next two make a dataset that may outlive the one it came from. */
/* The same source under another transform, in place of the dataset's own. Copies no source. */
MS_API ms_status ms_dataset_transformed(const ms_dataset *dataset, const ms_transform *transform,
                                        ms_dataset **result, ms_context *context);
/* The graph, names and points of the given distinct nodes, in the order given. Its source is that
 * part of the transformed graph, its transform changes nothing, and it may have no edges. */
MS_API ms_status ms_dataset_subset(const ms_dataset *dataset, const int32_t *nodes, int32_t count,
                                   ms_dataset **subset, ms_context *context);
MS_API void ms_dataset_free(ms_dataset *dataset);

/* The dataset owns what these return. */
/* After the transforms; NULL with points_only. */
MS_API const ms_graph *ms_dataset_graph(const ms_dataset *dataset);
/* Before the transforms. */
MS_API const ms_graph *ms_dataset_source(const ms_dataset *dataset);
/* NULL unless the file held features or distances. Features are as prepared. */
MS_API const ms_points *ms_dataset_points(const ms_dataset *dataset);
/* The same for one layer of a layered graph, which has no points of its own. */
MS_API const ms_points *ms_dataset_layer_points(const ms_dataset *dataset, int32_t layer);
/* Never NULL: unnamed nodes are numbered as their format numbers them. The nodes of a layered graph
 * are pairs, which are named NODE@LAYER. */
MS_API const ms_names *ms_dataset_names(const ms_dataset *dataset);
/* Those of the common nodes of a layered graph, and otherwise the same. */
MS_API const ms_names *ms_dataset_node_names(const ms_dataset *dataset);
/* The roles by which it was read, without rows; NULL for a subset. */
MS_API const ms_preview *ms_dataset_preview(const ms_dataset *dataset);
MS_API const char *ms_dataset_format(const ms_dataset *dataset);
/* What the file was taken for: never MS_AS_DETECTED. */
MS_API ms_reading ms_dataset_reading(const ms_dataset *dataset);
/* How the file was read, and all that was dropped, mirrored, merged or missing. Each line ends in
 * a newline, and is safe to show. */
MS_API const char *ms_dataset_notes(const ms_dataset *dataset);
MS_API bool ms_dataset_is_standardized(const ms_dataset *dataset);
MS_API const ms_construction *ms_dataset_construction(const ms_dataset *dataset);
MS_API const ms_transform *ms_dataset_transform(const ms_dataset *dataset);

#endif
