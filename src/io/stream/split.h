/* Splitting lines of text into cells. */
#ifndef MS_IO_STREAM_SPLIT_H
#define MS_IO_STREAM_SPLIT_H

#include "dataset/cells.h"
#include "io/stream/source.h"

typedef struct ms_record {
    ms_cell *cells;
    size_t count;
    int64_t line;
    bool after_gap; /* follows an empty row; set by those who skip them */
} ms_record;

/* Separators that are not a character between cells. */
enum { MS_BLANKS = ' ', MS_WHOLE_LINES = '\n' };

/* Set the first two fields, and zero the rest. */
typedef struct ms_splitter {
    ms_source *source;
    char separator;
    ms_record record; /* valid until the next split */
    size_t capacity;
} ms_splitter;

/* Splits the next line, or lines if quotes span them. At the end, the record's line is 0. */
ms_status ms_split(ms_splitter *splitter);
/* The same, past empty lines and those that begin with % or #. */
ms_status ms_split_data(ms_splitter *splitter);
void ms_splitter_release(ms_splitter *splitter);

#endif
