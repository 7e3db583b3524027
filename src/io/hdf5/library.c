#include "io/hdf5/library.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void ms_hdf5_lock(void) {
    pthread_mutex_lock(&lock);
}

void ms_hdf5_unlock(void) {
    pthread_mutex_unlock(&lock);
}

ms_status ms_refuse_without_hdf5(ms_context *context) {
    return MS_REFUSE(context, 0,
                     "this is an HDF5 file, such as .h5ad, and modscope lacks the HDF5 library "
                     "that reads them; build it with libhdf5-dev, or save the matrix as .npy");
}

#ifdef HAVE_HDF5
#include <stdlib.h>

/* It stays loaded, because HDF5 has work to do at exit. Its symbols stay local, so a program that
 * has another HDF5, as Python does in h5py, keeps its own. */
static bool load(ms_store *store) {
    void *library = ms_load_library(HDF5_PATH, HDF5_NAME);
#define QUOTED(name) #name
#define FIND(name) &&ms_find_symbol(library, QUOTED(name), &store->name)
    return library MS_HDF5_FUNCTIONS(FIND) MS_HDF5_CONSTANTS(FIND);
}

hid_t ms_store_hold(ms_store *store, hid_t id) {
    if (id < 0)
        return id;
    if (MS_RESERVE(store->held, store->held_capacity, store->held_count + 1))
        return store->held[store->held_count++] = id;
    store->H5Idec_ref(id);
    store->pool.failed = true;
    return H5I_INVALID_HID;
}

ms_status ms_store_fail(ms_store *store, const char *path) {
    if (store->pool.failed)
        return MS_FAIL_MEMORY(store->context);
    store->damaged = true;
    return MS_REFUSE(store->context, 0, "the HDF5 file is damaged or truncated%s%.200s",
                     *path ? " at " : "", path);
}

hid_t ms_store_type(const ms_store *store, ms_number_type type) {
    const hid_t *const types[] = {
        [MS_FLOAT64] = store->H5T_NATIVE_DOUBLE_g, [MS_FLOAT32] = store->H5T_NATIVE_FLOAT_g,
        [MS_INT64] = store->H5T_NATIVE_INT64_g,    [MS_INT32] = store->H5T_NATIVE_INT32_g,
        [MS_INT16] = store->H5T_NATIVE_INT16_g,    [MS_INT8] = store->H5T_NATIVE_INT8_g,
        [MS_UINT64] = store->H5T_NATIVE_UINT64_g,  [MS_UINT32] = store->H5T_NATIVE_UINT32_g,
        [MS_UINT16] = store->H5T_NATIVE_UINT16_g,  [MS_UINT8] = store->H5T_NATIVE_UINT8_g};
    return types[type] ? *types[type] : H5I_INVALID_HID;
}

ms_pool *ms_store_pool(ms_store *store) {
    return &store->pool;
}

ms_context *ms_store_context(const ms_store *store) {
    return store->context;
}

#define UNUSED __attribute__((unused))

static herr_t stop_at_link(UNUSED const char *file, UNUSED const char *group,
                           UNUSED const char *other_file, UNUSED const char *other_object,
                           UNUSED unsigned *flags, UNUSED hid_t access, void *store) {
    ((ms_store *)store)->met_link = true;
    return -1;
}

/* Without locks, which many network file systems lack. */
static ms_status open_and_use(ms_store *store, const char *path, bool writable, ms_store_use *use,
                              void *data) {
    hid_t access = ms_store_hold(store, store->H5Pcreate(*store->H5P_CLS_FILE_ACCESS_ID_g));
    store->links = ms_store_hold(store, store->H5Pcreate(*store->H5P_CLS_LINK_ACCESS_ID_g));
    if (store->H5Pset_file_locking(access, false, true) < 0 ||
        store->H5Pset_elink_cb(store->links, stop_at_link, store) < 0)
        return MS_FAIL_MEMORY(store->context);
    /* The flags are H5F_ACC_RDWR and H5F_ACC_RDONLY, whose macros call the library. */
    store->file = store->H5Fopen(path, writable ? 1 : 0, access);
    hsize_t size = 0;
    if (store->file < 0 || store->H5Fget_filesize(store->file, &size) < 0)
        return ms_store_fail(store, "");
    store->file_size = (double)size;
    return use(store, &(ms_item){.kind = MS_ITEM_GROUP, .path = "", .id = store->file}, data);
}

static ms_status use_silently(ms_store *store, const char *path, bool writable, ms_store_use *use,
                              void *data) {
    H5E_auto2_t printer = NULL;
    void *printer_data = NULL;
    store->H5Eget_auto2(H5E_DEFAULT, &printer, &printer_data);
    store->H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    ms_status status = open_and_use(store, path, writable, use, data);
    bool closed = true;
    while (store->held_count > 0)
        closed &= store->H5Idec_ref(store->held[--store->held_count]) >= 0;
    closed &= store->file < 0 || store->H5Fclose(store->file) >= 0;
    /* HDF5 may keep parts of a damaged file, and would complain of them at exit. */
    if (!store->damaged)
        store->H5Eset_auto2(H5E_DEFAULT, printer, printer_data);
    if (status == MS_OK && writable && !closed)
        return MS_FAIL(store->context, MS_ERROR_SYSTEM, "cannot write its temporary copy");
    return status;
}

ms_status ms_with_store(const char *path, bool writable, ms_store_use *use, void *data,
                        ms_context *context) {
    ms_store store = {.file = H5I_INVALID_HID, .context = context};
    ms_hdf5_lock();
    ms_status status = load(&store) && store.H5open() >= 0
                           ? use_silently(&store, path, writable, use, data)
                           : ms_refuse_without_hdf5(context);
    ms_hdf5_unlock();
    free(store.held);
    ms_pool_release(&store.pool);
    return status;
}
#endif
