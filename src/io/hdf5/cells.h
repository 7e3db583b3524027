/* The parts of AnnData's and Cell Ranger's HDF5 files. */
#ifndef MS_IO_HDF5_CELLS_H
#define MS_IO_HDF5_CELLS_H

#include "io/hdf5/store.h"

/* From matrix.c. */

/* A table of numbers: an array, or a group of `data`, `indices` and `indptr`. */
typedef struct ms_stored_matrix {
    ms_item item;
    int64_t rows, columns;
    bool sparse, by_column;
} ms_stored_matrix;

/* Leaves `rows` at -1 if the item is no matrix as anndata writes them. */
ms_status ms_stored_matrix_open(ms_store *store, const ms_item *parent, const char *name,
                                ms_stored_matrix *matrix);
/* Its entries as they are stored, so that the result is its transpose if it is `by_column`. Release
 * that even on failure. */
ms_status ms_stored_matrix_entries(ms_store *store, const ms_stored_matrix *matrix,
                                   ms_sparse *table);
/* Into the reader's content, in double precision. */
ms_status ms_stored_matrix_read(ms_store *store, const ms_stored_matrix *matrix, ms_reader *reader);

/* From frame.c: data frames such as `obs`, as every version of anndata has written them. */

static inline bool ms_is_frame(const ms_item *item) {
    return item->kind == MS_ITEM_GROUP || item->kind == MS_ITEM_RECORDS;
}

/* The names of the rows, made distinct; `renamed` counts those that had to change. The caller frees
 * *names, even on failure. */
ms_status ms_frame_names(ms_store *store, const ms_item *frame, ms_names **names, int32_t *renamed);
ms_status ms_frame_titles(ms_store *store, const ms_item *frame, ms_texts *titles);
/* Reads `obs` as the names and the annotations of the content's rows. */
ms_status ms_read_obs(ms_store *store, const ms_item *root, ms_reader *reader);

/* From h5ad.c and cell_ranger.c. Their data is an ms_reader. */
ms_store_use ms_read_h5ad, ms_read_cell_ranger;

#endif
