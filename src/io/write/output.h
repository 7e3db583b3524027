/* What the writers put into an ms_output. None of these fails: ms_output_close reports. */
#ifndef MS_IO_WRITE_OUTPUT_H
#define MS_IO_WRITE_OUTPUT_H

#include <modscope/io.h>

enum { MS_OUTPUT_BUFFER = 64 << 10 };

struct ms_output {
    int descriptor;
    bool owned;       /* the descriptor is ours to close */
    bool is_terminal; /* so text must be escaped */
    int failure;      /* the errno of the first write that failed */
    ms_context *context;
    char *name;      /* for messages */
    char *target;    /* the file to replace, or NULL when writing directly */
    char *temporary; /* its replacement, once that has a name */
    /* For the writers. */
    bool raw_names;
    bool spares_words; /* a name that could run nothing is not guarded, since it is an id */
    bool is_streamed;  /* the rows come in batches, and their number is known only at the end */
    char separator;
    int64_t rows; /* in the batches before this one */
    ms_written written;
    /* A draft has no file: what outgrows its buffer is held, for another output to take. */
    bool is_draft;
    char *held;
    size_t held_size, held_room;
    size_t used;
    char buffer[MS_OUTPUT_BUFFER];
};

/* False with errno set, to ECANCELED if the caller cancelled. */
bool ms_write_all(int descriptor, const char *bytes, size_t size, ms_context *context);

/* Room for `size` more bytes, at most MS_OUTPUT_BUFFER. Add those written to `used`. */
char *ms_output_room(ms_output *output, size_t size);
/* Reports progress, and stops a loop whose writes have begun to fail. */
ms_status ms_output_report(ms_output *output, int64_t done, int64_t total);
/* The same for each row of a loop: it reports only now and then. */
ms_status ms_output_progress(ms_output *output, int64_t done, int64_t total);

void ms_put(ms_output *output, const char *text);
void ms_put_char(ms_output *output, char character);
void ms_put_integer(ms_output *output, int64_t value);
void ms_put_real(ms_output *output, double value);
/* Text as a cell: guarded unless raw_names, and quoted if a reader would take it otherwise. */
void ms_put_cell(ms_output *output, const char *text, char separator);
bool ms_output_guards(const ms_output *output, const char *text);
void ms_put_xml(ms_output *output, const char *text);
/* The header of a .npy file of one dimension, if `columns` is 0, or two. `type` is "i4" or such.
 * Its length is always the same. */
void ms_put_npy_header(ms_output *output, const char *type, int64_t rows, int64_t columns);
/* The same for any shape, such as "5,30,30". */
void ms_put_npy_shape(ms_output *output, const char *type, const char *shape);
/* As ms_output_check, and tells whether the output would have a target. */
ms_status ms_output_try(const char *path, const char *const *inputs, bool *has_target,
                        ms_context *context);
/* Goes back to write over the first bytes of an output that has a target. */
void ms_output_rewind(ms_output *output);

/* Adds MS_LOST_* flags, or none, and a clause to the output's ms_written. */
void ms_output_note(ms_output *output, unsigned lost, const char *clause);
/* Notes, once, that a text was written as ms_escape shows it. */
void ms_note_escaped(ms_output *output);

/* Puts every row of the table, in order. Threads share a long table, so `put` may use nothing of
 * its output but the ms_put calls and the separator, and may make no note. */
typedef void ms_put_row(ms_output *output, const ms_table *table, int64_t row);
ms_status ms_put_rows(ms_output *output, const ms_table *table, ms_put_row *put);

typedef ms_status ms_write_part(ms_output *output, const ms_table *table);

/* A way to write a table or a graph, chosen by its name or by the end of a path. */
typedef struct ms_writer {
    const char *name;
    const char *endings[3];
    char separator;
    /* Only a writer with a `begin` can write its rows in batches. `end` may be NULL. */
    ms_write_part *begin, *rows, *end;
} ms_writer;

/* Of the writers with the name `format`, or of all if that is NULL, finds the first whose ending
 * matches. Failing that it is the first of that name, or the last if the path has no extension. */
ms_status ms_find_writer(const ms_writer *writers, size_t count, const char *path,
                         const char *format, const ms_writer **writer, ms_context *context);
ms_status ms_find_table_writer(const char *path, const char *format, const ms_writer **writer,
                               ms_context *context);
ms_status ms_writer_open(const ms_writer *writer, const char *path, const ms_write_options *options,
                         ms_output **output, ms_context *context);
/* Writes a whole table, and closes the output. */
ms_status ms_writer_run(const ms_writer *writer, ms_output *output, const ms_table *table,
                        ms_written *written);
/* The same with a column for each annotation, whose title gets "input_" before it if it is taken.
 */
ms_status ms_writer_run_annotated(const ms_writer *writer, ms_output *output, const ms_table *table,
                                  const ms_annotations *annotations, ms_written *written);

/* The nodes of a table, with its columns as their attributes, and the edges of its graph. */
ms_write_part ms_write_graphml;
/* The edges of a table's graph, between the names in its first column. */
ms_write_part ms_write_edges, ms_write_gephi_edges, ms_write_edgelist, ms_write_weighted_edgelist;

/* The column of names as Gephi knows the nodes: by their ids in the input, if it had any. */
ms_column ms_column_of_ids(const ms_column *names);
/* NULL for text that is undefined. */
const char *ms_column_text(const ms_column *column, int64_t row);
bool ms_column_is_text(const ms_column *column);
/* Of a column that is not text. */
double ms_column_real(const ms_column *column, int64_t row);
bool ms_column_is_defined(const ms_column *column, int64_t row);
void ms_put_number(ms_output *output, const ms_column *column, int64_t row);

/* For a format whose edges call the nodes by name. */
ms_status ms_refuse_empty_name(ms_output *output, const ms_column *names, int64_t rows);
/* For a format that does not say whether a graph is directed. */
void ms_note_direction(ms_output *output, const ms_graph *graph);
/* The weight that an edge list gives to an entry of a graph's row, or 0 if it does not list it. */
double ms_listed_weight(const ms_graph *graph, int32_t from, int32_t to, double entry);

#endif
