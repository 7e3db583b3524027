/* Adding to an HDF5 file, in the types that h5py reads as NumPy's. */
#include "io/hdf5/library.h"

#ifdef HAVE_HDF5
static hid_t type_of(ms_store *store, const ms_new_values *values) {
    if (values->kind == MS_ITEM_NUMBERS)
        return ms_store_type(store, values->type);
    if (values->kind == MS_ITEM_BOOLEANS) {
        hid_t type = ms_store_hold(store, store->H5Tenum_create(ms_store_type(store, MS_INT8)));
        bool made = store->H5Tenum_insert(type, "FALSE", &(int8_t){0}) >= 0 &&
                    store->H5Tenum_insert(type, "TRUE", &(int8_t){1}) >= 0;
        return made ? type : H5I_INVALID_HID;
    }
    hid_t type = ms_store_hold(store, store->H5Tcopy(*store->H5T_C_S1_g));
    bool made =
        store->H5Tset_size(type, H5T_VARIABLE) >= 0 && store->H5Tset_cset(type, H5T_CSET_UTF8) >= 0;
    return made ? type : H5I_INVALID_HID;
}

static hid_t space_of(ms_store *store, const ms_new_values *values) {
    hsize_t length = (hsize_t)values->count;
    return ms_store_hold(store, store->H5Screate_simple(values->count != MS_SCALAR, &length, NULL));
}

static ms_status fail_to_add(ms_store *store, const ms_item *parent, const char *name) {
    if (store->pool.failed)
        return MS_FAIL_MEMORY(store->context);
    return MS_FAIL(store->context, MS_ERROR_SYSTEM,
                   "cannot add %.100s to %.100s in its temporary copy", name, parent->path);
}

ms_status ms_item_create(ms_store *store, const ms_item *parent, const char *name,
                         const ms_new_values *values, ms_item *item) {
    *item = (ms_item){.kind = values ? values->kind : MS_ITEM_GROUP, .path = name};
    if (!values) {
        item->id = ms_store_hold(
            store, store->H5Gcreate2(parent->id, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        return item->id < 0 ? fail_to_add(store, parent, name) : MS_OK;
    }
    item->type = type_of(store, values);
    item->id = ms_store_hold(store, store->H5Dcreate2(parent->id, name, item->type,
                                                      space_of(store, values), H5P_DEFAULT,
                                                      H5P_DEFAULT, H5P_DEFAULT));
    if (store->H5Dwrite(item->id, item->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values->values) < 0)
        return fail_to_add(store, parent, name);
    return MS_OK;
}

ms_status ms_item_set(ms_store *store, const ms_item *item, const char *name,
                      const ms_new_values *values) {
    if (store->H5Aexists(item->id, name) > 0 && store->H5Adelete(item->id, name) < 0)
        return fail_to_add(store, item, name);
    hid_t type = type_of(store, values);
    hid_t attribute =
        ms_store_hold(store, store->H5Acreate2(item->id, name, type, space_of(store, values),
                                               H5P_DEFAULT, H5P_DEFAULT));
    return store->H5Awrite(attribute, type, values->values) < 0 ? fail_to_add(store, item, name)
                                                                : MS_OK;
}
#endif
