/* Splitting lines of text into cells. */
#ifndef MS_IO_STREAM_SPLIT_H
#define MS_IO_STREAM_SPLIT_H

#include <math.h>

#include "dataset/cells.h"
#include "io/stream/source.h"

typedef struct ms_record {
    ms_cell *cells;
    size_t count;
    int64_t line;
    bool after_gap; /* follows an empty row; set by those who skip them */
} ms_record;

/* Separators that are not one character between cells. */
enum { MS_BLANKS = ' ', MS_DOUBLE_COLONS = ':', MS_WHOLE_LINES = '\n' };

typedef struct ms_batch ms_batch;

/* Set the first two fields, and zero the rest. */
typedef struct ms_splitter {
    ms_source *source;
    char separator;
    char decimal_mark;     /* once set, the threads that split records may read their numbers too */
    ms_record record;      /* valid until the next split */
    const double *numbers; /* NULL, or one for each of its cells: NaN unless that is plainly one */
    ms_cell *cells;        /* between blanks */
    size_t capacity;
    ms_batch *batch; /* with a separator: the records split ahead, which point into the window */
} ms_splitter;

/* Splits the next line, or lines if quotes span them. At the end, the record's line is 0. */
ms_status ms_split(ms_splitter *splitter);
/* The same, past empty lines and those that begin with % or #. */
ms_status ms_split_data(ms_splitter *splitter);
void ms_splitter_release(ms_splitter *splitter);

/* ms_cell_read of a cell of the record. Those past its end are empty. */
static inline ms_kind ms_split_read(const ms_splitter *splitter, size_t field, ms_commas commas,
                                    double *value) {
    if (field >= splitter->record.count)
        return ms_cell_read_slowly(ms_cell_of(""), commas, value);
    if (!splitter->numbers || isnan(splitter->numbers[field]))
        return ms_cell_read(splitter->record.cells[field], commas, value);
    *value = splitter->numbers[field];
    return MS_NUMBER;
}

/* The rest is shared by split.c and split_csv.c. */
typedef enum ms_split_outcome {
    MS_SPLIT_DONE,
    MS_SPLIT_NEEDS_MORE,
    MS_SPLIT_UNCLOSED,
    MS_SPLIT_NUL,
    MS_SPLIT_NO_MEMORY
} ms_split_outcome;

ms_status ms_split_csv(ms_splitter *splitter);
void ms_batch_free(ms_batch *batch);
/* For a record that was not split: lengthens the window, or fails with the reason. */
ms_status ms_split_recover(ms_source *source, ms_split_outcome outcome);
/* Without blanks at its end, or the no-break spaces that spreadsheets leave around it. */
ms_cell ms_trimmed(const char *begin, const char *end);

MS_INLINE bool ms_ends_line(char character) {
    return character == '\n' || character == '\r' || character == '\0';
}

MS_INLINE const char *ms_after_line_end(const char *end) {
    return end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
}

/* A CR at the very end of the window may have its LF still to come. */
MS_INLINE ms_split_outcome ms_check_line_end(const ms_source *source, const char *end) {
    if (end + 1 >= source->end && !source->ended)
        return MS_SPLIT_NEEDS_MORE;
    return *end == '\0' && end < source->end ? MS_SPLIT_NUL : MS_SPLIT_DONE;
}

/* NetworkX ends an edge with a dictionary, whose commas and blanks divide nothing. */
MS_INLINE bool ms_begins_dictionary(const char *at, size_t field) {
    return *at == '{' && field == 2 && (at[1] == '\'' || at[1] == '}');
}

#endif
