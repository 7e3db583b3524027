/* UCINET's DL: a header of keywords and labels, and then one or more matrices, whole or as lists.
 */
#ifndef MS_IO_FORMATS_UCINET_H
#define MS_IO_FORMATS_UCINET_H

#include "io/formats/scanner.h"

#define MS_DL_SEPARATORS " \t,"

typedef enum ms_dl_layout {
    MS_DL_FULL,
    MS_DL_UPPER_HALF,
    MS_DL_LOWER_HALF,
    MS_DL_EDGE_LIST,
    MS_DL_NODE_LIST
} ms_dl_layout;

typedef enum ms_dl_axis { MS_DL_ROWS, MS_DL_COLUMNS, MS_DL_MATRICES, MS_DL_AXES } ms_dl_axis;

typedef struct ms_dl_header {
    ms_dl_layout layout;
    int32_t counts[MS_DL_AXES];
    ms_names *labels[MS_DL_AXES];  /* or NULL; the caller frees them, even on failure */
    bool embedded[MS_DL_MATRICES]; /* the labels are among the data */
    bool lacks_diagonal;
    bool two_mode; /* the columns are other nodes than the rows */
} ms_dl_header;

/* Leaves the scanner after "data:". */
ms_status ms_dl_read_header(ms_reader *reader, ms_scanner *words, ms_dl_header *header);

#endif
