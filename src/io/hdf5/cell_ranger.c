/* Cell Ranger's .h5. Since version 3 it has one group, `matrix`, and before that one for each
 * genome. Either holds a matrix of genes by cells in compressed columns. */
#include "io/hdf5/cells.h"

#ifdef HAVE_HDF5
#include "io/formats/cell_ranger.h"

/* Among the groups that have barcodes. */
static ms_status choose_group(ms_store *store, const ms_item *root, ms_reader *reader,
                              ms_item *chosen) {
    const char *given = reader->options->variable;
    ms_context *context = reader->context;
    ms_texts keys = {0};
    MS_TRY(ms_item_list(store, root, &keys));
    const char **genomes = MS_TAKE(ms_store_pool(store), genomes, keys.count);
    if (!genomes)
        return MS_FAIL_MEMORY(context);
    char list[400] = "";
    int64_t count = 0;
    for (int64_t i = 0; i < keys.count; i++) {
        ms_item group, barcodes;
        MS_TRY(ms_item_open(store, root, keys.texts[i], &group));
        MS_TRY(ms_item_open(store, &group, "barcodes", &barcodes));
        if (!barcodes.kind)
            continue;
        genomes[count++] = keys.texts[i];
        ms_list_word(list, sizeof list, ms_cell_of(keys.texts[i]));
        MS_TRY(ms_preview_add_variable(reader, keys.texts[i]));
        if (!given || strcmp(given, keys.texts[i]) == 0)
            *chosen = group;
    }
    reader->took_variable = true;
    if (count == 0)
        return MS_REFUSE(context, 0,
                         "this HDF5 file is neither an .h5ad nor a matrix of Cell Ranger; save its "
                         "array as .npy: numpy.save('out.npy', h5py.File(FILE)[NAME])");
    if (given ? chosen->kind != MS_ITEM_ABSENT : count == 1)
        return MS_OK;
    ms_status status =
        MS_ASK(context, 0, "the file holds %s; choose one with `variable=NAME`", list);
    for (int64_t i = 0; i < count; i++)
        ms_offer_cell(context, "variable", ms_cell_of(genomes[i]));
    return status;
}

static ms_status read_list(ms_store *store, const ms_item *group, const char *name,
                           ms_names **list) {
    ms_reader plain = {.context = ms_store_context(store)};
    ms_item item;
    ms_texts texts = {0};
    MS_TRY(ms_item_open(store, group, name, &item));
    MS_TRY(ms_item_texts(store, &item, &texts));
    for (int64_t i = 0; i < texts.count; i++)
        MS_TRY(ms_add_name(&plain, list, ms_cell_of(texts.texts[i]), 0));
    return *list ? MS_OK : MS_REFUSE(plain.context, 0, "%.200s is empty", item.path);
}

static ms_status read_group(ms_store *store, const ms_item *group, ms_reader *reader,
                            ms_names **types) {
    ms_content *content = &reader->content;
    ms_expression *expression = &content->expression;
    ms_item features;
    MS_TRY(read_list(store, group, "barcodes", &content->row_names));
    MS_TRY(ms_item_open(store, group, "features", &features));
    if (features.kind) {
        MS_TRY(read_list(store, &features, "name", &expression->names));
        MS_TRY(read_list(store, &features, "feature_type", types));
    } else {
        MS_TRY(read_list(store, group, "gene_names", &expression->names));
    }
    ms_stored_matrix matrix = {*group, content->row_names->count, expression->names->count,
                               .sparse = true};
    expression->by_node = true;
    MS_TRY(ms_stored_matrix_entries(store, &matrix, &expression->table));
    return ms_finish_cell_ranger(reader, *types);
}

ms_status ms_read_cell_ranger(ms_store *store, const ms_item *root, void *data) {
    ms_reader *reader = data;
    ms_item group = {0};
    MS_TRY(choose_group(store, root, reader, &group));
    if (reader->previewing)
        return MS_DONE;
    ms_names *types = NULL;
    ms_status status = read_group(store, &group, reader, &types);
    ms_names_free(types);
    return status;
}
#endif
