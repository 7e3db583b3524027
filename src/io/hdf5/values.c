/* Reading the numbers and the texts of an HDF5 file. */
#include "io/hdf5/library.h"

#ifdef HAVE_HDF5
/* What picks the item, as `type`, out of its dataset. */
static hid_t memory_type(ms_store *store, const ms_item *item, hid_t type) {
    if (!item->member)
        return type;
    hsize_t length = (hsize_t)item->shape[1];
    if (item->rank == 2)
        type = ms_store_hold(store, store->H5Tarray_create2(type, 1, &length));
    hid_t record = ms_store_hold(store, store->H5Tcreate(H5T_COMPOUND, store->H5Tget_size(type)));
    return store->H5Tinsert(record, item->member, 0, type) < 0 ? H5I_INVALID_HID : record;
}

static ms_status read_whole(ms_store *store, const ms_item *item, hid_t type, void *values) {
    if (ms_item_count(item) == 0)
        return MS_OK;
    type = memory_type(store, item, type);
    herr_t result = item->is_attribute
                        ? store->H5Aread(item->id, type, values)
                        : store->H5Dread(item->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    return result < 0 ? ms_store_fail(store, item->path) : ms_check_cancelled(store->context);
}

ms_status ms_item_read(ms_store *store, const ms_item *item, ms_number_type type, void *values) {
    if (!ms_item_is_numeric(item))
        return ms_item_refuse(store, item, "an array of numbers");
    bool done = false;
    MS_TRY(ms_store_inflate(store, item, type, values, &done));
    return done ? MS_OK : read_whole(store, item, ms_store_type(store, type), values);
}

ms_status ms_item_read_rows(ms_store *store, const ms_item *item, int64_t first, int64_t count,
                            ms_number_type type, void *values) {
    if (!ms_item_is_numeric(item) || item->rank == 0 || item->is_attribute)
        return ms_item_refuse(store, item, "an array of numbers");
    const hsize_t corner[] = {(hsize_t)first, 0};
    const hsize_t shape[] = {(hsize_t)count, (hsize_t)item->shape[1]};
    hid_t stored = ms_store_hold(store, store->H5Dget_space(item->id));
    hid_t wanted =
        ms_store_hold(store, store->H5Screate_simple(item->member ? 1 : item->rank, shape, NULL));
    if (store->H5Sselect_hyperslab(stored, H5S_SELECT_SET, corner, NULL, shape, NULL) < 0 ||
        store->H5Dread(item->id, memory_type(store, item, ms_store_type(store, type)), wanted,
                       stored, H5P_DEFAULT, values) < 0)
        return ms_store_fail(store, item->path);
    return ms_report(store->context, "reading", (double)first / (double)item->shape[0]);
}

static ms_status take(ms_store *store, const ms_item *item, size_t size, void *pointer) {
    MS_TRY(ms_check_size(&(ms_reader){.context = store->context}, (double)item->shape[0],
                         (double)item->shape[1], (double)ms_item_count(item) * (double)size));
    void *memory = ms_pool_take(&store->pool, ms_item_count(item), size);
    memcpy(pointer, &memory, sizeof memory);
    return memory ? MS_OK : MS_FAIL_MEMORY(store->context);
}

ms_status ms_item_doubles(ms_store *store, const ms_item *item, double **values) {
    MS_TRY(take(store, item, sizeof **values, values));
    return ms_item_read(store, item, MS_FLOAT64, *values);
}

/* HDF5 allocates each string. */
static ms_status read_loose_texts(ms_store *store, const ms_item *item, hid_t type, char **texts) {
    MS_TRY(read_whole(store, item, type, texts));
    for (size_t i = 0; i < ms_item_count(item); i++) {
        char *own = texts[i];
        texts[i] = ms_pool_text(&store->pool, own ? own : "");
        store->H5free_memory(own);
    }
    return store->pool.failed ? MS_FAIL_MEMORY(store->context) : MS_OK;
}

/* Into strings a byte wider, so that each ends in a NUL. */
static ms_status read_padded_texts(ms_store *store, const ms_item *item, hid_t type, char **texts) {
    size_t width = store->H5Tget_size(type) + 1;
    char *bytes = NULL;
    MS_TRY(take(store, item, width, &bytes));
    if (store->H5Tset_size(type, width) < 0)
        return ms_store_fail(store, item->path);
    MS_TRY(read_whole(store, item, type, bytes));
    for (size_t i = 0; i < ms_item_count(item); i++) {
        texts[i] = bytes + i * width;
        texts[i][width - 1] = '\0';
    }
    return MS_OK;
}

ms_status ms_item_texts(ms_store *store, const ms_item *item, ms_texts *texts) {
    *texts = (ms_texts){0};
    /* NumPy makes an empty list an array of numbers. */
    if (ms_item_count(item) == 0)
        return MS_OK;
    if (item->kind != MS_ITEM_TEXTS || item->rank > 1)
        return ms_item_refuse(store, item, "a list of text");
    char **list = NULL;
    MS_TRY(take(store, item, sizeof *list, &list));
    hid_t type = ms_store_hold(store, store->H5Tcopy(item->type));
    MS_TRY(store->H5Tis_variable_str(type) > 0 ? read_loose_texts(store, item, type, list)
                                               : read_padded_texts(store, item, type, list));
    *texts = (ms_texts){(const char *const *)list, item->shape[0]};
    return MS_OK;
}

ms_status ms_item_word(ms_store *store, const ms_item *parent, const char *name,
                       const char **word) {
    ms_item attribute;
    ms_texts texts = {0};
    MS_TRY(ms_item_attribute(store, parent, name, &attribute));
    if (attribute.kind == MS_ITEM_TEXTS)
        MS_TRY(ms_item_texts(store, &attribute, &texts));
    *word = texts.count == 1 ? texts.texts[0] : "";
    return MS_OK;
}
#endif
