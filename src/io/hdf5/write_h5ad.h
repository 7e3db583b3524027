/* A copy of an .h5ad file, with the columns of a table added to its `obs`. */
#ifndef MS_IO_HDF5_WRITE_H5AD_H
#define MS_IO_HDF5_WRITE_H5AD_H

#include <modscope/io.h>

typedef struct ms_h5ad_copy {
    ms_input original; /* without a name, there is none */
    /* Its first column names some of the cells, and its integers are labels. With NULL, nothing is
     * written, but all fails that can before the table is known. */
    const ms_table *table;
    bool by_position; /* the rows are all the cells, under other names */
} ms_h5ad_copy;

/* Whether the options' format, or else the path's extension, asks for such a copy. */
bool ms_asks_for_h5ad(const char *path, const ms_write_options *options);
/* Writes through an ms_output. `written` may be NULL only if the table is. */
ms_status ms_write_h5ad(const char *path, const ms_h5ad_copy *copy, const ms_write_options *options,
                        ms_written *written, ms_context *context);

#endif
