/* Collects a grid row by row. While a wide one is mostly zeros, only the other cells are kept. */
#ifndef MS_DATASET_ROWS_H
#define MS_DATASET_ROWS_H

#include "dataset/reader.h"

/* The rows go into the reader's content, which counts them. */
typedef struct ms_rows {
    ms_reader *reader;
    size_t width;
    size_t expected; /* rows, or 0 if unknown */
    size_t capacity;
} ms_rows;

ms_rows ms_rows_begin(ms_reader *reader, size_t width, size_t expected);
/* Room for the next row's values, which ms_rows_keep then adds. */
ms_status ms_rows_next(ms_rows *rows, double **values);
ms_status ms_rows_keep(ms_rows *rows);
/* Leaves a grid, or entries if they are of a square and the caller allows. */
ms_status ms_rows_finish(ms_rows *rows, bool may_be_sparse);

#endif
