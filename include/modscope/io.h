/* Reading and writing files. See modscope-formats(5). */
#ifndef MODSCOPE_IO_H
#define MODSCOPE_IO_H

#include <modscope/annotations.h>
#include <modscope/base.h>
#include <modscope/dataset.h>
#include <modscope/graph.h>
#include <modscope/support.h>

/* The path "-" is standard input. MS_ERROR_AMBIGUOUS offers choices among the options, by the
 * names of their settings. A file without edges is refused, unless points_only. */
MS_API ms_status ms_load(const char *path, const ms_load_options *options, ms_dataset **dataset,
                         ms_context *context);
/* `name` stands for the file in messages. The bytes are not kept. */
MS_API ms_status ms_load_memory(const char *name, const void *bytes, size_t size,
                                const ms_load_options *options, ms_dataset **dataset,
                                ms_context *context);
/* The same for numbers in memory, which are not kept either. `name` may be empty. */
MS_API ms_status ms_load_arrays(const char *name, const ms_arrays *arrays,
                                const ms_load_options *options, ms_dataset **dataset,
                                ms_context *context);

/* The layers of one input or several, joined by the names of their nodes; or their mean. Those
 * above come here if their options ask for layers. See modscope-layers(7). */
MS_API ms_status ms_load_layers(const ms_attachment *inputs, int32_t count,
                                const ms_load_options *options, ms_dataset **dataset,
                                ms_context *context);

/* For a list of files: a word for the format that the name suggests, or NULL for none that is read.
 * Loading goes by the content instead. */
MS_API const char *ms_kind_of_file(const char *name);
/* Of these, only Cell Ranger's folder of cells is an input. */
typedef enum ms_folder_kind { MS_NO_FOLDER, MS_FOLDER_OF_FILES, MS_FOLDER_OF_CELLS } ms_folder_kind;
MS_API ms_folder_kind ms_kind_of_folder(const char *path);

/* The column of an assignments table that names each node's cluster. */
#define MS_TITLE_CLUSTER_NAME "cluster_name"

/* A partition read from a file. It owns everything that it points to. */
typedef struct ms_labeling {
    int32_t nodes, clusters;
    int32_t *labels; /* below `clusters`, or -1 for unassigned */
    bool *pinned;    /* NULL unless the file has a `pinned` column */
    /* Each cluster as the file spells it: integers in rising order, words as they first appear. */
    ms_names *words;
    ms_names *cluster_names; /* a plain list, with "" for none; NULL unless the file gives some */
    ms_names *names; /* the nodes, if none were given and the file names them; otherwise NULL */
    char *notes;     /* as for a dataset */
    bool has_column; /* the one that was asked for */

    /* Of a file of several partitions, `labels` and `pinned` hold layers × nodes. */
    int32_t layers;        /* 1 unless it is such a file */
    ms_names *layer_names; /* NULL likewise */
    bool layered;          /* it has a column `layer`, so a label means the same in all */
} ms_labeling;

/* Where an array or a wide table holds its partitions. */
typedef enum ms_label_axis {
    MS_LABELS_AS_USUAL,
    MS_LABELS_IN_ROWS,
    MS_LABELS_IN_COLUMNS
} ms_label_axis;

/* All zeros is the default. */
typedef struct ms_labeling_options {
    const char *column; /* the title of the labels' column, offered as the choice "column" */
    const char *encoding;
    bool several; /* a file may hold several partitions: the layers of an export, or an array */
    bool layered; /* a column `layer` counts even if no node is in two rows */
    ms_label_axis axis;
    const char *variable; /* of a .mat or .npz file */

    /* For ms_labeling_read_all. */
    bool unites;          /* a file may bring more nodes, and then has the `names` of all so far */
    bool column_optional; /* no file need have `column` */
} ms_labeling_options;

/* Reads an assignments table in any format that ms_write_table writes, names with labels, or one
 * label a line. With `nodes` the result is in their order; with NULL, in the file's. */
MS_API ms_status ms_labeling_load(const char *path, const ms_labeling_options *options,
                                  const ms_names *nodes, ms_labeling **labeling,
                                  ms_context *context);
/* Two partitions of the first file's nodes: joined by name if both have names, else by position.
 * `column` must be in one of the files, and the other is read without it if it lacks it. */
MS_API ms_status ms_labeling_load_pair(const char *first, const char *second,
                                       const ms_labeling_options *options, ms_labeling *pair[2],
                                       ms_context *context);

/* A file's bytes, which are not kept; or, if they are NULL, the file of this name. */
typedef struct ms_input {
    const char *name;
    const void *bytes;
    size_t size;
} ms_input;

/* Reads no more of a table than its head. Input that ms_load refuses or asks about is no failure:
 * the preview then holds what was found out. */
MS_API ms_status ms_preview_read(const ms_input *input, const ms_load_options *options,
                                 ms_preview **preview, ms_context *context);

/* ms_labeling_load and ms_labeling_load_pair, from files or from memory. */
MS_API ms_status ms_labeling_read(const ms_input *input, const ms_labeling_options *options,
                                  const ms_names *nodes, ms_labeling **labeling,
                                  ms_context *context);
MS_API ms_status ms_labeling_read_pair(const ms_input inputs[2], const ms_labeling_options *options,
                                       ms_labeling *pair[2], ms_context *context);
/* As for a pair, each file is joined to those before it. A lone file that may hold `several` may
 * also be a table with a partition in each column, or a .mat or .npz file. */
MS_API ms_status ms_labeling_read_all(const ms_input *inputs, size_t count,
                                      const ms_labeling_options *options, ms_labeling **labelings,
                                      ms_context *context);
MS_API void ms_labeling_free(ms_labeling *labeling);

/* A file that is written whole or not at all. It follows symbolic links, and keeps the owner,
 * group, permissions, ACL and extended attributes of the file it replaces, as far as the user may.
 * Devices, FIFOs, open descriptors such as /dev/fd/3, and the path "-", standard output, are
 * written directly. */
typedef struct ms_output ms_output;

/* Fails if two outputs are the same file, or will be once their folders are made, or if one is an
 * input. Each list ends in NULL, or is NULL. Takes n log n for n paths, and creates nothing. */
MS_API ms_status ms_output_check_distinct(const char *const *outputs, const char *const *inputs,
                                          ms_context *context);
/* `inputs` lists the paths that must not be replaced, under any name. It ends in NULL, or is NULL.
 * To find out before a long run whether a path can be written, call ms_output_check. */
MS_API ms_status ms_output_check(const char *path, const char *const *inputs, ms_context *context);
MS_API ms_status ms_output_open(const char *path, const char *const *inputs, ms_output **output,
                                ms_context *context);
/* Buffered. Returns false once any write has failed; ms_output_close says why. */
MS_API bool ms_output_write(ms_output *output, const void *bytes, size_t size);
/* Frees the output. If `status` is MS_OK, puts the file in place or reports why not; any other
 * status discards what was written, and is returned. */
MS_API ms_status ms_output_close(ms_output *output, ms_status status, ms_context *context);

typedef enum ms_column_type {
    MS_COLUMN_NAMES, /* `values` is one ms_names */
    MS_COLUMN_TEXT,  /* const char *, where NULL is undefined */
    MS_COLUMN_BOOL,  /* bool, written as 0 or 1 */
    MS_COLUMN_INT32,
    MS_COLUMN_INT64,
    MS_COLUMN_REAL /* double, where NaN is undefined; reads back exactly */
} ms_column_type;

typedef struct ms_column {
    const char *title;
    ms_column_type type;
    const void *values;
    size_t stride; /* bytes from one row's value to the next; 0 for a plain array */
    /* A .npy file holds the columns so marked, or every numeric one if none is. One column is a
     * vector, and several are a matrix. */
    bool in_array;
} ms_column;

typedef struct ms_table {
    int64_t rows;
    int32_t column_count;
    const ms_column *columns;
    /* For GraphML and Gephi the rows are nodes, and the first column names them. GraphML also holds
     * the edges of this graph, which may be NULL. */
    const ms_graph *graph;
} ms_table;

/* The table as a CSV file would hold it: one of nodes ends in their annotations. It borrows from
 * both, and from the pool. */
MS_API ms_status ms_table_annotate(const ms_table *table, const ms_annotations *annotations,
                                   ms_pool *pool, ms_table *wider, ms_context *context);

/* All zeros is the default. */
typedef struct ms_write_options {
    /* NULL goes by the path's extension, and is CSV without one. For tables: csv, tsv, json, npy,
     * graphml, gephi (*.gephi.csv). For graphs: csv and tsv (a matrix if the graph is dense or
     * small, else edges), matrix, edges (*.edges.csv), edgelist, weighted-edgelist, gephi, npy,
     * mtx, graphml. */
    const char *format;
    bool raw_names;            /* leave text that a spreadsheet would run as a formula as it is */
    const char *const *inputs; /* as for ms_output_open */
    /* Of the graph's nodes, or NULL. GraphML holds them, and so does any table of the nodes, unless
     * it is .npy, or is CSV, TSV or JSON on standard output. */
    const ms_annotations *annotations;
} ms_write_options;

/* What a file lacks of the table or graph that was written to it. */
enum {
    MS_LOST_PINS = 1,      /* pins or names of clusters, so the file is no copy of that work */
    MS_LOST_NAMES = 2,     /* left out, or respelled */
    MS_LOST_ISOLATED = 4,  /* the nodes without edges */
    MS_LOST_DIRECTION = 8, /* that the graph is directed; each edge still runs its way */
    MS_LOST_SIDES = 16
};

typedef struct ms_written {
    const char *format; /* static */
    int64_t guarded;    /* how many names were changed so that they stay text */
    unsigned lost;      /* MS_LOST_* */
    char note[768];     /* that in words, and the settings that read the file back; or empty */
} ms_written;

/* These fail as the write would for its path or format, and write nothing. */
MS_API ms_status ms_write_table_check(const char *path, const ms_write_options *options,
                                      ms_context *context);
MS_API ms_status ms_write_graph_check(const char *path, const ms_write_options *options,
                                      ms_context *context);
/* These write through an ms_output. `written` may be NULL. */
MS_API ms_status ms_write_table(const char *path, const ms_table *table,
                                const ms_write_options *options, ms_written *written,
                                ms_context *context);
MS_API ms_status ms_write_graph(const char *path, const ms_graph *graph, const ms_names *names,
                                const ms_write_options *options, ms_written *written,
                                ms_context *context);

/* The same two for a layered graph and the names of its common nodes: as a stack in npy, with NaN
 * for absent nodes, or as edges with their layers in csv or tsv. */
MS_API ms_status ms_write_layers_check(const char *path, const ms_write_options *options,
                                       ms_context *context);
MS_API ms_status ms_write_layers(const char *path, const ms_graph *graph, const ms_names *names,
                                 const ms_write_options *options, ms_written *written,
                                 ms_context *context);

/* A table that is written as its rows come: as csv, tsv, json, or npy if to a regular file. */
typedef struct ms_table_stream ms_table_stream;

/* Takes the titles and types of the table's columns, and none of its rows. With NULL for `table`
 * and `stream`, only checks. */
MS_API ms_status ms_table_stream_open(const char *path, const ms_table *table,
                                      const ms_write_options *options, ms_table_stream **stream,
                                      ms_context *context);
/* Appends the rows of a table with the same columns. */
MS_API ms_status ms_table_stream_add(ms_table_stream *stream, const ms_table *table,
                                     ms_context *context);
/* As ms_output_close. */
MS_API ms_status ms_table_stream_close(ms_table_stream *stream, ms_status status,
                                       ms_written *written, ms_context *context);

#endif
