/* Tables that are not delimited text, such as workbooks. They are presented to the sheet as if they
 * were, so that headers and roles are found in one way. */
#ifndef MS_IO_SHEET_RECORDS_H
#define MS_IO_SHEET_RECORDS_H

#include "io/reader.h"

enum { MS_RECORDS_SEPARATOR = '\t' };

typedef struct ms_records {
    /* Gives the next row, whose cells last until the next call. Its line rises from 1, and is 0 at
     * the end. Numbers have a decimal point, a missing cell is empty, and text may be `quoted`. */
    ms_status (*next)(void *state, ms_record *record);
    void *state;
    size_t width; /* shorter rows are filled up with empty cells */
    bool titled;  /* the first row holds the titles, and all the others are data */
    /* NULL, or for each of `width` columns whether the file says that it holds classes or text. */
    const bool *nominal;
    ms_names *const *classes; /* NULL, or for each column its classes in order, or NULL */
} ms_records;

/* Calls `use` while the reader's source gives the records, for ms_sheet_open. */
ms_status ms_with_records(ms_reader *reader, const ms_records *records,
                          ms_status (*use)(ms_reader *reader, void *data), void *data);

#endif
