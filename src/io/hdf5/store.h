/* An HDF5 file, as groups and arrays. Nothing outside the file is read on its word: no link to
 * another file, no external or virtual storage, and no plugin. */
#ifndef MS_IO_HDF5_STORE_H
#define MS_IO_HDF5_STORE_H

#include "dataset/reader.h"

/* HDF5 may be built for one thread at a time. Whatever can enter it holds this lock. */
void ms_hdf5_lock(void);
void ms_hdf5_unlock(void);
/* For a build or a machine without the library. */
ms_status ms_refuse_without_hdf5(ms_context *context);

typedef struct ms_store ms_store;

typedef enum ms_item_kind {
    MS_ITEM_ABSENT,
    MS_ITEM_GROUP,
    MS_ITEM_RECORDS, /* a vector of structures, whose members open as those of a group do */
    MS_ITEM_NUMBERS,
    MS_ITEM_BOOLEANS,
    MS_ITEM_TEXTS,
    MS_ITEM_UNUSABLE
} ms_item_kind;

/* A group, a dataset, a member of records, or an attribute. It lasts as long as its store. */
typedef struct ms_item {
    ms_item_kind kind;
    const char *path;
    const char *problem; /* what makes it unusable, to follow its path in a message */
    int rank;            /* at most 2 */
    int64_t shape[2];    /* 1 along an axis that it lacks */
    int64_t band;        /* so many rows are stored together */
    /* HDF5's own. */
    int64_t id, type;
    const char *member;
    bool is_attribute;
} ms_item;

typedef ms_status ms_store_use(ms_store *store, const ms_item *root, void *data);

/* Opens the file, calls `use` and closes the file. */
ms_status ms_with_store(const char *path, bool writable, ms_store_use *use, void *data,
                        ms_context *context);
/* Memory that lasts as long as the store. */
ms_pool *ms_store_pool(ms_store *store);
ms_context *ms_store_context(const ms_store *store);

/* From items.c. What is not there, or has no parent, is MS_ITEM_ABSENT, and no failure. */
ms_status ms_item_open(ms_store *store, const ms_item *parent, const char *name, ms_item *item);
ms_status ms_item_attribute(ms_store *store, const ms_item *parent, const char *name,
                            ms_item *item);
/* The names in a group, or the members of records. */
ms_status ms_item_list(ms_store *store, const ms_item *item, ms_texts *names);
/* Says that an item is absent or unusable, or else that it is not what is `expected`. */
ms_status ms_item_refuse(ms_store *store, const ms_item *item, const char *expected);

static inline size_t ms_item_count(const ms_item *item) {
    return (size_t)item->shape[0] * (size_t)item->shape[1];
}

static inline bool ms_item_is_numeric(const ms_item *item) {
    return item->kind == MS_ITEM_NUMBERS || item->kind == MS_ITEM_BOOLEANS;
}

/* From values.c. Each refuses an item of another kind. Integers that do not fit are clipped. */
ms_status ms_item_read(ms_store *store, const ms_item *item, ms_number_type type, void *values);
ms_status ms_item_read_rows(ms_store *store, const ms_item *item, int64_t first, int64_t count,
                            ms_number_type type, void *values);
/* These give memory of the store's. */
ms_status ms_item_doubles(ms_store *store, const ms_item *item, double **values);
ms_status ms_item_texts(ms_store *store, const ms_item *item, ms_texts *texts);
/* An attribute that is one text, or else "". */
ms_status ms_item_word(ms_store *store, const ms_item *parent, const char *name, const char **word);

/* From create.c. */
typedef struct ms_new_values {
    ms_item_kind kind;   /* numbers, bool, or const char * in UTF-8 */
    ms_number_type type; /* of numbers */
    const void *values;
    int64_t count; /* or MS_SCALAR */
} ms_new_values;

enum { MS_SCALAR = -1 };

/* Adds a dataset to a group; or with NULL for `values`, a group. */
ms_status ms_item_create(ms_store *store, const ms_item *parent, const char *name,
                         const ms_new_values *values, ms_item *item);
/* Adds or replaces an attribute. */
ms_status ms_item_set(ms_store *store, const ms_item *item, const char *name,
                      const ms_new_values *values);

#endif
