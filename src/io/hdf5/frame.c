/* anndata's data frames. Up to version 0.6 a frame is an array of records, with the categories of
 * its columns in `uns`. In 0.7 it is a group of arrays, with the categories in `__categories`.
 * Since 0.8 a categorical or nullable column is a group of its own. */
#include "io/hdf5/cells.h"

#ifdef HAVE_HDF5
#include <math.h>
#include <stdio.h>

#include "dataset/annotations.h"

typedef struct column {
    ms_item values;
    ms_item mask;       /* where a value is missing; or absent */
    ms_item categories; /* of which the values are codes; or absent */
} column;

static ms_status open_column(ms_store *store, const ms_item *item, column *self) {
    *self = (column){.values = *item};
    if (item->kind != MS_ITEM_GROUP)
        return MS_OK;
    MS_TRY(ms_item_open(store, item, "categories", &self->categories));
    MS_TRY(ms_item_open(store, item, "mask", &self->mask));
    return ms_item_open(store, item, self->categories.kind ? "codes" : "values", &self->values);
}

static bool is_vector(const ms_item *item) {
    return item->rank == 1 && (ms_item_is_numeric(item) || item->kind == MS_ITEM_TEXTS);
}

/* 0 for a value that is there. */
static ms_status read_mask(ms_store *store, const column *self, uint8_t **mask) {
    if (!MS_TAKE(ms_store_pool(store), *mask, ms_item_count(&self->values)))
        return MS_FAIL_MEMORY(ms_store_context(store));
    if (!self->mask.kind)
        return MS_OK;
    return ms_item_count(&self->mask) == ms_item_count(&self->values)
               ? ms_item_read(store, &self->mask, MS_UINT8, *mask)
               : ms_item_refuse(store, &self->mask, "as long as the values");
}

/* Texts, booleans or numbers as words, with "" for one that is missing. */
static ms_status read_words(ms_store *store, const column *self, ms_texts *words) {
    const ms_item *item = &self->values;
    ms_pool *pool = ms_store_pool(store);
    double *numbers = NULL;
    uint8_t *mask = NULL;
    if (!is_vector(item))
        return ms_item_refuse(store, item, "a list");
    ms_texts given = {.count = item->shape[0]};
    MS_TRY(item->kind == MS_ITEM_TEXTS ? ms_item_texts(store, item, &given)
                                       : ms_item_doubles(store, item, &numbers));
    MS_TRY(read_mask(store, self, &mask));
    const char **texts = MS_TAKE(pool, texts, given.count);
    if (!texts)
        return MS_FAIL_MEMORY(ms_store_context(store));
    for (int64_t i = 0; i < given.count; i++) {
        char text[MS_NUMBER_SIZE + 1] = "";
        if (mask[i] || !numbers) {
            texts[i] = mask[i] || !given.texts ? "" : given.texts[i];
        } else if (item->kind == MS_ITEM_BOOLEANS) {
            texts[i] = numbers[i] != 0 ? "True" : "False";
        } else {
            text[ms_format_real(numbers[i], text)] = '\0';
            texts[i] = ms_pool_text(pool, text);
        }
    }
    *words = (ms_texts){texts, given.count};
    return pool->failed ? MS_FAIL_MEMORY(ms_store_context(store)) : MS_OK;
}

static ms_status read_categories(ms_store *store, const column *self, ms_texts *categories,
                                 double **codes) {
    column inner;
    MS_TRY(open_column(store, &self->categories, &inner));
    MS_TRY(read_words(store, &inner, categories));
    MS_TRY(ms_item_doubles(store, &self->values, codes));
    for (size_t i = 0; i < ms_item_count(&self->values); i++)
        if (!((*codes)[i] >= 0 && (*codes)[i] < (double)categories->count))
            (*codes)[i] = -1;
    return MS_OK;
}

ms_status ms_frame_names(ms_store *store, const ms_item *frame, ms_names **names,
                         int32_t *renamed) {
    const char *title = NULL;
    ms_item item;
    column index;
    ms_texts words = {0};
    double *codes = NULL;
    if (!ms_is_frame(frame))
        return ms_item_refuse(store, frame, "a data frame");
    MS_TRY(ms_item_word(store, frame, "_index", &title));
    MS_TRY(ms_item_open(store, frame, *title ? title : "index", &item));
    MS_TRY(open_column(store, &item, &index));
    MS_TRY(index.categories.kind ? read_categories(store, &index, &words, &codes)
                                 : read_words(store, &index, &words));
    if (index.values.shape[0] == 0)
        return MS_REFUSE(ms_store_context(store), 0, "%.200s has no rows", frame->path);
    ms_reader plain = {.context = ms_store_context(store)};
    for (int64_t i = 0; i < index.values.shape[0]; i++) {
        int64_t word = codes ? (int64_t)codes[i] : i;
        bool is_known = word >= 0 && word < words.count;
        MS_TRY(ms_add_name(&plain, names, ms_cell_of(is_known ? words.texts[word] : ""), 0));
    }
    return ms_make_distinct(names, renamed, plain.context);
}

ms_status ms_frame_titles(ms_store *store, const ms_item *frame, ms_texts *titles) {
    if (frame->kind == MS_ITEM_GROUP) {
        ms_item order;
        MS_TRY(ms_item_attribute(store, frame, "column-order", &order));
        return ms_item_texts(store, &order, titles);
    }
    MS_TRY(ms_item_list(store, frame, titles));
    if (titles->count > 0) { /* the index comes first */
        titles->texts++;
        titles->count--;
    }
    return MS_OK;
}

static ms_status find_old_categories(ms_store *store, const ms_item *root, const ms_item *frame,
                                     const char *title, column *self) {
    char name[MS_MAX_NAME + sizeof "_categories"];
    bool in_uns = frame->kind == MS_ITEM_RECORDS;
    ms_item folder;
    snprintf(name, sizeof name, "%s%s", title, in_uns ? "_categories" : "");
    MS_TRY(ms_item_open(store, in_uns ? root : frame, in_uns ? "uns" : "__categories", &folder));
    return ms_item_open(store, &folder, name, &self->categories);
}

static ms_status add_categorical(ms_store *store, const column *self,
                                 ms_annotation_builder *builder, int32_t place) {
    ms_texts categories = {0};
    double *codes = NULL;
    MS_TRY(read_categories(store, self, &categories, &codes));
    bool made = true;
    for (int64_t c = 0; made && c < categories.count; c++)
        made = ms_builder_declare(builder, place, ms_cell_of(categories.texts[c]));
    for (int32_t i = 0; made && i < self->values.shape[0]; i++)
        made = ms_builder_put_code(builder, place, i, (int64_t)codes[i]);
    return made ? MS_OK : MS_FAIL_MEMORY(ms_store_context(store));
}

static ms_status add_numbers(ms_store *store, const column *self, ms_annotation_builder *builder,
                             int32_t place) {
    double *numbers = NULL;
    uint8_t *mask = NULL;
    MS_TRY(ms_item_doubles(store, &self->values, &numbers));
    MS_TRY(read_mask(store, self, &mask));
    bool made = true;
    for (int32_t i = 0; made && i < self->values.shape[0]; i++)
        made = ms_builder_put_number(builder, place, i, mask[i] ? NAN : numbers[i]);
    return made ? MS_OK : MS_FAIL_MEMORY(ms_store_context(store));
}

static ms_status add_words(ms_store *store, const column *self, ms_annotation_builder *builder,
                           int32_t place) {
    ms_texts words = {0};
    MS_TRY(read_words(store, self, &words));
    bool made = true;
    for (int32_t i = 0; made && i < words.count; i++)
        made = ms_builder_put_text(builder, place, i, ms_cell_of(words.texts[i]));
    return made ? MS_OK : MS_FAIL_MEMORY(ms_store_context(store));
}

static ms_status add_column(ms_store *store, const ms_item *root, const ms_item *frame,
                            const char *title, ms_reader *reader) {
    ms_annotation_builder **builder = &reader->content.annotations;
    ms_item item;
    column self;
    MS_TRY(ms_item_open(store, frame, title, &item));
    MS_TRY(open_column(store, &item, &self));
    if (!is_vector(&self.values) || self.values.shape[0] != reader->content.rows) {
        ms_note(reader, "left out %.60s, which %s", item.path,
                self.values.problem ? self.values.problem : "is not one value for each cell");
        return MS_OK;
    }
    if (item.kind == MS_ITEM_NUMBERS)
        MS_TRY(find_old_categories(store, root, frame, title, &self));
    bool numeric = self.values.kind == MS_ITEM_NUMBERS && !self.categories.kind;
    int32_t place = ms_builder_add(builder, ms_cell_of(title),
                                   numeric ? MS_ANNOTATION_NUMBERS : MS_ANNOTATION_CLASSES);
    if (place < 0)
        return MS_FAIL_MEMORY(reader->context);
    return (self.categories.kind ? add_categorical
            : numeric            ? add_numbers
                                 : add_words)(store, &self, *builder, place);
}

ms_status ms_read_obs(ms_store *store, const ms_item *root, ms_reader *reader) {
    ms_content *content = &reader->content;
    ms_item frame;
    ms_texts titles = {0};
    int32_t renamed = 0;
    MS_TRY(ms_item_open(store, root, "obs", &frame));
    MS_TRY(ms_frame_names(store, &frame, &content->row_names, &renamed));
    content->rows = content->row_names->count;
    if (renamed)
        ms_note(reader, "added -1, -2 and so on to %lld repeated name%s of cells",
                MS_PLURAL(renamed));
    MS_TRY(ms_frame_titles(store, &frame, &titles));
    for (int64_t i = 0; i < titles.count; i++)
        MS_TRY(add_column(store, root, &frame, titles.texts[i], reader));
    return MS_OK;
}
#endif
