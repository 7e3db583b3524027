/* Cell Ranger's folder: a Matrix Market file of genes by cells, and a list of each beside it. */
#ifndef MS_IO_FORMATS_CELL_RANGER_H
#define MS_IO_FORMATS_CELL_RANGER_H

#include <limits.h>

#include "io/reader.h"

enum { MS_CELL_MATRIX, MS_CELL_BARCODES, MS_CELL_GENES, MS_CELL_FILES };

typedef struct ms_cell_files {
    char paths[MS_CELL_FILES][PATH_MAX];
} ms_cell_files;

/* Finds all three, given their folder or the matrix. They may be gzipped, and their names may share
 * a prefix, as in the archives of GEO. */
bool ms_find_cell_files(const char *path, ms_cell_files *files);
/* As ms_source_open, but the matrix stands for its folder. */
ms_status ms_source_open_input(ms_source *source, const char *path, ms_context *context);
/* After the entries of a Matrix Market file are read: makes cells of them, if it is such a matrix.
 */
ms_status ms_read_cell_lists(ms_reader *reader);

/* Given the content's barcodes and expression, and each feature's type or NULL, keeps the genes and
 * makes the names distinct. */
ms_status ms_finish_cell_ranger(ms_reader *reader, const ms_names *types);

#endif
