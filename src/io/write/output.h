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
    bool raw_names;
    int64_t guarded;
    size_t used;
    char buffer[MS_OUTPUT_BUFFER];
};

/* False with errno set, to ECANCELED if the caller cancelled. */
bool ms_write_all(int descriptor, const char *bytes, size_t size, ms_context *context);

/* Room for `size` more bytes, at most MS_OUTPUT_BUFFER. Add those written to `used`. */
char *ms_output_room(ms_output *output, size_t size);
/* Reports progress now and then, and stops a loop whose writes have begun to fail. */
ms_status ms_output_progress(ms_output *output, int64_t done, int64_t total);

void ms_put(ms_output *output, const char *text);
void ms_put_char(ms_output *output, char character);
void ms_put_integer(ms_output *output, int64_t value);
void ms_put_real(ms_output *output, double value);
/* Text as a cell: guarded unless raw_names, and quoted if a reader would take it otherwise. */
void ms_put_cell(ms_output *output, const char *text, char separator);
void ms_put_xml(ms_output *output, const char *text);
/* The header of a .npy file of one dimension, if `columns` is 0, or two. `type` is "i4" or such. */
void ms_put_npy_header(ms_output *output, const char *type, int64_t rows, int64_t columns);

/* A way to write a table or a graph, chosen by its name or by the end of a path. */
typedef struct ms_writer {
    const char *name;
    const char *endings[3];
    char separator;
    ms_status (*write)(ms_output *output, const ms_table *table, char separator);
    const char *note; /* for an ms_written */
} ms_writer;

/* Finds the writer: the one whose ending matches first, or the last if the path has no extension.
 * Without a table, only checks. */
ms_status ms_write_with(const ms_writer *writers, size_t count, const char *path,
                        const ms_table *table, const ms_write_options *options, ms_written *written,
                        ms_context *context);

/* The nodes of a table, with its columns as their attributes, and the edges of its graph. */
ms_status ms_write_graphml(ms_output *output, const ms_table *table, char separator);

/* NULL for text that is undefined. */
const char *ms_column_text(const ms_column *column, int64_t row);
bool ms_column_is_text(const ms_column *column);
bool ms_column_is_defined(const ms_column *column, int64_t row);
void ms_put_number(ms_output *output, const ms_column *column, int64_t row);

/* The weight that an edge list gives to an entry of a graph's row, or 0 if it does not list it. */
double ms_listed_weight(const ms_graph *graph, int32_t from, int32_t to, double entry);

#endif
