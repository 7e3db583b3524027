/* A table in JSON: an array of records, or an object from names to records or to single values. */
#include "io/annotation_table.h"
#include "io/formats/json.h"
#include "io/formats/network.h"

static ms_status put_text(ms_reader *reader, const char *title, const char *text) {
    int32_t column = ms_builder_find(reader->content.annotations, ms_cell_of(title));
    if (column < 0)
        MS_TRY(ms_add_attribute(reader, ms_cell_of(title), MS_ANNOTATION_INFERRED, &column));
    return ms_builder_put_text(reader->content.annotations, column, reader->content.rows,
                               ms_cell_of(text))
               ? MS_OK
               : MS_FAIL_MEMORY(reader->context);
}

/* A list or an object is missing, as null is. */
static ms_status put_value(ms_reader *reader, const char *title, const json_t *value) {
    char number[MS_NUMBER_SIZE + 1];
    return put_text(reader, title, ms_json_spell(value, number).text);
}

static ms_status put_row(ms_reader *reader, const char *name, json_t *row) {
    if (name)
        MS_TRY(put_text(reader, "node", name));
    if (!json_is_object(row))
        MS_TRY(put_value(reader, "value", row));
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at))
        MS_TRY(put_value(reader, json_object_iter_key(at), json_object_iter_value(at)));
    reader->content.rows++;
    return MS_OK;
}

ms_status ms_read_json_table(ms_reader *reader) {
    json_t *root = NULL;
    ms_status status = ms_json_load(reader->source, &root);
    for (size_t i = 0; status == MS_OK && i < json_array_size(root); i++)
        status = put_row(reader, NULL, json_array_get(root, i));
    for (void *at = json_object_iter(root); status == MS_OK && at;
         at = json_object_iter_next(root, at))
        status = put_row(reader, json_object_iter_key(at), json_object_iter_value(at));
    json_decref(root);
    return status;
}
