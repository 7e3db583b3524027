/* Finding the items of an HDF5 file, and what they are. */
#include "io/hdf5/library.h"

#ifdef HAVE_HDF5
#include <stdio.h>

static ms_status begin(ms_store *store, const ms_item *parent, const char *name, ms_item *item) {
    size_t size = strlen(parent->path) + strlen(name) + 2;
    char *path = MS_TAKE(&store->pool, path, size);
    *item = (ms_item){.path = path, .shape = {1, 1}, .band = 1};
    if (!path)
        return MS_FAIL_MEMORY(store->context);
    snprintf(path, size, "%s%s%s", parent->path, *parent->path ? "/" : "", name);
    return MS_OK;
}

static ms_status give_up(ms_item *item, const char *problem) {
    item->kind = MS_ITEM_UNUSABLE;
    item->problem = problem;
    return MS_OK;
}

static ms_item_kind kind_of(const ms_store *store, hid_t type) {
    switch (store->H5Tget_class(type)) {
    case H5T_INTEGER:
    case H5T_FLOAT:
        return MS_ITEM_NUMBERS;
    case H5T_ENUM: /* as h5py writes them */
        return store->H5Tget_member_index(type, "TRUE") >= 0 ? MS_ITEM_BOOLEANS : MS_ITEM_UNUSABLE;
    case H5T_STRING:
        return MS_ITEM_TEXTS;
    case H5T_COMPOUND:
        return MS_ITEM_RECORDS;
    default:
        return MS_ITEM_UNUSABLE;
    }
}

/* Whatever reads the item may then allocate by its shape. */
static ms_status describe(ms_store *store, hid_t space, hid_t type, ms_item *item) {
    const double most_expansion = 1100; /* deflate stops at 1032 to 1 */
    hsize_t shape[H5S_MAX_RANK] = {1, 1};
    item->type = ms_store_hold(store, type);
    item->rank = store->H5Sget_simple_extent_dims(ms_store_hold(store, space), shape, NULL);
    if (item->type < 0 || item->rank < 0)
        return ms_store_fail(store, item->path);
    if (item->rank > 2)
        return give_up(item, "has more than two axes");
    if (item->rank == 0 && store->H5Sget_simple_extent_npoints(space) == 0)
        shape[0] = 0;
    double bytes = (double)MS_MAX(shape[0], 1) * (double)MS_MAX(shape[1], 1) *
                   (double)MS_MAX(store->H5Tget_size(type), 1);
    if (bytes > most_expansion * store->file_size)
        return give_up(item, "claims more than the file can hold");
    item->shape[0] = (int64_t)shape[0];
    item->shape[1] = (int64_t)shape[1];
    item->kind = kind_of(store, type);
    return item->kind == MS_ITEM_UNUSABLE ? give_up(item, "holds neither numbers nor text") : MS_OK;
}

/* HDF5 would look for any other filter among the shared objects of a folder. */
static bool has_only_own_filters(const ms_store *store, hid_t creation) {
    for (int i = 0; i < store->H5Pget_nfilters(creation); i++)
        if (store->H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL) >
            H5Z_FILTER_SCALEOFFSET)
            return false;
    return true;
}

/* The storage comes first: to learn the shape of a virtual dataset, HDF5 opens its sources. */
static ms_status describe_dataset(ms_store *store, ms_item *item) {
    hid_t creation = ms_store_hold(store, store->H5Dget_create_plist(item->id));
    if (creation < 0)
        return ms_store_fail(store, item->path);
    H5D_layout_t layout = store->H5Pget_layout(creation);
    if (layout == H5D_VIRTUAL || store->H5Pget_external_count(creation) != 0)
        return give_up(item, "is stored in other files, which are not opened");
    if (!has_only_own_filters(store, creation))
        return give_up(item, "is compressed by a plugin, such as lzf; save the file again, with "
                             "gzip or no compression");
    hsize_t chunk[H5S_MAX_RANK] = {0};
    if (layout == H5D_CHUNKED && store->H5Pget_chunk(creation, H5S_MAX_RANK, chunk) > 0)
        item->band = (int64_t)MS_MAX(MS_MIN(chunk[0], INT32_MAX), 1);
    return describe(store, store->H5Dget_space(item->id), store->H5Dget_type(item->id), item);
}

/* A member that is an array makes a second axis. */
static ms_status open_member(ms_store *store, const ms_item *records, const char *name,
                             ms_item *item) {
    int index = store->H5Tget_member_index(records->type, name);
    if (index < 0 || records->rank != 1 || records->member)
        return MS_OK;
    item->id = records->id;
    item->member = item->path + strlen(records->path) + 1;
    item->rank = 1;
    item->shape[0] = records->shape[0];
    item->type = ms_store_hold(store, store->H5Tget_member_type(records->type, (unsigned)index));
    hsize_t length = 0;
    if (store->H5Tget_class(item->type) == H5T_ARRAY &&
        store->H5Tget_array_ndims(item->type) == 1 &&
        store->H5Tget_array_dims2(item->type, &length) == 1) {
        item->rank = 2;
        item->shape[1] = (int64_t)length;
        item->type = ms_store_hold(store, store->H5Tget_super(item->type));
    }
    size_t size = item->type < 0 ? 0 : store->H5Tget_size(item->type);
    if (size == 0 || (size_t)item->shape[1] > store->H5Tget_size(records->type) / size)
        return ms_store_fail(store, item->path);
    item->kind = kind_of(store, item->type);
    return item->kind == MS_ITEM_UNUSABLE ? give_up(item, "holds neither numbers nor text") : MS_OK;
}

ms_status ms_item_open(ms_store *store, const ms_item *parent, const char *name, ms_item *item) {
    MS_TRY(begin(store, parent, name, item));
    if (parent->kind == MS_ITEM_RECORDS)
        return open_member(store, parent, name, item);
    if (parent->kind != MS_ITEM_GROUP)
        return MS_OK;
    store->met_link = false;
    htri_t exists = store->H5Lexists(parent->id, name, store->links);
    if (exists == 0)
        return MS_OK;
    item->id = ms_store_hold(store, store->H5Oopen(parent->id, name, store->links));
    if (item->id < 0)
        return store->met_link ? give_up(item, "is a link to another file, which is not followed")
                               : ms_store_fail(store, item->path);
    H5I_type_t type = store->H5Iget_type(item->id);
    item->kind = MS_ITEM_GROUP;
    return type == H5I_GROUP     ? MS_OK
           : type == H5I_DATASET ? describe_dataset(store, item)
                                 : give_up(item, "is neither a group nor an array");
}

ms_status ms_item_attribute(ms_store *store, const ms_item *parent, const char *name,
                            ms_item *item) {
    MS_TRY(begin(store, parent, name, item));
    if (parent->kind == MS_ITEM_ABSENT || parent->kind == MS_ITEM_UNUSABLE || parent->member ||
        store->H5Aexists(parent->id, name) == 0)
        return MS_OK;
    item->is_attribute = true;
    item->id = ms_store_hold(store, store->H5Aopen(parent->id, name, H5P_DEFAULT));
    return describe(store, store->H5Aget_space(item->id), store->H5Aget_type(item->id), item);
}

static const char *name_at(ms_store *store, const ms_item *item, int64_t index) {
    if (item->kind == MS_ITEM_RECORDS) {
        char *own = store->H5Tget_member_name(item->type, (unsigned)index);
        const char *copy = own ? ms_pool_text(&store->pool, own) : NULL;
        store->H5free_memory(own);
        return copy;
    }
    char name[MS_MAX_NAME + 1];
    ssize_t length = store->H5Lget_name_by_idx(item->id, ".", H5_INDEX_NAME, H5_ITER_INC,
                                               (hsize_t)index, name, sizeof name, store->links);
    return length < 0 ? NULL : ms_pool_text(&store->pool, name);
}

ms_status ms_item_list(ms_store *store, const ms_item *item, ms_texts *names) {
    enum { MOST_NAMES = 10000 }; /* HDF5 walks the group again for each */
    H5G_info_t group = {0};
    *names = (ms_texts){0};
    if (item->kind == MS_ITEM_GROUP && store->H5Gget_info(item->id, &group) < 0)
        return ms_store_fail(store, item->path);
    if (item->kind == MS_ITEM_RECORDS)
        group.nlinks = (hsize_t)store->H5Tget_nmembers(item->type);
    if (group.nlinks > MOST_NAMES)
        return MS_REFUSE(store->context, 0, "/%.200s is past the limit of %d members", item->path,
                         MOST_NAMES);
    const char **texts = MS_TAKE(&store->pool, texts, group.nlinks);
    if (!texts)
        return MS_FAIL_MEMORY(store->context);
    for (int64_t i = 0; i < (int64_t)group.nlinks; i++)
        if (!(texts[i] = name_at(store, item, i)))
            return ms_store_fail(store, item->path);
    *names = (ms_texts){texts, (int64_t)group.nlinks};
    return MS_OK;
}

ms_status ms_item_refuse(ms_store *store, const ms_item *item, const char *expected) {
    if (item->kind == MS_ITEM_ABSENT)
        return MS_REFUSE(store->context, 0, "the file has no %.200s", item->path);
    return MS_REFUSE(store->context, 0, "%.200s %s%s", item->path,
                     item->problem ? item->problem : "is not ", item->problem ? "" : expected);
}
#endif
