/* libhdf5, which brings dozens of shared objects with it, and so is loaded only for a file of its
 * own. Only the files that store.h stands for use this. */
#ifndef MS_IO_HDF5_LIBRARY_H
#define MS_IO_HDF5_LIBRARY_H

#include "io/hdf5/store.h"

#ifdef HAVE_HDF5
#define H5Dread_chunk_vers 1 /* as before HDF5 2.0 */
#include <hdf5.h>

/* clang-format off */
#define MS_HDF5_FUNCTIONS(X) \
    X(H5open) X(H5free_memory) \
    X(H5Acreate2) X(H5Adelete) X(H5Aexists) X(H5Aget_space) X(H5Aget_type) X(H5Aopen) X(H5Aread) \
    X(H5Awrite) \
    X(H5Dcreate2) X(H5Dget_chunk_storage_size) X(H5Dget_create_plist) X(H5Dget_space) \
    X(H5Dget_type) X(H5Dread) X(H5Dread_chunk) X(H5Dwrite) \
    X(H5Eget_auto2) X(H5Eset_auto2) X(H5Fclose) X(H5Fget_filesize) X(H5Fopen) \
    X(H5Gcreate2) X(H5Gget_info) X(H5Idec_ref) X(H5Iget_type) \
    X(H5Lexists) X(H5Lget_name_by_idx) X(H5Oopen) \
    X(H5Pcreate) X(H5Pget_chunk) X(H5Pget_external_count) X(H5Pget_filter2) X(H5Pget_layout) \
    X(H5Pget_nfilters) X(H5Pset_elink_cb) X(H5Pset_file_locking) \
    X(H5Screate_simple) X(H5Sget_simple_extent_dims) X(H5Sget_simple_extent_npoints) \
    X(H5Sselect_hyperslab) \
    X(H5Tarray_create2) X(H5Tcopy) X(H5Tcreate) X(H5Tenum_create) X(H5Tenum_insert) X(H5Tequal) \
    X(H5Tget_array_dims2) X(H5Tget_array_ndims) X(H5Tget_class) X(H5Tget_member_index) \
    X(H5Tget_member_name) X(H5Tget_member_type) X(H5Tget_nmembers) X(H5Tget_size) X(H5Tget_super) \
    X(H5Tinsert) X(H5Tis_variable_str) X(H5Tset_cset) X(H5Tset_size)
/* What HDF5's macros such as H5T_NATIVE_INT8 stand for. */
#define MS_HDF5_CONSTANTS(X) \
    X(H5P_CLS_FILE_ACCESS_ID_g) X(H5P_CLS_LINK_ACCESS_ID_g) X(H5T_C_S1_g) \
    X(H5T_NATIVE_DOUBLE_g) X(H5T_NATIVE_FLOAT_g) \
    X(H5T_NATIVE_INT8_g) X(H5T_NATIVE_INT16_g) X(H5T_NATIVE_INT32_g) X(H5T_NATIVE_INT64_g) \
    X(H5T_NATIVE_UINT8_g) X(H5T_NATIVE_UINT16_g) X(H5T_NATIVE_UINT32_g) X(H5T_NATIVE_UINT64_g)
/* clang-format on */

#define MS_HDF5_FUNCTION(name) __typeof__(name) *(name);
#define MS_HDF5_CONSTANT(name) const hid_t *(name);

struct ms_store {
    MS_HDF5_FUNCTIONS(MS_HDF5_FUNCTION)
    MS_HDF5_CONSTANTS(MS_HDF5_CONSTANT)
    hid_t file;
    hid_t links;   /* the access properties under which no link leaves the file */
    bool met_link; /* one has tried to */
    bool damaged;
    double file_size;
    hid_t *held; /* everything else that is open */
    size_t held_count, held_capacity;
    ms_pool pool;
    ms_context *context;
};

/* Passes an identifier through, and closes it with the file. Negative if either step fails. */
hid_t ms_store_hold(ms_store *store, hid_t id);
/* The failure of a call of HDF5. */
ms_status ms_store_fail(ms_store *store, const char *path);
/* Negative for MS_FLOAT16. */
hid_t ms_store_type(const ms_store *store, ms_number_type type);

/* From chunks.c. Reads a compressed vector as MS_FLOAT32 or MS_INT32 on several threads, which
 * HDF5 cannot. Leaves *done false for any other item. */
ms_status ms_store_inflate(ms_store *store, const ms_item *item, ms_number_type type, void *values,
                           bool *done);
#endif

#endif
