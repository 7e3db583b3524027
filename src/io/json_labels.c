/* Labels in JSON: an array of records, an array of labels, or an object from names to labels. */
#include "io/formats/json.h"
#include "io/lists.h"

static ms_status add_value(ms_reader *reader, ms_names **list, const json_t *value) {
    if (json_is_object(value) || json_is_array(value))
        return MS_REFUSE(reader->context, 0, "a label must be a number, a string or null");
    char number[MS_NUMBER_SIZE + 1];
    const char *text = json_is_boolean(value) ? (json_is_true(value) ? "1" : "0")
                                              : ms_json_spell(value, number).text;
    return ms_add_name(reader, list, ms_cell_of(text), 0);
}

static ms_status add_record(ms_reader *reader, const json_t *record, const json_t *first,
                            const char *field, ms_label_request *request) {
    const char *const keys[] = {field,   "node",      "pinned", MS_TITLE_CLUSTER_NAME,
                                "layer", "layer_name"};
    enum { NAME = 3, OF_ONE_PARTITION };
    ms_names **const lists[] = {&reader->attributes[MS_LABEL_ATTRIBUTE],
                                &reader->content.row_names,
                                &reader->attributes[MS_PIN_ATTRIBUTE],
                                &request->cluster_names,
                                &request->clues.layers,
                                &request->clues.layer_names};
    if (!json_object_get(record, keys[0]))
        return MS_REFUSE(reader->context, 0, "a record has no field %s", keys[0]);
    for (size_t i = 0; i < (request->several ? MS_COUNT(keys) : OF_ONE_PARTITION); i++)
        if (i == NAME ? strcmp(field, "cluster") == 0 : i == 0 || json_object_get(first, keys[i]))
            MS_TRY(add_value(reader, lists[i], json_object_get(record, keys[i])));
    return MS_OK;
}

/* Chooses the field of labels by the first record, or offers the others. */
static ms_status choose_field(ms_reader *reader, json_t *first, ms_label_request *request,
                              const char **field) {
    request->found = request->column && json_object_get(first, request->column);
    bool falls_back = !request->column || (request->optional && !request->found);
    *field = falls_back ? "cluster" : request->column;
    if (json_object_get(first, *field))
        return MS_OK;
    ms_status status =
        MS_ASK(reader->context, 0, "the records have no field %s; choose with `column=NAME`",
               request->column ? request->column : *field);
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at))
        if (!ms_cell_is(ms_cell_of(json_object_iter_key(at)), "node|pinned"))
            ms_offer_cell(reader->context, "column", ms_cell_of(json_object_iter_key(at)));
    if (reader->context->error.choice_count == 0)
        return MS_REFUSE(reader->context, 0, "the records have no field %s", *field);
    return status;
}

static ms_status add_all(ms_reader *reader, json_t *root, ms_label_request *request) {
    ms_names **labels = &reader->attributes[MS_LABEL_ATTRIBUTE];
    json_t *first = json_array_get(root, 0);
    const char *field = NULL;
    if (json_is_object(first))
        MS_TRY(choose_field(reader, first, request, &field));
    for (size_t i = 0; i < json_array_size(root); i++)
        MS_TRY(field ? add_record(reader, json_array_get(root, i), first, field, request)
                     : add_value(reader, labels, json_array_get(root, i)));
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        MS_TRY(ms_add_name(reader, &reader->content.row_names, ms_cell_of(json_object_iter_key(at)),
                           0));
        MS_TRY(add_value(reader, labels, json_object_iter_value(at)));
    }
    return *labels ? MS_OK : MS_REFUSE(reader->context, 0, "the file holds no labels");
}

ms_status ms_read_json_labels(ms_reader *reader, ms_label_request *request) {
    json_t *root = NULL;
    ms_status status = ms_json_load(reader->source, &root);
    if (status == MS_OK)
        status = add_all(reader, root, request);
    json_decref(root);
    return status;
}
